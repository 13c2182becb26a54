"""Places in users' code, in a file or in a notebook's cell."""

import dis
import linecache
from collections.abc import Callable, Iterable
from types import CodeType

from makao_sim.common.notebook import cell_name
from makao_sim.players.users.walk import instructions

# Compiled code keeps a place as its number here, from 1.
_numbered: dict[tuple[CodeType, int], int] = {}
# Equal code is compiled once, whichever files or cells it is in. This has the latest.
_files: dict[CodeType, str] = {}


def where(file: str, line: int) -> str:
    """For the end of a message."""
    text = linecache.getline(file, line).strip()
    return f"\n  {cell_name(file) or file}, line {line}{f': {text}' if text else ''}"


def note_files(codes: Iterable[CodeType]) -> None:
    _files.update({code: code.co_filename for code in codes})


def place_number(code: CodeType, line: int) -> int:
    return _numbered.setdefault((code, line), len(_numbered) + 1)


def where_numbered(number: int) -> str:
    if not number:
        return ""
    code, line = [*_numbered][number - 1]
    return where(_files.get(code, code.co_filename), line)


def first_place(is_it: Callable[[dis.Instruction], object], codes: Iterable[CodeType]) -> str:
    for code in codes:
        for step in filter(is_it, instructions(code)):
            if step.positions and step.positions.lineno:
                return where(code.co_filename, step.positions.lineno)
    return ""


def first_use(name: str, codes: Iterable[CodeType]) -> str:
    return first_place(lambda step: step.argval == name, codes)
