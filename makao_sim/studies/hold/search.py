"""This module searches greedily for a ladder: each step adds most to those before it.

The candidates are steps that a person can decide in a few seconds, from their own hand and what
lies on the table. Each list begins with those that are easiest to say. They came from reading games
of `master` and `expert`, and from longer searches in duels under the default rules. Steps that
count groups, remember the pile or look three turns ahead win about one more game in 100, and are
left out. Other tables may have good steps that are not here.
"""

import copy
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from makao_sim.agents.conditions import MATCH_FIELDS
from makao_sim.agents.modifiers import has_runs
from makao_sim.agents.narrowing import Modifier
from makao_sim.agents.specs import StrategySpec, parse_strategies
from makao_sim.agents.terms import Term
from makao_sim.engine.cards import CardSet
from makao_sim.engine.rules.compiled import kinds
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.sim.execution.simulation import Simulation, together
from makao_sim.sim.lineup import USUAL_PLAYER
from makao_sim.sim.stats.estimates import Measured, Pooled, pooled
from makao_sim.studies.base.comparison import Matchup, PairedGames, compare_variants
from makao_sim.studies.base.goals import MATCH, NOT_LAST, POINTS, Goal
from makao_sim.studies.base.spec import StudySpec
from makao_sim.studies.hold.ladder import MOST_STEPS, SHORT_PLAN, Ladder, Step, as_a_value, parsed

ATTACKS = (3, 2, 1, 5)  # how few cards the next player must hold for an attack
# In a duel, two players who both pass with large hands can go round in circles for ever.
SMALL_HAND = "@hand:1-12"
NEARLY_OUT = ("@fewest:1-4", "@fewest:1-2")
NEAR_THE_LIMIT = 1 / 4  # of a match's limit

# A search always plays the same deals, so that a table has one plan whatever the seed.
SEARCH_SEED = 0
FULL_EFFORT = 48_000  # games. A larger budget sharpens the figures, and leaves the plan as it is.
# In each round, the share of the effort that a candidate gets, and how many go on.
ROUNDS = ((1 / 8, 10), (1 / 2, 4), (2, 4))
# A step must pay on fresh deals against this mix, in which each opponent has a share of the effort.
OWN_SHARE, OTHERS = 2, {"tidy": 1 / 4, USUAL_PLAYER: 1 / 4}
WORTH_LEARNING = 0.005  # of the player's figure, however sure a smaller gain may be
WORTH_A_YES = 0.02  # likewise: one win in 100 duels
NEARLY_AS_GOOD = 0.85  # of the best gain. From there on, the step that is easier to say is taken.
CLEARLY = 2  # standard errors
MOST_STALLED = 1 / 20_000  # of games, beyond those that the player without a plan leaves unfinished
Candidates = Callable[[Ladder, Matchup, Goal], list[Step]]
Part = Literal["holding", "short", "whole"]  # of a ladder: its first holds, the short plan, or all


def _possible(habits: Iterable[str], ladder: Ladder, rules: Rules) -> list[Step]:
    """Make steps of the habits that the rules have room for, and the ladder has no form of."""

    def family(modifier: Modifier, term: Term) -> tuple[str, CardSet, bool]:
        """Return what the forms of one habit share. One that looks at the scores is another."""
        name = "hoard" if modifier.name == "hoard-last" else modifier.name
        return name, term.cards(rules), any(c.field in MATCH_FIELDS for c in term.conditions)

    used = {*itertools.starmap(family, ladder.strategy.modifiers)}
    return [
        Step(term.label)
        for modifier, term in map(parsed, habits)
        if term.can_arise(modifier, rules) and family(modifier, term) not in used
    ]


def _for_each_kind(habit: str, ladder: Ladder, rules: Rules) -> list[str]:
    """Spell the habit for each kind of card that no step is about, as in "keep=A"."""
    several = (rules.wilds, rules.attacks) if habit == "keep" else ()
    groups = dict.fromkeys((*kinds(rules), rules.stand_ins, *several))
    return [
        f"{habit}={as_a_value(cards)}"
        for cards in groups
        if cards and not any(step.cards(rules) & cards for step in ladder.steps)
    ]


