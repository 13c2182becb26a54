"""Which habits pay, and what bluffing more often is worth."""

from collections.abc import Sequence
from typing import cast

import msgspec

from makao_sim.common.errors import InputError
from makao_sim.common.words import plain_number
from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.execution.steps import Steps
from makao_sim.play.stats.estimates import difference
from makao_sim.players.habits import may_pass
from makao_sim.players.modifiers import NO_PASS, STANDARD
from makao_sim.players.naming import Entry
from makao_sim.players.narrowing import WAYS, Way
from makao_sim.questions.core.comparison import Condition, compare
from makao_sim.questions.core.effects import effects
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.holding.advice import REPORTED_DEALS
from makao_sim.questions.holding.result import BluffPoint, Habit

BLUFF_RATES = (0.02, 0.05, 0.1, 0.2, 0.4)
_DRAWING, _STOPPING = ("bluff", "hoard-wilds", "wait-for-run"), ("stop-early", "keep-counter")


def check_base(base: Entry) -> Entry:
    if base.twin:
        raise InputError(
            f"Each hold is added to the base in turn, so name one without holds: {base.twin.name}, "
            f"not {base.name}."
        )
    if any(modifier is NO_PASS for modifier, _ in base.modifiers):
        raise InputError("With +no-pass no habit of passing could be tried. Leave it out.")
    return base


def holders_of(base: Entry, ways: Sequence[Way] = WAYS) -> list[Entry]:
    return [base.plus(hold.spelt_out) for way in ways for hold in STANDARD if hold.way == way]


def way_of(holder: Entry) -> Way:
    return cast(Way, holder.holds[0][0].way)


def _is_allowed(holder: Entry, rules: Rules) -> bool:
    name = holder.holds[0][0].name
    return not (name in _DRAWING and rules.must_lay) and (name not in _STOPPING or may_pass(rules))


def habits(spec: Spec, base: Entry, conditions: Sequence[Condition]) -> Steps[list[Habit]]:
    holders = [each for each in holders_of(base) if _is_allowed(each, spec.rules)]
    tables = yield from compare(
        spec, "holds", [base, *holders], conditions, deals=REPORTED_DEALS, to_the_end=True
    )
    ways = {entry.name: way_of(entry) for entry in holders}
    return [
        Habit(**msgspec.structs.asdict(each), way=ways[each.name])
        for each in effects(tables, [entry.habit(spec.rules) for entry in holders])
    ]


def bluff_curve(
    spec: Spec, base: Entry, conditions: Sequence[Condition]
) -> Steps[list[BluffPoint]]:
    bluffers = [base.plus(f"bluff={plain_number(rate)}") for rate in BLUFF_RATES]
    tables = yield from compare(spec, "bluffs", [base, *bluffers], conditions, deals=REPORTED_DEALS)
    return [
        BluffPoint(players=table.players, rate=rate, value=difference(table.gain(index)))
        for table in tables
        for index, rate in enumerate(BLUFF_RATES, 1)
    ]
