"""The plan for one table: found, measured on deals of its own, and put into words."""

import dataclasses
from typing import Any

from makao_sim.common.words import capitalised, counted, listed
from makao_sim.game.cards import card_name, card_names
from makao_sim.game.groups import one_of
from makao_sim.game.moves import move_name
from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.rules.settings import MIN_PLAYERS
from makao_sim.game.rules.tables import compile_rules
from makao_sim.game.state import NOBODY, new_state
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import StandIn
from makao_sim.play.measurements.examples import Examples, Sighting
from makao_sim.play.stats.estimates import Estimate, difference
from makao_sim.play.stats.moments import Moments
from makao_sim.players.bases import idle_wilds
from makao_sim.players.habits import has_runs
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.players.wording import step_in_words
from makao_sim.report.positions import describe_pending
from makao_sim.tasks.hold.candidates import Draft
from makao_sim.tasks.hold.plan_search import SLOW_BOOST, NotPlayedError, PlanSearch, entry_of
from makao_sim.tasks.hold.result import Example, Plan
from makao_sim.tasks.hold.summary import Passes
from makao_sim.tasks.paired import Paired, plan_trial, points_changes
from makao_sim.tasks.planner import Planner

REPORTING = 1 / 2  # of the budget for one comparison
EXAMPLE_GAMES = 400
OLD_SHEET = "greedy+cheat-sheet"
_PLAN, _BASELINE = range(2)
_SHEET, _FIRST_STEP = 1, 2


def _simple_play(draft: Draft, rules: Rules) -> str:
    """What its base does, as an instruction."""
    base = draft.base
    runs, penalty = has_runs(rules), ["the heaviest penalty"] * bool(rules.draw_penalties)
    if base != "tidy":
        choice = {
            "greedy": "lay your longest run" if runs else "lay any card that fits",
            "attacker": "lay the heaviest penalty that you can" + ", or your longest run" * runs,
            "suit-keeper": "end your turn on the suit that you hold most of",
        }[base]
        return f"{choice}."
    idle = int(idle_wilds(compile_rules(rules)))
    is_kept = any(
        term.cards(rules) & idle or hold.name == "keep-last-wild"
        for hold, term in entry_of(draft).holds
    )
    aside = " (this plan does not keep it)" * (not is_kept)
    order = [one_of(idle, rules.all_cards) + aside] if idle else []
    order += ["the smallest group that fits"] if runs else [*penalty, "a card of your longest suit"]
    if rules.wilds & ~idle:
        order.append(one_of(rules.wilds & ~idle, rules.all_cards))
    ties = listed([*penalty, "the longest run", "your longest suit"], "or")
    return f"lay {', or else '.join(order)}." + f" Between equals, {ties}." * runs


def _note(draft: Draft, rules: Rules) -> str:
    tables = compile_rules(rules)
    counts_turns = "@turns" in draft.name
    notes = [f"Go out whenever you can{'; then take the steps in order' * (len(draft.steps) > 1)}."]
    wild = one_of(rules.wilds, rules.all_cards) if rules.wilds else ""
    if has_runs(rules) and (counts_turns or draft.base == "tidy" or "group" in draft.name):
        aside = f"; {wild} is in none" * bool(wild)
        notes.append(f"A group is cards that link up as in a run, or a lone card{aside}.")
    elif "@groups" in draft.name:
        notes.append(f"Each card{f' but {wild}' * bool(wild)} counts as a group.")
    if counts_turns:
        each = "group" if has_runs(rules) else "card that is not wild"
        bridges = int(tables.bridges)
        less = f", less one for {one_of(bridges, rules.all_cards)}" if bridges else ""
        notes.append(f"To go out you need a turn for each {each}{less}.")
    if tables.naming_cards or tables.demand_cards:
        what = ["suit"] * bool(tables.naming_cards) + ["rank"] * bool(tables.demand_cards)
        notes.append(f"Name the {listed(what, 'or')} that you hold most of.")
    return " ".join(notes)