def _finishers(rules: Rules, goal: Goal) -> list[CardSet]:
    """List the groups of cards that it pays to go out on, for this goal: first all together."""
    paying = rules.finishers if goal == MATCH and rules.counts_points else 0
    if goal == POINTS:  # Doubling the others' points leaves one's own as they are.
        paying = rules.named([group for group, points in rules.finish_points.items() if points < 0])
    groups = (rules.named(group) & paying for group in (*rules.finish_points, rules.finish_doubles))
    return [*filter(None, dict.fromkeys((paying, *groups)))]


def _standings(rules: Rules, goal: Goal) -> list[str]:
    """List the conditions on the scores that mean something for this goal."""
    if goal != MATCH:
        return []
    near = [f"@limit:{math.ceil(NEAR_THE_LIMIT * rules.match_points)}"]
    return ["@lead", "@behind", *(near if rules.match_points else [])]


def keeping(ladder: Ladder, table: Matchup, goal: Goal) -> list[Step]:
    """List the ways of holding a card back by laying another."""
    rules = table.rules
    habits = [
        f"go-out-on={as_a_value(cards)}"
        for cards in _finishers(rules, goal)
        if not any(step.cards(rules) & cards for step in ladder.steps)
    ]
    habits += ["singles-first", *_for_each_kind("keep", ladder, rules)]
    return _possible(habits, ladder, rules)


def choosing(ladder: Ladder, table: Matchup, goal: Goal) -> list[Step]:
    """List the ways of choosing among the cards that fit. Only a plan that holds back may keep."""
    rules = table.rules
    urgent = [f"attack={cards}" for cards in ATTACKS]
    habits = [*_for_each_kind("prefer", ladder, rules), "longest-suit", "match=rank", "match=suit"]
    if goal.follows_the_score:
        urgent += [f"dearest{when}" for when in (*NEARLY_OUT, *_standings(rules, goal))]
        habits.insert(0, "dearest")
    if not has_runs(rules):  # With runs, a person would have to see where each ends.
        habits.append("weak-suit")
    steps = keeping(ladder, table, goal) if ladder.holding else []
    steps += _possible(habits, ladder, rules)
    # Above the other steps, it would spend a wild card to spare a run.
    whole_runs = _possible(["whole-group"], ladder, rules)
    ties = [Step(step.habit, breaks_ties=bool(ladder.steps)) for step in (*whole_runs, *steps)]
    return [*dict.fromkeys([*_possible(urgent, ladder, rules), *ties, *steps])]


def passing(ladder: Ladder, table: Matchup, goal: Goal) -> list[Step]:
    """List the ways of drawing or stopping although a card fits."""
    rules = table.rules
    # A larger table comes down to a duel only once someone has won, and then for last place.
    ends_in_a_duel = table.players > 2 and goal == NOT_LAST and not rules.end_at_first_out
    duel = "@duel" if ends_in_a_duel else ""
    habits = [f"one-at-a-time{duel}{SMALL_HAND}"]
    changers = rules.among(rules.suit_cards) or rules.wilds
    spent = sum(step.cards(rules) for step in ladder.steps if step.name == "prefer")
    for cards in dict.fromkeys((changers, rules.wilds, rules.stand_ins)):
        if cards and not cards & spent and not rules.must_lay:
            habits += [f"hoard-last={as_a_value(cards)}{duel}@next:{n}-up" for n in (3, 2, 5)]
            habits += [f"hoard={as_a_value(cards)}{duel}@next:{n}-up" for n in (3, 5)]
    for cards in _finishers(rules, goal)[:1]:
        if not cards & spent and not rules.must_lay:
            hoard = f"hoard-last={as_a_value(cards)}"
            habits += [f"{hoard}@fewest:{n}-up" for n in (3, 2, 5)]
            habits += [f"{hoard}{when}@fewest:3-up" for when in _standings(rules, goal)[:2]]
    if rules.among(rules.demand_cards):
        habits += [f"draw{duel}@demand@stuck@singles:{n}-up{SMALL_HAND}" for n in (2, 3)]
    if has_runs(rules):
        habits.append(f"draw{duel}@stuck@singles:3-up{SMALL_HAND}")
    habits.append(f"draw{duel}@stuck@hand:4-12")
    if table.players == 2 or ends_in_a_duel:
        habits.append(f"finish=2{duel}@hand:1-6")
    return _possible(habits, ladder, rules)


