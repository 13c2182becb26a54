"""The values that are to be tried."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from makao_sim.common.errors import InputError
from makao_sim.common.ranges import listed_values
from makao_sim.players.naming import Entry
from makao_sim.players.parameters import as_number, name_among
from makao_sim.players.terms import parse_parameter
from makao_sim.tasks.tuning.result import MAX_SETTINGS, Number


def parse_ranges(over: Sequence[str]) -> dict[str, str]:
    """Of `--over near=1..5`."""
    ranges: dict[str, str] = {}
    for name, equals, values in (typed.partition("=") for typed in over):
        if not equals or name.strip() in ranges:
            raise InputError(f"Name {name.strip()} once, with its values: --over near=1..5.")
        ranges[name.strip()] = values
    return ranges


def _numbers(name: str, values: Any) -> list[float]:
    if isinstance(values, str):
        return [parse_parameter(name, each) for each in listed_values(values, MAX_SETTINGS)]
    several = values if isinstance(values, Iterable) else [values]
    return [as_number(name, each) for each in itertools.islice(several, MAX_SETTINGS + 1)]


def checked_ranges(entry: Entry, given: Any) -> dict[str, list[Number]]:
    if not isinstance(given, Mapping) or not given:
        raise InputError(
            'Name the values to try, as in --over near=1..5, or in Python {"near": [1, 2, 3]}.'
        )
    ranges: dict[str, list[Number]] = {}
    for typed, values in given.items():
        name = name_among(entry.name, typed, entry.parameters)
        numbers = _numbers(name, values)
        if not numbers or name in ranges:
            raise InputError(f"Give '{name}' one list of values, with at least one in it.")
        size = len({*numbers}) * math.prod(map(len, ranges.values()))
        if max(size, len(numbers)) > MAX_SETTINGS:
            raise InputError(
                f"That is over the limit of {MAX_SETTINGS:,} settings. Try fewer values, and then "
                "tune again around the winner."
            )
        for number in numbers:
            entry.using({name: number})
        ranges[name] = [entry.parameters[name].typed(number) for number in sorted({*numbers})]
    return ranges
