"""What the coach keeps: older formats open whole, and a lost file spoils only itself."""

import json
import random
import shutil
from pathlib import Path

import pytest

from makao_sim import review
from makao_sim.coach.table import TableChoice
from makao_sim.common.errors import InputError
from makao_sim.engine.rules.reading import find_rules
from tests.coach.pages import Seat, deal, let_in, once_ready, text
from tests.support import refusal

SAMPLES = Path(__file__).parents[1] / "samples"
FOLDER = SAMPLES / "coach-folder-format-1"
POLISH = find_rules({"preset": "polish", "hand_size": 7})
SCREENS = ("/", "/answer", "/play", "/practice", "/progress", "/follow")


@pytest.fixture
def folder(tmp_path):
    """Game 1 is over, and has a review and a solved puzzle. Game 2 goes on."""
    return shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)


def edited(**fields):
    return json.dumps(json.loads((FOLDER / "game-0001.json").read_text()) | fields)


def with_digits(key, digits):
    return edited(**{key: "NUMBER"}).replace('"NUMBER"', "9" * digits)


def all_screens_open(client):
    return [once_ready(client, each).status_code for each in SCREENS] == [200] * len(SCREENS)


def test_the_sample_of_format_1_opens_whole(tmp_path, start):
    shutil.copy(SAMPLES / "coach-format-1.json", tmp_path / "coach.json")
    for remembered in (start().remembered, start().remembered):
        assert (remembered.table, remembered.earlier) == (
            TableChoice(POLISH, 4, "not-last"),
            (TableChoice(),),
        )
        assert (remembered.opponents, remembered.stage) == ("strong", 1)
        assert (remembered.solved, remembered.last_game) == (("game-0001/4",), 1)


def test_a_folder_of_format_1_opens_whole_and_becomes_the_sample_of_format_2(folder, start):
    client = let_in(coach := start())
    assert coach.remembered.earlier == (TableChoice(POLISH, 4),)
    assert text(once_ready(client, "/practice")).count("Solved.") == 1
    assert "Your turn" in Seat(client, "/play/2").prompt
    shutil.copy(SAMPLES / "coach-format-2.json", folder / "coach.json")
    assert start().remembered == coach.remembered


def test_a_game_is_deleted_once_that_is_confirmed(folder, start):
    client = let_in(coach := start())
    assert 'href="/play/1/delete"' in client.get("/play").text
    assert "Delete game 1?" in text(client.get("/play/1/delete"))
    assert coach.games.numbers() == [1, 2]
    for number in (1, 1, 2):
        assert client.post(f"/play/{number}/delete").location == "/play"
    assert (coach.games.numbers(), coach.reviews.names(), coach.remembered.solved) == ([], [], ())
    assert [client.get(each).status_code for each in ("/play/2", "/review/1")] == [404, 404]
    assert deal(let_in(start())).path == "/play/3"


def test_the_number_of_a_game_that_was_deleted_by_hand_is_not_used_again(folder, start):
    client = let_in(start())
    for number in (2, 3):
        (folder / f"game-000{number}.json").unlink()
        assert deal(client).path == f"/play/{number + 1}"
    (folder / "game-0004.json").unlink()
    assert deal(let_in(start())).path == "/play/5"


def test_a_review_and_a_solved_puzzle_never_pass_to_another_game(folder, start):
    client = let_in(coach := start())
    old = text(once_ready(client, "/review/1"))
    [solved] = coach.remembered.solved
    Seat(client, "/play/2").play_out(random.Random(3))
    (folder / "game-0002.json").replace(folder / "game-0001.json")
    page = once_ready(client, "/review/1")
    assert (page.status_code, text(page) == old) == (200, False)
    assert coach.games.saved(1).puzzle_name(solved.rpartition("/")[2]) != solved
    assert "Solved." not in text(once_ready(client, "/practice"))


def test_a_game_whose_file_was_replaced_goes_on_from_that_file(folder, start):
    client = let_in(start())
    client.get("/play/2")
    shutil.copy(folder / "game-0001.json", folder / "game-0002.json")
    assert "Review this game" in Seat(client, "/play/2").note


