"""The tutor. It follows the stage of the plan that is being learned, and tells of exceptions."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from makao_sim.app.game import Game
from makao_sim.app.web.table import SEED, Table
from makao_sim.common.words import capitalised, listed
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
from makao_sim.report.words.narration import turn_in_words
from makao_sim.report.words.reasons import judgement

# Of the games that `advise` plays, since a move must not keep the person waiting.
SHARE_FOR_A_WARNING = 0.25
# As shares of a win, or of the dearest card's points. A smaller loss is not worth a word.
COSTLY, ABOUT_AS_GOOD = 0.03, 0.02
WORLDS_FOR_A_PUZZLE = 2000


class Step(NamedTuple):
    number: int
    text: str


def _steps_in_words(steps: list[Step]) -> str:
    return f"step{'s' if len(steps) > 1 else ''} {listed([str(each.number) for each in steps])}"


def stages_of(plan: Plan) -> list[tuple[str, list[Step]]]:
    """Each with its name, and but for the whole plan its steps."""
    earlier = ([Step(n, plan.steps[n - 1]) for n in stage.steps] for stage in plan.stages[:-1])
    return [*((capitalised(_steps_in_words(own)), own) for own in earlier), ("The whole plan", [])]


@dataclass(frozen=True)
class Tutor:
    """Without a plan, it takes the person for a sensible player."""

    table: Table
    plan: Plan | None
    stage: int
    workers: Threads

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

    def _before_each(self, view: State, moves: list[str]) -> list[State]:
        game, states = Game._of(copy_record(view), self.table.rules), [view]
        return states + [game.play(move)._state for move in moves[:-1]]

    def _goes_against(self, view: State, turn: str) -> list[str]:
        moves = turn.split()
        broken = map(self.broken_by, self._before_each(view, moves), moves)
        first = next(filter(None, broken), None)
        return [f"Your turn goes against step {first.number}: {first.text}"] if first else []

    def _as_planned(self, view: State, turn: str) -> str:
        states = self._before_each(view, turn.split())
        steps = sorted({step for state in states for step in self.applying(state)})
        why = f" ({_steps_in_words(steps)})" if steps else ""
        return f"{turn_in_words(turn, self.table.rules)}{why}"

    def _appraisal(self, view: State, made: CandidateTurn | None, share: float = 1) -> Appraisal:
        goal = GOALS[self.table.goal]
        goal = WIN if goal == POINTS and best_place_open(view) > 1 else goal  # They are counted.
        line_up = self.line_up(view.table.players)
        return Appraisal(view, line_up, None, made, "", share, goal)

    def _in_its_unit(self, share: float, tried: Appraisal) -> float:
        return share * (self.table.rules.dearest_card if tried.goal == POINTS else 1)

    def _verdict(self, tried: Appraisal) -> tuple[Decision, bool]:
        """And whether it is worth a word."""
        decision = play_out(judged(tried), Executor(self.workers))
        is_large = decision.loss.value >= self._in_its_unit(COSTLY, tried)
        return decision, decision.is_costly and is_large

    def beside_the_plan(self, view: State, decision: Decision) -> list[str]:
        """Of a costly turn: whether the plan would have spared it."""
        usual = usual_turn(self.line_up(view.table.players), view) if self.plan else None
        if not usual:
            return []
        if usual.outcome != turn_of(view, decision.best.split()).outcome:
            return [self._departure(view, usual.text, decision.best)]
        planned = f"Your plan says {self._as_planned(view, usual.text)}."
        return self._goes_against(view, decision.move) or [planned]

    def _departure(self, view: State, planned: str, better: str) -> str:
        if self._goes_against(view, better):
            return f"Your plan says {self._as_planned(view, planned)}, but this is an exception."
        turn = turn_in_words(planned, self.table.rules)
        return f"The steps of your plan leave a choice, and here {turn} is not the best."

    def warning(self, view: State, moves: list[str]) -> list[str]:
        """Nothing, unless this turn is clearly costly."""
        tried = self._appraisal(view, turn_of(view, moves), SHARE_FOR_A_WARNING)
        if len(tried.turns) == 1 or tried.turns[0].goes_out:
            return []
        decision, is_costly = self._verdict(tried)
        if not is_costly:
            return []
        made, loss = turn_in_words(decision.move, self.table.rules), tried.goal.name
        verb = "adds" if loss != WIN.name else "gives up"
        return [
            f"{capitalised(made)} {verb} {loss_in_words(decision, loss)}.",
            *self.beside_the_plan(view, decision),
            judgement(decision, view, self.table.rules),
        ]

    def hint(self, view: State) -> list[str]:
        usual = usual_turn(self.line_up(view.table.players), view)
        assert usual, "none of its strategies cheats"
        tried, planned = self._appraisal(view, usual), self._as_planned(view, usual.text)
        advice = f"Your plan says {planned}" if self.plan else f"A good turn is {planned}"
        if len(tried.turns) == 1:
            return [f"{advice}."]
        decision, is_an_exception = self._verdict(tried)
        if not is_an_exception:
            decision.best = decision.move
            return [f"{advice}.", judgement(decision, view, self.table.rules)]
        lead = [self._departure(view, usual.text, decision.best)] if self.plan else []
        return [*lead, judgement(decision, view, self.table.rules)]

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
