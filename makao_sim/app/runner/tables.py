"""The table of a `run`, for looking at its games."""

from collections.abc import Mapping
from typing import Any

from makao_sim.app.runner.answering import spec_of
from makao_sim.app.runner.feedback import Feedback
from makao_sim.app.runner.options import RunOptions
from makao_sim.questions.core.reading import Request
from makao_sim.questions.run import Run
from makao_sim.report.words.caveats import about_a_table


def table_of(given: Mapping[str, Any], feedback: Feedback) -> Run:
    spec = spec_of(lambda origin: Request(Run.kind, given, origin), RunOptions(), feedback)
    assert isinstance(spec, Run)
    with feedback.playing():
        warnings = about_a_table(spec.line_up)
    feedback.warn(*warnings)
    return spec
