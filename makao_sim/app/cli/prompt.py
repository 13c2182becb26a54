"""The conversation of `makao-sim play`."""

import re
import sys
from collections.abc import Callable

import click

from makao_sim.app.cli.feedback import playing
from makao_sim.app.interactive import InteractiveGame, Played
from makao_sim.common.errors import InputError, StrategyError
from makao_sim.common.words import counted, listed, printable
from makao_sim.game.cards import split_names
from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.execution.executor import Executor
from makao_sim.report.positions import describe_points, describe_position
from makao_sim.report.progress import progress_bar
from makao_sim.report.terminal import new_console, print_section
from makao_sim.report.views import document_of
from makao_sim.tasks.advice import AdviceTask
from makao_sim.tasks.review import ReviewTask, costliest
from makao_sim.tasks.task import answer

CALLS = {"makao", "macao", "mau"}
_JOINED = re.compile(r"\b(?:(demand|suit|cheat)[\s:]*|(take)[\s:]+(?=[0-9]+\b))")
_CALL_AT = {
    "turn-end": "that leaves you one card",
    "next-to-last-card": "in which you lay your next-to-last card",
}
_LEAVING = ("quit", "exit", "leave")


def _help(rules: Rules) -> str:
    moves = ["draw", "take", "stop"]
    moves += ["demand 7"] if rules.among(rules.demand_cards) else []
    moves += (
        ["suit hearts"] if rules.among(rules.suit_cards) and rules.suit_effect == "name" else []
    )
    lines = [
        "Lay a card by name"
        + (": 7S." if rules.runs == "none" else ", or a whole run: 7S, or 7s 7h."),
        f"Or type {listed(moves, 'or')}.",
        "To cheat, type cheat 7S, or take 1 for fewer cards than you owe." * rules.cheating,
        f"Add makao in the turn {_CALL_AT[rules.call_at]}, or you will draw for it."
        * bool(rules.missed_call_cards),
        "Add makao to the turn that goes out, or you will draw and stay in."
        * bool(rules.missed_last_call_cards),
        "hint ranks your turns, help shows this, and quit leaves.",
    ]
    return "\n".join(filter(None, lines))


def _as_seen(session: InteractiveGame, played: Played) -> list[str]:
    """Neither another's unnoticed cheat is pointed out, nor that they kept a card after drawing."""
    if played.seat == session.seat or played.caught:
        return played.moves
    moves = [re.sub(r"^cheat:|(?<=take):.*", "", move) for move in played.moves]
    return moves[:1] if moves in (["draw", "stop"], ["take", "stop"]) else moves


def _who(session: InteractiveGame, seat: int) -> str:
    return "You" if seat == session.seat else f"Seat {seat} ({printable(session.name_at(seat))})"


def _tell(session: InteractiveGame, played: Played) -> None:
    news = [" ".join(_as_seen(session, played))] + ["caught cheating"] * played.caught
    if played.missed_call:
        news.append('no "Makao" call')
    elif played.cards_left == 1 and played.laid and session.rules.missed_call_cards:
        news.append('"Makao!"')
    for seat, cards in played.drawn.items():
        what = " ".join(cards) if seat == session.seat else counted(len(cards), "card")
        news.append(f"got {what}" if seat == played.seat else f"{_who(session, seat)} got {what}")
    if played.laid and not played.cards_left:
        news.append("out!")
    click.echo(f"{_who(session, played.seat)}: {', '.join(news)}")


def _hint(session: InteractiveGame) -> None:
    with playing():
        result = answer(AdviceTask(session.view(), session.advisers))
    console = new_console()
    print_section(console, document_of(result).sections[0])
    console.print(result.finding)


def _read_line() -> str | None:
    click.echo("> ", nl=False)
    line = sys.stdin.buffer.readline().decode(sys.stdin.encoding, "replace") if sys.stdin else ""
    return line.strip() if line else None


def _obey(session: InteractiveGame, line: str) -> None:
    words = split_names(
        _JOINED.sub(lambda found: f"{found[1] or found[2]}:", line.lower()).replace("!", "")
    )
    moves = [word for word in words if word not in CALLS]
    if words == ["hint"]:
        _hint(session)
    elif words in (["help"], ["?"], []):
        click.echo(_help(session.rules))
    elif not moves:
        session.call()
        click.echo('"Makao!" stands for this turn. Now make your move.')
    else:
        _tell(session, session.play(moves, calls=moves != words))


def _take_a_turn(session: InteractiveGame) -> bool:
    """False if the person leaves."""
    position = describe_position(session.view(), between="\n  ")
    click.echo(f"\nTurn {session.game.turns}. {position}")
    if (legal := session.game.legal_moves()) in (["draw"], ["take"]):
        click.echo(f"You can only {legal[0]}.")
        _tell(session, session.play(legal, calls=False))
        return True
    honest = [m for m in legal if not m.startswith(("cheat:", "take:"))]
    click.echo(f"You can play: {' '.join(honest)}")
    line = _read_line()
    if line is None or line.lower() in _LEAVING:
        return False
    try:
        _obey(session, line)
    except StrategyError:
        raise
    except InputError as error:
        click.echo(f"{printable(str(error))} Type help for help.")
    return True


def name_the_costliest_turn(session: InteractiveGame) -> None:
    with playing(), progress_bar() as show_progress:
        executor = Executor()
        executor.on_progress = show_progress
        result = answer(ReviewTask(session.record(), session.seat, session.advisers), executor)
    worst = costliest(result.decisions)
    click.echo(result.finding + (f"\nTurn {worst.turn}: {worst.reason}" if worst else ""))


def play_at_the_prompt(session: InteractiveGame, save: Callable[[], None]) -> bool:
    """False if the person leaves before they have a place."""
    game = session.game
    others = [_who(session, seat) for seat in range(len(game.hands)) if seat != session.seat]
    click.echo(f"You are in seat {session.seat}, against {listed(others)}. Seed {session.seed}.")
    click.echo(f"{_help(session.rules)}\n\n{game.top} is turned up.")
    while not (place := game.places[session.seat]):
        save()
        if game.to_move != session.seat:
            with playing():
                played = session.let_the_next_play()
            _tell(session, played)
        elif not _take_a_turn(session):
            click.echo("\nYou leave the table.")
            return False
    save()
    ending = "The turn limit is reached. " if game.unfinished else ""
    click.echo(
        f"\n{ending}{'You win!' if place == 1 else f'You take place {place} of {len(game.hands)}.'}"
    )
    if game.points:
        click.echo(describe_points(game.points))
    while not game.over:  # Unseen, so that the record has every place.
        with playing():
            session.let_the_next_play()
    return True
