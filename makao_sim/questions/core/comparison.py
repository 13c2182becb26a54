"""Variants of a player, under each of several conditions, on shared deals.

All variants get the same cards, seats and opponents, so most of the luck cancels between them. Each
condition has deals of its own, so its figures do not depend on which others are asked for.
"""

import dataclasses
import functools
import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from makao_sim.common.seeds import derived_seed
from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.context import MAX_STAND_INS, WHOLE
from makao_sim.play.execution.budget import Budget
from makao_sim.play.execution.measurement import T
from makao_sim.play.execution.parts import Part
from makao_sim.play.execution.steps import Steps, played
from makao_sim.play.lineup import LineUp, StandIn
from makao_sim.play.measurements.base import GameMeasurement
from makao_sim.play.measurements.trials import Trial
from makao_sim.play.stand_ins import STAND_IN_POINTS, STAND_IN_UNFINISHED, STAND_IN_WINS
from makao_sim.play.stats.estimates import Estimate, Sample, margin, mean, rate
from makao_sim.play.stats.moments import Coefficients, Moments, contrast
from makao_sim.players.naming import Entry
from makao_sim.questions.core.goals import NOT_LAST, POINTS, WIN, Goal
from makao_sim.questions.core.spec import Spec

Variant = Entry | StandIn


@dataclass(frozen=True)
class Condition:
    """All but the player who is measured."""

    opponents: tuple[Entry, ...]  # one for each of the other seats
    rules: Rules
    label: str = ""  # needed where conditions differ in their rules or parameters
    parameters: Mapping[str, float] = field(default_factory=dict)  # for the variants that have them
    has_own_deals: bool = True

    @property
    def players(self) -> int:
        return len(self.opponents) + 1

    @property
    def _table(self) -> list[str]:
        return [str(self.players), self.opponents[-1].spelling] if self.has_own_deals else []

    def key(self, name: str) -> str:
        return "/".join(filter(None, [self.label, name, *self._table]))

    def adapted(self, entry: Entry) -> Entry:
        """An opponent who takes the player's seat stays as the others are."""
        if entry is self.opponents[-1]:
            return entry
        return entry.using({k: v for k, v in self.parameters.items() if k in entry.parameters})

    def line_up(self, player: Entry, seed: int, deals: str) -> LineUp:
        """Conditions that differ in their rules alone get the same shuffles."""
        own_seed = derived_seed(seed, " ".join([deals, *self._table]))
        return LineUp((self.adapted(player), *self.opponents), self.rules, own_seed)


def against(
    opponents: Iterable[Entry], sizes: Iterable[int], rules: Rules, label: str = ""
) -> list[Condition]:
    """A table of each kind of opponent, at each size."""
    tables = itertools.product(opponents, sizes)
    return [Condition((each,) * (players - 1), rules, label) for each, players in tables]


@dataclass(frozen=True)
class Compared:
    """The figures of the variants under one condition. A variant is known by its index."""

    condition: Condition
    variants: Sequence[StandIn]
    # One trial takes only so many variants. Each has its moments, by measure and column, and the
    # variant in each column.
    batches: Sequence[tuple[Moments, Sequence[int]]]
    seed: int = 0  # of its deals

    @property
    def players(self) -> int:
        return self.condition.players

    @property
    def opponent(self) -> str:
        return self.condition.opponents[-1].name

    @property
    def games(self) -> int:
        """Of each variant."""
        return self.batches[0][0].deals * self.players

    def entry(self, index: int) -> Entry:
        return self.variants[index].entry

    def request(self, index: int) -> str:
        """The `run` that plays this variant's very games."""
        seats = self.entry(index), *self.condition.opponents
        return LineUp(seats, self.condition.rules, self.seed).request("run", games=self.games)

    def total(self, measure: int, weights: Coefficients, unit: int = 1) -> Sample:
        """The weighted sum of some variants' figures, deal by deal."""
        moments, own = next(batch for batch in self.batches if weights.keys() <= {*batch[1]})
        columns = {own.index(variant): weight for variant, weight in weights.items()}
        return contrast(moments, measure, columns, self.players, unit)

    def wins(self, weights: Coefficients) -> Sample:
        return self.total(STAND_IN_WINS, weights, WHOLE)

    def win_rate(self, index: int) -> Estimate:
        return rate(self.wins({index: 1}))

    def unfinished(self, index: int) -> int:
        return self.total(STAND_IN_UNFINISHED, {index: 1}).total

    def points(self, index: int) -> Estimate:
        rules, left = self.condition.rules, self.total(STAND_IN_POINTS, {index: 1})
        return mean(left.swinging_by(rules.dearest_card), rules.most_points)

    def figure(self, index: int, goal: Goal) -> Estimate:
        if goal == POINTS:
            return self.points(index)
        return rate(self.total(goal.measure, {index: 1}, goal.unit))

    def score(self, index: int, goal: Goal) -> int:
        """To rank the variants by: the higher, the better."""
        return self.total(goal.measure, {index: goal.sign}).total

    def change(
        self, index: int, measure: int, unit: int, baseline: int = 0, sign: int = 1
    ) -> Sample:
        """From the baseline's figure."""
        sample, entry = self.total(measure, {index: sign, baseline: -sign}, unit), self.entry(index)
        if measure == STAND_IN_POINTS:
            sample = sample.swinging_by(self.condition.rules.dearest_card)
        is_the_same = entry.never_holds(self.condition.rules) and entry.twin == self.entry(baseline)
        return sample.known_exactly() if is_the_same else sample

    def gain(self, index: int, goal: Goal = WIN, baseline: int = 0) -> Sample:
        """Over the baseline."""
        return self.change(index, goal.measure, goal.unit, baseline, goal.sign)


