"""All that is declared of a setting. Reading, rule files, the manual and the engine's tables are
derived from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec.inspect
from msgspec import Meta

from makao_sim.game.rules.topics import Topic

CHOICE = " [choice]"  # ends a sentence on which the default rules' source is silent


@dataclass(frozen=True)
class Setting:
    topic: Topic
    meaning: str  # one line, for a rule file and the manual
    details: str  # what the manual adds
    says: Callable[[Any], str | None] | None
    names_cards: bool  # It is text that `cards` reads.
    type: Any = None  # as `msgspec.inspect` gives it
    values: tuple[Any, ...] = ()  # of a Literal, in the order declared


def setting(
    topic: Topic,
    meaning: str,
    details: str = "",
    *,
    between: tuple[int, int] | None = None,
    says: Callable[[Any], str | None] | None = None,
    names_cards: bool = False,
) -> Meta:
    """Annotates a field of `Settings`. A number needs `between`, its least and its greatest.

    `says` turns the value into its sentence for `makao-sim rules`, or into None. It is left out
    where the sentence rests on several settings, and so is in `sentences.py`.
    """
    low, high = between or (None, None)
    declared = Setting(topic, meaning, details, says, names_cards)
    return Meta(ge=low, le=high, extra={"setting": declared})


def declared_in(settings: type) -> dict[str, Setting]:
    hints, found = get_type_hints(settings), {}
    for field in msgspec.inspect.type_info(settings).fields:  # type: ignore[attr-defined]
        if extra := getattr(field.type, "extra", None):
            hint = hints[field.name]
            values = get_args(hint) if get_origin(hint) is Literal else ()
            own = vars(extra["setting"]) | {"type": field.type.type, "values": values}
            found[field.name] = Setting(**own)
    return found
