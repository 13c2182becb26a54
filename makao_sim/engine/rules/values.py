"""This module reads one setting's value as people type it, and writes it in one standard way.

Its private readers raise ValueError and the like, which `read_value` turns into a message.
"""

import re
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import inspect as shapes

from makao_sim.common.errors import InputError, suggest
from makao_sim.common.words import listed, plain_number
from makao_sim.engine.cards import parse_group, spelt
from makao_sim.engine.rules.settings import (
    GROUP_SETTINGS,
    MAX_MATCH_POINTS,
    MAX_NAME,
    MAX_RESETS,
    SETTINGS,
)

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_TRUTHS |= {"1": True, "0": False}
_MINUS = "[-\N{EN DASH}\N{MINUS SIGN}] ?"
_ENTRY = re.compile(rf"[\s,;]*([^:=,;]+?)\s*[:=]\s*((?:\+|{_MINUS})?[0-9]{{1,9}})(?![0-9])[\s,;]*")
# Commas may part cards too, so an entry ends at the last one before the next colon.
_ANSWER = re.compile(r"[\s,;]*([^:=;]+?)\s*[:=]([^:=;]*)(?:[,;]|$)[\s,;]*")
MAX_TYPED = 1000  # characters

UNSUPPORTED = (
    "Swapping hands, laying out of turn, bringing back a player who is out, and rounding or "
    "multiplying scores are not supported."
)
_THREE_DECKS = "More than two decks are not supported: decks takes 1 or 2."
_SECOND_DECK = "The settings deck and jokers are for each deck: set decks = 2 to double both."
_STANDING_IN = "For a Joker that stands for another card, set joker_stands_in = true."

# This advice is for rules that people ask for under another name, or that no setting expresses.
# It is found by a pattern for the key that was typed.
_ADVICE = {
    "decks|packs?$|(deck|pack)_(count|number)|(second|double|two|extra)_deck": _SECOND_DECK,
    "joker.*(stand|wild|any|substit|replac|cop(y|ies)|mimic)|(wild|stand).*joker": _STANDING_IN,
    "bluff|challenge": "For calling a bluff, set bluff_call_cards to the cards that it costs.",
    "^(match$|matches|rounds|deals|score_l|points_l)|(target|winning|max)_(score|points)|play_to": (
        "For a match, set match_deals to its number of deals, or match_points to its limit."
    ),
    "knock_?out|eliminat": 'To play on without whoever is over, set match_end = "knockout".',
    "last_card_(points|bonus)|bonus": "For what a last card scores, set finish_points.",
    "swap|trade|exchange|rotate_hands": "Swapping hands is not supported.",
    "out_of_turn|jump_in|cut_in|interject": "Laying out of turn is not supported.",
    "bring_back|brought_back|reviv|resurrect|re_?enter|rejoin|return_to": (
        "Bringing back a player who is out is not supported."
    ),
}


def refuse_an_unknown_key(key: str) -> None:
    """Raise an error with advice if this unknown key is one that people often try."""
    for pattern, advice in _ADVICE.items():
        if re.search(pattern, key):
            raise InputError(f"There is no setting {key!r}. {advice}")


def _refuse_a_known_mistake(key: str, typed: Any) -> None:
    """Raise an error with advice if this wrong value is one that people often try."""
    value = str(typed).strip().lower()
    number = int(value) if re.fullmatch("[0-9]{1,9}", value) else 0
    if key == "decks" and number > 2:
        raise InputError(_THREE_DECKS)
    if key == "deck" and (number == 2 or number >= 64 or re.search("two|double|x", value)):
        raise InputError(_SECOND_DECK)
    if key == "jokers" and number == 4:
        raise InputError(f"A deck has two Jokers at most. {_SECOND_DECK}")
    if key == "jokers" and re.search("stand|wild|any|substit|replac|cop(y|ies)|mimic", value):
        raise InputError(_STANDING_IN)


