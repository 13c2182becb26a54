"""Searching for a plan on one set of deals, and pruning it on another."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from makao_sim.play.execution.budget import Budget
from makao_sim.play.execution.steps import Steps
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.questions.core.comparison import Condition, against, compare
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.core.values import USUAL_PLAYER
from makao_sim.questions.holding.candidates import Candidates, Draft

MOST_STEPS = 5
# Games for each draft, as shares of the budget for one comparison.
STARTING, SCREENING, CHOOSING, PRUNING, SECOND_LOOK = 1 / 2, 1 / 8, 1 / 2, 1 / 2, 3 / 2
MOST_GAMES = 200_000  # of that budget, which bounds the wait
SLOW_BOOST = 5
DRAWING_COST = 6  # A plan that draws on purpose has long duels, so it is given fewer.
ROUNDS = 3
FINALISTS = 6
# In standard errors of a gain.
TO_CHANGE, TO_KEEP = 2.0, 1.65


class Gain(NamedTuple):
    value: float
    standard_error: float

    def is_above(self, errors: float) -> bool:
        return self.value > errors * self.standard_error


@functools.lru_cache(4096)
def entry_of(draft: Draft) -> Entry:
    return parse_entries([draft.name])[0]


def share_of(budget: Budget, share: float) -> Budget:
    return budget.of_games(share * min(budget.likely_games, MOST_GAMES), SLOW_BOOST)


def _gains(
    spec: Spec, table: Condition, deals: str, share: float, draft: Draft, others: Sequence[Draft]
) -> Steps[dict[Draft, Gain]]:
    """Of each of `others` over `draft`, on the deals of that name."""
    if not others:
        return {}
    if draft.draws and table.players == 2:
        share /= DRAWING_COST
    variants, budget = [*map(entry_of, (draft, *others))], share_of(spec.budget, share)
    [found] = yield from compare(
        spec, f"plan-{deals}", variants, [table], budget=budget, deals=deals, is_reported=False
    )
    gains = (found.wins({index: 1, 0: -1}) for index in range(1, len(variants)))
    return {other: Gain(g.mean, g.standard_error) for other, g in zip(others, gains, strict=True)}


def _improved(spec: Spec, table: Condition, deals: str, draft: Draft) -> Steps[Draft]:
    """With each change that is promising on some deals, and then clearly better on others."""
    neighbours = Candidates(table.rules, table.players).neighbours(draft)
    screened = yield from _gains(spec, table, deals, SCREENING, draft, neighbours)
    promising = sorted(neighbours, key=lambda other: -screened[other].value)[:FINALISTS]
    gains = yield from _gains(spec, table, f"{deals}-again", CHOOSING, draft, promising)
    improved = draft
    for other in sorted(promising, key=lambda other: gains[other].value):
        if gains[other].is_above(TO_CHANGE):
            improved = improved.changed_like(draft, other)
    return improved


def _searched(spec: Spec, table: Condition) -> Steps[Draft]:
    first, *others = Candidates(table.rules, table.players).starts()
    gains = {first: Gain(0, 0)} | (
        yield from _gains(spec, table, "search", STARTING, first, others)
    )
    draft = max(gains, key=lambda start: gains[start].value)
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
        return {s: Gain(-gains[d].value, gains[d].standard_error) for s, d in without.items()}

    deals = f"prune-{len(draft.steps)}"
    worth = yield from measured(deals, PRUNING, draft.steps)
    doubtful = [step for step, gain in worth.items() if not gain.is_above(TO_CHANGE)]
    return worth | (yield from measured(f"{deals}-again", SECOND_LOOK, doubtful))


def best_draft(spec: Spec, table: Condition) -> Steps[Draft]:
    """A quick opponent takes the place of a slow one until the pruning."""
    [quick] = against(parse_entries([USUAL_PLAYER]), [table.players], table.rules)
    draft = yield from _searched(spec, quick if table.opponents[0].base.is_slow else table)
    while worth := (yield from _worth(spec, table, draft)):
        failing = [step for step, gain in worth.items() if not gain.is_above(TO_KEEP)]
        if not failing and len(worth) <= MOST_STEPS:
            break
        # One at a time, since two steps may each seem needless while the other is there.
        draft = draft.without(min(failing or worth, key=lambda step: worth[step].value))
    return draft
