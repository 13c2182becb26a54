"""Showing the short answer of `hold`: three sentences, one table, and the plans."""

from makao_sim.common.words import capitalised, counted
from makao_sim.game.cards import CardSet
from makao_sim.game.groups import all_of, parse_group
from makao_sim.play.lineup import command_line
from makao_sim.play.stats.estimates import Estimate
from makao_sim.questions.core.values import USUAL_PLAYER
from makao_sim.questions.holding.kept_cards import cards_to_save
from makao_sim.questions.holding.levels import sizes_shown
from makao_sim.questions.holding.result import HoldResult, Level, Plan
from makao_sim.report.cells import Cell, points, texts
from makao_sim.report.document import Opening, PlanSheet, PlanStep
from makao_sim.report.words.phrases import from_to
from makao_sim.report.words.short_answer import in_points

TOO_ROUGH = 0.1  # A win rate with a wider margin is not shown.


def _opponents(name: str, players: int) -> str:
    careful = "a careful opponent" if players == 2 else "careful opponents"
    return careful if name == USUAL_PLAYER else name


def _cell(level: Level, gain: Estimate | None, verdict: str | None) -> Cell:
    if not gain:
        return Cell("-")
    if level.win_rate.half_width > TOO_ROUGH:
        return Cell("?")
    rates = level.win_rate.value, level.win_rate.value + gain.value
    if verdict == "undecided":
        return Cell(f"{100 * rates[0]:.0f} to {100 * rates[1]:.0f} ?")
    return Cell(" to ".join(from_to(*rates)), verdict=verdict or "")


def _table(levels: list[Level]) -> dict[str, list[Cell]]:
    sizes = sizes_shown(sorted({level.players for level in levels}))
    columns = {}
    for size in sizes:
        own = [level for level in levels if level.players == size]
        columns["Player"] = texts(capitalised(level.level) for level in own)
        at = f"{size} players:\n" if len(sizes) > 1 else ""
        columns[f"{at}Keeping"] = [_cell(each, each.keeping, each.keeping_verdict) for each in own]
        columns[f"{at}Passing"] = [_cell(each, each.passing, each.passing_verdict) for each in own]
    return columns


def kept_cards(result: HoldResult) -> CardSet:
    """A stored result may not name them, and then kept all that a player would think of."""
    return (
        parse_group(result.kept.replace("/", " ")) if result.kept else cards_to_save(result.rules)
    )


def _table_note(result: HoldResult, columns: dict[str, list[Cell]]) -> str:
    rules, fewest = result.rules, min(each.games for each in result.levels)
    strong = [each for each in result.levels if each.level == "strong"]
    notes = ["Careful counts cards; the plan does not."]
    if kept := kept_cards(result):
        notes.append(f"Keeping is saving {all_of(kept, rules.all_cards)} until nothing else fits.")
    if any(each.passing for each in result.levels if each not in strong):
        notes.append("Passing is drawing one turn in ten.")
    if any(each.passing for each in strong):
        rough = f"its row is rough, from {counted(fewest, 'game')} or more"
        notes.append(f"Strong picks its moments; {rough}.")
    else:
        notes.append("Strong does not pass here.")
    if any("?" in cell.text for own in columns.values() for cell in own):
        notes.append("? is unclear.")
    return " ".join(notes)


def _sheet(result: HoldResult, plan: Plan) -> PlanSheet:
    gains = [cell.text for cell in points(plan.step_gains)] or [""] * len(plan.steps)
    examples = plan.examples or [None] * len(plan.steps)
    before, after = from_to(plan.baseline_win_rate.value, plan.win_rate.value)
    lead = (
        f"It wins {after} games in 100, or {before} without its numbered steps."
        if plan.steps
        else f"No step was found to pay, and it wins {after} games in 100."
    )
    if plan.points_change:
        lead += f" With them, {in_points(plan.points_change)}."
    if plan.master_win_rate and plan.master_win_rate.half_width <= TOO_ROUGH:
        lead += f" The strong player wins about {100 * plan.master_win_rate.value:.0f}."
    table = ["--players", str(plan.players)] if plan.players > 2 else []
    check = command_line("run", [plan.name, plan.opponents], table, result.rules, result.seed)
    return PlanSheet(
        title=f"Your plan for {plan.players} players",
        lead=lead,
        steps=[PlanStep(*each) for each in zip(plan.steps, gains, examples, strict=True)],
        closing=f"{plan.otherwise} {plan.note}",
        command=check if result.is_from_a_command else result.reproduce,
    )


def opening_of(result: HoldResult) -> Opening | None:
    if not result.levels:
        return None
    first, columns = result.levels[0], _table(result.levels)
    against = _opponents(first.opponents, result.levels[-1].players)
    return Opening(
        sentences=result.summary,
        caveat=result.finding.removeprefix(" ".join(result.summary)).strip(),
        lead=f"Wins in 100 games against {against}, without and with each habit",
        columns=columns,
        note=_table_note(result, columns),
        plans=[_sheet(result, plan) for plan in result.plans],
    )