DAMAGED_RECORDS = {
    "empty": lambda: "",
    "cut off": lambda: edited()[:900],
    "another top card": lambda: edited(top="2C"),
    "no such card": lambda: edited(drawn=["XX"]),
    "no moves": lambda: edited(steps=[], drawn=[]),
    "other places": lambda: edited(places=[7, 7]),
    "5,000 digits": lambda: with_digits("turns", 5000),
    "4,000 digits": lambda: with_digits("seed", 4000),
    "a long name": lambda: edited(strategies=["you", "x" * 2_000_000]),
    "nested": lambda: "[" * 100_000,
}


@pytest.mark.parametrize("damage", DAMAGED_RECORDS)
def test_a_damaged_record_spoils_only_itself(folder, start, damage):
    (folder / "game-0003.json").write_text(DAMAGED_RECORDS[damage]())
    client = let_in(start())
    assert all_screens_open(client)
    assert "Game 3 cannot be opened" in text(client.get("/play"))
    assert "Game 1" in text(once_ready(client, "/progress"))
    assert once_ready(client, "/review/3").status_code == 400
    assert client.get("/play/3").status_code < 500
    client.post("/play/3/delete")
    assert "cannot be opened" not in text(client.get("/play"))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("5,000 digits", "is not a game record"),
        ("4,000 digits", "has a number that is not from 0 to"),
        ("a long name", "has a name over the limit of 2,000 characters"),
    ],
)
def test_review_says_what_is_wrong_with_a_record(tmp_path, damage, cause):
    (path := tmp_path / "game.json").write_text(DAMAGED_RECORDS[damage]())
    assert cause in (message := refusal("review", path))
    assert len(message) < 400


def test_a_record_from_python_has_the_same_limit():
    with pytest.raises(InputError, match="limit of 2,000"):
        review(json.loads(DAMAGED_RECORDS["a long name"]()))


def spoil(path, how):
    content = path.read_text()
    path.unlink()
    match how:
        case "cut off":
            path.write_text(content[: len(content) // 2])
        case "a folder":
            path.mkdir()
        case old, new:
            assert old in content
            path.write_text(content.replace(old, new))


@pytest.mark.parametrize(
    "how",
    [
        "gone",
        "cut off",
        "a folder",
        ('"step": 38', '"step": 999'),
        ('"turn": ', '"turn": ' + "9" * 5000),
    ],
    ids=range(5),
)
def test_a_damaged_review_is_worked_out_again(folder, start, how):
    whole = text(once_ready(let_in(start()), "/review/1"))
    spoil(folder / "reviews" / "game-0001" / "result.json", how)
    assert text(once_ready(client := let_in(start()), "/review/1")) == whole
    assert all_screens_open(client)


@pytest.mark.usefixtures("plan")
@pytest.mark.parametrize("how", ["gone", "cut off"])
def test_a_damaged_page_of_a_plan_is_drawn_again(client, coach, how):
    spoil(coach.answers.folder_of(coach.table) / "report.html", how)
    page = client.get("/answer").text
    assert "Print the plan" in page
    assert page.endswith("</html>\n")


@pytest.mark.usefixtures("plan")
@pytest.mark.parametrize("how", ["gone", "cut off", ('"strategy": "', '"strategy": "no')], ids=str)
def test_a_damaged_plan_can_be_worked_out_again(client, coach, how):
    assert "Print the plan" in client.get("/answer").text
    spoil(coach.answers.folder_of(coach.table) / "result.json", how)
    assert "Work out my plan" in text(client.get("/answer"))
    assert all_screens_open(client)
    assert deal(client).response.status_code == 200


@pytest.mark.parametrize(
    "how",
    [
        "cut off",
        "a folder",
        ('"goal": "win"', '"goal": "points"'),
        ('"stage": ', '"stage": ' + "9" * 5000),
    ],
    ids=range(4),
)
def test_a_damaged_coach_file_is_set_aside_and_the_games_go_on(folder, start, how):
    (older := folder / "coach-damaged-1.json").write_text("older")
    spoil(folder / "coach.json", how)
    client = let_in(start())
    assert "coach-damaged-2.json" in text(client.get("/"))
    assert ((folder / "coach-damaged-2.json").exists(), older.read_text()) == (True, "older")
    assert all_screens_open(client)
    assert deal(client).path == "/play/3"
