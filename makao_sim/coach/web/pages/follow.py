"""This module serves the screen Follow: a game at a real table, tapped in or read from notes."""

import dataclasses
import itertools
import zlib
from collections.abc import Sequence

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from makao_sim.coach import follow
from makao_sim.coach.board import Beat, Button, Note, Offer, Screen
from makao_sim.coach.coach import coach
from makao_sim.coach.follow_start import Start
from makao_sim.coach.web.pages import reply, tapped
from makao_sim.coach.web.pages.play import MOVED_ON, add_a_hint, existing
from makao_sim.common.errors import FieldError, InputError
from makao_sim.common.files import decoded
from makao_sim.common.words import ordinal
from makao_sim.engine.events import as_seen_by, events_of
from makao_sim.engine.following import Followed, followed
from makao_sim.engine.notes import ME, Notes, SlipError, player_names, read_notes, written
from makao_sim.engine.rules.ruleset import check_player_count
from makao_sim.engine.seen import Seen, set_the_match
from makao_sim.engine.state import new_state
from makao_sim.engine.transitions import Transition
from makao_sim.report.narration import by_name
from makao_sim.report.scenes import acts_of, scene_of, turn_told

pages = Blueprint("follow", __name__, url_prefix="/follow")
MOVES_TOLD, LONGEST_QUOTE = 60, 80
_UNDO = Button("Undo", do="undo")


def _lobby(errors: dict[str, str]) -> ResponseReturnValue:
    """Show the ways to begin, and the games that were followed."""
    games = [game for game in coach().games.all()[0] if game.record.notes]
    usual = [ME, *(f"Player {n}" for n in range(2, coach().table.players + 1))]
    names = (games and games[0].record.names) or usual
    page = render_template("follow_lobby.html", games=games, names=", ".join(names), errors=errors)
    return page, 422 if errors else 200


@pages.get("")
def lobby() -> ResponseReturnValue:
    return _lobby({})


def _heading() -> tuple[Notes, bool]:
    """Read the players and any scores from the address, and whether the game is under way."""
    asked, rules = request.args, coach().table.rules
    try:
        players = player_names(asked.get("players", ""))
        check_player_count(len(players), rules)
    except InputError as error:
        raise FieldError("players", getattr(error, "cause", "") or str(error)) from None
    start = Seen("", "", "")
    if rules.has_a_match:
        scores = asked.get("scores", "").replace(",", " ").split() or ["0"] * len(players)
        start = Seen(
            "", "", "", scores=" ".join(scores), deals_played=asked.get("deals_played", "")
        )
        set_the_match(rules, new_state(rules, len(players)).table, start)
    if is_in_the_middle := asked.get("from") == "middle":  # The order then begins with the person.
        seat, scores = players.index(ME), start.scores.split()
        players = players[seat:] + players[:seat]
        start = dataclasses.replace(start, scores=" ".join(scores[seat:] + scores[:seat]))
    return Notes(players, start, rules), is_in_the_middle


@pages.get("/new")
def start() -> ResponseReturnValue:
    """Show the card table, on which the position is then tapped in."""
    try:
        notes, _ = _heading()
    except FieldError as error:
        return _lobby({error.field: error.cause or "Give a whole number for each player."})
    return render_template("follow.html", rules=notes.rules, number=None)


@pages.post("/new")
def answer() -> ResponseReturnValue:
    """Take one more answer about the position. After the last, store the game and go to it."""
    tap = tapped()
    answers = tap.moves[:-1] if tap.do == "undo" else tap.moves
    position = Start(*_heading(), answers)
    screen = Screen(scene=position.scene, moves=answers, offer=position.offer or Offer())
    if not position.offer:
        number = coach().begin_following(followed(position.notes), request.args.get("page", ""))
        screen.moves, screen.link = [], url_for(".game", number=number)
    elif answers:
        screen.side_button = _UNDO
    return reply(screen)


def _followed(number: int) -> Followed:
    """Return the followed game with this number, or send the person to a game that they play."""
    if not coach().games.read(existing(number)).record.notes:
        abort(redirect(url_for("play.game", number=number)))
    return coach().games.followed(number)


@pages.get("/<int:number>")
def game(number: int) -> ResponseReturnValue:
    """Show the card table, whose script then asks for the game."""
    with coach().lock:
        return render_template("follow.html", rules=_followed(number).notes.rules, number=number)


def _version(game: Followed) -> int:
    """Return a number that changes whenever the notes do."""
    return zlib.crc32(written(game.notes).encode())


