"""Where compiled code is kept between runs.

Numba misses a change in another file than the function's own and would run stale code. Here a
kernel is stored under its `fingerprint`, in a folder for this version and this compiler set-up.
"""

import contextlib
import functools
import hashlib
import os
import shutil
import time
from pathlib import Path

import platformdirs

from makao_sim.common.atomic import write_files
from makao_sim.version import __version__

CACHE_VARIABLE = "MAKAO_SIM_CACHE"
PACKAGE = Path(__file__).parent.parent
FOLDER_PREFIX = "kernels-"
FOLDERS_KEPT = 4
# A folder that was used this recently may belong to a run that is still compiling.
PRUNE_AFTER_SECONDS = 24 * 60 * 60
_DIGEST_BYTES = 32


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def source_digest(package: Path) -> str:
    digest = hashlib.sha256()
    for source in sorted(package.rglob("*.py")):
        digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


@functools.cache
def own_digest() -> str:
    """Of the whole package, which a cluster's workers must share."""
    return source_digest(PACKAGE)


def prune(root: Path) -> None:
    last_used = {folder: folder.stat().st_mtime for folder in root.glob(f"{FOLDER_PREFIX}*")}
    newest_first = sorted(last_used, key=last_used.__getitem__, reverse=True)
    for folder in newest_first[FOLDERS_KEPT:]:
        if time.time() - last_used[folder] > PRUNE_AFTER_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


@functools.cache
def cache_folder() -> Path | None:
    """None where it cannot be written."""
    root = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("makao-sim"))
    folder = root / f"{FOLDER_PREFIX}{__version__}-{source_digest(PACKAGE / 'native')}"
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
    """Takes the place of Numba's index and numbered files, which two processes that compile at once
    can cross. Here a file's name is a hash of what it holds, so there is nothing to agree on."""

    def __init__(self, folder: Path, function: str) -> None:
        self._folder, self._function = folder, function

    def _path(self, key: object) -> Path:
        return self._folder / f"{self._function}-{_digest(repr(key).encode()).hex()[:32]}"

    def load(self, key: object) -> bytes | None:
        """A file that is missing or damaged is compiled anew."""
        try:
            stored = self._path(key).read_bytes()
        except OSError:
            return None
        checksum, content = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
        return content if _digest(content) == checksum else None

    def save(self, key: object, content: bytes) -> None:
        with contextlib.suppress(OSError):  # A full disk only costs the next run its time.
            write_files({self._path(key): _digest(content) + content}, durably=False)
