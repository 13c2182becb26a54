"""Calling a compiled function by its address.

A call by address keeps the game loop compiled and cached whichever strategies play, and
exceptions still propagate. It leans on Numba's internals, so pyproject.toml caps its version.
"""

import functools
from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.extending import intrinsic

from makao_sim.native.records import Record, dtype_of

_from_dtype = functools.cache(from_dtype)


def numba_type(layout: type[Record]) -> Any:
    return _from_dtype(dtype_of(layout))


def address_of(function: Any, layouts: tuple[type[Record], ...], returns: Any) -> int:
    """Compile `function` for these records. The address is good while `function` is alive."""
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
    def call(typing_context: Any, address: Any, records: Any) -> Any:
        def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
            convention = context.call_conv
            function_type = convention.get_function_type(returns, records.types)
            function = builder.inttoptr(values[0], function_type.as_pointer())
            # Not convention.call_function, which would also clear the result for each call.
            with builder.goto_entry_block():
                result, error = (builder.alloca(kind.pointee) for kind in function_type.args[:2])
            # A `try` in the callee reads this slot to learn whether something was raised.
            builder.store(cgutils.get_null_value(error.type.pointee), error)
            code = builder.call(
                function, [result, error, *cgutils.unpack_tuple(builder, values[1])]
            )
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
    def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        arguments = cgutils.unpack_tuple(builder, values[1])
        function_type = ir.FunctionType(cgutils.intp_t, [each.type for each in arguments])
        return builder.call(builder.inttoptr(values[0], function_type.as_pointer()), arguments)

    return types.int64(types.int64, records), build


# Of a C function that takes the records' addresses, such as a callback made by ctypes.
call_c_for_int = cast(Callable[[int, tuple[Record, ...]], int], intrinsic(_call_c))
