"""This module plays games in which a variant takes a player's place, with common random numbers.

A variant that differs from its player only by modifiers plays the very same game until they leave
it other moves. So its game is saved there, and only the rest is played. Throughout, `stop` is the
number of players left at which a game has told all that is wanted; 0 plays it to the end.
"""

from typing import Annotated

from makao_sim.agents.agent import (
    Agent,
    also_chooses,
    ask_base,
    choose_move,
    offer_moves,
    reset_agent,
    take_over_from,
)
from makao_sim.engine.apply import apply_move
from makao_sim.engine.cards import CardSet
from makao_sim.engine.copies import nth_copy, size, within
from makao_sim.engine.dealing import restack
from makao_sim.engine.legal import legal_moves
from makao_sim.engine.moves import CALL_BLUFF, DRAW, FIRST_ACTION
from makao_sim.engine.state import NOBODY, Seat, Stack, State, Table, dealt_each, unseen_by
from makao_sim.jit.bits import count, unlikely
from makao_sim.jit.intrinsics import scratch
from makao_sim.jit.kernels import inlined, kernel, noinline
from makao_sim.jit.masks import members
from makao_sim.jit.records import Record
from makao_sim.jit.streams import below, branch
from makao_sim.sim.game_loop import (
    FIRST_VARIANT,
    WHOLE,
    GameContext,
    SavedGame,
    agent_in,
    goes_on,
    last_place,
    play_move,
    play_until,
    restore_game,
    save_game,
    seat_of,
    share_of,
    start_deal,
    start_game,
)

# These are added up for each variant.
VARIANT_WINS, VARIANT_LASTS, VARIANT_TURNS, VARIANT_UNFINISHED, VARIANT_POINTS = range(5)
MEASURES = VARIANT_POINTS + 1
# The others do not see a CANDID variant's passes by choice, and a BLIND one sees nobody's passes.
AS_USUAL, CANDID, BLIND = range(3)


# Shifts. If a cut-off game is shared equally, and not settled by fewest cards, those who are out
# keep their places and the others share the rest. A shift is what that adds to one seat's count.
# The functions that give one assume that the game was cut off.


@inlined
def nobody_is_out(table: Table) -> bool:
    return table.players_left == table.players


@inlined
def _is_still_in(table: Table, seat: Seat) -> bool:
    """Return whether this seat still held cards when the game ended."""
    return table.place[seat] > table.players - table.players_left


@noinline
def win_shift(table: Table, seat: Seat) -> int:
    """Return what sharing a cut-off game adds to this seat's share of the win."""
    return WHOLE // table.players - share_of(table, seat, 1) if nobody_is_out(table) else 0


@noinline
def last_place_shift(table: Table, seat: Seat) -> int:
    """Return what sharing a cut-off game adds to this seat's share of last place."""
    if not _is_still_in(table, seat):
        return 0
    return WHOLE // table.players_left - share_of(table, seat, last_place(table))


@noinline
def place_shift(table: Table, seat: Seat, game: int) -> int:
    """Return what sharing a cut-off game adds to this seat's place. Odd games round a half up."""
    if not _is_still_in(table, seat):
        return 0
    best_left = table.players - table.players_left + 1
    return (best_left + table.players + game % 2) // 2 - table.place[seat]


# Variants that share the start of their games.


class Branch(Record):
    """A branch holds the totals of one variant's games on the deal in hand."""

    totals: Annotated[list[int], MEASURES]
    shifts: Annotated[list[int], MEASURES]
    game: SavedGame  # the position at which it parted from its player


@kernel
def count_outcome(into: Branch, state: State, seat: Seat, stop: int) -> None:
    """Add a finished game's outcome for this seat to a variant's totals."""
    table = state.table
    into.totals[VARIANT_WINS] += share_of(table, seat, 1)
    into.totals[VARIANT_UNFINISHED] += state.unfinished
    into.totals[VARIANT_POINTS] += state.points[seat]
    if not stop:
        into.totals[VARIANT_LASTS] += share_of(table, seat, last_place(table))
        into.totals[VARIANT_TURNS] += table.turns
    if unlikely(state.unfinished):
        into.shifts[VARIANT_WINS] += win_shift(table, seat)
        if not stop:
            into.shifts[VARIANT_LASTS] += last_place_shift(table, seat)


@kernel
def _move_and_compare(context: GameContext, branches: list[Branch], alike: int) -> int:
    """Make one move, and return the mask of `alike` variants that might not have made it.

    The game is saved for each of those, as it was before the move.
    """
    state, player = context.state, context.occupant[context.state.table.seat]
    agent, parted = context.agents[player], 0
    if offer_moves(agent, state):
        for index in members(alike & context.variants_of[player]):
            other = context.agents[FIRST_VARIANT + index]
            offer_moves(other, state)
            me, them = agent.player, other.player
            if (me.playable, me.actions) != (them.playable, them.actions):
                take_over_from(other, agent)
                parted |= 1 << index
    move = ask_base(agent, state.table)
    for index in members(parted):
        if also_chooses(context.agents[FIRST_VARIANT + index], state.table, move, agent):
            parted &= ~(1 << index)
        else:
            save_game(branches[index].game, context)
    apply_move(state, move)
    return parted


