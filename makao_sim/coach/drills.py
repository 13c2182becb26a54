"""This module finds a position in which to practise one step of a plan, and judges a turn there."""

import dataclasses
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from makao_sim.agents.conditions import Condition
from makao_sim.coach.drill_words import PLAIN_TO_SEE, why_it_applies, why_it_does_not
from makao_sim.coach.table import SHORT_PLAN
from makao_sim.coach.tutor import Moves, Tutor, TutoredStep
from makao_sim.common.words import capitalised
from makao_sim.engine.moves import NamedMove
from makao_sim.engine.state import State
from makao_sim.engine.transitions import open_moves
from makao_sim.report.narration import turn_from
from makao_sim.session.session import Session
from makao_sim.sim.lineup import LineUp
from makao_sim.sim.measurements.rollouts import usual_turn
from makao_sim.studies.base.goals import GOALS
from makao_sim.studies.coaching.appraisal import moves_of
from makao_sim.studies.hold.examples import positions_for
from makao_sim.studies.hold.ladder import Step, parsed

MOST_POSITIONS = 40  # So many are looked at for one puzzle.
MOST_TURNS = 30  # A position with more right turns than this asks nothing.
PLAIN_HAND, PLAIN_WILDS = 8, 2  # cards at most
MOST_PASSED_OVER = 5  # After so many puzzles that are not plain, the first of them will do.
_DRAWING = ("draw", "hoard", "hoard-last")  # These habits are a choice between a card and a draw.


class Verdict(NamedTuple):
    """A verdict says whether a turn solves a puzzle, and explains that in sentences."""

    is_right: bool
    lines: list[str]


def can_be_drilled(step: TutoredStep) -> bool:
    """Say whether a step chooses among honest moves, as all but the one that cheats do."""
    return Step(step.habit).name != "cheat"


@dataclass(frozen=True)
class Drill:
    """A drill is a position at the start of a turn, in which a step matters.

    With an `unmet` condition, the step only seems to apply. Otherwise every puzzle for a step that
    draws would be solved by drawing.
    """

    tutor: Tutor
    step: TutoredStep
    view: State
    unmet: Condition | None = None

    @property
    def session(self) -> Session:
        return Session(self.view, self.tutor.table.rules)

    @property
    def planned(self) -> Moves:
        """Return the turn that the plan makes here."""
        turn = usual_turn(self.tutor.line_up(self.view.table.players), self.view)
        return self.session.preview(moves_of(turn), True).moves if turn else []

    def _positions(self, turn: Moves) -> list[State]:
        """Return the position before each move of a turn."""
        return [self.session.preview(turn[:made], True).state for made in range(len(turn))]

    def _allowed(self, state: State) -> list[NamedMove]:
        """List the moves that no step rules out. Only the plan's own pass or call is among them."""
        honest = [move for move in open_moves(state) if not move.is_a_cheat]
        heeded = [move for move in honest if not self.tutor.broken_by(state, move)]
        return [move for move in heeded if not (honest[1:] and self.tutor.is_unasked(state, move))]

    def _right_turns(self, begun: Moves = ()) -> Iterator[Moves]:
        """Yield each whole turn that the plan allows, after the moves with which it is `begun`."""
        preview = self.session.preview(begun, True)
        if preview.is_whole:
            yield begun
            return
        for move in self._allowed(preview.state):
            yield from self._right_turns([*begun, move])

    def _explained(self, step: TutoredStep, turn: Moves, wrong: Moves = ()) -> list[str]:
        """Say what a step asks in the course of a right turn, or where a `wrong` one leaves it."""
        for made, state in enumerate(self._positions(turn)):
            barred = [m for m in open_moves(state) if self.tutor.broken_by(state, m) == step]
            if barred and made >= len(wrong) - 1:
                bad = wrong[-1] if wrong else barred[0]
                return why_it_applies(step.habit, state, turn[made:], bad, self.tutor.table.rules)
        return []

    @property
    def is_a_real_choice(self) -> bool:
        """Say whether there is a wrong turn to tap, and every right one has to heed the step."""
        if not (planned := self.planned):
            return False
        if self.unmet:
            return planned[0].kind == "lay"
        cards = [move for move in open_moves(self.view) if move.kind == "lay"]
        if len(cards) < 2 and Step(self.step.habit).name not in (*_DRAWING, "one-at-a-time"):
            return False
        turns = [*itertools.islice(self._right_turns(), MOST_TURNS)]
        return 0 < len(turns) < MOST_TURNS and all(self._explained(self.step, t) for t in turns)

    def _in_words(self, turn: Moves, as_advice: bool = False) -> str:
        return capitalised(turn_from(self.view, turn, self.tutor.table.rules, as_advice))

    def _why(self, right: Moves) -> list[str]:
        """Say what this drill's step has to do with a right turn."""
        if self.unmet:
            return why_it_does_not(self.step.number, self.unmet, self.view)
        return self._explained(self.step, right)

    @property
    def answer(self) -> list[str]:
        """Give the plan's turn, and why."""
        return [f"{self._in_words(self.planned, as_advice=True)}.", *self._why(self.planned)]

    def verdict(self, turn: Moves) -> Verdict:
        """Judge every move of a whole turn by the plan."""
        for made, (state, move) in enumerate(zip(self._positions(turn), turn, strict=True)):
            if move not in self._allowed(state):
                return Verdict(False, self._what_went_wrong(turn, made, state))
        return Verdict(True, self._why(turn))

    def _what_went_wrong(self, turn: Moves, made: int, state: State) -> list[str]:
        """Explain a turn that leaves the plan in `state`, after so many moves were `made`."""
        right = self.planned
        if right[:made] != turn[:made]:
            right = next(self._right_turns(turn[:made]), right)
        advice = f"{self._in_words(right, as_advice=True)} instead."
        if not (broken := self.tutor.broken_by(state, turn[made])):
            unasked = turn_from(state, turn[made:], self.tutor.table.rules, as_advice=True)
            return [advice, f"No step tells you to {unasked} here.", *self._why(right)]
        why = self._explained(broken, right, turn[: made + 1])
        if broken == self.step:
            return [advice, *why]
        own = [] if self.unmet else [f"For step {self.step.number}:"]
        other = " ".join([f"Your turn goes against step {broken.number}.", *why])
        return [advice, other, " ".join([*own, *self._why(right)])]

    @property
    def is_plain(self) -> bool:
        """Say whether the hand is an ordinary one."""
        table = self.view.table
        wilds = int(self.view.hands[table.seat] & table.rules.wilds).bit_count()
        return table.hand_size[table.seat] <= PLAIN_HAND and wilds <= PLAIN_WILDS

    def stands_under(self, whole: Tutor) -> bool:
        """Say whether it accepts each turn that the whole plan allows, so none is unlearnt."""
        turns = dataclasses.replace(self, tutor=whole)._right_turns()
        return all(self.verdict(each).is_right for each in itertools.islice(turns, MOST_TURNS))


