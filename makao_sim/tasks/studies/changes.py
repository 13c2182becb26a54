"""What changes to one player are worth: to its strategy, or to the hand that it is dealt."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from makao_sim.common.errors import InputError
from makao_sim.game.groups import one_of
from makao_sim.game.rules.tables import kinds
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import StandIn
from makao_sim.play.stats.moments import Moments
from makao_sim.players.naming import Entry
from makao_sim.tasks.paired import Paired, effects, plan_trial
from makao_sim.tasks.phrases import at_the_ends
from makao_sim.tasks.planner import Planner
from makao_sim.tasks.result import NOT_EMPTY, Effect, Positive, Result, check_grid
from makao_sim.tasks.task import Task


class ChangesResult(Result, kw_only=True, tag="changes"):
    strategy: str
    games: Positive
    effects: Annotated[list[Effect], NOT_EMPTY]

    def __post_init__(self) -> None:
        check_grid(self.effects, "label")


class OpeningResult(ChangesResult, kw_only=True, tag="opening-cards"):
    pass


class ChangesTask(Task[ChangesResult]):
    """Each of `changes`, by its label, against `baseline`."""

    result_type = ChangesResult

    def __init__(
        self,
        planner: Planner,
        baseline: StandIn,
        changes: Mapping[str, StandIn],
        opponent: Entry,
        sizes: Sequence[int],
    ) -> None:
        variants = [baseline, *changes.values()]
        self._baseline, self._labels = baseline.entry, list(changes)
        self._tables = [
            plan_trial(planner, "changes", variants, opponent, players, to_the_end=True)
            for players in sizes
        ]
        super().__init__(
            "", [*(variant.entry for variant in variants), opponent], planner.rules, planner.seed
        )

    def _finding(self, by_label: list[list[Effect]]) -> str:
        """The largest effect, and the largest the other way if there is a clear one."""
        ranked = sorted(by_label, key=lambda own: -abs(sum(effect.value.value for effect in own)))
        firsts = {own[0].verdict: own for own in reversed(ranked)}
        named = [firsts["pays"], firsts["costs"]] if {"pays", "costs"} <= {*firsts} else ranked[:1]
        return " ".join(f"{own[0].label} {at_the_ends(own)}." for own in named)

    def plan(self, tallies: Tallies) -> list[Part[Moments]]:
        return self._tables

    def summarise(self, tallies: Tallies) -> ChangesResult:
        found = effects([Paired.of(part, tallies) for part in self._tables], self._labels)
        return self.result_type(
            **self.header,
            finding=self._finding([[e for e in found if e.label == x] for x in self._labels]),
            strategy=self._baseline.name,
            games=tallies.games,
            effects=found,
        )


class OpeningCardsTask(ChangesTask):
    result_type = OpeningResult

    def __init__(
        self, planner: Planner, entry: Entry, opponent: Entry, sizes: Sequence[int]
    ) -> None:
        rules = planner.rules
        changes = {
            one_of(kind, rules.all_cards): StandIn(entry, planted=kind) for kind in kinds(rules)
        }
        if not changes:
            raise InputError("These rules have no special cards to put a value on.")
        baseline = StandIn(entry, planted=rules.plain)
        super().__init__(planner, baseline, changes, opponent, sizes)

    def _finding(self, by_label: list[list[Effect]]) -> str:
        ranked = sorted(by_label, key=lambda own: -sum(effect.value.value for effect in own))
        best, worst = (f"{own[0].label} {at_the_ends(own)}" for own in (ranked[0], ranked[-1]))
        return f"In place of a plain card, {best}. At the other end, {worst}."
