"""What a user's strategy depends on: its functions, and the values that they name."""

import hashlib
import inspect
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from makao_sim.game.rules.presets import DEFAULT_RULES
from makao_sim.native.cache import PACKAGE
from makao_sim.players.contract import Strategy
from makao_sim.players.learned.players import LearnedStrategy
from makao_sim.players.parameters import NamedParameters
from makao_sim.players.users.imports import is_installed
from makao_sim.players.users.interpreted import PythonStrategy
from makao_sim.players.users.snapshot import instructions


class Code(NamedTuple):
    """Hashes of what a strategy in a file rests on, besides that file. Checkpoints store them."""

    reached: str  # the functions that it calls, and the values that they name
    whole: str  # those, and the text of the user's files that were imported with it


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_users(file: str | None) -> bool:
    if file is None or file.startswith("<frozen"):
        return False
    return not is_installed(file) and not Path(file).is_relative_to(PACKAGE)


def _parts(value: Any, names: list[str]) -> list[Any]:
    """`names` are those in the code met so far, and so the attributes that can matter."""
    if isinstance(value, LearnedStrategy):
        return [value.player_for(DEFAULT_RULES).sha256]
    if isinstance(value, Strategy):
        function = value.function if isinstance(value, PythonStrategy) else value.choose
        has_names = isinstance(value.parameter, NamedParameters)
        return [function, repr(value.parameter)] if has_names else [function]
    if hasattr(type(value), "py_func") or hasattr(value, "__wrapped__"):
        return [getattr(value, "py_func", None) or value.__wrapped__]
    if isinstance(value, FunctionType) and _is_users(value.__code__.co_filename):
        names += (own := [*_names_in(value.__code__)])
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [*(value.__globals__.get(name) for name in own), *cells, value.__defaults__]
    if isinstance(value, ModuleType):
        is_users = _is_users(vars(value).get("__file__"))
        return [vars(value).get(name) for name in names] if is_users else []
    if isinstance(value, dict):
        return [part for pair in value.items() for part in pair]
    if isinstance(value, list | tuple):
        return list(value)
    if _is_users(getattr(sys.modules.get(type(value).__module__), "__file__", None)):
        return [getattr(value, "__dict__", None), dict(vars(type(value)))]
    return []


def _reached(base: Strategy) -> list[Any]:
    """In a fixed order. Installed libraries are not looked into."""
    found: list[Any] = [base]
    names: list[str] = []
    opened: set[int] = set()
    for value in found:
        if id(value) not in opened:
            opened.add(id(value))
            found += _parts(value, names)
    return found


def _named_by(function: FunctionType) -> Iterator[Any]:
    """Its globals, and what it takes from modules, as in `np.random.randint`."""
    value = None
    for step in instructions(function.__code__):
        if step.opname == "LOAD_GLOBAL":
            value = function.__globals__.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = getattr(value, step.argval, None)
        else:
            value = None
        yield value


def names_a_generator(base: Strategy) -> bool:
    """Whether it reaches random numbers that go on from call to call, such as `random.choice`."""
    named = _reached(base)
    for value in [*named]:
        if isinstance(value, FunctionType) and _is_users(value.__code__.co_filename):
            named += _named_by(value)
    generators = random.Random | np.random.RandomState | np.random.Generator
    owners = (
        each.__self__ if inspect.isroutine(each) and hasattr(each, "__self__") else each
        for each in named
    )
    return any(isinstance(owner, generators) for owner in owners)


def _content(value: Any) -> bytes:
    if isinstance(value, FunctionType) and _is_users(value.__code__.co_filename):
        try:
            return inspect.getsource(value).encode()
        except OSError:
            steps = instructions(value.__code__)
            return repr([(s.opname, s.argrepr.partition(" at 0x")[0]) for s in steps]).encode()
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.tobytes()
    if isinstance(value, set | frozenset):
        return repr(sorted(map(repr, value))).encode()
    is_plain = isinstance(value, int | float | str | bytes | np.generic)
    return repr(value).encode() if is_plain else b""


def fingerprint(base: Strategy) -> str:
    """Unlike a hash of its file, it covers helpers in other files and data read at the start."""
    return hashlib.sha256(b"\0".join(map(_content, _reached(base)))).hexdigest()
