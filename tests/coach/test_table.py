import contextlib
import html
import io
import re
import time

import pytest
from werkzeug.datastructures import MultiDict

from makao_sim import hold
from makao_sim.coach import plans
from makao_sim.coach.coach import Coach
from makao_sim.coach.table import TableChoice
from makao_sim.coach.web import rule_form
from makao_sim.coach.web.idle_questions import idle_questions
from makao_sim.engine.rules.presets import DEFAULT_RULES, PRESET_TITLES, PRESETS
from makao_sim.engine.rules.reading import find_rules
from makao_sim.engine.rules.settings import SETTINGS
from makao_sim.engine.rules.values import choices
from tests.coach.pages import let_in, press, shown, sit_down, text
from tests.drawn_rules import drawn_table, scored_table

OURS = TableChoice(
    find_rules({"preset": "polish", "hand_size": 7, "name": "Piątek"}), 6, "not-last"
)
POLISH, PRSI, ROMANIAN = (PRESET_TITLES[name].title for name in ("polish", "prsi", "romanian"))
BACK, YES = "Go back to them", "Yes, switch"


def upload(content):
    return io.BytesIO(content), "table.toml"


def errors_on(page):
    found = re.findall(r'id="([\w.]+)-error">(.*?)</p>', page.text)
    return {place: html.unescape(re.sub("<.*?>", "", words)) for place, words in found}


def test_every_setting_value_and_preset_has_its_words():
    fields = [f for topic in rule_form.topics(DEFAULT_RULES, MultiDict(), {}) for f in topic.fields]
    assert {field.key: sorted(map(str, field.answers)) for field in fields} == {
        key: sorted(choices(key)) for key in SETTINGS
    }
    assert PRESET_TITLES.keys() == PRESETS.keys()


@pytest.mark.parametrize("rules", [*PRESETS.values(), *(scored_table(n)[0] for n in range(20))])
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
    typed = {"players": 4, "goal": "not-last", "hand_size": " 7 ", "wild_cards": "Q A"}
    assert "Saved: " in text(press(client, client.get("/"), notice_chance="0,5", **typed))
    table = start().table
    assert (table.players, table.goal) == (4, "not-last")
    assert table.rules == find_rules({"hand_size": 7, "wild_cards": "Q A", "notice_chance": 0.5})


@pytest.mark.parametrize(
    ("typed", "field", "cause"),
    [
        ({"hand_size": "many"}, "hand_size", "a whole number from 1 to 25"),
        ({"again_cards": "2"}, "draw_penalties.1", "2 cannot both make a player draw and give"),
        ({"runs": "none", "follow_suit_card": "must"}, "runs", "must lay a second"),
        ({"hand_size": "7" * 2000}, "hand_size", "from 1 to 25"),
        ({"wild_cards": "2-A"}, "wild_cards", "Every card is special"),
        ({"players": 10, "hand_size": 6}, "players", "add a deck"),
        ({"goal": "points"}, "goal", "count no points"),
        ({"card_points.cards": "7", "card_points.value": ""}, "card_points.1", "from 1 to 1000"),
        ({"card_points.cards": "", "card_points.value": "5"}, "card_points.1", "Choose the cards"),
        ({"answers.cards": "", "answers.value": "K"}, "answers.1", "Choose the cards"),
        ({"answers.cards": "7", "answers.value": "K"}, "answers.1", "The 7 has no penalty"),
        ({"goal": "match"}, "goal", "have no match"),
        ({"match_points": "101"}, "match_points", "no card costs any"),
        ({"match_resets.cards": "Q", "match_resets.value": "5"}, "match_resets.1", "two whole"),
        ({"file": "ours.toml"}, "file", "does not read a file"),
    ],
)
def test_a_mistake_is_explained_beside_its_field_and_costs_nothing(
    client, coach, typed, field, cause
):
    page = press(client, client.get("/"), name="Typed", **typed)
    beside = errors_on(page)[field]
    assert cause in beside
    assert "_" not in beside
    assert 'value="Typed"' in page.text
    assert all(
        str(value) in shown(page).getlist(key) for key, value in typed.items() if key != "file"
    )
    assert "data-edited" in page.text
    assert coach.table.rules == DEFAULT_RULES


def test_all_mistakes_come_at_once_each_beside_its_own_row(client):
    typed = {"players": 10, "hand_size": 6, "goal": "points", "name": " ", "again_cards": "4"}
    typed |= {"runs": "none", "follow_suit_card": "must", "reverse_cards": "3"}
    typed["draw_penalties.cards"] = ["", "2", "5", "2H", "2"]
    typed["draw_penalties.value"] = ["", "2", "x", "1", "2"]
    errors = errors_on(press(client, client.get("/"), **typed))
    assert errors.keys() == {
        *("players", "goal", "card_points", "name", "again_cards", "sit_out_penalties.1"),
        *("runs", "follow_suit_card", "draw_penalties.2", "draw_penalties.3", "draw_penalties.4"),
    }
    assert errors["draw_penalties.2"] == "Give a whole number from 1 to 20."
    assert errors["draw_penalties.3"].startswith("A row above has one of these cards too.")


