import cProfile
import json
import random
import tracemalloc
from itertools import chain

import pytest

from makao_sim import Game
from makao_sim.coach import games
from makao_sim.coach.board import Board
from makao_sim.engine.moves import parse_turn
from makao_sim.engine.rules.presets import PRESETS
from makao_sim.engine.rules.reading import find_rules
from makao_sim.report.faces import with_suits
from makao_sim.report.narration import turns_of
from makao_sim.session import seated
from makao_sim.session.session import Session
from makao_sim.sim.records import read_record, retraced
from makao_sim.storage.results import to_json
from tests.coach.pages import Seat, deal, hidden, let_in, plain, sit_down, text
from tests.support import FAMILY

RISKY = {"cheating": True, "call_at": "next-to-last-card", "missed_last_call_cards": 2}
TABLES = [*((name, 3) for name in PRESETS), (FAMILY, 4), (RISKY, 2)]


@pytest.mark.parametrize(("rules", "players"), TABLES, ids=str)
def test_a_whole_game_shows_no_hidden_card_and_goes_on_after_any_restart(
    client, coach, start, rules, players
):
    sit_down(coach, rules, players, has_a_tutor=False, opponents="casual")

    shown = []

    def check(seat):
        saved, session, page = coach.games.saved(1), coach.games.session(1), seat.response
        own, state = session.hands[saved.seat], session.state
        laid = {step.move.removeprefix("cheat:") for step in saved.record.steps}
        known = {*own, *laid, saved.record.top, *seat.offered, *seat.screen["moves"]}
        known |= {
            name for step in saved.record.steps if step.seat == saved.seat for name in step.legal
        }
        known |= {*chain(*session.hands)} if session.over else set()  # The points are explained.
        for card in {*chain(*session.hands)} - known:
            assert f'"{card}"' not in page.text
            assert f">{with_suits(card)}" not in page.text
        scenes = [seat.screen["scene"], *(beat["scene"] for beat in seat.screen["beats"])]
        assert not any(other["hand"] for scene in scenes for other in scene["seats"][1:])
        shown.extend(plain(beat["told"]) for beat in seat.screen["beats"] if not beat["is_own"])
        assert str(saved.record.seed) not in page.text
        if state.moves % 5 == 0:
            again = start().games.session(1).state
            assert (again.table.tobytes(), again.stock.tobytes()) == (
                state.table.tobytes(),
                state.stock.tobytes(),
            )

    check(deal(client).play_out(random.Random(1), check))
    record = read_record(coach.folder / "game-0001.json")
    assert all(record.places)
    seat, replay = record.strategies.index("you"), retraced(record)
    watched = [
        turn
        for turn in turns_of(replay)
        if turn.seat != seat and not replay.states["table"]["place"][turn.first_step, seat]
    ]
    assert len(shown) == 1 + len(watched)  # The first is the deal.


def seated_with(coach, client, hands, top, rules=None, **cards):
    """Put a position of the test's choosing on the table of a game that is not saved."""
    sit_down(coach, rules or {}, len(hands), has_a_tutor=False, opponents="casual")
    client.post("/play")
    session = coach.games.session(1)
    session.state = Game(hands, top, rules=coach.table.rules, **cards)._state
    session.own_moves = 1
    return Seat(client, "/play/1")


def test_you_take_your_own_penalty(client, coach):
    seat = seated_with(coach, client, ["7S 9D KC", "2S 5H 8C"], "7H").tap("7S")
    assert [plain(beat["told"]) for beat in seat.screen["beats"]] == [
        "You laid 7♠.",
        "Your opponent laid 2♠.",
    ]
    assert seat.prompt == "You are attacked, and must take 2 cards. You have no answer."
    assert (seat.offered, seat.screen["offer"]["forced"]) == (["take"], "take")
    [_, got] = seat.tap("take").screen["beats"][0]["acts"]
    assert (got["kind"], len(got["cards"])) == ("get", 2)


@pytest.mark.parametrize(("wish", "held"), [("call", 1), ("anyway", 2)])
def test_the_call_is_asked_for_when_it_is_due(client, coach, wish, held):
    seat = seated_with(coach, client, ["7S 8S KC", "5H 6D 9C"], "7H").tap("7S")
    assert not seat.note
    assert seat.tap("8S").note == "One card left! Makao! Undo Say nothing, and take 1 card"
    assert "Makao!" in seat.tap(do="look").note  # A reload makes no move.
    assert seat.tap(do="undo").screen["moves"] == ["7S"]
    assert seat.tap("8S").tap(do=wish).screen["scene"]["seats"][0]["cards"] == held


def test_the_penalty_that_is_shown_at_the_call_counts_the_last_card(client, coach):
    seat = seated_with(coach, client, ["3H 3D 3S KC", "5H 6D 9C"], "7H", rules=find_rules("polish"))
    assert "Makao!" in seat.tap("3H").tap("3D").tap("3S").note
    assert seat.screen["scene"]["tags"] == ["9 cards to take"]


