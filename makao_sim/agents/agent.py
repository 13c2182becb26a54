"""This module makes a strategy ready to play, as a record that the game loop asks for moves."""

from typing import Annotated

from numba import types

from makao_sim.agents.bases import HAND_WRITTEN
from makao_sim.agents.compatibility import meets_other_rules
from makao_sim.agents.conditions import SHAPE_FIELDS, has_the_shape, is_within, set_limits
from makao_sim.agents.contract import MEMORY_LENGTH, Player
from makao_sim.agents.modifiers import CHEAT, FORGET, NO_PASS
from makao_sim.agents.narrowing import ModifierState
from makao_sim.agents.parameters import NamedParameters
from makao_sim.agents.plugins.compiling import CompiledStrategy, compiled
from makao_sim.agents.plugins.pickling import UsersStrategy
from makao_sim.agents.search import SEARCH
from makao_sim.agents.specs import StrategySpec
from makao_sim.agents.terms import MAX_HABITS, habits_of
from makao_sim.agents.toolkit import can_go_out, cheat, is_legal, take_only
from makao_sim.engine.legal import legal_moves, possible_cheats
from makao_sim.engine.moves import CALL_BLUFF, FIRST_ACTION, MAY_CALL, Move
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.state import Seat, State, Table, hand_of
from makao_sim.jit.bits import count, lowest, trailing_zeros, unlikely, without_lowest
from makao_sim.jit.intrinsics import (
    address_of,
    address_of_record,
    call_for_effect,
    call_for_int,
    overwrite,
    overwriter,
)
from makao_sim.jit.kernels import inlined, kernel, noinline
from makao_sim.jit.records import Record, dtype_of, new_record, offset_of
from makao_sim.jit.streams import Stream, branch, happens, start_stream

# These pick the branches of a seat's random stream.
_TEMPTATION_BRANCH = -1
_LUCK_BRANCH = 0
_FIRST_MODIFIER_BRANCH = 1


class IllegalMoveError(Exception):
    """A strategy chose a move that was not open to it. The move is in `Agent.refused`."""


class Agent(Record):
    """An agent is one player's compiled strategy, with its state in the game in hand."""

    address: int  # of its base's compiled code
    modifier_count: int
    needs_more_than_its_base: int  # whether there are modifiers or cheats
    only_prefers: int  # whether each of its modifiers is idle unless several cards fit
    forgetfulness: float  # the P of `+forget`
    dishonesty: float  # the P of `+cheat`
    temptation: Stream  # the random numbers that decide when it cheats
    may_choose_to_cheat: int  # No built-in base does, so none is asked just for that.
    has_memory: int  # whether its scores and memory must be wiped for each game
    thinking: int  # what a move costs beyond the search of its hand, as `cost_of_a_move` counts
    refused: Move  # the illegal move that it chose
    player: Player
    modifiers: Annotated[list[ModifierState], MAX_HABITS]  # `copy_agent` needs these last.


def new_agent(strategy: StrategySpec, rules: Rules) -> Agent:
    """Return an agent that plays this strategy, compiling its code unless that is done already."""
    agent, base = new_record(Agent), strategy.base
    if isinstance(base, CompiledStrategy):
        choose, weights = compiled(base, strategy.term.label)
    else:
        may_pass = all(modifier is not NO_PASS for modifier, _ in strategy.modifiers)
        choose, weights = base.choose, base.load_weights and base.load_weights(may_pass)
    agent.address = address_of(choose, (Player, Table), types.int64)
    agent.may_choose_to_cheat = isinstance(base, UsersStrategy)
    agent.has_memory = base not in HAND_WRITTEN.values()
    agent.thinking = base.thinking * (int(strategy.term.value) if base is SEARCH else 1)
    agent.player.has_other_rules = meets_other_rules(strategy, rules)
    agent.player.value = strategy.term.value
    if isinstance(base.parameter, NamedParameters):
        slots = base.parameter.slots(strategy.term.given)
        agent.player.parameters.slots[: len(slots)] = slots
    agent.player.weights = 0 if weights is None else address_of_record(weights)
    values = {modifier.name: term.value for modifier, term in strategy.modifiers}
    agent.forgetfulness, agent.dishonesty = values.get(FORGET.name, 0), values.get(CHEAT.name, 0)
    for position, modifier, term in habits_of(strategy.modifiers):
        slot = agent.modifiers[agent.modifier_count]
        slot.address = address_of(modifier.narrow, (Player, Table, ModifierState), types.none)
        slot.position, slot.gives_way = position, modifier.gives_way
        slot.is_for_calls, slot.only_prefers = modifier.is_for_calls, modifier.only_prefers
        slot.value, slot.cards = term.value, term.cards(rules)
        slot.has_limits = bool(term.conditions)
        set_limits(slot.limits, term.conditions)
        if any(condition.field in SHAPE_FIELDS for condition in term.conditions):
            slot.shape_last, slot.shape_first = modifier.is_quick, not modifier.is_quick
        agent.modifier_count += 1
    agent.only_prefers = all(habit.only_prefers for _, habit, _ in habits_of(strategy.modifiers))
    agent.needs_more_than_its_base = bool(agent.modifier_count or rules.cheating)
    return agent


