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
from makao_sim.report.drawing.canvas import FAINT, LETTERS_PER_INCH, WIDE, house_style

CAPTION_LETTERS_PER_INCH, CAPTION_INCHES = 15, 0.15
_DRAW: dict[type, Callable[[Any, float], Axes]] = {
    charts.NamedBars: bars.named_bars,
    charts.GroupedBars: bars.grouped_bars,
    charts.Lines: curves.lines,
    charts.Columns: bars.columns,
    charts.Histogram: bars.histogram,
    charts.HeatMap: grids.heat_map,
    charts.CurveChart: curves.curve,
}


def _add_a_caption(figure: Figure, caption: str, width: float) -> None:
    lines = textwrap.wrap(caption, int(width * CAPTION_LETTERS_PER_INCH), max_lines=3)
    room, height = CAPTION_INCHES * len(lines) + 0.05, figure.get_figheight()
    figure.set_figheight(height + room)
    figure.set_layout_engine(
        "constrained", rect=(0, room / (height + room), 1, height / (height + room))
    )
    if figure.legends:
        # The layout leaves room only for a legend at the very edge, so we fix it first.
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        figure.legends[0].set_bbox_to_anchor((0, room / (height + room), 1, 1))
    figure.text(0.01, 0.05 / (height + room), "\n".join(lines), size=8, color=FAINT)


def figure_of(
    section: Section, width: float = WIDE, titled: bool = True, basis: str = ""
) -> Figure:
    """Draw a section's chart. One that is `titled` can stand alone, and says what was played."""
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
        if titled and (caption := section.caption or basis):
            _add_a_caption(axes.figure, printable(caption), width)
    return axes.figure


def figures(document: Document, width: float = WIDE, titled: bool = True) -> dict[str, Figure]:
    basis = f"From {document.basis}."
    return {each.key: figure_of(each, width, titled, basis) for each in document.charted}
