"""Charts of lines, with a band for the intervals."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator

from makao_sim.common.words import printable
from makao_sim.play.stats.estimates import Estimate
from makao_sim.report import charts
from makao_sim.report.drawing.canvas import BLUE, INK, PERCENT, SERIES, add_legend, new_axes


def _band(axes: Axes, places: list[float], estimates: list[Estimate], **line: Any) -> None:
    value, low, high = np.array([(e.value, e.low, e.high) for e in estimates]).T
    axes.fill_between(places, low, high, color=line["color"], alpha=0.2, linewidth=0)
    axes.plot(places, value, marker="o", markersize=3.5, **line)


def lines(chart: charts.Lines, width: float) -> Axes:
    axes = new_axes(width, 3.4)
    for colour, (name, series) in zip(SERIES, chart.series.items(), strict=False):
        _band(axes, [*series], [*series.values()], color=colour, label=name)
    axes.axhline(0, color=INK, linewidth=1)
    axes.set(xlabel=printable(chart.across), ylabel=chart.up)
    are_whole = all(float(x).is_integer() for series in chart.series.values() for x in series)
    axes.xaxis.set_major_locator(
        MaxNLocator("auto", steps=[1, 2, 5, 10], integer=are_whole, min_n_ticks=1)
    )
    axes.grid(axis="y")
    if any(chart.series):
        add_legend(axes, width)
    return axes


def curve(chart: charts.CurveChart, width: float) -> Axes:
    axes = new_axes(width, 3.0)
    _band(axes, [*chart.games], [rate.rescaled(0, 100) for rate in chart.rates], color=BLUE)
    axes.axhline(100 * chart.even_share, color=INK, linestyle="--", linewidth=1)
    axes.set(xlabel="Games of practice", ylabel="Wins (dashed: even)")
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PERCENT)
    axes.grid(axis="y")
    return axes
