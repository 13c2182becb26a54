"""This module lays a reviewed game out as frames, for stepping through it on the card table."""

import statistics
from collections.abc import Iterator, Sequence

import numpy as np

from makao_sim.agents.networks.players import MASTER
from makao_sim.common.words import capitalised, counted, listed
from makao_sim.engine.events import as_seen_by, events_of_turn
from makao_sim.engine.moves import parse_turn
from makao_sim.engine.state import State
from makao_sim.report.document import Frame, Walkthrough
from makao_sim.report.narration import Names, around, by_name, by_seat, events_in
from makao_sim.report.scenes import HOARD, WHY_IT_HOARDS, acts_of, html, scene_of, turn_told
from makao_sim.sim.records import PERSON, GameRecord, Replay, choices, retraced
from makao_sim.studies.base.goals import GoalName
from makao_sim.studies.coaching.appraisal import FEWEST_WORLDS
from makao_sim.studies.coaching.decisions import Decision, costliest
from makao_sim.studies.coaching.reasons import loss_in_words


def names_in(record: GameRecord, seat: int) -> Names:
    """Return a function that names the seats of a game, for a reader who sat in `seat`."""
    if record.names:
        return by_name(record.names, seat)
    is_a_person = record.strategies[seat] == PERSON
    return around(seat, len(record.hands), record.sheet) if is_a_person else by_seat()


def _verdict(decision: Decision, goal: GoalName) -> str:
    """Word in a few words how good a decision was."""
    if decision.is_costly:
        return f"A mistake: it cost {loss_in_words(decision, goal)}."
    return "The best turn we found." if decision.best == decision.move else "No clear mistake."


def _cards_laid(state: State, turn: str) -> list[str]:
    """Name the cards that a stored turn takes from the hand."""
    events = events_of_turn(state, parse_turn(turn))
    return [event.names[0] for event in events if event.kind in ("laid", "answered")]


def _frames(
    replay: Replay, seat: int, decisions: Sequence[Decision], goal: GoalName
) -> Iterator[Frame]:
    """Yield a frame for the deal, and one for each choice of any player.

    A choice that was judged is shown before it is made, and any other afterwards.
    """
    record, states = replay.record, replay.states.view(np.recarray)
    who, judged = names_in(record, seat), {each.step: each for each in decisions}
    worst = costliest(decisions, goal)
    dealt = scene_of(states[0], record.rules, seat, who, shows_all=True)
    yield Frame(-1, 0, dealt, [], html(f"The cards are dealt, and {record.top} is turned up."))
    for span in choices(replay):
        before, decision = states[span.start], judged.get(span.start)
        seen = as_seen_by(seat, events_in(replay, span), shows_cheats=True)
        if not any(event.seat == before.table.seat for event in seen):
            continue  # Another seat only stopped after drawing, which nobody could see.
        shown = before if decision else states[span.stop]
        scene = scene_of(shown, record.rules, seat, who, shows_all=True)
        for each in scene.seats:
            each.is_to_move = bool(each.seat == before.table.seat)
        acts = [] if decision else [*acts_of(seen, who)]
        frame = Frame(span.start, int(before.table.turns), scene, acts, turn_told(seen, who))
        if decision:
            frame.verdict, frame.why = _verdict(decision, goal), [html(decision.reason)]
            frame.chance = decision.chance.value if decision.chance else None
            rival = decision.rival_outlook
            frame.at_best = rival.next_out if rival else frame.chance or 0
            frame.made = _cards_laid(before, decision.move)
            frame.is_costly = decision.is_costly
            frame.is_costliest = decision.is_costly and decision is worst
            frame.better = _cards_laid(before, decision.best) if decision.is_costly else []
        yield frame


def _last_frame(replay: Replay, seat: int) -> Frame:
    """Make the frame that shows how a game ended."""
    record, end = replay.record, replay.states.view(np.recarray)[-1]
    who, places = names_in(record, seat), end.table.place[: len(record.hands)].tolist()
    winners = [who(each) for each, place in enumerate(places) if place == 1]
    ending = f"{capitalised(listed(winners))} won." if winners else "The game was left here."
    limit = "The turn limit was reached, so the fewest cards decided. " if end.unfinished else ""
    scene = scene_of(end, record.rules, seat, who, shows_all=True)
    chance = float(places[seat] == 1) if winners else None
    return Frame(len(record.steps), record.turns, scene, [], html(limit + ending), chance=chance)


def walkthrough_of(
    record: GameRecord, seat: int, decisions: Sequence[Decision], goal: GoalName
) -> Walkthrough:
    """Lay out a game with the decisions of one seat."""
    replay, who = retraced(record), names_in(record, seat)
    frames = [*_frames(replay, seat, decisions, goal), _last_frame(replay, seat)]
    # Once somebody is out the winner is known, and a choice's own chance is of a later place.
    settled = [frame for frame in frames if not all(each.cards for each in frame.scene.seats)]
    for frame in settled:
        if frame.verdict or frame is settled[0]:
            frame.chance, frame.at_best = frames[-1].chance, frames[-1].chance or 0
    most_held = replay.states["table"]["hand_size"].max(axis=0)
    notes = [
        f"{capitalised(who(each))} is a hoarder, and held up to {most_held[each]} cards. "
        + WHY_IT_HOARDS
        for each, name in enumerate(record.strategies)
        if name == MASTER.name and most_held[each] >= HOARD
    ]
    if decisions and (worlds := statistics.median_low(d.worlds for d in decisions)) < FEWEST_WORLDS:
        notes.append(
            f"These figures are rough, and can miss a mistake. Games are slow here, so a turn was "
            f"played on only about {counted(worlds, 'time')}."
        )
    whose = "Your" if record.strategies[seat] == PERSON else f"{capitalised(who(seat))}'s"
    what = "the deal" if record.rules.has_a_match else "the game"
    return Walkthrough(f"{whose} chance of winning {what}", frames, notes, not record.notes)
