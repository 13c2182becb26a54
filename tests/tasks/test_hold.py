import functools
import statistics

import msgspec
import numpy as np
import pytest

from makao_sim.game.rules.reading import find_rules
from makao_sim.play.context import WHOLE
from makao_sim.play.execution.budget import Budget
from makao_sim.play.execution.executor import Executor
from makao_sim.play.execution.workers import Threads
from makao_sim.play.lineup import StandIn, new_line_up
from makao_sim.play.measurements import forks
from makao_sim.play.measurements.decision_tallies import by_situation
from makao_sim.play.stats.estimates import Estimate, difference
from makao_sim.players import facts
from makao_sim.players.naming import parse_entries
from makao_sim.tasks.hold import search
from makao_sim.tasks.hold.situations import Situations, per_decision
from makao_sim.tasks.hold.splits import Splits, bluff_or_card
from makao_sim.tasks.hold.task import HoldTask, new_question
from makao_sim.tasks.hold.verdict import overall_verdict
from makao_sim.tasks.paired import Paired, effects, plan_trial
from makao_sim.tasks.planner import Planner
from makao_sim.tasks.task import answer

RANDOM, GREEDY = parse_entries(["random", "greedy"])


def planner(games, seed=1):
    return Planner(find_rules("bulgarian"), seed, Budget(games))


def played(parts):
    (executor := Executor()).play(parts)
    return executor.tallies


def situations(games, opponent, seed=1):
    section, executor = Situations(planner(games, seed), RANDOM, opponent, [2]), Executor()
    for _ in range(2):
        tallies = executor.tallies
        executor.play([part for part in section.plan(tallies) if part not in tallies])
    return section.summarise(executor.tallies)


@pytest.fixture(scope="module")
def duel():
    return answer(HoldTask(new_question("random", ["random"], [2], games=12_000, seed=1)))


def habit(result, name):
    return next(each for each in result.holds if each.name == name)


def test_it_finds_the_independent_figures(duel):
    assert habit(duel, "random+keep-wilds").value.value == pytest.approx(0.063, abs=0.012)
    assert habit(duel, "random+bluff=0.1").value.value == pytest.approx(-0.043, abs=0.01)
    assert duel.verdict.startswith("Keeping the right card pays, but passing out of habit costs")


def test_the_curve_falls_and_agrees_with_the_table(duel):
    curve = {point.rate: point.value for point in duel.bluff_curve}
    assert curve[0.1] == habit(duel, "random+bluff=0.1").value
    assert curve[0.02].value > curve[0.1].value > curve[0.4].value


def test_in_a_duel_a_win_gained_is_a_last_place_spared(duel):
    assert all(each.last_change.value == pytest.approx(-each.value.value) for each in duel.holds)


def test_the_parts_add_up(duel):
    for split in duel.splits:
        assert split.card.value + split.value.value == pytest.approx(split.total.value)
    rules = duel.cheat_sheet.rules
    assert sum(rule.value.value for rule in rules) == pytest.approx(rules[-1].so_far.value)
    for gap in duel.cheat_sheet.gaps:
        weak, sheet, strong = gap.hand_written.value, gap.cheat_sheet.value, gap.expert.value
        assert gap.closed.value == pytest.approx((sheet - weak) / (strong - weak))


def test_the_expert_gains_from_passing_in_a_duel(duel):
    assert duel.right_to_pass[0].verdict == "pays"
    assert 0.3 < duel.expert_passes[0].rate.value < 0.45


@pytest.mark.parametrize(
    ("base", "hold"), [("greedy", "bluff=0"), ("random+no-pass", "stop-early")]
)
def test_a_hold_that_never_fires_is_worth_exactly_zero(base, hold):
    [twin] = parse_entries([base])
    variants = [StandIn(twin), StandIn(twin.plus(hold))]
    part = plan_trial(planner(300), "", variants, GREEDY, 3, to_the_end=True)
    [found] = effects([Paired.of(part, played([part]))], [hold])
    assert {found.value, found.last_change, found.turns_change} == {Estimate(0, 0, 0)}
    assert found.verdict == "negligible"


def test_a_habit_that_the_base_has_already_is_worth_zero_and_the_verdict_says_why(bot):
    name = bot("return pick(me, ~table.rules.wilds)")
    result = answer(HoldTask(new_question(name, ["random"], [2], games=3000, seed=1)))
    assert habit(result, f"{name}+keep-wilds").value.value == 0
    assert result.verdict.startswith(f"{name} is already keeping Aces and Jokers for last; beyond")


def test_figures_depend_on_neither_the_threads_nor_the_other_sizes():
    def figures(sizes, jobs):
        result = answer(
            HoldTask(new_question(None, ["reader"], sizes, games=600, seed=1)),
            Executor(Threads(jobs)),
        )
        return msgspec.structs.replace(result, timing=None)

    both = figures([2, 3], 1)
    assert both == figures([3, 2], 3)
    assert [h.value for h in figures([3], 2).holds] == [h.value for h in both.holds[8:]]


