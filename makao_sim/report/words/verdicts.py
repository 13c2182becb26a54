"""The details of `hold` in words: which habits pay, when, and whether by the bluff or the card."""

import math
from collections.abc import Iterable, Sequence

from makao_sim.common.words import listed
from makao_sim.play.stats.verdicts import Verdict
from makao_sim.questions.core.result import Judged
from makao_sim.questions.holding.result import Habit, Situation, Split
from makao_sim.report.words.phrases import MUST_LAY, at_sizes, by_table_size, wins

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


def in_a_sentence(keeping: Verdict, passing: Verdict | None = None) -> str:
    if not passing:
        return _KEEPING[keeping]
    joint = "but" if {keeping, passing} == {"pays", "costs"} else "and"
    return f"{_KEEPING[keeping]}, {joint} {_PASSING[passing]}"


def overall_verdict(habits: Sequence[Habit], base: str) -> str:
    """From the habits that only keep or only pass."""
    ways = [way for way in ("keeping", "passing") if any(h.way == way for h in habits)]
    verdicts = {way: best_of(h for h in habits if h.way == way) for way in ways}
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


def when_it_arises(situation: Situation) -> str:
    phrases = [f"you could {situation.chance}", *situation.facts]
    return ", and ".join(phrases) if len(phrases) < 3 else listed(phrases)


def when_to_hold(situations: Sequence[Situation]) -> str:
    """Names the first of each sort, in an order that was fixed on other deals."""
    sentences = []
    for way, verdict in (("keeping", "pays"), ("passing", "pays"), ("passing", "costs")):
        found = [s for s in situations if s.confirmed and (s.way, s.verdict) == (way, verdict)]
        if found:
            first = found[0]
            amount = f"{wins(first.value.value)} wins in 100 such decisions"
            advice = (
                f"{first.hold}: that gains {amount}"
                if verdict == "pays"
                else f"it costs {amount} to {first.hold}"
            )
            sentences.append(f"With {first.players} players, when {first.when}, {advice}.")
    return " ".join(sentences) or "These games confirm no situation in which holding matters."


def bluff_or_card(reading: Sequence[Judged], splits: Sequence[Split]) -> str:
    if not reading:
        return f"It is the card, since nobody can bluff. {MUST_LAY}"
    test = f"Reading honest players' passes {by_table_size(reading)}."
    meaningful = [split for split in splits if split.meaningful]
    if not meaningful:
        return f"{test} Nobody was shown to gain from reading, so the split means nothing here."
    most = max(max(split.value.high, -split.value.low) for split in meaningful)
    most = math.ceil(1000 * most) / 1000  # A bound is rounded up.
    is_the_card = all(abs(s.card.value) > abs(s.value.value) for s in meaningful)
    answer = "It is the card, not the bluff" if is_the_card else "The bluff can outweigh the card"
    unread = [each.players for each in reading if each.verdict != "pays"]
    caveat = f" The split means nothing {at_sizes(unread)}." if unread else ""
    return (
        f"{answer}: misleading the reader tried here accounts for at most {wins(most)} wins in "
        f"100 games. {test}{caveat}"
    )
