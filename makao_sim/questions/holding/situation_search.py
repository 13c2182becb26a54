"""Looking through a survey of forks for the situations in which holding wins or loses most.

What is found here has had luck as well as merit, so none of these figures is ever reported.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.measurements.decision_tallies import Survey
from makao_sim.players.facts import QUESTIONS, situation
from makao_sim.questions.holding.facts import CHOICES, FACTS, Choice, Fact, card_sorts
from makao_sim.questions.holding.result import PureWay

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
    choice: Choice
    card: str
    facts: list[str]


def _candidates(
    found: Survey, way: PureWay, choice: Choice, sort: Fact
) -> Iterator[CandidateSituation]:
    """With up to two further conditions."""
    head = situation(choice.answers | sort.answers)
    rows = found.facts & head == 0
    facts, sums, squares = found.facts[rows], found.sums[rows], found.squares[rows]
    for number in range(3):
        for conditions in itertools.combinations(FACTS, number):
            ruled_out = head
            for condition in conditions:
                ruled_out |= situation(condition.answers)
            inside = facts & ruled_out == 0
            total = sums @ inside
            score = (abs(total) - DOUBT * np.sqrt(squares @ inside)) * CONDITION_DISCOUNT**number
            if score > 0:
                named = [condition.words for condition in conditions]
                yield CandidateSituation(
                    score, ruled_out, way, bool(total > 0), choice, sort.words, named
                )


def _overlap(first: CandidateSituation, second: CandidateSituation) -> bool:
    return all(question & ~(first.ruled_out | second.ruled_out) for question in QUESTIONS)


def best_candidates(found: Survey, rules: Rules) -> list[CandidateSituation]:
    """No decision belongs to two of them."""
    chosen: list[CandidateSituation] = []
    for way, choices in CHOICES.items():
        heads = itertools.product(choices, card_sorts(rules, way))
        candidates = [candidate for head in heads for candidate in _candidates(found, way, *head)]
        candidates.sort(key=lambda candidate: -candidate.score)
        for wins, most in ((True, MOST_WINNERS), (False, MOST_LOSERS)):
            full = len(chosen) + most
            for candidate in candidates:
                is_wanted = len(chosen) < full and candidate.wins == wins
                if is_wanted and not any(_overlap(candidate, other) for other in chosen):
                    chosen.append(candidate)
    return chosen
