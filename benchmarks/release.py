"""This module runs this checkout side by side with the last release, which `make bench` installs.

The targets are those of the coming release, so drop them when the Makefile's RELEASE moves on.
"""

import contextlib
import itertools
import json
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import Row, compared, scaled, side_by_side
from benchmarks.processes import HOLD, PYTHON, environment, wait

FAMILY: dict[str, Any] = {"decks": 2, "joker_stands_in": True}
FAMILY_WITH_SUIT_RUNS = FAMILY | {"runs": "same-suit"}
HABITS = "greedy+attack=3+keep=A+singles-first"
# Each table has its strategies, its rules, the games of one round, and its target.
TABLES: dict[str, tuple[list[str], dict[str, Any], int, float | None]] = {
    "Two `random`": (["random"] * 2, {}, 600_000, 1),
    f"Four `{HABITS}`": ([HABITS] * 4, {}, 20_000, 2),
    "Four `tidy`, family rules": (["tidy"] * 4, FAMILY, 30_000, 2),
    "The same with `runs=same-suit`": (["tidy"] * 4, FAMILY_WITH_SUIT_RUNS, 15_000, 4),
    "`search` against `tidy`": (["search", "tidy"], {}, 300, 2),
    "`master` against `tidy`": (["master", "tidy"], {}, 1200, 1.5),
    "`expert` against `tidy`": (["expert", "tidy"], {}, 4000, None),
}
# It uses the public API alone, so that both versions can run it.
_PLAYER = """
import json, sys, time, warnings
from makao_sim import compare
warnings.simplefilter("ignore")
for line in sys.stdin:
    arguments, started = json.loads(line), time.perf_counter()
    compare(**arguments, jobs=1)
    print(arguments["games"] / (time.perf_counter() - started), flush=True)
"""


@contextlib.contextmanager
def _player(release: Path | None) -> Iterator[Callable[..., float]]:
    """Start a process, and give a function that has it run `compare` for its games a second."""
    pipe, seeds = subprocess.PIPE, itertools.count()
    with subprocess.Popen(
        [*PYTHON, "-c", _PLAYER], stdin=pipe, stdout=pipe, text=True, env=environment(release)
    ) as process:

        def play(**arguments: Any) -> float:
            assert process.stdin
            assert process.stdout
            print(json.dumps(arguments | {"seed": next(seeds)}), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield play


def rates(release: Path) -> Iterator[Row]:
    """Compare the games a second of each table, on one core."""
    with _player(None) as ours, _player(release) as theirs:
        for what, (names, changes, games, target) in TABLES.items():
            new, old = (partial(play, strategies=names, set=changes) for play in (ours, theirs))
            _ = new(games=4), old(games=4)  # These compile.
            games = scaled(games)
            now, before = side_by_side(partial(new, games=games), partial(old, games=games), 9)
            yield compared(what, f"{now:,.0f}", f"{before:,.0f}", now / before, target)


def waits(release: Path) -> Iterator[Row]:
    """Compare the wait for each whole command, on all cores."""

    def row(
        what: str, command: str, rounds: int, target: float | None = None, compiles: bool = False
    ) -> Row:
        new, old = (partial(wait, command, own, compiles=compiles) for own in (None, release))
        now, before = side_by_side(new, old, rounds)
        return compared(what, f"{now:.1f} s", f"{before:.1f} s", before / now, target)

    def warm_up(command: str) -> None:
        for own in (None, release):
            wait(command, own)

    duel, family = f"{HOLD} --players 2", "--set decks=2 --set joker_stands_in=true"
    warm_up("hold --players 2 --games 1000 --seed 1 --out DIR")
    yield row("`hold --players 2`", duel, 3, 1.6)
    yield row("`hold --players 4 --out DIR`", f"{HOLD} --players 4 --out DIR", 1, 2.5)
    yield row("`hold --players 2`, family rules", f"{duel} {family}", 1, 6)
    run = f"run --seed 1 --games {scaled(10**6)}"
    yield row("A first `run`, with an empty cache", run, 3, 1.4, compiles=True)
    yield row("`hold`", HOLD, 1)
    warm_up(run)
    yield row("A later `run`, of a million games", run, 3)
    advice = "advise --hand 7S,8S,AH,2H,5C --top 7H --others 3,5"
    warm_up(advice)
    yield row(f"`{advice}`", f"{advice} --seed 1", 7)
    train = "train --players 2 --seed 1 --out DIR --games"
    warm_up(f"{train} 100")
    yield row("`train --players 2 --games 10k`", f"{train} {scaled(10_000)}", 3)
