"""This module draws reasons at random from real games, for a fresh reader to judge each alone.

Run it as `python -m benchmarks.reasons SEED`.
"""

import itertools
import random
import sys

from makao_sim import replay, review

REASONS = 30
TABLES = [*itertools.product(("bulgarian", "polish", "prsi", "101"), (2, 4))]


def mistakes_of(rules: str, players: int, seed: int, game: int) -> list[str]:
    """Return the reason for each clear mistake of a casual player, in a game with careful ones."""
    played = replay(
        ["casual", "tidy"], players=players, rules=rules, seed=seed, game=game
    ).to_dict()
    seat, goal = played["strategies"].index("casual"), "points" if rules == "101" else "win"
    judged = review(played, seat=seat, goal=goal, seed=seed).to_dict()
    return [each["reason"] for each in judged["decisions"] if each["mistake"]]


def drawn_reasons(seed: int) -> list[str]:
    """Play a game at each table until there are reasons to spare, and draw some of those."""
    found, games = list[str](), itertools.count()
    while len(found) < 2 * REASONS:
        game = next(games)
        found += [reason for table in TABLES for reason in mistakes_of(*table, seed, game)]
    return random.Random(seed).sample(found, REASONS)


if __name__ == "__main__":
    for number, reason in enumerate(drawn_reasons(int(sys.argv[1])), 1):
        print(f"{number}. {reason}")