@inlined
def cost_of_a_move(agent: Agent, table: Table) -> int:
    """Return about what the next move will take, in units of some ten nanoseconds.

    Budgets count this and not the clock, so that a seed still fixes every figure.
    """
    return table.hand_size[table.seat] ** 2 + (0 if table.run_length else agent.thinking)


def has_the_same_base(first: Agent, second: Agent) -> bool:
    """Tell whether two agents play the same game as long as they are left the same moves."""
    one, other = (
        (agent.address, agent.forgetfulness, me.weights, me.value, *me.parameters.slots)
        for agent, me in ((first, first.player), (second, second.player))
    )
    return bool(one == other)


# The notes are the scores, memory and parameters, with which a Player ends.
_NOTES, _END = offset_of(Agent, "player") + offset_of(Player, "scores"), dtype_of(Agent).itemsize
_copy_up_to_the_notes = overwriter(range(_NOTES, _END))
_copy_up_to_the_modifiers = overwriter(range(offset_of(Agent, "modifiers"), _END))


@inlined
def copy_agent(target: Agent, source: Agent) -> None:
    """Copy an agent over another of the same strategy, skipping the parts that it does not use."""
    if source.has_memory:
        _copy_up_to_the_modifiers(target, source)
    else:
        _copy_up_to_the_notes(target, source)
    for index in range(source.modifier_count):
        overwrite(target.modifiers[index], source.modifiers[index])


@inlined
def take_over_from(agent: Agent, other: Agent) -> None:
    """Give `agent` the player's state of `other`, which has the same base, but keep its moves."""
    me = agent.player
    if agent.has_memory:
        playable, actions = me.playable, me.actions
        overwrite(me, other.player)
        me.playable, me.actions = playable, actions
    else:
        overwrite(me.stream, other.player.stream)


@inlined
def reset_agent(agent: Agent, state: State, seat: Seat, key: int) -> None:
    """Get an agent ready for a new game, with random streams that follow from `key`.

    Modifiers and calls have their own streams, so that a strategy and its twin choose alike until a
    hold fires.
    """
    me = agent.player
    start_stream(me.stream, key)
    if agent.has_memory:
        for index in range(MEMORY_LENGTH):
            me.memory[index] = 0
        for index in range(0 if state.table.deals_played else MEMORY_LENGTH):
            me.match_memory[index] = 0
        for card in range(FIRST_ACTION):
            me.scores[card] = 0.0
    for index in range(agent.modifier_count):
        modifier = agent.modifiers[index]
        start_stream(modifier.stream, branch(key, _FIRST_MODIFIER_BRANCH + modifier.position))
    state.forgetfulness[seat] = agent.forgetfulness
    state.may_forget[seat] = agent.forgetfulness > 0
    if agent.forgetfulness or state.table.rules.cheating:
        start_stream(state.luck[seat], branch(key, _LUCK_BRANCH))
        start_stream(agent.temptation, branch(key, _TEMPTATION_BRANCH))


@kernel
def _apply_modifiers(agent: Agent, table: Table, for_calls: bool) -> None:
    """Narrow the player's moves by each modifier in turn: those for calls, or all the others."""
    me, cannot_go_out = agent.player, False
    for index in range(agent.modifier_count):
        modifier = agent.modifiers[index]
        # 1. Skip a modifier that does not apply here.
        if modifier.is_for_calls != for_calls:
            continue
        if modifier.only_prefers and not without_lowest(me.playable):
            continue
        if modifier.has_limits and not is_within(modifier.limits, me, table):
            continue
        if modifier.shape_first and not has_the_shape(modifier.limits, me, table):
            continue
        # 2. Let it narrow the moves.
        playable, actions = me.playable, me.actions
        call_for_effect(modifier.address, (me, table, modifier))
        if me.playable == playable and me.actions == actions:
            continue
        # 3. Undo that if a slow condition fails, the player can go out, or no move is left.
        if modifier.shape_last and not has_the_shape(modifier.limits, me, table):
            me.playable, me.actions = playable, actions
            continue
        if modifier.gives_way and not cannot_go_out:
            cannot_go_out = not can_go_out(me, table)
        if not (me.playable | me.actions) or (modifier.gives_way and not cannot_go_out):
            me.playable, me.actions = playable, actions


@noinline
def _narrow_with_a_call(agent: Agent, table: Table) -> None:
    """Narrow the moves where a bluff may be called. No habit of laying has a say in the call."""
    me = agent.player
    _apply_modifiers(agent, table, True)
    call = me.actions & MAY_CALL
    me.actions &= ~MAY_CALL
    if me.playable | me.actions:
        _apply_modifiers(agent, table, False)
    me.actions |= call


