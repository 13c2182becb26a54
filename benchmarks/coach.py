"""This module measures how soon the coach answers, and whether its memory grows.

The coach is asked directly, so a browser's time is left out.
"""

import contextlib
import gc
import itertools
import math
import multiprocessing
import shutil
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import psutil

from benchmarks.measuring import Row, limited, scaled
from benchmarks.processes import FLAT
from benchmarks.tables import DEFAULT_DUEL, Table, slowest
from makao_sim.coach.coach import Coach
from makao_sim.coach.table import OPPONENTS, WHOLE_PLAN, Level, TableChoice
from makao_sim.coach.web.access import token_of
from makao_sim.coach.web.server import new_app
from makao_sim.engine.rules.reading import find_rules
from makao_sim.session.seated import SeatedSession
from makao_sim.studies.base.goals import implied_goal

PLAN = Path(__file__).parents[1] / "reports" / "holding"
LIMITS = {"move": 0.15, "hint": 1.0}  # These are seconds, which 19 requests in 20 must keep to.
HINTS = 20
PATIENCE = 30  # No more is asked at a table after these seconds, so that the benchmark ends.
GAMES, SHORT_GAMES = 100, {"turn_limit": 10}


class _Person:
    """A person plays in a coach with the whole plan, and always takes the first move on offer."""

    def __init__(self, coach: Coach, table: Table) -> None:
        goal = implied_goal(table.rules).name
        coach.remember(table=TableChoice(table.rules, table.players, goal), stage=WHOLE_PLAN)
        shutil.copytree(PLAN, coach.answers.folder_of(coach.table))
        assert coach.answers.plan(coach.table), "the tutor has a plan"
        coach.warm_up()
        self.coach, self.client = coach, new_app(coach).test_client()
        self.client.get(f"/?token={token_of(coach.folder)}")

    def _tap(self, number: int, screen: Any, move: str = "", do: str = "") -> tuple[Any, float]:
        """Send a tap as the card table's script does, and return the next screen with its wait."""
        sent = {key: screen[key] for key in ("at", "has_called") if key in screen}
        sent |= {"moves": [*screen.get("moves", []), *move.split()], "do": do}
        started = time.perf_counter()
        answer = self.client.post(f"/play/{number}", json=sent)
        assert answer.status_code == 200, answer.text
        return answer.json, time.perf_counter() - started

    def play(self, number: int, level: Level) -> Iterator[dict[str, float]]:
        """Play a seeded game, and yield the wait for each hint and for the move after it.

        The hint is asked for at once, so the person thinks for just as long as the tutor does.
        """
        table = self.coach.table
        session = SeatedSession([OPPONENTS[level]], table.players, 0, number, table.rules)
        self.coach.games.save(number, session)
        screen, _ = self._tap(number, {}, do="look")
        while offered := _offered(screen):
            _, hint = self._tap(number, screen, do="hint")
            screen, move = self._tap(number, screen | {"has_called": True}, offered[0])
            if screen["moves"] and not _offered(screen):  # The tutor has warned.
                screen, anyway = self._tap(number, screen, do="anyway")
                move = max(move, anyway)
            yield {"move": move, "hint": hint}


def _offered(screen: Any) -> list[str]:
    """List the moves that a screen offers, the cards first."""
    offer = screen["offer"]
    buttons = [each["move"] for each in offer["extras"] + offer["buttons"] if "move" in each]
    return [*offer["cards"], *offer["choices"], *buttons]


@contextlib.contextmanager
def _seated(table: Table) -> Iterator[_Person]:
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Coach(Path(folder))) as coach:
        yield _Person(coach, table)


def _usual_waits(table: Table, level: Level, beside_a_plan: bool = False) -> dict[str, float]:
    """Return the seconds within which 19 moves in 20 are answered, and the same for hints."""
    with _seated(table) as person:
        taps, deadline = [], time.perf_counter() + PATIENCE
        if beside_a_plan:
            person.coach.answers.start(TableChoice(players=6), is_brief=False)
        for tap in itertools.chain.from_iterable(person.play(n, level) for n in range(1, GAMES)):
            taps.append(tap)
            if len(taps) == scaled(HINTS) or time.perf_counter() > deadline:
                break
    rank = math.ceil(len(taps) * 19 / 20) - 1
    return {kind: sorted(tap[kind] for tap in taps)[rank] for kind in LIMITS}


def waits() -> Iterator[Row]:
    """Time moves and hints at each level, in a default duel and at the slowest tables."""
    # The screening's order is rough, and its first table is often not the coach's slowest.
    suspects = slowest(5, lambda each: each.advice, lambda each: each.game, lambda each: each.move)
    for level in OPPONENTS:
        found = {str(table): _usual_waits(table, level) for table in (DEFAULT_DUEL, *suspects)}
        for kind, limit in LIMITS.items():
            longest, where = max((each[kind], name) for name, each in found.items())
            usual = f"{found[str(DEFAULT_DUEL)][kind]:.2f} s"
            yield limited([f"A {kind}, at the level {level}", usual, where], longest, limit, "s")
    for kind, seconds in _usual_waits(DEFAULT_DUEL, "good", beside_a_plan=True).items():
        cells = [f"A {kind}, while a plan is worked out", "", str(DEFAULT_DUEL)]
        yield limited(cells, seconds, LIMITS[kind], "s")


def _memory_after_each_game() -> list[int]:
    """Play short games with hints, wait for each one's review, and note the resident memory."""
    sizes = []
    with _seated(Table("short games", find_rules(SHORT_GAMES), 2)) as person:
        coach = person.coach
        for number in range(1, scaled(GAMES) + 1):
            for _ in person.play(number, "good"):
                pass
            game = coach.games.saved(number)
            [review] = coach.reviews.of([(game, coach.tutor_for(game.record))], PATIENCE)
            assert review, "the review has ended"
            gc.collect()
            sizes.append(psutil.Process().memory_info().rss)
    return sizes


def memory() -> Iterator[Row]:
    """Compare the coach's memory after 100 games and after 10."""
    # Memory that earlier parts have freed would hide any growth, so this needs a new process.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        sizes = process.submit(_memory_after_each_game).result()
    early = max(1, len(sizes) // 10)
    what = f"The coach, after {len(sizes)} short games with hints and reviews against {early}"
    yield limited([what], sizes[-1] / sizes[early - 1], FLAT, "times")
