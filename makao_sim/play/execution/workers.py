"""Who plays the chunks: here threads, and in `cluster` other machines."""

import contextlib
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import Any, Protocol, TypeVar

from makao_sim.common.errors import InputError
from makao_sim.common.interrupts import stop_users_code
from makao_sim.play.execution.measurement import Measurement, PlayChunk, T

MAX_JOBS = 1024
_WAIT_SECONDS = 0.1

Returned = TypeVar("Returned")


class Chunk(Protocol):
    def result(self) -> tuple[Any, float]:
        """Its tally, and the seconds that playing took."""


Submit = Callable[[int, int], Chunk]  # of the first deal, and the number of deals


class Workers(Protocol):
    @property
    def threads(self) -> int: ...

    @property
    def chunk_seconds(self) -> float: ...

    def submitter(self, measurement: Measurement[T], play: PlayChunk[T]) -> Submit:
        """`play` is `measurement` as prepared on this machine."""

    def wait_for_one(self, chunks: Sequence[Any]) -> int:
        """The index of one that has ended."""


def timed(play: PlayChunk[T], first: int, deals: int) -> tuple[T, float]:
    started = time.perf_counter()
    return play(first, deals), time.perf_counter() - started


class Threads:
    chunk_seconds = 0.04

    def __init__(self, jobs: int | None = None) -> None:
        if jobs is None:
            from loky import cpu_count  # Unlike Python's, it heeds a container's CPU quota.

            jobs = cpu_count()
        elif not hasattr(jobs, "__index__") or not 1 <= jobs <= MAX_JOBS:
            raise InputError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {jobs!r}.")
        self.threads, self.pool = (
            int(jobs),
            ThreadPoolExecutor(jobs, thread_name_prefix="makao-sim"),
        )

    def submitter(self, measurement: Measurement[T], play: PlayChunk[T]) -> Submit:
        return lambda first, deals: self.pool.submit(lambda: timed(play, first, deals))

    def wait_for_one(self, chunks: Sequence[Any]) -> int:
        # On Windows, Ctrl-C does not end a wait that has no time limit.
        while not (ended := wait(chunks, _WAIT_SECONDS, FIRST_COMPLETED).done):
            pass
        return min(map(chunks.index, ended))

    def close(self) -> None:
        self.pool.shutdown(wait=False, cancel_futures=True)
        if isinstance(sys.exception(), KeyboardInterrupt):
            stop_users_code()


def interruptibly(function: Callable[[], Returned]) -> Returned:
    """Call it on another thread. On this one the compiler would swallow or delay a Ctrl-C."""
    with contextlib.closing(Threads(1)) as thread:
        thread.wait_for_one([future := thread.pool.submit(function)])
        return future.result()
