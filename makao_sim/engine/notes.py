"""This module reads and writes notes: a game in plain text, with only what one player saw.

It knows the notation alone. The module `following` checks the turns against the rules.
"""

import contextlib
import dataclasses
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from makao_sim.common.errors import InputError
from makao_sim.common.formats import checked_format
from makao_sim.common.words import listed
from makao_sim.engine.cards import CARD_NAMES, RANKS, suit_letter, why_no_card
from makao_sim.engine.moves import CALLS, find_move, standard_move_name, typed_words
from makao_sim.engine.rules.presets import DEFAULT_RULES, PRESET_TITLES
from makao_sim.engine.rules.reading import changed, find_rules, parse_change
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.rules.settings import MAX_PLAYERS, MIN_PLAYERS, SETTINGS
from makao_sim.engine.rules.values import as_text
from makao_sim.engine.rules.writing import own_keys
from makao_sim.engine.seen import Seen
from makao_sim.engine.state import NOBODY, Seat

NOTES_FORMAT = 1
ME = "Me"
MOST_LINES, LONGEST_LINE, LONGEST_NAME = 5000, 1000, 30
GOES_ON = "..."  # It ends a line whose turn is not over.
POSITION_KEYS = tuple(each.name for each in dataclasses.fields(Seen))
_KEYS = ("format", "players", "rules", "set", *POSITION_KEYS)
_OTHER_KEYS = {
    "hand": "my_hand cards my_cards dealt",
    "top": "top_card first_card start_card turned_up",
    "players": "order",
}
_KEY_MEANT = {typed: key for key, others in _OTHER_KEYS.items() for typed in others.split()}
_FLAGS = ("just_drew", "must_follow")
# These are the words of a turn that are no moves, each with other ways in which people write it.
_WORDS = {
    "draw": "draws drew",
    "take": "takes took picks picked pick",
    "pass": "passes passed",
    "skip": "skips skipped sits sit sat waits wait",
    "got": "gets get",
    "caught": "right",
    "wrong": "",
    "missed": "misses forgot forgets missed-call",
    "makao": " ".join(CALLS),
    "stop": "stops stopped",
    "": "lay lays laid play plays played then and a card cards out turn turns the call calls "
    "goes up - \u2013",
}
_MEANT = {typed: word for word, others in _WORDS.items() for typed in (word, *others.split())}
_BULLET = re.compile(r"^(?:[-*•>]+|\d+[.)])\s*")
_RESHUFFLE = re.compile(r"(?i)\(?(?:re-?)?shuffled?\W*")


class Line(NamedTuple):
    """A line holds one player's turn, or a reshuffle, whose seat is NOBODY."""

    seat: Seat
    words: tuple[str, ...]  # They are moves as records spell them, numbers, and keys of `_WORDS`.
    is_open: bool = False
    number: int = 0  # It is 0 if the line comes from no text.


@dataclass(frozen=True)
class Notes:
    """Notes hold the start of a game as one player saw it, and then its turns."""

    players: tuple[str, ...]  # They go by seat.
    start: Seen
    rules: Rules
    lines: tuple[Line, ...] = ()
    # This gives the number of the line that has each key of the heading.
    places: dict[str, int] = field(default_factory=dict, compare=False)

    @property
    def seat(self) -> Seat:
        """Return the seat of the player who took the notes."""
        return self.players.index(ME)


class SlipError(InputError):
    """The notes say something that cannot be read, or cannot have happened."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"Line {line}: {cause}" if line else cause)
        self.line, self.cause = line, cause


@contextlib.contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Put the name of their file before any slip in notes that is found within this block."""
    try:
        yield
    except SlipError as slip:
        raise InputError(f"{path}{f', line {slip.line}' * bool(slip.line)}: {slip.cause}") from None


def looks_like_notes(text: str) -> bool:
    """Tell notes from a game record, which is JSON."""
    return not text.lstrip().startswith(("{", "[")) and ":" in unicodedata.normalize("NFKC", text)


def _key(label: str) -> str:
    """Return the key that a line's label gives, if it is one of the heading."""
    key = re.sub(r"[\s-]+", "_", label.strip().lower())
    return _KEY_MEANT.get(key, key)


def player_names(typed: str) -> tuple[str, ...]:
    """Read the names of the players, of whom one must be Me."""
    parts = re.split(r"[,;]" if re.search("[,;]", typed) else r"\s", typed.rstrip("."))
    names = [" ".join(part.split()) for part in parts if part.strip()]
    names = [ME if name.casefold() == ME.casefold() else name for name in names]
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise InputError(f"Name {MIN_PLAYERS} to {MAX_PLAYERS} players, as in: Me, Ana, Bob.")
    for name in names:
        if sum(other.casefold() == name.casefold() for other in names) > 1:
            raise InputError(f"Two players are called {name}. Give each a name of their own.")
        if len(name) > LONGEST_NAME:
            raise InputError(f"A name can have at most {LONGEST_NAME} letters.")
        if _key(name) in (*_KEYS, *SETTINGS) or re.search("[:#=]", name) or _BULLET.match(name):
            raise InputError(f"Notes cannot have a player called {name!r}. Choose another name.")
    if ME not in names:
        raise InputError(f"Call yourself {ME}, so that we know whose cards these are.")
    return tuple(names)


