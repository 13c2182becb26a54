"""This module counts what a game costs at a table, so that the default budget is one of work.

The unit is a move under the default rules. The weights were fitted to the processor time of the
short answer, under the presets, the example files and rules drawn at random.
"""

import copy
from dataclasses import dataclass

from makao_sim.agents.modifiers import has_runs
from makao_sim.agents.specs import parse_strategies
from makao_sim.engine.rules.settings import MAX_MATCH_DEALS
from makao_sim.engine.state import NOBODY
from makao_sim.jit.kernels import threaded
from makao_sim.sim.execution.budget import Budget
from makao_sim.sim.execution.simulation import Simulation
from makao_sim.sim.execution.tasks import CutOff
from makao_sim.sim.game_loop import GameContext, agent_in, goes_on, play_move, start_numbered_game
from makao_sim.sim.lineup import CASUAL
from makao_sim.sim.measurements.base import GameMeasurement
from makao_sim.sim.measurements.rollouts import effort_of_a_move
from makao_sim.sim.stats.moments import Sums
from makao_sim.studies.base.comparison import LONGEST_MATCH, Matchup, measure
from makao_sim.studies.base.goals import MATCH, NOT_LAST
from makao_sim.studies.base.spec import StudySpec

PILOT_GAMES = 200
AFFORDABLE = 390  # for a game, at the full budget. One of a default duel costs about 160.
SEARCHING_IN_A_MOVE = 160


@dataclass(frozen=True)
class Work(Sums):
    """This accumulator counts what makes games slow."""

    moves: int
    searching: int  # for runs, as `effort_of_a_move` counts it


@threaded
def _count_work(context: GameContext, first: int, games: int, stop: int) -> tuple[int, int]:
    """Play so many games from number `first`, and return their moves and their searching."""
    state, moves, searching = context.state, 0, 0
    for game in range(first, first + games):
        start_numbered_game(context, game, NOBODY)
        while goes_on(state, stop):
            searching += effort_of_a_move(agent_in(context, state.table.seat), state)
            moves += 1
            play_move(context)
    return moves, searching


@dataclass(frozen=True)
class Pilot(GameMeasurement[Work]):
    """This measurement counts the work of games."""

    to_the_end: bool

    def play(self, context: GameContext, first: int, deals: int) -> Work:
        players = self.line_up.players
        stop = 0 if self.to_the_end else players - 1
        return Work(deals, *_count_work(context, first * players, deals * players, stop))

    def cut_offs(self, work: Work) -> list[CutOff]:
        return []


def affordable_share(spec: StudySpec, table: Matchup) -> Simulation[float]:
    """Return the share of the usual games that fit the budget at this table, which may be over 1.

    Casual players always play the same few games for that, so no seed changes the share.
    """
    pilot, [casual], rules = copy.copy(spec), parse_strategies([CASUAL]), table.rules
    pilot.seed = 0
    [work] = yield from measure(
        pilot,
        "pilot",
        lambda line_up: Pilot(line_up, spec.goal == NOT_LAST),
        casual,
        [table.among(casual)],
        budget=Budget(PILOT_GAMES * table.length),
    )
    cost = work.moves + has_runs(rules) * work.searching / SEARCHING_IN_A_MOVE
    cost *= min(table.players, 4) + 2  # Up to four players, a larger table is given more games.
    cost *= 1.25 if rules.decks > 1 or rules.stand_ins else 1
    cost *= 3 if rules.bluff_call_cards else 1  # What is known is kept, and calls are tried.
    cost *= 5 if rules.cheating else 1  # The whole plan is sought, and variants share no moves.
    cost *= 1.3 if spec.goal.follows_the_score else 1  # More steps are tried.
    cost *= 1.5 if spec.goal == MATCH else 1  # Variants share no moves here either.
    if table.length == LONGEST_MATCH:  # Such a match may be much longer than it counts for.
        cost *= (rules.match_deals or MAX_MATCH_DEALS) / LONGEST_MATCH
    return AFFORDABLE * work.deals * table.players / max(cost, 1)
