"""Advice and review where points or a match are played for."""

import itertools
import shlex

import msgspec
import pytest

from benchmarks.calibration import Forecast, compared, in_bands
from makao_sim import Game
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.knowledge import keep_track
from makao_sim.engine.match import score_the_deal
from makao_sim.engine.moves import parse_turn
from makao_sim.engine.rules.reading import find_rules
from makao_sim.engine.seen import Seen, seen_state
from makao_sim.engine.state import NOBODY
from makao_sim.sim.candidates import candidate_turns, turn_of
from makao_sim.sim.execution.executor import Executor
from makao_sim.sim.execution.simulation import play_out
from makao_sim.sim.execution.workers import Threads
from makao_sim.sim.game_loop import WHOLE, goes_on, play_move, play_until
from makao_sim.sim.lineup import LineUp, new_line_up
from makao_sim.sim.matches import (
    chair_of,
    play_out_match,
    share_of_place,
    start_match,
    start_next_deal,
)
from makao_sim.studies.base.goals import MATCH, POINTS, WIN
from makao_sim.studies.coaching.appraisal import Appraisal
from makao_sim.studies.coaching.decisions import judged
from makao_sim.studies.coaching.reasons import judgement, why_better
from tests.support import FAMILY, ask, cli_json, records, refusal

PRICES = {
    "card_points": {"2-9": 5, "10": 10, "J": 2, "Q": 3, "K": 4, "A": 11, "JK": 20},
    "finish_points": {"QH QD QC": -20, "QS": -40},
    "lone_card_points": {"Q": 20},
}
TO_101 = PRICES | {"match_points": 101}
FOLLOWING = "--set again_cards=8 --set again_draws=until-able"
LIMIT = "--set card_points=2-9:5 --set match_points=101"


def advise(rules, hand, others="3", top="9S", worlds=200, **more):
    given = {"hand": hand, "top": top, "others": others, "worlds": worlds, **more}
    return ask("advise", rules=rules, seed=1, **given)


def rated(advice):
    return {each.move: each for each in advice.moves}


def test_the_advice_differs_when_you_lead_and_when_you_are_near_the_limit():
    """A lone Queen earns 40 or costs 20, and a player on 95 cannot afford the 20."""
    leading, near = (advise(TO_101, "QS 9H", scores=s, worlds=20000) for s in ("0,40", "95,95"))
    assert (leading.goal, leading.best.move, leading.too_close) == ("match", "9H", [])
    assert (near.best.move, near.too_close) == ("QS", [])
    assert leading.best.match_rate.low > 0.6 > 0.5 > near.best.match_rate.high
    assert f"it wins {near.best.match_rate.value:.0%} of matches" in near.finding
    assert leading.best.reason == (
        "Lay 9H, instead of laying QS. You keep QS to go out on, for a bonus of 40 points."
    )


def test_the_last_deal_of_a_level_match_decides_it_and_a_lost_match_stays_lost():
    for turn in advise({"match_deals": 3}, "QS 9H 5C", scores="1,1").moves:
        assert 0 < turn.match_rate.value == turn.win_rate.value < 1
    for scores, chance in (("0,2,0", 0), ("2,0,0", 1)):
        advice = advise({"match_deals": 3}, "QS 9H 5C", "3,3", scores=scores)
        assert {turn.match_rate.value for turn in advice.moves} == {chance}


def test_each_last_card_is_a_way_out_of_its_own():
    advice = advise(PRICES, "QS QH", top="QD")
    assert advice.finding == "Lay QH QS: it goes out on QS for a bonus of 40 points."
    turns = rated(advice)
    assert (turns["QH QS"].points.high, turns["QS QH"].points.low) == (-40, -20)
    assert turns["QS QH"].reason.endswith(
        "the other choice goes out on QH for a bonus of 20 points."
    )


def test_doubling_wins_a_match_that_going_out_plainly_does_not():
    rules = {"card_points": {"2-10 J Q K A JK": 10}, "finish_doubles": "7", "match_deals": 2}
    turns = rated(advise(rules, "7S 8S", "1", scores="15,0", deals_played=1))
    assert (turns["8S 7S"].match_rate.value, turns["7S 8S"].match_rate.value) == (1, 0)
    assert turns["8S 7S"].reason.endswith("goes out on 7S to double the others' points.")


