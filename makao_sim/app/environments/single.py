"""One table as a plain Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from makao_sim.app.environments.vector import Flags, MakaoVectorEnv, Observations


def _only_row(batch: dict[str, Any]) -> dict[str, Any]:
    """Gymnasium's key `_x` says which rows have an `x`."""
    present = (key for key in batch if key[0] != "_" and batch.get(f"_{key}", [True])[0])
    return {key: batch[key][0] for key in present}


class MakaoSingleEnv(gymnasium.Env[Observations, Any]):
    """docs/reference/environments.md describes it."""

    def __init__(self, table: MakaoVectorEnv) -> None:
        self._table = table
        self.observation_space = table.single_observation_space
        self.action_space = table.single_action_space

    def action_masks(self) -> Flags:
        return self._table.action_masks().reshape(-1)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        seen, info = self._table.reset(seed=seed)
        super().reset(seed=seed)
        return _only_row(seen), _only_row(info)

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        seen, rewards, ended, _, info = self._table.step(np.reshape(action, -1))
        return _only_row(seen), float(rewards[0]), bool(ended[0]), False, _only_row(info)

    def close(self) -> None:
        self._table.close()