def test_thinking_again_takes_back_only_the_last_move(client, coach):
    seat = seated_with(coach, client, ["5S 6S 7S 8S", "QH 9D"], "5D").tap(do="tutor-on")
    assert "Think again" in seat.tap("5S").tap("stop").note
    assert seat.screen["marked"] == ["5S", "6S", "7S", "8S"]
    assert seat.tap(do="tutor-off").screen["moves"] == ["5S"]
    assert (coach.games.session(1).own_moves, seat.offered) == (1, ["6S", "stop"])


@pytest.mark.parametrize(
    ("rules", "moves", "prompt"),
    [
        ({}, "JS demand:6", "A 6 is demanded. Nothing fits, so draw."),
        (
            {"open_demand": True, "demandable": "5 7"},
            "JS",
            "No rank was named, so a 5 or 7 will do. Nothing fits, so draw.",
        ),
        ({}, "4S", "You are attacked, and must sit out 1 turn. Or answer with a raised card."),
        (
            {"bluff_call_cards": 3},
            "draw",
            "Your opponent drew. If you call that a bluff, whoever is wrong takes 3 cards. Lay a "
            "raised card, or draw.",
        ),
    ],
)
def test_the_prompt_says_what_is_happening(rules, moves, prompt):
    game = Game(["JS 4S 6H KD", "4H 9D 10C"], "9S", rules=rules).play(moves)
    assert plain(Board(Session(game._state, find_rules(rules))).offer.prompt) == prompt


def test_a_joker_offers_the_cards_that_it_can_stand_for():
    game = Game(["JK 6H", "4H 9D"], "9S", rules=FAMILY)
    offer = Board(Session(game._state, find_rules(FAMILY)), parse_turn("JK")).offer
    assert (offer.cards, offer.choices) == ([], game.play("JK").legal_moves())


def test_a_hint_marks_its_cards_and_never_leads_into_a_warning(client, coach):
    seat = seated_with(coach, client, ["5S 6S 7S 5H 5C", "QH 9D"], "5D").tap(do="tutor-on")
    assert sorted(seat.tap(do="hint").screen["marked"]) == ["5C", "5H", "5S", "6S", "7S"]
    assert seat.tap("5S").tap(do="hint").note.startswith("Undo this, and begin again.")


def test_a_second_tab_cannot_spoil_a_game(client, coach):
    sit_down(coach, has_a_tutor=False)
    first, late = deal(client), Seat(client, "/play/1")
    first.tap("draw")
    steps = coach.games.saved(1).record.steps
    late.tap("draw")
    assert (late.response.status_code, coach.games.saved(1).record.steps) == (409, steps)
    assert "has moved on" in late.note
    assert late.screen["beats"] == first.screen["beats"]
    for _ in range(2):
        first.tap(first.offered[-1])
    assert late.tap(do="look").screen == first.screen | {"beats": []}


def test_play_again_says_if_the_table_is_another(client, coach):
    sit_down(coach, has_a_tutor=False, opponents="casual")
    seat = deal(client).play_out(random.Random(1))
    assert seat.note.endswith("Play again")
    sit_down(coach, players=3, opponents="strong")
    assert seat.tap(do="look").note.endswith("Play at your new table")
    client.post(seat.screen["note"]["buttons"][1]["post"])
    assert (coach.games.saved(2).players, coach.games.saved(2).opponents) == (3, "casual")
    assert not coach.remembered.has_a_tutor


def test_two_taps_on_deal_make_one_game_and_a_later_tap_another(client, coach):
    sit_down(coach, has_a_tutor=False)
    form = {"page": hidden(client.get("/play"), "page")}
    assert [client.post("/play", data=form).location for _ in range(2)] == ["/play/1"] * 2
    Seat(client, "/play/1").tap("draw")
    assert client.post("/play", data=form).location == "/play/2"
    form = {"page": hidden(client.get("/play"), "page")}
    assert client.post("/play", data=form).location == "/play/3"


def test_an_old_tab_sets_the_tutor_as_its_button_says(client, coach):
    page = deal(client)
    for _ in range(2):
        page.tap(do="tutor-off")
        assert not coach.remembered.has_a_tutor


def test_a_move_neither_reads_the_record_nor_goes_over_earlier_moves(client, coach, monkeypatch):
    sit_down(coach, has_a_tutor=False)
    page = deal(client).tap("draw")
    before, told, tell = len(coach.games.read(1).record.steps), [], seated.events_of
    with monkeypatch.context() as patch:
        patch.delattr(games, "read_record")
        patch.delattr(seated.SeatedSession, "record")
        patch.setattr(
            seated, "events_of", lambda made: told.append(str(made[0].move)) or tell(made)
        )
        assert page.tap(page.offered[-1]).response.status_code == 200
    assert told == [step.move for step in coach.games.read(1).record.steps[before:]] != []


