"""This module puts positions, turns and games into words, for the terminal and pages alike."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from makao_sim.agents.conditions import has_drawn_on_the_top
from makao_sim.common.words import capitalised, counted, listed, printable
from makao_sim.engine.calling import may_call
from makao_sim.engine.cards import (
    JOKER_NAME,
    RANKS,
    SUIT_COUNT,
    SUIT_WORDS,
    SUITS,
    CardSet,
    by_rank,
    card_name,
    card_names,
    cards,
)
from makao_sim.engine.events import Event, events_of
from makao_sim.engine.legal import legal_moves
from makao_sim.engine.moves import MAY_PASS, MAY_STOP, MoveKind, NamedMove, parse_move
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.rules.settings import MIN_PLAYERS
from makao_sim.engine.rules.writing import label
from makao_sim.engine.state import (
    DREW,
    NOBODY,
    TOOK,
    State,
    Table,
    hand_of,
    names_held,
    top_of_the_pile,
)
from makao_sim.engine.transitions import Transition
from makao_sim.engine.turns import hand_points
from makao_sim.jit.masks import members
from makao_sim.sim.records import Replay, ScoreSheet

Names = Callable[[int], str]  # It gives what a seat is called.
Pending = Literal["joker", "cards", "turns", "demand", "suit", "follow", "bluff", "direction"]

TURN_TITLES = ("Turn", "Seat", "In force", "Hand", "Plays")
# Events are told in the past tense, which reads the same after "You" and after "Seat 1".
_WORDS = {
    "laid": "laid",
    "answered": "laid",
    "drew": "drew",
    "took": "took the penalty",
    "stopped": "stopped",
    "demanded": "demanded",
    "caught": "got caught",
    "called": 'called "Makao"',
    "missed-call": 'missed the "Makao" call',
    "went-out": "went out",
}
# Each move's verb is given as an instruction and as a gerund, and then what follows it.
_VERBS: dict[MoveKind, tuple[str, str, str]] = {
    "lay": ("lay", "laying", ""),
    "draw": ("draw", "drawing", ""),
    "take": ("take", "taking", "the penalty"),
    "stop": ("stop", "stopping", ""),
    "demand": ("demand", "demanding", ""),
    "suit": ("name", "naming", ""),
    "call-bluff": ("call", "calling", "the draw a bluff"),
}


def by_seat(reader: int | None = None) -> Names:
    """Return a function that calls each player by its seat, and the `reader` "you"."""
    return lambda seat: "you" if seat == reader else f"seat {seat}"


def around(reader: int, players: int, sheet: ScoreSheet | None = None) -> Names:
    """Return a function that names the players as a person at the table does, who is player 1.

    With the `sheet` of a match, they keep the names that they had in its first deal.
    """
    if sheet:
        by_chair = around(sheet.chairs[reader], sheet.players)
        return lambda seat: by_chair(sheet.chairs[seat])

    def name(seat: int) -> str:
        if seat == reader:
            return "you"
        number = (seat - reader) % players + 1
        return "your opponent" if players == MIN_PLAYERS else f"player {number}"

    return name


def by_name(names: Sequence[str], reader: int) -> Names:
    """Return a function that calls each player by their own name, and the `reader` "you"."""
    # An unseen joiner keeps initials such as JD from being drawn as a card.
    kept = [re.sub(r"\b(10|[2-9JQKA])(?=[SHDCK][BR]?\b)", "\\1\u2060", name) for name in names]
    return lambda seat: "you" if seat == reader else kept[seat]


SEATS = by_seat()


# A position in words.


def pending_phrases(table: Table, who: Names = SEATS) -> dict[Pending, str]:
    """Word each thing that the player to move faces besides the card in force."""
    pending: dict[Pending, str] = {}
    if table.joker_to_name:
        pending["joker"] = "a Joker to name"
    elif table.joker_on_top:
        pending["joker"] = "a Joker stands for it"
    if table.penalty_cards:
        pending["cards"] = f"{counted(table.penalty_cards, 'card')} to take"
    if table.penalty_turns:
        pending["turns"] = f"{counted(table.penalty_turns, 'turn')} to sit out"
    maker = "" if table.demander == NOBODY else f" by {who(table.demander)}"
    if len(by_rank(table.demand)) > 1:
        pending["demand"] = f"open demand{maker}"
    elif table.demand:
        pending["demand"] = f"{RANKS[members(table.demand)[0] // SUIT_COUNT]} demanded{maker}"
    if table.barred and table.rules.naming_cards:
        named = members(table.rules.barrable & ~table.barred) or members(table.rules.deck)
        pending["suit"] = f"{SUIT_WORDS[named[0] % SUIT_COUNT]} named"
    elif table.barred:
        pending["suit"] = f"{SUIT_WORDS[members(table.barred)[0] % SUIT_COUNT]} barred"
    if table.must_follow and not table.run_length:
        whose = "your" if who(table.seat) == "you" else "their"
        pending["follow"] = f"{who(table.seat)} must follow {whose} own card"
    if may_call(table):
        did = "has just drawn" if table.rules.must_lay else "may have bluffed"
        pending["bluff"] = f"{who(table.drawer)} {did}"
    if table.direction < 0:
        pending["direction"] = "direction reversed"
    return pending


def describe_pending(table: Table, who: Names = SEATS) -> list[str]:
    """List in words what the player to move faces besides the card in force."""
    return [*pending_phrases(table, who).values()]


def suits_drawn_on(rules: Rules, passed_on: CardSet) -> list[str]:
    """Name the suits that a player seems to lack, who drew when `passed_on` would have fitted."""
    return [suit for suit in SUIT_WORDS if not cards(suit) & rules.plain & ~int(passed_on)]


def describe_points(points: list[int], who: Names = SEATS) -> str:
    """Word every seat's score, as in "Points: 0 for seat 0, 12 for seat 1"."""
    return "Points: " + ", ".join(f"{each} for {who(seat)}" for seat, each in enumerate(points))


