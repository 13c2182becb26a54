"""This module seats a person at a session against strategies, and keeps the game's record."""

import itertools
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple, Self

from makao_sim.agents.contract import Named
from makao_sim.agents.networks.players import MASTER
from makao_sim.agents.specs import parse_strategies
from makao_sim.common.errors import InputError
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.events import Event, as_seen_by, events_of
from makao_sim.engine.knowledge import keep_track
from makao_sim.engine.moves import NAMED_MOVES, find_move
from makao_sim.engine.rules.reading import RulesSource
from makao_sim.engine.rules.ruleset import check_player_count
from makao_sim.engine.state import NOBODY, Seat, State
from makao_sim.engine.transitions import Transition, transitions_of
from makao_sim.engine.turns import points_of
from makao_sim.jit.records import copy_record
from makao_sim.report.narration import Names, how_it_was_scored
from makao_sim.session.scoresheet import ScoredDeal
from makao_sim.session.session import Session
from makao_sim.sim.execution.workers import interruptibly
from makao_sim.sim.faults import reporting_faults
from makao_sim.sim.game_loop import GameContext, play_move, start_deal, start_game
from makao_sim.sim.lineup import LineUp, new_line_up
from makao_sim.sim.measurements.rollouts import CAREFUL_PERSON
from makao_sim.sim.records import PERSON, GameRecord, Recorder, ScoreSheet, Standing

MOVES_KEPT = 120


class SeenTurn(NamedTuple):
    """A seen turn holds the events of one turn as the person saw them, and the game after it."""

    events: list[Event]
    after: State  # It has the hidden cards too.


class _Moment(NamedTuple):
    """A moment is one move, with nothing hidden."""

    turn: int
    own_moves: int  # It counts the person's moves up to and with this one.
    events: list[Event]
    after: State


def _line_up_around(
    names: Sequence[Named], players: int | None, seat: Seat, seed: int | None, rules: RulesSource
) -> LineUp:
    """Seat the named opponents around the person, whose own strategy is never asked to move."""
    opponents = list(names or [MASTER.name])
    size = len(opponents) + 1 if players is None else players
    check_player_count(size)
    if len(opponents) >= size:
        raise InputError(f"{len(opponents)} opponents and you are more than {size} players.")
    if not 0 <= seat < size:
        raise InputError(f"With {size} players the seat must be from 0 to {size - 1}, not {seat}.")
    opponents += opponents[-1:] * (size - 1 - len(opponents))
    opponents.insert(seat, "random")
    return new_line_up(opponents, size, seed, rules)


def _deal(line_up: LineUp, standing: Standing) -> GameContext:
    """Deal the first game of a line-up, with its players seated in the order named."""
    context = line_up.new_context()
    keep_track(context.state.table, True)  # Advice needs what the moves have made known.
    standing.put_on(context.state.table)
    start_deal(context, 0)
    context.order[: line_up.players] = range(line_up.players)
    start_game(context, 0, NOBODY)
    return context


def _play_a_turn(context: GameContext) -> list[Transition]:
    """Let the strategy that is to move play its whole turn in `context`."""
    made, before = list[Transition](), copy_record(context.state)
    turn = before.table.turns
    while before.table.turns == turn and not before.over:
        move = NAMED_MOVES[play_move(context)]
        made.append(Transition(before, move, copy_record(context.state)))
        before = made[-1].after
    return made


