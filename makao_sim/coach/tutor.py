"""This module is the tutor, which gives hints and warnings by the person's plan and by rollouts."""

import functools
import itertools
from collections.abc import Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from makao_sim.coach.background import Background
from makao_sim.coach.table import SEED, WHOLE_PLAN, TableChoice
from makao_sim.common.words import capitalised, listed
from makao_sim.engine.moves import NamedMove, parse_move, parse_turn
from makao_sim.engine.state import State
from makao_sim.engine.transitions import open_moves, transitions_of
from makao_sim.jit.records import copy_record
from makao_sim.report.narration import turn_from
from makao_sim.report.phrases import UNITS
from makao_sim.sim.candidates import CandidateTurn
from makao_sim.sim.execution.executor import Executor
from makao_sim.sim.execution.simulation import play_out
from makao_sim.sim.execution.workers import Threads
from makao_sim.sim.lineup import USUAL_PLAYER, LineUp, new_line_up
from makao_sim.sim.measurements.rollouts import CAREFUL_PERSON, usual_turn
from makao_sim.studies.base.goals import GOALS, MATCH
from makao_sim.studies.coaching.appraisal import (
    FEWEST_SLOW_WORLDS,
    FEWEST_TURNS,
    FEWEST_WORLDS,
    Appraisal,
    as_candidate,
    is_surely_best,
    moves_of,
    unit_of_loss,
)
from makao_sim.studies.coaching.decisions import Decision, decision_from, judged
from makao_sim.studies.coaching.reasons import (
    is_ahead,
    loss_in_words,
    made_and_rival,
    reason,
    unit_of,
    what_to_do,
    whys,
)
from makao_sim.studies.hold.examples import ruled_out
from makao_sim.studies.hold.result import Plan

Moves = Sequence[NamedMove]

# A warning gets this share of the games that `advise` plays, since a move must not wait.
SHARE_FOR_A_WARNING = 0.25
# A move waits for two stages of a glance and for one of a warning. A hint has two stages.
EFFORT_FOR_A_GLANCE, EFFORT_FOR_A_WARNING, EFFORT_FOR_A_HINT = 7_000_000, 20_000_000, 80_000_000
# These are shares of a win, or of the dearest card's points. A smaller loss is not worth a word.
COSTLY, ABOUT_AS_GOOD = 0.03, 0.02
MATCH_SHARE = 1 / 3  # One turn decides less of a match than of a deal, so those shrink by this.
TOO_SLOW = "Games are too slow here to try the other turns."
_ONLY_BY_A_STEP = ("draw", "take", "stop", "call-bluff")


class Hint(NamedTuple):
    """A hint is the turn to make in a position."""

    turn: CandidateTurn
    is_an_exception: bool  # The plan's own turn is clearly costly here.
    decision: Decision | None  # It judges the plan's turn, if there is another and time to try.
    is_hurried: bool = False  # More effort would have played more games.


class TutoredStep(NamedTuple):
    """This is one step of a plan: its number from 1, its words, and the habit behind it."""

    number: int
    text: str
    habit: str


def _steps_in_words(steps: list[TutoredStep]) -> str:
    """Word the numbers of some steps, as in "steps 1 and 3"."""
    return f"step{'s' if len(steps) > 1 else ''} {listed([str(each.number) for each in steps])}"


def _loss_or_its_range(decision: Decision, goal: str) -> str:
    """Word a loss, as a range if it rests on few worlds."""
    if decision.worlds >= FEWEST_WORLDS:
        return loss_in_words(decision, goal)
    low, high = (UNITS[goal].scale * end for end in (decision.loss.low, decision.loss.high))
    return f"between {low:.{int(low < 1.5)}f} and {high:.0f} {unit_of(decision, goal)}"


def _with_positions(view: State, turn: Moves) -> list[tuple[State, NamedMove]]:
    """Pair each move of a turn with the position in which it is made."""
    later = [transition.after for transition in transitions_of(view, turn[:-1])]
    return [*zip([view, *later], turn, strict=True)]


