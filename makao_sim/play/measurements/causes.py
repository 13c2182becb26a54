"""What a way of playing changes at the table, such as how often its player has nothing to lay."""

from dataclasses import dataclass

import numpy as np

from makao_sim.game.legal import legal_moves
from makao_sim.game.state import NOBODY, under_penalty
from makao_sim.native.jit import inlined, kernel, threaded
from makao_sim.play.context import GameContext, goes_on, play_move, seat_of, start_deal, start_game
from makao_sim.play.execution.measurement import CutOff
from makao_sim.play.measurements.base import GameMeasurement
from makao_sim.play.stats.moments import Counts, Moments, Ratio, moments_of, ratio

FEW_CARDS, NEARLY_OUT = 2, 3  # in the player's own hand, and in the next player's

# The groups of its moments. Each is an amount over some cases, which are:
STUCK = 0  # turns without a penalty
ANSWERED = 1  # turns under a penalty
CARDS_LAID = 2  # turns in which it lays
LAST_RUN = 3  # times that it goes out
GOES_OUT = 4  # turns begun with FEW_CARDS at most
NEXT_LAYS = 5  # turns
NEXT_GOES_OUT = 6  # turns begun while the next player is NEARLY_OUT
POINTS_LEFT = 7  # cards that it is left with
GROUPS = 8
_AMOUNT, _CASES = range(2)


@inlined
def _count(totals: Counts, group: int, amount: int, cases: int) -> None:
    totals[group, _AMOUNT] += amount * (cases > 0)
    totals[group, _CASES] += cases


@kernel
def _watch_game(context: GameContext, stop: int, totals: Counts) -> None:
    state, table = context.state, context.state.table
    own, following, is_nearly_out = seat_of(context, 0), NOBODY, False
    while goes_on(state, stop) and not table.place[own]:
        seat, turn, held = table.seat, table.turns, table.hand_size[table.seat]
        is_attacked, can_lay = under_penalty(table), legal_moves(state)[0] != 0
        if seat == own:
            following = table.next_in[own]
            is_nearly_out = table.hand_size[following] <= NEARLY_OUT
        while goes_on(state, stop) and table.turns == turn:
            play_move(context)
        laid, is_out = max(held - table.hand_size[seat], 0), table.hand_size[seat] == 0
        if seat == own:
            _count(totals, STUCK, not can_lay, not is_attacked)
            _count(totals, ANSWERED, can_lay, is_attacked)
            _count(totals, CARDS_LAID, laid, laid > 0)
            _count(totals, LAST_RUN, laid, is_out)
            _count(totals, GOES_OUT, is_out, held <= FEW_CARDS)
            _count(totals, NEXT_LAYS, 0, not is_out)
            _count(totals, NEXT_GOES_OUT, 0, is_nearly_out and not is_out)
        elif seat == following:
            totals[NEXT_LAYS, _AMOUNT] += laid > 0
            totals[NEXT_GOES_OUT, _AMOUNT] += is_out and is_nearly_out
            following = NOBODY
    _count(totals, POINTS_LEFT, state.points[own], table.hand_size[own])


@threaded
def _play_deals(context: GameContext, first: int, stop: int, totals: Counts) -> None:
    for index in range(len(totals)):
        start_deal(context, first + index)
        for rotation in range(context.state.table.players):
            start_game(context, rotation, NOBODY)
            _watch_game(context, stop, totals[index])


@dataclass(frozen=True)
class Causes(GameMeasurement[Moments]):
    """Watches the first player until somebody is out, or if `to_the_end` until it is out itself."""

    to_the_end: bool = False

    def play(self, context: GameContext, first: int, deals: int) -> Moments:
        totals = np.zeros((deals, GROUPS, 2), np.int64)
        _play_deals(context, first, 0 if self.to_the_end else self.line_up.players - 1, totals)
        return moments_of(totals.transpose(1, 2, 0))

    def cut_offs(self, moments: Moments) -> list[CutOff]:
        return []


def per_case(moments: Moments, group: int) -> Ratio:
    return ratio(moments, group, {_AMOUNT: 1}, {_CASES: 1}, 1, moments.deals)
