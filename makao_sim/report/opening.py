"""Showing the short answer of `hold`: a few sentences, and for each table its figures and plan."""

from makao_sim.common.words import capitalised, listed, uncapitalised
from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.lineup import BASELINE, USUAL_PLAYER
from makao_sim.players.labels import shown
from makao_sim.questions.holding.mix import BLUFFER
from makao_sim.questions.holding.result import Advice, HoldResult, Plan, Rung
from makao_sim.report.cells import MARKS, Cell, cells, texts
from makao_sim.report.charts import TONES, Bar, NamedBars, Tone
from makao_sim.report.document import AtOneSize, Opening, PlanSheet, PlanStep, Said, Section
from makao_sim.report.words import advice as words
from makao_sim.report.words.goals import UNITS, WINS, Unit

_RUNGS: dict[str, tuple[str, str, Tone]] = {
    "casual": ("casual", "Casual: any card that fits", "unsure"),
    "careful": ("careful", "Careful: counts cards", "plain"),
    "habit": ("with one habit", "Careful, with the best habit", "good"),
    "plan": ("with the plan", "With the whole plan", "good"),
    "strong": ("strong", "Strong: a trained machine", "unsure"),
}
_OPPONENTS = {
    "random": "casual players",
    USUAL_PLAYER: "careful players",
    "attacker": "attackers",
    BLUFFER: "bluffers",
}


def _said(advice: Advice) -> Said:
    return Said(advice.sentence, advice.command)


def _opponents(typed: str, players: int) -> str:
    if typed != USUAL_PLAYER:
        return shown(typed)
    if players == 2:
        return "a careful opponent who keeps cards"
    return "careful opponents who keep cards"


def _ladder(rungs: list[Rung], opponents: str, unit: Unit) -> Section:
    players, figures = rungs[0].players, cells((each.figure for each in rungs), unit.scale)
    scale = f"{capitalised(unit.per)} with {players} players"
    steps = [f"{_RUNGS[r.level][0]} {unit.figure(r.figure.value)}" for r in rungs]
    bars = [
        Bar(_RUNGS[rung.level][1], unit.scaled(rung.figure), cell.text, _RUNGS[rung.level][2])
        for rung, cell in zip(rungs, figures, strict=True)
    ]
    axis = capitalised(unit.per) + ("" if unit == WINS else " (fewer are better)")
    return Section(
        f"ladder_{players}",
        scale,
        f"{scale}, against {_opponents(opponents, players)}: {', '.join(steps)}.",
        {"Player": texts(bar.name for bar in bars), capitalised(unit.per): figures},
        NamedBars(scale, axis, bars, in_order=True),
    )


def _worth(
    result: HoldResult, steps: list[Advice], kinds: list[Advice], passing: list[Advice]
) -> Section:
    steps = [each for each in steps if each.strategy not in {kind.strategy for kind in kinds}]
    unit, players, habits = UNITS[result.goal], kinds[0].players, [*steps, *kinds, *passing]
    names = [f"Step {each.steps[0]} of the plan" for each in steps]
    names += [f"Keeping {words.cards_kept(each, result.rules)}" for each in kinds]
    names += ["Drawing just to bluff" for _ in passing]
    gains = cells((each.changes[0].gain for each in habits), unit.scale, sign="+")
    bars = [
        Bar(name, unit.scaled(each.changes[0].gain), gain.text, TONES[each.verdict])
        for name, each, gain in zip(names, habits, gains, strict=True)
    ]
    title = f"Each habit's worth with {players} players"
    columns = {"Habit": texts(names), unit.gained: gains}
    return Section(
        f"worth_{players}", title, "", columns, NamedBars(title, unit.gained, bars, two_sided=True)
    )


def _kinds(kinds: list[Advice], plans: list[Plan], rules: Rules) -> Said:
    """Their commands differ in one word, so a comment stands for all but the first."""
    best, *others = kinds
    habits = [each.strategy.removeprefix(each.baseline) for each in others]
    comment = f"  # or {', '.join(habits)}" if others else ""
    sentences = [words.kind_by_kind(kinds, rules)]
    sentences += [words.ONLY_WITHIN for plan in plans if words.goes_against(plan, kinds, rules)]
    return Said(" ".join(sentences), best.command + comment)


