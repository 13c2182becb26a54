"""Mistakes that the compiler lets through in a user's function, found in its typed code.

These checks give the line of a plain mistake. What they cannot see is caught in `guard`.
"""

import operator
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import ir

from makao_sim.native.calls import numba_type
from makao_sim.players.contract import WRITABLE_FIELDS, Player
from makao_sim.players.users.guard import UNSEEDED, WRITING_ADVICE

_IN_PLACE_METHODS = ("sort", "fill")
_READ_ONLY = f"it writes to the game. {WRITING_ADVICE}"
Fault = tuple[Any, str]  # Numba's source location, and the cause


def _statements(typed: Any) -> list[Any]:
    return [statement for block in typed.blocks.values() for statement in block.body]


def _expressions(typed: Any, *operations: str) -> Iterator[Any]:
    for statement in _statements(typed):
        expression = getattr(statement, "value", None)
        if isinstance(expression, ir.Expr) and expression.op in operations:
            yield expression


def _game_arrays(typed: Any) -> set[str]:
    """The variables that are, or are slices of, an array inside the game's records."""
    # The writable arrays have types of their own, which they keep when passed to a helper.
    writable = [numba_type(Player).typeof(field) for field in WRITABLE_FIELDS]
    found = {
        name
        for name, kind in typed.typemap.items()
        if isinstance(kind, types.NestedArray) and kind not in writable
    }

    def is_borrowed(value: Any) -> bool:
        if isinstance(value, ir.Var):
            return value.name in found
        return (
            getattr(value, "op", None) in ("getitem", "static_getitem")
            and value.value.name in found
        )

    for statement in _statements(typed):
        is_array = isinstance(statement, ir.Assign) and isinstance(
            typed.typemap[statement.target.name], types.Array
        )
        if is_array and is_borrowed(statement.value):
            found.add(statement.target.name)
    return found


def writes_to_the_game(typed: Any) -> Iterator[Fault]:
    arrays = _game_arrays(typed)
    for statement in _statements(typed):
        if isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
            target = statement.target.name
            if target in arrays or isinstance(typed.typemap[target], types.Record):
                yield statement.loc, _READ_ONLY
    for operation in _expressions(typed, "inplace_binop"):
        if operation.lhs.name in arrays:
            yield operation.loc, _READ_ONLY
    for attribute in _expressions(typed, "getattr"):
        if attribute.value.name in arrays and attribute.attr in _IN_PLACE_METHODS:
            yield attribute.loc, _READ_ONLY


def returns_no_move(typed: Any) -> Iterator[Fault]:
    """Numba would quietly round a fraction, or turn a truth value, into a card."""
    for returned in _expressions(typed, "cast"):
        kind = typed.typemap[returned.value.name]
        if isinstance(kind, types.Float | types.Boolean):
            yield returned.loc, f"it returns a {kind}, not a move"


def compares_cards_with_text(typed: Any) -> Iterator[Fault]:
    for operation in _expressions(typed, "binop"):
        kinds = [
            types.unliteral(typed.typemap[side.name]) for side in (operation.lhs, operation.rhs)
        ]
        mixed = types.unicode_type in kinds and any(isinstance(k, types.Integer) for k in kinds)
        if mixed and operation.fn in (operator.eq, operator.ne):
            yield operation.loc, 'a card is a number, never text. Write `1 << card & cards("7S")`'


def reads_a_value(typed: Any) -> Iterator[Fault]:
    """A fault in a strategy that declares none."""
    for attribute in _expressions(typed, "getattr"):
        if attribute.attr == "value" and typed.typemap[attribute.value.name] == numba_type(Player):
            yield attribute.loc, "me.value needs a default. Mark it @strategy(default=2)"


def unseeded_randomness(typed: Any) -> Iterator[Fault]:
    for call in _expressions(typed, "call"):
        function = getattr(typed.typemap[call.func.name], "typing_key", None)
        owner = type(getattr(function, "__self__", None))
        modules = (getattr(function, "__module__", None) or "", owner.__module__)
        if any(module.startswith(("random", "numpy.random")) for module in modules):
            yield call.loc, UNSEEDED


def calls_foreign_code(typed: Any) -> bool:
    """C, or Python through `objmode`, where no check can follow."""
    foreign = (types.ExternalFunctionPointer, types.ExternalFunction, types.FunctionType)
    return any(isinstance(t, (*foreign, types.ObjModeDispatcher)) for t in typed.typemap.values())
