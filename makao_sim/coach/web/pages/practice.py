"""This module serves the screen Practice: what there is to practise, a set, and one puzzle."""

import re
import zlib
from collections.abc import Callable
from typing import Literal, NamedTuple

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from makao_sim.coach.board import Board, Button, Note, Offer
from makao_sim.coach.coach import coach
from makao_sim.coach.drills import Verdict, can_be_drilled
from makao_sim.coach.practice import (
    EVERY_MISTAKE,
    Steps,
    by_kind,
    leave_out,
    mistakes_in,
    next_of,
    note_a_try,
    reviewed_games,
)
from makao_sim.coach.table import PuzzleSet
from makao_sim.coach.tutor import Moves
from makao_sim.coach.web.pages import reply, tapped
from makao_sim.coach.web.pages.review import reviewed, views_before
from makao_sim.common.errors import InputError
from makao_sim.common.words import capitalised
from makao_sim.engine.moves import parse_turn
from makao_sim.report.narration import turn_from
from makao_sim.report.scenes import html
from makao_sim.session.session import Session
from makao_sim.studies.coaching.appraisal import as_candidate
from makao_sim.studies.coaching.progress import MISTAKES
from makao_sim.studies.coaching.reasons import judgement, loss_in_words, why_better

pages = Blueprint("practice", __name__, url_prefix="/practice")
_OF_A_GAME = re.compile(r"game-([0-9]{4,9})/\w+/([0-9]{1,9})")
_OF_A_STEP = re.compile(r"\w+/([0-9]{1,9})/([0-9]{1,9})")


class Puzzle(NamedTuple):
    """A puzzle is a position, with what it asks and the means to judge a turn there."""

    name: str
    session: Session
    task: str
    verdict: Callable[[Moves], Verdict]
    answer: Callable[[], list[str]]


def _mistake(game: int, step: int) -> Puzzle | None:
    """Make the puzzle of a mistake, if one was found at this step of the game."""
    stored, tutor, result = reviewed(game)
    if not (made := next((e for e in result.decisions if e.step == step and e.is_costly), None)):
        return None
    view, rules = views_before(stored, [step])[step], stored.record.rules
    best, played = parse_turn(made.best), parse_turn(made.move)
    in_the_game = f"In the game, {turn_from(view, played, rules)} cost "
    in_the_game += f"{loss_in_words(made, tutor.table.goal)}."

    def answer() -> list[str]:
        return [judgement(made, view, rules), in_the_game]

    def verdict(turn: Moves) -> Verdict:
        is_right = tutor.accepts(view, turn, made)
        outcome, *known = (as_candidate(view, each).outcome for each in (turn, best, played))
        if outcome in known:
            return Verdict(is_right, answer())
        if is_right:
            as_good = f"That is about as good as {turn_from(view, best, rules)}."
            why = why_better(view, turn, played, rules) or [judgement(made, view, rules)]
            return Verdict(True, [as_good, *why[:2]])
        worse = f"{capitalised(turn_from(view, turn, rules))} does not do well enough."
        return Verdict(False, why_better(view, best, turn, rules) or [worse, *answer()[:1]])

    session = Session(view, rules, stored.record.sheet)
    session.names = stored.record.names or ()
    task = f"Game {game}, turn {made.turn}: find a better turn than you did."
    return Puzzle(stored.puzzle_name(step), session, task, verdict, answer)


def _drill(number_of_the_step: str, number: int) -> Puzzle | None:
    """Make a puzzle for a step of today's plan, if there is one with this number."""
    steps = Steps(coach())
    if not ((step := steps.numbered(number_of_the_step)) and (drill := steps.drill(step, number))):
        return None
    name, task = steps.name(step, number), f"Step {step.number}: {step.text}"
    return Puzzle(name, drill.session, task, drill.verdict, lambda: drill.answer)


def _named(name: str) -> Puzzle | None:
    """Make the puzzle with a stored name, unless its game or its plan is gone."""
    puzzle = None
    if parts := _OF_A_GAME.fullmatch(name):
        try:
            is_there = coach().games.saved(int(parts[1])).puzzle_name(int(parts[2])) == name
        except InputError:
            return None
        puzzle = _mistake(int(parts[1]), int(parts[2])) if is_there else None
    elif parts := _OF_A_STEP.fullmatch(name):
        puzzle = _drill(parts[1], int(parts[2]))
    return puzzle if puzzle and puzzle.name == name else None


def _title(topic: str) -> str:
    """Name the topic of a set."""
    kinds = {str(kind): words for kind, words in MISTAKES.items()}
    return f"Step {topic}" if topic.isdecimal() else kinds.get(topic, "Your own mistakes")


