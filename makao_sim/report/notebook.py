"""Results and replayed games as a notebook shows them."""

import base64

from markupsafe import Markup

from makao_sim.common.words import printable
from makao_sim.play.records import Replay
from makao_sim.questions.core.result import Result
from makao_sim.report import plots
from makao_sim.report.document import Document, PlanSheet, Said
from makao_sim.report.drawing import canvas
from makao_sim.report.faces import faces, for_a_notebook, html_table
from makao_sim.report.words.narration import TURN_TITLES, closing, opening, turns_of

PIXELS_PER_INCH = 90


def _tagged(tag: str, *texts: str) -> Markup:
    """An element for each."""
    return Markup().join(Markup("<{0}>{1}</{0}>").format(tag, printable(text)) for text in texts)


def _said(sentences: list[Said]) -> Markup:
    return Markup().join(
        Markup("<p>{}<br>{}</p>").format(printable(each.text), _tagged("code", each.command))
        for each in sentences
    )


def _plan(plan: PlanSheet) -> Markup:
    steps = _tagged("li", *(step.text for step in plan.steps))
    lead = _tagged("p", " ".join([f"{plan.title}.", *plan.notes]))
    closing = _tagged("p", plan.closing)
    return Markup("{}<ol>{}</ol>{}{}").format(lead, steps, closing, _said(plan.stages))


def _plots(document: Document, most: int | None) -> Markup:
    images = [
        Markup('<img src="data:image/png;base64,{}" width="{}" alt="{}">').format(
            base64.b64encode(canvas.image_bytes(plots.figure_of(section), "png")).decode(),
            round(canvas.WIDE * PIXELS_PER_INCH),
            printable(f"{section.title}: a chart"),
        )
        + Markup("<p>{}</p>").format(_tagged("small", section.lead))
        for section in document.charted[:most]
    ]
    return Markup().join(images)


def result_html(result: Result, document: Document, full: bool) -> str:
    """Its finding and first plot, or if `full` all its plans and plots."""
    most = None if full else 1
    short = document.opening
    plans = [size.plan for size in short.sizes[:most] if size.plan] if short else []
    finding = Markup("<p>{}</p>").format(_tagged("b", result.finding))
    parts = [
        _said(short.sentences) + _tagged("p", short.caveat) if short else finding,
        *map(_plan, plans),
        _plots(document, most),
        Markup("<p>{}</p>").format(_tagged("small", f"{document.basis}.")),
    ]
    return for_a_notebook(Markup().join(parts))


def replay_html(replay: Replay) -> str:
    rows = [
        (
            *map(str, (turn.number, turn.seat)),
            faces([turn.top]) + " " + ", ".join(turn.pending),
            faces(turn.hand, turn.moves),
            turn.plays,
            str(turn.first_step),
        )
        for turn in turns_of(replay)
    ]
    table = html_table(rows, [*TURN_TITLES, "Step"])
    ending = str(replay.fault).splitlines() if replay.fault else closing(replay)
    return for_a_notebook(_tagged("div", *opening(replay)) + table + _tagged("div", *ending))
