"""What each choice of one seat cost in a recorded game, judged on what that seat could see."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np

from makao_sim.common.errors import InputError
from makao_sim.common.words import capitalised, counted
from makao_sim.game.moves import FIRST_ACTION
from makao_sim.game.worlds import view_of
from makao_sim.play.candidates import CandidateTurn, turn_of
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.execution.workers import interruptibly
from makao_sim.play.lineup import LineUp, quoted_command
from makao_sim.play.records import PERSON, GameRecord, Replay, choices
from makao_sim.play.retracing import retraced
from makao_sim.play.stats.estimates import Estimate, difference
from makao_sim.play.stats.moments import Moments
from makao_sim.players.contract import Named
from makao_sim.report.reasons import best_place_open, reason
from makao_sim.tasks.advice import advisers, limits_of_playing_on
from makao_sim.tasks.appraisal import Appraisal, check_worlds, wins
from makao_sim.tasks.result import Count, Positive, Result
from makao_sim.tasks.task import Task

# All the choices of a game share the games of so many calls for advice.
POSITIONS_WORTH = 4
NO_LOSS = Estimate(0.0, 0.0, 0.0)


class Decision(msgspec.Struct, kw_only=True):
    turn: Positive
    step: Count  # of the record, with which it begins
    move: str
    best: str
    loss: Estimate
    reason: str
    worlds: Positive
    place: Positive = 1  # the best still open, which is what the loss is of

    @property
    def unit(self) -> str:
        ending = {2: "nd", 3: "rd"}.get(self.place, "th")
        return f"chances in 100 of {self.place}{ending} place" if self.place > 1 else "wins in 100"

    @property
    def is_costly(self) -> bool:
        return self.loss.low > 0


class ReviewResult(Result, kw_only=True, tag="review"):
    seat: Count
    method: str
    decisions: list[Decision]
    record: GameRecord

    def __post_init__(self) -> None:
        if self.seat >= len(self.record.hands):
            raise ValueError("the seat must be one of the record's")


def chosen_seat(record: GameRecord, seat: int | None) -> int:
    """By default the person's, or else the first."""
    players = len(record.hands)
    if seat is None:
        return record.strategies.index(PERSON) if PERSON in record.strategies else 0
    if not (isinstance(seat, int) and 0 <= seat < players):
        raise InputError(f"With {players} players the seat is from 0 to {players - 1}, not {seat}.")
    return seat


def _own_choices(replay: Replay, seat: int) -> Iterator[tuple[range, CandidateTurn]]:
    """A cheat is left out: what it is worth depends on who notices."""
    steps, states = replay.record.steps, replay.states.view(np.recarray)
    for span in choices(replay):
        own = steps[span.start : span.stop]
        had_a_choice = any(len(step.legal) > 1 for step in own)
        if own[0].seat == seat and had_a_choice and all(step.caught is None for step in own):
            yield span, turn_of(states[span.start], [step.move for step in own])


def _cost_of_a_missed_call(states: Any, span: range) -> int:
    """In cards, as the engine dealt them."""
    steps = ((states[step], states[step + 1]) for step in span)
    return sum(
        int(after.cards_drawn - before.cards_drawn)
        for before, after in steps
        if after.missed_calls > before.missed_calls
    )


def costliest(decisions: Sequence[Decision]) -> Decision | None:
    """A clear loss comes before a larger one that may be chance."""
    losses = [each for each in decisions if each.loss.value > 0]
    return max(losses, key=lambda each: (each.is_costly, each.loss.value), default=None)


def _finding(decisions: Sequence[Decision], whose: str) -> str:
    if not decisions:
        return "There was no choice to judge in this game, and so no costliest turn."
    among = f"of {whose} {counted(len(decisions), 'choice')}"
    if not (worst := costliest(decisions)):
        return f"There is no costliest turn: no better one was found for any {among}."
    costly, wins_lost = sum(each.is_costly for each in decisions), 100 * worst.loss.value
    verb = "gave up" if costly else "may have given up"
    return (
        f"{capitalised(whose)} costliest turn was turn {worst.turn}: playing {worst.move} "
        f"instead of {worst.best} {verb} about {wins_lost:.{int(wins_lost < 1.5)}f} {worst.unit}. "
        f"{costly or 'None'} {among} clearly cost something."
    )


