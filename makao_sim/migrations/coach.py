"""This module reads what earlier releases of the coach stored: coach.json, and games."""

import contextlib
import re
from collections.abc import Callable, Iterable
from typing import Any

from makao_sim.common.errors import InputError

# In the games that version 0.2 saved, this strategy played for this level of opponents.
FORMER_OPPONENTS = {"random": "casual"}


def in_todays_shape(fields: dict[str, Any]) -> dict[str, Any]:
    """Give the fields of a coach.json today's types.

    Format 1 holds just one earlier table, and calls good opponents careful.
    The format's number stays, since `renamed_puzzles` must still be applied.
    """
    if fields["format"] > 1:
        return fields
    if fields.get("opponents") == "careful":
        fields = fields | {"opponents": "good"}
    return fields | {"earlier": [fields["earlier"]] if fields.get("earlier") else []}


def renamed_puzzles(names: Iterable[str], name_of: Callable[[int, int], str]) -> tuple[str, ...]:
    """Rename the solved puzzles of format 1, which told a game by its number alone.

    `name_of` gives today's name for a game's number and a step. If it refuses, the old name stays.
    """

    def renamed(name: str) -> str:
        with contextlib.suppress(InputError):
            if parts := re.fullmatch(r"game-([0-9]{4,9})/([0-9]{1,9})", name):
                return name_of(int(parts[1]), int(parts[2]))
        return name

    return tuple(map(renamed, names))
