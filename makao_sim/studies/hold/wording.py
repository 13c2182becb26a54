"""This module words the answer of `hold`. Every instruction is made from the strategy played."""

import functools
import math
import operator
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from makao_sim.agents.bases import BRIDGED
from makao_sim.agents.conditions import MATCH_FIELDS
from makao_sim.agents.contract import shown
from makao_sim.agents.modifiers import has_runs
from makao_sim.agents.specs import StrategySpec
from makao_sim.agents.wording import habit_in_words, step_in_words
from makao_sim.common.words import capitalised, counted, listed
from makao_sim.engine.cards import CardSet, all_of, one_of
from makao_sim.engine.rules.compiled import compile_rules
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.rules.settings import MIN_PLAYERS
from makao_sim.engine.state import NOBODY, new_state
from makao_sim.jit.masks import members
from makao_sim.report.narration import describe_pending, suits_drawn_on
from makao_sim.report.phrases import (
    MUST_LAY,
    SMALL_CHANGE,
    UNITS,
    at_sizes,
    by_table_size,
    players_called,
    wins,
)
from makao_sim.report.result import Judged
from makao_sim.sim.lineup import CASUAL
from makao_sim.sim.stats.estimates import Estimate
from makao_sim.sim.stats.evenings import top_rate
from makao_sim.studies.base.effects import grouped
from makao_sim.studies.base.goals import GOALS, NOT_LAST, GoalName
from makao_sim.studies.hold.figures import CALL
from makao_sim.studies.hold.ladder import KEEPING_CARDS, Ladder, Step, parsed
from makao_sim.studies.hold.result import (
    Against,
    AtTheTable,
    CardAdvice,
    Cause,
    Extra,
    HoldResult,
    Plan,
    Reason,
    Split,
    Stage,
)
from makao_sim.studies.hold.search import WORTH_A_YES

_RUNS = {
    "adjacent": "A run is cards you can lay together, such as a pair or 7S 8S.",
    "same-rank": "A run is two or more cards of one rank.",
    "same-suit": "A run is cards of one suit that you can lay together.",
}
EVENING = 10  # deals
MOST_EXCEPTIONS = 2  # that one step spells out
_ABOUT_ATTACKS = ("attack", "one-at-a-time", "finish")  # the habits whose steps speak of one
# For each cause, its words, and by how much its figure is multiplied.
_CAUSES: dict[Cause, tuple[str, int]] = {
    "stuck": ("You have nothing to lay on {} turns in 100", 100),
    "answered": ("You can answer {} penalties in 100", 100),
    "cards-laid": ("You get rid of {} cards each time you lay", 1),
    "last-run": ("You go out with {} cards at once", 1),
    "goes-out": ("With few cards left, you go out on {} turns in 100", 100),
    "next-lays": ("The next player can follow {} of your turns in 100", 100),
    "next-goes-out": ("Near the end, the next player goes out on {} turns in 100", 100),
    "points-left": ("A card left in your hand counts {} points", 1),
    "last-card": ("When you go out, your last card scores extra in {} deals of 100", 100),
}
NO_REASON = "It helps a little in several ways, and no single one stands out."
BLUFF_TIP = "Bluff"  # its title
_OUTCOMES = {
    "win": "you win {} games in 100",
    "not-last": "you come last in {} games in 100",
    "points": "you end up with {} points a game",
    "match": "you win {} matches in 100",
}


# The plan, as a person follows it.


def why(reason: Reason | None) -> str:
    """Word why a step pays, with just enough digits to show the change."""
    if not reason:
        return NO_REASON
    words, scale = _CAUSES[reason.cause]
    before, after = scale * reason.before.value, scale * reason.after.value
    fewest = 1 if scale == 1 else 0
    digits = next((n for n in range(fewest, 3) if abs(after - before) * 10**n >= SMALL_CHANGE), 3)
    return f"{words.format(f'{after:.{digits}f}')} instead of {before:.{digits}f}."


def _leading_to_attacks(rules: Rules) -> CardSet:
    """Return the plain cards, if a run can lead from one of them to an attack."""
    attacks, follows = rules.attacks | rules.among(rules.demand_cards), compile_rules(rules).follows
    return rules.plain if any(follows[card] & attacks for card in members(rules.plain)) else 0


