"""Showing advice."""

from collections.abc import Sequence

from makao_sim.common.words import counted
from makao_sim.play.measurements.rollouts import CAREFUL_PERSON
from makao_sim.report.cells import percents, texts
from makao_sim.report.charts import Bar, NamedBars
from makao_sim.report.document import Document, ResultView, Section, basis, flat
from makao_sim.tasks.advice import AdviceResult
from makao_sim.tasks.result import Source


def who_plays_on(sources: Sequence[Source]) -> str:
    names = [source.name for source in sources] or ["nobody"]
    own, others = (
        name + " (careful, but counting no cards)" * (name == CAREFUL_PERSON)
        for name in (names[0], names[-1])
    )
    return (
        f"everyone plays as {own}"
        if own == others
        else f"you play as {own}, and the others as {others}"
    )


def _show(result: AdviceResult) -> Document:
    turns = result.moves
    aim = "Wins" if result.place == 1 else f"Place {result.place}"
    columns = {"Turn": texts(t.move for t in turns), aim: percents(t.win_rate for t in turns)}
    if turns[0].reason:
        columns["Why"] = texts(turn.reason or "" for turn in turns)
    bars = [
        Bar(turn.move, turn.win_rate.rescaled(0, 100), wins.text)
        for turn, wins in zip(turns, columns[aim], strict=True)
    ]
    lead = f"{result.position}. After the turn, {who_plays_on(result.sources)}."
    left_out = result.turns_found - len(turns)
    note = f"Left out: {counted(left_out, 'turn')} that looked weaker." if left_out else ""
    chart = NamedBars("Chance of winning", "Games won", bars, "%")
    return Document(
        "What should I play?",
        basis(result, f"{counted(result.worlds, 'deal')} of the hidden cards"),
        [Section("turns", "Your turns, best first", lead, columns, chart, note)],
        {"turns": flat(turns)},
    )


VIEW = ResultView(_show, plots=("turns",), tables=("turns",))
