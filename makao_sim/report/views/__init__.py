"""How each command's result is shown."""

import dataclasses
from typing import Any

from makao_sim.report.document import Document, ResultView
from makao_sim.report.views import (
    advice,
    hoarding,
    hold,
    partial,
    review,
    run,
    short_answer,
    studies,
    sweep,
    tournament,
    training,
    tuning,
)
from makao_sim.tasks.advice import AdviceResult
from makao_sim.tasks.hold.result import HoldResult, ShortAnswer
from makao_sim.tasks.partial import PartialResult
from makao_sim.tasks.result import Result
from makao_sim.tasks.review import ReviewResult
from makao_sim.tasks.run.result import RunResult
from makao_sim.tasks.studies.changes import ChangesResult, OpeningResult
from makao_sim.tasks.studies.hoarding_result import HoardingResult
from makao_sim.tasks.studies.luck import LuckResult
from makao_sim.tasks.studies.seats import SeatsResult
from makao_sim.tasks.sweep.result import SweepResult
from makao_sim.tasks.tournament import TournamentResult
from makao_sim.tasks.training import ExploitResult, TrainResult
from makao_sim.tasks.tuning.result import TuneResult

VIEWS: dict[type[Result], ResultView[Any]] = {
    RunResult: run.VIEW,
    HoldResult: hold.VIEW,
    ShortAnswer: short_answer.VIEW,
    ReviewResult: review.VIEW,
    ChangesResult: studies.CHANGES_VIEW,
    OpeningResult: studies.CHANGES_VIEW,
    SeatsResult: studies.SEATS_VIEW,
    LuckResult: studies.LUCK_VIEW,
    HoardingResult: hoarding.VIEW,
    SweepResult: sweep.VIEW,
    TournamentResult: tournament.VIEW,
    TrainResult: training.TRAIN_VIEW,
    ExploitResult: training.EXPLOIT_VIEW,
    TuneResult: tuning.VIEW,
    AdviceResult: advice.VIEW,
    PartialResult: partial.VIEW,
}


def document_of(result: Result) -> Document:
    document, title = VIEWS[type(result)].show(result), result.study and result.study.title
    return dataclasses.replace(document, question=title) if title else document
