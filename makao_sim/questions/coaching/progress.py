"""Over one game or several: what a decision gives up, and which mistakes come most often."""

import math
import statistics
from collections.abc import Sequence

import msgspec

from makao_sim.play.stats.estimates import UNSEEN_GAMES, Estimate, Pooled, difference
from makao_sim.questions.coaching.decisions import Decision, MistakeKind
from makao_sim.questions.core.result import Count, Positive

FEWEST_FOR_A_TREND = 4  # games
USUAL_MISTAKE = 0.1  # of a win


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


def _mean_loss(games: Sequence[Sequence[Decision]], unit: float) -> Pooled | None:
    """Take each decision as one trial.

    Most decisions cost nothing and a few cost much, so one game often shows too little spread. It
    is enlarged as if there had been a few more mistakes of the usual size.
    """
    losses = [each.loss.value for own in games for each in own]
    if len(losses) < 2:
        return None
    unseen = UNSEEN_GAMES * (USUAL_MISTAKE * unit) ** 2 / (len(losses) - 1)
    error = math.sqrt((statistics.variance(losses) + unseen) / len(losses))
    return Pooled(len(losses), statistics.fmean(losses), error)


def _loss(games: Sequence[Sequence[Decision]], unit: float) -> Estimate | None:
    """No turn beats the best one, so a figure that chance puts below zero is raised to it."""
    if not (sample := _mean_loss(games, unit)):
        return None
    loss = difference(sample, math.inf)
    return Estimate(*(max(each, 0.0) for each in (loss.value, loss.low, loss.high)))


def _change(games: Sequence[Sequence[Decision]], unit: float) -> Estimate | None:
    half = len(games) // 2
    earlier, later = _mean_loss(games[:half], unit), _mean_loss(games[half:], unit)
    if len(games) < FEWEST_FOR_A_TREND or not (earlier and later):
        return None
    error = math.hypot(earlier.standard_error, later.standard_error)
    change = Pooled(min(earlier.deals, later.deals), later.mean - earlier.mean, error)
    return difference(change, math.inf)


def progress_over(
    files: Sequence[str], games: Sequence[Sequence[Decision]], unit: float = 1
) -> Progress:
    """Sum up each game's decisions, the oldest game first. `unit` is from `unit_of_loss`."""
    losses: dict[MistakeKind, list[float]] = {}
    for each in (each for own in games for each in own):
        if each.mistake:
            losses.setdefault(each.mistake, []).append(each.loss.value)
    mistakes = [Mistakes(kind, len(own), sum(own)) for kind, own in losses.items()]
    return Progress(
        [
            GameJudged(file, len(own), sum(e.is_costly for e in own), _loss([own], unit))
            for file, own in zip(files, games, strict=True)
        ],
        _loss(games, unit),
        _change(games, unit),
        sorted(mistakes, key=lambda each: (-each.times, -each.loss)),
    )
