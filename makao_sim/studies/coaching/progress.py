"""This module sums up and shows reviewed games: what a decision gives up, and the usual
mistakes."""

import math
import statistics
from collections.abc import Sequence
from pathlib import PurePath

import msgspec

from makao_sim.common.words import capitalised, counted, plain_number, uncapitalised
from makao_sim.report.cells import Cell, cells, texts
from makao_sim.report.charts import GroupedBars
from makao_sim.report.document import Section
from makao_sim.report.phrases import UNITS
from makao_sim.report.result import Count, Positive
from makao_sim.sim.stats.estimates import UNSEEN_GAMES, Estimate, Pooled, difference, margin
from makao_sim.studies.coaching.decisions import NO_LOSS, Decision, MistakeKind

FEWEST_FOR_A_TREND = 4  # It counts games.
USUAL_MISTAKE = 0.1  # It is a share of a win.
MOST_BARS = 30
MISTAKES: dict[MistakeKind, str] = {
    "missed-going-out": "Not going out when you could",
    "last-card": "Going out on the wrong card",
    "went-out-too-soon": "Going out when waiting was better",
    "call": "Calling a bluff, or not calling it",
    "passed": "Drawing or taking when laying was better",
    "did-not-pass": "Laying when drawing or taking was better",
    "naming": "Naming the wrong rank or suit",
    "spent-a-wild-card": "Spending a wild card too soon",
    "kept-a-wild-card": "Keeping a wild card too long",
    "stopped-early": "Stopping a run too early",
    "laid-too-many": "Laying too many cards at once",
    "missed-an-attack": "Missing an attack",
    "attacked": "Attacking too soon",
    "card": "Choosing the wrong card",
}


class GameJudged(msgspec.Struct, frozen=True):
    """This sums up the decisions of one game."""

    file: str
    decisions: Count
    mistakes: Count
    loss: Estimate | None  # The mean for a decision, where there are two or more.


class Mistakes(msgspec.Struct, frozen=True):
    """This sums up the mistakes of one kind."""

    kind: MistakeKind
    times: Positive
    loss: float  # Their total.


class Progress(msgspec.Struct, frozen=True):
    """Progress sums up a player's decisions over one game or several."""

    games: list[GameJudged]
    loss: Estimate | None  # The mean loss of a decision.
    change: Estimate | None  # The change in it, from the first half of the games to the second.
    mistakes: list[Mistakes]  # The kinds of mistake, the most frequent first.


def _mean_loss(games: Sequence[Sequence[Decision]], unit: float) -> Pooled | None:
    """Return the mean loss of a decision with its error, or None if there are fewer than two.

    Most decisions cost nothing and a few cost much, so one game often shows too little spread. It
    is enlarged as if there had been a few more mistakes of the usual size.
    """
    losses = [each.loss.value for game in games for each in game]
    if len(losses) < 2:
        return None
    unseen = UNSEEN_GAMES * (USUAL_MISTAKE * unit) ** 2 / (len(losses) - 1)
    error = math.sqrt((statistics.variance(losses) + unseen) / len(losses))
    return Pooled(len(losses), statistics.fmean(losses), error)


def _loss(games: Sequence[Sequence[Decision]], unit: float) -> Estimate | None:
    """Estimate the mean loss of a decision. No turn beats the best, so it is never below zero."""
    if not (sample := _mean_loss(games, unit)):
        return None
    loss = difference(sample, math.inf)
    return Estimate(*(max(each, 0.0) for each in (loss.value, loss.low, loss.high)))


def _change(games: Sequence[Sequence[Decision]], unit: float) -> Estimate | None:
    """Estimate how the mean loss moved from the earlier half of the games to the later."""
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
    for each in (each for game in games for each in game):
        if each.mistake:
            losses.setdefault(each.mistake, []).append(each.loss.value)
    mistakes = [Mistakes(kind, len(costs), sum(costs)) for kind, costs in losses.items()]
    return Progress(
        [
            GameJudged(file, len(game), sum(e.is_costly for e in game), _loss([game], unit))
            for file, game in zip(files, games, strict=True)
        ],
        _loss(games, unit),
        _change(games, unit),
        sorted(mistakes, key=lambda each: (-each.times, -each.loss)),
    )


def verb_for(goal: str) -> str:
    """Return the verb for a loss under this goal: wins and matches are given up, the rest added."""
    return "gave up" if goal in ("win", "match") else "added"


