"""A task's progress on disk: a NumPy archive for each of its parts, each replaced in one step."""

import hashlib
import io
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from makao_sim.common.atomic import write_files
from makao_sim.common.errors import InputError
from makao_sim.play.execution.measurement import Arrays, T, Tally, as_arrays, from_arrays

SAVE_SECONDS = 1.0
PART_SUFFIX = ".npz"


class Proof(NamedTuple):
    """Of how a part played: the hash of its tally after its first deals."""

    deals: int
    digest: str


def read_archive(path: Path) -> Arrays:
    content = path.read_bytes()
    # NumPy may stop reading a member before its end, where the checksum is tested.
    if damaged := zipfile.ZipFile(io.BytesIO(content)).testzip():
        raise zipfile.BadZipFile(damaged)
    return dict(np.load(io.BytesIO(content), allow_pickle=False))


@dataclass
class Checkpoint:
    folder: Path
    warn: Callable[[str], None]
    before_saving: Callable[[], None] = lambda: None
    older_part: Callable[[str], Arrays | None] = lambda key: None  # as an older format has it

    def __post_init__(self) -> None:
        self._unsaved: dict[str, tuple[Tally, Proof | None]] = {}
        self._saved_at, self._has_failed = time.monotonic(), False

    def path(self, key: str) -> Path:
        return self.folder / (hashlib.sha256(key.encode()).hexdigest()[:16] + PART_SUFFIX)

    def load(self, key: str, empty: T) -> tuple[T, Proof | None] | None:
        try:
            if not self.path(key).exists():
                older = self.older_part(key)
                return (from_arrays(older, empty), None) if older else None
            arrays = read_archive(self.path(key))
            if arrays["key"] != key:
                raise KeyError(key)
            proof = Proof(int(arrays["proof_deals"]), str(arrays["proof"]))
            return from_arrays(arrays, empty), proof if proof.deals else None
        except Exception:  # A damaged archive raises a dozen kinds.
            self.warn(f"The saved part '{key}' in {self.folder} is damaged, and is played again.")
            return None

    def other_behaviour(self, description: str) -> InputError:
        return InputError(
            f"{self.folder.parent} holds an interrupted run with other figures.\nThe first games "
            f"of {description} now go differently: a strategy or the rules have changed.\n"
            "Finish it with the makao-sim and the code that began it, or start afresh with --force "
            "and without --resume."
        )

    def note(self, key: str, tally: Tally, proof: Proof | None) -> None:
        self._unsaved[key] = tally, proof
        if time.monotonic() - self._saved_at >= SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        """Where that fails, play goes on: the last save stands, and the next may succeed."""
        try:
            for key, (tally, proof) in [*self._unsaved.items()]:
                deals, digest = proof or (0, "")
                fields: Any = {
                    **as_arrays(tally),
                    "key": key,
                    "proof_deals": deals,
                    "proof": digest,
                }
                np.savez(content := io.BytesIO(), **fields)
                self.before_saving()
                write_files({self.path(key): content.getvalue()})
                del self._unsaved[key]
        except OSError as error:
            if not self._has_failed:
                self.warn(f"Progress cannot be saved: {error.strerror}. Play goes on.")
            self._has_failed = True
        self._saved_at = time.monotonic()
