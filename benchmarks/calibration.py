"""Plays real duels, to set the chance that `review` gives at each choice beside the outcome."""

import dataclasses
import itertools
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from makao_sim.engine.determinization import seat_view
from makao_sim.sim.hand_fitting import hand_models
from makao_sim.sim.lineup import new_line_up
from makao_sim.sim.measurements.rollouts import CAREFUL_PERSON, NEXT_OUT, SURE, Rollouts
from makao_sim.sim.records import Replayer, retraced
from makao_sim.sim.stats.estimates import Z
from makao_sim.studies.review import choices_of

SEED = 1
PLAN = (
    "casual+finish=2@hand:1-6+hoard-last=A@next:3-up+draw@demand@stuck@singles:2-up@hand:1-12"
    "+one-at-a-time@hand:1-12+attack=3+keep=A+singles-first+whole-group+keep=J"
)


class Opponent(NamedTuple):
    label: str
    strategy: str
    games: int
    worlds: int
    most_overall: float  # points between said and came true
    most_in_a_part: float | None


OPPONENTS = (
    Opponent("tidy", "tidy", 8000, 200, 3, 6),
    Opponent("random", "random", 8000, 200, 3, 6),
    Opponent("a plan of nine steps", PLAN, 8000, 200, 3, 6),
    Opponent("master", "master", 1500, 20, 5, None),
)


class Forecast(NamedTuple):
    game: int
    chance: float
    came_true: bool
    is_under_a_demand: bool


class Comparison(NamedTuple):
    """What was said and what came true over some decisions, in points."""

    decisions: int
    said: float
    came_true: float
    margin: float  # of their difference at 95%, with the game as the observation

    @property
    def gap(self) -> float:
        return abs(self.said - self.came_true)


def forecasts(opponent: str, games: int, worlds: int, rules: str = "bulgarian") -> list[Forecast]:
    """Play `tidy` against an opponent, and give a forecast for each of its choices.

    Going out is left out, since it is sure to come true. The other turns that `review` tries are
    not played, since they have no part in this figure.
    """
    line_up = new_line_up([CAREFUL_PERSON, f"{opponent} as the opponent"], 2, SEED, rules)
    replayer, models = Replayer(line_up), hand_models(line_up)

    def of_a_game(game: int) -> list[Forecast]:
        record = replayer.replay(game).record
        seat, replay = record.strategies.index(CAREFUL_PERSON), retraced(record)
        has_won = record.places[seat] == 1 and record.places.count(1) == 1
        seeded, found = dataclasses.replace(line_up, seed=game), []
        for step, _, turn in choices_of(replay, seat):
            if not turn.goes_out:
                view = seat_view(replay.states.view(np.recarray)[step])
                played = Rollouts(seeded, view, models, [turn], step * worlds).prepare()(0, worlds)
                chance = played.sums[NEXT_OUT, 0] / (SURE * worlds)
                is_demanded = bool(view.table.demand and not view.table.run_length)
                found.append(Forecast(game, chance, has_won, is_demanded))
        return found

    with ThreadPoolExecutor(2) as threads:
        return [each for own in threads.map(of_a_game, range(games)) for each in own]


def compared(some: list[Forecast]) -> Comparison:
    games, said, came_true, _ = np.array(some).T
    errors = said - came_true
    by_game = np.bincount(games.astype(int), errors - errors.mean())
    margin = Z * np.sqrt(np.sum(by_game**2)) / len(some)
    return Comparison(len(some), 100 * said.mean(), 100 * came_true.mean(), 100 * margin)


def in_bands(some: list[Forecast], bands: int) -> dict[str, Comparison]:
    """Compare the forecasts in each of so many equal parts of the range from 0 to 100%."""

    def band(each: Forecast) -> int:
        return min(int(each.chance * bands), bands - 1)

    return {
        f"chances of {100 * low // bands} to {100 * (low + 1) // bands}%": compared([*own])
        for low, own in itertools.groupby(sorted(some, key=band), band)
    }


def parts_of(some: list[Forecast]) -> dict[str, Comparison]:
    """Compare each quarter of the range, and the choices that face a demand."""
    demanded = [each for each in some if each.is_under_a_demand]
    return in_bands(some, 4) | {"under a demand": compared(demanded)}


def draw(found: dict[Opponent, list[Forecast]], path: Path) -> None:
    figure = Figure(figsize=(8, 7.6), layout="constrained")
    figure.suptitle("Does a chance come true? Duels of tidy under the default rules")
    panels = figure.subplots(2, 2, sharex=True, sharey=True)
    for axes, (opponent, some) in zip(panels.flat, found.items(), strict=True):
        points = [each for each in in_bands(some, 10).values() if each.decisions >= 50]
        _, said, came_true, margins = zip(*points, strict=True)
        axes.axline((0, 0), slope=1, color="0.6", linestyle="--", label="Exactly as said")
        axes.errorbar(said, came_true, margins, fmt="o", label="Measured, with its 95% interval")
        axes.set(xlim=(0, 100), ylim=(0, 100))
        axes.set_title(f"Against {opponent.label}: {opponent.games:,} games", size=11)
    figure.supxlabel("Chance of winning that review gave, %", size=11)
    figure.supylabel("Games then won, %", size=11)
    panels.flat[0].legend(frameon=False)
    figure.savefig(path, dpi=100)