def _pull(step: Step, rules: Rules) -> tuple[CardSet, CardSet]:
    """Return the cards that a step may make a player lay, and those that it may make them keep."""
    cards, every, tame = step.cards(rules), rules.all_cards, rules.all_cards & ~rules.wilds
    attacks = rules.attacks | rules.among(rules.demand_cards)
    return {
        "keep": (every & ~cards, cards),
        "go-out-on": (every & ~cards, cards),
        "prefer": (cards, every & ~cards),
        "singles-first": (tame, every),
        "attack": (tame & (attacks | _leading_to_attacks(rules)), every),
        "match": (tame, every),
        "longest-suit": (tame, tame),
        "weak-suit": (tame, every),
        "hoard": (0, cards),
        "hoard-last": (0, cards),
        "one-at-a-time": (0, attacks),
        "draw": (0, every),
    }.get(step.name, (every, every))


def _conflict(later: Step, earlier: Step, number: int, rules: Rules) -> str:
    """Say what the later step may force against step `number`, as in "break a run", or ""."""
    (towards, away), (wanted, shunned) = _pull(later, rules), _pull(earlier, rules)
    if earlier.breaks_ties:  # Its own words say that it gives way.
        return ""
    if earlier.name == "singles-first" and later.name in ("keep", "go-out-on"):
        return "break a run"
    if not (towards & shunned and (away & wanted or not earlier.only_picks_a_card)):
        return ""
    if earlier.name == "singles-first":
        return "break a run" if towards & ~rules.wilds else "pass over a single card"
    if earlier.name in KEEPING_CARDS:
        return f"spend {one_of(towards & shunned, rules.all_cards)}"
    return "miss an attack" if earlier.name == "attack" else f"go against step {number}"


def step_sentence(steps: Sequence[Step], rules: Rules, players: int) -> str:
    """Word the last of these steps, as an exception to the others wherever it overrules them."""
    *earlier, step = steps
    words = step_in_words(*parsed(step.habit), rules, players, breaks_ties=step.breaks_ties)
    if step.breaks_ties:
        return f"If you still have a choice, {words}."
    if step.name != "cheat":
        conflicts = (_conflict(step, each, number, rules) for number, each in enumerate(earlier, 1))
        exceptions = [*filter(None, dict.fromkeys(conflicts))]
        overrules_a_tie = step.only_picks_a_card and any(each.breaks_ties for each in earlier)
        if (overrules_a_tie and not exceptions) or len(exceptions) > MOST_EXCEPTIONS:
            words += ", whatever the steps above say"
        elif exceptions:
            words += f", even if you must {listed(exceptions, 'or')}"
    return f"{capitalised(words)}."


def _define_an_attack(rules: Rules, players: int, goal: GoalName) -> str:
    """Say which cards count as an attack on the next player under these rules."""
    backwards = rules.among(rules.hits_previous) if players > MIN_PLAYERS else 0
    demanding, deck = rules.among(rules.demand_cards), rules.all_cards
    cards = [one_of(rules.attacks & ~backwards, deck)] if rules.attacks & ~backwards else []
    cards += [f"{one_of(demanding, deck)} if you hold a rank to demand"] if demanding else []
    cards += ["a run that ends with one"] if _leading_to_attacks(rules) else []
    in_a_duel = backwards and goal == NOT_LAST.name
    more = f" Once only two are left, {one_of(backwards, deck)} counts too." if in_a_duel else ""
    return f"An attack is {', or '.join(cards)}.{more}"


def _define_a_single_card(rules: Rules) -> str:
    """Say which cards count as single, and so as part of no run, under these rules."""
    if not has_runs(rules):
        return "Every card is a single card here, unless it is wild."
    apart, deck = rules.among(rules.suit_cards) & ~rules.wilds, rules.all_cards
    never = f", and is not {one_of(rules.wilds, deck)}" if rules.wilds else ""
    always = f" {capitalised(one_of(apart, deck))} always counts as single." if apart else ""
    return f"A single card is one that is in no run{never}.{always}"


def terms_in(
    steps: Sequence[Step | Stage], players: int, rules: Rules, goal: GoalName
) -> Iterator[str]:
    """Yield a definition of each term that these steps use: a run, a single card, an attack."""
    habits = [parsed(step.habit) for step in steps]
    names = {modifier.name for modifier, _ in habits}
    counts = {condition.field for _, term in habits for condition in term.conditions}
    if has_runs(rules):
        yield _RUNS[rules.runs]
    if "singles-first" in names or "singles" in counts:
        yield _define_a_single_card(rules)
    if names.intersection(_ABOUT_ATTACKS):
        yield _define_an_attack(rules, players, goal)
    if "dearest" in names and (lone := rules.named(rules.lone_card_points)):
        cards = capitalised(all_of(lone, rules.all_cards))
        yield f"Remember that {cards} count differently if you hold nothing else."


