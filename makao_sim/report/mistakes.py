"""Showing what a player's decisions gave up over several games, and the kinds of mistake."""

from pathlib import PurePath

from makao_sim.common.words import capitalised, counted, uncapitalised
from makao_sim.questions.coaching.decisions import NO_LOSS, MistakeKind
from makao_sim.questions.coaching.progress import FEWEST_FOR_A_TREND, Progress
from makao_sim.report.cells import Cell, cells, texts
from makao_sim.report.charts import GroupedBars
from makao_sim.report.document import Section
from makao_sim.report.words.goals import UNITS

MOST_BARS = 30
MISTAKES: dict[MistakeKind, str] = {
    "missed-going-out": "Not going out when you could",
    "call": "Calling a bluff, or not calling it",
    "passed": "Drawing or taking when laying was better",
    "did-not-pass": "Laying when drawing or taking was better",
    "naming": "Naming the wrong rank or suit",
    "spent-a-wild-card": "Spending a wild card too soon",
    "kept-a-wild-card": "Keeping a wild card too long",
    "stopped-early": "Stopping a run too early",
    "laid-too-many": "Laying too many cards at once",
    "missed-an-attack": "Missing an attack",
    "attacked": "Attacking too soon",
    "card": "Choosing the wrong card",
}


def _verb(goal: str) -> str:
    return "gave up" if goal == "win" else "added"


def _trend(progress: Progress, goal: str) -> str:
    if not (change := progress.change):
        return f"It takes {FEWEST_FOR_A_TREND} games to tell whether that is falling."
    if change.low <= 0 <= change.high:
        return "There is no clear change from the earlier games to the later ones."
    way = "less" if change.high < 0 else "more"
    return f"In the later half of the games it is {UNITS[goal].amount(change.value)} {way}."


def progress_in_words(progress: Progress, goal: str) -> list[str]:
    unit, games = UNITS[goal], counted(len(progress.games), "game")
    if not progress.loss:
        return [f"There were too few choices in {games} to give an average."]
    [loss] = cells([progress.loss], unit.scale)
    most = "No choice was clearly a mistake."
    if progress.mistakes:
        first = progress.mistakes[0]
        kind = uncapitalised(MISTAKES[first.kind])
        times = {1: "once", 2: "twice"}.get(first.times, f"{first.times} times")
        most = f"The most frequent mistake was {kind}: {times}."
    amount = f"{loss.text} {unit.per} on average ({loss.interval})"
    average = f"Over {games}, each decision {_verb(goal)} {amount}."
    return [average, _trend(progress, goal), most]


def mistakes_section(progress: Progress, goal: str) -> Section:
    unit, rows = UNITS[goal], progress.mistakes
    columns = {
        "Mistake": texts(MISTAKES[each.kind] for each in rows),
        "Times": texts(str(each.times) for each in rows),
        "Cost each time": texts(unit.amount(each.loss / each.times) for each in rows),
    }
    lead = f"The choices that clearly cost something, by kind. Costs are in {unit.per}."
    return Section("mistakes", "Kinds of mistake", lead, columns)


def game_names(progress: Progress) -> list[str]:
    """Numbered, since the files of several folders may have one name."""
    return [f"{n}: {PurePath(each.file).stem}" for n, each in enumerate(progress.games, 1)]


def games_section(progress: Progress, goal: str) -> Section:
    unit, games, names = UNITS[goal], progress.games, game_names(progress)
    losses = [each.loss or NO_LOSS for each in games]
    axis = f"{capitalised(unit.per)} that each decision {_verb(goal)}"
    columns = {
        "Game": texts(names),
        "Decisions": texts(str(each.decisions) for each in games),
        "Mistakes": texts(str(each.mistakes) for each in games),
        "Cost of each": [
            cell if each.loss else Cell("too few")
            for each, cell in zip(games, cells(losses, unit.scale), strict=True)
        ],
    }
    bars = {"": [*map(unit.scaled, losses[-MOST_BARS:])]}
    chart = GroupedBars("Game by game", axis, names[-MOST_BARS:], bars)
    return Section("games", "Game by game", f"{axis}, on average. Less is better.", columns, chart)
