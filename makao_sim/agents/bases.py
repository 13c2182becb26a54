"""This module defines the hand-written bases. Users are shown each docstring's first paragraph.

It begins with what they all do with a Joker that stands in for another card.
"""

from makao_sim.agents.contract import BaseStrategy, Choose, Player
from makao_sim.agents.odds import chance_of_none, chance_of_none_if_honest
from makao_sim.agents.suspicion import calls_by_its_hand, calls_by_the_pile
from makao_sim.agents.toolkit import (
    best_of,
    can_go_out,
    commonest_to_name,
    held,
    longest_run,
    next_seat,
    own_hand,
    pick,
    uniform,
    ways_out,
)
from makao_sim.engine.cards import MOST_CARDS, SUIT_COUNT, Card, CardSet
from makao_sim.engine.copies import Copies, just, minus, size, within
from makao_sim.engine.hand_runs import cards_to_lay
from makao_sim.engine.moves import CALL_BLUFF, FIRST_ACTION, MAY_NAME_A_SUIT, Move
from makao_sim.engine.rules.compiled import RuleTables
from makao_sim.engine.runs import followers, group_of
from makao_sim.engine.state import Table, same_suit, unseen_by
from makao_sim.jit.bits import count, lowest, nth, select, unlikely, without_lowest
from makao_sim.jit.kernels import inlined, kernel, noinline
from makao_sim.jit.masks import members
from makao_sim.jit.streams import below

BRIDGED = 3  # A Joker goes on with a run only if so many more cards follow it.
GOING_OUT = 1000.0  # a score above that of any other move
CARDS_PER_TURN_LOST = 2  # what `attacker` takes a turn sat out to be worth
TIE_BREAK = 1 / 64  # A run's length times this never outweighs a whole point.

HAND_WRITTEN: dict[str, BaseStrategy] = {}


@kernel
def _best_to_name(me: Player, table: Table, cards: CardSet) -> CardSet:
    """Return the set of the one card among these that a Joker had best stand for.

    It starts the longest run. Ties go to the run that ends in the most cards to draw, then to the
    suit that the player holds most of, and then to the highest card, spades first.
    """
    best, highest = 0, (0, 0, 0, 0)
    for card in members(cards):
        length, last = longest_run(me, table, card)
        in_suit = held(me, same_suit(last))
        merit = length, table.rules.penalty_cards[last], in_suit, card ^ SUIT_COUNT - 1
        if merit > highest:
            best, highest = 1 << card, merit
    return best


@noinline
def _with_a_joker(me: Player, table: Table, saves_it: bool, goes_out: bool) -> CardSet:
    """Return the cards that are `worth_laying` for a player who holds or has just laid a Joker."""
    jokers = me.playable & table.rules.stand_ins
    going_out = ways_out(me, table, me.playable) if goes_out else 0
    if table.joker_to_name:
        return _best_to_name(me, table, going_out if going_out else me.playable)
    if going_out or not (saves_it or table.run_length):
        return going_out if going_out else me.playable
    if me.playable != jokers:
        return me.playable & ~jokers
    may_end = table.run_length != 0 and me.actions != 0
    return 0 if may_end and longest_run(me, table, lowest(jokers))[0] <= BRIDGED else jokers


@inlined
def _may_lay_a_joker(me: Player, table: Table) -> bool:
    """Tell whether the player can lay, and holds or has just laid a Joker that stands in."""
    return unlikely(me.hand & table.rules.stand_ins | table.joker_to_name) and me.playable != 0


@inlined
def worth_laying(me: Player, table: Table, saves_it: bool) -> CardSet:
    """Return the playable cards that waste no Joker.

    A Joker is laid to go out, to bridge a gap in a long run, and as an opening. A player who
    `saves_it` opens with one only if nothing else fits.
    """
    if _may_lay_a_joker(me, table):
        return _with_a_joker(me, table, saves_it, can_go_out(me, table))
    return me.playable


@inlined
def _going_out_first(me: Player, table: Table, saves_it: bool) -> tuple[CardSet, bool]:
    """Return the cards `worth_laying`, or those of them that go out, and whether it can go out.

    It does not look for a way out where only one card could be chosen.
    """
    if _may_lay_a_joker(me, table):
        goes_out = can_go_out(me, table)
        return _with_a_joker(me, table, saves_it, goes_out), goes_out
    if not (without_lowest(me.playable) and can_go_out(me, table)):
        return me.playable, False
    cards = ways_out(me, table, me.playable)
    return select(cards, cards, me.playable), True


