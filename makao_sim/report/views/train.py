"""Showing the training of a player."""

from makao_sim.common.words import counted, listed
from makao_sim.questions.core.training import PLAYER_FILE
from makao_sim.questions.train import Train, TrainResult
from makao_sim.report.document import Document, View, basis
from makao_sim.report.learning import CURVE_PLOTS, curve_data, learning_section


def _words(result: TrainResult, spec: Train) -> list[str]:
    scores = [
        f"{curve.points[-1].win_rate.value:.1%} against "
        f"{counted(curve.players - 1, f'{curve.opponent} player')}"
        for curve in result.curves
    ]
    return [f"After {counted(result.games, 'game')} of practice it wins {listed(scores)}."]


def _show(result: TrainResult) -> Document:
    passing = "" if result.may_pass else " without passing"
    return Document(
        "How well did it learn?",
        basis(result, f"{counted(result.games, 'game')} of practice{passing}"),
        [learning_section(curve) for curve in result.curves],
        {"learning": curve_data(result.curves)},
    )


VIEW = View(TrainResult, _words, _show, CURVE_PLOTS, ("learning",), (PLAYER_FILE,))
