"""Showing a tuning."""

from makao_sim.common.words import capitalised, counted, listed, plain_number
from makao_sim.questions.core.ranges import MAX_VARIED
from makao_sim.questions.tune import Profile, Tune, TuneResult
from makao_sim.report.cells import Cell, cells, judged_points, percents, texts
from makao_sim.report.charts import Bar, Lines, NamedBars, Tone
from makao_sim.report.document import Data, Document, Section, View, basis, spread
from makao_sim.report.effects import marks_note
from makao_sim.report.words.goals import UNITS, WINS, Unit
from makao_sim.report.words.phrases import percent

_TONES: tuple[Tone, Tone] = ("plain", "unsure")


def _words(result: TuneResult, spec: Tune) -> list[str]:
    best, start = result.best, f"{result.strategy} as it was"
    setting = listed([f"{name}={plain_number(value)}" for name, value in best.items()])
    unit = UNITS[result.goal]
    amount = f"{unit.amount(result.gain.value.value)} {unit.per}"
    better, worse = ("more", "fewer") if unit == WINS else ("fewer", "more")
    against_the_start = {
        "pays": f"That is {amount} {better} than {start}.",
        "costs": f"That is {amount} {worse} than {start}.",
        "negligible": f"That hardly differs from {start}.",
        "undecided": f"That is not clearly different from {start}.",
    }[result.gain.verdict]
    at_an_end = [
        name
        for name, values in spec.ranges.items()
        if len(values) > 2 and best[name] in (values[0], values[-1])
        if best[name] not in (0, spec.strategy.parameters[name].high)
    ]
    outcome = f"wins {percent(result.win_rate, 1)}"
    if result.figures:
        outcome = f"{outcome}, and has {unit.amount(result.figures[1].value)} {unit.per}"
    return [
        f"Of {counted(len(result.settings), 'setting')}, {setting} did best: on fresh deals it "
        f"{outcome}.",
        "That is the setting it had." if spec.is_as_given(best) else against_the_start,
        f"A better {listed(at_an_end, 'or')} may lie beyond the values tried." if at_an_end else "",
    ]


def _winner(result: TuneResult) -> Section:
    names = [f"Tuned: {result.name}", f"As it was: {result.strategy}"]
    rates = [result.win_rate, result.start_win_rate]
    columns = {
        "Strategy": texts(names),
        "Wins": percents(rates),
    }
    unit = UNITS[result.goal]
    if result.figures:
        columns[capitalised(unit.per)] = cells(reversed(result.figures), unit.scale)
    columns["Gain" if unit == WINS else "Saved"] = [
        *judged_points([result.gain], unit.scale),
        Cell(""),
    ]
    bars = [
        Bar(name, rate.rescaled(0, 100), cell.text, tone)
        for name, rate, cell, tone in zip(names, rates, columns["Wins"], _TONES, strict=True)
    ]
    chart = NamedBars(
        "Win rate on fresh deals",
        "Games won (dashed: an even share)",
        bars,
        "%",
        100 / result.players,
    )
    lead = (
        f"{counted(result.test_games, 'game')} each against "
        f"{listed([*dict.fromkeys(result.opponents)])}, on deals that the search never played."
    )
    return Section(
        "winner", "The winner on fresh deals", lead, columns, chart, marks_note([result.gain])
    )


def _profile(number: int, profile: Profile, unit: Unit) -> Section:
    name, changes = profile.parameter, [point.change for point in profile.points]
    columns = {
        "Value": texts(plain_number(point.value) for point in profile.points),
        "Against the winner's": cells(changes, unit.scale, sign="+"),
    }
    line = {float(point.value): unit.scaled(point.change) for point in profile.points}
    title = f"How much {name} matters"
    lead = (
        f"{unit.gained} over the winner, when {name} alone is changed. From "
        f"{counted(profile.games, 'fresh game')} for each value."
    )
    chart = Lines(title, name, unit.gained, {"": line})
    return Section(f"parameter_{number}", title, lead, columns, chart)


def _data(result: TuneResult) -> dict[str, Data]:
    winner = {"name": result.name, "games": result.test_games, "verdict": result.gain.verdict}
    winner |= spread(
        win_rate=result.win_rate, start_win_rate=result.start_win_rate, gain=result.gain.value
    )
    settings = [
        {**each.values, "search_rounds": each.rounds, "search_games": each.games}
        for each in result.settings
    ]
    profiles = [
        {"parameter": profile.parameter, "value": point.value} | spread(change=point.change)
        for profile in result.profiles
        for point in profile.points
    ]
    columns = ["parameter", "value", *spread(change=result.win_rate)]
    return {
        "winner": Data([winner]),
        "settings": Data(settings),
        "profiles": Data(profiles, columns),
    }


def _show(result: TuneResult) -> Document:
    played = f"{counted(result.games, 'game')} of {counted(len(result.settings), 'setting')}"
    return Document(
        "Which setting wins most?" if result.goal == "win" else "Which setting does best?",
        basis(result, f"{played}, {result.players} players"),
        [
            _winner(result),
            *(_profile(*pair, UNITS[result.goal]) for pair in enumerate(result.profiles, 1)),
        ],
        _data(result),
    )


VIEW = View(
    TuneResult,
    _words,
    _show,
    plots=("winner", *(f"parameter_{number + 1}" for number in range(MAX_VARIED))),
    tables=("winner", "settings", "profiles"),
)
