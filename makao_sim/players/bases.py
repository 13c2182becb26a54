"""The hand-written base strategies. The first paragraph of each docstring is shown to users."""

from makao_sim.game import runs
from makao_sim.game.cards import DECK_SIZE, SUIT_COUNT, Card, CardSet
from makao_sim.game.moves import FIRST_ACTION, MAY_NAME_A_SUIT, Move
from makao_sim.game.rules.tables import RuleTables
from makao_sim.game.state import Table, same_suit
from makao_sim.native.bits import count, lowest, without_lowest
from makao_sim.native.jit import inlined, kernel
from makao_sim.native.masks import members
from makao_sim.players.contract import Choose, Player, Strategy
from makao_sim.players.odds import chance_of_none, chance_of_none_if_honest
from makao_sim.players.toolkit import (
    best,
    can_go_out,
    commonest_to_name,
    longest_run,
    next_seat,
    pick,
    uniform,
    unseen,
)

HAND_WRITTEN: dict[str, Strategy] = {}

GOING_OUT = 1000.0  # A score above that of any other move.
CARDS_PER_TURN_LOST = 2  # What an attacker takes a turn sat out to be worth.
TIE_BREAK = 1 / 64  # A run's length times this never outweighs a whole point.


def _base(function: Choose) -> Strategy:
    name = function.__name__.replace("_", "-")
    HAND_WRITTEN[name] = Strategy(name, kernel(function), home=f"{__name__}:{function.__name__}")
    return HAND_WRITTEN[name]


@inlined
def _run_score(me: Player, length: int, preference: float) -> float:
    """Anybody goes out when they can, and lays the longer run when nothing else decides."""
    return GOING_OUT if length == count(me.hand) else preference + length * TIE_BREAK


@inlined
def _worth_scoring(me: Player) -> CardSet:
    """A single card needs no score to be the best."""
    return me.playable if without_lowest(me.playable) else 0


@kernel
def _answers(table: Table, last: Card) -> CardSet:
    """The cards that the next player could lay on a run that ends with `last`."""
    rules = table.rules
    if (1 << last) & rules.attacks:
        return rules.answers[last]
    if (1 << last) & (rules.wilds | rules.suit_cards):
        return rules.deck  # A wild sets the next player no problem worth counting.
    return rules.opens[last]


@inlined
def idle_wilds(rules: RuleTables) -> CardSet:
    """Those that join no run and stop nobody, and so are only in the way of going out."""
    return rules.wilds & rules.transparent & ~rules.suit_cards & ~rules.attacks


@_base
def random(me: Player, table: Table) -> Move:
    """Lays any legal card. Draws, takes or stops only when it has none."""
    return pick(me, 0)


@_base
def chaos(me: Player, table: Table) -> Move:
    """Makes any legal move, drawing included. For testing the engine."""
    return uniform(me, me.playable, me.actions)


@_base
def greedy(me: Player, table: Table) -> Move:
    """Lays the longest run that it can."""
    for card in members(_worth_scoring(me)):
        me.scores[card] = longest_run(me, table, card)[0]
    return best(me)


@_base
def attacker(me: Player, table: Table) -> Move:
    """Lays the run that ends in the heaviest penalty, and otherwise the longest."""
    rules = table.rules
    for card in members(_worth_scoring(me)):
        length, last = longest_run(me, table, card)
        harm = rules.penalty_cards[last] + CARDS_PER_TURN_LOST * rules.penalty_turns[last]
        me.scores[card] = _run_score(me, length, harm)
    return best(me)


@_base
def suit_keeper(me: Player, table: Table) -> Move:
    """Ends its turn on the suit that it holds most of, so that it can lay again."""
    for card in members(_worth_scoring(me)):
        length, last = longest_run(me, table, card)
        kept = me.hand & same_suit(last) & ~(1 << card | 1 << last)
        me.scores[card] = _run_score(me, length, count(kept))
    return best(me)


@_base
def tidy(me: Player, table: Table) -> Move:
    """Lays from its smallest group of linked cards; of equals, the heaviest penalty, longest run
    or longest suit. A Joker that changes nothing goes first, and other wild cards last."""
    rules = table.rules
    may_go_out = without_lowest(me.playable) != 0 and can_go_out(me, table)
    for card in members(_worth_scoring(me)):
        if may_go_out:
            me.scores[card] = runs.can_go_out(table, me.hand, 1 << card)
        elif (1 << card) & rules.wilds:
            me.scores[card] = 0 if (1 << card) & idle_wilds(rules) else -DECK_SIZE
        else:
            length, last = longest_run(me, table, card)
            tie = (length + count(me.hand & same_suit(last)) * TIE_BREAK) * TIE_BREAK
            group = count(runs.group_of(table, card, me.hand)[0])
            me.scores[card] = (rules.penalty_cards[last] + tie) * TIE_BREAK - group
    return best(me)


@_base
def simple(me: Player, table: Table) -> Move:
    """Lays the card that starts its longest run; of equals, the highest, and then spades, hearts,
    diamonds, clubs. It leaves nothing to chance, so that a person can make the very same move."""
    if names := 0 if me.playable else commonest_to_name(me):
        while without_lowest(names) and not names & MAY_NAME_A_SUIT:
            names = without_lowest(names)
        return FIRST_ACTION + lowest(names)
    may_go_out = without_lowest(me.playable) != 0 and can_go_out(me, table)
    for card in members(_worth_scoring(me)):
        spades_first = card ^ SUIT_COUNT - 1
        me.scores[card] = spades_first * TIE_BREAK
        if may_go_out:
            me.scores[card] += runs.can_go_out(table, me.hand, 1 << card)
        else:
            me.scores[card] += longest_run(me, table, card)[0]
    return best(me)


@_base
def card_counter(me: Player, table: Table) -> Move:
    """Remembers the pile, and leaves the card that the next player is least likely to answer."""
    held = table.hand_size[next_seat(table)]
    for card in members(_worth_scoring(me)):
        length, last = longest_run(me, table, card)
        stuck = chance_of_none(_answers(table, last), unseen(me, table), held)
        me.scores[card] = GOING_OUT if length == count(me.hand) else stuck
    return best(me)


@inlined
def _score_by_reading(me: Player, table: Table) -> None:
    for card in members(_worth_scoring(me)):
        length, last = longest_run(me, table, card)
        stuck = chance_of_none_if_honest(
            table, next_seat(table), _answers(table, last), unseen(me, table)
        )
        me.scores[card] = GOING_OUT if length == count(me.hand) else stuck


@_base
def reader(me: Player, table: Table) -> Move:
    """Counts cards, takes a pass to mean "has no such card", and plays on that weakness."""
    _score_by_reading(me, table)
    return best(me)


@_base
def neutral(me: Player, table: Table) -> Move:
    """Plays as reader, but neither saves nor spends its wild and suit-changing cards: it lays one
    as often as a blind pick would."""
    _score_by_reading(me, table)
    special = _worth_scoring(me) & (table.rules.wilds | table.rules.suit_cards)
    blind = uniform(me, me.playable, 0) if special else 0
    for card in members(special):
        if me.scores[card] < GOING_OUT:
            me.scores[card] = 2 if card == blind else -1  # Any chance lies between these.
    return best(me)
