"""The short answer: whether to keep, whether to pass, and when. Each sentence says all that the
strategy behind its figure does."""

from collections.abc import Sequence

from makao_sim.common.words import counted
from makao_sim.questions.core.effects import PointsChange
from makao_sim.questions.hold import FEWEST_GAMES
from makao_sim.questions.holding.result import Level, Plan
from makao_sim.report.words.phrases import change_in_wins
from makao_sim.report.words.plans import Passes


def too_few(games: int) -> str:
    return (
        f"Too few games to say: an answer takes at least {FEWEST_GAMES:,} for each figure, and "
        f"this had {counted(games, 'game')}."
    )


def in_points(change: PointsChange) -> str:
    if change.verdict not in ("pays", "costs"):
        return "the points left in your hand show no clear change"
    before, after = change.baseline.value, change.baseline.value + change.value.value
    decimals = int(abs(after - before) < 1.5)
    return (
        f"the points left in your hand {'fall' if after < before else 'rise'} from "
        f"{before:.{decimals}f} a game to {after:.{decimals}f}"
    )


def _and_points(change: PointsChange | None, in_wins: str = "pays") -> str:
    if not change:
        return ""
    disagree = {change.verdict, in_wins} == {"pays", "costs"}
    return f", {'but' if disagree else 'and'} {in_points(change)}"


def _keeping(careful: Level, cards: str | None) -> str:
    table = f"with {careful.players} players"
    if not careful.keeping:
        return "These rules have no wild or penalty cards to keep back."
    before, verdict = careful.win_rate.value, careful.keeping_verdict or "undecided"
    change = change_in_wins(before, before + careful.keeping.value)
    habit = f"your {cards} until nothing else fits or you can go out"
    said = {
        "pays": f"Keep {habit}: {table}, a careful player goes {change}",
        "costs": f"Do not keep {habit}: {table}, that takes a careful player {change}",
        "negligible": f"Keeping {habit} hardly matters to a careful player {table}",
        "undecided": f"These games do not show whether keeping {habit} pays {table}",
    }[verdict]
    return f"{said}{_and_points(careful.keeping_points, verdict)}."


def _passing(careful: Level) -> str:
    if not careful.passing:
        return "By these rules you may not draw while you can lay."
    before = careful.win_rate.value
    change = change_in_wins(before, before + careful.passing.value)
    effect = f"drawing one turn in ten, unless you can go out, takes you {change}"
    return {
        "pays": f"Even passing blindly pays: {effect}.",
        "costs": f"Do not pass just to bluff: {effect}.",
        "negligible": "Passing just to bluff hardly matters.",
        "undecided": "These games do not show whether passing just to bluff pays.",
    }[careful.passing_verdict or "undecided"]


def _when(plan: Plan, passes: Passes) -> str:
    """A step pays only with its conditions and the other steps, so none is quoted alone."""
    if not plan.steps:
        return (
            "No moment to pass was found to pay, nor any other step beyond the simple play below."
        )
    before, after = plan.baseline_win_rate.value, plan.win_rate.value
    whole = f"followed whole, its steps take a player {change_in_wins(before, after)}"
    lead = (
        f"The plan below says when to {passes}"
        if passes
        else "No moment to pass was found to pay, but the plan below does"
    )
    return f"{lead}: {whole}{_and_points(plan.points_change)}."


def summary(levels: Sequence[Level], cards: str | None, plan: Plan, passes: Passes) -> list[str]:
    [careful] = [each for each in levels if (each.level, each.players) == ("careful", plan.players)]
    return [_keeping(careful, cards), _passing(careful), _when(plan, passes)]
