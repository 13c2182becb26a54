"""No compiled strategy changes the game, or takes chances that the seed does not fix.

The proof is read from its machine code, which holds all that it calls. Without a proof, it plays on
a copy of the table, and each of its moves is checked.
"""

import re
from typing import Any

from makao_sim.game.moves import Move
from makao_sim.game.state import Table
from makao_sim.native.calls import call_for_int
from makao_sim.native.jit import kernel
from makao_sim.native.memory import at_address, differ, local, overwrite
from makao_sim.native.records import Record
from makao_sim.players.contract import WRITABLE_FIELDS, MisplayError, Player

WRITING_ADVICE = (
    f"A strategy may write only to {' and '.join(f'me.{name}[...]' for name in WRITABLE_FIELDS)}; "
    "use .copy() on other lists"
)
UNSEEDED = "--seed cannot fix these random numbers. Use chance(me, P) or pick()"
_WROTE = f" {WRITING_ADVICE}."
_WAVERED = f" It calls C or Python, and {UNSEEDED}."


def draws_from_numba(compiled: Any) -> bool:
    """Every generator that Numba offers fetches its state through one of these functions."""
    needed = (function.name for function in compiled.library._final_module.functions)
    return any(re.fullmatch(r"numba_get_\w+_random_state", name) for name in needed)


def only_reads_the_table(compiled: Any) -> bool:
    """LLVM marks an argument once it has followed every use of it."""
    *_, table = compiled.library.get_function(compiled.fndesc.llvm_func_name).arguments
    return bool({b"readonly", b"readnone"} & {*table.attributes})


class Guard(Record):
    address: int  # of the strategy's own code
    asks_twice: int


_guard_at, _new_table, _new_player = at_address(Guard), local(Table), local(Player)


@kernel
def guarded(me: Player, table: Table) -> Move:
    guard, copy, before = _guard_at(me.weights), _new_table(), _new_player()
    overwrite(copy, table)
    overwrite(before, me)
    move = call_for_int(guard.address, (me, copy))
    options = me.hand, me.playable, me.actions, me.cheats, me.owed
    if (
        differ(copy, table)
        or options != (before.hand, before.playable, before.actions, before.cheats, before.owed)
        or me.value != before.value
    ):
        raise MisplayError("wrote to the game", _WROTE)
    if guard.asks_twice and call_for_int(guard.address, (before, copy)) != move:
        raise MisplayError("gave two moves for one position", _WAVERED)
    return move
