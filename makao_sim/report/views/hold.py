"""Showing the answer to "is holding cards back worth it?"."""

from collections.abc import Iterator
from typing import Any

from makao_sim.common.words import capitalised, counted
from makao_sim.game.rules.settings import MAX_PLAYERS, MIN_PLAYERS
from makao_sim.play.stats.estimates import Estimate
from makao_sim.players.habits import may_pass
from makao_sim.questions.core.values import MAX_OPPONENTS
from makao_sim.questions.hold import Hold
from makao_sim.questions.holding.result import Advice, Answers, Habit, HoldResult, Situation
from makao_sim.report.cells import MARKS, Cell, judged_points, points, texts
from makao_sim.report.charts import GroupedBars, Lines
from makao_sim.report.document import Data, Document, Section, View, basis, flat, spread
from makao_sim.report.effects import (
    WINS_AXIS,
    by_size,
    grouped,
    marks_note,
    points_sections,
    side_sections,
    unfinished_note,
    wins_section,
)
from makao_sim.report.opening import opening_of
from makao_sim.report.words import advice, plans, verdicts
from makao_sim.report.words.goals import UNITS
from makao_sim.report.words.points import what_habits_do_to_points

GROUP_NOTE = "A group is cards that link up as in a run, or a lone card; wilds belong to none."
_WAYS = {"keeping": "keep", "passing": "pass", "both": "both"}
_OUTCOMES = ("Wins", "Loses", "Unproven")
_ZERO = Estimate(0, 0, 0)


def _words(result: HoldResult, spec: Hold) -> list[str]:
    for plan in result.plans:
        plans.put_into_words(plan, result.rules)
    advice.put_into_words(result)
    too_few = advice.too_few(spec.budget.likely_games)
    result.summary = advice.summary(result) if result.levels else [too_few]
    if result.holds:
        for situation in result.situations:
            situation.when = verdicts.when_it_arises(situation)
        verdict = verdicts.overall_verdict(result.holds, result.base)
        result.verdict = verdict if result.levels else result.summary[0]
        result.answers = Answers(
            when=verdicts.when_to_hold(result.situations),
            bluff=verdicts.bluff_or_card(result.reading, result.splits),
            points=what_habits_do_to_points(result.holds),
        )
    return [" ".join(result.summary)]  # None of the three may be left out.


def _levels(result: HoldResult) -> Section:
    def column(gains: list[tuple[Estimate | None, str | None]]) -> list[Cell]:
        written = iter(points(gain for gain, _ in gains if gain))
        cells = (next(written) if gain else Cell("-") for gain, _ in gains)
        return [
            Cell(cell.text + MARKS.get(verdict or "", ""), cell.interval, verdict or "")
            for cell, (_, verdict) in zip(cells, gains, strict=True)
        ]

    levels = result.levels
    columns = {
        "Player": texts(f"{capitalised(each.level)}, {each.players} players" for each in levels),
        "Keeping": column([(each.keeping, each.keeping_verdict) for each in levels]),
        "Passing": column([(each.passing, each.passing_verdict) for each in levels]),
    }
    or_draw = "" if result.rules.must_lay else ", or draw on purpose one turn in ten"
    lead = (
        "Wins gained in 100 games. The casual and the careful player keep the cards of the first "
        f"sentence until nothing else fits{or_draw}. The strong player "
        "picks its moments: it is set against itself when it may not pass, and that against one "
        "who must also lay those cards."
    )
    is_marked = any(
        "?" in cell.text or "~" in cell.text for own in columns.values() for cell in own
    )
    note = "? marks an undecided figure, and ~ a negligible one." if is_marked else ""
    return Section(
        "levels", "What keeping and passing are worth at each level", lead, columns, note=note
    )


def _labels(habits: list[Habit]) -> list[str]:
    return list(dict.fromkeys(f"{capitalised(h.label)} ({_WAYS[h.way]})" for h in habits))


