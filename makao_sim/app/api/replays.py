"""A game that was played again, to read and to look into."""

from typing import Any

import msgspec
import numpy as np

from makao_sim.app.game import Game
from makao_sim.common.errors import InputError, StrategyError
from makao_sim.native.records import copy_record
from makao_sim.play.records import Replay
from makao_sim.report.notebook import replay_html
from makao_sim.report.words.narration import narrate


class ReplayedGame:
    """If a strategy failed, it ends there, and `fault` is the error."""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self.fault: StrategyError | None = replay.fault

    def to_dict(self) -> dict[str, Any]:
        """The game record, as `makao-sim replay --json` prints it."""
        return dict(msgspec.to_builtins(self._replay.record))

    def position(self, step: int) -> Game:
        """The game before that move, counted from 0. With -1, as it stood at the end."""
        states = self._replay.states.view(np.recarray)
        if not hasattr(step, "__index__") or not -len(states) <= step < len(states):
            raise InputError(f"This game has the steps 0 to {len(states) - 1}, not {step!r}.")
        return Game._of(copy_record(states[step]), self._replay.record.rules)

    def __repr__(self) -> str:
        return "\n".join([*narrate(self._replay), *map(str, filter(None, [self.fault]))]).rstrip()

    def _repr_html_(self) -> str:
        return replay_html(self._replay)
