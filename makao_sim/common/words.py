"""Small pieces of English."""

import os
import re
import shlex
import subprocess
from collections.abc import Mapping, Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def plain_number(value: float) -> str:
    """A number as a person would type it, in a form that reads back exactly."""
    return repr(float(value)).removesuffix(".0").replace("e+", "e")


def printable(text: str) -> str:
    """Users' text with anything that would steer a terminal or break a file spelt out."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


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
