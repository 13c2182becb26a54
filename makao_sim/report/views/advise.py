"""Showing advice."""

from makao_sim.common.words import counted, listed
from makao_sim.game.calling import may_call
from makao_sim.play.candidates import is_worth_trying_a_call
from makao_sim.questions.advise import AdviceResult, Advise
from makao_sim.report.cells import cells, percents, texts
from makao_sim.report.charts import Bar, NamedBars
from makao_sim.report.document import Document, Section, View, basis, flat
from makao_sim.report.words.coaching import limits_of_playing_on, what_it_costs, who_plays_on
from makao_sim.report.words.goals import UNITS
from makao_sim.report.words.positions import describe_position
from makao_sim.report.words.reasons import reason, tried

CLOSE_TURNS_NAMED = 3
OTHERS_ARE_WORSE = "Every other turn did clearly worse on the same deals."
_CHARTS = {
    "win": ("Chance of winning", "Games won"),
    "not-last": ("Chance of coming last", "Last places"),
    "points": ("Points left in the hand", "Points"),
}


def _outcome(result: AdviceResult) -> str:
    best = result.best
    if result.goal == "points" and (left := best.points):
        return f"leaves you {left.value:.1f} points on average ({left.low:.1f} to {left.high:.1f})"
    rate = (result.goal == "not-last" and best.last_rate) or best.win_rate
    chance = f"{rate.value:.0%} of games ({rate.low:.0%} to {rate.high:.0%})"
    if result.goal == "not-last":
        return f"comes last in {chance}"
    return f"wins {chance}" if result.place == 1 else f"takes place {result.place} in {chance}"


def _finding(result: AdviceResult) -> list[str]:
    move, too_close, outcome = result.best.move, result.too_close, _outcome(result)
    if result.turns_found == 1:
        return [f"Your only turn is {move}. It {outcome}."]
    named = too_close[:CLOSE_TURNS_NAMED]
    if len(too_close) > len(named):
        named.append(counted(len(too_close) - len(named), "other turn"))
    rivals = f"But {listed(named)} may be as good." if named else OTHERS_ARE_WORSE
    return [f"Play {move}: it {outcome}.", rivals]


def limits_of(result: AdviceResult, spec: Advise) -> list[str]:
    """Return what a reader must know besides the figures."""
    limits = []
    if result.worlds < result.wanted_worlds:
        limits.append(f"Games are slow here, so only {result.worlds} deals were tried.")
    if spec.demand and not spec.demander and spec.view.table.demand and spec.line_up.players > 2:
        limits.append("The demand is taken to come from the last player who has not drawn on it.")
    if may_call(spec.view.table) and not is_worth_trying_a_call(spec.view):
        limits.append("Do not call a bluff: that player had nothing to lay.")
    return limits + limits_of_playing_on([spec.line_up], spec.goal)


def _words(result: AdviceResult, spec: Advise) -> list[str]:
    turns = [tried(spec.view, each.move, each.outlook) for each in result.moves]
    for rank, (rated, turn) in enumerate(zip(result.moves, turns, strict=True)):
        rated.reason = reason(spec.view, turn, turns[:rank] + turns[rank + 1 :], is_best=not rank)
    result.position = describe_position(spec.view)
    if turns[0].goes_out:
        return [f"Play {result.best.move}: it goes out."]
    costs = what_it_costs(result.costs)
    if result.goal != "win" and not costs:
        costs = ["That costs nothing clear in the other goals."]
    return [*_finding(result), *costs, *limits_of(result, spec)]


def _show(result: AdviceResult) -> Document:
    turns = result.moves
    aim = "Wins" if result.place == 1 else f"Place {result.place}"
    columns = {"Turn": texts(t.move for t in turns), aim: percents(t.win_rate for t in turns)}
    figures = {"win": (aim, [turn.win_rate for turn in turns])}
    if rates := [turn.last_rate for turn in turns if turn.last_rate]:
        figures["not-last"], columns["Comes last"] = ("Comes last", rates), percents(rates)
    if left := [turn.points for turn in turns if turn.points]:
        figures["points"], columns["Points left"] = ("Points left", left), cells(left)
    if turns[0].reason:
        columns["Why"] = texts(turn.reason or "" for turn in turns)
    title, estimates = figures.get(result.goal, figures["win"])
    bars = [
        Bar(turn.move, UNITS[result.goal].scaled(estimate), cell.text)
        for turn, estimate, cell in zip(turns, estimates, columns[title], strict=False)
    ]
    lead = f"{result.position}. After the turn, {who_plays_on(result.sources, result.opponents)}."
    left_out = result.turns_found - len(turns)
    note = f"Left out: {counted(left_out, 'turn')} that looked weaker." if left_out else ""
    chart = NamedBars(
        *_CHARTS[result.goal], bars, "" if result.goal == "points" else "%", in_order=True
    )
    return Document(
        "What should I play?",
        basis(result, f"{counted(result.worlds, 'deal')} of the hidden cards"),
        [Section("turns", "Your turns, best first", lead, columns, chart, note)],
        {"turns": flat(turns)},
    )


# No limit of the advice may be left out of its finding.
VIEW = View(AdviceResult, _words, _show, plots=("turns",), tables=("turns",), most_sentences=20)
