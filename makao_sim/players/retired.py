"""Modifiers that only a study or a stored result may still name, as the habits they stood for.

Each stays one modifier under its own name, since deals, random streams and twins follow from names.
"""

from makao_sim.players.narrowing import Modifier
from makao_sim.players.parameters import Parameter

_SHEET = (
    "keep-last-wild",
    "hoard=suit-cards@groups:3-up@next:3-up",
    "attack=3",
    "whole-group",
    "gather",
    "one-at-a-time@duel",
    "draw@duel@demand@stuck@groups:4-up@hand:1-12",
)

RETIRED = {
    "cheat-sheet": Modifier(
        "cheat-sheet",
        f"Follows the first N of these habits: `+{'+'.join(_SHEET)}`.",
        None,
        Parameter("N", len(_SHEET), 1, len(_SHEET), whole=True),
        "following {value} rule{s} of the cheat sheet",
        "both",
        stands_for=_SHEET,
    )
}
