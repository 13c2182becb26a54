import functools
import statistics

import msgspec
import numpy as np
import pytest

from makao_sim.game.rules.reading import find_rules
from makao_sim.play.context import WHOLE
from makao_sim.play.execution.executor import Executor
from makao_sim.play.execution.steps import play_out
from makao_sim.play.execution.workers import Threads
from makao_sim.play.lineup import new_line_up
from makao_sim.play.measurements import forks
from makao_sim.play.measurements.decision_tallies import by_situation
from makao_sim.play.stats.estimates import Estimate, difference
from makao_sim.players import facts
from makao_sim.players.naming import parse_entries
from makao_sim.questions.core.comparison import against, compare
from makao_sim.questions.core.effects import effects
from makao_sim.questions.holding import situation_search as search
from makao_sim.questions.holding import situations as situations_part
from makao_sim.questions.holding import splits
from makao_sim.questions.holding.situations import per_decision
from makao_sim.report.words.verdicts import bluff_or_card, overall_verdict, when_it_arises
from tests.support import ask, spec_of

RANDOM, GREEDY, NEUTRAL = parse_entries(["random", "greedy", "neutral"])
RULES = find_rules()


def budget(games, seed=1):
    return spec_of("seats", games=games, seed=seed)


def played(steps):
    return play_out(steps, Executor())


def situations(games, opponent, seed=1):
    duels = against([opponent], [2], RULES)
    found = played(situations_part.situations(budget(games, seed), RANDOM, duels))
    return [msgspec.structs.replace(each, when=when_it_arises(each)) for each in found]


@pytest.fixture(scope="module")
def duel():
    return ask("hold", strategy="random", opponents="random", players=2, games=12_000, seed=1)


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


def test_a_habit_has_one_value_in_the_short_answer_and_the_details():
    result = ask("hold", opponents="random", players=3, games=1000, seed=1)
    careful, in_detail = result.levels[1], habit(result, "neutral+bluff=0.1")
    assert (careful.win_rate, careful.passing) == (in_detail.baseline_win_rate, in_detail.value)


@pytest.mark.parametrize(
    ("base", "hold"), [("greedy", "bluff=0"), ("random+no-pass", "stop-early")]
)
def test_a_hold_that_never_fires_is_worth_exactly_zero(base, hold):
    [twin] = parse_entries([base])
    table, variants = against([GREEDY], [3], RULES), [twin, twin.plus(hold)]
    [found] = effects(played(compare(budget(300), "", variants, table, to_the_end=True)), [hold])
    assert {found.value, found.last_change, found.turns_change} == {Estimate(0, 0, 0)}
    assert found.verdict == "negligible"


def test_a_habit_that_the_base_has_already_is_worth_zero_and_the_verdict_says_why(bot):
    name = bot("return pick(me, ~table.rules.wilds)")
    result = ask("hold", strategy=name, opponents="random", players=2, games=3000, seed=1)
    assert habit(result, f"{name}+keep-wilds").value.value == 0
    assert result.verdict.startswith(f"{name} is already keeping Aces and Jokers for last; beyond")


def test_figures_depend_on_neither_the_threads_nor_the_other_sizes():
    def figures(sizes, jobs):
        result = ask(
            "hold", Executor(Threads(jobs)), opponents="reader", players=sizes, games=600, seed=1
        )
        return msgspec.structs.replace(result, timing=None)

    both = figures([2, 3], 1)
    assert both == figures([3, 2], 3)
    assert [h.value for h in figures([3], 2).holds] == [h.value for h in both.holds[7:]]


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

    def fill_and_score(context, saved, first, end, rows):
        deal, used = fill(context, saved, first, end, rows)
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
    monkeypatch.setattr(search, "FACTS", search.FACTS[::4])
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
    variants, duels = [RANDOM, RANDOM.plus(coin_toss)], against([RANDOM, GREEDY], [2], RULES)

    def verdicts(seed):
        tables = played(compare(budget(400, seed), "null", variants, duels, to_the_end=True))
        return {effect.verdict for effect in effects(tables, ["toss"])}

    assert 0.01 < statistics.mean(bool(verdicts(s) & {"pays", "costs"}) for s in range(400)) < 0.07


def test_the_reader_gains_from_honest_players_in_a_duel():
    reading, _ = played(splits.bluff_or_card(budget(48_000), NEUTRAL, [2]))
    assert reading[0].verdict == "pays"


def test_without_a_gain_from_reading_the_split_is_said_to_mean_nothing():
    reading, found = played(splits.bluff_or_card(budget(50), GREEDY, [4]))
    assert not any(split.meaningful for split in found)
    assert "the split means nothing" in bluff_or_card(reading, found)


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
