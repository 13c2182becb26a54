"""This module holds the conversation of `makao-sim play`: it reads lines, and tells the game."""

import re
import sys
from collections.abc import Callable, Sequence

import click
import msgspec

from makao_sim.cli.feedback import playing
from makao_sim.common.errors import InputError, StrategyError
from makao_sim.common.words import capitalised, listed, printable
from makao_sim.engine.cards import JOKER_NAME, card_name, suit_letter
from makao_sim.engine.events import as_seen_by, events_of
from makao_sim.engine.moves import (
    CALLS,
    NamedMove,
    parse_move,
    parse_turn,
    spell_turn,
    standard_move_name,
    typed_words,
)
from makao_sim.engine.refusals import why_not
from makao_sim.engine.rules.compiled import FORBIDDEN
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.transitions import Transition
from makao_sim.report.narration import (
    Names,
    around,
    by_seat,
    columns_of,
    describe_points,
    describe_position,
    told,
)
from makao_sim.report.progress import progress_bar
from makao_sim.report.terminal import new_console, print_section
from makao_sim.runner.running import compute_result
from makao_sim.session.seated import SeatedSession
from makao_sim.session.session import Session
from makao_sim.sim.execution.executor import Executor
from makao_sim.studies.advise import AdviceResult, Advise
from makao_sim.studies.base.goals import implied_goal
from makao_sim.studies.base.request import Request, read_spec
from makao_sim.studies.coaching.decisions import costliest
from makao_sim.studies.documents import document_of
from makao_sim.studies.review import ReviewResult

# In "JK as 8D", "as" is no Ace of spades.
_AS_A_WORD = re.compile(r"\b(jk|joker)\s+\(?as\s+(?=\w{2,3}\)?$)")
_CALL_AT = {
    "turn-end": "that leaves you one card",
    "next-to-last-card": "in which you lay your next-to-last card",
}
_LEAVING = ("quit", "exit", "leave")
_STOP = NamedMove("stop")


def _help(rules: Rules) -> str:
    """Word the help on what can be typed under these rules."""
    moves = ["draw", "take", "stop"]
    if rules.among(rules.demand_cards):
        moves.append("demand 7")
    if rules.among(rules.suit_cards) and rules.suit_effect == "name":
        moves.append("suit hearts")
    laying = ": 7S." if rules.runs == "none" else ", or a whole run: 7S, or 7s 7h."
    lines = [f"Lay a card by name{laying}", f"Or type {listed(moves, 'or')}."]
    if rules.stand_ins:
        lines.append("After a Joker, name the card that it stands for: JK 8D.")
    if rules.bluff_call_cards:
        lines.append("If the player before you has drawn, you may begin with call-bluff.")
    if rules.cheating:
        lines.append("To cheat, type cheat 7S, or take 1 for fewer cards than you owe.")
    if rules.missed_call_cards:
        lines.append(f"Add makao in the turn {_CALL_AT[rules.call_at]}, or you will draw for it.")
    if rules.missed_last_call_cards:
        lines.append("Add makao to the turn that goes out, or you will draw and stay in.")
    return "\n".join([*lines, "hint ranks your turns, help shows this, and quit leaves."])


def _names(session: SeatedSession) -> Names:
    """Name the players by their seats, except in a match, where the seats change."""
    seat, sheet = session.seat, session.sheet
    return around(seat, session.line_up.players, sheet) if sheet else by_seat(seat)


def _who(session: SeatedSession, seat: int) -> str:
    """Name a seat at the start of a sentence, as in "You" or "Seat 1 (master)"."""
    name = capitalised(_names(session)(seat))
    return name if seat == session.seat else f"{name} ({printable(session.strategies[seat])})"


def _tell(session: SeatedSession, made: list[Transition]) -> None:
    """Print what the person saw of one player's moves."""
    events = as_seen_by(session.seat, events_of(made))
    click.echo(f"{_who(session, events[0].seat)} {told(events, _names(session))}.")


