"""The numbers in a strategy's modifiers, each under a name by which it can be varied."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from makao_sim.common.words import plain_number
from makao_sim.game.cards import DECK_SIZE
from makao_sim.players.parameters import Parameter
from makao_sim.players.terms import Modifiers, parse_modifiers


class Number(NamedTuple):
    parameter: Parameter
    value: float
    modifier: int  # its index
    condition: int | None = None  # its index there, or None for the modifier's own VALUE
    word: str = ""  # for it within that condition


def _owners(modifiers: Modifiers) -> Iterator[str]:
    """A modifier that is named twice is draw1, and then draw2."""
    names = [modifier.name for modifier, _ in modifiers]
    for index, name in enumerate(names):
        yield f"{name}{names[: index + 1].count(name)}" if names.count(name) > 1 else name


def numbers_in(modifiers: Modifiers) -> dict[str, Number]:
    """That of a condition is `next`, or where several modifiers have one, `hoard.next`."""
    owners, found, in_conditions = [*_owners(modifiers)], {}, []
    for index, (modifier, term) in enumerate(modifiers):
        if isinstance(modifier.parameter, Parameter):
            found[owners[index]] = Number(modifier.parameter, term.value, index)
        for place, condition in enumerate(term.conditions):
            for word, value in condition.numbers.items():
                count = Parameter("N", value, 0, DECK_SIZE, whole=True)
                in_conditions.append(Number(count, value, index, place, word))
    uses = Counter(each.word for each in in_conditions)
    return found | {
        f"{owners[each.modifier]}.{each.word}" if uses[each.word] > 1 else each.word: each
        for each in in_conditions
    }


def with_numbers(modifiers: Modifiers, values: Mapping[str, float]) -> Modifiers:
    numbers, labels = numbers_in(modifiers), []
    for name, value in values.items():
        numbers[name].parameter.check(name, value)
    for index, (modifier, term) in enumerate(modifiers):
        own = {numbers[name]: v for name, v in values.items() if numbers[name].modifier == index}
        parts = [term.label.partition("@")[0]]
        for number, value in own.items():
            if number.condition is None:
                parts = [f"{modifier.name}={plain_number(value)}"]
        for place, condition in enumerate(term.conditions):
            changed = {n.word: int(value) for n, value in own.items() if n.condition == place}
            parts.append(condition.label_with(changed))
        labels.append("@".join(parts))
    return parse_modifiers(labels, is_stored=True)
