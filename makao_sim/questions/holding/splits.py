"""Is it the bluff or the card?"""

from collections.abc import Sequence

from makao_sim.play.controls import AS_USUAL, BLIND, CANDID
from makao_sim.play.execution.steps import Steps, both
from makao_sim.play.lineup import StandIn
from makao_sim.play.stats.estimates import difference
from makao_sim.play.stats.verdicts import judge
from makao_sim.players.modifiers import NO_PASS
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.questions.core.comparison import against, compare
from makao_sim.questions.core.result import Judged
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.holding.result import Split

# It reads passes twice over: to choose a card, and to wait out a demand. With the first alone it
# gains too little from them for a bluff to have anything to undo.
READER = "reader+keep-wilds+draw@duel@demand@stuck@groups:4-up@hand:1-12"
SPLIT_HOLDS = ("bluff=0.1", "hoard-wilds")


def bluff_or_card(
    spec: Spec, base: Entry, sizes: Sequence[int]
) -> Steps[tuple[list[Judged], list[Split]]]:
    """What the reader gains from honest players' passes, and what each habit owes to fooling it."""
    [reader] = parse_entries([READER])
    honest = against([base.plus(NO_PASS.name)], sizes, spec.rules)
    players = base, *map(base.plus, SPLIT_HOLDS)
    # Each is followed by its candid self, whose passes by choice leave nothing to read.
    variants = [StandIn(entry, shown) for entry in players for shown in (AS_USUAL, CANDID)]
    tests, tables = yield from both(
        compare(spec, "reads", [StandIn(reader, BLIND), reader], honest),
        compare(spec, "split", variants, against([reader], sizes, spec.rules)),
    )
    gains = judge([test.gain(1) for test in tests])
    reading = [Judged(players=size, **gain) for size, gain in zip(sizes, gains, strict=True)]
    reads = {each.players for each in reading if each.verdict == "pays"}
    places = [(table, index) for table in tables for index in range(2, len(variants), 2)]
    bluffs = judge([table.wins({n: 1, 0: -1, n + 1: -1, 1: 1}) for table, n in places])
    return reading, [
        Split(
            name=table.entry(index).name,
            label=table.entry(index).habit(spec.rules),
            players=table.players,
            total=difference(table.wins({index: 1, 0: -1})),
            card=difference(table.wins({index + 1: 1, 1: -1})),
            meaningful=table.players in reads,
            **bluff,
        )
        for (table, index), bluff in zip(places, bluffs, strict=True)
    ]
