"""The screens Table and Plan, in Chromium."""

import re
from urllib.parse import urljoin

from playwright.sync_api import expect

from makao_sim.coach.table import TableChoice, read_remembered
from makao_sim.engine.rules.reading import find_rules
from tests.browser import AXE, IN_A_BROWSER, PHONE, assert_is_for_everyone, browsing
from tests.coach.commands import serve_again, serving

pytestmark = IN_A_BROWSER
OPEN_ALL = "document.querySelectorAll('details').forEach(each => { each.open = true; })"


def tap(page, name, role="button"):
    page.evaluate("sessionStorage.clear()")  # No person is as quick as this, but for a double tap.
    page.get_by_role(role, name=name, exact=isinstance(name, str)).click()


def test_cards_are_tapped_and_nothing_typed_is_lost(tmp_path):
    with serving(tmp_path) as address, browsing(**PHONE) as page:
        page.goto(address)
        expect(page.get_by_role("button", name="Play now")).to_be_in_viewport(ratio=1)
        for fold in ("House rules", "Does a card reverse", "What does a 2", "Share your table"):
            page.locator("summary", has_text=fold).click()
        expect(follow_up := page.get_by_label("What if you cannot follow")).to_be_hidden()
        tap(page, re.compile("give you another turn"))
        for name in ("Every 8", "8 of clubs", "All hearts", "All hearts", "Every 7"):
            tap(page, name, "checkbox")
        tap(page, "Done")
        expect(follow_up).to_be_visible()
        expect(page.get_by_text("If you end your turn on a 7, 8♦")).to_be_visible()
        draws = page.get_by_role("group", name="Which cards make the next player draw?")
        draws.get_by_role("button", name="Remove this row").first.click()
        draws.get_by_role("button", name="Add cards").click()
        tap(page, "Every 5", "checkbox")
        assert_is_for_everyone(page)
        page.keyboard.press("Escape")
        draws.get_by_label("Cards to draw").last.fill("99")
        file = page.get_by_label("Or read a rule file")
        file.set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": bytes(10**6)})
        expect(page.get_by_role("alert")).to_contain_text("too large")

        serve_again(tmp_path, "--players", "4")
        tap(page, "Save")
        expect(page.get_by_role("alert")).to_contain_text("4 players")
        tap(page, "Save")
        expect(page.locator(":focus")).to_have_accessible_description(re.compile("from 1 to 20"))
        page.evaluate(OPEN_ALL)
        assert_is_for_everyone(page)
        draws.get_by_label("Cards to draw").last.fill("1")
        with page.expect_event("dialog") as question:
            page.once("dialog", lambda dialog: dialog.dismiss())
            page.get_by_role("link", name="Play", exact=True).click(no_wait_after=True)
        assert question.value.type == "beforeunload"
        draws.get_by_label("Cards to draw").last.press("Enter")
        expect(page.get_by_text("Saved: Bulgarian rules with 2 changes")).to_be_visible()

        page.get_by_text("Share your table").click()
        with page.expect_download() as download:
            tap(page, "Download the saved rules", "link")
        tap(page, re.compile("^Polish"))
        expect(page.get_by_text("Saved: Polish rules")).to_be_visible()
        page.get_by_label("Players", exact=True).select_option("6")
        tap(page, "Plan", "link")
        expect(page.get_by_text("Polish rules, 6 players")).to_be_visible()
        tap(page, "Table", "link")
        page.get_by_text("Share your table").click()
        file.set_input_files(download.value.path())
        tap(page, "Read it")
        expect(page.get_by_text("Saved: Bulgarian rules")).to_be_visible()
    changes = {"again_cards": "7 8S 8D", "draw_penalties": {"3": 3, "5": 1, "KH KS": 5}}
    assert read_remembered(tmp_path)[0].table == TableChoice(find_rules(changes), 4)


def test_the_plan_is_on_the_first_screen_and_prints_on_one_page(tmp_path, plan):
    with serving(tmp_path) as address, browsing(**PHONE) as page:
        page.goto(urljoin(address, "/"))
        expect(page.locator("body")).to_contain_text("This coach is private")
        page.goto(address)
        tap(page, "Get my plan")
        expect(page.get_by_role("listitem").filter(has_text=plan.steps[2])).to_be_in_viewport(
            ratio=1
        )
        assert_is_for_everyone(page)
        for _ in ("shut", "open"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == 1
            page.evaluate(OPEN_ALL)
        page.locator("img").first.scroll_into_view_if_needed()
        page.wait_for_function("() => document.querySelector('img').naturalWidth")
        page.evaluate(AXE.read_text())
        faults = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert not [each["id"] for each in faults if each["impact"] in ("serious", "critical")]
