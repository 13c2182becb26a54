"""The kinds of study: the keys that each takes, and the task that it becomes."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from makao_sim.game.rules.presets import DEFAULT_RULES
from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.execution.budget import new_budget
from makao_sim.play.lineup import StandIn, new_line_up
from makao_sim.players.learned.players import MASTER
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.tasks.hold.task import HoldTask, new_question
from makao_sim.tasks.planner import Planner, opponents_named, table_sizes
from makao_sim.tasks.run.task import RunTask
from makao_sim.tasks.studies.changes import ChangesTask, OpeningCardsTask
from makao_sim.tasks.studies.hoarding import HoardingTask
from makao_sim.tasks.studies.luck import LuckTask
from makao_sim.tasks.studies.seats import SeatsTask
from makao_sim.tasks.sweep.axis import new_axis
from makao_sim.tasks.sweep.result import Ask, RuleSet
from makao_sim.tasks.sweep.task import SweepTask
from makao_sim.tasks.task import Task
from makao_sim.tasks.tournament import TournamentTask

DEFAULT_STRATEGY = "reader+keep-wilds"
DEFAULT_GAMES = 100_000
HOARDING_GAMES = 2000
DEFAULT_SIZES = (2, 4)
COMMON_KEYS = ("format", "kind", "title", "seed", "rules", "set", "games", "precision")


@dataclass(frozen=True)
class Study:
    """The keys of a file, each checked on its own."""

    kind: str
    seed: int
    title: str | None = None
    rules: Rules = DEFAULT_RULES
    games: int | None = None
    precision: float | None = None
    players: list[int] = field(default_factory=list)
    strategy: str | None = None
    strategies: list[str] = field(default_factory=list)
    opponents: list[str] = field(default_factory=list)
    changes: dict[str, str] = field(default_factory=dict)
    thorough: bool = False
    ask: Ask | None = None
    over: list[RuleSet] = field(default_factory=list)

    @property
    def size(self) -> int | None:
        return self.players[0] if self.players else None

    @property
    def sizes(self) -> list[int]:
        return table_sizes(self.players or filter(self.rules.can_seat, DEFAULT_SIZES))

    @property
    def focus(self) -> Entry:
        return parse_entries([self.strategy or DEFAULT_STRATEGY])[0]

    @property
    def others(self) -> list[Entry]:
        return opponents_named(self.opponents) or [self.focus]

    @property
    def planner(self) -> Planner:
        return Planner(self.rules, self.seed, new_budget(self.games, self.precision, DEFAULT_GAMES))


def _run(study: Study) -> RunTask:
    line_up = new_line_up(study.strategies, study.size, study.seed, study.rules)
    return RunTask(line_up, new_budget(study.games, study.precision))


def _tournament(study: Study) -> TournamentTask:
    budget = study.games, study.precision
    return TournamentTask(study.strategies, study.size or 2, *budget, study.seed, study.rules)


def _hold(study: Study) -> HoldTask:
    table = study.strategy, study.opponents, study.players
    budget = study.games, study.precision, study.thorough
    return HoldTask(new_question(*table, *budget, study.seed, study.rules))


def _sweep(study: Study) -> SweepTask:
    table = study.strategies, study.opponents, study.players
    budget = study.games, study.precision
    return SweepTask(
        new_axis(study.over, study.rules), study.rules, study.ask, *table, *budget, study.seed
    )


def _changes(study: Study) -> ChangesTask:
    changes = {label: StandIn(parse_entries([name])[0]) for label, name in study.changes.items()}
    return ChangesTask(study.planner, StandIn(study.focus), changes, study.others[0], study.sizes)


def _hoarding(study: Study) -> HoardingTask:
    games = None if study.precision else study.games or HOARDING_GAMES
    study = dataclasses.replace(study, strategy=study.strategy or MASTER.name, games=games)
    return HoardingTask(study.planner, study.focus, study.others, study.sizes, study.over)


@dataclass(frozen=True)
class Kind:
    task: Callable[[Study], Task[Any]]
    keys: tuple[str, ...]
    single: tuple[str, ...] = ()  # keys that take one value here, and a list elsewhere
    required: tuple[str, ...] = ()


_ONE_AMONG_OTHERS = ("strategy", "opponents", "players")
KINDS = {
    "run": Kind(_run, ("strategies", "players"), single=("players",)),
    "tournament": Kind(_tournament, ("strategies", "players"), single=("players",)),
    "hold": Kind(_hold, (*_ONE_AMONG_OTHERS, "thorough")),
    "sweep": Kind(
        _sweep, ("ask", "over", "strategies", "opponents", "players"), ("opponents",), ("over",)
    ),
    "changes": Kind(_changes, (*_ONE_AMONG_OTHERS, "changes"), ("opponents",), ("changes",)),
    "opening-cards": Kind(
        lambda s: OpeningCardsTask(s.planner, s.focus, s.others[0], s.sizes),
        _ONE_AMONG_OTHERS,
        single=("opponents",),
    ),
    "seats": Kind(lambda s: SeatsTask(s.planner, s.focus, s.sizes), ("strategy", "players")),
    "luck": Kind(
        lambda s: LuckTask(s.planner, s.focus, s.others, s.sizes),
        _ONE_AMONG_OTHERS,
        required=("opponents",),
    ),
    "hoarding": Kind(_hoarding, (*_ONE_AMONG_OTHERS, "over")),
}
