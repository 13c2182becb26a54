"""This module runs whole commands, to measure their wait and their memory."""

import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import IS_A_TRIAL, Row, limited, scaled
from makao_sim.jit.cache import CACHE_VARIABLE

PYTHON = [sys.executable, "-P"]
HOLD = "hold --seed 1" + (" --games 1000" if IS_A_TRIAL else "")
FLAT = 1.1  # Memory counts as flat if it grows by no more than this factor.


def environment(release: Path | None) -> dict[str, str]:
    """Return the variables that run the release in this folder, or with None this checkout."""
    # The release comes with its bytecode, so the checkout must be allowed to keep its own.
    return (
        os.environ
        | {"PYTHONDONTWRITEBYTECODE": ""}
        | ({"PYTHONPATH": str(release)} if release else {})
    )


def _command(arguments: str, folder: str) -> list[str]:
    """Return the words of a command, with the folder in the place of DIR."""
    words = [word.replace("DIR", folder) for word in shlex.split(arguments)]
    return [*PYTHON, "-m", "makao_sim", *words]


def wait(
    arguments: str,
    release: Path | None = None,
    *,
    compiles: bool = False,
    patience: float | None = None,
) -> float:
    """Return the seconds from a command's start to its exit, or until `patience` has run out."""
    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryDirectory() as empty:
        variables = environment(release) | ({CACHE_VARIABLE: empty} if compiles else {})
        command, started = _command(arguments, out), time.perf_counter()
        with contextlib.suppress(subprocess.TimeoutExpired):
            ended = subprocess.run(
                command, capture_output=True, text=True, env=variables, timeout=patience
            )
            if ended.returncode:
                raise RuntimeError(f"`{arguments}` failed: {ended.stderr}")
        return time.perf_counter() - started


def _peak_memory(arguments: str) -> float:
    """Return a command's peak memory in the system's own unit, which is good only for ratios."""
    # A child's peak starts from that of the process that forked it, so its parent must be small.
    probe = (
        "import resource, subprocess, sys; "
        "subprocess.run(sys.argv[1:], capture_output=True, check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    with tempfile.TemporaryDirectory() as out:
        return float(subprocess.check_output([*PYTHON, "-c", probe, *_command(arguments, out)]))


def memory() -> Iterator[Row]:
    """Compare the peak memory of each long command at ten times the games."""
    for command, usual in (
        ("run random --out DIR", 10**6),
        ("run random --log-moves DIR/moves.parquet", 10**5),
        ("hold --players 2 --out DIR", 10**4),
        ("train --players 2 --out DIR", 3000),
    ):
        games = scaled(usual)
        # The first run may compile, which takes more memory than any number of games.
        _, few, many = (
            _peak_memory(f"{command} --seed 1 --games {n}") for n in (games, games, 10 * games)
        )
        what = f"The peak of `{command}`, at {10 * games:,} games against {games:,}"
        yield limited([what], many / few, FLAT, "times")
