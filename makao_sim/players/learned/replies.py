"""Looking one turn further, in a duel in which both hands are all but known."""

import math

from makao_sim.game.copies import Copies, minus, plus, size, within
from makao_sim.game.legal import legal_moves
from makao_sim.game.listing import Turn, play_turn
from makao_sim.game.state import State, Table, hand_of, local_state, set_hand, unseen_by
from makao_sim.game.stock import give_top_cards, stack_shuffled
from makao_sim.game.worlds import copy_visible
from makao_sim.native.bits import count, nth
from makao_sim.native.jit import inlined, kernel
from makao_sim.native.memory import local, overwrite
from makao_sim.native.streams import Stream, below, branch, happens, start_stream
from makao_sim.players.contract import Player
from makao_sim.players.learned.choice import chance_from
from makao_sim.players.learned.options import Options, best_option, new_options, weigh_turns
from makao_sim.players.learned.weights import Scorer

MOST_UNKNOWN_CARDS, SMALLEST_HAND = 5, 6
MOST_TURNS_TRIED = 4
MOST_BEHIND = 0.1  # in the chance of winning
DECIDED = 3.0  # in log-odds: beyond 95% either way, a look takes time and changes no outcome
TRUST = 0.75  # how often it takes a pass to have been forced

_new_player = local(Player)


@inlined
def _is_worth_a_look(table: Table) -> bool:
    smaller = min(table.hand_size[table.seat], table.hand_size[table.next_in[table.seat]])
    is_known = table.players_left == 2 and table.stock_size <= MOST_UNKNOWN_CARDS
    return is_known and smaller >= SMALLEST_HAND


@inlined
def _some_of(pool: Copies, number: int, stream: Stream) -> Copies:
    left, (firsts, seconds) = size(pool), pool
    for taken in range(min(number, left)):
        index = below(stream, left - taken)
        if index >= count(firsts):
            seconds &= ~(1 << nth(seconds, index - count(firsts)))
        else:
            firsts &= ~(1 << nth(firsts, index))
    return plus((pool[0] & ~firsts, 0), (pool[1] & ~seconds, 0))


@kernel
def _guess_the_unknown_cards(world: State, stream: Stream) -> None:
    """Deal the few cards that may be in the stock or in the other hand.

    A stored player always moves as it did, so this is part of format 3, and not `determinize`.
    """
    table = world.table
    pool = unseen_by(table, hand_of(world, table.seat))
    stocked = pool[0] & table.stocked, pool[1] & table.stocked_doubles
    stock = _some_of(stocked, table.stock_size if size(stocked) < size(pool) else 0, stream)
    pool, other = minus(pool, stock), table.next_in[table.seat]
    for seat in range(table.players):
        if seat != table.seat:
            is_honest = table.passed_on[seat] != 0 and happens(stream, TRUST)
            older = table.hand_size[seat] - table.drawn_since_pass[seat] if is_honest else 0
            set_hand(world, seat, _some_of(within(pool, ~table.passed_on[seat]), older, stream))
    pool = minus(pool, hand_of(world, other))
    stack_shuffled(world, pool, stream)
    give_top_cards(world, other, size(pool), table.hand_size[other] - size(hand_of(world, other)))
    start_stream(world.reshuffles, branch(stream.position, 0))
    if stock[0]:
        stack_shuffled(world, stock, stream)


@kernel
def _chance_after(scorer: Scorer, dealt: State, turn: Turn, may_pass: int, key: int) -> float:
    """By the best turn of whoever is then to move."""
    trial, view, mover, options = local_state(), local_state(), _new_player(), new_options()
    overwrite(trial, dealt)
    play_turn(trial, turn)
    seat, table = dealt.table.seat, trial.table
    if trial.over:
        own, other = table.place[seat], table.place[dealt.table.next_in[seat]]
        return 0.5 if own == other else 1.0 if own < other else 0.0
    mover.hand, mover.doubles = hand_of(trial, table.seat)
    mover.playable, mover.actions = legal_moves(trial)
    start_stream(mover.stream, key)
    copy_visible(view, table, hand_of(trial, table.seat))
    options.known.may_pass, options.finish.length = may_pass if table.seat == seat else 1, 0
    weigh_turns(options, scorer, view, mover)
    chance = chance_from(options.scores[best_option(options)])
    return chance if table.seat == seat else 1 - chance


@kernel
def chosen_option(options: Options, scorer: Scorer, world: State, me: Player) -> int:
    """The index of the best. Where it pays, each of the best few gets the mean of its own score and
    of that after the reply, in one deal of the unknown cards. That uses up their scores."""
    dealt, chosen = local_state(), best_option(options)
    has_a_doubt = options.turns.count > 1 and abs(options.scores[chosen]) < DECIDED
    if not (scorer.looks_at_replies and has_a_doubt and _is_worth_a_look(world.table)):
        return chosen
    overwrite(dealt, world)
    _guess_the_unknown_cards(dealt, me.stream)
    key, highest = branch(me.stream.position, 1), -1.0
    for _ in range(min(MOST_TURNS_TRIED, options.turns.count)):
        index = best_option(options)
        own, options.scores[index] = chance_from(options.scores[index]), -math.inf
        if own < highest - MOST_BEHIND:
            break
        after = _chance_after(scorer, dealt, options.turns.each[index], options.known.may_pass, key)
        if (own + after) / 2 > highest:
            chosen, highest = index, (own + after) / 2
    return chosen
