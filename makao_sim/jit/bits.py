"""This module treats masks as sets, whose members are the positions of their bits.

A mask is always an int64, since Numba turns a mix of int64 and uint64 into a float.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, type_callable

from makao_sim.jit.kernels import Function, inlined

_Emitter = Callable[[ir.IRBuilder, ir.Value], ir.Value]


def _instruction(emit: _Emitter) -> Callable[[Function], Function]:
    """Return a decorator that makes kernels compile a function of one integer with `emit`."""

    def typer(mask: Any) -> Any:
        return types.int64 if isinstance(mask, types.Integer) else None

    def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return emit(builder, context.cast(builder, values[0], signature.args[0], types.int64))

    def register(function: Function) -> Function:
        type_callable(function)(lambda context: typer)
        lower_builtin(function, types.Integer)(lower)
        return function

    return register


@_instruction(lambda builder, mask: builder.ctpop(mask))
def count(mask: int) -> int:
    """Return how many members a mask has."""
    return int(mask).bit_count()


@_instruction(lambda builder, mask: builder.cttz(mask, ir.IntType(1)(0)))
def trailing_zeros(mask: int) -> int:
    """Return the lowest member of a mask, or 64 if it is empty."""
    return int(mask & -mask).bit_length() - 1 if mask else 64


@_instruction(
    lambda builder, mask: builder.sub(mask.type(63), builder.ctlz(mask, cgutils.false_bit))
)
def highest(mask: int) -> int:
    """Return the highest member of a mask, or -1 if it is empty."""
    return int(mask).bit_length() - 1


def _select(typing_context: Any, condition: Any, first: Any, second: Any) -> Any:
    """Compile `first if condition else second` without a jump.

    It suits conditions that follow the cards, where wrong guesses cost more than working out both.
    """

    def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        choice = builder.select(*values)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.int64(types.boolean, types.int64, types.int64), build


select = cast(Callable[[object, int, int], int], intrinsic(_select))


def _unlikely(typing_context: Any, condition: Any) -> Any:
    """Compile to the condition itself, and move the code that it guards off the usual path."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        kind = ir.FunctionType(cgutils.bool_t, [cgutils.bool_t] * 2)
        expect = cgutils.get_or_insert_function(builder.module, kind, "llvm.expect.i1")
        return builder.call(expect, [values[0], cgutils.false_bit])

    return types.boolean(types.boolean), build


unlikely = cast(Callable[[int], bool], intrinsic(_unlikely))


@inlined
def lowest(mask: int) -> int:
    """Return the lowest member of a mask, or -1 if it is empty."""
    return select(mask, trailing_zeros(mask), -1)


@inlined
def without_lowest(mask: int) -> int:
    """Return a mask without its lowest member."""
    return mask & (mask - 1)


def _has_a_fast_deposit(context: Any) -> bool:
    """Return whether the processor has a fast PDEP instruction. Early Zens have a slow one."""
    _, processor, features = context.codegen().magic_tuple()
    return "+bmi2" in features and processor not in ("bdver4", "znver1", "znver2")


def _drop_lowest(mask: int, index: int) -> int:
    """Return a mask without its `index` lowest members, with no special instruction."""
    # Most masks are tiny, and the processor cannot predict a loop of random length.
    for skipped in range(3):
        mask &= mask - (index > skipped)
    for _ in range(3, index):
        mask &= mask - 1
    return mask


def _mask_from_nth(typing_context: Any, mask: Any, index: Any) -> Any:
    """Compile to a mask whose lowest member is the one with `index` members of `mask` below it."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        if not _has_a_fast_deposit(context):
            return context.compile_internal(builder, _drop_lowest, signature, values)
        members, place = values
        kind = ir.FunctionType(members.type, [members.type] * 2)
        deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return builder.call(deposit, [builder.shl(members.type(1), place), members])

    return types.int64(types.int64, types.int64), build


_from_nth = cast(Callable[[int, int], int], intrinsic(_mask_from_nth))


@inlined
def nth(mask: int, index: int) -> int:
    """Return the member of a mask that has `index` members below it."""
    return trailing_zeros(_from_nth(mask, index))
