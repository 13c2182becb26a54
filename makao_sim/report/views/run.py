"""Showing a run."""

from makao_sim.common.words import counted, listed
from makao_sim.game.rules.presets import DEFAULT_RULES
from makao_sim.play.lineup import DEFAULT_TABLE
from makao_sim.play.stats.estimates import Estimate
from makao_sim.play.stats.verdicts import NEGLIGIBLE, excludes_zero
from makao_sim.questions.run import Run, RunResult
from makao_sim.report.cells import Cell, cells, percents, points, texts
from makao_sim.report.charts import TONES, Band, Bar, Columns, Histogram, NamedBars
from makao_sim.report.document import (
    ESTIMATE_SUFFIXES,
    Data,
    Document,
    Section,
    View,
    basis,
    spread,
    the_end,
)
from makao_sim.report.words.answer import held_back, outcome
from makao_sim.report.words.runs import finding


def _labels(result: RunResult) -> list[str]:
    """Players that share a name get their number, from 1."""
    names = [player.name for player in result.strategies]
    return [f"{name} #{n}" if names.count(name) > 1 else name for n, name in enumerate(names, 1)]


def _win_rates(result: RunResult) -> Section:
    players, labels = result.strategies, _labels(result)
    columns = {
        "Strategy": texts(labels),
        "Wins": percents(player.win_rate for player in players),
        "Mean place": cells((player.mean_place for player in players), least=2),
        "Comes last": percents(player.last_rate for player in players),
    }
    if scores := [player.points for player in players if player.points]:
        columns["Points left"] = cells(scores)
    bars = [
        Bar(label, player.win_rate.rescaled(0, 100), wins.text)
        for label, player, wins in zip(labels, players, columns["Wins"], strict=True)
    ]
    chart = NamedBars("Win rate", "Games won (dashed: an even share)", bars, "%", 100 / len(bars))
    lead = "Every deal is played once from each seat, so no strategy gets better cards."
    if scores:
        lead += " Points are those in the hand when the first player goes out."
    return Section("win_rates", "Who wins", lead, columns, chart)


def _keep_notes(result: RunResult) -> str:
    holders, notes = result.holders, []
    if len(holders) < sum(player.hold is not None for player in result.strategies):
        notes.append("Players with the same strategy are pooled.")
    if any(holder.hold.verdict == "negligible" for holder in holders):
        notes.append(f"Negligible means within {100 * NEGLIGIBLE:g} of zero.")
    if corrected := [
        h.name for h in holders if h.hold.verdict == "undecided" and excludes_zero(h.value)
    ]:
        notes.append(
            f"For {listed(corrected)} the range is clear of zero, but not once it is corrected "
            f"for making {len(holders)} comparisons."
        )
    return " ".join(notes)


def _keep_values(result: RunResult) -> Section:
    holders = result.holders
    columns = {
        "Strategy": texts(holder.name for holder in holders),
        "Twin wins": percents(holder.hold.twin_win_rate for holder in holders),
        "Keep value": points(holder.value for holder in holders),
        "Verdict": texts(holder.hold.verdict for holder in holders),
    }
    bars = [
        Bar(holder.name, holder.value.rescaled(0, 100), value.text, TONES[holder.hold.verdict])
        for holder, value in zip(holders, columns["Keep value"], strict=True)
    ]
    chart = NamedBars("Keep value", "Wins gained or lost in 100 games", bars, two_sided=True)
    lead = (
        "The twin is the same strategy without its holds, on the same deals. The keep value is "
        "how many more games in 100 the strategy wins than its twin."
    )
    return Section(
        "keep_values", "What holding back is worth", lead, columns, chart, _keep_notes(result)
    )


def _quantile(result: RunResult, turns: Estimate) -> list[Cell]:
    [written] = cells([turns], least=0)
    is_cut_off = result.unfinished and turns.value >= result.rules.turn_limit
    return [Cell(f"{written.text}+", "cut off") if is_cut_off else written]


