"""What a keep value allows one to say."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from makao_sim.play.stats.estimates import Estimate, Measured, difference, p_value

Verdict = Literal["pays", "costs", "negligible", "undecided"]

SIGNIFICANCE = 0.05
NEGLIGIBLE = 0.0025
NEGLIGIBLE_SHARE_OF_A_COST = 0.005


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value, adjusted for the number of comparisons."""
    adjusted, floor = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[index] = min(max(floor, (len(p_values) - rank) * p_values[index]), 1.0)
    return adjusted


def verdict(value: Estimate, adjusted_p: float, negligible: float = NEGLIGIBLE) -> Verdict:
    if value.low >= -negligible and value.high <= negligible:
        return "negligible"
    if adjusted_p < SIGNIFICANCE and excludes_zero(value):
        return "pays" if value.value > 0 else "costs"
    return "undecided"


class Judgement(TypedDict):
    value: Estimate
    adjusted_p: float
    verdict: Verdict


def judge(gains: Sequence[Measured]) -> list[Judgement]:
    """Of one family of comparisons."""
    return [
        Judgement(value=value, adjusted_p=adjusted_p, verdict=verdict(value, adjusted_p))
        for value, adjusted_p in zip(
            map(difference, gains), holm([*map(p_value, gains)]), strict=True
        )
    ]


def judge_costs(
    changes: Sequence[Measured], usual: Sequence[float], most: float
) -> list[Judgement]:
    """Of one family of changes to something from 0 to `most` that is better when less."""
    judgements = []
    for change, cost, adjusted_p in zip(
        changes, usual, holm([*map(p_value, changes)]), strict=True
    ):
        value = difference(change, most)
        saving = Estimate(-value.value, -value.high, -value.low)
        found = verdict(saving, adjusted_p, NEGLIGIBLE_SHARE_OF_A_COST * cost)
        judgements.append(Judgement(value=value, adjusted_p=adjusted_p, verdict=found))
    return judgements


def excludes_zero(value: Estimate) -> bool:
    return value.low > 0 or value.high < 0
