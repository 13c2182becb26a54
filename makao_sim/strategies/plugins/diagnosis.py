"""The cause and the place of a compiler error, out of Numba's pages of detail."""

import dis
import re
from collections.abc import Iterable
from pathlib import Path
from types import CodeType

from makao_sim.common.errors import InputError, suggest
from makao_sim.common.public import PUBLIC_NAMES
from makao_sim.engine.state import Table
from makao_sim.native.calls import numba_type
from makao_sim.native.records import dtype_of
from makao_sim.rules.tables import RuleTables
from makao_sim.strategies.contract import Player
from makao_sim.strategies.parameters import ParameterSlots
from makao_sim.strategies.plugins.attributes import UndeclaredError
from makao_sim.strategies.plugins.places import where

_RECORD_NAMES = {Player: "me", Table: "table", RuleTables: "table.rules"}
_TYPE_NAMES = _RECORD_NAMES | {ParameterSlots: "me.parameters"}
_ADVICE = "Strategies are compiled by Numba: keep to numbers, loops, tuples and NumPy arrays"
# Numba's wording, and ours.
_CAUSES = {
    r"No conversion from none to": (
        "it can end without returning a move. End it with, say, `return pick(me, 0)`"
    ),
    r"No conversion from (.*) to int64 for '\$": (
        "it returns {0}, not a move. Return a card's number, DRAW, TAKE or STOP"
    ),
    r"Invalid use of getiter with parameters \(int64\)": (
        "a set of cards is one number. Loop over it with `for card in members(cards)`"
    ),
    r"len\(int64\)": "a set of cards is one number. Its size is count(cards)",
    r"contains\(int64, ": "a set of cards is one number. Test for a card with `cards & 1 << card`",
    r"Cannot bind .* \"(?:TypeError: )?(.*)\"": "a call has the wrong arguments: {0}",
    r"(?:Untyped global name|assigned to variable) '(\w+)'": (
        "compiled code cannot use '{0}'. Keep constants as numbers, tuples or NumPy arrays"
    ),
}


def _first_use(name: str, codes: Iterable[CodeType]) -> str:
    for code in codes:
        for instruction in dis.get_instructions(code):
            if (
                instruction.argval == name
                and instruction.positions
                and instruction.positions.lineno
            ):
                return where(code.co_filename, instruction.positions.lineno)
    return ""


def _unknown_field(name: str, codes: list[CodeType]) -> str:
    fields = {
        field: f"{owner}.{field}"
        for layout, owner in reversed(_RECORD_NAMES.items())
        for field in dtype_of(layout).names or ()
    }
    place = _first_use(name, codes)
    if not place:
        return "a helper was given its arguments in the wrong order. `me` comes before `table`."
    hint = re.sub(r"'(\w+)'\?$", lambda near: f"'{fields[near[1]]}'?", suggest(name, fields))
    return f"there is no field '{name}' here. {hint}{place}"


def _undeclared(name: str, known: list[str], codes: list[CodeType]) -> str:
    hint = suggest(name, known) if known else f'Mark it @strategy(parameters={{"{name}": 2}}).'
    return f"it has no parameter '{name}'. {hint}{_first_use(name, codes)}"


def _unknown_name(name: str, codes: list[CodeType]) -> str:
    exported = name in PUBLIC_NAMES
    hint = f"Add `from makao_sim import {name}`." if exported else "Check its spelling."
    return f"'{name}' is not defined. {hint}{_first_use(name, codes)}"


def _readable(error: Exception) -> str:
    message = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    for layout, name in _TYPE_NAMES.items():
        for spelling in (str, repr):
            message = message.replace(spelling(numba_type(layout)), name)
    return message


def _cause(message: str) -> str:
    lines = [line.strip() for line in message.splitlines() if "mode pipeline" not in line]
    first, second, *_ = [*filter(None, lines), "", ""]
    if first.endswith("found for signature:"):
        first = f"cannot compile {second.strip(' >')}"
    for pattern, wording in _CAUSES.items():
        if found := re.search(pattern, first):
            return wording.format(*found.groups())
    return f"{first.partition('. Raised from')[0].rstrip('.')}. {_ADVICE}"


def explain(error: Exception, codes: list[CodeType]) -> str:
    """`codes` are the user's functions that were being compiled."""
    message = _readable(error)
    if isinstance(error, InputError):
        return message
    if isinstance(error, UndeclaredError):
        return _undeclared(error.args[0], error.args[1], codes)
    if isinstance(error, KeyError):
        return _unknown_field(str(error.args[0]), codes)
    if undefined := re.search(r"name '(\w+)' is not defined", message):
        return _unknown_name(undefined[1], codes)
    # Numba writes paths relative to the working folder.
    files = {Path(code.co_filename).resolve(): code.co_filename for code in codes}
    places = [
        (Path(f).resolve(), int(n)) for f, n in re.findall(r'File "(.*)", line (\d+)', message)
    ]
    place = next((where(files[file], line) for file, line in places if file in files), "")
    return f"{_cause(message)}.{place}"