class SeatedSession(Session):
    """In this session a person has one seat, and strategies have the others.

    It keeps what each move adds to the record, and the latest few positions.
    Where the rules have a match it is one deal of it: the first, unless a `standing` is given.
    """

    def __init__(
        self,
        strategies: Sequence[Named],
        players: int | None,
        seat: Seat,
        seed: int | None,
        rules: RulesSource,
        standing: Standing | None = None,
    ) -> None:
        self.line_up = _line_up_around(strategies, players, seat, seed, rules)
        new = ScoreSheet(self.line_up.seed, [*range(self.line_up.players)], [])
        start = standing or (Standing.on(new) if self.line_up.rules.has_a_match else Standing())
        self._context = interruptibly(lambda: _deal(self.line_up, start))
        super().__init__(copy_record(self._context.state), self.line_up.rules, start.match or None)
        self.seat, self.seed = seat, self.line_up.seed
        self.strategies = [strategy.name for strategy in self.line_up.strategies]
        self.strategies[seat] = PERSON
        self.own_moves = 0  # A count of all the moves would give the others' stops away.
        self._recorder = Recorder(
            self.state,
            seed=self.seed,
            rules=self.rules,
            strategies=self.strategies,
            **start._asdict(),
        )
        self._counted: State | None = None  # This is the game as its points were counted.
        self._latest = deque[_Moment](maxlen=MOVES_KEPT)
        self.dealt = self.last_seen = self.state  # The person watches until they are out.
        interruptibly(lambda: (self.legal_moves(), self.view()))  # Ctrl-C can stop the compiler.

    @classmethod
    def resumed(cls, record: GameRecord) -> Self:
        """Go on from where a session's record ends. The others are not asked for their moves."""
        seat = record.strategies.index(PERSON)
        others = record.strategies[:seat] + record.strategies[seat + 1 :]
        session = cls(others, None, seat, record.seed, record.rules, record.standing)
        for step in record.steps:
            move = find_move(step.move)
            if move is None or move not in session.legal_moves():
                break
            session._advance(transitions_of(session.state, [move], not step.missed_call))
        again = session.record()
        if (again.hands, again.steps, again.drawn) != (record.hands, record.steps, record.drawn):
            raise InputError("This game cannot go on: its seed does not give its cards.")
        return session

    @property
    def scored(self) -> ScoredDeal | None:
        """Return this deal as it is added to its match, once it is over."""
        return ScoredDeal(self.state, self.sheet, self.seat) if self.sheet and self.over else None

    def next_deal(self, seed: int | None) -> Self:
        """Deal the next deal of the match to the players who are left."""
        if not (scored := self.scored) or scored.place:
            raise InputError("There is no next deal to play after this game.")
        seats, strategies = scored.next_seats, self.line_up.strategies
        others = [strategies[seat].named for seat in seats if seat != self.seat]
        standing = Standing.on(scored.sheet)
        session = type(self)(others, None, seats.index(self.seat), seed, self.rules, standing)
        for agent, seat in zip(session._context.agents, seats, strict=False):
            agent.player.match_memory[:] = self._context.agents[seat].player.match_memory
        return session

    def how_it_was_scored(self, who: Names) -> list[str]:
        """Say what each player scored and why, with what that did to any match."""
        points = how_it_was_scored(self._counted, who) if self._counted is not None else []
        return [*points, *(scored.news() if (scored := self.scored) else ())]

    def view(self) -> State:
        """Return the game as the person sees it, when they are to move or the game is over."""
        state = copy_record(self.state)
        state.table.seat = self.seat
        return seat_view(state)

    def play_opponent(self) -> list[Transition]:
        """Let the strategy that is to move play its whole turn, and return its moves."""
        trial = copy_record(self._context)  # On a copy, Ctrl-C leaves no half of a turn.
        trial.state = self.state
        with reporting_faults(self.line_up, trial, replayable=False):
            made = interruptibly(lambda: _play_a_turn(trial))
        self._context = trial
        self._advance(made)
        return made

    def _advance(self, made: list[Transition]) -> None:
        super()._advance(made)
        for transition in made:
            self._note(transition)

    def _note(self, transition: Transition) -> None:
        """Add one move to the record and to the latest turns."""
        step = self._recorder.add(transition)
        before, _, after = transition
        if self._counted is None and points_of(after):
            self._counted = after
        self.own_moves += step.seat == self.seat
        if not before.table.place[self.seat]:
            events, self.last_seen = events_of([transition]), after
            self._latest.append(_Moment(int(before.table.turns), self.own_moves, events, after))

    def turns_after(self, own_moves: int) -> list[SeenTurn]:
        """Return what the person has lately seen, from their next move after so many on."""
        later = (each for each in self._latest if each.own_moves > own_moves)
        turns = ([*moments] for _, moments in itertools.groupby(later, lambda each: each.turn))
        seen = (
            SeenTurn(as_seen_by(self.seat, [e for m in turn for e in m.events]), turn[-1].after)
            for turn in turns
        )
        return [turn for turn in seen if turn.events]

    def line_up_for_advice(self) -> LineUp:
        """Return the table with the person first, who is taken to play on carefully."""
        strategies = self.line_up.strategies
        others = strategies[self.seat + 1 :] + strategies[: self.seat]
        return LineUp((*parse_strategies([CAREFUL_PERSON]), *others), self.rules, self.seed)

    def record(self) -> GameRecord:
        """Return the record of the game so far."""
        return self._recorder.record(self.state)

    def record_as_json(self) -> str:
        """Return the text of the record's file, without encoding any earlier move again."""
        return self._recorder.as_json(self.state)
