"""Which habits pay, and what bluffing more often is worth."""

from collections.abc import Sequence
from typing import cast

import msgspec

from makao_sim.common.words import plain_number
from makao_sim.play.execution.parts import Tallies
from makao_sim.play.lineup import StandIn
from makao_sim.play.stats.estimates import difference
from makao_sim.players.modifiers import CHEAT_SHEET, STANDARD
from makao_sim.players.naming import Entry
from makao_sim.players.narrowing import WAYS, Way
from makao_sim.tasks.hold.result import BluffPoint, Habit
from makao_sim.tasks.paired import Paired, effects, plan_trial
from makao_sim.tasks.planner import Planner

BLUFF_RATES = (0.02, 0.05, 0.1, 0.2, 0.4)


def holders_of(base: Entry, ways: Sequence[Way] = WAYS) -> list[Entry]:
    holds = [hold for way in ways for hold in STANDARD if hold.way == way]
    return [base.plus(hold.name if hold is CHEAT_SHEET else hold.spelt_out) for hold in holds]


def way_of(holder: Entry) -> Way:
    return cast(Way, holder.holds[0][0].way)


class Habits:
    def __init__(
        self, planner: Planner, base: Entry, opponents: list[Entry], sizes: list[int]
    ) -> None:
        self._holders, self._rules = holders_of(base), planner.rules
        variants = [*map(StandIn, (base, *self._holders))]
        self._tables = [
            plan_trial(planner, "habits", variants, opponent, players, to_the_end=True)
            for opponent in opponents
            for players in sizes
        ]
        bluffers = [base.plus(f"bluff={plain_number(rate)}") for rate in BLUFF_RATES]
        variants = [*map(StandIn, (base, *bluffers))]
        # On the deals of the habits, so that both give one figure for the same rate.
        self._curves = [
            plan_trial(planner, "bluffs", variants, opponents[0], players, deals_of="habits")
            for players in sizes
        ]
        self.parts = self._tables + self._curves

    def habits(self, tallies: Tallies) -> list[Habit]:
        tables = [Paired.of(part, tallies) for part in self._tables]
        found = effects(tables, [entry.habit(self._rules) for entry in self._holders])
        ways = {entry.name: way_of(entry) for entry in self._holders}
        return [Habit(**msgspec.structs.asdict(each), way=ways[each.name]) for each in found]

    def bluff_curve(self, tallies: Tallies) -> list[BluffPoint]:
        return [
            BluffPoint(players=paired.players, rate=rate, value=difference(paired.gain(index)))
            for paired in (Paired.of(part, tallies) for part in self._curves)
            for index, rate in enumerate(BLUFF_RATES, 1)
        ]
