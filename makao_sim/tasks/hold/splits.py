"""Is it the bluff or the card?"""

import math
from collections.abc import Sequence

from makao_sim.play.controls import AS_USUAL, BLIND, CANDID
from makao_sim.play.execution.parts import Tallies
from makao_sim.play.lineup import StandIn
from makao_sim.play.stats.estimates import difference
from makao_sim.play.stats.verdicts import judge
from makao_sim.players.modifiers import NO_PASS
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.tasks.hold.result import Split
from makao_sim.tasks.paired import Paired, judged_by_size, plan_trial
from makao_sim.tasks.phrases import at_sizes, by_table_size, wins
from makao_sim.tasks.planner import Planner
from makao_sim.tasks.result import Judged

# It reads passes twice over: to choose a card, and to wait out a demand.
READER = "reader+cheat-sheet"
SPLIT_HOLDS = ("bluff=0.1", "hoard-wilds", "cheat-sheet")


class Splits:
    def __init__(self, planner: Planner, base: Entry, sizes: list[int]) -> None:
        [reader] = self.entries = parse_entries([READER])
        self._rules = planner.rules
        honest = base.plus(NO_PASS.name)
        readers = [StandIn(reader, BLIND), StandIn(reader)]
        self._tests = [
            plan_trial(planner, "reading", readers, honest, players) for players in sizes
        ]
        self._holders = [base.plus(hold) for hold in SPLIT_HOLDS]
        variants = [
            StandIn(entry, shown)
            for entry in (base, *self._holders)
            for shown in (AS_USUAL, CANDID)
        ]
        self._tables = [
            plan_trial(planner, "split", variants, reader, players) for players in sizes
        ]
        self.parts = self._tests + self._tables

    def reading(self, tallies: Tallies) -> list[Judged]:
        tables = [Paired.of(part, tallies) for part in self._tests]
        return judged_by_size(tables, lambda paired: paired.gain(1))

    def splits(self, tallies: Tallies) -> list[Split]:
        reads = {test.players for test in self.reading(tallies) if test.verdict == "pays"}
        tables = [Paired.of(part, tallies) for part in self._tables]
        # A holder's variant is followed by its candid one, and so is the twin's.
        places = [(paired, 2 * n) for paired in tables for n in range(1, len(SPLIT_HOLDS) + 1)]
        bluffs = judge([paired.wins({n: 1, 0: -1, n + 1: -1, 1: 1}) for paired, n in places])
        return [
            Split(
                name=paired.entry(index).name,
                label=paired.entry(index).habit(self._rules),
                players=paired.players,
                total=difference(paired.wins({index: 1, 0: -1})),
                card=difference(paired.wins({index + 1: 1, 1: -1})),
                meaningful=paired.players in reads,
                **bluff,
            )
            for (paired, index), bluff in zip(places, bluffs, strict=True)
        ]


def bluff_or_card(reading: Sequence[Judged], splits: Sequence[Split]) -> str:
    test = f"Reading honest players' passes {by_table_size(reading)}."
    meaningful = [split for split in splits if split.meaningful]
    if not meaningful:
        return f"{test} Nobody was shown to gain from reading, so the split means nothing here."
    most = max(max(split.value.high, -split.value.low) for split in meaningful)
    most = math.ceil(1000 * most) / 1000  # A bound is rounded up.
    is_the_card = all(abs(s.card.value) > abs(s.value.value) for s in meaningful)
    answer = "It is the card, not the bluff" if is_the_card else "The bluff can outweigh the card"
    unread = [each.players for each in reading if each.verdict != "pays"]
    caveat = f" The split means nothing {at_sizes(unread)}." if unread else ""
    return (
        f"{answer}: misleading the reader tried here accounts for at most {wins(most)} wins in "
        f"100 games. {test}{caveat}"
    )
