"""The short answer of `hold`, and its plan."""

import itertools
import re
from pathlib import Path

import msgspec
import numpy as np
import pytest

from makao_sim import move_log
from makao_sim.game.cards import card_names
from makao_sim.game.rules.presets import PRESETS
from makao_sim.game.rules.reading import find_rules
from makao_sim.play import tryout
from makao_sim.play.execution.executor import Executor
from makao_sim.play.stats.estimates import Estimate
from makao_sim.players.catalogue import BASES
from makao_sim.players.naming import parse_entries
from makao_sim.questions.holding import candidates
from makao_sim.questions.holding.habits import BASELINE
from makao_sim.questions.holding.kept_cards import cards_to_save
from makao_sim.report.opening import opening_of
from makao_sim.report.words import plans
from makao_sim.report.words.short_answer import summary
from tests.drawn_rules import drawn_table
from tests.support import ask, is_short, run


def short_answer(executor=None, **given):
    return ask("hold", executor, is_brief=True, **given)


@pytest.fixture(scope="module")
def executor():
    return Executor()


@pytest.fixture(scope="module")
def duel(executor):
    return short_answer(players=[2], seed=1, executor=executor)


def test_the_plan_for_a_duel_wins_61_in_100_and_run_confirms_it(duel):
    [plan] = duel.plans
    assert len(plan.steps) == plan.name.count("+") <= 5
    confirmed = run(plan.name, plan.opponents, games=30_000, seed=5).strategies[0].win_rate
    assert confirmed.high > 0.61
    assert confirmed.value == pytest.approx(plan.win_rate.value, abs=0.015)
    assert plan.baseline_win_rate.high < plan.win_rate.low < plan.master_win_rate.low


def test_the_levels_have_the_known_figures(duel):
    casual, careful, strong = duel.levels
    assert [each.strategy for each in duel.levels] == ["random", "neutral", "master"]
    assert careful.keeping.value == pytest.approx(0.07, abs=0.007)
    assert casual.passing.high < 0 < strong.passing.low
    assert strong.keeping is None


def test_it_searches_prunes_and_reports_on_deals_of_their_own(duel, executor):
    seeds = {"plan-search": set(), "plan-prune": set(), "plan/": set()}
    for (part, _), (start, own) in itertools.product(executor.tallies, seeds.items()):
        if part.key.startswith(start):
            own.add(part.measurement.line_up.seed)
    assert all(seeds.values())
    assert len(set.union(*seeds.values())) == sum(map(len, seeds.values()))


def test_it_plays_none_of_the_details(duel, executor):
    played = {re.match("[a-z]+", part.key)[0] for part, _ in executor.tallies}
    assert played == {"kept", "casual", "careful", "strong", "plan"}


def test_the_sentences_quote_the_figures(duel):
    careful, [plan] = duel.levels[1], duel.plans
    before = careful.win_rate.value
    changes = [(before, before + careful.keeping.value), (before, before + careful.passing.value)]
    changes.append((plan.baseline_win_rate.value, plan.win_rate.value))
    for sentence, (first, second) in zip(duel.summary, changes, strict=True):
        assert sentence.endswith(f"from {100 * first:.0f} wins in 100 to {100 * second:.0f}.")
    assert duel.summary[0].startswith("Keep your Aces until nothing else fits or you can go out")
    assert "drawing one turn in ten, unless you can go out," in duel.summary[1]
    assert duel.summary[2].startswith("The plan below says when to pass: followed whole")


def test_the_first_sentence_pays_as_worded_and_the_card_that_it_leaves_out_does_not(duel):
    careful = duel.levels[1]
    named, with_jokers = (
        run(f"{careful.strategy}+keep={cards}", careful.opponents, games=60_000).strategies[0]
        for cards in (duel.kept, f"{duel.kept}/JK")
    )
    assert named.keep_value.value == pytest.approx(careful.keeping.value, abs=0.007)
    assert with_jokers.win_rate.value < named.win_rate.high


@pytest.mark.parametrize("preset", PRESETS)
def test_the_careful_player_neither_keeps_nor_spends_the_cards_in_question(preset):
    cards = cards_to_save(PRESETS[preset])
    moves = move_log([BASELINE, "random"], games=1500, seed=1, rules=preset)
    own = moves[(moves.strategy == BASELINE) & (moves.run_length == 0) & (moves.hand_size > 4)]
    own = own[(own.legal & cards != 0) & (own.legal & ~cards != 0)]
    by_chance = np.bitwise_count(own.legal & cards) / np.bitwise_count(own.legal)
    assert own.move.isin(card_names(cards)).mean() == pytest.approx(by_chance.mean(), abs=0.05)


def test_under_rules_with_points_it_says_what_the_advice_does_to_them():
    rules = str(Path(__file__).parents[2] / "examples/rules/crazy-eights-webcasty.toml")
    result = short_answer(players=[2], games=8000, seed=1, rules=rules)
    [plan] = result.plans
    before, after = (
        run(name, plan.opponents, games=20_000, rules=rules).strategies[0].points.value
        for name in (plan.baseline, plan.name)
    )
    assert plan.points_change.value.value == pytest.approx(after - before, abs=1.5)
    assert all("the points left in your hand" in result.summary[each] for each in (0, 2))
    assert "the points left in your hand" in opening_of(result).plans[0].lead


