"""This module makes, reads and checks game records.

A record comes from replaying a game of a line-up, or from a person's session. The positions of its
game can be worked out again from the record alone.
"""

import functools
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np
from msgspec import UNSET, Meta, UnsetType
from numpy.typing import NDArray

from makao_sim.common.errors import InputError, StrategyError
from makao_sim.common.files import read_text
from makao_sim.common.formats import checked_format, refuse_newer_format
from makao_sim.common.seeds import MAX_SEED
from makao_sim.engine.cards import MOST_CARDS, Card, card_name, each_copy
from makao_sim.engine.dealing import deal, drawn_between, stack_up, stock_in_order
from makao_sim.engine.events import events_of
from makao_sim.engine.following import Followed, followed
from makao_sim.engine.legal import legal_moves, possible_cheats
from makao_sim.engine.moves import FIRST_CHEAT, Move, find_move, move_name, move_names, parse_move
from makao_sim.engine.notes import ME, read_notes, written
from makao_sim.engine.position import Deck
from makao_sim.engine.rules.ruleset import Rules, check_player_count
from makao_sim.engine.rules.settings import MAX_MATCH_POINTS, MAX_PLAYERS
from makao_sim.engine.state import NOBODY, Stack, State, Table, dealt_each, names_held, new_state
from makao_sim.engine.transitions import Transition, open_moves, state_after
from makao_sim.engine.turns import points_of
from makao_sim.jit.intrinsics import address_of_record, overwrite
from makao_sim.jit.kernels import threaded
from makao_sim.jit.records import copy_record, new_record, new_records
from makao_sim.sim.execution.budget import MAX_GAMES
from makao_sim.sim.execution.workers import interruptibly
from makao_sim.sim.faults import reporting_faults
from makao_sim.sim.game_loop import GameContext, play_move, start_numbered_game
from makao_sim.sim.lineup import LineUp
from makao_sim.version import __version__

RECORD_FORMAT, NOTED_FORMAT = 1, 2  # Only the record of a game from notes needs the second.
MOST_GAMES = MAX_GAMES + MAX_PLAYERS + 1  # A run is rounded up to whole rotations.
LOG_STEPS = 64
PERSON = "you"  # A record names the person so among its strategies.
MOST_TRIES_A_STEP = 20  # After more, on average, a record is taken to be wrong.
REAL = "real"  # This stands for each other player of a game from notes.
UNKNOWN = "?"  # This stands for a card that the writer of the notes never saw.
GAME_FILE = "game.json"
LONGEST_NAME = 2000  # It counts characters.
_NOT_BLANK = re.compile(r"\S")
Score = Annotated[int, Meta(ge=-(10**9), le=10**9)]  # No match can reach more.


class RecordedMove(msgspec.Struct, omit_defaults=True):
    """A recorded move is one step of a game record."""

    seat: int
    legal: list[str]  # These are by the rules, before any modifier. The possible cheats come last.
    move: str
    caught: bool | None = None  # It is None unless the move is a cheat.
    missed_call: bool = False


class ScoreSheet(msgspec.Struct, frozen=True):
    """A score sheet holds a person's match up to one deal, so that no earlier record is needed."""

    seed: int  # This is the seed of its first deal, which tells one match from another.
    chairs: list[int]  # They go by seat.
    totals: list[list[Score | None]]  # A row goes by chair, with None for one who has left.

    @property
    def players(self) -> int:
        """Count the players with whom the match began."""
        return len(self.totals[0] if self.totals else self.chairs)