def _words_of(text: str) -> Iterator[str]:
    """Yield the words of a turn in their standard spelling."""
    text = re.sub(r"(?i)\bno\s+(?:makao|call)\b|\bforgot\s+makao\b", "missed", text)
    text = re.sub(r"(?i)\b(?:asks? for|asked for|wants?|wanted|demanded)\b", "demand", text)
    text = re.sub(r"(?i)(demands?\s+(?:\d+|[a-z]{2,}?|[jqk]))'?s\b", r"\1", text)
    name = ""
    for typed in typed_words(re.sub(r"[()\[\]]|\.(?=\s|$)", " ", text.replace("+", " take "))):
        verb, _, what = typed.partition(":")
        follows_a_card, name = name in CARD_NAMES, standard_move_name(typed)
        if typed == "as":  # Only the rules can tell whether this is the Ace of spades.
            yield typed
        elif typed.lower() in _MEANT:
            yield from filter(None, [_MEANT[typed.lower()]])
        elif verb.lower() == "take":
            yield from ("take", *_words_of(what))
        elif follows_a_card and name in RANKS:
            yield f"demand:{name}"
        elif re.fullmatch("[0-9]{1,3}", typed):
            yield str(int(typed))
        elif find_move(name):
            yield name
        elif suit := suit_letter(typed):
            yield f"suit:{suit}"
        else:
            raise InputError(
                f"{typed!r} is neither a card nor a move.{why_no_card(typed)} Write cards as 7S, "
                "10H or JK, and moves as draw, take, demand 9 or suit hearts."
            )


def _turn(text: str, players: tuple[str, ...], number: int) -> Line:
    """Read a line that is no part of the heading."""
    if _RESHUFFLE.fullmatch(text):
        return Line(NOBODY, (), number=number)
    for name in sorted(players, key=len, reverse=True):
        spelt = r"\s+".join(map(re.escape, name.split()))
        if parts := re.match(rf"(?i){spelt}(?:\s*[:=\-\u2013\u2014]\s*|\s+|$)(.*)", text):
            words = (*_words_of(parts[1].removesuffix(GOES_ON)),)
            return Line(players.index(name), words, parts[1].endswith(GOES_ON), number)
    label = re.split("[:=]", text)[0].strip()
    raise InputError(
        f"{label!r} is none of the players, who are {listed(players)}. If the line is only a "
        "remark, begin it with #."
    )


def _numbered(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line that says something, with its number, and without any comment or bullet."""
    for number, typed in enumerate(text.split("\n"), 1):
        if number > MOST_LINES and typed.strip():
            raise SlipError(number, f"Notes can have at most {MOST_LINES:,} lines.")
        if len(typed) > LONGEST_LINE:
            raise SlipError(number, f"A line can have at most {LONGEST_LINE:,} characters.")
        line = re.sub("[\u200b\u200e\u200f\ufeff\ufe0e]", "", unicodedata.normalize("NFKC", typed))
        if line := _BULLET.sub("", line.partition("#")[0].strip()):
            yield number, line


def _preset_meant(typed: str) -> str:
    """Return the name of a preset that may be typed as the coach shows it, as in Polish rules."""
    title = typed.lower().removesuffix(" rules")
    return next((name for name, its in PRESET_TITLES.items() if its.title.lower() == title), title)


def read_notes(text: str, rules: Rules | None = None, usual: Rules = DEFAULT_RULES) -> Notes:
    """Read notes under these `rules`, or else under those that they name, or else the `usual`."""
    heading, places, turns, changes = dict[str, str](), dict[str, int](), [], []
    for number, line in _numbered(text):
        label, *value = re.split("[:=]", line, maxsplit=1)
        key = _key(label) if value else ""
        if key == "set" or key in SETTINGS:
            changes.append(value[0].strip() if key == "set" else f"{key}={value[0]}")
            places["set"] = number
        elif key not in _KEYS:
            turns += [(number, line)] if value or heading else []  # Before that it is a title.
        elif key in heading:
            raise SlipError(number, f"Line {places[key]} has given the {key} already.")
        else:
            heading[key], places[key] = value[0].strip(), number
    for key, example in (("players", "Me, Ana, Bob"), ("hand", "7S 8S AH 2D 5C"), ("top", "7H")):
        if not heading.get(key):
            raise SlipError(0, f"The notes need a line such as `{key}: {example}`.")
    number = places.get("format", 0)
    try:
        checked_format(heading.pop("format", NOTES_FORMAT), NOTES_FORMAT)
        number = places["players"]
        players = player_names(heading.pop("players"))
        preset, number = heading.pop("rules", ""), places.get("rules", 0)
        if not rules:  # As a dict, the name can only be a preset, and never opens a file.
            named = find_rules({"preset": _preset_meant(preset)}) if preset else usual
            number = places.get("set", 0)
            rules = changed(named, map(parse_change, changes))
        lines = []
        for number, line in turns:
            lines.append(_turn(line, players, number))
    except InputError as error:
        raise SlipError(number, str(error)) from None
    flags = {key: heading[key].lower() not in ("no", "false") for key in _FLAGS if key in heading}
    fields: Any = {"others": ""} | heading | flags
    return Notes(players, Seen(**fields), rules, (*lines,), places)


def _spelt(line: Line, notes: Notes) -> str:
    """Write one line as a person would."""
    if line.seat == NOBODY:
        return "reshuffle"
    words = [word.replace(":", " ") for word in line.words]
    return " ".join([f"{notes.players[line.seat]}:", *words, *[GOES_ON] * line.is_open])


def written(notes: Notes) -> str:
    """Write notes as a text that reads back as the same, with all their rules."""
    start = {key: value for key, value in dataclasses.asdict(notes.start).items() if value}
    lines = [
        f"rules: {notes.rules.preset}",
        *(f"set: {key}={as_text(v)}" for key, v in own_keys(notes.rules).items() if key != "name"),
        f"players: {', '.join(notes.players)}",
        *(f"{key.replace('_', ' ')}: {'yes' if v is True else v}" for key, v in start.items()),
        "",
        *(_spelt(line, notes) for line in notes.lines),
    ]
    return "\n".join(lines) + "\n"
