"""This module shows the result of `hold`: a short answer with a plan, and then the details."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from makao_sim.agents.contract import shown
from makao_sim.common.words import capitalised
from makao_sim.engine.rules.settings import MAX_PLAYERS, MIN_PLAYERS
from makao_sim.engine.rules.writing import label
from makao_sim.report.cells import Cell, cells, judged_points, points, texts
from makao_sim.report.charts import Bar, GroupedBars, Lines, NamedBars, Tone
from makao_sim.report.document import (
    Data,
    Document,
    Opening,
    PlanSheet,
    Rung,
    Section,
    StepExample,
    basis,
    flat,
    spread,
)
from makao_sim.report.faces import with_suits
from makao_sim.report.phrases import UNITS, players_called
from makao_sim.sim.lineup import CASUAL
from makao_sim.sim.stats.estimates import Estimate
from makao_sim.studies.base.effects import WINS_AXIS, by_size, marks_note
from makao_sim.studies.base.study import Study
from makao_sim.studies.hold import wording
from makao_sim.studies.hold.ladder import FINER
from makao_sim.studies.hold.result import AmongEquals, Answers, CardAdvice, HoldResult, Plan
from makao_sim.studies.hold.search import FULL_EFFORT
from makao_sim.studies.hold.study import FEWEST_GAMES, Hold, leading_size

FEW_GAMES = "With so few {games}, the search may have missed steps that pay."
SLOW_GAMES = (
    "Games are slow at this table, so this rests on {share} of the usual games. It may miss steps "
    "that pay, and the plan's wins may be off by {margin} in 100. For all the games, add "
    f"--games {FULL_EFFORT}."
)
_BLUFF_OR_CARD = "When you draw on purpose, is it the bluff that counts, or the card you keep?"
_ZERO = Estimate(0, 0, 0)
_LADDERS = [f"ladder_{players}" for players in range(MIN_PLAYERS, MAX_PLAYERS + 1)]
_TABLES = ("kinds", "extras", "bluff_curve", "reading", "splits")  # fields that become CSV files

# The opening has a sheet for each size of table, with the answer and the plan.


def _rungs(plan: Plan, result: HoldResult) -> list[Rung]:
    """Return a rung for the player without a plan, and then one for each step."""
    unit = UNITS[result.goal]
    is_fine = unit.supports_a_decimal(plan.baseline_figure)
    start = f"With no plan you play as {plan.baseline} does."
    if plan.baseline == CASUAL:
        start = "With no plan you are a casual player, and lay whatever fits."
    rungs = [Rung(0, start, unit.figure(wording.starting_figure(plan, result.goal).value, is_fine))]
    for number, (step, stage) in enumerate(zip(plan.steps, plan.stages, strict=True), 1):
        seen, example = stage.example, None
        if seen:
            example = StepExample(seen.hand, seen.top, seen.facts, seen.move, seen.instead_of)
        figure = unit.figure(stage.figure.value, is_fine)
        rungs.append(Rung(number, step, figure, stage.why, example))
    return rungs


def _commands(plan: Plan, result: HoldResult) -> dict[str, str]:
    """Return the commands that repeat a plan's figures, by what each one measures."""
    rules, players = result.rules, plan.players
    commands = {"Holding back": plan.holding.command}
    commands |= {f"Step {number}": stage.command for number, stage in enumerate(plan.stages, 1)}
    for kind in (each for each in result.kinds if each.players == players):
        verb = "Spending" if kind.advice == "keep" else "Keeping"
        commands[f"{verb} {wording.cards_of([kind], rules)}"] = kind.command
    names = {"bluff": "Bluffing", "call": "Calling", "call-bluffers": "Calling bluffers"}
    commands |= {names[e.habit]: e.command for e in result.extras if e.players == players}
    if plan.among_equals:
        commands["Among followers of the plan, without it"] = plan.among_equals.command
    return commands


def _about_few_games(plan: Plan, result: HoldResult) -> list[str]:
    """Return a warning that the plan rests on fewer games than usual, or an empty list."""
    if plan.fewer_games:
        share, margin = plan.fewer_games / FULL_EFFORT, 100 * plan.win_rate.half_width
        return [SLOW_GAMES.format(share=f"{share:.0%}", margin=math.ceil(margin))]
    is_hurried = plan.games * plan.match_length < FINER * FULL_EFFORT
    return [FEW_GAMES.format(games=UNITS[result.goal].games)] if is_hurried else []


