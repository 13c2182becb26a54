"""The fork estimate, against small positions solved exactly and against whole games."""

import statistics
from collections import Counter

import numpy as np
import pytest

from makao_sim import Game
from makao_sim.game.cards import CARD_NAMES
from makao_sim.game.rules.presets import DEFAULT_RULES
from makao_sim.native.records import new_record
from makao_sim.native.streams import branch
from makao_sim.play.context import WHOLE, SavedGame
from makao_sim.play.lineup import new_line_up
from makao_sim.play.measurements.decision_tallies import (
    DECISIONS,
    GAMES,
    TOTAL,
    by_situation,
    survey,
)
from makao_sim.play.measurements.forks import (
    FACTS,
    GAME,
    ROW,
    ROWS_PER_GAME,
    SCORE,
    Decisions,
    fork_game,
)
from makao_sim.play.records import Replayer
from makao_sim.players import facts
from makao_sim.players.agent import reset_agent

PASSES = ("draw", "take", "stop")
SAMPLES = 20_000


def small_position():
    """Seat 0 can open with the Ace or one of two plain cards. The game is cut off early."""
    game = Game(["5S QS 8H AD", "6S 8D QH"], "9S", stock="10C 7H 5D 9H 6C JD 7C 10S 9D 7S")
    game._state.table.rules.turn_limit = 7
    return game


def exact_win(game):
    """Seat 0's, when both play `random`."""
    if game.over:
        return (game.places[0] == 1) / game.places.count(1)
    moves = [move for move in game.legal_moves() if move not in PASSES] or game.legal_moves()
    return statistics.mean(exact_win(game.copy().play(move)) for move in moves)


def first_forks(game):
    """The rows of the first decision, in many plays of one position."""
    context, found = new_line_up(["random"], seed=1).new_context(), []
    saved, rows = new_record(SavedGame), np.zeros((ROWS_PER_GAME, ROW), np.int64)
    context.occupant[:2] = 0, 1
    for sample in range(SAMPLES):
        context.state = game._state
        for seat in range(2):
            reset_agent(context.agents[seat], context.state, seat, branch(sample, seat))
        assert fork_game(context, saved, rows, 0) >= 2
        found.append(rows[:2].copy())
    return np.concatenate(found)


def test_forks_agree_with_a_position_solved_exactly():
    game = small_position()
    after = {move: exact_win(game.copy().play(move)) for move in game.legal_moves()}
    plain = (after["5S"] + after["QS"]) / 2
    truths = {
        facts.KEEPING | facts.ACE: plain - after["AD"],
        facts.PASSING | facts.ACE: after["draw"] - after["AD"],
        facts.PASSING | facts.PLAIN: after["draw"] - plain,
        facts.KEEPING | facts.PLAIN: 0,  # Each plain card is kept by laying the other.
    }
    assert len({round(truth, 1) for truth in truths.values()}) == len(truths)
    rows = first_forks(game)
    for answers, truth in truths.items():
        gains = rows[rows[:, FACTS] & facts.situation(answers) == 0, SCORE] / WHOLE
        assert len(gains) > SAMPLES / 4
        assert gains.mean() == pytest.approx(truth, abs=4 * gains.std() / len(gains) ** 0.5 + 1e-9)


def test_forking_leaves_the_real_games_as_they_were():
    table = "random+forget=0.5", "random"
    rows = Decisions(new_line_up(table, 3, seed=1), lambda rows, *_: rows).prepare()(0, 60)
    passes = Counter(rows[rows[:, FACTS] & facts.PASSING != 0][:, GAME].tolist())
    replayer, laid = Replayer(new_line_up(table, 3, seed=1)), Counter()
    for game in range(180):
        played = replayer.replay(game)
        for step, state in zip(played.record.steps, played.states.view(np.recarray), strict=False):
            is_mine = played.record.strategies[step.seat] == table[0]
            if is_mine and state.table.players_left == 3 and step.move in CARD_NAMES:
                could_pass = bool({*step.legal} & {*PASSES})
                position = Game._of(state, DEFAULT_RULES)
                laid[game] += could_pass and not can_lay_all(position, step.seat)
    assert passes.total() > 500
    assert passes == +laid


def can_lay_all(game, seat):
    cards = [move for move in game.legal_moves() if move in CARD_NAMES]
    onward = (game.copy().play(card) for card in cards)
    return any(
        not after.hands[seat] or (after.turns == game.turns and can_lay_all(after, seat))
        for after in onward
    )


def test_tallies_of_decisions_do_not_depend_on_the_chunks():
    line_up = new_line_up(["greedy", "reader"], seed=1)
    play = Decisions(line_up, survey).prepare()
    whole, pieces = play(0, 3000), play(1000, 2000) + play(0, 1000)  # more rows than one batch
    for field, value in vars(whole).items():
        assert np.array_equal(value, vars(pieces)[field])


def test_a_situation_is_summed_by_deal():
    ace, plain = facts.KEEPING | facts.ACE, facts.KEEPING | facts.PLAIN
    rows = np.array([[0, ace, 5], [0, ace, -1], [1, ace, 2], [1, plain, 100], [4, ace, 3]])
    moments = by_situation([facts.situation(facts.ACE)], rows, deals=3, players=2)
    assert [moments.sums[0, column] for column in (TOTAL, DECISIONS, GAMES)] == [9, 4, 3]
    assert moments.products[0, TOTAL, TOTAL] == 6**2 + 3**2
