"""What keeping and passing are worth to a casual player, a careful one and a strong one."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from makao_sim.game.cards import CardSet
from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import StandIn
from makao_sim.play.stats.estimates import Estimate
from makao_sim.play.stats.moments import Moments
from makao_sim.play.stats.verdicts import judge
from makao_sim.play.tryout import NEVER_PASSING, strongest
from makao_sim.players.compatibility import master_has_learned
from makao_sim.players.habits import has_runs
from makao_sim.players.learned.players import MASTER, MASTER_NO_PASS
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.tasks.hold.kept_cards import keeping
from makao_sim.tasks.hold.result import Level, PureWay
from makao_sim.tasks.paired import Paired, plan_trial, points_changes
from makao_sim.tasks.planner import Planner

Skill = Literal["casual", "careful", "strong"]

CASUAL, CAREFUL = "random", "neutral"  # Neither keeps or spends a wild card on purpose.
PLAYERS = CASUAL, CAREFUL, MASTER.name, MASTER_NO_PASS.name
BLUFF = "bluff=0.1"
GAMES_FOR_A_STRONG_DEAL = 320  # of the budget
MOST_SIZES_SHOWN = 3


def sizes_shown(sizes: Sequence[int]) -> list[int]:
    if len(sizes) <= MOST_SIZES_SHOWN:
        return [*sizes]
    return [sizes[0], sizes[len(sizes) // 2], sizes[-1]]


def _habits(rules: Rules, kept: CardSet) -> dict[PureWay, str]:
    habits: dict[PureWay, str] = {"keeping": keeping(kept)} if kept else {}
    return habits if rules.must_lay else habits | {"passing": BLUFF}


def _master_may_pass(rules: Rules, players: int) -> bool:
    if rules.must_lay and not has_runs(rules):
        return False  # There is neither a draw nor a stop to choose.
    return master_has_learned(rules) or strongest(rules, players) not in NEVER_PASSING


def _few_games(planner: Planner, players: int) -> Planner:
    few = planner.with_games(players * planner.budget.likely_games / GAMES_FOR_A_STRONG_DEAL)
    return dataclasses.replace(few, slow_share=1)


class Levels:
    """Master chooses what to keep at every turn, so only its right to pass can be taken away."""

    def __init__(
        self, planner: Planner, opponent: Entry, sizes: Sequence[int], kept: CardSet
    ) -> None:
        casual, careful, master, twin = parse_entries(PLAYERS)
        habits, self._rules = _habits(planner.rules, kept), planner.rules
        rows: dict[Skill, tuple[Entry, dict[PureWay, Entry]]] = {
            "casual": (casual, {way: casual.plus(habit) for way, habit in habits.items()}),
            "careful": (careful, {way: careful.plus(habit) for way, habit in habits.items()}),
            "strong": (twin, {"passing": master}),
        }
        self._names = {"casual": casual.name, "careful": careful.name, "strong": master.name}
        self._ways = {level: [*holders] for level, (_, holders) in rows.items()}
        self._tables: dict[int, dict[Skill, Part[Moments]]] = {n: {} for n in sizes}
        for players, table in self._tables.items():
            for level, (plain, holders) in rows.items():
                variants = [*map(StandIn, (plain, *holders.values()))]
                own = _few_games(planner, players) if level == "strong" else planner
                name = level if level == "strong" else f"{level}-habits"
                table[level] = plan_trial(own, name, variants, opponent, players, deals_of=level)
        self.parts = [part for table in self._tables.values() for part in table.values()]

    def _at_one_size(self, table: dict[Skill, Paired]) -> Iterator[Level]:
        may_pass = _master_may_pass(self._rules, table["strong"].players)
        ways = {s: own if may_pass or s != "strong" else [] for s, own in self._ways.items()}
        places = [(level, n) for level in table for n in range(1, len(ways[level]) + 1)]
        judged = dict(zip(places, judge([table[s].gain(n) for s, n in places]), strict=True))
        for level, paired in table.items():
            gains: dict[str, Any] = {}
            for index, way in enumerate(ways[level], 1):
                own = judged[level, index]
                gains |= {way: own["value"], f"{way}_verdict": own["verdict"]}
                if way == "keeping":
                    [gains["keeping_points"]] = points_changes([(paired, index)])
            yield Level(
                level=level,
                strategy=self._names[level],
                players=paired.players,
                opponents=paired.opponent,
                games=paired.games,
                win_rate=paired.win_rate(0),
                **gains,
            )

    def summarise(self, tallies: Tallies) -> list[Level]:
        return [
            level
            for table in self._tables.values()
            for level in self._at_one_size({s: Paired.of(p, tallies) for s, p in table.items()})
        ]

    def masters_wins(self, tallies: Tallies, players: int) -> Estimate:
        return Paired.of(self._tables[players]["strong"], tallies).win_rate(1)
