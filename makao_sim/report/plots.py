"""The charts of a document as matplotlib figures."""

import textwrap
from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from makao_sim.common.words import printable
from makao_sim.report import charts
from makao_sim.report.document import Document, Section
from makao_sim.report.drawing import bars, curves, grids
from makao_sim.report.drawing.canvas import LETTERS_PER_INCH, WIDE, house_style

_DRAW: dict[type, Callable[[Any, float], Axes]] = {
    charts.NamedBars: bars.named_bars,
    charts.GroupedBars: bars.grouped_bars,
    charts.Lines: curves.lines,
    charts.Columns: bars.columns,
    charts.Histogram: bars.histogram,
    charts.HeatMap: grids.heat_map,
    charts.CurveChart: curves.curve,
}


def figure_of(section: Section, width: float = WIDE, titled: bool = True) -> Figure:
    chart = section.chart
    assert chart
    with house_style():
        axes = _DRAW[type(chart)](chart, width)
        if titled:
            title = printable(chart.title)
            if not isinstance(chart, charts.Histogram | charts.HeatMap):
                title += ", with 95% intervals"
            axes.set_title(textwrap.fill(title, int(width * LETTERS_PER_INCH) - 14, max_lines=3))
    assert isinstance(axes.figure, Figure)
    return axes.figure


def figures(document: Document, width: float = WIDE, titled: bool = True) -> dict[str, Figure]:
    return {section.key: figure_of(section, width, titled) for section in document.charted}
