"""This module works out a table's plan with `hold`, and stores it.

The short answer is played first, and the details only on request, each into a folder of its own.
The study runs in a process of its own, which gives way to a game and can be ended at any point.
"""

import contextlib
import hashlib
import multiprocessing
import os
import signal
from collections.abc import Iterator
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import msgspec
import psutil

from makao_sim.agents.specs import parse_strategies
from makao_sim.coach.folder import Stamp, stamp_of
from makao_sim.coach.table import SEED, TableChoice
from makao_sim.common.errors import InputError, OutsideError
from makao_sim.engine.rules.presets import DEFAULT_RULES, differences
from makao_sim.report.result import RESULT_FILE, StudyResult
from makao_sim.runner.feedback import OnProgress
from makao_sim.runner.options import RunOptions
from makao_sim.runner.running import run_study
from makao_sim.storage.folder import stored_in
from makao_sim.storage.resuming import has_progress
from makao_sim.studies.base.request import Request, read_spec
from makao_sim.studies.hold.result import HOLD_FORMAT, HoldResult, Plan
from makao_sim.studies.hold.study import Hold

HOLD_OPTIONS = {"seed": SEED}
USUAL_GAMES, USUAL_GAMES_WITH_DETAILS = 6_000_000, 10_000_000
_PROCESSES = multiprocessing.get_context("spawn")  # A fork would copy the server's locks.
_LOW_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


class _Counting:
    """This `Feedback` of the run shares its counts of games with the server, and shows nothing."""

    def __init__(self, counts: Any) -> None:
        self._counts = counts

    def _count(self, played: int, expected: int) -> None:
        """Share the counts of games, and end this process if the server is gone."""
        self._counts[:] = played, expected
        if (server := multiprocessing.parent_process()) and not server.is_alive():
            os._exit(1)

    @contextlib.contextmanager
    def playing(self) -> Iterator[OnProgress]:
        yield self._count

    def warn(self, *warnings: str) -> None:
        """Ignore the warnings, since they are on the page."""

    note = warn

    def saved(self, out: Path, result: StudyResult) -> None:
        """Do nothing, since the server finds the result in its folder."""

    def show(self, result: StudyResult) -> None:
        """Do nothing, since a part of a result is not shown."""


def _hold(request: Request, folder: Path, counts: Any, errors: Connection) -> None:
    """Run or resume `hold` in the folder, as the child process. Any error is sent to `errors`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to act on.
    psutil.Process().nice(_LOW_PRIORITY)
    spec = read_spec(request)
    assert isinstance(spec, Hold)
    spec.wanted = "whole"  # The coach teaches the further steps too.
    try:
        with contextlib.suppress(InputError):  # It may have been begun by another version.
            if has_progress(folder):
                run_study(spec, RunOptions(out=folder, resume=True), _Counting(counts))
                return
        run_study(spec, RunOptions(out=folder, force=True), _Counting(counts))
    except (InputError, OutsideError) as error:
        errors.send(str(error))


class PlanJob:
    """A plan job is the process that runs `hold` for one table. It starts when it is made."""

    def __init__(self, table: TableChoice, folder: Path, is_brief: bool) -> None:
        self.table, self.is_brief, self._counts = table, is_brief, _PROCESSES.RawArray("q", 2)
        self._errors, sender = _PROCESSES.Pipe(duplex=False)
        request = Request("hold", msgspec.structs.asdict(table) | HOLD_OPTIONS, is_brief=is_brief)
        self._process: BaseProcess = _PROCESSES.Process(
            target=_hold, args=(request, folder, self._counts, sender), daemon=True
        )
        self._process.start()
        self._error = ""

    @property
    def goes_on(self) -> bool:
        """Say whether the process is still running."""
        return self._process.is_alive()

    @property
    def games(self) -> tuple[int, int]:
        """Return the games played and expected. The search plans only a round at a time."""
        usual = USUAL_GAMES if self.is_brief else USUAL_GAMES_WITH_DETAILS
        return self._counts[0], max(self._counts[1], usual)

    @property
    def error(self) -> str:
        """Say why it failed, if it did."""
        with contextlib.suppress(EOFError, OSError):
            self._error = self._errors.recv() if self._errors.poll() else self._error
        crash = "The work ended unexpectedly. The terminal may say why."
        return self._error or (crash if self._process.exitcode else "")

    def cancel(self) -> None:
        """Kill the process. What it has saved can be resumed."""
        self._process.kill()
        self._process.join()


def _usable_in(folder: Path) -> HoldResult | None:
    """Read the stored answer, unless it is damaged or has a plan that nobody could follow."""
    if not isinstance(stored := stored_in(folder), HoldResult):
        return None
    try:
        for plan in stored.plans:
            for number, stage in enumerate(plan.stages, 1):
                habits = {term.label for _, term in parse_strategies([stage.strategy])[0].modifiers}
                if habits != {each.habit for each in plan.stages[:number]}:
                    return None
    except InputError:
        return None
    return stored


class PlanStore:
    """This store keeps each table's result of `hold`, and runs at most one job for another."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._read = folder, dict[Path, tuple[Stamp, HoldResult | None]]()
        self._work: PlanJob | None = None

    def folder_of(self, table: TableChoice, is_brief: bool = False) -> Path:
        """Return the folder of a table's result, which is named by a hash of what it rests on."""
        rests_on = [differences(table.rules, DEFAULT_RULES), table.players, table.goal]
        rests_on.append(HOLD_FORMAT)  # A result of an earlier format is then left as it is.
        rests_on += ["brief"] if is_brief else []
        return self._folder / hashlib.sha256(msgspec.json.encode(rests_on)).hexdigest()[:12]

    def _result_in(self, folder: Path) -> HoldResult | None:
        stamp = stamp_of(folder / RESULT_FILE)
        if folder not in self._read or self._read[folder][0] != stamp:
            self._read[folder] = stamp, _usable_in(folder)
        return self._read[folder][1]

    def detailed(self, table: TableChoice) -> HoldResult | None:
        """Return the table's stored result with the details, if it has one that can be used."""
        return self._result_in(self.folder_of(table))

    def result(self, table: TableChoice) -> HoldResult | None:
        """Return the table's stored result, with the details or else without, if it has one."""
        return self.detailed(table) or self._result_in(self.folder_of(table, is_brief=True))

    def plan(self, table: TableChoice) -> Plan | None:
        """Return the table's first plan that has any steps, if there is one."""
        plans = result.plans if (result := self.result(table)) else []
        return next((plan for plan in plans if plan.steps), None)

    def work_on(self, table: TableChoice) -> PlanJob | None:
        """Return the latest job if it is for this table, whether or not it still runs."""
        work = self._work
        return work if work and self.folder_of(work.table) == self.folder_of(table) else None

    def start(self, table: TableChoice, is_brief: bool = True) -> None:
        """Start a job for this table in place of any other, unless it is done or under way."""
        work, is_done = self.work_on(table), (self.result if is_brief else self.detailed)(table)
        if not (is_done or (work and work.goes_on and work.is_brief == is_brief)):
            self.cancel()
            self._work = PlanJob(table, self.folder_of(table, is_brief), is_brief)

    def cancel(self) -> None:
        """Stop the job, if there is one."""
        work, self._work = self._work, None
        if work:
            work.cancel()
