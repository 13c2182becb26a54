"""Practice and Progress: sets of puzzles, their verdicts, and the figures over games."""

import html
import itertools
import random
import re
import shutil
import time
from pathlib import Path
from urllib.parse import urljoin

import pytest
from msgspec.structs import replace

from makao_sim import Game
from makao_sim.coach.drill_words import why_it_applies
from makao_sim.coach.drills import drill_for
from makao_sim.coach.games import StoredGame
from makao_sim.coach.practice import Steps, mistakes_in, next_of, reviewed_games
from makao_sim.coach.table import OPPONENTS, Remembered, TableChoice
from makao_sim.coach.tutor import Tutor
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.moves import parse_move, parse_turn
from makao_sim.engine.rules.reading import find_rules
from makao_sim.engine.transitions import open_moves
from makao_sim.session.seated import SeatedSession
from makao_sim.studies.coaching.progress import mistakes_a_game
from tests.browser import IN_A_BROWSER, PHONE, assert_is_for_everyone, browsing
from tests.coach.commands import serving
from tests.coach.pages import let_in
from tests.support import cli_json

FOLDER = Path(__file__).parents[1] / "samples" / "coach-folder-format-1"
POINTS = {"card_points": {"2 3 4 5 6 7 8 9": 5, "10 J Q K": 10}, "finish_points": {"Q": -20}}


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>|\ufe0e", "", markup)).split())


def page(client, address):
    while "data-waiting" in (shown := client.get(address, follow_redirects=True).text):
        time.sleep(0.05)
    return plain(shown.partition("<main")[2])


def play_badly(coach, games):
    for number in range(1, games + 1):
        session = SeatedSession([OPPONENTS["good"]], 2, 0, number, "bulgarian")
        choose = random.Random(number).choice
        while not session.over:
            if session.to_move:
                session.play_opponent()
            else:
                moves = session.legal_moves()
                session.commit([choose(moves[:-1] or moves)], True)
        coach.games.save(number, session)
    coach.reviews.of([(game, coach.tutor()) for game in coach.games.all()[0]], 100)


def tap(client, address, turn="", do=""):
    at = client.post(address, json={"do": "look"}).json["at"]
    return client.post(address, json={"at": at, "moves": turn.split(), "do": do}).json


def whole_turns(session, begun=()):
    if (preview := session.preview(begun, True)).is_whole:
        yield begun
    else:
        for move in reversed([*open_moves(preview.state)]):
            yield from whole_turns(session, [*begun, move])


def planned(coach, name):
    return " ".join(map(str, coach.drills[name].planned))


def test_with_no_games_and_no_plan_it_says_what_to_do_first(client):
    assert "Start with a plan" in page(client, "/practice")
    assert "Play a game at this table" in page(client, "/progress")
    assert client.get("/practice/set").location == "/practice"
    assert client.post("/practice/set", data={"topic": "3"}).status_code == 404
    assert client.get("/practice/step/1/1").status_code == 404


def test_each_step_has_a_right_and_a_wrong_turn_and_names_cards_for_both(coach, plan):
    tutor = coach.tutor()
    for step, number in itertools.product(tutor.steps, (1, 2)):
        drill = drill_for(tutor, step, number)
        verdicts = [*map(drill.verdict, itertools.islice(whole_turns(drill.session), 12))]
        assert not all(each.is_right for each in verdicts)
        right = drill.verdict(drill.planned)
        assert right.is_right
        for each in (right, *verdicts):
            assert re.search(r"[0-9JQKA][SHDC]\b|Step \d applies only", " ".join(each.lines))
            assert "follows the step" not in " ".join(each.lines)
        if step.habit.startswith(("draw", "hoard")):
            assert drill.verdict(parse_turn("draw")).is_right == (number == 1)
        if step.habit.startswith("finish"):
            begun = drill.planned[:1]
            after = [*map(drill.verdict, whole_turns(drill.session, begun))]
            assert not after[1:] or not all(each.is_right for each in after)


