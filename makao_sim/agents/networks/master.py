"""This module chooses the moves of `master`, and of any player of format 2 or 3.

It takes the best afterstate. In a duel in which both hands are all but known, format 3 also looks
at the opponent's reply.
"""

import math

import numpy as np

from makao_sim.agents.chosen_turn import NO_MOVE, next_remembered_move, remember_turn
from makao_sim.agents.contract import Player
from makao_sim.agents.networks.afterstates import (
    Options,
    best_option,
    new_options,
    weigh_turns,
    weigh_turns_until,
)
from makao_sim.agents.networks.choice import chance_from, scorer_for, weights_at
from makao_sim.agents.networks.weights import Scorer, SearchSettings
from makao_sim.agents.suspicion import calls_by_the_pile
from makao_sim.agents.toolkit import own_hand
from makao_sim.engine.copies import Copies, minus, plus, size, within
from makao_sim.engine.dealing import give_top_cards, stack_shuffled
from makao_sim.engine.determinization import copy_visible
from makao_sim.engine.legal import legal_moves
from makao_sim.engine.listing import Turn, play_turn
from makao_sim.engine.moves import CALL_BLUFF, FIRST_ACTION, Move
from makao_sim.engine.state import State, Table, hand_of, local_state, set_hand, unseen_by
from makao_sim.jit.bits import count, nth
from makao_sim.jit.intrinsics import local, overwrite
from makao_sim.jit.kernels import inlined, kernel
from makao_sim.jit.streams import Stream, below, branch, happens, start_stream

# A finish is kept between turns in `me.scores`: its length, and then as many moves as fit.
_MOST_KEPT = FIRST_ACTION - 1
_ROUNDING = 1e-9  # more than any error in working out a chance

_new_player = local(Player)


@inlined
def _is_worth_a_look(table: Table, search: SearchSettings) -> bool:
    """Tell whether to look at replies: in a duel with two large hands and few unknown cards."""
    smaller = min(table.hand_size[table.seat], table.hand_size[table.next_in[table.seat]])
    is_known = table.players_left == 2 and table.stock_size <= search.most_unknown_cards
    return is_known and smaller >= search.smallest_hand


@inlined
def _sample(pool: Copies, number: int, stream: Stream) -> Copies:
    """Return `number` cards drawn at random from `pool`, without replacement."""
    left, (firsts, seconds) = size(pool), pool
    for taken in range(min(number, left)):
        index = below(stream, left - taken)
        if index >= count(firsts):
            seconds &= ~(1 << nth(seconds, index - count(firsts)))
        else:
            firsts &= ~(1 << nth(firsts, index))
    return plus((pool[0] & ~firsts, 0), (pool[1] & ~seconds, 0))


@kernel
def _determinize_duel(world: State, stream: Stream, trust: float) -> None:
    """Determinize a duel, by dealing the few cards that may be in the stock or the other hand.

    A stored player always moves as it did, so format 3 has this in place of `determinize`.
    """
    table = world.table
    pool = unseen_by(table, hand_of(world, table.seat))
    stocked = pool[0] & table.stocked, pool[1] & table.stocked_doubles
    stock = _sample(stocked, table.stock_size if size(stocked) < size(pool) else 0, stream)
    pool, other = minus(pool, stock), table.next_in[table.seat]
    for seat in range(table.players):
        if seat != table.seat:
            is_honest = table.passed_on[seat] != 0 and happens(stream, trust)
            older = table.hand_size[seat] - table.drawn_since_pass[seat] if is_honest else 0
            set_hand(world, seat, _sample(within(pool, ~table.passed_on[seat]), older, stream))
    pool = minus(pool, hand_of(world, other))
    stack_shuffled(world, pool, stream)
    give_top_cards(world, other, size(pool), table.hand_size[other] - size(hand_of(world, other)))
    start_stream(world.reshuffles, branch(stream.position, 0))
    if stock[0]:
        stack_shuffled(world, stock, stream)