def _default_play(base: str, steps: Sequence[Step], rules: Rules) -> str:
    """Say what the player does wherever the steps leave a choice."""
    if base != CASUAL:
        return f"No step stops you from going out. Where they leave a choice, play as {base} does."
    tables, runs = compile_rules(rules), has_runs(rules)
    lay = "lay any card that fits" + (", and the longest run it starts" if runs else "")
    names_a_suit = any(step.name == "weak-suit" for step in steps)
    unless = ", unless a step says otherwise" if names_a_suit else ""
    naming = {
        "demand the rank you hold most of, among those allowed": tables.demand_cards,
        f"name the suit you hold most of{unless}": tables.naming_cards,
    }
    sentences = ["Always go out if you can.", f"Where the steps leave a choice, {lay}."]
    sentences += [
        f"With {one_of(int(cards), rules.all_cards)}, {what}."
        for what, cards in naming.items()
        if cards
    ]
    if rules.stand_ins:
        best = "starts your longest run" if runs else "makes the next player draw most"
        sentences.append(f"Let a Joker stand for the card that {best}.")
        if runs:
            sentences.append(f"Add a Joker to a run only if {BRIDGED} more cards can follow it.")
    return " ".join(sentences)


def _facts(seen: AtTheTable, ladder: Ladder, players: int, rules: Rules) -> list[str]:
    """Word what the ladder's player sees in an example, besides the hand and the top card."""
    table = new_state(rules, MIN_PLAYERS).table
    table.penalty_cards, table.penalty_turns = seen.penalty_cards, seen.penalty_turns
    table.demand, table.demander, table.barred = seen.demand, NOBODY, seen.barred
    facts = [f"you have just laid {seen.just_laid}"] if seen.just_laid else describe_pending(table)
    if seen.players_left == MIN_PLAYERS < players:
        facts.append("two players are left")
    stuck = " and has just drawn" if seen.next_is_stuck else ""
    facts.append(f"the next player holds {counted(seen.next_holds, 'card')}{stuck}")
    weak = suits_drawn_on(rules, seen.next_drew_on)
    if weak and any(modifier.name == "weak-suit" for modifier, _ in ladder.strategy.modifiers):
        facts.append(f"they last drew on {listed(weak)}")
    looks_at = {each.field for _, term in ladder.strategy.modifiers for each in term.conditions}
    if "fewest" in looks_at and seen.fewest_held and seen.players_left > MIN_PLAYERS:
        facts.append(f"the smallest of the other hands has {counted(seen.fewest_held, 'card')}")
    if looks_at.intersection(MATCH_FIELDS) and seen.score is not None:
        standing = "level" if not seen.lead else "in the lead" if seen.lead > 0 else "behind"
        facts.append(f"you are {standing} in the match, with a total of {seen.score:,}")
    return facts


def _explained_stage(stage: Stage, ladder: Ladder, players: int, rules: Rules) -> Stage:
    """Return the stage with its reason and its example in words."""
    example = stage.example
    if example:
        example = replace(example, facts=_facts(example.seen, ladder, players, rules))
    return replace(stage, why=why(stage.reason), example=example)


def _evening(plan: Plan, goal: GoalName) -> str:
    """Say how often the short plan wins the most deals of an evening, unless that is a match."""
    if not plan.short or goal == "match":
        return ""
    is_even = shown(plan.opponents) == plan.baseline
    without = top_rate(plan.baseline_win_rate, plan.players, EVENING).value
    after = top_rate(plan.stages[plan.short - 1].win_rate, plan.players, EVENING).value
    return (
        f"With the short plan you win the most deals on {100 * after:.0f} evenings in 100, "
        f"instead of {100 * (1 / plan.players if is_even else without):.0f}."
    )


def explained_plan(plan: Plan, result: HoldResult, base: StrategySpec) -> Plan:
    """Return the plan with all its sentences: the summary, the steps and why each one pays."""
    rules, goal = result.rules, result.goal
    steps = [Step(stage.habit, stage.breaks_ties) for stage in plan.stages]
    ladder = Ladder(base, tuple(steps))
    sentences = [step_sentence(steps[: n + 1], rules, plan.players) for n in range(len(steps))]
    kinds = [each for each in result.kinds if each.players == plan.players]
    extras = [each for each in result.extras if each.players == plan.players]
    return replace(
        plan,
        summary=[headline(plan, rules, goal), *what_not_to(kinds, extras, rules)],
        steps=sentences,
        evening=_evening(plan, goal),
        note=_default_play(plan.baseline, steps, rules),
        terms=[*terms_in(steps, plan.players, rules, goal)],
        stages=[_explained_stage(stage, ladder, plan.players, rules) for stage in plan.stages],
    )


