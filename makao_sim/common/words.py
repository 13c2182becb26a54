"""Small pieces of English."""

import os
import re
import shlex
import subprocess
import unicodedata
from collections.abc import Mapping, Sequence

# Emoji and several scripts need these: the joiners, the soft hyphen, and the tags of a flag.
_HARMLESS = re.compile("[\u00ad\u200c\u200d\u2060\U000e0020-\U000e007f]")
# Controls, formatting such as changes of direction, halves of a character, and breaks of a line.
_UNSAFE_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
_NON_CHARACTERS = "\ufffe\uffff"  # No SVG may hold them.


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def plain_number(value: float) -> str:
    """A number as a person would type it, in a form that reads back exactly."""
    return repr(float(value)).removesuffix(".0").replace("e+", "e")


def is_harmless(letter: str) -> bool:
    """Tell whether it can be shown without steering a terminal, reordering text or breaking a
    file. Unlike `str.isprintable`, it takes an emoji that is newer than this Python."""
    if unicodedata.category(letter) in _UNSAFE_CATEGORIES:
        return bool(_HARMLESS.match(letter))
    return letter not in _NON_CHARACTERS


def printable(text: str) -> str:
    """Give users' text with each letter that is not harmless spelt out."""
    if text.isprintable():
        return text
    return "".join(letter if is_harmless(letter) else ascii(letter)[1:-1] for letter in text)


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    if len(items) == 1:
        return items[0]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w@%+=:,./-]+", word):
        return word
    if not re.search(r'["$`!]|\\\\|\\$', word):
        return f'"{word}"'
    return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)


def shell_command(words: Sequence[str]) -> str:
    """With double quotes where they do, since cmd.exe reads no others."""
    return " ".join(map(_quoted, words))


def python_call(function: str, arguments: Sequence[object], keywords: Mapping[str, object]) -> str:
    given = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in keywords.items())]
    return f"{function}({', '.join(given)})"
