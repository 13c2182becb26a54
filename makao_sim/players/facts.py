"""What a player can check at the table before laying a card."""

from makao_sim.game.cards import Card, CardSet
from makao_sim.game.copies import Copies
from makao_sim.game.runs import count_groups, reachable
from makao_sim.game.state import Seat, Table, under_penalty
from makao_sim.native.bits import select
from makao_sim.native.jit import inlined
from makao_sim.native.masks import members
from makao_sim.players.contract import Player
from makao_sim.players.toolkit import next_seat


@inlined
def has_just_laid_a_special_card(table: Table) -> bool:
    """Tell whether a run is under way that can go on only with more of its last card's kind."""
    goes_on_freely = (1 << table.last_laid) & (table.rules.running | table.rules.bridges)
    return table.run_length != 0 and not goes_on_freely


@inlined
def single_cards(table: Table, hand: Copies) -> CardSet:
    """Return the cards that make no run with another card of the hand. No wild card is one."""
    singles = 0
    for card in members(hand[0] & ~table.rules.wilds):
        its_copy = table.rules.follows[card] & hand[1] & table.rules.barrable & 1 << card
        singles |= int(not table.rules.linked[card] & hand[0] | its_copy) << card
    return singles


@inlined
def groups_held(me: Player, table: Table) -> int:
    """Count the groups of linked cards. A copy that cannot follow its card is one of its own."""
    groups = count_groups(table, me.hand)
    for card in members(me.doubles & ~table.rules.wilds):
        groups += not table.rules.follows[card] & table.rules.barrable & 1 << card
    return groups


@inlined
def has_drawn_on_the_top(table: Table, seat: Seat) -> bool:
    """Tell whether this player last drew while every card that fits now could have been laid."""
    could_lay = table.fits & ~table.passed_on[seat]
    return table.drawn_since_laying[seat] != 0 and not (could_lay or under_penalty(table))


@inlined
def next_is_stuck(table: Table) -> bool:
    return has_drawn_on_the_top(table, next_seat(table))


@inlined
def leads_to_an_attack(table: Table, hand: CardSet, card: Card) -> bool:
    """Tell whether a run from `card` can reach a penalty for the next player, or a demand."""
    rules = table.rules
    reached = 0 if (1 << card) & rules.wilds else reachable(table, hand, 1 << card)
    can_demand = reached & rules.demand_cards != 0 and hand & ~reached & rules.demandable != 0
    going_back = select(under_penalty(table), rules.hits_previous_stacked, rules.hits_previous)
    return can_demand or reached & rules.attacks & ~(going_back * (table.players_left > 2)) != 0
