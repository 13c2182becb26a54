"""When holding wins: situations found on one set of deals, and measured on another."""

import functools
from collections.abc import Sequence

from makao_sim.play.context import WHOLE
from makao_sim.play.execution.steps import Steps, together
from makao_sim.play.measurements.decision_tallies import (
    DECISIONS,
    GAMES,
    TOTAL,
    by_situation,
    survey,
)
from makao_sim.play.measurements.forks import Decisions
from makao_sim.play.stats.moments import Moments, Ratio, ratio
from makao_sim.play.stats.verdicts import judge
from makao_sim.players.naming import Entry
from makao_sim.questions.core.comparison import Condition, measure
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.holding.result import Situation
from makao_sim.questions.holding.situation_search import CandidateSituation, best_candidates


def per_decision(moments: Moments, index: int, players: int) -> Ratio:
    """The mean score in one situation."""
    deals = -(-moments.sums[index, GAMES] // players)
    return ratio(moments, index, {TOTAL: 1}, {DECISIONS: WHOLE}, WHOLE, deals)


def _at_one_table(
    spec: Spec, base: Entry, table: Condition
) -> Steps[tuple[list[CandidateSituation], Moments]]:
    surveying = functools.partial(Decisions, tally=survey)
    [surveyed] = yield from measure(spec, "find", surveying, base, [table])
    candidates = best_candidates(surveyed, table.rules)
    tally = functools.partial(by_situation, [each.ruled_out for each in candidates])
    [moments] = yield from measure(
        spec, "confirm", lambda own: Decisions(own, tally), base, [table]
    )
    return candidates, moments


def situations(spec: Spec, base: Entry, conditions: Sequence[Condition]) -> Steps[list[Situation]]:
    found = yield from together(_at_one_table(spec, base, table) for table in conditions)
    places = [
        (table.players, moments, index, candidate)
        for table, (candidates, moments) in zip(conditions, found, strict=True)
        for index, candidate in enumerate(candidates)
    ]
    judgements = judge([per_decision(moments, i, players) for players, moments, i, _ in places])
    return [
        Situation(
            chance=f"{candidate.choice.chance} {candidate.card}",
            facts=candidate.facts,
            hold=candidate.choice.instead,
            way=candidate.way,
            players=players,
            share=moments.sums[index, GAMES] / (moments.deals * players),
            per_game=moments.sums[index, DECISIONS] / (moments.deals * players),
            confirmed=judged["verdict"] == ("pays" if candidate.wins else "costs"),
            **judged,
        )
        for (players, moments, index, candidate), judged in zip(places, judgements, strict=True)
    ]
