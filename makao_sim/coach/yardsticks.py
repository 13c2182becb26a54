"""This module measures how a strategy would do in the person's seat, to set beside their games."""

import dataclasses
import statistics
from collections.abc import Callable, Hashable

import msgspec

from makao_sim.coach.background import Background
from makao_sim.coach.table import OPPONENTS, SEED
from makao_sim.coach.tutor import Tutor
from makao_sim.runner.running import compute_result
from makao_sim.sim.execution.budget import Budget
from makao_sim.sim.execution.executor import Executor
from makao_sim.sim.execution.simulation import play_out, played
from makao_sim.sim.execution.tasks import Task
from makao_sim.sim.execution.workers import Threads
from makao_sim.sim.game_loop import WHOLE
from makao_sim.sim.lineup import LineUp, Variant, new_line_up
from makao_sim.sim.measurements.paired import PairedTrial
from makao_sim.sim.records import Replayer
from makao_sim.sim.stats.moments import contrast
from makao_sim.sim.variants import VARIANT_WINS
from makao_sim.studies.base.request import Request, read_spec
from makao_sim.studies.review import ReviewResult

GAMES, REVIEWED_GAMES = 10_000, 20


def games_reviewed(opponents: str, goal: str) -> int:
    """Return how many of a player's games are reviewed: none where that would take minutes."""
    slower = {OPPONENTS["strong"]: REVIEWED_GAMES // 2, OPPONENTS["hoarder"]: 0}
    return 0 if goal == "match" else slower.get(opponents, REVIEWED_GAMES)


class Yardsticks:
    """This works out figures in the background, and keeps the latest."""

    def __init__(self) -> None:
        self._jobs = Background[float]()

    def _figure(
        self, key: Hashable, work: Callable[[Threads], float], can_wait: bool = False
    ) -> float | None:
        """Begin on a figure unless that was done before, and return it if it is ready."""
        figure = self._jobs.begin(key, work, can_wait)
        return self._jobs.result(figure) if figure.done() else None

    def wins(self, player: str, opponents: str, tutor: Tutor) -> float | None:
        """Return the share of games that a player wins at the tutor's table, once it is known."""
        table = tutor.table

        def work(workers: Threads) -> float:
            line_up = new_line_up([player, opponents], table.players, SEED, table.rules)
            variants = (Variant(line_up.strategies[0]),)
            trial = PairedTrial(dataclasses.replace(line_up, variants=variants))
            task = Task("wins", trial, Budget(GAMES))
            [moments] = play_out(played([task]), Executor(workers))
            return contrast(moments, VARIANT_WINS, {0: 1}, table.players, WHOLE).mean

        return self._figure((player, opponents, table.as_json()), work)

    def mistakes(self, player: str, opponents: str, tutor: Tutor) -> float | None:
        """Return a player's mistakes a game, once known. Its games are reviewed as the person's."""
        table = tutor.table

        def in_a_game(line_up: LineUp, game: int, workers: Threads) -> int:
            record = Replayer(line_up).replay(game).record
            own = line_up.strategies[0].name
            seats = [seat for seat, name in enumerate(record.strategies) if name == own]
            options = {"file": msgspec.to_builtins(record), "seat": seats[game % len(seats)]}
            spec = read_spec(Request("review", options | tutor.options))
            review = compute_result(spec, Executor(workers))
            assert isinstance(review, ReviewResult)
            return sum(each.is_costly for each in review.decisions)

        def work(workers: Threads) -> float:
            line_up = new_line_up([player, opponents], table.players, SEED, table.rules)
            games = range(games_reviewed(opponents, table.goal))
            return statistics.fmean(in_a_game(line_up, game, workers) for game in games)

        return self._figure((player, opponents, table.as_json(), tutor.strategy), work, True)

    def close(self) -> None:
        """Drop the figures that are waiting, and stop the threads."""
        self._jobs.close()
