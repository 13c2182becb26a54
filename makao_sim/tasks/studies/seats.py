"""What a seat is worth and how long a game lasts, at each size of table."""

from collections.abc import Sequence
from typing import Annotated

from makao_sim.common.words import counted, listed
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.measurements.tables import TableTally
from makao_sim.players.naming import Entry
from makao_sim.tasks.lengths import TableSize, plan_table, table_size
from makao_sim.tasks.phrases import percent
from makao_sim.tasks.planner import Planner
from makao_sim.tasks.result import NOT_EMPTY, Positive, Result
from makao_sim.tasks.task import Task


class SeatsResult(Result, kw_only=True, tag="seats"):
    strategy: str
    games: Positive
    tables: Annotated[list[TableSize], NOT_EMPTY]


def _finding(tables: list[TableSize]) -> str:
    ends = [tables[0], tables[-1]][: len(tables)]
    wins = listed([f"{percent(t.seats[0], 1)} of games with {t.players} players" for t in ends])
    shares = listed([f"{1 / t.players:.0%}" for t in ends])
    even = f"; an even share is {shares}" * ("(" not in wins)  # With ranges it is long enough.
    lengths = [f"{counted(round(t.turns.value), 'turn')} with {t.players} players" for t in ends]
    return f"Whoever moves first wins {wins}{even}. A game lasts on average {listed(lengths)}."


class SeatsTask(Task[SeatsResult]):
    result_type = SeatsResult

    def __init__(self, planner: Planner, entry: Entry, sizes: Sequence[int]) -> None:
        super().__init__("", [entry], planner.rules, planner.seed)
        self._parts = [plan_table(planner, "seats", entry, players) for players in sizes]

    def plan(self, tallies: Tallies) -> list[Part[TableTally]]:
        return self._parts

    def summarise(self, tallies: Tallies) -> SeatsResult:
        tables, name = [table_size(part, tallies) for part in self._parts], self.entries[0].name
        return SeatsResult(
            **self.header,
            finding=_finding(tables),
            strategy=name,
            games=tallies.games,
            tables=tables,
        )
