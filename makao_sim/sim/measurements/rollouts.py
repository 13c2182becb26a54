"""This module measures the turns open to a player by rollouts.

A rollout plays the position on in a world: a determinization that fits what the player has seen.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from makao_sim.agents.agent import Agent, cost_of_a_move, offer_moves, reset_agent
from makao_sim.agents.networks.master import choose_freely, outlook
from makao_sim.engine.determinization import (
    HandModel,
    assume_habits,
    determinize,
    list_unknowns,
    new_unknowns,
)
from makao_sim.engine.knowledge import rewind_with_knowledge
from makao_sim.engine.legal import lays_a_card, legal_moves
from makao_sim.engine.listing import Turn, play_turn
from makao_sim.engine.match import join_match, score_the_deal
from makao_sim.engine.moves import (
    CALL_BLUFF,
    DRAW,
    FIRST_CHEAT,
    TAKE,
    Move,
    move_name,
)
from makao_sim.engine.rules.settings import MAX_PLAYERS
from makao_sim.engine.state import Seat, State, Table, hand_of, local_state, was_next_out
from makao_sim.jit.intrinsics import overwrite
from makao_sim.jit.kernels import inlined, kernel, threaded
from makao_sim.jit.records import new_records
from makao_sim.jit.streams import branch, start_stream
from makao_sim.sim.candidates import CandidateTurn, turn_of
from makao_sim.sim.execution.tasks import CutOff
from makao_sim.sim.faults import reporting_faults
from makao_sim.sim.game_loop import GameContext, agent_in, goes_on, last_place, play_move, share_of
from makao_sim.sim.lineup import LineUp
from makao_sim.sim.matches import share_of_place, start_next_deal
from makao_sim.sim.measurements.base import GameMeasurement
from makao_sim.sim.stats.moments import Counts, Moments, moments_of
from makao_sim.sim.variants import last_place_shift

SWEEPS = 5  # of `determinize`, for each world
ROUNDS_BEFORE_ESTIMATING = 3
MORE_FOR_THINKERS = 4  # Their games are slow under any rules, and worth a longer wait.
CAREFUL_PERSON = "tidy"  # the strongest base that a person can follow at the table
_UNFORESEEN = {DRAW, TAKE, CALL_BLUFF}  # What follows these depends on hidden cards.
_MATCH_BRANCH = MAX_PLAYERS  # of a world's key. The branches before it are the seats'.

# These are the groups of the rollouts' moments. The effort is what `effort_of_a_move` counts.
NEXT_OUT, EFFORT, CUT_OFF = range(3)
# These tell what happens up to the end of the player's next turn.
OUT_NEXT_TURN, BEATEN_TO_IT, NEXT_IS_HELD_UP, CAN_LAY_NEXT_TURN = range(3, 7)
# These serve the other goals. The first is known only of games that are played to the end.
CAME_LAST, POINTS_LEFT = range(7, 9)
# These are known only where the match is played on. CUT_OFF then counts its later deals too.
MATCH_WON, MATCH_CUT_OFF, LATER_DEALS = range(9, 12)
GROUPS = LATER_DEALS + 1
# Two more rows hold what is added to those groups if a game that is cut off is shared.
_NEXT_OUT_SHIFT, _CAME_LAST_SHIFT, _ROWS = range(GROUPS, GROUPS + 3)
SURE = 1000  # what NEXT_OUT counts for a certainty


def rounds_before_estimating(line_up: LineUp, to_the_end: bool) -> int | None:
    """Return after how many rounds an estimate ends a rollout, or None to play it out.

    Games between hoarders are slow, so their own estimate ends them. It tells only who is out next.
    """
    are_hoarders = all(strategy.base.choose is choose_freely for strategy in line_up.strategies)
    return ROUNDS_BEFORE_ESTIMATING if are_hoarders and not to_the_end else None


def effort_for(line_up: LineUp, usual: float) -> float:
    """Return the effort that a line-up may take, where hand-written bases get the `usual`."""
    thinks = any(strategy.base.thinking for strategy in line_up.strategies)
    return usual * (MORE_FOR_THINKERS if thinks else 1)


@kernel
def _enter_world(context: GameContext, world: State, key: int) -> None:
    """Start on a copy of a world. The first player named takes the seat that is to move."""
    state, table = context.state, context.state.table
    rewind_with_knowledge(state, world, table.rules)
    table.deals_played = 0  # So the agents also forget the match of the last world.
    for seat in range(table.players):
        context.occupant[seat] = (seat - table.seat) % table.players
        reset_agent(context.agents[context.occupant[seat]], state, seat, branch(key, seat))
    if table.rules.match_deals or table.rules.match_points:
        table.deals_played = world.table.deals_played
        for seat in range(table.players):
            table.scores[seat] = world.table.scores[seat]
            context.sitter[seat] = context.occupant[seat]
        join_match(context.match, table)


def usual_turn(line_up: LineUp, view: State) -> CandidateTurn | None:
    """Return the turn that the first player named would take here, or None if it would cheat."""
    context, moves = line_up.new_context(), list[int]()
    _enter_world(context, view, branch(line_up.seed, 0))
    state = context.state
    with reporting_faults(line_up, context, replayable=False):
        while state.table.turns == view.table.turns and not (state.over or _UNFORESEEN & {*moves}):
            state.may_forget[view.table.seat] = 0
            moves.append(play_move(context))
    return turn_of(view, [*map(move_name, moves)]) if max(moves) < FIRST_CHEAT else None


@inlined
def effort_of_a_move(agent: Agent, state: State) -> int:
    """Return `cost_of_a_move`, and what a large hand adds to it.

    A network has more turns to weigh, and a Joker that stands in multiplies the runs to search.
    """
    table = state.table
    cards, thinking = int(table.hand_size[table.seat]), 0 if table.run_length else agent.thinking
    has_a_stand_in = state.hands[table.seat] & table.rules.stand_ins != 0
    more = thinking * max(cards - 4, 0) // 9 + has_a_stand_in * cards**4 // 32
    return cost_of_a_move(agent, table) + more


@inlined
def _play_costed_move(context: GameContext, totals: Counts, world: int) -> Move:
    """Play one move, add its cost to this world's effort, and return it."""
    state = context.state
    totals[EFFORT, world] += effort_of_a_move(agent_in(context, state.table.seat), state)
    return play_move(context)


