"""What every result holds."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Self, TypedDict

import msgspec
from msgspec import Meta

from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.rules.settings import MAX_PLAYERS, MIN_PLAYERS
from makao_sim.play.stats.estimates import Estimate
from makao_sim.play.stats.verdicts import Verdict

RESULT_FORMAT = 1

Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Positive = Annotated[int, Meta(ge=1, le=2**63 - 1)]


Players = Annotated[int, Meta(ge=MIN_PLAYERS, le=MAX_PLAYERS)]
NOT_EMPTY = Meta(min_length=1)


class Source(msgspec.Struct, omit_defaults=True):
    """A strategy that took part."""

    name: str
    description: str
    sha256: str | None  # of the file that it came from
    code: str | None = None  # a hash of what that file imports, and of the values that it uses


class StudyFile(msgspec.Struct):
    file: str
    title: str | None
    settings: dict[str, Any]  # its keys, as they were understood


class Timing(msgspec.Struct, frozen=True):
    seconds: float
    jobs: int


class Header(TypedDict):
    """The fields of a result that are known before any game is played."""

    format: int
    command: str
    version: str
    seed: int
    reproduce: str
    warnings: list[str]
    study: StudyFile | None
    sources: list[Source]
    rules: Rules


class Result(msgspec.Struct, kw_only=True, tag_field="kind"):
    format: Positive
    command: str  # its kind, or else `experiment`
    version: str
    seed: Count
    reproduce: str
    partial: bool = False  # whether it was interrupted
    finding: str
    warnings: list[str]
    study: StudyFile | None
    sources: list[Source]
    rules: Rules
    timing: Timing = Timing(0, 0)

    @property
    def is_from_a_command(self) -> bool:
        """Or could be: no function from Python took part."""
        return self.reproduce.startswith("makao-sim")

    def ending_with(self, caveat: str) -> Self:
        return msgspec.structs.replace(self, finding=self.finding + caveat)


class Judged(msgspec.Struct, kw_only=True):
    players: Players
    value: Estimate
    adjusted_p: float
    verdict: Verdict


class PointsChange(msgspec.Struct, kw_only=True):
    """In the points left in the hand, so that one below zero pays."""

    value: Estimate
    adjusted_p: float
    verdict: Verdict
    baseline: Estimate


class Effect(Judged, kw_only=True):
    name: str
    label: str
    opponents: str
    games: Positive
    unfinished: Count
    baseline_win_rate: Estimate
    last_change: Estimate
    turns_change: Estimate
    points_change: PointsChange | None = None

    @property
    def points_disagree(self) -> bool:
        """Whether it clearly pays in wins or in points, and clearly costs in the other."""
        in_points = self.points_change and self.points_change.verdict
        return {self.verdict, in_points} == {"pays", "costs"}


def check_grid(rows: Sequence[Any], *fields: str) -> None:
    """A table's figures must be one for each combination of these fields, in the same order for
    each size of table."""
    keys = [tuple(getattr(row, field) for field in fields) for row in rows]
    by_size: dict[int, list[tuple[Any, ...]]] = {}
    for row, key in zip(rows, keys, strict=True):
        by_size.setdefault(row.players, []).append(key)
    whole = math.prod(len({*column}) for column in zip(*keys, strict=True))
    first = next(iter(by_size.values()), [])
    if any(own != first or not len({*own}) == len(own) == whole for own in by_size.values()):
        raise ValueError(f"there must be one figure for each {' and '.join(fields)} at each size")
