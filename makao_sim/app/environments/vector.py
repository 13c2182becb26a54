"""Many tables as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ClosedEnvironmentError, ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from makao_sim.app.environments import spaces
from makao_sim.app.environments.episodes import (
    RESTART,
    WAIT,
    first_illegal,
)
from makao_sim.app.environments.tables import Tables, bytes_a_table
from makao_sim.common.errors import InputError
from makao_sim.common.memory import free_bytes, refuse_unless_it_fits
from makao_sim.common.seeds import MAX_SEED, resolve_seed
from makao_sim.game.moves import move_names
from makao_sim.game.observation import ACTIONS, OBSERVATION_SIZE
from makao_sim.game.rules.reading import RulesSource
from makao_sim.game.rules.ruleset import check_player_count
from makao_sim.game.state import NOBODY
from makao_sim.play.lineup import new_line_up
from makao_sim.players.contract import Named

SPACE_COPIES = 6  # of an observation: four in its space, and those of two steps

Observations = dict[str, NDArray[np.int8]]
Flags = NDArray[np.bool_]


class MakaoVectorEnv(VectorEnv[Observations, Any, Any]):
    """docs/reference/environments.md describes it."""

    def __init__(
        self,
        count: int,
        players: int,
        opponents: Sequence[Named],
        rules: RulesSource,
        jobs: int | None,
    ) -> None:
        self.closed = True  # until it is whole, as Gymnasium 1.1 closes even one that was refused
        if not hasattr(count, "__index__") or not 1 <= count <= MAX_SEED:
            raise InputError(f"The number of tables is a whole number from 1, not {count!r}.")
        check_player_count(players)
        if not opponents:
            raise InputError('Name an opponent, such as "random".')
        if len(opponents) >= players:
            raise InputError(
                f"{len(opponents)} opponents and the learner are more than {players} players."
            )
        line_up = new_line_up([opponents[-1], *opponents], players, 0, rules)
        each = bytes_a_table(players) + SPACE_COPIES * (OBSERVATION_SIZE + len(ACTIONS))
        refuse_unless_it_fits(f"{count:,} tables", count * each, free_bytes(), "Ask for fewer.")
        self.num_envs, self.metadata = int(count), {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = spaces.observation_space()
        self.single_action_space = spaces.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._info_keys = [
            "place",
            "unfinished",
            *(["points"] if line_up.rules.card_points else []),
        ]
        self._tables = Tables(line_up, self.num_envs, jobs)
        self._masks = np.zeros((self.num_envs, len(ACTIONS)), np.int8)
        self._seed(resolve_seed(None), np.ones(count, np.bool_))
        self._is_under_way = self.closed = False

    def _seed(self, seed: Any, chosen: Flags) -> None:
        """As Gymnasium's own vector environments do, table I takes `seed + I`."""
        if seed is None:
            return
        if isinstance(seed, Sequence) or np.ndim(seed):
            if len(seed) != self.num_envs:
                raise InputError(f"Give one seed, or one for each of the {self.num_envs:,} tables.")
            seeds = np.array([0 if each is None else resolve_seed(each) for each in seed])
            chosen = chosen & [each is not None for each in seed]
        else:
            seeds = (resolve_seed(seed) + np.arange(self.num_envs)) & MAX_SEED
            super().reset(seed=int(seed))
        episodes = self._tables.episodes
        episodes["seed"][chosen], episodes["deal"][chosen] = seeds[chosen], -1

    def _advance(self, actions: NDArray[np.int64]) -> tuple[Observations, Any]:
        self._is_under_way = False  # and so it stays if this fails half way
        stepped = self._tables.step(actions)
        self._is_under_way, self._masks = True, stepped.masks
        return {"observation": stepped.observations, "action_mask": stepped.masks}, stepped.outcomes

    def action_masks(self) -> Flags:
        return self._masks.view(np.bool_)

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._masks, "_action_mask": np.ones(self.num_envs, np.bool_)}

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observations, dict[str, Any]]:
        """Without a seed, each table goes on to its next deal."""
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise InputError(
                f"reset_mask takes True or False for each of the {self.num_envs:,} tables."
            )
        if not (chosen.all() or self._is_under_way):
            raise ResetNeeded("Reset all the tables before resetting some.")
        if self.closed:
            raise ClosedEnvironmentError("The environment is closed.")
        self._tables.settle()
        self._seed(seed, chosen)
        return self._advance(np.where(chosen, RESTART, WAIT))[0], self._info()

    def _checked(self, given: Any) -> NDArray[np.int64]:
        actions = np.asarray(given)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise InputError(
                f"Give one whole number, its action, for each of the {self.num_envs:,} tables."
            )
        actions = actions.astype(np.int64)
        if (index := first_illegal(self._tables.episodes, actions)) == NOBODY:
            return actions
        episode, action = self._tables.episodes[index], actions[index]
        if not 0 <= action < len(ACTIONS):
            raise InputError(f"An action is a number from 0 to {len(ACTIONS) - 1}, not {action}.")
        legal = move_names(episode.playable, episode.actions, episode.cheats, episode.owed)
        raise InputError(
            f"Action {action}, {ACTIONS[action]}, is not in the action_mask of table {index}, "
            f"which allows: {' '.join(legal)}. No table has moved."
        )

    def step(
        self, actions: Any
    ) -> tuple[Observations, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        if not self._is_under_way:
            raise ResetNeeded("Call reset before the first step, and after one that failed.")
        seen, outcomes = self._advance(self._checked(actions))
        has_ended, infos = outcomes["place"] > 0, self._info()
        for key in self._info_keys:
            infos |= {key: outcomes[key].copy(), f"_{key}": has_ended.copy()}
        # The turn limit is a rule that names a winner, so nothing is ever truncated.
        return seen, outcomes["reward"].copy(), has_ended, np.zeros_like(has_ended), infos

    def close_extras(self, **options: Any) -> None:
        self._is_under_way = False
        self._tables.close()
