"""Stopping users' code that an interrupt has left running on another thread."""

import ctypes
from collections.abc import Callable

# So far. A compiled `while` loop ends if this changes while it runs.
INTERRUPTS = ctypes.c_int64()
on_interrupt: list[Callable[[], None]] = []


def stop_users_code() -> None:
    INTERRUPTS.value += 1
    for stop in on_interrupt:
        stop()