def _against(plan: Plan, unit: Unit) -> Section:
    names = [
        "itself"
        if each.opponents == plan.name
        else _OPPONENTS.get(each.opponents, shown(each.opponents))
        for each in plan.against
    ]
    columns = {"Against": texts(map(capitalised, names))} | {
        title: cells((each.figures[index] for each in plan.against), unit.scale)
        for index, title in ((1, "The plan"), (0, "A careful player"), (2, "tidy"))
    }
    figures = [
        f"{unit.figure(each.figures[1].value)} against {name}"
        for name, each in zip(names, plan.against, strict=True)
    ]
    lead = f"Its {unit.per}: {listed(figures)}."
    note = "tidy is the best of the simple built-in players."
    return Section(f"against_{plan.players}", "Against each opponent", lead, columns, note=note)


def _steps(plan: Plan, unit: Unit) -> list[PlanStep]:
    verdicts = plan.step_verdicts or ["pays" if g.low > 0 else "undecided" for g in plan.step_gains]
    gains = [
        Cell(f"{cell.text} {unit.gain_noun}{MARKS.get(verdict, '')}", cell.interval, verdict)
        for cell, verdict in zip(
            cells(plan.step_gains, unit.scale, sign="+"), verdicts, strict=True
        )
    ]
    return [
        PlanStep(
            text,
            gains[index] if gains else None,
            plan.examples[index] if plan.examples else None,
            next((n for n, stage in enumerate(plan.stages[:-1], 1) if index + 1 in stage.steps), 0),
        )
        for index, text in enumerate(plan.steps)
    ]


def _plan(plan: Plan, result: HoldResult, kinds: list[Advice]) -> PlanSheet:
    advice, unit = result.advice, UNITS[result.goal]
    stages = [
        Said(words.on_a_stage(each, words.is_the_best(plan, advice)), each.command)
        for each in plan.stages
    ]
    if not stages:  # A stored plan may have none.
        change = WINS.change(plan.baseline_win_rate.value, plan.win_rate.value)
        who = "a careful player" if plan.baseline == BASELINE else plan.baseline
        stages = [Said(f"Its steps take {who} {change}.")]
    return PlanSheet(
        title=f"Your plan for {plan.players} players",
        stages=stages,
        notes=[plan.note, *plan.terms, *words.left_out(plan, kinds, result.rules)],
        steps=_steps(plan, unit),
        closing=f"The closing rule: {uncapitalised(plan.otherwise)}",
        against=_against(plan, unit) if plan.against else None,
    )


def _at_one_size(result: HoldResult, players: int) -> AtOneSize:
    unit, first = UNITS[result.goal], result.levels[0]
    rungs = [each for each in result.ladder if each.players == players]
    kinds = [each for each in result.kinds if each.players == players]
    kinds.sort(key=lambda each: -each.changes[0].gain.value)
    plans = [each for each in result.plans if each.players == players]
    own = [each for each in result.advice if each.players == players]
    passing = [each for each in own if "+bluff" in each.strategy]
    # Any habit that the plan begins with, other than that of the first sentence.
    steps = [e for e in own if len(e.steps) == 1 and e.adds_to_the_baseline]
    habits = [] if players == first.players else [each for each in own if not each.steps]
    return AtOneSize(
        players,
        sentences=[*map(_said, habits + steps)],
        ladder=_ladder(rungs, first.opponents, unit) if rungs else None,
        worth=_worth(result, steps, kinds, passing) if kinds else None,
        kinds=_kinds(kinds, plans, result.rules) if kinds else None,
        plan=_plan(plans[0], result, kinds) if plans else None,
    )


def opening_of(result: HoldResult) -> Opening | None:
    if not result.levels:
        return None
    commands = {each.sentence: each.command for each in result.advice}
    smallest = [each for each in result.advice if each.players == result.levels[0].players]
    more = [e.sentence for e in smallest if words.is_on_calls_or_cheats(e) and not e.steps]
    return Opening(
        sentences=[Said(each, commands.get(each, "")) for each in (*result.summary, *more)],
        caveat=result.finding.removeprefix(" ".join(result.summary)).strip(),
        sizes=[_at_one_size(result, n) for n in dict.fromkeys(e.players for e in result.levels)],
    )
