"""This module defines the spec of `hold`, and the order in which its games are played."""

import copy
import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from makao_sim.agents.networks.players import MASTER
from makao_sim.agents.specs import StrategySpec, parse_strategies
from makao_sim.agents.terms import MAX_HABITS
from makao_sim.common.errors import InputError
from makao_sim.report.result import Judged
from makao_sim.sim.execution.budget import Budget, new_budget
from makao_sim.sim.execution.simulation import Simulation, both, together
from makao_sim.sim.lineup import CASUAL
from makao_sim.studies.base.comparison import Matchup, against, with_its_length
from makao_sim.studies.base.goals import MATCH, WIN, Goal, goal_option
from makao_sim.studies.base.options import option
from makao_sim.studies.base.spec import StudySpec
from makao_sim.studies.base.values import (
    COUNTS_DEALS,
    FLAG,
    GAMES,
    OPPONENTS,
    STRATEGY,
    table_sizes,
)
from makao_sim.studies.hold import figures
from makao_sim.studies.hold.examples import examples
from makao_sim.studies.hold.ladder import MOST_STEPS, Ladder
from makao_sim.studies.hold.pilot import affordable_share
from makao_sim.studies.hold.reasons import reasons
from makao_sim.studies.hold.result import (
    AmongEquals,
    BluffPoint,
    CardAdvice,
    Extra,
    HoldResult,
    Plan,
    Split,
)
from makao_sim.studies.hold.search import FULL_EFFORT, Part

FEWEST_GAMES = 1000  # for each figure of an answer, which is then good to about three wins in 100
FEWEST_WHERE_SLOW = 500  # The plan's own figures get three times as many, or more.
# Games for each comparison, and how many of them a table with a slow player gets one for.
QUICK_GAMES, QUICK_SLOW_SHARE = FULL_EFFORT, 30
THOROUGH_GAMES, THOROUGH_SLOW_SHARE = 600_000, 15
THOROUGH_SHARPNESS = 2  # It divides the margin of the strong player's figures.
USUAL_SIZE = 4  # players


def leading_size(sizes: Sequence[int]) -> int:
    """Pick the size of table whose answer comes first: the nearest to that of most families."""
    return min(sizes, key=lambda size: (abs(size - USUAL_SIZE), size))


def check_the_start(base: StrategySpec) -> None:
    """Refuse a base strategy that has too many modifiers for a plan's steps to be added."""
    if len(base.modifiers) + MOST_STEPS >= MAX_HABITS:
        most = MAX_HABITS - MOST_STEPS - 1
        raise InputError(f"A plan adds its own steps, so start from {most} modifiers at most.")


class _TableFigures(NamedTuple):
    """These are the figures for one size of table. The last three come only with the details."""

    plan: Plan
    kinds: Sequence[CardAdvice]
    extras: Sequence[Extra]
    bluff_curve: Sequence[BluffPoint] = ()
    reading: Sequence[Judged] = ()
    splits: Sequence[Split] = ()


