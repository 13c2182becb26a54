"""The coach as a person uses it: the command, and Chromium."""

import contextlib
import re
import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from makao_sim.app.interactive import InteractiveGame
from makao_sim.app.web.table import OPPONENTS
from makao_sim.play.record_files import read_record
from makao_sim.report.storage.games import save_record
from tests.browser import BROWSER, IN_A_BROWSER
from tests.support import FAMILY

pytestmark = IN_A_BROWSER
PHONE = {"viewport": {"width": 375, "height": 700}, "color_scheme": "dark"}
PATIENCE = 200_000  # ms, for a first compile


@contextlib.contextmanager
def serving(folder, port=0):
    """It is killed at the end."""
    options = "--no-browser", "--port", str(port), "--out", folder
    command = [sys.executable, "-m", "makao_sim", "serve", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            listening = psutil.Process(server.pid).net_connections()
            assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
            yield address
        finally:
            server.kill()


@contextlib.contextmanager
def browsing(**device):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(**device)
        page.set_default_timeout(PATIENCE)
        faults, hosts = [], set()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("response", lambda answer: answer.status >= 500 and faults.append(answer.url))
        page.on("request", lambda asked: hosts.update(re.findall(r"^\w+://([^:/]+)", asked.url)))
        yield page
        assert (faults, hosts) == ([], {"127.0.0.1"})


def dealt(folder, number, rules, players):
    """With a seed of the test's choosing."""
    session = InteractiveGame([OPPONENTS["casual"]], players, 0, 3, rules)
    save_record(session.record(), path := folder / f"game-{number:04}.json")
    return path


def press(page, key="Enter"):
    """And wait for the coach's answer."""
    before = page.query_selector("main")
    page.keyboard.press(key)
    page.wait_for_function("main => !main.isConnected", arg=before)


def fits(page):
    page.wait_for_selector("main:not(:has([data-waiting]))")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def play_by_keyboard(page):
    """The focus is always on a move, so Enter is enough, but for playing past a warning."""
    fits(page)
    while not page.get_by_text("Review this game").count():
        if page.evaluate("document.activeElement.value") == "rethink":
            page.keyboard.press("ArrowRight")
        press(page)
        fits(page)


def test_whole_games_under_several_rules_with_a_reload_and_a_kill(tmp_path):
    tables = [("polish-two-decks", 3), ("prsi", 2), (FAMILY | {"end_at_first_out": True}, 2)]
    paths = [dealt(tmp_path, number, *table) for number, table in enumerate(tables, 1)]
    with browsing(**PHONE) as page:
        with serving(tmp_path) as address:
            page.goto(f"{address}play/1")
            fits(page)
            page.get_by_text("The tutor is on").click()
            page.get_by_role("button", name="Turn it off").focus()
            press(page)
            page.get_by_role("button", name="Draw a card").focus()
            press(page)
            before = page.inner_text(".felt"), page.inner_html(".hand")
        page.keyboard.press("Enter")
        expect(page.get_by_text("your game is saved").first).to_be_visible()
        with serving(tmp_path, port=re.search(r":(\d+)", address)[1]):
            page.reload()
            fits(page)
            assert (page.inner_text(".felt"), page.inner_html(".hand")) == before
            for number in range(1, len(tables) + 1):
                page.goto(f"{address}play/{number}")
                play_by_keyboard(page)
    assert all(all(read_record(path).places) for path in paths)


@pytest.mark.usefixtures("plan")
def test_each_screen(tmp_path):
    dealt(tmp_path, 1, "bulgarian", 2)
    with serving(tmp_path) as address, browsing(**PHONE) as page:

        def go(name, role="link"):
            page.get_by_role(role, name=name, exact=True).first.click()
            fits(page)

        page.goto(address)
        page.get_by_text("How are the cards dealt?").click()
        page.get_by_label("How many cards does each player get?").fill("99")
        go("Save", "button")
        expect(page.locator(":focus + small + .error")).to_contain_text("from 1 to 25")
        go("Plan")
        expect(page.get_by_role("button", name="Print the plan")).to_be_visible()
        page.emulate_media(media="print")
        expect(page.get_by_text("Print the plan")).to_be_hidden()
        page.emulate_media(media="screen")
        go("Play")
        go("Go on")
        page.get_by_role("button", name="Hint").focus()
        press(page)
        expect(page.locator(".note.good")).to_contain_text("Your plan says")
        page.reload()
        play_by_keyboard(page)

        go("Review this game")
        go("Costliest turn", "button")
        turn = page.inner_text(".frame:visible")
        page.reload()
        assert page.inner_text(".frame:visible") == turn
        go("Try it again")
        page.get_by_role("button", name="Show the answer").click()
        expect(page.locator(".note")).to_contain_text("is better than")
        page.go_back()
        assert page.inner_text(".frame:visible") == turn

        go("Progress")
        expect(page.locator("main")).to_contain_text("each decision gave up")
        go("Practice")
        go("Practise step 1")
        press(page)
        expect(page.locator(".note")).to_contain_text(re.compile("Yes|No"))
        go("Ask")
        for name, card in (("hand", "2S"), ("hand", "9C"), ("top", "2H")):
            page.check(f"[name={name}][value='{card}']")
        page.get_by_label("How many cards must you take").select_option("2")
        go("Ask", "button")
        expect(page.locator(".note.good")).to_contain_text("2♠")