def how_it_was_scored(state: State, who: Names = SEATS) -> list[str]:
    """Say for each seat what it scored and why, from the game as its points were counted."""
    table, rules, lines = state.table, state.table.rules, []
    last = top_of_the_pile(table) if table.players_left < table.players else 0
    times = 2 if last & rules.finish_doubles else 1
    for seat in sorted(range(table.players), key=lambda each: table.hand_size[each] > 0):
        name, points = capitalised(who(seat)), int(state.points[seat])
        scored, hand = counted(points, "point"), hand_of(state, seat)
        if not (held := " ".join(names_held(state, seat))):
            bonus = f": {scored}" if points else ""
            doubling = " That doubles everyone else's points." if times > 1 else ""
            lines.append(f"{name} went out on {card_names(last)[0]}{bonus}.{doubling}")
            continue
        if points != times * hand_points(rules, hand):
            held += ", and had a penalty to take"
        elif not hand[0] & ~rules.lone_cards:
            held = f"nothing but {held}, which has its own price"
        if times > 1 and points:
            scored = f"{counted(points // times, 'point')}, doubled to {points:,}"
        lines.append(f"{name} held {held}: {scored}.")
    return lines


def columns_of(sheet: ScoreSheet, chair: int) -> dict[str, list[int | None]]:
    """Give each player's totals under their name, from the person in this `chair` to the left."""
    who, chairs = around(chair, sheet.players), [*range(chair, sheet.players), *range(chair)]
    return {who(each): [row[each] for row in sheet.totals] for each in chairs}


def _how_the_run_stands(view: State) -> str:
    """Word what the player may or must do next in a run, as in "owe a demand"."""
    table, actions = view.table, legal_moves(view)[1]
    named = "a suit" if table.rules.naming_cards >> table.last_laid & 1 else "a demand"
    if actions & ~MAY_PASS:
        return f"may make {named}" if actions & MAY_STOP else f"owe {named}"
    return "may go on" if actions else "must go on"


