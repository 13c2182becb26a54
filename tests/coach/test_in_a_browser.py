"""The card table as a person uses it: the command, and Chromium."""

import json
import re
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from makao_sim.coach.table import OPPONENTS
from makao_sim.session.seated import SeatedSession
from makao_sim.sim.records import read_record
from makao_sim.storage.folder import save_record
from tests.browser import DESKTOP, IN_A_BROWSER, PHONE, assert_is_for_everyone, browsing
from tests.coach.commands import serving
from tests.support import FAMILY

pytestmark = IN_A_BROWSER
NO_ATTACKS = {"draw_penalties": {}, "sit_out_penalties": {}}
SCROLLS = """() => {
  const page = document.documentElement;
  return page.scrollWidth > innerWidth || page.scrollHeight > innerHeight;
}"""


def dealt(folder, number, rules, players, seed=3, seat=0):
    session = SeatedSession([OPPONENTS["casual"]], players, seat, seed, rules)
    save_record(session.record(), path := folder / f"game-{number:04}.json")
    return path


def own_moves(path):
    record = read_record(path)
    return [step.move for step in record.steps if record.strategies[step.seat] == "you"]


def at_rest(page):
    page.wait_for_selector("#felt[aria-busy=false]")


def sit_at(page, address, number, pace=0):
    page.goto(address)
    page.evaluate("text => localStorage.setItem('settings', text)", json.dumps({"pace": str(pace)}))
    page.goto(urljoin(address, f"play/{number}"))
    if not pace:
        at_rest(page)


def hand_of(page):
    """Give each card in sight with its place."""
    page.evaluate("Promise.all(document.getAnimations().map(each => each.finished))")
    cards = page.locator("#hand .playing:visible")
    return cards.evaluate_all("all => all.map(e => [e.dataset.card, e.offsetLeft, e.offsetTop])")


def play_by_keyboard(page):
    """The focus is always on a move, so Enter is enough, but for playing past a warning."""
    page.keyboard.press("ArrowRight")
    while not page.get_by_text("Review this game").count():
        assert not page.evaluate(SCROLLS)
        if page.evaluate("document.activeElement.textContent") == "Think again":
            page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        at_rest(page)


def test_whole_games_fit_on_a_phone_under_several_rules(tmp_path, coach):
    coach.remember(has_a_tutor=False)
    large = FAMILY | {"end_at_first_out": True}
    tables = [("polish-two-decks", 3), ("prsi", 2), ("101", 4), (large, 10), ({"hand_size": 25}, 2)]
    paths = [dealt(tmp_path, number, *table) for number, table in enumerate(tables, 1)]
    with serving(tmp_path) as address, browsing(**PHONE, reduced_motion="reduce") as page:
        for number in range(1, len(tables) + 1):
            sit_at(page, address, number)
            play_by_keyboard(page)
    assert all(all(read_record(path).places) for path in paths)


def test_each_turn_is_watched_and_a_reload_or_a_kill_loses_nothing(tmp_path, coach):
    coach.remember(has_a_tutor=False)
    path = dealt(tmp_path, 1, NO_ATTACKS | {"hand_size": 12}, 4, seed=4, seat=3)
    with browsing(**PHONE) as page:
        with serving(tmp_path) as address:
            sit_at(page, address, 1, pace=60_000)
            expect(page.locator("#talk")).to_contain_text("is turned up", timeout=200_000)
            expect(page.locator("#others .count")).to_have_text(["12 cards"] * 3)
            assert not page.locator("#hand .is-open").count()
            page.get_by_role("button", name="Skip").tap()
            at_rest(page)
            expect(page.locator("#news p")).to_contain_text(["Player 2", "Player 3", "Player 4"])

            before = hand_of(page)
            page.locator("#hand .is-open").first.tap(position={"x": 8, "y": 8})
            at_rest(page)
            expect(page.get_by_role("button", name="End my turn")).to_be_visible()
            mid_turn = hand_of(page)
            assert len(mid_turn) == len(before) - 1
            assert all(card in before for card in mid_turn)  # None has moved.
            page.reload()
            at_rest(page)
            assert [card for card, *_ in hand_of(page)] == [card for card, *_ in mid_turn]
        page.get_by_role("button", name="End my turn").tap()
        expect(page.locator("#note")).to_contain_text("Nothing is lost")
        with serving(tmp_path, port=re.search(r":(\d+)", address)[1]):
            page.get_by_role("button", name="Try again").tap()
            page.get_by_role("button", name="Skip").wait_for()
            assert own_moves(path) == [*{c for c, *_ in before} - {c for c, *_ in mid_turn}, "stop"]


@pytest.mark.usefixtures("plan")
def test_each_screen_is_for_everyone(tmp_path):
    dealt(tmp_path, 1, "bulgarian", 2, seed=5)
    with serving(tmp_path) as address, browsing(**PHONE, reduced_motion="reduce") as page:

        def press(name, role="button"):
            page.get_by_role(role, name=name, exact=True).first.press("Enter")

        sit_at(page, address, 1)
        press("Hint")
        expect(page.locator("#note")).to_be_visible(timeout=200_000)
        assert_is_for_everyone(page)
        for panel in ("Rules", "Turns", "Options"):
            press(panel)
            assert_is_for_everyone(page)
            page.keyboard.press("Escape")
        press("Draw")
        at_rest(page)
        press("Play it anyway")
        at_rest(page)
        assert page.locator("#hand .is-new").count() == 1
        play_by_keyboard(page)
        assert_is_for_everyone(page)

        press("Review this game", "link")
        page.get_by_role("button", name="Show the costliest turn").tap()
        expect(page.locator("#talk")).to_contain_text("A mistake")
        expect(page.locator("#talk")).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("link", name="Try again")).to_be_in_viewport()
        assert_is_for_everyone(page)
        page.set_viewport_size(DESKTOP["viewport"])
        assert_is_for_everyone(page)
        for path in ("play", "play/1", "play/1/delete", "play/9"):
            page.goto(urljoin(address, path))
            assert_is_for_everyone(page)


def test_one_tap_is_one_move(tmp_path, coach):
    coach.remember(has_a_tutor=False)
    path = dealt(tmp_path, 1, NO_ATTACKS, 2)
    with serving(tmp_path) as address, browsing(**PHONE) as page:
        page.clock.set_fixed_time(1000)  # Time passes only when the test says so.
        sit_at(page, address, 1)
        for now in (1000, 1000.2):
            page.clock.set_fixed_time(now)
            page.click("#stock")
            at_rest(page)
        for _ in range(2):  # The second time, the key is still held.
            page.get_by_role("button", name="Draw").focus()
            page.keyboard.down("Enter")
            at_rest(page)
        page.keyboard.up("Enter")
        assert own_moves(path) == ["draw", "draw"]

        page.goto(urljoin(address, "play"))
        page.get_by_role("button", name="Deal").dblclick()
        page.wait_for_url("**/play/2")
        assert coach.games.numbers() == [1, 2]


def test_a_hint_leaves_the_ranks_to_be_tapped(tmp_path):
    dealt(tmp_path, 1, "bulgarian", 2, seed=51)
    with serving(tmp_path) as address, browsing(**PHONE, reduced_motion="reduce") as page:
        sit_at(page, address, 1)
        page.locator("#hand [data-card=JD]").tap()
        at_rest(page)
        page.get_by_role("button", name="Hint").tap()
        expect(note := page.locator("#note")).to_be_visible(timeout=200_000)
        hint, ranks = note.bounding_box(), page.locator("#choices").bounding_box()
        assert hint["y"] + hint["height"] <= ranks["y"] + 1
