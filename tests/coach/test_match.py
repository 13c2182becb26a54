"""A match in the coach: its score sheet, its records, and all that can happen between deals."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest

from makao_sim import Game
from makao_sim.coach.board import Board
from makao_sim.coach.table import TableChoice
from makao_sim.common.errors import InputError
from makao_sim.engine.moves import parse_turn
from makao_sim.engine.rules.reading import find_rules
from makao_sim.report.narration import how_it_was_scored
from makao_sim.session.scoresheet import ScoredDeal
from makao_sim.session.seated import SeatedSession
from makao_sim.session.session import Session
from makao_sim.sim.records import ScoreSheet, Standing, checked_record, read_record, retraced
from tests.coach.pages import Seat, deal, let_in, once_ready, plain, sit_down, text

SAMPLE = Path(__file__).parents[1] / "samples" / "record-in-a-match-format-1.json"
PRICES = {"card_points": {"2-9": 5, "10": 10, "J": 2, "Q": 3, "K": 4, "A": 11, "JK": 20}}
BONUS = PRICES | {"finish_points": {"QH QD QC": -20, "QS": -40}, "lone_card_points": {"Q": 20}}
TO_101 = BONUS | {"match_points": 101}
KNOCKOUT = TO_101 | {"match_end": "knockout"}


def begin(client, coach, rules=TO_101, players=3):
    sit_down(coach, rules, players, has_a_tutor=False, opponents="casual")
    coach.reviews.of = lambda games, seconds: [None] * len(games)  # They would only take time.
    return deal(client).play_out(random.Random(1))


def next_deal(client, number):
    return Seat(client, client.post(f"/play/{number}/next").location)


def sheet_on(page):
    rows = re.findall("<tr><td>.*?</tr>", page.screen["sheet"])
    return [re.findall(r"<td>(.*?)</td>", row)[1:] for row in rows]


@pytest.mark.parametrize("rules", [TO_101, KNOCKOUT], ids=["first-over", "knockout"])
def test_a_whole_match_adds_up_and_passes_the_first_turn_left(client, coach, rules):
    page, number, first = begin(client, coach, rules, 4), 1, 0
    totals, rows = dict.fromkeys(range(4), 0), []
    while True:
        record = read_record(coach.folder / f"game-{number:04}.json")
        chairs = sorted(totals, key=lambda chair: (chair - first) % 4)
        assert (record.match.chairs, record.deals_played) == (chairs, number - 1)
        assert record.scores == [totals[chair] for chair in chairs]
        assert record.strategies.index("you") == chairs.index(0)
        assert retraced(record).states["table"]["players_left"][-1] == len(chairs) - 1
        for chair, points in zip(chairs, record.points, strict=True):
            totals[chair] += points
            name = f"Player {chair + 1}" if chair else "You"
            assert re.search(f"{name} (held [^:]*: {points} points|went out on)", page.note)
        rows.append([str(totals.get(chair, "out")) for chair in range(4)])
        assert sheet_on(page) == rows
        left = {chair: total for chair, total in totals.items() if total <= 101}
        if 0 not in left or len(left) < (2 if rules is KNOCKOUT else 4):
            break
        totals, first = left, next(chair for chair in chairs[1:] if chair in left)
        page, number = next_deal(client, number), number + 1
        scene = page.screen["scene"]
        assert (scene["heading"], scene["seats"][0]["total"]) == (
            f"Deal {number}, to 101",
            totals[0],
        )
        page.play_out(random.Random(number))
    assert number > 1
    assert "Next deal" not in page.note
    assert re.search("wins? the match|You are out of the match", page.note)
    assert next_deal(client, number).path == f"/play/{number}"
    assert "Go on" not in text(client.get("/play"))


def test_a_match_outlives_a_restart_two_taps_an_old_tab_and_another_table(client, coach, start):
    sheet = sheet_on(begin(client, coach, PRICES | {"match_deals": 4}))
    sit_down(coach, "prsi", 2)
    client = let_in(coach := start())
    coach.reviews.of = lambda games, seconds: [None] * len(games)
    assert "Go on" in text(client.get("/play"))
    assert {next_deal(client, 1).path for _ in range(2)} == {"/play/2"}
    page = Seat(client, "/play/2")
    assert sheet_on(page) == sheet
    assert (coach.table.goal, coach.tutor_for(coach.games.session(2)).table.goal) == (
        "win",
        "match",
    )
    page.play_out(random.Random(2))
    assert next_deal(client, 1).path == "/play/2"  # The old tab sees its scores first.
    next_deal(client, 2)
    assert next_deal(client, 1).path == "/play/3"
    assert coach.games.numbers() == [1, 2, 3]
    assert start().games.session(3).state.table.tobytes() == (
        coach.games.session(3).state.table.tobytes()
    )


def test_a_lost_deal_is_dealt_again_and_an_earlier_one_is_not_missed(client, coach):
    sheet = sheet_on(begin(client, coach, PRICES | {"match_deals": 4}))
    next_deal(client, 1)
    (coach.folder / "game-0002.json").write_text("{")
    assert "Game 2 cannot be opened" in (lobby := text(client.get("/play")))
    assert "Go on" in lobby
    assert next_deal(client, 1).path == "/play/3"
    client.post("/play/1/delete")
    assert sheet_on(Seat(client, "/play/3")) == sheet
    assert client.post("/play/1/next").status_code == 404
    assert next_deal(client, 3).path == "/play/3"  # It is not finished.


def after(hands, moves, rules, totals):
    """Score a deal in which the person has seat 0 and chair 1, and chair 0 has left."""
    game = Game(hands, "9S", stock="10C 10D", rules=rules)
    sheet = ScoreSheet(1, [*range(1, len(hands) + 1)], [[None, *totals]])
    Standing.on(sheet).put_on(game._state.table)
    state = game.play(moves)._state
    return state, ScoredDeal(state, sheet, 0)


@pytest.mark.parametrize(
    ("rules", "last", "told"),
    [
        (
            BONUS,
            "QS",
            "Seat 0 went out on QS: -40 points. Seat 1 held 10H AD: 21 points. "
            "Seat 2 held nothing but QH, which has its own price: 20 points.",
        ),
        (
            PRICES | {"finish_doubles": "Q"},
            "QS",
            "Seat 0 went out on QS. That doubles everyone else's points. "
            "Seat 1 held 10H AD: 21 points, doubled to 42. Seat 2 held QH: 3 points, doubled to 6.",
        ),
        (
            PRICES,
            "2S",
            "Seat 0 went out on 2S. Seat 1 held 10H AD, and had a penalty to take: 41 points. "
            "Seat 2 held QH: 3 points.",
        ),
    ],
)
def test_each_score_is_explained(rules, last, told):
    state, _ = after([last, "10H AD", "QH"], last, rules | {"match_deals": 5}, [0, 0, 0])
    assert " ".join(how_it_was_scored(state)) == told


@pytest.mark.parametrize(
    ("rules", "totals", "then", "told"),
    [
        (
            KNOCKOUT | {"match_resets": {"101": 0}},
            [7, 80, 90],
            [7, 0, 110],
            "Player 2 landed on exactly 101, which becomes 0. "
            "Player 3 went over 101 and left the table.",
        ),
        (
            TO_101,
            [70, 0, 90],
            [70, 21, 110],
            "Player 3 went over 101. Player 2 wins the match. You take place 2 of 4.",
        ),
        (
            TO_101 | {"scoring": "winner-collects"},
            [70, 0, 90],
            [111, 0, 90],
            "You collected 41 points. You went over 101. You win the match!",
        ),
        ({"match_deals": 2}, [0, 1, 0], [1, 1, 0], "You and player 2 share the match!"),
        (
            KNOCKOUT | {"finish_points": {"8": 9}},
            [99, 0, 0],
            [108, 21, 20],
            "You went over 101 and left the table. You are out of the match, in place 3 of 4.",
        ),
    ],
)
def test_what_a_deal_does_to_the_match(rules, totals, then, told):
    _, scored = after(["8S", "10H AD", "QH"], "8S", rules, totals)
    assert scored.sheet.totals[-1] == [None, *then]
    assert " ".join([*scored.news(), *scored.ending()]) == told


def test_the_sample_has_its_scores_on_the_table_and_goes_on(client, coach):
    record = read_record(SAMPLE)
    tables = retraced(record).states["table"]
    assert (tables["scores"][:, :3] == record.scores).all()
    assert any(record.scores)
    assert (tables["deals_played"] == 2).all()
    assert SeatedSession.resumed(record).state.table.scores[:3].tolist() == record.scores
    shutil.copy(SAMPLE, coach.folder / "game-0001.json")
    assert next_deal(client, 1).screen["scene"]["heading"] == "Deal 4, to 101"


def test_other_records_have_no_key_of_a_match():
    written = json.loads(SeatedSession(["random"], 2, 0, 1, BONUS).record_as_json())
    assert [*written][-3:] == ["points", "turns", "unfinished"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"scores": [1, 2]}, "a score for each seat"),
        ({"scores": [1, 2, 102]}, "would not be played"),
        ({"scores": [1, 2, -(10**30)]}, "scores"),
        ({"scores": [1, 2, 3]}, "does not fit"),
        ({"deals_played": -1}, "deals_played"),
        ({"deals_played": 7}, "does not fit"),
        ({"match": {"seed": 1, "chairs": [0, 0, 9], "totals": [[1, 2, 3]] * 2}}, "does not fit"),
        ({"match": {"seed": 1, "chairs": [0, 1, 2], "totals": [[1, 2, 3], []]}}, "does not fit"),
        ({"rules": {}}, "have no match"),
    ],
    ids=str,
)
def test_a_record_with_impossible_scores_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        checked_record(json.loads(SAMPLE.read_text()) | change)


def test_scores_can_be_added_to_any_record_under_a_match():
    fields = json.loads(SAMPLE.read_text()) | {"scores": [-40, 0, 101], "steps": [], "drawn": []}
    del fields["match"]
    assert retraced(checked_record(fields)).states["table"]["scores"][0, :3].tolist() == [
        -40,
        0,
        101,
    ]


def test_the_board_says_that_you_must_follow_your_own_card():
    rules = find_rules({"again_cards": "8", "again_draws": "until-able", "runs": "none"})
    game = Game(["8S 5D 6D", "KD KC"], "9S", stock="10H 6C 7S", rules=rules).play("8S")
    board = Board(Session(game._state, rules))
    assert plain(board.offer.prompt) == (
        "You must follow your own card. Nothing fits, so draw until a card does."
    )


@pytest.mark.parametrize("goal", ["points", "match"])
def test_going_out_on_the_wrong_card_gets_a_warning(coach, goal):
    rules = find_rules(TO_101)
    tutor = coach.tutor(TableChoice(rules, 2, goal))
    game = Game(["QS QH", "10H AD"], "QD", rules=rules)
    view = Session(game._state, rules).view()
    assert tutor.warning(view, parse_turn("QH QS")) == []
    assert re.match("Your turn (adds|gives up)", tutor.warning(view, parse_turn("QS QH"))[-1])
    assert coach.tutor(TableChoice(rules, 2, "win")).warning(view, parse_turn("QS QH")) == []


def test_a_deal_is_reviewed_for_the_match_and_leads_back_to_it(client, coach):
    sit_down(coach, KNOCKOUT, 3)
    shutil.copy(SAMPLE, coach.folder / "game-0001.json")
    assert "Back to the score sheet" in once_ready(client, "/review/1").text
    assert (
        json.loads((coach.folder / "reviews/game-0001/result.json").read_text())["goal"] == "match"
    )
    assert once_ready(client, "/progress").status_code == 200
    assert once_ready(client, "/practice").status_code == 200
