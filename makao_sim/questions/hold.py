"""Is holding cards back worth it? The answer, and a plan."""

import dataclasses

from makao_sim.game.cards import CardSet
from makao_sim.play.execution.budget import Budget
from makao_sim.play.execution.steps import Steps, both, together
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.questions.core.comparison import Condition, against
from makao_sim.questions.core.options import option
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.core.values import (
    FLAG,
    OPPONENTS,
    STRATEGY,
    USUAL_PLAYER,
    games_option,
    table_sizes,
)
from makao_sim.questions.holding.habits import BASELINE, bluff_curve, check_base, habits
from makao_sim.questions.holding.kept_cards import as_a_value, cards_worth_keeping
from makao_sim.questions.holding.levels import PLAYERS, Levels, levels, sizes_shown
from makao_sim.questions.holding.plans import plan_for
from makao_sim.questions.holding.result import HoldResult
from makao_sim.questions.holding.situations import situations
from makao_sim.questions.holding.splits import READER, bluff_or_card

FEWEST_GAMES = 1000  # for each figure of an answer, which is then good to about three wins in 100
# Games for each comparison, and how many of them a table with a slow player gets one for.
QUICK_GAMES, QUICK_SLOW_SHARE = 48_000, 30
THOROUGH_GAMES, THOROUGH_SLOW_SHARE = 600_000, 15

BASE = dataclasses.replace(
    STRATEGY, metavar="BASE", read=lambda *given: check_base(STRATEGY.read(*given))
)


class Hold(Spec):
    """Is holding cards back worth it? Says whether to keep, whether to pass and when, and finds a
    plan of up to five steps for your table. That takes about 15 seconds.

      makao-sim hold --players 3
      makao-sim hold --rules polish --players 4 --out out/ours

    --full adds the details: which habits pay, in which situations, and whether it is the bluff or
    the card. With it, --json or --out, and in Python, they are played too, in about a minute.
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
        self.base: Entry = self.strategy or parse_entries([BASELINE])[0]

    @property
    def shows_details(self) -> bool:
        return self.strategy is not None

    @property
    def budget(self) -> Budget:
        share = THOROUGH_SLOW_SHARE if self.thorough else QUICK_SLOW_SHARE
        return dataclasses.replace(super().budget, slow_share=share)

    @property
    def entries(self) -> list[Entry]:
        return [*super().entries, *parse_entries([*PLAYERS, READER])]

    def _against_the_first(self, sizes: list[int]) -> list[Condition]:
        return against(self.opponents[:1], sizes, self.rules)

    def _levels(self, tables: list[Condition]) -> Steps[tuple[CardSet, list[Levels]]]:
        [careful] = parse_entries([BASELINE])
        kept = yield from cards_worth_keeping(self, careful, tables[0])
        return kept, (yield from together(levels(self, table, kept) for table in tables))

    def _add_the_short_answer(self, result: HoldResult) -> Steps[None]:
        """In brief only what the terminal shows: a few sizes, and the smallest one's plan."""
        tables = self._against_the_first(
            sizes_shown(self.players) if self.is_brief else self.players
        )
        planned = tables[:1] if self.is_brief else tables
        (kept, by_size), result.plans = yield from both(
            self._levels(tables), together(plan_for(self, table) for table in planned)
        )
        result.kept = as_a_value(kept) or None
        result.levels = [level for own in by_size for level in own.rows]
        for plan, own in zip(result.plans, by_size, strict=False):
            plan.master_win_rate = own.masters_wins

    def _add_the_details(self, result: HoldResult) -> Steps[None]:
        every = against(self.opponents, self.players, self.rules)
        first = self._against_the_first(self.players)
        result.holds = yield from habits(self, self.base, every)
        result.bluff_curve = yield from bluff_curve(self, self.base, first)
        result.situations = yield from situations(self, self.base, first)
        result.reader = READER
        result.reading, result.splits = yield from bluff_or_card(self, self.base, self.players)

    def answer(self) -> Steps[HoldResult]:
        result = HoldResult(base=self.base.name)
        parts = []
        if self.budget.likely_games >= FEWEST_GAMES:
            parts.append(self._add_the_short_answer(result))
        if not self.is_brief:
            parts.append(self._add_the_details(result))
        yield from together(parts)
        return result
