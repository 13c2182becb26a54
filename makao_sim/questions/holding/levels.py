"""What keeping and passing are worth to a casual player, a careful one and a strong one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from makao_sim.game.cards import CardSet
from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.execution.budget import MAX_GAMES, Budget
from makao_sim.play.execution.steps import Steps
from makao_sim.play.stats.verdicts import Judgement, Verdict, judge
from makao_sim.players.habits import may_pass
from makao_sim.players.learned.players import MASTER, MASTER_NO_PASS
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.questions.core.comparison import Condition, compare
from makao_sim.questions.core.goals import WIN
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.holding.advice import REPORTED_DEALS, advice
from makao_sim.questions.holding.kept_cards import as_a_value, keeper
from makao_sim.questions.holding.result import Advice, Level, LevelName, PureWay, Rung

CASUAL = "random"
BLUFF = "bluff=0.1"
# In wins of 100. A rate's interval is a little lopsided, so this keeps its longer side within 2.
STRONG_PRECISION = 1.9
MOST_SIZES_SHOWN = 3


class AtALevel(NamedTuple):
    level: Level
    rung: Rung
    advice: dict[PureWay, Advice]


def sizes_shown(sizes: Sequence[int]) -> list[int]:
    if len(sizes) <= MOST_SIZES_SHOWN:
        return [*sizes]
    return [sizes[0], sizes[len(sizes) // 2], sizes[-1]]


def _habits(player: Entry, rules: Rules, kept: CardSet) -> dict[PureWay, Entry]:
    habits: dict[PureWay, Entry] = {"keeping": keeper(kept, player)} if kept else {}
    return habits if rules.must_lay else habits | {"passing": player.plus(BLUFF)}


def simple_level(
    spec: Spec, name: LevelName, player: Entry, table: Condition, kept: CardSet
) -> Steps[AtALevel]:
    """Of a player who has neither habit by itself."""
    habits = _habits(player, spec.rules, kept)
    # Under rules that leave room for neither, the player is compared with itself.
    found = yield from advice(
        spec,
        f"{name}-habits",
        [*habits.values()] or [player],
        table,
        player=player,
        with_last_places=name == "careful",
    )
    by_way, first = dict(zip(habits, found, strict=False)), found[0]
    figures: dict[str, Any] = {way: each.gain for way, each in by_way.items()}
    figures |= {f"{way}_verdict": each.change_in(WIN).verdict for way, each in by_way.items()}
    common: dict[str, Any] = {"level": name, "strategy": player.name, "players": table.players}
    common["win_rate"] = first.change_in(WIN).before
    level = Level(**common, opponents=first.opponents, games=first.games, **figures)
    return AtALevel(level, Rung(**common, figure=first.changes[0].before), by_way)


def rough_verdict(judgement: Judgement, precision: float) -> Verdict:
    """Give no sign to a gain that is smaller than the precision it was played to. So few games
    show one only by luck, and a longer run would often disagree."""
    verdict, is_small = judgement["verdict"], abs(100 * judgement["value"].value) < precision
    return "undecided" if is_small and verdict != "negligible" else verdict


def strong_level(spec: Spec, table: Condition, kept: CardSet, sharper: float) -> Steps[AtALevel]:
    """Master passes and keeps when it likes, so it loses first the one right and then the other.
    One that may pass but must spend its best cards would hoard for a finish that it cannot make."""
    master, twin = parse_entries([MASTER.name, MASTER_NO_PASS.name])
    without = {"passing": twin} if may_pass(spec.rules) else {}
    if kept:
        without["keeping"] = without.get("passing", master).plus(f"spend={as_a_value(kept)}")
    precision = STRONG_PRECISION / sharper
    [found] = yield from compare(
        spec,
        "strong-habits",
        [master, *without.values()],
        [table],
        budget=Budget(MAX_GAMES, precision),
        deals=REPORTED_DEALS,
        pins_every_figure=True,
    )
    figures: dict[str, Any] = {}
    gains = judge([found.gain(index, WIN, index + 1) for index in range(len(without))])
    for way, judgement in zip(without, gains, strict=True):
        figures |= {way: judgement["value"], f"{way}_verdict": rough_verdict(judgement, precision)}
    common: dict[str, Any] = {"level": "strong", "strategy": master.name, "players": table.players}
    level = Level(
        **common,
        opponents=table.opponents[0].typed,
        games=found.games,
        win_rate=found.win_rate(int("passing" in without)),
        **figures,
    )
    rung = Rung(**common, win_rate=found.win_rate(0), figure=found.figure(0, spec.goal))
    return AtALevel(level, rung, {})
