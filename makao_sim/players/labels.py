"""The user's own word for a strategy, as in `tidy+attack=2 as Sunday plan`."""

import re
from typing import Any

from makao_sim.common.errors import InputError

MAX_LABEL = 200
# An " as " in the path of a file begins no label.
_LABELLED = re.compile(r"((?:.*?(?:\.py:|\.npz))?+.*?)\s+as(?:\s+(.*))?", re.IGNORECASE | re.DOTALL)


def checked_label(label: Any) -> str:
    if not isinstance(label, str) or not 0 < len(label.strip()) <= MAX_LABEL:
        raise InputError(f"A label is text of 1 to {MAX_LABEL} characters, not {label!r}.")
    return " ".join(label.split())


def split_label(typed: str) -> tuple[str, str]:
    """The strategy, and its label or else nothing."""
    found = _LABELLED.fullmatch(typed.strip())
    return (found[1], checked_label(found[2] or "")) if found else (typed, "")


def shown(typed: str) -> str:
    """How a result calls it."""
    spelling, label = split_label(typed)
    return label or spelling
