"""What a player's habits make likely about their hand.

Cards that were kept are not a random sample: a careful player is left with Aces and runs. A
`HandModel` says so in two parts. One is how often the player passes although a card fits. The
other is log-linear: a hand is more likely by the exponential of a weighted sum of its features.
Each weight depends on how far the game has come, through a few contexts.
"""

from typing import Annotated

from makao_sim.game.copies import Copies, size, within
from makao_sim.game.runs import count_groups
from makao_sim.game.state import Seat, Table
from makao_sim.native.jit import inlined, kernel
from makao_sim.native.records import Record

FEATURES, CONTEXTS = 11, 4
_SETTLED_ROUNDS, _LONG_ROUNDS, _LARGE_HAND = 4, 12, 15


class HandModel(Record):
    # The share of passes that say nothing of the hand, for older ones and then for fresh ones.
    bluff_rates: Annotated[list[float], 2]
    weights: Annotated[list[float], FEATURES * CONTEXTS]


@inlined
def is_fresh(table: Table, seat: Seat) -> int:
    """Return 1 if a seat has laid nothing since it drew, and so still holds what it passed with."""
    return min(table.drawn_since_laying[seat], 1)


@kernel
def count_features(table: Table, seat: Seat, hand: Copies, features: list[int]) -> None:
    """Write the features of a hand that `seat` might hold."""
    rules, groups = table.rules, count_groups(table, hand[0])
    tame, hinted = within(hand, ~rules.wilds), 0
    for index in range(table.known.clues if rules.keeps_track else 0):
        clue = table.known.clue[index]
        hinted |= clue.cards if clue.seat == seat else 0
    features[0] = size(within(hand, rules.suit_cards))
    features[1] = size(within(hand, (rules.wilds | rules.stand_ins) & ~rules.suit_cards))
    features[2] = size(within(hand, rules.attacks & ~rules.sit_out_cards))
    features[3] = size(within(hand, rules.sit_out_cards))
    features[4] = size(within(hand, rules.demand_cards))
    features[5] = groups
    features[6] = groups <= 1
    features[7] = groups - size(within(hand, rules.bridges)) <= 1
    features[8] = size(within(tame, table.passed_on[seat]))
    features[9] = size(within(tame, rules.opens[table.top]))
    features[10] = size(within(hand, hinted))


@inlined
def context_of(table: Table, seat: Seat, context: int) -> float:
    """Return how strongly one context applies to a seat. None does before its first turn."""
    rounds = (table.turns + table.players - 2 - seat) // table.players
    held = max(table.hand_size[seat], 1)
    kept = max(held - table.drawn_since_laying[seat], 0) / held
    chosen = kept * min(rounds, _SETTLED_ROUNDS) / _SETTLED_ROUNDS
    if context == 0:
        return 1.0 if rounds else 0.0
    if context == 1:
        return chosen
    if context == 2:
        return chosen * 2 / held
    return min(rounds, _LONG_ROUNDS) / _LONG_ROUNDS * min(held, _LARGE_HAND) / _LARGE_HAND


@inlined
def weight_of(model: HandModel, table: Table, seat: Seat, feature: int) -> float:
    """Return what one more of a feature adds to the log-odds of a hand in this position."""
    weight = 0.0
    for context in range(CONTEXTS):
        weight += model.weights[feature * CONTEXTS + context] * context_of(table, seat, context)
    return weight
