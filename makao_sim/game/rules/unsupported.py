"""Rules that people ask for and the settings cannot express, so that they are told so."""

import re
from typing import Any

from makao_sim.common.errors import InputError

TWO_DECKS = "Two decks are not supported: makao-sim plays with one, of 54 cards at most."
STAND_IN_JOKERS = (
    "Jokers that stand in for another card are not supported: a Joker goes on any card, and has "
    "the one effect that the settings give it."
)
UNSUPPORTED = "Two decks, and Jokers that stand in for another card, are not supported."

_DECKS_KEY = re.compile("decks|packs?$|(deck|pack)_(count|number)|(second|double|two|extra)_deck")
_STANDING_IN = re.compile("stand|wild|any|substit|replac|cop(y|ies)|mimic")


def refuse_if_unsupported(key: str, typed: Any = "") -> None:
    """For a key or a value that has been found wrong."""
    value = str(typed).strip().lower()
    number = int(value) if re.fullmatch("[0-9]{1,9}", value) else 0
    is_a_second_deck = {
        "deck": number == 2 or number >= 64 or re.search("two|double|x", value),
        "jokers": number in range(4, 100, 2),
    }
    if is_a_second_deck.get(key) or _DECKS_KEY.search(key):
        raise InputError(TWO_DECKS)
    if "joker" in key and _STANDING_IN.search(key + value):
        raise InputError(STAND_IN_JOKERS)
