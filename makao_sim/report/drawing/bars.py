"""Charts of bars."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from makao_sim.common.words import printable
from makao_sim.play.stats.estimates import Estimate
from makao_sim.report import charts
from makao_sim.report.drawing.canvas import (
    BLUE,
    GREEN,
    GREY,
    INK,
    PERCENT,
    RED,
    SERIES,
    add_legend,
    new_axes,
    shortened,
)
from makao_sim.report.faces import with_suits

TONES = {"plain": BLUE, "good": GREEN, "bad": RED, "unsure": GREY}
WRAPPED_LETTERS_PER_INCH = 13
LINE_INCHES, BAR_INCHES, GAP_INCHES = 0.17, 0.15, 0.13
ROW_INCHES = 0.5
_WHISKER_STYLE = {"ecolor": INK, "capsize": 3, "linewidth": 1}


def _whiskers(estimates: list[Estimate]) -> list[list[float]]:
    return [[e.value - e.low for e in estimates], [e.high - e.value for e in estimates]]


def _over_the_grid(axes: Axes) -> dict[str, Any]:
    """For text that stands on a row, at a share of the width."""
    return {
        "transform": axes.get_yaxis_transform(),
        "va": "bottom",
        "zorder": 5,
        "bbox": {"facecolor": "white", "edgecolor": "none", "pad": 1.5},
    }


def grouped_bars(chart: charts.GroupedBars, width: float) -> Axes:
    """The axis down is in inches, so that a label can take as many lines as it needs."""
    letters = int(width * WRAPPED_LETTERS_PER_INCH)
    labels = [
        textwrap.wrap(with_suits(printable(label)), letters, max_lines=4) for label in chart.labels
    ]
    bars = BAR_INCHES * len(chart.series)
    ends = np.cumsum([GAP_INCHES + LINE_INCHES * len(lines) + bars for lines in labels])
    axes = new_axes(width, ends[-1] + 0.9 + 0.3 * (len(chart.series) > 1))
    for lines, end in zip(labels, ends, strict=True):
        axes.text(0, end - bars - 0.03, "\n".join(lines), **_over_the_grid(axes))
    decimals = int(any(e.half_width < 1 for own in chart.series.values() for e in own))
    for index, (name, estimates) in enumerate(chart.series.items()):
        rows, values = ends - bars + BAR_INCHES * (index + 0.5), [e.value for e in estimates]
        style = _WHISKER_STYLE | {"capsize": 2}
        whiskers = _whiskers(estimates)
        axes.barh(
            rows,
            values,
            0.8 * BAR_INCHES,
            xerr=whiskers,
            color=SERIES[index],
            error_kw=style,
            label=name,
        )
        for row, estimate in zip(rows, estimates, strict=True):
            side = -1 if estimate.value < 0 else 1
            axes.annotate(
                f"{estimate.value:z.{decimals}f}",
                (estimate.low if side < 0 else estimate.high, row),
                (4 * side, 0),
                textcoords="offset points",
                ha="right" if side < 0 else "left",
                va="center_baseline",
                size=8,
            )
    for end, place in zip(ends, chart.references, strict=False):
        axes.plot([place] * 2, [end - bars - 0.02, end + 0.02], color=INK, linestyle="--", lw=1)
    reached = [0, *(end for own in chart.series.values() for e in own for end in (e.low, e.high))]
    left, right = min(reached), max(reached)
    room = 0.6 / width * (right - left) or 1
    axes.axvline(0, color=INK, linewidth=1)
    axes.set_xlim(left - room * (left < 0), right + room)
    axes.set(ylim=(ends[-1] + 0.05, 0), yticks=[], xlabel=chart.axis)
    axes.spines.left.set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    axes.grid(axis="x")
    if len(chart.series) > 1:
        add_legend(axes, width)
    return axes


def named_bars(chart: charts.NamedBars, width: float) -> Axes:
    """Names go above their bars, so that long ones fit."""
    bars = chart.bars if chart.in_order else sorted(chart.bars, key=lambda bar: -bar.estimate.value)
    axes, estimates = new_axes(width, 1.1 + ROW_INCHES * len(bars)), [bar.estimate for bar in bars]
    axes.barh(
        range(len(bars)),
        [estimate.value for estimate in estimates],
        height=0.36,
        xerr=_whiskers(estimates),
        color=[TONES[bar.tone] for bar in bars],
        error_kw=_WHISKER_STYLE,
    )
    above = _over_the_grid(axes)
    for row, bar in enumerate(bars):
        axes.text(0, row - 0.24, shortened(with_suits(bar.name), width - 0.8), **above)
        axes.text(1, row - 0.24, bar.figure, ha="right", weight="bold", **above)
    if chart.two_sided:
        reach = 1.1 * max(max(-estimate.low, estimate.high) for estimate in estimates) or 1
        axes.axvline(0, color=INK, linewidth=1)
        axes.set_xlim(-reach, reach)
    if chart.reference is not None:
        axes.axvline(chart.reference, color=INK, linestyle="--", linewidth=1)
    axes.set(ylim=(len(bars) - 0.55, -0.7), yticks=[], xlabel=chart.axis)
    axes.spines.left.set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(f"{{x:g}}{chart.unit}")
    axes.grid(axis="x")
    return axes


def columns(chart: charts.Columns, width: float) -> Axes:
    axes, places = new_axes(width, 2.7), range(len(chart.estimates))
    axes.bar(
        places,
        [estimate.value for estimate in chart.estimates],
        width=0.6,
        yerr=_whiskers(chart.estimates),
        color=BLUE,
        error_kw=_WHISKER_STYLE,
    )
    axes.axhline(0, color=INK, linewidth=1)
    axes.set(xlabel=chart.across, ylabel=chart.up, xticks=places, xlim=(-0.7, len(places) - 0.3))
    axes.grid(axis="y")
    return axes


def histogram(chart: charts.Histogram, width: float) -> Axes:
    axes, bands = new_axes(width, 3.0), chart.bands[: chart.drawn]
    band_width = bands[0].last - bands[0].first + 1
    centres = [(band.first + band.last) / 2 for band in bands]
    axes.bar(centres, [100 * band.share for band in bands], width=0.9 * band_width, color=BLUE)
    for (name, place), style in zip(chart.marks.items(), ("-", "--"), strict=True):
        axes.axvline(place, color=INK, linestyle=style, linewidth=1, label=f"{name} {place:.0f}")
    beyond = sum(band.share for band in chart.bands[chart.drawn :])
    tail = f" ({beyond:.1%} of games last longer)" if beyond else ""
    axes.set(xlabel=chart.unit.capitalize() + tail, ylabel=f"Games per {band_width} {chart.unit}")
    axes.set_xlim(0, bands[-1].last + 1)
    axes.yaxis.set_major_formatter(PERCENT)
    axes.grid(axis="y")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)
    return axes
