"""How much of who wins is skill, how much the hands dealt, and how much what comes later."""

from collections.abc import Sequence
from typing import Annotated

import msgspec

from makao_sim.common.words import listed
from makao_sim.play.context import WHOLE
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.measurements.rematches import (
    GAMES_PER_DEAL,
    SAME_WINNER,
    Rematches,
    rematch_wins,
)
from makao_sim.play.stats.estimates import Estimate, rate
from makao_sim.play.stats.moments import Moments, contrast
from makao_sim.players.naming import Entry
from makao_sim.tasks.phrases import percent
from makao_sim.tasks.planner import Planner
from makao_sim.tasks.result import NOT_EMPTY, Players, Positive, Result
from makao_sim.tasks.task import Task


class Causes(msgspec.Struct, kw_only=True):
    """`skill`, `deal` and `later` are shares of the variance of winning."""

    players: Players
    opponents: str
    games: Positive
    win_rate: Estimate
    skill: Estimate
    deal: Estimate
    later: Estimate


class LuckResult(Result, kw_only=True, tag="luck"):
    strategy: str
    games: Positive
    tables: Annotated[list[Causes], NOT_EMPTY]


def _above_chance(rate: Estimate, players: int) -> Estimate:
    """0 at an even share, and 1 at certainty."""
    return rate.rescaled(-1 / (players - 1), players / (players - 1))


def _squared(estimate: Estimate) -> Estimate:
    ends = (estimate.low**2, estimate.high**2)
    least = 0.0 if estimate.low <= 0 <= estimate.high else min(ends)
    return Estimate(estimate.value**2, least, max(ends))


def _share(value: float, low: float, high: float) -> Estimate:
    """Few games can put an estimate outside what a share can be."""
    return Estimate(*(min(max(number, 0.0), 1.0) for number in (value, low, high)))


def causes(moments: Moments, players: int, opponents: str) -> Causes:
    """Of the variance of whether a seat wins: docs/method.md derives the shares."""
    wins = rematch_wins(moments)
    skill = _squared(_above_chance(wins, players))
    deal = _above_chance(rate(contrast(moments, 0, {SAME_WINNER: 1}, 1, WHOLE)), players)
    deal = _share(deal.value, deal.low, deal.high)
    ends = [(skill.value, deal.value), (skill.high, deal.high), (skill.low, deal.low)]
    return Causes(
        players=players,
        opponents=opponents,
        games=moments.deals * GAMES_PER_DEAL,
        win_rate=wins,
        skill=skill,
        deal=deal,
        later=_share(*(1 - first - second for first, second in ends)),
    )


def _finding(name: str, tables: list[Causes]) -> list[str]:
    """A share of one game's variance would be misread as a share of the wins, so those lead."""
    own = [table for table in tables if table.opponents == tables[0].opponents]
    first, ends = own[0], [own[0], own[-1]][: len(own)]
    wins = [f"{percent(t.win_rate)} of games with {t.players} players" for t in ends]
    return [
        f"Against {first.opponents}, {name} wins {listed(wins)}.",
        f"One game is {'mostly' if first.skill.high < 0.5 else 'partly'} luck: with "
        f"{first.players} players, strategy explains {percent(first.skill)} of how it ends.",
        f"The hands dealt explain {percent(first.deal)}, and later cards {percent(first.later)}.",
    ]


class LuckTask(Task[LuckResult]):
    result_type = LuckResult

    def __init__(
        self, planner: Planner, entry: Entry, opponents: Sequence[Entry], sizes: Sequence[int]
    ) -> None:
        super().__init__("", [entry, *opponents], planner.rules, planner.seed)
        self._parts = {
            (players, opponent.name): planner.part(
                "luck",
                Rematches(planner.line_up("luck", entry, opponent, players)),
                lambda moments: rematch_wins(moments).half_width,
            )
            for opponent in opponents
            for players in sizes
        }

    def plan(self, tallies: Tallies) -> list[Part[Moments]]:
        return [*self._parts.values()]

    def summarise(self, tallies: Tallies) -> LuckResult:
        tables = [causes(tallies[part], *table) for table, part in self._parts.items()]
        name = self.entries[0].name
        finding = self.briefly(_finding(name, tables), tallies)
        return LuckResult(
            **self.header, finding=finding, strategy=name, games=tallies.games, tables=tables
        )