def _what_is_in_force(view: State, who: Names) -> list[str]:
    """List in words the card in force and what is pending, or how far the turn has come."""
    table = view.table
    if table.joker_to_name:
        return ["you laid a Joker, and owe the card that it stands for"]
    if table.run_length:
        return [f"you laid {card_name(table.last_laid)} and {_how_the_run_stands(view)}"]
    if table.has_drawn == DREW:
        return [f"you drew {card_names(legal_moves(view)[0])[0]}, which fits"]
    pending = describe_pending(table, who)
    if table.has_drawn == TOOK:
        pending.append("you took cards and may lay")
    if not pending and not table.rules.plain >> table.top & 1:
        pending.append("nothing pending")
    return [f"{card_name(table.top)} in force", *pending]


def describe_position(view: State, between: str = "; ", who: Names = SEATS) -> str:
    """Word the hand, what is in force, and the others' hand sizes in order of play."""
    table, others = view.table, []
    for step in range(1, table.players):
        seat = (table.seat + step * table.direction) % table.players
        if not table.place[seat]:
            out = table.sitting_out[seat]
            waiting = f" and sits out {counted(out, 'turn')}" if out else ""
            waiting += " and has drawn on it" if has_drawn_on_the_top(table, seat) else ""
            others.append(f"{who(seat)} has {counted(table.hand_size[seat], 'card')}{waiting}")
    hand = " ".join(names_held(view, table.seat)) or "no card"
    in_force = ", ".join(_what_is_in_force(view, who))
    return between.join([f"You hold {hand}", in_force, ", ".join(others)])


# Events and turns in words.


def _cards_got(event: Event) -> str:
    return " ".join(event.names) or counted(event.number, "card")


def _phrase(event: Event, mover: int, who: Names, got: Event | None) -> str:
    """Word one event of the `mover`'s turn, as in "laid 7S". A pass tells what it `got`."""
    names = " ".join(event.names)
    match event.kind:
        case "got":
            cards = _cards_got(event)
            return f"got {cards}" if event.seat == mover else f"made {who(event.seat)} take {cards}"
        case "stood-for":
            return f"let the Joker stand for {names}"
        case "called-a-bluff":
            return f"caught {who(event.number)} bluffing"
        case "called-in-vain":
            return f"wrongly accused {who(event.number)} of bluffing"
        case "named":
            return f"named {SUIT_WORDS[SUITS.index(names)]}"
        case "cheated":
            return f"cheated on {counted(event.number, 'card')}" if event.number else "cheated"
        case "drew" | "took" | "stopped":
            turns = event.number
            waited = f"began to sit out {turns} turns" if turns > 1 else "sat out a turn"
            did = (
                f"{event.kind} {_cards_got(got)}"
                if got
                else waited
                if turns
                else _WORDS[event.kind]
            )
            return f"{did} (could lay {names})" if names else did
    return f"{_WORDS[event.kind]} {names}".rstrip()


def told(events: Sequence[Event], who: Names = SEATS) -> str:
    """Word what one player did, as in "laid 7S 8S and went out"."""
    merged, mover = list[Event](), events[0].seat
    got: dict[int, Event] = {}  # These go by the place in `merged` of the pass that got them.
    skipped = [who(event.seat) for event in events if event.kind == "was-skipped"]
    for event in (each for each in events if each.kind != "was-skipped"):
        is_in_a_run = merged and merged[-1].kind in ("laid", "answered")
        is_a_pass = merged and merged[-1].kind in ("drew", "took") and not merged[-1].number
        if is_in_a_run and event.kind in ("laid", "stood-for"):
            more = event.names if event.kind == "laid" else (f"(as {event.names[0]})",)
            merged[-1] = merged[-1]._replace(names=merged[-1].names + more)
        elif (
            is_a_pass and (event.kind, event.seat) == ("got", mover) and len(merged) - 1 not in got
        ):
            got[len(merged) - 1] = event
        else:
            merged.append(event)
    did = listed([_phrase(event, mover, who, got.get(n)) for n, event in enumerate(merged)])
    return f"{did}; {listed(skipped)} sat out a turn" if skipped else did


