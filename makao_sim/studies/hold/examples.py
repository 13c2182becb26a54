"""This module finds positions of real games in which one step of a plan changes the move.

The report shows them as examples, and the coach sets them as puzzles.
"""

import dataclasses
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self, cast

import numpy as np

from makao_sim.agents.agent import Agent, ask_base, new_agent, offer_moves, reset_agent
from makao_sim.agents.conditions import fewest_held, lead_in_the_match, next_is_stuck
from makao_sim.agents.contract import Player
from makao_sim.agents.terms import habits_of
from makao_sim.agents.toolkit import is_legal, next_seat, own_hand
from makao_sim.engine.apply import apply_move
from makao_sim.engine.cards import Card, CardSet, card_name, card_names
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.moves import Move, move_name, move_names
from makao_sim.engine.state import NOBODY, State, Table, top_of_the_pile
from makao_sim.jit.bits import count
from makao_sim.jit.intrinsics import overwrite
from makao_sim.jit.kernels import inlined, kernel, threaded
from makao_sim.jit.records import Record, dtype_of, new_records, offset_of
from makao_sim.sim.execution.simulation import Simulation
from makao_sim.sim.execution.tasks import CutOff
from makao_sim.sim.game_loop import (
    FIRST_VARIANT,
    GameContext,
    agent_in,
    goes_on,
    start_numbered_game,
)
from makao_sim.sim.lineup import LineUp, Variant
from makao_sim.sim.matches import start_match, start_next_deal
from makao_sim.sim.measurements.base import GameMeasurement
from makao_sim.sim.stats.moments import Counts
from makao_sim.studies.base.comparison import Matchup, measure
from makao_sim.studies.base.goals import MATCH, NOT_LAST, WIN, Goal
from makao_sim.studies.base.spec import StudySpec
from makao_sim.studies.hold.ladder import Ladder
from makao_sim.studies.hold.reasons import plays_another_deal
from makao_sim.studies.hold.result import AtTheTable, Example

CLEAREST_HAND = 5  # cards
_MOST_MERIT = 100
GAMES = 3000  # A step that pays at all changes a move in these.
# Each position is the clearest of so many deals, or of the next so many if they have none.
DEALS_AT_A_TIME, MOST_TRIES = 10, 300


class Sighting(Record):
    """A sighting is what the player saw when a step changed its move. Merit 0 means none yet."""

    merit: int
    move: Move  # of the whole plan
    instead_of: Move  # the move of the plan without the step
    hand: CardSet
    top: Card
    just_laid: CardSet  # the last card of a run that is being laid
    next_holds: int
    next_is_stuck: int
    next_drew_on: CardSet
    players_left: int
    # The next four are as in `Table`.
    penalty_cards: int
    penalty_turns: int
    demand: CardSet
    barred: CardSet
    doubles: CardSet  # the cards that `hand` has twice
    # Only a goal that follows the score keeps the rest, which are as in `AtTheTable`.
    fewest_held: int
    score: int
    lead: int


# A row has a number for each field. Checkpoints of other goals have no more than the plain ones.
_COLUMNS, _PLAIN_COLUMNS = dtype_of(Sighting).itemsize // 8, offset_of(Sighting, "fewest_held") // 8


@inlined
def _note_the_table(seen: Sighting, table: Table) -> None:
    """Copy the public facts that an example shows from the table into the sighting."""
    seen.top, seen.just_laid = table.top, int(table.run_length > 0) << table.last_laid
    seen.next_holds, seen.next_is_stuck = table.hand_size[next_seat(table)], next_is_stuck(table)
    seen.next_drew_on = table.passed_on[next_seat(table)] & table.rules.deck
    seen.penalty_cards, seen.penalty_turns = table.penalty_cards, table.penalty_turns
    seen.demand, seen.barred, seen.players_left = table.demand, table.barred, table.players_left
    seen.fewest_held, seen.score = fewest_held(table), table.scores[table.seat]
    seen.lead = lead_in_the_match(table)


