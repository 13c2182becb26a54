"""What the right to pass is worth to a good player, and where it uses it."""

import functools
from collections.abc import Sequence

from makao_sim.common.words import listed
from makao_sim.play.execution.parts import Tallies
from makao_sim.play.lineup import StandIn
from makao_sim.play.measurements.decision_tallies import by_situation
from makao_sim.play.measurements.forks import Decisions
from makao_sim.play.stats.estimates import rate
from makao_sim.players import facts
from makao_sim.players.learned.choice import HOARD_LIMIT
from makao_sim.players.learned.players import EXPERT, EXPERT_NO_PASS
from makao_sim.players.naming import parse_entries
from makao_sim.tasks.hold.result import PassRate
from makao_sim.tasks.hold.situations import per_decision
from makao_sim.tasks.paired import Paired, judged_by_size, plan_trial
from makao_sim.tasks.phrases import by_table_size
from makao_sim.tasks.planner import Planner
from makao_sim.tasks.result import Judged

BOOST = 10  # It has one variant, where a table of habits has nine.
_OPENING = facts.OPENING | facts.ON_A_DEMAND
ANY_OPENING = "Draws, in all"
PLACES = {
    ANY_OPENING: _OPENING,
    "Draws when only a wild or suit card fits": _OPENING | facts.ACE | facts.JOKER,
    "Draws when a plain card fits": _OPENING | facts.PLAIN,
    "Draws when holding 2 or 3 cards": _OPENING | facts.HAND_2 | facts.HAND_3,
    "Draws when holding 6 or more": _OPENING | facts.HAND_6_TO_8 | facts.HAND_9_UP,
    "Draws when the next player has 1 or 2 cards": _OPENING | facts.NEXT_1 | facts.NEXT_2,
    "Draws when the next player has 5 or more": _OPENING | facts.NEXT_5_UP,
    "Draws when the next player has just drawn on this": _OPENING | facts.NEXT_STUCK,
    "Stops a run after a plain card or a suit card": facts.IN_A_RUN,
    "Stops rather than lay a second special card of a kind": facts.AFTER_ITS_KIND,
    "Takes a penalty that it could pass on": facts.ATTACKED,
}


class Experts:
    def __init__(self, planner: Planner, sizes: list[int]) -> None:
        expert, twin = self.entries = parse_entries([EXPERT.name, EXPERT_NO_PASS.name])
        # Among its own kind the twin wins an even share exactly, so it need not play.
        self._tables = [
            plan_trial(planner, "expert", [StandIn(expert)], twin, players, boost=BOOST)
            for players in sizes
        ]
        tally = functools.partial(by_situation, [*map(facts.situation, PLACES.values())])
        self._watched = {
            players: planner.part(
                "passes",
                Decisions(planner.line_up("passes", expert, expert, players), tally, forking=False),
            )
            for players in sizes
        }
        self.parts = [*self._tables, *self._watched.values()]

    def right_to_pass(self, tallies: Tallies) -> list[Judged]:
        tables = [Paired.of(part, tallies) for part in self._tables]
        return judged_by_size(tables, lambda paired: paired.wins({0: 1}).above_even_share())

    def passes(self, tallies: Tallies) -> list[PassRate]:
        return [
            PassRate(players=players, when=when, rate=rate(found))
            for players, part in self._watched.items()
            for index, when in enumerate(PLACES)
            if (found := per_decision(tallies[part], index, players)).deals
        ]


def to_a_good_player(gains: Sequence[Judged], passes: Sequence[PassRate]) -> str:
    rates = [
        f"{each.rate.value:.0%}{' of turns' * (not n)} with {each.players}{' players' * (not n)}"
        for n, each in enumerate(each for each in passes if each.when == ANY_OPENING)
    ]
    how_often = f" Although able to lay, it draws in {listed(rates)}." if rates else ""
    who = f"expert, who chooses its moments but stops drawing at {HOARD_LIMIT} cards"
    return f"For {who}, the right to pass {by_table_size(gains)}.{how_often}"
