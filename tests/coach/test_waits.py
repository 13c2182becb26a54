import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from makao_sim.coach import tutor as tutors
from makao_sim.coach.background import AT_ONCE_OF_A_BACKLOG, RESULTS_KEPT, Background
from makao_sim.coach.table import OPPONENTS
from makao_sim.engine.moves import parse_turn
from makao_sim.sim.execution.executor import Executor
from makao_sim.sim.execution.simulation import play_out
from makao_sim.sim.lineup import new_line_up
from makao_sim.sim.measurements.rollouts import EFFORT
from makao_sim.studies.coaching.appraisal import FEWEST_TURNS, Appraisal, as_candidate
from makao_sim.studies.coaching.decisions import judged
from tests.coach.pages import deal, let_in
from tests.coach.test_tutor import seen


@pytest.fixture
def jobs():
    with contextlib.closing(Background()) as background:
        yield background


def test_a_job_that_is_wanted_now_passes_slow_ones_and_runs_once(jobs):
    release, runs = threading.Event(), []
    for slow in range(AT_ONCE_OF_A_BACKLOG + 1):
        jobs.begin(slow, lambda _: release.wait(30), can_wait=slow > 0)
    queued = jobs.begin("quick", lambda _: runs.append(1) or 7, can_wait=True)
    assert jobs.begin("quick", lambda _: runs.append(1) or 7).result(10) == queued.result() == 7
    release.set()
    jobs.begin("last", lambda _: 0, can_wait=True).result(10)
    assert runs == [1]


def test_only_the_latest_results_are_kept_and_no_failure(jobs):
    for key in range(RESULTS_KEPT + 1):
        jobs.result(jobs.begin(key, lambda _: 0))
    assert (0 in jobs, 1 in jobs) == (False, True)
    with pytest.raises(ZeroDivisionError):
        jobs.result(jobs.begin("odd", lambda _: 1 // 0))
    assert jobs.result(jobs.begin("odd", lambda _: 1)) == 1


def test_only_the_latest_games_stay_in_memory(coach, monkeypatch):
    monkeypatch.setattr("makao_sim.coach.games.GAMES_KEPT", 2)
    numbers = [coach.deal("") for _ in range(5)]
    assert [game.number for game in coach.games.all()[0]] == numbers[::-1]
    assert {*coach.games._read} == {1, 4, 5}


def test_a_game_is_dealt_while_a_hint_is_worked_out(client, coach, monkeypatch):
    seat, begun, release = deal(client), threading.Event(), threading.Event()
    monkeypatch.setattr(tutors.Tutor, "hint", lambda *_: begun.set() or [str(release.wait(10))])
    with ThreadPoolExecutor(1) as tab:
        hinted = tab.submit(seat.tap, do="hint")
        assert begun.wait(10)
        assert let_in(coach).post("/play").location.endswith("/2")
        release.set()
    assert hinted.result().screen["note"]["lines"] == ["True"]


def test_a_warning_needs_only_a_glance_and_then_goes_by_a_hint_that_was_asked_for(
    coach, monkeypatch
):
    monkeypatch.setattr(tutors.Tutor.think_ahead, "__defaults__", (100,))
    tutor, view = coach.tutor(), seen("AS AH 9D 6C 8C")
    tutor.warning(view, parse_turn("draw"))
    assert tutor._hint_for(view).decision is None
    assert tutors.TOO_SLOW not in tutor.hint(view)
    assert tutor._hint_for(view).decision.worlds > 100


def test_a_warning_on_few_worlds_gives_a_range(coach, monkeypatch):
    monkeypatch.setattr(tutors, "EFFORT_FOR_A_WARNING", 5000)
    warning = coach.tutor().warning(seen("5S 6S 7S", "QS QD"), parse_turn("draw"))
    assert warning[-1].startswith("Your turn gives up between ")


def test_slow_games_get_fewer_turns_within_the_effort_and_no_chance_from_noise():
    view, line_up = seen("5S 5H 9D 8D 7D AS 6C"), new_line_up(["tidy", OPPONENTS["hoarder"]], 2, 1)
    made = as_candidate(view, parse_turn("draw"))
    appraisal, executor = Appraisal(view, line_up, made=made, most_effort=3e6), Executor()
    assert len(appraisal.turns) > FEWEST_TURNS
    decision = play_out(judged(appraisal), executor)
    assert len(appraisal.turns) == FEWEST_TURNS
    assert {made.outcome, appraisal.usual.outcome} < {turn.outcome for turn in appraisal.turns}
    assert sum(moments.sums[EFFORT].sum() for _, moments in executor.accumulators) < 20_000_000
    assert decision.worlds < 30
    assert decision.chance is None
