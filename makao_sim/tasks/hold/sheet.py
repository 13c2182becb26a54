"""The cheat sheet on trial: what each rule adds, and how near it comes to the expert."""

import math

from makao_sim.common.words import listed
from makao_sim.play.context import WHOLE
from makao_sim.play.execution.parts import Tallies
from makao_sim.play.lineup import StandIn
from makao_sim.play.stand_ins import STAND_IN_WINS
from makao_sim.play.stats.estimates import difference, margin
from makao_sim.play.stats.moments import ratio
from makao_sim.play.stats.verdicts import judge
from makao_sim.players.cheat_sheet import RULES
from makao_sim.players.modifiers import CHEAT_SHEET
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.tasks.hold.result import CheatSheet, Gap, Habit, SheetRule
from makao_sim.tasks.paired import Paired, plan_trial
from makao_sim.tasks.phrases import by_table_size
from makao_sim.tasks.planner import Planner

BEST_HAND_WRITTEN = "reader+keep-wilds"
_HAND_WRITTEN, _EXPERT, _FIRST_SHEET = range(3)
# A share of a gap is given only if the gap is this many times its own margin.
CLEAR_GAP = 2
BOOST = 3  # A ratio needs more games than a difference.


def _gap(paired: Paired, sheet: int) -> Gap:
    gap, gain = {_EXPERT: 1, _HAND_WRITTEN: -1}, {sheet: 1, _HAND_WRITTEN: -1}
    closed = None
    if paired.wins(gap).mean > CLEAR_GAP * margin(paired.wins(gap)):
        share = ratio(paired.moments, STAND_IN_WINS, gain, gap, WHOLE, paired.moments.deals)
        closed = difference(share, most=math.inf)
    return Gap(
        name=paired.entry(sheet).name,
        opponents=paired.opponent,
        hand_written=paired.win_rate(_HAND_WRITTEN),
        cheat_sheet=paired.win_rate(sheet),
        expert=paired.win_rate(_EXPERT),
        closed=closed,
    )


class Sheet:
    def __init__(
        self, planner: Planner, base: Entry, opponents: list[Entry], sizes: list[int]
    ) -> None:
        self._player = base.plus(CHEAT_SHEET.name)
        firsts = [base.plus(f"{CHEAT_SHEET.name}={n}") for n in range(1, len(RULES) + 1)]
        variants = [StandIn(entry) for entry in (base, *firsts)]
        self._rules = plan_trial(planner, "rules", variants, opponents[0], sizes[0])
        hand_written, expert = self.entries = parse_entries([BEST_HAND_WRITTEN, "expert"])
        # On the hand-written player's own base too, so that nothing but the holds differs.
        alike = (hand_written.twin or hand_written).plus(CHEAT_SHEET.name)
        sheets = {entry.name: entry for entry in (self._player, alike)}
        self._sheets = range(_FIRST_SHEET, _FIRST_SHEET + len(sheets))
        ladder = [StandIn(entry) for entry in (hand_written, expert, *sheets.values())]
        self._gaps = [
            plan_trial(planner, "gap", ladder, other, 2, boost=BOOST)
            for other in opponents
            if 2 in sizes
        ]
        self.parts = [self._rules, *self._gaps]

    def summarise(self, tallies: Tallies) -> CheatSheet:
        paired, duels = Paired.of(self._rules, tallies), [Paired.of(g, tallies) for g in self._gaps]
        added = judge([paired.wins({n + 1: 1, n: -1}) for n in range(len(RULES))])
        rules = [
            SheetRule(
                rule=rule.words, players=paired.players, so_far=difference(paired.gain(n)), **adds
            )
            for n, (rule, adds) in enumerate(zip(RULES, added, strict=True), 1)
        ]
        return CheatSheet(
            name=self._player.name,
            rules=rules,
            hand_written=BEST_HAND_WRITTEN,
            gaps=[_gap(duel, sheet) for sheet in self._sheets for duel in duels],
        )


def what_the_sheet_gains(sheet: CheatSheet, habits: list[Habit]) -> str:
    opponents = habits[0].opponents
    gains = [h for h in habits if h.name == sheet.name and h.opponents == opponents]
    answer = (
        f"Against {opponents}, the cheat sheet of {len(sheet.rules)} rules ({sheet.name}) "
        f"{by_table_size(gains)}."
    )
    shares = [
        f"{gap.closed.value:.0%} ({gap.closed.low:.0%} to {gap.closed.high:.0%}) against "
        f"{gap.opponents}"
        for gap in sheet.gaps
        if gap.closed and gap.name == sheet.gaps[-1].name
    ]
    if not shares:
        return answer
    return (
        f"{answer} In a duel, {sheet.gaps[-1].name} closes this much of the gap from "
        f"{sheet.hand_written} to expert: {listed(shares)}."
    )
