"""Places in users' code, in a file or in a notebook's cell."""

import linecache
from collections.abc import Iterable
from types import CodeType

from makao_sim.common.notebook import cell_name

# Compiled code keeps a place as its number here, from 1.
_numbered: dict[tuple[CodeType, int], int] = {}
# Equal code is compiled once, whichever files or cells it is in. This has the latest.
_files: dict[CodeType, str] = {}


def where(file: str, line: int) -> str:
    """For the end of a message."""
    text = linecache.getline(file, line).strip()
    return f"\n  {cell_name(file) or file}, line {line}{': ' * bool(text)}{text}"


def note_files(codes: Iterable[CodeType]) -> None:
    _files.update({code: code.co_filename for code in codes})


def place_number(code: CodeType, line: int) -> int:
    return _numbered.setdefault((code, line), len(_numbered) + 1)


def where_numbered(number: int) -> str:
    if not number:
        return ""
    code, line = [*_numbered][number - 1]
    return where(_files.get(code, code.co_filename), line)
