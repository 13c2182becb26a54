"""Figures as the findings say them."""

from collections.abc import Sequence

from makao_sim.common.words import listed
from makao_sim.play.stats.estimates import Estimate
from makao_sim.questions.core.result import Judged
from makao_sim.report.words.goals import WINS, Unit

MUST_LAY = "By these rules you may not draw while you can lay."
FIRM = 0.05  # for a whole percentage
_NO_EFFECT = {
    "idle": "never comes up",
    "negligible": "hardly matters",
    "undecided": "shows no clear effect",
}


def outcome_of(judged: Judged) -> str:
    """Its verdict, or "idle" for a hold that is known never to fire."""
    return judged.verdict if judged.value.half_width else "idle"


def wins(value: float) -> str:
    """The size of a gain or loss, in 100 games."""
    return WINS.amount(value)


def percent(estimate: Estimate, decimals: int = 0) -> str:
    """With its range, where that is too wide to pass over."""
    value = f"{estimate.value:.{decimals}%}"
    is_firm = estimate.half_width < FIRM / 10**decimals
    return value if is_firm else f"{value} ({estimate.low:.0%} to {estimate.high:.0%})"


def at_sizes(sizes: Sequence[int]) -> str:
    return f"with {listed([*map(str, sizes)], 'or')} players"


def at_the_ends(judged: Sequence[Judged]) -> str:
    """`by_table_size` for the smallest table and the largest."""
    return by_table_size([judged[0], judged[-1]][: len(judged)])


def by_table_size(judged: Sequence[Judged], unit: Unit = WINS, is_rough: bool = False) -> str:
    """The predicate of a sentence: what something gains or costs, at each size."""
    phrases, per = [], f" {unit.per}{' games' if unit.scale > 1 else ''}"
    for verdict, verb in (("pays", unit.gains), ("costs", unit.costs)):
        amounts = []
        for each in judged:
            if each.verdict == verdict:
                players = " players" if per else ""
                amount = unit.amount(each.value.value, is_rough)
                amounts.append(f"{amount}{per} with {each.players}{players}")
                per = ""
        phrases += [f"{verb} {listed(amounts)}"] if amounts else []
    for outcome in ("idle", "negligible", "undecided"):
        if sizes := [each.players for each in judged if outcome_of(each) == outcome]:
            phrases.append(f"{_NO_EFFECT[outcome]} {at_sizes(sizes)}")
    return ", and ".join(phrases)
