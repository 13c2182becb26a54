"""result.json: writing it, and reading it back with every field checked."""

import json
from pathlib import Path
from typing import Any, cast

import msgspec

from makao_sim.common.errors import InputError
from makao_sim.common.formats import refuse_newer_format
from makao_sim.common.textfiles import read_text
from makao_sim.tasks.advice import AdviceResult
from makao_sim.tasks.hold.result import HoldResult
from makao_sim.tasks.partial import PartialResult
from makao_sim.tasks.result import RESULT_FORMAT, Result
from makao_sim.tasks.review import ReviewResult
from makao_sim.tasks.run.result import RunResult
from makao_sim.tasks.studies.changes import ChangesResult, OpeningResult
from makao_sim.tasks.studies.hoarding_result import HoardingResult
from makao_sim.tasks.studies.luck import LuckResult
from makao_sim.tasks.studies.seats import SeatsResult
from makao_sim.tasks.sweep.result import SweepResult
from makao_sim.tasks.tournament import TournamentResult
from makao_sim.tasks.training import ExploitResult, TrainResult
from makao_sim.tasks.tuning.result import TuneResult

RESULT_FILE = "result.json"
AnyResult = (
    RunResult | HoldResult | SweepResult | TournamentResult | TrainResult | ExploitResult
    | AdviceResult | ChangesResult | OpeningResult | SeatsResult | LuckResult | HoardingResult
    | ReviewResult | TuneResult | PartialResult
)  # fmt: skip


def to_json(value: Any, indent: int | None = 2) -> str:
    """In ASCII, which survives any terminal and any redirection."""
    return json.dumps(msgspec.to_builtins(value), indent=indent, allow_nan=False) + "\n"


def result_path(place: Path) -> Path:
    """`place` is a result's folder, or the file itself."""
    return place if place.is_file() else place / RESULT_FILE


def read_result(path: Path) -> Result:
    text = read_text(path)
    try:
        refuse_newer_format(path, text, RESULT_FORMAT)
        return cast(Result, msgspec.json.decode(text, type=AnyResult))
    except msgspec.ValidationError as error:
        problem = f"is not a result of makao-sim ({error})"
    except (msgspec.DecodeError, RecursionError) as error:
        problem = f"is cut off or damaged ({error})"
    raise InputError(f"{path} {problem}. Restore it, or run again with --out and --force.")


def stored_object(path: Path) -> dict[str, Any]:
    """Of a result that has been read: as it was written, without the keys of later releases."""
    return dict(msgspec.json.decode(read_text(path)))
