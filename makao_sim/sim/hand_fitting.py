"""This module learns what a strategy's hands tend to be, by watching it play.

This is inference as Skat programs do it. Games of the line-up are played with the hands open, and
each true hand is set beside determinizations: hands imagined from what could be seen. A conditional
logit then finds the weights that best tell the true one from the others.
"""

import functools
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from makao_sim.agents.odds import chance_of_none
from makao_sim.engine.determinization import (
    CONTEXTS,
    FEATURES,
    HandModel,
    assume_bluff_rate,
    context_of,
    copy_view,
    count_features,
    determinize,
    held_since_passing,
    is_fresh,
    list_unknowns,
    new_unknowns,
)
from makao_sim.engine.knowledge import hypergeometric_chance_of_none, keep_track
from makao_sim.engine.state import NOBODY, Seat, State, hand_of, local_state, unseen_by
from makao_sim.jit.intrinsics import scratch
from makao_sim.jit.kernels import inlined, kernel, threaded
from makao_sim.jit.records import new_records
from makao_sim.jit.streams import happens
from makao_sim.sim.faults import reporting_faults
from makao_sim.sim.game_loop import GameContext, goes_on, play_move, start_numbered_game
from makao_sim.sim.lineup import LineUp
from makao_sim.sim.measurements.rollouts import effort_for, effort_of_a_move

SEED = 0  # The models are the same whatever seed the advice has.
MOST_HANDS, MOST_EFFORT = 6000, 20_000_000  # Effort is what `effort_of_a_move` counts.
IMAGINED = 5  # determinized hands beside each true one
EARLY_TURNS = 60  # Later turns of a game are sampled ever more thinly, so that none fills the data.
# Nobody is trusted altogether: thirty cards with none that fits are a bluff, whoever holds them.
BLUFF_RATES = np.geomspace(0.004, 1, 25)
RIDGE, NEWTON_STEPS = 2.0, 4
STEP_OF_A_WEIGHT = 1 / 64  # Rounding to this hides the last digits, which depend on the machine.


class _Sample(NamedTuple):
    """A sample has a row for each hand that the first player could not see."""

    team: NDArray[np.int64]  # the first player with the holder's strategy
    is_fresh: NDArray[np.int64]
    # The chance that it lacked the cards that it passed on, before and after its hand is seen.
    lacking: NDArray[np.float64]
    has_lacked: NDArray[np.float64]
    contexts: NDArray[np.float64]
    features: NDArray[np.float64]  # of the true hand, and then of those imagined


@inlined
def _note_the_pass(sample: _Sample, row: int, state: State, seat: Seat) -> None:
    """Record how likely it seemed that a seat lacked what it passed on, and how likely it was."""
    table, passed_on = state.table, state.table.passed_on[seat]
    unseen = unseen_by(table, hand_of(state, table.seat))
    held, sample.is_fresh[row] = held_since_passing(table, seat), is_fresh(table, seat)
    sample.lacking[row] = hypergeometric_chance_of_none(table, seat, held, passed_on, unseen)
    sample.has_lacked[row] = chance_of_none(passed_on, hand_of(state, seat), held)


@kernel
def _note_the_hands(
    context: GameContext, models: list[HandModel], sample: _Sample, first_row: int
) -> int:
    """Fill a row for each of the others who is still in, and return the next free row."""
    state, table, features = context.state, context.state.table, scratch()
    # 1. List what the mover cannot see, allowing for each opponent's rate of bluffs.
    world, unknowns, hand = local_state(), new_unknowns(), hand_of(state, table.seat)
    copy_view(world, state)
    list_unknowns(unknowns, table, hand)
    for seat in range(table.players):
        if seat != table.seat:
            rate = models[context.occupant[seat]].bluff_rates[is_fresh(table, seat)]
            assume_bluff_rate(unknowns, table, hand, seat, rate)
    # 2. Count the features of the true hands, and then of each determinization.
    row = first_row
    for imagined in range(sample.features.shape[1]):
        if imagined:
            determinize(world, table, unknowns, 0, context.shuffling)
        row = first_row
        for seat in range(table.players):
            if seat == table.seat or table.place[seat]:
                continue
            if imagined:
                count_features(table, seat, hand_of(world, seat), features)
            else:
                count_features(table, seat, hand_of(state, seat), features)
                sample.team[row] = context.team[context.occupant[seat]]
                _note_the_pass(sample, row, state, seat)
                for index in range(CONTEXTS):
                    sample.contexts[row, index] = context_of(table, seat, index)
            for index in range(FEATURES):
                sample.features[row, imagined, index] = features[index]
            row += 1
    return row


