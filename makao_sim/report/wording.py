"""From a question's figures to a whole result: its words, its warnings, and what it was asked."""

from makao_sim.play.execution.parts import Tallies
from makao_sim.questions.core.result import CountedResult, Result
from makao_sim.questions.core.spec import Spec
from makao_sim.report.views import view_of
from makao_sim.report.words import caveats

MOST_SENTENCES = 3  # in a finding


def warnings_before_playing(spec: Spec) -> list[str]:
    rule_sets = [*spec.rule_sets.values()] or [spec.rules]
    return [
        *caveats.unfamiliar_rules(spec.playing, rule_sets),
        *caveats.idle_callers(spec.playing, rule_sets),
        *caveats.may_not_repeat(spec.unrepeatable),
    ]


def complete(result: Result, spec: Spec, tallies: Tallies) -> None:
    """Fill in all of `result` that is no figure of its question's."""
    result.kind = result.kind or spec.kind
    result.command = "experiment" if spec.study else spec.kind
    result.spec, result.reproduce = spec.arguments(), spec.reproduce
    result.seed, result.rules, result.sources = spec.seed, spec.rules, spec.sources
    result.study = spec.study.about if spec.study else None
    if isinstance(result, CountedResult):
        result.games = tallies.games

    cut_offs = {part.key: part.measurement.cut_offs(tally) for part, tally in tallies}
    shaping = [
        c for part, _ in tallies if spec.shapes_the_finding(part) for c in cut_offs[part.key]
    ]
    caveat = caveats.cut_off_caveat(shaping, spec.is_one_table)
    sentences = [*filter(None, view_of(result.kind).words(result, spec))]
    result.finding = " ".join(sentences[: MOST_SENTENCES - bool(caveat)])
    if caveat:
        result.add_caveat(caveat)

    result.warnings = [
        *warnings_before_playing(spec),
        *caveats.cut_off_warnings([each for own in cut_offs.values() for each in own]),
    ]