class Standing(NamedTuple):
    """A standing holds those fields of a record that say how its match stood before the deal."""

    scores: list[int] | UnsetType = UNSET
    deals_played: int | UnsetType = UNSET
    match: ScoreSheet | UnsetType = UNSET

    @classmethod
    def on(cls, sheet: ScoreSheet) -> "Standing":
        """Return the standing that a score sheet gives."""
        last = sheet.totals[-1] if sheet.totals else [0] * sheet.players
        return cls([last[chair] or 0 for chair in sheet.chairs], len(sheet.totals), sheet)

    def check(self, rules: Rules, players: int) -> None:
        """Raise a ValueError unless so many players can have begun a deal like this."""
        scores, deals, sheet = self
        if self != Standing() and not rules.has_a_match:
            raise ValueError("it has the scores of a match, and its rules have no match")
        if scores is not UNSET and len(scores) != players:
            raise ValueError("there must be a score for each seat")
        if 0 < rules.match_points < max(scores or [0]) or 0 < rules.match_deals <= (deals or 0):
            raise ValueError("by its `scores` or `deals_played` this deal would not be played")
        if sheet and not (
            len({*sheet.chairs} & {*range(sheet.players)}) == len(sheet.chairs) == players
            and sheet.players <= MAX_PLAYERS
            and all(len(row) == sheet.players for row in sheet.totals)
            and self == Standing.on(sheet)
        ):
            raise ValueError("its `match` does not fit its seats, `scores` and `deals_played`")

    def put_on(self, table: Table) -> None:
        """Show the scores on a table. A deal with a score sheet ends as its points are counted."""
        table.deals_played = self.deals_played or 0
        table.scores[: table.players] = self.scores or [0] * table.players
        if self.match:
            table.chair[: table.players], table.rules.end_at_first_out = self.match.chairs, True


class GameRecord(msgspec.Struct, kw_only=True):
    """A game record is one game as it is stored: the deal, each move, and how it ended."""

    format: int = RECORD_FORMAT
    command: str = "replay"
    version: str = __version__
    seed: int
    game: int
    rules: Rules
    strategies: list[str]  # They go by seat, as do hands and places.
    hands: list[list[str]]
    top: str
    steps: list[RecordedMove]
    drawn: list[str]
    places: list[int]
    points: list[Score] | None = None
    turns: int
    unfinished: bool
    # These are left out, unless it is a deal of a match.
    scores: list[Score] | UnsetType = UNSET
    deals_played: Annotated[int, Meta(ge=0, le=MAX_MATCH_POINTS)] | UnsetType = UNSET
    match: ScoreSheet | UnsetType = UNSET
    # These are left out, unless it is a game from notes. All else then follows from its notes.
    names: list[str] | UnsetType = UNSET
    notes: str | UnsetType = UNSET

    def __post_init__(self) -> None:
        if len(self.hands) != len(self.strategies):
            raise ValueError("there must be a hand and a strategy for each seat")
        if len(self.names or ()) != (len(self.hands) if self.notes else 0):
            raise ValueError("there must be a name for each seat if there are notes, and else none")
        self.standing.check(self.rules, len(self.hands))

    @property
    def standing(self) -> Standing:
        return Standing(self.scores, self.deals_played, self.match)

    @property
    def sheet(self) -> ScoreSheet | None:
        """Return the score sheet before this deal, if it is one of a person's match."""
        return self.match or None


@dataclass(frozen=True)
class Replay:
    """A replay is a record with its positions. It ends at the `fault` if a strategy failed."""

    record: GameRecord
    states: NDArray[Any]  # It has a State before each step, and one after the last.
    fault: StrategyError | None = None


@threaded
def _play_and_log(context: GameContext, states: list[State], moves: NDArray[Any]) -> None:
    """Play a move for each row of `moves`, or to the end, and copy each new state to `states`.

    A row gets the legal cards and actions, the cheats, and the move made.
    """
    for step in range(len(moves)):
        if context.state.over:
            return
        moves[step, 0], moves[step, 1] = legal_moves(context.state)
        moves[step, 2], moves[step, 3] = possible_cheats(context.state)
        moves[step, 4] = play_move(context)
        overwrite(states[step], context.state)


