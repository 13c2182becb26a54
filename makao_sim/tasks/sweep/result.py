"""The result of one question under several rule sets."""

from typing import Annotated, Literal

import msgspec

from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.stats.estimates import Estimate
from makao_sim.tasks.lengths import TableSize
from makao_sim.tasks.result import NOT_EMPTY, Count, Judged, Positive, Result, check_grid

Ask = Literal["holding", "wins", "length"]


class RuleSet(msgspec.Struct, omit_defaults=True):
    label: str
    rules: Rules
    parameters: dict[str, float] = {}  # that the strategies have there


class SweptGain(Judged, kw_only=True):
    """Over the twin, or over an even share."""

    rule_set: str
    name: str
    label: str
    games: Positive
    unfinished: Count


class SweptTable(TableSize, kw_only=True):
    rule_set: str
    seat_gap: Estimate  # between the best seat's win rate and the worst's


class SweepResult(Result, kw_only=True, tag="sweep"):
    ask: Ask
    setting: str | None  # where the rule sets differ in one number alone
    opponents: str
    games: Positive
    answers: dict[str, str]
    rule_sets: Annotated[list[RuleSet], NOT_EMPTY]
    gains: list[SweptGain]
    tables: list[SweptTable]
    parameter: str | None = None  # where that differs, and the rules do not

    def __post_init__(self) -> None:
        check_grid(self.gains, "rule_set", "name")
        check_grid(self.tables, "rule_set")
        rows: list[SweptGain | SweptTable] = [*self.gains, *self.tables]
        if [*dict.fromkeys(row.rule_set for row in rows)] != [e.label for e in self.rule_sets]:
            raise ValueError("the figures must be of the rule sets named")
        if self.setting and type(getattr(self.rules, self.setting, None)) not in (int, float):
            raise ValueError("setting must name a number among the rules")
        if self.parameter and any(self.parameter not in e.parameters for e in self.rule_sets):
            raise ValueError("each rule set must have a value of the parameter")