class _Hints:
    """This gives hints. One stands for the whole turn, as long as the person follows it."""

    def __init__(self, session: SeatedSession) -> None:
        self._session = session
        self._turn, self._hinted = 0, list[NamedMove]()
        self.made: list[NamedMove] = []  # These are the person's moves since the last hint.

    def _rest_of_the_last(self) -> list[NamedMove]:
        """Return the moves left of the last hint, if the person has begun to follow it."""
        done = len(self.made)
        is_followed = self._turn == self._session.turns and self.made == self._hinted[:done]
        return self._hinted[done:] if done and is_followed else []

    def show(self) -> None:
        """Print the rest of the last hint, or else fresh advice on the position."""
        if rest := self._rest_of_the_last():
            what = "Stop here" if rest == [_STOP] else f"Go on with {spell_turn(rest)}"
            click.echo(f"{what}, as the last hint said.")
            return
        session = self._session
        with playing():
            result = compute_result(Advise.in_a_game(session.view(), session.line_up_for_advice()))
        assert isinstance(result, AdviceResult)
        self._turn, self._hinted, self.made = session.turns, parse_turn(result.best.move), []
        position = describe_position(session.view(), who=_names(session))
        result, console = msgspec.structs.replace(result, position=position), new_console()
        print_section(console, document_of(result).sections[0])
        console.print(result.finding)


def _read_line() -> str | None:
    """Prompt for a line and return it, or None at the end of the input."""
    click.echo("> ", nl=False)
    line = sys.stdin.buffer.readline().decode(sys.stdin.encoding, "replace") if sys.stdin else ""
    return line.strip() if line else None


def _move_meant(typed: str, legal: list[NamedMove]) -> NamedMove:
    """Read one typed move. A suit alone names it, and JK is the only Joker that can be laid."""
    name, suit = standard_move_name(typed), NamedMove("suit", suit_letter(typed) or "")
    meant = [move for move in legal if move == suit or (name == JOKER_NAME and move.lays_a_joker)]
    return meant[0] if len(meant) == 1 else parse_move(name)


def _why_the_turn_ended(last: Transition, following: NamedMove) -> str:
    """Name the house rule by which the `last` move ended the turn, or return nothing."""
    then, move, now = last
    if now.table.rules.call_at and now.missed_calls > then.missed_calls:
        return " The call was due with it: add makao."
    if not now.over and now.table.seat == then.table.seat:
        return " Type your next turn on a line of its own."
    is_a_pair = move.kind == following.kind == "lay" and move.what[:-1] == following.what[:-1]
    is_forbidden = is_a_pair and now.table.rules.pairs == FORBIDDEN
    return " A pair needs a third card to follow it." if is_forbidden else ""


def read_moves(session: Session, typed: Sequence[str], calls: bool) -> list[NamedMove]:
    """Read the words of a line as moves of this turn, or say why they cannot all be made.

    They are tried on a session of their own. A needless "stop" at the end is left out.
    """
    trial, made = Session(session.state, session.rules), list[Transition]()
    for word in typed:
        # A refusal must not give away the card drawn, or whether a cheat would be noticed.
        if made and made[-1].move.depends_on_chance and standard_move_name(word) != str(_STOP):
            raise InputError(
                f"{standard_move_name(word)!r} cannot follow {made[-1].move} on one line."
            )
        move = _move_meant(word, legal := trial.legal_moves())
        if trial.turns == session.turns and not trial.over:
            if move not in legal:
                raise InputError(capitalised(why_not(move, trial.state)))
            made += trial.commit([move], calls or session.has_called)
        elif move != _STOP:
            why = _why_the_turn_ended(made[-1], move)
            raise InputError(f"'{move}' cannot follow {made[-1].move}, which ends your turn.{why}")
    return [transition.move for transition in made]


