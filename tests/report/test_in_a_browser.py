"""The pages in Chromium, where it is installed."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from makao_sim.report.page import render_page
from makao_sim.report.result import RESULT_FILE
from makao_sim.storage.results import read_result
from makao_sim.studies.documents import document_of
from tests.browser import BROWSER, IN_A_BROWSER, PHONE, browsing

REPORTS = Path(__file__).parents[2] / "reports"
OFFLINE = (
    "--headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
AT_PHONE_WIDTH = """<script>
document.body.style.width = "375px";
for (const fold of document.querySelectorAll("details")) fold.open = true;
const faults = document.body.scrollWidth > 375 ? ["too wide"] : [];
for (const cell of document.querySelectorAll("th, td")) for (const text of cell.childNodes) {
  for (const word of text.data?.matchAll(/[a-z]+/gi) ?? []) {
    const range = new Range();
    range.setStart(text, word.index), range.setEnd(text, word.index + word[0].length);
    if (range.getClientRects().length > 1) faults.push(word[0]);
  }
}
document.title = JSON.stringify(faults);
</script>"""

WHERE_THE_SHORT_PLAN_ENDS = """<script>
document.title = document.querySelector(".ladder").getBoundingClientRect().bottom;
</script>"""

pytestmark = IN_A_BROWSER


def browse(report, folder, *flags, script=""):
    result = read_result(REPORTS / report / RESULT_FILE)
    (page := folder / "page.html").write_text(
        render_page(result, document_of(result)) + script, "utf-8"
    )
    command = [BROWSER, *OFFLINE.split(), f"--user-data-dir={folder}/own", *flags, page.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


SWIPE = """([from, to]) => {
  for (const [type, clientX] of [["touchstart", from], ["touchend", to]]) {
    const target = document.getElementById("felt");
    const touch = new Touch({identifier: 1, target, clientX});
    target.dispatchEvent(new TouchEvent(type, {changedTouches: [touch]}));
  }
}"""


def test_keys_swipes_and_buttons_step_through_a_stored_game(tmp_path):
    result = read_result(REPORTS / "hoarding-game" / RESULT_FILE)
    text = render_page(result, document := document_of(result))
    assert not re.search(r'(src|href)="(?!data:)', text)
    (path := tmp_path / "page.html").write_text(text, "utf-8")
    frames = document.walkthrough.frames
    with browsing(**PHONE) as page:

        def is_at(index):
            page.wait_for_url(f"**#step-{frames[index].step}")
            hand = page.locator("#hand .playing").evaluate_all(
                "all => all.map(e => e.dataset.card)"
            )
            assert hand == frames[index].scene.seats[0].hand

        page.goto(path.as_uri())
        for key, index in [("End", -1), ("ArrowRight", -1), ("Home", 0), ("ArrowRight", 1)]:
            page.keyboard.press(key)
            is_at(index)
        for swipe, index in [([200, 50], 2), ([200, 190], 2), ([50, 200], 1)]:
            page.evaluate(SWIPE, swipe)
            is_at(index)
        page.click("#next")
        is_at(2)
        page.locator("#turns button").nth(40).click()
        is_at(40)
        assert page.locator("#graph .mistake").count() == sum(each.is_costly for each in frames)
        assert not page.locator("#others .pip").count()
        page.check("#open-hands")
        page.reload()
        expect(page.locator("#others .pip")).to_have_count(frames[40].scene.seats[1].cards)


@pytest.mark.parametrize("report", ["holding", "cheating"])
def test_on_a_phone_no_word_breaks_and_nothing_sticks_out(report, tmp_path):
    page = browse(report, tmp_path, "--dump-dom", script=AT_PHONE_WIDTH)
    assert json.loads(re.search("<title>(.*)</title>", page)[1]) == []


def test_the_answer_prints_on_one_page(tmp_path):
    browse("holding", tmp_path, f"--print-to-pdf={tmp_path}/page.pdf")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "page.pdf").read_bytes())) == 1


def test_on_a_phone_the_short_plan_is_on_the_first_screen(tmp_path):
    script = "<style>body { width: 375px }</style>" + WHERE_THE_SHORT_PLAN_ENDS
    page = browse("holding", tmp_path, "--window-size=500,800", "--dump-dom", script=script)
    assert float(re.search("<title>(.*)</title>", page)[1]) < 600