def _sheet(plan: Plan, result: HoldResult) -> PlanSheet:
    """Put together the summary, steps, notes and tips for one size of table."""
    rules, goal, rungs = result.rules, result.goal, _rungs(plan, result)
    terms = [*wording.terms_in(plan.stages[: plan.short], plan.players, rules, goal)]
    kinds = [each for each in result.kinds if each.players == plan.players]
    extras = [each for each in result.extras if each.players == plan.players]
    tips = wording.card_tips(kinds, plan, rules) | wording.bluffing_tips(extras, plan, goal)
    if rules.cheating:
        tips["Cheat"] = wording.cheating_tip(plan, goal)
    if plan.evening:
        tips["An evening of ten deals"] = plan.evening
    if equals := wording.among_equals_in_words(plan, goal):
        count = len(plan.steps)
        steps = {1: "the step", 2: "both steps"}.get(count, f"all {count} steps")
        tips[f"If the others know {steps} too"] = equals
    return PlanSheet(
        players=plan.players,
        summary=plan.summary,
        title=f"Your plan for {plan.players} players",
        unit=f"{UNITS[goal].heading} against {wording.the_others(plan)}",
        short=rungs[: plan.short + 1],
        further=rungs[plan.short + 1 :],
        note=" ".join([plan.note, *terms, *_about_few_games(plan, result)]),
        further_note=" ".join(term for term in plan.terms if term not in terms),
        tips=tips,
        tips_in_the_summary=[wording.BLUFF_TIP] if wording.bluffing_costs(extras) else [],
        commands=_commands(plan, result),
    )


def _opening(result: HoldResult) -> Opening | None:
    """Return a sheet for each plan, the leading size first, or None if there is no plan."""
    if not result.plans:
        return None
    first = leading_size([plan.players for plan in result.plans])
    plans = sorted(result.plans, key=lambda plan: plan.players != first)
    return Opening([_sheet(plan, result) for plan in plans], result.caveat)


# The details are tables and charts, which are folded away below the opening.


def _explain(result: HoldResult, spec: Hold) -> HoldResult:
    """Return a new result with its summary, its plans and its answer on bluffing in words."""
    plans = [wording.explained_plan(plan, result, spec.base) for plan in result.plans]
    if not plans:
        return replace(result, summary=[wording.too_few(spec.games_for_a_figure, FEWEST_GAMES)])
    summaries = {plan.players: plan.summary for plan in plans}
    is_split = not (spec.is_brief or result.goal == "match")
    bluff = wording.bluff_or_card_in_words(result.reading, result.splits) if is_split else ""
    summary = summaries[leading_size([*summaries])]
    return replace(result, plans=plans, summary=summary, answers=Answers(bluff=bluff))


def _finding(result: HoldResult, spec: Hold) -> list[str]:
    return [" ".join(result.summary)]  # As one item, none of it can be left out.


def _axis_label(result: HoldResult) -> str:
    unit = UNITS[result.goal].heading
    if result.goal == "points":
        return f"{unit} (fewer are better)"
    return f"{unit}{'' if result.goal == 'match' else ' games'} (dashed: an even share)"


def _who_played(result: HoldResult, plan: Plan) -> str:
    """Say against whom, under which rules and in how many games a plan was measured."""
    return (
        f"One player against {wording.the_others(plan)}, under the "
        f"{label(result.rules)}. Each figure is from {UNITS[result.goal].played(plan.games)}."
    )


def _across_sizes_section(result: HoldResult) -> Section:
    """Show the figure with no plan, the short plan and the whole plan, at each size of table."""
    unit, plans = UNITS[result.goal], result.plans

    def after(plan: Plan, steps: int) -> Estimate:
        """Return the plan's figure, as shown, after so many of its steps."""
        start = wording.starting_figure(plan, result.goal)
        return unit.scaled(plan.stages[steps - 1].figure if steps else start)

    series = {
        "No plan": [after(plan, 0) for plan in plans],
        "The short plan": [after(plan, plan.short) for plan in plans],
        "The whole plan": [after(plan, len(plan.stages)) for plan in plans],
    }
    labels, title = [f"{plan.players} players" for plan in plans], "What a plan is worth"
    shares = [] if result.goal == "points" else [100 / plan.players for plan in plans]
    columns = {"Table": texts(labels)} | {name: cells(figures) for name, figures in series.items()}
    chart = GroupedBars(title, _axis_label(result), labels, series, shares)
    lead = _who_played(result, plans[0])
    return Section("plans", title, lead, columns, chart, caption=lead)


