"""This module finds the runs of a hand, which may hold a card twice, or Jokers that stand in.

Such a hand can come back to a card, so the bounds that make the search of a set quick and exact do
not hold for it. Its search is simpler, and always capped.
"""

from makao_sim.engine.cards import FIRST_JOKER, Card, CardSet
from makao_sim.engine.copies import Copies, just, minus, plus, size, within
from makao_sim.engine.effects import laid_so_far
from makao_sim.engine.legal import cards_to_stand_for
from makao_sim.engine.rules.compiled import FORBIDDEN
from makao_sim.engine.runs import (
    LONGEST_RUN_STEPS,
    followers,
    group_of,
    has_two_endings,
    longest_run_in_a_set,
    one_run_lays_all,
    reachable,
)
from makao_sim.engine.state import Table, same_rank
from makao_sim.jit.bits import select, trailing_zeros, unlikely, without_lowest
from makao_sim.jit.intrinsics import scratch
from makao_sim.jit.kernels import inlined, noinline
from makao_sim.jit.masks import members

GOING_OUT_STEPS = 3000  # The search tries so many cards from each first one.


@inlined
def _is_more_than_a_set(table: Table, hand: Copies) -> bool:
    """Say whether a hand has a double or a Joker that stands in, which `runs` cannot search."""
    if not unlikely(table.rules.has_copies):
        return False
    return (hand[1] | hand[0] & table.rules.stand_ins | table.joker_to_name) != 0


@inlined
def followed_by(table: Table, cards: CardSet, others: CardSet) -> CardSet:
    """Return those of `cards` that one of the `others` could follow, a bar aside."""
    followed = 0
    for card in members(cards):
        followed |= (table.rules.follows[card] & others != 0) << card
    return followed


@inlined
def _can_be_joined(table: Table, cards: CardSet, jokers: int) -> bool:
    """Say whether so many Jokers can join the groups of these cards. Each joins two at most."""
    left = cards & table.rules.barrable
    while left and jokers >= 0:
        left, jokers = left & ~group_of(table, trailing_zeros(left), left)[0], jokers - 1
    return not left


@noinline
def _lays_all(table: Table, rest: Copies, jokers: int, starts: CardSet, names: CardSet) -> bool:
    """Say whether one run can lay all of `rest`, and so many `jokers` too.

    It begins with one of `starts`, or with a Joker that stands for one of `names`.
    What a Joker stands for matters only to the next card, so all its names are tried as one.
    """
    rules, unlaid, unnamed, laid = table.rules, scratch(), scratch(), scratch()
    length, before = size(rest) + jokers, laid_so_far(table)
    no_pair = rules.pairs != 0 and before + length == 2
    if length == 1:
        return (starts | names) & ~select(no_pair, same_rank(table.last_laid), 0) != 0
    depth, steps, unlaid[0], unnamed[0] = 0, 0, starts, names
    while True:
        # 1. Take cards back until there is something left to try.
        while not (unlaid[depth] or unnamed[depth]) or (depth and steps > GOING_OUT_STEPS):
            if not depth:
                return False
            depth -= 1
            rest, jokers = plus(rest, (laid[depth], 0)), jokers + (not laid[depth])
        # 2. Lay the next card that is held, or else a Joker.
        laid[depth] = unlaid[depth] & -unlaid[depth]
        if laid[depth]:
            shown, rest = laid[depth], minus(rest, (laid[depth], 0))
            unlaid[depth] &= ~rules.alike[trailing_zeros(shown)]
        else:
            shown, jokers, unnamed[depth] = unnamed[depth], jokers - 1, 0
        steps, depth = steps + 1 if depth else 0, depth + 1
        # 3. List what may follow, unless a bound shows that it cannot lay the rest.
        onward = 0
        for card in members(shown):
            onward |= followers(table, card) & ~select(no_pair, same_rank(card), 0)
        if depth == length - 1:
            if onward & rules.last_cards & (rules.deck if jokers else rest[0]):
                return True
            onward = 0
        elif jokers:
            onward *= _can_be_joined(table, rest[0], jokers)
        else:
            onward *= reachable(table, rest[0], onward & rest[0]) == rest[0]
        unlaid[depth], unnamed[depth] = onward & rest[0], onward if jokers else 0


