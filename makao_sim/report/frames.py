"""A reviewed game, as frames to step through."""

from collections.abc import Iterator

import numpy as np

from makao_sim.common.words import capitalised, counted, listed
from makao_sim.game.cards import card_name
from makao_sim.game.events import as_seen_by
from makao_sim.game.state import State, names_held
from makao_sim.play.records import PERSON, GameRecord, choices
from makao_sim.play.retracing import retraced
from makao_sim.questions.coaching.decisions import Decision, costliest
from makao_sim.questions.review import ReviewResult
from makao_sim.report.cells import cells
from makao_sim.report.document import Frame, SeatFrame
from makao_sim.report.words.coaching import unit_of
from makao_sim.report.words.goals import UNITS
from makao_sim.report.words.names import Names, around
from makao_sim.report.words.narration import events_in, told
from makao_sim.report.words.positions import describe_pending


def names_in(record: GameRecord, seat: int) -> Names:
    if record.strategies[seat] == PERSON:
        return around(seat, len(record.hands))
    return lambda each: f"seat {each} ({record.strategies[each]})"


def _comment(decision: Decision | None, goal: str) -> str:
    if not decision:
        return ""
    if decision.best == decision.move:
        return f"The best choice found. {decision.reason}"
    [loss] = cells([decision.loss], UNITS[goal].scale, least=0)
    cost = f"That {'gave up' if goal == 'win' else 'added'} {loss.text} {unit_of(decision, goal)}"
    cost += f" ({loss.interval})."
    return f"{cost} {decision.reason}" if decision.is_costly else decision.reason


def _frame(state: State, own: int, who: Names, heading: str, **rest: object) -> Frame:
    table, seats = state.table, []
    for seat in range(table.players):
        place, out = table.place[seat], table.sitting_out[seat]
        facts = [f"place {place}"] if place else []
        facts += [f"{counted(out, 'more turn')} to sit out"] if out else []
        hand = names_held(state, seat)
        label = ", ".join([f"{capitalised(who(seat))}: {counted(len(hand), 'card')}", *facts])
        is_to_move = seat == table.seat and not state.over
        seats.append(SeatFrame(label, hand, seat == own, bool(is_to_move)))
    facts = [*describe_pending(table, who), f"{table.stock_size} in the stock"]
    return Frame(heading, card_name(table.top), capitalised(", ".join(facts)), seats, **rest)  # type: ignore[arg-type]


def frames_of(result: ReviewResult, record: GameRecord) -> Iterator[Frame]:
    replay, who = retraced(record), names_in(record, result.seat)
    states, steps = replay.states.view(np.recarray), record.steps
    decisions = {each.step: each for each in result.decisions}
    worst = costliest(result.decisions, result.goal)
    for span in choices(replay):
        decision, state = decisions.get(span.start), states[span.start]
        seen = as_seen_by(result.seat, events_in(replay, span), shows_cheats=True)
        # A stop after a draw is all that another seat did in this frame, and is hidden.
        did = told(seen, who) if any(e.seat == state.table.seat for e in seen) else "laid nothing"
        yield _frame(
            *(state, result.seat, who, f"Turn {state.table.turns}"),
            step=span.start,
            moves=[steps[index].move for index in span],
            told=f"{capitalised(who(steps[span.start].seat))} {did}.",
            comment=_comment(decision, result.goal),
            is_costly=bool(decision and decision.is_costly),
            is_costliest=bool(decision and decision is worst),
        )
    end = states[-1]
    winners = [who(seat) for seat in range(len(record.hands)) if end.table.place[seat] == 1]
    limit = "The turn limit is reached. " if end.unfinished else ""
    ending = f"{limit}First place: {listed(winners)}." if winners else "The game was left here."
    yield _frame(end, result.seat, who, "The end", step=len(steps), moves=[], told=ending)