@inlined
def _merit(me: Player, state: State) -> int:
    """Score a position as an example: the less there is to explain, the higher."""
    table = state.table
    clutter = int(table.barred != 0) + int(table.demand != 0) + table.has_drawn
    clutter += int(table.penalty_cards + table.penalty_turns > 0 and not table.run_length)
    clutter += int(top_of_the_pile(table) != 1 << table.top) + min(table.run_length, 2)
    clutter += int(me.hand & table.rules.wilds != 0) + (~table.rules.plain >> table.top & 1)
    # With two attacks, one step may begin a run that another breaks off.
    clutter += int(not table.run_length and count(me.hand & table.rules.attacks) > 1)
    return _MOST_MERIT - abs(table.hand_size[table.seat] - CLEAREST_HAND) - 3 * clutter


@kernel
def _search_the_game(
    context: GameContext, stop: int, best: list[Sighting], games: list[State]
) -> None:
    """Play the game in hand, and keep for each variant its clearest departure from the plan.

    The first player follows the plan. A clearer position replaces the variant's sighting in `best`,
    and in `games` the state in which its run began. One more state there holds the latest such.
    """
    state, table = context.state, context.state.table
    while goes_on(state, stop):
        # 1. Ask the player whose turn it is for its move.
        agent = agent_in(context, table.seat)
        is_a_choice = offer_moves(agent, state) and context.occupant[table.seat] == 0
        move, merit = ask_base(agent, table), _merit(agent.player, state)
        if not (table.run_length or table.joker_to_name):
            overwrite(games[context.variant_count], state)
        # 2. Ask each variant too. A move that the plan rules out shows what its step does.
        for step in range(context.variant_count if is_a_choice else 0):
            other = context.agents[FIRST_VARIANT + step]
            reset_agent(other, state, table.seat, context.game_key)
            offer_moves(other, state)
            instead = ask_base(other, table)
            seen = best[step]
            if merit > seen.merit and not is_legal(agent.player, instead):
                seen.merit, seen.move, seen.instead_of = merit, move, instead
                seen.hand, seen.doubles = own_hand(agent.player)
                _note_the_table(seen, table)
                overwrite(games[step], games[context.variant_count])
        # 3. Go on with the player's own move.
        apply_move(state, move)


@threaded
def find_examples(
    context: GameContext,
    first: int,
    deals: int,
    stop: int,
    best: list[Sighting],
    games: list[State],
) -> None:
    """Search every rotation of so many deals for examples."""
    players = context.state.table.players
    for game in range(first * players, (first + deals) * players):
        start_numbered_game(context, game, NOBODY)
        _search_the_game(context, stop, best, games)


@threaded
def _find_in_matches(
    context: GameContext, first: int, rounds: int, best: list[Sighting], games: list[State]
) -> None:
    """Search whole matches for examples, with a match for each chair in each round."""
    players = context.match.players
    for number in range(first * players, (first + rounds) * players):
        start_match(context, number, NOBODY)
        start_next_deal(context)
        while True:
            _search_the_game(context, context.state.table.players - 1, best, games)
            if not plays_another_deal(context):
                break


@dataclass(frozen=True)
class ClearestSightings:
    """This accumulator keeps, for each step, the earliest of the clearest sightings as a row."""

    deals: int
    rows: Counts

    def __add__(self, later: Self) -> Self:
        is_better = later.rows[:, :1] > self.rows[:, :1]
        return type(self)(self.deals + later.deals, np.where(is_better, later.rows, self.rows))

    def sighting(self, step: int) -> Sighting:
        row = np.pad(self.rows[step], (0, _COLUMNS - self.rows.shape[1]))
        return cast(Sighting, row.view(dtype_of(Sighting))[0])


@dataclass(frozen=True)
class Examples(GameMeasurement[ClearestSightings]):
    """This measurement finds examples. Each variant is the first player's plan without one step."""

    goal: Goal = WIN

    def play(self, context: GameContext, first: int, deals: int) -> ClearestSightings:
        best = new_records(Sighting, len(self.line_up.variants))
        games = new_records(State, len(best) + 1)
        stop = 0 if self.goal == NOT_LAST else self.line_up.players - 1
        if self.goal == MATCH:
            _find_in_matches(context, first, deals, best, games)
        else:
            find_examples(context, first, deals, stop, best, games)
        rows = np.asarray(best).view(np.int64).reshape(len(best), -1)
        columns = _COLUMNS if self.goal.follows_the_score else _PLAIN_COLUMNS
        return ClearestSightings(deals, rows[:, :columns])

    def cut_offs(self, clearest: ClearestSightings) -> list[CutOff]:
        return []


