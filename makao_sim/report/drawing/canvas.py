"""The look that all plots share. They are made without pyplot, so they need no display."""

import contextlib
import io
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from makao_sim.common.words import printable

WIDE, NARROW = 7.2, 3.8  # inches
INK, FAINT, BLUE, GREY = "#1f2933", "#52606d", "#2f6f9f", "#8895a2"
GREEN, RED = "#1b7f5c", "#c4492f"
# For series, in an order that stays distinct with any kind of colour vision.
SERIES = (BLUE, "#e69f00", "#5a2a82", "#56b4e9", "#8c510a", "#cc79a7", "#009e73", GREY, INK)
_LETTERS_BESIDE_A_LABEL = 5  # in a legend, for its mark and the gap
LETTERS_PER_INCH = 11
PNG_DPI = 160

PERCENT = "{x:g}%"
_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # A name with dollar signs is not a formula.
    "font.size": 9.5,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6eaee",
    "legend.frameon": False,
    "svg.hashsalt": "makao-sim",  # The same result gives the same file.
}


class Plot(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        return image_bytes(self, "png")


@contextlib.contextmanager
def house_style() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def new_axes(width: float, height: float) -> Axes:
    return Plot(figsize=(width, height), layout="constrained").add_subplot()


def shortened(name: str, inches: float) -> str:
    text, half = printable(name), int(inches * LETTERS_PER_INCH) // 2 - 1
    return text if len(text) <= 2 * half + 1 else f"{text[:half]}…{text[-half:]}"


def add_legend(axes: Axes, width: float) -> None:
    assert isinstance(axes.figure, Figure)
    longest = max(map(len, axes.get_legend_handles_labels()[1]), default=0)
    room = int(width * LETTERS_PER_INCH) // (longest + _LETTERS_BESIDE_A_LABEL)
    columns = max(min(room, 5 if width == WIDE else 3), 1)
    axes.figure.legend(loc="outside lower center", ncols=columns, columnspacing=1)


def _with_a_palette(png: io.BytesIO) -> bytes:
    """A plot has few colours, and this makes its file a third of the size."""
    smaller = io.BytesIO()
    with Image.open(png) as image:
        image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(smaller, "png")
    return smaller.getvalue()


def image_bytes(figure: Figure, kind: str, letters_as_text: bool = False) -> bytes:
    """Render a figure as a PNG or an SVG.

    Letters that stay text make an SVG small and easy to edit, but need the reader's fonts.
    """
    image = io.BytesIO()
    undated = {"Date": None} if kind == "svg" else None
    fonts = {"svg.fonttype": "none" if letters_as_text else "path"}
    with house_style(), matplotlib.style.context(fonts):
        figure.savefig(image, format=kind, dpi=PNG_DPI, metadata=undated)
    return _with_a_palette(image) if kind == "png" else image.getvalue()