def cheating(ladder: Ladder, table: Matchup, goal: Goal) -> list[Step]:
    """List the step that cheats, if the rules allow it."""
    return _possible(["cheat=1"], ladder, table.rules)


def _upper_bound(gain: Measured) -> float:
    """Return the most that a measured gain may plausibly be."""
    return gain.mean + CLEARLY * gain.standard_error


class Search:
    """A search finds the steps of one ladder, at one table."""

    def __init__(self, spec: StudySpec, base: StrategySpec, table: Matchup) -> None:
        self.ladder = Ladder(base)
        self._holds: dict[Step, float] = {}  # the best that were tried as a first step
        self._spec, self._goal, self._table = copy.copy(spec), spec.goal, table
        self._spec.seed = SEARCH_SEED
        # Gains are larger at a small table, and games are longer at a large one.
        by_size = min(table.players / 4, 4 / table.players)
        self._effort = min(spec.budget.likely_games, FULL_EFFORT) * by_size
        # A step that passes may pay only beside another, so none of those is ever dropped.
        self._dropped: set[Step] = set()
        self._trials = 0
        self._usually_unfinished: int | None = None
        # A slow opponent would make the search too long, so a quick one takes its place.
        if table.opponents[0].base.is_slow and not base.base.is_slow:
            self._table = table.among(parse_strategies([*OTHERS])[0])

    @property
    def best_hold(self) -> Step | None:
        """Name the way of holding back that did best as a first step, if the rules have any."""
        return max(self._holds, key=self._holds.__getitem__, default=None)

    def _play_trial(
        self,
        variants: Sequence[StrategySpec],
        table: Matchup,
        share: float,
        to_the_end: bool = False,
    ) -> Simulation[PairedGames]:
        """Compare the variants with this share of the effort, on deals that no trial has had."""
        self._trials += 1
        [played] = yield from compare_variants(
            self._spec,
            f"search-{self._table.opponents[0].spelling}-{self._trials}",
            variants,
            [table],
            budget=self._spec.budget.of_games(share * self._effort),
            deals=f"search-{self._trials}",
            to_the_end=to_the_end,
            is_reported=False,
        )
        return played

    def _finalists(self, steps: list[Step], worth: float) -> Simulation[tuple[list[Step], float]]:
        """Race the steps, and return those that seem worth learning, the one to try first.

        They must gain the share `worth` of the player's figure. That least gain is returned too.
        """
        tried: dict[Step, list[Measured]] = {step: [] for step in steps}
        gains: dict[Step, Pooled] = {}
        for share, going_on in ROUNDS:
            # 1. Play each step that is left on top of the ladder, and pool its gains so far.
            variants = [self.ladder.strategy, *(self.ladder.then(step).strategy for step in steps)]
            played = yield from self._play_trial(variants, self._table, share)
            least = worth * played.yardstick(self._goal)
            for index, step in enumerate(steps, 1):
                tried[step].append(played.gain(index, self._goal))
                gains[step] = pooled(tried[step])
            # 2. Never try a clearly harmful step again.
            harmful = (step for step in steps if _upper_bound(gains[step]) < -least)
            self._dropped |= {step for step in harmful if step.only_picks_a_card}
            # 3. Keep the leaders that may yet be worth learning, and nearly as good as the first.
            steps = sorted(steps, key=lambda step: -gains[step].mean)[:going_on]
            leader = steps[0]
            if not self.ladder.steps and leader.holds_back:
                self._holds[leader] = gains[leader].mean
            surely = gains[leader].mean - CLEARLY * gains[leader].standard_error
            bar = max(least, NEARLY_AS_GOOD * surely if leader.only_picks_a_card else 0)
            steps = [step for step in steps if _upper_bound(gains[step]) > bar]
            if not steps:
                return [], least
            if len(steps) == 1 and surely > least:
                break
        # 4. Of those that are nearly as good as the best, the easiest to say goes first.
        best = max(gains[step].mean for step in steps)
        easy = [s for s in tried if s in steps and gains[s].mean >= NEARLY_AS_GOOD * best]
        return [step for step in dict.fromkeys(easy + steps) if gains[step].mean > least], least

    def _pays(self, step: Step, least: float) -> Simulation[bool]:
        """Tell whether on fresh deals the step clearly gains `least`, and pays in the mix too."""
        variants = [self.ladder.strategy, self.ladder.then(step).strategy]
        others = map(self._table.among, parse_strategies([*OTHERS]))
        tables = [(self._table, OWN_SHARE), *zip(others, OTHERS.values(), strict=True)]
        played = yield from together(self._play_trial(variants, *pair) for pair in tables)
        gains = [games.gain(1, self._goal) for games in played]
        is_clear = gains[0].mean > max(CLEARLY * gains[0].standard_error, least)
        return is_clear and pooled(gains).mean > 0

    def _unfinished(self, player: StrategySpec) -> Simulation[tuple[int, int]]:
        """Count the games that a table of this player leaves unfinished, and all its games."""
        played = yield from self._play_trial(
            [player], self._table.among(player), OWN_SHARE, to_the_end=True
        )
        return played.unfinished(0), played.games * self._table.length

    def _stalls(self, step: Step) -> Simulation[bool]:
        """Tell whether players who all took this step would leave more games unfinished."""
        if step.only_picks_a_card:
            return False
        if self._usually_unfinished is None:
            self._usually_unfinished, _ = yield from self._unfinished(self.ladder.base)
        unfinished, games = yield from self._unfinished(self.ladder.then(step).strategy)
        by_chance = CLEARLY * math.sqrt(2 * self._usually_unfinished)
        return unfinished > self._usually_unfinished + max(MOST_STALLED * games, by_chance)

    def _add_a_step(
        self, candidates: Candidates, worth: float = WORTH_LEARNING
    ) -> Simulation[bool]:
        """Add the best step that `candidates` lists, if one pays, and tell whether one did."""
        steps = candidates(self.ladder, self._table, self._goal)
        steps = [step for step in steps if step not in self._dropped]
        if not steps or len(self.ladder.steps) == MOST_STEPS:
            return False
        finalists, least = yield from self._finalists(steps, worth)
        for step in finalists:
            if (yield from self._pays(step, least)) and not (yield from self._stalls(step)):
                self.ladder = self.ladder.then(step)
                return True
        return False

    def _has_found(self, wanted: Part, candidates: Candidates) -> bool:
        """Tell whether no step that `candidates` lists could belong to the wanted part."""
        steps = len(self.ladder.steps)
        if wanted == "holding":
            return not 0 < self.ladder.holding == steps
        is_short_no_more = steps >= SHORT_PLAN or (steps > 0 and candidates is not choosing)
        return wanted == "short" and is_short_no_more

    def climb(self, wanted: Part = "whole") -> Simulation[Ladder]:
        """Add steps for as long as one pays, or until the wanted part of the ladder is known."""
        # 1. Begin with one or two ways of keeping a card, or else with a way of passing.
        if (yield from self._add_a_step(keeping)):
            yield from self._add_a_step(keeping, WORTH_A_YES)
        else:
            yield from self._add_a_step(passing)
        # 2. Add ways of choosing among cards, and last the hardest steps, which pass or cheat.
        for candidates in (
            [choosing, passing, cheating] if self.ladder.steps else [choosing, cheating]
        ):
            while not self._has_found(wanted, candidates):
                if not (yield from self._add_a_step(candidates)):
                    break
        return self.ladder
