"""The answer in one sentence, worked out from the habits that only keep or only pass."""

from collections.abc import Iterable, Sequence

from makao_sim.common.words import listed
from makao_sim.play.stats.verdicts import Verdict
from makao_sim.tasks.hold.result import Habit
from makao_sim.tasks.phrases import by_table_size
from makao_sim.tasks.result import Judged

_BEST_FIRST = ("pays", "costs", "undecided", "negligible")
_KEEPING = {
    "pays": "Keeping the right card pays",
    "costs": "Keeping a card out of habit costs games",
    "negligible": "Keeping a card out of habit hardly matters",
    "undecided": "These games do not show whether keeping a card pays",
}
_PASSING = {
    "pays": "passing out of habit can pay",
    "costs": "passing out of habit costs games",
    "negligible": "passing out of habit hardly matters",
    "undecided": "the worth of passing is undecided",
}


def _ever_fired(habit: Habit) -> bool:
    return bool(habit.value.value or habit.turns_change.value)


def _evidence(habits: Sequence[Habit], verdict: str) -> tuple[str, str]:
    """The first opponents against whom this verdict came, and the habit that had it most."""
    opponents = next(habit.opponents for habit in habits if habit.verdict == verdict)
    there = [habit for habit in habits if habit.opponents == opponents]
    by_name = {h.name: [other for other in there if other.name == h.name] for h in there}
    own = max(by_name.values(), key=lambda tables: sum(h.verdict == verdict for h in tables))
    contrary = {"pays": "costs", "costs": "pays"}[verdict]
    others = [h.opponents for h in habits if (h.name, h.verdict) == (own[0].name, contrary)]
    others = [name for name in dict.fromkeys(others) if name != opponents]
    caveat = f" (against {listed(others)} it can go the other way)" if others else ""
    return f"against {opponents}, ", f"{own[0].label} {by_table_size(own)}{caveat}"


def best_of(judged: Iterable[Judged]) -> Verdict:
    """A way of holding has the verdict of its best habit, at its best table."""
    return min((each.verdict for each in judged), key=_BEST_FIRST.index)


def in_a_sentence(keeping: Verdict, passing: Verdict) -> str:
    joint = "but" if {keeping, passing} == {"pays", "costs"} else "and"
    return f"{_KEEPING[keeping]}, {joint} {_PASSING[passing]}"


def overall_verdict(habits: Sequence[Habit], base: str) -> str:
    verdicts = {way: best_of(h for h in habits if h.way == way) for way in ("keeping", "passing")}
    lead = in_a_sentence(**verdicts)
    pieces, named = [], ""
    for way, verdict in verdicts.items():
        if verdict in ("pays", "costs"):
            against, figures = _evidence([h for h in habits if h.way == way], verdict)
            pieces.append(figures if against == named else against + figures)
            named = against
    if not pieces:
        return f"{lead}."
    fired = {habit.label for habit in habits if _ever_fired(habit)}
    # A habit that the rules leave no room for is worth exactly nothing, whatever the base does.
    possible = [habit for habit in habits if habit.way == "keeping" and habit.value.half_width]
    idle = [*dict.fromkeys(habit.label for habit in possible if habit.label not in fired)]
    if idle:
        lead = f"{base} is already {listed(idle)}; beyond that, {lead[0].lower()}{lead[1:]}"
    return f"{lead}: {'' if idle else f'for {base} '}{'; '.join(pieces)}."
