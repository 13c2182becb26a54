"""The seeds and budgets of a question that takes many small tables."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from makao_sim.common.errors import InputError
from makao_sim.common.seeds import derived_seed
from makao_sim.game.rules.ruleset import Rules, check_player_count
from makao_sim.play.execution.budget import Budget
from makao_sim.play.execution.measurement import T
from makao_sim.play.execution.parts import Part
from makao_sim.play.lineup import LineUp
from makao_sim.play.measurements.base import GameMeasurement
from makao_sim.players.contract import Named
from makao_sim.players.naming import Entry, parse_entries

MAX_OPPONENTS = 6


def table_sizes(sizes: Iterable[int]) -> list[int]:
    ordered = sorted(set(sizes))
    for players in ordered:
        check_player_count(players)
    return ordered


def opponents_named(names: Sequence[Named]) -> list[Entry]:
    if len(names) > MAX_OPPONENTS:
        raise InputError(f"Name at most {MAX_OPPONENTS} kinds of opponent, not {len(names)}.")
    return list({entry.name: entry for entry in parse_entries(names)}.values())


@dataclass(frozen=True)
class Planner:
    """The budget is for each part. One with a slow player gets one game in `slow_share`."""

    rules: Rules
    seed: int
    budget: Budget
    slow_share: int = 1

    def with_games(self, games: float) -> "Planner":
        return dataclasses.replace(self, budget=Budget(math.ceil(games)))

    def line_up(self, purpose: str, focus: Entry, opponent: Entry, players: int) -> LineUp:
        """Each purpose, size and opponent has deals of its own, whatever else is planned."""
        seed = derived_seed(self.seed, f"{purpose} {players} {opponent.name}")
        return LineUp((focus, *[opponent] * (players - 1)), self.rules, seed)

    def part(
        self,
        name: str,
        measurement: GameMeasurement[T],
        half_width: Callable[[T], float] | None = None,
        boost: int = 1,
    ) -> Part[T]:
        """Its key is `name` with the table's size and opponent. `boost` multiplies the share of a
        slow table. Without a `half_width`, a precision gets the games that pin down one rate."""
        table, precision = measurement.line_up, self.budget.precision
        key = f"{name}/{table.players}/{table.entries[-1].name}"
        if precision and half_width:
            return Part(key, measurement, self.budget, half_width)
        games = self.budget.likely_games
        if any(entry.base.is_slow for entry in table.everyone):
            games = min(-(-games * boost // self.slow_share), games)
        return Part(key, measurement, Budget(games))
