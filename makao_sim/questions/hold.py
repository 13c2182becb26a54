"""Is holding cards back worth it? The answer, and a plan."""

import dataclasses
from typing import Literal, NamedTuple

from makao_sim.game.cards import CardSet
from makao_sim.game.rules.tables import kinds
from makao_sim.play.execution.budget import Budget
from makao_sim.play.execution.steps import Steps, both, together
from makao_sim.play.lineup import BASELINE, USUAL_PLAYER
from makao_sim.players.learned.players import MASTER
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.questions.core.comparison import Condition, against
from makao_sim.questions.core.goals import WIN, Goal, goal_option
from makao_sim.questions.core.options import option
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.core.values import FLAG, OPPONENTS, STRATEGY, games_option, table_sizes
from makao_sim.questions.holding.advice import advice, baseline
from makao_sim.questions.holding.calls_and_cheats import calls_and_cheats
from makao_sim.questions.holding.candidates import BASE as PLANS_BASE
from makao_sim.questions.holding.habits import bluff_curve, check_base, habits
from makao_sim.questions.holding.kept_cards import as_a_value, cards_worth_keeping, keeper
from makao_sim.questions.holding.levels import (
    CASUAL,
    AtALevel,
    simple_level,
    sizes_shown,
    strong_level,
)
from makao_sim.questions.holding.mix import usual_opponents
from makao_sim.questions.holding.plans import plan_for
from makao_sim.questions.holding.result import Advice, HoldResult, Plan, Rung
from makao_sim.questions.holding.situations import situations
from makao_sim.questions.holding.splits import READER, bluff_or_card

FEWEST_GAMES = 1000  # for each figure of an answer, which is then good to about three wins in 100
# Games for each comparison, and how many of them a table with a slow player gets one for.
QUICK_GAMES, QUICK_SLOW_SHARE = 48_000, 30
THOROUGH_GAMES, THOROUGH_SLOW_SHARE = 600_000, 15
THOROUGH_SHARPNESS = 2  # It divides the margin of the strong player's figures.

BASE = dataclasses.replace(
    STRATEGY, metavar="BASE", read=lambda *given: check_base(STRATEGY.read(*given))
)


class _AtOneSize(NamedTuple):
    levels: list[AtALevel]  # casual, careful, and with the details strong
    kinds: list[Advice]
    plan: Plan | None
    calls_and_cheats: list[Advice]

    @property
    def advice(self) -> list[Advice]:
        """On keeping, on passing and on the plan; then on its first habit, if that is new. Where a
        stage of several steps gains more than the whole plan, it comes before that. Calls and
        cheats come last."""
        found = [*self.levels[1].advice.values()]
        if not self.plan:
            return [*found, *self.calls_and_cheats]
        *earlier, whole = self.plan.stages
        known = {each.strategy for each in (*found, *self.calls_and_cheats)}
        gain = whole.changes[0].gain.value
        better = [e for e in earlier if len(e.steps) > 1 and e.changes[0].gain.value > gain]
        first = [e for e in earlier if len(e.steps) == 1 and e.strategy not in known]
        return [*found, *better, whole, *first, *self.calls_and_cheats]

    @property
    def ladder(self) -> list[Rung]:
        """Without a plan, the habit is that of keeping, if it pays."""
        casual, careful, *strong = self.levels
        stages = self.plan.stages if self.plan else []
        habits = [each for each in stages[:-1] if len(each.steps) == 1]
        habits += [each for each in careful.advice.values() if each.verdict == "pays"]
        rungs: dict[Literal["habit", "plan"], list[Advice]] = {"habit": habits, "plan": stages[-1:]}
        advised = [
            Rung(
                level=level,
                strategy=each.strategy,
                players=each.players,
                win_rate=each.change_in(WIN).after,
                figure=each.changes[0].after,
            )
            for level, own in rungs.items()
            for each in own[:1]
        ]
        return [casual.rung, careful.rung, *advised, *(each.rung for each in strong)]


