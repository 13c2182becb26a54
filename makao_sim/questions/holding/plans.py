"""The plan for one table: found, and then measured on deals of its own."""

import dataclasses

from makao_sim.game.cards import card_name, card_names
from makao_sim.game.moves import move_name
from makao_sim.play.execution.steps import Steps, both
from makao_sim.play.lineup import LineUp, StandIn
from makao_sim.play.measurements.examples import Examples, Sighting
from makao_sim.play.stats.estimates import Estimate, difference
from makao_sim.players.naming import Entry
from makao_sim.questions.core.comparison import Compared, Condition, compare, measure
from makao_sim.questions.core.effects import points_changes
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.holding.candidates import Draft
from makao_sim.questions.holding.plan_search import SLOW_BOOST, best_draft, entry_of, share_of
from makao_sim.questions.holding.result import AtTheTable, Example, Plan

REPORTING = 1 / 2  # of the budget for one comparison
EXAMPLE_GAMES = 400
_PLAN, _BASELINE = range(2)


def _on_fresh_deals(
    spec: Spec, name: str, variants: list[Entry], table: Condition
) -> Steps[Compared]:
    budget = share_of(spec.budget, REPORTING)
    [found] = yield from compare(spec, name, variants, [table], budget=budget, deals="plan")
    return found


def _step_gains(
    spec: Spec, table: Condition, plan: Entry, without: list[Entry]
) -> Steps[list[Estimate]]:
    found = yield from _on_fresh_deals(spec, "without-steps", [plan, *without], table)
    return [difference(found.wins({_PLAN: 1, n + 1: -1})) for n in range(len(without))]


def _example(seen: Sighting) -> Example | None:
    if not seen.merit:
        return None
    return Example(
        hand=card_names(seen.hand),
        top=card_name(seen.top),
        move=move_name(seen.move),
        instead_of=move_name(seen.instead_of),
        seen=AtTheTable(
            just_laid=next(iter(card_names(seen.just_laid)), None),
            next_holds=int(seen.next_holds),
            next_is_stuck=bool(seen.next_is_stuck),
            penalty_cards=int(seen.penalty_cards),
            penalty_turns=int(seen.penalty_turns),
            demand=int(seen.demand),
            barred=int(seen.barred),
        ),
    )


def _examples(
    spec: Spec, table: Condition, plan: Entry, without: list[Entry]
) -> Steps[list[Example | None]]:
    def watching(line_up: LineUp) -> Examples:
        return Examples(dataclasses.replace(line_up, stand_ins=(*map(StandIn, without),)))

    games = min(EXAMPLE_GAMES, share_of(spec.budget, REPORTING).games)
    budget = spec.budget.of_games(games, SLOW_BOOST)
    [found] = yield from measure(spec, "examples", watching, plan, [table], budget=budget)
    return [_example(found.sighting(step)) for step in range(len(without))]


def plan_for(spec: Spec, table: Condition) -> Steps[Plan]:
    """Steps that do not clearly pay on fresh deals are not given."""
    draft = yield from best_draft(spec, table)
    bare = Draft(draft.base, ())
    found = yield from _on_fresh_deals(spec, "plan", [entry_of(draft), entry_of(bare)], table)
    if difference(found.wins({_PLAN: 1, _BASELINE: -1})).low <= 0:
        draft = bare
    plan = Plan(
        players=table.players,
        name=draft.name,
        baseline=draft.base,
        opponents=found.opponent,
        games=found.games,
        win_rate=found.win_rate(_PLAN if draft.steps else _BASELINE),
        baseline_win_rate=found.win_rate(_BASELINE),
        points_change=points_changes([(found, _PLAN)], _BASELINE)[0] if draft.steps else None,
    )
    if draft.steps and not spec.is_brief:
        whole, without = entry_of(draft), [entry_of(draft.without(step)) for step in draft.steps]
        plan.step_gains, plan.examples = yield from both(
            _step_gains(spec, table, whole, without), _examples(spec, table, whole, without)
        )
    return plan