def _ladder_section(result: HoldResult, plan: Plan) -> Section:
    """Show the figure after each step of a plan, with the short plan's bars in green."""
    unit = UNITS[result.goal]
    figures = [wording.starting_figure(plan, result.goal), *(s.figure for s in plan.stages)]
    names = ["No plan", *(f"Up to step {number}" for number in range(1, len(figures)))]
    columns = {"Learned": texts(names), unit.heading: cells(figures, unit.scale)}
    if not unit.is_of_wins:
        rates = [plan.baseline_win_rate, *(stage.win_rate for stage in plan.stages)]
        columns["Wins in 100"] = cells(rates, 100)
    is_fine = unit.supports_a_decimal(plan.baseline_figure)
    bars = []
    for number, (name, figure) in enumerate(zip(names, figures, strict=True)):
        tone: Tone = "good" if 0 < number <= plan.short else "unsure"
        bars.append(Bar(name, unit.scaled(figure), unit.figure(figure.value, is_fine), tone))
    title, lead = f"The plan for {plan.players} players, step by step", _who_played(result, plan)
    even = None if result.goal == "points" else 100 / plan.players
    chart = NamedBars(title, _axis_label(result), bars, reference=even, in_order=True)
    return Section(f"ladder_{plan.players}", title, lead, columns, chart, caption=lead)


def _kinds_section(result: HoldResult, kinds: list[CardAdvice], players: int) -> Section:
    """Show the advice on each kind of special card, and what the opposite costs."""
    unit = UNITS[result.goal]
    columns = {
        "Cards": texts(with_suits(wording.cards_of([kind], result.rules)) for kind in kinds),
        "Advice": texts(kind.advice for kind in kinds),
        "The opposite costs": cells((kind.cost for kind in kinds), unit.scale),
    }
    lead = (
        f"Costs are in {unit.per}, for a player of the plan. The opposite is to get rid of "
        "a kept card first, or to keep one of the others until nothing else fits."
    )
    return Section(f"kinds_{players}", f"Card by card, with {players} players", lead, columns)


def _among_equals_section(result: HoldResult, equals: AmongEquals, players: int) -> Section:
    """Show what leaving out each step costs where the others follow the whole plan."""
    unit = UNITS[result.goal]
    columns = {
        "Without step": texts(str(number + 1) for number in range(len(equals.costs))),
        f"Cost in {unit.per}": cells(equals.costs, unit.scale),
    }
    lead = "All the others follow the whole plan, and one player leaves out one step."
    if result.goal == "win" and (strong := equals.strong_figure):
        [cell] = cells([strong], unit.scale, least=0)
        lead += (
            f" The strongest player, a trained machine, gets {cell.text} {unit.per} there "
            f"({cell.interval}), where the plan gets {unit.figure(equals.figure.value)}."
        )
    title = f"When the others know the plan, with {players} players"
    return Section(f"equals_{players}", title, lead, columns)


def _against_section(result: HoldResult, plan: Plan) -> Section:
    """Show the figure with and without the plan, against each kind of opponent."""
    unit, rows = UNITS[result.goal], plan.against
    columns = {
        "Against": texts(players_called(each.opponents) for each in rows),
        "No plan": cells((wording.starting_figure(plan, result.goal, r) for r in rows), unit.scale),
        "The whole plan": cells((each.figure for each in rows), unit.scale),
    }
    title = f"Against other opponents, with {plan.players} players"
    called = {players_called(each.opponents): shown(each.opponents) for each in rows}
    note = " ".join(f"{capitalised(a)} play as {b}." for a, b in called.items() if a != b)
    lead = f"{unit.heading}."
    return Section(f"against_{plan.players}", title, lead, columns, note=note)


def _bluff_curve_section(result: HoldResult, whose: str) -> Section:
    """Show what bluffing at each rate gains the player whom `whose` names."""
    sizes = by_size(result.bluff_curve)
    rates = list(dict.fromkeys(point.rate for point in result.bluff_curve))
    columns = {"Draws on purpose": texts(f"{rate:.0%} of the time" for rate in rates)}
    columns |= {size: points(point.value for point in curve) for size, curve in sizes.items()}
    series = {
        size: {0.0: _ZERO} | {100 * point.rate: point.value.rescaled(0, 100) for point in curve}
        for size, curve in sizes.items()
    }
    title = "What bluffing more often is worth"
    axis = "Matches gained or lost in 100" if result.goal == "match" else WINS_AXIS
    chart = Lines(title, "Draws although able to lay, % of the time", axis, series)
    return Section("bluff_curve", title, f"{axis}, for {whose}.", columns, chart)


