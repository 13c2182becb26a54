"""This module makes the Flask application, with the checks and headers that all pages share."""

import secrets
from collections.abc import Sequence

import jinja2
from flask import Blueprint, Flask, Response, g, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, SecurityError

from makao_sim.coach.coach import Coach, coach
from makao_sim.coach.web.access import TokenCheck, refuse_other_sites
from makao_sim.coach.web.pages import (
    answer,
    follow,
    phone,
    play,
    practice,
    progress,
    review,
    table,
    waiting,
)
from makao_sim.coach.web.rule_form import rules_in_words
from makao_sim.common.errors import InputError, OutsideError
from makao_sim.common.words import counted, ordinal
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.rules.sentences import question_on, sentences_on
from makao_sim.engine.rules.settings import Topic
from makao_sim.report import faces
from makao_sim.report.page import STATIC, TEMPLATES, scripts, set_up

LOOPBACK = "127.0.0.1"
MOST_BYTES = 100_000  # This limits a request's body.
READY_WITHIN_SECONDS = 0.3
_NEED_THE_ENGINE = ("play", "review", "practice", "progress", "follow")
_POLICY = (
    "default-src 'none'; script-src 'self' 'nonce-{}'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; "
    "base-uri 'none'"
)


def _choose_a_nonce() -> None:
    """Give this request the random value that lets its page's inline scripts run."""
    g.nonce = secrets.token_urlsafe()


def _wait_for_the_engine() -> ResponseReturnValue | None:
    """Return a waiting page if this request needs kernels that are still compiling."""
    if request.blueprint not in _NEED_THE_ENGINE:
        return None
    if coach().is_ready.wait(READY_WITHIN_SECONDS if request.method == "GET" else None):
        return None
    return waiting("Getting the game ready. The first time, that takes up to a minute")


def _with_headers(response: Response) -> Response:
    """Add the headers for security and against caching to a response."""
    response.headers["Content-Security-Policy"] = _POLICY.format(g.get("nonce", ""))
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if not response.cache_control.no_cache:
        response.cache_control.no_store = True  # Back must show a game as it is now.
    return response


def _error_page(error: Exception) -> ResponseReturnValue:
    """Turn an error into a page with its message and a fitting status."""
    if isinstance(error, SecurityError):  # No page can be made for a foreign host.
        return "Use an address that the coach printed.", 400, {"Content-Type": "text/plain"}
    if isinstance(error, RequestEntityTooLarge):
        error.description = f"That is over the limit of {MOST_BYTES // 1000} kB."
    message, status = str(error), 400 if isinstance(error, InputError) else 507
    if isinstance(error, HTTPException):
        message, status = error.description or "", error.code or 400
    if request.is_json:  # The card table shows it where the person is looking.
        return {"error": message}, status
    return render_template("error.html", message=message), status


def _rules_by_topic(rules: Rules) -> dict[str, list[str]]:
    """Give the rules as questions with their answers, without the topics that they lack."""
    answers = {question_on(topic, rules): [*sentences_on(topic, rules)] for topic in Topic}
    return {question: sentences for question, sentences in answers.items() if sentences}


def new_app(running: Coach, home_hosts: Sequence[str] = ()) -> Flask:
    """Make the application that serves a running coach, on loopback and at these hosts."""
    app = Flask(__package__)
    app.extensions["coach"] = running
    app.config.update(
        HOME_HOSTS=home_hosts,
        TRUSTED_HOSTS=[LOOPBACK, "localhost", *home_hosts],
        MAX_CONTENT_LENGTH=MOST_BYTES,
    )
    templates = set_up(app.jinja_env)
    templates.loader = jinja2.ChoiceLoader([jinja2.PackageLoader(__package__), TEMPLATES])
    templates.globals |= {
        "coach": running,
        "rules_in_words": rules_in_words,
        "spoken": faces.spoken,
        "ordinal": ordinal,
        "counted": counted,
        "rules_by_topic": _rules_by_topic,
        "imports": lambda: {
            n: url_for("felt.static", filename=p.name) for n, p in scripts().items()
        },
    }
    for step in (
        _choose_a_nonce,
        TokenCheck(running.folder),
        refuse_other_sites,
        _wait_for_the_engine,
    ):
        app.before_request(step)
    app.after_request(_with_headers)
    for kind in (HTTPException, InputError, OutsideError):
        app.register_error_handler(kind, _error_page)
    for page in (table, answer, play, review, practice, progress, follow, phone):
        app.register_blueprint(page.pages)
    app.register_blueprint(Blueprint("felt", __name__, STATIC, "/felt"))
    return app
