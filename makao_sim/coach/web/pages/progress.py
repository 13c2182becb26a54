"""This module serves the screen Progress: games won and mistakes a game, beside two yardsticks."""

import statistics
from typing import NamedTuple

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from makao_sim.coach.coach import coach
from makao_sim.coach.practice import Reviewed, Steps, by_kind, mistakes_in, reviewed_games
from makao_sim.coach.table import OPPONENTS, WHOLE_PLAN
from makao_sim.coach.tutor import Tutor
from makao_sim.coach.yardsticks import GAMES, games_reviewed
from makao_sim.sim.lineup import CASUAL, quoted_command
from makao_sim.sim.stats.estimates import rate_of
from makao_sim.studies.coaching.progress import mistakes_a_game

pages = Blueprint("progress", __name__)
Bars = dict[str, float | None]  # A figure is None while it is being worked out.


class Level(NamedTuple):
    """This sums up the games against one level of opponents. The person's bar is the first."""

    name: str
    games: int
    won: int
    wins: Bars
    mistakes: Bars
    reviewed: int  # It counts the games behind each yardstick's mistakes.

    @property
    def may_be_luck(self) -> bool:
        """Say whether the person's wins are too few to be told from some yardstick's."""
        own = rate_of(self.won / self.games, self.games)
        return any(own.low <= each <= own.high for each in [*self.wins.values()][1:] if each)


def _counts(games: Reviewed) -> dict[int, int]:
    """Count the mistakes of each game that has been reviewed, by its number."""
    return {g.number: sum(d.is_costly for d in review.decisions) for g, review in games if review}


def _levels(games: Reviewed, tutor: Tutor) -> list[Level]:
    """Sum up the games by level, the latest first. People at a real table have no yardstick."""
    players, yardsticks = {"A casual player": CASUAL}, coach().yardsticks
    if tutor.plan:
        players["Your plan" if tutor.stage == WHOLE_PLAN else "The short plan"] = tutor.strategy
    strategies, levels = {str(level): name for level, name in OPPONENTS.items()}, []
    for name in dict.fromkeys(game.opponents for game, _ in reversed(games)):
        own = [pair for pair in games if pair[0].opponents == name]
        won, counts = sum(game.place == 1 for game, _ in own), _counts(own).values()
        wins: Bars = {"You": won / len(own)}
        mistakes: Bars = {"You": statistics.fmean(counts) if counts else None}
        if others := strategies.get(name):
            wins |= {who: yardsticks.wins(each, others, tutor) for who, each in players.items()}
        reviewed = games_reviewed(others, tutor.table.goal) if others else 0
        levels.append(Level(name, len(own), won, wins, mistakes, reviewed))
    for level in levels:  # Mistakes take longer, so they are asked for after all the wins.
        for who, each in players.items() if level.reviewed else ():
            level.mistakes[who] = yardsticks.mistakes(each, strategies[level.name], tutor)
    return levels


@pages.get("/progress")
def show() -> ResponseReturnValue:
    """Show all that is known so far of the person's games, mistakes and puzzles."""
    games, tutor, steps = reviewed_games(coach()), coach().tutor(), Steps(coach())
    counts, levels, solved = _counts(games), _levels(games, tutor), coach().remembered.solved
    files = [str(game.path) for game, _ in games]
    options = [word for name, value in tutor.options.items() for word in (f"--{name}", str(value))]
    figures = [
        each for level in levels for each in (*level.wins.values(), *level.mistakes.values())
    ]
    return render_template(
        "progress.html",
        games=games,
        levels=levels,
        played=GAMES,
        is_measuring=None in figures,
        counts=counts,
        trend=mistakes_a_game([*counts.values()]) if counts else [],
        kinds=by_kind(mistakes_in(games), solved),
        steps_solved=sum(name.startswith(steps.prefix) for name in solved),
        command=quoted_command("review", files, options),
        tutor=tutor,
    )