# The answer, as a friend would give it, and the tips that follow the plan.


def the_others(plan: Plan) -> str:
    """Name the opponents that a plan was measured against, as in "casual players"."""
    is_own_kind = shown(plan.opponents) == plan.baseline != CASUAL
    return plan.baseline if is_own_kind else players_called(plan.opponents)


def starting_figure(plan: Plan, goal: GoalName, against: Against | None = None) -> Estimate:
    """Return the figure without a plan, which among equals is exactly an even share."""
    row, share = against or plan, 1 / plan.players
    is_even = shown(row.opponents) == plan.baseline and goal != "points"
    return Estimate(share, share, share) if is_even else row.baseline_figure


def outcome(before: float, after: float, goal: GoalName) -> str:
    """Word a change, as in "you win about 33 games in 100 instead of 25"."""
    unit = UNITS[goal]
    is_fine = abs(after - before) * unit.scale < SMALL_CHANGE
    figure = ("" if is_fine else "about ") + unit.figure(after, is_fine)
    return f"{_OUTCOMES[goal].format(figure)} instead of {unit.figure(before, is_fine)}"


def things_held(habits: Sequence[str], rules: Rules) -> list[str]:
    """List what these steps hold back, such as "runs" and "Aces", or nothing if it has no name."""
    steps = [*map(Step, habits)]
    names = {step.name for step in steps}
    if names - {"keep", "go-out-on", "singles-first"}:
        return []
    cards = functools.reduce(operator.or_, (step.cards(rules) for step in steps), 0)
    runs = ["runs"] if "singles-first" in names else []
    return [*runs, all_of(cards, rules.all_cards)] if cards else runs


def held_back(habits: Sequence[str], rules: Rules) -> str:
    """Name what these steps hold back, as in "your runs and your Aces", or else return ""."""
    return " and ".join(f"your {thing}" for thing in things_held(habits, rules))


def _lead(answer: str, players: int, baseline: str = CASUAL) -> str:
    """Begin an answer, as in "Yes. With 4 players"."""
    start = "" if baseline == CASUAL else f" and starting from {baseline}"
    return f"{capitalised(answer)}. With {players} players{start}"


def _hold_back(lead: str, held: str, change: str) -> str:
    """Finish an answer with what to hold back, and what that changes."""
    return f"{lead}, hold back {held}, and {change}."


def verdict(answer: str, players: int, held: str, change: str) -> str:
    """Word a casual player's answer: "Yes. With 4 players, hold back {held}, and {change}."."""
    return _hold_back(_lead(answer, players), held, change)


def _change(gain: Estimate, goal: GoalName) -> str:
    """Say what a gain does to the figure, as in "saves 2.1 points a game"."""
    unit = UNITS[goal]
    if gain.low <= 0 <= gain.high:
        return "makes no clear difference"
    verb = unit.gains if gain.value > 0 else unit.costs
    return f"{verb} {unit.amount(gain.value, is_rough=unit.scale > 1)} {unit.per}"


def _what_matters_more(plan: Plan, rules: Rules, goal: GoalName) -> str:
    """Name the step that gains most for the score, or return "" if the answer rests on that one."""
    holding = plan.holding
    others = [stage for stage in plan.stages if stage.habit not in holding.habits]
    best = max(plan.stages, key=lambda stage: stage.gain.value, default=None)
    if not (GOALS[goal].follows_the_score and best and best in others):
        return ""
    words = step_in_words(*parsed(best.habit), rules, plan.players, breaks_ties=best.breaks_ties)
    answer = (
        f"step {plan.stages.index(best) + 1} matters most: {words}. "
        f"That {_change(best.gain, goal)}."
    )
    if not holding.habits:
        return f"{answer} These rules leave nothing to hold back."
    held = held_back(holding.habits, rules) or "as step 1 says"
    how = held if len(others) < len(plan.stages) else "in the best way that we tried"
    steps = [str(number + 1) for number in range(len(holding.habits))]
    how += f", in steps {listed(steps)}," if len(steps) > 1 else ""
    return f"{answer} Holding back {how} {_change(holding.gain, goal)}."


