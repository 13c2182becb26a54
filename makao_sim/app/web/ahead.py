"""Work that is begun while the person thinks, so that they need not wait for it."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Generic, TypeVar

T = TypeVar("T")


class Ahead(Generic[T]):
    """It keeps only the latest piece of work."""

    def __init__(self) -> None:
        self._thread, self._lock = ThreadPoolExecutor(1, "makao-sim-ahead"), threading.Lock()
        self._latest: tuple[Hashable, Future[T]] | None = None

    def begin(self, key: Hashable, work: Callable[[], T]) -> None:
        with self._lock:
            if self._latest and self._latest[0] == key:
                return
            if self._latest:
                self._latest[1].cancel()
            self._latest = key, self._thread.submit(work)

    def result(self, key: Hashable, work: Callable[[], T]) -> T:
        with self._lock:
            begun = self._latest[1] if self._latest and self._latest[0] == key else None
        try:
            return begun.result() if begun else work()
        except CancelledError:  # Another tab has begun something else.
            return work()

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
