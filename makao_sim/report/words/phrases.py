"""Figures as the findings say them."""

from collections.abc import Sequence

from makao_sim.common.words import listed
from makao_sim.play.stats.estimates import Estimate
from makao_sim.questions.core.result import Judged

SMALL_CHANGE = 0.015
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
    return f"{abs(100 * value):.1f}"


def from_to(before: float, after: float) -> tuple[str, str]:
    """Two win rates in 100 games, with a decimal where whole numbers would hide the change."""
    decimals = int(abs(after - before) < SMALL_CHANGE)
    return f"{100 * before:.{decimals}f}", f"{100 * after:.{decimals}f}"


def change_in_wins(before: float, after: float) -> str:
    return "from {} wins in 100 to {}".format(*from_to(before, after))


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


def by_table_size(judged: Sequence[Judged]) -> str:
    """The predicate of a sentence: what something gains or costs, at each size."""
    phrases, unit = [], " wins in 100 games"
    for verdict, verb in (("pays", "gains"), ("costs", "costs")):
        amounts = []
        for each in judged:
            if each.verdict == verdict:
                players = " players" if unit else ""
                amounts.append(f"{wins(each.value.value)}{unit} with {each.players}{players}")
                unit = ""
        phrases += [f"{verb} {listed(amounts)}"] if amounts else []
    for outcome in ("idle", "negligible", "undecided"):
        if sizes := [each.players for each in judged if outcome_of(each) == outcome]:
            phrases.append(f"{_NO_EFFECT[outcome]} {at_sizes(sizes)}")
    return ", and ".join(phrases)