@pytest.mark.parametrize("is_brief", [True, False])
def test_too_few_games_give_no_verdict_and_no_plan(is_brief):
    result = ask("hold", is_brief=is_brief, opponents="random", players=2, games=4, seed=1)
    assert result.finding.startswith("Too few games to say")
    assert result.verdict == ("" if is_brief else result.finding)
    assert (result.levels, result.plans) == ([], [])


@pytest.mark.parametrize("seed", range(30))
def test_every_plan_that_the_search_can_reach_has_a_name_that_run_takes(seed):
    tables = [drawn_table(seed), (find_rules({"must_lay": True, "runs": "none"}), 3)]
    choices = candidates.Candidates(*tables[seed == 0])
    for start in choices.starts():
        for draft in choices.neighbours(start):
            assert parse_entries([draft.name])[0].name == draft.name
            assert all(step not in draft.without(step).steps for step in draft.steps)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(100, 108))
def test_it_answers_under_rules_drawn_at_random(seed, monkeypatch):
    monkeypatch.setattr(tryout, "CHALLENGERS", tryout.CHALLENGERS[:1])
    rules, players = drawn_table(seed)
    result = short_answer(players=[players], games=1000, seed=1, rules=rules)
    [plan] = result.plans
    assert len(result.summary) == 3
    assert not plan.steps or plan.win_rate.value > plan.baseline_win_rate.value


@pytest.mark.parametrize("verdict", ["pays", "costs", "negligible", "undecided"])
def test_every_form_of_the_answer_is_short_and_plain(duel, verdict):
    gain = Estimate(*[{"pays": 0.01, "costs": -0.01}.get(verdict, 0)] * 3)
    figures = {"keeping": gain, "passing": gain}
    figures |= {"keeping_verdict": verdict, "passing_verdict": verdict}
    levels = [msgspec.structs.replace(each, **figures) for each in duel.levels]
    for passes in ("pass", None):
        sentences = summary(levels, "Aces", duel.plans[0], passes)
        assert is_short(" ".join(sentences))
        assert not {*re.findall(r"[\w-]+", " ".join(sentences))} & {*BASES, "interval", "twin"}
    assert (verdict == "pays") == sentences[0].startswith("Keep your")


@pytest.mark.parametrize(("rules", "players"), [("polish", 2), ("mau-mau", 3), ("romanian", 4)])
def test_under_other_rules_it_is_no_worse_than_tidy_or_keeping_wilds(rules, players):
    [plan] = short_answer(players=[players], games="16k", seed=1, rules=rules).plans
    wins = [
        run(name, plan.opponents, players=players, games=30_000, rules=rules).strategies[0].win_rate
        for name in (plan.name, "tidy", "greedy+keep-wilds")
    ]
    assert wins[0].high > max(each.value for each in wins[1:])


def test_a_step_that_does_not_pay_is_pruned_even_if_the_search_keeps_it(monkeypatch):
    def only(self):
        return [candidates.Draft("greedy", ("keep=wilds", "spend=5"))] * 2

    monkeypatch.setattr(candidates.Candidates, "starts", only)
    monkeypatch.setattr(candidates.Candidates, "neighbours", lambda self, draft: [draft])
    [plan] = short_answer(players=[2], games=4000, seed=1).plans
    assert plan.name == "greedy+keep=wilds"


def test_the_full_result_has_the_same_answer_and_an_example_for_each_step():
    asked = {"opponents": "reader", "players": 2, "games": 5000, "seed": 2}
    short, full = short_answer(**asked), ask("hold", **asked)
    assert (full.summary, full.levels) == (short.summary, short.levels)
    [plan] = full.plans
    assert (plan.name, plan.win_rate) == (short.plans[0].name, short.plans[0].win_rate)
    assert len(plan.examples) == len(plan.step_gains) == len(plan.steps) > 1
    for example in plan.examples:
        assert example.move != example.instead_of
        assert example.instead_of in [*example.hand, "draw", "stop"]
        assert example.top not in example.hand


def test_where_one_must_lay_nothing_says_to_pass():
    rules = {"preset": "prsi", "must_lay": True}
    result = short_answer(players=[2], games=4000, seed=1, rules=rules)
    assert result.plans[0].steps
    assert not re.search("draw rather|Draw|Pass", " ".join(result.plans[0].steps + result.summary))
    assert [level.passing for level in result.levels] == [None] * 3


@pytest.mark.parametrize(
    ("preset", "said"),
    [("crazy-eights", "Each card but an 8 counts"), ("bulgarian", "an Ace or Joker is in none")],
)
def test_a_plan_that_counts_groups_says_what_one_is(preset, said):
    assert said in plans._note(*parse_entries(["tidy+hoard@groups:3-up"]), PRESETS[preset])


def test_where_nobody_may_draw_by_choice_the_plan_is_not_said_to_pass():
    rules = {"must_lay": True, "wild_cards": "none"}
    result = short_answer(players=[2], games=6000, seed=1, rules=rules)
    assert result.summary[2].startswith("The plan below says when to stop a run early")
