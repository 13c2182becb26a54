"""Showing a review, and its game to step through."""

import itertools
from collections.abc import Iterator

import numpy as np

from makao_sim.common.words import capitalised, counted, listed
from makao_sim.game.cards import CARD_NAMES, SUIT_WORDS, SUITS, card_name, card_names
from makao_sim.game.state import State
from makao_sim.play.records import PERSON, Replay, choices
from makao_sim.play.retracing import retraced
from makao_sim.report.cells import Cell, cells, texts
from makao_sim.report.charts import GroupedBars
from makao_sim.report.document import Document, Frame, ResultView, SeatFrame, Section, basis, flat
from makao_sim.report.positions import describe_pending
from makao_sim.report.views.advice import who_plays_on
from makao_sim.tasks.review import Decision, ReviewResult

MOST_BARS = 12
_PASSES = {"draw": "draws", "take": "takes the penalty", "stop": "stops"}
_VERBS = {"demand": "demands", "suit": "names", "cheat": "cheats with", "take": "takes only"}


def _in_words(move: str) -> str:
    word, _, what = move.partition(":")
    if word == "suit":
        what = SUIT_WORDS[SUITS.index(what)]
    return f"{_VERBS[word]} {what}" if what else _PASSES[word]


def _who(result: ReviewResult, seat: int) -> str:
    name = result.record.strategies[seat]
    return f"Seat {seat} ({name})" if name != PERSON else f"Seat {seat} (you)"


def _told(result: ReviewResult, replay: Replay, span: range) -> str:
    steps, states = replay.record.steps[span.start : span.stop], replay.states
    before, after, seat = states[span.start], states[span.stop], steps[0].seat
    news = []
    for are_cards, group in itertools.groupby(
        (step.move for step in steps), CARD_NAMES.__contains__
    ):
        moves = [*group]
        news += [f"lays {' '.join(moves)}"] if are_cards else [*map(_in_words, moves)]
    news += ["is caught"] * any(step.caught for step in steps)
    news += ['misses the "Makao" call'] * int(after["missed_calls"] > before["missed_calls"])
    if seat == result.seat and (
        gained := card_names(after["hands"][seat] & ~before["hands"][seat])
    ):
        news.append(f"gets {' '.join(gained)}")
    news += ["is out"] * int(not after["hands"][seat])
    return f"{_who(result, seat)} {listed(news)}."


def _comment(decision: Decision | None) -> str:
    if not decision:
        return ""
    if decision.best == decision.move:
        return f"The best choice found. {decision.reason}"
    [loss] = cells([decision.loss], 100, least=0)
    cost = f"That gave up {loss.text} {decision.unit} ({loss.interval}). " * decision.is_costly
    return cost + decision.reason


def _frame(result: ReviewResult, state: State, heading: str, **rest: object) -> Frame:
    table, seats = state.table, []
    for seat in range(table.players):
        place, out = table.place[seat], table.sitting_out[seat]
        facts = [f"place {place}"] * int(place > 0) + [f"sits out {counted(out, 'turn')}"] * int(
            out > 0
        )
        hand = card_names(state.hands[seat])
        label = ", ".join([f"{_who(result, seat)}: {counted(len(hand), 'card')}", *facts])
        is_to_move = seat == table.seat and not state.over
        seats.append(SeatFrame(label, hand, seat == result.seat, bool(is_to_move)))
    facts = [*describe_pending(table), f"{table.stock_size} in the stock"]
    return Frame(heading, card_name(table.top), capitalised(", ".join(facts)), seats, **rest)  # type: ignore[arg-type]


def _frames(result: ReviewResult) -> Iterator[Frame]:
    replay = retraced(result.record)
    states, steps = replay.states.view(np.recarray), result.record.steps
    decisions = {each.step: each for each in result.decisions}
    for span in choices(replay):
        decision, state = decisions.get(span.start), states[span.start]
        yield _frame(
            result,
            state,
            f"Turn {state.table.turns}",
            moves=[steps[index].move for index in span],
            told=_told(result, replay, span),
            comment=_comment(decision),
            is_costly=bool(decision and decision.is_costly),
        )
    end, seats = states[-1], range(len(result.record.hands))
    winners = [_who(result, seat) for seat in seats if end.table.place[seat] == 1]
    limit = "The turn limit is reached. " * int(end.unfinished)
    told = f"{limit}First place: {listed(winners)}." if winners else "The game was left here."
    yield _frame(result, end, "The end", moves=[], told=told)


def _choices(result: ReviewResult) -> Section:
    decisions = result.decisions
    losses = cells((each.loss for each in decisions), 100, least=0)
    columns = {
        "Turn": texts(f"{each.turn}: {each.move}" for each in decisions),
        "Cost": [
            Cell(cell.text, cell.interval, "costs" * each.is_costly)
            if each.best != each.move
            else Cell("best")
            for each, cell in zip(decisions, losses, strict=True)
        ],
        "Why": texts(each.reason for each in decisions),
    }
    later = next((each for each in decisions if each.place > 1), None)
    given_up = "Wins or places" if later else "Wins"
    worst = sorted(decisions, key=lambda each: -each.loss.value)[:MOST_BARS]
    drawn = [each for each in decisions if each in worst]
    chart = GroupedBars(
        "What the costliest choices cost" if len(drawn) < len(decisions) else "What choices cost",
        f"{given_up} given up in 100 games",
        [f"Turn {each.turn}" for each in drawn],
        {"": [each.loss.rescaled(0, 100) for each in drawn]},
    )
    lead = (
        f"{given_up} given up in 100 games against the best turn found, judged only on what the "
        f"seat could see. From there on, {who_plays_on(result.sources)}."
    )
    if later:
        lead += f" From turn {later.turn} someone is out, and the best place left is at stake."
    return Section("choices", "Each choice", lead, columns, chart, result.method)


def _show(result: ReviewResult) -> Document:
    is_a_person = result.record.strategies[result.seat] == PERSON
    return Document(
        "What did my choices cost?" if is_a_person else f"How well did seat {result.seat} play?",
        basis(result, counted(len(result.decisions), "choice")),
        [_choices(result)] if result.decisions else [],
        {"choices": flat(result.decisions)},
        frames=[*_frames(result)],
    )


VIEW = ResultView(_show, plots=("choices",), tables=("choices",))