def turn_in_words(moves: Sequence[NamedMove], rules: Rules, as_advice: bool = False) -> str:
    """Word honest moves as in "laying 7S 8S and stopping", or as advice: "lay 7S 8S and stop"."""

    def clause(kind: MoveKind, what: str) -> str:
        instruction, gerund, rest = _VERBS[kind]
        return f"{instruction if as_advice else gerund} {what or rest}".rstrip()

    laid, clauses, follows_a_joker = list[str](), list[str](), False
    for move in moves:
        if move.kind == "lay":
            laid.append(f"(as {move.what})" if follows_a_joker else move.what)
            follows_a_joker = rules.joker_stands_in and move.lays_a_joker
        elif move.kind == "suit":
            clauses.append(clause("suit", SUIT_WORDS[SUITS.index(move.what)]))
        else:
            clauses.append(clause(move.kind, move.what))
    return listed([clause("lay", " ".join(laid)), *clauses] if laid else clauses)


def turn_from(
    view: State, moves: Sequence[NamedMove], rules: Rules, as_advice: bool = False
) -> str:
    """Word a turn as `turn_in_words` does, beginning with any Joker that waits to be named."""
    joker = [NamedMove("lay", JOKER_NAME)] if view.table.joker_to_name else []
    return turn_in_words([*joker, *moves], rules, as_advice)


# A whole game in words.


def events_in(replay: Replay, steps: range) -> list[Event]:
    """Return the events of these steps of a replay."""
    states = replay.states.view(np.recarray)[steps.start : steps.stop + 1]
    moves = (parse_move(replay.record.steps[index].move) for index in steps)
    return events_of(map(Transition, states[:-1], moves, states[1:]))


class NarratedTurn(NamedTuple):
    """A narrated turn is one row in the table that tells a game."""

    number: int
    first_step: int
    seat: int
    top: str
    pending: list[str]
    hand: list[str]
    moves: list[str]
    plays: str  # These are the moves in words, with what came of them.


def turns_of(replay: Replay) -> Iterator[NarratedTurn]:
    """Yield each turn of a replay, with its position and what was played in words."""
    steps, states = replay.record.steps, replay.states.view(np.recarray)
    turns = replay.states["table"]["turns"]
    for turn, group in itertools.groupby(range(len(steps)), key=turns.__getitem__):
        first, *_ = indices = [*group]
        before, seat = states[first], steps[first].seat
        yield NarratedTurn(
            int(turn),
            first,
            seat,
            card_name(before.table.top),
            describe_pending(before.table),
            names_held(before, seat),
            [steps[index].move for index in indices],
            told(events_in(replay, range(first, indices[-1] + 1))),
        )


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    """Yield the rows as lines of text, with their columns lined up."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(text.ljust(width) for text, width in zip(row, widths, strict=True)).rstrip()


def opening(replay: Replay) -> Iterator[str]:
    """Yield the lines that introduce a game: its seed and rules, the hands, and the first card."""
    record = replay.record
    yield f"Game {record.game}, seed {record.seed}, {printable(label(record.rules))}"
    for seat, (name, hand) in enumerate(zip(record.strategies, record.hands, strict=True)):
        yield f"Seat {seat} is {printable(name)}, dealt {' '.join(hand)}"
    yield f"{record.top} is turned up."


def closing(replay: Replay) -> Iterator[str]:
    """Yield the lines that end a game: its length, the places and any points."""
    record = replay.record
    by_place = sorted(range(len(record.places)), key=record.places.__getitem__)
    places = ", ".join(f"{record.places[seat]}. seat {seat}" for seat in by_place)
    ending = "Unfinished" if record.unfinished else "Over"
    yield f"{ending} after {counted(record.turns, 'turn')}. Places: {places}"
    if record.points:
        yield describe_points(record.points)


def narrate(replay: Replay) -> list[str]:
    """Tell a whole game as lines for the terminal, with a row for each turn."""
    rows = [
        [str(t.number), str(t.seat), ", ".join([t.top, *t.pending]), " ".join(t.hand), t.plays]
        for t in turns_of(replay)
    ]
    ending = [] if replay.fault else ["", *closing(replay), ""]
    return [*opening(replay), "", *_aligned([[*TURN_TITLES], *rows]), *ending]
