"""Why a turn is good or bad, in one sentence that is true of the games played on from it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from makao_sim.common.words import capitalised, counted, listed
from makao_sim.game.cards import CardSet
from makao_sim.game.groups import any_of
from makao_sim.game.moves import DRAW, FIRST_ACTION, STOP, TAKE
from makao_sim.game.state import State, under_penalty
from makao_sim.native.masks import members
from makao_sim.play.candidates import CandidateTurn
from makao_sim.play.measurements import rollouts
from makao_sim.play.stats.moments import Moments


class _Event(NamedTuple):
    words: str
    if_never: str
    weight: int  # how much it tends to decide; below zero if it is bad


_EVENTS = {
    rollouts.OUT_NEXT_TURN: _Event("you go out next turn", "you never go out next turn", 3),
    rollouts.BEATEN_TO_IT: _Event(
        "someone goes out before your next turn", "nobody goes out before your next turn", -3
    ),
    rollouts.NEXT_IS_HELD_UP: _Event(
        "the next player lays nothing", "the next player always lays", 1
    ),
    rollouts.CAN_LAY_NEXT_TURN: _Event("you can lay next turn", "you can never lay next turn", 1),
}
TELLING = 0.03  # a difference between two turns, times its weight


def how_often(share: float) -> str:
    if share == 1:
        return "every game tried"
    if 0.1 <= share <= 0.9:
        return f"{counted(round(10 * share), 'game')} of 10"
    return f"{counted(min(max(round(100 * share), 1), 99), 'game')} of 100"


def _yours(cards: CardSet) -> str:
    names = (any_of(1 << card, 1 << card) for card in members(cards))
    return f"your {listed([name + 's' * (n > 1) for name, n in Counter(names).items()])}"


def best_place_open(view: State) -> int:
    return int(view.table.players - view.table.players_left + 1)


def _what_it_does(
    view: State, turn: CandidateTurn, others: Sequence[CandidateTurn], cards_left: int
) -> str:
    """`cards_left` is the engine's count."""
    table, hand, left = view.table, int(view.hands[view.table.seat]), int(turn.turn.hand)
    rules, first = table.rules, turn.moves[0]
    cards = [move for move in turn.moves if move < FIRST_ACTION]
    at_stake = 0
    for each in (turn, *others):
        at_stake |= hand & ~int(each.turn.hand) & int(rules.wilds)
    clauses = []
    if first == DRAW:
        clauses.append("draws")
    elif first == TAKE:
        clauses.append("takes the penalty")
    elif not cards:
        clauses.append("lays nothing more" if first == STOP else "makes that call")
    elif rules.attacks >> cards[-1] & 1:
        is_an_answer = under_penalty(table) and not table.run_length
        clauses.append("passes the penalty on" if is_an_answer else "attacks")
    else:
        clauses.append(f"leaves you {counted(cards_left, 'card')}")
    if first not in (DRAW, TAKE) and (drawn := cards_left - left.bit_count()) > 0:
        clauses.insert(0, f"makes you draw {counted(drawn, 'card')}")
    if spent := at_stake & ~left:
        clauses.append(f"spends {_yours(spent)}")
    elif at_stake:
        clauses.append(f"keeps {_yours(at_stake)}")
    return capitalised(listed(clauses))


def _what_follows(
    moments: Moments, column: int, rival: int | None, is_better: bool, place: int
) -> str:
    """The event that most sets it apart from its rival, in the direction of the ranking."""

    def share(event: int, turn: int) -> float:
        return float(moments.sums[event, turn] / moments.deals)

    def weight(event: int) -> float:
        own, other = share(event, column), 0 if rival is None else share(event, rival)
        lead = 0 if own and other and how_often(own) == how_often(other) else own - other
        return _EVENTS[event].weight * (lead if is_better else -lead)

    event = max(_EVENTS, key=weight)
    if weight(event) < TELLING:
        wins = share(rollouts.NEXT_OUT, column) / rollouts.SURE
        aim = "winning" if place == 1 else f"place {place}"
        return f"your chance of {aim} is then {wins:.0%}"
    if not share(event, column):
        return f"{_EVENTS[event].if_never} in the games tried"
    is_less = rival is not None and share(event, column) < share(event, rival)
    only = "only " * (is_less and share(event, column) < 0.5)
    return f"{_EVENTS[event].words} in {only}{how_often(share(event, column))}"


def reason(
    view: State, turns: Sequence[CandidateTurn], moments: Moments, column: int, order: list[int]
) -> str:
    """`order` has the columns of `moments`, the best first."""
    turn = turns[column]
    if turn.goes_out:
        return "Goes out."
    is_best = column == order[0]
    rival = next((other for other in order if other != column), None)
    others = [each for each in turns if each is not turn]
    cards_left = round(moments.sums[rollouts.CARDS_LEFT, column] / moments.deals)
    follows = _what_follows(moments, column, rival, is_best, best_place_open(view))
    return f"{_what_it_does(view, turn, others, cards_left)}; {follows}."