def _example(seen: Sighting, rules: Rules) -> Example | None:
    if not seen.merit:
        return None
    table = new_state(rules, MIN_PLAYERS).table
    table.penalty_cards, table.penalty_turns = seen.penalty_cards, seen.penalty_turns
    table.demand, table.demander, table.barred = seen.demand, NOBODY, seen.barred
    laid = [f"you have just laid {card}" for card in card_names(seen.just_laid)]
    held = counted(seen.next_holds, "card") + " and has just drawn" * int(seen.next_is_stuck)
    return Example(
        hand=card_names(seen.hand),
        top=card_name(seen.top),
        facts=[*(laid or describe_pending(table)), f"the next player holds {held}"],
        move=move_name(seen.move),
        instead_of=move_name(seen.instead_of),
    )


class PlanFinder:
    """Only a `full` one measures each step again, and finds examples."""

    def __init__(self, planner: Planner, opponent: Entry, players: int, full: bool) -> None:
        self._search = PlanSearch(planner, opponent, players)
        self._planner, self._opponent = self._search.planner(REPORTING), opponent
        self.players, self._full = players, full

    def _trial(self, name: str, entries: list[Entry]) -> Part[Moments]:
        variants, table = [*map(StandIn, entries)], (self._opponent, self.players)
        return plan_trial(self._planner, name, variants, *table, deals_of="plan", boost=SLOW_BOOST)

    def _confirmed(self, tallies: Tallies) -> tuple[Draft, Paired]:
        """Steps that do not clearly pay on fresh deals are not given."""
        draft = self._search.found(tallies)
        trial = self._trial("plan", [entry_of(draft), *parse_entries([draft.base])])
        if trial not in tallies:
            raise NotPlayedError([trial])
        paired = Paired.of(trial, tallies)
        pays = difference(paired.wins({_PLAN: 1, _BASELINE: -1})).low > 0
        return draft if pays else Draft(draft.base, ()), paired

    def _details(self, draft: Draft) -> list[Part[Any]]:
        if not self._full:
            return []
        plan, without = entry_of(draft), [entry_of(draft.without(step)) for step in draft.steps]
        parts: list[Part[Any]] = [
            self._trial("steps", [plan, *parse_entries([OLD_SHEET]), *without])
        ]
        if without:
            line_up = self._planner.line_up("examples", plan, self._opponent, self.players)
            examples = Examples(dataclasses.replace(line_up, stand_ins=(*map(StandIn, without),)))
            games = min(EXAMPLE_GAMES, self._planner.budget.games)
            parts.append(
                self._planner.with_games(games).part("examples", examples, boost=SLOW_BOOST)
            )
        return parts

    def plan(self, tallies: Tallies) -> list[Part[Any]]:
        try:
            return self._details(self._confirmed(tallies)[0])
        except NotPlayedError as waiting:
            return waiting.parts

    def passes(self, tallies: Tallies) -> Passes:
        rules, holds = self._planner.rules, entry_of(self._confirmed(tallies)[0]).holds
        if not rules.must_lay and any(hold.name in ("draw", "hoard") for hold, _ in holds):
            return "pass"
        stops = has_runs(rules) and any(hold.way != "keeping" for hold, _ in holds)
        return "stop a run early" if stops else None

    def summarise(self, tallies: Tallies, masters_wins: Estimate) -> Plan:
        (draft, paired), rules = self._confirmed(tallies), self._planner.rules
        details, steps = self._details(draft), range(len(draft.steps))
        plan = Plan(
            players=self.players,
            name=draft.name,
            steps=[step_in_words(*pair, rules) for pair in entry_of(draft).modifiers],
            otherwise=capitalised("otherwise " * bool(steps) + _simple_play(draft, rules)),
            note=_note(draft, rules),
            baseline=draft.base,
            opponents=paired.opponent,
            games=paired.games,
            win_rate=paired.win_rate(_PLAN if steps else _BASELINE),
            baseline_win_rate=paired.win_rate(_BASELINE),
            master_win_rate=masters_wins,
            points_change=points_changes([(paired, _PLAN)], _BASELINE)[0] if steps else None,
        )
        if details:
            each = Paired.of(details[0], tallies)
            plan.cheat_sheet_win_rate = each.win_rate(_SHEET)
            plan.step_gains = [
                difference(each.wins({_PLAN: 1, _FIRST_STEP + n: -1})) for n in steps
            ]
            plan.examples = [_example(tallies[details[1]].sighting(step), rules) for step in steps]
        return plan
