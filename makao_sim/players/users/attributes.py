"""`me.parameters.near` in compiled code: a read of that name's slot, so any value can follow.

All strategies share one type of `me`, which lets them call our kernels without compiling those
again. So the names are not in the type, and are those of the strategy that is being compiled.
"""

import contextlib
import contextvars
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr

from makao_sim.common.errors import InputError
from makao_sim.native.calls import numba_type
from makao_sim.players.parameters import (
    Declared,
    NamedParameters,
    Parameter,
    ParameterSlots,
    by_name,
)

_SLOTS = numba_type(ParameterSlots)
_declared = contextvars.ContextVar[dict[str, Parameter]]("parameters")
_own_code = contextvars.ContextVar[Sequence[CodeType]](
    "code that is compiled for this strategy alone"
)


class UndeclaredError(LookupError):
    """Raised with the name that was read, and those that there are."""


@contextlib.contextmanager
def declaring(declared: Declared, codes: Sequence[CodeType]) -> Iterator[None]:
    token = _declared.set(by_name(declared) if isinstance(declared, NamedParameters) else {})
    code_token = _own_code.set(codes)
    try:
        yield
    finally:
        _own_code.reset(code_token)
        _declared.reset(token)


def _type_of(name: str) -> Any:
    known = _declared.get({})
    if name not in known:
        raise UndeclaredError(name, [*known])
    return types.int64 if known[name].whole else types.float64


@infer_getattr
class _Names(AttributeTemplate):  # type: ignore[misc]
    key = _SLOTS

    def generic_resolve(self, record: Any, name: str) -> Any:
        being_typed = self.context.callstack  # innermost first, and empty while lowering
        if len(being_typed) and being_typed[0].func_id.code not in _own_code.get(()):
            raise InputError(
                "an @overload is shared by all strategies, so it cannot read me.parameters. Pass "
                "it the number instead."
            )
        return _type_of(name)


def _read(context: Any, builder: ir.IRBuilder, kind: Any, record: ir.Value, name: str) -> ir.Value:
    first = builder.bitcast(record, ir.DoubleType().as_pointer())
    value = builder.load(cgutils.gep_inbounds(builder, first, [*_declared.get()].index(name)))
    return context.cast(builder, value, types.float64, _type_of(name))


lower_getattr_generic(_SLOTS)(_read)
# A write compiles to nothing, and `guard` then refuses it with its line.
lower_setattr_generic(_SLOTS)(lambda *arguments: None)
