"""Searching for a plan on one set of deals, and pruning it on another.

Each function here reads as if it played its games at once. Where it needs some that are not in the
tallies yet it raises `NotPlayedError`, and is run again from the start when they are.
"""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from makao_sim.play.context import MAX_STAND_INS
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import StandIn
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.tasks.hold.candidates import Candidates, Draft
from makao_sim.tasks.paired import Paired, plan_trial
from makao_sim.tasks.planner import Planner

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
SPARRING_PARTNER = "reader+keep-wilds"  # stands in for a slow opponent during the search


class NotPlayedError(Exception):
    def __init__(self, parts: list[Part[Any]]) -> None:
        self.parts = parts


class Gain(NamedTuple):
    value: float
    standard_error: float

    def is_above(self, errors: float) -> bool:
        return self.value > errors * self.standard_error


@functools.lru_cache(4096)
def entry_of(draft: Draft) -> Entry:
    return parse_entries([draft.name])[0]


class PlanSearch:
    def __init__(self, planner: Planner, opponent: Entry, players: int) -> None:
        self._planner, self._opponent, self._players = planner, opponent, players
        self._candidates = Candidates(planner.rules, players)
        self._searched = parse_entries([SPARRING_PARTNER])[0] if opponent.base.is_slow else opponent

    def planner(self, share: float) -> Planner:
        return self._planner.with_games(share * min(self._planner.budget.likely_games, MOST_GAMES))

    def _gains(
        self, tallies: Tallies, deals: str, share: float, draft: Draft, others: Sequence[Draft]
    ) -> dict[Draft, Gain]:
        """Of each of `others` over `draft`, on the deals of that name."""
        opponent = self._searched if deals.startswith("search") else self._opponent
        size = MAX_STAND_INS - 1
        share /= DRAWING_COST if draft.draws and self._players == 2 else 1
        parts = [
            plan_trial(
                self.planner(share),
                f"{deals}-{first}",
                [StandIn(entry_of(each)) for each in (draft, *others[first : first + size])],
                opponent,
                self._players,
                deals_of=deals,
                is_reported=False,
                boost=SLOW_BOOST,
            )
            for first in range(0, len(others), size)
        ]
        if not all(part in tallies for part in parts):
            raise NotPlayedError(parts)
        trials = [Paired.of(part, tallies) for part in parts]
        gains = [p.wins({n: 1, 0: -1}) for p in trials for n in range(1, len(p.trial.variants))]
        return {o: Gain(g.mean, g.standard_error) for o, g in zip(others, gains, strict=True)}

    def _improved(self, tallies: Tallies, number: int, draft: Draft) -> Draft:
        """With each change that is promising on some deals, and then clearly better on others."""
        neighbours = self._candidates.neighbours(draft)
        screened = self._gains(tallies, f"search-{number}", SCREENING, draft, neighbours)
        promising = sorted(neighbours, key=lambda other: -screened[other].value)[:FINALISTS]
        gains = self._gains(tallies, f"search-{number}-again", CHOOSING, draft, promising)
        improved = draft
        for other in sorted(promising, key=lambda other: gains[other].value):
            if gains[other].is_above(TO_CHANGE):
                improved = improved.changed_like(draft, other)
        return improved

    def _searched_draft(self, tallies: Tallies) -> Draft:
        first, *others = self._candidates.starts()
        gains = {first: Gain(0, 0)} | self._gains(tallies, "search", STARTING, first, others)
        draft = max(gains, key=lambda start: gains[start].value)
        for number in range(ROUNDS):
            draft, before = self._improved(tallies, number, draft), draft
            if draft == before:
                break
        return draft

    def _worth(self, tallies: Tallies, draft: Draft) -> dict[str, Gain]:
        """What each step adds to the others. One that is in doubt gets more games."""

        def measured(deals: str, share: float, steps: list[str]) -> dict[str, Gain]:
            without = self._gains(tallies, deals, share, draft, [*map(draft.without, steps)])
            return {s: Gain(-g[0], g[1]) for s, g in zip(steps, without.values(), strict=True)}

        deals = f"prune-{len(draft.steps)}"
        worth = measured(deals, PRUNING, draft.steps)
        doubtful = [step for step, gain in worth.items() if not gain.is_above(TO_CHANGE)]
        return worth | measured(f"{deals}-again", SECOND_LOOK, doubtful)

    def found(self, tallies: Tallies) -> Draft:
        draft = self._searched_draft(tallies)
        while worth := self._worth(tallies, draft):
            failing = [step for step, gain in worth.items() if not gain.is_above(TO_KEEP)]
            if not failing and len(worth) <= MOST_STEPS:
                break
            # One at a time, since two steps may each seem needless while the other is there.
            draft = draft.without(min(failing or worth, key=lambda step: worth[step].value))
        return draft
