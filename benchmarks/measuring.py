"""This module holds what all parts share: the rows of a table, and rounds that alternate."""

import os
from collections.abc import Callable
from typing import NamedTuple

# A trial only shows that every row works. Its figures mean nothing, so it writes no page.
IS_A_TRIAL = "MAKAO_BENCH_TRIAL" in os.environ
AS_FAST = 0.95  # This share of the release's speed allows for the noise in a ratio.


class Row(NamedTuple):
    """A row holds the cells of one line of a table, and says whether it fails the benchmark."""

    cells: list[str]
    fails: bool = False


def scaled(count: int) -> int:
    """Return a number of games, rounds or tables, which is far smaller in a trial."""
    return max(1, count // 20) if IS_A_TRIAL else count


def side_by_side(
    first: Callable[[], float], second: Callable[[], float], rounds: int
) -> tuple[float, float]:
    """Return both figures of the round with the median ratio.

    The two take turns, so that a change in the machine's load hits both alike.
    """
    figures = [(first(), second()) for _ in range(scaled(rounds))]
    return sorted(figures, key=lambda pair: pair[0] / pair[1])[len(figures) // 2]


def compared(what: str, now: str, before: str, speedup: float, target: float | None) -> Row:
    """Make a row against the release. A missed target is marked, but only a slowdown fails."""
    aim, is_slower = f"{target:g}" if target else "", speedup < AS_FAST
    missed = ", **missed**" if target and round(speedup, 2) < target else ""
    ratio = f"{speedup:.2f}" + (", **slower**" if is_slower else "")
    return Row([what, now, before, ratio, aim + missed], is_slower)


def limited(cells: list[str], value: float, limit: float, unit: str) -> Row:
    """Make a row that ends in a figure and its limit, and fails if the figure is over it."""
    missed = ", **missed**" if value > limit else ""
    return Row([*cells, f"{value:.2f} {unit}", f"{limit:g} {unit}{missed}"], value > limit)
