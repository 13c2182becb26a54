"""This module runs the coach's slow jobs in the background, so that none holds up another."""

import contextlib
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from makao_sim.sim.execution.workers import Threads

T = TypeVar("T")

RESULTS_KEPT = 40  # This is more than any page asks for.
AT_ONCE, AT_ONCE_OF_A_BACKLOG = 16, 2


class Background(Generic[T]):
    """This runs jobs side by side, and keeps the latest results by their keys.

    Each job has `cores` workers of its own, since in a shared pool its chunks would have to queue.
    """

    def __init__(self, cores: int | None = 1) -> None:
        self._cores, self._lock, self._is_closed = cores, threading.Lock(), False
        self._now = ThreadPoolExecutor(AT_ONCE, "makao-sim-now")
        self._backlog = ThreadPoolExecutor(AT_ONCE_OF_A_BACKLOG, "makao-sim-backlog")
        self._begun, self._workers = dict[Hashable, Future[T]](), set[Threads]()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._begun

    def _run(self, work: Callable[[Threads], T], outcome: Future[T]) -> None:
        """Do a job and set its outcome, unless the other queue has come to it first."""
        with self._lock:
            if self._is_closed or outcome.running() or outcome.done():
                return
            outcome.set_running_or_notify_cancel()
            self._workers.add(workers := Threads(self._cores))
        try:
            with contextlib.closing(workers):
                outcome.set_result(work(workers))
        except BaseException as error:  # It is raised to whoever asks for the result.
            outcome.set_exception(error)
        with self._lock:
            self._workers.remove(workers)

    def begin(
        self, key: Hashable, work: Callable[[Threads], T], can_wait: bool = False
    ) -> Future[T]:
        """Begin a job unless that was done before. One that `can_wait` joins the backlog."""
        with self._lock:
            if self._is_closed:
                raise CancelledError
            known = self._begun.pop(key, None)
            outcome = self._begun[key] = known or Future()
            if len(self._begun) > RESULTS_KEPT:
                del self._begun[next(iter(self._begun))]
            if not (known and (can_wait or known.running() or known.done())):
                (self._backlog if can_wait else self._now).submit(self._run, work, outcome)
            return outcome

    def result(self, outcome: Future[T]) -> T:
        """Wait for a job's result. One that has failed is forgotten, so that it is tried again."""
        if outcome.exception():
            with self._lock:
                self._begun = {k: each for k, each in self._begun.items() if each is not outcome}
        return outcome.result()

    def close(self) -> None:
        """Drop the jobs that are waiting, and stop those that are running."""
        with self._lock:
            self._is_closed = True
            for pool in (self._now, self._backlog):
                pool.shutdown(wait=False, cancel_futures=True)
            for each in self._workers:
                each.close()
            for outcome in self._begun.values():
                outcome.cancel()
