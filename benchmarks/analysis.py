"""What an analyst gets from Python: games as rows, and steps for a learner."""

import time
from collections.abc import Callable

import pandas as pd

from makao_sim import vector_env

STEPS = 40


def rows_a_second(log: Callable[..., pd.DataFrame], games: int) -> float:
    """Of `random` duels on one core, until the DataFrame is there."""
    log("random", games=2)
    started = time.perf_counter()
    return len(log("random", games=games, seed=1, jobs=1)) / (time.perf_counter() - started)


def stepper(tables: int, jobs: int) -> Callable[[], float]:
    """Gives a function for the steps a second in one short round. Only `step` is timed."""
    env = vector_env(tables, jobs=jobs)
    seen, _ = env.reset(seed=1)

    def steps_a_second() -> float:
        nonlocal seen
        seconds = 0.0
        for _ in range(STEPS):
            actions, started = seen["action_mask"].argmax(axis=1), time.perf_counter()
            seen, *_ = env.step(actions)
            seconds += time.perf_counter() - started
        return tables * STEPS / seconds

    return steps_a_second
