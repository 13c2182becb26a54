"""This module defines moves: as numbers for the kernels, and as values for Python code.

A move below `FIRST_ACTION` lays that card, or lets a Joker stand for it, and the next 64 are
actions. A set of honest moves is two masks, one of cards and one of actions. Cheats come after
those, and are in no such set.
"""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from makao_sim.common.errors import InputError
from makao_sim.engine.cards import (
    CARD_NAMES,
    DECK_SIZE,
    FIRST_JOKER,
    RANK_COUNT,
    RANKS,
    SUIT_COUNT,
    SUITS,
    CardSet,
    split_names,
    standard_name,
    suit_letter,
    why_no_card,
)
from makao_sim.jit.masks import members

Move = int
ActionSet = int  # It has a bit for each action.

FIRST_ACTION = 64
DRAW = FIRST_ACTION
TAKE = FIRST_ACTION + 1
STOP = FIRST_ACTION + 2
FIRST_DEMAND = FIRST_ACTION + 3
FIRST_SUIT = FIRST_DEMAND + RANK_COUNT
CALL_BLUFF = FIRST_SUIT + SUIT_COUNT
FIRST_CHEAT = 2 * FIRST_ACTION  # Add the card that does not fit.
FIRST_SHORT_TAKE = 3 * FIRST_ACTION  # Add the number of cards taken.

MAY_DRAW = 1 << DRAW - FIRST_ACTION
MAY_TAKE = 1 << TAKE - FIRST_ACTION
MAY_STOP = 1 << STOP - FIRST_ACTION
MAY_PASS = MAY_DRAW | MAY_TAKE | MAY_STOP
MAY_DEMAND_LOWEST = 1 << FIRST_DEMAND - FIRST_ACTION
MAY_DEMAND = ((1 << RANK_COUNT) - 1) * MAY_DEMAND_LOWEST
MAY_NAME_A_SUIT = (1 << SUIT_COUNT) - 1 << FIRST_SUIT - FIRST_ACTION
MAY_NAME = MAY_DEMAND | MAY_NAME_A_SUIT
MAY_CALL = 1 << CALL_BLUFF - FIRST_ACTION

CALLS = ("makao", "macao", "mau")
_TWO_WORDS = re.compile(r"(?i)\b(?:(demand|suit|cheat)(?:s(?=\s))?[\s:]*|(take)[\s:]+(?=[0-9]+\b))")

MoveKind = Literal[
    "lay", "draw", "take", "stop", "demand", "suit", "call-bluff", "cheat", "short-take"
]


class NamedMove(NamedTuple):
    """A named move is a move as people know it, and `str` spells it as records do.

    Two Jokers that are alike have a number each, but are one named move.
    """

    kind: MoveKind
    what: str = ""  # This is the card, the rank, the suit's letter, or the number of cards taken.

    def __str__(self) -> str:
        if self.kind == "lay":
            return self.what
        word = "take" if self.kind == "short-take" else self.kind
        return f"{word}:{self.what}" if self.what else word

    @property
    def is_a_cheat(self) -> bool:
        return self.kind in ("cheat", "short-take")

    @property
    def lays_a_joker(self) -> bool:
        return self.kind == "lay" and self.what in CARD_NAMES[FIRST_JOKER:]

    @property
    def depends_on_chance(self) -> bool:
        """Say whether what follows depends on hidden cards, or on whether a cheat is noticed."""
        return self.is_a_cheat or self.kind in ("draw", "take", "call-bluff")


NAMED_MOVES: dict[Move, NamedMove] = {
    **{card: NamedMove("lay", name) for card, name in enumerate(CARD_NAMES)},
    DRAW: NamedMove("draw"),
    TAKE: NamedMove("take"),
    STOP: NamedMove("stop"),
    **{move: NamedMove("demand", rank) for move, rank in enumerate(RANKS, FIRST_DEMAND)},
    **{move: NamedMove("suit", suit) for move, suit in enumerate(SUITS, FIRST_SUIT)},
    **{move: NamedMove("cheat", name) for move, name in enumerate(CARD_NAMES, FIRST_CHEAT)},
    **{FIRST_SHORT_TAKE + taken: NamedMove("short-take", str(taken)) for taken in range(DECK_SIZE)},
    CALL_BLUFF: NamedMove("call-bluff"),  # It is last, since learners number actions in this order.
}
MOVE_NAMES = {number: str(move) for number, move in NAMED_MOVES.items()}
_BY_NAME = {str(move): move for move in NAMED_MOVES.values()}


def move_name(move: Move) -> str:
    """Spell the move with this number, as in "7S" or "demand:6"."""
    return MOVE_NAMES[move]


def move_numbers(
    playable: CardSet, actions: ActionSet, misfits: CardSet = 0, owed: int = 0
) -> list[Move]:
    """List the moves in the masks from `legal_moves`, and the cheats from `possible_cheats`."""
    return [
        *members(playable),
        *(FIRST_ACTION + action for action in members(actions)),
        *(FIRST_CHEAT + card for card in members(misfits)),
        *range(FIRST_SHORT_TAKE, FIRST_SHORT_TAKE + owed),
    ]


def move_names(*masks: int) -> list[str]:
    """Spell each move that `move_numbers` lists for these arguments."""
    return [*map(move_name, move_numbers(*masks))]


def standard_move_name(typed: str) -> str:
    """Respell a move that a person typed as this package does. It need not be a move at all."""
    word, colon, what = typed.strip().lower().partition(":")
    if colon:
        return f"{word}:{(word == 'suit' and suit_letter(what)) or standard_name(what)}"
    return word if word in _BY_NAME else standard_name(typed)


def typed_words(line: str) -> list[str]:
    """Split a typed turn into words, with one for each move, as in "demand:7" for "demand 7"."""
    line = re.sub(r"(?i)\bcalls?[\s_]+(?:the\s+)?bluff\b|^(call|bluff)$", "call-bluff", line)
    line = re.sub(r"(?i)\b(jk[br]?|joker)[:=]|[()!]", lambda joker: f"{joker[1] or ''} ", line)
    return split_names(_TWO_WORDS.sub(lambda verb: f"{verb[1] or verb[2]}:", line))


def find_move(name: str) -> NamedMove | None:
    """Return the move with exactly this spelling, or None if there is none."""
    return _BY_NAME.get(name)


def parse_move(name: str) -> NamedMove:
    """Read a move as it was stored or sent in a form, and refuse any other text."""
    if name not in _BY_NAME:
        raise InputError(f"{name!r} is neither a card nor a move.{why_no_card(name)}")
    return _BY_NAME[name]


def parse_turn(stored: str) -> list[NamedMove]:
    """Read the moves of a turn as it was stored, as in "7S 8S stop"."""
    return [*map(parse_move, stored.split())]


def spell_turn(moves: Iterable[NamedMove]) -> str:
    """Spell the moves of a turn as it is stored, as in "7S 8S stop"."""
    return " ".join(map(str, moves))