def headline(plan: Plan, rules: Rules, goal: GoalName) -> str:
    """Say yes, no or hardly for a plan's table, with what to hold back and what that gains."""
    holding = plan.holding
    yardstick = GOALS[goal].yardstick(plan.baseline_figure.value, rules)
    may_be_more = holding.gain.high >= WORTH_A_YES * yardstick
    doubt = ", as far as these games show" if holding.answer == "hardly" and may_be_more else ""
    lead = _lead(holding.answer + doubt, plan.players, plan.baseline)
    if more := _what_matters_more(plan, rules, goal):
        return f"{lead}, {more}"
    if not holding.habits:
        return f"{lead}, these rules leave nothing to hold back."
    change = outcome(starting_figure(plan, goal).value, holding.figure.value, goal)
    if [stage.habit for stage in plan.stages[:1]] != holding.habits[:1]:
        habit = habit_in_words(*parsed(holding.habits[0]), rules)
        return f"{lead}, the best way tried was {habit}, and then {change}."
    return _hold_back(lead, held_back(holding.habits, rules) or "as step 1 says", change)


def cards_of(kinds: Sequence[CardAdvice], rules: Rules) -> str:
    """Name the cards of all these kinds together, as in "2s and 3s"."""
    cards = sum(Step(f"keep={kind.cards}").cards(rules) for kind in kinds)
    return all_of(cards, rules.all_cards)


def bluffing_costs(extras: Sequence[Extra]) -> bool:
    """Tell whether drawing just to bluff was shown to cost."""
    return any((extra.habit, extra.verdict) == ("bluff", "costs") for extra in extras)


def what_not_to(kinds: Sequence[CardAdvice], extras: Sequence[Extra], rules: Rules) -> list[str]:
    """Return a sentence that warns against the holds and bluffs that cost, or an empty list."""
    spent = [kind for kind in kinds if kind.advice == "spend"]
    clauses = [f"do not hold back your {cards_of(spent, rules)}"] if spent else []
    if bluffing_costs(extras):
        clauses.append("do not draw just to bluff")
    return [f"{capitalised(', and '.join(clauses))}."] if clauses else []


def _step_numbers(plan: Plan, *habits: str) -> list[int]:
    """Return the numbers, from 1, of the plan's steps that use one of these modifiers."""
    return [n for n, stage in enumerate(plan.stages, 1) if Step(stage.habit).name in habits]


def card_tips(kinds: Sequence[CardAdvice], plan: Plan, rules: Rules) -> dict[str, str]:
    """Return the tips "Keep", "Spend" and "Either", which sort the special cards, by title."""
    tips: dict[str, str] = {}
    saving = "".join(
        f" Step {n} is the one exception." for n in _step_numbers(plan, "one-at-a-time")
    )
    for advice, title, more in (
        ("keep", "Keep", ""),
        ("spend", "Spend", f" Saving them costs you, so lay them like any card.{saving}"),
        ("either", "Either", " We found little or no difference."),
    ):
        advised = [kind for kind in kinds if kind.advice == advice]
        by_step = grouped([kind for kind in advised if kind.step <= plan.short], lambda k: k.step)
        sentences = [
            cards_of(by_step[step], rules) + (f", as step {step} says." if step else f".{more}")
            for step in sorted(by_step)
        ]
        # The further steps are folded away, and a printed page leaves them out.
        if further := [kind for kind in advised if kind.step > plan.short]:
            sentences.append(f"{cards_of(further, rules)}, but only once you know the whole plan.")
            sentences += ["Until then, lay them like any card."] * (advice == "keep")
        if sentences:
            tips[title] = " ".join(sentences)
    return tips


def _effect(extra: Extra, goal: GoalName) -> str:
    """Say what a bluff or a call does to the figure, as in "costs 2 wins in 100"."""
    unit = UNITS[goal]
    verb = {"pays": unit.gains, "costs": unit.costs}.get(extra.verdict)
    amount = unit.amount(extra.gain.value, is_rough=True)
    return f"{verb} {amount} {unit.per}" if verb else "makes no clear difference"