def _logged_game(
    line_up: LineUp, context: GameContext
) -> tuple[NDArray[Any], list[list[int]], StrategyError | None]:
    """Play a game to its end or to a strategy's fault. Return its states, moves and fault."""
    states: list[Any] = [np.array([context.state])]
    moves: list[list[int]] = []
    fault = None
    while not context.state.over and fault is None:
        new_states, new_moves = new_records(State, LOG_STEPS), np.zeros((LOG_STEPS, 5), np.int64)
        try:
            with reporting_faults(line_up, context, replayable=True):
                _play_and_log(context, new_states, new_moves)
        except StrategyError as error:
            fault = error
        made = context.state.moves - len(moves)
        states.append(new_states[:made])
        moves += new_moves[:made].tolist()
    return np.concatenate(states), moves, fault


def cards_drawn(states: NDArray[Any]) -> list[list[int]]:
    """Return the cards that were drawn in each step between these states."""
    records, drew = states.view(np.recarray), np.diff(states["cards_drawn"]).tolist()
    return [
        drawn_between(records[n], records[n + 1]) if cards else [] for n, cards in enumerate(drew)
    ]


def choices(replay: Replay) -> Iterator[range]:
    """Yield the ranges of steps that a player decides at once.

    Each is a turn, or the part of one before or after a card is drawn.
    """
    turns, drawn = replay.states["table"]["turns"], replay.states["cards_drawn"]
    first = 0
    for index, step in enumerate(replay.record.steps, 1):
        is_last = index == len(replay.record.steps)
        is_a_pass = parse_move(step.move).kind in ("draw", "take", "short-take", "call-bluff")
        if is_last or is_a_pass or turns[index] != turns[first] or drawn[index] != drawn[first]:
            yield range(first, index)
            first = index


def steps_of(states: NDArray[Any], moves: list[list[int]]) -> list[RecordedMove]:
    """Give the steps between these states. `moves` has for each the legal cards and actions, the
    cheats, and the move made."""
    caught, missed = (
        (np.diff(states[key]) > 0).tolist() for key in ("cheats_caught", "missed_calls")
    )
    return [
        RecordedMove(
            seat,
            move_names(*options),
            move_name(move),
            was_caught if move >= FIRST_CHEAT else None,
            has_missed,
        )
        for seat, (*options, move), was_caught, has_missed in zip(
            states["table"]["seat"].tolist(), moves, caught, missed, strict=False
        )
    ]


def names_drawn(states: NDArray[Any]) -> list[str]:
    """Name all the cards that were drawn between these states, in order."""
    return [card_name(card) for step in cards_drawn(states) for card in step]


def record_of(dealt: State, last: State, **fields: Any) -> GameRecord:
    """Make a record of these `fields`, and of what a game's first and last states tell."""
    players = int(dealt.table.players)
    return GameRecord(
        **fields,
        hands=[names_held(dealt, seat) for seat in range(players)],
        top=card_name(dealt.table.top),
        places=[int(place) for place in last.table.place[:players]],
        points=points_of(last),
        turns=int(last.table.turns),
        unfinished=bool(last.unfinished or not last.over),
    )


class Recorder:
    """A recorder builds the record of a game that a person plays, one move at a time.

    A record is one JSON object, so its file is written whole at each save. To keep that cheap, each
    move and each card drawn is encoded once, as it is added.
    """

    def __init__(self, dealt: State, **fields: Any) -> None:
        self._dealt = dealt
        self._fields = fields | {"command": "play", "game": int(dealt.table.deals_played)}
        self._steps, self._drawn = list[RecordedMove](), list[str]()
        self._encoded: dict[str, list[str]] = {"steps": [], "drawn": []}

    def add(self, transition: Transition) -> RecordedMove:
        """Add one move, and return it as it is recorded."""
        before, move, after = transition
        states = np.array([before, after])
        masks = (*legal_moves(before), *possible_cheats(before))
        [step], drawn = steps_of(states, [[*masks, open_moves(before)[move]]]), names_drawn(states)
        self._steps.append(step)
        self._drawn += drawn
        self._encoded["steps"].append(json.dumps(msgspec.to_builtins(step)))
        self._encoded["drawn"] += map(json.dumps, drawn)
        return step

    def record(self, last: State) -> GameRecord:
        """Return the record so far. `last` is the game after the last move that was added."""
        return record_of(
            self._dealt, last, **self._fields, steps=[*self._steps], drawn=[*self._drawn]
        )

    def as_json(self, last: State) -> str:
        """Return the record so far as a line of JSON. `last` is as for `record`."""
        short = msgspec.to_builtins(
            record_of(self._dealt, last, **self._fields, steps=[], drawn=[])
        )
        values = {key: json.dumps(value) for key, value in short.items()}
        values |= {key: f"[{', '.join(items)}]" for key, items in self._encoded.items()}
        return "{" + ", ".join(f'"{key}": {value}' for key, value in values.items()) + "}\n"


