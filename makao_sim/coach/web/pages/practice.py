"""This module serves the screens Practice and Progress: puzzles, and the figures over games."""

import hashlib
import itertools
from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from makao_sim.coach.board import Board, Button, Note
from makao_sim.coach.coach import coach
from makao_sim.coach.games import StoredGame
from makao_sim.coach.table import WHOLE_PLAN
from makao_sim.coach.tutor import Tutor
from makao_sim.coach.web.pages import reply, tapped, waiting
from makao_sim.coach.web.pages.review import READY_WITHIN_SECONDS, reviewed, views_before
from makao_sim.engine.rules.presets import differences
from makao_sim.session.session import Session
from makao_sim.sim.lineup import quoted_command
from makao_sim.studies.base.goals import GOALS
from makao_sim.studies.coaching.appraisal import unit_of_loss
from makao_sim.studies.coaching.decisions import Decision
from makao_sim.studies.coaching.progress import (
    MISTAKES,
    games_section,
    mistakes_section,
    progress_in_words,
    progress_over,
)
from makao_sim.studies.coaching.reasons import loss_in_words
from makao_sim.studies.review import ReviewResult

pages = Blueprint("practice", __name__)
MOST_GAMES = 30  # Only the latest are reviewed.
MOST_PUZZLES = 1000  # Each step has so many.


class OwnPuzzle(NamedTuple):
    """This puzzle is a costly decision from one of the person's own games."""

    game: int
    decision: Decision
    is_solved: bool

    @property
    def address(self) -> str:
        """Return the URL at which it can be tried again."""
        return url_for("practice.mistake", game=self.game, step=self.decision.step)


def _reviewed_games() -> list[tuple[StoredGame, ReviewResult]]:
    """Return the finished games at today's table with their reviews, the oldest first.

    All are judged at today's stage, so that they can be compared. Until they are ready, it answers
    with a waiting page.
    """
    running, table = coach(), coach().table
    newest_first = (
        game
        for game in running.games.all()[0]
        if all(game.record.places) and game.players == table.players
        if not differences(game.record.rules, table.rules) and not game.fault
    )
    games = [*itertools.islice(newest_first, MOST_GAMES)][::-1]
    tutor = running.tutor()
    results = [*filter(None, running.reviews.of([(g, tutor) for g in games], READY_WITHIN_SECONDS))]
    if len(results) < len(games):
        abort(waiting(f"Reviewing your games: {len(results)} of {len(games)} are done"))
    return [*zip(games, results, strict=True)]


def _own_puzzles() -> list[OwnPuzzle]:
    """List the person's mistakes: the unsolved first, and of those the costliest."""
    solved = coach().remembered.solved
    puzzles = [
        OwnPuzzle(game.number, each, game.puzzle_name(each.step) in solved)
        for game, result in _reviewed_games()
        for each in result.decisions
        if each.is_costly
    ]
    return sorted(puzzles, key=lambda each: (each.is_solved, -each.decision.loss.value))


def _name_prefix(tutor: Tutor, step: int) -> str:
    """Return what the stored names of this step's puzzles begin with."""
    table = coach().answers.folder_of(tutor.table).name
    return f"{hashlib.sha256(f'{table} {tutor.strategy}'.encode()).hexdigest()[:8]}/{step}/"


def _solved(tutor: Tutor, step: int) -> list[int]:
    """List the numbers of this step's puzzles that are solved."""
    start, names = _name_prefix(tutor, step), {*coach().remembered.solved}
    return [number for number in range(1, MOST_PUZZLES + 1) if f"{start}{number}" in names]


@pages.get("/practice")
def puzzles() -> ResponseReturnValue:
    """Show the list of puzzles: the person's own mistakes, and the steps of the plan."""
    tutor = coach().tutor(stage=WHOLE_PLAN)
    return render_template(
        "practice.html",
        tutor=tutor,
        solved={step.number: _solved(tutor, step.number) for step in tutor.steps},
        puzzles=_own_puzzles(),
        kinds=MISTAKES,
        loss_in_words=loss_in_words,
    )


@pages.get("/practice/next")
def next_mistake() -> ResponseReturnValue:
    """Go to the costliest unsolved mistake, or to the list if none is left."""
    unsolved = (each.address for each in _own_puzzles() if not each.is_solved)
    return redirect(next(unsolved, url_for(".puzzles")))


@pages.route("/practice/game/<int:game>/<int:step>", methods=["GET", "POST"])
def mistake(game: int, step: int) -> ResponseReturnValue:
    """Let the person try a mistake's position again, and judge the turn that they tap."""
    stored, tutor, result = reviewed(game)
    made = next((e for e in result.decisions if e.step == step and e.is_costly), None)
    if not made:
        abort(404, "No mistake was found at that point of the game.")
    view, rules = views_before(stored, [step])[step], stored.record.rules
    if request.method == "GET":
        return render_template("game.html", screen="Practice", rules=rules)
    board = Board(Session(view, rules, stored.record.sheet), tapped().turn)
    if not board.is_whole:
        return reply(board.screen())
    is_right = tutor.accepts(view, board.moves, made)
    again = [Button("Try again", do="undo")]
    return reply(
        board.screen(
            Note("good" if is_right else "warning", "Yes" if is_right else "No", [], again)
        )
    )


@pages.get("/progress")
def progress() -> ResponseReturnValue:
    """Show what the person's decisions gave up, game by game and by kind of mistake."""
    reviews, tutor = _reviewed_games(), coach().tutor()
    games, goal = [game for game, _ in reviews], tutor.table.goal
    files = [str(game.path) for game in games]
    unit = unit_of_loss(GOALS[goal], tutor.table.rules)
    summary = progress_over(files, [result.decisions for _, result in reviews], unit)
    options = [word for name, value in tutor.options.items() for word in (f"--{name}", str(value))]
    return render_template(
        "progress.html",
        games=games,
        progress=summary,
        sentences=progress_in_words(summary, goal),
        by_game=games_section(summary, goal),
        by_kind=mistakes_section(summary, goal),
        command=quoted_command("review", files, options),
        tutor=tutor,
    )