@pytest.mark.parametrize(
    ("habit", "hand", "turn", "bad", "why"),
    [
        ("singles-first", "KD KS 5S", "5S", "KD", "KD runs with KS; 5S is a single card."),
        ("keep=J", "JD 9D 7C", "9D", "JD", "9D fits too, so JD can wait until nothing else does."),
        ("match=rank", "5S 9D 7C", "5S", "9D", "5S matches the rank of 5D, and 9D does not."),
        ("longest-suit", "5S 9S KD", "5S", "KD", "You hold 5S 9S in spades, and only KD in dia"),
        ("dearest", "KD 7D 9S", "KD", "7D", "hand counts 10 points. Without 7D it counts 15."),
        ("go-out-on=Q", "QD 7D 9S", "7D", "QD", "keep QD to go out on for a bonus of 20 points."),
        ("attack=3", "2D 9D 7C", "2D", "9D", "holds 2 cards. 2D attacks, and 9D lets them play"),
        ("finish=2", "2D 9D", "2D", "9D", "End on 2D. If that goes unanswered, you can go out wi"),
        ("hoard-last=A@next:2-up", "AS 9C", "draw", "AS", "holds 2 cards. Hold on to AS, the last"),
    ],
)
def test_a_step_is_explained_in_cards(habit, hand, turn, bad, why):
    rules = find_rules(POINTS)
    view = seat_view(Game([hand, "QS 10C"], "5D", rules=rules)._state)
    assert why in " ".join(why_it_applies(habit, view, parse_turn(turn), parse_move(bad), rules))


def test_a_step_that_looks_at_the_score_has_puzzles(plan):
    rules = find_rules(POINTS | {"match_points": 100, "end_at_first_out": True})
    stage = replace(plan.stages[-1], habit="dearest@behind", strategy="casual+dearest@behind")
    plan = replace(plan, stages=[*plan.stages[:-1], stage])
    tutor = Tutor(TableChoice(rules, 2, "match"), plan, 3, None, None)
    drill = drill_for(tutor, tutor.steps[-1], 1)
    scores, seat = drill.view.table.scores, drill.view.table.seat
    assert drill.answer[1] == f"You are {scores[seat] - scores[1 - seat]} points behind."


def test_a_set_outlives_a_restart_and_counts_only_first_tries(client, coach, plan, start):
    client.post("/practice/set", data={"topic": "1"})
    names = coach.remembered.puzzle_set.puzzles
    turns = [planned(coach, name) for name in names]
    assert tap(client, "/practice/set/1", "draw")["note"]["title"] == "Not quite"
    assert tap(client, "/practice/set/1", turns[0])["note"]["title"] == "Right!"
    assert tap(client, "/practice/set/2", do="show")["note"]["title"] == "The answer"
    old_tab = client.post("/practice/set/3", json={"at": 1, "moves": ["draw"]}).json
    assert (old_tab["note"], old_tab["scene"]["heading"]) == (None, "3 of 5")

    client = let_in(coach := start())
    for place in (3, 4, 5):
        assert client.get("/practice/set").location == f"/practice/set/{place}"
        screen = tap(client, f"/practice/set/{place}", turns[place - 1])
    assert screen["scene"]["heading"] == "5 of 5 · 3 in a row"
    assert "3 of 5 right" in page(client, "/practice/set")
    assert (coach.remembered.missed, coach.remembered.solved) == (names[:2], names[2:])
    assert "solved 3 puzzles on the steps" in page(client, "/progress")
    assert 'href="/practice/step/1/3"' in client.get("/practice").text
    steps = Steps(coach)
    assert [n.rpartition("/")[2] for n in steps.next_of(steps.tutor.steps[0])] == [*"67812"]


def test_mistakes_are_puzzles_by_kind_and_go_with_their_game(client, coach):
    play_badly(coach, 3)
    mistakes = mistakes_in(reviewed_games(coach))
    names, (game, made) = [each.name for each in mistakes], mistakes[0]
    tried = Remembered(missed=(names[0],), solved=(names[1],))
    assert next_of(mistakes[:4], "mistakes", tried) == [*names[2:4], *names[:2]]

    address = f"/practice/game/{game.number}/{made.step}"
    wrong, right = (tap(client, address, turn)["note"] for turn in (made.move, made.best))
    assert (wrong["title"], right["title"]) == ("Not quite", "Right!")
    assert "instead of" in plain(wrong["lines"][0])
    assert right["buttons"][0]["link"] == f"/review/{game.number}#step-{made.step}"
    assert (coach.remembered.solved, coach.remembered.missed) == ((names[0],), ())
    assert page(client, "/practice").count("Solved.") == 1

    client.post("/practice/set", data={"topic": made.mistake})
    kinds = {each.name: each.decision.mistake for each in mistakes}
    assert {kinds[name] for name in coach.remembered.puzzle_set.puzzles} == {made.mistake}
    for number in (1, 2, 3):
        coach.delete(number)
    assert "Start with a plan" in page(client, "/practice/set")


