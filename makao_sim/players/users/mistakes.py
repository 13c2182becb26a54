"""Mistakes that the compiler lets through, and that would make a strategy play other moves."""

import operator
from collections.abc import Iterator
from typing import Any

from numba import types

from makao_sim.native.calls import numba_type
from makao_sim.players.contract import Player
from makao_sim.players.users.snapshot import Snapshot
from makao_sim.players.users.typed_code import Fault, expressions, typed_code


def _returns_no_move(typed: Any) -> Iterator[Fault]:
    """Numba would quietly round a fraction, or turn a truth value, into a card."""
    for returned in expressions(typed, "cast"):
        kind = typed.typemap[returned.value.name]
        if isinstance(kind, types.Float | types.Boolean):
            yield returned.loc, f"it returns a {kind}, not a move"


def _compares_cards_with_text(typed: Any) -> Iterator[Fault]:
    for operation in expressions(typed, "binop"):
        kinds = [
            types.unliteral(typed.typemap[side.name]) for side in (operation.lhs, operation.rhs)
        ]
        mixed = types.unicode_type in kinds and any(isinstance(k, types.Integer) for k in kinds)
        if mixed and operation.fn in (operator.eq, operator.ne):
            yield operation.loc, 'a card is a number, never text. Write `1 << card & cards("7S")`'


def _reads_a_value(typed: Any) -> Iterator[Fault]:
    """A fault in a strategy that declares none."""
    for attribute in expressions(typed, "getattr"):
        if attribute.attr == "value" and typed.typemap[attribute.value.name] == numba_type(Player):
            yield attribute.loc, "me.value needs a default. Mark it @strategy(default=2)"


def mistakes(snapshot: Snapshot, has_a_value: bool) -> Iterator[Fault]:
    for typed in typed_code(snapshot.dispatchers):
        yield from _compares_cards_with_text(typed)
        if not has_a_value:
            yield from _reads_a_value(typed)
    for typed in typed_code([snapshot.entry]):
        yield from _returns_no_move(typed)
