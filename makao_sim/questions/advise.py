"""Rank your possible turns in a position."""

import dataclasses
from typing import Annotated, Any, Self

import msgspec

from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.seen import Seen, seen_state
from makao_sim.game.state import State
from makao_sim.play.candidates import CandidateTurn
from makao_sim.play.execution.steps import Steps
from makao_sim.play.execution.workers import interruptibly
from makao_sim.play.measurements.rollouts import CAREFUL_PERSON
from makao_sim.play.stats.estimates import Estimate
from makao_sim.play.stats.moments import Moments
from makao_sim.players.naming import parse_entries
from makao_sim.questions.coaching.appraisal import (
    Appraisal,
    Cost,
    Outlook,
    best_place_open,
    outlook,
)
from makao_sim.questions.coaching.playing_on import PlayingOn
from makao_sim.questions.core.goals import NOT_LAST, POINTS, WIN, Goal, GoalName
from makao_sim.questions.core.options import option
from makao_sim.questions.core.result import NOT_EMPTY, Positive, Result
from makao_sim.questions.core.values import FLAG, TEXT

CERTAIN, NEVER = Estimate(1.0, 1.0, 1.0), Estimate(0.0, 0.0, 0.0)


class RatedTurn(msgspec.Struct):
    move: str
    win_rate: Estimate
    # A stored result may lack these.
    reason: str | None = None
    outlook: Outlook | None = None
    # Where they were measured.
    last_rate: Estimate | None = None
    points: Estimate | None = None


class AdviceResult(Result, kw_only=True):
    position: str = ""
    worlds: Positive
    wanted_worlds: int = 0  # more than were tried, where games are long
    turns_found: Positive
    moves: Annotated[list[RatedTurn], NOT_EMPTY]
    best: RatedTurn  # the first of `moves`, scored again in fresh worlds
    too_close: list[str]
    master_move: str | None = None  # A stored result may lack it.
    place: Positive = 1  # the best still open, which is what the rates are of
    goal: GoalName = "win"
    costs: list[Cost] = []  # for each other goal that has another best turn


def _rated(tried: Appraisal, turn: CandidateTurn, moments: Moments, column: int) -> RatedTurn:
    def figure(goal: Goal) -> Estimate | None:
        if goal not in (tried.goal, *tried.other_goals):
            return None
        return NEVER if turn.goes_out else tried.figure(moments, column, goal)

    return RatedTurn(
        turn.text,
        CERTAIN if turn.goes_out else tried.figure(moments, column, WIN),
        outlook=outlook(moments, column, tried.goal),
        last_rate=figure(NOT_LAST),
        points=figure(POINTS),
    )


def _seen(metavar: str, meaning: str, is_needed: bool = False) -> Any:
    return option(dataclasses.replace(TEXT, metavar=metavar), meaning, is_needed=is_needed)


class Advise(PlayingOn):
    """Rank your whole turns, drawing and stopping early among them, by the chance of winning,
    or by another goal.

    makao-sim advise --hand "7S 8S AH" --top 7H --others 3,5
    """

    hand: str = _seen("CARDS", 'Your cards, as in "7S 8S AH".', is_needed=True)
    top: str = _seen(
        "CARD",
        "The card in force. Under a Joker the one below, or JK:8D if it stands for 8D.",
        is_needed=True,
    )
    others: str = _seen("N,N", "The other hands' sizes, in order of play.", is_needed=True)
    pile: str | None = _seen(
        "CARDS", "Cards that you know lie under the top one, or a Joker on it."
    )
    penalty: str | None = _seen("N", "Cards to take, turns to sit out, or none.")
    demand: str | None = _seen("RANK", "The rank demanded, open, or none.")
    demander: str | None = _seen(
        "I",
        "With demand_lasts=until-own: its place in --others, or 0 for you. The last by default.",
    )
    barred: str | None = _seen("SUIT", "The suit that an Ace bars, or none.")
    named: str | None = _seen("SUIT", "The suit named, or none.")
    sitting_out: str | None = _seen("N,N", "Turns that each of the others still sits out.")
    passed_on: str | None = _seen("I:CARD", "Such as 1:7H, if the next player last drew on the 7H.")
    just_drew: bool = option(
        FLAG, "The player before you has just drawn and laid nothing, and you may call a bluff."
    )

    without = ("games", "precision", "resume", "scheduler")
    by_position, is_one_table = ("hand", "top", "others"), True

    def settle(self) -> None:
        typed: Any = {
            each.name: getattr(self, each.name) or "" for each in dataclasses.fields(Seen)
        }
        self._take(interruptibly(lambda: seen_state(self.rules, Seen(**typed))))

    def _take(self, view: State) -> None:
        self.view = view
        self.seat_the_players(int(view.table.players))

    @classmethod
    def in_a_game(cls, view: State, rules: Rules, seed: int) -> Self:
        """About a position that nobody has typed, with the usual players."""
        fields: dict[str, Any] = dict.fromkeys(each.name for each in dataclasses.fields(cls))
        [strategy] = parse_entries([CAREFUL_PERSON])
        fields.update(rules=rules, seed=seed, strategy=strategy, goal=WIN)
        spec = cls(**fields)
        spec._take(view)
        return spec

    def answer(self) -> Steps[AdviceResult]:
        tried = Appraisal(self.view, self.line_up, self.worlds, goal=self.goal)
        ranking = yield from tried.ranking()
        again = yield from tried.second_look(ranking)
        first, *others = order = tried.best_first(ranking)
        leader = tried.turns[first]
        return AdviceResult(
            worlds=ranking.deals,
            wanted_worlds=tried.wanted_worlds,
            turns_found=max(len(tried.found), len(tried.turns)),
            place=best_place_open(self.view),
            moves=[_rated(tried, tried.turns[column], ranking, column) for column in order],
            best=_rated(tried, leader, again, 0),
            too_close=[
                tried.turns[other].text
                for other in others
                if not leader.goes_out and tried.gain(ranking, first, other, self.goal).low <= 0
            ],
            goal=self.goal.name,
            costs=[
                Cost(goal.name, turn.text, tried.gain(again, column, 0, goal))
                for column, (goal, turn) in enumerate(tried.rivals(ranking).items(), 1)
            ],
            master_move=tried.found[0].text,
        )
