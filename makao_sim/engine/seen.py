"""This module builds a position from what someone at a real table can see and types in."""

import re
from dataclasses import dataclass

from makao_sim.common.errors import FieldError
from makao_sim.common.words import counted, listed
from makao_sim.engine.cards import (
    DECK_SIZE,
    SUIT_WORDS,
    SUITS,
    Card,
    CardSet,
    card_name,
    card_names,
    cards,
    parse_card,
    split_names,
    standard_name,
    suit_letter,
)
from makao_sim.engine.copies import copies_of
from makao_sim.engine.determinization import is_possible
from makao_sim.engine.position import Deck, Position, set_up
from makao_sim.engine.rules.compiled import NEXT_PLAYER, RuleTables
from makao_sim.engine.rules.ruleset import Rules, check_player_count
from makao_sim.engine.state import NOBODY, Seat, State, Table, new_state, set_hand, under_penalty
from makao_sim.jit.masks import members

# Nobody remembers the number of the turn, so any position but a fresh deal is taken to be here,
# or halfway to a turn limit that comes earlier.
MID_GAME_ROUNDS = 4
MOST_TURNS_OUT = 9
NOTHING = "none"


@dataclass(frozen=True)
class Seen:
    """This holds a position as it was typed. Each field is named after its option of `advise`."""

    hand: str
    top: str
    others: str
    pile: str = ""
    penalty: str = ""
    demand: str = ""
    demander: str = ""
    barred: str = ""
    named: str = ""
    sitting_out: str = ""
    passed_on: str = ""
    just_drew: bool = False
    must_follow: bool = False
    scores: str = ""
    deals_played: str = ""


def _unreadable(field: str, takes: str, typed: str) -> FieldError:
    """Make the error for text that an option cannot take. It has no cause that a form can show."""
    return FieldError(field, "", f"--{field.replace('_', '-')} takes {takes}, not {typed!r}.")


def _numbers(field: str, typed: str, least: int) -> list[int]:
    """Read the whole numbers typed in a field, and refuse any below `least`."""
    words = split_names(typed)
    if not all(re.fullmatch("[0-9]{1,4}", word) and int(word) >= least for word in words):
        raise _unreadable(field, f"whole numbers from {least}", typed)
    return [int(word) for word in words]


