"""A private copy of a user's function and of all that it names, as they are at this moment.

Numba freezes the values of names when it first compiles a function. So each function is copied, an
@njit one too, and compiled anew whenever anything in the copy differs from the last.
"""

import contextlib
import dis
import enum
import hashlib
import sys
from collections.abc import Hashable, Iterator
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.dispatcher import Dispatcher
from numba.core.typing.templates import builtin_registry
from numba.experimental.jitclass.base import JitClassType
from numba.np.ufunc.dufunc import DUFunc

from makao_sim.players.contract import Strategy
from makao_sim.players.users.pipeline import StrategyCompiler

_LEFT_TO_NUMBA = ("makao_sim", "numba", "numpy", "random")
_LIBRARIES = (*_LEFT_TO_NUMBA, *sys.stdlib_module_names)
_KEPT_OPTIONS = ("fastmath", "error_model")


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def _is_from(module: str | None, packages: tuple[str, ...] = _LEFT_TO_NUMBA) -> bool:
    return (module or "").partition(".")[0] in packages


def _is_overloaded(function: Any) -> bool:
    """Whether its compiled form is other code, as with @overload, but not @register_jitable."""
    kinds = (kind for value, kind in builtin_registry.globals if value is function)
    templates = (each for kind in kinds for each in getattr(kind, "templates", ()))
    return any(not _is_from(getattr(each, "_overload_func", each).__module__) for each in templates)


def _content(value: Any) -> Hashable:
    """Equal only for values that compile alike."""
    if isinstance(value, np.ndarray):
        return (
            str(value.dtype),
            value.shape,
            value.strides,
            hashlib.sha256(value.tobytes()).digest(),
        )
    if isinstance(value, enum.EnumMeta):
        return repr(value.__members__)
    if isinstance(value, type) and issubclass(value, tuple):
        return repr((getattr(value, "_fields", ()), getattr(value, "_field_defaults", ())))
    if isinstance(value, int | float | complex | str | bytes | np.generic | enum.Enum | None):
        return type(value).__name__, repr(value)
    return id(value)  # The copy keeps it alive.