@dataclass(frozen=True)
class Tutor:
    """A tutor follows the short plan or the whole one, and tells of exceptions to it.

    It judges turns by playing on against the `opponents`. Without a plan, the person plays on as a
    sensible player does.
    """

    table: TableChoice
    plan: Plan | None
    stage: int
    workers: Threads
    hints: Background[Hint]
    opponents: str = USUAL_PLAYER  # These play where there is no game to say who does.

    @property
    def steps(self) -> list[TutoredStep]:
        """List the steps that the person is learning."""
        if not (plan := self.plan):
            return []
        steps = enumerate(zip(plan.steps, plan.stages, strict=True), 1)
        learned = len(plan.steps) if self.stage == WHOLE_PLAN else plan.short
        return [TutoredStep(number, text, stage.habit) for number, (text, stage) in steps][:learned]

    @property
    def strategy(self) -> str:
        """Name the strategy that plays the steps being learned, or a careful one without a plan."""
        return self.plan.stages[len(self.steps) - 1].strategy if self.plan else CAREFUL_PERSON

    @property
    def options(self) -> dict[str, Any]:
        """Return the options of `review` that judge as it does. A record names its opponents."""
        return {"strategy": self.strategy, "goal": self.table.goal, "seed": SEED}

    def line_up(self, players: int) -> LineUp:
        """Seat the person's strategy first, against the opponents."""
        return new_line_up([self.strategy, self.opponents], players, SEED, self.table.rules)

    def _ruled_out(self, view: State) -> list[tuple[TutoredStep, set[NamedMove]]]:
        """Pair each step being learned with the moves that it is the first to rule out here."""
        names = ruled_out(self.line_up(view.table.players), view) if self.plan else {}
        return [(step, {*map(parse_move, names.get(step.habit, ()))}) for step in self.steps]

    def applying(self, view: State) -> list[TutoredStep]:
        """List the steps that rule out some move in this position."""
        return [step for step, moves in self._ruled_out(view) if moves]

    def broken_by(self, view: State, move: NamedMove) -> TutoredStep | None:
        """Return the step that rules out this move, if any does."""
        return next((step for step, moves in self._ruled_out(view) if move in moves), None)

    def _usual(self, view: State) -> CandidateTurn:
        """Return the turn that the plan's strategy makes here."""
        usual = usual_turn(self.line_up(view.table.players), view)
        assert usual, "none of its strategies cheats"
        return usual

    def is_unasked(self, view: State, move: NamedMove) -> bool:
        """Say whether a move is a pass or a call that the plan would not make here."""
        return move.kind in _ONLY_BY_A_STEP and move != moves_of(self._usual(view))[0]

    def _first_broken(self, view: State, turn: Moves) -> TutoredStep | None:
        """Return the first step that any move of this turn goes against, if there is one."""
        broken = itertools.starmap(self.broken_by, _with_positions(view, turn))
        return next(filter(None, broken), None)

    def _in_words(self, view: State, turn: Moves, as_advice: bool = False) -> str:
        return turn_from(view, turn, self.table.rules, as_advice)

    def _steps_behind(self, view: State, turn: Moves) -> list[TutoredStep]:
        """List the steps that rule out some other move in the course of a turn."""
        states = (state for state, _ in _with_positions(view, turn))
        return sorted({step for state in states for step in self.applying(state)})

    def as_planned(self, view: State) -> str:
        """Word the plan's turn, as in "Your plan says: lay 7S (step 2)", without a full stop."""
        turn = moves_of(self._usual(view))
        words = self._in_words(view, turn, as_advice=True)
        if not self.plan:
            return f"A good turn: {words}"
        steps = self._steps_behind(view, turn)
        who = "Your plan" if len(self.steps) == len(self.plan.steps) else "The short plan"
        verb = "allows" if self._leaves_a_choice(view) else "says"
        return f"{who} {verb}: {words}" + (f" ({_steps_in_words(steps)})" if steps else "")

    def _leaves_a_choice(self, view: State) -> bool:
        """Say whether the steps allow more than one card to be laid."""
        cards = {move for move in open_moves(view) if move.kind == "lay"}
        return len(cards.difference(*(moves for _, moves in self._ruled_out(view)))) > 1

    def _appraisal(
        self, view: State, made: CandidateTurn, effort: int, share: float = 1
    ) -> Appraisal:
        """Prepare to judge the turn `made`, with this share of the usual number of games."""
        line_up, goal = self.line_up(view.table.players), GOALS[self.table.goal]
        return Appraisal(
            view, line_up, None, made, "", share, goal, most_effort=effort, weighs_other_goals=False
        )

    def _cannot_be_bettered(self, turn: CandidateTurn) -> bool:
        """Say whether a turn goes out, and the table's goal can ask no more."""
        return is_surely_best(turn, GOALS[self.table.goal], self.table.rules)

    def _in_its_unit(self, share: float, appraisal: Appraisal) -> float:
        """Convert a share of a win into the unit of the appraisal's goal."""
        share *= MATCH_SHARE if appraisal.goal == MATCH else 1
        return share * unit_of_loss(appraisal.goal, self.table.rules)

    def _is_worth_a_word(self, decision: Decision, appraisal: Appraisal) -> bool:
        """Say whether a decision's loss is both clear and large enough to mention.

        In few worlds a loss that stands out has had luck, so all its interval must be large.
        """
        loss = decision.loss.low if decision.worlds < FEWEST_WORLDS else decision.loss.value
        return decision.is_costly and loss >= self._in_its_unit(COSTLY, appraisal)

    def _work_out_a_hint(self, view: State, effort: int, workers: Threads) -> Hint:
        """Judge the plan's turn by rollouts, and hint at it unless another is clearly better."""
        appraisal = self._appraisal(view, usual := self._usual(view), effort)
        if len(appraisal.turns) == 1:
            return Hint(usual, False, None)
        games = appraisal.games_for_the_ranking
        is_hurried = games < appraisal.games_wanted(len(appraisal.turns))
        if games < FEWEST_TURNS * FEWEST_SLOW_WORLDS:
            sure = filter(self._cannot_be_bettered, appraisal.turns)
            return Hint(next(sure, usual), False, None, True)
        decision = play_out(judged(appraisal), Executor(workers))
        if self._is_worth_a_word(decision, appraisal):
            return Hint(as_candidate(view, parse_turn(decision.best)), True, decision, is_hurried)
        return Hint(usual, False, decision, is_hurried)

    def _key(self, view: State, effort: int) -> Hashable:
        return np.asarray(view).tobytes(), self.strategy, self.opponents, self.table.goal, effort

    def think_ahead(self, view: State, effort: int = EFFORT_FOR_A_GLANCE) -> Future[Hint]:
        """Begin on a hint. A glance, taken while the person thinks, is enough for a warning."""
        work = functools.partial(self._work_out_a_hint, copy_record(view), effort)
        return self.hints.begin(self._key(view, effort), work)

    def _hint_for(self, view: State, is_asked_for: bool = False) -> Hint:
        """Return a glance's hint, or one with more effort if the person has asked for that here."""
        if self._key(view, EFFORT_FOR_A_HINT) not in self.hints:
            glance = self.hints.result(self.think_ahead(view))
            if not (is_asked_for and glance.is_hurried):
                return glance
        return self.hints.result(self.think_ahead(view, EFFORT_FOR_A_HINT))

    def _departs(self, view: State, turn: Moves) -> bool:
        """Say whether a turn breaks a step, or passes where the plan would not."""
        is_unasked = any(itertools.starmap(self.is_unasked, _with_positions(view, turn)))
        return is_unasked or self._first_broken(view, turn) is not None

    def _beats_the_plan(self, view: State, decision: Decision) -> bool:
        """Say whether a decision's best turn is clearly better than the plan's own."""
        usual = self._usual(view)
        best, made = (as_candidate(view, parse_turn(t)) for t in (decision.best, decision.move))
        if made.outcome == usual.outcome:
            return decision.is_costly
        appraisal = self._appraisal(view, usual, EFFORT_FOR_A_WARNING, SHARE_FOR_A_WARNING)
        return self._tried(appraisal, best).is_costly

    def _tried(self, appraisal: Appraisal, best: CandidateTurn) -> Decision:
        """Judge the appraisal's turn against the `best`, in fresh worlds."""
        assert appraisal.made
        games = appraisal.within_budget("warning", [best, appraisal.made])
        return decision_from(appraisal, best, play_out(games, Executor(self.workers)))

    def _against_a_step(self, view: State, turn: Moves) -> list[str]:
        """Return a sentence on the first step that this turn breaks, or none."""
        step = self._first_broken(view, turn)
        return [f"Your turn goes against step {step.number}: {step.text}"] if step else []

    def beside_the_plan(self, view: State, decision: Decision) -> list[str]:
        """Say which step a costly turn breaks, and whether the plan would have found the best."""
        if not self.plan:
            return []
        made, best = parse_turn(decision.move), parse_turn(decision.best)
        broken, departs = self._against_a_step(view, made), self._departs(view, best)
        if departs and self._beats_the_plan(view, decision):
            return [*broken, f"{self.as_planned(view)}. But this position is an exception."]
        if departs:
            return [*broken, f"{self.as_planned(view)}. That may be just as good."]
        if not broken and self._departs(view, made):
            return [f"{self.as_planned(view)}."]
        return broken or ["The steps of your plan leave a choice here."]

    def warning(self, view: State, moves: Moves) -> list[str]:
        """Word a warning if this turn breaks a step or is clearly costlier than the hint."""
        made = as_candidate(view, moves)
        if self._cannot_be_bettered(made):
            return []
        hint, rules = self._hint_for(view), self.table.rules
        if made.outcome == hint.turn.outcome:
            return []
        appraisal = self._appraisal(view, made, EFFORT_FOR_A_WARNING, SHARE_FOR_A_WARNING)
        decision = self._tried(appraisal, hint.turn)
        worse, better = made_and_rival(decision, view)
        if not self._is_worth_a_word(decision, appraisal):
            broken = [] if made.goes_out else self._against_a_step(view, moves)
            return [what_to_do(better, worse, rules), *broken] if broken else []
        verb = "gives up" if appraisal.goal.sign > 0 else "adds"
        cost = f"Your turn {verb} {_loss_or_its_range(decision, appraisal.goal.name)}"
        if step := self._first_broken(view, moves):
            cost += f", and goes against step {step.number}"
        advice = reason(better, worse, rules, decision.worlds)[:2]
        return [*advice, f"{cost}.", *self._as_an_exception(view, hint)]

    def _as_an_exception(self, view: State, hint: Hint) -> list[str]:
        """Say in a sentence that a hint goes against the plan, if it does."""
        departs = self.plan and hint.is_an_exception and self._departs(view, moves_of(hint.turn))
        return ["This is an exception to your plan."] if departs else []

    def hinted(self, view: State, so_far: Moves = ()) -> list[NamedMove]:
        """Return the moves that the hint adds to those made `so_far` from `view`.

        A hint stands for as long as the person follows it. Only a move that leaves it gets another.
        """
        view, so_far = self._since_leaving_a_hint(view, so_far)
        return moves_of(self._hint_for(view).turn)[len(so_far) :]

    def _since_leaving_a_hint(self, view: State, so_far: Moves) -> tuple[State, Moves]:
        """Return the position after the last move that left a hint, and the moves since."""
        turn = moves_of(self._hint_for(view).turn)
        for made, (move, hinted) in enumerate(zip(so_far, turn, strict=False), 1):
            if move != hinted:
                after = transitions_of(view, so_far[:made])[-1].after
                return self._since_leaving_a_hint(after, so_far[made:])
        return view, so_far

    def should_undo(self, view: State, so_far: Moves) -> list[str]:
        """Word the warning that a turn would get even if it went on as hinted, if there is one."""
        warning = self.warning(view, [*so_far, *self.hinted(view, so_far)]) if so_far else []
        return ["Undo this, and begin again.", *warning] if warning else []

    def hint(self, view: State, so_far: Moves = ()) -> list[str]:
        """Say which turn to make from `view`, once the moves `so_far` of it have been made."""
        view, so_far = self._since_leaving_a_hint(view, so_far)
        hint, rules = self._hint_for(view, is_asked_for=not so_far), self.table.rules
        advice = capitalised(self._in_words(view, moves_of(hint.turn), as_advice=True))
        if not (decision := hint.decision):
            return [f"{advice}.", TOO_SLOW if hint.is_hurried else "There is no choice."]
        usual, rival = made_and_rival(decision, view)
        if hint.is_an_exception:
            return [
                *reason(rival, usual, rules, decision.worlds),
                *self._as_an_exception(view, hint),
            ]
        other = capitalised(self._in_words(view, rival.moves))
        step = self._first_broken(view, rival.moves)
        planned = [f"{other} would go against step {step.number} of your plan."] if step else []
        if not is_ahead(decision):
            return [f"{advice}.", *(planned or [f"{other} is about as good."])]
        why = whys(usual, rival, decision.worlds)[:1]
        return [what_to_do(usual, rival, rules), *why, *planned]

    def accepts(self, view: State, moves: Moves, mistake: Decision) -> bool:
        """Say whether a turn, made in place of a mistake, is about as good as the best one."""
        turn = as_candidate(view, moves)
        best, made = (as_candidate(view, parse_turn(text)) for text in (mistake.best, mistake.move))
        if self._cannot_be_bettered(turn) or turn.outcome in (best.outcome, made.outcome):
            return turn.outcome != made.outcome
        appraisal = self._appraisal(view, turn, EFFORT_FOR_A_HINT)
        fresh = play_out(appraisal.within_budget("puzzle", [best, turn]), Executor(self.workers))
        loss = appraisal.gain(fresh, 0, 1, appraisal.goal)
        is_close = loss.low <= 0 or loss.value < self._in_its_unit(ABOUT_AS_GOOD, appraisal)
        return is_close and loss.value < mistake.loss.value / 2