def _example(seen: Sighting, goal: Goal) -> Example | None:
    """Turn a sighting into an `Example` with named cards and moves, or None if it is empty."""
    if not seen.merit:
        return None
    return Example(
        hand=card_names(seen.hand, seen.doubles),
        top=card_name(seen.top),
        move=move_name(seen.move),
        instead_of=move_name(seen.instead_of),
        seen=AtTheTable(
            just_laid=next(iter(card_names(seen.just_laid)), None),
            next_holds=int(seen.next_holds),
            next_is_stuck=bool(seen.next_is_stuck),
            next_drew_on=int(seen.next_drew_on),
            players_left=int(seen.players_left),
            penalty_cards=int(seen.penalty_cards),
            penalty_turns=int(seen.penalty_turns),
            demand=int(seen.demand),
            barred=int(seen.barred),
            fewest_held=int(seen.fewest_held) or None,
            score=int(seen.score) if goal == MATCH else None,
            lead=int(seen.lead) if goal == MATCH else None,
        ),
    )


def examples(spec: StudySpec, ladder: Ladder, table: Matchup) -> Simulation[list[Example | None]]:
    """Find for each step of the ladder a position in which it changes the move, or else None."""
    steps = range(len(ladder.steps))

    def measurement(line_up: LineUp) -> Examples:
        variants = tuple(Variant(ladder.without(index).strategy) for index in steps)
        return Examples(dataclasses.replace(line_up, variants=variants), spec.goal)

    budget = spec.budget.of_games(GAMES)
    [clearest] = yield from measure(
        spec, "examples", measurement, ladder.strategy, [table], budget=budget
    )
    return [_example(clearest.sighting(index), spec.goal) for index in steps]


@kernel
def _moves_left_by(agent: Agent, view: State, habits: int) -> tuple[int, int]:
    """Return the cards and the other actions that the agent's first `habits` modifiers allow."""
    agent.modifier_count = habits
    reset_agent(agent, view, view.table.seat, 0)
    offer_moves(agent, view)
    return agent.player.playable, agent.player.actions


def ruled_out(line_up: LineUp, view: State) -> dict[str, set[str]]:
    """Return, for each habit of the first player, the moves that it is the first to rule out."""
    strategy = line_up.strategies[0]
    agent = new_agent(strategy, line_up.rules)
    left = [{*move_names(*_moves_left_by(agent, view, n))} for n in range(agent.modifier_count + 1)]
    habits = zip(habits_of(strategy.modifiers), itertools.pairwise(left), strict=True)
    return {term.label: before - after for (_, _, term), (before, after) in habits}


def positions_for(line_up: LineUp, habit: str, number: int, goal: Goal = WIN) -> Iterator[State]:
    """Yield the first player's views at the start of turns that this habit changes.

    Each `number` has deals of its own. For a match they are played within matches, with scores.
    """
    plan = line_up.strategies[0]
    others = tuple(pair for pair in plan.modifiers if pair[1].label != habit)
    without = Variant(dataclasses.replace(plan, modifiers=others))
    context = dataclasses.replace(line_up, variants=(without,)).new_context()
    best, states = new_records(Sighting, 1), new_records(State, 2)
    stop = 0 if goal == NOT_LAST else line_up.players - 1
    for attempt in range(number * MOST_TRIES, (number + 1) * MOST_TRIES):
        if goal == MATCH:
            _find_in_matches(context, attempt, 1, best, states)
        else:
            find_examples(context, attempt * DEALS_AT_A_TIME, DEALS_AT_A_TIME, stop, best, states)
        if best[0].merit:
            yield seat_view(states[0])
        best[0].merit = 0
