"""A user's function as Numba has typed it."""

from collections.abc import Iterable, Iterator
from typing import Any

from numba.core import ir

Fault = tuple[Any, str]  # Numba's source location, and the cause


def typed_code(functions: Iterable[Any]) -> list[Any]:
    return [each.type_annotation for function in functions for each in function.overloads.values()]


def statements(typed: Any) -> list[Any]:
    return [statement for block in typed.blocks.values() for statement in block.body]


def expressions(typed: Any, *operations: str) -> Iterator[Any]:
    for statement in statements(typed):
        expression = getattr(statement, "value", None)
        if isinstance(expression, ir.Expr) and expression.op in operations:
            yield expression
