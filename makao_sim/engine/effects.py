"""This module applies a card's effect to the table, and works out what may be laid there."""

from makao_sim.engine.cards import Card, CardSet
from makao_sim.engine.rules.compiled import COST_A_CARD, NEXT_PLAYER, UNTIL_OWN, RuleTables
from makao_sim.engine.state import NOBODY, Table, same_rank, same_suit, under_penalty, update_order
from makao_sim.jit.bits import select, unlikely
from makao_sim.jit.kernels import inlined, kernel


@inlined
def _opening_cards(table: Table) -> CardSet:
    """Return the cards of the deck that may open a turn."""
    rules = table.rules
    cards = select(table.barred, rules.opens_unless_barred & ~table.barred, rules.opens[table.top])
    cards = select(table.demand, table.demand | rules.demand_cards, cards)
    return select(under_penalty(table), rules.answers[table.attack], cards)


@inlined
def update_opening(table: Table) -> None:
    """Work out `table.opening` again, as is needed when what is in force or pending changes."""
    table.opening = _opening_cards(table)


@inlined
def allowed_with(rules: RuleTables, cards: CardSet, held: int) -> CardSet:
    """Return those of `cards` that a player who holds so many may lay.

    That leaves out any that cannot be a last card, and adds Jokers that could stand for the rest.
    """
    cards &= select(held == 1, rules.last_cards, rules.deck) & ~rules.stand_ins
    return select(cards, cards | rules.stand_ins, 0)


@inlined
def allowed_now(table: Table, cards: CardSet) -> CardSet:
    """Return those of `cards` that the player to move may lay, as `allowed_with` does."""
    if unlikely(table.rules.checks_what_fits):
        return allowed_with(table.rules, cards, table.hand_size[table.seat])
    return cards


@inlined
def open_the_turn(table: Table) -> None:
    """Set `table.fits` to the cards with which the player to move may open a turn."""
    table.fits = allowed_now(table, table.opening)


@inlined
def laid_so_far(table: Table) -> int:
    """Return the number of cards laid in this turn, less a Joker that is yet to name its card."""
    return table.run_length - (table.joker_to_name != 0)


@inlined
def barred_by_a_bar_card(table: Table) -> CardSet:
    """Return the cards that would be barred if a card that bars a suit were laid now."""
    is_settled = table.barred | laid_so_far(table)
    return select(is_settled, table.barred, same_suit(table.top) & table.rules.barrable)


@inlined
def _change_the_penalty(table: Table, card: Card) -> None:
    """Let a card add to the pending penalty, send it back or cancel it."""
    rules, mask = table.rules, 1 << card
    going_back = select(under_penalty(table), rules.hits_previous_stacked, rules.hits_previous)
    attacker = select(mask & going_back, table.seat, NOBODY)
    table.back_attacker = select(mask & rules.attacks, attacker, table.back_attacker)
    table.attack = select(mask & rules.attacks, card, table.attack)
    table.penalty_cards += rules.penalty_cards[card]
    table.penalty_turns += select(table.only_passes_on, 0, rules.penalty_turns[card])
    if mask & rules.cancel_cards:
        table.penalty_cards = table.penalty_turns = 0


@inlined
def makes_a_pair(table: Table, card: Card) -> bool:
    """Say whether laying this card would make the run just two cards of one rank."""
    return laid_so_far(table) == 1 and (1 << card) & same_rank(table.last_laid) != 0


@inlined
def owes_for_a_pair(table: Table) -> bool:
    """Say whether ending the turn now costs a card, since the run is just a pair."""
    return table.rules.pairs == COST_A_CARD and table.run_length != 0 and table.is_pair != 0


@kernel
def _prepare_by_house_rules(table: Table, card: Card) -> None:
    """Apply the house rules on pairs, answers and own demands, before a card takes effect."""
    rules, mask = table.rules, 1 << card
    table.is_pair = makes_a_pair(table, card)
    if not table.run_length:
        if not mask & rules.attacks:  # If it is an answer, it wipes the penalty out.
            table.penalty_cards = table.penalty_turns = 0
        table.only_passes_on = table.penalty_turns != 0 and not rules.sit_outs_grow
    if rules.demand_lasts == UNTIL_OWN:
        if mask & rules.demand_cards:
            table.demander = table.seat
        elif mask & table.demand and table.demander in (table.seat, NOBODY):
            table.demand = 0


@inlined
def _take_any_effect(table: Table, card: Card) -> None:
    """Apply a card's effect on the slow path, which is right for any card and any rules."""
    rules, mask = table.rules, 1 << card
    if unlikely(rules.checks_each_card):
        _prepare_by_house_rules(table, card)
    _change_the_penalty(table, card)
    table.demand = select(mask & rules.ends_demand, rules.demands[card], table.demand)
    standing = select(mask & rules.transparent & ~rules.suit_cards, table.barred, 0)
    table.barred = select(mask & rules.bar_cards, barred_by_a_bar_card(table), standing)
    table.top = select(mask & rules.transparent, table.top, card)
    update_opening(table)
    if mask & rules.reverse_cards:
        table.direction = -table.direction
        if table.players > 2:
            update_order(table)


@inlined
def _is_unusual_now(table: Table, card: Card) -> int:
    """Return nonzero if a card needs the slow path: it is unusual, or a penalty was sent back.

    Both are one number, so that one jump tests them.
    """
    is_sent_back = table.back_attacker - NOBODY
    return (1 << card) & table.rules.unusual | is_sent_back


@inlined
def take_effect(table: Table, card: Card) -> None:
    """Apply a card's effect to the table. That of most cards is simply looked up."""
    rules = table.rules
    if unlikely(_is_unusual_now(table, card)):
        _take_any_effect(table, card)
        return
    table.top = table.attack = card
    table.penalty_cards += rules.penalty_cards[card]
    table.penalty_turns += rules.penalty_turns[card]
    table.barred, table.demand = 0, rules.demands[card]
    table.opening = rules.opening_after[card]


@inlined
def start_the_demands_clock(table: Table) -> None:
    """Set the number of turns for which a new demand stands, where demands lapse."""
    table.demand_turns = 1 if table.rules.demand_lasts == NEXT_PLAYER else table.players_left
