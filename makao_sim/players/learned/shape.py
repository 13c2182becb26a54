"""How well a hand hangs together: its groups of linked cards, and the runs through them."""

from typing import NamedTuple

from makao_sim.game.cards import CardSet
from makao_sim.game.runs import group_of, search_runs
from makao_sim.game.state import Table
from makao_sim.native.bits import count, lowest
from makao_sim.native.jit import inlined, kernel
from makao_sim.native.masks import members

# A feature may be a little off, so its searches are cut short.
SEARCH_STEPS = 40


class Shape(NamedTuple):
    """Of the cards in a hand that are not wild."""

    singles: int  # cards linked to no other
    pairs: int
    runs: int  # about how many it takes to lay them all
    longest: int
    finishers: CardSet  # the cards from which one run lays them all
    near: CardSet  # the cards of the deck that link to a group
    bridges: CardSet  # and to two groups


@inlined
def _finishers(table: Table, group: CardSet) -> CardSet:
    size, found = count(group), 0
    for card in members(group):
        if size == 1 or search_runs(table, group, 1 << card, size - 1, SEARCH_STEPS)[0] == size:
            found |= 1 << card
    return found


@kernel
def shape_of(table: Table, hand: CardSet, steps: int) -> Shape:
    """With no `steps` to search in, each group is taken to be one run."""
    cards = left = hand & ~table.rules.wilds
    singles = pairs = runs = longest = near = bridges = 0
    while left:
        group, linked = group_of(table, lowest(left), left)
        left &= ~group
        size = length = count(group)
        if size > 2 and steps:
            length = search_runs(table, group, group, 0, steps)[0]
        singles += size == 1
        pairs += size == 2
        runs += 1 + (size - length + 1) // 2
        longest = max(longest, length)
        bridges |= near & linked
        near |= linked
    finishers = _finishers(table, cards) if runs == 1 and steps else 0
    return Shape(singles, pairs, runs, longest, finishers, near, bridges)
