"""The tutor. It follows the stage of the plan that is being learned, and tells of exceptions."""

import itertools
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from makao_sim.app.game import Game
from makao_sim.app.web.ahead import Ahead
from makao_sim.app.web.table import SEED, Table
from makao_sim.common.words import capitalised, listed, uncapitalised
from makao_sim.game.state import State
from makao_sim.native.records import copy_record
from makao_sim.play.candidates import CandidateTurn, turn_of
from makao_sim.play.execution.executor import Executor
from makao_sim.play.execution.steps import play_out
from makao_sim.play.execution.workers import Threads
from makao_sim.play.lineup import USUAL_PLAYER, LineUp, new_line_up
from makao_sim.play.measurements.rollouts import CAREFUL_PERSON, usual_turn
from makao_sim.questions.coaching.appraisal import Appraisal, best_place_open
from makao_sim.questions.coaching.decisions import Decision, judged
from makao_sim.questions.coaching.plan_steps import ruled_out
from makao_sim.questions.core.goals import GOALS, POINTS, WIN
from makao_sim.questions.holding.result import Plan
from makao_sim.report.words.coaching import loss_in_words
from makao_sim.report.words.narration import as_an_instruction, turn_from
from makao_sim.report.words.reasons import judgement

# Of the games that `advise` plays, since a move must not keep the person waiting.
SHARE_FOR_A_WARNING = 0.25
# As shares of a win, or of the dearest card's points. A smaller loss is not worth a word.
COSTLY, ABOUT_AS_GOOD = 0.03, 0.02
WORLDS_FOR_A_PUZZLE = 2000
_ONLY_BY_A_STEP = ("draw", "take", "stop", "call-bluff")


# On a turn, where there is another, and whether it is worth a word.
Verdict = tuple[Decision | None, bool]


class Step(NamedTuple):
    number: int
    text: str


def _steps_in_words(steps: list[Step]) -> str:
    return f"step{'s' if len(steps) > 1 else ''} {listed([str(each.number) for each in steps])}"


def stages_of(plan: Plan) -> list[tuple[str, list[Step]]]:
    """Each with its name, and but for the whole plan its steps."""
    earlier = ([Step(n, plan.steps[n - 1]) for n in stage.steps] for stage in plan.stages[:-1])
    named = zip(("Learn first", "Learn second"), earlier, strict=False)
    stages = [(f"{name}: {_steps_in_words(own)}", own) for name, own in named]
    return [*stages, ("The whole plan", [])]