def _base(function: Choose) -> BaseStrategy:
    """Compile a function and register it as a built-in base, under its name with - for _."""
    name = function.__name__.replace("_", "-")
    HAND_WRITTEN[name] = BaseStrategy(
        name, kernel(function), home=f"{__name__}:{function.__name__}"
    )
    return HAND_WRITTEN[name]


@inlined
def _goes_out(me: Player, table: Table, length: int) -> bool:
    """Tell whether a run of this length lays the player's whole hand."""
    return length == cards_to_lay(table, own_hand(me))


@inlined
def _run_score(me: Player, table: Table, length: int, preference: float) -> float:
    """Score a run: going out comes first, then the base's `preference`, and then the length."""
    return GOING_OUT if _goes_out(me, table, length) else preference + length * TIE_BREAK


@inlined
def _worth_scoring(cards: CardSet) -> CardSet:
    """Return these cards if there are several, since a lone card needs no score to be the best."""
    return cards if without_lowest(cards) else 0


@inlined
def _taking_the_lead(
    leaders: CardSet, most: int, cards: CardSet, merit: int
) -> tuple[CardSet, int]:
    """Return the cards of most merit so far and that merit, once `cards` have been judged too."""
    return select(merit > most, 0, leaders) | select(merit >= most, cards, 0), max(merit, most)


@kernel
def _answers(table: Table, last: Card) -> CardSet:
    """Return the cards that the next player could lay on a run that ends with `last`."""
    rules = table.rules
    if (1 << last) & rules.attacks:
        return rules.answers[last]
    if (1 << last) & (rules.wilds | rules.suit_cards):
        return rules.deck  # A wild sets the next player no problem worth counting.
    return rules.opens[last]


@inlined
def idle_wilds(rules: RuleTables) -> CardSet:
    """Return the wild cards that join no run and stop nobody, and so only hinder going out."""
    return rules.wilds & rules.transparent & ~rules.suit_cards & ~rules.attacks


@_base
def random(me: Player, table: Table) -> Move:
    """Lays any legal card. Draws, takes or stops only when it has none."""
    return pick(me, 0)


@_base
def casual(me: Player, table: Table) -> Move:
    """Goes out when it can. Otherwise it opens with any card that fits, lays the longest run that
    the rules allow, and names the rank or suit that it holds most of."""
    cards, goes_out = _going_out_first(me, table, False)
    if cards and (goes_out or not table.run_length):
        return pick(me, cards)
    for card in members(_worth_scoring(cards)):
        me.scores[card] = longest_run(me, table, card)[0]
    return best_of(me, cards)


@_base
def chaos(me: Player, table: Table) -> Move:
    """Makes any legal move, drawing included. For testing the engine."""
    return uniform(me, me.playable, me.actions)


@inlined
def _with_a_follower(table: Table, hand: Copies, cards: CardSet) -> CardSet:
    """Return those of `cards` that another card of the hand could follow in a run."""
    followed = 0
    for card in members(cards):
        followed |= (followers(table, card) & minus(hand, just(card))[0] != 0) << card
    return followed


@_base
def greedy(me: Player, table: Table) -> Move:
    """Lays the longest run that it can."""
    cards = worth_laying(me, table, True)
    if cards and not unlikely(table.rules.checks_each_card | table.rules.checks_what_fits):
        # Most choices need no search, since one card at most can be followed.
        followed = _with_a_follower(table, own_hand(me), cards)
        cards = select(followed, followed, cards)
        if not without_lowest(followed):
            return nth(cards, below(me.stream, count(cards)))
    leaders, longest = cards, 0
    for card in members(_worth_scoring(cards)):
        leaders, longest = _taking_the_lead(
            leaders, longest, 1 << card, longest_run(me, table, card)[0]
        )
    return pick(me, leaders) if cards else best_of(me, 0)


@_base
def attacker(me: Player, table: Table) -> Move:
    """Lays the run that ends in the heaviest penalty, and otherwise the longest."""
    rules, names_freely = table.rules, table.joker_to_name != 0 and not can_go_out(me, table)
    cards = me.playable if names_freely else worth_laying(me, table, True)
    for card in members(_worth_scoring(cards)):
        length, last = longest_run(me, table, card)
        harm = rules.penalty_cards[last] + CARDS_PER_TURN_LOST * rules.penalty_turns[last]
        me.scores[card] = _run_score(me, table, length, harm)
    return best_of(me, cards)


@_base
def suit_keeper(me: Player, table: Table) -> Move:
    """Ends its turn on the suit that it holds most of, so that it can lay again."""
    cards = worth_laying(me, table, True)
    for card in members(_worth_scoring(cards)):
        length, last = longest_run(me, table, card)
        kept = within(minus(minus(own_hand(me), just(card)), just(last)), same_suit(last))
        me.scores[card] = _run_score(me, table, length, size(kept))
    return best_of(me, cards)


