"""This module serves the review of a finished game."""

import numpy as np
from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from makao_sim.coach.coach import coach
from makao_sim.coach.games import StoredGame
from makao_sim.coach.tutor import Tutor
from makao_sim.coach.web.pages import waiting
from makao_sim.coach.web.pages.play import existing
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.state import State
from makao_sim.report.scenes import html
from makao_sim.sim.records import retraced
from makao_sim.studies.documents import document_of
from makao_sim.studies.review import ReviewResult

pages = Blueprint("review", __name__, url_prefix="/review")
READY_WITHIN_SECONDS = 1.5


def reviewed(number: int) -> tuple[StoredGame, Tutor, ReviewResult]:
    """Return a game with its tutor and review, or answer with a waiting page.

    A review shows every hand, so a game that is still being played is sent back to its table.
    """
    game = coach().games.saved(existing(number))
    if not (game.record.notes or all(game.record.places)):
        abort(redirect(url_for("play.game", number=number)))
    tutor = coach().tutor_for(game.record)
    [result] = coach().reviews.of([(game, tutor)], READY_WITHIN_SECONDS)
    if not result:
        abort(waiting("Reviewing your game"))
    return game, tutor, result


def views_before(game: StoredGame, steps: list[int]) -> dict[int, State]:
    """Return what the player to move saw before each of these steps."""
    states = retraced(game.record).states.view(np.recarray)
    return {step: seat_view(states[step]) for step in steps}


@pages.get("/<int:number>")
def show(number: int) -> ResponseReturnValue:
    """Show a game to step through, with a link from each mistake to its puzzle."""
    game, tutor, result = reviewed(number)
    mistakes = {each.step: each for each in result.decisions if each.is_costly}
    document, views = document_of(result), views_before(game, [*mistakes])

    assert document.walkthrough
    for frame in document.walkthrough.frames:
        if frame.is_costly:
            frame.why += map(html, tutor.beside_the_plan(views[frame.step], mistakes[frame.step]))
            frame.link = url_for("practice.mistake", game=number, step=frame.step)
    return render_template("review.html", game=game, result=result, document=document, tutor=tutor)
