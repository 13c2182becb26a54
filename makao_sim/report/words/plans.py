"""A plan as a person follows it."""

from typing import Literal

from makao_sim.common.words import capitalised, counted, listed
from makao_sim.game.groups import one_of
from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.rules.settings import MIN_PLAYERS
from makao_sim.game.rules.tables import compile_rules
from makao_sim.game.state import NOBODY, new_state
from makao_sim.players.bases import idle_wilds
from makao_sim.players.habits import has_runs
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.players.wording import step_in_words
from makao_sim.questions.holding.result import AtTheTable, Plan
from makao_sim.report.words.positions import describe_pending

Passes = Literal["pass", "stop a run early"] | None  # the most that a plan asks


def _simple_play(plan: Entry, rules: Rules) -> str:
    """What its base does, as an instruction."""
    runs, penalty = has_runs(rules), ["the heaviest penalty"] if rules.draw_penalties else []
    if plan.base.name != "tidy":
        attack = "lay the heaviest penalty that you can"
        return {
            "greedy": "lay your longest run." if runs else "lay any card that fits.",
            "attacker": f"{attack}, or your longest run." if runs else f"{attack}.",
            "suit-keeper": "end your turn on the suit that you hold most of.",
        }[plan.base.name]
    idle = int(idle_wilds(compile_rules(rules)))
    is_kept = any(
        term.cards(rules) & idle or hold.name == "keep-last-wild" for hold, term in plan.holds
    )
    aside = "" if is_kept else " (this plan does not keep it)"
    order = [one_of(idle, rules.all_cards) + aside] if idle else []
    order += ["the smallest group that fits"] if runs else [*penalty, "a card of your longest suit"]
    if rules.wilds & ~idle:
        order.append(one_of(rules.wilds & ~idle, rules.all_cards))
    choice = f"lay {', or else '.join(order)}."
    ties = listed([*penalty, "the longest run", "your longest suit"], "or")
    return f"{choice} Between equals, {ties}." if runs else choice


def _note(plan: Entry, rules: Rules) -> str:
    tables, counts_turns = compile_rules(rules), "@turns" in plan.name
    in_order = "; then take the steps in order" if len(plan.modifiers) > 1 else ""
    notes = [f"Go out whenever you can{in_order}."]
    wild = one_of(rules.wilds, rules.all_cards) if rules.wilds else ""
    if has_runs(rules) and (counts_turns or plan.base.name == "tidy" or "group" in plan.name):
        aside = f"; {wild} is in none" if wild else ""
        notes.append(f"A group is cards that link up as in a run, or a lone card{aside}.")
    elif "@groups" in plan.name:
        notes.append(f"Each card{f' but {wild}' if wild else ''} counts as a group.")
    if counts_turns:
        each = "group" if has_runs(rules) else "card that is not wild"
        bridges = int(tables.bridges)
        less = f", less one for {one_of(bridges, rules.all_cards)}" if bridges else ""
        notes.append(f"To go out you need a turn for each {each}{less}.")
    naming = {"suit": tables.naming_cards, "rank": tables.demand_cards}
    if named := [what for what, cards in naming.items() if cards]:
        notes.append(f"Name the {listed(named, 'or')} that you hold most of.")
    return " ".join(notes)


def _facts(seen: AtTheTable, rules: Rules) -> list[str]:
    table = new_state(rules, MIN_PLAYERS).table
    table.penalty_cards, table.penalty_turns = seen.penalty_cards, seen.penalty_turns
    table.demand, table.demander, table.barred = seen.demand, NOBODY, seen.barred
    own = [f"you have just laid {seen.just_laid}"] if seen.just_laid else describe_pending(table)
    stuck = " and has just drawn" if seen.next_is_stuck else ""
    return [*own, f"the next player holds {counted(seen.next_holds, 'card')}{stuck}"]


def put_into_words(plan: Plan, rules: Rules) -> None:
    [entry] = parse_entries([plan.name])
    plan.steps = [step_in_words(*pair, rules) for pair in entry.modifiers]
    simple = _simple_play(entry, rules)
    plan.otherwise = f"Otherwise {simple}" if plan.steps else capitalised(simple)
    plan.note = _note(entry, rules)
    for example in plan.examples:
        if example and example.seen:
            example.facts = _facts(example.seen, rules)


def passes(plan: Plan, rules: Rules) -> Passes:
    holds = parse_entries([plan.name])[0].holds
    if not rules.must_lay and any(hold.name in ("draw", "hoard") for hold, _ in holds):
        return "pass"
    stops = has_runs(rules) and any(hold.way != "keeping" for hold, _ in holds)
    return "stop a run early" if stops else None