def _replay(line_up: LineUp, context: GameContext, game: int, variant: int) -> Replay:
    """Play the game with this number, with a variant in its player's place unless that is
    NOBODY."""
    start_numbered_game(context, game, variant)
    states, moves, fault = _logged_game(line_up, context)
    names = [line_up.strategy_of(occupant).name for occupant in context.occupant[: line_up.players]]
    record = record_of(
        *states.view(np.recarray)[[0, -1]],
        seed=line_up.seed,
        game=game,
        rules=line_up.rules,
        strategies=names,
        steps=steps_of(states, moves),
        drawn=names_drawn(states),
    )
    return Replay(record, states, fault)


class Replayer:
    """A replayer plays single games of a line-up again, with the strategies as it found them."""

    def __init__(self, line_up: LineUp) -> None:
        self._line_up = line_up.with_twins()
        self._context = interruptibly(self._line_up.new_context)

    def replay(self, game: int, twin: int | None = None, games: int = MOST_GAMES) -> Replay:
        """Play one game of a run of so many `games` again, and record it.

        With `twin`, the twin of that player, counted from 1, takes its place.
        """
        if not hasattr(game, "__index__") or not 0 <= game < games:
            raise InputError(f"--game takes a number from 0 to {games - 1:,}, not {game!r}.")
        twins = [None, *(each.player + 1 for each in self._line_up.variants)]
        if twin not in twins:
            raise InputError(
                f"Strategy {twin} has no twin. Count from 1 in the order named, and choose one "
                "that has a hold."
            )
        variant = NOBODY if twin is None else twins.index(twin) - 1
        context = copy_record(self._context)
        return interruptibly(lambda: _replay(self._line_up, context, int(game), variant))


# Notes: the record of a game of which one player wrote down what they saw.


def replay_of_notes(game: Followed) -> Replay:
    """Make the record of a followed game, without any turn that is still being written."""
    notes, seat = game.notes, game.notes.seat
    if game.earlier and notes.lines[-1].is_open:
        game = game.earlier
    states = np.array([*(made.before for made in game.made), game.state])
    steps, drawn = list[RecordedMove](), list[str]()
    for before, move, after in game.made:
        mover = int(before.table.seat)
        legal = [*map(str, open_moves(before))] if mover == seat else []
        caught = bool(after.cheats_caught > before.cheats_caught) if move.is_a_cheat else None
        has_missed = bool(after.missed_calls > before.missed_calls)
        steps.append(RecordedMove(mover, legal, str(move), caught, has_missed))
        if number := after.cards_drawn - before.cards_drawn:
            events = events_of([Transition(before, move, after)])
            own = [name for e in events if (e.kind, e.seat) == ("got", seat) for name in e.names]
            drawn += own + [UNKNOWN] * (number - len(own))
    fields = {
        "format": NOTED_FORMAT,
        "command": "notes",
        "seed": 0,
        "game": 0,
        "rules": notes.rules,
    }
    record = record_of(
        game.start,
        game.state,
        **fields,
        strategies=[PERSON if name == ME else REAL for name in notes.players],
        steps=steps,
        drawn=drawn,
        names=[*notes.players],
        notes=written(notes),
    )
    record.points = None  # They would need the others' cards.
    for each, hand in enumerate(record.hands):
        hand += [UNKNOWN] * (game.start.table.hand_size[each] - len(hand))
    return Replay(record, states)