def _batches(variants: int) -> list[list[int]]:
    """The baseline plays in each."""
    size = MAX_STAND_INS - 1
    starts = range(1, max(variants, 2), size)
    return [[0, *range(start, min(start + size, variants))] for start in starts]


def _widest_margin(
    condition: Condition, variants: Sequence[StandIn], of_all: bool, moments: Moments
) -> float:
    so_far = Compared(condition, variants, [(moments, range(len(variants)))])
    gains = [{index: 1, 0: -1} for index in range(1, len(variants))] or [{0: 1}]
    if of_all:
        gains += [{one: 1, other: -1} for one, other in itertools.pairwise(range(len(variants)))]
        gains += [{index: 1} for index in range(len(variants))]
    return max(margin(so_far.wins(each)) for each in gains)


def _part(
    key: str, measurement: GameMeasurement[T], budget: Budget, width: Callable[[T], float] | None
) -> Part[T]:
    if budget.precision and width:
        return Part(key, measurement, budget, width)
    is_slow = any(entry.base.is_slow for entry in measurement.line_up.everyone)
    return Part(
        key, measurement, Budget(-(-budget.likely_games // (budget.slow_share if is_slow else 1)))
    )


def compare(
    spec: Spec,
    name: str,
    variants: Sequence[Variant],
    conditions: Sequence[Condition],
    *,
    budget: Budget | None = None,
    deals: str | None = None,
    to_the_end: bool = False,
    is_reported: bool = True,
    pins_every_figure: bool = False,
) -> Steps[list[Compared]]:
    """The figures under each condition. The first variant is the baseline.

    Checkpoints know a comparison by its `name`. Those with the same name for their `deals`, which
    is otherwise `name`, play the same ones. A game stops with its winner, unless it is played
    `to_the_end`, for last places and length, or the goal needs that. What is not reported only
    guides a search. A precision applies to the gains in wins, and with `pins_every_figure` also to
    each variant's win rate and its difference from the next.
    """
    to_the_end |= spec.goal == NOT_LAST
    given = [each if isinstance(each, StandIn) else StandIn(each) for each in variants]
    batches, seated, parts = _batches(len(given)), [], []
    for condition in conditions:
        own = [dataclasses.replace(each, entry=condition.adapted(each.entry)) for each in given]
        line_up = condition.line_up(given[0].entry, spec.seed, deals or name)
        seated.append((condition, own, line_up.seed))
        for number, batch in enumerate(batches):
            stand_ins = tuple(own[index] for index in batch)
            trial = Trial(
                dataclasses.replace(line_up, stand_ins=stand_ins), to_the_end, is_reported
            )
            key = condition.key(f"{name}+{number}" if number else name)
            width = functools.partial(_widest_margin, condition, stand_ins, pins_every_figure)
            parts.append(_part(key, trial, budget or spec.budget, width))
    moments = iter((yield from played(parts)))
    return [
        Compared(condition, own, [(next(moments), batch) for batch in batches], seed)
        for condition, own, seed in seated
    ]


def measure(
    spec: Spec,
    name: str,
    measurement: Callable[[LineUp], GameMeasurement[T]],
    player: Entry,
    conditions: Sequence[Condition],
    *,
    budget: Budget | None = None,
    deals: str | None = None,
    half_width: Callable[[T, int], float] | None = None,
) -> Steps[list[T]]:
    """The tally of another measurement of one player, under each condition.

    `half_width`, of a tally and the number of players, is what a precision applies to. Without it,
    a precision gets the games that pin down any one rate.
    """

    def part(condition: Condition) -> Part[T]:
        own = measurement(condition.line_up(player, spec.seed, deals or name))
        width = (lambda tally: half_width(tally, condition.players)) if half_width else None
        return _part(condition.key(name), own, budget or spec.budget, width)

    return (yield from played([*map(part, conditions)]))
