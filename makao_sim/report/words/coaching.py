"""What advice and a review both say about the games that were played on."""

from collections.abc import Sequence

from makao_sim.play.measurements.rollouts import CAREFUL_PERSON, rounds_before_estimating
from makao_sim.questions.coaching.appraisal import Cost
from makao_sim.questions.coaching.playing_on import PlayingOn
from makao_sim.questions.core.goals import WIN
from makao_sim.questions.core.result import Source
from makao_sim.report.words.goals import UNITS


def who_plays_on(sources: Sequence[Source]) -> str:
    names = [source.name for source in sources] or ["nobody"]
    own, others = (
        f"{name} (careful, but counting no cards)" if name == CAREFUL_PERSON else name
        for name in (names[0], names[-1])
    )
    if own == others:
        return f"everyone plays as {own}"
    return f"you play as {own}, and the others as {others}"


def limits_of_playing_on(spec: PlayingOn) -> list[str]:
    line_up = spec.line_up
    limits = ["Cheats were not considered."] if line_up.rules.cheating else []
    if rounds := rounds_before_estimating(line_up, spec.goal != WIN):
        limits.append(
            f"Each game was played for {rounds} rounds, and then scored by "
            f"{line_up.entries[0].name}'s own estimate of its chance."
        )
    return limits


def what_it_costs(costs: Sequence[Cost], best: str = "it") -> list[str]:
    """Where the best turn is clearly worse for another goal."""
    return [
        f"Beside {each.instead_of}, {best} {unit.costs} {unit.amount(each.loss.value)} {unit.per}."
        for each in costs
        if each.loss.low > 0 and (unit := UNITS[each.goal])
    ]
