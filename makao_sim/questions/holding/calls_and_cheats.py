"""What calling a bluff and cheating are worth, where the rules allow them."""

from makao_sim.play.execution.steps import Steps, together
from makao_sim.players.naming import parse_entries
from makao_sim.questions.core.comparison import Condition, against
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.holding.advice import advice, baseline
from makao_sim.questions.holding.mix import BLUFFER, has_bluffs_to_call
from makao_sim.questions.holding.result import Advice

CALLING, CHEATING = "call-from=4", "cheat=1"


def calls_and_cheats(spec: Spec, table: Condition) -> Steps[list[Advice]]:
    """A call is tried against a bluffer too, since its worth depends on who draws."""
    trials = []
    if has_bluffs_to_call(table.rules):
        trials.append(("calling", CALLING, table))
        if table.opponents[0].spelling != BLUFFER:
            [bluffers] = against(parse_entries([BLUFFER]), [table.players], table.rules)
            trials.append(("calling-bluffers", CALLING, bluffers))
    if table.rules.cheating:
        trials.append(("cheating", CHEATING, table))
    found = yield from together(
        advice(spec, name, [baseline().plus(habit)], where) for name, habit, where in trials
    )
    return [each for [each] in found]
