"""The turns open to a player, in the order that `master` likes them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from makao_sim.game.apply import apply_move
from makao_sim.game.calling import may_call
from makao_sim.game.knowledge import chance_of_an_honest_draw
from makao_sim.game.legal import legal_moves
from makao_sim.game.listing import MAX_TURNS, Turn, Turns, hand_after, list_turns
from makao_sim.game.moves import CALL_BLUFF, DRAW, FIRST_ACTION, STOP, move_name, move_numbers
from makao_sim.game.state import State, hand_of, local_state, unseen_by
from makao_sim.native.jit import kernel
from makao_sim.native.records import copy_record, new_record
from makao_sim.players.agent import show_the_moves
from makao_sim.players.contract import Player
from makao_sim.players.learned.choice import copy_for_trying, scorer_for
from makao_sim.players.learned.options import (
    Options,
    score_option,
    take_stock,
    weigh_turns,
)
from makao_sim.players.learned.players import MASTER
from makao_sim.players.learned.replies import chosen_option
from makao_sim.players.learned.weights import Weights

MOST_LISTED_TURNS = 200


@dataclass(frozen=True, eq=False)
class CandidateTurn:
    turn: Turn

    @property
    def moves(self) -> list[int]:
        return [int(move) for move in self.turn.moves[: self.turn.length]]

    @property
    def text(self) -> str:
        return " ".join(map(move_name, self.moves))

    @property
    def passes(self) -> bool:
        return DRAW <= self.moves[-1] <= STOP

    @property
    def calls_a_bluff(self) -> bool:
        return self.moves == [CALL_BLUFF]

    @property
    def goes_out(self) -> bool:
        return bool(self.turn.goes_out)

    @property
    def outcome(self) -> tuple[int, ...]:
        """The same for runs that lay the same cards, and end in the same way."""
        ending = self.moves[-1 if self.moves[-1] < FIRST_ACTION else -2 :]
        return int(self.turn.hand), int(self.turn.doubles), *ending


def turn_of(state: State, names: Sequence[str]) -> CandidateTurn:
    """The legal moves of that name, made one after another by the player to move, with any call."""
    trial, turn, seat = copy_record(state), new_record(Turn), state.table.seat
    trial.forgetfulness[seat] = trial.may_forget[seat] = 0
    (turn.hand, turn.doubles), turn.length = hand_of(state, seat), len(names)
    for index, name in enumerate(names):
        move = next(m for m in move_numbers(*legal_moves(trial)) if move_name(m) == name)
        turn.moves[index] = move
        turn.hand, turn.doubles = hand_after(trial.table, (turn.hand, turn.doubles), move)
        apply_move(trial, move)
    turn.goes_out = not trial.hands[seat]
    return CandidateTurn(turn)


@kernel
def _list_and_score(
    view: State,
    me: Player,
    master: Weights,
    options: Options,
    turns: Turns,
    scores: NDArray[np.float64],
) -> int:
    """Gives master's choice among its own `options`, which in a large hand may not be listed."""
    table, trial = view.table, local_state()
    show_the_moves(me, view)
    options.known.may_pass, scorer = True, scorer_for(master, table)
    weigh_turns(options, scorer, view, me)
    take_stock(options, scorer, table, me)
    list_turns(turns, view, me.playable, me.actions, True, MOST_LISTED_TURNS)
    copy_for_trying(trial, view)
    for index in range(turns.count):
        turn = turns.each[index]
        scores[index] = (
            math.inf if turn.goes_out else score_option(options, scorer, trial, view, turn, False)
        )
    return chosen_option(options, scorer, view, me)


def is_worth_trying_a_call(view: State) -> bool:
    """Say whether a bluff may be called, and it is not certain that the draw was honest."""
    table = view.table
    unseen = unseen_by(table, hand_of(view, table.seat))
    return may_call(table) and chance_of_an_honest_draw(table, unseen) < 1


def candidate_turns(view: State) -> list[CandidateTurn]:
    """The first is what master would play, a call aside."""
    options, turns, scores = new_record(Options), new_record(Turns), np.zeros(MAX_TURNS)
    master = MASTER.player().weights()
    best = _list_and_score(view, new_record(Player), master, options, turns, scores)
    order = np.argsort(-scores[: turns.count], kind="stable")
    listed = [CandidateTurn(copy_record(turns.each[index])) for index in order]
    if is_worth_trying_a_call(view):
        listed.append(turn_of(view, [move_name(CALL_BLUFF)]))
    if listed[0].goes_out:
        return listed
    chosen = CandidateTurn(copy_record(options.turns.each[best]))
    chosen = next((turn for turn in listed if turn.outcome == chosen.outcome), chosen)
    return [chosen, *(turn for turn in listed if turn is not chosen)]