class Hold(StudySpec):
    """Is holding cards back worth it? Says yes or no for your table, and gives you a plan of three
    steps, with why each one pays. That usually takes 2 to 6 seconds.

      makao-sim hold --players 3
      makao-sim hold --rules polish --players 4 --out out/ours

    The terminal shows the short plan for one size of table. --full adds the other sizes, the
    further steps, the strong player and more about bluffing. With it, --json or --out, and in
    Python, all of that is played, in under a minute.
    """

    kind = "hold"

    strategy: StrategySpec | None = option(
        STRATEGY,
        f"The player who learns the steps, such as one of your own. By default {CASUAL}.",
        is_an_argument=True,
    )
    opponents: list[StrategySpec] = option(
        OPPONENTS,
        "Who fills the other seats. By default they play as STRATEGY does. Repeat it to try the "
        "plan against more kinds.",
    )
    players: list[int] = table_sizes(2, 4, 6)
    goal: Goal = goal_option()
    thorough: bool = option(
        FLAG, f"{THOROUGH_GAMES:,} games, and twice the share for slow players."
    )
    games: int | None = option(
        GAMES,
        f"For each comparison. By default {QUICK_GAMES:,}, or fewer where games are slow. The "
        f"steps get several times as many, and a slow player fewer. {COUNTS_DEALS}",
        lambda values: THOROUGH_GAMES if values["thorough"] and not values["precision"] else None,
    )

    has_details = True

    def settle(self) -> None:
        super().settle()
        self.base: StrategySpec = self.strategy or parse_strategies([CASUAL])[0]
        check_the_start(self.base)
        # The short answer says whether to cheat, and that step is the last to be tried.
        self.wanted: Part = "short" if self.is_brief and not self.rules.cheating else "whole"

    @property
    def budget(self) -> Budget:
        share = THOROUGH_SLOW_SHARE if self.thorough else QUICK_SLOW_SHARE
        budget = new_budget(self.games, self.precision, QUICK_GAMES)
        return dataclasses.replace(budget, slow_share=share)

    @property
    def games_for_a_figure(self) -> int:
        """Count the games that each comparison gets, which are fewer with a slow player."""
        is_slow = any(strategy.base.is_slow for strategy in (self.base, *self.opponents[:1]))
        return math.ceil(self.budget.likely_games / (self.budget.slow_share if is_slow else 1))

    @property
    def participants(self) -> list[StrategySpec]:
        details = [MASTER.name] if self.goal == WIN and not self.is_brief else []
        details += [] if self.is_brief or self.goal == MATCH else [figures.READER]
        return [*super().participants, *parse_strategies([*figures.USUAL_OPPONENTS, *details])]

    def _with_the_strong_player(
        self, equals: AmongEquals, ladder: Ladder, players: int
    ) -> Simulation[AmongEquals]:
        """Add what `master` wins, if the goal is to go out first, which is all that it learned."""
        if self.goal != WIN:
            return equals
        sharpness = THOROUGH_SHARPNESS if self.thorough else 1
        wins = (yield from figures.strong_player(self, ladder, players, sharpness)).win_rate(0)
        return replace(equals, strong_win_rate=wins, strong_figure=wins)

    def _with_reasons(self, plan: Plan, ladder: Ladder, table: Matchup) -> Simulation[Plan]:
        """Add why each step pays, and what happens when the others follow the plan too."""
        causes, equals = yield from both(
            reasons(self, ladder, table), figures.among_equals(self, ladder, table)
        )
        stages = [replace(s, reason=reason) for s, reason in zip(plan.stages, causes, strict=True)]
        plan = replace(plan, stages=stages, among_equals=equals)
        if self.is_brief:
            return plan
        # The details add the strong player, an example of each step, and other opponents.
        equals, (seen, others) = yield from both(
            self._with_the_strong_player(equals, ladder, plan.players),
            both(
                examples(self, ladder, table),
                figures.against_each(self, ladder, plan, table, self.opponents or [self.base]),
            ),
        )
        return replace(
            plan,
            stages=[replace(s, example=example) for s, example in zip(stages, seen, strict=True)],
            among_equals=equals,
            against=others,
        )

    def _within_budget(self, table: Matchup) -> Simulation[_TableFigures]:
        """Answer for one size of table. If games are slow there, the default is fewer of them."""
        table, spec = (yield from with_its_length(self, table)), copy.copy(self)
        if not (self.games or self.precision):
            share = yield from affordable_share(self, table)
            share = max(share, FEWEST_WHERE_SLOW / self.games_for_a_figure)
            games = FEWEST_WHERE_SLOW * round(share * QUICK_GAMES / FEWEST_WHERE_SLOW)
            spec.games = games if games < QUICK_GAMES else None
        found = yield from spec._at_one_table(table)
        fewer_games = None if self.games else spec.games
        return found._replace(plan=replace(found.plan, fewer_games=fewer_games))

    def _at_one_table(self, table: Matchup) -> Simulation[_TableFigures]:
        """Find the plan for one size of table, and measure all else on its follower."""
        ladder, plan = yield from figures.plan_for(self, self.base, table, self.wanted)
        kinds, extras = yield from both(
            figures.kind_by_kind(self, ladder, table), figures.bluffs_and_calls(self, ladder, table)
        )
        if ladder.steps:
            plan = yield from self._with_reasons(plan, ladder, table)
        if self.is_brief or self.rules.must_lay:
            return _TableFigures(plan, kinds, extras)
        bluffing = figures.bluff_curve(self, ladder.strategy, table)
        if self.goal == MATCH:  # Passes can be hidden from a watcher only in single deals.
            return _TableFigures(plan, kinds, extras, (yield from bluffing))
        curve, (reading, splits) = yield from both(
            bluffing, figures.bluff_or_card(self, ladder.strategy, table.players)
        )
        return _TableFigures(plan, kinds, extras, curve, [reading], splits)

    def answer(self) -> Simulation[HoldResult]:
        if self.games_for_a_figure < FEWEST_GAMES:
            return HoldResult(base=self.base.name, goal=self.goal.name)
        sizes = [leading_size(self.players)] if self.is_brief else self.players
        matchups = against(self.opponents[:1] or [self.base], sizes, self.rules)
        tables = yield from together(map(self._within_budget, matchups))
        return HoldResult(
            base=self.base.name,
            goal=self.goal.name,
            plans=[table.plan for table in tables],
            kinds=[row for table in tables for row in table.kinds],
            extras=[row for table in tables for row in table.extras],
            bluff_curve=[row for table in tables for row in table.bluff_curve],
            reader=figures.READER if tables[0].reading else "",
            reading=[row for table in tables for row in table.reading],
            splits=[row for table in tables for row in table.splits],
        )
