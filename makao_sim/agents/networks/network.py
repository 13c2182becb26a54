"""This module has the network that scores an afterstate, as the log-odds of being the next out.

Its sums run in a fixed order, so every processor gives the same score and makes the same move. Its
inputs are sparse, and an encoder writes them one after another through a `Writer`.
"""

from typing import Annotated, Any

import numpy as np

from makao_sim.jit.intrinsics import local, overwrite
from makao_sim.jit.kernels import inlined, kernel
from makao_sim.jit.masks import members
from makao_sim.jit.records import Int16, Record
from makao_sim.jit.vectors import (
    HALF_WAY,
    add_fraction,
    add_scaled,
    clear,
    dot,
    keep_where_positive,
    positives,
    set_to_floats,
)

INPUTS = 1088
MAX_ACTIVE = 288  # the most inputs that are not zero
# The first hidden layer is in blocks, each as wide as the processor can keep in its registers.
BLOCKS, FIRST, SECOND = 3, 64, 32
_ONE = 1024  # what stands for 1 in a rounded sum, which therefore reaches 32


class Features(Record):
    """These are the inputs that are not zero, each with its index and size."""

    active: int  # how many there are
    encoded: int  # how many inputs have been written, zero or not
    index: Annotated[list[np.int16], MAX_ACTIVE]
    size: Annotated[list[np.float32], MAX_ACTIVE]


class _Counts(Record):
    """A writer's counts are apart from the arrays, so that they can stay in registers."""

    active: int
    encoded: int


Writer = tuple[Features, _Counts]
new_counts = local(_Counts)


@inlined
def open_writer(out: Writer, active: int, encoded: int) -> None:
    """Begin writing after so many `active` inputs, at the input with index `encoded`."""
    out[1].active, out[1].encoded = active, encoded


@inlined
def skip_to(out: Writer, encoded: int) -> None:
    """Move the writer to this index, past inputs that only some positions have."""
    out[1].encoded = encoded


@inlined
def close_writer(out: Writer) -> None:
    """Store the writer's counts in its features, which completes them."""
    features, counts = out
    features.active, features.encoded = counts.active, counts.encoded


@inlined
def _put(out: Writer, index: int, size: float, is_active: bool, inputs: int) -> None:
    """Advance by so many `inputs`, which are zero but for that at `index`, if it `is_active`."""
    features, counts = out
    features.index[counts.active] = np.int16(counts.encoded + index)
    features.size[counts.active] = np.float32(size)
    counts.active += is_active
    counts.encoded += inputs


@inlined
def amount(out: Writer, size: float) -> None:
    """Write one input of this size."""
    _put(out, 0, size, size != 0, 1)


@inlined
def flag(out: Writer, is_so: int) -> None:
    """Write one input that is 1 or 0."""
    _put(out, 0, 1.0, is_so != 0, 1)


@inlined
def one_hot(out: Writer, number: int, most: int) -> None:
    """Write `most` one-hot inputs for a number from 1. Less sets none, and more sets the last."""
    _put(out, min(number, most) - 1, 1.0, number > 0, most)


@inlined
def in_halves(chance: float) -> int:
    """Put a chance on a log scale: 1 for a certainty, and one more for each halving, up to 16."""
    halves, bound = 1, 1.0
    while chance < bound and halves < 16:
        halves, bound = halves + 1, bound / 2
    return halves


class FirstLayer(Record):
    units: Annotated[list[np.float32], FIRST]


class SecondLayer(Record):
    units: Annotated[list[np.float32], SECOND]


class Block(Record):
    """A block is a part of the first hidden layer, with the weights into it and out of it."""

    to_first: Annotated[list[FirstLayer], INPUTS]  # An input that is always 1 is the bias.
    to_second: Annotated[list[SecondLayer], FIRST]


class Network(Record):
    """A network holds nothing but float32 numbers, so it can also be seen as one flat array."""

    blocks: Annotated[list[Block], BLOCKS]
    second_bias: SecondLayer
    to_score: SecondLayer


class _RoundedBlock(Record):
    units: Annotated[list[Int16], FIRST]


class Rounded(Record):
    """This is the whole first layer in 16 bits, so that it fits the fastest cache and registers."""

    blocks: Annotated[list[_RoundedBlock], BLOCKS]


class Activity(Record):
    """These are the hidden units' values after a forward pass."""

    first: Annotated[list[FirstLayer], BLOCKS]
    second: SecondLayer


new_activity = local(Activity)
new_first_layer = local(FirstLayer)
new_second_layer = local(SecondLayer)
new_rounded = local(Rounded)


@inlined
def _pass_on(second: SecondLayer, block: Block, first: FirstLayer) -> None:
    """Add the weighted values of one block's active units to the second layer."""
    for unit in members(positives(first)):
        add_scaled(second, block.to_second[unit], first.units[unit])


@kernel
def score(network: Network, features: Features, activity: Activity, blocks: int) -> float:
    """Run the network's first so many `blocks` on these inputs, and return the log-odds.

    The hidden units' values are left in `activity`, for learning.
    """
    # The sums are in local records, which the compiler can keep in registers.
    first, second = new_first_layer(), new_second_layer()
    for index in range(blocks):
        to_first = network.blocks[index].to_first
        clear(first)
        for active in range(features.active):
            add_scaled(first, to_first[features.index[active]], features.size[active])
        keep_where_positive(first, first)
        overwrite(activity.first[index], first)
    overwrite(second, network.second_bias)
    for index in range(blocks):
        _pass_on(second, network.blocks[index], activity.first[index])
    keep_where_positive(second, second)
    overwrite(activity.second, second)
    return np.float64(dot(second, network.to_score))


def round_weights(rounded: Any, network: Any) -> None:
    """Round each input's weights to 16 bits, doubled since `add_fraction` halves them."""
    weights = network["blocks"]["to_first"]["units"].swapaxes(0, 1) * (2 * _ONE)
    rounded["blocks"]["units"] = np.rint(weights).clip(1 - HALF_WAY, HALF_WAY - 1)


@inlined
def add_inputs(total: Rounded, so_far: Rounded, weights: list[Rounded], features: Features) -> None:
    """Set `total` to `so_far` plus the first layer's sums of these inputs, each from 0 to 1."""
    sums = new_rounded()
    overwrite(sums, so_far)
    for active in range(features.active):
        row = weights[features.index[active]]
        factor = np.int16(features.size[active] * np.float32(HALF_WAY - 1))
        for index in range(BLOCKS):
            add_fraction(sums.blocks[index], row.blocks[index], factor)
    overwrite(total, sums)


@inlined
def score_of_sums(network: Network, sums: Rounded, inputs: int) -> float:
    """Finish a forward pass from the first layer's rounded sums, and return the log-odds.

    It allows for each of the `inputs` having been rounded down, by a half on average.
    """
    first, second = new_first_layer(), new_second_layer()
    overwrite(second, network.second_bias)
    for index in range(BLOCKS):
        set_to_floats(first, sums.blocks[index], inputs / 2, 1 / _ONE)
        _pass_on(second, network.blocks[index], first)
    keep_where_positive(second, second)
    return np.float64(dot(second, network.to_score))
