"""This module is `search`, which plays its turns out in determinizations of the hidden cards."""

from makao_sim.agents.chosen_turn import NO_MOVE, next_remembered_move, remember_turn
from makao_sim.agents.contract import BaseStrategy, Player
from makao_sim.agents.parameters import Parameter
from makao_sim.agents.suspicion import calls_by_the_pile, is_worth_calling
from makao_sim.agents.toolkit import own_hand
from makao_sim.engine.apply import apply_move, apply_move_inline
from makao_sim.engine.determinization import (
    assume_bluff_rate,
    copy_visible,
    determinize,
    list_unknowns,
    new_unknowns,
)
from makao_sim.engine.legal import legal_moves
from makao_sim.engine.listing import Turns, list_turns, new_turns, play_turn
from makao_sim.engine.moves import (
    CALL_BLUFF,
    FIRST_ACTION,
    MAY_CALL,
    MAY_NAME,
    MAY_PASS,
    MAY_STOP,
    STOP,
    Move,
)
from makao_sim.engine.state import (
    Seat,
    State,
    Table,
    hand_of,
    local_state,
    rewind,
    unseen_by,
    was_next_out,
)
from makao_sim.jit.bits import count, nth, select
from makao_sim.jit.intrinsics import overwrite, scratch
from makao_sim.jit.kernels import inlined, kernel, noinline
from makao_sim.jit.masks import members
from makao_sim.jit.streams import below

MOST_SEARCHED_TURNS = 24
TURNS_IN_A_MASK = 63  # The turns that are still in the running are the bits of one number.
# The weaker half of the turns is dropped after an eighth, a quarter and a half of the worlds.
CUTS = 3
FINALISTS = 2
BLUFF_RATE = 0.1  # how often it takes the others to bluff, since it does not know their strategies


@inlined
def _quick_move(world: State) -> Move:
    """Return the move of the rollout policy: any card that fits, with wild cards last."""
    playable, actions = legal_moves(world)
    if playable:
        tame = playable & ~world.table.rules.wilds
        playable = select(tame, tame, playable)
        return nth(playable, below(world.reshuffles, count(playable)))
    choices = select(actions & MAY_NAME, actions & MAY_NAME, actions & MAY_PASS)
    return FIRST_ACTION + nth(choices, below(world.reshuffles, count(choices)))


@noinline
def _quick_move_by_house_rules(world: State) -> Move:
    """Return a rollout move that may also call a bluff, save a Joker or let one attack."""
    table, hand = world.table, hand_of(world, world.table.seat)
    (playable, actions), jokers = legal_moves(world), table.rules.stand_ins
    if actions & MAY_CALL and is_worth_calling(table, unseen_by(table, hand)):
        return CALL_BLUFF
    attacks = playable & table.rules.attacks
    if table.joker_to_name and attacks:
        return nth(attacks, below(world.reshuffles, count(attacks)))
    if actions & MAY_STOP and hand[0] & ~jokers and not playable & ~jokers:
        return STOP
    return _quick_move(world)


@kernel
def _is_next_out(world: State, seat: Seat, players_left: int) -> bool:
    """Roll `world` out until the next player goes out, and tell whether that is `seat`."""
    goes_on = not world.over and world.table.players_left == players_left
    if world.table.rules.stand_ins | world.table.rules.bluff_call_cards:
        while goes_on:
            goes_on = apply_move(world, _quick_move_by_house_rules(world))
    while goes_on:
        goes_on = apply_move_inline(world, _quick_move(world))
    return was_next_out(world.table, seat, players_left)


@kernel
def _leaders(running: int, wins: list[int], number: int) -> int:
    """Return the mask of the `number` running turns with most wins. Ties go to the later turn."""
    leaders = 0
    for _ in range(min(number, count(running))):
        leader = -1
        for index in members(running & ~leaders):
            if leader < 0 or wins[index] >= wins[leader]:
                leader = index
        leaders |= 1 << leader
    return leaders


@kernel
def _best_turn(me: Player, table: Table, world: State, turns: Turns) -> int:
    """Return the index of the turn that wins most rollouts, found by successive halving.

    Every turn is tried in the same determinizations, so that luck favours none.
    """
    trial, unknowns, wins = local_state(), new_unknowns(), scratch()
    list_unknowns(unknowns, table, own_hand(me))
    for seat in range(table.players):
        if seat != table.seat:
            assume_bluff_rate(unknowns, table, own_hand(me), seat, BLUFF_RATE)
    running = (1 << min(turns.count, TURNS_IN_A_MASK)) - 1
    for index in members(running):
        wins[index] = 0
    tried = 0
    overwrite(trial, world)
    for cuts_left in range(CUTS, -1, -1):
        while tried < max(int(me.value) >> cuts_left, 1):
            tried += 1
            # Worlds are dealt even once the choice is clear, as later turns use the same stream.
            determinize(world, table, unknowns, 0, me.stream)
            most = 0
            for index in members(running if count(running) > 1 else 0):
                rewind(trial, world)
                play_turn(trial, turns.each[index])
                wins[index] += _is_next_out(trial, table.seat, table.players_left)
                most = max(most, wins[index])
            for index in members(running):  # Drop any turn that can no longer catch up.
                running &= ~((wins[index] + int(me.value) - tried < most) << index)
        running = _leaders(running, wins, max((count(running) + 1) // 2, FINALISTS))
    return nth(_leaders(running, wins, 1), 0)


@kernel
def search(me: Player, table: Table) -> Move:
    """Deals the unseen cards in WORLDS ways, plays each possible turn out in them, and makes the
    one that wins most. Strong and slow."""
    if calls_by_the_pile(me, table):
        return CALL_BLUFF
    move = next_remembered_move(me, table)
    if move != NO_MOVE:
        return move
    world, turns = local_state(), new_turns()
    copy_visible(world, table, own_hand(me))
    list_turns(turns, world, me.playable, me.actions, True, MOST_SEARCHED_TURNS)
    is_settled = turns.count == 1 or turns.each[0].goes_out != 0
    best = 0 if is_settled else _best_turn(me, table, world, turns)
    return remember_turn(me, table, turns.each[best])


SEARCH = BaseStrategy(
    "search",
    search,
    Parameter("WORLDS", 1000, 1, 1_000_000, whole=True),
    is_slow=True,
    thinking=100,  # for each world
    home=f"{__name__}:SEARCH",
)
