import contextlib
import shutil
from pathlib import Path

import pytest

from makao_sim.coach.coach import Coach
from makao_sim.coach.table import WHOLE_PLAN
from tests.coach.pages import let_in

PUBLISHED_PLAN = Path(__file__).parents[2] / "reports" / "holding"


@pytest.fixture(autouse=True)
def deals_repeat(monkeypatch):
    seeds = iter(range(77_001, 78_000))
    monkeypatch.setattr(
        "makao_sim.sim.lineup.resolve_seed", lambda seed: next(seeds) if seed is None else seed
    )


@pytest.fixture(autouse=True)
def few_games_for_a_yardstick(monkeypatch):
    monkeypatch.setattr("makao_sim.coach.yardsticks.REVIEWED_GAMES", 2)


@pytest.fixture
def start(tmp_path):
    """Starts a coach on the test's folder, as often as it is called."""
    with contextlib.ExitStack() as running:

        def started():
            coach = running.enter_context(contextlib.closing(Coach(tmp_path)))
            coach.is_ready.set()
            return coach

        yield started


@pytest.fixture
def coach(start):
    return start()


@pytest.fixture
def client(coach):
    return let_in(coach)


@pytest.fixture
def plan(coach):
    """The published one for a duel, which spares a run of `hold`."""
    shutil.copytree(PUBLISHED_PLAN, coach.answers.folder_of(coach.table))
    coach.remember(stage=WHOLE_PLAN)
    return coach.answers.plan(coach.table)
