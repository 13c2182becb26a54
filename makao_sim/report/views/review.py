"""Showing a review."""

import numpy as np

from makao_sim.common.words import capitalised, counted, uncapitalised
from makao_sim.game.events import Event
from makao_sim.play.records import PERSON, GameRecord, choices
from makao_sim.play.retracing import retraced
from makao_sim.questions.coaching.decisions import Decision, costliest
from makao_sim.questions.review import Review, ReviewResult
from makao_sim.report.cells import Cell, cells, texts
from makao_sim.report.charts import GroupedBars
from makao_sim.report.document import Document, Section, View, basis, flat
from makao_sim.report.frames import frames_of, names_in
from makao_sim.report.mistakes import games_section, mistakes_section, progress_in_words
from makao_sim.report.words.coaching import (
    limits_of_playing_on,
    loss_in_words,
    what_it_costs,
    who_plays_on,
)
from makao_sim.report.words.goals import UNITS
from makao_sim.report.words.narration import events_in, turn_in_words
from makao_sim.report.words.reasons import judgement

MOST_BARS = 12


def _finding(result: ReviewResult, record: GameRecord) -> list[str]:
    def worded(turn: str) -> str:
        return turn_in_words(turn, record.rules)

    decisions, goal = result.decisions, result.goal
    if not decisions:
        return ["There was no choice to judge in this game, and so no costliest turn."]
    whose = "your" if record.strategies[result.seat] == PERSON else f"seat {result.seat}'s"
    among = f"of {whose} {counted(len(decisions), 'choice')}"
    worst, costly = costliest(decisions, goal), sum(each.is_costly for each in decisions)
    if not (worst and costly):
        return [f"None {among} was a clear mistake, so there is no costliest turn."]
    verb = "gave up" if goal == "win" else "added"
    return [
        f"{capitalised(whose)} costliest turn was turn {worst.turn}: {worded(worst.move)} instead "
        f"of {worded(worst.best)} {verb} {loss_in_words(worst, goal)}.",
        " ".join(what_it_costs(worst.costs, worded, worst.best)),
        f"{costly} {among} clearly cost something.",
    ]


def _with_any_missed_call(why: str, happened: list[Event]) -> str:
    kinds = [event.kind for event in happened]
    if "missed-call" not in kinds:
        return why
    drawn = sum(
        each.number for each in happened[kinds.index("missed-call") :] if each.kind == "got"
    )
    return f"The call was missed, for {counted(drawn, 'card')}. With it: {uncapitalised(why)}"


def _words(result: ReviewResult, spec: Review) -> list[str]:
    for game, (_, record) in enumerate(spec.file.each):
        replay = retraced(record)
        states, spans = replay.states.view(np.recarray), {s.start: s for s in choices(replay)}
        for each in (each for each in result.decisions if each.game == game):
            why = judgement(each, states[each.step], record.rules)
            each.reason = _with_any_missed_call(why, events_in(replay, spans[each.step]))
    result.method = " ".join(limits_of_playing_on(spec.line_ups, spec.goal))
    if result.record:
        return _finding(result, result.record)
    assert result.progress
    return progress_in_words(result.progress, result.goal)


def _label(result: ReviewResult, decision: Decision) -> str:
    turn = f"turn {decision.turn}"
    return capitalised(turn) if result.record else f"Game {decision.game + 1}, {turn}"


def _choices(result: ReviewResult) -> Section:
    """Of one game, all in their order. Of several, those that cost most, from the top."""
    unit, record = UNITS[result.goal], result.record
    worst = sorted(result.decisions, key=lambda each: -each.loss.value)[:MOST_BARS]
    if record:
        drawn, decisions = [each for each in result.decisions if each in worst], result.decisions
    else:
        drawn = decisions = [each for each in worst if each.loss.value > 0]
    losses = cells((each.loss for each in decisions), unit.scale, least=0)
    columns = {
        "Turn": texts(
            f"{_label(result, each)}: {turn_in_words(each.move, result.rules)}"
            for each in decisions
        ),
        "Cost": [
            Cell(cell.text, cell.interval, "costs" if each.is_costly else "")
            if each.loss.value > 0
            else Cell("best" if each.best == each.move else "none")
            for each, cell in zip(decisions, losses, strict=True)
        ],
        "Why": texts(each.reason for each in decisions),
    }
    has_places = any(each.place > 1 for each in decisions) and result.goal == "win"
    given_up = f"{'Wins or places' if has_places else 'Wins'} given up in 100 games"
    if result.goal != "win":
        given_up = f"{capitalised(unit.per)} added"
    are_all = len(drawn) == len(result.decisions)
    chart = GroupedBars(
        "What choices cost" if are_all else "What the costliest choices cost",
        given_up,
        [_label(result, each) for each in drawn],
        {"": [unit.scaled(each.loss) for each in drawn]},
    )
    player = names_in(record, result.seat)(result.seat) if record else "the player"
    lead = (
        f"{given_up} against the best turn found, judged only on what {player} could see. From "
        f"there on, {who_plays_on(result.sources, result.opponents)}."
    )
    if has_places:
        lead += " Once someone is out, the best place left is at stake."
    title = "Each choice" if record else "The costliest choices"
    return Section("choices", title, lead, columns, chart, result.method)


def _show(result: ReviewResult) -> Document:
    record, progress = result.record, result.progress
    sections, data = [], {"choices": flat(result.decisions)}
    if progress and not record:
        sections.append(games_section(progress, result.goal))
        data["games"] = flat(progress.games)
    if progress and progress.mistakes:
        sections.append(mistakes_section(progress, result.goal))
        data["mistakes"] = flat(progress.mistakes)
    if any(record or each.loss.value > 0 for each in result.decisions):
        sections.insert(0 if record else len(sections), _choices(result))
    is_a_strategy = record and record.strategies[result.seat] != PERSON
    return Document(
        f"How well did seat {result.seat} play?" if is_a_strategy else "What did my choices cost?",
        basis(result, counted(len(result.decisions), "choice")),
        sections,
        data,
        frames=[*frames_of(result, record)] if record else [],
    )


VIEW = View(
    ReviewResult, _words, _show, plots=("choices", "games"), tables=("choices", "games", "mistakes")
)
