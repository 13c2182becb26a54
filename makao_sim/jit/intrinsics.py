"""Give kernels what Numba lacks: calls by address, stack memory and loops over bits.

A call by address keeps the game loop compiled and cached whichever strategies play, and
exceptions still propagate. An intrinsic is written as a private function of its arguments' types,
and then cast to the signature with which kernels call it.
"""

import ctypes
import functools
from collections.abc import Callable
from types import CodeType
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import extending, from_dtype, types
from numba.core import callconv, cgutils, imputils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import intrinsic, models
from numpy.typing import NDArray

from makao_sim.jit.hooks import require
from makao_sim.jit.masks import members
from makao_sim.jit.records import Layout, Record, dtype_of

require(callconv.CPUCallConv, "_get_return_status")
require(cgutils.ValueStructProxy, "_getvalue")
require(AttributeTemplate, "generic_resolve")

SCRATCH_LENGTH = 128
_VECTOR_BYTES = 32
type_of_dtype = functools.cache(from_dtype)


def numba_type(layout: type[Record]) -> Any:
    """Return Numba's type for a record."""
    return type_of_dtype(dtype_of(layout))


def address_of(function: Any, layouts: tuple[type[Record], ...], returns: Any) -> int:
    """Compile `function` for these records, and return an address that is good while it lives."""
    arguments = tuple(numba_type(layout) for layout in layouts)
    function = getattr(function, "by_address", function)
    if arguments not in function.overloads:
        function.compile(arguments)
    compiled = function.overloads[arguments]
    # Numba types a function that can only raise as returning none, whatever it was asked for.
    if compiled.signature.return_type not in (returns, types.none):
        raise TypeError(f"{function.__name__} does not return {returns}")
    address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    if not address:
        raise RuntimeError(f"{function.__name__} has no compiled code")
    return int(address)


def _caller(returns: Any) -> Any:
    """Return an intrinsic that calls the compiled code at an address with a tuple of records."""

    def call(typing_context: Any, address: Any, records: Any) -> Any:
        def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
            convention = context.call_conv
            function_type = convention.get_function_type(returns, records.types)
            function = builder.inttoptr(values[0], function_type.as_pointer())
            # convention.call_function would also clear the result for each call.
            with builder.goto_entry_block():
                result, error = (builder.alloca(kind.pointee) for kind in function_type.args[:2])
            # A `try` in the callee reads this slot to learn whether something was raised.
            builder.store(cgutils.get_null_value(error.type.pointee), error)
            arguments = cgutils.unpack_tuple(builder, values[1])
            code = builder.call(function, [result, error, *arguments])
            with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, code)):
                status = convention._get_return_status(builder, code, builder.load(error))
                with builder.if_then(status.is_error):
                    convention.return_status_propagate(builder, status)
            return builder.load(result)

        return returns(types.int64, records), build

    return intrinsic(call)


call_for_int = cast(Callable[[int, tuple[Record, ...]], int], _caller(types.int64))
call_for_effect = cast(Callable[[int, tuple[Record, ...]], None], _caller(types.none))


def _call_c(typing_context: Any, address: Any, records: Any) -> Any:
    """Compile a call of the C function at an address, which is given the records' addresses."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        arguments = cgutils.unpack_tuple(builder, values[1])
        function_type = ir.FunctionType(cgutils.intp_t, [record.type for record in arguments])
        return builder.call(builder.inttoptr(values[0], function_type.as_pointer()), arguments)

    return types.int64(types.int64, records), build


call_c_for_int = cast(Callable[[int, tuple[Record, ...]], int], intrinsic(_call_c))


# Memory for kernels, which cannot allocate: on the stack, or at an address that they are given.


def _on_the_stack(kind: Any, size: int) -> Any:
    """Return an intrinsic that reserves `size` unset bytes on its caller's stack, as `kind`."""

    def reserve(typing_context: Any) -> Any:
        def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
            # cgutils.alloca_once would also spend time on clearing it.
            with builder.goto_entry_block():
                memory = builder.alloca(cgutils.int8_t, size)
                memory.align = _VECTOR_BYTES
            return builder.bitcast(memory, context.get_value_type(kind))

        return kind(), build

    return intrinsic(reserve)


# This gives a kernel SCRATCH_LENGTH unset integers, which last until it returns.
scratch = cast(
    Callable[[], list[int]], _on_the_stack(types.CPointer(types.int64), 8 * SCRATCH_LENGTH)
)


def local(layout: type[Layout]) -> Callable[[], Layout]:
    """Return a function that gives a kernel one unset record, which lasts until it returns."""
    kind = numba_type(layout)
    return cast(Callable[[], Layout], _on_the_stack(kind, kind.size))


def at_address(layout: type[Layout]) -> Callable[[int], Layout]:
    """Return a function that gives a kernel the record at an address from `address_of_record`."""
    kind = numba_type(layout)

    def find(typing_context: Any, address: Any) -> Any:
        def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
            return builder.inttoptr(values[0], context.get_value_type(kind))

        return kind(types.int64), build

    return cast(Callable[[int], Layout], intrinsic(find))


