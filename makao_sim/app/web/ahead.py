"""Work that is begun while the person thinks, so that they need not wait for it."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Generic, TypeVar

T = TypeVar("T")
KEPT = 8  # results


class Ahead(Generic[T]):
    """Does each piece of work once, and keeps the latest few results by their keys."""

    def __init__(self) -> None:
        self._thread, self._lock = ThreadPoolExecutor(1, "makao-sim-ahead"), threading.Lock()
        self._begun: dict[Hashable, Future[T]] = {}

    def begin(self, key: Hashable, work: Callable[[], T]) -> Future[T]:
        """Begin some work in place of any that is still waiting, unless it is begun already."""
        with self._lock:
            for other, future in [*self._begun.items()]:
                has_failed = future.done() and (future.cancelled() or future.exception())
                if has_failed or (other != key and future.cancel()):
                    del self._begun[other]
            if key not in self._begun:
                self._begun = dict([*self._begun.items()][1 - KEPT :])
                self._begun[key] = self._thread.submit(work)
            return self._begun[key]

    def result(self, key: Hashable, work: Callable[[], T]) -> T:
        try:
            return self.begin(key, work).result()
        except CancelledError:  # Another tab has begun something else.
            return work()

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
