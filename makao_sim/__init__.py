"""Millions of Makao games between pluggable strategies: is holding cards back worth it?

The names in `__all__` are the public API. Everything else may change.
"""

import importlib
from typing import TYPE_CHECKING, Any

from makao_sim.common.errors import InputError, StrategyError
from makao_sim.common.public import PUBLIC_NAMES
from makao_sim.version import __version__

if TYPE_CHECKING:
    from makao_sim.app.api.coaching import advise, review
    from makao_sim.app.api.environments import aec_env, single_env, vector_env
    from makao_sim.app.api.questions import (
        experiment,
        exploit,
        hold,
        sweep,
        tournament,
        train,
        tune,
    )
    from makao_sim.app.api.results import Comparison, Result, load
    from makao_sim.app.api.tables import card_names, compare, game_log, move_log, replay
    from makao_sim.app.game import Game
    from makao_sim.game.cards import cards
    from makao_sim.game.moves import DRAW, STOP, TAKE
    from makao_sim.game.observation import ACTIONS
    from makao_sim.game.state import same_rank, same_suit
    from makao_sim.native.bits import count
    from makao_sim.native.masks import members
    from makao_sim.players.bases import greedy
    from makao_sim.players.toolkit import (
        best,
        can_go_out,
        chance,
        cheat,
        demand,
        is_legal,
        longest_run,
        name_suit,
        next_seat,
        pass_move,
        pick,
        take_only,
        unseen,
    )
    from makao_sim.players.users.compiling import strategy
    from makao_sim.players.users.interpreted import python_strategy

__all__ = [
    "ACTIONS", "DRAW", "STOP", "TAKE", "Comparison", "Game", "InputError", "Result",
    "StrategyError", "__version__", "advise", "aec_env", "best", "can_go_out", "card_names",
    "cards", "chance", "cheat", "compare", "count", "demand", "experiment", "exploit", "game_log",
    "greedy", "hold", "is_legal", "load", "longest_run", "members", "move_log", "name_suit",
    "next_seat", "pass_move", "pick", "python_strategy", "replay", "review", "same_rank",
    "same_suit", "single_env", "strategy", "sweep", "take_only", "tournament", "train", "tune",
    "unseen", "vector_env",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """Each is imported on first use, so that `makao-sim --help` waits for none of them."""
    if name not in PUBLIC_NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{PUBLIC_NAMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
