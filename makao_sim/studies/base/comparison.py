"""This module compares variants of a player in several matchups, with common random numbers.

All variants get the same cards, seats and opponents, so most of the luck cancels between them. Each
matchup has deals of its own, so its figures do not depend on which others are asked for.
"""

import copy
import functools
import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from makao_sim.agents.specs import StrategySpec, parse_strategies
from makao_sim.common.seeds import derived_seed
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.sim.execution.budget import Budget
from makao_sim.sim.execution.simulation import Simulation, played
from makao_sim.sim.execution.tasks import T, Task
from makao_sim.sim.game_loop import MAX_VARIANTS, WHOLE
from makao_sim.sim.lineup import CASUAL, LineUp, Variant
from makao_sim.sim.measurements.base import GameMeasurement
from makao_sim.sim.measurements.paired import PairedMatches, PairedTrial
from makao_sim.sim.stats.estimates import Estimate, Sample, margin, mean, rate
from makao_sim.sim.stats.moments import Coefficients, Moments, contrast
from makao_sim.sim.variants import VARIANT_POINTS, VARIANT_TURNS, VARIANT_UNFINISHED, VARIANT_WINS
from makao_sim.studies.base.goals import MATCH, NOT_LAST, POINTS, WIN, Goal
from makao_sim.studies.base.spec import StudySpec

PILOT_MATCHES = 60  # They tell how long a match is.
LONGEST_MATCH = 240  # deals. A longer one counts as that, so that a figure has enough matches.


@dataclass(frozen=True)
class Matchup:
    """A matchup is the table at which the measured player sits: its opponents and the rules."""

    opponents: tuple[StrategySpec, ...]  # one for each of the other seats
    rules: Rules
    label: str = ""  # needed where matchups differ in their rules or parameters
    parameters: Mapping[str, float] = field(default_factory=dict)  # for the variants that have them
    has_own_deals: bool = True  # whether its size and opponents go into its seed and keys
    length: int = 1  # the games of a budget that one match takes, where matches are played

    @property
    def players(self) -> int:
        return len(self.opponents) + 1

    @property
    def _deal_words(self) -> list[str]:
        """Return the size and the opponent as words, which set its seed and its keys apart."""
        return [str(self.players), self.opponents[-1].spelling] if self.has_own_deals else []

    def among(self, opponent: StrategySpec) -> "Matchup":
        """Return the same table with this opponent in all the other seats."""
        return replace(self, opponents=(opponent,) * len(self.opponents))

    def key(self, name: str) -> str:
        """Return the key under which checkpoints keep the task called `name` in this matchup."""
        return "/".join(filter(None, [self.label, name, *self._deal_words]))

    def adapted(self, strategy: StrategySpec) -> StrategySpec:
        """Give a strategy this matchup's parameters, unless it is the opponents' own strategy."""
        if strategy is self.opponents[-1]:
            return strategy
        values = {k: v for k, v in self.parameters.items() if k in strategy.parameters}
        return strategy.using(values)

    def line_up(self, player: StrategySpec, seed: int, deals: str) -> LineUp:
        """Seat `player` first. Matchups that differ in their rules alone get the same shuffles."""
        own_seed = derived_seed(seed, " ".join([deals, *self._deal_words]))
        return LineUp((self.adapted(player), *self.opponents), self.rules, own_seed)


def against(
    opponents: Iterable[StrategySpec], sizes: Iterable[int], rules: Rules, label: str = ""
) -> list[Matchup]:
    """Return a matchup for each kind of opponent at each size of table."""
    tables = itertools.product(opponents, sizes)
    return [Matchup((each,) * (players - 1), rules, label) for each, players in tables]