def _habits(result: HoldResult) -> Iterator[Section]:
    tables = grouped(result.holds, lambda habit: habit.opponents)
    passing = "stop" if result.rules.must_lay else "draw or stop"
    for number, (opponents, habits) in enumerate(tables.items(), 1):
        ways = (
            f" To keep is to lay another card instead, and to pass is to {passing} although able "
            "to lay. Some habits do both."
        )
        lead = (
            f"Wins gained in 100 games over plain {result.base}, in the same seats on the same "
            f"deals; {min(habit.games for habit in habits):,} games or more for each figure."
            f"{ways if number == 1 and may_pass(result.rules) else ''}{unfinished_note(habits)}"
        )
        title = f"Which habits pay against {opponents}"
        yield wins_section(f"habits_{number}", title, lead, habits, "Habit", _labels(habits))
        title = f"The effect on points against {opponents}"
        yield from points_sections(f"points_{number}", title, habits, "Habit", _labels(habits))


def _bluff_curve(result: HoldResult, opponents: str) -> Section:
    sizes = by_size(result.bluff_curve)
    rates = list(dict.fromkeys(point.rate for point in result.bluff_curve))
    columns = {"Draws on purpose": texts(f"{rate:.0%} of the time" for rate in rates)}
    columns |= {size: points(point.value for point in own) for size, own in sizes.items()}
    series = {
        size: {0.0: _ZERO} | {100 * point.rate: point.value.rescaled(0, 100) for point in own}
        for size, own in sizes.items()
    }
    title = "What bluffing more often is worth"
    chart = Lines(title, "Draws although able to lay, % of the time", "Wins in 100 games", series)
    return Section("bluff_curve", title, f"Against {opponents}.", columns, chart)


def _outcome(situation: Situation) -> int:
    return int(situation.verdict == "costs") if situation.confirmed else 2


def _situations(size: str, situations: list[Situation], opponents: str) -> Section:
    situations = sorted(situations, key=_outcome)
    labels = [f"{_OUTCOMES[_outcome(s)]}: {s.hold}, when {s.when}" for s in situations]
    columns = {
        "The hold, and when": texts(labels),
        "Arises in": texts(
            f"{each.share:.{int(each.share < 0.01)}%} of games" for each in situations
        ),
        "Value": judged_points(situations),
    }
    lead = (
        f"Wins gained in 100 such decisions by holding once, and playing on as before, against "
        f"{opponents}. These situations were picked on other deals than those that measure them."
    )
    notes = [
        marks_note(situations),
        GROUP_NOTE if any("group" in label for label in labels) else "",
    ]
    values = {"": [each.value.rescaled(0, 100) for each in situations]}
    title = f"When holding wins and loses, with {size}"
    chart = GroupedBars(title, "Wins gained or lost in 100 such decisions", labels, values)
    return Section(
        f"when_{situations[0].players}", title, lead, columns, chart, " ".join(notes).strip()
    )


def _reading(result: HoldResult) -> Section:
    lead = (
        f'The reader, {result.reader}, takes a pass to mean "has no such card". This is its gain '
        f"over itself when shown no passes, among {result.base} players who never pass by choice."
    )
    title, labels = "Does reading passes gain anything", [*by_size(result.reading)]
    values = {"": [each.value.rescaled(0, 100) for each in result.reading]}
    columns = {"Table": texts(labels), "Wins gained in 100 games": judged_points(result.reading)}
    chart = GroupedBars(title, WINS_AXIS, labels, values)
    return Section("reading", title, lead, columns, chart, marks_note(result.reading))


def _splits(result: HoldResult) -> Section:
    splits = result.splits
    labels = [f"{capitalised(split.label)}, {split.players} players" for split in splits]
    columns = {
        "Habit": texts(labels),
        "In all": points(split.total for split in splits),
        "The card": points(split.card for split in splits),
        "The bluff": [
            cell if split.meaningful else Cell(f"{cell.text} *", cell.interval)
            for split, cell in zip(splits, points(split.value for split in splits), strict=True)
        ],
    }
    lead = (
        "Wins gained in 100 games against that reader. The card is what is left when it is "
        "not shown voluntary passes, and the bluff is the rest. Keeping a card leaves no pass to "
        "read, so all of its value is the card."
    )
    note = "* Readers were not shown to gain at this size, so the split means nothing there."
    series = {
        "The card": [split.card.rescaled(0, 100) for split in splits],
        "The bluff": [split.value.rescaled(0, 100) for split in splits],
    }
    title = "Is it the bluff or the card"
    chart = GroupedBars(title, WINS_AXIS, labels, series)
    is_starred = not all(split.meaningful for split in splits)
    return Section("split", title, lead, columns, chart, note if is_starred else "")