@functools.lru_cache(maxsize=2)  # A review asks for one game several times.
def _followed_text(text: str, rules_as_json: bytes) -> Replay:
    return replay_of_notes(
        followed(read_notes(text, msgspec.json.decode(rules_as_json, type=Rules)))
    )


def _retraced_from_its_notes(record: GameRecord, notes: str) -> Replay:
    """Follow a record's notes again, and refuse it if they give another game."""
    replay = _followed_text(notes, msgspec.json.encode(record.rules))
    if msgspec.structs.replace(replay.record, version=record.version) != record:
        raise InputError("Its moves are not those of its notes.")
    return replay


# Retracing: the positions of a game, worked out from its record alone.


def _dealt(record: GameRecord) -> State:
    """Return the first position of a recorded game, with the stock in no particular order."""
    check_player_count(len(record.hands), record.rules)
    state = new_state(record.rules, len(record.hands))
    deck, each = Deck(state.table.rules), dealt_each(state.table)
    if any(len(hand) != each for hand in record.hands):
        raise InputError(f"By its rules each seat is dealt {each} cards.")
    order = [
        *deck.take([card for hand in record.hands for card in hand]),
        deck.take_top(record.top)[1],
    ]
    stack_up(state.table, stack := new_record(Stack), [*order, *deck.unused])
    record.standing.put_on(state.table)
    deal(state, stack)
    return state


def _named_first(cards: list[Card], names: list[str]) -> list[Card]:
    """Reorder the cards so that those named come first, up to a name that is not among them."""
    left, order = [*cards], list[Card]()
    for name in names:
        if (card := next((each for each in left if card_name(each) == name), None)) is None:
            break
        order.append(card)
        left.remove(card)
    return order + left


def _after_drawing(
    before: State, move: Move, caught: bool, forgets: bool, coming: list[str]
) -> State | None:
    """Return the game after a move that draws from the cards `coming`, or None if it cannot."""
    start = copy_record(before)
    table = start.table
    table.rules.notice_chance = caught
    stock = _named_first(stock_in_order(before, table.stock_size), coming)
    stack_up(table, start.stock, stock)
    after = state_after(start, move, calls=not forgets)
    if after.cards_drawn - before.cards_drawn > len(stock):
        # The stock was refilled at random, so the move is made again with its order given.
        refill = each_copy(after.table.stocked, after.table.stocked_doubles)
        refill = _named_first(refill, coming[len(stock) :])
        stack_up(table, order := new_record(Stack), refill)
        start.next_stock, stock = address_of_record(order), stock + refill
        after = state_after(start, move, calls=not forgets)
        after.next_stock = 0
    after.table.rules.notice_chance = before.table.rules.notice_chance
    drawn = after.cards_drawn - before.cards_drawn
    return after if [*map(card_name, stock[:drawn])] == coming[:drawn] else None


def _states_after_step(before: State, step: RecordedMove, record: GameRecord) -> list[State]:
    """Return each position that a recorded step can have led to, the likelier last."""
    legal, move = open_moves(before), find_move(step.move)
    is_as_recorded = step.seat == before.table.seat and {*map(find_move, step.legal)} == {*legal}
    if not (is_as_recorded and move in legal):
        return []
    coming = record.drawn[before.cards_drawn : before.cards_drawn + MOST_CARDS]
    ways = []
    # The first release did not note a missed call, so for one who may forget both are tried.
    is_in_doubt = "+forget" in record.strategies[step.seat] and not step.missed_call
    for forgets in (True, False) if is_in_doubt else (step.missed_call,):
        after = _after_drawing(before, legal[move], bool(step.caught), forgets, coming)
        if after is not None and (not forgets or after.missed_calls > before.missed_calls):
            ways.append(after)
    return ways