@pytest.mark.parametrize("rules", [*PRESETS.values(), *(scored_table(n)[0] for n in range(20))])
def test_a_question_is_out_of_sight_only_if_no_answer_to_it_changes_the_rules_in_words(rules):
    def in_words(rules):
        return [topic.sentences for topic in rule_form.topics(rules, MultiDict(), {})]

    assert idle_questions(rules) <= SETTINGS.keys()
    for key in idle_questions(rules):
        for value in choices(key):
            other, errors = rule_form.read_rules(MultiDict({key: value}), rules)
            assert errors or in_words(other) == in_words(rules), (key, value)


@pytest.mark.parametrize(
    "rules", [*PRESETS, {"name": "Us 👨\u200d👩"}, *(drawn_table(n)[0] for n in range(10))]
)
def test_saving_an_untouched_page_changes_nothing(client, coach, rules):
    sit_down(coach, rules)
    table, page = coach.table, client.get("/")
    assert not rule_form.edits(shown(page), table)
    assert "Saved: " in text(press(client, page))
    assert coach.table == table


def test_it_goes_out_and_comes_back_whole_as_a_file(client, coach):
    coach.remember(table=OURS)
    file = client.get("/table/rules.toml").data
    coach.remember(table=TableChoice())
    as_notepad_saves_it = file.decode().replace("\n", "\r\n").encode("utf-16")
    press(client, client.get("/"), "Read it", file=upload(as_notepad_saves_it))
    assert coach.table == OURS
    press(client, client.get("/"), "Read it", file=upload(b'preset = "prsi"'))
    assert coach.table == TableChoice(PRESETS["prsi"], 6, "not-last")
    wrong = press(client, client.get("/"), "Read it", file=upload(b"hand_sise = 7"), name="Typed")
    assert "This file, line 1, key 'hand_sise'" in text(wrong)
    assert shown(wrong)["name"] == "Typed"
    assert "Choose a rule file" in text(press(client, client.get("/"), "Read it"))


def test_all_house_rules_that_were_replaced_can_be_had_back(client, coach):
    coach.remember(table=OURS)
    press(client, client.get("/"), PRSI)
    press(client, client.get("/"), ROMANIAN, players=3)
    assert coach.table == TableChoice(PRESETS["romanian"], 3, "not-last")
    press(client, client.get("/"), hand_size=4)
    second = coach.table
    press(client, client.get("/"), PRSI)
    assert coach.remembered.earlier == (second, OURS)
    for table in (second, OURS, second):
        press(client, client.get("/"), BACK)
        assert coach.table == table


@pytest.mark.parametrize("button", ["Save", "Get my plan", PRSI, BACK, "Read it"])
@pytest.mark.parametrize("typed", [{}, {"jokers": "1"}])
def test_an_old_tab_cannot_overwrite_a_newer_table(client, coach, button, typed):
    coach.remember(earlier=(TableChoice(find_rules({"decks": 2})),))
    old = client.get("/")
    coach.remember(table=OURS)
    remembered, file = coach.remembered, {"file": upload(b"decks = 2")} if "Read" in button else {}
    page = press(client, old, button, **typed, **file)
    assert (page.status_code, coach.remembered) == (409, remembered)
    assert "It is now: Piątek rules, 6 players" in text(page)
    assert rule_form.edits(shown(page), OURS).to_dict() == typed


def test_what_an_old_tab_typed_is_saved_on_top_of_the_newer_table(client, coach):
    old = client.get("/")
    coach.remember(table=OURS)
    press(client, press(client, old, hand_size="4", decks="2"))
    rules = find_rules({"preset": "polish", "name": "Piątek", "hand_size": 4, "decks": 2})
    assert (coach.table, coach.remembered.earlier) == (TableChoice(rules, 6, "not-last"), (OURS,))


def test_an_offer_in_an_old_tab_and_a_form_that_names_no_table_are_refused(client, coach):
    offer = press(client, client.get("/"), PRSI, jokers="1")
    coach.remember(table=OURS)
    assert press(client, offer, YES).status_code == 409
    assert client.post("/", data={"players": 2, "goal": "win"}).status_code == 400
    assert coach.table == OURS


def test_a_preset_tapped_in_an_old_tab_keeps_the_newer_players_and_goal(client, coach):
    old = client.get("/")
    coach.remember(table=TableChoice(players=4, goal="not-last"))
    press(client, press(client, old, POLISH), YES)
    assert coach.table == TableChoice(PRESETS["polish"], 4, "not-last")


