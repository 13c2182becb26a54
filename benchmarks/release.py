"""This checkout against the last release, which `make bench` installs from git."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

# It uses the public API alone, so that both can run it.
_PLAYER = """
import sys
from makao_sim import compare
for line in sys.stdin:
    games, *names = line.split()
    result = compare(names, games=int(games), seed=1, jobs=1).to_dict()
    print(result["games"] / result["timing"]["seconds"], flush=True)
"""


def environment(release: Path | None) -> dict[str, str]:
    """With None, that of this checkout."""
    return os.environ | ({"PYTHONPATH": str(release)} if release else {})


@contextlib.contextmanager
def player(release: Path | None) -> Iterator[Callable[[list[str], int], float]]:
    """Gives a function from a table and its games to the games a second, in one short round."""
    pipes = subprocess.PIPE
    command = [sys.executable, "-P", "-c", _PLAYER]
    with subprocess.Popen(
        command, stdin=pipes, stdout=pipes, text=True, env=environment(release)
    ) as process:

        def play(names: list[str], games: int) -> float:
            assert process.stdin
            assert process.stdout
            print(games, *names, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield play