@kernel
def play_shared_game(context: GameContext, rotation: int, branches: list[Branch], stop: int) -> int:
    """Play the players' own game while a variant shares it. Return a mask of those that part."""
    state, alike = context.state, context.sharing
    # 1. Start the game, and give each variant the random stream of its player.
    start_game(context, rotation, NOBODY)
    for index in members(alike):
        seat = seat_of(context, context.variants[index].player)
        reset_agent(
            context.agents[FIRST_VARIANT + index], state, seat, branch(context.game_key, seat)
        )
    # 2. Play while any variant is still alike.
    while alike and goes_on(state, stop):
        alike &= ~_move_and_compare(context, branches, alike)
    # 3. Those that never parted have their player's outcome.
    for index in members(alike):
        seat = seat_of(context, context.variants[index].player)
        count_outcome(branches[index], state, seat, stop)
    return context.sharing & ~alike


@kernel
def play_branches(context: GameContext, parted: int, branches: list[Branch], stop: int) -> None:
    """Finish and count the game of each variant in the mask `parted`, from where it was saved."""
    state = context.state
    for index in members(parted):
        restore_game(context, branches[index].game)
        seat = state.table.seat
        context.variant, context.occupant[seat] = index, FIRST_VARIANT + index
        apply_move(state, ask_base(agent_in(context, seat), state.table))
        play_until(context, stop)
        count_outcome(branches[index], state, seat, stop)
        context.occupant[seat] = context.variants[index].player


# Variants that play whole games, as those with a planted card or hidden passes must.


@inlined
def _swap(table: Table, deck: Stack, first: int, other: int) -> None:
    """Swap the cards at two positions of the deck."""
    deck.order[first], deck.order[other] = deck.order[other], deck.order[first]
    restack(table, deck, table.rules.card_count)


@kernel
def start_with_one_of(context: GameContext, rotation: int, variant: int, cards: CardSet) -> None:
    """Start a game in which the variant is dealt one of `cards`, unless none is left face down."""
    table, deck = context.state.table, context.deck
    start_game(context, rotation, variant)
    # 1. Choose one of the cards that have not been turned up.
    candidates = within(unseen_by(table, (0, 0)), cards)
    if not candidates[0]:
        return
    index = below(context.shuffling, size(candidates))
    # 2. Find it in the deck: a first copy from the bottom, and a second from the top.
    is_second, turned_up = index >= count(candidates[0]), table.stock_size
    other = table.rules.card_count - 1 if is_second else 0
    while deck.order[other] != nth_copy(candidates, index) or other == turned_up:
        other += -1 if is_second else 1
    # 3. Swap it with the variant's first card, deal again, and restore the deck.
    seat = seat_of(context, FIRST_VARIANT + variant)
    first = table.rules.card_count - 1 - seat * dealt_each(table)
    _swap(table, deck, first, other)
    start_game(context, rotation, variant)
    _swap(table, deck, first, other)


@kernel
def move_candidly(agent: Agent, state: State) -> None:
    """Make the agent's move, but let a pass by choice leave no evidence to fool the others."""
    table, mover = state.table, state.table.seat
    passed_on, drawn = table.passed_on[mover], table.drawn_since_pass[mover]
    could_lay = legal_moves(state)[0] != 0
    move = choose_move(agent, state)
    apply_move(state, move)
    if could_lay and move >= FIRST_ACTION and move != CALL_BLUFF:
        table.passed_on[mover] = passed_on
        table.drawn_since_pass[mover] += drawn if move == DRAW else 0


@kernel
def move_blindly(agent: Agent, state: State) -> None:
    """Make the move that the agent would choose if nobody had ever passed."""
    table, passed_on, drawn = state.table, scratch(), scratch()
    for other in range(table.players):
        passed_on[other], drawn[other] = table.passed_on[other], table.drawn_since_pass[other]
        table.passed_on[other] = table.drawn_since_pass[other] = 0
    move = choose_move(agent, state)
    for other in range(table.players):
        table.passed_on[other], table.drawn_since_pass[other] = passed_on[other], drawn[other]
    apply_move(state, move)


@kernel
def play_separately(context: GameContext, index: int, into: Branch, stop: int) -> None:
    """Play and count one variant's games of the deal in hand, each from its start."""
    state, variant = context.state, context.variants[index]
    start_deal(context, context.deal)  # Planting a card draws on the deal's own stream.
    for rotation in range(state.table.players):
        start_with_one_of(context, rotation, index, variant.planted)
        seat = seat_of(context, FIRST_VARIANT + index)
        while variant.evidence != AS_USUAL and goes_on(state, stop):
            if state.table.seat != seat:
                play_move(context)
            elif variant.evidence == CANDID:
                move_candidly(agent_in(context, seat), state)
            else:
                move_blindly(agent_in(context, seat), state)
        play_until(context, stop)
        count_outcome(into, state, seat, stop)
