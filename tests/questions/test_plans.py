"""The short answer of `hold`, and its plan."""

import itertools
import re
import shlex
from pathlib import Path

import msgspec
import numpy as np
import pytest

from makao_sim import Game, move_log
from makao_sim.game.cards import card_names
from makao_sim.game.rules.presets import DEFAULT_RULES, PRESETS
from makao_sim.game.rules.reading import find_rules
from makao_sim.game.rules.tables import kinds
from makao_sim.play.execution.executor import Executor
from makao_sim.play.lineup import BASELINE
from makao_sim.play.stats.estimates import Estimate
from makao_sim.players.catalogue import BASES
from makao_sim.players.naming import parse_entries
from makao_sim.questions.core.goals import GOALS
from makao_sim.questions.holding import candidates, levels
from makao_sim.questions.holding.kept_cards import cards_to_save
from makao_sim.questions.holding.levels import STRONG_PRECISION
from makao_sim.report.opening import opening_of
from makao_sim.report.views import document_of
from makao_sim.report.words import advice, plans
from tests.drawn_rules import drawn_table
from tests.support import ask, cli_json, run

FOR_POINTS = str(Path(__file__).parents[2] / "examples/rules/crazy-eights-webcasty.toml")


def short_answer(executor=None, **given):
    return ask("hold", executor, is_brief=True, **given)


def repeated(piece):
    """The first player of the games that its command plays."""
    return cli_json(*shlex.split(piece.command)[1:])["strategies"][0]


@pytest.fixture(scope="module")
def executor():
    return Executor()


@pytest.fixture(scope="module")
def duel(executor):
    return short_answer(players=[2], seed=1, executor=executor)


@pytest.fixture(scope="module")
def full():
    return ask("hold", opponents="reader", players=2, games=5000, seed=2)


def test_the_plan_for_a_duel_wins_60_in_100_and_run_confirms_it(duel):
    [plan] = duel.plans
    assert len(plan.steps) == plan.name.count("+")
    confirmed = run(plan.name, plan.opponents, games=300_000, seed=5).strategies[0].win_rate
    assert confirmed.low > 0.6
    assert confirmed.value == pytest.approx(plan.win_rate.value, abs=0.015)


def test_it_beats_tidy_and_does_better_than_tidy_against_each_opponent(duel):
    [plan] = duel.plans
    against = {each.opponents: each for each in plan.against}
    assert {*against} == {"random", "reader+keep-wilds", "tidy", "attacker", plan.name}
    assert against["tidy"].win_rate.low > 0.53
    assert all(each.win_rate.low > each.tidy_win_rate.high for each in plan.against)


def test_its_stages_are_one_step_three_and_all_and_each_wins_more(duel):
    [plan] = duel.plans
    assert [len(stage.steps) for stage in plan.stages] == [1, 3, len(plan.steps)]
    assert plan.stages[0].strategy == duel.advice[0].strategy
    for earlier, later in itertools.pairwise(plan.stages):
        assert {*earlier.steps} < {*later.steps}
        assert earlier.gain.high < later.gain.low


def test_each_sentence_has_the_figure_of_the_games_that_its_command_plays(duel):
    [plan] = duel.plans
    assert duel.summary == [each.sentence for each in duel.advice[:3]]
    for each in (*duel.advice, plan.stages[1], duel.kinds[0]):
        played, [change] = repeated(each), each.changes
        assert (played["name"], each.baseline) == (each.strategy, plan.baseline)
        assert played["win_rate"]["value"] == pytest.approx(change.after.value)
        assert change.before == plan.baseline_win_rate
        assert change.after.value - change.before.value == pytest.approx(each.gain.value)
        assert advice.from_to(change) in each.sentence


def test_the_words_of_the_default_duel(duel):
    keeping, passing, planned = duel.summary
    assert keeping.startswith("Keep Aces until nothing else fits, unless you can go out: ")
    assert keeping.endswith("from 44 to 51 wins in 100.")
    assert passing.startswith("Do not bluff by drawing on a random 10% of your turns")
    assert planned.startswith("Follow the whole plan below, which says when to pass")


