"""This module defines the spec and the result of `sweep`, and plays its games."""

import itertools
from collections.abc import Sequence
from typing import Annotated, Any, Literal, get_args

import msgspec

from makao_sim.agents.compatibility import check_compatibility
from makao_sim.agents.specs import StrategySpec, parse_strategies
from makao_sim.common.errors import InputError, suggest
from makao_sim.engine.rules.ruleset import Rules, check_player_count
from makao_sim.report.result import NOT_EMPTY, Count, CountedResult, Judged, Positive, check_grid
from makao_sim.sim.execution.simulation import Simulation, together
from makao_sim.sim.lineup import CASUAL, USUAL_PLAYER
from makao_sim.sim.stats.estimates import Estimate
from makao_sim.sim.stats.verdicts import judge
from makao_sim.studies.base.axis import OVER, Axis, Over, RuleSet, new_axis
from makao_sim.studies.base.comparison import (
    Matchup,
    PairedGames,
    compare_variants,
    with_its_length,
)
from makao_sim.studies.base.effects import judged_gains
from makao_sim.studies.base.goals import WIN, Goal, GoalName, goal_option, implied_goal
from makao_sim.studies.base.lengths import TableSize, tables_of_equals
from makao_sim.studies.base.options import Option, Reading, ValueType, option
from makao_sim.studies.base.spec import StudySpec
from makao_sim.studies.base.values import COUNTS_DEALS, SIZES, STRATEGIES, STRATEGY, games_option
from makao_sim.studies.hold.figures import BLUFF, answer_to
from makao_sim.studies.hold.ladder import Ladder
from makao_sim.studies.hold.result import Answer
from makao_sim.studies.hold.search import Search
from makao_sim.studies.hold.study import check_the_start

Ask = Literal["holding", "wins", "length"]
DEFAULT_SIZES = (2, 4)
MAX_STRATEGIES = 8
HOLDING, BLUFFING = "holding", "bluffing"


class SweptGain(Judged, frozen=True, kw_only=True):
    """This is a strategy's gain under one rule set, in the figure of the goal.

    It is over the twin, or else over an even share or the opponent in that seat.
    """

    rule_set: str  # its label
    name: str  # the strategy, or for the answer of `hold` either `holding` or `bluffing`
    label: str = ""  # what the report calls it
    games: Positive  # behind this figure
    unfinished: Count  # how many of them were cut off at the turn limit
    strategy: str = ""  # for the answer of `hold`, the strategy that was found under this rule set
    habits: list[str] = []  # for the answer of `hold`, the steps that hold back
    answer: Answer | None = None  # for the answer of `hold`: `yes`, `hardly` or `no`


class SweptTable(TableSize, frozen=True, kw_only=True):
    """This is how long and how fair games are under one rule set, at one size of table."""

    rule_set: str  # its label
    seat_gap: Estimate  # between the best seat's win rate and the worst's


class SweepResult(CountedResult, frozen=True, kw_only=True):
    """The result of `sweep` has either gains or tables, for each rule set and size of table."""

    ask: Ask  # `holding`, `wins` or `length`
    goal: GoalName = "win"  # `win`, `not-last`, `points`, or `match`, whose games are matches
    setting: str | None  # the number of the rules that varies, if it alone does
    opponents: str  # the strategy in the other seats
    answers: dict[str, str] = {}  # further findings in words, by their headings
    rule_sets: Annotated[list[RuleSet], NOT_EMPTY]  # all that were gone over
    gains: list[SweptGain]  # empty if `ask` is `length`
    tables: list[SweptTable]  # only if `ask` is `length`
    parameter: str | None = None  # the strategy's parameter that varies, if the rules do not

    def __post_init__(self) -> None:
        check_grid(self.gains, "rule_set", "name")
        check_grid(self.tables, "rule_set")
        rows: list[SweptGain | SweptTable] = [*self.gains, *self.tables]
        if [*dict.fromkeys(row.rule_set for row in rows)] != [e.label for e in self.rule_sets]:
            raise ValueError("the figures must be of the rule sets named")
        if self.setting and type(getattr(self.rules, self.setting, None)) not in (int, float):
            raise ValueError("setting must name a number among the rules")
        if self.parameter and any(self.parameter not in e.parameters for e in self.rule_sets):
            raise ValueError("each rule set must have a value of the parameter")


def _read_ask(given: Any, reading: Reading) -> str:
    """Read what was typed for `--ask`, in any case. "hold" is short for "holding"."""
    asks: tuple[str, ...] = get_args(Ask)
    for ask in asks:
        if str(given).strip().lower() in (ask, ask.removesuffix("ing")):
            return ask
    raise InputError(f"A sweep cannot ask {given!r}. {suggest(str(given), asks)}")


def _seat_gap(seats: Sequence[Estimate]) -> Estimate:
    """Estimate the best seat's win rate less the worst's, over all that their ranges allow."""
    values, lows, highs = zip(*map(msgspec.structs.astuple, seats), strict=True)
    return Estimate(
        max(values) - min(values), max(max(lows) - min(highs), 0), max(highs) - min(lows)
    )


