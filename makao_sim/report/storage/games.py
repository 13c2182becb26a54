"""A game record in a file: from `play --out`, or a line of `replay --json`."""

import contextlib
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from makao_sim.common.atomic import write_files
from makao_sim.common.errors import InputError
from makao_sim.common.formats import checked_format, refuse_newer_format
from makao_sim.common.textfiles import read_text
from makao_sim.play.execution.workers import interruptibly
from makao_sim.play.records import RECORD_FORMAT, GameRecord
from makao_sim.play.retracing import retraced
from makao_sim.report.storage.folder import ResultFolder, stored_in
from makao_sim.report.storage.results import to_json
from makao_sim.report.storage.writing import cannot_write, claimed_file
from makao_sim.tasks.review import ReviewResult

GAME_FILE = "game.json"
_NOT_BLANK = re.compile(r"\S")


def game_path(place: Path) -> Path:
    return place / GAME_FILE if place.is_dir() else place


@contextlib.contextmanager
def claimed_for_a_game(folder: Path, force: bool) -> Iterator[None]:
    """From before it is dealt, so that none is lost."""
    path = folder / GAME_FILE
    with claimed_file(path):
        if path.is_dir() or (path.exists() and not force):
            fix = "Choose another folder" + ", or replace it with --force" * path.is_file()
            raise InputError(f"{folder} already holds {GAME_FILE}. {fix}.")
        yield


def remove_the_review(folder: ResultFolder) -> None:
    """Of the game that is about to be replaced, so that the new one can be reviewed there."""
    review = stored_in(folder.path)
    with contextlib.suppress(InputError):  # Then there is no game that it could be of.
        if isinstance(review, ReviewResult) and review.record == read_record(folder.path):
            with folder.locked(ReviewResult):
                folder.remove(review)


def save_record(record: GameRecord, folder: Path) -> None:
    try:
        write_files({folder / GAME_FILE: to_json(record, indent=None).encode()})
    except OSError as error:
        raise cannot_write(folder, error) from None


def _objects(text: str) -> Iterator[str]:
    """One after another, on a line each or spread over many."""
    decoder, end = json.JSONDecoder(), 0
    while first := _NOT_BLANK.search(text, end):
        end = decoder.raw_decode(text, first.start())[1]
        yield text[first.start() : end]


def _decoded(path: Path, text: str) -> GameRecord:
    refuse_newer_format(path, text, RECORD_FORMAT)
    return msgspec.json.decode(text, type=GameRecord)


def read_record(place: Path, game: int | None = None) -> GameRecord:
    """Of a file with several, the one with that number, or else the first."""
    path = game_path(place)
    text = read_text(path)
    try:
        records = [_decoded(path, each) for each in _objects(text)]
    except msgspec.ValidationError as error:
        raise InputError(
            f"{path} is not a game record ({error}). `replay --json` and `play --out` make one."
        ) from None
    except (json.JSONDecodeError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} is cut off or damaged ({error}).") from None
    record = next((each for each in records if game in (None, each.game)), None)
    if not record:
        raise InputError(f"{path} has no game{f' {game}' * (game is not None)}.")
    return _if_possible(record, str(path))


def _if_possible(record: GameRecord, name: str) -> GameRecord:
    try:
        interruptibly(lambda: retraced(record))
    except InputError as error:
        raise InputError(f"{name} is not a game that can have been played. {error}") from None
    return record


def checked_record(fields: Mapping[str, Any]) -> GameRecord:
    checked_format(fields.get("format", RECORD_FORMAT), RECORD_FORMAT)
    try:
        return _if_possible(msgspec.convert(fields, GameRecord), "This")
    except msgspec.ValidationError as error:
        raise InputError(f"This is not a game record ({error}).") from None
