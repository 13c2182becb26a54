"""List what each choice of a game cost, judged on what the player could see."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from makao_sim.common.errors import InputError
from makao_sim.game.worlds import view_of
from makao_sim.play.candidates import CandidateTurn, turn_of
from makao_sim.play.execution.steps import Steps, together
from makao_sim.play.record_files import checked_record, read_record
from makao_sim.play.records import PERSON, GameRecord, Replay, choices
from makao_sim.play.retracing import retraced
from makao_sim.play.stats.estimates import Estimate
from makao_sim.questions.coaching.appraisal import (
    Appraisal,
    Cost,
    Outlook,
    best_place_open,
    outlook,
)
from makao_sim.questions.coaching.playing_on import PlayingOn
from makao_sim.questions.core.goals import POINTS, GoalName
from makao_sim.questions.core.options import Reading, ValueType, option
from makao_sim.questions.core.result import Count, Positive, Result
from makao_sim.questions.core.values import NUMBER

# All the choices of a game share the games of so many calls for advice.
POSITIONS_WORTH = 4
NO_LOSS = Estimate(0.0, 0.0, 0.0)


class Decision(msgspec.Struct, kw_only=True):
    turn: Positive
    step: Count  # of the record, with which it begins
    move: str
    best: str
    loss: Estimate  # for the goal
    costs: list[Cost] = []  # of the best turn, against the one that was made
    reason: str = ""
    worlds: Positive
    place: Positive = 1  # the best still open, which is what the loss is of
    # A stored result may lack these. The rival is the best of the turns that were not made.
    outlook: Outlook | None = None
    rival: str | None = None
    rival_outlook: Outlook | None = None

    @property
    def is_costly(self) -> bool:
        return self.loss.low > 0


class ReviewResult(Result, kw_only=True):
    seat: Count
    goal: GoalName = "win"
    method: str = ""
    decisions: list[Decision]
    record: GameRecord

    def __post_init__(self) -> None:
        if self.seat >= len(self.record.hands):
            raise ValueError("the seat must be one of the record's")


class Recorded(NamedTuple):
    as_written: str  # its file, or a word for a record that Python gave
    record: GameRecord
    can_be_named: bool


def _read_game(given: Any, reading: Reading) -> Recorded:
    if isinstance(given, str | os.PathLike) and os.fspath(given).strip():
        path = Path(reading.origin.located(os.fspath(given))).expanduser()
        return Recorded(str(path), read_record(path, reading.values["game"]), True)
    if not isinstance(fields := getattr(given, "to_dict", lambda: given)(), Mapping):
        raise reading.wrong(given)
    return Recorded("record", checked_record(fields), False)


def _own_choices(replay: Replay, seat: int) -> Iterator[tuple[int, CandidateTurn]]:
    """Each with its first step. A cheat is left out: what it is worth depends on who notices."""
    steps, states = replay.record.steps, replay.states.view(np.recarray)
    for span in choices(replay):
        own = steps[span.start : span.stop]
        had_a_choice = any(len(step.legal) > 1 for step in own)
        if own[0].seat == seat and had_a_choice and all(step.caught is None for step in own):
            yield span.start, turn_of(states[span.start], [step.move for step in own])


def _decision(step: int, tried: Appraisal) -> Steps[Decision]:
    moments = yield from tried.ranking()
    order, made = tried.best_first(moments), tried.turns[0]
    rival = next(column for column in order if column)
    best, loss, columns, costs = made, NO_LOSS, (0, rival), []
    if order[0] and not made.goes_out:
        moments = yield from tried.second_look(moments)
        found, columns = tried.gain(moments, 0, 1, tried.goal), (1, 0)
        if found.high >= 0:  # Or else the leader was just lucky, and the turn made is the best.
            loss, best = found, tried.turns[order[0]]
            costs = [
                Cost(goal.name, made.text, tried.gain(moments, 1, 0, goal))
                for goal in tried.other_goals
            ]
    return Decision(
        turn=int(tried.view.table.turns),
        step=step,
        move=made.text,
        best=best.text,
        loss=loss,
        costs=costs,
        worlds=moments.deals,
        place=best_place_open(tried.view),
        outlook=outlook(moments, columns[0], tried.goal),
        rival=tried.turns[rival].text,
        rival_outlook=outlook(moments, columns[1], tried.goal),
    )


class Review(PlayingOn):
    """List what each choice of one seat cost, judged only on what that seat could see.

    With --out, you can step through the game in report.html.

      makao-sim play --out out/game
      makao-sim review out/game --out out/game
    """

    game: int | None = option(NUMBER, "Which game, if FILE has several. By default the first.")
    file: Recorded = option(
        ValueType("FILE", "the name of a file or folder, or in Python a game record", _read_game),
        "A game record from `replay --json`, or the folder of `play --out`. In Python it may also "
        "be a record as a dict, or what `replay` gives.",
        is_an_argument=True,
        is_needed=True,
    )
    seat: int = option(NUMBER, "Whose choices. By default yours, or else seat 0's.")

    without = ("rules", "set", "games", "precision", "resume", "scheduler")

    def settle(self) -> None:
        record = self.file.record
        self.rules, players = record.rules, len(record.hands)
        if self.seat is None:
            self.seat = record.strategies.index(PERSON) if PERSON in record.strategies else 0
        if not 0 <= self.seat < players:
            raise InputError(
                f"With {players} players the seat is from 0 to {players - 1}, not {self.seat}."
            )
        self.seat_the_players(players)

    @property
    def reproduce(self) -> str:
        """A record that Python gave is in the result, and a name stands for it here."""
        call = super().reproduce
        return call if self.file.can_be_named else call.replace("'record'", "record", 1)

    def answer(self) -> Steps[ReviewResult]:
        replay = retraced(self.file.record)
        states, own = replay.states.view(np.recarray), [*_own_choices(replay, self.seat)]
        if self.goal == POINTS:  # They are counted as the first player goes out.
            own = [(step, turn) for step, turn in own if best_place_open(states[step]) == 1]
        share = POSITIONS_WORTH / max(len(own), POSITIONS_WORTH)
        tried = {
            step: Appraisal(
                view_of(states[step]), self.line_up, self.worlds, turn, f"{step}/", share, self.goal
            )
            for step, turn in own
        }
        decisions = yield from together(
            _decision(step, each) for step, each in tried.items() if len(each.turns) > 1
        )
        return ReviewResult(
            seat=self.seat, goal=self.goal.name, decisions=decisions, record=self.file.record
        )
