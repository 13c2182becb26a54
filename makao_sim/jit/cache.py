"""This module keeps compiled kernels on disk between runs.

Numba's own cache misses a change in another file than the function's, and would run stale code.
Here a kernel is stored under a fingerprint of its bytecode, the globals that it names and the
kernels that it calls. Docstrings, comments and line numbers do not count, so a change of wording
compiles nothing. Each version of makao-sim, and of the sources in jit/, has its own folder.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
import platformdirs
from numba import extending, types
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult, compile_result
from numba.core.serialize import dumps

from makao_sim.common.files import write_files
from makao_sim.jit.compiler import HelperLibrary
from makao_sim.jit.hooks import require
from makao_sim.jit.records import Record, dtype_of
from makao_sim.version import __version__

require(extending, "_Intrinsic")
require(extending._Intrinsic, "_defn")
require(NullCache, "load_overload", "save_overload")
require(CompileResult, "_reduce", "_rebuild")

CACHE_VARIABLE = "MAKAO_SIM_CACHE"
PACKAGE = Path(__file__).parent.parent
FOLDER_PREFIX = "kernels-"
FOLDERS_KEPT = 4
# A folder that was used this recently may belong to a run that is still compiling.
PRUNE_AFTER_SECONDS = 24 * 60 * 60
_DIGEST_BYTES = 32
_CONSTANTS = (int, float, str, bytes, range, slice, np.generic, np.dtype, types.Type, type(None))


def _is_hashed(module: str) -> bool:
    """Return whether fingerprints cover this module's code. The folder's name covers jit/."""
    return module.startswith("makao_sim.") and not module.startswith(f"{__package__}.")


def _named_by(code: CodeType, scope: dict[str, Any]) -> Iterator[Any]:
    """Yield the bytecode, the constants and the globals of some code and the code inside it."""
    yield from (code.co_code, code.co_exceptiontable, code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _named_by(constant, scope)
        else:
            yield constant
    for value in map(scope.get, code.co_names):
        yield value
        if isinstance(value, ModuleType) and value.__name__.startswith("makao_sim."):
            yield from map(vars(value).get, code.co_names)


def _used_by(function: FunctionType) -> Iterator[Any]:
    """Yield the values in a function's closure and, if it is ours, its code and all it names."""
    yield from (cell.cell_contents for cell in function.__closure__ or ())
    if _is_hashed(function.__module__):
        yield function.__defaults__
        for value in _named_by(function.__code__, function.__globals__):
            yield None if value is function.__doc__ else value


def _describe(value: Any) -> tuple[str, list[Any]]:
    """Return the text that stands for a value in a fingerprint, and the values it leads to."""
    if isinstance(value, _CONSTANTS):
        return repr(value), []
    if isinstance(value, tuple):
        return f"tuple of {getattr(value, '_fields', len(value))}", [*value]
    if isinstance(value, frozenset):
        return repr(sorted(value)), []
    if isinstance(value, np.ndarray):
        return f"array of {value.dtype} {value.shape}", [value.tobytes()]
    if extending.is_jitted(value):
        return repr(sorted(value.targetoptions.items())), [value.py_func]
    if isinstance(value, extending._Intrinsic):
        return "intrinsic", [value._defn]
    if isinstance(value, FunctionType):
        return f"{value.__module__}.{value.__qualname__} {[*vars(value)]}", [*_used_by(value)]
    if isinstance(value, type) and issubclass(value, Record):
        return repr(dtype_of(value)), []
    name = getattr(value, "__name__", type(value).__name__)
    return f"{name} {getattr(value, '_fields', ())}", []


def kernel_fingerprint(kernel: Any) -> str:
    """Return a hash of all that a kernel's machine code depends on."""
    digest, queue, seen = hashlib.sha256(), [kernel], dict[int, int]()
    for value in queue:
        # Only functions can lead back to themselves. Equal constants may or may not be one object.
        if callable(value):
            if id(value) in seen:
                digest.update(b"again %d\0" % seen[id(value)])
                continue
            seen[id(value)] = len(seen)
        description, parts = _describe(value)
        digest.update(description.encode() + b"\0")
        queue += parts
    return digest.hexdigest()


