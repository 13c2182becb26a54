"""Advice in words. Every instruction here is made from the strategy that was measured."""

from collections.abc import Sequence

from makao_sim.common.words import capitalised, counted, listed
from makao_sim.game.groups import all_of
from makao_sim.game.rules.ruleset import Rules
from makao_sim.players.naming import parse_entries
from makao_sim.players.wording import step_in_words
from makao_sim.questions.hold import FEWEST_GAMES
from makao_sim.questions.holding.result import Advice, Change, HoldResult
from makao_sim.report.words.goals import UNITS
from makao_sim.report.words.plans import passes, terms_in

_CLEAR = ("pays", "costs")
_ON_A_HABIT = {
    "pays": "{Habit}, unless you can go out: {effect}.",
    "costs": "Do not {habit}: even if you go out whenever you can, {effect}.",
    "negligible": "It hardly matters whether you {habit}, unless you can go out: {effect}.",
    "undecided": "These games do not show whether it pays to {habit}, unless you can go out.",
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
    said = from_to(own)
    for other in others:
        if other.verdict in _CLEAR:
            joint = "but" if {own.verdict, other.verdict} == {*_CLEAR} else "and"
            said += f", {joint} {from_to(other)}"
        else:
            said += f", with no clear change in {UNITS[other.goal].noun}"
    return said


def _effect(advice: Advice) -> str:
    return f"with {advice.players} players that takes a careful player {_in_every_goal(advice)}"


def on_a_habit(advice: Advice, rules: Rules) -> str:
    [entry] = parse_entries([advice.strategy])
    [(modifier, term)] = entry.modifiers
    habit = step_in_words(modifier, term, rules)
    sentence = _ON_A_HABIT[advice.verdict].format(
        habit=habit, Habit=capitalised(habit), effect=_effect(advice)
    )
    return " ".join([sentence, *terms_in([habit], rules)])


def on_a_plan(advice: Advice, rules: Rules, is_the_best: bool) -> str:
    """A step that passes pays only with its conditions and the other steps, so none is quoted. A
    plan counts no cards, so under some rules a careful player with one habit does better."""
    what = passes(advice.strategy, rules)
    plan = f"the whole plan below, which {f'says when to {what}' if what else 'never passes'}"
    if advice.verdict == "pays" and is_the_best:
        return f"Follow {plan}: {_effect(advice)}."
    return f"Only if you would rather not count cards, follow {plan}: {_effect(advice)}."


def put_into_words(result: HoldResult) -> None:
    """A stage of several steps is worded by their numbers, since the plan has their sentences."""
    rules = result.rules
    for each in (*result.advice, *result.kinds):
        if not each.steps:
            each.sentence = on_a_habit(each, rules)
    for plan in result.plans:
        *earlier, whole = plan.stages
        for each in earlier:
            is_alone = len(each.steps) == 1
            each.sentence = (
                on_a_habit(each, rules) if is_alone else on_a_stage(each, len(plan.steps))
            )
        habits = [each for each in (*result.advice, *earlier) if each.players == plan.players]
        best = max(each.changes[0].gain.value for each in habits)
        whole.sentence = on_a_plan(whole, rules, whole.changes[0].gain.value >= best)


def on_a_stage(stage: Advice, steps: int) -> str:
    """Of a plan with so many steps."""
    change, numbers = from_to(stage.changes[0]), listed([*map(str, stage.steps)])
    if not stage.strategy.startswith(f"{stage.baseline}+"):
        every = "Its one step" if steps == 1 else f"All {steps} steps"
        return f"{every} and the closing rule, with no cards to count: {change}."
    if len(stage.steps) == 1:
        return f"First, careful play with step {numbers}: {change}."
    return f"Then careful play with steps {numbers}: {change}."


def summary(result: HoldResult) -> list[str]:
    """For the smallest table."""
    careful = result.levels[1]
    own = iter(each.sentence for each in result.advice)
    has_a_plan = any(plan.players == careful.players for plan in result.plans)
    return [
        next(own) if careful.keeping else "These rules have no special cards to keep back.",
        next(own) if careful.passing else "By these rules you may not draw while you can lay.",
        next(own) if has_a_plan else "No plan was found that does as well as careful play.",
    ]


def cards_kept(advice: Advice, rules: Rules) -> str:
    [(_, term)] = parse_entries([advice.strategy])[0].modifiers
    return all_of(term.cards(rules), rules.all_cards)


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