def retraced(record: GameRecord) -> Replay:
    """Work out every position of a recorded game, and refuse one that cannot have been played.

    The record may stop before the game's end.
    """
    if record.notes:
        return _retraced_from_its_notes(record, record.notes)
    path: list[State] = []
    untried, furthest = [(0, _dealt(record))], 0
    for _ in range(MOST_TRIES_A_STEP * (len(record.steps) + 1)):
        if not untried:
            break
        index, state = untried.pop()
        path[index:], furthest = [state], max(furthest, index)
        if index < len(record.steps):
            untried += [
                (index + 1, s) for s in _states_after_step(state, record.steps[index], record)
            ]
        elif state.cards_drawn == len(record.drawn):
            return Replay(record, np.array(path))
    if furthest == len(record.steps):
        raise InputError("It lists more cards as drawn than its moves draw.")
    step = record.steps[furthest]
    raise InputError(
        f"Step {furthest + 1}, {step.move} by seat {step.seat}, does not fit its rules, its hands "
        "and the cards drawn."
    )


# Reading: a record from `play --out`, a line of `replay --json`, or a dict.


def _json_objects(text: str) -> Iterator[str]:
    """Yield the text of each JSON value in a file, whether it takes one line or many."""
    # Numbers stay text here, since Python refuses to convert one of thousands of digits.
    decoder, end = json.JSONDecoder(parse_int=str), 0
    while first := _NOT_BLANK.search(text, end):
        end = decoder.raw_decode(text, first.start())[1]
        yield text[first.start() : end]


def _within_limits(record: GameRecord, source: str) -> GameRecord:
    """Refuse a name or a number that would be printed, and is far too long for that."""
    names = (*record.strategies, record.command, record.version, record.rules.preset)
    if max(map(len, names)) > LONGEST_NAME:
        raise InputError(f"{source} has a name over the limit of {LONGEST_NAME:,} characters.")
    numbers = (record.seed, record.game, record.turns, *record.places)
    if not all(0 <= number <= MAX_SEED for number in numbers):
        raise InputError(f"{source} has a number that is not from 0 to {MAX_SEED}.")
    return record


def _decoded(path: Path, text: str) -> GameRecord:
    """Decode the JSON of one record, and check its format and its limits."""
    refuse_newer_format(path, text, NOTED_FORMAT)
    return _within_limits(msgspec.json.decode(text, type=GameRecord), str(path))


def game_files(place: Path) -> list[Path]:
    """Return a file itself, or the games in a folder, with game-9.json before game-10.json."""
    if not place.is_dir():
        return [place]
    files = sorted(place.glob("game*.json"), key=lambda path: (len(path.name), path.name))
    return files or [place / GAME_FILE]


def read_record(path: Path, game: int | None = None, is_checked: bool = True) -> GameRecord:
    """Read the game with this number from a file, or else its first.

    With `is_checked` it is also retraced, which needs compiled code.
    """
    text = read_text(path)
    try:
        records = [_decoded(path, each) for each in _json_objects(text)]
    except msgspec.ValidationError as error:
        raise InputError(
            f"{path} is not a game record ({error}). `replay --json` and `play --out` make one."
        ) from None
    except (json.JSONDecodeError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} is cut off or damaged ({error}).") from None
    record = next((each for each in records if game in (None, each.game)), None)
    if not record:
        raise InputError(f"{path} has no game." if game is None else f"{path} has no game {game}.")
    return _checked_by_retracing(record, str(path)) if is_checked else record


def _checked_by_retracing(record: GameRecord, name: str) -> GameRecord:
    """Return the record, or refuse it if its game cannot have been played."""
    try:
        interruptibly(lambda: retraced(record))
    except InputError as error:
        raise InputError(f"{name} is not a game that can have been played. {error}") from None
    return record


def checked_record(fields: Mapping[str, Any]) -> GameRecord:
    """Turn a dict into a game record, with the same checks as for a file."""
    checked_format(fields.get("format", RECORD_FORMAT), NOTED_FORMAT)
    try:
        return _checked_by_retracing(
            _within_limits(msgspec.convert(fields, GameRecord), "This"), "This"
        )
    except msgspec.ValidationError as error:
        raise InputError(f"This is not a game record ({error}).") from None
