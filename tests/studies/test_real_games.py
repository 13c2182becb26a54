"""`review` and `advise` on the notes of a real game."""

import json
import shlex
from pathlib import Path

import msgspec
import pytest

from makao_sim import advise, load, review
from makao_sim.common.errors import InputError
from makao_sim.sim.records import checked_record, read_record
from tests.notes import drawn_game, notes_of
from tests.support import cli_json, refusal

EXAMPLE = Path(__file__).parents[2] / "examples" / "notes.txt"
SAMPLES = Path(__file__).parents[1] / "samples"
QUICKLY = "--worlds", 20, "--seed", 1


def saved(folder, text, encoding="utf-8"):
    (path := folder / "notes.txt").write_text(text, encoding)
    return path


@pytest.mark.filterwarnings("ignore::UserWarning")  # Some settings of random rules are idle.
@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(n, marks=pytest.mark.slow) for n in range(4, 16))]
)
def test_the_review_of_notes_is_that_of_the_full_record(tmp_path, seed):
    replay, seat = drawn_game(seed, turns=40)
    path, record = saved(tmp_path, notes_of(replay, seat)), msgspec.to_builtins(replay.record)
    options = {"opponents": "tidy", "worlds": 12, "seed": seed, "goal": "win"}
    noted = review(path, rules=replay.record.rules, **options).to_dict()["decisions"]
    full = review(record, seat=seat, **options).to_dict()["decisions"]
    # Nobody sees whether another player stopped by choice, so the steps are numbered otherwise.
    assert [each | {"step": 0} for each in noted] == [each | {"step": 0} for each in full]


def test_no_card_is_made_up_on_the_page_or_in_the_record(tmp_path):
    result = cli_json("review", EXAMPLE, *QUICKLY, "--out", tmp_path)
    record = result["record"]
    assert record["hands"] == [["2D", "5C", "7S", "8S", "AH"], ["?"] * 5, ["?"] * 5]
    assert record["drawn"] == ["?", "?", "?", "9C"]
    assert not any(step["legal"] for step in record["steps"] if step["seat"])
    page = (tmp_path / "report.html").read_text("utf-8")
    frames = json.loads(page.partition('id="frames">')[2].partition("</script>")[0])
    assert not any(other["hand"] for frame in frames for other in frame["scene"]["seats"][1:])
    assert [each["name"] for each in frames[0]["scene"]["seats"]] == ["You", "Ana", "Bob"]
    assert load(tmp_path).to_dict() == result
    assert cli_json(*shlex.split(result["reproduce"])[1:])["decisions"] == result["decisions"]


def test_the_samples_open():
    record = read_record(SAMPLES / "record-format-2.json")
    assert (record.format, record.names, len(record.steps)) == (2, ["Me", "Ana", "Bob"], 11)
    assert review(SAMPLES / "notes-format-1.txt", worlds=1).to_dict()["record"]["turns"] == 10
    with pytest.raises(InputError, match="not those of its notes"):
        checked_record(msgspec.to_builtins(record) | {"top": "7D"})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_notes_are_read_however_they_were_saved(tmp_path, encoding):
    path = saved(tmp_path, EXAMPLE.read_text().replace("\n", "\r\n"), encoding)
    assert advise(notes=path, seed=1).finding == advise(notes=EXAMPLE, seed=1).finding


def test_advice_knows_the_whole_history(tmp_path):
    result = cli_json("advise", "--notes", EXAMPLE, *QUICKLY)
    assert result["position"] == "You hold 5C 9C AH; QH in force; Ana has 5 cards, Bob has 4 cards"
    fresh = "players: Me, Ana\nhand: 7S 8S AH 2D 5C\ntop: 7H\n"
    typed = advise("7S 8S AH 2D 5C", "7H", 5, seed=1).to_dict()["moves"]
    assert advise(notes=saved(tmp_path, fresh), seed=1).to_dict()["moves"] == typed


@pytest.mark.parametrize(
    ("turns", "position"),
    [
        ("Me: 7S", "you laid 7S and may go on"),
        ("Me: 4H", "4H in force, nothing pending"),
        ("set: after_drawing=until-able\nMe: draw 9H", "you drew 9H, which fits"),
    ],
)
def test_advice_goes_on_from_where_the_notes_stop(tmp_path, turns, position):
    path = saved(tmp_path, f"players: Me, Ana\nhand: 7S 8S 4H 2D 5C\ntop: 7H\n{turns}")
    assert position in advise(notes=path, worlds=5, seed=1).to_dict()["position"]


def test_the_rules_come_from_the_option_or_else_the_notes(tmp_path):
    path = saved(tmp_path, "rules: polish\nplayers: Me, Ana\nhand: 7S 8S 4H 2D 5C\ntop: 7H\nMe: 7S")
    for more, preset in [((), "polish"), (("--rules", "bulgarian"), "bulgarian")]:
        result = cli_json("review", path, *QUICKLY, *more)
        assert result["rules"]["preset"] == preset
        assert cli_json(*shlex.split(result["reproduce"])[1:])["rules"] == result["rules"]


def test_what_is_refused(tmp_path):
    path = saved(tmp_path, EXAMPLE.read_text().replace("Bob: QH", "Bob: QC"))
    assert f"{path}, line 14: QC does not fit on 9H." in refusal("review", path)
    path = saved(tmp_path, EXAMPLE.read_text().replace("Bob: QH", ""))
    assert "end at Bob's turn" in refusal("advise", "--notes", path)
    assert "Leave out --hand" in refusal("advise", "--notes", EXAMPLE, "--hand", "7S")
    assert "--hand is needed" in refusal("advise")
    assert "Leave out --seat" in refusal("review", EXAMPLE, "--seat", 1)
    record = SAMPLES / "record-format-1.json"
    assert "has its own rules" in refusal("review", record, "--rules", "polish")
