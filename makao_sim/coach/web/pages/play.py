"""This module serves the screen Play: the list of games, and one game with its tutor."""

from collections.abc import Sequence

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from makao_sim.coach.board import Beat, Board, Button, Note, Offer, Screen, Tap
from makao_sim.coach.coach import coach
from makao_sim.coach.games import LATEST_CHECKED, latest_deals, level_of
from makao_sim.coach.table import OPPONENTS, WHOLE_PLAN
from makao_sim.coach.tutor import Tutor
from makao_sim.coach.web.pages import reply, tapped
from makao_sim.common.words import capitalised, counted, ordinal
from makao_sim.engine.moves import NamedMove
from makao_sim.engine.rules.presets import differences
from makao_sim.engine.state import State
from makao_sim.report.faces import html_table
from makao_sim.report.narration import Names, around, columns_of
from makao_sim.report.scenes import HOARD, WHY_IT_HOARDS, Html, acts_of, html, scene_of, turn_told
from makao_sim.session.seated import SeatedSession

pages = Blueprint("play", __name__, url_prefix="/play")
MOVED_ON = "This game has moved on, in another tab perhaps. That move was not made."
_MAKES_THE_TURN = ("", "call", "anyway")  # No other wish may make a move as a side effect.


def existing(number: int) -> int:
    """Return a game's number, or answer 404 if there is no such game."""
    if number not in coach().games.numbers():
        abort(404, f"There is no game {number}.")
    return number


@pages.get("")
def lobby() -> ResponseReturnValue:
    """Show the form that deals a game, and the list of the games so far."""
    games, faults = coach().games.all()
    latest = latest_deals(games[:LATEST_CHECKED]).values()
    return render_template(
        "lobby.html",
        games=games,
        faults=faults,
        plan=coach().answers.plan(coach().table),
        waiting=[game.number for game in latest if game.awaits_a_deal],
        why_it_hoards=WHY_IT_HOARDS,
    )


@pages.post("")
def deal() -> ResponseReturnValue:
    """Remember the form's choices, deal a game, and go to it."""
    running, form = coach(), request.values
    stage = form.get("stage", running.remembered.stage, int)
    opponents = form.get("opponents", running.remembered.opponents)
    if opponents not in OPPONENTS or not 1 <= stage <= WHOLE_PLAN:
        abort(400)
    with running.lock:
        has_a_tutor = "tutor" in form if request.form else running.remembered.has_a_tutor
        running.remember(opponents=opponents, stage=stage, has_a_tutor=has_a_tutor)
        number = running.deal(form.get("page", ""))
    return redirect(url_for(".game", number=number), 303)


@pages.post("/<int:number>/next")
def next_deal(number: int) -> ResponseReturnValue:
    """Go on with the match that a game belongs to."""
    return redirect(url_for(".game", number=coach().deal_after(existing(number))), 303)


@pages.get("/<int:number>/delete")
def ask_before_deleting(number: int) -> ResponseReturnValue:
    """Show the page that asks whether a game is really to be deleted."""
    return render_template("delete.html", number=existing(number))


@pages.post("/<int:number>/delete")
def delete(number: int) -> ResponseReturnValue:
    """Delete a game, and go back to the list."""
    if number in coach().games.numbers():  # The second of two taps finds it gone.
        coach().delete(number)
    return redirect(url_for(".lobby"), 303)


@pages.get("/<int:number>")
def game(number: int) -> ResponseReturnValue:
    """Show the card table, whose script then asks for the game."""
    if coach().games.read(existing(number)).record.notes:
        return redirect(url_for("follow.game", number=number))
    with coach().lock:
        session = coach().games.session(number)
    return render_template(
        "play.html", number=number, rules=session.rules, tutor=coach().tutor_for(session)
    )


def _names(session: SeatedSession) -> Names:
    return around(session.seat, session.line_up.players, session.sheet)


