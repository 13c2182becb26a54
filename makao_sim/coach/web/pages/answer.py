"""This module serves the screen Plan, which shows the result of `hold` for the table.

An address may say in `of` which table it means, so that an old tab neither shows nor starts nor
stops the work for another.
"""

import threading

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from makao_sim.coach.coach import coach
from makao_sim.coach.table import TableChoice
from makao_sim.report.document import Document
from makao_sim.studies.documents import document_of
from makao_sim.studies.hold.result import HoldResult

pages = Blueprint("answer", __name__, url_prefix="/answer")
_DRAWING = threading.Lock()  # matplotlib draws on one thread at a time.


def _key_of(table: TableChoice) -> str:
    return coach().answers.folder_of(table).name


def _is_about(table: TableChoice) -> bool:
    """Say whether the request means this table, as one does that names none."""
    return request.args.get("of") in (None, _key_of(table))


def _document_of(result: HoldResult, table: TableChoice) -> Document:
    """Return what is shown of a result, under the name that the table's rules have now."""
    return document_of(replace(result, rules=table.rules))


@pages.get("")
def show() -> ResponseReturnValue:
    """Show the table's plan, or else how far the work on it has come."""
    answers, table = coach().answers, coach().table
    if not _is_about(table):
        return render_template("answer.html", table=table, is_outdated=True)
    work, key = answers.work_on(table), _key_of(table)
    goes_on = bool(work and work.goes_on)  # Asked first, since it may end at any moment.
    result = answers.result(table)
    document = _document_of(result, table) if result else None
    if goes_on and "of" not in request.args:  # The page will ask again at its own address.
        return redirect(url_for(".show", of=key))
    charts = {
        size: {
            section.key: url_for(".chart", size=size, name=section.key, of=key)
            for section in (document.charted if document else ())
        }
        for size in ("wide", "narrow")
    }
    return render_template(
        "answer.html",
        table=table,
        is_outdated=False,
        key=key,
        work=work,
        goes_on=goes_on,
        result=result,
        document=document,
        has_details=bool(answers.detailed(table)),
        **charts,
    )


@pages.get("/<any(wide, narrow):size>/<name>.svg")
def chart(size: str, name: str) -> ResponseReturnValue:
    """Draw a chart of the details. That takes a second, for which the plan does not wait."""
    from makao_sim.report import plots

    table = coach().table
    result = coach().answers.result(table) if _is_about(table) else None
    sections = _document_of(result, table).charted if result else []
    section = next((each for each in sections if each.key == name), None) or abort(404)
    with _DRAWING:
        figure = plots.figure_of(
            section, plots.WIDE if size == "wide" else plots.NARROW, titled=False
        )
        return plots.image_bytes(figure, "svg"), {"Content-Type": "image/svg+xml"}


def _back() -> ResponseReturnValue:
    """Lead back to the page that asked, at the details if they were asked for."""
    of, details = request.args.get("of"), request.args.get("details")
    return redirect(url_for(".show", of=of, details=details, _anchor=details and "details"), 303)


@pages.post("")
def start() -> ResponseReturnValue:
    """Start working out the table's plan, or its details."""
    with coach().lock:
        if _is_about(coach().table):
            coach().answers.start(coach().table, is_brief="details" not in request.args)
    return _back()


@pages.post("/cancel")
def cancel() -> ResponseReturnValue:
    """Stop the work on the table's plan."""
    with coach().lock:
        if _is_about(coach().table):
            coach().answers.cancel()
    return _back()
