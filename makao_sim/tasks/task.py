"""A question, checked and ready to be answered: plan, play, summarise."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import msgspec

from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.execution.executor import Executor
from makao_sim.play.execution.measurement import CutOff
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.players.compatibility import unfamiliar_rules, unrepeatable
from makao_sim.players.naming import Entry
from makao_sim.players.users.fingerprint import fingerprint
from makao_sim.tasks.cutoffs import caveat, cut_off_warnings, worth_telling
from makao_sim.tasks.partial import partial_result
from makao_sim.tasks.result import RESULT_FORMAT, Header, Result, Source, Timing
from makao_sim.version import __version__

MOST_SENTENCES = 3  # in a finding

R = TypeVar("R", bound=Result)


class Task(ABC, Generic[R]):
    """Making one plays no game, and neither do its methods. `answer` does."""

    result_type: type[R]
    is_one_table = False  # whether all its games are those of one table, and its twins

    def __init__(self, reproduce: str, entries: Sequence[Entry], rules: Rules, seed: int) -> None:
        self.entries = entries
        self.header = Header(
            format=RESULT_FORMAT,
            command=str(self.result_type.__struct_config__.tag),
            version=__version__,
            seed=seed,
            reproduce=reproduce,
            warnings=self._warnings(entries, rules) + unrepeatable(entries),
            study=None,
            sources=[*{entry.name: source_of(entry) for entry in entries}.values()],
            rules=rules,
        )

    def note_the_code_of_functions(self) -> None:
        """So that a folder can tell when one from a notebook has been edited."""
        functions = {entry.name: entry.base for entry in self.entries if entry.is_function}
        for source in self.header["sources"]:
            if source.name in functions:
                source.code = fingerprint(functions[source.name])

    def _warnings(self, entries: Sequence[Entry], rules: Rules) -> list[str]:
        return unfamiliar_rules(entries, [rules])

    @abstractmethod
    def plan(self, tallies: Tallies) -> Sequence[Part[Any]]:
        """What is to be measured. It is asked again after each round of play, and may add parts
        that depend on the `tallies` so far."""

    @abstractmethod
    def summarise(self, tallies: Tallies) -> R:
        """A pure function of the tallies of the whole plan."""

    def summarise_so_far(self, tallies: Tallies, games_expected: int) -> Result | None:
        """After an interruption."""
        return partial_result(self.header, tallies, games_expected)

    def cut_offs_behind_the_finding(self, tallies: Tallies) -> list[CutOff]:
        """The warnings tell of all of them."""
        return tallies.cut_offs

    def briefly(self, sentences: Sequence[str], tallies: Tallies) -> str:
        """A finding, of as many of these as leave room for any word on games that were cut off."""
        room = MOST_SENTENCES - bool(worth_telling(self.cut_offs_behind_the_finding(tallies)))
        return " ".join([*filter(None, sentences)][:room])

    @property
    def rule_sets(self) -> dict[str, Rules]:
        """Any that it plays by besides those of its header, by their labels."""
        return {}

    def files(self, tallies: Tallies) -> dict[str, bytes]:
        """What it makes besides its result."""
        return {}


def source_of(entry: Entry) -> Source:
    return Source(entry.name, entry.description, entry.sha256, entry.code and entry.code.whole)


def _completed(result: R, task: Task[Any], executor: Executor, cut_offs: list[CutOff]) -> R:
    tallies = executor.tallies
    return msgspec.structs.replace(
        result.ending_with(caveat(cut_offs, task.is_one_table)),
        warnings=[*result.warnings, *tallies.substitutions, *cut_off_warnings(tallies.cut_offs)],
        timing=Timing(time.perf_counter() - executor.started, executor.workers.threads),
    )


def answer(task: Task[R], executor: Executor | None = None) -> R:
    executor, games_repeat = executor or Executor(), not unrepeatable(task.entries)
    tallies = Tallies()
    while parts := [part for part in task.plan(tallies) if part not in tallies]:
        executor.play(parts, games_repeat)
        tallies = executor.tallies
    cut_offs = task.cut_offs_behind_the_finding(tallies)
    return _completed(task.summarise(tallies), task, executor, cut_offs)


def answer_so_far(task: Task[Any], executor: Executor) -> Result | None:
    """After `answer` was interrupted."""
    result = task.summarise_so_far(executor.tallies, executor.games_expected)
    return result and _completed(result, task, executor, executor.tallies.cut_offs)
