"""What a plan may be made of: steps that a person can decide in a few seconds, from their own hand
and what lies on the table.

They came from reading games of `master` and `expert`, and from longer searches in duels under the
default rules. Steps that count groups, remember the pile or look three turns ahead win about one
more game in 100, and are left out. Other tables may have good steps that are not here.
"""

import re
from dataclasses import dataclass

from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.rules.tables import kinds
from makao_sim.players.habits import has_runs
from makao_sim.players.terms import ROLES, parse_modifiers
from makao_sim.questions.core.goals import NOT_LAST, POINTS, Goal
from makao_sim.questions.holding.kept_cards import as_a_value
from makao_sim.questions.holding.mix import has_bluffs_to_call

BASE = "simple"  # It settles whatever the steps leave open, so the plan has one move everywhere.
# A plan has one habit of a family at most, and follows the families in this order. Those that may
# pass come early, so that no step undoes an earlier one.
_FIRST = {
    "call": ("call-from=4", "call-from=7", "call-from=1@hand:7-up", "call-from=1"),
    "cheat": ("cheat=1",),
}
_PASSING = {
    "one at a time": ("one-at-a-time",),
    "finish": ("finish=2@hand:1-6",),
    "draw": (
        *("draw@demand@stuck@singles:2-up", "draw@demand@stuck@singles:3-up"),
        *("draw@stuck@singles:3-up@hand:1-12", "draw@stuck@hand:4-12"),
    ),
    "hoard": (
        *("hoard-last={changers}@next:3-up", "hoard-last={changers}@next:5-up"),
        *("hoard-last={changers}@next:2-up", "hoard={changers}@next:3-up"),
        "hoard-last=wilds@next:3-up",
    ),
    "joker": ("hoard={jokers}@next:3-up", "hoard={jokers}@next:5-up", "hoard={jokers}@hand:4-up"),
}
_CHOOSING = {
    "attack": ("attack=3", "attack=1", "attack=2", "attack=5", "attack=9"),
    "dear": ("dearest@next:1-2", "dearest@next:1-4", "dearest"),
    "keep": ("keep={changers}", "keep=wilds", "keep=wilds@next:3-up"),
    "keep more": ("keep={skips}", "keep={kind}", "keep=penalties@next:3-up"),
    "singles": ("singles-first",),
    "prefer": ("prefer={idle}", "prefer={kind}", "prefer=penalties"),
    "their suit": ("weak-suit",),
    "suit": ("longest-suit", "match=rank", "match=suit"),
}
# Steps that pay only together would never be found one by one, so the search starts from these.
_STARTS = (
    (*_PASSING, "attack", "keep", "keep more", "singles", "prefer"),
    ("cheat", "one at a time", "finish", "attack", "keep", "singles"),
    ("attack", "keep", "singles"),
    ("attack", "dear", "keep", "singles", "their suit", "suit"),
)


@dataclass(frozen=True)
class Draft:
    habits: tuple[str, ...]  # by family; "" for none

    @property
    def steps(self) -> list[str]:
        """Under some rules two families hold the same habit."""
        return [*dict.fromkeys(filter(None, self.habits))]

    @property
    def name(self) -> str:
        return "+".join([BASE, *self.steps])

    def with_habit(self, family: int, habit: str) -> "Draft":
        return Draft((*self.habits[:family], habit, *self.habits[family + 1 :]))

    def without(self, step: str) -> "Draft":
        return Draft(tuple("" if habit == step else habit for habit in self.habits))

    def changed_like(self, before: "Draft", after: "Draft") -> "Draft":
        habits = zip(self.habits, before.habits, after.habits, strict=True)
        return Draft(tuple(own if old == new else new for own, old, new in habits))


def _filled(template: str, rules: Rules) -> list[str]:
    """With each group of cards that its field stands for under these rules."""
    changers = ROLES["suit-cards"](rules)
    groups = {
        "changers": [changers or rules.wilds],
        "skips": [rules.among(rules.sit_out_penalties)],
        "idle": [rules.wilds & ~changers & ~rules.attacks & ~rules.stand_ins],
        "jokers": [rules.stand_ins],
        "kind": kinds(rules),
    }
    for field, own in groups.items():
        if f"{{{field}}}" in template:
            return [template.format(**{field: as_a_value(cards)}) for cards in own if cards]
    return [template]


def _possible(templates: tuple[str, ...], rules: Rules) -> list[str]:
    """In their standard spelling. Where two name the same cards, the first stands for both."""
    found: dict[object, str] = {}
    for habit in (each for template in templates for each in _filled(template, rules)):
        [(modifier, term)] = parse_modifiers([habit])
        # Where nobody may draw by choice, hoarding a card comes to keeping it.
        if term.can_arise(modifier, rules) and not (rules.must_lay and modifier.way == "both"):
            same = modifier.name, term.value, term.cards(rules), term.conditions
            found.setdefault(same, term.label)
    return [*found.values()]


def _passing(rules: Rules, players: int, goal: Goal) -> dict[str, tuple[str, ...]]:
    """A larger table comes down to a duel only once someone has won, and then for last place."""
    if players == 2:
        return _PASSING
    if goal != NOT_LAST or rules.end_at_first_out:
        return {name: own for name, own in _PASSING.items() if name != "finish"}
    return {
        name: tuple(re.sub("@|$", r"@duel\g<0>", habit, count=1) for habit in own)
        for name, own in _PASSING.items()
    }


class Candidates:
    def __init__(self, rules: Rules, players: int, goal: Goal) -> None:
        families = _FIRST | _passing(rules, players, goal) | _CHOOSING
        if has_bluffs_to_call(rules):
            for name in ("draw", "hoard"):
                families[name] += tuple(f"{habit}@trusted" for habit in families[name][:2])
        else:
            families["call"] = ()
        if goal != POINTS:
            del families["dear"]
        if has_runs(rules):  # It would take working out where each run ends.
            del families["their suit"]
        self._families = {name: _possible(own, rules) for name, own in families.items()}

    def starts(self) -> list[Draft]:
        def draft(used: tuple[str, ...]) -> Draft:
            families = self._families.items()
            return Draft(tuple(own[0] if own and name in used else "" for name, own in families))

        return [*dict.fromkeys(map(draft, _STARTS))]

    def neighbours(self, draft: Draft) -> list[Draft]:
        """Those that differ in one family."""
        others = [
            draft.with_habit(family, habit)
            for family, own in enumerate(self._families.values())
            for habit in ("", *own)
        ]
        return [other for other in others if other.name != draft.name]
