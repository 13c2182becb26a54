"""How `master`, and any player of format 2 or 3, chooses a move."""

import numpy as np

from makao_sim.game.moves import CALL_BLUFF, FIRST_ACTION, Move
from makao_sim.game.state import State, Table, local_state
from makao_sim.game.worlds import copy_visible
from makao_sim.native.jit import inlined, kernel
from makao_sim.players.chosen_turn import NO_MOVE, next_remembered_move, remember_turn
from makao_sim.players.contract import Player
from makao_sim.players.learned.choice import chance_from, scorer_for, weights_at
from makao_sim.players.learned.options import Options, best_option, new_options, weigh_turns
from makao_sim.players.learned.replies import chosen_option
from makao_sim.players.suspicion import calls_by_the_pile
from makao_sim.players.toolkit import own_hand

# A finish is kept between turns in `me.scores`: its length, and then as many moves as fit.
_MOST_KEPT = FIRST_ACTION - 1


@inlined
def recall_finish(options: Options, me: Player) -> None:
    options.finish.length = int(me.scores[0])
    for index in range(options.finish.length):
        options.finish.moves[index] = np.int8(me.scores[1 + index])


@inlined
def keep_finish(options: Options, me: Player, chosen: int) -> None:
    """What is left of it after the chosen turn, since the search might not find it again."""
    finish = options.finish
    made = finish.first_turn if chosen == options.begins_the_finish else 0
    left = min(finish.length - made, _MOST_KEPT)
    me.scores[0] = left
    for index in range(left):
        me.scores[1 + index] = float(finish.moves[made + index])


@kernel
def _weigh(options: Options, world: State, me: Player, table: Table) -> None:
    weights = weights_at(me.weights)
    copy_visible(world, table, own_hand(me))
    options.known.may_pass = weights.may_pass
    recall_finish(options, me)
    weigh_turns(options, scorer_for(weights, table), world, me)


@kernel
def outlook(me: Player, table: Table) -> float:
    """Its own estimate of its chance to be the next out."""
    options = new_options()
    _weigh(options, local_state(), me, table)
    return chance_from(options.scores[best_option(options)])


@kernel
def choose_freely(me: Player, table: Table) -> Move:
    if calls_by_the_pile(me, table):
        return CALL_BLUFF
    move = next_remembered_move(me, table)
    if move != NO_MOVE:
        return move
    options, world = new_options(), local_state()
    _weigh(options, world, me, table)
    best = chosen_option(options, scorer_for(weights_at(me.weights), table), world, me)
    keep_finish(options, me, best)
    return remember_turn(me, table, options.turns.each[best])
