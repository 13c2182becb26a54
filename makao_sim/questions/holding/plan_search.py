"""Searching for a plan on one set of deals, and pruning it on another."""

import functools
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from makao_sim.play.execution.steps import Steps
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.questions.core.comparison import Condition
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.holding.candidates import Candidates, Draft
from makao_sim.questions.holding.mix import against_the_mix, gain_over

MOST_STEPS = 9
# Games for each draft, as shares of the effort.
STARTING, SCREENING, CHOOSING, PRUNING, SECOND_LOOK = 1 / 2, 1 / 10, 1 / 2, 1 / 2, 2
ROUNDS = 3
FINALISTS = 6
# In standard errors of a gain.
TO_CHANGE, TO_KEEP, BEYOND_DOUBT = 2.5, 1.65, 3.0
WORTH_LEARNING = 0.003  # of the plan's own figure, however sure a smaller gain may be


class Gain(NamedTuple):
    value: float
    standard_error: float
    least: float  # that is worth learning

    def is_above(self, errors: float) -> bool:
        return self.value > max(errors * self.standard_error, self.least)


@functools.lru_cache(4096)
def entry_of(draft: Draft) -> Entry:
    return parse_entries([draft.name])[0]


def _gains(
    spec: Spec, table: Condition, deals: str, share: float, draft: Draft, others: Sequence[Draft]
) -> Steps[dict[Draft, Gain]]:
    """Of each of `others` over `draft`, on the deals of that name."""
    if not others:
        return {}
    variants = [*map(entry_of, (draft, *others))]
    tables = yield from against_the_mix(spec, f"fit-{deals}", variants, table, share)
    least = WORTH_LEARNING * statistics.mean(each.figure(0, spec.goal).value for each in tables)
    gains = {other: gain_over(spec, tables, n, 0) for n, other in enumerate(others, 1)}
    return {other: Gain(own.mean, own.standard_error, least) for other, own in gains.items()}


def _improved(spec: Spec, table: Condition, deals: str, draft: Draft) -> Steps[Draft]:
    """With each change that is promising on some deals, and then clearly better on others."""
    neighbours = Candidates(table.rules, table.players, spec.goal).neighbours(draft)
    screened = yield from _gains(spec, table, deals, SCREENING, draft, neighbours)
    promising = sorted(neighbours, key=lambda other: -screened[other].value)[:FINALISTS]
    gains = yield from _gains(spec, table, f"{deals}-again", CHOOSING, draft, promising)
    improved = draft
    for other in sorted(promising, key=lambda other: gains[other].value):
        if gains[other].is_above(TO_CHANGE):
            improved = improved.changed_like(draft, other)
    return improved


def _searched(spec: Spec, table: Condition) -> Steps[Draft]:
    first, *others = Candidates(table.rules, table.players, spec.goal).starts()
    gains = yield from _gains(spec, table, "search", STARTING, first, others)
    draft = max([first, *others], key=lambda start: gains[start].value if start in gains else 0)
    for number in range(ROUNDS):
        before, draft = draft, (yield from _improved(spec, table, f"search-{number}", draft))
        if draft == before:
            break
    return draft


def _worth(spec: Spec, table: Condition, draft: Draft) -> Steps[dict[str, Gain]]:
    """What each step adds to the others. One that is in doubt gets more games."""

    def measured(deals: str, share: float, steps: list[str]) -> Steps[dict[str, Gain]]:
        without = {step: draft.without(step) for step in steps}
        gains = yield from _gains(spec, table, deals, share, draft, [*without.values()])
        return {step: gains[d]._replace(value=-gains[d].value) for step, d in without.items()}

    deals = f"prune-{len(draft.steps)}"
    worth = yield from measured(deals, PRUNING, draft.steps)
    doubtful = [step for step, gain in worth.items() if not gain.is_above(BEYOND_DOUBT)]
    return worth | (yield from measured(f"{deals}-again", SECOND_LOOK, doubtful))


def best_draft(spec: Spec, table: Condition) -> Steps[Draft]:
    draft = yield from _searched(spec, table)
    while worth := (yield from _worth(spec, table, draft)):
        failing = [step for step, gain in worth.items() if not gain.is_above(TO_KEEP)]
        if not failing and len(worth) <= MOST_STEPS:
            break
        # One at a time, since two steps may each seem needless while the other is there.
        draft = draft.without(min(failing or worth, key=lambda step: worth[step].value))
    return draft
