"""Chromium, for the tests that need a real browser."""

import contextlib
import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
AXE = Path(__file__).parents[1] / "node_modules" / "axe-core" / "axe.min.js"
# .ci/run sets this, so that there they fail instead of being left out.
_IS_NEEDED = bool(os.environ.get("NEEDS_A_BROWSER"))
IN_A_BROWSER = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not ((BROWSER and AXE.exists()) or _IS_NEEDED), reason="It needs Chromium and Node.js"
    ),
]
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PATIENCE = 200_000  # ms, for a first compile


@contextlib.contextmanager
def browsing(**device):
    """Give a page. A script's error, a server's fault or a request to another host fails."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(**device)
        page.set_default_timeout(PATIENCE)
        faults, hosts = [], set()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("response", lambda answer: answer.status >= 500 and faults.append(answer.url))
        page.on("request", lambda asked: hosts.update(re.findall(r"^\w+://([^:/]+)", asked.url)))
        yield page
        assert (faults, hosts - {"127.0.0.1"}) == ([], set())


def assert_is_for_everyone(page):
    """In light and dark axe-core finds no serious fault, and even large text does not stick out.

    No command, seed or strategy's code is in sight.
    """
    page.evaluate(AXE.read_text())
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert not serious, (page.url, scheme, [(each["id"], each["nodes"][0]) for each in serious])
    for size in ("200%", ""):
        page.evaluate("size => { document.documentElement.style.fontSize = size; }", size)
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (page.url, size)
    code = r"makao-sim|\b[Ss]eed\b|\s--[a-z]|[a-z]\+[a-z]|\b(?:tidy|master)\b"
    assert not re.findall(code, page.inner_text("body")), page.url
