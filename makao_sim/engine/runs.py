"""This module searches a set of cards for runs. That is exponential, so it prunes, or is capped."""

from makao_sim.engine.cards import Card, CardSet
from makao_sim.engine.effects import barred_by_a_bar_card
from makao_sim.engine.rules.compiled import FORBIDDEN
from makao_sim.engine.state import Table, same_rank
from makao_sim.jit.bits import (
    count,
    highest,
    lowest,
    select,
    trailing_zeros,
    unlikely,
    without_lowest,
)
from makao_sim.jit.intrinsics import scratch
from makao_sim.jit.kernels import inlined, kernel
from makao_sim.jit.masks import members

LONGEST_RUN_STEPS = 500
_UNCAPPED = 1 << 62  # Only the search for a run that lays the whole hand has no cap.
_FEW_CARDS = 5  # Every order of so few fits in LONGEST_RUN_STEPS, and is quicker than pruning.
_QUICK_STEPS, _MOST_PACKED = 200, 10
_SMALL_HAND = 7  # Up to this, trying every order is quicker than looking for bottlenecks.


@inlined
def followers(table: Table, card: Card) -> CardSet:
    """Return the cards of the deck that could follow `card` in a run laid now."""
    rules = table.rules
    return rules.follows[card] & ~select(
        (1 << card) & rules.bar_cards, barred_by_a_bar_card(table), 0
    )


@inlined
def group_of(table: Table, card: Card, cards: CardSet) -> tuple[CardSet, CardSet]:
    """Return the cards linked to `card` through `cards`, and all of the deck linked to those."""
    group = unvisited = 1 << card
    near = 0
    while unvisited:
        near |= table.rules.linked[lowest(unvisited)]
        unvisited = without_lowest(unvisited) | (near & cards & ~group)
        group |= unvisited
    return group, near


@inlined
def count_groups(table: Table, hand: CardSet) -> int:
    """Return the number of groups of linked cards in a hand, wild cards aside."""
    left, groups = hand & ~table.rules.wilds, 0
    while left:
        left &= ~group_of(table, lowest(left), left)[0]
        groups += 1
    return groups


@inlined
def reachable(table: Table, hand: CardSet, starts: CardSet) -> CardSet:
    """Return `starts`, and the cards of `hand` to which some run from one of them could lead."""
    reached = unvisited = starts
    while unvisited:
        found = followers(table, lowest(unvisited)) & hand & ~reached
        reached |= found
        unvisited = without_lowest(unvisited) | found
    return reached


@kernel
def _has_a_place_to_end(table: Table, hand: CardSet, starts: CardSet) -> bool:
    """Return False only if no run from `starts` lays all of `hand`.

    A run that passes a bottleneck card cannot come back, so its last running card lies behind every
    bottleneck, and next to the other cards if there are any.
    """
    rules = table.rules
    running = hand & rules.running
    if hand & rules.bridges or not running:
        return True
    ends = running & rules.last_cards if hand == running else running
    for card in members(running):
        if hand != running and not rules.follows[card] & hand & ~running:
            ends &= ~(1 << card)
        others = running & ~(1 << card)
        behind = others & ~reachable(table, others, starts & others)
        if behind:
            ends &= behind if reachable(table, behind, behind & -behind) == behind else 0
    return ends != 0


@inlined
def _without_a_kind(table: Table, endings: CardSet) -> CardSet:
    """Remove the lowest kind from `endings`, the cards that only their own kind may follow."""
    return without_lowest(endings) & ~table.rules.follows[trailing_zeros(endings) & 63]


@inlined
def has_two_endings(table: Table, hand: CardSet) -> bool:
    """Say whether a hand has two kinds that only their own kind may follow, and so no way out."""
    return _without_a_kind(table, hand & ~table.rules.running & ~table.rules.bridges) != 0


@inlined
def count_endings(table: Table, hand: CardSet) -> int:
    """Return how many kinds a hand has that only their own kind may follow.

    A run has one at most.
    """
    left, kinds = hand & ~table.rules.running & ~table.rules.bridges, 0
    while left:
        left, kinds = _without_a_kind(table, left), kinds + 1
    return kinds


@kernel
def _run_bound(table: Table, hand: CardSet, reached: CardSet) -> int:
    """Return an upper bound on the length of a run through the cards `reached` in `hand`."""
    rules = table.rules
    # A run never leaves the kind of any other card, so it holds one such kind at most.
    endings = left = reached & ~rules.running & ~rules.bridges
    longest_ending = 0
    while left:
        kind = left & (rules.follows[lowest(left)] | left & -left)
        longest_ending = max(longest_ending, count(kind))
        left &= ~kind
    bound = count(reached & ~endings) + longest_ending
    could_go_out = (endings if endings else reached) & rules.last_cards != 0
    return bound if could_go_out else min(bound, count(hand) - 1)


