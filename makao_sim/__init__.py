"""Millions of Makao games between pluggable strategies: is holding cards back worth it?

The names in `__all__` are the public API. Everything else may change.
"""

import importlib
from typing import TYPE_CHECKING, Any

from makao_sim.common.errors import InputError, StrategyError
from makao_sim.common.public import PUBLIC_NAMES
from makao_sim.questions import function_name, kinds
from makao_sim.version import __version__

if TYPE_CHECKING:
    from makao_sim.app.api.environments import aec_env, single_env, vector_env
    from makao_sim.app.api.questions import experiment
    from makao_sim.app.api.results import Comparison, Result, load
    from makao_sim.app.api.tables import card_names, game_log, move_log, replay
    from makao_sim.app.game import Game
    from makao_sim.game.cards import cards
    from makao_sim.game.moves import CALL_BLUFF, DRAW, STOP, TAKE
    from makao_sim.game.observation import ACTIONS
    from makao_sim.game.state import same_rank, same_suit
    from makao_sim.native.bits import count
    from makao_sim.native.masks import members
    from makao_sim.players.bases import (
        attacker,
        card_counter,
        casual,
        chaos,
        greedy,
        neutral,
        reader,
        simple,
        suit_keeper,
        tidy,
    )
    from makao_sim.players.bases import random as random
    from makao_sim.players.toolkit import (
        best,
        can_go_out,
        chance,
        cheat,
        demand,
        held,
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

_QUESTIONS = {function_name(kind): kind for kind in kinds()}

# The base `random` is public too, but `import *` would put it in the place of Python's module.
__all__ = [
    "ACTIONS", "CALL_BLUFF", "DRAW", "STOP", "TAKE", "Comparison", "Game", "InputError", "Result",
    "StrategyError", "__version__", "aec_env", "attacker", "best", "can_go_out", "card_counter",
    "card_names", "cards", "casual", "chance", "chaos", "cheat", "count", "demand", "experiment",
    "game_log", "greedy", "held", "is_legal", "load", "longest_run", "members", "move_log",
    "name_suit", "neutral", "next_seat", "pass_move", "pick", "python_strategy", "reader", "replay",
    "same_rank", "same_suit", "simple", "single_env", "strategy", "suit_keeper", "take_only",
    "tidy", "unseen", "vector_env",
]  # fmt: skip
__all__ += _QUESTIONS


def __getattr__(name: str) -> Any:
    """Each is imported on first use, so that `makao-sim --help` waits for none of them."""
    if name in _QUESTIONS:
        from makao_sim.app.api.questions import function_for

        return function_for(_QUESTIONS[name])
    if name not in PUBLIC_NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{PUBLIC_NAMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
