"""The three questions that a sweep can ask."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, get_args

import msgspec

from makao_sim.common.errors import InputError, suggest
from makao_sim.common.seeds import resolve_seed
from makao_sim.common.words import capitalised
from makao_sim.game.rules.reading import chosen_rules, parse_change
from makao_sim.game.rules.ruleset import Rules, check_player_count
from makao_sim.game.rules.writing import typed_options
from makao_sim.play.execution.budget import Games, new_budget
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import StandIn, quoted_command
from makao_sim.play.measurements.tables import TableTally
from makao_sim.play.stats.estimates import Estimate, Sample
from makao_sim.play.stats.moments import Moments
from makao_sim.play.stats.verdicts import judge
from makao_sim.players.compatibility import unfamiliar_rules
from makao_sim.players.contract import Named
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.tasks.hold.habits import holders_of, way_of
from makao_sim.tasks.hold.task import DEFAULT_BASE, DEFAULT_OPPONENTS, plain_base
from makao_sim.tasks.lengths import plan_table, table_size
from makao_sim.tasks.paired import Paired, plan_trial
from makao_sim.tasks.planner import Planner, table_sizes
from makao_sim.tasks.sweep import findings
from makao_sim.tasks.sweep.axis import Axis, named, new_axis
from makao_sim.tasks.sweep.result import Ask, RuleSet, SweepResult, SweptGain, SweptTable
from makao_sim.tasks.task import Task

DEFAULT_GAMES = 50_000
DEFAULT_SIZES = (2, 4)
MAX_STRATEGIES = 8


def question_named(typed: str) -> Ask:
    for ask in get_args(Ask):
        if typed.strip().lower() in (ask, ask.removesuffix("ing")):
            return ask  # type: ignore[no-any-return]
    raise InputError(f"A sweep cannot ask {typed!r}. {suggest(typed, get_args(Ask))}")


def _usual_question(axis: Axis, names: Sequence[Named]) -> Ask:
    has_holds = not axis.parameter or all(entry.twin for entry in parse_entries(names))
    return "holding" if has_holds else "wins"


def _measured(ask: Ask, names: Sequence[Named]) -> tuple[list[Entry], bool]:
    """The strategies that are measured, and whether they are the habits of `hold`'s verdict."""
    entries = parse_entries(names or [DEFAULT_BASE if ask == "holding" else DEFAULT_OPPONENTS[0]])
    entries = [*{entry.name: entry for entry in entries}.values()]
    if len(entries) > (1 if ask == "length" else MAX_STRATEGIES):
        most = "one strategy, which all play" if ask == "length" else f"{MAX_STRATEGIES} strategies"
        raise InputError(f"Asking about {ask} takes at most {most}, not {len(entries)}.")
    if ask == "wins" and not names:
        raise InputError("Name the strategy whose wins are to be measured.")
    if ask != "holding" or all(entry.twin for entry in entries):
        return entries, False
    if len(entries) > 1:
        raise InputError(
            "For holding, name one base or only strategies with a hold. To see how several "
            "strategies fare, add --ask wins."
        )
    return holders_of(plain_base(entries[0].named), ("keeping", "passing")), True


def _sizes(players: Sequence[int], rule_sets: Sequence[RuleSet]) -> list[int]:
    usual = [size for size in DEFAULT_SIZES if all(each.rules.can_seat(size) for each in rule_sets)]
    sizes = table_sizes(players or usual)
    for each in rule_sets:
        try:
            check_player_count(sizes[-1], each.rules)
        except InputError as error:
            raise InputError(f"{each.label}: {error}") from None
    return sizes


def _seat_gap(seats: Sequence[Estimate]) -> Estimate:
    """Its range spans every gap that the seats' own ranges allow."""
    values, lows, highs = zip(*map(msgspec.structs.astuple, seats), strict=True)
    return Estimate(
        max(values) - min(values), max(max(lows) - min(highs), 0), max(highs) - min(lows)
    )


class _Gain(NamedTuple):
    """Where a strategy's figure under one rule set comes from."""

    rule_set: str
    entry: Entry  # as it was named
    part: Part[Moments]
    variant: int  # 0 if it has no twin to be set against

    def sample(self, tallies: Tallies) -> Sample:
        paired = Paired.of(self.part, tallies)
        return paired.gain(self.variant) if self.variant else paired.wins({0: 1}).above_even_share()