@dataclass(frozen=True)
class PairedGames:
    """These are the games of all variants in one matchup. A variant is known by its index."""

    matchup: Matchup
    variants: Sequence[Variant]
    # One trial takes only so many variants. Each has its moments, by measure and column, and the
    # variant in each column.
    batches: Sequence[tuple[Moments, Sequence[int]]]
    seed: int = 0  # the seed of its deals
    are_matches: bool = False  # whether each of its games is a whole match

    @property
    def players(self) -> int:
        return self.matchup.players

    @property
    def opponent(self) -> str:
        return self.matchup.opponents[-1].name

    @property
    def games(self) -> int:
        """Return how many games each variant played."""
        return self.batches[0][0].deals * self.players

    def strategy(self, index: int) -> StrategySpec:
        return self.variants[index].strategy

    def request(self, index: int) -> str:
        """Return the command that plays this variant's very games or matches."""
        seats = self.strategy(index), *self.matchup.opponents
        request = LineUp(seats, self.matchup.rules, self.seed).request
        if self.are_matches:
            return request("match", matches=self.games)
        return request("run", games=self.games)

    def total(self, measure: int, weights: Coefficients, unit: int = 1) -> Sample:
        """Return a weighted sum of some variants' totals of one measure, deal by deal."""
        moments, members = next(batch for batch in self.batches if weights.keys() <= {*batch[1]})
        columns = {members.index(variant): weight for variant, weight in weights.items()}
        return contrast(moments, measure, columns, self.players, unit)

    def wins(self, weights: Coefficients) -> Sample:
        """Return a weighted sum of wins, such as `{1: 1, 0: -1}` for variant 1 less variant 0."""
        return self.total(VARIANT_WINS, weights, WHOLE)

    def win_rate(self, index: int) -> Estimate:
        return rate(self.wins({index: 1}))

    def unfinished(self, index: int) -> int:
        """Count this variant's games that were cut off at the turn limit."""
        return self.total(VARIANT_UNFINISHED, {index: 1}).total

    def points(self, index: int) -> Estimate:
        """Estimate this variant's mean points in a game."""
        rules, left = self.matchup.rules, self.total(VARIANT_POINTS, {index: 1})
        return mean(left.swinging_by(rules.dearest_card), rules.most_points, rules.least_points)

    def figure(self, index: int, goal: Goal) -> Estimate:
        """Estimate a variant's figure for a goal: its rate of wins or last places, or its
        points."""
        if goal == POINTS:
            return self.points(index)
        return rate(self.total(goal.measure, {index: 1}, goal.unit))

    def yardstick(self, goal: Goal) -> float:
        """Return the size against which a gain over the baseline is large or small."""
        return goal.yardstick(self.figure(0, goal).value, self.matchup.rules)

    def score(self, index: int, goal: Goal) -> int:
        """Return a total by which to rank the variants for a goal. Higher is better."""
        return self.total(goal.measure, {index: goal.sign}).total

    def change(
        self, index: int, measure: int, unit: int, baseline: int = 0, sign: int = 1
    ) -> Sample:
        """Return a variant's measure less the baseline's, deal by deal, times `sign`."""
        sample = self.total(measure, {index: sign, baseline: -sign}, unit)
        strategy, rules = self.strategy(index), self.matchup.rules
        if measure == VARIANT_POINTS:
            sample = sample.swinging_by(rules.dearest_card)
        is_the_same = strategy.never_holds(rules) and strategy.twin == self.strategy(baseline)
        return sample.known_exactly() if is_the_same else sample

    def gain(self, index: int, goal: Goal = WIN, baseline: int = 0) -> Sample:
        """Return how much better this variant does for a goal than the baseline, deal by deal."""
        return self.change(index, goal.measure, goal.unit, baseline, goal.sign)


def _batches(variants: int) -> list[list[int]]:
    """Split the variants' indices into groups that fit one trial, each with the baseline."""
    size = MAX_VARIANTS - 1
    starts = range(1, max(variants, 2), size)
    return [[0, *range(start, min(start + size, variants))] for start in starts]


def _widest_margin(
    matchup: Matchup, variants: Sequence[Variant], pins_every_figure: bool, moments: Moments
) -> float:
    """Return the widest margin of error so far, among the figures that a precision applies to."""
    so_far = PairedGames(matchup, variants, [(moments, range(len(variants)))])
    gains = [{index: 1, 0: -1} for index in range(1, len(variants))] or [{0: 1}]
    if pins_every_figure:
        gains += [{one: 1, other: -1} for one, other in itertools.pairwise(range(len(variants)))]
        gains += [{index: 1} for index in range(len(variants))]
    return max(margin(so_far.wins(each)) for each in gains)


