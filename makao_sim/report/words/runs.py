"""What a run shows, in words."""

from collections.abc import Sequence, Set

from makao_sim.common.words import capitalised
from makao_sim.questions.run import Holder, PlayerResult, holders_among
from makao_sim.report.words.goals import WINS

MOST_WORDS_FOR_A_HABIT = 12


def _who_wins(players: Sequence[PlayerResult]) -> str:
    """A leader's interval must be clear of every rival's: a safe test at any correlation."""
    leader = max(players, key=lambda player: player.win_rate.value)
    rivals = [player for player in players if player.name != leader.name]
    if not rivals:
        return f"Every player plays {leader.name}, so only the cards and the seats set them apart."
    if any(rival.win_rate.high >= leader.win_rate.low for rival in rivals):
        return "These games do not show which strategy wins most."
    copies = [player.win_rate.value for player in players if player.name == leader.name]
    return (
        f"The best player is {leader.name}, with {100 * sum(copies) / len(copies):.1f} wins in 100"
        f"{' each' if len(copies) > 1 else ''}, where an even share is {100 / len(players):.1f}."
    )


def _who_scores_least(players: Sequence[PlayerResult]) -> str:
    scores = [(player.points, player.name) for player in players if player.points]
    if not scores:
        return ""
    least, name = min(scores, key=lambda score: score[0].value)
    rivals = [points for points, other in scores if other != name]
    own = [points.value for points, other in scores if other == name]
    average = f"{sum(own) / len(own):.1f}"
    if not rivals:
        return f"A player is left with {average} points on average."
    if any(rival.low <= least.high for rival in rivals):
        return "No strategy is clearly left with the fewest points."
    return f"{name} is left with the fewest points, {average} on average."


def _effect(holder: Holder, holders: Sequence[Holder], labels: Set[str]) -> str:
    name, value, hold = holder
    is_shared = [each.hold.habit for each in holders].count(hold.habit) > 1
    is_clear = not is_shared and len(hold.habit.split()) <= MOST_WORDS_FOR_A_HABIT
    subject = capitalised(hold.habit) if is_clear else f"For {name}, holding back"
    # Gains over different twins are not to be compared, so each then says whose it is.
    if is_clear and (name in labels or len({each.hold.twin for each in holders}) > 1):
        subject = f"For {name if name in labels else hold.twin}, {hold.habit}"
    if value.low == value.high == 0:
        return f"{subject} can never happen here, and changes nothing."
    change = WINS.change(hold.twin_win_rate.value, hold.twin_win_rate.value + value.value)
    return {
        "pays": f"{subject} pays: {change}.",
        "costs": f"{subject} costs games: {change}.",
        "negligible": f"{subject} hardly matters.",
        "undecided": f"{subject} needs more games to judge.",
    }[hold.verdict]


def finding(players: Sequence[PlayerResult], labels: Set[str] = frozenset()) -> list[str]:
    """Sentences, the most telling first. Of several holds, the best and the worst are named."""
    who, points = _who_wins(players), _who_scores_least(players)
    ranked = sorted(holders_among(players), key=lambda holder: -holder.value.value)
    if not ranked:
        return [who, points, "Add a hold, such as +keep-wilds, to see what it is worth."]
    best, worst = (_effect(each, ranked, labels) for each in (ranked[0], ranked[-1]))
    return [best, points or (worst if len(ranked) > 1 else ""), who]
