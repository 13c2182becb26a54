"""Showing what a special card in the opening hand is worth."""

from makao_sim.common.words import capitalised, counted
from makao_sim.questions.changes import ChangesResult
from makao_sim.questions.opening_cards import OpeningCards
from makao_sim.report.document import (
    Document,
    View,
    basis,
    flat,
)
from makao_sim.report.effects import (
    EFFECT_PLOTS,
    by_label,
    effect_sections,
)
from makao_sim.report.words.phrases import at_the_ends


def _words(result: ChangesResult, spec: OpeningCards) -> list[str]:
    ranked = sorted(by_label(result.effects), key=lambda own: -sum(e.value.value for e in own))
    best, worst = (f"{own[0].label} {at_the_ends(own)}" for own in (ranked[0], ranked[-1]))
    return [f"In place of a plain card, {best}.", f"At the other end, {worst}."]


def _show(result: ChangesResult) -> Document:
    lead = (
        f"Wins gained in 100 games by {result.strategy} when one of its opening cards is this "
        "rather than a plain one, with the deal otherwise the same"
    )
    labels = [capitalised(own[0].label) for own in by_label(result.effects)]
    return Document(
        "What is a special card in the opening hand worth?",
        basis(result, counted(result.games, "game")),
        effect_sections(lead, result.effects, "Card", labels),
        {"effects": flat(result.effects)},
    )


VIEW = View(ChangesResult, _words, _show, plots=EFFECT_PLOTS, tables=("effects",))
