"""A document is a result made ready to show: text, tables and charts, for every form alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple, fields

from makao_sim.common.words import counted
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.rules.writing import label
from makao_sim.report.cells import Cell
from makao_sim.report.charts import Chart
from makao_sim.report.result import StudyResult
from makao_sim.report.scenes import Act, Html, Scene
from makao_sim.sim.stats.estimates import Estimate

ESTIMATE_SUFFIXES = ("", "_low", "_high")


@dataclass(frozen=True)
class Section:
    """A section is a titled table, which may have a chart."""

    key: str  # also the name of its plot
    title: str
    lead: str  # the text above the table
    columns: dict[str, list[Cell]]  # by heading
    chart: Chart | None = None
    note: str = ""  # the text below the table
    caption: str = ""  # under a chart that stands alone. By default it says what was played.

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*self.columns.values(), strict=True))


@dataclass(frozen=True)
class Data:
    """This is a tidy table for pandas and CSV. It needs `columns` only if it may have no rows."""

    rows: list[dict[str, Any]]
    columns: list[str] | None = None


class StepExample(NamedTuple):
    """In this position a step of a plan makes the player choose `move`, and not `instead_of`."""

    hand: list[str]
    top: str
    facts: list[str]  # what else the player sees, in words
    move: str
    instead_of: str


class Rung(NamedTuple):
    """A rung is a step of a plan, with the figure of a player who knows the steps up to it."""

    number: int  # 0 is the player without a plan.
    text: str
    figure: str
    why: str = ""
    example: StepExample | None = None


@dataclass(frozen=True)
class PlanSheet:
    """A sheet has the answer of `hold` and its plan, for one size of table."""

    players: int
    summary: list[str]
    title: str
    unit: str  # of the figures
    short: list[Rung]  # the rungs of the short plan
    further: list[Rung]  # the other rungs, which are folded away
    note: str  # what holds beside every step, and what the words of the short plan mean
    further_note: str
    tips: dict[str, str]  # by title
    tips_in_the_summary: list[str]  # the titles of those that a brief answer need not repeat
    commands: dict[str, str]  # by what they measure

    @property
    def further_title(self) -> str:
        return f"{counted(len(self.further), 'more step')}, if you want more"


@dataclass(frozen=True)
class Opening:
    """An opening is the short answer with which the document of `hold` begins."""

    sheets: list[PlanSheet]  # The one that leads comes first.
    caveat: str


class Frame(Struct, omit_defaults=True):
    """A frame shows one turn of a game on the card table, or the game's start or end."""

    step: int  # the index in the record of the turn's first move, or -1 for the deal
    turn: int
    scene: Scene
    acts: list[Act]  # those that led to the scene
    told: Html  # the turn in words
    chance: float | None = None  # of winning, after the turn
    # The rest is only for a turn that was judged.
    verdict: str = ""
    why: list[Html] = []
    made: list[str] = []  # the cards that were laid
    better: list[str] = []  # the cards of the best turn, if this one is a mistake
    at_best: float = 0  # the chance after the best turn
    is_costly: bool = False
    is_costliest: bool = False
    link: str = ""  # to a page on which the turn can be tried again


class Walkthrough(Struct):
    """A walkthrough is a reviewed game to step through."""

    graph_title: str
    frames: list[Frame]
    notes: list[str]  # what a reader should know of the players
    knows_all_hands: bool


@dataclass(frozen=True)
class Document:
    """A document has all that is shown of a result, apart from its finding and warnings."""

    question: str
    basis: str  # what was played
    sections: list[Section]
    data: dict[str, Data] = field(default_factory=dict)  # by the name of the CSV file
    answers: dict[str, str] = field(default_factory=dict)  # to further questions, after the finding
    opening: Opening | None = None  # in place of the finding, with all else folded below
    walkthrough: Walkthrough | None = None

    @property
    def charted(self) -> list[Section]:
        """Return the sections that have a chart."""
        return [section for section in self.sections if section.chart]


def spread(**estimates: Estimate) -> dict[str, float]:
    """Turn each estimate `x` into three columns of a row: `x`, `x_low` and `x_high`."""
    return {
        name + suffix: number
        for name, estimate in estimates.items()
        for suffix, number in zip(ESTIMATE_SUFFIXES, astuple(estimate), strict=True)
    }


def _columns(row: Struct, prefix: str = "") -> dict[str, Any]:
    """Flatten a struct into one row. The columns of a nested one get its name as a prefix."""
    columns: dict[str, Any] = {}
    for member in fields(row):
        name, value = prefix + member.name, getattr(row, member.name)
        if isinstance(value, Estimate):
            columns |= spread(**{name: value})
        elif isinstance(value, Struct):
            columns |= _columns(value, f"{name}_")
        elif isinstance(value, list):
            columns[name] = "; ".join(map(str, value))
        elif value is not None or member.required:
            columns[name] = value
    return columns


def flat(rows: Sequence[Struct]) -> Data:
    """Turn structs into a tidy table, with a column for each field and three for an estimate."""
    return Data([*map(_columns, rows)])


def basis(result: StudyResult, played: str, before_rules: str = "") -> str:
    """Say what a result rests on, as in "4,000 games, polish rules, seed 1"."""
    mark = "Partial: " if result.partial else ""
    return f"{mark}{played}, {before_rules}{label(result.rules)}, seed {result.seed}"


def the_end(rules: Rules) -> str:
    """Say when a game ends under these rules, as in "one player is left"."""
    return "the first player is out" if rules.end_at_first_out else "one player is left"
