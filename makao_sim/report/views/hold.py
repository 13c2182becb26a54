"""Showing the answer to "is holding cards back worth it?"."""

from collections.abc import Iterator

from makao_sim.common.words import capitalised, counted
from makao_sim.game.rules.presets import DEFAULT_RULES, differences
from makao_sim.game.rules.settings import MAX_PLAYERS, MIN_PLAYERS
from makao_sim.play.stats.estimates import Estimate
from makao_sim.report.cells import Cell, judged_points, percents, points, texts
from makao_sim.report.charts import GroupedBars, Lines
from makao_sim.report.document import Data, Document, ResultView, Section, basis, flat, spread
from makao_sim.report.views.effects import (
    WINS_AXIS,
    by_size,
    grouped,
    marks_note,
    points_sections,
    side_sections,
    unfinished_note,
    wins_section,
)
from makao_sim.report.views.short_answer import QUESTION, opening_of
from makao_sim.tasks.hold.result import Habit, HoldResult, Situation
from makao_sim.tasks.planner import MAX_OPPONENTS
from makao_sim.tasks.result import Judged

GROUP_NOTE = "A group is cards that link up as in a run, or a lone card; wilds belong to none."
SHEET_NOTE = (
    "Go out if you can. Otherwise each rule chooses among the cards that those before it left; "
    f"draw or stop only where a rule says so. {GROUP_NOTE} A duel is any time that two players "
    "are left."
)
FOREIGN_SHEET = (
    " These rules were made for the default game, and are measured here as they stand. Read Ace "
    "as any card that changes the suit, Joker as any other wild, and Jack as any that demands."
)
_WAYS = {"keeping": "keep", "passing": "pass", "both": "both"}
_OUTCOMES = ("Wins", "Loses", "Unproven")
_ZERO = Estimate(0, 0, 0)


def _labels(habits: list[Habit]) -> list[str]:
    return list(dict.fromkeys(f"{capitalised(h.label)} ({_WAYS[h.way]})" for h in habits))


