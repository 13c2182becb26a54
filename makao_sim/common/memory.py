"""Refusing what would not fit in memory, before the system ends the process for it."""

from pathlib import Path

import psutil

from makao_sim.common.errors import InputError

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")  # psutil sees the whole machine


def free_bytes() -> int:
    free = psutil.virtual_memory().available
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else ""
    return min(free, int(limit) - psutil.Process().memory_info().rss) if limit.isdigit() else free


def refuse_unless_it_fits(what: str, needed: float, free: int, advice: str) -> None:
    if needed > free:
        raise InputError(
            f"{what} would need about {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB "
            f"is free. {advice}"
        )