def _game_length(result: RunResult) -> Section:
    length, limit = result.game_length, f"the limit of {result.rules.turn_limit:,}"
    extreme = (
        f"{counted(result.unfinished, 'game')} reached {limit} unfinished; the figures count that "
        "as the end"
        if result.unfinished
        else f"The longest game took {length.longest:,}, and none was cut off at {limit}"
    )
    columns = {
        "Mean": cells([result.turns]),
        "Median": _quantile(result, length.median),
        "90% end by": _quantile(result, length.p90),
        "99% end by": _quantile(result, length.p99),
        "Unfinished": percents([result.unfinished_rate]),
    }
    bands = [Band(b.from_turns, b.to_turns, b.games / result.games) for b in length.distribution]
    drawn = max(sum(band.first <= length.p99.value for band in bands), 1)
    marks = {"median": length.median.value, "mean": result.turns.value}
    lead = f"Turns of all players together, until {the_end(result.rules)}. {extreme}."
    chart = Histogram("Game length", "turns", bands, drawn, marks)
    return Section("game_length", "How long games last", lead, columns, chart)


def _seats(result: RunResult) -> Section:
    even = 1 / result.players
    advantages = [seat.win_rate.rescaled(-even, 1) for seat in result.seats]
    columns = {
        "Seat": texts(f"Seat {number}" for number in range(result.players)),
        "Wins": percents(seat.win_rate for seat in result.seats),
        "Advantage": points(advantages),
    }
    in_points = [advantage.rescaled(0, 100) for advantage in advantages]
    chart = Columns(
        "Seat advantage", "Seat (0 moves first)", "Points above an even share", in_points
    )
    lead = f"Seat 0 moves first. The advantage is the points above an even share of {even:.1%}."
    return Section("seats", "What the seat is worth", lead, columns, chart)


def _data(result: RunResult) -> dict[str, Data]:
    length = result.game_length
    win_rates = [
        {"player": number, "strategy": p.name}
        | spread(win_rate=p.win_rate, mean_place=p.mean_place, last_rate=p.last_rate)
        | (spread(points=p.points) if p.points else {})
        for number, p in enumerate(result.strategies, 1)
    ]
    keep_values = [
        {
            "strategy": name,
            "twin": hold.twin,
            "adjusted_p": hold.adjusted_p,
            "verdict": hold.verdict,
        }
        | spread(keep_value=value, twin_win_rate=hold.twin_win_rate)
        for name, value, hold in result.holders
    ]
    estimates = [
        name + end for name in ("keep_value", "twin_win_rate") for end in ESTIMATE_SUFFIXES
    ]
    summary = (
        {"games": result.games, "unfinished": result.unfinished, "longest": length.longest}
        | spread(mean=result.turns, median=length.median, p90=length.p90, p99=length.p99)
        | spread(unfinished_rate=result.unfinished_rate)
    )
    distribution = [
        {"from_turns": band.from_turns, "to_turns": band.to_turns, "games": band.games}
        | spread(ended_by=band.ended_by)
        for band in length.distribution
    ]
    return {
        "win_rates": Data(win_rates),
        "keep_values": Data(keep_values, ["strategy", "twin", *estimates, "adjusted_p", "verdict"]),
        "game_length": Data([summary]),
        "length_distribution": Data(distribution),
        "seats": Data(
            [{"seat": n} | spread(win_rate=s.win_rate) for n, s in enumerate(result.seats)]
        ),
    }


def _show(result: RunResult) -> Document:
    twins = f" and {counted(result.twin_games, 'twin game')}" if result.twin_games else ""
    sections = [_win_rates(result), _keep_values(result), _game_length(result), _seats(result)]
    return Document(
        "Is holding cards back worth it?" if result.holders else "Which strategy wins?",
        basis(result, f"{counted(result.games, 'game')}{twins}, {result.players} players"),
        [section for section in sections if section.rows],
        _data(result),
    )


def _words(result: RunResult, spec: Run) -> list[str]:
    first, *others = finding(result.strategies, {each.label for each in spec.strategies})
    is_the_default = [each.typed for each in spec.strategies] == [*DEFAULT_TABLE[:2]]
    if (
        is_the_default
        and result.rules == DEFAULT_RULES
        and result.holders[0].hold.verdict == "pays"
    ):
        held = held_back([term.label for _, term in spec.strategies[0].holds][::-1], result.rules)
        change = outcome(1 / result.players, result.strategies[0].win_rate.value, "win")
        first = f"Yes. With {result.players} players, hold back {held}, and {change}."
        others = ["For the whole plan, and why it works, run makao-sim hold."]
    return [f"Partial, after an interruption: {first}" if result.partial else first, *others]


VIEW = View(
    RunResult,
    _words,
    _show,
    plots=("win_rates", "keep_values", "game_length", "seats"),
    tables=("win_rates", "keep_values", "game_length", "length_distribution", "seats"),
)