def test_a_solved_puzzle_of_format_1_stays_with_its_game(tmp_path, start):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    client = let_in(coach := start())
    assert page(client, "/practice").count("Solved.") == 1
    play_badly(coach, 1)
    assert "Solved." not in page(client, "/practice")


def test_progress_has_the_figures_of_the_commands(client, coach, plan):
    play_badly(coach, 2)
    shown = page(client, "/progress")
    won = sum(game.place == 1 for game in coach.games.all()[0])
    assert f"You won {won} of your last 2 games" in shown
    review = cli_json(*re.search("makao-sim (review .*)", shown)[1].split())
    counts = [each["mistakes"] for each in review["progress"]["games"]]
    assert f"You made {sum(counts) / 2:g} mistakes a game." in shown
    for who, name in (("A casual player", "casual"), ("Your plan", coach.tutor().strategy)):
        run = cli_json("run", name, OPPONENTS["good"], "--games", "10000", "--seed", "1")
        assert f"{who} {run['strategies'][0]['win_rate']['value']:.0%}" in shown


def test_games_at_a_real_table_have_no_yardstick(client, coach, monkeypatch):
    play_badly(coach, 1)
    monkeypatch.setattr(StoredGame, "opponents", "real")
    shown = page(client, "/progress")
    assert ("At a real table" in shown, "casual" in shown) == (True, False)


def test_both_pages_show_what_is_known_while_games_are_reviewed(client, coach, plan, monkeypatch):
    play_badly(coach, 1)
    monkeypatch.setattr(coach.reviews, "of", lambda games, seconds: [None] * len(games))
    monkeypatch.setattr(coach.yardsticks, "_figure", lambda *given: None)
    for address, known in (("/practice", "Practise step 1"), ("/progress", "your first game")):
        shown = client.get(address).text
        assert "data-waiting" in shown
        assert known in plain(shown)


def test_a_trend_claims_no_more_than_the_games_show():
    assert mistakes_a_game([5, 5, 3, 3]) == [
        "You made 3 mistakes a game in your last 2 games, down from 5.",
        "That could still be luck.",
    ]
    assert mistakes_a_game([5] * 15 + [1] * 15)[1] == "That is more than luck would explain."
    assert mistakes_a_game([1])[0] == "You made 1 mistake in your first game."


@IN_A_BROWSER[0]
@IN_A_BROWSER[1]
def test_a_set_is_finished_on_a_phone(coach, plan):
    play_badly(coach, 1)
    steps = Steps(coach)
    turns = [planned(coach, name).split() for name in steps.next_of(steps.tutor.steps[0])]
    with serving(coach.folder) as address, browsing(**PHONE) as tab:
        tab.goto(address)
        tab.goto(urljoin(address, "practice"))
        tab.get_by_text("All kinds").first.wait_for()
        assert_is_for_everyone(tab)
        tab.get_by_role("button", name="Practise step 1").click()
        for place, turn in enumerate(turns, 1):
            tab.get_by_text(f"{place} of 5").wait_for()
            for move in turn:
                tab.locator(f'.is-open[data-card="{move}"], [data-move="{move}"]').press("Enter")
                tab.wait_for_selector("#felt[aria-busy=false]")
            assert tab.inner_text("#note h2") == "Right!"
            if place == 1:
                assert_is_for_everyone(tab)
            tab.locator("#note a").press("Enter")
        tab.get_by_text("5 of 5 right!").wait_for()
        assert_is_for_everyone(tab)
        tab.goto(urljoin(address, "progress"))
        assert "You have solved 5 puzzles" in tab.inner_text("main")
        assert_is_for_everyone(tab)
