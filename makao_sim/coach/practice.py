"""This module gathers the person's puzzles into sets, and keeps the score of a set.

A puzzle goes by a name: its game's and a step of the record, or its plan's, a step and a number.
"""

import hashlib
import itertools
from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from makao_sim.coach.coach import Coach
from makao_sim.coach.drills import Drill, drill_for
from makao_sim.coach.games import StoredGame
from makao_sim.coach.table import WHOLE_PLAN, PuzzleSet, Remembered
from makao_sim.coach.tutor import TutoredStep
from makao_sim.engine.rules.presets import differences
from makao_sim.studies.coaching.decisions import Decision
from makao_sim.studies.coaching.progress import MISTAKES
from makao_sim.studies.review import ReviewResult

IN_A_SET = 5
MOST_MISSED = 2  # So many missed puzzles of a step come back at the end of its next set.
MOST_GAMES = 30  # Only the latest are reviewed.
MOST_PUZZLES = 10_000  # Each step has so many.
DRILLS_KEPT = 100
READY_WITHIN_SECONDS = 0.3
EVERY_MISTAKE = "mistakes"  # Any other topic of a set is a kind of mistake, or a step's number.

Reviewed = list[tuple[StoredGame, ReviewResult | None]]


def reviewed_games(running: Coach) -> Reviewed:
    """Return the finished games at today's table, the oldest first, with any review that is ready.

    All are judged at today's stage, so that they can be compared. A game from a real table counts
    whoever came to it.
    """
    table = running.table

    def counts(game: StoredGame) -> bool:
        is_here = game.players == table.players and not differences(game.record.rules, table.rules)
        return game.is_over and (is_here or bool(game.record.notes)) and not game.fault

    games = [*itertools.islice(filter(counts, running.games.all()[0]), MOST_GAMES)]
    tutors = [running.tutor_for(g.record) if g.record.notes else running.tutor() for g in games]
    results = running.reviews.of([*zip(games, tutors, strict=True)], READY_WITHIN_SECONDS)
    return [*zip(games, results, strict=True)][::-1]


class Mistake(NamedTuple):
    """A mistake is a costly decision in one of the person's own games."""

    game: StoredGame
    decision: Decision

    @property
    def name(self) -> str:
        return self.game.puzzle_name(self.decision.step)


def mistakes_in(reviewed: Reviewed) -> list[Mistake]:
    """List the mistakes that the reviews have found, the costliest first."""
    found = (Mistake(game, d) for game, result in reviewed if result for d in result.decisions)
    costly = (each for each in found if each.decision.is_costly)
    return sorted(costly, key=lambda each: -each.decision.loss.value)


class Kind(NamedTuple):
    """This counts the mistakes of one kind, and those of them that are solved as puzzles."""

    topic: str
    words: str
    times: int
    solved: int


def by_kind(mistakes: list[Mistake], solved: tuple[str, ...]) -> list[Kind]:
    """Sum mistakes up by kind, the commonest first."""
    times = Counter(each.decision.mistake for each in mistakes).most_common()
    done = Counter(each.decision.mistake for each in mistakes if each.name in solved)
    return [Kind(kind, MISTAKES[kind], number, done[kind]) for kind, number in times if kind]


def next_of(mistakes: list[Mistake], topic: str, remembered: Remembered) -> list[str]:
    """Choose a set of mistakes: new ones, then missed, then solved, each the longest ago first."""
    tried = {name: age for age, name in enumerate([*remembered.missed, *remembered.solved])}
    names = [each.name for each in mistakes if topic in (EVERY_MISTAKE, each.decision.mistake)]
    return sorted(names, key=lambda name: tried.get(name, -1))[:IN_A_SET]


class Steps:
    """These are the steps of the whole plan for today's table, each with its numbered puzzles."""

    def __init__(self, running: Coach) -> None:
        self._running, self.tutor = running, running.tutor(stage=WHOLE_PLAN)
        plan = f"{running.answers.folder_of(running.table).name} {self.tutor.strategy}"
        self.prefix = f"{hashlib.sha256(plan.encode()).hexdigest()[:8]}/"

    def numbered(self, number: str) -> TutoredStep | None:
        return next((step for step in self.tutor.steps if str(step.number) == number), None)

    def name(self, step: TutoredStep, number: int) -> str:
        return f"{self.prefix}{step.number}/{number}"

    def numbers_among(self, names: tuple[str, ...], step: TutoredStep) -> list[int]:
        """List the numbers of those puzzles that are this step's."""
        tails = (name.removeprefix(f"{self.prefix}{step.number}/") for name in names)
        return [int(tail) for tail in tails if tail.isdecimal() and len(tail) < 6]

    def drill(self, step: TutoredStep, number: int) -> Drill | None:
        """Return a step's puzzle, which is kept for a while, since the search is slow."""
        name, found = self.name(step, number), self._running.drills
        drill = found.get(name)
        if not drill and name not in found:
            drill = drill_for(self.tutor, step, number) if 1 <= number <= MOST_PUZZLES else None
            if len(found) >= DRILLS_KEPT:
                found.clear()
            found[name] = drill
        return drill

    def next_of(self, step: TutoredStep) -> list[str]:
        """Choose a set for a step: new puzzles, and then a few that were missed."""
        remembered = self._running.remembered
        missed = self.numbers_among(remembered.missed, step)
        first = max([0, *missed, *self.numbers_among(remembered.solved, step)]) + 1
        again = [number for number in missed[:MOST_MISSED] if self.drill(step, number)]
        new = (n for n in range(first, first + 2 * IN_A_SET) if self.drill(step, n))
        numbers = [*itertools.islice(new, IN_A_SET - len(again)), *again]
        return [self.name(step, number) for number in numbers]


def note_a_try(running: Coach, name: str, is_right: bool, is_in_the_set: bool) -> None:
    """Remember how a puzzle went. In a set only the first try counts, since a verdict tells all."""
    with running.lock:
        old, chosen = running.remembered, running.remembered.puzzle_set
        streak = old.streak
        if is_in_the_set:
            if name in chosen.results or name not in chosen.puzzles:
                return
            chosen = replace(chosen, results=chosen.results | {name: is_right})
            streak = streak + 1 if is_right else 0
        solved, missed = ([n for n in names if n != name] for names in (old.solved, old.missed))
        (solved if is_right or name in old.solved else missed).append(name)
        running.remember(
            solved=tuple(solved),
            missed=tuple(missed),
            puzzle_set=chosen,
            streak=streak,
            best_streak=max(streak, old.best_streak),
        )


def leave_out(running: Coach, names: list[str]) -> None:
    """Take puzzles out of the set, once their games or their plan are gone."""
    with running.lock:
        chosen = running.remembered.puzzle_set
        puzzles = tuple(each for each in chosen.puzzles if each not in names)
        results = {each: result for each, result in chosen.results.items() if each not in names}
        running.remember(puzzle_set=PuzzleSet(chosen.topic, puzzles, results))