class Snapshot:
    def __init__(self, function: Any) -> None:
        self.codes: list[CodeType] = []
        self.globals: dict[str, Any] = {}  # that those name
        self.dispatchers: list[Any] = []
        self.has_overloads = False
        self._contents: list[Hashable] = []
        self._copies: dict[Hashable, Any] = {}
        self._declared: list[tuple[Any, list[Any]]] = []
        self.entry = self._copy(function, ())

    @property
    def key(self) -> Hashable:
        return tuple(self._contents)

    def compile_declared_signatures(self) -> None:
        """A function that declares its types converts its arguments to them."""
        for copy, signatures in self._declared:
            for signature in signatures:
                (getattr(copy, "add", None) or copy.compile)(signature)
            copy.disable_compile()

    def _copy(self, value: Any, attributes: tuple[str, ...]) -> Any:
        """`attributes` are those that the function which names `value` may take from a module."""
        if isinstance(value, Strategy) and not value.load_weights:
            value = value.choose
        key = (id(value), attributes if isinstance(value, ModuleType) else ())
        if key in self._copies:
            self._contents.append(("as copy", [*self._copies].index(key)))
            return self._copies[key]
        if isinstance(value, tuple):
            self._contents.append((_content(type(value)), len(value)))
            items = [self._copy(item, attributes) for item in value]
            return getattr(value, "_make", tuple)(items)
        if isinstance(value, ModuleType) and not _is_from(value.__name__, _LIBRARIES):
            return self._module(key, value, attributes)
        if isinstance(value, JitClassType):
            return self._jitclass(key, value)
        if isinstance(value, FunctionType | Dispatcher | DUFunc) and not _is_from(value.__module__):
            if not _is_overloaded(value):
                return self._function(key, value)
            self.has_overloads = True
        self._contents.append(_content(value))
        return value.copy("K") if isinstance(value, np.ndarray) else value

    def _module(self, key: Hashable, module: ModuleType, attributes: tuple[str, ...]) -> ModuleType:
        copy = self._copies[key] = ModuleType(module.__name__)
        # A namespace package's spec works only while its parent is in sys.modules.
        vars(copy).update(vars(module), __spec__=None, __loader__=None)
        for name in attributes:
            if name in vars(module):
                self._contents.append(name)
                setattr(copy, name, self._copy(vars(module)[name], attributes))
        return copy

    def _blank_copy(self, function: FunctionType) -> FunctionType:
        """Filled in afterwards, since it may name itself."""
        cells = tuple(CellType() for _ in function.__closure__ or ())
        defaults = self._copy(function.__defaults__, ())
        self.codes.append(function.__code__)
        self._contents.append(function.__code__)
        return FunctionType(function.__code__, {}, None, defaults, cells)

    def _fill(self, copy: FunctionType, function: FunctionType) -> None:
        steps = [*instructions(function.__code__)]
        attributes = tuple(s.argval for s in steps if s.opname in ("LOAD_ATTR", "LOAD_METHOD"))
        for name in dict.fromkeys(s.argval for s in steps if s.opname == "LOAD_GLOBAL"):
            if name in function.__globals__:
                self._contents.append(name)
                value = self._copy(function.__globals__[name], attributes)
                copy.__globals__[name] = self.globals[name] = value
        for cell, original in zip(copy.__closure__ or (), function.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # It has no value yet, as the compiler will say.
                cell.cell_contents = self._copy(original.cell_contents, attributes)

    def _function(self, key: Hashable, value: Any) -> Any:
        """A plain function, or one marked @njit or @vectorize."""
        jitted = getattr(value, "_dispatcher", value)
        function = getattr(jitted, "py_func", value)
        given = getattr(jitted, "targetoptions", {})
        options = {name: given[name] for name in _KEPT_OPTIONS if name in given}
        options["locals"] = getattr(jitted, "locals", {})
        is_declared = getattr(value, "_frozen", False) or not getattr(value, "_can_compile", True)
        signatures = [each.signature for each in jitted.overloads.values()] if is_declared else []
        self._contents.append(repr((type(value), options, signatures)))
        blank = self._blank_copy(function)
        if jitted is value:
            copy = numba.njit(
                blank,
                boundscheck=True,
                no_cfunc_wrapper=True,
                pipeline_class=StrategyCompiler,
                **options,
            )
            self.dispatchers.append(copy)
        else:
            copy = numba.vectorize(blank)
        self._copies[key] = copy
        self._fill(blank, function)
        self._declared += [(copy, signatures)] if signatures else []
        return copy

    def _jitclass(self, key: Hashable, value: Any) -> Any:
        kind, blanks = value.class_type, dict[FunctionType, FunctionType]()

        def blank(jitted: Any) -> Any:
            return jitted and blanks.setdefault(jitted.py_func, self._blank_copy(jitted.py_func))

        members: dict[str, Any] = {name: blank(each) for name, each in kind.jit_methods.items()}
        members.pop("__annotate_func__", None)  # From Python 3.14, Numba takes it for a method.
        members |= {n: staticmethod(blank(each)) for n, each in kind.jit_static_methods.items()}
        members |= {
            name: property(blank(parts.get("get")), blank(parts.get("set")))
            for name, parts in kind.jit_props.items()
        }
        self._contents.append(repr(([*members], kind.struct)))
        if sys.version_info >= (3, 13):  # Numba expects what a `class` statement adds.
            members |= {"__firstlineno__": 1, "__static_attributes__": ()}
        copy = numba.experimental.jitclass(type(value.__name__, (), members), kind.struct)
        self._copies[key] = copy
        self.dispatchers += copy.class_type.jit_methods.values()
        for function, each in blanks.items():
            self._fill(each, function)
        return copy