def test_each_kind_of_card_is_judged_alone(duel):
    verdicts = {each.strategy.removeprefix("neutral+keep="): each.verdict for each in duel.kinds}
    assert len(verdicts) == len(kinds(DEFAULT_RULES))
    assert (verdicts["A"], verdicts["2"], verdicts["KH/KS"]) == ("pays", "costs", "costs")
    assert verdicts["J"] in ("negligible", "undecided")
    for name, is_against in (("simple+keep=A", False), ("simple+keep=2", True)):
        plan = msgspec.structs.replace(duel.plans[0], name=name)
        assert advice.goes_against(plan, duel.kinds, duel.rules) == is_against
        told = " ".join(advice.left_out(plan, duel.kinds, duel.rules))
        assert ("Aces" in told) == is_against


def test_a_bare_run_gives_the_figure_of_the_first_sentence(duel):
    first, player = duel.advice[0], run(games=60_000).strategies[0]
    assert player.hold.twin == first.baseline
    assert player.keep_value.value == pytest.approx(first.gain.value, abs=0.007)


def test_the_ladder_rises_to_the_strong_player_who_gains_by_keeping_too(full):
    assert [each.level for each in full.ladder] == ["casual", "careful", "habit", "plan", "strong"]
    rates = [each.win_rate.value for each in full.ladder]
    assert rates == sorted(rates)
    assert all(each.keeping and each.passing for each in full.levels)


@pytest.mark.slow
def test_the_strong_players_figures_are_good_to_two_wins_whatever_the_budget(monkeypatch):
    monkeypatch.setattr(levels, "STRONG_PRECISION", STRONG_PRECISION)
    result = ask("hold", opponents="random", players=2, games=1000, seed=1)
    strong = result.levels[-1]
    for each in (strong.win_rate, strong.keeping, strong.passing, result.ladder[-1].win_rate):
        assert max(each.high - each.value, each.value - each.low) <= 0.02


def test_it_searches_prunes_and_reports_on_deals_of_their_own(duel, executor):
    seeds = {"fit-search": set(), "fit-prune": set(), "stage-": set(), "whole-plan": set()}
    for (part, _), (start, own) in itertools.product(executor.tallies, seeds.items()):
        if part.key.startswith(start):
            own.add(part.measurement.line_up.seed)
    assert all(seeds.values())
    assert len(set.union(*seeds.values())) == sum(map(len, seeds.values()))


def test_it_plays_none_of_the_details_nor_the_strong_player(duel, executor):
    played = {re.match("[a-z]+", part.key)[0] for part, _ in executor.tallies}
    assert played == {"kinds", "casual", "careful", "fit", "stage", "stages", "whole", "against"}


@pytest.mark.parametrize("preset", PRESETS)
def test_the_careful_player_neither_keeps_nor_spends_the_cards_in_question(preset):
    cards = cards_to_save(PRESETS[preset])
    moves = move_log([BASELINE, "random"], games=1500, seed=1, rules=preset)
    own = moves[(moves.strategy == BASELINE) & (moves.run_length == 0) & (moves.hand_size > 4)]
    own = own[(own.legal & cards != 0) & (own.legal & ~cards != 0)]
    by_chance = np.bitwise_count(own.legal & cards) / np.bitwise_count(own.legal)
    assert own.move.isin(card_names(cards)).mean() == pytest.approx(by_chance.mean(), abs=0.05)


def test_played_for_points_the_plan_saves_them_and_says_what_it_does_to_wins():
    result = short_answer(players=[2], seed=1, rules=FOR_POINTS, goal="points")
    whole = result.plans[0].stages[-1]
    in_points, in_wins = whole.changes
    assert (in_points.goal, in_wins.goal, whole.verdict) == ("points", "win", "pays")
    assert repeated(whole)["points"]["value"] == pytest.approx(in_points.after.value)
    assert in_points.after.value < in_points.before.value
    assert re.search(r"points a game, .* wins", whole.sentence)
    assert whole.sentence.startswith("Only if you would rather not count cards")
    assert result.advice[2].changes[0].gain.value > in_points.gain.value
    assert result.summary[2].startswith("Add steps")


def test_played_not_to_be_last_the_figures_are_last_places():
    result = short_answer(players=[3], games=4000, seed=1, goal="not-last")
    whole = result.plans[0].stages[-1]
    assert [each.goal for each in whole.changes] == ["not-last", "win"]
    assert repeated(whole)["last_rate"]["value"] == pytest.approx(whole.changes[0].after.value)
    assert result.ladder[-1].figure.high < result.ladder[1].figure.low
    assert all("last places in 100" in sentence for sentence in result.summary)


