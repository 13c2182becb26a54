"""Whether some strategies suit some rules."""

from collections.abc import Iterable

from makao_sim.common.errors import InputError
from makao_sim.game.rules.presets import CORRECTED_SINCE_FORMAT_1, differences
from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.rules.writing import label
from makao_sim.players.learned.players import LearnedStrategy
from makao_sim.players.modifiers import CHEAT
from makao_sim.players.naming import Entry
from makao_sim.players.users.interpreted import PythonStrategy
from makao_sim.players.users.walk import generator_among, walk

# These leave an honest player's race to go out first as it was.
_SAME_RACE = {
    *("cheating", "notice_chance", "caught_cards", "card_points"),
    *("missed_call_cards", "call_at", "missed_last_call_cards"),
    *("last_card_effect", "last_card_names", "end_at_first_out", "turn_limit"),
}


def check_compatibility(entries: Iterable[Entry], rules: Rules) -> None:
    for entry in entries:
        if not rules.cheating and any(modifier is CHEAT for modifier, _ in entry.modifiers):
            raise InputError(
                f"{entry.name} cheats, which the {label(rules)} do not allow. "
                "Add --set cheating=true."
            )


def _learned(entry: Entry, rules: Rules) -> Rules:
    base = entry.base
    about = base.player().about if isinstance(base, LearnedStrategy) else None
    return about.rules if about and not about.any_rules else rules


def _unlearned(entry: Entry, rules: Rules) -> set[str]:
    """The settings that a trained player has not met."""
    return set(differences(rules, _learned(entry, rules)))


def meets_other_rules(entry: Entry, rules: Rules) -> bool:
    """One that was trained under a preset plays freely under its correction too."""
    corrected = CORRECTED_SINCE_FORMAT_1.get(_learned(entry, rules).preset, ())
    return bool(_unlearned(entry, rules) - _SAME_RACE - {*corrected})


def learned_otherwise(entry: Entry, rule_sets: Iterable[Rules]) -> Rules | None:
    """The rules that a trained player learned, if one of these differs from them."""
    return next((_learned(entry, each) for each in rule_sets if _unlearned(entry, each)), None)


def unrepeatable(entries: Iterable[Entry]) -> list[str]:
    """The names of the Python strategies that have random numbers of their own."""
    plain = {e.term.label: e.base for e in entries if isinstance(e.base, PythonStrategy)}
    return [name for name, base in plain.items() if generator_among(walk(base))]


def has_python_code(entries: Iterable[Entry]) -> bool:
    return any(isinstance(entry.base, PythonStrategy) for entry in entries)
