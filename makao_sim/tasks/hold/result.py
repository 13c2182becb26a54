"""The result of `hold`, field for field as in result.json. docs/results.md describes each."""

from typing import Annotated, Literal, Self

import msgspec
from msgspec import Meta

from makao_sim.play.stats.estimates import Estimate
from makao_sim.play.stats.verdicts import Verdict
from makao_sim.players.narrowing import Way
from makao_sim.tasks.result import (
    NOT_EMPTY,
    Count,
    Effect,
    Judged,
    Players,
    PointsChange,
    Positive,
    Result,
    check_grid,
)

PureWay = Literal["keeping", "passing"]


class Habit(Effect, kw_only=True):
    way: Way


class BluffPoint(msgspec.Struct, kw_only=True):
    players: Players
    rate: float
    value: Estimate


class Situation(Judged, kw_only=True):
    when: str
    hold: str
    way: PureWay
    share: float  # of games in which it arises
    per_game: float
    confirmed: bool


class Split(Judged, kw_only=True):
    """`value` is the part that comes from misleading the reader."""

    name: str
    label: str
    total: Estimate
    card: Estimate
    meaningful: bool


class PassRate(msgspec.Struct, kw_only=True):
    players: Players
    when: str
    rate: Estimate


class SheetRule(Judged, kw_only=True):
    """`value` is what it adds to the rules before it."""

    rule: str
    so_far: Estimate


class Gap(msgspec.Struct, kw_only=True):
    name: str  # of the player with the cheat sheet
    opponents: str
    hand_written: Estimate
    cheat_sheet: Estimate
    expert: Estimate
    closed: Estimate | None


class CheatSheet(msgspec.Struct, kw_only=True):
    name: str
    rules: Annotated[list[SheetRule], NOT_EMPTY]
    hand_written: str
    gaps: list[Gap]


class Answers(msgspec.Struct, kw_only=True):
    when: str
    bluff: str
    expert: str
    cheat_sheet: str
    points: str | None = None


class Level(msgspec.Struct, kw_only=True):
    """What keeping and passing add to `win_rate`, for one kind of player."""

    level: Literal["casual", "careful", "strong"]
    strategy: str
    players: Players
    opponents: str
    games: Positive
    win_rate: Estimate
    keeping: Estimate | None = None
    passing: Estimate | None = None
    keeping_verdict: Verdict | None = None
    passing_verdict: Verdict | None = None
    keeping_points: PointsChange | None = None


class Example(msgspec.Struct, kw_only=True):
    """A position of a real game, in which a step changed the move."""

    hand: list[str]
    top: str
    facts: list[str]
    move: str
    instead_of: str


class Plan(msgspec.Struct, kw_only=True):
    players: Players
    name: str
    steps: list[str]
    otherwise: str  # how the baseline plays
    note: str
    baseline: str
    opponents: str
    games: Positive
    win_rate: Estimate
    baseline_win_rate: Estimate
    master_win_rate: Estimate
    points_change: PointsChange | None = None  # from its baseline's, under rules with points
    # Only in a full result. The first two are by step.
    step_gains: list[Estimate] = []
    examples: list[Example | None] = []
    cheat_sheet_win_rate: Estimate | None = None

    def __post_init__(self) -> None:
        if {len(self.step_gains), len(self.examples)} not in ({0}, {len(self.steps)}):
            raise ValueError("there must be a gain and an example for each step")


class ShortAnswer(Result, kw_only=True, tag="short-answer"):
    """All that `hold` prints by default, and never stored alone. The first release had none."""

    summary: Annotated[list[str], Meta(max_length=3)] = msgspec.field(default_factory=list)
    levels: list[Level] = msgspec.field(default_factory=list)
    plans: list[Plan] = msgspec.field(default_factory=list)
    kept: str | None = None  # the cards of the levels' keeping, as `+keep=` takes them
    games: Count

    def __post_init__(self) -> None:
        check_grid(self.levels, "level")
        if bool(self.levels) != bool(self.plans) or (self.levels and not self.summary):
            raise ValueError("levels and plans come together, and with a summary")


class HoldResult(ShortAnswer, kw_only=True, tag="hold"):
    verdict: str
    answers: Answers
    base: str
    holds: Annotated[list[Habit], NOT_EMPTY]
    bluff_curve: list[BluffPoint]
    situations: list[Situation]
    reader: str
    reading: list[Judged]
    splits: list[Split]
    right_to_pass: list[Judged]
    expert_passes: list[PassRate]
    cheat_sheet: CheatSheet

    def __post_init__(self) -> None:
        super().__post_init__()
        check_grid(self.holds, "opponents", "label")
        check_grid(self.bluff_curve, "rate")
        check_grid(self.reading)
        check_grid(self.right_to_pass)

    def ending_with(self, caveat: str) -> Self:
        return msgspec.structs.replace(super().ending_with(caveat), verdict=self.verdict + caveat)