def test_played_to_win_it_says_what_the_advice_does_to_the_other_goals():
    result = short_answer(players=[3], games=4000, seed=1, rules=FOR_POINTS)
    assert [each.goal for each in result.advice[0].changes] == ["win", "not-last", "points"]
    assert re.search("wins in 100, .*last places.*points", result.summary[0])


@pytest.mark.parametrize("is_brief", [True, False])
def test_too_few_games_give_no_verdict_and_no_plan(is_brief):
    result = ask("hold", is_brief=is_brief, opponents="random", players=2, games=4, seed=1)
    assert result.finding.startswith("Too few games to say")
    assert result.verdict == ("" if is_brief else result.finding)
    assert (result.levels, result.plans, result.advice) == ([], [], [])


@pytest.mark.parametrize("seed", range(30))
def test_every_plan_that_the_search_can_reach_has_a_name_that_run_takes(seed):
    tables = [drawn_table(seed), (find_rules({"must_lay": True, "runs": "none"}), 3)]
    choices = candidates.Candidates(*tables[seed == 0], [*GOALS.values()][seed % len(GOALS)])
    for start in choices.starts():
        for draft in choices.neighbours(start):
            assert parse_entries([draft.name])[0].name == draft.name
            assert all(step not in draft.without(step).steps for step in draft.steps)
            assert not re.search("groups|turns|finish(?!=2)", draft.name)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(100, 108))
def test_it_answers_under_rules_drawn_at_random(seed):
    rules, players = drawn_table(seed)
    result = short_answer(players=[players], games=1000, seed=1, rules=rules)
    assert len(result.summary) == 3
    assert all(each.sentence and each.command for each in (*result.advice, *result.kinds))
    assert opening_of(result).sizes[0].ladder


@pytest.mark.parametrize(
    ("verdict", "start"),
    [
        ("pays", "Keep Aces"),
        ("costs", "Do not keep Aces"),
        ("negligible", "It hardly matters whether you keep Aces"),
        ("undecided", "These games do not show whether it pays to keep Aces"),
    ],
)
def test_a_sentence_follows_its_verdict_in_plain_words(duel, verdict, start):
    said = advice.on_a_habit(msgspec.structs.replace(duel.advice[0], verdict=verdict), duel.rules)
    assert said.startswith(start)
    assert not {*re.findall(r"[\w-]+", said)} & {*BASES, "interval", "twin"}


def test_a_sentence_has_every_condition_of_its_strategy(duel):
    piece = msgspec.structs.replace(duel.advice[0], strategy="neutral+draw@stuck@hand:4-12")
    assert advice.on_a_habit(piece, duel.rules).startswith(
        "If the next player has just drawn on the top card and you hold 4 to 12 cards, draw"
    )


def test_a_plan_without_a_clear_gain_is_not_simply_advised(duel):
    whole = duel.plans[0].stages[-1]
    change = msgspec.structs.replace(whole.changes[0], verdict="undecided")
    unclear = msgspec.structs.replace(whole, verdict="undecided", changes=[change])
    said = advice.on_a_plan(unclear, duel.rules, is_the_best=True)
    assert said.startswith("Only if you would rather not count cards")
    assert said.endswith("(no clear change).")


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "players"), [("polish", 2), ("mau-mau", 3), ("romanian", 4)])
def test_under_other_rules_it_is_no_worse_than_tidy(rules, players):
    [plan] = short_answer(players=[players], games="16k", seed=1, rules=rules).plans
    assert plan.against
    for each in plan.against:
        tables = (
            run(name, each.opponents, players=players, games=200_000, seed=5, rules=rules)
            for name in (plan.name, "tidy")
        )
        own, tidys = (table.strategies[0].win_rate for table in tables)
        assert own.low > tidys.high, each.opponents


def test_a_step_that_does_not_pay_is_pruned_even_if_the_search_keeps_it(monkeypatch):
    only = candidates.Draft(("keep=A", "keep=3"))
    monkeypatch.setattr(candidates.Candidates, "starts", lambda self: [only])
    monkeypatch.setattr(candidates.Candidates, "neighbours", lambda self, draft: [])
    [plan] = short_answer(players=[2], games=8000, seed=1).plans
    assert plan.name == "simple+keep=A"


