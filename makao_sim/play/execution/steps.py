"""Work that reads from top to bottom, although its games are played in rounds.

A generator of `Steps` yields the parts that it needs, is sent their tallies, and returns its
answer. It plays nothing itself, so threads, clusters and checkpoints are no concern of its own.
"""

import functools
from collections.abc import Generator, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

from makao_sim.play.execution.executor import Executor
from makao_sim.play.execution.measurement import T
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.execution.workers import interruptibly

Answer = TypeVar("Answer")
Other = TypeVar("Other")
Steps: TypeAlias = Generator[Sequence[Part[Any]], Tallies, Answer]


class _Done(NamedTuple):
    answer: Any


def _advance(steps: Steps[Any], tallies: Any) -> Sequence[Part[Any]] | _Done:
    """`tallies` is None at the start."""
    try:
        return steps.send(tallies)
    except StopIteration as end:
        return _Done(end.value)


def played(parts: Sequence[Part[T]]) -> Steps[list[T]]:
    tallies = yield parts
    return [tallies[part] for part in parts]


def together(several: Iterable[Steps[Answer]]) -> Steps[list[Answer]]:
    """The answer of each. They share their rounds, which keeps the workers busy."""
    waiting, tallies = dict(enumerate(several)), None
    answers: dict[int, Answer] = {}
    while waiting:
        parts: list[Part[Any]] = []
        for index, steps in [*waiting.items()]:
            if isinstance(wanted := _advance(steps, tallies), _Done):
                answers[index] = wanted.answer
                del waiting[index]
            else:
                parts += wanted
        if waiting:
            tallies = yield parts
    return [answers[index] for index in sorted(answers)]


def both(first: Steps[Answer], second: Steps[Other]) -> Steps[tuple[Answer, Other]]:
    """`together`, for two whose answers differ in type."""
    pair: list[Steps[Any]] = [first, second]
    one, other = yield from together(pair)
    return one, other


def with_cut_offs_shared(steps: Steps[Answer], known: Tallies) -> Steps[Answer]:
    """Work out the answer with the games that were cut off shared equally. Parts that are `known`
    are not played again, and searches go as before, since they report no cut-offs."""
    tallies = None
    while not isinstance(wanted := _advance(steps, tallies), _Done):
        if new := [part for part in wanted if part not in known]:
            known = yield new
        tallies = Tallies((part, known[part]) for part in wanted).shared()
    answer: Answer = wanted.answer
    return answer


def play_out(steps: Steps[Answer], executor: Executor) -> Answer:
    tallies = None
    # A step may compile, and would then hold up a Ctrl-C on this thread.
    while not isinstance(
        wanted := interruptibly(functools.partial(_advance, steps, tallies)), _Done
    ):
        executor.play(wanted)
        tallies = executor.tallies
    answer: Answer = wanted.answer
    return answer
