"""This module keeps the garbage collector out of work that makes many objects and keeps most."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def rarely_collected() -> Iterator[None]:
    """Return a context in which garbage is collected only once in 100,000 new objects."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and 100_000)  # At zero, the program has turned the collector off.
    try:
        yield
    finally:
        gc.set_threshold(*usual)
