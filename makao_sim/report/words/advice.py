"""Advice in words. Every instruction here is made from the strategy that was measured."""

from collections.abc import Sequence

from makao_sim.common.words import capitalised, counted, listed
from makao_sim.game.cards import CardSet
from makao_sim.game.groups import all_of
from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.lineup import BASELINE
from makao_sim.players.naming import parse_entries
from makao_sim.players.wording import step_in_words
from makao_sim.questions.hold import FEWEST_GAMES
from makao_sim.questions.holding.calls_and_cheats import CALLING, CHEATING
from makao_sim.questions.holding.mix import BLUFFER
from makao_sim.questions.holding.result import Advice, Change, HoldResult, Plan
from makao_sim.report.words.goals import UNITS
from makao_sim.report.words.phrases import MUST_LAY
from makao_sim.report.words.plans import passes, terms_in

CAREFUL_PLAY = (
    "Careful play is to remember what has gone, and leave the card that the next player is least "
    "likely to match."
)
CAREFUL_CALLS = (
    "That is beside a careful player's own way, which is to call only when the unseen cards make a "
    "bluff likely."
)
BLUFFERS = "players who bluff often until they are caught"
ABOUT_A_COMMAND = (
    f"A command gives the second figure. With {BASELINE} as its first strategy, it gives the first."
)
ONLY_WITHIN = "Where the plan says otherwise, that pays beside its other steps."
_CALLER = f"{BASELINE}+{CALLING}"
_KEEPING = ("keep", "hoard", "hoard-last")
_CLEAR = ("pays", "costs")
_ON_A_HABIT = {
    "pays": "{Habit}{unless}: {effect}.",
    "costs": "Do not {habit}: {effect}{even}.",
    "negligible": "It hardly matters whether you {habit}{unless}: {effect}.",
    "undecided": "These games do not show whether it pays to {habit}{unless}.",
}
_GIVING_WAY = {
    "unless": ", unless you can go out",
    "even": ", even one who always goes out when able",
}


def too_few(games: int) -> str:
    return (
        f"Too few games to say: an answer takes at least {FEWEST_GAMES:,} for each figure, and "
        f"this had {counted(games, 'game')}."
    )


def from_to(change: Change) -> str:
    return UNITS[change.goal].change(change.before.value, change.after.value)


def _in_every_goal(advice: Advice) -> str:
    own, *others = advice.changes
    said = from_to(own) + ("" if own.verdict in _CLEAR else " (no clear change)")
    for other in others:
        if advice.players == 2 and {own.goal, other.goal} == {"win", "not-last"}:
            continue  # In a duel they are one thing.
        if other.verdict in _CLEAR:
            joint = "but" if {own.verdict, other.verdict} == {*_CLEAR} else "and"
            said += f", {joint} {from_to(other)}"
        else:
            said += f", with no clear change in {UNITS[other.goal].noun}"
    return said


def _effect(advice: Advice, cause: str = "that") -> str:
    return f"with {advice.players} players {cause} takes a careful player {_in_every_goal(advice)}"


def on_a_habit(advice: Advice, rules: Rules) -> str:
    [entry] = parse_entries([advice.strategy])
    [(modifier, term)] = entry.modifiers
    habit = step_in_words(modifier, term, rules, advice.players)
    exceptions = _GIVING_WAY if modifier.gives_way else dict.fromkeys(_GIVING_WAY, "")
    if modifier.is_for_calls:
        exceptions = exceptions | {"even": ""}
    effect = _effect(advice, "doing so" if advice.verdict == "costs" else "that")
    sentence = _ON_A_HABIT[advice.verdict].format(
        habit=habit, Habit=capitalised(habit), effect=effect, **exceptions
    )
    if advice.opponents == BLUFFER:
        sentence = f"Against {BLUFFERS}, {sentence[0].lower()}{sentence[1:]}"
    return " ".join([sentence, *terms_in([habit], rules)])


def is_on_calls_or_cheats(advice: Advice) -> bool:
    return advice.strategy in (_CALLER, f"{BASELINE}+{CHEATING}")


def on_a_plan(advice: Advice, rules: Rules, is_the_best: bool) -> str:
    """A step that passes pays only with its conditions and the other steps, so none is quoted. A
    plan counts no cards, so under some rules a careful player with one habit does better."""
    what = passes(advice.strategy, rules)
    cheats = "cheats, and " if f"+{CHEATING}" in advice.strategy else ""
    passing = f"says when to {what}" if what else "never passes"
    plan = f"the whole plan below, which {cheats}{passing}"
    if advice.verdict == "pays" and is_the_best:
        return f"Follow {plan}: {_effect(advice)}."
    return f"Only if you would rather not count cards, follow {plan}: {_effect(advice)}."