@dataclass(frozen=True)
class Tutor:
    """Without a plan, it takes the person for a sensible player."""

    table: Table
    plan: Plan | None
    stage: int
    workers: Threads
    ahead: Ahead[Verdict]

    @property
    def strategy(self) -> str:
        return self.plan.stages[: self.stage][-1].strategy if self.plan else CAREFUL_PERSON

    @property
    def steps(self) -> list[Step]:
        if not self.plan:
            return []
        return [Step(n, self.plan.steps[n - 1]) for n in self.plan.stages[: self.stage][-1].steps]

    @property
    def options(self) -> dict[str, Any]:
        """For `advise` and `review`. The opponents are those whom the plan was measured against."""
        return {
            "strategy": self.strategy,
            "opponents": USUAL_PLAYER,
            "goal": self.table.goal,
            "seed": SEED,
        }

    def line_up(self, players: int) -> LineUp:
        return new_line_up([self.strategy, USUAL_PLAYER], players, SEED, self.table.rules)

    def _ruled_out(self, view: State) -> list[tuple[Step, set[str]]]:
        moves = ruled_out(self.line_up(view.table.players), view) if self.plan else []
        return [*zip(self.steps, moves, strict=True)]

    def applying(self, view: State) -> list[Step]:
        """To the next move."""
        return [step for step, moves in self._ruled_out(view) if moves]

    def broken_by(self, view: State, move: str) -> Step | None:
        return next((step for step, moves in self._ruled_out(view) if move in moves), None)

    def _usual(self, view: State) -> CandidateTurn:
        usual = usual_turn(self.line_up(view.table.players), view)
        assert usual, "none of its strategies cheats"
        return usual

    def is_unasked(self, view: State, move: str) -> bool:
        """A pass or a call, where the plan would lay a card."""
        return move in _ONLY_BY_A_STEP and move != self._usual(view).text.split()[0]

    def _with_positions(self, view: State, turn: str) -> list[tuple[State, str]]:
        game, moves = Game._of(copy_record(view), self.table.rules), turn.split()
        later = [copy_record(game.play(move)._state) for move in moves[:-1]]
        return [*zip([view, *later], moves, strict=True)]

    def _first_broken(self, view: State, turn: str) -> Step | None:
        broken = itertools.starmap(self.broken_by, self._with_positions(view, turn))
        return next(filter(None, broken), None)

    def _in_words(self, view: State, turn: str) -> str:
        return turn_from(view, turn, self.table.rules)

    def as_planned(self, view: State) -> str:
        """As in "Your plan says: lay 7S (step 2)", without a full stop."""
        turn = self._usual(view).text
        words = as_an_instruction(self._in_words(view, turn))
        if not self.plan:
            return f"A good turn: {words}"
        states = (state for state, _ in self._with_positions(view, turn))
        steps = sorted({step for state in states for step in self.applying(state)})
        who = "Your plan" if self.stage >= len(self.plan.stages) else "At your stage, the plan"
        return f"{who} says: {words}" + (f" ({_steps_in_words(steps)})" if steps else "")

    def _appraisal(
        self,
        view: State,
        made: CandidateTurn,
        share: float = 1,
        against: CandidateTurn | None = None,
    ) -> Appraisal:
        goal = GOALS[self.table.goal]
        goal = WIN if goal == POINTS and best_place_open(view) > 1 else goal  # They are counted.
        line_up = self.line_up(view.table.players)
        return Appraisal(view, line_up, None, made, "", share, goal, against)

    def _in_its_unit(self, share: float, tried: Appraisal) -> float:
        return share * (self.table.rules.dearest_card if tried.goal == POINTS else 1)

    def _if_costly(self, tried: Appraisal) -> Verdict:
        if len(tried.turns) == 1:
            return None, False
        decision = play_out(judged(tried), Executor(self.workers))
        is_large = decision.loss.value >= self._in_its_unit(COSTLY, tried)
        return decision, decision.is_costly and is_large

    def _looks_costly(self, view: State, made: CandidateTurn) -> bool:
        """At a first look, which flatters whichever turn leads."""
        tried = self._appraisal(view, made, SHARE_FOR_A_WARNING)
        if made.goes_out or len(tried.turns) == 1:
            return False
        ranking = play_out(tried.ranking(), Executor(self.workers))
        loss = tried.gain(ranking, tried.best_first(ranking)[0], 0, tried.goal)
        return loss.value >= self._in_its_unit(COSTLY, tried)

    def _judging_the_plan(self, view: State) -> tuple[Hashable, Callable[[], Verdict]]:
        view = copy_record(view)
        key = np.asarray(view).tobytes(), self.strategy, self.table.goal
        return key, lambda: self._if_costly(self._appraisal(view, self._usual(view)))

    def think_ahead(self, view: State) -> None:
        """Both a hint and a warning need to know whether this position is an exception."""
        self.ahead.begin(*self._judging_the_plan(view))

    def _departure(self, view: State, better: str) -> str:
        is_unasked = any(itertools.starmap(self.is_unasked, self._with_positions(view, better)))
        if is_unasked or self._first_broken(view, better):
            return f"{self.as_planned(view)}. But this position is an exception."
        return "The steps of your plan leave a choice here."

    def beside_the_plan(self, view: State, decision: Decision) -> list[str]:
        """Of a costly turn: whether the plan would have spared it."""
        if not self.plan:
            return []
        if self._usual(view).outcome != turn_of(view, decision.best.split()).outcome:
            return [self._departure(view, decision.best)]
        if step := self._first_broken(view, decision.move):
            return [f"Your turn goes against step {step.number}: {step.text}"]
        return [f"{self.as_planned(view)}."]

    def warning(self, view: State, moves: list[str]) -> list[str]:
        """Nothing, unless this turn is clearly costly, and is so beside the hint's turn too."""
        made, usual = turn_of(view, moves), self._usual(view)
        if not self._looks_costly(view, made):
            return []
        hinted, is_an_exception = self.ahead.result(*self._judging_the_plan(view))
        best = turn_of(view, hinted.best.split()) if hinted and is_an_exception else usual
        tried = self._appraisal(view, made, SHARE_FOR_A_WARNING, best)
        decision, is_costly = self._if_costly(tried)
        if not (decision and is_costly):
            return []
        words, goal = capitalised(self._in_words(view, decision.move)), tried.goal.name
        verb = "gives up" if goal == WIN.name else "adds"
        return [
            f"{words} {verb} {loss_in_words(decision, goal)}.",
            *self.beside_the_plan(view, decision),
            judgement(decision, view, self.table.rules),
        ]

    def hint(self, view: State) -> list[str]:
        usual, rules = self._usual(view), self.table.rules
        decision, is_an_exception = self.ahead.result(*self._judging_the_plan(view))
        if not decision:
            return [f"There is no choice: {as_an_instruction(self._in_words(view, usual.text))}."]
        if not is_an_exception:
            why = judgement(replace(decision, best=decision.move), view, rules)
            return [f"{self.as_planned(view)}.", f"It {uncapitalised(why)}"]
        lead = [self._departure(view, decision.best)] if self.plan else []
        return [*lead, judgement(decision, view, rules, "best")]

    def accepts(self, view: State, moves: list[str], mistake: Decision) -> bool:
        """In place of a mistake: any turn that is about as good as the best."""
        turn, best, made = (
            turn_of(view, each) for each in (moves, mistake.best.split(), mistake.move.split())
        )
        if turn.goes_out or turn.outcome in (best.outcome, made.outcome):
            return turn.outcome != made.outcome
        tried = self._appraisal(view, turn)
        loss = play_out(tried.lead(best, turn, WORLDS_FOR_A_PUZZLE), Executor(self.workers))
        is_close = loss.low <= 0 or loss.value < self._in_its_unit(ABOUT_AS_GOOD, tried)
        return is_close and loss.value < mistake.loss.value / 2