@inlined
def _of_the_smallest_groups(me: Player, table: Table, cards: CardSet) -> CardSet:
    """Return those of `cards` that are in the smallest groups of linked cards in the hand."""
    left, chosen, most = _worth_scoring(cards), cards, -MOST_CARDS
    while left:
        group = group_of(table, lowest(left), me.hand)[0]
        chosen, most = _taking_the_lead(chosen, most, group & cards, -held(me, group))
        left &= ~group
    return chosen


@_base
def tidy(me: Player, table: Table) -> Move:
    """Lays from its smallest group of linked cards; of equals, the heaviest penalty, longest run
    or longest suit. A Joker that changes nothing goes first, and other wild cards last."""
    if calls_by_its_hand(me, table):
        return CALL_BLUFF
    rules, (cards, goes_out) = table.rules, _going_out_first(me, table, True)
    if cards & idle_wilds(rules) and not goes_out:
        return pick(me, cards & idle_wilds(rules))
    if cards and (goes_out or not cards & ~rules.wilds or not without_lowest(cards)):
        return pick(me, cards)
    cards = leaders = _of_the_smallest_groups(me, table, cards & ~rules.wilds)
    most = 0
    for card in members(_worth_scoring(cards)):
        length, last = longest_run(me, table, card)
        merit = rules.penalty_cards[last] * MOST_CARDS + length
        merit = merit * MOST_CARDS + held(me, same_suit(last))
        leaders, most = _taking_the_lead(leaders, most, 1 << card, merit)
    return pick(me, leaders) if cards else best_of(me, 0)


@_base
def simple(me: Player, table: Table) -> Move:
    """Lays the card that starts its longest run; of equals, the highest, and then spades, hearts,
    diamonds, clubs. It leaves nothing to chance, so that a person can make the very same move."""
    cards, goes_out = _going_out_first(me, table, True)
    names = 0 if cards else commonest_to_name(me)
    if names:
        while without_lowest(names) and not names & MAY_NAME_A_SUIT:
            names = without_lowest(names)
        return FIRST_ACTION + lowest(names)
    for card in members(_worth_scoring(cards)):
        spades_first = card ^ SUIT_COUNT - 1
        length = 0 if goes_out else longest_run(me, table, card)[0]
        me.scores[card] = length + spades_first * TIE_BREAK
    return best_of(me, cards)


@_base
def card_counter(me: Player, table: Table) -> Move:
    """Remembers the pile, and leaves the card that the next player is least likely to answer."""
    if calls_by_the_pile(me, table):
        return CALL_BLUFF
    cards, theirs = worth_laying(me, table, True), table.hand_size[next_seat(table)]
    for card in members(_worth_scoring(cards)):
        length, last = longest_run(me, table, card)
        stuck = chance_of_none(_answers(table, last), unseen_by(table, own_hand(me)), theirs)
        me.scores[card] = GOING_OUT if _goes_out(me, table, length) else stuck
    return best_of(me, cards)


@inlined
def _score_by_reading(me: Player, table: Table, cards: CardSet) -> None:
    """Score each card by the chance that an honest next player cannot answer its longest run."""
    for card in members(_worth_scoring(cards)):
        length, last = longest_run(me, table, card)
        stuck = chance_of_none_if_honest(
            table, next_seat(table), _answers(table, last), unseen_by(table, own_hand(me))
        )
        me.scores[card] = GOING_OUT if _goes_out(me, table, length) else stuck


@_base
def reader(me: Player, table: Table) -> Move:
    """Counts cards, takes a pass to mean "has no such card", and plays on that weakness."""
    if calls_by_the_pile(me, table):
        return CALL_BLUFF
    cards = worth_laying(me, table, True)
    _score_by_reading(me, table, cards)
    return best_of(me, cards)


@_base
def neutral(me: Player, table: Table) -> Move:
    """Plays as reader, but neither saves nor spends its wild and suit-changing cards: it lays one
    as often as a blind pick would."""
    if calls_by_the_pile(me, table):
        return CALL_BLUFF
    cards = worth_laying(me, table, False)
    _score_by_reading(me, table, cards)
    special = _worth_scoring(cards) & (table.rules.wilds | table.rules.suit_cards)
    blind = uniform(me, cards, 0) if special else 0
    for card in members(special):
        if me.scores[card] < GOING_OUT:
            me.scores[card] = 2 if card == blind else -1  # Any chance lies between these.
    return best_of(me, cards)