def test_it_pays_to_wait_when_going_out_would_lose_the_match():
    rules, position = PRICES | {"match_deals": 2}, {"scores": "30,0", "deals_played": 1}
    advice = advise(rules, "9H", "1", worlds=1000, **position)
    assert (advice.best.move, rated(advice)["9H"].match_rate.value) == ("draw", 0)
    assert "You could go out now, but it pays to wait." in advice.finding
    assert advise(rules, "9H", "1", goal="win", **position).finding == "Lay 9H: it goes out."


@pytest.mark.parametrize("more", [{}, FAMILY, {"pairs": "forbidden"}])
def test_every_score_that_a_way_out_can_give_is_listed(more):
    rules = find_rules({"finish_points": {"QS": -40, "QH": -20, "JK": 5, "J": -1}, **more})

    def scores(game):
        for move in game.legal_moves():
            after = game.copy().play(move)
            if after.over:
                yield after.points[0]
            elif after._state.table.run_length:
                yield from scores(after)

    for hand in itertools.combinations(["QS", "QH", "QD", "JS", "10S", "JK"], 3):
        game = Game([hand, "5C"], "9S", rules=rules)
        ways = [turn for turn in candidate_turns(seat_view(game._state)) if turn.goes_out]
        reached = [game.copy().play(turn.text).points[0] for turn in ways]
        assert reached == [turn.last_card.points for turn in ways] == sorted({*scores(game)})


def judge(rules, goal, made, *position, **more):
    line_up = new_line_up(["tidy"], 2, 1, rules)
    view = seen_state(line_up.rules, Seen(*position, **more))
    appraisal = Appraisal(view, line_up, 1000, turn_of(view, made.split()), goal=goal)
    decision = play_out(judged(appraisal), Executor())
    return decision, judgement(decision, view, line_up.rules)


def test_going_out_can_be_a_mistake_unless_only_the_win_counts():
    decision, why = judge(PRICES, POINTS, "QS QH", "QS QH", "QD", "3")
    assert (decision.mistake, decision.best, decision.loss.value) == ("last-card", "QH QS", 20)
    assert why == (
        "Lay QH QS, so that you end on QS and not on QH. That goes out on QS for a bonus of 40 "
        "points, while the other choice goes out on QH for a bonus of 20 points."
    )
    assert judge(PRICES, WIN, "QS QH", "QS QH", "QD", "3")[0].loss.high == 0
    behind = {"scores": "30,0", "deals_played": "1"}
    decision, _ = judge(PRICES | {"match_deals": 2}, MATCH, "9H", "9H", "9S", "1", **behind)
    assert (decision.mistake, decision.best) == ("went-out-too-soon", "draw")


@pytest.mark.parametrize(("rules", "goal"), [({}, "win"), (PRICES, "points"), (TO_101, "match")])
def test_review_takes_its_goal_from_the_record(rules, goal):
    [record] = records("random", "tidy", players=3, games=1, rules=find_rules(rules))
    given = {"file": msgspec.to_builtins(record), "seed": 1, "worlds": 20}
    review = ask("review", **given)
    assert review.goal == goal
    assert review.decisions
    assert all((each.outlook.match_won is None) == (goal != "match") for each in review.decisions)
    assert goal == "win" or {each.place for each in review.decisions} == {1}


def test_a_long_match_gets_fewer_deals_and_one_that_cannot_end_is_told_of():
    long = advise(PRICES | {"match_deals": 1000}, "QS 9H", worlds=None)
    assert long.worlds < 300
    assert f"the figures are rough: only {long.worlds} deals" in long.finding
    assert "everyone is taken to be on 0" in long.finding
    endless = advise({"finish_points": {"Q": -1}, "match_points": 5}, "QS 9H", worlds=2)
    assert "100% of the matches did not end" in endless.finding