def test_a_long_game_keeps_only_its_latest_positions():
    session = seated.SeatedSession(["random+bluff=1"], 2, 0, 1, {"turn_limit": 5000})

    def play_until(turn):
        while session.turns < turn:
            if session.to_move == session.seat:
                session.commit(session.legal_moves()[-1:], calls=True)
            else:
                session.play_opponent()

    tracemalloc.start()
    play_until(seated.MOVES_KEPT)
    before, _ = tracemalloc.get_traced_memory()
    play_until(seated.MOVES_KEPT + 300)
    grown = tracemalloc.get_traced_memory()[0] - before
    tracemalloc.stop()
    assert grown / 300 < session.state.nbytes / 2
    assert 0 < len(session.turns_after(-1)) <= seated.MOVES_KEPT


def test_a_turn_is_made_only_when_it_is_whole_and_a_failed_save_unmakes_it(
    client, coach, monkeypatch
):
    sit_down(coach, has_a_tutor=False)
    page = deal(client)
    before = page.screen
    assert page.tap("stop").response.status_code == 400

    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("makao_sim.storage.writing.write_files", full)
        assert "Make room" in page.tap("draw").response.json["error"]
    assert Seat(client, "/play/1").screen == before


def test_a_game_that_goes_on_has_no_review(client):
    deal(client)
    assert client.get("/review/1").location == "/play/1"


def test_a_record_that_names_code_is_not_played(client, coach, bot):
    deal(client)
    record = json.loads((path := coach.folder / "game-0001.json").read_text())
    record["strategies"][1] = bot("return DRAW", before="raise SystemExit")
    (coach.folder / "game-0002.json").write_text(json.dumps(record))
    path.write_text("{")
    assert "not a game of the coach" in text(client.get("/play/2"))
    assert "game-0001.json is cut off" in text(client.get("/play"))
    assert deal(client).path == "/play/3"


@pytest.mark.parametrize(
    ("method", "headers"),
    [
        ("GET", {"Host": "example.com"}),
        ("GET", {"Host": "127.0.0.1.example.com"}),
        ("POST", {"Origin": "http://example.com"}),
        ("POST", {"Origin": "http://localhost:9"}),
        ("POST", {"Origin": "null"}),
        ("POST", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}),
        ("GET", {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"}),
    ],
)
def test_other_hosts_and_sites_are_refused(client, coach, method, headers):
    assert client.open("/play", method=method, headers=headers).status_code in (400, 403)
    assert not coach.games.numbers()


def test_no_request_names_code_or_a_path_and_none_is_too_large(client, coach):
    assert client.post("/play", data={"opponents": "bots.py:mine"}).status_code == 400
    assert client.post("/table/preset", data={"preset": "rules.toml"}).status_code == 400
    assert client.get("/static/../coach.py").status_code == 404
    assert "limit of 100 kB" in text(client.post("/", data={"name": "x" * 100_001}))


def test_a_name_stays_text(client, coach):
    sit_down(coach, {"name": '<b id="x">{{ 1 }}'})
    deal(client)
    for address in ("/", "/?saved=1", "/answer", "/play", "/play/1", "/follow"):
        assert '<b id="x">' not in (page := client.get(address)).text
        assert "{{ 1 }}" in page.text


def test_while_it_compiles_the_table_opens_and_the_rest_says_so(coach):
    coach.is_ready.clear()
    client = let_in(coach)
    assert "getting the game ready" in text(client.get("/"))
    assert "Getting the game ready" in text(client.get("/play"))


LONG_GAME = {"turn_limit": 5000}


def work_in_50_turns(turns, move, start, monkeypatch):
    """Play up to a turn. Then count the calls, and the letters of JSON encoded, in 50 more."""
    while turns() < start:
        move()
    encoded, dumps = [], json.dumps
    with monkeypatch.context() as patch, cProfile.Profile() as profile:
        patch.setattr(json, "dumps", lambda *a, **k: encoded.append(dumps(*a, **k)) or encoded[-1])
        while turns() < start + 50:
            move()
    return sum(entry.callcount for entry in profile.getstats()), len("".join(encoded))


@pytest.mark.parametrize("where", ["Game", "terminal", "coach"])
def test_a_move_takes_no_more_work_at_turn_1000_than_at_turn_120(client, coach, monkeypatch, where):
    """By turn 120 the hands, and the page's list of earlier turns, are as long as they get."""
    game = Game.deal(2, seed=1, rules=LONG_GAME)
    session = seated.SeatedSession(["random+bluff=1"], 2, 0, 1, LONG_GAME)
    sit_down(coach, has_a_tutor=False)
    coach.games.save(1, session)
    page = Seat(client, "/play/1")

    def move():
        if where == "Game":
            game.play(game.legal_moves()[-1])
        elif where == "coach":
            page.tap(page.offered[-1])
        elif session.to_move == session.seat:
            session.commit(session.legal_moves()[-1:], calls=True)
            session.record_as_json()
        else:
            session.play_opponent()

    def turns():
        return (game if where == "Game" else session).turns

    early, late = (work_in_50_turns(turns, move, start, monkeypatch) for start in (120, 1000))
    assert late[0] <= 1.3 * early[0]
    assert late[1] <= 1.3 * early[1]
    assert session.record_as_json() == to_json(session.record(), indent=None)
