"""Over one game or several: what a decision gives up, and which mistakes come most often."""

import math
import statistics
from collections.abc import Sequence

import msgspec

from makao_sim.play.stats.estimates import Estimate, Pooled, difference
from makao_sim.questions.coaching.decisions import Decision, MistakeKind
from makao_sim.questions.core.result import Count, Positive

FEWEST_FOR_A_TREND = 4  # games


class GameJudged(msgspec.Struct):
    file: str
    decisions: Count
    mistakes: Count
    loss: Estimate | None  # for each decision, where there are two or more


class Mistakes(msgspec.Struct):
    kind: MistakeKind
    times: Positive
    loss: float  # in all


class Progress(msgspec.Struct):
    games: list[GameJudged]
    loss: Estimate | None
    change: Estimate | None  # in that, from the first half of the games to the second
    mistakes: list[Mistakes]  # the most frequent first


def _mean_loss(games: Sequence[Sequence[Decision]]) -> Pooled | None:
    """Each decision is taken as one trial."""
    losses = [each.loss.value for own in games for each in own]
    if len(losses) < 2:
        return None
    error = statistics.stdev(losses) / math.sqrt(len(losses))
    return Pooled(len(losses), statistics.fmean(losses), error)


def _loss(games: Sequence[Sequence[Decision]]) -> Estimate | None:
    """No turn beats the best one, so a figure that chance puts below zero is raised to it."""
    if not (sample := _mean_loss(games)):
        return None
    loss = difference(sample, math.inf)
    return Estimate(*(max(each, 0.0) for each in (loss.value, loss.low, loss.high)))


def _change(games: Sequence[Sequence[Decision]]) -> Estimate | None:
    earlier, later = _mean_loss(games[: len(games) // 2]), _mean_loss(games[len(games) // 2 :])
    if len(games) < FEWEST_FOR_A_TREND or not (earlier and later):
        return None
    error = math.hypot(earlier.standard_error, later.standard_error)
    change = Pooled(min(earlier.deals, later.deals), later.mean - earlier.mean, error)
    return difference(change, math.inf)


def progress_over(files: Sequence[str], games: Sequence[Sequence[Decision]]) -> Progress:
    """Of each game's decisions, the oldest game first."""
    losses: dict[MistakeKind, list[float]] = {}
    for each in (each for own in games for each in own):
        if each.mistake:
            losses.setdefault(each.mistake, []).append(each.loss.value)
    mistakes = [Mistakes(kind, len(own), sum(own)) for kind, own in losses.items()]
    return Progress(
        [
            GameJudged(file, len(own), sum(e.is_costly for e in own), _loss([own]))
            for file, own in zip(files, games, strict=True)
        ],
        _loss(games),
        _change(games),
        sorted(mistakes, key=lambda each: (-each.times, -each.loss)),
    )
