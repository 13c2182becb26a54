"""The opponents that a plan is fitted to and tested against."""

from collections.abc import Sequence

from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.execution.steps import Steps, together
from makao_sim.play.lineup import USUAL_PLAYER
from makao_sim.play.stats.estimates import Pooled, pooled
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.questions.core.comparison import Compared, Condition, against, compare
from makao_sim.questions.core.spec import Spec

YARDSTICK = "tidy"  # the strongest of the simple bases
# Their shares of the games. A step that only fools weak players must not outweigh the yardstick.
_SHARES = {"random": 1, USUAL_PLAYER: 1, YARDSTICK: 3, "attacker": 1}
BLUFFER = f"{USUAL_PLAYER}+bluff=0.3@trusted"  # Against honest players no call could pay.
MOST_GAMES = 200_000  # of the budget, which bounds the wait
SMALL_TABLE = 3  # players. Larger ones have longer games, and get fewer.


def has_bluffs_to_call(rules: Rules) -> bool:
    """Tell whether a call can ever be right. Where laying is a must, no draw is a bluff."""
    return bool(rules.bluff_call_cards) and not rules.must_lay


def usual_opponents(rules: Rules) -> dict[str, int]:
    """With their shares."""
    return _SHARES | ({BLUFFER: 2} if has_bluffs_to_call(rules) else {})


def effort(spec: Spec, table: Condition) -> float:
    """The games that a search or a further test may give to one strategy."""
    return min(spec.budget.likely_games, MOST_GAMES) * min(SMALL_TABLE / table.players, 1)


def _mix(table: Condition) -> list[tuple[Entry, int]]:
    """The opponent who was named has one share more, unless it is too slow for a search."""
    usual = usual_opponents(table.rules)
    shares = {e.spelling: (e, usual[e.spelling]) for e in parse_entries([*usual])}
    if not (named := table.opponents[0]).base.is_slow:
        shares[named.spelling] = named, 1 + usual.get(named.spelling, 0)
    return [*shares.values()]


def against_the_mix(
    spec: Spec, name: str, variants: Sequence[Entry], table: Condition, share: float
) -> Steps[list[Compared]]:
    """At a table of each opponent, for this `share` of the effort in all."""
    mix = _mix(table)
    games = share * effort(spec, table) / sum(own for _, own in mix)
    found = yield from together(
        compare(
            spec,
            name,
            variants,
            against([opponent], [table.players], table.rules),
            budget=spec.budget.of_games(own * games),
            is_reported=False,
        )
        for opponent, own in mix
    )
    return [each for [each] in found]


def gain_over(spec: Spec, tables: Sequence[Compared], index: int, baseline: int) -> Pooled:
    return pooled([each.gain(index, spec.goal, baseline) for each in tables])
