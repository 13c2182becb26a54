"""This module formats words and estimates as the columns of a table."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from makao_sim.common.words import printable
from makao_sim.report.result import Judged
from makao_sim.sim.stats.estimates import Estimate

MAX_DECIMALS = 4
INTERVALS_NOTE = "Ranges are 95% intervals."
MARKS = {"undecided": " ?", "negligible": " ~"}


@dataclass(frozen=True)
class Cell:
    """A cell of a table holds words, or a figure with its interval."""

    text: str
    interval: str = ""
    verdict: str = ""  # It sets the colour.
    is_a_sentence: bool = False  # A column of sentences gets room to wrap. It is best put last.


def texts(words: Iterable[str]) -> list[Cell]:
    """Make a column of names or short phrases."""
    return [Cell(printable(text)) for text in words]


def sentences(words: Iterable[str]) -> list[Cell]:
    """Make a column of whole sentences, such as the reason for each row."""
    return [Cell(printable(text), is_a_sentence=True) for text in words]


def cells(
    estimates: Iterable[Estimate],
    scale: float = 1,
    unit: str = "",
    sign: str = "",
    least: int = 1,
    most: int = MAX_DECIMALS,
) -> list[Cell]:
    """Make a column of estimates, each multiplied by `scale` and shown with its interval.

    It has `least` decimals, or up to `most` to tell each interval's ends from its value.
    """
    column = list(estimates)
    # A figure of exactly zero has next to no spread, and would drag the others to more decimals.
    nonzero = [estimate for estimate in column if estimate.value] or column
    half_width = min(
        (estimate.half_width * scale for estimate in nonzero if estimate.half_width), default=1
    )
    decimals = least and min(max(least, math.ceil(-math.log10(half_width))), most)

    def shown(number: float) -> str:
        return f"{number * scale:{sign}z,.{decimals}f}"

    return [Cell(shown(e.value) + unit, f"{shown(e.low)} to {shown(e.high)}") for e in column]


def percents(estimates: Iterable[Estimate], least: int = 1, most: int = MAX_DECIMALS) -> list[Cell]:
    """Make a column of rates, as percentages."""
    return cells(estimates, 100, "%", least=least, most=most)


def points(estimates: Iterable[Estimate]) -> list[Cell]:
    """Make a column of changes in a rate, as signed percentage points."""
    return cells(estimates, 100, sign="+")


def judged_points(judged: Sequence[Judged], scale: int = 100) -> list[Cell]:
    """Make a column of signed gains, with a mark on each that neither pays nor costs."""
    column = cells((row.value for row in judged), scale, sign="+")
    return [
        Cell(cell.text + MARKS.get(row.verdict, ""), cell.interval, row.verdict)
        for row, cell in zip(judged, column, strict=True)
    ]
