"""This module finds the merits of one turn over another: facts of the cards that favour it.

Each finder is given the better turn and the worse, and yields only what is untrue of the worse.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from makao_sim.common.words import counted, listed
from makao_sim.engine.cards import (
    FIRST_JOKER,
    RANKS,
    SUIT_COUNT,
    SUIT_WORDS,
    Card,
    by_rank,
    card_name,
    suit_mask,
)
from makao_sim.engine.match import after_any_reset, is_over_the_limit
from makao_sim.engine.state import top_of_the_pile
from makao_sim.engine.turns import hand_points
from makao_sim.sim.candidates import as_last_card
from makao_sim.studies.coaching.afterstates import Afterstate
from makao_sim.studies.coaching.appraisal import best_place_open

Outcome = Literal["out_next_turn", "beaten_to_it", "next_is_held_up", "can_lay_next_turn"]
Topic = Literal["end", "penalty", "keep", "shape", "draw", "top", "next", "points"]
DECISIVE = 100
NEARLY_OUT = 2  # A player who holds at most so many cards is a threat.
MOST_NAMED = 5  # More cards than this are counted rather than named.


class Merit(NamedTuple):
    """A merit is one sentence in favour of the better turn."""

    topic: Topic  # Two merits of one topic would say much the same.
    weight: float  # How much it tends to decide. At 0 it is told only if the rollouts bear it out.
    words: str  # It has no capital, since it may come second.
    promises: tuple[Outcome, ...] = ()  # The rollouts can bear these out, or belie the first.
    then: str = ""  # This sentence follows in place of a figure, and tells how to spot the case.


Merits = Iterator[Merit]


def spelt(cards: Iterable[Card]) -> str:
    """Name some cards as in "7S 8S", or only the first few of many."""
    every = [*cards]
    names = [card_name(card) for card in every if card < FIRST_JOKER]
    if len(names) > MOST_NAMED + 1:
        return f"{' '.join(names[:MOST_NAMED])} and {len(every) - MOST_NAMED} more"
    jokers = len(every) - len(names)
    parts = " ".join(names), {0: "", 1: "a Joker"}.get(jokers, f"{jokers} Jokers")
    return " and ".join(filter(None, parts))


def _it(cards: list[Card]) -> str:
    return "them" if cards[1:] else "it"


def kept_by(turn: Afterstate, other: Afterstate, among: int = -1) -> list[Card]:
    """List the cards of a set that one turn keeps and the other lays."""
    return [*(Counter(turn.among(among)) - Counter(other.held)).elements()]


def as_the_last_card(turn: Afterstate, card: Card) -> str:
    """Word what going out on a card is worth, as in "for a bonus of 40 points", or nothing."""
    last = as_last_card(turn.rules, card)
    what = "for a bonus" if last.gain(turn.rules) > 0 else "at a price"
    worth = [f"{what} of {counted(abs(last.points), 'point')}"] if last.points else []
    worth += ["to double the others' points"] if last.doubles else []
    return listed(worth) if worth else ""


def going_out(turn: Afterstate) -> str:
    """Word how a turn goes out, as in "goes out on QS for a bonus of 40 points"."""
    last = int(top_of_the_pile(turn.table)).bit_length() - 1
    if turn.turn.last_card and (worth := as_the_last_card(turn, last)):
        return f"goes out on {card_name(last)} {worth}"
    has_a_choice = turn.turn.last_card and any(turn.rules.finishers >> c & 1 for c in turn.laid)
    return "goes out with no bonus" if has_a_choice else "goes out"


def _endings(better: Afterstate, worse: Afterstate) -> Merits:
    """Find the merits of going out, of waiting to, and of calling a bluff or not."""
    price = counted(better.rules.bluff_call_cards, "card")
    mine, other = better.turn.last_card, worse.turn.last_card
    if better.turn.goes_out and not worse.turn.goes_out:
        yield Merit("end", DECISIVE, f"that empties your hand: it {going_out(better)}.")
    elif mine and other:
        if mine.gain(better.rules) > other.gain(better.rules) or mine.doubles > other.doubles:
            words = f"that {going_out(better)}, while the other choice {going_out(worse)}."
            yield Merit("end", DECISIVE, words)
        elif mine.penalty_cards > other.penalty_cards:
            cards = counted(mine.penalty_cards, "card")
            yield Merit("end", DECISIVE, f"that adds {cards} to a hand before it is counted.")
    elif other and other.gain(worse.rules) < 0:
        yield Merit("end", DECISIVE, f"the other choice {going_out(worse)}.")
    elif other:
        words = "going out ends the deal, while waiting lets the others pick up more points."
        yield Merit("end", DECISIVE, words)
    elif better.turn.calls_a_bluff > worse.turn.calls_a_bluff:
        held = counted(better.table.drawer_held, "card")
        words = f"they drew while holding {held}, and must take {price} if one of those fitted."
        yield Merit("end", DECISIVE, words)
    elif worse.turn.calls_a_bluff > better.turn.calls_a_bluff:
        yield Merit("end", DECISIVE, f"if the draw was honest, the call costs you {price}.")


def _penalty(turn: Afterstate) -> str:
    """Word what is pending, as in "take 2 cards"."""
    cards, turns = turn.table.penalty_cards, turn.table.penalty_turns
    return f"take {counted(cards, 'card')}" if cards else f"sit out {counted(turns, 'turn')}"


def _who_is_next(turn: Afterstate) -> str:
    """Name the player who moves after a turn, as in "the next player"."""
    table = turn.view.table
    if turn.is_duel:
        return "your opponent"
    return (
        "the next player" if turn.next == table.next_in[turn.seat] else "the player who moves next"
    )


def _attacks(better: Afterstate, worse: Afterstate) -> Merits:
    """Find the merits of answering a penalty, of attacking, and of who moves next."""
    if worse.takes and not better.passes:
        does = "passes the penalty on" if better.hits else "stops the penalty"
        yield Merit("penalty", 9, f"that {does}, so you do not {_penalty(worse)} now.")
        return
    is_close, who = better.next_holds <= NEARLY_OUT, _who_is_next(better)
    holds = f"{'only ' * is_close}{counted(better.next_holds, 'card')}"
    promises: tuple[Outcome, ...] = "beaten_to_it", "out_next_turn", "next_is_held_up"
    must = f"must {_penalty(better)}"
    follow_up = spelt([card for card in better.playable if card in better.tame][:1])
    forced = sum(better.table.hand_size) + len(better.laid) - sum(better.view.table.hand_size)
    is_tame = worse.passes or not worse.rules.attacks >> worse.table.last_laid & 1
    if better.hits and not worse.hits:
        if is_tame:
            words = f"that attacks {who}, who holds {holds} and {must}"
            words += " unless they can fight back" * bool(better.table.opening)
            then = f"If they lose their turn, you get to lay {follow_up} straight after."
            then *= bool(follow_up and better.is_duel and not is_close)
            yield Merit("penalty", 7 if is_close else 3.5, f"{words}.", promises, then)
    elif forced > 0 and better.size == len(better.held) and is_tame:
        words = "a player who is sitting out cannot fight back, so your attack is sure to cost "
        yield Merit("penalty", 6, f"{words}them {counted(forced, 'card')}.")
    elif better.hits and better.next_holds < worse.next_holds:
        words = f"that hits the player with {holds}, not the one with {worse.next_holds}."
        yield Merit("penalty", 6, words, promises)
    elif better.hits and better.next == worse.next:
        mine, other = better.table, worse.table
        if mine.penalty_cards > other.penalty_cards or (
            mine.penalty_turns > other.penalty_turns and not other.penalty_cards
        ):
            words = f"that hits harder: {who} {must}, rather than {_penalty(worse)}."
            yield Merit("penalty", 3.5, words)
    elif better.next == better.seat != worse.next and not better.passes:
        words = "that gives you another turn at once"
        words += f", in which you can lay {follow_up}" * bool(follow_up)
        yield Merit("penalty", 6, f"{words}.", promises[1:2])
    elif (
        not worse.hits
        and worse.next != worse.seat
        and worse.next_holds <= NEARLY_OUT
        and not is_close
    ):
        words = f"the turn then goes to a player with {holds}, not to the one with "
        yield Merit("next", 4, f"{words}{worse.next_holds}.", promises[:1])


def _attacks_kept(better: Afterstate, worse: Afterstate, attacks: list[Card]) -> Merits:
    """Find the merits of saving attacks that the other turn lays."""
    cards, spends = spelt(attacks), worse.hits and not better.hits
    save = f"so save {cards} for when someone is about to go out"
    if spends and worse.is_duel and not worse.playable:
        words = "an attack gains little when you have no card to lay after it, so save "
        yield Merit("keep", 3.4, f"{words}{cards} until you have one.", ("can_lay_next_turn",))
    elif spends and worse.next_holds > NEARLY_OUT:
        words = f"an attack now would hit a player who still holds {worse.next_holds} cards, "
        yield Merit("keep", 3, f"{words}{save}.")
    elif not better.takes and any(better.rules.answers[card] >> card & 1 for card in attacks):
        yield Merit("keep", 2.6, f"you keep {cards} to fight back with if you are attacked.")
    elif not spends:
        yield Merit("keep", 2.6, f"an attack can stop a player from finishing, {save}.")


def _cards_kept(better: Afterstate, worse: Afterstate) -> Merits:
    """Find the merits of keeping a wild card, an attack, a demand or a card to go out on."""
    rules = better.rules

    def saved(cards: int) -> list[Card]:
        has_more = len(better.among(cards)) > len(worse.among(cards))
        return kept_by(better, worse, cards) if has_more else []

    if wilds := saved(rules.wilds | rules.stand_ins):
        words = f"{spelt(wilds)} can go on almost any card, so save {_it(wilds)} for when "
        words += "you are stuck or can go out."
        yield Merit("keep", 5, words, ("can_lay_next_turn", "out_next_turn"))
    moves_again = better.next == better.seat and not better.passes
    if (attacks := saved(rules.attacks & ~rules.wilds)) and not moves_again:
        yield from _attacks_kept(better, worse, attacks)
    if better.hits and (replies := saved(rules.attacks & better.table.opening)):
        words = f"you keep {spelt(replies)} to fight back with, in case the attack returns to you."
        yield Merit("keep", 4.1, words, ("can_lay_next_turn",))
    too_soon = f"It is too soon now, with {len(worse.held)} more cards to get rid of."
    is_early = len({card // SUIT_COUNT for card in worse.held}) > 1
    wanted, demands = better.among(rules.demandable), better.among(rules.demand_cards)
    if wanted and is_early and (jack := spelt(saved(rules.demand_cards)[:1])):
        words = f"save {jack} for your last two cards: demanding the rank of the other one, such "
        yield Merit(
            "keep", 2.5, f"{words}as {spelt(wanted[:1])}, sets you up to go out.", then=too_soon
        )
    elif wanted and {*demands} & {*worse.held} and not worse.among(rules.demandable):
        words = f"you keep {spelt(wanted)}, so that {spelt(demands[:1])} can demand a rank that "
        yield Merit("keep", 2.5, f"{words}you hold and give you a card to lay after it.")
    if is_early and (namer := spelt(saved(rules.naming_cards & ~rules.wilds)[:1])):
        words = f"save {namer} for your last two cards: naming the suit of the other one sets you "
        yield Merit("keep", 2.5, f"{words}up to go out.", then=too_soon)
    again = rules.again_in_a_duel if better.is_duel else rules.again_cards
    if (extra := saved(again & ~rules.attacks)[:1]) and is_early:
        words = f"save the extra turn of {spelt(extra)} until it lets you lay your last card "
        yield Merit("keep", 2, f"{words}before anyone can stop you.", then=too_soon)
    if _is_for_the_score(better) and (finishers := saved(rules.finishers)):
        worth = as_the_last_card(better, finishers[0])
        yield Merit("points", 5.5, f"you keep {spelt(finishers[:1])} to go out on, {worth}.")
    if worse.held and not worse.among(rules.last_cards) and better.among(rules.last_cards):
        words = f"you avoid being left with only {spelt(worse.held)}, which you may not go out on."
        yield Merit("keep", 8, words, ("out_next_turn",))


def _shape(better: Afterstate, worse: Afterstate) -> Merits:
    """Find the merits of the hand that is left: its size, and how well it hangs together."""
    soon: tuple[Outcome, ...] = ("out_next_turn",)
    if better.size < worse.size and not worse.takes:
        rest = ", while drawing adds to your hand" if worse.passes else f" rather than {worse.size}"
        words = f"that gets you down to {counted(better.size, 'card')}{rest}."
        yield Merit("shape", 6.5 if worse.passes else 3, words, soon)
    joining = [card for card in better.unseen if better.partners(card)]
    if better.moves[0].kind == "draw" and worse.laid and len(joining) > len(better.unseen) / 2:
        words = f"a draw may well cost you no extra turn: {len(joining)} of the "
        words += f"{len(better.unseen)} unseen cards can be laid together with a card of yours."
        yield Merit("draw", 1.5, words)
    if better.moves[0].kind == "draw" and worse.laid and better.playable and not worse.playable:
        words = f"nothing of yours fits after {spelt(worse.laid)}, so you may have to draw anyway."
        then = f"Drawing first keeps {spelt(better.playable)} in hand for your next turn."
        yield Merit("draw", 0, words, ("can_lay_next_turn",), then)
    if worse.laid and worse.size > len(worse.held) and better.size == len(better.held):
        yield Merit("draw", 3, "that saves you from having to draw.")
    if (
        len(better.loners) < len(worse.loners)
        and not worse.passes
        and better.size == len(better.held)
    ):
        alone = spelt([card for card in worse.loners if card not in better.loners][:1])
        words = f"you avoid leaving {alone} with no card of its suit or rank in your hand"
        yield Merit("shape", 2.2, f"{words}, which makes it hard to get rid of.", soon)


def _runs(better: Afterstate, worse: Afterstate) -> Merits:
    """Find the merits of the runs and the single cards that are left, and of their suits."""
    kept, shed = kept_by(better, worse), kept_by(worse, better)
    soon: tuple[Outcome, ...] = ("out_next_turn",)
    can_wait = "can still go in one turn later, and until then you have more cards to follow with."
    if better.runs is None or worse.runs is None:
        for card in [card for card in kept if card in better.tame and better.partners(card)][:1]:
            if left := [each for each in better.partners(card) if each in worse.held][:1]:
                words = f"you keep {card_name(card)}, to lay in one turn with {spelt(left)}."
                yield Merit("shape", 3, words)
            elif better.size > worse.size:
                yield Merit("shape", 2, f"{spelt([card, better.partners(card)[0]])} {can_wait}")
        return
    runs = [run for run in better.runs if run[1:] and {*run} & {*kept}]
    singles = [card for card in shed if (card,) in worse.runs and not worse.partners(card)]
    is_shorter = len(better.runs) < len(worse.runs) and not worse.passes
    wilds, other_wilds = (len(each.held) - len(each.tame) for each in (better, worse))
    lays_a_single = singles == better.laid and len(singles) == 1
    broken = [run for run in runs if {*run} - {*kept}]
    if broken and (is_shorter or better.passes or singles):
        run = max(broken, key=len)
        split, rest = ([c for c in run if (c in kept) == is_laid] for is_laid in (True, False))
        words = f"laying {spelt(split)} now leaves {spelt(rest)} behind, but later "
        then = f"{spelt(singles)} can only go alone, so shed it first." * lays_a_single
        words += f"{spelt(run)} can go in one turn."
        yield Merit("shape", 6 if is_shorter else 3.2, words, soon, then)
    elif is_shorter and better.held and not better.tame and better.size <= worse.size:
        words = f"you are left with just {spelt(better.held)}, which can go on almost any card."
        yield Merit("keep", 7, words, soon)
    elif is_shorter and better.tame and not better.passes and wilds <= other_wilds:
        words = f"you can then lay {spelt(sum(better.runs, ()))} in "
        words += f"{counted(len(better.runs), 'turn')}, where the other way takes {len(worse.runs)}"
        yield Merit("shape", 5.5, f"{words}.", soon)
    elif runs and len(singles) == 1:
        words = f"that sheds {spelt(singles)}, which would be left on its own"
        if lays_a_single:
            words = f"{spelt(singles)} can only go alone, so shed it while it fits"
        words += f": {spelt(runs[0])} can go together later."
        yield Merit("shape", 4.5, words, ("can_lay_next_turn", *soon))
    elif runs and better.size > worse.size:
        yield Merit("shape", 2, f"{spelt(runs[0])} {can_wait}", ("can_lay_next_turn", *soon))
    mine, other = ({card % SUIT_COUNT for card in each.tame} for each in (better, worse))
    if mine > other and wilds >= other_wilds and not better.passes:
        suits = listed([SUIT_WORDS[suit] for suit in sorted(mine - other)])
        words = f"the other choice leaves you with no {suits}, so you are more easily stuck."
        yield Merit("top", 1.8 * (better.size <= worse.size), words, ("can_lay_next_turn",))


def _left_on_top(turn: Afterstate) -> str:
    """Word what the next card must fit, as in "on 7H", "with hearts named" or "with 7 demanded"."""
    table = turn.table
    if table.demand:
        first, *more = by_rank(table.demand)
        rank = RANKS[(first.bit_length() - 1) // SUIT_COUNT]
        return "while the demand stands" if more else f"with {rank} demanded"
    if table.barred:
        suits = {bool(suit_mask(n) & table.barred): word for n, word in enumerate(SUIT_WORDS)}
        is_named = turn.rules.naming_cards
        return f"with {suits[False]} named" if is_named else f"with {suits[True]} barred"
    is_covered = not turn.passes and turn.rules.transparent >> table.last_laid & 1
    return f"on {'a Joker that covers ' * bool(is_covered)}{card_name(table.top)}"


def _own_chances(better: Afterstate, worse: Afterstate) -> Merits:
    """Find the merits of what the player can lay next, on this top card or on a later one."""
    top, other, rules = _left_on_top(better), _left_on_top(worse), better.rules
    mine, theirs = ([c for c in each.tame if each.opening >> c & 1] for each in (better, worse))
    names, also_names = (each.moves[-1].kind in ("suit", "demand") for each in (better, worse))
    # A wild card that only the other turn keeps would follow as well as any of these.
    spare, other_spare = len(better.playable) - len(mine), len(worse.playable) - len(theirs)
    has_more = len(mine) > len(theirs) and spare >= other_spare
    if has_more and top != other:
        rest = f"only {spelt(theirs)}" if theirs else "nothing"
        rest += " besides wild cards" * (worse.playable != theirs)
        words = f"you hold {spelt(mine)} to lay {top}, but {rest} to lay {other}."
        if not better.passes:
            yield Merit("top", 1 if theirs else 4, words, ("can_lay_next_turn", "out_next_turn"))
    elif names and mine and (later := [card for card in theirs if card not in mine]):
        ties = {card: len(better.partners(card) + better.followers(card)) for card in mine + later}
        first = [c for c in mine if c not in theirs and ties[c] < min(map(ties.__getitem__, later))]
        attacks = better.among(rules.attacks & worse.opening)
        ease, other_ease = (better.followed(each, better.unseen) for each in (mine, later))
        if first and also_names:
            words = f"that helps you shed your awkward card first: {spelt(first[:1])} goes with "
            yield Merit("top", 2, f"{words}fewer of your other cards than {spelt(later[:1])} does.")
        elif attacks and not better.among(rules.attacks & better.opening):
            words = f"you can then follow with {spelt(mine)}, and need not spend the attack of "
            words += f"{spelt(attacks)} just to have a card to lay."
            yield Merit("top", 1, words)
        elif also_names and len(mine) == len(later) and ease < other_ease:
            words = f"that helps you shed your awkward card first: {spelt(mine)} can go on {ease} "
            yield Merit(
                "top", 0.3, f"{words}of the unseen cards, and {spelt(later)} on {other_ease}."
            )
    kept, shed = kept_by(better, worse), kept_by(worse, better)
    fit, fewer = (each.followed(each.held, each.unseen) for each in (better, worse))
    if kept and fit > 1.1 * fewer:
        words = f"with {spelt(kept)} in hand you are stuck less often: you can follow {fit} of "
        words += f"the unseen cards, rather than {fewer}."
        yield Merit("top", 0, words, ("can_lay_next_turn",))
    if len(kept) == len(shed) == 1:
        after, others = better.followers(*kept), worse.followers(*shed)
        if len(after) > len(others):
            words = (
                f"shed your awkward card first: {spelt(kept)} leads on to {spelt(after)} later, "
            )
            yield Merit("top", 0.5, f"{words}and {spelt(shed)} to {spelt(others) or 'nothing'}.")


def _replies(better: Afterstate, worse: Afterstate) -> Merits:
    """Find the merit of inviting a card from the next player that the hand can follow."""
    fit, more = ([c for c in e.replies if e.rules.plain >> c & 1] for e in (better, worse))
    mine, other = better.followed(better.held, fit), worse.followed(worse.held, more)
    if fit and more and mine / len(fit) > other / len(more) + 0.1:
        words = f"think one card ahead: you can follow {mine} of the {len(fit)} unseen ordinary "
        words += f"cards that fit {_left_on_top(better)}, but {other} of the {len(more)} that fit "
        yield Merit("top", 0.1, f"{words}{_left_on_top(worse)}.", ("can_lay_next_turn",))


def _known_hand(better: Afterstate, worse: Afterstate) -> Merits:
    """Find the merits of playing against cards that the opponent is known to hold."""
    if not (known := better.known) or worse.hits or worse.next == worse.seat:
        return
    tell = "With the stock empty, every card that you cannot see is in their hand."
    if better.view.table.stock_size:
        tell = "Any card that you could not see when the stock last ran out is in their hand "
        tell += "until they lay it."
    fit, more = ([c for c in known if each.opening >> c & 1] for each in (better, worse))
    risk, worse_risk = (e.outlook.beaten_to_it if e.outlook else 0 for e in (better, worse))
    if len(known) == better.next_holds > NEARLY_OUT and risk < worse_risk == 1:
        words = f"your opponent holds {spelt(known)} and would go out {_left_on_top(worse)}, so "
        words += "attack first." if better.hits else "do not give them that chance."
        yield Merit("next", 9, words, ("beaten_to_it",), tell)
    elif more and not fit and not better.hits and better.next != better.seat:
        words = f"your opponent holds {spelt(more[:1])}, which fits {_left_on_top(worse)} but not "
        words += f"{_left_on_top(better)}."
        yield Merit("next", 4.5, words, ("next_is_held_up", "beaten_to_it"), tell)


def _next_player(better: Afterstate, worse: Afterstate) -> Merits:
    """Find the merits of leaving what the next player is unlikely to be able to follow."""
    top, other = _left_on_top(better), _left_on_top(worse)
    if better.hits or worse.hits or top == other or not better.seat != better.next == worse.next:
        return
    if not worse.passes:
        yield from _replies(better, worse)
    table, who = better.view.table, _who_is_next(better)
    passed, attacks = int(table.passed_on[better.next]), int(better.rules.attacks)
    fit, more = better.replies, worse.replies
    promises: tuple[Outcome, ...] = "next_is_held_up", "beaten_to_it"
    lacks, also_lacks = ([c for c in each if passed >> c & 1] for each in (fit, more))
    left, more_left = len(fit) - len(lacks), len(more) - len(also_lacks)
    stuck = f"more likely to be stuck {top} than {other}"
    if len(lacks) > len(also_lacks) and left < more_left:
        cards = spelt([card for card in lacks if card not in also_lacks][:3])
        words = f"{who} drew or stopped when {cards} would have fitted, so is {stuck}."
        is_fresh = table.drawn_since_laying[better.next] and left <= more_left / 2
        yield Merit("next", 4.5 if is_fresh else 0.2, words, promises)
    saved, more_saved = ([c for c in each if attacks >> c & 1] for each in (fit, more))
    if len(saved) < len(more_saved):
        cards = spelt([card for card in more_saved if card not in saved][:1])
        words = f"players tend to save their attacks, so {who} may well hold {cards} to lay "
        yield Merit("next", 0, f"{words}{other}, but not {top}.", promises)
    if len(fit) < len(more) and left <= more_left:
        count = "all" if len(more) == len(better.unseen) else len(more)
        words = f"{who} is {stuck}: of the {len(better.unseen)} cards you have not seen, "
        words += f"{len(fit) or 'none'} would fit rather than {count}."
        # A narrow gap cannot account for much, so it comes last and claims no figure.
        is_narrow = len(fit) >= 0.8 * len(more)
        weight = -0.1 if is_narrow else 4 if left < more_left / 2 else 1.5
        then = "In a close choice, leave the suit or rank with the fewest cards still out."
        yield Merit("next", weight, words, promises, then * is_narrow)


def _is_for_the_score(turn: Afterstate) -> bool:
    """Say whether a turn is judged by its points or the match. Without rollouts the rules tell."""
    if outlook := turn.outlook:
        return outlook.points_left is not None or outlook.match_won is not None
    return bool(turn.rules.keeps_score) and best_place_open(turn.view) == 1


def _points(better: Afterstate, worse: Afterstate) -> Merits:
    """Find the merit of a hand that costs less if another player goes out."""
    if not _is_for_the_score(better) or better.size != len(better.held):
        return
    rules, total = better.rules, int(better.view.table.scores[better.seat])
    cost, other = (hand_points(rules, each.hand) for each in (better, worse))
    then, otherwise = (after_any_reset(rules, total + each) for each in (cost, other))
    caught = f"if someone goes out first, your hand costs {counted(cost, 'point')}"
    if rules.most_wins:  # The points of a hand then go to the deal's winner.
        then, otherwise = total + cost, total + other
    if then < otherwise and then != total + cost:
        yield Merit("points", 8, f"{caught}, which takes your total back to {then}.")
    elif then < otherwise:
        saves = not rules.most_wins and is_over_the_limit(rules, otherwise)
        saves = saves and not is_over_the_limit(rules, then)
        words = f"that leaves you fewer points: {caught}, not {other}"
        words += " or more" * (worse.size > len(worse.held))
        weight = 8 if saves else 1 + 6 * min((other - cost) / max(*rules.points, 1), 1)
        yield Merit("points", weight, f"{words}{', which would pass the limit' * saves}.")


def merits_of(better: Afterstate, worse: Afterstate) -> list[Merit]:
    """List all that the cards say for the better turn and not for the worse."""
    if (endings := [*_endings(better, worse)]) or better.turn.goes_out or worse.turn.goes_out:
        return endings
    finders = _attacks, _cards_kept, _shape, _runs, _own_chances, _known_hand, _next_player, _points
    return [merit for find in finders for merit in find(better, worse)]
