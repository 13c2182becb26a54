"""This module measures how soon the coach answers, and what a move costs late in a game.

The coach is asked directly, so a browser's time is left out.
"""

import contextlib
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from flask.testing import FlaskClient

from makao_sim import Game
from makao_sim.coach.coach import Coach
from makao_sim.coach.table import OPPONENTS, WHOLE_PLAN, TableChoice
from makao_sim.coach.web.access import token_of
from makao_sim.coach.web.server import new_app
from makao_sim.session.seated import SeatedSession
from makao_sim.storage.folder import save_record
from makao_sim.storage.writing import save_file

PLAN = Path(__file__).parents[1] / "reports" / "holding"
GAMES = 8
EARLY, LATE = range(10, 60), range(1000, 1050)  # These are numbers of turns.
LONG_GAME = {"turn_limit": 2 * LATE.stop}


class Waits(NamedTuple):
    """These are times in seconds. 19 requests in 20 are quicker."""

    move: float
    hint: float


def _tap(client: FlaskClient, address: str, screen: Any, move: str = "", do: str = "") -> Any:
    """Send a tap as the card table's script does, and return the next screen."""
    sent = {key: screen[key] for key in ("at", "has_called") if key in screen}
    moves = [*screen.get("moves", []), *move.split()]
    return client.post(address, json=sent | {"moves": moves, "do": do}).json


def _offered(screen: Any) -> list[str]:
    """List the moves that a screen offers, the cards first."""
    offer = screen["offer"]
    buttons = [each["move"] for each in offer["extras"] + offer["buttons"] if "move" in each]
    return [*offer["cards"], *offer["choices"], *buttons]


def _play(client: FlaskClient, address: str, moves: list[float], hints: list[float]) -> None:
    """Play a game with the first move on offer, each after a hint that is asked for at once.

    So the person thinks for as long as the tutor does. It judges every whole turn.
    """
    screen = _tap(client, address, {}, do="look")
    while offered := _offered(screen):
        started = time.perf_counter()
        _tap(client, address, screen, do="hint")
        hinted = time.perf_counter()
        screen = _tap(client, address, screen | {"has_called": True}, offered[0])
        moves.append(time.perf_counter() - hinted)
        hints.append(hinted - started)
        if screen["moves"] and not _offered(screen):
            screen = _tap(client, address, screen, do="anyway")


def waits(beside_hold: bool) -> Waits:
    """Time moves and hints in duels against the strongest opponent, with the whole plan."""
    moves, hints = list[float](), list[float]()
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Coach(Path(folder))) as coach:
        shutil.copytree(PLAN, coach.answers.folder_of(coach.table))
        coach.remember(stage=WHOLE_PLAN)
        coach.warm_up()
        client = new_app(coach).test_client()
        client.get(f"/?token={token_of(coach.folder)}")
        for number in range(1, GAMES + 1):
            if beside_hold:
                coach.answers.start(TableChoice(players=6))
            session = SeatedSession([OPPONENTS["hoarder"]], 2, 0, number, coach.table.rules)
            save_record(session.record(), coach.folder / f"game-{number:04}.json")
            _play(client, f"/play/{number}", moves, hints)
    return Waits(*(statistics.quantiles(each, n=20)[-1] for each in (moves, hints)))


def _late_over_early(turns: Callable[[], int], move: Callable[[], object]) -> float:
    """Make moves until `turns` is past LATE. Return a late move's time over an early one's."""
    seconds = dict[int, float]()
    while (turn := turns()) < LATE.stop:
        started = time.process_time()
        move()
        seconds[turn] = time.process_time() - started
    early, late = ([seconds[n] for n in span if n in seconds] for span in (EARLY, LATE))
    return statistics.median(late) / statistics.median(early)


def cost_of_a_late_move() -> dict[str, float]:
    """Return the time of a move at turn 1,000 over that at turn 10, in each way to play.

    Both players draw whenever they may, so that the game lasts. Saving and the page are included.
    """
    game = Game.deal(2, seed=1, rules=LONG_GAME)
    ratios = {
        "Game": _late_over_early(lambda: game.turns, lambda: game.play(game.legal_moves()[-1]))
    }
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Coach(Path(folder))) as coach:
        session = SeatedSession(["random+bluff=1"], 2, 0, 1, LONG_GAME)

        def in_the_terminal() -> None:
            session.commit(session.legal_moves()[-1:], calls=True)
            while session.to_move != session.seat:
                session.play_opponent()
            save_file(coach.folder / "game.json", session.record_as_json())

        ratios["terminal"] = _late_over_early(lambda: session.turns, in_the_terminal)
        session = SeatedSession(["random+bluff=1"], 2, 0, 1, LONG_GAME)
        coach.games.save(1, session)
        coach.remember(has_a_tutor=False)
        coach.is_ready.set()
        client = new_app(coach).test_client()
        client.get(f"/?token={token_of(coach.folder)}")
        screen = _tap(client, "/play/1", {}, do="look")

        def in_the_coach() -> None:
            nonlocal screen
            screen = _tap(client, "/play/1", screen, _offered(screen)[-1])

        ratios["coach"] = _late_over_early(lambda: session.turns, in_the_coach)
    return ratios
