"""Chromium, for the tests that need a real browser."""

import os
import shutil

import pytest

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
# .ci/run sets this, so that there they fail instead of being left out.
_IS_NEEDED = bool(os.environ.get("NEEDS_A_BROWSER"))
IN_A_BROWSER = [
    pytest.mark.slow,
    pytest.mark.skipif(not (BROWSER or _IS_NEEDED), reason="Chromium is not installed"),
]
