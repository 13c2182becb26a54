"""Many tables as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from makao_sim.common.errors import InputError
from makao_sim.common.memory import free_bytes, refuse_unless_it_fits
from makao_sim.common.seeds import MAX_SEED, resolve_seed
from makao_sim.engine.observation import ACTIONS, OBSERVATION_SIZE, Observation
from makao_sim.engine.state import NOBODY
from makao_sim.execution.workers import Threads, interruptibly
from makao_sim.learning import spaces
from makao_sim.learning.episodes import (
    RESTART,
    WAIT,
    Episode,
    Mask,
    Outcome,
    SavedTable,
    first_illegal,
    step_tables,
)
from makao_sim.native.records import as_records, copy_record, dtype_of, new_records
from makao_sim.rules.moves import move_names
from makao_sim.rules.reading import RulesSource
from makao_sim.rules.ruleset import check_player_count
from makao_sim.simulation.context import GameContext
from makao_sim.simulation.faults import reporting_faults
from makao_sim.simulation.lineup import new_line_up
from makao_sim.strategies.agent import Agent
from makao_sim.strategies.compatibility import has_python_code
from makao_sim.strategies.contract import Named

# Threads take so many tables at a time, and after so many such blocks Ctrl-C is heard.
BLOCK, BLOCKS = 32, 1024
LAST_FEW = 128
TABLES_A_THREAD = 512  # With fewer, waking it would cost more than it saves.
SPACE_COPIES = 6  # of an observation: four in its space, and those of two steps

Observations = dict[str, NDArray[np.int8]]
Flags = NDArray[np.bool_]


class MakaoVectorEnv(VectorEnv[Observations, Any, Any]):
    """docs/learners.md describes it."""

    def __init__(
        self,
        count: int,
        players: int,
        opponents: Sequence[Named],
        rules: RulesSource,
        jobs: int | None,
    ) -> None:
        if not hasattr(count, "__index__") or not 1 <= count <= MAX_SEED:
            raise InputError(f"The number of tables is a whole number from 1, not {count!r}.")
        check_player_count(players)
        if not 0 < len(opponents) < players:
            raise InputError(
                f"Name 1 to {players - 1} opponents for {players} players, not {len(opponents)}."
            )
        # The learner's own entry never plays.
        self._line_up = line_up = new_line_up([opponents[-1], *opponents], players, 0, rules)
        each = dtype_of(SavedTable).itemsize + (players - 1) * dtype_of(Agent).itemsize
        each += SPACE_COPIES * (OBSERVATION_SIZE + len(ACTIONS))
        refuse_unless_it_fits(f"{count:,} tables", count * each, free_bytes(), "Ask for fewer.")
        self.num_envs, self.metadata = int(count), {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = spaces.observation_space()
        self.single_action_space = spaces.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        is_slow = any(entry.base.is_slow for entry in line_up.entries)
        self._block, self._blocks = (1, 8) if is_slow else (BLOCK, BLOCKS)
        self._workers = Threads(jobs)
        worthwhile = count if is_slow else max(count // TABLES_A_THREAD, 1)
        threads = 1 if has_python_code(line_up.entries) else min(self._workers.threads, worthwhile)
        context = interruptibly(line_up.new_context)
        self._contexts = [copy_record(context) for _ in range(threads)]
        self._episodes: Any = new_records(Episode, count)
        self._tables = new_records(SavedTable, count)
        self._opponents = new_records(Agent, count * (players - 1))
        self._seed(resolve_seed(None), np.ones(count, np.bool_))
        self._is_under_way = False

    def _seed(self, seed: int | Sequence[int | None] | None, chosen: Flags) -> None:
        """As Gymnasium's own vector environments do, table I takes `seed + I`."""
        if seed is None:
            return
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != self.num_envs:
                raise InputError(f"Give one seed, or one for each of the {self.num_envs:,} tables.")
            seeds = np.array([0 if each is None else resolve_seed(each) for each in seed])
            chosen = chosen & [each is not None for each in seed]
        else:
            seeds = resolve_seed(seed) + np.arange(self.num_envs) & MAX_SEED
            super().reset(seed=int(seed))
        self._episodes["seed"][chosen], self._episodes["deal"][chosen] = seeds[chosen], -1

    def _step_some(
        self, context: GameContext, until: int, claimed: NDArray[np.int64], *arrays: Any
    ) -> None:
        """One thread's share. A failure leaves no tables for the others."""
        tables = self._episodes, self._tables, self._opponents
        try:
            with reporting_faults(self._line_up, context, replayable=False):
                while claimed[0] < until:
                    step_tables(
                        context, self._blocks, self._block, until, claimed, *tables, *arrays
                    )
        except BaseException:
            claimed[0] = self.num_envs
            raise

    def _advance(self, actions: NDArray[np.int64]) -> tuple[Observations, Any]:
        count, self._is_under_way = self.num_envs, False
        seen, masks = (
            np.empty((count, OBSERVATION_SIZE), np.int8),
            np.empty((count, len(ACTIONS)), np.int8),
        )
        outcomes = np.zeros(count, dtype_of(Outcome))
        claimed = np.zeros(1, np.int64)
        arrays = claimed, actions, as_records(Observation, seen), as_records(Mask, masks), outcomes
        # The last few are left to this thread, which then need not sleep until the others end.
        (own, *others), until = self._contexts, count - LAST_FEW * (self._block > 1)
        helpers = [
            self._workers.pool.submit(self._step_some, each, until, *arrays) for each in others
        ]
        try:
            self._step_some(own, count, *arrays)
        finally:
            failures = [helper.exception() for helper in helpers]
        for failure in filter(None, failures):
            raise failure
        self._is_under_way = True
        return {"observation": seen, "action_mask": masks}, outcomes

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
        self._seed(seed, chosen)
        restarts = np.where(chosen, RESTART, WAIT)
        return interruptibly(lambda: self._advance(restarts))[0], {}

    def _checked(self, given: Any) -> NDArray[np.int64]:
        actions = np.asarray(given)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise InputError(
                f"Give one whole number, its action, for each of the {self.num_envs:,} tables."
            )
        actions = actions.astype(np.int64)
        if (index := first_illegal(self._episodes, actions)) == NOBODY:
            return actions
        episode, action = self._episodes[index], actions[index]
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
        has_ended, truncated = outcomes["place"] > 0, outcomes["truncated"] > 0
        infos: dict[str, Any] = {}
        for key in ("place", "points") if self._line_up.rules.card_points else ("place",):
            infos |= {key: outcomes[key].copy(), f"_{key}": has_ended.copy()}
        return seen, outcomes["reward"].copy(), has_ended & ~truncated, truncated, infos

    def close_extras(self, **options: Any) -> None:
        self._workers.close()