def overwriter(without: range = range(0)) -> Callable[[Record, Record], None]:
    """Return a function with which a kernel copies a record over another, but for these bytes."""

    def copy(typing_context: Any, target: Any, source: Any) -> Any:
        def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
            for first, end in ((0, without.start), (without.stop, target.size)):
                ends = [cgutils.pointer_add(builder, record, first) for record in values]
                cgutils.raw_memcpy(builder, *ends, cgutils.intp_t(end - first), 1)

        return (types.none(target, source), build) if target == source else None

    return cast(Callable[[Record, Record], None], intrinsic(copy))


overwrite = overwriter()


def _wipe(typing_context: Any, record: Any) -> Any:
    """Compile the zeroing of every byte of a record."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        cgutils.memset(builder, values[0], cgutils.intp_t(record.size), 0)

    return types.none(record), build


wipe = cast(Callable[[Record], None], intrinsic(_wipe))


def _claim(typing_context: Any, counter: Any, amount: Any) -> Any:
    """Compile an atomic addition to an array's first number, which gives what that was before."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        first = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", first, values[1], "monotonic")

    return types.int64(counter, types.int64), build


claim = cast(Callable[[NDArray[np.int64], int], int], intrinsic(_claim))


def _differ(typing_context: Any, first: Any, second: Any) -> Any:
    """Compile a test of whether two records differ in any byte."""

    def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        kind = ir.FunctionType(cgutils.int32_t, [*[cgutils.voidptr_t] * 2, cgutils.intp_t])
        memcmp = cgutils.get_or_insert_function(builder.module, kind, "memcmp")
        starts = [builder.bitcast(record, cgutils.voidptr_t) for record in values]
        order = builder.call(memcmp, [*starts, cgutils.intp_t(first.size)])
        return cgutils.is_not_null(builder, order)

    return (types.boolean(first, second), build) if first == second else None


differ = cast(Callable[[Record, Record], bool], intrinsic(_differ))


def address_of_record(record: Record) -> int:
    """Return the address of a record's memory, which is good while the record is alive."""
    return int(np.frombuffer(cast(Any, record), np.uint8).ctypes.data)


def record_at(layout: type[Layout], address: int) -> Layout:
    """Return the record at an address to Python, uncopied. It is good while its owner keeps it."""
    memory: Any = (ctypes.c_char * dtype_of(layout).itemsize).from_address(address)
    return cast(Layout, np.frombuffer(memory, dtype_of(layout))[0])


# Python syntax for compiled code: a loop over `members(mask)`, and slots that are read by name.


class _Members(types.SimpleIteratorType):  # type: ignore[misc]
    """This is the type of `members(mask)` in compiled code."""

    def __init__(self) -> None:
        super().__init__("members", types.int64)


def _members_model(manager: Any, kind: Any) -> Any:
    """Return the layout of the iterator, which points to the members that are left."""
    return models.StructModel(manager, kind, [("left", types.EphemeralPointer(types.int64))])


def _type_of_members(mask: Any) -> Any:
    """Return the type of `members(mask)`, or None if the mask is no integer."""
    return _Members() if isinstance(mask, types.Integer) else None


def _start_loop(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    """Emit the iterator with which a loop over `members(mask)` starts."""
    iterator = context.make_helper(builder, signature.return_type)
    mask = context.cast(builder, values[0], signature.args[0], types.int64)
    iterator.left = cgutils.alloca_once_value(builder, mask)
    return iterator._getvalue()


def _step_loop(
    context: Any, builder: ir.IRBuilder, signature: Any, values: Any, result: Any
) -> None:
    """Emit one step of a loop over a mask, which yields its lowest member and removes it."""
    slot = context.make_helper(builder, signature.args[0], value=values[0]).left
    left = builder.load(slot)
    result.set_valid(cgutils.is_not_null(builder, left))
    result.yield_(builder.cttz(left, cgutils.false_bit))
    builder.store(builder.and_(left, builder.sub(left, left.type(1))), slot)


def compile_members_as_a_loop() -> None:
    """Make `for member in members(mask)` compile to a loop that allocates nothing."""
    extending.register_model(_Members)(_members_model)
    extending.type_callable(members)(lambda context: _type_of_members)
    extending.lower_builtin(members, types.Integer)(_start_loop)
    advance = imputils.iternext_impl(imputils.RefType.UNTRACKED)(_step_loop)
    extending.lower_builtin("iternext", _Members)(advance)


def compile_names_as_slots(
    layout: type[Record], find_slot: Callable[[str, CodeType | None], tuple[int, Any]]
) -> None:
    """Make `record.name` compile to a read of one slot, in a record that is an array of floats.

    `find_slot` gives the slot's index and the type to read it as. It gets the name and, while
    types are worked out, the code that reads it. A write by name compiles to nothing.
    """
    slots = numba_type(layout)

    class Names(AttributeTemplate):  # type: ignore[misc]
        key = slots

        def generic_resolve(self, record: Any, name: str) -> Any:
            callers = self.context.callstack  # The innermost is first. It is empty while lowering.
            return find_slot(name, callers[0].func_id.code if len(callers) else None)[1]

    def read(context: Any, builder: ir.IRBuilder, kind: Any, record: Any, name: str) -> ir.Value:
        index, wanted = find_slot(name, None)
        first = builder.bitcast(record, ir.DoubleType().as_pointer())
        value = builder.load(cgutils.gep_inbounds(builder, first, index))
        return context.cast(builder, value, types.float64, wanted)

    extending.infer_getattr(Names)
    extending.lower_getattr_generic(slots)(read)
    extending.lower_setattr_generic(slots)(lambda *arguments: None)