def is_the_best(plan: Plan, advice: Sequence[Advice]) -> bool:
    """Whether the whole plan gains at least as much as any habit or earlier stage."""
    table = plan.players, plan.opponents
    own = [each for each in (*advice, *plan.stages) if (each.players, each.opponents) == table]
    return plan.stages[-1].changes[0].gain.value >= max(e.changes[0].gain.value for e in own)


def put_into_words(result: HoldResult) -> None:
    """A stage of several steps is worded by their numbers, since the plan has their sentences."""
    rules = result.rules
    for each in (*result.advice, *result.kinds):
        if not each.steps:
            each.sentence = on_a_habit(each, rules)
    for players in dict.fromkeys(each.players for each in result.advice):
        calls = [e for e in result.advice if (e.players, e.strategy) == (players, _CALLER)]
        is_planned = any("+call-from" in e.name for e in result.plans if e.players == players)
        for each in calls[-1:]:
            each.sentence += f" {CAREFUL_CALLS}" + (f" {ONLY_WITHIN}" if is_planned else "")
    for plan in result.plans:
        *earlier, whole = plan.stages
        whole.sentence = on_a_plan(whole, rules, is_the_best(plan, result.advice))
        for each in earlier:
            several = f"Add steps {_numbers(each)} of the plan below to careful play"
            each.sentence = (
                f"{several}: {_effect(each)}." if len(each.steps) > 1 else on_a_habit(each, rules)
            )


def _numbers(stage: Advice) -> str:
    return listed([*map(str, stage.steps)])


def on_a_stage(stage: Advice, is_the_best: bool) -> str:
    """`is_the_best` is said of the whole plan."""
    change = from_to(stage.changes[0])
    if stage.adds_to_the_baseline:
        if len(stage.steps) == 1:
            return f"First, careful play with step {_numbers(stage)}: {change}."
        return f"Then careful play with steps {_numbers(stage)}: {change}."
    every = {1: "its one step", 2: "both steps"}.get(
        len(stage.steps), f"all {len(stage.steps)} steps"
    )
    if is_the_best:
        return f"{capitalised(every)} and the closing rule, with no cards to count: {change}."
    return f"Only if you would rather not count cards, {every} and the closing rule: {change}."


def summary(result: HoldResult) -> list[str]:
    """For the smallest table."""
    careful = result.levels[1]
    own = iter(each.sentence for each in result.advice)
    has_a_plan = any(plan.players == careful.players for plan in result.plans)
    return [
        next(own) if careful.keeping else "These rules have no special cards to keep back.",
        next(own) if careful.passing else MUST_LAY,
        next(own) if has_a_plan else "No plan was found that does as well as careful play.",
    ]


def _kept(advice: Advice, rules: Rules) -> CardSet:
    [(_, term)] = parse_entries([advice.strategy])[0].modifiers
    return term.cards(rules)


def cards_kept(advice: Advice, rules: Rules) -> str:
    return all_of(_kept(advice, rules), rules.all_cards)


def goes_against(plan: Plan, kinds: Sequence[Advice], rules: Rules) -> bool:
    """Whether it keeps a kind that the careful player should not, or sheds one that they should."""
    [entry] = parse_entries([plan.name])
    paying = sum(_kept(each, rules) for each in kinds if each.verdict == "pays")
    against = {"keep": ~paying, "prefer": paying}
    return any(term.cards(rules) & against.get(habit.name, 0) for habit, term in entry.modifiers)


def left_out(plan: Plan, kinds: Sequence[Advice], rules: Rules) -> list[str]:
    """A sentence on the kinds that a careful player should keep, and that no step keeps."""
    [entry] = parse_entries([plan.name])
    kept = [term.cards(rules) for habit, term in entry.modifiers if habit.name in _KEEPING]
    missing = [
        cards_kept(each, rules)
        for each in kinds
        if each.verdict == "pays" and not any(_kept(each, rules) & cards for cards in kept)
    ]
    said = "That pays for a careful player, but was not found to help here."
    return [f"No step keeps {listed(missing)}. {said}"] if missing else []


def kind_by_kind(kinds: Sequence[Advice], rules: Rules) -> str:
    """Of one size of table."""
    unit, clauses = UNITS[kinds[0].changes[0].goal], []
    for verdicts, verb in (
        (["pays"], "pays"),
        (["negligible", "undecided"], "makes no clear difference"),
        (["costs"], "costs"),
    ):
        named = [
            f"{cards_kept(each, rules)} ({unit.scale * each.changes[0].gain.value:+z.1f})"
            for each in kinds
            if each.verdict in verdicts
        ]
        clauses += [f"{verb} for {listed(named)}"] if named else []
    return f"{unit.gained} by a careful player: keeping one kind for last {'; '.join(clauses)}."
