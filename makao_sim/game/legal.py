"""Which moves are legal, and which cheats are possible."""

from makao_sim.game.cards import DECK_SIZE, FIRST_JOKER, SUIT_COUNT, CardSet
from makao_sim.game.effects import allowed_now, makes_a_pair, owes_for_a_pair
from makao_sim.game.moves import (
    FIRST_ACTION,
    FIRST_CHEAT,
    FIRST_SHORT_TAKE,
    MAY_DEMAND_LOWEST,
    MAY_DRAW,
    MAY_NAME_A_SUIT,
    MAY_STOP,
    MAY_TAKE,
    ActionSet,
    Move,
)
from makao_sim.game.rules.tables import FORBIDDEN
from makao_sim.game.runs import followers
from makao_sim.game.state import State, Table, under_penalty
from makao_sim.game.stock import nothing_to_draw
from makao_sim.native.bits import count, select, unlikely
from makao_sim.native.jit import inlined, kernel
from makao_sim.native.masks import members

_FIRST_JOKER_MASK = 1 << FIRST_JOKER


@inlined
def _one_joker_at_most(cards: CardSet) -> CardSet:
    """Two Jokers that are alike are one move."""
    return cards & ~((cards & _FIRST_JOKER_MASK) << 1)


@inlined
def _demands(demandable: CardSet) -> ActionSet:
    actions = 0
    for card in members(demandable):
        actions |= MAY_DEMAND_LOWEST << (card // SUIT_COUNT)
    return actions


@inlined
def _last_card_names(table: Table) -> bool:
    """Whether a player with no card left names a rank or suit. None is named as the game ends."""
    others_play_on = table.players_left > 2 and not table.rules.end_at_first_out
    names = (1 << table.last_laid) & table.rules.names_as_the_last != 0
    return (names and others_play_on) or owes_for_a_pair(table)


@inlined
def _ways_to_end_a_run(table: Table, hand: CardSet, playable: CardSet) -> ActionSet:
    rules, last = table.rules, 1 << table.last_laid
    if not last & rules.not_just_stopped or (unlikely(not hand) and not _last_card_names(table)):
        return MAY_STOP
    if last & rules.demand_cards:
        demands = _demands(hand & rules.demandable | rules.demandable_unheld)
        return demands if demands and rules.must_demand else demands | MAY_STOP
    if last & rules.must_be_followed and playable & ~rules.suit_cards:
        return 0
    return MAY_NAME_A_SUIT if last & rules.naming_cards else MAY_STOP


@kernel
def _moves_that_leave_no_pair(
    table: Table, hand: CardSet, playable: CardSet
) -> tuple[CardSet, ActionSet]:
    """A second card of a rank needs a third to follow it, which must then be laid."""
    for card in members(playable):
        rest = hand & ~(1 << card)
        thirds = rest & table.rules.last_cards if count(rest) == 1 else rest
        if makes_a_pair(table, card) and not thirds & followers(table, card):
            playable &= ~(1 << card)
    return playable, 0 if table.is_pair and playable else _ways_to_end_a_run(table, hand, playable)


@inlined
def legal_moves(state: State) -> tuple[CardSet, ActionSet]:
    """The masks of the cards and of the actions open to the player to move."""
    table = state.table
    hand = state.hands[table.seat]
    playable = _one_joker_at_most(hand) & table.fits
    if table.run_length:
        if unlikely(table.rules.pairs == FORBIDDEN):
            return _moves_that_leave_no_pair(table, hand, playable)
        return playable, _ways_to_end_a_run(table, hand, playable)
    passing = select(under_penalty(table), MAY_TAKE, MAY_DRAW)
    if unlikely(table.rules.must_lay | table.has_drawn) or unlikely(not table.stock_size):
        passing = MAY_STOP if table.has_drawn else passing
        if playable and (table.rules.must_lay or (nothing_to_draw(table) and passing == MAY_DRAW)):
            passing = 0
    return playable, passing


@inlined
def possible_cheats(state: State) -> tuple[CardSet, int]:
    """The cards that could be laid although they do not fit, and the cards owed that could be
    taken short."""
    table = state.table
    if not table.rules.cheating or table.run_length or table.has_drawn:
        return 0, 0
    if under_penalty(table):
        return 0, min(table.penalty_cards, DECK_SIZE)
    return _one_joker_at_most(allowed_now(table, state.hands[table.seat] & ~table.fits)), 0


@inlined
def is_among(move: Move, playable: CardSet, actions: ActionSet) -> bool:
    if move < 0 or move >= FIRST_CHEAT:
        return False
    mask = select(move < FIRST_ACTION, playable, actions)
    return (mask >> (move % FIRST_ACTION)) & 1 != 0


@inlined
def is_open(move: Move, playable: CardSet, actions: ActionSet, cheats: CardSet, owed: int) -> bool:
    """The same, with the possible cheats."""
    if move < FIRST_CHEAT:
        return is_among(move, playable, actions)
    if move < FIRST_SHORT_TAKE:
        return (cheats >> (move - FIRST_CHEAT)) & 1 != 0
    return move - FIRST_SHORT_TAKE < owed
