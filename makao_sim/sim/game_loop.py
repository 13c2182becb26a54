"""This module holds the game loop, and the randomness that makes game K the same everywhere.

A deal is played once for each rotation of the seats. So game K is rotation `K % players` of the
deal `K // players`. A player is known by its index in the order named; a seat is a place at the
table.
"""

import math
from typing import Annotated

from makao_sim.agents.agent import Agent, choose_move, choose_move_inline, copy_agent, reset_agent
from makao_sim.engine.apply import apply_move, apply_move_inline
from makao_sim.engine.cards import CardSet
from makao_sim.engine.dealing import deal, shuffle_deck
from makao_sim.engine.knowledge import rewind_with_knowledge
from makao_sim.engine.match import Match
from makao_sim.engine.moves import Move
from makao_sim.engine.rules.settings import MAX_PLAYERS
from makao_sim.engine.state import NOBODY, BySeat, Seat, Stack, State, Table
from makao_sim.jit.bits import select, unlikely
from makao_sim.jit.kernels import inlined, kernel
from makao_sim.jit.records import Record
from makao_sim.jit.streams import Stream, branch, shuffle, start_stream

MAX_VARIANTS = 21
FIRST_VARIANT = MAX_PLAYERS  # the index of the first variant in `GameContext.agents`
RESHUFFLE_BRANCH = MAX_PLAYERS  # The branches before it are the seats' random streams.
# One win is this many units, which any number of tied players can share exactly.
WHOLE = math.lcm(*range(1, MAX_PLAYERS + 1))


class VariantState(Record):
    """This is a `lineup.Variant` as kernels read it."""

    player: int
    evidence: int
    planted: CardSet


class GameContext(Record):
    """This is all that a thread needs to play games. After a fault it shows where play stopped."""

    state: State
    team: BySeat  # for each player, the first one that plays the same strategy
    seed: int
    # These describe the deal in hand.
    deal: int
    deal_key: int  # the key of its random streams
    shuffling: Stream
    deck: Stack
    order: BySeat  # for each seat, its player in rotation 0
    # These describe the game in hand.
    rotation: int
    game_key: int
    variant: int  # the one that plays in it, or NOBODY
    occupant: BySeat  # for each seat, an index into `agents`
    agents: Annotated[list[Agent], FIRST_VARIANT + MAX_VARIANTS]
    variant_count: int
    variants: Annotated[list[VariantState], MAX_VARIANTS]
    sharing: int  # a mask of the variants that differ from their players only by modifiers
    variants_of: BySeat  # for each player, a mask of its variants
    # These describe the match in hand, where `matches` plays one.
    match: Match
    match_key: int
    sitter: BySeat  # for each chair, an index into `agents`
    deals_cut_off: int  # at the turn limit


@kernel
def start_deal(context: GameContext, number: int) -> None:
    """Shuffle the deck and the seating for the deal with this number."""
    table = context.state.table
    context.deal = number
    context.deal_key = branch(context.seed, number)
    start_stream(context.shuffling, context.deal_key)
    shuffle_deck(table, context.shuffling, context.deck)
    for player in range(table.players):
        context.order[player] = player
    shuffle(context.shuffling, context.order, table.players)


@kernel
def start_game(context: GameContext, rotation: int, variant: int) -> None:
    """Deal the cards and seat the players for one rotation of the deal in hand.

    `variant` takes its player's seat and random stream, unless it is NOBODY.
    """
    state = context.state
    players = state.table.players
    context.rotation, context.variant = rotation, variant
    key = context.game_key = branch(context.deal_key, rotation)
    replaced = NOBODY if variant == NOBODY else context.variants[variant].player
    deal(state, context.deck)
    start_stream(state.reshuffles, branch(key, RESHUFFLE_BRANCH))
    for seat in range(players):
        turned = seat + rotation
        player = context.order[turned if turned < players else turned - players]
        context.occupant[seat] = FIRST_VARIANT + variant if player == replaced else player
        reset_agent(agent_in(context, seat), state, seat, branch(key, seat))


@kernel
def start_numbered_game(context: GameContext, game: int, variant: int) -> None:
    """Start the game with this number, shuffling its deal first."""
    players = context.state.table.players
    start_deal(context, game // players)
    start_game(context, game % players, variant)


@inlined
def game_number(context: GameContext) -> int:
    """Return the number of the game in hand, as `replay` takes it."""
    return context.deal * context.state.table.players + context.rotation


@inlined
def agent_in(context: GameContext, seat: Seat) -> Agent:
    return context.agents[context.occupant[seat]]


@inlined
def seat_of(context: GameContext, occupant: int) -> Seat:
    """Return the seat of the agent with this index, which must be at the table."""
    seat = 0
    while context.occupant[seat] != occupant:
        seat += 1
    return seat


@inlined
def goes_on(state: State, players_left: int) -> bool:
    """Return whether the game is not over, and more than `players_left` are still in."""
    return not state.over and state.table.players_left > players_left


@kernel
def play_until(context: GameContext, players_left: int) -> None:
    """Play on until at most `players_left` are still in. With 0, play to the end."""
    state, table = context.state, context.state.table
    while goes_on(state, players_left):
        while apply_move_inline(state, choose_move_inline(agent_in(context, table.seat), state)):
            pass


@kernel
def play_move(context: GameContext) -> Move:
    """Let the seat to move choose a move, make it, and return it."""
    move = choose_move(agent_in(context, context.state.table.seat), context.state)
    apply_move(context.state, move)
    return move


@kernel
def play_until_a_learner_moves(
    context: GameContext, learners: int, players_left: int, most_turns: int
) -> bool:
    """Play on until one of the first `learners` players is to move, or return False at the end."""
    state, table = context.state, context.state.table
    while goes_on(state, players_left) and table.turns <= most_turns:
        if context.occupant[table.seat] < learners:
            return True
        play_move(context)
    return False


@inlined
def share_of(table: Table, seat: Seat, place: int) -> int:
    """Return this seat's share of `place`, out of WHOLE. Tied seats share a place equally."""
    tied = 1
    if unlikely(table.players_left > 1):
        for other in range(table.players):
            tied += table.place[other] == place and other != seat
        return WHOLE // tied if table.place[seat] == place else 0
    return select(table.place[seat] == place, WHOLE, 0)


@inlined
def last_place(table: Table) -> int:
    """Return the worst place of a finished game, which ties can make better than `players`."""
    if not unlikely(table.players_left > 1):
        return table.players
    last = 1
    for seat in range(table.players):
        last = max(last, table.place[seat])
    return last


class SavedGame(Record):
    """This is a copy of a game in mid-play, with its players' memories and random streams."""

    state: State
    agents: Annotated[list[Agent], MAX_PLAYERS]


@kernel
def save_game(saved: SavedGame, context: GameContext) -> None:
    rewind_with_knowledge(saved.state, context.state, context.state.table.rules)
    for player in range(context.state.table.players):
        copy_agent(saved.agents[player], context.agents[player])


@kernel
def restore_game(context: GameContext, saved: SavedGame) -> None:
    rewind_with_knowledge(context.state, saved.state, context.state.table.rules)
    for player in range(context.state.table.players):
        copy_agent(context.agents[player], saved.agents[player])