class ReviewTask(Task[ReviewResult]):
    """The strategies of `line_up` play each position on."""

    result_type, is_one_table = ReviewResult, False

    def __init__(
        self,
        record: GameRecord,
        seat: int,
        line_up: LineUp,
        worlds: int | None = None,
        reproduce: str = "",
    ) -> None:
        check_worlds(worlds)
        super().__init__(reproduce, line_up.entries, line_up.rules, line_up.seed)
        self._record, self._seat, self._line_up = record, seat, line_up
        self._appraisals = interruptibly(lambda: self._set_up(worlds))

    def _set_up(self, worlds: int | None) -> dict[int, Appraisal]:
        replay = retraced(self._record)
        states, own = replay.states.view(np.recarray), [*_own_choices(replay, self._seat)]
        self._missed_calls = {span.start: _cost_of_a_missed_call(states, span) for span, _ in own}
        share = POSITIONS_WORTH / max(len(own), POSITIONS_WORTH)
        found = {
            span.start: Appraisal(
                view_of(states[span.start]), self._line_up, worlds, turn, f"{span.start}/", share
            )
            for span, turn in own
        }
        return {step: each for step, each in found.items() if len(each.turns) > 1}

    def plan(self, tallies: Tallies) -> list[Part[Moments]]:
        return [each.next_part(tallies) for each in self._appraisals.values()]

    def _decision(self, step: int, each: Appraisal, tallies: Tallies) -> Decision:
        order, moments = each.best_first(tallies), tallies[each.second_look(tallies)]
        played, best = each.turns[0], each.turns[order[0]]
        if best is played or played.goes_out:
            loss, why = NO_LOSS, reason(each.view, each.turns, moments, 0, order)
        else:
            loss = difference(wins(moments, {0: 1, 1: -1}))
            better = reason(each.view, [best, played], moments, 0, [0, 1])
            lead = "Better" if loss.low > 0 else "About as good"
            which = "a turn that" if best.moves[0] >= FIRST_ACTION else f"{best.text}, which"
            why = f"{lead} is {which} {better[0].lower()}{better[1:]}"
        if drawn := self._missed_calls[step]:
            cost = counted(drawn, "card")
            why = f"The call was missed, for {cost}. With it: {why[0].lower()}{why[1:]}"
        return Decision(
            turn=int(each.view.table.turns),
            step=step,
            move=played.text,
            best=best.text,
            loss=loss,
            reason=why,
            worlds=moments.deals,
            place=best_place_open(each.view),
        )

    def summarise(self, tallies: Tallies) -> ReviewResult:
        decisions = [self._decision(*pair, tallies) for pair in self._appraisals.items()]
        is_a_person = self._record.strategies[self._seat] == PERSON
        return ReviewResult(
            **self.header,
            finding=_finding(decisions, "your" if is_a_person else f"seat {self._seat}'s"),
            seat=self._seat,
            method=limits_of_playing_on(self._line_up).strip(),
            decisions=decisions,
            record=self._record,
        )


def new_review(
    record: GameRecord,
    file: str,
    game: int | None = None,
    seat: int | None = None,
    strategy: Named | None = None,
    opponents: Named | None = None,
    worlds: int | None = None,
    seed: int | None = None,
) -> ReviewTask:
    seat = chosen_seat(record, seat)
    line_up, options = advisers(strategy, opponents, len(record.hands), worlds, seed, record.rules)
    options += ["--game", str(game)] * (game is not None)
    options += ["--seat", str(seat), "--seed", str(line_up.seed)]
    return ReviewTask(record, seat, line_up, worlds, quoted_command("review", [file], options))
