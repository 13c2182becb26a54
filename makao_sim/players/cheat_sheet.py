"""Seven fixed rules for the default game, each one of the habits. `+cheat-sheet` follows them."""

from typing import NamedTuple


class Rule(NamedTuple):
    words: str
    habit: str


RULES = (
    Rule(
        "If you hold just one wild (Ace or Joker), lay any other card that fits first.",
        "keep-last-wild",
    ),
    Rule(
        "Lay another card or draw rather than spend an Ace, if you hold 3 groups or more and "
        "the next player 3 cards or more.",
        "hoard=suit-cards@groups:3-up@next:3-up",
    ),
    Rule(
        "Once the next player is down to 3 cards, prefer a penalty card or Jack, or a run that "
        "leads to one.",
        "attack=3",
    ),
    Rule("Prefer a card whose run lays its whole group.", "whole-group"),
    Rule(
        "Keep your runs: prefer a card that nothing of yours follows, such as a spare Joker.",
        "gather",
    ),
    Rule(
        "In a duel, lay penalty cards and Jacks one at a time.",
        "one-at-a-time@duel",
    ),
    Rule(
        "In a duel, if your opponent has drawn on a demand, draw too while you hold 4 groups or"
        " more and at most 12 cards.",
        "draw@duel@demand@stuck@groups:4-up@hand:1-12",
    ),
)
