"""This module lists the whole turns open to a player, in the order that `master` likes them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from makao_sim.agents.agent import show_the_moves
from makao_sim.agents.contract import Player
from makao_sim.agents.networks.afterstates import (
    Options,
    encode_shared_inputs,
    score_option,
    weigh_turns,
)
from makao_sim.agents.networks.choice import copy_for_trying, scorer_for
from makao_sim.agents.networks.master import chosen_option
from makao_sim.agents.networks.players import MASTER
from makao_sim.agents.networks.weights import Weights
from makao_sim.engine.calling import may_call
from makao_sim.engine.cards import Card, CardSet
from makao_sim.engine.hand_runs import can_go_out
from makao_sim.engine.knowledge import chance_of_an_honest_draw
from makao_sim.engine.legal import legal_moves
from makao_sim.engine.listing import MAX_TURNS, Turn, Turns, hand_after, list_turns
from makao_sim.engine.moves import CALL_BLUFF, DRAW, FIRST_ACTION, STOP, move_name, move_numbers
from makao_sim.engine.rules.compiled import RuleTables
from makao_sim.engine.state import State, hand_of, local_state, top_of_the_pile, unseen_by
from makao_sim.engine.transitions import state_after
from makao_sim.jit.kernels import kernel
from makao_sim.jit.masks import members
from makao_sim.jit.records import copy_record, new_record

MOST_LISTED_TURNS = 200
_MOST_RUNS_TRIED = 500  # in the search for a way out that ends on a given card


class LastCard(NamedTuple):
    """This is all that the card on which the first player goes out does to the scores."""

    points: int  # for that player
    doubles: bool  # the others' points
    penalty_cards: int  # for the next player, who counts them

    def gain(self, rules: RuleTables) -> int:
        """Return its points with the sign that makes a bonus positive, and a price negative."""
        return self.points if rules.most_wins else -self.points


def as_last_card(rules: RuleTables, card: Card) -> LastCard:
    """Return what going out first on this card does to the scores."""
    penalty = int(rules.penalty_cards[card]) if rules.last_card_effect else 0
    doubles = bool(rules.finish_doubles >> card & 1)
    return LastCard(int(rules.last_card_points[card]), doubles, penalty)


@dataclass(frozen=True, eq=False)
class CandidateTurn:
    """This is one whole turn that the player to move could take."""

    turn: Turn
    last_card: LastCard | None = None  # It is set if the turn has the points counted.

    @property
    def moves(self) -> list[int]:
        return [int(move) for move in self.turn.moves[: self.turn.length]]

    @property
    def text(self) -> str:
        """Return the names of its moves, with spaces between them."""
        return " ".join(map(move_name, self.moves))

    @property
    def passes(self) -> bool:
        """Return whether it ends by drawing, taking a penalty or stopping."""
        return DRAW <= self.moves[-1] <= STOP

    @property
    def calls_a_bluff(self) -> bool:
        return self.moves == [CALL_BLUFF]

    @property
    def goes_out(self) -> bool:
        return bool(self.turn.goes_out)

    @property
    def outcome(self) -> tuple[int, ...]:
        """Return a key that is equal for runs that lay the same cards and end in the same way."""
        if self.goes_out:
            return self.last_card or ()  # Only the score can tell two ways out apart.
        ending = self.moves[-1 if self.moves[-1] < FIRST_ACTION else -2 :]
        return int(self.turn.hand), int(self.turn.doubles), *ending


def turn_of(state: State, names: Sequence[str]) -> CandidateTurn:
    """Return the turn in which the player to move makes the legal moves with these names."""
    trial, turn, seat = state, new_record(Turn), state.table.seat
    (turn.hand, turn.doubles), turn.length = hand_of(state, seat), len(names)
    for index, name in enumerate(names):
        move = next(m for m in move_numbers(*legal_moves(trial)) if move_name(m) == name)
        turn.moves[index] = move
        turn.hand, turn.doubles = hand_after(trial.table, (turn.hand, turn.doubles), move)
        trial = state_after(trial, move, calls=True)
    turn.goes_out = not trial.table.hand_size[seat]  # A view's hand lacks the cards that it draws.
    if not (turn.goes_out and trial.table.rules.keeps_score and trial.table.place[seat] == 1):
        return CandidateTurn(turn)
    [last] = members(top_of_the_pile(trial.table))
    return CandidateTurn(turn, as_last_card(state.table.rules, last))


def _way_out_on(state: State, last: CardSet, tried: set[tuple[int, ...]]) -> list[str]:
    """Return the moves of a run that goes out on one of the cards `last`, or none if none is found.

    The search is depth first, and `tried` holds the runs that it has been through.
    """
    table, seat = state.table, state.table.seat
    hand, (playable, actions) = hand_of(state, seat), legal_moves(state)
    for move in move_numbers(playable, 0 if hand[0] else actions):
        left = hand_after(table, hand, move)
        if left[0] and not (left[0] & last and can_go_out(table, hand, 1 << move)):
            continue
        after = state_after(state, move, calls=True)
        if after.table.place[seat] and not after.table.hand_size[seat]:
            return [move_name(move)]
        run = (*left, move)
        if after.table.run_length and run not in tried and len(tried) < _MOST_RUNS_TRIED:
            tried.add(run)
            if rest := _way_out_on(after, last, tried):
                return [move_name(move), *rest]
    return []


def _ways_out(view: State, found: CandidateTurn) -> list[CandidateTurn]:
    """Return a way out for each score that the last card can give, with the best bonus first."""
    rules, first = view.table.rules, turn_of(view, found.text.split())
    if not first.last_card:
        return [found]
    alike: dict[LastCard, CardSet] = {}
    for card in members(view.hands[view.table.seat]):
        kind = as_last_card(rules, card)
        alike[kind] = alike.get(kind, 0) | 1 << card
    ways = {first.last_card: first}
    for kind, cards in alike.items():
        if kind not in ways and (names := _way_out_on(view, cards, set())):
            ways[kind] = turn_of(view, names)
    best_first = sorted(ways, key=lambda kind: (kind.gain(rules), *kind[1:]), reverse=True)
    return [ways[kind] for kind in best_first]


@kernel
def _list_and_score(
    view: State,
    me: Player,
    master: Weights,
    options: Options,
    turns: Turns,
    scores: NDArray[np.float64],
) -> int:
    """List the turns, and score their afterstates by `master`. Return the option that it picks.

    That is an index into `options`, which in a large hand may hold turns that are not listed.
    """
    table, trial = view.table, local_state()
    show_the_moves(me, view)
    options.context.may_pass, scorer = True, scorer_for(master, table)
    weigh_turns(options, scorer, view, me)
    encode_shared_inputs(options, scorer, table, me)
    list_turns(turns, view, me.playable, me.actions, True, MOST_LISTED_TURNS)
    copy_for_trying(trial, view)
    for index in range(turns.count):
        turn = turns.each[index]
        scores[index] = (
            math.inf if turn.goes_out else score_option(options, scorer, trial, view, turn, False)
        )
    return chosen_option(options, scorer, view, me)


def is_worth_trying_a_call(view: State) -> bool:
    """Return whether a bluff may be called, and it is not certain that the draw was honest."""
    table = view.table
    unseen = unseen_by(table, hand_of(view, table.seat))
    return may_call(table) and chance_of_an_honest_draw(table, unseen) < 1


def candidate_turns(view: State) -> list[CandidateTurn]:
    """Return the turns open to the player, with `master`'s favourite first and any call last."""
    options, turns, scores = new_record(Options), new_record(Turns), np.zeros(MAX_TURNS)
    master = MASTER.player().weights()
    best = _list_and_score(view, new_record(Player), master, options, turns, scores)
    order = np.argsort(-scores[: turns.count], kind="stable")
    listed = [CandidateTurn(copy_record(turns.each[index])) for index in order]
    if is_worth_trying_a_call(view):
        listed.append(turn_of(view, [move_name(CALL_BLUFF)]))
    if listed[0].goes_out:
        return [*_ways_out(view, listed[0]), *(turn for turn in listed if not turn.goes_out)]
    chosen = CandidateTurn(copy_record(options.turns.each[best]))
    chosen = next((turn for turn in listed if turn.outcome == chosen.outcome), chosen)
    return [chosen, *(turn for turn in listed if turn is not chosen)]
