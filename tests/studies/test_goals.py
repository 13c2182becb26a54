"""Sweeps, tuning, advice and reviews for another goal than winning."""

import json
import shlex

import pytest

from makao_sim.agents.specs import parse_strategies
from makao_sim.engine.rules.reading import find_rules
from makao_sim.studies.base.comparison import against
from makao_sim.studies.base.goals import GOALS
from makao_sim.studies.hold import search
from makao_sim.studies.hold.ladder import Ladder
from tests.support import ask, cli, cli_json, refusal, spec_of

PRICES = "card_points=K:50 2-10:1 J Q A:1"
QUEENS = {"card_points": "2-9:5 10:10 J:2 Q:3 K:4 A:11 JK:20", "finish_points": "Q:-40"}
POSITION = {"hand": "9S KC 5D 2D", "top": "9C", "others": "1", "seed": 1}


def test_advice_for_points_sheds_the_dear_card_and_says_what_that_costs_in_wins():
    position = POSITION | {"hand": "2C KD KC 7H", "others": "1", "set": [PRICES]}
    for_wins, for_points = (ask("advise", goal=goal, **position) for goal in ("win", "points"))
    assert (for_wins.best.move, for_points.best.move) == ("2C", "KC KD")
    assert [turn.points.value for turn in for_points.moves] == sorted(
        turn.points.value for turn in for_points.moves
    )
    assert "Compared with laying 2C, it costs" in for_points.finding
    assert "Compared with laying KC KD, it adds" in for_wins.finding


@pytest.mark.parametrize("goal", ["win", "not-last"])
def test_at_a_larger_table_advice_gives_wins_and_last_places(goal):
    turns = ask("advise", goal=goal, **POSITION | {"others": "3,4"}).moves
    wins, lasts = [-t.win_rate.value for t in turns], [t.last_rate.value for t in turns]
    ranked_by = wins if goal == "win" else lasts
    assert ranked_by == sorted(ranked_by)
    assert all(0 < last < 1 + win for win, last in zip(wins, lasts, strict=True))


def test_a_review_counts_its_losses_in_the_goal(tmp_path):
    record = cli_json("replay", "chaos", "tidy", "--players", 3, "--seed", 1)
    (path := tmp_path / "game.json").write_text(json.dumps(record))
    seat = record["strategies"].index("chaos")
    asked = "--seat", seat, "--goal", "not-last", "--worlds", 400, "--seed", 1
    found = cli_json("review", path, *asked)
    assert "last places in 100" in found["finding"]
    assert {"win"} == {cost["goal"] for each in found["decisions"] for cost in each["costs"]}
    assert all(each["loss"]["high"] >= 0 for each in found["decisions"])
    assert "count no points" in refusal("review", path, "--goal", "points")


def test_a_sweep_for_points_measures_the_points_saved():
    asked = "sweep", "neutral+keep=K", "--set", PRICES, "--over", "hand_size=5,7", "--players", 2
    found = cli_json(*asked, "--goal", "points", "--games", 3000, "--seed", 1)
    assert all(each["value"]["high"] < -1 for each in found["gains"])
    assert cli_json(*shlex.split(found["reproduce"])[1:])["gains"] == found["gains"]


def test_tuning_follows_the_goal():
    asked = {"strategy": "tidy+dearest@next:1-2", "ranges": ["next=0,20"], "set": [PRICES]}
    tuned = {
        goal: ask("tune", goal=goal, games=4000, seed=1, **asked) for goal in ("win", "points")
    }
    assert (tuned["win"].best, tuned["points"].best) == ({"next": 0}, {"next": 20})


@pytest.mark.parametrize(
    ("given", "goal"),
    [
        ({"over": "hand_size=5,7"}, "win"),
        ({"over": "hand_size=5,7", "set": [PRICES]}, "points"),
        ({"over": "hand_size=5,7", "set": [PRICES], "ask": "length"}, "win"),
        ({"over": "match_points=0,50", "set": [PRICES]}, "points"),
        ({"over": "match_deals=0,3"}, "win"),
        ({"over": "match_deals=2,3"}, "match"),
    ],
)
def test_a_sweep_takes_the_goal_that_all_its_rule_sets_have(given, goal):
    assert spec_of("sweep", **given).goal.name == goal
    assert ("--goal win" in spec_of("sweep", goal="win", **given).reproduce) == (goal != "win")


@pytest.mark.parametrize(
    ("goal", "offered"),
    [
        ("win", set()),
        ("points", {"go-out-on=Q", "dearest@fewest:1-2"}),
        ("match", {"go-out-on=Q", "go-out-on=J", "dearest@fewest:1-2", "dearest@limit:25"}),
    ],
)
def test_steps_for_the_score_are_offered_only_where_they_mean_something(goal, offered):
    rules = find_rules(QUEENS | {"finish_doubles": "J", "match_points": 100})
    [casual] = parse_strategies(["casual"])
    asked = Ladder(casual), *against([casual], [4], rules), GOALS[goal]
    habits = {step.habit for step in (*search.keeping(*asked), *search.choosing(*asked))}
    watched = {"go-out-on=Q", "go-out-on=J", "dearest@fewest:1-2", "dearest@limit:25"}
    assert habits & watched == offered


def test_a_budget_counts_the_deals_of_its_matches():
    asked = "tune", "casual+bluff=0.5", "--over", "bluff=0,0.5", "--set", "match_deals=5"
    found = cli_json(*asked, "--games", 2000, "--seed", 1)
    assert (found["goal"], found["test_games"], found["best"]) == ("match", 400, {"bluff": 0})
    assert "matches in 100 more" in found["finding"]
    shown = cli(*asked, "--games", 2000, "--seed", 1).stdout
    assert "400 matches each" in shown
    assert " games" not in shown


def test_a_bonus_takes_points_below_zero_and_the_plan_still_saves_them():
    rules = {"finish_points": "Q:-40"}
    result = ask("hold", is_brief=True, players=2, games=8000, seed=1, rules=rules)
    [plan] = result.plans
    assert (result.goal, plan.stages[0].habit) == ("points", "go-out-on=Q")
    assert plan.stages[-1].figure.high < plan.baseline_figure.low < 0
    assert result.summary[0].startswith("Yes.")


def test_the_headline_names_shedding_where_that_saves_most():
    rules = QUEENS | {"finish_points": "Q:-10", "lone_card_points": "Q:20"}
    result = ask("hold", is_brief=True, players=4, games=16_000, seed=1, rules=rules)
    [plan] = result.plans
    number, best = max(enumerate(plan.stages, 1), key=lambda pair: pair[1].gain.value)
    assert best.habit.startswith("dearest")
    assert f"step {number} matters most" in result.summary[0]
    assert f"That saves {best.gain.value:.1f} points a game." in result.summary[0]


@pytest.mark.slow
def test_the_plan_for_a_match_wins_matches_and_shows_nothing_from_single_deals():
    rules = QUEENS | {"match_points": 101, "match_end": "knockout"}
    result = ask("hold", players=3, games=16_000, seed=1, rules=rules)
    [plan] = result.plans
    assert plan.win_rate.low > plan.baseline_win_rate.high
    assert "matches in 100" in result.summary[0]
    assert plan.stages[0].command.startswith("makao-sim match ")
    assert f"--matches {plan.games} --seed" in plan.stages[0].command
    assert all(stage.example.seen.score is not None for stage in plan.stages)
    assert (plan.among_equals.strong_win_rate, result.splits, result.answers.bluff) == (
        None,
        [],
        "",
    )
