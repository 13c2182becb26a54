"""This module defines a modifier: a function that narrows the moves which a base chooses from.

It only says what it would leave. `agent.narrow` skips one that is outside its conditions or would
leave no move, and most while the player can go out.
"""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, cast

from makao_sim.agents.conditions import Limits
from makao_sim.agents.contract import Player, summary_of
from makao_sim.agents.parameters import Parameter
from makao_sim.engine.cards import DECK_SIZE, CardSet
from makao_sim.engine.moves import MAY_CALL
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.state import Table
from makao_sim.jit.kernels import inlined, kernel
from makao_sim.jit.records import Record
from makao_sim.jit.streams import Stream


class ModifierState(Record):
    """This is one modifier of one seat, as compiled code reads it."""

    address: int  # of its compiled function
    gives_way: int  # whether it is skipped while the player can go out
    is_for_calls: int
    only_prefers: int
    value: float
    cards: CardSet
    position: int  # its place in the strategy's name, which picks its random stream
    stream: Stream
    has_limits: int
    # The slow conditions are checked either before it is asked, or only if it then acts.
    shape_first: int
    shape_last: int
    limits: Limits


Narrow = Callable[[Player, Table, ModifierState], None]
# A hold lays another card instead, or draws, takes or stops, or does whichever is needed.
Way = Literal["keeping", "passing", "both"]


@dataclass(frozen=True)
class Words:
    """This declares a VALUE that is no number: one of `choices`, or without any, some cards."""

    symbol: str
    default: str
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Modifier:
    """A modifier has its function and its words. `wording` fills in the fields of its templates."""

    name: str
    description: str
    narrow: Narrow | None
    parameter: Parameter | Words | None = None
    habit: str = ""  # a template that names a hold in a sentence; other modifiers have none
    way: Way | None = None
    step: str = ""  # a template that tells a person to follow it
    needs: Callable[[Rules], object] = lambda rules: True  # whether the rules let it act
    gives_way: bool = True  # It is skipped while the player can go out.
    is_for_calls: bool = False  # It is asked only when a bluff may be called.
    is_quick: bool = False  # It neither searches nor takes a random number.
    only_prefers: bool = False  # It chooses among cards, and so is idle unless several fit.
    stands_for: tuple[str, ...] = ()  # A retired modifier follows VALUE of these habits.

    def __reduce__(self) -> tuple[Any, ...]:
        return _registered, ("RETIRED" if self.stands_for else "MODIFIERS", self.name)

    @property
    def is_hold(self) -> bool:
        """Tell whether it holds cards back, so that a strategy's twin leaves it out."""
        return bool(self.habit)


def _registered(registry: str, name: str) -> Modifier:
    """Look a modifier up by its registry and name, so that unpickling gives the same object."""
    return cast(Modifier, pkgutil.resolve_name(f"{__package__}.modifiers:{registry}")[name])


def definer(registry: dict[str, Modifier]) -> Callable[..., Callable[[Narrow], Narrow]]:
    """Return a decorator that adds a function to `registry`, given the fields of a `Modifier`.

    The first paragraph of the function's docstring is shown to users.
    """

    def define(way: Way | None = None, habit: str = "", **more: Any) -> Callable[[Narrow], Narrow]:
        def register(function: Narrow) -> Narrow:
            name, narrow = function.__name__.replace("_", "-"), kernel(function)
            description = summary_of(function)
            registry[name] = Modifier(name, description, narrow, habit=habit, way=way, **more)
            return narrow

        return register

    return define


def card_count(default: int) -> Parameter:
    """Declare a modifier's VALUE as a number of cards with this default."""
    return Parameter("N", default, 1, DECK_SIZE, whole=True)


@inlined
def call_if(me: Player, calls: bool) -> None:
    """Leave the player only the call of a bluff if `calls`, and otherwise all but that call."""
    me.playable = 0 if calls else me.playable
    me.actions = MAY_CALL if calls else me.actions & ~MAY_CALL


@inlined
def lay_another(me: Player, kept: CardSet) -> None:
    """Take the `kept` cards out of the playable ones, unless that would leave no card."""
    if me.playable & ~kept:
        me.playable &= ~kept
