"""A replayed game as text, a turn to a line."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from makao_sim.common.words import counted, printable
from makao_sim.game.cards import CARD_NAMES, card_name, card_names
from makao_sim.game.moves import DRAW, STOP, TAKE, move_name
from makao_sim.game.rules.writing import label
from makao_sim.game.state import State
from makao_sim.play.records import Replay, Step, cards_drawn
from makao_sim.report.positions import describe_pending, describe_points

TURN_TITLES = ("Turn", "Seat", "In force", "Hand", "Plays")
_PASSES = [move_name(move) for move in (DRAW, TAKE, STOP)]


class Turn(NamedTuple):
    number: int
    first_step: int
    seat: int
    top: str
    pending: list[str]
    hand: list[str]
    moves: list[str]
    plays: str  # the moves, with what came of them


def _remarks(step: Step, before: State, after: State, drawn: list[int]) -> Iterator[str]:
    kept = [move for move in step.legal if move in CARD_NAMES]
    if step.move in _PASSES and kept:
        yield f"could lay {' '.join(kept)}"
    if step.caught is not None:
        owed = f" on {counted(before.table.penalty_cards, 'card')}" * step.move.startswith("take")
        yield f"cheats{owed}, and is {'caught' if step.caught else 'not noticed'}"
    if after.missed_calls > before.missed_calls:
        yield 'misses the "Makao" call'
    for seat, hand in enumerate(after.hands):
        if gained := [card_name(card) for card in drawn if hand >> card & 1]:
            who = "" if seat == step.seat else f"seat {seat}, sitting out, "
            yield f"{who}gets {' '.join(gained)}"
    if not after.hands[step.seat] and after.table.place[step.seat]:
        yield "is out"


def turns_of(replay: Replay) -> Iterator[Turn]:
    steps, states = replay.record.steps, replay.states.view(np.recarray)
    turns, drawn = replay.states["table"]["turns"], cards_drawn(replay.states)

    def told(index: int) -> str:
        remarks = "; ".join(_remarks(steps[index], states[index], states[index + 1], drawn[index]))
        return steps[index].move + (f" ({remarks})" if remarks else "")

    for turn, group in itertools.groupby(range(len(steps)), key=turns.__getitem__):
        indices = list(group)
        before, seat = states[indices[0]], steps[indices[0]].seat
        yield Turn(
            int(turn),
            indices[0],
            seat,
            card_name(before.table.top),
            describe_pending(before.table),
            card_names(before.hands[seat]),
            [steps[index].move for index in indices],
            " ".join(map(told, indices)),
        )


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(text.ljust(width) for text, width in zip(row, widths, strict=True)).rstrip()


def opening(replay: Replay) -> Iterator[str]:
    record = replay.record
    yield f"Game {record.game}, seed {record.seed}, {printable(label(record.rules))}"
    for seat, (name, hand) in enumerate(zip(record.strategies, record.hands, strict=True)):
        yield f"Seat {seat} is {printable(name)}, dealt {' '.join(hand)}"
    yield f"{record.top} is turned up."


def closing(replay: Replay) -> Iterator[str]:
    record = replay.record
    by_place = sorted(range(len(record.places)), key=record.places.__getitem__)
    places = ", ".join(f"{record.places[seat]}. seat {seat}" for seat in by_place)
    ending = "Unfinished" if record.unfinished else "Over"
    yield f"{ending} after {counted(record.turns, 'turn')}. Places: {places}"
    if record.points:
        yield describe_points(record.points)


def narrate(replay: Replay) -> list[str]:
    rows = [
        [str(t.number), str(t.seat), ", ".join([t.top, *t.pending]), " ".join(t.hand), t.plays]
        for t in turns_of(replay)
    ]
    ending = [] if replay.fault else ["", *closing(replay), ""]
    return [*opening(replay), "", *_aligned([[*TURN_TITLES], *rows]), *ending]