def bluffing_tips(extras: Sequence[Extra], plan: Plan, goal: GoalName) -> dict[str, str]:
    """Return the tips on whether to bluff and whether to call a bluff, by title."""
    by_habit = {extra.habit: extra for extra in extras}
    if not (bluff := by_habit.get("bluff")):
        return {BLUFF_TIP: f"You cannot. {MUST_LAY}"}
    answer = {"pays": "Yes.", "costs": "No."}.get(bluff.verdict, "No need.")
    tips = {
        BLUFF_TIP: f"{answer} Drawing on 1 turn in 10 when you could lay {_effect(bluff, goal)}."
    }
    if drawing := [*map(str, _step_numbers(plan, "draw", "hoard", "hoard-last"))]:
        tips[BLUFF_TIP] += f" Draw on purpose only where step {listed(drawing, 'or')} says so."
    call, on_bluffers = by_habit.get("call"), by_habit.get("call-bluffers")
    if call and on_bluffers:
        answer = "Yes" if call.verdict == "pays" else "Not here"
        tips["Call a bluff"] = (
            f"{answer}. Calling anyone who draws with {parsed(CALL)[1].value:g} cards or more "
            f"{_effect(call, goal)}. Against players who bluff until they are "
            f"caught, it {_effect(on_bluffers, goal)}."
        )
    return tips


def cheating_tip(plan: Plan, goal: GoalName) -> str:
    """Say whether cheating pays, which it does if the plan has a step that cheats."""
    for number in _step_numbers(plan, "cheat"):
        stage = plan.stages[number - 1]
        before = plan.stages[number - 2].figure if number > 1 else plan.baseline_figure
        return (
            f"It pays here. With step {number}, {outcome(before.value, stage.figure.value, goal)}."
        )
    return "No. It was not found to pay."


def _cost(cost: Estimate, goal: GoalName, with_the_unit: bool) -> str:
    """Say what dropping a step does, as in "costs 2.1" or "changes little"."""
    unit = UNITS[goal]
    if cost.low <= 0 <= cost.high:
        return "changes little"
    verb = unit.costs if cost.value > 0 else unit.gains
    return f"{verb} {unit.amount(cost.value)}{f' {unit.per}' if with_the_unit else ''}"


def among_equals_in_words(plan: Plan, goal: GoalName) -> str:
    """Say what happens when the others follow the whole plan too."""
    if not (equals := plan.among_equals):
        return ""
    unit, costs = UNITS[goal], equals.costs[: plan.short]
    even = equals.figure.value if goal == "points" else 1 / plan.players
    who = "a casual player" if plan.baseline == CASUAL else plan.baseline
    you = "end up with" if goal == "points" else "are back to"
    first_clear = next((cost for cost in costs if not cost.low <= 0 <= cost.high), None)
    steps = [f"step {n} {_cost(c, goal, c is first_clear)}" for n, c in enumerate(costs, 1)]
    return (
        f"You {you} {unit.figure(even)} {unit.per}, and {who} in your seat gets "
        f"{unit.figure(equals.baseline_figure.value)}. There, dropping {listed(steps)}."
    )


def too_few(games: int, fewest: int) -> str:
    """Say that there were too few games for an answer, and how many it takes."""
    return (
        f"Too few games to say: an answer takes at least {fewest:,} for each figure, and this had "
        f"{counted(games, 'game')}."
    )


def _at_most(bounds: Iterable[float]) -> str:
    """Word the largest of these gains as an upper bound, which is rounded up."""
    return f"at most {wins(math.ceil(1000 * max(0.001, *bounds)) / 1000)} wins in 100 games"


def bluff_or_card_in_words(reading: Sequence[Judged], splits: Sequence[Split]) -> str:
    """Say whether drawing on purpose matters by fooling the others, or by the card it keeps."""
    if not reading:
        return f"It is the card, since nobody can bluff. {MUST_LAY}"
    meaningful = [split for split in splits if split.meaningful]
    if not meaningful:
        return (
            "We found no sign that it fools anyone. Seeing who draws is worth "
            f"{_at_most(each.value.high for each in reading)} to the watchful opponent we tried."
        )
    most = _at_most(max(split.value.high, -split.value.low) for split in meaningful)
    is_the_card = all(abs(s.card.value) > abs(s.value.value) for s in meaningful)
    answer = "It is mostly the card you keep" if is_the_card else "The bluff can outweigh the card"
    unread = [each.players for each in reading if each.verdict != "pays"]
    caveat = f" The split means nothing {at_sizes(unread)}." if unread else ""
    return (
        f"{answer}. Fooling the watchful opponent we tried accounts for {most}. For that "
        f"opponent, watching honest players draw {by_table_size(reading)}.{caveat}"
    )