def _at_the_table(puzzle: Puzzle, onward: Button, place: int = 0) -> ResponseReturnValue:
    """Show a puzzle, or answer a tap at it. It has a `place` from 1 if it is in the set."""
    if request.method == "GET":
        return render_template(
            "puzzle.html", rules=puzzle.session.rules, tutor=Steps(coach()).tutor
        )
    # A tab keeps its half-laid turn by its address, at which a later set has another puzzle.
    tap, at = tapped(), zlib.crc32(puzzle.name.encode())
    is_shown = tap.do == "show" and tap.at == at
    moves = [move for move in tap.turn if not move.is_a_cheat and tap.at == at and not is_shown]
    board = Board(puzzle.session, moves)
    screen = board.screen()
    if is_shown or board.is_whole:
        is_right, lines = (False, puzzle.answer()) if is_shown else puzzle.verdict(board.moves)
        note_a_try(coach(), puzzle.name, is_right, bool(place))
        title = "Right!" if is_right else "The answer" if is_shown else "Not quite"
        again = [] if is_right else [Button("Try it" if is_shown else "Try again", do="look")]
        tone: Literal["good", "plain", "warning"] = (
            "good" if is_right else "plain" if is_shown else "warning"
        )
        screen.note = Note(tone, title, [*map(html, lines)], [onward, *again])
        screen.moves, screen.offer = [], Offer()
        if not is_right:  # The verdict speaks of the cards as they were.
            screen.scene = Board(puzzle.session).scene
    else:
        has_been_tried = place and puzzle.name in coach().remembered.puzzle_set.results
        screen.aside = [html(puzzle.task)]
        screen.side_button = onward if has_been_tried else Button("Show me", do="show")
    remembered = coach().remembered
    streak = f" · {remembered.streak} in a row" if remembered.streak > 1 else ""
    of_the_set = f"{place} of {len(remembered.puzzle_set.puzzles)}{streak}"
    screen.at, screen.scene.heading = at, of_the_set if place else "Puzzle"
    return reply(screen)


@pages.get("")
def puzzles() -> ResponseReturnValue:
    """Show what there is to practise: the person's own mistakes, and the steps of the plan."""
    games, steps = reviewed_games(coach()), Steps(coach())
    mistakes = mistakes_in(games)
    return render_template(
        "practice.html",
        games=games,
        mistakes=mistakes,
        kinds=by_kind(mistakes, coach().remembered.solved),
        steps=steps,
        can_be_drilled=can_be_drilled,
        title=_title,
    )


@pages.post("/set")
def begin() -> ResponseReturnValue:
    """Begin a set on the topic that was chosen."""
    running, topic, steps = coach(), request.form.get("topic", EVERY_MISTAKE), Steps(coach())
    if step := steps.numbered(topic):
        names = steps.next_of(step)
        none = "This step is so seldom needed that no puzzle was found for it."
    else:
        names = next_of(mistakes_in(reviewed_games(running)), topic, running.remembered)
        none = "There are no such puzzles at this table now. Choose others under Practice."
    if not names:
        abort(404, none)
    running.remember(puzzle_set=PuzzleSet(topic, tuple(names)))
    return redirect(url_for(".go_on"), 303)


@pages.get("/set")
def go_on() -> ResponseReturnValue:
    """Go to the first puzzle of the set that has not been tried, or else show how the set went."""
    chosen, steps = coach().remembered.puzzle_set, Steps(coach())
    if not chosen.puzzles:
        return redirect(url_for(".puzzles"))
    if chosen.next_place:
        return redirect(url_for(".in_the_set", place=chosen.next_place))
    following = steps.numbered(str(int(chosen.topic) + 1)) if steps.numbered(chosen.topic) else None
    return render_template(
        "set.html",
        chosen=chosen,
        title=_title(chosen.topic),
        step=steps.numbered(chosen.topic),
        following=following if following and can_be_drilled(following) else None,
    )


@pages.route("/set/<int:place>", methods=["GET", "POST"])
def in_the_set(place: int) -> ResponseReturnValue:
    """Serve the puzzle at this place in the set. If it is gone, all such are left out."""
    chosen = coach().remembered.puzzle_set
    name = chosen.puzzles[place - 1] if 1 <= place <= len(chosen.puzzles) else ""
    if puzzle := _named(name):
        is_the_last = {*chosen.puzzles} <= {*chosen.results, name}
        onward = Button("Finish" if is_the_last else "Next", link=url_for(".go_on"), is_main=True)
        return _at_the_table(puzzle, onward, place)
    if request.method == "POST":
        abort(404, "This puzzle is gone, since its game or its plan is. Load the page again.")
    leave_out(coach(), [each for each in chosen.puzzles if not _named(each)])
    return redirect(url_for(".go_on"))


@pages.route("/game/<int:game>/<int:step>", methods=["GET", "POST"])
def mistake(game: int, step: int) -> ResponseReturnValue:
    """Serve one mistake by itself, and lead back to its review or to the list that linked to it."""
    if not (puzzle := _mistake(game, step)):
        abort(404, "No mistake was found at that point of the game.")
    review = url_for("review.show", number=game, _anchor=f"step-{step}")
    onward = Button("Back to the review", link=review, is_main=True)
    return _at_the_table(puzzle, _back_to_the_list() if "listed" in request.args else onward)


@pages.route("/step/<int:step>/<int:number>", methods=["GET", "POST"])
def plan_step(step: int, number: int) -> ResponseReturnValue:
    """Serve one puzzle for a step by itself."""
    if not (puzzle := _drill(str(step), number)):
        abort(404, "Your plan has no such puzzle.")
    return _at_the_table(puzzle, _back_to_the_list())


def _back_to_the_list() -> Button:
    return Button("Back to Practice", link=url_for(".puzzles"), is_main=True)