def test_a_planted_effect_is_found_and_confirmed(bot):
    """This opponent gives up once a Jack is on the pile, so nothing is worse than keeping one."""
    name = bot("""
        if table.pile & cards("J"):
            return pass_move(me)
        return pick(me, ~cards("J")) if me.playable & ~cards("J") else pass_move(me)
    """)
    found = situations(6000, *parse_entries([name]))
    jack = next(s for s in found if s.way == "keeping" and "lay a Jack" in s.when)
    assert (jack.confirmed, jack.verdict) == (True, "costs")
    assert 0.1 < jack.share <= jack.per_game


def with_scores(monkeypatch, score):
    """Real decisions, with made-up gains."""
    fill = forks._fill_rows

    def fill_and_score(context, saved, first, end, forking, rows):
        deal, used = fill(context, saved, first, end, forking, rows)
        rows[:used, forks.SCORE] = WHOLE * score(rows[:used])
        return deal, used

    monkeypatch.setattr(forks, "_fill_rows", fill_and_score)


def test_a_planted_situation_is_described_exactly(monkeypatch):
    planted = facts.situation(facts.PASSING | facts.IN_A_RUN | facts.PLAIN | facts.NEXT_1)
    with_scores(monkeypatch, lambda rows: 2 * (rows[:, forks.FACTS] & planted == 0) - 1)
    found = situations(3000, RANDOM)
    assert [(s.when, s.hold, s.value.value) for s in found if s.verdict == "pays"] == [
        ("you could run on with a plain card, and the next player has 1 card", "stop the run", 1)
    ]


@pytest.mark.slow
def test_null_situations_are_seldom_confirmed(monkeypatch):
    toss = np.random.default_rng(1)
    # One toss for each deal, shared by all its decisions: the worst case for clustering.
    with_scores(monkeypatch, lambda rows: toss.choice([-1, 1], 100)[rows[:, forks.GAME] // 2])
    monkeypatch.setattr(search, "DOUBT", 0)
    monkeypatch.setattr(search, "CONDITIONS", search.CONDITIONS[::4])
    runs = [situations(200, RANDOM, s) for s in range(200)]
    assert min(map(len, runs)) >= 4
    assert statistics.mean(any(s.verdict in ("pays", "costs") for s in r) for r in runs) < 0.08


def test_the_intervals_of_situations_cover_the_truth():
    places = [
        facts.KEEPING | facts.ACE,
        facts.PASSING | facts.PLAIN,
        facts.PASSING | facts.ATTACKED,
    ]
    summarise = functools.partial(by_situation, [*map(facts.situation, places)])
    play = forks.Decisions(new_line_up(["random"], seed=1), summarise).prepare()
    samples = [play(250 * number, 250) for number in range(400)]
    for index in range(len(places)):
        truth = per_decision(sum(samples[1:], samples[0]), index, 2).mean
        values = [difference(per_decision(sample, index, 2)) for sample in samples]
        assert 0.92 < statistics.mean(v.low <= truth <= v.high for v in values) < 0.98


@pytest.mark.slow
def test_null_habits_are_seldom_findings(coin_toss):
    variants = [StandIn(RANDOM), StandIn(RANDOM.plus(coin_toss))]

    def verdicts(seed):
        parts = [
            plan_trial(planner(400, seed), "null", variants, other, 2, to_the_end=True)
            for other in (RANDOM, GREEDY)
        ]
        tallies = played(parts)
        return {e.verdict for e in effects([Paired.of(p, tallies) for p in parts], ["toss"])}

    assert 0.01 < statistics.mean(bool(verdicts(s) & {"pays", "costs"}) for s in range(400)) < 0.07


def test_the_reader_gains_from_honest_players_in_a_duel():
    section = Splits(planner(40_000), GREEDY, [2])
    assert section.reading(played(section.parts))[0].verdict == "pays"


def test_without_a_gain_from_reading_the_split_is_said_to_mean_nothing():
    section = Splits(planner(50), GREEDY, [4])
    tallies = played(section.parts)
    reading, splits = section.reading(tallies), section.splits(tallies)
    assert not any(split.meaningful for split in splits)
    assert "the split means nothing" in bluff_or_card(reading, splits)


@pytest.mark.parametrize(
    ("keeping", "passing", "start"),
    [
        ("pays", "pays", "Keeping the right card pays, and passing out of habit can pay: "),
        ("costs", "pays", "Keeping a card out of habit costs games, but passing out of habit can"),
        ("negligible", "costs", "Keeping a card out of habit hardly matters, and passing out of"),
        ("undecided", "undecided", "These games do not show whether keeping a card pays, and"),
    ],
)
def test_the_verdict_follows_the_figures(duel, keeping, passing, start):
    verdicts = {"keeping": keeping, "passing": passing, "both": "pays"}
    habits = [msgspec.structs.replace(h, verdict=verdicts[h.way]) for h in duel.holds]
    assert overall_verdict(habits, "greedy").startswith(start)
