"""One table of strategies: its figures, its games as rows, and any one game."""

from collections.abc import Iterable
from typing import Any, overload

import numpy as np
import pandas as pd

from makao_sim.app.api.replays import ReplayedGame
from makao_sim.app.api.request import Changes, Place, Request, Strategies, several
from makao_sim.app.api.results import Comparison
from makao_sim.app.runner.logs import log_frame
from makao_sim.common.errors import InputError
from makao_sim.game import cards
from makao_sim.game.rules.reading import RulesSource
from makao_sim.game.rules.settings import DEFAULT_PRESET
from makao_sim.play.execution.budget import Games, new_budget
from makao_sim.play.lineup import LineUp, new_line_up
from makao_sim.play.measurements.logs import GameLog, Log, MoveLog
from makao_sim.play.records import Replayer
from makao_sim.players.compatibility import unrepeatable
from makao_sim.tasks.run.task import RunTask


def _line_up(request: Request) -> LineUp:
    strategies, players = several(request.given["strategies"]), request.given["players"]
    line_up = new_line_up(strategies, players, request.seed, request.rules())
    request.feedback.warn(*line_up.warnings(), *unrepeatable(line_up.entries))
    return line_up


def compare(
    strategies: Strategies = (),
    *,
    players: int | None = None,
    games: Games = None,
    precision: float | None = None,
    seed: int | None = None,
    rules: RulesSource = DEFAULT_PRESET,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
    client: Any = None,
) -> Comparison:
    """Play one table, as `makao-sim run` does. Strategies are names, or marked functions.

    `client` is another name for `scheduler`: a Dask client, cluster or address to play on.
    """
    request = Request(compare, locals())
    budget, line_up = new_budget(games, precision), _line_up(request)
    comparison = request.answer(RunTask(line_up, budget), Comparison)
    comparison._replayer = Replayer(line_up)
    return comparison


def replay(
    strategies: Strategies = (),
    *,
    game: int = 0,
    twin: int | None = None,
    players: int | None = None,
    seed: int | None = None,
    rules: RulesSource = DEFAULT_PRESET,
    set: Changes = (),
) -> ReplayedGame:
    """One game of the `compare` that has the same strategies, players, rules and seed."""
    request = Request(replay, locals())
    with request.feedback.playing():
        return ReplayedGame(Replayer(_line_up(request)).replay(game, twin))


def _log(kind: type[Log], request: Request) -> pd.DataFrame:
    budget = new_budget(request.given["games"])
    return log_frame(kind(_line_up(request)), budget, request.options, request.feedback)


def game_log(
    strategies: Strategies = (),
    *,
    games: Games,
    players: int | None = None,
    seed: int | None = None,
    rules: RulesSource = DEFAULT_PRESET,
    set: Changes = (),
    jobs: int | None = None,
    scheduler: Any = None,
) -> pd.DataFrame:
    """A row for each seat of each game that `compare` plays with these arguments."""
    return _log(GameLog, Request(game_log, locals()))


def move_log(
    strategies: Strategies = (),
    *,
    games: Games,
    players: int | None = None,
    seed: int | None = None,
    rules: RulesSource = DEFAULT_PRESET,
    set: Changes = (),
    jobs: int | None = None,
    scheduler: Any = None,
) -> pd.DataFrame:
    """A row for each move of the games that `compare` plays with these arguments."""
    return _log(MoveLog, Request(move_log, locals()))


@overload
def card_names(sets: int) -> str: ...
@overload
def card_names(sets: Iterable[int]) -> "pd.Series[str]": ...
def card_names(sets: Any) -> Any:
    """A set of cards as text, such as "7S 8S AH"; or each set of a log's column."""
    if np.ndim(sets) == 1:
        column = pd.Series(sets)
        # Not `map`, which takes a column with gaps through floats.
        codes, distinct = column.factorize()
        names = np.array([*map(card_names, distinct), None], object)
        return pd.Series(names[codes], column.index, name=column.name)
    if not isinstance(sets, int | np.integer) or not 0 <= sets <= cards.ALL_CARDS:
        fix = ' As a float it has lost cards: before a merge or shift, use .astype("Int64").'
        rounded = fix * isinstance(sets, float)
        raise InputError(f"{sets!r} is not a set of cards, nor a column of them.{rounded}")
    return " ".join(cards.card_names(int(sets)))