def _sha256(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def source_digest(package: Path) -> str:
    """Return a short hash of all Python files under a folder, whatever their line endings."""
    digest = hashlib.sha256()
    for source in sorted(package.rglob("*.py")):
        digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


@functools.cache
def own_digest() -> str:
    """Return a hash of all of makao-sim's source, which a cluster's workers must share."""
    return source_digest(PACKAGE)


def prune(root: Path) -> None:
    """Delete the cache folders under `root` that are neither among the newest nor used lately."""
    last_used = {folder: folder.stat().st_mtime for folder in root.glob(f"{FOLDER_PREFIX}*")}
    newest_first = sorted(last_used, key=last_used.__getitem__, reverse=True)
    for folder in newest_first[FOLDERS_KEPT:]:
        if time.time() - last_used[folder] > PRUNE_AFTER_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


@functools.cache
def cache_folder() -> Path | None:
    """Create and return the folder for compiled kernels, or None if it cannot be written."""
    root = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("makao-sim"))
    folder = root / f"{FOLDER_PREFIX}{__version__}-{source_digest(PACKAGE / 'jit')}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Not tempfile, which on Windows tries one name after another where it may not write.
        (folder / "used").write_bytes(b"")
        os.utime(folder)
        prune(root)
    except OSError:
        return None
    return folder


class KernelFiles:
    """This stores the compiled forms of one kernel, each in a file with a checksum.

    Two processes that compile at once can cross Numba's index and its numbered files. Here a
    file's name is a hash of its key, so there is nothing to agree on.
    """

    def __init__(self, folder: Path, function: str) -> None:
        self._folder, self._function = folder, function

    def _path(self, key: object) -> Path:
        """Return the file that holds what is stored under this key."""
        return self._folder / f"{self._function}-{_sha256(repr(key).encode()).hex()[:32]}"

    def load(self, key: object) -> bytes | None:
        """Return what is stored under this key, or None if its file is missing or damaged."""
        try:
            stored = self._path(key).read_bytes()
        except OSError:
            return None
        checksum, content = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
        return content if _sha256(content) == checksum else None

    def save(self, key: object, content: bytes) -> None:
        """Store `content` under this key, if the file can be written."""
        with contextlib.suppress(OSError):  # A full disk only costs the next run its time.
            write_files({self._path(key): _sha256(content) + content}, durably=False)


class MachineCodeCache(NullCache):  # type: ignore[misc]
    """This is the cache through which Numba loads and saves a kernel's machine code.

    Unlike Numba's own, it does not import the whole compiler just to load finished code.
    """

    def __init__(self, kernel: Any, folder: Path) -> None:
        function, self._kernel = kernel.py_func, kernel
        name = f"{function.__module__}.{function.__qualname__}.{type(kernel).__name__}"
        self._files = KernelFiles(folder, name)

    @functools.cached_property
    def _fingerprint(self) -> str:
        """Hash the kernel on first use, since those that it calls may be defined after it."""
        return kernel_fingerprint(self._kernel)

    def _key(self, signature: Any, codegen: Any) -> object:
        """Return the key of the kernel for these types, this processor and these versions."""
        versions = numba.__version__, sys.version_info[:2]
        target = codegen.magic_tuple(), numba.config.BOUNDSCHECK
        return self._fingerprint, [*map(str, signature)], target, versions

    def _to_stored(self, compiled: Any) -> Any:
        """Return the parts of a compiled kernel that are pickled."""
        return compiled._reduce()

    def _from_stored(self, context: Any, *stored: Any) -> Any:
        """Rebuild a compiled kernel from what `_to_stored` gave."""
        return CompileResult._rebuild(context, *stored)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Return the kernel as compiled for this signature, or None if it is not stored."""
        stored = self._files.load(self._key(signature, context.codegen()))
        return stored and self._from_stored(context, *pickle.loads(stored))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Store the kernel as compiled for this signature."""
        assert not compiled.library.has_dynamic_globals
        self._files.save(self._key(signature, compiled.codegen), dumps(self._to_stored(compiled)))


class HelperCache(MachineCodeCache):
    """This is the cache for a kernel that other kernels call, which is stored as LLVM bitcode."""

    def _to_stored(self, compiled: Any) -> Any:
        compiled.fndesc.typemap = compiled.fndesc.calltypes = None
        return compiled.library.parts, compiled.fndesc, compiled.environment, compiled.signature

    def _from_stored(self, context: Any, *stored: Any) -> Any:
        parts, description, environment, signature = stored
        library = HelperLibrary(context.codegen(), description.qualname)
        library.load_parts(parts)
        return compile_result(
            target_context=context,
            library=library,
            entry_point=context.get_executable(library, description, environment),
            fndesc=description,
            signature=signature,
            objectmode=False,
        )