@kernel
def _finish_the_turn(context: GameContext, number: int, totals: Counts, world: int) -> bool:
    """Play the rest of the turn with this number, and return whether a card is laid in it."""
    state, has_laid = context.state, False
    while not state.over and state.table.turns == number:
        caught = state.cheats_caught
        has_laid |= (
            lays_a_card(_play_costed_move(context, totals, world)) and state.cheats_caught == caught
        )
    return has_laid


@kernel
def _play_a_round(context: GameContext, before: Table, totals: Counts, world: int) -> None:
    """Play to the end of the player's next turn, or until someone is out, and note what happens."""
    state, table = context.state, context.state.table
    me, others = before.seat, before.players_left - 1
    # 1. Finish the turn that was tried, and let the others play.
    _finish_the_turn(context, before.turns, totals, world)
    following, has_laid = table.next_in[me], False
    while goes_on(state, others) and table.seat != me:
        seat = table.seat
        has_laid |= _finish_the_turn(context, table.turns, totals, world) and seat == following
    totals[NEXT_IS_HELD_UP, world] = not has_laid
    if not goes_on(state, others):
        totals[BEATEN_TO_IT, world] = table.players_left == others and state.hands[me] != 0
        return
    # 2. Nobody is out yet, so play the player's next turn.
    totals[CAN_LAY_NEXT_TURN, world] = legal_moves(state)[0] != 0
    _finish_the_turn(context, table.turns, totals, world)
    totals[OUT_NEXT_TURN, world] = state.hands[me] == 0


@kernel
def _roll_out(
    context: GameContext, before: Table, rounds: int, to_the_end: bool, totals: Counts, world: int
) -> None:
    """Play a world on from the turn that was tried in it, and note how it ends."""
    state, table = context.state, context.state.table
    me, players_left = before.seat, before.players_left
    horizon = before.turns + rounds * players_left
    # 1. Play until someone is out, or the player is to move after `rounds` rounds.
    _play_a_round(context, before, totals, world)
    while goes_on(state, players_left - 1) and (table.turns < horizon or table.seat != me):
        _play_costed_move(context, totals, world)
    # 2. Score who is out next: by the player's own estimate, if nobody is yet.
    if goes_on(state, players_left - 1):
        offer_moves(context.agents[0], state)
        totals[NEXT_OUT, world] = round(SURE * outlook(context.agents[0].player, table))
    else:
        totals[NEXT_OUT, world] = SURE * was_next_out(table, me, players_left)
        totals[CUT_OFF, world] = table.players_left == players_left
        if table.players_left == players_left:
            totals[_NEXT_OUT_SHIFT, world] = SURE // players_left - totals[NEXT_OUT, world]
    # 3. Play to the end if last place is wanted.
    while to_the_end and goes_on(state, 0):
        _play_costed_move(context, totals, world)
    if to_the_end:
        totals[CAME_LAST, world] = share_of(table, me, last_place(table))
        totals[CUT_OFF, world] = state.unfinished
        totals[_CAME_LAST_SHIFT, world] = last_place_shift(table, me) if state.unfinished else 0
    totals[POINTS_LEFT, world] = state.points[me]


