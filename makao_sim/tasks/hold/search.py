"""Looking through a survey of forks for the situations in which holding wins or loses most.

What is found here has had luck as well as merit, so none of these figures is ever reported.
"""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from makao_sim.common.words import listed
from makao_sim.game.rules.settings import MAX_PLAYERS
from makao_sim.play.measurements.decision_tallies import Survey
from makao_sim.players.facts import QUESTIONS, situation
from makao_sim.tasks.hold.conditions import CHOICES, CONDITIONS, Choice, Condition
from makao_sim.tasks.hold.result import PureWay

# For each way of holding.
MOST_WINNERS, MOST_LOSERS = 3, 2
# A situation is scored by its total gain or loss, less this many standard errors.
DOUBT = 3
# A further condition must raise the score by about a tenth to be worth remembering.
CONDITION_DISCOUNT = 0.9


class CandidateSituation(NamedTuple):
    score: float
    ruled_out: int
    way: PureWay
    wins: bool
    when: str
    hold: str


def _candidates(
    found: Survey, way: PureWay, choice: Choice, sort: Condition
) -> Iterator[CandidateSituation]:
    """With up to two further conditions."""
    head = situation(choice.answers | sort.answers)
    rows = found.facts & head == 0
    facts, sums, squares = found.facts[rows], found.sums[rows], found.squares[rows]
    for number in range(3):
        for conditions in itertools.combinations(CONDITIONS, number):
            ruled_out = head
            for condition in conditions:
                ruled_out |= situation(condition.answers)
            inside = facts & ruled_out == 0
            total = sums @ inside
            score = (abs(total) - DOUBT * np.sqrt(squares @ inside)) * CONDITION_DISCOUNT**number
            if score > 0:
                phrases = [
                    f"you could {choice.chance} {sort.words}",
                    *(c.words for c in conditions),
                ]
                when = ", and ".join(phrases) if number < 2 else listed(phrases)
                yield CandidateSituation(
                    score, ruled_out, way, bool(total > 0), when, choice.instead
                )


def _overlap(first: CandidateSituation, second: CandidateSituation) -> bool:
    return all(question & ~(first.ruled_out | second.ruled_out) for question in QUESTIONS)


@functools.lru_cache(MAX_PLAYERS)
def best_candidates(
    found: Survey, sorts: tuple[tuple[Condition, ...], ...]
) -> list[CandidateSituation]:
    """No decision belongs to two of them. `sorts` has the sorts of card for each way."""
    chosen: list[CandidateSituation] = []
    for (way, choices), own_sorts in zip(CHOICES.items(), sorts, strict=True):
        heads = itertools.product(choices, own_sorts)
        candidates = [candidate for head in heads for candidate in _candidates(found, way, *head)]
        candidates.sort(key=lambda candidate: -candidate.score)
        for wins, most in ((True, MOST_WINNERS), (False, MOST_LOSERS)):
            full = len(chosen) + most
            for candidate in candidates:
                if len(chosen) < full and candidate.wins == wins:
                    chosen += (
                        [] if any(_overlap(candidate, other) for other in chosen) else [candidate]
                    )
    return chosen