def _usual_goal(values: dict[str, Any]) -> Goal:
    """Return the goal that all of a sweep's rule sets imply. The length of a game needs none."""
    rule_sets = (each.rules for each in values["over"].rule_sets)
    return WIN if values["ask"] == "length" else implied_goal(*rule_sets)


class Sweep(StudySpec):
    """Ask one question under each preset, or each value of a setting or parameter, and say where
    the answer changes. Without a STRATEGY that has a hold, each gets the yes or no of `hold`,
    with what to hold back there.

      makao-sim sweep
      makao-sim sweep tidy+keep=A --over hand_size=3..9
      makao-sim sweep --ask length --over runs --over jokers=0
      makao-sim sweep my_bots.py:patient --over near=0..5
    """

    kind = "sweep"

    strategies: list[StrategySpec] = option(
        STRATEGIES,
        f"Who is measured. By default {CASUAL} learns to hold back.",
        is_an_argument=True,
    )
    over: Over = option(
        OVER,
        "All presets; some, as in polish,ours.toml; a setting's values, as in hand_size=3,5,7, "
        "hand_size=3..9, notice_chance=0..1:0.1 or runs; or a parameter's, as in near=1..5. May be "
        "repeated.",
        "presets",
    )
    ask: Ask = option(
        ValueType("QUESTION", 'one of "holding", "wins" and "length"', _read_ask),
        "holding: what holds gain over the twin. wins: what each STRATEGY wins above an even "
        "share. length: how long and how fair games are. By default holding, or over a parameter "
        "of a STRATEGY without a hold, wins.",
    )
    opponents: StrategySpec | None = option(
        STRATEGY,
        f"Who fills the other seats. By default {USUAL_PLAYER}, or for the answer of `hold` the "
        "player's own kind.",
    )
    players: list[int] = option(SIZES, "Table sizes, as in 3, 2,4 or 3-5. By default 2,4.")
    goal: Goal = goal_option(_usual_goal)
    games: int | None = games_option(f"For each figure. {COUNTS_DEALS}", 50_000)

    def settle(self) -> None:
        self.axis: Axis = new_axis(self.over.rule_sets, self.rules)
        has_holds = all(strategy.twin for strategy in self.strategies)
        self.ask = self.ask or ("wins" if self.axis.parameter and not has_holds else "holding")
        self.finds_the_answer = self.ask == "holding" and not (self.strategies and has_holds)
        self.measured = self._strategies_to_measure()
        if self.ask == "length" and self.opponents:
            raise InputError("For length everyone plays one strategy. Leave out the opponents.")
        if self.ask == "length" and self.goal not in (WIN, implied_goal(self.rules)):
            raise InputError("The length of a game has no goal. Leave out --goal.")
        is_among_equals = self.ask == "length" or self.finds_the_answer
        usual = self.measured if is_among_equals else parse_strategies([USUAL_PLAYER])
        self.opponent = self.opponents or usual[0]
        all_rules = self.rule_sets.values()
        self.players = self.players or [
            size for size in DEFAULT_SIZES if all(rules.can_seat(size) for rules in all_rules)
        ]
        for rule_set in self.axis.rule_sets:
            try:
                check_player_count(self.players[-1], rule_set.rules)
                playing = [strategy.using(rule_set.parameters) for strategy in self.measured]
                check_compatibility([*playing, self.opponent], rule_set.rules)
            except InputError as error:
                raise InputError(f"{rule_set.label}: {error}") from None

    def _strategies_to_measure(self) -> list[StrategySpec]:
        """Return the strategies named, or the default, and refuse too many or too few."""
        if self.ask == "wins" and not self.strategies:
            raise InputError("Name the strategy whose wins are to be measured.")
        usual = parse_strategies([CASUAL if self.ask == "holding" else USUAL_PLAYER])
        strategies = [*{strategy.name: strategy for strategy in self.strategies or usual}.values()]
        if len(strategies) > (1 if self.ask == "length" else MAX_STRATEGIES):
            most = f"{MAX_STRATEGIES} strategies"
            if self.ask == "length":
                most = "one strategy, which all play"
            raise InputError(
                f"Asking about {self.ask} takes at most {most}, not {len(strategies)}."
            )
        if not self.finds_the_answer:
            return strategies
        if len(strategies) > 1:
            raise InputError(
                "For holding, name one base or only strategies with a hold. To see how several "
                "strategies fare, add --ask wins."
            )
        check_the_start(strategies[0])
        return strategies

    @classmethod
    def reading_order(cls) -> list[Option]:
        """Read the goal last, since its default depends on the rule sets."""
        return sorted(super().reading_order(), key=lambda each: each.name == "goal")

    @property
    def usual_goal(self) -> Goal:
        return _usual_goal(vars(self))

    @property
    def rule_sets(self) -> dict[str, Rules]:
        return {each.label: each.rules for each in self.axis.rule_sets}

    @property
    def participants(self) -> list[StrategySpec]:
        return [*self.measured, self.opponent]

    def rule_arguments(self) -> dict[str, Any]:
        """Return the rules as they were given, since `set` also changes each preset gone over."""
        return {"rules": self.named_rules, "set": self.set}

    def _matchups(self) -> list[Matchup]:
        """List a matchup for each rule set and size of table."""
        matchups = []
        for rule_set, size in itertools.product(self.axis.rule_sets, self.players):
            other = self.opponent.using(rule_set.parameters if self.ask == "length" else {})
            matchups.append(
                Matchup((other,) * (size - 1), rule_set.rules, rule_set.label, rule_set.parameters)
            )
        return matchups

    def _gains(self) -> Simulation[list[SweptGain]]:
        """Measure each named strategy's gain in every matchup, with common random numbers.

        Strategies with one baseline share its games. Only wins have a known even share, and need
        none.
        """
        matchups = yield from together(with_its_length(self, each) for each in self._matchups())
        has_twins = self.ask == "holding"
        has_baselines = has_twins or self.goal != WIN
        skipped = 1 if has_baselines else 0  # A group's baseline comes first, and has no row.
        groups: dict[str, list[StrategySpec]] = {}
        for strategy in self.measured:
            if has_baselines:
                baseline = (strategy.twin or strategy) if has_twins else self.opponent
                groups.setdefault(baseline.name, [baseline]).append(strategy)
            else:
                groups[strategy.name] = [strategy]
        by_group = yield from together(
            compare_variants(self, name, variants, matchups, deals="sweep")
            for name, variants in groups.items()
        )
        places = [
            (table, index)
            for tables in zip(*by_group, strict=True)
            for table in tables
            for index in range(skipped, len(table.variants))
        ]
        names = [s.name for _ in matchups for group in groups.values() for s in group[skipped:]]
        if has_baselines:
            judgements = judged_gains(places, self.goal)
        else:
            judgements = judge([table.wins({n: 1}).above_even_share() for table, n in places])
        return [
            SweptGain(
                rule_set=table.matchup.label,
                name=name,
                players=table.players,
                games=table.games,
                unfinished=table.unfinished(index),
                **judgement,
            )
            for (table, index), name, judgement in zip(places, names, judgements, strict=True)
        ]

    def _holding_at(self, table: Matchup) -> Simulation[tuple[list[str], list[PairedGames]]]:
        """Find the best holds at a table, and return them with their games and a bluff's."""
        table = yield from with_its_length(self, table)
        search = Search(self, self.measured[0], table)
        ladder = yield from search.climb("holding")
        steps = ladder.steps[: ladder.holding] or (*filter(None, [search.best_hold]),)
        holder = Ladder(ladder.base, steps).strategy
        pairs = {HOLDING: [ladder.base, holder], BLUFFING: [holder, holder.overruled_by(BLUFF)]}
        played = yield from together(
            compare_variants(self, name, pair, [table], deals="sweep")
            for name, pair in pairs.items()
        )
        return [step.habit for step in steps], [games for [games] in played]

    def _gains_of_holding_back(self) -> Simulation[list[SweptGain]]:
        """Measure in every matchup what its best holds gain, and what a bluff adds to them."""
        played = yield from together(map(self._holding_at, self._matchups()))
        rows = [
            (name, habits, table)
            for habits, tables in played
            for name, table in zip((HOLDING, BLUFFING), tables, strict=True)
        ]
        judgements = judged_gains([(table, 1) for _, _, table in rows], self.goal)
        return [
            SweptGain(
                rule_set=table.matchup.label,
                name=name,
                players=table.players,
                games=table.games,
                unfinished=table.unfinished(1),
                strategy=table.strategy(1).name,
                habits=habits,
                answer=answer_to(judgement["value"], table.yardstick(self.goal))
                if habits
                else "no",
                **judgement,
            )
            for (name, habits, table), judgement in zip(rows, judgements, strict=True)
        ]

    def _lengths(self) -> Simulation[list[SweptTable]]:
        """Measure the length of games and the gap between the seats, in every matchup."""
        matchups = self._matchups()
        tables = yield from tables_of_equals(self, "", self.opponent, matchups)
        return [
            SweptTable(
                rule_set=matchup.label, seat_gap=_seat_gap(t.seats), **msgspec.structs.asdict(t)
            )
            for matchup, t in zip(matchups, tables, strict=True)
        ]

    def answer(self) -> Simulation[SweepResult]:
        is_about_length = self.ask == "length"
        gains = self._gains_of_holding_back if self.finds_the_answer else self._gains
        return SweepResult(
            ask=self.ask,
            goal=self.goal.name,
            setting=self.axis.setting,
            parameter=self.axis.parameter,
            opponents=self.opponent.name,
            rule_sets=self.axis.rule_sets,
            gains=[] if is_about_length else (yield from gains()),
            tables=(yield from self._lengths()) if is_about_length else [],
        )
