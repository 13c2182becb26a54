"""What the right to pass is worth to a player who may hoard, how it hoards, and what stops it."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from makao_sim.common.errors import InputError
from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.execution.budget import Budget
from makao_sim.play.execution.measurement import CutOff
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import StandIn
from makao_sim.play.measurements import styles
from makao_sim.play.measurements.styles import FIRST_PLAYER, THE_OTHERS, Styles, wins_of_the_first
from makao_sim.play.stand_ins import STAND_IN_LASTS
from makao_sim.play.stats.estimates import Estimate, difference, rate
from makao_sim.play.stats.moments import Moments
from makao_sim.play.stats.verdicts import judge
from makao_sim.players.compatibility import meets_other_rules
from makao_sim.players.modifiers import NO_PASS
from makao_sim.players.naming import Entry
from makao_sim.tasks.paired import Paired, plan_trial
from makao_sim.tasks.planner import Planner
from makao_sim.tasks.studies.hoarding_result import (
    Duel,
    HoardingResult,
    RightToPass,
    UnderRules,
    answers,
    finding,
)
from makao_sim.tasks.styles import style_of
from makao_sim.tasks.sweep.result import RuleSet
from makao_sim.tasks.task import Task

SELF_PLAY_SHARE = 4  # Two hoarders play long games, so they get one game in so many.


def _twin_of(entry: Entry) -> Entry:
    """`+no-pass` goes first, since no modifier can undo an earlier one."""
    if any(modifier is NO_PASS for modifier, _ in entry.modifiers):
        raise InputError(f"{entry.name} never passes. Name it without +{NO_PASS.name}.")
    plain = dataclasses.replace(entry, modifiers=()).plus(NO_PASS.name)
    return dataclasses.replace(entry, modifiers=plain.modifiers + entry.modifiers)


def _unfinished(moments: Moments) -> Estimate:
    return rate(styles.per_case(moments, styles.UNFINISHED, FIRST_PLAYER))


class HoardingTask(Task[HoardingResult]):
    result_type = HoardingResult

    def __init__(
        self,
        planner: Planner,
        entry: Entry,
        opponents: Sequence[Entry],
        sizes: Sequence[int],
        over: Sequence[RuleSet],
    ) -> None:
        twin, others = _twin_of(entry), [e for e in over if e.rules != planner.rules]
        usual = next((e for e in over if e not in others), RuleSet("Unchanged", planner.rules))
        self._rule_sets = [usual, *others]
        super().__init__("", [entry, *opponents], planner.rules, planner.seed)
        pair = [StandIn(twin), StandIn(entry)]
        self._trials = [
            plan_trial(planner, "passing", pair, opponent, players, to_the_end=True)
            for players in sizes
            for opponent in opponents
        ]
        self._against_the_twin, self._against_itself = (
            [self._plan_duel(planner, each, opponent) for each in self._rule_sets]
            for opponent in (twin, entry)
        )
        self._duels = {e.name: self._plan_duel(planner, usual, e) for e in opponents}
        self._duels |= {twin.name: self._against_the_twin[0], entry.name: self._against_itself[0]}

    def _plan_duel(self, planner: Planner, rules: RuleSet, opponent: Entry) -> Part[Moments]:
        entry, games = self.entries[0], planner.budget.likely_games
        budget = Budget(-(-games // SELF_PLAY_SHARE) if opponent.name == entry.name else games)
        own = dataclasses.replace(planner, rules=rules.rules, budget=budget)
        return own.part(f"duel/{rules.label}", Styles(own.line_up("duel", entry, opponent, 2)))

    @property
    def rule_sets(self) -> dict[str, Rules]:
        return {each.label: each.rules for each in self._rule_sets}

    def plan(self, tallies: Tallies) -> list[Part[Any]]:
        duels = *self._duels.values(), *self._against_the_twin[1:], *self._against_itself[1:]
        return [*self._trials, *duels]

    def cut_offs_behind_the_finding(self, tallies: Tallies) -> list[CutOff]:
        own = self._trials[:: len(self.entries) - 1]  # against the first of the opponents
        return [each for part in own for each in part.measurement.cut_offs(tallies[part])]

    def _right_to_pass(self, tallies: Tallies) -> list[RightToPass]:
        tables = [Paired.of(part, tallies) for part in self._trials]
        return [
            RightToPass(
                players=table.players,
                opponents=table.opponent,
                win_rate=table.win_rate(1),
                twin_win_rate=table.win_rate(0),
                last_change=difference(table.gain(1, STAND_IN_LASTS)),
                **judgement,
            )
            for table, judgement in zip(tables, judge([t.gain(1) for t in tables]), strict=True)
        ]

    def _duel(self, opponent: str, moments: Moments) -> Duel:
        limit = self.header["rules"].turn_limit
        return Duel(
            opponent=opponent,
            games=2 * moments.deals,
            win_rate=rate(wins_of_the_first(moments, 2)),
            unfinished=_unfinished(moments),
            style=style_of(moments, FIRST_PLAYER, limit),
            opponent_style=style_of(moments, THE_OTHERS, limit),
        )

    def _under_rules(self, tallies: Tallies) -> list[UnderRules]:
        found = [tallies[part] for part in self._against_the_twin]
        judgements = judge([wins_of_the_first(moments, 2).above_even_share() for moments in found])
        rows = zip(self._rule_sets, found, judgements, self._against_itself, strict=True)
        return [
            UnderRules(
                players=2,
                rule_set=each.label,
                has_learned=not meets_other_rules(self.entries[0], each.rules),
                if_cut_offs_are_shared=difference(
                    wins_of_the_first(moments, 2, styles.WINS_IF_SHARED).above_even_share()
                ),
                hoarded=style_of(moments, FIRST_PLAYER, each.rules.turn_limit).hoarded,
                unfinished_against_itself=_unfinished(tallies[against_itself]),
                **judgement,
            )
            for each, moments, judgement, against_itself in rows
        ]

    def summarise(self, tallies: Tallies) -> HoardingResult:
        name, gains = self.entries[0].name, self._right_to_pass(tallies)
        duels = [self._duel(opponent, tallies[part]) for opponent, part in self._duels.items()]
        under_rules = self._under_rules(tallies)
        return HoardingResult(
            **self.header,
            finding=finding(name, gains),
            strategy=name,
            games=tallies.games,
            answers=answers(name, gains, duels, under_rules, self._rule_sets),
            right_to_pass=gains,
            duels=duels,
            rule_sets=self._rule_sets,
            under_rules=under_rules,
        )
