"""Going on from a checkpoint of format 1, which numbered its parts in the order of play."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from makao_sim.play.execution.checkpoint import PART_SUFFIX, read_archive
from makao_sim.play.execution.measurement import Arrays
from makao_sim.play.execution.parts import Tallies
from makao_sim.play.training.gradient import AVERAGE, ROWS, WEIGHTS
from makao_sim.play.training.trainer import STEP_GAMES, first_weights
from makao_sim.players.learned.files import NETWORK_NAMES, NETWORK_SIZE, widened
from makao_sim.tasks.hold.result import HoldResult
from makao_sim.tasks.task import Task
from makao_sim.tasks.training import ExploitResult

_HOLD_ORDER = ("habits", "find", "reading", "split", "expert", "passes", "rules", "gap", "bluffs")


def corrections_since_format_1(rule_sets: Iterable[Mapping[str, Any]]) -> list[str]:
    """It kept no proof of how its games went, so what has changed since is listed here."""
    if any(rules.get("follow_suit_card") == "must" for rules in rule_sets):
        return ["With follow_suit_card = must, a second suit card was forced, and no longer is."]
    return []


def _keys_by_number(task: Task[Any]) -> list[str]:
    keys = [part.key for part in task.plan(Tallies())]
    if task.result_type is ExploitResult:
        return []  # Its final games are played again, since the challenger now plays freely.
    if task.result_type is not HoldResult:
        return keys
    keys = [key for key in keys if key.partition("/")[0] in _HOLD_ORDER]
    keys.sort(key=lambda key: _HOLD_ORDER.index(key.partition("/")[0]))
    # The situations of each table size were confirmed as soon as they were found.
    return [*dict.fromkeys(k for key in keys for k in (key, re.sub("^find/", "confirm/", key)))]


def _training_state(arrays: Arrays) -> Arrays:
    """Today's learner goes on from the saved network, with a fresh optimiser."""
    games, numbers = arrays["counts"][0], np.zeros((ROWS, NETWORK_SIZE), np.float32)
    numbers[[AVERAGE, WEIGHTS]] = first_weights(widened(arrays["numbers"][0]), 0)
    evaluated = np.pad(arrays["tests"], ((0, 0), (0, 1)))  # Unfinished games were not counted.
    steps = np.array(-(-games // STEP_GAMES))
    return {"deals": steps, "numbers": numbers, "steps_taken": np.array(0), "evaluated": evaluated}


def part_of_format_1(task: Task[Any], folder: Path) -> Callable[[str], Arrays | None]:
    """Gives a function from a key to its part. No file is changed."""
    names = {key: str(number) for number, key in enumerate(_keys_by_number(task))}
    names |= {f"training/{network}": network for network in NETWORK_NAMES}

    def read(key: str) -> Arrays | None:
        path = folder / f"{names.get(key)}{PART_SUFFIX}"
        if not path.exists():
            return None
        arrays = read_archive(path)
        return _training_state(arrays) if key.startswith("training/") else arrays

    return read