@inlined
def narrow(agent: Agent, table: Table) -> None:
    """Narrow the player's moves by its modifiers. What a Joker stands for is left to the base."""
    if agent.only_prefers and not without_lowest(agent.player.playable):
        return
    if unlikely(agent.player.actions & MAY_CALL):
        _narrow_with_a_call(agent, table)
    elif not table.joker_to_name:
        _apply_modifiers(agent, table, False)


@inlined
def _has_a_choice(me: Player) -> bool:
    """Tell whether more than one move is left to the player."""
    return count(me.playable) + count(me.actions) > 1


@inlined
def _bases_choice(agent: Agent, table: Table) -> Move:
    """Call the base for a move, and raise IllegalMoveError if it is not one that is left."""
    playable = agent.player.playable
    move = call_for_int(agent.address, (agent.player, table))
    is_a_playable_card = 0 <= move < FIRST_ACTION and playable >> move & 1
    if unlikely(not is_a_playable_card) and not is_legal(agent.player, move):
        agent.refused = move
        raise IllegalMoveError
    return move


@kernel
def ask_base(agent: Agent, table: Table) -> Move:
    """Return the base's choice among the moves that are left. A lone move is made unasked."""
    me = agent.player
    if not _has_a_choice(me):
        return lowest(me.playable) if me.playable else FIRST_ACTION + lowest(me.actions)
    return _bases_choice(agent, table)


@kernel
def _choose_or_cheat(agent: Agent, state: State) -> Move:
    """Return the agent's move under rules that allow cheating, which may be a cheat."""
    me, table = agent.player, state.table
    me.cheats, me.owed = possible_cheats(state)
    can_cheat = (me.cheats | me.owed) != 0
    is_tempted = can_cheat and not me.playable and happens(agent.temptation, agent.dishonesty)
    if _has_a_choice(me):
        narrow(agent, table)
    is_asked_to_call = me.actions & MAY_CALL != 0 and (is_tempted or not _has_a_choice(me))
    if is_asked_to_call and ask_base(agent, table) == CALL_BLUFF:
        return CALL_BLUFF
    if is_tempted:
        if me.owed:
            return take_only(me.owed // 2)
        me.playable, me.actions, me.cheats = me.cheats, 0, 0
        narrow(agent, table)
        return cheat(ask_base(agent, table))
    if can_cheat and agent.may_choose_to_cheat:
        return _bases_choice(agent, table)
    return ask_base(agent, table)


@kernel
def _choose_in_full(agent: Agent, state: State) -> Move:
    """Return the agent's move by the slow path, which handles modifiers and cheats."""
    if unlikely(state.table.rules.cheating):
        return _choose_or_cheat(agent, state)
    if _has_a_choice(agent.player):
        narrow(agent, state.table)
    return ask_base(agent, state.table)


@inlined
def show_the_moves(me: Player, state: State) -> None:
    """Fill `me` with the hand and the legal moves of the player to move."""
    me.hand, me.doubles = hand_of(state, state.table.seat)
    me.playable, me.actions = legal_moves(state)


@inlined
def offer_moves(agent: Agent, state: State) -> bool:
    """Leave an agent the legal moves that its modifiers allow. Tell if the rules gave a choice."""
    me = agent.player
    show_the_moves(me, state)
    if not _has_a_choice(me):
        return False
    narrow(agent, state.table)
    return True


@inlined
def also_chooses(agent: Agent, table: Table, move: Move, other: Agent) -> bool:
    """Tell whether `agent` would make the `move` of `other`, with the same random numbers left.

    Only a base without a memory is asked, since the question must leave no trace.
    """
    if agent.has_memory or not is_legal(agent.player, move):
        return False
    stream = agent.player.stream
    before = stream.position, stream.upcoming
    agrees = ask_base(agent, table) == move and stream.position == other.player.stream.position
    stream.position, stream.upcoming = before
    return agrees


@inlined
def choose_move_inline(agent: Agent, state: State) -> Move:
    """Do as `choose_move` does, inlined into the caller for the game loop's speed."""
    me, table = agent.player, state.table
    hand, (playable, actions) = hand_of(state, table.seat), legal_moves(state)
    if not (playable | without_lowest(actions) | table.rules.cheating):
        return FIRST_ACTION + trailing_zeros(actions)
    (me.hand, me.doubles), me.playable, me.actions = hand, playable, actions
    if agent.needs_more_than_its_base or not actions:
        return _choose_in_full(agent, state)
    return _bases_choice(agent, table)


@kernel
def choose_move(agent: Agent, state: State) -> Move:
    """Return the move that this agent makes, as the player to move."""
    return choose_move_inline(agent, state)