def _result(number: int, game: Followed) -> Note:
    """Tell how the game ended for the person. The last tap can still be taken back."""
    table = game.state.table
    place = int(table.place[game.notes.seat])
    title = "You lost." if place == table.players else f"You came {ordinal(place)}."
    review = Button("Review this game", link=url_for("review.show", number=number), is_main=True)
    return (
        Note("win", "You won!", [], [review]) if place == 1 else Note("plain", title, [], [review])
    )


def _screen(number: int, game: Followed, new: Sequence[Transition] = ()) -> Screen:
    """Make a followed game's screen, which first shows the `new` moves."""
    seat, rules, who = (
        game.notes.seat,
        game.notes.rules,
        by_name(game.notes.players, game.notes.seat),
    )
    scene, offer = scene_of(game.state, rules, seat, who), follow.offer_for(game)
    if game.notes.start.others and not rules.has_a_match:
        scene.heading = "Under way"  # Nobody has counted its turns.
    screen = Screen(at=_version(game), scene=scene, offer=offer)
    turns = itertools.groupby(game.made[-MOVES_TOLD:], lambda made: made.before.table.turns)
    seen = (as_seen_by(seat, events_of(made), shows_cheats=True) for _, made in turns)
    screen.log = [turn_told(events, who) for events in seen if events]
    if events := as_seen_by(seat, events_of(new)):
        screen.beats = [Beat(True, [*acts_of(events, who)], screen.log[-1], scene)]
    if game.is_the_writers_turn:
        offer.buttons.append(Button("Hint", do="hint"))
        screen.is_mid_turn = bool(game.state.table.run_length)
    elif not offer.prompt:
        screen.note = _result(number, game)
        screen.note.buttons += offer.extras
        offer.extras = []
    screen.side_button = _UNDO if game.earlier else None
    if line := game.open_line:  # The engine may have passed the turn on already.
        for each in scene.seats:
            each.is_to_move = each.seat == line.seat
    return screen


@pages.post("/<int:number>")
def tap(number: int) -> ResponseReturnValue:
    """Add a tap to the notes or take one back, and save them. Or give a hint."""
    running, sent = coach(), tapped()
    with running.lock:
        game = before = _followed(number)
        if sent.do != "look" and sent.at != _version(game):
            screen = _screen(number, game)
            screen.note = Note("warning", "", [MOVED_ON])
            return reply(screen, 409)
        if sent.do == "undo":
            game = follow.taken_back(game)
        elif sent.moves and not sent.do:
            game = follow.after_a_tap(game, sent.moves[-1])
        if game is not before:
            running.follow(number, game)
        screen = _screen(number, game, () if sent.do else game.made[len(before.made) :])
        tutor = running.tutor_for(running.games.read(number).record)
    if game.is_the_writers_turn:  # The tutor thinks without the lock, so no other page waits.
        view, moves = follow.choice_so_far(game)
        tutor.think_ahead(view)
        is_asked = game.notes.start.others and not game.notes.lines and sent.do == "look"
        if sent.do == "hint" or is_asked:
            add_a_hint(screen, tutor, view, moves)
    return reply(screen)


@pages.get("/<int:number>/notes.txt")
def download(number: int) -> ResponseReturnValue:
    """Send a game's notes as a file."""
    with coach().lock:
        text = written(_followed(number).notes)
    name = f"attachment; filename=game-{number}.txt"
    return text, {"Content-Type": "text/plain; charset=utf-8", "Content-Disposition": name}


@pages.route("/notes", methods=["GET", "POST"])
@pages.route("/<int:number>/notes", methods=["GET", "POST"])
def notes(number: int | None = None) -> ResponseReturnValue:
    """Show a game's notes to be changed, or take new ones, as text or as a file."""
    running, error = coach(), ""
    with running.lock:
        game = _followed(number) if number else None
        text = written(game.notes) if game else ""
        if request.method == "POST":
            file = request.files.get("file")
            text = decoded(file.read() if file else request.form.get("notes", "").encode())
            try:
                if game and request.form.get("at", type=int) != _version(game):
                    raise InputError("This game has moved on. Save again to replace it with these.")
                game = followed(
                    read_notes(text, usual=(game.notes if game else running.table).rules)
                )
                if number:
                    running.follow(number, game)
                number = number or running.begin_following(game, request.form.get("page", ""))
                return redirect(url_for(".game", number=number), 303)
            except SlipError as slip:
                typed = text.split("\n")[slip.line - 1].strip()[:LONGEST_QUOTE]
                error = f"Line {slip.line}, “{typed}”: {slip.cause}" if slip.line else slip.cause
            except InputError as wrong:
                error = str(wrong)
    at = game and _version(game)
    page = render_template("notes.html", number=number, text=text, error=error, at=at)
    return page, 422 if error else 200