def _beats(session: SeatedSession, at: int | None) -> list[Beat]:
    """Return the turns that a page has yet to show. A new one shows only a new game's."""
    who, seat = _names(session), session.seat
    if at is None and session.own_moves:
        return []
    beats = [
        Beat(
            events[0].seat == seat,
            [*acts_of(events, who)],
            turn_told(events, who),
            scene_of(after, session.rules, seat, who),
        )
        for events, after in session.turns_after(-1 if at is None else at)
    ]
    if sum(beat.is_own for beat in beats) > 1:  # The game went on somewhere else.
        return []
    if at is None:
        dealt = scene_of(session.dealt, session.rules, seat, who)
        beats.insert(0, Beat(False, [], html(f"{dealt.pile[0]} is turned up."), dealt))
    return beats


def _score_sheet(session: SeatedSession) -> Html:
    """Draw each player's totals after each deal of the match, if one has been played."""
    if not (sheet := session.sheet):
        return ""
    scored = session.scored
    columns = columns_of(scored.sheet if scored else sheet, sheet.chairs[session.seat])
    rows = [
        [str(deal), *("out" if total is None else str(total) for total in totals)]
        for deal, totals in enumerate(zip(*columns.values(), strict=True), 1)
    ]
    return str(html_table(rows, ["After deal", *map(capitalised, columns)])) if rows else ""


def _play_again(session: SeatedSession) -> Button:
    """Make the button that deals against the same opponents, and says if the table is another."""
    table, players = coach().table, (session.sheet or session.line_up).players
    is_the_same = table.players == players and not differences(table.rules, session.rules)
    address = url_for(".deal", opponents=level_of(session.strategies), page=g.nonce)
    return Button("Play again" if is_the_same else "Play at your new table", post=address)


def _result(number: int, session: SeatedSession) -> Note:
    """Tell how a game ended for the person, and offer what can come next."""
    place, scored = session.places[session.seat] or 0, session.scored
    title, lines, has_won = "You win!", [], place == 1
    review = Button("Review this game", link=url_for("review.show", number=number))
    buttons = [review, _play_again(session)]
    if scored and scored.place:
        (title, *lines), has_won = scored.ending(), scored.place == 1
    elif scored:
        title = "You win this deal!" if has_won else "This deal is over."
        buttons = [Button("Next deal", post=url_for(".next_deal", number=number)), review]
    elif not has_won:
        title = "You lose." if place == len(session.places) else f"You come {ordinal(place)}."
    if session.state.unfinished:
        lines.append("The turn limit was reached, so the fewest cards decided.")
    buttons[0].is_main = True
    lines += session.how_it_was_scored(_names(session))
    return Note("win" if has_won else "plain", html(title), [*map(html, lines)], buttons)


def _aside(session: SeatedSession, board: Board, tutor: Tutor) -> list[Html]:
    """Give the first step of the plan that applies, and explain a hoarder who is at work."""
    steps = tutor.applying(board.state) if coach().remembered.has_a_tutor else []
    lines = [f"Step {step.number}: {step.text}" for step in steps[:1]]
    others = board.scene.seats[1:]
    if OPPONENTS["hoarder"] in session.strategies and 0 <= max(e.cards for e in others) - HOARD < 5:
        lines.append("The hoarder draws on purpose, to lay all its cards in one long attack.")
    return [*map(html, lines)]


def _screen(number: int, session: SeatedSession, board: Board | None, at: int | None) -> Screen:
    """Make a game's screen, and start on its hint or its review in the background."""
    who, tutor = _names(session), coach().tutor_for(session)
    if session.over:
        coach().reviews.of([(coach().games.saved(number), tutor)], 0)
        scene = scene_of(session.last_seen, session.rules, session.seat, who)
        if session.sheet and (scored := session.scored):
            for each in scene.seats:
                each.total = scored.sheet.totals[-1][session.sheet.chairs[each.seat]]
        screen = Screen(scene=scene, offer=Offer(), note=_result(number, session))
    else:
        board = board or Board(session)
        screen = board.screen()
        if not board.is_whole:
            screen.side_button = Button("Hint", do="hint")
            screen.aside = _aside(session, board, tutor)
    screen.at, screen.beats = session.own_moves, _beats(session, at)
    screen.log = [turn_told(events, who) for events, _ in session.turns_after(-1)]
    screen.sheet = _score_sheet(session)
    if board and coach().remembered.has_a_tutor:
        tutor.think_ahead(board.view)
    return screen