def _obey(session: SeatedSession, hints: _Hints, line: str) -> None:
    """Act on one typed line: give a hint or the help, note the call, or make moves."""
    words = typed_words(_AS_A_WORD.sub(r"\1 ", line.lower()))
    typed = [word for word in words if word not in CALLS]
    if words == ["hint"]:
        hints.show()
    elif words in (["help"], ["?"], []):
        click.echo(_help(session.rules))
    elif not typed:
        session.call()
        click.echo('"Makao!" stands for this turn. Now make your move.')
    else:
        calls = typed != words
        moves = read_moves(session, typed, calls)
        _tell(session, session.commit(moves, calls))
        hints.made += moves


def _take_a_turn(session: SeatedSession, hints: _Hints) -> bool:
    """Show the position, and act on one line or a forced move. Return False to leave."""
    position = describe_position(session.view(), "\n  ", _names(session))
    click.echo(f"\nTurn {session.turns}. {position}")
    legal = session.legal_moves()
    if len(legal) == 1 and legal[0].kind in ("draw", "take"):
        click.echo(f"You can only {legal[0]}.")
        _tell(session, session.commit(legal, calls=False))
        return True
    click.echo(f"You can play: {spell_turn(move for move in legal if not move.is_a_cheat)}")
    line = _read_line()
    if line is None or line.lower() in _LEAVING:
        return False
    try:
        _obey(session, hints, line)
    except StrategyError:
        raise
    except InputError as error:
        click.echo(f"{printable(str(error))} Type help for help.")
    return True


def name_the_costliest_turn(session: SeatedSession) -> None:
    """Review the person's game, and print the turn that cost most."""
    given = {
        "file": msgspec.to_builtins(session.record()),
        "seat": session.seat,
        "seed": session.seed,
        "goal": implied_goal(session.rules).name,
    }
    executor = Executor()
    with playing(), progress_bar() as executor.on_progress:
        result = compute_result(read_spec(Request("review", given)), executor)
    assert isinstance(result, ReviewResult)
    worst = costliest(result.decisions, result.goal)
    click.echo(result.finding + (f"\nTurn {worst.turn}: {worst.reason}" if worst else ""))


def play_at_the_prompt(session: SeatedSession, save: Callable[[], None]) -> bool:
    """Play the game to its end, saving as it goes. Return False if the person leaves early."""
    hints, players = _Hints(session), session.line_up.players
    others = [_who(session, seat) for seat in range(players) if seat != session.seat]
    if not (deals := session.state.table.deals_played):
        click.echo(
            f"You are in seat {session.seat}, against {listed(others)}. Seed {session.seed}."
        )
        click.echo(_help(session.rules))
    deal = f"Deal {deals + 1}. " if session.sheet else ""
    click.echo(f"\n{deal}{card_name(session.state.table.top)} is turned up.")
    while not (place := session.places[session.seat]):
        save()
        if session.to_move != session.seat:
            with playing():
                made = session.play_opponent()
            _tell(session, made)
        elif not _take_a_turn(session, hints):
            click.echo("\nYou leave the table.")
            return False
    save()
    ending = "The turn limit is reached. " if session.state.unfinished else ""
    if session.sheet:
        ending += "You win the deal!" if place == 1 else "The deal is over."
    else:
        ending += "You win!" if place == 1 else f"You take place {place} of {players}."
    click.echo("\n".join(["", ending, *session.how_it_was_scored(_names(session))]))
    if session.sheet and (scored := session.scored):
        columns = columns_of(scored.sheet, session.sheet.chairs[session.seat]).items()
        totals = [f"{name} {each[-1]:,}" for name, each in columns if each[-1] is not None]
        click.echo("\n".join([f"Totals: {', '.join(totals)}.", *scored.ending()]))
    elif session.points:
        click.echo(describe_points(session.points))
    while not session.over:  # The rest is played unseen, so that the record has every place.
        with playing():
            session.play_opponent()
    return True
