"""The folder of `play --out`, with its game and any review of it."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from makao_sim.common.errors import InputError
from makao_sim.play.record_files import GAME_FILE, read_record
from makao_sim.play.records import GameRecord
from makao_sim.questions.review import ReviewResult
from makao_sim.report.storage.folder import ResultFolder, stored_in
from makao_sim.report.storage.results import to_json
from makao_sim.report.storage.writing import claimed_file, save_file


@contextlib.contextmanager
def claimed_for_a_game(folder: Path, force: bool) -> Iterator[None]:
    """From before it is dealt, so that none is lost."""
    path = folder / GAME_FILE
    with claimed_file(path):
        if path.is_dir() or (path.exists() and not force):
            forcing = ", or replace it with --force" if path.is_file() else ""
            raise InputError(f"{folder} already holds {GAME_FILE}. Choose another folder{forcing}.")
        yield


def remove_the_review(folder: ResultFolder) -> None:
    """Of the game that is about to be replaced, so that the new one can be reviewed there."""
    review = stored_in(folder.path)
    with contextlib.suppress(InputError):  # Then there is no game that it could be of.
        if isinstance(review, ReviewResult) and review.record == read_record(
            folder.path / GAME_FILE
        ):
            with folder.locked(review.kind):
                folder.remove(review)


def save_record(record: GameRecord, path: Path) -> None:
    save_file(path, to_json(record, indent=None))