class Hold(Spec):
    """Is holding cards back worth it? Says which cards to keep and whether to pass, and finds a
    plan for your table that a person can follow. That takes under 15 seconds, or up to a minute
    where bluffs may be called.

      makao-sim hold --players 3
      makao-sim hold --rules polish --players 4 --out out/ours

    --full adds the strong player and the details: which habits pay, in which situations, and
    whether it is the bluff or the card. With it, --json or --out, and in Python, they are played
    too, in a minute or two.
    """

    strategy: Entry | None = option(
        BASE,
        f"Who tries the habits in the details, which are then printed. By default {BASELINE}.",
        is_an_argument=True,
    )
    opponents: list[Entry] = option(
        OPPONENTS,
        "Who fills the other seats. Repeat it for more kinds. The short answer is for the first.",
        [USUAL_PLAYER, "random"],
    )
    players: list[int] = table_sizes(2, 4, 6)
    goal: Goal = goal_option()
    thorough: bool = option(
        FLAG, f"{THOROUGH_GAMES:,} games, and twice the share for slow players."
    )
    games: int | None = games_option(
        f"For each comparison. By default {QUICK_GAMES:,}. Those with a slow player get fewer.",
        lambda values: THOROUGH_GAMES if values["thorough"] else QUICK_GAMES,
    )

    has_details = True

    def settle(self) -> None:
        super().settle()
        self.base: Entry = self.strategy or baseline()

    @property
    def shows_details(self) -> bool:
        return self.strategy is not None

    @property
    def budget(self) -> Budget:
        share = THOROUGH_SLOW_SHARE if self.thorough else QUICK_SLOW_SHARE
        return dataclasses.replace(super().budget, slow_share=share)

    @property
    def entries(self) -> list[Entry]:
        details = [] if self.is_brief else [MASTER.name, READER]
        names = [BASELINE, PLANS_BASE, *usual_opponents(self.rules), *details]
        return [*super().entries, *parse_entries(names)]

    def _against_the_first(self, sizes: list[int]) -> list[Condition]:
        return against(self.opponents[:1], sizes, self.rules)

    def _levels(self, table: Condition, kept: CardSet) -> Steps[list[AtALevel]]:
        casual = simple_level(self, "casual", parse_entries([CASUAL])[0], table, kept)
        levels = [casual, simple_level(self, "careful", baseline(), table, kept)]
        if not self.is_brief:  # The strong player is slow.
            levels.append(
                strong_level(self, table, kept, THOROUGH_SHARPNESS if self.thorough else 1)
            )
        return together(levels)

    def _at_one_size(self, table: Condition, kept: CardSet) -> Steps[_AtOneSize]:
        """In brief, all but the smallest table get just their levels."""
        if self.is_brief and table.players > self.players[0]:
            return _AtOneSize((yield from self._levels(table, kept)), [], None, [])
        by_kind = advice(self, "kinds", [*map(keeper, kinds(self.rules))], table)
        (levels, found), (plan, more) = yield from both(
            both(self._levels(table, kept), by_kind),
            both(plan_for(self, table), calls_and_cheats(self, table)),
        )
        return _AtOneSize(levels, found, plan, more)

    def _add_the_short_answer(self, result: HoldResult) -> Steps[None]:
        sizes = sizes_shown(self.players) if self.is_brief else self.players
        tables = self._against_the_first(sizes)
        kept = yield from cards_worth_keeping(self, tables[0])
        result.kept = as_a_value(kept) or None
        for own in (yield from together(self._at_one_size(table, kept) for table in tables)):
            result.advice += own.advice
            result.kinds += own.kinds
            result.levels += [each.level for each in own.levels]
            result.ladder += own.ladder
            if own.plan:
                own.plan.master_win_rate = None if self.is_brief else own.levels[-1].rung.win_rate
                result.plans.append(own.plan)

    def _add_the_details(self, result: HoldResult) -> Steps[None]:
        every = against(self.opponents, self.players, self.rules)
        first = self._against_the_first(self.players)
        result.holds = yield from habits(self, self.base, every)
        if not self.rules.must_lay:
            result.bluff_curve = yield from bluff_curve(self, self.base, first)
        result.situations = yield from situations(self, self.base, first)
        if self.rules.must_lay:
            return
        result.reader = READER
        result.reading, result.splits = yield from bluff_or_card(self, self.base, self.players)

    def answer(self) -> Steps[HoldResult]:
        result = HoldResult(base=self.base.name, goal=self.goal.name)
        parts = []
        if self.budget.likely_games >= FEWEST_GAMES:
            parts.append(self._add_the_short_answer(result))
        if not self.is_brief:
            parts.append(self._add_the_details(result))
        yield from together(parts)
        return result