def _habits(result: HoldResult) -> Iterator[Section]:
    tables = grouped(result.holds, lambda habit: habit.opponents)
    for number, (opponents, habits) in enumerate(tables.items(), 1):
        ways = (
            " To keep is to lay another card instead, and to pass is to draw or stop although able "
            "to lay. Some habits do both."
        )
        lead = (
            f"Wins gained in 100 games over plain {result.base}, in the same seats on the same "
            f"deals; {min(habit.games for habit in habits):,} games or more for each figure."
            f"{ways * (number == 1)}{unfinished_note(habits)}"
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
    notes = [marks_note(situations), GROUP_NOTE * any("group" in label for label in labels)]
    values = {"": [each.value.rescaled(0, 100) for each in situations]}
    title = f"When holding wins and loses, with {size}"
    chart = GroupedBars(title, "Wins gained or lost in 100 such decisions", labels, values)
    return Section(
        f"when_{situations[0].players}", title, lead, columns, chart, " ".join(notes).strip()
    )


def _by_players(key: str, title: str, lead: str, judged: list[Judged]) -> Section:
    labels = list(by_size(judged))
    chart = GroupedBars(title, WINS_AXIS, labels, {"": [j.value.rescaled(0, 100) for j in judged]})
    columns = {"Table": texts(labels), "Wins gained in 100 games": judged_points(judged)}
    return Section(key, title, lead, columns, chart, marks_note(judged))


def _reading(result: HoldResult) -> Section:
    lead = (
        f'The reader, {result.reader}, takes a pass to mean "has no such card". This is its gain '
        f"over itself when shown no passes, among {result.base} players who never pass by choice."
    )
    return _by_players("reading", "Does reading passes gain anything", lead, result.reading)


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
        "Wins gained in 100 games against readers. The card is what is left when the readers are "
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
    return Section(
        "split", title, lead, columns, chart, note * any(not s.meaningful for s in splits)
    )


def _right_to_pass(result: HoldResult) -> Section:
    lead = (
        "expert among players of expert-no-pass, who had the same training but never pass by "
        "choice. The gain is over an even share."
    )
    title = "What passing is worth to a good player"
    return _by_players("right_to_pass", title, lead, result.right_to_pass)


def _expert_passes(result: HoldResult) -> Section:
    sizes = by_size(result.expert_passes)
    # Only what arose at every size, which a handful of games may not show.
    places = grouped(result.expert_passes, lambda each: each.when)
    labels = [when for when, own in places.items() if len(own) == len(sizes)]
    rates = {size: [p.rate for p in own if p.when in labels] for size, own in sizes.items()}
    columns = {"expert": texts(labels)} | {size: percents(own) for size, own in rates.items()}
    series = {size: [rate.rescaled(0, 100) for rate in own] for size, own in rates.items()}
    title = "Where expert passes"
    lead = "Of its chances to lay, other than to go out, at a table of experts until one is out."
    chart = GroupedBars(title, "% of its chances to lay", labels, series)
    return Section("expert_passes", title, lead, columns, chart)


def _cheat_sheet(result: HoldResult, opponents: str) -> Section:
    rules = result.cheat_sheet.rules
    labels = [f"{number}. {rule.rule}" for number, rule in enumerate(rules, 1)]
    columns = {
        "Rule": texts(labels),
        "Adds": judged_points(rules),
        "So far": points(rule.so_far for rule in rules),
    }
    lead = (
        f"Wins gained in 100 games by {result.base} with {rules[0].players} players, against "
        f"{opponents}, as each rule is added."
    )
    series = {"": [rule.so_far.rescaled(0, 100) for rule in rules]}
    chart = GroupedBars("The cheat sheet", "Wins gained in 100 games, so far", labels, series)
    foreign = FOREIGN_SHEET * bool(differences(result.rules, DEFAULT_RULES))
    note = f"{SHEET_NOTE}{foreign} {marks_note(rules)}".strip()
    return Section("cheat_sheet", "The cheat sheet", lead, columns, chart, note)


def _gaps(result: HoldResult) -> Section:
    sheet, gaps = result.cheat_sheet, result.cheat_sheet.gaps
    rates = {
        "Hand-written": [gap.hand_written for gap in gaps],
        "Cheat sheet": [gap.cheat_sheet for gap in gaps],
        "expert": [gap.expert for gap in gaps],
    }
    labels = [f"{gap.name} against {gap.opponents}" for gap in gaps]
    columns = {"Duels won": texts(labels)} | {name: percents(own) for name, own in rates.items()}
    columns["Gap closed"] = [
        percents([gap.closed], least=0)[0] if gap.closed else Cell("no clear gap") for gap in gaps
    ]
    title = "How near the cheat sheet comes to expert"
    lead = f"The best hand-written player without the sheet is {sheet.hand_written}."
    series = {name: [rate.rescaled(0, 100) for rate in own] for name, own in rates.items()}
    return Section(
        "gap", title, lead, columns, GroupedBars(title, "% of duels won", labels, series)
    )


def _plan_tables(result: HoldResult) -> dict[str, Data]:
    plans = [
        {"players": p.players, "name": p.name, "baseline": p.baseline, "opponents": p.opponents}
        | spread(win_rate=p.win_rate, baseline_win_rate=p.baseline_win_rate)
        | spread(master_win_rate=p.master_win_rate)
        for p in result.plans
    ]
    steps = [
        {"players": plan.players, "step": step} | spread(gain=gain)
        for plan in result.plans
        for step, gain in zip(plan.steps, plan.step_gains, strict=False)
    ]
    return {name: Data(rows) for name, rows in (("plans", plans), ("steps", steps)) if rows}


def _show(result: HoldResult) -> Document:
    opponents = result.holds[0].opponents
    first = [habit for habit in result.holds if habit.opponents == opponents]
    sections = [
        *_habits(result),
        _bluff_curve(result, opponents),
        *side_sections(first, "Habit", _labels(first)),
        *(_situations(*pair, opponents) for pair in by_size(result.situations).items()),
        *(_reading(result), _splits(result), _right_to_pass(result), _expert_passes(result)),
        *(_cheat_sheet(result, opponents), _gaps(result)),
    ]
    tables = {name: getattr(result, name) for name in _TABLES}
    tables |= {"cheat_sheet": result.cheat_sheet.rules, "gap": result.cheat_sheet.gaps}
    answers = result.answers
    return Document(
        QUESTION,
        basis(result, counted(result.games, "game")),
        [section for section in sections if section.rows],
        {name: flat(rows) for name, rows in tables.items() if rows} | _plan_tables(result),
        answers={
            **({f"For {result.base}?": result.verdict} if result.summary else {}),
            **({"And for points?": answers.points} if answers.points else {}),
            "When?": answers.when,
            "The bluff or the card?": answers.bluff,
            "To a good player?": answers.expert,
            "And the fixed cheat sheet?": answers.cheat_sheet,
        },
        opening=opening_of(result),
    )


_TABLES = (
    *("levels", "holds", "bluff_curve", "situations", "reading", "splits"),
    *("right_to_pass", "expert_passes"),
)
VIEW = ResultView(
    _show,
    plots=(
        *(f"{name}_{n}" for name in ("habits", "points") for n in range(1, MAX_OPPONENTS + 1)),
        *(f"when_{players}" for players in range(MIN_PLAYERS, MAX_PLAYERS + 1)),
        *("bluff_curve", "coming_last", "game_length", "reading", "split"),
        *("right_to_pass", "expert_passes", "cheat_sheet", "gap"),
    ),
    tables=(*_TABLES, "cheat_sheet", "gap", "plans", "steps"),
)