def test_a_player_who_must_follow_may_not_draw_instead():
    position = shlex.split(f"advise {FOLLOWING} --hand '5S 6D' --top 8S --others 3 --worlds 5")
    free, bound = cli_json(*position), cli_json(*position, "--must-follow")
    assert {each["move"] for each in free["moves"]} == {"5S", "draw"}
    assert [each["move"] for each in bound["moves"]] == ["5S"]
    assert ["--must-follow" in each["finding"] for each in (free, bound)] == [True, False]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--scores 1,2", "have no match"),
        ("--deals-played 1", "have no match"),
        (f"{LIMIT} --scores 5", "2 whole numbers"),
        (f"{LIMIT} --scores 5,x", "2 whole numbers"),
        (f"{LIMIT} --scores 5,102", "over the limit of 101"),
        (f"{LIMIT} --scores -5,0", "below 0"),
        (f"{LIMIT} --set match_resets=100:50 --scores 100,0", "100 becomes 50"),
        (f"{LIMIT} --scores 5,0 --deals-played 0", "in 0 deals"),
        (f"{LIMIT} --set match_deals=5 --scores 5,0", "--deals-played N"),
        ("--set match_deals=5 --deals-played 5", "from 0 to 4"),
        ("--set match_deals=5 --scores 3,2", "is over"),
        ("--set match_deals=5 --scores 1,1 --deals-played 3", "add up to the 3"),
        ("--must-follow", "Nobody must follow"),
        (f"{FOLLOWING} --must-follow", "9S is not a card that you must follow"),
    ],
)
def test_what_cannot_be_is_refused(options, cause):
    message = refusal("advise", "--hand", "5S", "--top", "9S", "--others", 3, *options.split())
    assert cause in " ".join(message.split())


def match_forecasts(rules, matches, worlds):
    """Play real matches, and give `tidy` its chance at one turn of each, in an early deal."""
    line_up = new_line_up(["tidy", "random", "attacker"], 3, 7, rules)
    context, found = line_up.new_context(), []
    state, table = context.state, context.state.table
    keep_track(table, True)
    for number in range(matches):
        start_match(context, number, NOBODY)
        chair, chance = chair_of(context, 0), None
        while not (context.match.place[chair] or chance is not None):
            start_next_deal(context)
            players = int(table.players)
            while context.match.deals >= number % 7 and goes_on(state, players - 1):
                is_due = table.turns > number % 9 and not (table.run_length or table.has_drawn)
                if is_due and context.occupant[table.seat] == 0:
                    seats = [(table.seat + step) % players for step in range(players)]
                    left = [line_up.strategies[context.occupant[seat]] for seat in seats]
                    here = LineUp(tuple(left), line_up.rules, number)
                    appraisal = Appraisal(seat_view(state), here, goal=MATCH)
                    games = appraisal.roll_out("ranking", [appraisal.usual], worlds)
                    chance = appraisal.figure(play_out(games, Executor(Threads(1))), 0, MATCH).value
                    break
                play_move(context)
            play_until(context, players - 1)
            score_the_deal(context.match, state)
        play_out_match(context)
        if chance is not None:
            won = share_of_place(context.match, chair, 1) / WHOLE
            found.append(Forecast(number, chance, won, False))
    return found


@pytest.mark.slow
@pytest.mark.parametrize("more", [{}, {"match_end": "knockout", "match_resets": {"101": 0}}])
def test_the_chance_of_winning_the_match_comes_true(more):
    found = match_forecasts(TO_101 | more, 3000, worlds=100)
    parts = [compared(found), *in_bands(found, 4).values()]
    assert len(parts) == 5
    assert parts[0].margin < 2.5
    assert all(part.gap <= 1.5 * part.margin for part in parts)


@pytest.mark.parametrize(
    ("resets", "total", "words"),
    [
        ({"101": 0}, 91, "your hand costs 10 points, which takes your total back to 0."),
        ({}, 85, "your hand costs 10 points, not 40, which would pass the limit."),
    ],
)
def test_a_reason_tells_of_a_reset_and_of_the_limit(resets, total, words):
    rules = new_line_up(["tidy"], 4, 1, {"preset": "101", "match_resets": resets}).rules
    view = seen_state(rules, Seen("QS 10H", "8H", "1,3,4", scores=f"{total},20,30,40"))
    why = why_better(view, parse_turn("QS suit:H"), parse_turn("10H"), rules)
    assert why[1].endswith(f"someone goes out first, {words}")