@kernel
def search_runs(
    table: Table, hand: CardSet, starts: CardSet, to_beat: int, steps: int
) -> tuple[int, Card]:
    """Return the length and last card of the longest run found from `starts`, depth first.

    It lays `steps` cards at most, and returns `to_beat` and -1 if no run is longer than that.
    """
    untried, laid = scratch(), scratch()
    best, best_last = to_beat, -1
    reached = reachable(table, hand, starts)
    bound = _run_bound(table, hand, reached)
    is_exact = steps == _UNCAPPED
    is_small = steps >= LONGEST_RUN_STEPS and count(reached) <= _FEW_CARDS
    depth = 0
    untried[0] = starts
    while best < bound and steps > 0:
        # 1. Take a card back where nothing is left to try.
        if untried[depth] == 0:
            if depth == 0:
                break
            depth -= 1
            hand |= 1 << laid[depth]
            continue
        # 2. Lay the next card, and keep the run if it is the longest.
        steps -= 1
        card = laid[depth] = lowest(untried[depth])
        untried[depth] = without_lowest(untried[depth])
        hand &= ~(1 << card)
        depth += 1
        if depth > best:
            best, best_last = depth, card
        # 3. List what may follow, unless a bound shows that it cannot beat the best.
        onward = followers(table, card) & hand
        if count(hand) == 1:
            onward &= table.rules.last_cards
        promising = onward != 0
        if promising and not is_small:
            promising = depth + _run_bound(table, hand, reachable(table, hand, onward)) > best
        if promising and is_exact and count(hand) > _SMALL_HAND:
            promising = _has_a_place_to_end(table, hand, onward)
        untried[depth] = onward if promising else 0
    return best, best_last


@inlined
def _would_be_a_pair(table: Table, cards: CardSet) -> bool:
    """Say whether a run that laid just these further cards would be two cards of one rank."""
    first = table.last_laid if table.run_length else lowest(cards)
    return table.run_length + count(cards) == 2 and not cards & ~same_rank(first)


@kernel
def _search_for_a_way_out(table: Table, hand: CardSet, starts: CardSet) -> bool:
    """Say, by a search without a cap, whether a run from one of `starts` lays the whole hand."""
    size = count(hand)
    if not size or (unlikely(table.rules.pairs) and _would_be_a_pair(table, hand)):
        return False
    return (
        reachable(table, hand, starts & hand) == hand
        and search_runs(table, hand, starts & hand, size - 1, _UNCAPPED)[0] == size
    )


@inlined
def one_run_lays_all(table: Table, hand: CardSet, starts: CardSet) -> bool:
    """Say whether one run that begins with one of `starts` lays the whole hand. It is exact."""
    linking = hand & table.rules.barrable
    if has_two_endings(table, hand):
        return False
    if linking and group_of(table, trailing_zeros(linking), linking)[0] != linking:
        return False
    return _search_for_a_way_out(table, hand, starts)


@kernel
def _longest_of_all_orders(table: Table, cards: CardSet, starts: CardSet) -> tuple[int, Card]:
    """Return what `search_runs` would, or a length of 0 if there are too many orders to try.

    That is quicker than pruning. Those laid are packed into one number, so there must be no more
    `cards` than _MOST_PACKED.
    """
    best, best_last, depth, laid, untried = 0, -1, 0, 0, starts
    for _ in range(_QUICK_STEPS):
        while not untried:
            if not depth or not cards:
                return best, best_last
            card, laid, depth = laid & 63, laid >> 6, depth - 1
            cards |= 1 << card
            untried = select(depth, followers(table, laid & 63), starts) & cards & -2 << card
        card = trailing_zeros(untried)
        cards, laid, depth = cards & ~(1 << card), laid << 6 | card, depth + 1
        best_last, best = select(depth > best, card, best_last), max(best, depth)
        untried = followers(table, card) & cards
    return 0, -1


@kernel
def _longest_in_any_order(table: Table, cards: CardSet, starts: CardSet) -> tuple[int, Card]:
    """Return what `search_runs` would, for the followers of a card of `rules.in_any_order`.

    The run lays all the running cards among them, and ends with the largest kind that it can enter.
    """
    running, ending, closing = starts & table.rules.running, 0, 0
    for card in members(starts & ~running):
        others = table.rules.follows[card] & cards & ~(1 << card)
        if count(others) >= ending:
            ending, closing = count(others) + 1, select(others, others, 1 << card)
    return count(running) + ending, highest(select(closing, closing, running))


@inlined
def _longest_by_the_rule_of_runs(table: Table, hand: CardSet, card: Card) -> tuple[int, Card]:
    """Return the length and last card of the longest run from `card`, ignoring a ban on pairs."""
    # Most runs have no fork in them, and need no search.
    length, last, left = 1, card, hand & ~(1 << card)
    onward = followers(table, card) & left
    while count(onward) == 1:
        length, last, left = length + 1, trailing_zeros(onward), left & ~onward
        onward = followers(table, last) & left
    more = 0
    if onward and table.rules.in_any_order >> last & 1:
        more, last = _longest_in_any_order(table, left, onward)
    elif onward and count(left) <= _MOST_PACKED:
        more, last = _longest_of_all_orders(table, left, onward)
    length, is_known = length + more, more != 0 or not onward
    # So far nothing has checked that a run which lays the whole hand may end as it does.
    if is_known and (table.rules.finish_on_special or length < count(hand | 1 << card)):
        return length, last
    length, last = search_runs(table, hand, 1 << card, 1, LONGEST_RUN_STEPS)
    return length, card if length == 1 else last


@kernel
def longest_run_in_a_set(table: Table, hand: CardSet, card: Card) -> tuple[int, Card]:
    """Return the length and last card of the longest run from `card`.

    The search tries LONGEST_RUN_STEPS cards at most, so in a huge hand it may miss a longer run.
    """
    length, last = _longest_by_the_rule_of_runs(table, hand, card)
    is_doubtful = unlikely(table.rules.pairs == FORBIDDEN) and length == 2
    if is_doubtful and _would_be_a_pair(table, 1 << card | 1 << last):
        others = followers(table, card) & hand & ~same_rank(card)
        return (2, lowest(others)) if others else (1, card)
    return length, last
