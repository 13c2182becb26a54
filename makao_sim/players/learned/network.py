"""A small network that scores a position: the log-odds of being the next out.

Its sums run in a fixed order, so every processor gives the same score and makes the same move.
"""

from typing import Annotated

import numpy as np

from makao_sim.native.bits import select
from makao_sim.native.jit import kernel
from makao_sim.native.masks import members
from makao_sim.native.memory import local, overwrite
from makao_sim.native.records import Record
from makao_sim.native.vectors import add_scaled, clear, dot, keep_where_positive
from makao_sim.players.learned.inputs import INPUTS, Features

# The first hidden layer is in blocks, each as wide as the processor can keep in its registers.
BLOCKS, FIRST, SECOND = 2, 64, 32


class FirstLayer(Record):
    units: Annotated[list[np.float32], FIRST]


class SecondLayer(Record):
    units: Annotated[list[np.float32], SECOND]


class Block(Record):
    to_first: Annotated[list[FirstLayer], INPUTS]  # An input that is always 1 is the bias.
    to_second: Annotated[list[SecondLayer], FIRST]


class Network(Record):
    """Nothing but float32 numbers, so it can also be seen as one flat array."""

    blocks: Annotated[list[Block], BLOCKS]
    second_bias: SecondLayer
    to_score: SecondLayer


class Weights(Record):
    """A learned player."""

    duel: Network  # for when two players are left
    crowd: Network
    may_pass: int


class Activity(Record):
    first: Annotated[list[FirstLayer], BLOCKS]
    second: SecondLayer


new_activity = local(Activity)
new_first_layer = local(FirstLayer)
new_second_layer = local(SecondLayer)


@kernel
def score(network: Network, features: Features, activity: Activity, blocks: int) -> float:
    """By its first so many `blocks`. Leaves the units' values in `activity`, for learning."""
    # Summed in local records, which the compiler can keep in registers.
    first, second = new_first_layer(), new_second_layer()
    for index in range(blocks):
        to_first = network.blocks[index].to_first
        clear(first)
        for entry in range(features.active):
            add_scaled(first, to_first[features.index[entry]], features.size[entry])
        keep_where_positive(first, first)
        overwrite(activity.first[index], first)
    overwrite(second, network.second_bias)
    for index in range(blocks):
        units, firing = activity.first[index].units, 0
        for unit in range(FIRST):
            firing |= select(units[unit] > 0, 1 << unit, 0)
        for unit in members(firing):
            add_scaled(second, network.blocks[index].to_second[unit], units[unit])
    keep_where_positive(second, second)
    overwrite(activity.second, second)
    return np.float64(dot(second, network.to_score))
