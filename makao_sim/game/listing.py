"""Listing the whole turns open to a player, by trying moves on copies of the game.

A large hand has up to a million. So runs that lay the same cards and end on the same one are listed
once, and each opening card gets an even share of a limit. A turn that goes out is always first.
"""

from typing import Annotated

import numpy as np

from makao_sim.game.apply import apply_move
from makao_sim.game.cards import DECK_SIZE, Card, CardSet
from makao_sim.game.effects import makes_a_pair, owes_for_a_pair
from makao_sim.game.legal import legal_moves
from makao_sim.game.moves import FIRST_ACTION, MAY_PASS, ActionSet
from makao_sim.game.runs import can_go_out
from makao_sim.game.state import State, rewind
from makao_sim.native.bits import count, lowest, without_lowest
from makao_sim.native.jit import inlined, kernel
from makao_sim.native.masks import members
from makao_sim.native.memory import local, overwrite
from makao_sim.native.records import Record

MAX_TURNS = 256  # Above any limit, by room for one turn from each opening.
MAX_TURN_MOVES = DECK_SIZE + 1
_REMEMBERED = 512


class Turn(Record):
    hand: CardSet  # the cards that it leaves, before any that it draws
    goes_out: int
    length: int
    moves: Annotated[list[np.int8], MAX_TURN_MOVES]


class Turns(Record):
    count: int
    each: Annotated[list[Turn], MAX_TURNS]


class _Step(Record):
    state: State
    cards: CardSet  # still to be tried from it
    actions: ActionSet


class _Walk(Record):
    steps: Annotated[list[_Step], MAX_TURN_MOVES]
    steps_with_rules: int  # after the first
    so_far: Turn
    seen_count: int
    seen: Annotated[list[int], _REMEMBERED]


new_turns = local(Turns)
_new_walk = local(_Walk)


@inlined
def without_passing(playable: CardSet, actions: ActionSet) -> ActionSet:
    return actions & ~MAY_PASS if playable else actions


@inlined
def _is_new(walk: _Walk, hand: CardSet, last: Card) -> bool:
    key = hand | last << DECK_SIZE
    for index in range(walk.seen_count):
        if walk.seen[index] == key:
            return False
    if walk.seen_count < _REMEMBERED:
        walk.seen[walk.seen_count] = key
        walk.seen_count += 1
    return True


@inlined
def _add(turns: Turns, walk: _Walk, length: int, hand: CardSet, goes_out: bool) -> None:
    walk.so_far.length, walk.so_far.hand, walk.so_far.goes_out = length, hand, goes_out
    overwrite(turns.each[turns.count], walk.so_far)
    turns.count += 1


@kernel
def _add_going_out(turns: Turns, walk: _Walk, playable: CardSet) -> None:
    state = walk.steps[1].state
    overwrite(state, walk.steps[0].state)
    seat, length = state.table.seat, 0
    while state.hands[seat]:
        while not can_go_out(state.table, state.hands[seat], playable & -playable):
            playable = without_lowest(playable)
        walk.so_far.moves[length] = np.int8(lowest(playable))
        length += 1
        apply_move(state, lowest(playable))
        playable = state.hands[seat] & state.table.fits
    if state.table.run_length:  # Which suit or rank it names is nothing to the player.
        walk.so_far.moves[length] = np.int8(FIRST_ACTION + lowest(legal_moves(state)[1]))
        length += 1
    _add(turns, walk, length, 0, True)


@kernel
def _explore(turns: Turns, walk: _Walk, may_pass: bool, limit: int) -> None:
    """Depth first from the first step, and at each point the ways to end before those to go on."""
    seat, depth = walk.steps[0].state.table.seat, 0
    while depth >= 0 and turns.count < limit:
        step = walk.steps[depth]
        table, hand = step.state.table, step.state.hands[seat]
        if step.actions:
            walk.so_far.moves[depth] = np.int8(FIRST_ACTION + lowest(step.actions))
            step.actions = without_lowest(step.actions)
            _add(turns, walk, depth + 1, hand, not (hand != 0 or owes_for_a_pair(table)))
        elif not step.cards:
            depth -= 1
        else:
            card = lowest(step.cards)
            step.cards = without_lowest(step.cards)
            hand &= ~(1 << card)
            goes_out = not (hand != 0 or (table.rules.pairs != 0 and makes_a_pair(table, card)))
            if goes_out or not _is_new(walk, hand, card):
                continue
            walk.so_far.moves[depth] = np.int8(card)
            onward = walk.steps[depth + 1]
            if depth < walk.steps_with_rules:
                rewind(onward.state, step.state)
            else:
                overwrite(onward.state, step.state)
                walk.steps_with_rules += 1
            apply_move(onward.state, card)
            if onward.state.table.run_length:
                onward.cards, actions = legal_moves(onward.state)
                onward.actions = actions if may_pass else without_passing(onward.cards, actions)
                depth += 1
            else:
                _add(turns, walk, depth + 1, hand, False)


@kernel
def list_turns(
    turns: Turns, state: State, playable: CardSet, actions: ActionSet, may_pass: bool, limit: int
) -> None:
    """The turns that begin with one of these moves: `limit` of them, or one for each if more."""
    walk = _new_walk()
    first = walk.steps[0]
    overwrite(first.state, state)
    turns.count = walk.seen_count = walk.steps_with_rules = 0
    if can_go_out(state.table, state.hands[state.table.seat], playable):
        _add_going_out(turns, walk, playable)
    first.cards, first.actions = 0, actions if may_pass else without_passing(playable, actions)
    _explore(turns, walk, may_pass, MAX_TURNS)
    openings_left = count(playable)
    for card in members(playable):
        first.cards = 1 << card
        _explore(
            turns, walk, may_pass, turns.count + max((limit - turns.count) // openings_left, 1)
        )
        openings_left -= 1


@inlined
def play_turn(state: State, turn: Turn) -> None:
    for index in range(turn.length):
        apply_move(state, np.int64(turn.moves[index]))  # type: ignore[arg-type]