def _without(line_up: LineUp, habit: str, condition: Condition) -> tuple[LineUp, str]:
    """Drop a condition from a habit of the first player. Return the line-up, and that habit."""
    plan, *others = line_up.strategies
    loose = "@".join(part for part in habit.split("@") if part != condition.label)
    modifiers = tuple(parsed(loose) if p[1].label == habit else p for p in plan.modifiers)
    strategies = dataclasses.replace(plan, modifiers=modifiers), *others
    return dataclasses.replace(line_up, strategies=strategies), loose


def _drills(tutor: Tutor, step: TutoredStep, number: int) -> Iterator[Drill]:
    """Yield candidates for a puzzle. For a step that draws, three in seven are near misses."""
    line_up, goal = tutor.line_up(tutor.table.players), GOALS[tutor.table.goal]
    modifier, term = parsed(step.habit)
    conditions = [each for each in term.conditions if each.field not in PLAIN_TO_SEE]
    if conditions and modifier.name in _DRAWING and number * number % 7 in (0, 4):
        unmet = conditions[number % len(conditions)]
        loose, habit = _without(line_up, step.habit, unmet)
        for view in itertools.islice(positions_for(loose, habit, number, goal), MOST_POSITIONS):
            turn = usual_turn(loose, view) if view.table.players == line_up.players else None
            if turn and moves_of(turn)[0].kind == "draw":
                yield Drill(tutor, step, view, unmet)
    for view in itertools.islice(positions_for(line_up, step.habit, number, goal), MOST_POSITIONS):
        yield Drill(tutor, step, view)


def drill_for(whole: Tutor, step: TutoredStep, number: int) -> Drill | None:
    """Find the step's puzzle with this number, which is always the same, if it has one.

    It needs only the steps up to this one, since later ones would leave it few ordinary hands.
    """
    if not (whole.plan and can_be_drilled(step)):
        return None
    so_far = replace(whole.plan, short=step.number)
    drills = _drills(dataclasses.replace(whole, plan=so_far, stage=SHORT_PLAN), step, number)
    sound = (each for each in drills if each.is_a_real_choice and each.stands_under(whole))
    choices = itertools.islice(sound, MOST_PASSED_OVER)
    searched, kept = itertools.tee(choices)
    return next((each for each in searched if each.is_plain), None) or next(kept, None)
