"""What keeping and passing are worth to a casual player, a careful one and a strong one."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from makao_sim.game.cards import CardSet
from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.execution.budget import Budget
from makao_sim.play.execution.steps import Steps, together
from makao_sim.play.stats.estimates import Estimate
from makao_sim.play.stats.verdicts import judge
from makao_sim.play.tryout import NEVER_PASSING, strongest
from makao_sim.players.compatibility import master_has_learned
from makao_sim.players.habits import has_runs
from makao_sim.players.learned.players import MASTER, MASTER_NO_PASS
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.questions.core.comparison import Compared, Condition, compare
from makao_sim.questions.core.effects import points_changes
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.holding.habits import BASELINE, HABIT_DEALS
from makao_sim.questions.holding.kept_cards import keeping
from makao_sim.questions.holding.result import Level, PureWay

PLAYERS = "random", BASELINE, MASTER.name, MASTER_NO_PASS.name
BLUFF = "bluff=0.1"
GAMES_FOR_A_STRONG_DEAL = 320  # of the budget
MOST_SIZES_SHOWN = 3


class _Row(NamedTuple):
    level: Literal["casual", "careful", "strong"]
    name: str
    plain: Entry
    holders: dict[PureWay, Entry]


class Levels(NamedTuple):
    """At one size of table."""

    rows: list[Level]
    masters_wins: Estimate


def sizes_shown(sizes: Sequence[int]) -> list[int]:
    if len(sizes) <= MOST_SIZES_SHOWN:
        return [*sizes]
    return [sizes[0], sizes[len(sizes) // 2], sizes[-1]]


def _master_may_pass(rules: Rules, players: int) -> bool:
    if rules.must_lay and not has_runs(rules):
        return False  # There is neither a draw nor a stop to choose.
    return master_has_learned(rules) or strongest(rules, players) not in NEVER_PASSING


def _rows(rules: Rules, kept: CardSet) -> list[_Row]:
    """Master chooses what to keep at every turn, so only its right to pass can be taken away."""
    casual, careful, master, twin = parse_entries(PLAYERS)
    habits: dict[PureWay, str] = {"keeping": keeping(kept)} if kept else {}
    if not rules.must_lay:
        habits["passing"] = BLUFF
    return [
        _Row("casual", casual.name, casual, {way: casual.plus(h) for way, h in habits.items()}),
        _Row("careful", careful.name, careful, {way: careful.plus(h) for way, h in habits.items()}),
        _Row("strong", master.name, twin, {"passing": master}),
    ]


def _measured(spec: Spec, row: _Row, table: Condition) -> Steps[list[Compared]]:
    variants = [row.plain, *row.holders.values()]
    if row.level == "strong":
        games = -(-table.players * spec.budget.likely_games // GAMES_FOR_A_STRONG_DEAL)
        return compare(spec, "strong", variants, [table], budget=Budget(games))
    deals = HABIT_DEALS if row.level == "careful" else row.level
    return compare(spec, f"{row.level}-level", variants, [table], deals=deals)


def _judged(rows: list[_Row], found: list[Compared]) -> Iterator[Level]:
    table = found[0].condition
    may_pass = _master_may_pass(table.rules, table.players)
    ways = [[*row.holders] if may_pass or row.level != "strong" else [] for row in rows]
    gains = [
        own.gain(n + 1) for own, held in zip(found, ways, strict=True) for n in range(len(held))
    ]
    judgements = iter(judge(gains))
    for row, own, held in zip(rows, found, ways, strict=True):
        figures: dict[str, Any] = {}
        for index, way in enumerate(held, 1):
            judgement = next(judgements)
            figures |= {way: judgement["value"], f"{way}_verdict": judgement["verdict"]}
            if way == "keeping":
                [figures["keeping_points"]] = points_changes([(own, index)])
        yield Level(
            level=row.level,
            strategy=row.name,
            players=own.players,
            opponents=own.opponent,
            games=own.games,
            win_rate=own.win_rate(0),
            **figures,
        )


def levels(spec: Spec, table: Condition, kept: CardSet) -> Steps[Levels]:
    rows = _rows(spec.rules, kept)
    found = [own for [own] in (yield from together(_measured(spec, row, table) for row in rows))]
    return Levels([*_judged(rows, found)], found[-1].win_rate(1))
