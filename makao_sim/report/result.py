"""This module defines what every result holds, and the types that its fields share.

A study fills in the figures of its subclass, its view adds the words, and the runner the rest.
"""

import copy
import math
from collections.abc import Sequence
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta

from makao_sim.agents.plugins.fingerprint import strategy_fingerprint
from makao_sim.agents.specs import StrategySpec
from makao_sim.engine.rules.presets import DEFAULT_RULES
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.rules.settings import MAX_PLAYERS, MIN_PLAYERS
from makao_sim.sim.stats.estimates import Estimate
from makao_sim.sim.stats.verdicts import Verdict
from makao_sim.version import __version__

RESULT_FILE = "result.json"
RESULT_FORMAT = 1

Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Positive = Annotated[int, Meta(ge=1, le=2**63 - 1)]
Players = Annotated[int, Meta(ge=MIN_PLAYERS, le=MAX_PLAYERS)]
NOT_EMPTY = Meta(min_length=1)


class Source(msgspec.Struct, frozen=True, omit_defaults=True):
    """A source is a strategy that took part, with hashes that show whether its code has changed."""

    name: str
    description: str  # how it plays, in words
    sha256: str | None  # the hash of the file that it came from, or null
    # For a Python file, a hash of what it imports and of the values that it uses.
    code: str | None = None
    strategy: str | None = None  # what it plays, where `name` is a label

    def has_changed_to(self, now: "Source") -> bool:
        """Tell whether the strategy's file, or code that it uses, is different in `now`."""
        return self.sha256 != now.sha256 or self.code not in (None, now.code)


def source_of(strategy: StrategySpec) -> Source:
    """Describe a strategy for a result, with the hashes of its code."""
    code = strategy_fingerprint(strategy.base) if strategy.is_function else strategy.code
    spelling = strategy.spelling if strategy.label else None
    return Source(strategy.name, strategy.description, strategy.sha256, code, spelling)


class StudyFile(msgspec.Struct, frozen=True):
    """This is the study file that a result came from."""

    file: str  # its path
    title: str | None  # the title that it gives the report, or null
    settings: dict[str, Any]  # its keys, as they were understood


class Timing(msgspec.Struct, frozen=True):
    """Only these figures depend on the clock or on the number of threads."""

    seconds: float  # how long the run took, with any compiling
    jobs: int  # the number of threads


class StudyResult(msgspec.Struct, frozen=True, kw_only=True):
    """Every result has these keys. Rates are fractions, and each estimate has a 95% interval."""

    format: Positive = RESULT_FORMAT  # the version of this file's layout
    kind: str = ""  # the kind of study, which decides the other keys
    command: str = ""  # the same as `kind`, or `experiment` for a study file
    version: str = __version__  # the version of makao-sim that wrote it
    seed: Count = 0
    # The request, as the keywords of its function; null before 0.2.0.
    spec: dict[str, Any] | None = None
    reproduce: str = ""  # the command that repeats it
    partial: bool = False  # whether Ctrl-C cut it short. Such a result is never saved.
    finding: str = ""  # the answer in words, for most kinds in three short sentences at most
    caveat: str = ""  # the end of the finding, where many games were cut off
    # Sentences, such as that a setting does nothing or that many games were cut off.
    warnings: list[str] = []
    # Where over 1% of the games were cut off, the keys that differ if those are shared equally.
    if_shared: dict[str, Any] = {}
    study: StudyFile | None = None  # the study file that it came from, or null
    sources: list[Source] = []  # the strategies that took part
    rules: Rules = DEFAULT_RULES  # every setting, with `preset` and `name`
    timing: Timing = Timing(0, 0)
    files: dict[str, bytes] = {}  # Not in the JSON: the files that it made, such as a player.
    stored: dict[str, Any] = {}  # Not in the JSON: all that it was read from, even retired keys.

    @property
    def is_from_a_command(self) -> bool:
        """Tell whether a command can repeat it, since no Python function took part."""
        return self.reproduce.startswith("makao-sim")

    @property
    def reproduce_in_full(self) -> str:
        """Return what repeats all of its figures. Without --full, `hold` gives a shorter answer."""
        return self.reproduce + " --full" * self.reproduce.startswith("makao-sim hold")

    def with_cut_offs_shared(self) -> Self:
        """Return the result as it would be if the games that were cut off were shared equally."""
        return msgspec.convert(self.as_dict() | self.if_shared, type(self))

    def as_dict(self) -> dict[str, Any]:
        """Return the content of result.json. A result that was read gives just what was stored."""
        if self.stored:
            return copy.deepcopy(self.stored)
        fields = msgspec.to_builtins(msgspec.structs.replace(self, files={}))
        return {key: value for key, value in fields.items() if key not in ("files", "stored")}


class CountedResult(StudyResult, frozen=True, kw_only=True):
    """Most results also count the games that were played for them."""

    games: Count = 0  # all the games that were played


class Judged(msgspec.Struct, frozen=True, kw_only=True):
    """This is a gain at one size of table, with a verdict on it."""

    players: Players  # the size of the table
    value: Estimate  # the gain
    adjusted_p: float  # the p-value, corrected for the number of comparisons
    verdict: Verdict  # `pays`, `costs`, `negligible` or `undecided`


def check_grid(rows: Sequence[Any], *fields: str) -> None:
    """Raise `ValueError` unless each size has one row for each mix of `fields`, in one order."""
    keys = [tuple(getattr(row, field) for field in fields) for row in rows]
    by_size: dict[int, list[tuple[Any, ...]]] = {}
    for row, key in zip(rows, keys, strict=True):
        by_size.setdefault(row.players, []).append(key)
    combinations = math.prod(len({*column}) for column in zip(*keys, strict=True))
    first = next(iter(by_size.values()), [])
    is_complete = not rows or len({*first}) == len(first) == combinations
    if not is_complete or any(other != first for other in by_size.values()):
        raise ValueError(f"there must be one figure for each {' and '.join(fields)} at each size")
