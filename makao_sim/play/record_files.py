"""Reading a game record: from `play --out`, a line of `replay --json`, or a dict."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from makao_sim.common.errors import InputError
from makao_sim.common.formats import checked_format, refuse_newer_format
from makao_sim.common.seeds import MAX_SEED
from makao_sim.common.textfiles import read_text
from makao_sim.play.execution.workers import interruptibly
from makao_sim.play.records import RECORD_FORMAT, GameRecord
from makao_sim.play.retracing import retraced

GAME_FILE = "game.json"
LONGEST_NAME = 2000  # characters
_NOT_BLANK = re.compile(r"\S")


def _objects(text: str) -> Iterator[str]:
    """One after another, on a line each or spread over many."""
    # Numbers stay text here, since Python refuses to convert one of thousands of digits.
    decoder, end = json.JSONDecoder(parse_int=str), 0
    while first := _NOT_BLANK.search(text, end):
        end = decoder.raw_decode(text, first.start())[1]
        yield text[first.start() : end]


def _within_limits(record: GameRecord, source: str) -> GameRecord:
    """Refuse a name or a number that would be printed, and is far too long for that."""
    names = (*record.strategies, record.command, record.version, record.rules.preset)
    if max(map(len, names)) > LONGEST_NAME:
        raise InputError(f"{source} has a name over the limit of {LONGEST_NAME:,} characters.")
    numbers = (record.seed, record.game, record.turns, *record.places, *(record.points or ()))
    if not all(0 <= number <= MAX_SEED for number in numbers):
        raise InputError(f"{source} has a number that is not from 0 to {MAX_SEED}.")
    return record


def _decoded(path: Path, text: str) -> GameRecord:
    refuse_newer_format(path, text, RECORD_FORMAT)
    return _within_limits(msgspec.json.decode(text, type=GameRecord), str(path))


def game_files(place: Path) -> list[Path]:
    """A file itself, or a folder's games: game-9.json before game-10.json."""
    if not place.is_dir():
        return [place]
    found = sorted(place.glob("game*.json"), key=lambda path: (len(path.name), path.name))
    return found or [place / GAME_FILE]


def read_record(path: Path, game: int | None = None, is_checked: bool = True) -> GameRecord:
    """Of a file with several, the one with that number, or else the first. The check, that it can
    have been played, needs compiled code."""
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
        raise InputError(f"{path} has no game." if game is None else f"{path} has no game {game}.")
    return _if_possible(record, str(path)) if is_checked else record


def _if_possible(record: GameRecord, name: str) -> GameRecord:
    try:
        interruptibly(lambda: retraced(record))
    except InputError as error:
        raise InputError(f"{name} is not a game that can have been played. {error}") from None
    return record


def checked_record(fields: Mapping[str, Any]) -> GameRecord:
    checked_format(fields.get("format", RECORD_FORMAT), RECORD_FORMAT)
    try:
        return _if_possible(_within_limits(msgspec.convert(fields, GameRecord), "This"), "This")
    except msgspec.ValidationError as error:
        raise InputError(f"This is not a game record ({error}).") from None
