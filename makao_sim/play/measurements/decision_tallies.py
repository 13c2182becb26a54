"""Two ways to sum up decisions: by their exact facts, to search; by situation, to estimate."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from makao_sim.play.measurements.forks import FACTS, GAME, SCORE
from makao_sim.play.stats.moments import Counts, Moments, moments_of

# The columns of a situation's moments: its rows' scores, its rows, and the games that have any.
TOTAL, DECISIONS, GAMES, COLUMNS = range(4)


@dataclass(frozen=True, eq=False)
class Survey:
    """For each set of facts that arose, the sum of its scores and of their squares."""

    deals: int
    facts: Counts
    sums: Counts
    squares: Counts

    def __add__(self, other: Self) -> "Survey":
        return _merged(
            self.deals + other.deals,
            np.concatenate([self.facts, other.facts]),
            np.concatenate([self.sums, other.sums]),
            np.concatenate([self.squares, other.squares]),
        )


def _summed(places: Counts, amounts: Counts | int, length: int) -> Counts:
    sums = np.zeros(length, np.int64)
    np.add.at(sums, places, amounts)
    return sums


def _merged(deals: int, facts: Counts, sums: Counts, squares: Counts) -> Survey:
    distinct, places = np.unique(facts, return_inverse=True)
    return Survey(deals, distinct, *(_summed(places, x, len(distinct)) for x in (sums, squares)))


def survey(rows: Counts, deals: int, players: int) -> Survey:
    return _merged(deals, rows[:, FACTS], rows[:, SCORE], rows[:, SCORE] ** 2)


def by_situation(situations: list[int], rows: Counts, deals: int, players: int) -> Moments:
    """A group for each situation."""
    totals = np.zeros((len(situations), COLUMNS, deals), np.int64)
    for situation, own in zip(situations, totals, strict=True):
        found = rows[rows[:, FACTS] & situation == 0]
        games = found[:, GAME]
        own[TOTAL] = _summed(games // players, found[:, SCORE], deals)
        own[DECISIONS] = _summed(games // players, 1, deals)
        own[GAMES] = _summed(games[np.diff(games, prepend=-1) > 0] // players, 1, deals)
    return moments_of(totals)
