"""Showing how a network learned."""

from makao_sim.questions.core.training import LearningCurve
from makao_sim.report import charts
from makao_sim.report.cells import percents, texts
from makao_sim.report.document import Data, Section, spread

CURVE_PLOTS = ("learning_duel", "learning_crowd")
FEW_GAMES = 1000  # The weights change only once in a few hundred.


def learning_section(curve: LearningCurve) -> Section:
    games, rates = [p.games for p in curve.points], [p.win_rate for p in curve.points]
    columns = {"Games of practice": texts(f"{count:,}" for count in games), "Wins": percents(rates)}
    title = f"Learning with {curve.players} players"
    lead = f"Tests along the way against {curve.opponent}, on deals that practice never uses."
    key = "learning_duel" if curve.players == 2 else "learning_crowd"
    note = "So few games teach it next to nothing." if games[-1] < FEW_GAMES else ""
    chart = charts.CurveChart(title, games, rates, 1 / curve.players)
    return Section(key, title, lead, columns, chart, note)


def curve_data(curves: list[LearningCurve]) -> Data:
    return Data(
        [
            {"players": curve.players, "opponent": curve.opponent, "games": point.games}
            | spread(win_rate=point.win_rate)
            for curve in curves
            for point in curve.points
        ]
    )