@noinline
def _search_for_going_out(table: Table, hand: Copies, starts: CardSet) -> bool:
    """Say whether a capped search finds a run from one of `starts` that lays the whole hand."""
    rules, rest = table.rules, within(hand, ~table.rules.stand_ins)
    jokers = cards_to_lay(table, hand) - size(rest)
    apart = rest[0] & ~rules.barrable & ~rules.bridges  # These join only their own kind.
    if apart and rest[0] & ~rules.kind[trailing_zeros(apart)]:
        return False
    if has_two_endings(table, rest[0]) or not _can_be_joined(table, rest[0], jokers):
        return False
    if table.joker_to_name:
        return _lays_all(table, rest, jokers, 0, starts & table.fits)
    names = cards_to_stand_for(table, hand) if starts & hand[0] & rules.stand_ins else 0
    return _lays_all(table, rest, jokers, starts & rest[0], names)


@noinline
def _longest_from_a_card(table: Table, rest: Copies, first: Card) -> tuple[int, Card]:
    """Return the length and last card of the longest run from `first`, which has left the hand."""
    rules, unlaid, laid, before = table.rules, scratch(), scratch(), laid_so_far(table)
    pair = same_rank(table.last_laid if before else first) if rules.pairs == FORBIDDEN else 0
    best, best_last, card, depth = 0, first, first, 1
    for _ in range(LONGEST_RUN_STEPS):
        # 1. List what may follow, unless a bound shows that it cannot beat the best.
        onward = followers(table, card) & rest[0]
        onward &= rules.last_cards if size(rest) == 1 else onward
        if depth > best and not (before + depth == 2 and (1 << card) & pair):
            best, best_last = depth, card
        elif depth < best and depth + size(within(rest, reachable(table, rest[0], onward))) <= best:
            onward = 0
        unlaid[depth] = onward
        # 2. Take cards back until there is something left to try.
        while not unlaid[depth]:
            depth -= 1
            if not depth or not rest[0]:
                return best, best_last
            rest = plus(rest, just(laid[depth]))
        # 3. Lay the next card.
        card = laid[depth] = trailing_zeros(unlaid[depth])
        unlaid[depth] &= ~rules.alike[card]
        rest, depth = minus(rest, just(card)), depth + 1
    return best, best_last


@noinline
def _longest_from_a_joker(table: Table, hand: Copies, joker: Card) -> tuple[int, Card]:
    """Return the length and last card of the longest run that begins with a Joker of the hand."""
    rest, best, best_last = minus(hand, just(joker)), 0, FIRST_JOKER
    names = cards_to_stand_for(table, hand)
    # Of the names that nothing follows, only the first could be the best.
    alone = names & ~followed_by(table, names, rest[0])
    for card in members(names if table.rules.pairs else names & ~without_lowest(alone)):
        length, last = _longest_from_a_card(table, rest, card)
        if length > best:
            best, best_last = length, last
    return best, best_last


@inlined
def cards_to_lay(table: Table, hand: Copies) -> int:
    """Return the length of a run that would go out from here."""
    return size(hand) + (table.joker_to_name != 0)


@inlined
def can_go_out(table: Table, hand: Copies, starts: CardSet) -> bool:
    """Say whether one run that begins with one of the moves `starts` lays the whole hand."""
    if _is_more_than_a_set(table, hand):
        return _search_for_going_out(table, hand, starts)
    return one_run_lays_all(table, hand[0], starts)


@inlined
def longest_run(table: Table, hand: Copies, card: Card) -> tuple[int, Card]:
    """Return the length and last card of the longest run from `card`, with no further Joker."""
    if _is_more_than_a_set(table, hand):
        rest = hand if table.joker_to_name else minus(hand, just(card))
        if table.rules.stand_ins >> card & 1:
            length, last = _longest_from_a_joker(table, hand, card)
        elif table.rules.follows[card] & rest[0]:
            length, last = _longest_from_a_card(table, rest, card)
        else:
            return 1, card  # Most cards begin no run.
        return max(length, 1), last if length else FIRST_JOKER
    return longest_run_in_a_set(table, hand[0], card)