def _most_per_entry(key: str) -> int:
    """Return the largest amount that an entry of this table setting may have."""
    return int(SETTINGS[key].type.value_type.le)


def takes(key: str) -> str:
    """Return the values that a setting takes, in words."""
    shape = SETTINGS[key].type
    if key in GROUP_SETTINGS:
        return 'cards and ranks, as in "KH KS 2", or "" for none'
    if key == "answers":
        return 'penalty cards with their answers, as in { "2 3" = "2 3", "KH KS" = "K" }'
    if key == "match_resets":
        return f'up to {MAX_RESETS} totals with what each becomes, as in {{ "100" = 50 }}'
    if isinstance(shape, shapes.DictType) and (least := shape.value_type.ge) < 0:  # type: ignore[attr-defined]
        return f"cards with an amount from {least} to {_most_per_entry(key)} each"
    if isinstance(shape, shapes.DictType):
        return f"cards with an amount up to {_most_per_entry(key)} each"
    if isinstance(shape, shapes.LiteralType):
        return listed(choices(key), "or")
    if isinstance(shape, shapes.BoolType):
        return "true or false"
    number = "whole number" if isinstance(shape, shapes.IntType) else "number"
    return f"a {number} from {shape.ge:g} to {shape.le:g}"


def choices(key: str) -> list[str]:
    """Return all of a setting's values as text if it is a `bool` or a `Literal`, or else none."""
    shape = SETTINGS[key].type if key in SETTINGS else None
    if isinstance(shape, shapes.BoolType):
        return ["false", "true"]
    return [*map(str, shape.values)] if isinstance(shape, shapes.LiteralType) else []


def _read_group(typed: Any) -> str:
    """Return the standard spelling of a group of cards that is typed as text or as a list."""
    parts = typed if isinstance(typed, list | tuple) else [typed]
    if not all(type(part) in (str, int) for part in parts):
        raise ValueError
    return spelt(parse_group(" ".join(map(str, parts))))


def _read_whole_number(typed: Any) -> int:
    typed = re.sub(_MINUS, "-", typed) if isinstance(typed, str) else typed
    if isinstance(typed, bool) or not float(typed).is_integer():
        raise ValueError
    return int(float(typed))


def _split_entries(key: str, typed: str) -> list[tuple[str, str]]:
    """Split the text of a table setting into pairs of cards and their value, both still as text."""
    text = re.sub("[{}\"']", "", typed).strip()
    if text.lower() == "none":
        return []
    entry, how = {
        "answers": (_ANSWER, "penalty card with its answers, as in 2 3:2 3; KH KS:K"),
        "match_resets": (_ENTRY, "total with what it becomes, as in 100:50 101:0"),
    }.get(key, (_ENTRY, "card or rank with its amount, as in 2:2 3:3"))
    if entry.sub("", text):
        raise InputError(f"Write each {how}, not {typed!r}.")
    return entry.findall(text)


def _read_entry_value(key: str, typed: Any) -> str | int:
    """Read the value of one entry of a table: an amount, or the cards that answer a penalty."""
    if key == "answers" and str(typed) != "0":
        return _read_group(typed)
    amount = _read_whole_number(typed)
    if amount and not SETTINGS[key].type.value_type.ge <= amount <= _most_per_entry(key):
        raise ValueError
    return amount


def _with_resets(standing: Mapping[str, int], entries: list[tuple[Any, Any]]) -> dict[str, int]:
    """Return `match_resets` as `entries` change it. A total that becomes itself is taken away."""
    changes = [(_read_whole_number(total), _read_whole_number(to)) for total, to in entries]
    resets = {int(total): to for total, to in standing.items()} | dict(changes)
    if len(dict(changes)) < len(changes):
        raise InputError("One total is reset in two ways. Keep one.")
    numbers = [*resets, *resets.values()]
    if len(resets) > MAX_RESETS or any(abs(number) > MAX_MATCH_POINTS for number in numbers):
        raise ValueError
    return {str(total): to for total, to in sorted(resets.items()) if total != to}