def add_a_hint(screen: Screen, tutor: Tutor, view: State, so_far: Sequence[NamedMove]) -> None:
    """Lay a hint on a screen, and mark its cards."""
    undo = tutor.should_undo(view, so_far)
    screen.note = Note("good", "", [*map(html, undo or tutor.hint(view, so_far))])
    screen.marked = [move.what for move in tutor.hinted(view, () if undo else so_far)]


def _question(board: Board, tutor: Tutor, tap: Tap) -> Note | None:
    """Ask before a whole turn is made: for a call that is due, or else for second thoughts."""
    if tap.do == "anyway":
        return None
    if board.misses_the_call:
        rules, goes_out = board.rules, not board.scene.seats[0].hand
        cost = rules.missed_last_call_cards if goes_out else rules.missed_call_cards
        buttons = [
            Button("Makao!", do="call", is_main=True),
            Button("Undo", do="undo"),
            Button(f"Say nothing, and take {counted(cost, 'card')}", do="anyway"),
        ]
        return Note("good", "Your last card!" if goes_out else "One card left!", [], buttons)
    is_judged = coach().remembered.has_a_tutor and not any(m.is_a_cheat for m in board.moves)
    if is_judged and not board.is_forced and (warning := tutor.warning(board.view, board.moves)):
        buttons = [
            Button("Think again", do="undo", is_main=True),
            Button("Play it anyway", do="anyway"),
        ]
        return Note("warning", "", [*map(html, warning)], buttons)
    return None


def _if_moved_on(number: int, session: SeatedSession, tap: Tap) -> ResponseReturnValue | None:
    """Answer a tap with the game as it is now, if it is over or no longer where the tap left it."""
    if not session.over and tap.at == session.own_moves:
        return None
    screen = _screen(number, session, None, tap.at)
    if tap.do in _MAKES_THE_TURN and not session.over:
        screen.note = Note("warning", "", [MOVED_ON])
    return reply(screen, 409 if tap.do in _MAKES_THE_TURN else 200)


@pages.post("/<int:number>")
def move(number: int) -> ResponseReturnValue:
    """Act on a tap: add to the turn, give a hint or ask a question, or make the whole turn.

    The tutor thinks without the lock, so that no other page waits for it.
    """
    running, tap = coach(), tapped()
    with running.lock:
        session = running.games.session(existing(number))
        if tap.do in ("tutor-on", "tutor-off"):
            running.remember(has_a_tutor=tap.do == "tutor-on")
        if refusal := _if_moved_on(number, session, tap):
            return refusal
        tutor, calls = running.tutor_for(session), tap.has_called or tap.do == "call"
        board = Board(session, tap.turn, calls)
    note = _question(board, tutor, tap) if board.is_whole else None
    with running.lock:
        session = running.games.session(existing(number))
        if refusal := _if_moved_on(number, session, tap):
            return refusal
        if board.is_whole and not note:
            if tap.do in _MAKES_THE_TURN:
                # Nobody can tell beforehand whether a cheat will leave one card.
                running.play(number, board.moves, calls or board.moves[-1].is_a_cheat)
                return reply(_screen(number, running.games.session(number), None, tap.at))
            board = Board(session, board.moves[:-1], calls)
        screen = _screen(number, session, board, tap.at)
    screen.note, screen.has_called = note, calls and tap.do != "undo"
    if note and note.tone == "warning":  # Under the hand, its buttons leave the pile in sight.
        screen.offer.buttons, note.buttons = note.buttons, []
        screen.marked = [move.what for move in tutor.hinted(board.view)]
    elif tap.do == "hint" and not note:
        add_a_hint(screen, tutor, board.view, board.moves)
    return reply(screen)
