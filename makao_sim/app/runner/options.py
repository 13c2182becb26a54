"""The options that change no figure. `--help` imports this, so the rest is imported when needed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from makao_sim.common.errors import InputError


@dataclass(frozen=True)
class RunOptions:
    jobs: int | None = None
    out: Path | None = None
    force: bool = False
    resume: bool | None = None  # None if the question has no such option
    scheduler: Any = None  # an address, or a Dask client or cluster

    def seed(self, given: int | None) -> int | None:
        """Interrupted work goes on with its own."""
        if self.resume and not self.out:
            raise InputError("--resume needs the --out folder of the run that was interrupted.")
        if given is not None or not (self.resume and self.out):
            return given
        from makao_sim.report.storage.resuming import stored_seed

        return stored_seed(self.out)

    @property
    def rules_format(self) -> int:
        """Interrupted work goes on under the presets that it began with."""
        from makao_sim.game.rules.presets import RULES_FORMAT

        if not (self.resume and self.out):
            return RULES_FORMAT
        from makao_sim.report.storage.resuming import stored_rules_format

        return stored_rules_format(self.out)
