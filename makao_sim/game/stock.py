"""Drawing from the stock, and refilling it."""

import itertools

from makao_sim.game.cards import Card, CardSet
from makao_sim.game.state import Seat, Stack, State, Table
from makao_sim.native.bits import count, unlikely
from makao_sim.native.jit import inlined, kernel
from makao_sim.native.masks import members
from makao_sim.native.memory import scratch
from makao_sim.native.streams import Stream, shuffle


@inlined
def stack_up(stack: Stack, cards: list[Card], size: int) -> None:
    """With the last of them on top."""
    so_far = stack.lowest[0] = 0
    for index in range(size):
        so_far |= 1 << cards[index]
        stack.lowest[index + 1] = so_far


@kernel
def stack_shuffled(state: State, cards: CardSet, stream: Stream) -> None:
    order, size = scratch(), 0
    for card in members(cards):
        order[size] = card
        size += 1
    shuffle(stream, order, size)
    stack_up(state.stock, order, size)


@inlined
def top_cards(stack: Stack, size: int, number: int) -> CardSet:
    """When `size` cards of it are left."""
    return stack.lowest[size] ^ stack.lowest[size - number]


def stock_in_order(state: State, size: int) -> list[Card]:
    """Its lowest `size` cards, the top one first. Those just drawn still lie above the rest."""
    sets = itertools.pairwise(map(int, state.stock.lowest[: size + 1]))
    return [(more ^ fewer).bit_length() - 1 for fewer, more in sets][::-1]


def drawn_between(before: State, after: State) -> list[Card]:
    """In order, where the stock was refilled once at most."""
    number = after.cards_drawn - before.cards_drawn
    if number == 0:
        return []  # Most moves draw nothing, and reading the stock from Python is slow.
    old = stock_in_order(before, before.table.stock_size)[:number]
    rest = number - len(old)
    return old + stock_in_order(after, after.table.stock_size + rest)[:rest]


@inlined
def nothing_to_draw(table: Table) -> bool:
    return table.stock_size == 0 and count(table.pile) == 1


@inlined
def _take_from_the_stock(state: State, seat: Seat, number: int) -> None:
    table = state.table
    state.hands[seat] |= top_cards(state.stock, table.stock_size, number)
    table.stock_size -= number
    state.cards_drawn += number
    table.hand_size[seat] += number
    table.drawn_since_pass[seat] += number
    table.drawn_since_laying[seat] += number


@kernel
def _empty_and_refill(state: State, seat: Seat, wanted: int) -> int:
    """Gives the number that can still be drawn."""
    table = state.table
    wanted -= table.stock_size
    _take_from_the_stock(state, seat, table.stock_size)
    if not nothing_to_draw(table):
        kept = 1 << table.last_laid
        table.stocked, table.pile = table.pile & ~kept, kept
        stack_shuffled(state, table.stocked, state.reshuffles)
        table.stock_size = count(table.stocked)
    return min(wanted, table.stock_size)


@inlined
def draw_cards(state: State, seat: Seat, wanted: int) -> None:
    """Cards that cannot be drawn, even after refilling the stock, are forgiven."""
    if unlikely(wanted > state.table.stock_size):
        wanted = _empty_and_refill(state, seat, wanted)
    _take_from_the_stock(state, seat, wanted)
