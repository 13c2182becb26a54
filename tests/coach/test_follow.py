"""Following a real game in the coach."""

import io
from pathlib import Path
from urllib.parse import urlencode, urljoin

import pytest
from playwright.sync_api import expect

from makao_sim.coach import follow
from makao_sim.engine.following import begun, followed
from makao_sim.engine.notes import read_notes, written
from makao_sim.sim.records import read_record
from tests.browser import IN_A_BROWSER, PHONE, assert_is_for_everyone, browsing
from tests.coach.commands import serving
from tests.coach.pages import Seat, let_in, once_ready, plain, sit_down, text
from tests.notes import drawn_game, notes_of
from tests.support import FAMILY

EXAMPLE = Path(__file__).parents[2] / "examples" / "notes.txt"
DEAL = "7S 8S AH 2D 5C 7H done"
TAPS = "7S 8S 8D draw 2D take JD demand:9 draw 9C 9H QH"


def tap_in(seat, taps):
    for tap in taps.split():
        assert seat.tap(tap).response.status_code == 200, (tap, seat.prompt, seat.offered)
    return seat


def starting(client, players="Me, Ana, Bob", **more):
    return Seat(client, "/follow/new?" + urlencode({"players": players, **more}))


def started(client, taps=DEAL, **more):
    return Seat(client, tap_in(starting(client, **more), taps).screen["link"])


def notes(client, number=1):
    return client.get(f"/follow/{number}/notes.txt").text


def offered(game):
    offer = follow.offer_for(game)
    buttons = [each.move for each in (*offer.buttons, *offer.extras, *offer.cheats)]
    return [*offer.cards, *offer.choices, *buttons]


def test_a_game_is_tapped_in_saved_at_each_tap_and_taken_back(client, coach, start):
    seat, screens = started(client), []
    for tap in TAPS.split():
        screens.append(seat.screen)
        tap_in(seat, tap)
        assert Seat(let_in(start()), seat.path).screen == seat.screen | {"beats": []}
    by_taps, typed = (followed(read_notes(t)) for t in (notes(client), EXAMPLE.read_text()))
    assert by_taps.state == typed.state
    assert seat.tap(do="hint").note.startswith(("Lay A♥", "Draw"))
    for earlier in reversed(screens):
        assert seat.tap(do="undo").screen == earlier | {"beats": []}


def test_only_what_is_possible_is_offered(client):
    seat = tap_in(started(client), "7S 8S")
    assert seat.prompt == "What did Ana do?"
    spades = [f"{rank}S" for rank in (2, 3, 4, 5, 6, 9, 10, "J", "Q", "K", "A")]
    assert {*seat.offered} == {*spades, "8H", "8D", "8C", "AD", "AC", "JK", "draw"}
    assert seat.tap("9D").response.status_code == 400
    assert {*tap_in(seat, "2S").offered} == {"2H", "2C", "take", follow.MORE}
    assert {*tap_in(seat, follow.MORE).offered} == {"2H", "2C", "stop"}


def test_an_old_tab_adds_nothing(client):
    seat, old = started(client), Seat(client, "/follow/1")
    before = notes(tap_in(seat, "7S").client)
    assert (old.tap("7S").response.status_code, old.tap(do="look").offered) == (409, seat.offered)
    assert notes(client) == before


def taps_for(line, game):
    """Yield the taps that give a line of notes. `game()` is the game as it has been tapped in."""
    words = [word for word in line.words if word not in ("as", "makao", "got")]
    is_first = True
    while words:
        tap = words.pop(0)
        if tap == "call-bluff" or (tap == "take" and words[:1] and words[0].isdigit()):
            tap += f" {words.pop(0)}"
        if tap == "missed" and tap not in offered(game()):  # It is asked for after the turn.
            yield next((words.pop(words.index(w)) for w in words if ":" in w), "stop")
        if not (is_first or game().open_line or tap in ("missed", "caught")):
            yield from [follow.MORE] * bool(
                game().made[-1].before.table.turns < game().state.table.turns or game().state.over
            )
        yield tap
        is_first = False
        if tap == "draw" and "1" in offered(game()) and not (words and words[0].isdigit()):
            yield "1"
    if game().open_line and "stop" in offered(game()):
        yield "stop"


@pytest.mark.parametrize(
    "seed",
    [*(pytest.param(n, marks=pytest.mark.slow) for n in (13, 27, 36, 37))],
)
def test_any_real_game_can_be_tapped_in(seed):
    replay, seat = drawn_game(seed, turns=30)
    typed = read_notes(notes_of(replay, seat), replay.record.rules)
    games = [true := begun(typed)]
    for line in typed.lines:
        true = true.then(line)
        for tap in taps_for(line, lambda: games[-1]):
            assert tap in offered(games[-1]), (tap, written(games[-1].notes)[-150:], line)
            games.append(follow.after_a_tap(games[-1], tap))
        if games[-1].state.table.place[seat]:
            break
    tapped, so_far = games[-1], read_notes(written(games[-1].notes))
    assert followed(so_far).state == tapped.state
    assert tapped.state.table == true.state.table