@kernel
def _chance_after(
    scorer: Scorer, dealt: State, turn: Turn, may_pass: int, key: int, needed: float
) -> float:
    """Return the chance of winning after `turn`, judged by the best turn of the next to move.

    As in alpha-beta search, any reply that leaves less than the chance `needed` is taken as best.
    """
    trial, view, mover, options = local_state(), local_state(), _new_player(), new_options()
    overwrite(trial, dealt)
    play_turn(trial, turn)
    seat, table = dealt.table.seat, trial.table
    if trial.over:
        my_place, their_place = table.place[seat], table.place[dealt.table.next_in[seat]]
        return 0.5 if my_place == their_place else 1.0 if my_place < their_place else 0.0
    mover.hand, mover.doubles = hand_of(trial, table.seat)
    mover.playable, mover.actions = legal_moves(trial)
    start_stream(mover.stream, key)
    copy_visible(view, table, hand_of(trial, table.seat))
    options.context.may_pass, options.finish.length = may_pass if table.seat == seat else 1, 0
    is_bounded = table.seat != seat and 0 < needed < 1
    enough = math.log(1 / needed - 1) if is_bounded else math.inf
    weigh_turns_until(options, scorer, view, mover, enough)
    chance = chance_from(options.scores[best_option(options)])
    return chance if table.seat == seat else 1 - chance


@kernel
def chosen_option(options: Options, scorer: Scorer, world: State, me: Player) -> int:
    """Return the index of the best option, looking one turn further where that pays.

    Each of the best few then gets the mean of its own chance and of that after the reply, in one
    determinization. That uses up their scores.
    """
    dealt, chosen, search = local_state(), best_option(options), scorer.search
    has_a_doubt = options.turns.count > 1 and abs(options.scores[chosen]) < search.decided
    if not (search.replies and has_a_doubt and _is_worth_a_look(world.table, search)):
        return chosen
    overwrite(dealt, world)
    _determinize_duel(dealt, me.stream, search.trust)
    key, highest = branch(me.stream.position, 1), -1.0
    for _ in range(min(search.replies, options.turns.count)):
        index = best_option(options)
        chance, options.scores[index] = chance_from(options.scores[index]), -math.inf
        if chance < highest - search.most_behind:
            break
        turn, needed = options.turns.each[index], 2 * highest - chance - _ROUNDING
        after = _chance_after(scorer, dealt, turn, options.context.may_pass, key, needed)
        if (chance + after) / 2 > highest:
            chosen, highest = index, (chance + after) / 2
    return chosen


@inlined
def recall_finish(options: Options, me: Player) -> None:
    """Load into `options` the finish that the player kept from its last turn."""
    options.finish.length = int(me.scores[0])
    for index in range(options.finish.length):
        options.finish.moves[index] = np.int8(me.scores[1 + index])


@inlined
def keep_finish(options: Options, me: Player, chosen: int) -> None:
    """Store what is left of the finish after the chosen turn, lest the next search miss it."""
    finish = options.finish
    made = finish.first_turn if chosen == options.begins_the_finish else 0
    left = min(finish.length - made, _MOST_KEPT)
    me.scores[0] = left
    for index in range(left):
        me.scores[1 + index] = float(finish.moves[made + index])


@kernel
def _weigh(options: Options, world: State, me: Player, table: Table) -> None:
    """Fill `world` with what the player sees, and `options` with its turns and their scores."""
    weights = weights_at(me.weights)
    copy_visible(world, table, own_hand(me))
    options.context.may_pass = weights.may_pass
    recall_finish(options, me)
    weigh_turns(options, scorer_for(weights, table), world, me)


@kernel
def outlook(me: Player, table: Table) -> float:
    """Return the trained player's own estimate of its chance to be the next out."""
    options = new_options()
    _weigh(options, local_state(), me, table)
    return chance_from(options.scores[best_option(options)])


@kernel
def choose_freely(me: Player, table: Table) -> Move:
    """Return the move of a player of format 2 or 3, which is free to hoard."""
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