def _pile_up_the_penalty(
    rules: RuleTables, position: Position, attack: Card, amount: int, each: int, deck: Deck
) -> None:
    """Put on the pile the cards, of one kind, that a penalty of `amount` must have come from."""
    kind, jokers = rules.kind[attack], rules.stand_ins
    on_pile = sum((kind | jokers & 1 << position.pile[0]) >> card & 1 for card in position.pile)
    unseen = [card for card in deck.unused if (kind | jokers) >> card & 1]
    in_doubt = sum(jokers >> card & 1 for card in position.pile[1:])  # They may have stood for it.
    possible = [each * stacked for stacked in range(1, on_pile + in_doubt + len(unseen) + 1)]
    if amount not in possible:
        raise FieldError(
            "penalty",
            f"With your hand, the penalty on {card_name(attack)} can be "
            f"{listed([*map(str, possible)], 'or')}, not {amount}.",
        )
    missing = unseen[: max(amount // each - on_pile - in_doubt, 0)]
    position.pile += deck.take([card_name(card) for card in missing])


def _set_penalty(rules: RuleTables, position: Position, typed: str, deck: Deck) -> None:
    """Make the typed penalty pending, and refuse one that the card in force cannot carry."""
    amounts = _numbers("penalty", typed, 0)
    if not any(amounts):
        return
    # A Joker with a penalty may lie on the card in force.
    jokers = members(copies_of(position.pile)[0] & rules.transparent & rules.attacks)
    fitting = [card for card in jokers if rules.penalty_cards[card] <= amounts[0]]
    on_top = rules.attacks >> position.top & 1
    attack = position.attack = (*(fitting if on_top else jokers), position.top)[0]
    name, each = card_name(attack), rules.penalty_cards[attack] or rules.penalty_turns[attack]
    if not each:
        may_lie_on_it = rules.transparent & rules.attacks
        joker = ", or give a Joker that lies on it with --pile" if may_lie_on_it else ""
        raise FieldError(
            "penalty", f"No penalty can be pending on {name}.", f"Leave out --penalty{joker}."
        )
    sources = [card for card in range(DECK_SIZE) if rules.answers[card] >> attack & 1]
    alike = {(rules.kind[c], rules.penalty_cards[c], rules.penalty_turns[c]) for c in sources}
    if len(amounts) > 1 or amounts[0] < each:
        raise FieldError(
            "penalty", f"The penalty on {name} is a single number, {each} or more, not {typed}."
        )
    never_grows = rules.penalty_turns[attack] and not (rules.sit_outs_grow or rules.follows[attack])
    if never_grows and len(alike) == 1 and amounts[0] != each:
        raise FieldError("penalty", f"The penalty on {name} is {each} here, not {typed}.")
    if len(alike) == 1 and attack in sources and not rules.running & rules.attacks:
        _pile_up_the_penalty(rules, position, attack, amounts[0], each, deck)
    position.penalty_cards = amounts[0] if rules.penalty_cards[attack] else 0
    position.penalty_turns = amounts[0] - position.penalty_cards
    going_back = rules.hits_previous if amounts[0] == each else rules.hits_previous_stacked
    if going_back >> attack & 1:
        position.back_attacker = 1


def _set_demand(rules: RuleTables, position: Position, typed: str) -> None:
    """Make the typed rank demanded, and refuse a demand that cannot stand on the card in force."""
    outlasting = rules.deck & ~rules.ends_demand if rules.demand_cards else 0
    if not (rules.demand_cards | outlasting) >> position.top & 1:
        raise FieldError(
            "demand", f"No demand can stand on {card_name(position.top)}.", "Leave out --demand."
        )
    choices = {
        name[:-1]: cards(name[:-1]) & rules.demandable for name in card_names(rules.demandable)
    }
    choices |= {"open": rules.open_demand} if rules.open_demand else {}
    rank = next((name for name in choices if name.upper() == standard_name(typed)), None)
    if rank is None:
        raise _unreadable("demand", listed([*choices], "or"), typed)
    position.demand = choices[rank]


def _demander(rules: RuleTables, position: Position, typed: str, hand: CardSet) -> Seat:
    """Return who made the standing demand, or NOBODY if no player who is still in did."""
    seats = range(len(position.hand_size))
    if not position.demand:
        if _unless_nothing(typed):
            raise FieldError(
                "demander", "Nothing is demanded, so nobody made a demand.", "Add --demand."
            )
        return NOBODY
    is_open = position.demand == rules.open_demand
    may_be_mine = is_open or hand & position.demand or rules.demand_any_rank
    if typed.strip().lower() == NOTHING:
        return NOBODY
    if not typed.strip():
        if is_open and rules.start_card_acts and position.turns == 1:
            return NOBODY  # The card was turned up.
        silent = [seat for seat in seats[1:] if seat not in position.stuck]
        return silent[-1] if silent else 0 if may_be_mine else seats[-1]
    if typed.strip() not in map(str, seats):
        raise _unreadable(
            "demander", f"a place in --others, counted from 1, 0 for you, or {NOTHING}", typed
        )
    if int(typed) == 0 and not may_be_mine:
        raise FieldError(
            "demander", "You hold no card of that rank, so you cannot have demanded it."
        )
    if rules.demand_lasts == NEXT_PLAYER and int(typed) != seats[-1]:
        raise FieldError(
            "demander", "Here a demand binds only the next player, so the one before you made it."
        )
    return int(typed)


def _suit(rules: RuleTables, position: Position, field: str, typed: str, setters: int) -> CardSet:
    """Return the cards of the typed suit, unless none of the `setters` can be in force."""
    if not setters >> position.top & 1 and not setters & rules.transparent:
        what = "No bar can stand" if field == "barred" else "No suit can be named"
        other = "--named" if rules.naming_cards else "--barred"
        fix = f"Use {other}" if rules.suit_cards and not setters else f"Leave out --{field}"
        raise FieldError(field, f"{what} on {card_name(position.top)}.", f"{fix}.")
    letter = suit_letter(typed)
    if letter is None:
        raise _unreadable(field, listed(SUIT_WORDS, "or"), typed)
    return cards(SUIT_WORDS[SUITS.index(letter)])


def _set_bar(rules: RuleTables, position: Position, typed: str) -> None:
    position.barred = rules.barrable & _suit(rules, position, "barred", typed, rules.bar_cards)


def _set_named_suit(rules: RuleTables, position: Position, typed: str) -> None:
    position.barred = rules.barrable & ~_suit(rules, position, "named", typed, rules.naming_cards)


def _set_sitting_out(rules: RuleTables, position: Position, typed: str) -> None:
    turns = _numbers("sitting_out", typed, 0)
    if len(turns) != len(position.hand_size) - 1 or max(turns) > MOST_TURNS_OUT:
        takes = f"one number of turns, from 0 to {MOST_TURNS_OUT}, for each hand in --others"
        raise _unreadable("sitting_out", takes, typed)
    position.sitting_out = dict(enumerate(turns, 1))


def _surely_fitting(rules: RuleTables, card: Card) -> CardSet:
    """Return what could be laid on a card, whichever rank or suit may have gone with it."""
    if rules.demand_cards >> card & 1:
        return int(rules.opens[card] & rules.demand_cards)
    if rules.suit_cards >> card & 1:
        return int(rules.opens[card] & rules.opens_unless_barred & ~rules.barrable)
    return int(rules.opens[card])


def _set_passes(rules: RuleTables, position: Position, typed: str) -> None:
    """Note which cards the others last drew on, from words such as 1:7H."""
    is_attacked = position.penalty_cards or position.penalty_turns
    under_the_demand = position.demand and position.demand | rules.demand_cards
    standing = 0 if is_attacked else 1 << position.top | under_the_demand
    for word in split_names(typed):
        parts = re.fullmatch("([1-9]):(.+)", word)
        if not parts or int(parts[1]) >= len(position.hand_size):
            raise _unreadable(
                "passed_on",
                "a place in --others, counted from 1, and the card that this player drew on, "
                "as in 1:7H",
                word,
            )
        if standing >> (card := parse_card(parts[2])) & 1:
            position.stuck.add(int(parts[1]))
        else:
            position.passed_on[int(parts[1])] = _surely_fitting(rules, card)


def _set_the_drawer(rules: RuleTables, position: Position) -> None:
    """Note that the last of the others has just drawn, so that a bluff may be called."""
    if not rules.bluff_call_cards:
        remedy = "" if rules.must_lay else ": add --set bluff_call_cards=3"
        raise FieldError(
            "just_drew",
            "No bluff may be called under these rules.",
            f"--just-drew is for rules under which a bluff may be called{remedy}. To say only what "
            "a player drew on, use --passed-on.",
        )
    if position.penalty_cards or position.penalty_turns or position.hand_size[-1] < 2:
        raise FieldError(
            "just_drew",
            "The player before you cannot have just drawn.",
            "--just-drew needs the last player in --others to hold 2 cards or more, and no penalty "
            "to be pending.",
        )
    position.drawer = len(position.hand_size) - 1
    position.stuck.add(position.drawer)


def _set_must_follow(table: Table, seen: Seen) -> None:
    """Note that the card in force is the player's own, and that they must follow it."""
    if not table.rules.again_draws:
        raise FieldError(
            "must_follow",
            "Nobody must follow their own card under these rules.",
            "--must-follow is for rules with again_cards and again_draws = until-able.",
        )
    if not table.rules.again_cards >> table.top & 1:
        cause = f"{card_name(table.top)} is not a card that you must follow."
        raise FieldError("must_follow", cause, "Leave out --must-follow.")
    if under_penalty(table) or seen.just_drew:
        cause = "If you must follow your own card, no penalty is pending and nobody has just drawn."
        raise FieldError("must_follow", cause)
    table.must_follow = 1


def _deals_played(rules: Rules, typed: str, scores: list[int], most: int) -> int:
    """Return the deals of the match before this one. They must be typed only where they matter."""
    if typed.strip():
        deals = _numbers("deals_played", typed, 0)
        if len(deals) != 1 or deals[0] >= most:
            raise _unreadable("deals_played", f"one number from 0 to {most - 1}", typed)
        return deals[0]
    if not rules.counts_points:  # The scores count the deals won.
        if sum(scores) >= most:
            raise FieldError("scores", f"With so many deals won, the match of {most} is over.")
        return sum(scores)
    if rules.match_deals and any(scores):
        raise FieldError(
            "deals_played",
            f"The match has {counted(most, 'deal')}. How many were played before this one?",
            "Give that with --deals-played N.",
        )
    return int(any(scores))


def _why_not_the_scores(rules: Rules, scores: list[int], deals: int | None) -> str:
    """Say why these cannot be the totals after so many `deals`, or nothing if they can."""
    resets, least, most = rules.match_resets, min(scores), max(scores)
    if rules.match_points and most > rules.match_points:
        ending = "leaves the table" if rules.match_end == "knockout" else "ends the match"
        return f"A player with {most} is over the limit of {rules.match_points}, and {ending}."
    for score in scores:
        if str(score) in resets and score not in (0, *resets.values()):
            return f"A total of {score} becomes {resets[str(score)]} under these rules."
    if least < 0 and min([rules.least_points, *resets.values()]) >= 0:
        return f"No total can be below 0 under these rules, and so none is {least}."
    if deals is None or (resets and deals):
        return ""
    if not rules.counts_points:
        cause = f"The scores count the deals won, so they must add up to the {deals} played."
        return cause if sum(scores) != deals else ""
    if least < deals * rules.least_points or most > deals * rules.most_points:
        return f"Nobody can reach those totals in {counted(deals, 'deal')}."
    return ""


def set_the_match(rules: Rules, table: Table, seen: Seen) -> None:
    """Put the typed totals and the deals played on the table, and refuse any that cannot be."""
    if not rules.has_a_match:
        raise FieldError(
            "scores" if seen.scores else "deals_played",
            "These rules have no match, so there are no earlier deals or scores.",
            "Give it an end, as in --set match_deals=10, or try --rules 101.",
        )
    words = seen.scores.replace(",", " ").replace("\N{MINUS SIGN}", "-").split()
    words = words or ["0"] * table.players
    if len(words) != table.players or not all(re.fullmatch("[-+]?[0-9]{1,9}", w) for w in words):
        takes = f"{table.players} whole numbers, your total and then those of --others"
        raise _unreadable("scores", takes, seen.scores)
    scores, most = [*map(int, words)], rules.match_deals or int(table.rules.most_deals)
    deals = _deals_played(rules, seen.deals_played, scores, most)
    is_known = seen.deals_played.strip() or rules.match_deals
    if cause := _why_not_the_scores(rules, scores, deals if is_known else None):
        raise FieldError("scores", cause, "Check --scores.")
    table.deals_played, table.scores[: table.players] = deals, scores


def _refuse_if_ambiguous(rules: RuleTables, top: Card, seen: Seen) -> None:
    """Refuse a special card in force, unless `seen` says whether its effect still stands."""
    taken = "the cards to take" if rules.penalty_cards[top] else "the turns to sit out"
    for field, special, question, answer, metavar in (
        ("penalty", rules.attacks, "Is its penalty pending?", taken, "N"),
        ("demand", rules.demand_cards, "What was demanded?", "it", "RANK"),
        ("barred", rules.bar_cards, "Which suit does it bar?", "it", "SUIT"),
        ("named", rules.naming_cards, "Which suit was named?", "it", "SUIT"),
    ):
        if special >> top & 1 and not getattr(seen, field).strip():
            fix = f"Give {answer} with --{field} {metavar}, or --{field} {NOTHING} if none stands."
            raise FieldError(field, f"{card_name(top)} is in force. {question}", fix)


def _unless_nothing(typed: str) -> str:
    """Return the typed text, or an empty one in place of the word "none"."""
    return "" if typed.strip().lower() == NOTHING else typed


def seen_state(rules: Rules, seen: Seen) -> State:
    """Return the game with the player in seat 0, to move, and the hidden cards left blank."""
    others = _numbers("others", seen.others, 1)
    check_player_count(players := 1 + len(others))
    state = new_state(rules, players)
    tables, deck = state.table.rules, Deck(state.table.rules)
    (top, lying), hand = deck.take_top(seen.top), deck.take(seen.hand)
    if not hand:
        raise FieldError("hand", "The hand is empty.", "Name your cards, as in --hand '7S 8S AH'.")
    position = Position(top, [len(hand), *others], [lying, *deck.take(seen.pile)])
    if seen.pile or {*position.hand_size} != {rules.dealt_each(players)}:
        turns = MID_GAME_ROUNDS * players
        position.turns = turns if turns <= rules.turn_limit else (rules.turn_limit + 1) // 2
    _set_penalty(tables, position, _unless_nothing(seen.penalty), deck)
    for typed, apply in (
        (seen.demand, _set_demand),
        (seen.barred, _set_bar),
        (seen.named, _set_named_suit),
        (seen.sitting_out, _set_sitting_out),
        (seen.passed_on, _set_passes),
    ):
        if _unless_nothing(typed):
            apply(tables, position, typed)
    if len(deck.unused) < sum(others):
        raise FieldError(
            "others",
            f"That is too many cards: the others hold {sum(others)}, but only "
            f"{len(deck.unused)} are not in your hand or on the pile.",
        )
    _refuse_if_ambiguous(tables, top, seen)
    if seen.just_drew:
        _set_the_drawer(tables, position)
    set_hand(state, 0, copies_of(hand))
    position.demander = _demander(tables, position, seen.demander, state.hands[0])
    if position.demander in position.stuck and position.hand_size[position.demander] < 2:
        raise FieldError(
            "demander", "A player who made a demand and then drew holds at least 2 cards."
        )
    set_up(state, position)
    if seen.must_follow:
        _set_must_follow(state.table, seen)
    if seen.scores or seen.deals_played:
        set_the_match(rules, state.table, seen)
    if state.table.known.listed + state.table.known.clues and not is_possible(state):
        raise FieldError(
            "others",
            "That cannot be: the cards that you do not see are too few for what the others "
            "demanded or drew on. A player holds the rank that they demand.",
            "Check --demander, --passed-on and --others.",
        )
    return state
