"""For players that choose a whole turn at once: keeping it, and making its moves one by one."""

from makao_sim.game.listing import Turn
from makao_sim.game.moves import Move
from makao_sim.game.state import Table
from makao_sim.native.jit import inlined
from makao_sim.players.contract import Player
from makao_sim.players.toolkit import is_legal

NO_MOVE = -1
# Places in a player's memory.
_TURN, _END, _MOVES = range(3)


@inlined
def remember_turn(me: Player, table: Table, turn: Turn) -> Move:
    """Remember `turn`, and give its first move."""
    me.memory[_TURN] = table.turns
    me.memory[_END] = table.run_length + turn.length
    for index in range(turn.length):
        me.memory[_MOVES + table.run_length + index] = turn.moves[index]  # type: ignore[call-overload]
    return me.memory[_MOVES + table.run_length]


@inlined
def next_remembered_move(me: Player, table: Table) -> Move:
    """The next move of the remembered turn, or NO_MOVE if there is none or a modifier upset it."""
    if me.memory[_TURN] != table.turns or not 0 < table.run_length < me.memory[_END]:
        return NO_MOVE
    place = _MOVES + table.run_length
    on_course = me.memory[place - 1] == table.last_laid and is_legal(me, me.memory[place])
    return me.memory[place] if on_course else NO_MOVE
