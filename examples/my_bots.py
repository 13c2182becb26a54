"""Example strategies. Try: makao-sim run examples/my_bots.py:careful greedy"""

from makao_sim import (
    best,
    can_go_out,
    cards,
    chance,
    greedy,
    longest_run,
    members,
    next_seat,
    pick,
    strategy,
)

WILDS = cards("A JK")


@strategy(default=2)
def careful(me, table):
    """Attacks a player who is nearly out, and otherwise saves its Aces and Jokers."""
    if can_go_out(me, table):
        return greedy(me, table)
    attacks = me.playable & table.rules.attacks
    if attacks and table.hand_size[next_seat(table)] <= me.value:
        return pick(me, attacks)
    return pick(me, ~WILDS)


@strategy(parameters={"near": 2, "nerve": 0.5})
def patient(me, table):
    """Keeps its penalty cards until the next player is nearly out, unless it loses its nerve."""
    if can_go_out(me, table):
        return greedy(me, table)
    attacks = me.playable & table.rules.attacks
    if attacks and table.hand_size[next_seat(table)] <= me.parameters.near:
        return pick(me, attacks)
    others = me.playable & ~WILDS & ~attacks
    return pick(me, others if others and chance(me, me.parameters.nerve) else ~WILDS)


@strategy
def miser(me, table):
    """Lays its shortest run first, and keeps the long one to go out with."""
    if can_go_out(me, table):
        return greedy(me, table)
    for card in members(me.playable):
        length, _ = longest_run(me, table, card)
        me.scores[card] = -length
    return best(me)