def _new_task(
    key: str,
    measurement: GameMeasurement[T],
    budget: Budget,
    width: Callable[[T], float] | None,
    length: int,
) -> Task[T]:
    """Make a task that plays to a precision if it can, and otherwise a fixed number of games."""
    if budget.precision and width:
        return Task(key, measurement, budget, width)
    is_slow = any(strategy.base.is_slow for strategy in measurement.line_up.everyone)
    share = length * (budget.slow_share if is_slow else 1)
    return Task(key, measurement, Budget(-(-budget.likely_games // share)))


def compare_variants(
    spec: StudySpec,
    name: str,
    variants: Sequence[StrategySpec | Variant],
    matchups: Sequence[Matchup],
    *,
    budget: Budget | None = None,
    deals: str | None = None,
    to_the_end: bool = False,
    is_reported: bool = True,
    pins_every_figure: bool = False,
    typical: int = 0,
) -> Simulation[list[PairedGames]]:
    """Play the variants on the same deals in each matchup. The first variant is the baseline.

    Checkpoints know a comparison by its `name`. Those with the same name for their `deals`, which
    is otherwise `name`, play the same ones. A game stops with its winner, unless it is played
    `to_the_end`, for last places and length, or the goal needs that. What is not reported only
    guides a search. A precision applies to the gains in wins, and with `pins_every_figure` also to
    each variant's win rate and its difference from the next. The others share the moves of the
    `typical` variant until they part from it, so that choice changes the time and no figure.
    """
    to_the_end |= spec.goal == NOT_LAST
    trial_type = PairedMatches if spec.goal == MATCH else PairedTrial
    given = [each if isinstance(each, Variant) else Variant(each) for each in variants]
    batches, seated, tasks = _batches(len(given)), [], []
    for matchup in matchups:
        adapted = [replace(each, strategy=matchup.adapted(each.strategy)) for each in given]
        line_up = matchup.line_up(given[typical].strategy, spec.seed, deals or name)
        seated.append((matchup, adapted, line_up.seed))
        for number, batch in enumerate(batches):
            batched = tuple(adapted[index] for index in batch)
            trial = trial_type(replace(line_up, variants=batched), to_the_end, is_reported)
            key = matchup.key(f"{name}+{number}" if number else name)
            width = functools.partial(_widest_margin, matchup, batched, pins_every_figure)
            length = 1 if spec.precision and is_reported else matchup.length
            tasks.append(_new_task(key, trial, budget or spec.budget, width, length))
    moments = iter((yield from played(tasks)))
    return [
        PairedGames(
            matchup,
            adapted,
            [(next(moments), batch) for batch in batches],
            seed,
            spec.goal == MATCH,
        )
        for matchup, adapted, seed in seated
    ]


def with_its_length(spec: StudySpec, matchup: Matchup) -> Simulation[Matchup]:
    """Count the deals of a match at this table, if the goal is the match, so that budgets suit it.

    Casual players always play the same few matches for that, so no seed changes the count.
    """
    if spec.goal != MATCH:
        return matchup
    pilot, [casual] = copy.copy(spec), parse_strategies([CASUAL])
    pilot.seed, table = 0, matchup.among(casual)
    [matches] = yield from compare_variants(
        pilot, "match-length", [casual], [table], budget=Budget(PILOT_MATCHES), is_reported=False
    )
    deals = matches.total(VARIANT_TURNS, {0: 1}).total / matches.games
    return replace(matchup, length=min(math.ceil(deals), LONGEST_MATCH))


def measure(
    spec: StudySpec,
    name: str,
    measurement: Callable[[LineUp], GameMeasurement[T]],
    player: StrategySpec,
    matchups: Sequence[Matchup],
    *,
    budget: Budget | None = None,
    deals: str | None = None,
    half_width: Callable[[T, int], float] | None = None,
) -> Simulation[list[T]]:
    """Play any measurement of one player in each matchup, and return an accumulator for each.

    `half_width`, of an accumulator and the number of players, is what a precision applies to.
    Without it, a precision gets the games that pin down any one rate.
    """

    def task(matchup: Matchup) -> Task[T]:
        line_up = matchup.line_up(player, spec.seed, deals or name)
        width = (lambda totals: half_width(totals, matchup.players)) if half_width else None
        key = matchup.key(name)
        return _new_task(key, measurement(line_up), budget or spec.budget, width, matchup.length)

    return (yield from played([*map(task, matchups)]))