@kernel
def _play_the_match_on(context: GameContext, me: Seat, totals: Counts, world: int) -> None:
    """Score the deal that was rolled out, and play on until the player's place in the match is set.

    Unlike `play_out_match`, it counts the effort, and stops when the player is knocked out.
    """
    state, match = context.state, context.match
    score_the_deal(match, state)
    while not match.place[me]:
        start_next_deal(context)
        while goes_on(state, state.table.players - 1):
            _play_costed_move(context, totals, world)
        score_the_deal(match, state)
        totals[LATER_DEALS, world] += 1
        totals[CUT_OFF, world] += state.unfinished
    totals[MATCH_WON, world] = share_of_place(match, me, 1)
    totals[MATCH_CUT_OFF, world] = match.unfinished


@threaded
def _play_worlds(
    context: GameContext,
    view: State,
    models: list[HandModel],
    turns: list[Turn],
    rounds: int,
    to_the_end: bool,
    whole_match: bool,
    first: int,
    totals: Counts,
) -> None:
    """Roll out every turn in each world, with common random numbers, and fill `totals`."""
    table, hand = view.table, hand_of(view, view.table.seat)
    # 1. List the hidden cards, and what each opponent's play says of them.
    world, unknowns = local_state(), new_unknowns()
    overwrite(world, view)
    list_unknowns(unknowns, table, hand)
    for player in range(1, table.players):
        assume_habits(unknowns, table, hand, (table.seat + player) % table.players, models[player])
    # 2. Deal each world, and roll every turn out in it.
    for index in range(totals.shape[2]):
        key = branch(context.seed, first + index)
        start_stream(context.shuffling, key)
        determinize(world, table, unknowns, SWEEPS, context.shuffling)
        context.match_key = branch(key, _MATCH_BRANCH)  # Every turn meets the same later deals.
        for column in range(len(turns)):
            _enter_world(context, world, key)
            play_turn(context.state, turns[column])
            _roll_out(context, table, rounds, to_the_end, totals[column], index)
            if whole_match:
                _play_the_match_on(context, table.seat, totals[column], index)


@dataclass(frozen=True)
class Rollouts(GameMeasurement[Moments]):
    """This measures candidate turns. Its deals are worlds, and each turn is a column of moments.

    The first player named is to move, and the others follow in their order.
    """

    view: State  # the position, as the player to move sees it
    models: list[HandModel]  # of the players' hands, in that order
    turns: Sequence[CandidateTurn]
    first_world: int = 0
    to_the_end: bool = False  # If not, a rollout stops when the next player is out.
    is_reported: bool = True  # If not, it only serves to choose a turn.
    whole_match: bool = False  # If so, the match goes on from when the first player is out.

    rotations = 1

    @property
    def games_per_deal(self) -> int:
        return len(self.turns)

    def play(self, context: GameContext, first: int, deals: int) -> Moments:
        totals = np.zeros((len(self.turns), _ROWS, deals), np.int64)
        turns = new_records(Turn, len(self.turns))
        turns[:] = [candidate.turn for candidate in self.turns]
        rounds = rounds_before_estimating(self.line_up, self.to_the_end or self.whole_match)
        limits = rounds or self.line_up.rules.turn_limit, self.to_the_end, self.whole_match
        first += self.first_world
        _play_worlds(context, self.view, self.models, turns, *limits, first, totals)
        rows = totals.swapaxes(0, 1)
        shifts = np.zeros_like(rows[:GROUPS])
        shifts[[NEXT_OUT, CAME_LAST]] = rows[GROUPS:]
        return moments_of(rows[:GROUPS], None if self.whole_match else shifts)

    def cut_offs(self, moments: Moments) -> list[CutOff]:
        if not self.is_reported:
            return []
        games = moments.deals * len(self.turns) + moments.sums[LATER_DEALS].sum()
        return [self.line_up.cut_off(moments.sums[CUT_OFF].sum(), games)]
