"""A plan as a person follows it."""

from collections.abc import Iterator, Sequence
from typing import Literal

from makao_sim.common.words import capitalised, counted, listed
from makao_sim.game.groups import one_of
from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.rules.settings import MIN_PLAYERS
from makao_sim.game.rules.tables import compile_rules
from makao_sim.game.state import NOBODY, new_state
from makao_sim.players.habits import has_runs
from makao_sim.players.jokers import BRIDGED
from makao_sim.players.naming import parse_entries
from makao_sim.players.wording import step_in_words
from makao_sim.questions.hold import QUICK_GAMES
from makao_sim.questions.holding.result import AtTheTable, Plan
from makao_sim.report.words.positions import describe_pending, suits_drawn_on

HOW_TO_READ = (
    "Go out whenever you can. Otherwise go down the steps before each card that you lay: each "
    "narrows the choice that those above it left, and is skipped if it would leave no move."
)


def _an_attack(rules: Rules) -> str:
    demanding, cards = rules.among(rules.demand_cards), []
    if rules.attacks:
        cards.append(one_of(rules.attacks, rules.all_cards))
    if demanding:
        cards.append(f"{one_of(demanding, rules.all_cards)} while you hold a rank to demand")
    return f"An attack is {', or '.join(cards)}."


def _a_single(rules: Rules) -> str:
    apart = rules.wilds | rules.among(rules.suit_cards)
    never = f"; {one_of(rules.wilds, rules.all_cards)} is never one" if rules.wilds else ""
    other = f" Runs with {one_of(apart, rules.all_cards)} do not count." if apart else ""
    if not has_runs(rules):
        return f"Every card is a single card here{never}."
    return f"A single card is one that makes a run with none of your other cards{never}.{other}"


def terms_in(steps: Sequence[str], rules: Rules) -> Iterator[str]:
    """What the words of these steps mean."""
    for word, meaning in (("an attack", _an_attack), ("single card", _a_single)):
        if any(word in step for step in steps):
            yield meaning(rules)
    for number, step in enumerate(steps[1:], 2):
        if "go out in" in step.lower():
            yield (
                f"In step {number}, look ahead by the rules alone, even if a step above it will "
                "stop you on the way."
            )


def _jokers(rules: Rules) -> str:
    """As `players.jokers` has it."""
    end = "whose run ends" if has_runs(rules) else "that ends your turn"
    merits = [
        *(["that starts your longest run"] if has_runs(rules) else []),
        *([f"{end} in the most cards to draw"] if rules.among(rules.draw_penalties) else []),
        f"{end} in the suit that you hold most of",
    ]
    bridging = (
        f" Add one to a run only if {BRIDGED} more cards can follow it." if has_runs(rules) else ""
    )
    return (
        f"Lay a Joker to go out, or when no other card is left to choose.{bridging} Let it stand "
        f"for the card {'; of equals, the one '.join(merits)}; and then the highest, as above."
    )


def _otherwise(rules: Rules) -> str:
    """The base `simple`, as an instruction."""
    tables = compile_rules(rules)
    top = "Jokers and then Aces" if rules.jokers and not rules.stand_ins else "Aces"
    highest = f"the highest ({top} on top), and then spades, hearts, diamonds, clubs"
    sentences = [
        f"Of the cards left, lay the one that starts your longest run; of equals, {highest}. Go on "
        "with a run while you can."
        if has_runs(rules)
        else f"Of the cards left, lay {highest}."
    ]
    if tables.demand_cards:
        sentences.append("Demand the rank that you hold most of; of equals, the highest.")
    if tables.naming_cards:
        sentences.append("Name the suit that you hold most of; of equals, in the same order.")
    if rules.stand_ins:
        sentences.append(_jokers(rules))
    if rules.bluff_call_cards:
        unless = "" if rules.must_lay else " unless a step says so"
        sentences.append(f"Call no bluff{unless}.")
    return " ".join(sentences)


def _facts(seen: AtTheTable, plan: Plan, rules: Rules) -> list[str]:
    table = new_state(rules, MIN_PLAYERS).table
    table.penalty_cards, table.penalty_turns = seen.penalty_cards, seen.penalty_turns
    table.demand, table.demander, table.barred = seen.demand, NOBODY, seen.barred
    own = [f"you have just laid {seen.just_laid}"] if seen.just_laid else describe_pending(table)
    own += (
        [f"the player before you drew with {counted(seen.drawer_held, 'card')}"]
        if seen.drawer_held
        else []
    )
    own += ["two players are left"] if seen.players_left == MIN_PLAYERS < plan.players else []
    stuck = " and has just drawn" if seen.next_is_stuck else ""
    weak = suits_drawn_on(rules, seen.next_drew_on)
    drew = [f"they last drew on {listed(weak)}"] if weak and "+weak-suit" in plan.name else []
    return [*own, f"the next player holds {counted(seen.next_holds, 'card')}{stuck}", *drew]


def put_into_words(plan: Plan, rules: Rules) -> None:
    [entry] = parse_entries([plan.name])
    steps = (step_in_words(*pair, rules, plan.players) for pair in entry.modifiers)
    plan.steps = [f"{capitalised(step)}." for step in steps]
    plan.note, plan.terms = HOW_TO_READ, [*terms_in(plan.steps, rules)]
    if plan.games < QUICK_GAMES:
        plan.note += " With so few games, the search may have missed steps that pay."
    plan.otherwise = _otherwise(rules)
    for example in plan.examples:
        if example and example.seen:
            example.facts = _facts(example.seen, plan, rules)


def passes(plan: str, rules: Rules) -> Literal["pass", "stop a run early"] | None:
    """The most that it asks."""
    names = {modifier.name for modifier, _ in parse_entries([plan])[0].modifiers}
    if names & {"draw", "hoard", "hoard-last"}:
        return "pass"
    return "stop a run early" if has_runs(rules) and names & {"one-at-a-time", "finish"} else None
