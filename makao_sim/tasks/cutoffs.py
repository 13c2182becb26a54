"""Saying so when a finding rests on games that the turn limit ended."""

from collections.abc import Sequence

from makao_sim.common.words import counted
from makao_sim.play.execution.measurement import CutOff

TOLERATED = 0.01
MOST_FOR_ONE_DECK = 6  # players


def worth_telling(cut_offs: Sequence[CutOff]) -> list[CutOff]:
    """The worst first."""
    return sorted((each for each in cut_offs if each.share > TOLERATED), key=lambda c: -c.share)


def _percent(cut_off: CutOff) -> str:
    return f"{cut_off.share:.{int(cut_off.share < 0.1 or 0.99 < cut_off.share < 1)}%}"


def caveat(cut_offs: Sequence[CutOff], is_one_table: bool) -> str:
    """For the end of a finding. The first of one table's `cut_offs` is of its own games."""
    told = worth_telling(cut_offs)
    if not told:
        return ""
    if not is_one_table:
        games = f"Up to {_percent(told[0])} of the games behind a figure"
    else:
        twins = [each for each in told if each is not cut_offs[0]]
        shares = [f"{_percent(cut_offs[0])} of the games"] if len(twins) < len(told) else []
        games = " and ".join(shares + [f"{_percent(c)} of a twin's games" for c in twins[:1]])
    return f" {games} were cut off at the turn limit, and settled by fewest cards."


def cut_off_warnings(cut_offs: Sequence[CutOff]) -> list[str]:
    told = worth_telling(cut_offs)
    if not told:
        return []
    worst, others = told[0], len(told) - 1
    more = f", and over {TOLERATED:.0%} for {counted(others, 'other figure')}" if others else ""
    crowded = (
        f" With over {MOST_FOR_ONE_DECK} players real tables add a second deck, which makao-sim "
        "cannot."
    ) * any(each.players > MOST_FOR_ONE_DECK for each in told)
    return [
        f"The limit of {counted(worst.turn_limit, 'turn')} cut off {_percent(worst)} of the games "
        f"of {worst.table}{more}. Placing such games by fewest cards is no rule of the game. To "
        f"see how much depends on it, raise the setting turn_limit.{crowded}"
    ]
