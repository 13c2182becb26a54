"""This module reviews finished games in the background, and keeps the results."""

import contextlib
import functools
import shutil
from concurrent.futures import wait
from pathlib import Path

from makao_sim.coach.background import Background
from makao_sim.coach.folder import stamp_of
from makao_sim.coach.games import StoredGame, game_name
from makao_sim.coach.tutor import Tutor
from makao_sim.common.errors import InputError, OutsideError
from makao_sim.report.result import RESULT_FILE
from makao_sim.runner.running import compute_result
from makao_sim.sim.execution.executor import Executor
from makao_sim.sim.execution.workers import Threads
from makao_sim.storage.folder import stored_in
from makao_sim.storage.results import to_json
from makao_sim.storage.writing import save_file
from makao_sim.studies.base.request import Request, read_spec
from makao_sim.studies.review import ReviewResult


def _is_a_review_of(review: ReviewResult, game: StoredGame) -> bool:
    """Say whether a stored review is of this very game, with every step within it."""
    steps = len(game.record.steps)
    return review.record == game.record and all(each.step < steps for each in review.decisions)


class Reviews:
    """This reviews games in the background, and remembers the latest reviews."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._jobs = folder, Background[ReviewResult]()

    def _review(self, game: StoredGame, tutor: Tutor, workers: Threads) -> ReviewResult:
        """Return a game's stored review if it was judged as this tutor would, or else make one."""
        folder = self._folder / game.path.stem
        spec = read_spec(Request("review", {"file": game.path, **tutor.options}))
        if stamp_of(game.path) != game.stamp:
            raise InputError("This game has changed meanwhile. Open its review again.")
        stored = stored_in(folder)
        is_of_the_game = isinstance(stored, ReviewResult) and _is_a_review_of(stored, game)
        if not (stored and is_of_the_game and stored.spec == spec.arguments()):
            stored = compute_result(spec, Executor(workers))
            with contextlib.suppress(InputError, OutsideError):  # It can be worked out again.
                if game.path.exists():  # It may have been deleted meanwhile.
                    save_file(folder / RESULT_FILE, to_json(stored.as_dict()))
        assert isinstance(stored, ReviewResult)
        return stored

    def of(
        self, games: list[tuple[StoredGame, Tutor]], seconds: float
    ) -> list[ReviewResult | None]:
        """Ask for each game's review, and return them, with None for any not ready in `seconds`.

        A review that is asked for alone begins at once, ahead of any backlog.
        """
        futures = [
            self._jobs.begin(
                (game.identity, repr(tutor.options)),
                functools.partial(self._review, game, tutor),
                can_wait=len(games) > 1,
            )
            for game, tutor in games
        ]
        done = wait(futures, seconds).done
        return [self._jobs.result(future) if future in done else None for future in futures]

    def names(self) -> list[str]:
        """Name the games that have a review, whether or not they are still there."""
        return [path.name for path in self._folder.glob("game-*")]

    def delete(self, number: int) -> None:
        """Delete the stored review of the game with this number."""
        shutil.rmtree(self._folder / game_name(number), ignore_errors=True)

    def close(self) -> None:
        """Drop the reviews that are waiting, and stop the threads."""
        self._jobs.close()