def test_the_full_result_has_the_same_answer(full):
    short = short_answer(opponents="reader", players=2, games=5000, seed=2)
    assert (full.advice, full.levels[:2]) == (short.advice, short.levels)
    assert full.plans[0].against == short.plans[0].against


def test_in_each_example_its_step_changes_the_move(full):
    [plan] = full.plans
    base, *steps = plan.name.split("+")
    assert len(plan.examples) == len(plan.step_gains) == len(steps) > 1
    replayed = 0
    for step, example in zip(steps, plan.examples, strict=True):
        assert example.move != example.instead_of
        seen = example.seen
        if not (seen.just_laid or seen.demand or seen.barred or seen.penalty_cards):
            spare = [c for c in card_names(DEFAULT_RULES.all_cards) if c not in example.hand]
            other = [card for card in spare if card != example.top][: seen.next_holds]
            game = Game([example.hand, other], example.top)
            without = "+".join([base, *(each for each in steps if each != step)])
            replayed += (game.ask(plan.name), game.ask(without)) == (
                example.move,
                example.instead_of,
            )
    assert replayed >= len(steps) - 2  # One needs a run begun, and one a demand.


def test_a_step_that_is_not_shown_to_pay_is_not_coloured_as_one(full):
    plan = msgspec.structs.replace(full.plans[0], step_verdicts=[])
    plan.step_gains = [each.rescaled(-each.value, 1) for each in plan.step_gains]
    [size] = opening_of(msgspec.structs.replace(full, plans=[plan])).sizes
    assert {step.gain.verdict for step in size.plan.steps} == {"undecided"}


def test_where_one_must_lay_nothing_says_to_pass():
    rules = {"preset": "prsi", "must_lay": True}
    result = short_answer(players=[2], games=4000, seed=1, rules=rules)
    steps = [step for plan in result.plans for step in plan.steps]
    assert steps
    assert not re.search("or nothing|although you could|to pass", " ".join(steps + result.summary))
    assert [level.passing for level in result.levels] == [None] * 2


@pytest.mark.parametrize("runs", ["none", "same-rank"])
def test_where_one_must_lay_nothing_is_said_of_bluffers_or_of_drawing(runs):
    rules = {"must_lay": True, "bluff_call_cards": 4, "runs": runs}
    result = ask("hold", opponents="random", players=2, games=1000, seed=1, rules=rules)
    measured = [each.strategy + each.opponents for each in result.advice]
    measured += [plan.name + each.opponents for plan in result.plans for each in plan.against]
    assert measured
    assert not re.search("bluff|call", " ".join(measured))
    assert (result.bluff_curve, result.splits) == ([], [])
    assert result.answers.bluff.startswith("It is the card, since nobody can bluff.")
    document = document_of(result)
    shown = " ".join(f"{each.lead} {each.rows}" for each in document.sections)
    assert not re.search("(?i)draw(ing)? (on purpose|rather|instead|or stop)", shown)
    may_stop = runs != "none"
    assert ("Stopping a run early" in shown, "passing" in result.verdict) == (may_stop, may_stop)


@pytest.mark.parametrize(
    ("gain", "verdict", "given"),
    [(0.0057, "pays", "undecided"), (-0.0057, "costs", "undecided"), (0.03, "pays", "pays")],
)
def test_a_strong_players_gain_has_no_verdict_below_its_precision(gain, verdict, given):
    value = Estimate(gain, gain - 0.0055, gain + 0.0055)
    assert levels.rough_verdict({"value": value, "verdict": verdict}, 0.95) == given


@pytest.mark.parametrize(
    ("preset", "said"),
    [("prsi", "An attack is a 7 or Ace."), ("bulgarian", "an Ace or Joker is never one")],
)
def test_a_plan_explains_its_terms_in_the_tables_own_cards(preset, said):
    assert said in " ".join(plans.terms_in(["an attack", "a single card"], PRESETS[preset]))


def test_where_nobody_may_draw_by_choice_the_plan_is_not_said_to_pass():
    rules = {"must_lay": True, "wild_cards": "none"}
    result = short_answer(players=[2], games=6000, seed=1, rules=rules)
    assert "the whole plan below, which says when to stop a run early" in result.summary[2]