def _advice_row(each: Advice) -> dict[str, Any]:
    names = ("players", "sentence", "strategy", "baseline", "opponents", "verdict", "command")
    gains = {f"{c.goal.replace('-', '_')}_gain": c.gain for c in each.changes if c.goal != "win"}
    return {name: getattr(each, name) for name in names} | spread(gain=each.gain, **gains)


def _plan_tables(result: HoldResult) -> dict[str, Data]:
    rows = [
        {"players": p.players, "name": p.name, "baseline": p.baseline, "opponents": p.opponents}
        | spread(win_rate=p.win_rate, baseline_win_rate=p.baseline_win_rate)
        | (spread(master_win_rate=p.master_win_rate) if p.master_win_rate else {})
        for p in result.plans
    ]
    steps = [
        {"players": plan.players, "step": step} | spread(gain=gain)
        for plan in result.plans
        for step, gain in zip(plan.steps, plan.step_gains, strict=False)
    ]
    against = [
        {"players": plan.players, "opponents": each.opponents, "games": each.games}
        | spread(
            win_rate=each.win_rate,
            baseline_win_rate=each.baseline_win_rate,
            tidy_win_rate=each.tidy_win_rate,
        )
        for plan in result.plans
        for each in plan.against
    ]
    stages = [each for plan in result.plans for each in plan.stages]
    tables = {"plans": rows, "steps": steps, "against": against}
    for name, own in (("advice", result.advice), ("kinds", result.kinds), ("stages", stages)):
        tables[name] = [*map(_advice_row, own)]
    return {name: Data(own) for name, own in tables.items() if own}


def _details(result: HoldResult) -> Iterator[Section]:
    if result.levels:
        yield _levels(result)
    if not result.holds:
        return
    opponents = result.holds[0].opponents
    first = [habit for habit in result.holds if habit.opponents == opponents]
    yield from _habits(result)
    yield _bluff_curve(result, opponents)
    yield from side_sections(first, "Habit", _labels(first))
    yield from (_situations(*pair, opponents) for pair in by_size(result.situations).items())
    yield from (_reading(result), _splits(result))


def _show(result: HoldResult) -> Document:
    answers = {
        f"For {result.base}?": result.verdict if result.levels else None,
        "And for points?": result.answers.points,
        "When?": result.answers.when,
        "The bluff or the card?": result.answers.bluff,
    }
    aim = "" if result.goal == "win" else f"playing {UNITS[result.goal].aim}, "
    tables = {name: getattr(result, name) for name in _TABLES}
    return Document(
        "Is holding cards back worth it?",
        basis(result, counted(result.games, "game") if result.games else "No games", aim),
        [section for section in _details(result) if section.rows],
        {name: flat(rows) for name, rows in tables.items() if rows} | _plan_tables(result),
        answers={question: answer for question, answer in answers.items() if answer},
        opening=opening_of(result),
    )


_SIZES = range(MIN_PLAYERS, MAX_PLAYERS + 1)
_TABLES = ("levels", "ladder", "holds", "bluff_curve", "situations", "reading", "splits")
VIEW = View(
    HoldResult,
    _words,
    _show,
    plots=(
        *(f"{name}_{n}" for name in ("habits", "points") for n in range(1, MAX_OPPONENTS + 1)),
        *(f"{name}_{players}" for name in ("ladder", "worth", "when") for players in _SIZES),
        *("bluff_curve", "coming_last", "game_length", "reading", "split"),
    ),
    tables=(*_TABLES, "plans", "steps", "against", "advice", "kinds", "stages"),
)
