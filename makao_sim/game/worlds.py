"""Whole games, or worlds, that are sampled from what one player can see."""

from makao_sim.game.cards import DECK_SIZE, CardSet
from makao_sim.game.dealing import clear_counters
from makao_sim.game.state import State, Table
from makao_sim.game.stock import stack_shuffled, top_cards
from makao_sim.native.bits import count, nth
from makao_sim.native.jit import inlined, kernel
from makao_sim.native.memory import overwrite
from makao_sim.native.records import new_record
from makao_sim.native.streams import Stream, below, branch, happens, start_stream

# How often a pass is taken to have been forced. People bluff, but not mostly.
TRUST = 0.75


@kernel
def copy_visible(world: State, table: Table, hand: CardSet) -> None:
    """The game of the player to move, with the hidden cards left blank."""
    overwrite(world.table, table)
    for seat in range(table.players):
        world.hands[seat] = 0
        start_stream(world.luck[seat], 0)
        world.may_forget[seat] = 0
    for index in range(DECK_SIZE + 1):
        world.stock.lowest[index] = 0
    world.hands[table.seat] = hand
    clear_counters(world)
    start_stream(world.reshuffles, 0)


@inlined
def _some_of(pool: CardSet, number: int, stream: Stream) -> CardSet:
    chosen = 0
    for _ in range(min(number, count(pool))):
        card = 1 << nth(pool, below(stream, count(pool)))
        chosen, pool = chosen | card, pool & ~card
    return chosen


@kernel
def determinize(world: State, stream: Stream, trust: float) -> None:
    """Deal the unseen cards of a world at random. With probability `trust`, a seat gets
    cards that it passed on only among those that it drew since."""
    table = world.table
    pool = table.rules.deck & ~table.pile & ~world.hands[table.seat]
    for seat in range(table.players):
        if seat != table.seat:
            honest = table.passed_on[seat] != 0 and happens(stream, trust)
            older = table.hand_size[seat] - table.drawn_since_pass[seat] if honest else 0
            world.hands[seat] = _some_of(pool & ~table.passed_on[seat], older, stream)
            pool &= ~world.hands[seat]
    stack_shuffled(world, pool, stream)
    left = count(pool)
    for seat in range(table.players):
        missing = table.hand_size[seat] - count(world.hands[seat])
        world.hands[seat] |= top_cards(world.stock, left, missing)
        left -= missing
    start_stream(world.reshuffles, branch(stream.position, 0))


@kernel
def determinize_knowing_the_stock(world: State, stream: Stream) -> None:
    """The same, for one who remembers what the stock was last refilled with."""
    table = world.table
    unseen = table.rules.deck & ~table.pile & ~world.hands[table.seat]
    stock = (
        _some_of(unseen & table.stocked, table.stock_size, stream) if unseen & ~table.stocked else 0
    )
    table.pile |= stock  # So that nobody is dealt them.
    determinize(world, stream, TRUST)
    if stock:
        table.pile &= ~stock
        stack_shuffled(world, stock, stream)


def view_of(state: State) -> State:
    """A real game as its player to move sees it."""
    view = new_record(State)
    copy_visible(view, state.table, state.hands[state.table.seat])
    return view