def _trend(progress: Progress, goal: str) -> str:
    """Say in a sentence whether the loss is falling."""
    if not (change := progress.change):
        return f"It takes {FEWEST_FOR_A_TREND} games to tell whether that is falling."
    if change.low <= 0 <= change.high:
        return "There is no clear change from the earlier games to the later ones."
    way = "less" if change.high < 0 else "more"
    return f"In the later half of the games it is {UNITS[goal].amount(change.value)} {way}."


def progress_in_words(progress: Progress, goal: str) -> list[str]:
    """Word the mean loss, its trend and the most frequent mistake, in a sentence each."""
    unit, games = UNITS[goal], counted(len(progress.games), "game")
    if not progress.loss:
        return [f"There were too few choices in {games} to give an average."]
    [loss] = cells([progress.loss], unit.scale)
    most = "No choice was clearly a mistake."
    if progress.mistakes:
        first = progress.mistakes[0]
        kind = uncapitalised(MISTAKES[first.kind])
        times = {1: "once", 2: "twice"}.get(first.times, f"{first.times} times")
        most = f"The most frequent mistake was {kind}: {times}."
    amount = f"{loss.text} {unit.per} on average ({loss.interval})"
    average = f"Over {games}, each decision {verb_for(goal)} {amount}."
    return [average, _trend(progress, goal), most]


def mistakes_a_game(counts: Sequence[int]) -> list[str]:
    """Word the mistakes of some games, the oldest first, and whether they are getting fewer."""

    def mean(games: Sequence[int]) -> str:
        return plain_number(round(statistics.fmean(games), 1))

    def made(games: Sequence[int]) -> str:
        return f"You made {mean(games)} mistake{'' if mean(games) == '1' else 's'}"

    if len(counts) < FEWEST_FOR_A_TREND:
        wait = f"It takes {FEWEST_FOR_A_TREND} games to see a trend."
        return [f"{made(counts)} {'a' if counts[1:] else 'in your first'} game.", wait]
    earlier, later = counts[: len(counts) // 2], counts[len(counts) // 2 :]
    lately = f"{made(later)} a game in your last {len(later)} games"
    if mean(earlier) == mean(later):
        return [f"{lately}, the same as before."]
    change = statistics.fmean(later) - statistics.fmean(earlier)
    # A few counts can be alike by chance, so their spread is taken as at least a Poisson count's.
    spreads = (max(statistics.variance(g), statistics.fmean(g)) / len(g) for g in (earlier, later))
    is_clear = abs(change) > margin(Pooled(len(counts) - 1, change, math.sqrt(sum(spreads))))
    return [
        f"{lately}, {'down' if change < 0 else 'up'} from {mean(earlier)}.",
        "That is more than luck would explain." if is_clear else "That could still be luck.",
    ]


def mistakes_section(progress: Progress, goal: str) -> Section:
    """Make the table of the kinds of mistake, with how often and how dear each was."""
    unit, rows = UNITS[goal], progress.mistakes
    columns = {
        "Mistake": texts(MISTAKES[each.kind] for each in rows),
        "Times": texts(str(each.times) for each in rows),
        "Cost each time": texts(unit.amount(each.loss / each.times) for each in rows),
    }
    lead = f"The choices that clearly cost something, by kind. Costs are in {unit.per}."
    return Section("mistakes", "Kinds of mistake", lead, columns)


def game_names(progress: Progress) -> list[str]:
    """Label each game by a number and its file, since several folders may use one name."""
    return [f"{n}: {PurePath(each.file).stem}" for n, each in enumerate(progress.games, 1)]


def games_section(progress: Progress, goal: str) -> Section:
    """Make the table and the chart of what a decision gave up in each game."""
    unit, games, names = UNITS[goal], progress.games, game_names(progress)
    losses = [each.loss or NO_LOSS for each in games]
    axis = f"{capitalised(unit.per)} that each decision {verb_for(goal)}"
    columns = {
        "Game": texts(names),
        "Decisions": texts(str(each.decisions) for each in games),
        "Mistakes": texts(str(each.mistakes) for each in games),
        "Cost of each": [
            cell if each.loss else Cell("too few")
            for each, cell in zip(games, cells(losses, unit.scale), strict=True)
        ],
    }
    bars = {"": [*map(unit.scaled, losses[-MOST_BARS:])]}
    chart = GroupedBars("Game by game", axis, names[-MOST_BARS:], bars)
    return Section("games", "Game by game", f"{axis}, on average. Less is better.", columns, chart)
