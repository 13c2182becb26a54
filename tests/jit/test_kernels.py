"""Each building block gives the same when compiled as plain Python does.

test_checked_build.py runs these again without this processor's special instructions.
"""

import gc
import random
from typing import Annotated

import numba
import numpy as np
import pytest
from numba import types

from makao_sim.jit import bits, streams, vectors
from makao_sim.jit.intrinsics import (
    address_of,
    address_of_record,
    at_address,
    call_for_int,
    differ,
    local,
    overwriter,
)
from makao_sim.jit.kernels import Kernel
from makao_sim.jit.masks import members
from makao_sim.jit.records import Record, new_record, offset_of

GENERATOR = random.Random(1)
MASKS = [1, 1 << 62, *(GENERATOR.getrandbits(size) | 2 for size in range(2, 63))]


def compiled(function):
    """Return the function as a kernel with no cache, since the cache does not watch this file."""
    kernel = Kernel(function)
    for form in (kernel, kernel.by_address, kernel._numba_type_.dispatcher):
        form._cache = numba.core.caching.NullCache()
    return kernel


class Pair(Record):
    first: int
    items: Annotated[list[int], 4]
    last: int


class Vector(Record):
    units: Annotated[list[np.float32], 8]


def test_masks_as_sets():
    @compiled
    def facts(mask):
        total = 0
        for member in members(mask):
            total += member * member
        return bits.count(mask), bits.lowest(mask), total

    for mask in MASKS:
        expected = members(mask)
        assert facts(mask) == (len(expected), expected[0], sum(member**2 for member in expected))
        assert [bits.nth(mask, index) for index in range(len(expected))] == expected
    assert facts(0) == (0, -1, 0)


def test_select_and_unlikely_change_no_value():
    choose = compiled(lambda flag: bits.select(flag, 5, 7) + bits.unlikely(flag))
    assert [choose(flag) for flag in (0, 1, 256)] == [7, 6, 6]


def test_a_stream_is_splitmix64():
    """These are its published first numbers from the seed 0, of which the low half is used."""
    stream = new_record(streams.Stream)
    streams.start_stream(stream, 0)
    for expected in (0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F):
        assert streams.below(stream, 1 << 16) == (expected & 0xFFFFFFFF) >> 16


def test_a_shuffle_gives_every_order_alike():
    stream, orders = new_record(streams.Stream), []
    streams.start_stream(stream, streams.branch(1, 0))
    for _ in range(6000):
        streams.shuffle(stream, items := np.arange(4), 3)
        orders.append(tuple(items))
    assert {order[3] for order in orders} == {3}
    assert [orders.count(order) for order in set(orders)] == pytest.approx([1000] * 6, abs=100)


def test_a_dot_product_is_summed_by_halves():
    left, right = new_record(Vector), new_record(Vector)
    left.units, right.units = [1e8, 1, 1, 1, -1e8, 1, 1, 1], 1
    assert compiled(lambda a, b: vectors.dot(a, b))(left, right) == 6


def test_vector_arithmetic():
    @compiled
    def work(total, other):
        vectors.add_scaled(total, other, 2.0)
        vectors.keep_where_positive(total, other)
        vectors.clear(other)

    total, other = new_record(Vector), new_record(Vector)
    total.units, other.units = 1, np.arange(-3, 5)
    work(total, other)
    assert ([*total.units], other.units.any()) == ([0, 0, 0, 0, 3, 5, 7, 9], False)


def test_records_on_the_stack_and_at_an_address():
    new_pair, pair_at, whole = local(Pair), at_address(Pair), overwriter()
    ends = overwriter(without=range(offset_of(Pair, "items"), offset_of(Pair, "last")))

    @compiled
    def copy_the_ends(address, source):
        before = new_pair()
        whole(before, pair_at(address))
        ends(pair_at(address), source)
        return differ(before, pair_at(address))

    source, target = new_record(Pair), new_record(Pair)
    source.first, source.items, source.last = 1, 2, 3
    assert [copy_the_ends(address_of_record(target), source) for _ in range(2)] == [True, False]
    assert (target.first, [*target.items], target.last) == (1, [0] * 4, 3)


def test_a_call_by_address_returns_and_raises():
    @compiled
    def callee(pair):
        if pair.first:
            raise ValueError("from afar")
        return pair.items[2]

    call, pair = compiled(lambda address, pair: call_for_int(address, (pair,))), new_record(Pair)
    address, pair.items = address_of(callee, (Pair,), types.int64), [5, 6, 7, 8]
    assert call(address, pair) == 7
    pair.first = 1
    with pytest.raises(ValueError, match="from afar"):
        call(address, pair)


def test_a_helper_under_two_others_returns_and_raises_in_kernels_and_in_users_code():
    @compiled
    def inner(number):
        if number < 0:
            raise ValueError("from below")
        return number + 1, number > 2

    left, right = compiled(lambda n: inner(n)[0] * 10), compiled(lambda n: inner(n + 1)[1])
    outer = compiled(lambda n: left(n) + right(n))
    for function in (outer, numba.njit(lambda n: outer(n))):
        assert [function(1), function(2)] == [20, 31]
        with pytest.raises(ValueError, match="from below"):
            function(-1)


def test_min_max_and_int_are_pythons():
    def extremes(whole, fraction):
        return min(whole, 3), max(whole, fraction, 2), int(fraction), int(whole > 0)

    kernel = compiled(extremes)
    for numbers in ((5, 7.5), (-4, -1.5)):
        assert kernel(*numbers) == extremes(*numbers)


def test_compiling_leaves_the_garbage_collector_as_it_was():
    before = gc.get_threshold()
    gc.set_threshold(1234)
    try:
        assert (compiled(lambda n: n + 1)(1), gc.get_threshold()[0]) == (2, 1234)
    finally:
        gc.set_threshold(*before)


def test_a_kernel_cannot_allocate():
    with pytest.raises(numba.core.errors.NumbaError):
        compiled(lambda size: np.zeros(size).sum())(3)


def test_a_users_own_kernels_still_count_from_the_end():
    pair = new_record(Pair)
    pair.items = [5, 6, 7, 8]
    assert numba.njit(_nrt=False)(lambda pair, index: pair.items[index])(pair, -1) == 8


@pytest.mark.skipif(not numba.config.BOUNDSCHECK, reason="for the checked build")
@pytest.mark.parametrize("index", [-1, 4])
def test_the_checked_build_checks_and_is_portable(index):
    with pytest.raises(IndexError):
        compiled(lambda pair, index: pair.items[index])(new_record(Pair), index)
    assert not bits._has_a_fast_deposit(numba.core.registry.cpu_target.target_context)


def test_a_records_type_is_numbas_own_and_is_built_once(monkeypatch):
    pair, first = new_record(Pair), compiled(lambda pair: pair.items[0])
    expected = numba.typeof(pair)
    assert first.typeof_pyval(pair) == expected
    monkeypatch.delattr("numba.np.numpy_support.from_struct_dtype")
    assert compiled(lambda pair: pair.items[1]).typeof_pyval(pair) == expected
