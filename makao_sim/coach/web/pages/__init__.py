"""This package has a module for each screen of the coach."""

import msgspec
from flask import Response, abort, make_response, render_template, request

from makao_sim.coach.board import Screen, Tap


def waiting(what: str) -> Response:
    """Make a page that says what is being done, and asks again until that is over."""
    return make_response(render_template("waiting.html", what=what))


def tapped() -> Tap:
    """Read the tap that the card table's script has sent."""
    try:
        return msgspec.json.decode(request.get_data(), type=Tap)
    except (msgspec.DecodeError, RecursionError):
        abort(400, "This page is out of date. Load it again.")


def reply(screen: Screen, status: int = 200) -> Response:
    """Send a screen to the card table's script."""
    return Response(msgspec.json.encode(screen), status, mimetype="application/json")
