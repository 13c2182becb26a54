"""A sweep over how watchful a table is, told by the chance of being caught at all."""

from collections.abc import Mapping, Sequence

from makao_sim.game.rules.ruleset import Rules
from makao_sim.questions.core.axis import Axis
from makao_sim.questions.sweep import SweptGain
from makao_sim.report.words.goals import Unit
from makao_sim.report.words.phrases import outcome_of

SETTING = "notice_chance"
CAUGHT = "Cheats that are caught, %"


def caught(rules: Rules, players: int) -> float:
    """While everyone is still in. The setting is the chance for each opponent."""
    return 1 - (1 - rules.notice_chance) ** (players - 1)


def at_one_size(
    gains: Sequence[SweptGain], axis: Axis, subject: str, words: Mapping[str, str], unit: Unit
) -> str:
    """Where about half of the cheats are caught, and how far the first verdict lasts."""
    players = gains[0].players
    chances = {each.label: caught(each.rules, players) for each in axis.rule_sets}
    middle = min(gains, key=lambda gain: abs(chances[gain.rule_set] - 0.5))
    said = (
        f"With {players} players, where {chances[middle.rule_set]:.0%} of cheats are caught, "
        f"{subject} {words[outcome_of(middle)]} ({unit.signed(middle.value.value)})"
    )
    losing = [chances[gain.rule_set] for gain in gains if gain.verdict == "costs"]
    if not losing or middle.verdict == "costs":
        return f"{said}."
    return f"{said}; it {words['costs']} only once {min(losing):.0%} are caught."