def _reading_section(result: HoldResult) -> Section:
    """Show what the reader gains by seeing who draws, at each size of table."""
    lead = (
        "The watchful opponent counts cards, and takes a draw to mean that nothing fitted. This is "
        "what it gains by seeing who draws, among players who never draw on purpose."
    )
    title, labels = "What watching who draws is worth", [*by_size(result.reading)]
    values = {"": [each.value.rescaled(0, 100) for each in result.reading]}
    columns = {"Table": texts(labels), "Wins gained in 100 games": judged_points(result.reading)}
    chart = GroupedBars(title, WINS_AXIS, labels, values)
    return Section("reading", title, lead, columns, chart, marks_note(result.reading))


def _splits_section(result: HoldResult, whose: str) -> Section:
    """Show how much of each hold's gain comes from the card, and how much from the bluff."""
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
        f'Wins that {whose} gains in 100 games against that watchful opponent. "The card" is the '
        'gain where the opponent cannot see that you drew on purpose. "The bluff" is the rest. '
        "Laying another card to keep one shows nothing, so that is never a bluff."
    )
    note = "* With so many players the opponent gains nothing clear by watching, so skip that row."
    series = {
        "The card": [split.card.rescaled(0, 100) for split in splits],
        "The bluff": [split.value.rescaled(0, 100) for split in splits],
    }
    title = "Is it the bluff or the card"
    chart = GroupedBars(title, WINS_AXIS, labels, series)
    is_starred = not all(split.meaningful for split in splits)
    return Section("split", title, lead, columns, chart, note if is_starred else "")


def _sections(result: HoldResult) -> Iterator[Section]:
    """Yield all the sections of the details in order, even those without rows."""
    if len(result.plans) > 1:
        yield _across_sizes_section(result)
    for plan in result.plans:
        yield _ladder_section(result, plan)
        yield _kinds_section(
            result, [k for k in result.kinds if k.players == plan.players], plan.players
        )
        if plan.among_equals:
            yield _among_equals_section(result, plan.among_equals, plan.players)
        yield _against_section(result, plan)
    whose = "a player of the whole plan" if result.plans else result.base
    yield from (
        _bluff_curve_section(result, whose),
        _reading_section(result),
        _splits_section(result, whose),
    )


def _data(result: HoldResult) -> dict[str, Data]:
    """Return the tidy tables that have any rows, by the names of their CSV files."""
    rows = [
        {"players": p.players, "name": p.name, "baseline": p.baseline, "opponents": p.opponents}
        | {"answer": p.holding.answer, "short": p.short}
        | spread(win_rate=p.win_rate, baseline_win_rate=p.baseline_win_rate)
        for p in result.plans
    ]
    steps = [
        {"players": plan.players, "step": step, "strategy": s.strategy, "why": s.why}
        | spread(win_rate=s.win_rate, figure=s.figure, gain=s.gain)
        for plan in result.plans
        for step, s in zip(plan.steps, plan.stages, strict=True)
    ]
    against = [{"players": p.players} | row for p in result.plans for row in flat(p.against).rows]
    data = {"plans": Data(rows), "steps": Data(steps), "against": Data(against)}
    data |= {name: flat(getattr(result, name)) for name in _TABLES}
    return {name: each for name, each in data.items() if each.rows}


def _document(result: HoldResult) -> Document:
    aim = "" if result.goal == "win" else f"playing {UNITS[result.goal].aim}, "
    return Document(
        "Is holding cards back worth it?",
        basis(result, UNITS[result.goal].played(result.games) if result.games else "No games", aim),
        [section for section in _sections(result) if section.rows],
        _data(result),
        {_BLUFF_OR_CARD: result.answers.bluff} if result.answers.bluff else {},
        _opening(result),
    )


STUDY = Study(
    Hold,
    HoldResult,
    _finding,
    _document,
    plots=("plans", *_LADDERS, "bluff_curve", "reading", "split"),
    tables=("plans", "steps", "against", *_TABLES),
    explain=_explain,
)
