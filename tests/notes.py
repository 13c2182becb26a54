"""Writing one seat's notes from a full record, as somebody in that seat would."""

import itertools

import numpy as np

from makao_sim.engine.events import events_of
from makao_sim.engine.moves import parse_move
from makao_sim.engine.rules.reading import changed
from makao_sim.engine.transitions import Transition
from makao_sim.sim.lineup import new_line_up
from makao_sim.sim.records import Replayer, retraced
from tests.drawn_rules import drawn_table, scored_table

NAMES = ["Ana", "Bob", "Cvetan", "Dana", "Emil", "Filip", "Gosia", "Hana", "Ivo", "Jan"]


def _words(made, seat, may_miss_later, drawn):
    """Give the words for one move, and the cards that it gave the writer out of turn."""
    before, move, after = made
    events, mover = events_of([made]), before.table.seat
    kinds = {event.kind for event in events}
    got = {event.seat: event for event in events if event.kind == "got"}
    words = [] if move.kind == "stop" else [str(move).replace(":", " ")]
    if before.table.joker_to_name:
        words.insert(0, "as")
    if move.kind == "draw" and mover != seat and mover in got and got[mover].number > 1:
        words.append(str(got[mover].number))
    words += ["caught"] * bool({"caught", "called-a-bluff"} & kinds)
    words += ["wrong"] * ("called-in-vain" in kinds) + ["missed"] * ("missed-call" in kinds)
    if may_miss_later and move.kind == "lay" and after.table.hand_size[mover] == 1:
        words += ["makao"] * ("missed-call" not in kinds and bool(before.table.rules.call_at))
    mine = [*got[seat].names] if seat in got else []
    if mover == seat and mine:
        if move.kind == "draw":  # The order matters, since the last is the one that fits.
            mine = drawn[: len(mine)]
        words += ["got"] * (move.kind not in ("draw", "take", "short-take")) + mine
    return words, mine if mover != seat else []


def drawn_game(seed, turns):
    """Give a game under random rules, between players who bluff, forget and cheat, and a seat."""
    rules, players = (drawn_table if seed % 4 else scored_table)(seed)
    rules = changed(rules, [("turn_limit", min(rules.turn_limit, turns))])
    name = "random+forget=0.4" + "+bluff=0.2" * (not rules.must_lay) + "+cheat=0.2" * rules.cheating
    played = Replayer(new_line_up([name] * 2, players, seed, rules)).replay(0)
    return retraced(played.record), seed % players


def notes_of(replay, seat):
    record, states = replay.record, replay.states.view(np.recarray)
    names = ["Me" if each == seat else NAMES[each] for each in range(len(record.hands))]
    lines = [f"players: {', '.join(names)}", f"hand: {' '.join(record.hands[seat])}"]
    lines.append(f"top: {record.top}")
    drawn = replay.states["cards_drawn"]
    steps = range(len(record.steps))
    for _, group in itertools.groupby(steps, lambda step: states[step].table.turns):
        turn, words = [*group], []
        name = names[record.steps[turn[0]].seat]
        for step in turn:
            made = Transition(states[step], parse_move(record.steps[step].move), states[step + 1])
            misses = any(record.steps[later].missed_call for later in turn if later > step)
            more, got = _words(made, seat, misses, record.drawn[drawn[step] : drawn[step + 1]])
            words += more
            if got:
                lines += [f"{name}: {' '.join(words)}", f"Me: got {' '.join(got)}"]
                words = []
        lines += [f"{name}: {' '.join(words)}"] if words else []
    return "\n".join(lines) + "\n"