def with_entries(
    key: str, standing: Mapping[str, Any], entries: list[tuple[Any, Any]]
) -> dict[str, Any]:
    """Return a setting's table as `entries` change it. An amount of 0 takes an entry away."""
    if key == "match_resets":
        return _with_resets(standing, entries)
    groups, named = {parse_group(cards): value for cards, value in standing.items()}, 0
    for cards, typed in entries:
        if key.endswith("_points") and re.search(r"(?i)\bA ?([-\u2013]|to )", str(cards)):
            raise InputError(
                f"{cards} is unclear, since the Ace is high here. Write A 2-10 or J-A."
            )
        group, value = parse_group(str(cards)), _read_entry_value(key, typed)
        if not group:
            raise ValueError
        if group & named:
            what = "sets of answers" if key == "answers" else "amounts"
            raise InputError(f"{spelt(group & named)} is given two {what}. Keep one.")
        named |= group
        groups = {other & ~group: each for other, each in groups.items()} | {group: value}
    ordered = sorted(groups.items(), key=lambda pair: pair[0] & -pair[0])
    return {spelt(group): value for group, value in ordered if group and value != 0}


def _read_by_type(key: str, typed: Any) -> Any:
    """Convert what was typed to the setting's type, and check its bounds."""
    shape, word = SETTINGS[key].type, re.sub(r"[_\s]+", "-", str(typed).strip().lower())
    if key in GROUP_SETTINGS:
        return _read_group(typed)
    if isinstance(shape, shapes.DictType):
        entries = _split_entries(key, typed) if isinstance(typed, str) else [*typed.items()]
        return with_entries(key, {}, entries)
    if isinstance(shape, shapes.BoolType):
        return _TRUTHS[word]
    if isinstance(shape, shapes.LiteralType):
        by_word = {str(choice): choice for choice in shape.values}
        if word not in by_word and isinstance(typed, str):
            raise InputError(f"{key} cannot be {typed!r}. {suggest(word, by_word)}")
        return by_word[word]
    if isinstance(shape, shapes.IntType):
        value: float = _read_whole_number(typed)
    else:  # Adding 0.0 turns -0.0 into 0.0.
        value = float(word.rstrip("-%") + "e-2" if word.endswith("%") else word) + 0.0
    if not shape.ge <= value <= shape.le:
        raise ValueError
    return value


def read_value(key: str, typed: Any) -> Any:
    """Return the value that was typed for a setting or for `name`, or raise `InputError`."""
    if len(str(typed)) > MAX_TYPED:
        raise InputError(f"The value of {key} is over the limit of {MAX_TYPED:,} characters.")
    if key == "name":
        if not isinstance(typed, str) or not 0 < len(typed.strip()) <= MAX_NAME:
            raise InputError(f"name takes text of up to {MAX_NAME} characters, not {typed!r}.")
        return " ".join(typed.split())
    try:
        return _read_by_type(key, typed)
    except (InputError, ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
        _refuse_a_known_mistake(key, typed)
        if isinstance(error, InputError):
            raise
        raise InputError(f"{key} takes {takes(key)}, not {typed!r}.") from None


def as_text(value: Any) -> str:
    """Write a setting's value as `--set` reads it."""
    if isinstance(value, dict):
        between = "; " if any(isinstance(each, str) for each in value.values()) else " "
        return between.join(f"{group}:{as_text(each)}" for group, each in value.items()) or "none"
    if isinstance(value, bool):
        return str(value).lower()
    return plain_number(value) if isinstance(value, float) else str(value) or "none"


def as_toml(value: Any) -> str:
    """Write a setting's value as a rule file has it."""
    if isinstance(value, dict):
        entries = ", ".join(f'"{group}" = {as_toml(each)}' for group, each in value.items())
        return f"{{ {entries} }}" if entries else "{}"
    return msgspec.json.encode(value).decode().replace("\x7f", "\\u007f")
