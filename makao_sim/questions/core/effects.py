"""What each variant of a comparison gains over its baseline, with a verdict."""

from collections.abc import Sequence

import msgspec

from makao_sim.play.stand_ins import STAND_IN_LASTS, STAND_IN_POINTS, STAND_IN_TURNS
from makao_sim.play.stats.estimates import Estimate, difference
from makao_sim.play.stats.verdicts import Verdict, judge, judge_costs
from makao_sim.questions.core.comparison import Compared
from makao_sim.questions.core.result import Count, Judged, Positive


class PointsChange(msgspec.Struct, kw_only=True):
    """In the points left in the hand, so that one below zero pays."""

    value: Estimate
    adjusted_p: float
    verdict: Verdict
    baseline: Estimate


class Effect(Judged, kw_only=True):
    name: str
    label: str
    opponents: str
    games: Positive
    unfinished: Count
    baseline_win_rate: Estimate
    last_change: Estimate
    turns_change: Estimate
    points_change: PointsChange | None = None

    @property
    def points_disagree(self) -> bool:
        """Whether it clearly pays in wins or in points, and clearly costs in the other."""
        in_points = self.points_change and self.points_change.verdict
        return {self.verdict, in_points} == {"pays", "costs"}


def points_changes(
    places: Sequence[tuple[Compared, int]], baseline: int = 0
) -> Sequence[PointsChange | None]:
    """Of each table's variant with that index."""
    rules = places[0][0].condition.rules
    if not rules.card_points:
        return [None] * len(places)
    changes = [
        table.gain(index, STAND_IN_POINTS, 1, baseline).swinging_by(rules.dearest_card)
        for table, index in places
    ]
    baselines = [table.points(baseline) for table, _ in places]
    judgements = judge_costs(changes, [each.value for each in baselines], rules.most_points)
    return [PointsChange(**j, baseline=each) for j, each in zip(judgements, baselines, strict=True)]


def effects(tables: Sequence[Compared], labels: Sequence[str]) -> list[Effect]:
    """Of each variant after the first, all corrected together. Games must be played to the end."""
    places = [(table, index) for table in tables for index in range(1, len(labels) + 1)]
    judgements = judge([table.gain(index) for table, index in places])
    return [
        Effect(
            name=table.entry(index).name,
            label=labels[index - 1],
            players=table.players,
            opponents=table.opponent,
            games=table.games,
            unfinished=table.unfinished(index),
            baseline_win_rate=table.win_rate(0),
            last_change=difference(table.gain(index, STAND_IN_LASTS)),
            turns_change=difference(
                table.gain(index, STAND_IN_TURNS, 1), most=table.condition.rules.turn_limit
            ),
            points_change=points,
            **judgement,
        )
        for (table, index), judgement, points in zip(
            places, judgements, points_changes(places), strict=True
        )
    ]
