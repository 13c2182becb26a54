"""This module renders a result as one HTML page that needs no other file."""

import base64
import re
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup, escape

from makao_sim.common.words import printable
from makao_sim.engine.cards import CARD_NAMES
from makao_sim.engine.rules.sentences import choice_note, explain
from makao_sim.engine.rules.writing import label
from makao_sim.report import faces
from makao_sim.report.cells import INTERVALS_NOTE
from makao_sim.report.document import Document
from makao_sim.report.result import StudyResult

TEMPLATES = jinja2.PackageLoader(__package__, "templates")
STATIC = Path(__file__).with_name("static")


def scripts() -> dict[str, Path]:
    """Return the card table's scripts, by the names under which they import each other."""
    return {f"makao/{path.name}": path for path in sorted(STATIC.glob("*.js"))}


def _data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _with_code(text: str) -> Markup:
    """Escape a text as HTML, and set what stands between backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def set_up(templates: jinja2.Environment) -> jinja2.Environment:
    """Give a Jinja environment the escaping, filters and globals that our templates need."""
    templates.autoescape, templates.undefined = True, jinja2.StrictUndefined
    templates.finalize = lambda value: printable(value) if type(value) is str else value
    templates.trim_blocks = templates.lstrip_blocks = templates.keep_trailing_newline = True
    templates.filters["cards"] = lambda text: faces.with_cards(printable(text))
    templates.filters["lines"] = lambda text: Markup("\n").join(
        map(printable, text.expandtabs(1).split("\n"))
    )
    templates.filters["plain"] = msgspec.to_builtins
    templates.globals |= {
        "with_code": _with_code,
        "face": faces.face,
        "faces": faces.faces,
        "card_style": faces.STYLE,
        "card_names": CARD_NAMES,
        "intervals_note": INTERVALS_NOTE,
    }
    return templates


def render_page(result: StudyResult, document: Document) -> str:
    """Return the whole text of report.html, with its plots inline."""
    # matplotlib takes a second to import, which the coach is spared.
    from makao_sim.report import plots

    def images(width: float) -> dict[str, str]:
        """Draw each chart at this width, as a data URL by the key of its section."""
        return {
            name: _data_url("image/svg+xml", plots.image_bytes(figure, "svg"))
            for name, figure in plots.figures(document, width, titled=False).items()
        }

    page = set_up(jinja2.Environment(loader=TEMPLATES)).get_template("page.html")
    return page.render(
        result=result,
        document=document,
        felt_style=Markup((STATIC / "felt.css").read_text("utf-8")),
        imports={n: _data_url("text/javascript", p.read_bytes()) for n, p in scripts().items()},
        wide=images(plots.WIDE),
        narrow=images(plots.NARROW),
        rules=explain(result.rules),
        rules_label=label(result.rules),
        choice_note=choice_note(result.rules),
    )
