"""This module has the decorators that make a kernel: a function compiled when first needed."""

import functools
import pkgutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.cpu import CPUTargetOptions
from numba.core.registry import CPUDispatcher

from makao_sim.jit.cache import HelperCache, MachineCodeCache, cache_folder
from makao_sim.jit.compiler import EntryCompiler, HelperCompiler
from makao_sim.jit.hooks import require
from makao_sim.jit.intrinsics import compile_members_as_a_loop, type_of_dtype

require(CPUDispatcher, "_cache", "_numba_type_", "get_call_template", "typeof_pyval")
require(CPUTargetOptions, "_nrt")
require(event.Listener, "on_start", "on_end")

Function = TypeVar("Function", bound=Callable[..., Any])

compile_members_as_a_loop()


class _Dispatcher(CPUDispatcher):  # type: ignore[misc]
    """This compiles a kernel for each signature, with our compiler, options and cache."""

    compiler_class: Any = EntryCompiler
    cache_class: Any = MachineCodeCache

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        fixed = {
            "nopython": True,
            "error_model": "numpy",
            "no_cfunc_wrapper": True,
            "no_cpython_wrapper": type(self) is not Kernel,
            "_nrt": False,  # Without Numba's runtime, a kernel that allocates does not compile.
        }
        super().__init__(function, {}, fixed | options, self.compiler_class)
        self._options = options
        if folder := cache_folder():
            self._cache = self.cache_class(self, folder)


class _Helper(_Dispatcher):
    """This is the form of a kernel that other kernels call."""

    compiler_class, cache_class = HelperCompiler, HelperCache

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """Type a call with constants as plain numbers, or each would be compiled for anew."""
        return super().get_call_template(tuple(map(numba.types.unliteral, arguments)), keywords)


class Kernel(_Dispatcher):
    """This is the form of a kernel that Python calls. It makes the two other forms on demand."""

    @functools.cached_property
    def by_address(self) -> Any:
        """Return the form that is called by address, which needs no wrapper for Python."""
        return _Dispatcher(self.py_func, **self._options)

    @functools.cached_property
    def _numba_type_(self) -> Any:
        """Return the type that compiled callers see, which leads them to the helper form."""
        self._helper = _Helper(self.py_func, **self._options)  # The type does not keep it alive.
        return numba.types.Dispatcher(self._helper)

    def typeof_pyval(self, value: Any) -> Any:
        """Return Numba's type for an argument."""
        # Numba would build a record's type anew for each kernel, which is slow for large records.
        if isinstance(value, np.record):
            return type_of_dtype(value.dtype)
        return super().typeof_pyval(value)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the kernel by name, for a user's strategy that calls it in another process."""
        name = f"{self.py_func.__module__}:{self.py_func.__name__}"
        return _unpickle_kernel, (name, (*self._options.items(),))


@functools.cache
def _unpickle_kernel(name: str, options: tuple[tuple[str, bool], ...]) -> Kernel:
    """Return the kernel for the function that is named as MODULE:NAME."""
    function = pkgutil.resolve_name(name)
    return function if isinstance(function, Kernel) else Kernel(function, **dict(options))


def kernel(function: Function) -> Function:
    """Compile a function when it is first called, and leave it to LLVM whether to inline it."""
    # Unless told, Numba takes this option over from whichever caller is compiled first.
    return cast(Function, Kernel(function, forceinline=False))


def inlined(function: Function) -> Function:
    """Make a kernel that is always inlined, where a call would cost as much as the work."""
    return cast(Function, Kernel(function, forceinline=True))


def noinline(function: Function) -> Function:
    """Make a kernel that is never inlined, so that it takes no registers from the usual path."""
    function.is_noinline = True  # type: ignore[attr-defined]
    return kernel(function)


def threaded(function: Function) -> Function:
    """Make a kernel that releases the GIL, so that other threads can run beside it."""
    return cast(Function, Kernel(function, nogil=True, forceinline=False))


class _FirstCompile(event.Listener):  # type: ignore[misc]
    """This listener calls `notify` once, when Numba first starts to compile a kernel."""

    def __init__(self, notify: Callable[[], None]) -> None:
        self._notify: Callable[[], None] | None = notify

    def on_start(self, started: Any) -> None:
        if self._notify and isinstance(started.data["dispatcher"], _Dispatcher):
            self._notify()
            self._notify = None

    def on_end(self, ended: Any) -> None:
        pass


def on_first_compile(notify: Callable[[], None]) -> AbstractContextManager[None]:
    """Return a context in which `notify` is called once if a kernel is not in the cache."""
    listening = event.install_listener("numba:compile", _FirstCompile(notify))
    return cast(AbstractContextManager[None], listening)