class SweepTask(Task[SweepResult]):
    """Every rule set gets the same seeds, so that its figures do not depend on the others."""

    result_type = SweepResult

    def __init__(
        self,
        axis: Axis,
        rules: Rules,
        ask: Ask | None = None,
        names: Sequence[Named] = (),
        opponents: Sequence[Named] = (),
        players: Sequence[int] = (),
        games: Games = None,
        precision: float | None = None,
        seed: int | None = None,
        typed: Sequence[str] = (),  # the options that gave `axis` and `rules`
    ) -> None:
        budget, seed = new_budget(games, precision, DEFAULT_GAMES), resolve_seed(seed)
        ask = ask or _usual_question(axis, names)
        self._axis, self._ask, self._sizes = axis, ask, _sizes(players, axis.rule_sets)
        self._measured, self._is_the_verdict = _measured(ask, names)
        if ask == "length" and opponents:
            raise InputError("For length everyone plays one strategy. Leave out the opponents.")
        if len(opponents) > 1:
            raise InputError(f"A sweep takes one kind of opponent, not {len(opponents)}.")
        [self._opponent] = (
            self._measured if ask == "length" else parse_entries(opponents or DEFAULT_OPPONENTS[:1])
        )
        self._tables: list[tuple[str, Part[TableTally]]] = []
        self._gains: list[_Gain] = []
        for each, size in itertools.product(axis.rule_sets, self._sizes):
            planner, name = Planner(each.rules, seed, budget), each.label
            if ask == "length":
                everyone = self._opponent.using(each.parameters)
                self._tables.append((name, plan_table(planner, name, everyone, size)))
            else:
                self._gains += self._plan_gains(planner, each, size)
        options = [
            *(*typed, "--ask", ask),
            *(("--opponents", self._opponent.name) if opponents else ()),
            *("--players", ",".join(map(str, self._sizes)), *budget.options(), "--seed", str(seed)),
        ]
        reproduce = quoted_command("sweep", [*map(str, names)], options)
        super().__init__(reproduce, [*self._measured, self._opponent], rules, seed)

    def _plan_gains(self, planner: Planner, rule_set: RuleSet, players: int) -> Iterator[_Gain]:
        """Strategies with one twin share its games."""
        groups: dict[str, list[Entry]] = {}
        has_twins = self._ask == "holding"
        for entry in self._measured:
            groups.setdefault(((has_twins and entry.twin) or entry).name, []).append(entry)
        for first, entries in groups.items():
            playing = [entry.using(rule_set.parameters) for entry in entries]
            twins = [twin] if has_twins and (twin := playing[0].twin) else []
            name, variants = f"{rule_set.label}/{first}", [*map(StandIn, twins + playing)]
            part = plan_trial(planner, name, variants, self._opponent, players, deals_of="sweep")
            for variant, entry in enumerate(entries, len(twins)):
                yield _Gain(rule_set.label, entry, part, variant)

    @property
    def rule_sets(self) -> dict[str, Rules]:
        return {each.label: each.rules for each in self._axis.rule_sets}

    def _warnings(self, entries: Sequence[Entry], rules: Rules) -> list[str]:
        return unfamiliar_rules(entries, [*self.rule_sets.values()])

    def plan(self, tallies: Tallies) -> list[Part[Any]]:
        trials = {gain.part.key: gain.part for gain in self._gains}
        return [*trials.values(), *(part for _, part in self._tables)]

    def _label(self, entry: Entry) -> str:
        has_one_twin = len({(each.twin or each).name for each in self._measured}) == 1
        habits = [each.habit() for each in self._measured]
        is_told_by_habit = self._ask == "holding" and has_one_twin and len({*habits}) == len(habits)
        is_told_by_habit &= not self._axis.parameter  # It may be the habit's own number.
        return capitalised(entry.habit()) if is_told_by_habit else entry.name

    def _swept_gains(self, tallies: Tallies) -> Iterator[SweptGain]:
        judgements = judge([gain.sample(tallies) for gain in self._gains])
        for (rule_set, entry, part, variant), judgement in zip(
            self._gains, judgements, strict=True
        ):
            paired = Paired.of(part, tallies)
            yield SweptGain(
                rule_set=rule_set,
                name=entry.name,
                label=self._label(entry),
                players=paired.players,
                games=paired.games,
                unfinished=paired.unfinished(variant),
                **judgement,
            )

    def _about_gains(self, gains: list[SweptGain]) -> tuple[list[str], dict[str, str]]:
        answers = {
            f"{self._label(entry)}:": findings.about_one_strategy(
                [gain for gain in gains if gain.name == entry.name],
                self._axis,
                self._ask == "holding",
            )
            for entry in self._measured
        }
        if self._is_the_verdict:
            ways = {entry.name: way_of(entry) for entry in self._measured}
            return findings.about_holding(gains, ways, self._axis), answers
        first = self._measured[0]
        own, label = [gain for gain in gains if gain.name == first.name], self._label(first)
        subject = label if label == first.name else first.habit()
        return findings.in_brief(own, self._axis, subject, self._ask == "holding"), answers

    def _about_lengths(self, tables: list[SweptTable]) -> tuple[list[str], dict[str, str]]:
        first, *others = (
            findings.about_length([table for table in tables if table.players == size], self._axis)
            for size in self._sizes
        )
        larger = zip(self._sizes[1:], others, strict=True)
        return first, {f"And with {size}?": " ".join(own) for size, own in larger}

    def summarise(self, tallies: Tallies) -> SweepResult:
        gains = [*self._swept_gains(tallies)]
        tables = [
            SweptTable(rule_set=name, seat_gap=_seat_gap(t.seats), **msgspec.structs.asdict(t))
            for name, t in ((name, table_size(part, tallies)) for name, part in self._tables)
        ]
        finding, answers = self._about_lengths(tables) if tables else self._about_gains(gains)
        return SweepResult(
            **self.header,
            finding=self.briefly(finding, tallies),
            ask=self._ask,
            setting=self._axis.setting,
            opponents=self._opponent.name,
            games=tallies.games,
            answers=answers,
            rule_sets=self._axis.rule_sets,
            gains=gains,
            tables=tables,
            parameter=self._axis.parameter,
        )


def new_sweep(
    names: Sequence[Named],
    over: Sequence[str],
    ask: str | None,
    rules: str | None,
    changes: Sequence[str],
    rules_format: int,
    note: Callable[..., None],
    **question: Any,
) -> SweepTask:
    """From the options as they are typed. `question` has the other arguments of a `SweepTask`."""
    base, parsed = chosen_rules(rules, changes, rules_format, note), [*map(parse_change, changes)]
    found = named(
        over or ["presets"], base, parsed, rules is not None, rules_format, parse_entries(names)
    )
    typed = [*typed_options(rules, changes), *(word for each in over for word in ("--over", each))]
    asked = None if ask is None else question_named(ask)
    return SweepTask(new_axis(found, base), base, asked, names, **question, typed=typed)