@pytest.mark.parametrize(
    ("rules", "taps", "heading"),
    [
        ({}, "9C 2S done 2H 3 1 4 done", "hand: 9C 2S\ntop: 2H\nothers: 3, 1\npenalty: 4\n\n"),
        ({}, "9C done JH 3 higher 13 9 1 done", "others: 3, 13\ndemand: 9\ndemander: 1\n\n"),
        ({}, "9C done JK 7H 3 3 0 0 done", "pile: JK\nsitting out: 1 0\npassed on: 1:7H\n\n"),
        (FAMILY, "9C done JK 7H 3 3 4 done", "top: JK:7H\nothers: 3, 3\njust drew: yes\n\n"),
    ],
)
def test_it_can_begin_in_the_middle(client, coach, rules, taps, heading):
    sit_down(coach, rules)
    seat = started(client, taps, players="Bob, Me, Ana", **{"from": "middle"})
    assert "players: Me, Ana, Bob\n" in notes(client)
    assert heading in notes(client)
    assert seat.note.startswith(("Lay", "Draw", "Take"))


def test_only_a_penalty_that_can_be_is_offered(client):
    seat = tap_in(starting(client, "Me, Ana", **{"from": "middle"}), "2S done 2H 3")
    assert (seat.prompt, seat.offered) == ("How many cards must you take?", ["0", "2", "4", "6"])
    assert seat.tap(do="undo").prompt == "How many cards does Ana hold?"


def test_a_match_takes_its_scores_in_the_order_of_the_players(client, coach):
    sit_down(coach, "101", 3)
    asked = {"players": "Bob, Me, Ana", "scores": "10, 20, 30", "from": "middle"}
    seat = started(client, "9C done 10H 3 3 done", **asked)
    totals = [(each["name"], each["total"]) for each in seat.screen["scene"]["seats"]]
    assert totals == [("You", 20), ("Ana", 30), ("Bob", 10)]
    refused = client.get("/follow/new?" + urlencode(asked | {"scores": "1, 2, 500"}))
    assert (refused.status_code, "over the limit of 101" in text(refused)) == (422, True)


def test_a_followed_game_is_reviewed_and_feeds_practice_and_progress(client, coach):
    sit_down(coach, players=4)
    typed = "players: Me, JD\nhand: 5S 6S 7S 8S 8H\ntop: 5D\nMe: draw KC\nJD: 6D 7D 8D 9D 10D"
    seat = Seat(client, client.post("/follow/notes", data={"notes": typed}).location)
    assert seat.note.startswith("You lost. Review this game")
    assert plain(seat.screen["log"][-1]).startswith("J\u2060D laid 6♦")
    assert "You made 1 mistake" in text(once_ready(client, "/review/1"))
    assert "1 mistake, 0 solved" in text(once_ready(client, "/practice"))
    assert "At a real table: 0 of 1" in text(once_ready(client, "/progress"))
    assert client.get("/play/1").location == "/follow/1"
    assert read_record(coach.folder / "game-0001.json").hands[1] == ["?"] * 5


def test_notes_go_in_and_out_and_a_slip_loses_nothing(client, coach):
    sit_down(coach, {"caught_cards": 5, "cheating": True})
    client.post("/follow/notes", data={"file": (io.BytesIO(EXAMPLE.read_bytes()), "notes.txt")})
    sit_down(coach, "prsi")
    client.post("/follow/notes", data={"notes": (first := notes(client))})
    assert notes(client, 2) == first
    at = Seat(client, "/follow/2").screen["at"]
    page = client.post("/follow/2/notes", data={"notes": first + "Me: 5C <b>", "at": at})
    assert (page.status_code, "Me: 5C &lt;b&gt;</textarea>" in page.text) == (422, True)
    stale = client.post("/follow/2/notes", data={"notes": first + "Me: AH", "at": at + 1})
    assert ("has moved on" in text(stale), notes(client, 2)) == (True, first)
    client.post("/follow/2/notes", data={"notes": first + "Me: AH", "at": at})
    assert notes(client, 2).endswith("Me: AH\n")


@IN_A_BROWSER[0]
@IN_A_BROWSER[1]
def test_following_on_a_phone_that_loses_its_connection(tmp_path):
    with serving(tmp_path) as address, browsing(**PHONE, reduced_motion="reduce") as page:

        def tap(*names):
            for name in names:
                page.wait_for_selector("#felt[aria-busy=false]")
                assert page.evaluate("document.documentElement.scrollHeight <= innerHeight"), name
                open_now = page.locator("#felt button:not([aria-disabled=true])")
                open_now.and_(page.get_by_role("button", name=name, exact=True)).press("Enter")

        page.goto(address)
        page.goto(urljoin(address, "follow"))
        page.get_by_label("Who is playing?").fill("Me, Ana, Bob, Cvetan")
        assert_is_for_everyone(page)
        page.get_by_role("button", name="Follow from the deal").tap()
        tap("7", "7 of spades", "8", "8 of spades", "A", "Ace of hearts", "2", "2 of diamonds")
        tap("5", "5 of clubs", "7", "7 of hearts", "Start")
        tap("7 of spades", "End my turn", "9♠\ufe0e")
        expect(page.locator("#talk")).to_contain_text("What did Bob do?")
        assert_is_for_everyone(page)
        page.context.set_offline(True)
        tap("Draw")
        expect(page.locator("#note")).to_contain_text("Nothing is lost")
        page.context.set_offline(False)
        expect(page.locator("#talk")).to_contain_text("What did Cvetan do?")
        tap("10♠\ufe0e")
        expect(page.locator("#talk")).to_contain_text("Your turn")
        page.goto(urljoin(address, "follow/1/notes"))
        assert page.input_value("#notes").endswith("Ana: 9S\nBob: draw\nCvetan: 10S\n")
        assert_is_for_everyone(page)
