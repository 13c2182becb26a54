"""When holding wins: situations found on one set of deals, and measured on another."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from makao_sim.play.context import WHOLE
from makao_sim.play.execution.measurement import T
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.measurements.decision_tallies import (
    DECISIONS,
    GAMES,
    TOTAL,
    by_situation,
    survey,
)
from makao_sim.play.measurements.forks import Decisions
from makao_sim.play.stats.moments import Counts, Moments, Ratio, ratio
from makao_sim.play.stats.verdicts import judge
from makao_sim.players.naming import Entry
from makao_sim.tasks.hold.conditions import CHOICES, card_sorts
from makao_sim.tasks.hold.result import Situation
from makao_sim.tasks.hold.search import CandidateSituation, best_candidates
from makao_sim.tasks.phrases import wins
from makao_sim.tasks.planner import Planner


def per_decision(moments: Moments, index: int, players: int) -> Ratio:
    """The mean score in one situation."""
    deals = -(-moments.sums[index, GAMES] // players)
    return ratio(moments, index, {TOTAL: 1}, {DECISIONS: WHOLE}, WHOLE, deals)


class Situations:
    """They take two rounds of play."""

    def __init__(self, planner: Planner, base: Entry, opponent: Entry, sizes: list[int]) -> None:
        self._planner, self._base, self._opponent = planner, base, opponent
        self._sorts = tuple(tuple(card_sorts(planner.rules, way)) for way in CHOICES)
        self._surveys = {players: self._part("find", players, survey) for players in sizes}

    def _part(self, name: str, players: int, tally: Callable[[Counts, int, int], T]) -> Part[T]:
        line_up = self._planner.line_up(name, self._base, self._opponent, players)
        return self._planner.part(name, Decisions(line_up, tally))

    def _candidates(self, players: int, tallies: Tallies) -> list[CandidateSituation]:
        return best_candidates(tallies[self._surveys[players]], self._sorts)

    def _confirmation(self, players: int, tallies: Tallies) -> Part[Moments]:
        situations = [each.ruled_out for each in self._candidates(players, tallies)]
        return self._part("confirm", players, functools.partial(by_situation, situations))

    def plan(self, tallies: Tallies) -> list[Part[Any]]:
        surveyed = [players for players, part in self._surveys.items() if part in tallies]
        return [*self._surveys.values(), *(self._confirmation(n, tallies) for n in surveyed)]

    def summarise(self, tallies: Tallies) -> list[Situation]:
        places = [
            (players, tallies[self._confirmation(players, tallies)], index, candidate)
            for players in self._surveys
            for index, candidate in enumerate(self._candidates(players, tallies))
        ]
        judgements = judge([per_decision(moments, i, players) for players, moments, i, _ in places])
        return [
            Situation(
                when=candidate.when,
                hold=candidate.hold,
                way=candidate.way,
                players=players,
                share=moments.sums[index, GAMES] / (moments.deals * players),
                per_game=moments.sums[index, DECISIONS] / (moments.deals * players),
                confirmed=judged["verdict"] == ("pays" if candidate.wins else "costs"),
                **judged,
            )
            for (players, moments, index, candidate), judged in zip(places, judgements, strict=True)
        ]


def when_to_hold(situations: Sequence[Situation]) -> str:
    """Names the first of each sort, in an order that was fixed on other deals."""
    sentences = []
    for way, verdict in (("keeping", "pays"), ("passing", "pays"), ("passing", "costs")):
        found = [s for s in situations if s.confirmed and (s.way, s.verdict) == (way, verdict)]
        if found:
            first = found[0]
            amount = f"{wins(first.value.value)} wins in 100 such decisions"
            advice = (
                f"{first.hold}: that gains {amount}"
                if verdict == "pays"
                else f"it costs {amount} to {first.hold}"
            )
            sentences.append(f"With {first.players} players, when {first.when}, {advice}.")
    return " ".join(sentences) or "These games confirm no situation in which holding matters."
