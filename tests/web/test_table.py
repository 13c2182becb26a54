import io
import json
import shutil
import time
from pathlib import Path

import pytest
from msgspec.structs import asdict
from werkzeug.datastructures import MultiDict

from makao_sim import hold
from makao_sim.app.web import answers, rule_form
from makao_sim.game.rules.presets import DEFAULT_RULES, PRESETS
from makao_sim.game.rules.questions import PRESET_TITLES, QUESTIONS
from makao_sim.game.rules.reading import find_rules
from makao_sim.game.rules.settings import SETTINGS
from makao_sim.game.rules.values import choices
from tests.drawn_rules import drawn_table
from tests.support import refusal
from tests.web.pages import sit_down, text

SAMPLE = Path(__file__).parents[1] / "samples" / "coach-format-1.json"
USUAL = {"players": 2, "goal": "win"}


def test_every_setting_value_and_preset_has_its_words():
    assert {key: sorted(each.answers) for key, each in QUESTIONS.items()} == {
        key: sorted(choices(key)) for key in SETTINGS
    }
    assert PRESET_TITLES.keys() == PRESETS.keys()


@pytest.mark.parametrize("rules", [*PRESETS.values(), *(drawn_table(n)[0] for n in range(20))])
def test_any_rules_can_be_entered_as_the_form_shows_them(rules):
    form = MultiDict()
    for field in (f for topic in rule_form.topics(rules, MultiDict(), {}) for f in topic.fields):
        form.add(field.key, field.value)
        for cards, value in field.rows or ():
            form.add(f"{field.key}.cards", cards)
            form.add(f"{field.key}.value", str(value))
    read, errors = rule_form.read_rules(form, DEFAULT_RULES)
    assert not errors
    assert [key for key in SETTINGS if getattr(read, key) != getattr(rules, key)] == []


def test_the_table_is_remembered(client, start):
    typed = {"players": 4, "goal": "not-last", "hand_size": " 7 ", "wild_cards": "aces, Queen"}
    assert client.post("/", data=typed).status_code == 303
    table = start().table
    assert (table.players, table.goal) == (4, "not-last")
    assert table.rules == find_rules({"hand_size": 7, "wild_cards": "Q A"})


@pytest.mark.parametrize(
    ("typed", "field", "cause"),
    [
        ({"hand_size": "many"}, "hand_size", "a whole number from 1 to 25"),
        ({"again_cards": "2"}, "again_cards", "both “Which cards make the next player draw?” and"),
        ({"runs": "none", "follow_suit_card": "must"}, "runs", "asks for a second card"),
        ({"players": 10, "hand_size": 6}, "players", "add a deck"),
        ({"goal": "points"}, "goal", "count no points"),
        ({"card_points.cards": "7", "card_points.value": "x"}, "card_points", "an amount up to"),
    ],
)
def test_a_mistake_is_explained_beside_its_field_and_costs_nothing(
    client, coach, typed, field, cause
):
    page = client.post("/", data=USUAL | {"name": "Typed"} | typed)
    beside = page.text.partition(f'id="{field}-error">')[2].partition("</p>")[0]
    assert cause in beside
    assert "_" not in beside
    assert 'value="Typed"' in page.text
    assert coach.table.rules == DEFAULT_RULES


def test_it_goes_out_and_in_as_a_rule_file_and_a_replaced_table_can_be_had_back(client, coach):
    sit_down(coach, {"preset": "polish", "hand_size": 7, "name": "Piątek"})
    ours, file = coach.table.rules, client.get("/table/rules.toml").data
    client.post("/table/preset", data={"preset": "prsi"})
    client.post("/table/preset", data={"preset": "romanian", "players": 3})
    assert (coach.table.rules.preset, coach.table.players) == ("romanian", 3)
    client.post("/table/earlier")
    assert coach.table.rules == ours
    client.post("/table/preset", data={"preset": "prsi"})
    as_notepad_saves_it = file.decode().replace("\n", "\r\n").encode("utf-16")
    client.post("/table/rules.toml", data={"file": (io.BytesIO(as_notepad_saves_it), "a.toml")})
    assert coach.table.rules == ours
    wrong = client.post("/table/rules.toml", data={"file": (io.BytesIO(b"hand_sise = 7"), "b")})
    assert "This file, line 1, key 'hand_sise'" in text(wrong)


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"preset": "polish", "hand_size": 7}, "Polish rules with 1 change"),
        ({"name": "Babcia's rules"}, "Babcia's rules"),
    ],
)
def test_rules_are_named_as_a_player_would(rules, words):
    assert rule_form.rules_in_words(find_rules(rules)) == words


def test_the_stored_format_opens_and_a_damaged_or_newer_one_is_left_alone(tmp_path, start):
    shutil.copy(SAMPLE, path := tmp_path / "coach.json")
    remembered = start().remembered
    assert asdict(remembered.table.rules).items() >= {"preset": "polish", "hand_size": 7}.items()
    assert (remembered.opponents, remembered.solved) == ("strong", ("game-0001/4",))
    for content, cause in ((json.dumps({"format": 2}), "Upgrade"), ("{", "is damaged")):
        path.write_text(content)
        assert cause in refusal("serve", "--out", tmp_path, "--no-browser", "--port", 0)
        assert path.read_text() == content


@pytest.mark.slow
def test_the_answer_is_that_of_hold_and_can_be_cancelled(client, coach, monkeypatch):
    monkeypatch.setitem(answers.HOLD_OPTIONS, "games", 100)
    sit_down(coach, "prsi", 3)
    assert "Cancel" in text(client.post("/answer", follow_redirects=True))
    work = coach.answers.work_on(coach.table)
    assert "Work out my plan" in text(client.post("/answer/cancel", follow_redirects=True))
    assert not work.goes_on
    client.post("/answer")
    while "data-waiting" in (page := client.get("/answer")).text:
        time.sleep(0.1)
    assert "Print the plan" in page.text, text(page)
    assert coach.answers.result(coach.table).finding == (
        hold(rules="prsi", players=3, games=100, seed=1).finding
    )
