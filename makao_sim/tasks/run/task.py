"""One table of strategies, played and summed up."""

from ast import literal_eval
from collections.abc import Iterator

import msgspec

from makao_sim.play.execution.budget import Budget
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import LineUp
from makao_sim.play.measurements import tables as slots
from makao_sim.play.measurements.tables import TableTally, WholeTable
from makao_sim.play.stats.estimates import Estimate, log_mean, mean, rate
from makao_sim.play.stats.verdicts import judge
from makao_sim.tasks.lengths import game_length
from makao_sim.tasks.run.result import PlayerResult, RunResult, SeatResult, TwinComparison, finding
from makao_sim.tasks.task import Task


def _holds(line_up: LineUp, tally: TableTally) -> dict[int, tuple[Estimate, TwinComparison]]:
    """By the first player of each strategy. Its copies have the same true value, and are pooled."""
    twins = {
        line_up.team_of(p)[0]: entry.twin for p, entry in enumerate(line_up.entries) if entry.twin
    }
    games = {team: line_up.players * len(line_up.team_of(team)) for team in twins}
    gains = {team: tally.sample(slots.KEEP_GAINS + team, games[team]) for team in twins}
    gains |= {
        team: gains[team].known_exactly()
        for team in twins
        if line_up.entries[team].never_holds(line_up.rules)
    }
    holds = {}
    for team, judgement in zip(twins, judge([*gains.values()]), strict=True):
        comparison = TwinComparison(
            habit=line_up.entries[team].habit(line_up.rules),
            twin=twins[team].name,
            twin_win_rate=rate(tally.sample(slots.TWIN_WINS + team, games[team])),
            adjusted_p=judgement["adjusted_p"],
            verdict=judgement["verdict"],
        )
        holds[team] = judgement["value"], comparison
    return holds


def _points(line_up: LineUp, tally: TableTally, player: int) -> Estimate | None:
    rules = line_up.rules
    if not rules.card_points:
        return None
    left = tally.sample(slots.POINTS + player, line_up.players, 1)
    return mean(left.swinging_by(rules.dearest_card), rules.most_points)


def _players(line_up: LineUp, tally: TableTally) -> Iterator[PlayerResult]:
    holds, places_behind = _holds(line_up, tally), line_up.players - 1
    for player, entry in enumerate(line_up.entries):
        keep_value, hold = holds.get(line_up.team_of(player)[0], (None, None))
        behind = rate(tally.sample(slots.PLACES + player, line_up.players, places_behind))
        yield PlayerResult(
            name=entry.name,
            win_rate=rate(tally.sample(slots.WINS + player, line_up.players)),
            mean_place=behind.rescaled(1, places_behind),
            last_rate=rate(tally.sample(slots.LASTS + player, line_up.players)),
            points=_points(line_up, tally, player),
            keep_value=keep_value,
            hold=hold,
        )


def _reproduce(line_up: LineUp, budget: Budget) -> str:
    option, amount = budget.options(line_up.players)
    return line_up.request("run", **{option.removeprefix("--"): literal_eval(amount)})


class RunTask(Task[RunResult]):
    result_type, is_one_table = RunResult, True

    def __init__(self, line_up: LineUp, budget: Budget) -> None:
        super().__init__(_reproduce(line_up, budget), line_up.entries, line_up.rules, line_up.seed)
        self._line_up = line_up
        self._table = Part("table", WholeTable(line_up.with_twins()), budget, self._half_width)

    def _half_width(self, tally: TableTally) -> float:
        players = _players(self._line_up, tally)
        estimates = [e for player in players for e in (player.win_rate, player.keep_value) if e]
        return max(e.half_width for e in estimates + tally.seat_rates(self._line_up.players))

    def plan(self, tallies: Tallies) -> list[Part[TableTally]]:
        return [self._table]

    def summarise(self, tallies: Tallies) -> RunResult:
        line_up, tally, size = self._line_up, tallies[self._table], self._line_up.players
        players = list(_players(line_up, tally))
        return RunResult(
            **self.header,
            finding=self.briefly(finding(players), tallies),
            games=tallies.games,
            deals=tally.deals,
            twin_games=tallies.games * sum(player.hold is not None for player in players),
            unfinished=tally.sums[slots.UNFINISHED],
            moves=tally.sums[slots.MOVES],
            strategies=players,
            seats=[*map(SeatResult, tally.seat_rates(size))],
            turns=log_mean(tally.sample(slots.TURNS, size, 1), line_up.rules.turn_limit),
            unfinished_rate=rate(tally.sample(slots.UNFINISHED, size, 1)),
            game_length=game_length(tally, size),
        )

    def summarise_so_far(self, tallies: Tallies, games_expected: int) -> RunResult | None:
        """A table has all its figures after any number of deals."""
        if self._table not in tallies:
            return None
        result = self.summarise(tallies)
        words = f"Partial, after an interruption: {result.finding}"
        return msgspec.structs.replace(result, partial=True, finding=words)
