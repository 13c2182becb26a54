"""This module writes small pieces of English, and commands that a user can paste."""

import os
import re
import shlex
import subprocess
import unicodedata
from collections.abc import Mapping, Sequence

# Emoji and several scripts need these: the joiners, the soft hyphen, and the tags of a flag.
_HARMLESS = re.compile("[\u00ad\u200c\u200d\u2060\U000e0020-\U000e007f]")
# These are controls, formatting such as changes of direction, surrogates, and breaks of a line.
_UNSAFE_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
_NON_CHARACTERS = "\ufffe\uffff"  # No SVG may hold them.


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 card" or "1,000 cards"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def ordinal(place: int) -> str:
    """Write a place at the table, from 1 to 10, as in "2nd"."""
    return f"{place}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(place, 'th') }"


def plain_number(value: float) -> str:
    """Write a number as a person would type it, in a form that reads back exactly."""
    return repr(float(value)).removesuffix(".0").replace("e+", "e")


def is_harmless(letter: str) -> bool:
    """Say whether a letter is safe to show, in a terminal or a file.

    Unlike `str.isprintable`, this takes an emoji that is newer than this Python.
    """
    if unicodedata.category(letter) in _UNSAFE_CATEGORIES:
        return bool(_HARMLESS.match(letter))
    return letter not in _NON_CHARACTERS


def printable(text: str) -> str:
    """Return users' text with an escape in place of each letter that is not harmless."""
    if text.isprintable():
        return text
    return "".join(letter if is_harmless(letter) else ascii(letter)[1:-1] for letter in text)


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """Join one or more items as in "a, b and c"."""
    if len(items) == 1:
        return items[0]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def capitalised(text: str) -> str:
    """Make the first letter a capital, and unlike `str.capitalize` leave the others alone."""
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def _quoted(word: str) -> str:
    """Quote a word for a shell if it needs that, with double quotes where those are safe."""
    if re.fullmatch(r"[\w@%+=:,./-]+", word):
        return word
    if not re.search(r'["$`!]|\\\\|\\$', word):
        return f'"{word}"'
    return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)


def shell_command(words: Sequence[str]) -> str:
    """Join words into a command line. It prefers double quotes, since cmd.exe reads no others."""
    return " ".join(map(_quoted, words))


def python_call(function: str, arguments: Sequence[object], keywords: Mapping[str, object]) -> str:
    """Return the Python source of a call with these arguments."""
    given = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in keywords.items())]
    return f"{function}({', '.join(given)})"
