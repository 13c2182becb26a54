"""The folder of one result: which files are ours, and when they may be replaced."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from makao_sim.common.atomic import remove_drafts, write_files
from makao_sim.common.errors import InputError
from makao_sim.common.words import listed
from makao_sim.report.storage.results import RESULT_FILE, read_result, to_json
from makao_sim.report.storage.writing import cannot_write, locked
from makao_sim.tasks.result import Result

WORK_FOLDER = ".makao-sim"  # Holds the lock and any checkpoint, and goes when it has neither.
LOCK_FILE = "lock"
_NO_FIGURES = (
    *("timing", "version", "reproduce", "warnings"),
    *("finding", "verdict", "answers", "summary"),
)


def _figures(result: Result) -> Any:
    """Without the words and hashes that a later release may put differently."""
    fields = msgspec.to_builtins(result)
    files = [source.sha256 for source in result.sources if source.sha256]
    return fields | dict.fromkeys(_NO_FIGURES) | {"sources": files}


def _has_all_of(result: Result, old: Result) -> bool:
    """A later release may add fields, and play more games for them."""
    then, now = _figures(old), _figures(result)
    added = [key for key, value in then.items() if value in ([], None) and value != now.get(key)]
    ignored = dict.fromkeys([*added, "games"] if added else [])
    return bool(then | ignored == now | ignored)


def stored_in(folder: Path) -> Result | None:
    try:
        return read_result(folder / RESULT_FILE)
    except InputError:
        return None


@dataclass(frozen=True)
class ResultFolder:
    """Whoever writes to it holds its lock."""

    path: Path
    file_names: Callable[[type[Result]], list[str]]  # all that a kind of result may write

    @property
    def work(self) -> Path:
        return self.path / WORK_FOLDER

    def _check_names(self, kind: type[Result]) -> None:
        nearest = Path(next(filter(os.path.lexists, (self.path, *self.path.absolute().parents))))
        if not nearest.is_dir():
            raise InputError(f"{nearest} is not a folder. Choose another folder.")
        for name in self.file_names(kind) if nearest == self.path else ():
            if (path := nearest / name).is_dir():
                raise InputError(f"{path} is a folder. Move it, or choose another folder.")

    @contextlib.contextmanager
    def locked(self, kind: type[Result]) -> Iterator[None]:
        self._check_names(kind)
        try:
            with locked(self.path, self.work / LOCK_FILE):
                yield
        finally:
            with contextlib.suppress(OSError):
                self.work.rmdir()  # It may be left from a run that was interrupted.

    def refuse_to_replace(self, kind: type[Result], is_same: Callable[[Result], bool]) -> None:
        """Unless nothing would be lost."""
        present = [name for name in self.file_names(kind) if os.path.lexists(self.path / name)]
        stored = stored_in(self.path)
        if present and not (stored and is_same(stored)):
            what = f"a different result, from `{stored.reproduce}`" if stored else listed(present)
            raise InputError(
                f"{self.path} already holds {what}. Choose another folder, or replace it with "
                "--force."
            )

    def write(self, files: Mapping[str, bytes | None]) -> None:
        try:
            for name in files:
                remove_drafts(self.path / name)
            write_files({self.path / name: content for name, content in files.items()})
        except OSError as error:
            raise cannot_write(self.path, error) from None

    def save(self, result: Result, files: Mapping[str, bytes], force: bool) -> None:
        if not force:
            self.refuse_to_replace(type(result), lambda old: _has_all_of(result, old))
        replaced = stored_in(self.path)
        names = self.file_names(type(replaced)) if replaced else ()
        # A drawing of the result that is replaced would pass for one of this.
        stale = dict.fromkeys(name for name in names if name.endswith((".png", ".csv")))
        self.write({**stale, **files, RESULT_FILE: to_json(result).encode()})

    def remove(self, result: Result) -> None:
        self.write(dict.fromkeys(self.file_names(type(result))))
