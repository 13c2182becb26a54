"""Places in users' code, in a file or in a notebook's cell."""

import linecache

from makao_sim.common.notebook import cell_name

# Compiled code keeps a place as its number here, from 1.
_numbered: dict[tuple[str, int], int] = {}


def where(file: str, line: int) -> str:
    """For the end of a message."""
    text = linecache.getline(file, line).strip()
    return f"\n  {cell_name(file) or file}, line {line}{': ' * bool(text)}{text}"


def place_number(file: str, line: int) -> int:
    return _numbered.setdefault((file, line), len(_numbered) + 1)


def where_numbered(number: int) -> str:
    return where(*[*_numbered][number - 1]) if number else ""
