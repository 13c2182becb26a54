"""What a plan may be made of.

The habits and the starting plans came from reading games of `master` and `expert`, and from longer
searches in duels under the default rules. Other tables may have good steps that are not here.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.rules.tables import kinds
from makao_sim.players.terms import parse_modifiers
from makao_sim.questions.holding.kept_cards import as_a_value

BASES = ("tidy", "suit-keeper", "greedy", "attacker")  # None counts cards.
# A plan has one habit of a family at most, and follows the families in this order.
_FAMILIES = {
    "one at a time": ("one-at-a-time@next:2-up",),
    "finish": ("finish",),
    "attack": ("attack=3", "attack=1", "attack=2", "attack=5", "attack=9"),
    "wilds": (
        "hoard=suit-cards@next:3-up@turns:2-up",
        "hoard=suit-cards@groups:3-up@next:3-up",
        *("hoard=suit-cards@next:2-up", "hoard=wilds@next:3-up", "hoard=wilds"),
    ),
    "last wild": ("keep-last-wild", "keep=wilds"),
    "draw": (
        "draw@stuck@turns:3-up@hand:1-20",
        *("draw@stuck@hand:1-12", "draw@demand@stuck@turns:3-up@hand:1-12"),
    ),
    "penalties": ("keep=penalties@next:3-up", "keep=penalties", "keep-counter"),
    "one kind": (),  # from the rules
    "their suit": ("weak-suit",),
    "groups": ("whole-group",),
    "runs": ("gather",),
    "suit": ("longest-suit", "match=suit", "match=rank"),
}
# Steps that pay only together would never be found one by one, so the search starts from these.
_STARTS = (
    ("tidy", ("one at a time", "finish", "attack", "wilds", "draw")),
    ("tidy", ("finish", "attack", "wilds")),
    ("greedy", ("attack", "wilds", "last wild", "groups", "runs")),
)


@dataclass(frozen=True)
class Draft:
    base: str
    habits: tuple[str, ...]  # by family; "" for none

    @property
    def steps(self) -> list[str]:
        """Under some rules two families hold the same habit."""
        return [*dict.fromkeys(filter(None, self.habits))]

    @property
    def name(self) -> str:
        return "+".join([self.base, *self.steps])

    @property
    def draws(self) -> bool:
        return any(step.startswith("draw") for step in self.steps)

    def with_habit(self, family: int, habit: str) -> "Draft":
        return Draft(self.base, (*self.habits[:family], habit, *self.habits[family + 1 :]))

    def without(self, step: str) -> "Draft":
        return Draft(self.base, tuple("" if habit == step else habit for habit in self.habits))

    def changed_like(self, before: "Draft", after: "Draft") -> "Draft":
        habits = zip(self.habits, before.habits, after.habits, strict=True)
        base = self.base if before.base == after.base else after.base
        return Draft(base, tuple(own if old == new else new for own, old, new in habits))


def _of_one_kind(rules: Rules) -> Iterator[str]:
    for kind in kinds(rules):
        for verb in ("keep", "spend"):
            yield f"{verb}={as_a_value(kind)}"


def _possible(habits: tuple[str, ...], rules: Rules, players: int) -> list[str]:
    """In their standard spelling. Where two name the same cards, the first stands for both."""
    found: dict[object, str] = {}
    for habit in habits:
        # Where nobody may draw by choice, hoarding a card comes to keeping it.
        [(modifier, term)] = parse_modifiers(
            [habit.replace("hoard", "keep") if rules.must_lay else habit]
        )
        # A larger table comes down to a duel only when someone has won.
        if term.can_arise(modifier, rules) and (players == 2 or habit != "finish"):
            same = modifier.name, term.value, term.cards(rules), term.conditions
            found.setdefault(same, term.label)
    return [*found.values()]


class Candidates:
    def __init__(self, rules: Rules, players: int) -> None:
        families = _FAMILIES | {"one kind": (*_of_one_kind(rules),)}
        self._families = {name: _possible(own, rules, players) for name, own in families.items()}

    def starts(self) -> list[Draft]:
        def draft(base: str, used: tuple[str, ...]) -> Draft:
            firsts = (
                own[0] if own and name in used else "" for name, own in self._families.items()
            )
            return Draft(base, tuple(firsts))

        return [*dict.fromkeys(draft(*start) for start in (*_STARTS, (BASES[0], ())))]

    def neighbours(self, draft: Draft) -> list[Draft]:
        """Those that differ in their base, or in one family."""
        others = [
            draft.with_habit(family, habit)
            for family, own in enumerate(self._families.values())
            for habit in ("", *own)
        ]
        others += [Draft(base, draft.habits) for base in BASES]
        return [other for other in others if other.name != draft.name]