@threaded
def _fill_sample(
    context: GameContext, models: list[HandModel], sample: _Sample, most_effort: int
) -> int:
    """Play games until the sample is full or the effort is spent, and return the rows filled."""
    state, table = context.state, context.state.table
    rows = effort = game = 0
    while effort < most_effort:
        start_numbered_game(context, game, NOBODY)
        game += 1
        while goes_on(state, table.players - 1) and effort < most_effort:
            if rows + table.players > len(sample.team):
                return rows
            player = context.occupant[table.seat]
            begins_a_turn = player == 0 and not (table.run_length or table.has_drawn)
            if begins_a_turn and happens(context.shuffling, (EARLY_TURNS / table.turns) ** 2):
                rows = _note_the_hands(context, models, sample, rows)
            effort += effort_of_a_move(context.agents[player], state)
            play_move(context)
    return rows


def _sample_hands(line_up: LineUp, models: list[HandModel], share: float, imagined: int) -> _Sample:
    """Watch games, and return a sample of the opponents' hands. `share` scales its size."""
    context, rows = line_up.new_context(), int(share * MOST_HANDS)
    context.seed = SEED
    keep_track(context.state.table, True)
    sample = _Sample(
        np.zeros(rows, np.int64),
        np.zeros(rows, np.int64),
        np.zeros(rows),
        np.zeros(rows),
        np.zeros((rows, CONTEXTS)),
        np.zeros((rows, 1 + imagined, FEATURES)),
    )
    with reporting_faults(line_up, context, replayable=False):
        rows = _fill_sample(context, models, sample, int(effort_for(line_up, share * MOST_EFFORT)))
    return _Sample(*(column[:rows] for column in sample))  # type: ignore[arg-type]


def _bluff_rate(lacking: NDArray[np.float64], has_lacked: NDArray[np.float64]) -> float:
    """Return the likeliest share of passes that are made whatever the hand holds."""
    rates = BLUFF_RATES[:, None]
    likelihoods = ((1 - rates) * has_lacked + rates) / ((1 - rates) * lacking + rates)
    return float(BLUFF_RATES[np.log(likelihoods).sum(axis=1).argmax()])


def _fit_weights(
    contexts: NDArray[np.float64], features: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Fit the conditional logit by Newton's method, with a ridge that keeps rare features small."""
    # These are einsums, since the threads of a matrix product stall badly on a busy machine.
    size, inputs = FEATURES * CONTEXTS, features[:, 1:] - features[:, :1]
    pairs = np.einsum("rc,rd->cdr", contexts, contexts, order="C")
    weights = np.zeros(size)
    for _ in range(NEWTON_STEPS):
        by_row = np.einsum("rc,fc->rf", contexts, weights.reshape(FEATURES, CONTEXTS))
        odds = np.exp(np.einsum("rhf,rf->rh", inputs, by_row))
        weighted = inputs * (odds / (1 + odds.sum(axis=1, keepdims=True)))[:, :, None]
        means = weighted.sum(axis=1)
        spreads = weighted.swapaxes(1, 2) @ inputs - means[:, :, None] * means[:, None, :]
        by_pair = np.ascontiguousarray(spreads.transpose(1, 2, 0))
        curvature = np.einsum("fgr,cdr->fcgd", by_pair, pairs).reshape(size, size)
        slope = np.einsum("rf,rc->fc", means, contexts).reshape(size) + RIDGE * weights
        weights -= np.linalg.solve(curvature + RIDGE * np.eye(size), slope)
    return np.round(weights / STEP_OF_A_WEIGHT) * STEP_OF_A_WEIGHT


def _fit_models(line_up: LineUp) -> list[HandModel]:
    """Fit the bluff rates and hand weights of each strategy, and return a model for each player."""
    models = new_records(HandModel, line_up.players)
    teams = [line_up.team_of(player)[0] for player in range(line_up.players)]
    # The hands are imagined with the bluff rates, so those are found first.
    sample = _sample_hands(line_up, models, 0.3, 0)
    for model, team in zip(models, teams, strict=True):
        for fresh in range(2):
            rows = (sample.team == team) & (sample.is_fresh == fresh)
            model.bluff_rates[fresh] = _bluff_rate(sample.lacking[rows], sample.has_lacked[rows])
    sample = _sample_hands(line_up, models, 1, IMAGINED)
    for team in {*teams[1:]}:
        rows = sample.team == team
        models[team].weights = _fit_weights(sample.contexts[rows], sample.features[rows]).tolist()
    for model, team in zip(models, teams, strict=True):
        model.weights = models[team].weights
    return models


@dataclass(frozen=True)
class _CacheKey:
    """This holds a line-up, and equals any other with the same strategies and rules."""

    names: tuple[str, ...]
    rules: bytes
    line_up: LineUp = field(compare=False)


@functools.lru_cache(maxsize=64)
def _cached_models(key: _CacheKey) -> list[HandModel]:
    return _fit_models(key.line_up)


def hand_models(line_up: LineUp) -> list[HandModel]:
    """Return a model of each player's hands, as the first player meets them.

    Those of built-in strategies are kept for the next call. A user's code may have changed by then.
    """
    if not all(strategy.base.is_built_in for strategy in line_up.strategies):
        return _fit_models(line_up)
    names = tuple(strategy.typed for strategy in line_up.strategies)
    return _cached_models(_CacheKey(names, msgspec.json.encode(line_up.rules), line_up))