def test_a_match_can_be_entered_and_becomes_the_goal(client, coach):
    rows = {
        "card_points": ("10-A", "10"),
        "finish_points": ("Queen", "\N{MINUS SIGN}20"),
        "lone_card_points": ("Q", "20"),
        "match_resets": ("101", "0"),
    }
    typed = {"match_points": 101, "match_end": "knockout", "finish_doubles": "J"}
    cells = {
        f"{key}.{column}": each
        for key, row in rows.items()
        for column, each in zip(("cards", "value"), row, strict=True)
    }
    page = press(client, client.get("/"), **typed, **cells)
    rules = find_rules(typed | {key: dict([row]) for key, row in rows.items()})
    assert coach.table == TableChoice(rules, 2, "match")
    assert "playing to win the match" in text(page)
    assert (rules.finish_points, rules.match_resets) == ({"Q": -20}, {"101": 0})
    assert not rule_form.edits(shown(page), coach.table)


def test_the_goal_follows_the_rules_until_another_is_chosen(client, coach):
    for button, typed, goal in [
        ("101", {}, "match"),
        ("Save", {"match_points": "0"}, "points"),
        (PRSI, {}, "win"),
        ("101", {}, "match"),
        ("Save", {"goal": "win"}, "win"),
        ("Save", {"match_deals": "5"}, "win"),
    ]:
        press(client, client.get("/"), button, **typed)
        assert coach.table.goal == goal, (button, typed)


def test_two_coaches_keep_their_cookies_apart(client, tmp_path_factory):
    with contextlib.closing(Coach(tmp_path_factory.mktemp("other"))) as other:
        cookies = [each.get("/").headers["Set-Cookie"] for each in (client, let_in(other))]
    assert len({cookie.partition("=")[0] for cookie in cookies}) == 2


def test_two_taps_on_save_are_one(client):
    page = client.get("/")
    assert all("Saved: " in text(press(client, page, jokers="1")) for _ in range(2))


@pytest.mark.parametrize(
    ("table", "button", "typed", "cost", "then"),
    [
        (
            TableChoice(PRESETS["polish"]),
            POLISH,
            {"jokers": "1"},
            "not saved",
            TableChoice(PRESETS["polish"]),
        ),
        (TableChoice(), PRSI, {"name": "Typed"}, "not saved", TableChoice(PRESETS["prsi"])),
        (OURS, POLISH, {}, "house rules", TableChoice(PRESETS["polish"], 6, "not-last")),
        (TableChoice(players=10), PRSI, {}, "only 7 players", TableChoice(PRESETS["prsi"], 7)),
        (
            TableChoice(PRESETS["101"], 3, "points"),
            PRSI,
            {},
            "count no points",
            TableChoice(PRESETS["prsi"], 3),
        ),
        (TableChoice(), BACK, {"players": "3"}, "not saved", OURS),
    ],
)
def test_it_asks_before_anything_is_dropped(client, coach, table, button, typed, cost, then):
    coach.remember(table=table, earlier=(OURS,))
    page = press(client, client.get("/"), button, **typed)
    assert cost in text(page)
    assert (coach.table, rule_form.edits(shown(page), table).to_dict()) == (table, typed)
    press(client, page, YES)
    assert coach.table == then


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"preset": "polish", "hand_size": 7}, "Polish rules with 1 change"),
        ({"name": "Babcia's rules"}, "Babcia's rules"),
    ],
)
def test_rules_are_named_as_a_player_would(rules, words):
    assert rule_form.rules_in_words(find_rules(rules)) == words


def test_a_plan_goes_by_the_name_that_its_table_has_now(client, coach, plan):
    sit_down(coach, {"name": "Babcia's"})
    page = text(client.get("/answer"))
    assert "Your plan For Babcia's rules, 2 players, playing to win." in page
    assert page.index(plan.steps[0]) < page.index("worth it?")
    assert "bulgarian rules" not in page


@pytest.mark.slow
def test_the_plan_comes_before_its_details_and_only_for_the_present_table(
    client, coach, monkeypatch
):
    def finished(address):
        client.post(address)
        while "data-waiting" in (page := client.get("/answer", follow_redirects=True)).text:
            time.sleep(0.1)
        return text(page)

    monkeypatch.setitem(plans.HOLD_OPTIONS, "games", 1000)
    old_tab = press(client, client.get("/"), "Get my plan")
    of, work = old_tab.request.args["of"], coach.answers.work_on(coach.table)
    assert "Cancel" in text(old_tab)
    sit_down(coach, "prsi", 3)
    assert not work.goes_on
    client.post(f"/answer?of={of}")
    assert not coach.answers.work_on(coach.table)
    client.post("/answer")
    assert "Your table has changed" in text(
        client.post(f"/answer/cancel?of={of}", follow_redirects=True)
    )
    assert (work := coach.answers.work_on(coach.table)).goes_on
    assert "Work out my plan" in text(client.post("/answer/cancel", follow_redirects=True))
    assert not work.goes_on

    assert "Work out the rest" in finished("/answer")
    short = coach.answers.plan(coach.table)
    assert "An example of each step" in finished("/answer?details=1")
    whole = coach.answers.result(coach.table)
    assert (short.summary, short.steps) == (whole.summary, whole.plans[0].steps)
    assert whole.finding == hold(rules="prsi", players=3, games=1000, seed=1).finding
