"""Whether some strategies suit some rules."""

from collections.abc import Iterable, Sequence

from makao_sim.common.errors import InputError
from makao_sim.common.words import listed
from makao_sim.game.rules.presets import CORRECTED_SINCE_FORMAT_1, differences
from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.rules.writing import label
from makao_sim.players.learned.players import MASTER, MASTER_NO_PASS, LearnedStrategy
from makao_sim.players.modifiers import CHEAT
from makao_sim.players.naming import Entry
from makao_sim.players.users.fingerprint import names_a_generator
from makao_sim.players.users.interpreted import PythonStrategy

# These leave an honest player's race to go out first as it was.
_SAME_RACE = {
    *("cheating", "notice_chance", "caught_cards", "card_points"),
    *("missed_call_cards", "call_at", "missed_last_call_cards"),
    *("last_card_effect", "last_card_names", "end_at_first_out", "turn_limit"),
}
TRYOUT = (
    "Where no network has learned the rules, a tryout picks the strongest player to be master. "
    "The first one for a table can take a minute."
)


def check_compatibility(entries: Iterable[Entry], rules: Rules) -> None:
    for entry in entries:
        if not rules.cheating and any(modifier is CHEAT for modifier, _ in entry.modifiers):
            raise InputError(
                f"{entry.name} cheats, which the {label(rules)} do not allow. "
                "Add --set cheating=true."
            )


def _learned(entry: Entry, rules: Rules) -> Rules:
    base = entry.base
    return base.player_for(rules).about.rules if isinstance(base, LearnedStrategy) else rules


def _unlearned(entry: Entry, rules: Rules) -> set[str]:
    """The settings that a trained player has not met."""
    return set(differences(rules, _learned(entry, rules)))


def meets_other_rules(entry: Entry, rules: Rules) -> bool:
    """One that was trained under a preset plays freely under its correction too."""
    corrected = CORRECTED_SINCE_FORMAT_1.get(_learned(entry, rules).preset, ())
    return bool(_unlearned(entry, rules) - _SAME_RACE - {*corrected})


def master_has_learned(rules: Rules) -> bool:
    """A hoarder needs time, so an earlier turn limit is new to it."""
    learned = MASTER.player_for(rules).about.rules
    return {*differences(rules, learned)} <= _SAME_RACE and rules.turn_limit >= learned.turn_limit


def needs_a_tryout(entry: Entry, rules: Rules) -> bool:
    return entry.base in (MASTER, MASTER_NO_PASS) and not master_has_learned(rules)


def unfamiliar_rules(entries: Iterable[Entry], rule_sets: Sequence[Rules]) -> list[str]:
    """A warning for the trained players that meet other rules than they learned."""
    by_rules: dict[str, dict[str, None]] = {}
    tryouts = False
    for entry in entries:
        if entry.base in (MASTER, MASTER_NO_PASS):
            tryouts |= not all(map(master_has_learned, rule_sets))
        elif others := [rules for rules in rule_sets if _unlearned(entry, rules)]:
            learned = label(_learned(entry, others[0]))
            by_rules.setdefault(learned, {})[entry.term.label] = None
    return [TRYOUT] * tryouts + [
        f"{listed([*names])} {'was' if len(names) == 1 else 'were'} trained on the {learned}, "
        "and under others may play weakly. `makao-sim train --from master` adapts a player to any "
        "rules."
        for learned, names in by_rules.items()
    ]


def unrepeatable(entries: Iterable[Entry]) -> list[str]:
    """A warning for each Python strategy that has random numbers of its own."""
    plain = {e.term.label: e.base for e in entries if isinstance(e.base, PythonStrategy)}
    return [
        f"{name} takes random numbers that the seed does not fix, so its games may not repeat. "
        "Take them from view.random."
        for name, base in plain.items()
        if names_a_generator(base)
    ]


def has_python_code(entries: Iterable[Entry]) -> bool:
    return any(isinstance(entry.base, PythonStrategy) for entry in entries)
