"""This module compares players' moves a second with those of OpenSpiel's nearest game."""

import time
from collections.abc import Iterator
from functools import partial

import pyspiel

from benchmarks.measuring import Row, scaled, side_by_side
from makao_sim import compare


def _makao(players: int) -> float:
    """Return the moves a second of `random`. Only the play is timed."""
    games = scaled(1_000_000 // players)
    result = compare("random", players=players, games=games, seed=1, jobs=1).to_dict()
    return float(result["moves"] / result["timing"]["seconds"])


def _open_spiel(players: int) -> float:
    """Return the moves a second of its random bots. Chance moves are not counted."""
    settings = {"players": players, "use_special_cards": True, "reshuffle": True}
    game = pyspiel.load_game("crazy_eights", settings)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(players)]
    moves, seconds = 0, 0.0
    for seed in range(scaled(1500)):
        state = game.new_initial_state()
        started = time.perf_counter()
        pyspiel.evaluate_bots(state, bots, seed)
        seconds += time.perf_counter() - started
        moves += sum(step.player >= 0 for step in state.full_history())
    return moves / seconds


def rates() -> Iterator[Row]:
    """Compare the two engines with two players and with four, on one core."""
    for players in (2, 4):
        ours, peer = side_by_side(partial(_makao, players), partial(_open_spiel, players), 9)
        millions = (f"{rate / 1e6:.1f} million" for rate in (ours, peer))
        yield Row([str(players), *millions, f"{ours / peer:.1f} times"])
