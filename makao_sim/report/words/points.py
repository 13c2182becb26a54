"""What the habits do to the points left in the hand, and where that goes against the wins."""

from collections.abc import Sequence

from makao_sim.common.words import capitalised, counted
from makao_sim.questions.core.effects import PointsChange
from makao_sim.questions.holding.result import Habit

DISAGREEMENTS_NAMED = 3


def _change(habit: Habit) -> PointsChange:
    assert habit.points_change
    return habit.points_change


def _points(habit: Habit) -> str:
    change = _change(habit).value.value
    return f"{abs(change):.{1 + (abs(change) < 0.1)}f} points {'more' if change > 0 else 'fewer'}"


def _where(habit: Habit) -> str:
    return f"with {habit.players} players against {habit.opponents}"


def _disagreement(habit: Habit) -> str:
    wins = f"{abs(100 * habit.value.value):.1f} {'more' if habit.verdict == 'pays' else 'fewer'}"
    return f"{habit.label} wins {wins} games in 100 but leaves {_points(habit)}, {_where(habit)}"


def _disagreements(habits: Sequence[Habit]) -> str:
    found = sorted(
        (h for h in habits if h.points_disagree), key=lambda h: -abs(_change(h).value.value)
    )
    if not found:
        return "For no habit do points and wins clearly disagree."
    firsts: dict[str, Habit] = {}
    for habit in found:
        firsts.setdefault(habit.label, habit)
    named = [*firsts.values()][:DISAGREEMENTS_NAMED]
    more = len(found) - len(named)
    rest = f" They also disagree for {counted(more, 'other figure')}." if more else ""
    return f"Points and wins disagree: {'; '.join(map(_disagreement, named))}.{rest}"


def what_habits_do_to_points(habits: Sequence[Habit]) -> str | None:
    if not habits[0].points_change:
        return None
    saving = [habit for habit in habits if _change(habit).verdict == "pays"]
    best = min(saving, key=lambda habit: _change(habit).value.value, default=None)
    lead = (
        f"{capitalised(best.label)} saves most: it leaves {_points(best)} than the usual "
        f"{_change(best).baseline.value:.1f}, {_where(best)}."
        if best
        else "No habit clearly leaves fewer points in the hand."
    )
    return f"{lead} {_disagreements(habits)}"
