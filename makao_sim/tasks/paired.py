"""Variants of one player on the same deals, and what each gains over the first."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from makao_sim.play.context import WHOLE
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import StandIn
from makao_sim.play.measurements.trials import Trial
from makao_sim.play.stand_ins import (
    STAND_IN_LASTS,
    STAND_IN_POINTS,
    STAND_IN_TURNS,
    STAND_IN_UNFINISHED,
    STAND_IN_WINS,
)
from makao_sim.play.stats.estimates import Estimate, Sample, difference, margin, mean, rate
from makao_sim.play.stats.moments import Coefficients, Moments, contrast
from makao_sim.play.stats.verdicts import judge, judge_costs
from makao_sim.players.naming import Entry
from makao_sim.tasks.planner import Planner
from makao_sim.tasks.result import Effect, Judged, PointsChange


@dataclass(frozen=True)
class Paired:
    """The figures of a trial."""

    trial: Trial
    moments: Moments

    @classmethod
    def of(cls, part: Part[Moments], tallies: Tallies) -> Self:
        assert isinstance(part.measurement, Trial)
        return cls(part.measurement, tallies[part])

    @property
    def players(self) -> int:
        return self.trial.line_up.players

    @property
    def opponent(self) -> str:
        return self.trial.line_up.entries[-1].name

    @property
    def games(self) -> int:
        """Of each variant."""
        return self.moments.deals * self.players

    def entry(self, index: int) -> Entry:
        return self.trial.variants[index].entry

    def unfinished(self, index: int) -> int:
        return int(self.moments.sums[STAND_IN_UNFINISHED, index])

    def wins(self, weights: Coefficients) -> Sample:
        return contrast(self.moments, STAND_IN_WINS, weights, self.players, WHOLE)

    def win_rate(self, index: int) -> Estimate:
        return rate(self.wins({index: 1}))

    def points(self, index: int) -> Estimate:
        left = contrast(self.moments, STAND_IN_POINTS, {index: 1}, self.players, 1)
        rules = self.trial.line_up.rules
        return mean(left.swinging_by(rules.dearest_card), rules.most_points)

    def gain(
        self, index: int, measure: int = STAND_IN_WINS, unit: int = WHOLE, baseline: int = 0
    ) -> Sample:
        sample = contrast(self.moments, measure, {index: 1, baseline: -1}, self.players, unit)
        entry, rules = self.entry(index), self.trial.line_up.rules
        is_the_same = entry.never_holds(rules) and entry.twin == self.entry(baseline)
        return sample.known_exactly() if is_the_same else sample

    def half_width(self) -> float:
        gains = [{index: 1, 0: -1} for index in range(1, len(self.trial.variants))] or [{0: 1}]
        return max(margin(self.wins(gain)) for gain in gains)


def plan_trial(
    planner: Planner,
    name: str,
    variants: Sequence[StandIn],
    opponent: Entry,
    players: int,
    *,
    deals_of: str | None = None,
    to_the_end: bool = False,
    is_reported: bool = True,
    boost: int = 1,
) -> Part[Moments]:
    """Parts with the same `deals_of`, which is otherwise the name, play the same deals."""
    line_up = planner.line_up(deals_of or name, variants[0].entry, opponent, players)
    trial = Trial(dataclasses.replace(line_up, stand_ins=tuple(variants)), to_the_end, is_reported)
    return planner.part(name, trial, lambda moments: Paired(trial, moments).half_width(), boost)


def points_changes(
    places: Sequence[tuple[Paired, int]], baseline: int = 0
) -> Sequence[PointsChange | None]:
    rules = places[0][0].trial.line_up.rules
    if not rules.card_points:
        return [None] * len(places)
    changes = [
        paired.gain(index, STAND_IN_POINTS, 1, baseline).swinging_by(rules.dearest_card)
        for paired, index in places
    ]
    baselines = [paired.points(baseline) for paired, _ in places]
    judgements = judge_costs(changes, [each.value for each in baselines], rules.most_points)
    return [PointsChange(**j, baseline=each) for j, each in zip(judgements, baselines, strict=True)]


def effects(comparisons: Sequence[Paired], labels: Sequence[str]) -> list[Effect]:
    """Of each variant after the first, all corrected together. Games must be played to the end."""
    places = [(paired, index) for paired in comparisons for index in range(1, len(labels) + 1)]
    judgements = judge([paired.gain(index) for paired, index in places])
    return [
        Effect(
            name=paired.entry(index).name,
            label=labels[index - 1],
            players=paired.players,
            opponents=paired.opponent,
            games=paired.games,
            unfinished=paired.unfinished(index),
            baseline_win_rate=paired.win_rate(0),
            last_change=difference(paired.gain(index, STAND_IN_LASTS)),
            turns_change=difference(
                paired.gain(index, STAND_IN_TURNS, 1), most=paired.trial.line_up.rules.turn_limit
            ),
            points_change=points,
            **judgement,
        )
        for (paired, index), judgement, points in zip(
            places, judgements, points_changes(places), strict=True
        )
    ]


def judged_by_size(tables: Sequence[Paired], gain: Callable[[Paired], Sample]) -> list[Judged]:
    judgements = judge([*map(gain, tables)])
    return [Judged(players=t.players, **j) for t, j in zip(tables, judgements, strict=True)]
