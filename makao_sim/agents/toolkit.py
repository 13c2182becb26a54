"""This module holds the functions that strategies are written with, built-in or users' own."""

from makao_sim.agents.contract import Player
from makao_sim.engine import hand_runs
from makao_sim.engine.cards import DECK_SIZE, FIRST_JOKER, SUIT_COUNT, Card, CardSet
from makao_sim.engine.copies import Copies, size, within
from makao_sim.engine.legal import is_open
from makao_sim.engine.moves import (
    FIRST_ACTION,
    FIRST_CHEAT,
    FIRST_DEMAND,
    FIRST_SHORT_TAKE,
    FIRST_SUIT,
    MAY_CALL,
    MAY_NAME,
    MAY_NAME_A_SUIT,
    MAY_PASS,
    ActionSet,
    Move,
)
from makao_sim.engine.state import Seat, Table, same_rank, same_suit, unseen_by
from makao_sim.jit.bits import count, lowest, nth, select, unlikely
from makao_sim.jit.kernels import inlined, kernel
from makao_sim.jit.masks import members
from makao_sim.jit.streams import below, happens


@inlined
def own_hand(me: Player) -> Copies:
    """Return the player's cards, and those of them that it holds twice."""
    return me.hand, me.doubles


@inlined
def held(me: Player, cards: CardSet) -> int:
    """Return how many of these cards the player holds, with each copy counted."""
    return size(within(own_hand(me), cards))


@kernel
def uniform(me: Player, cards: CardSet, actions: ActionSet) -> Move:
    """Return one of these cards or actions at random, each as likely as the next."""
    card_count = count(cards)
    index = below(me.stream, card_count + count(actions))
    return (
        nth(cards, index) if index < card_count else FIRST_ACTION + nth(actions, index - card_count)
    )


@inlined
def pick(me: Player, wanted: CardSet) -> Move:
    """Return a random playable card from `wanted`; or else any card, demand or suit, or a pass."""
    preferred, naming = me.playable & wanted, me.actions & MAY_NAME
    cards = select(preferred, preferred, me.playable)
    if unlikely(not cards or (naming and not preferred)):
        return uniform(me, cards, naming if naming else me.actions & ~MAY_CALL)
    return nth(cards, below(me.stream, count(cards)))


@inlined
def pass_move(me: Player) -> Move:
    """Return the move that draws, takes or stops, whichever is legal, or else a random move."""
    passes = me.actions & MAY_PASS
    return FIRST_ACTION + lowest(passes) if passes else pick(me, 0)


@inlined
def demand(card: Card) -> Move:
    """Return the move that demands this card's rank."""
    return FIRST_DEMAND + card // SUIT_COUNT


@inlined
def name_suit(card: Card) -> Move:
    """Return the move that names this card's suit."""
    return FIRST_SUIT + card % SUIT_COUNT


@inlined
def cheat(card: Card) -> Move:
    """Return the move that lays one of `me.cheats`, although it does not fit."""
    if not 0 <= card < DECK_SIZE:
        raise ValueError("cheat takes one card, such as those that members() gives")
    return FIRST_CHEAT + card


@inlined
def take_only(cards: int) -> Move:
    """Return the move that cheats by taking only this many of the `me.owed` cards."""
    if cards < 0:
        raise ValueError("take_only takes a number of cards from 0")
    return FIRST_SHORT_TAKE + cards


@inlined
def is_legal(me: Player, move: Move) -> bool:
    """Tell whether the player may make this move now, cheats included."""
    return is_open(move, me.playable, me.actions, me.cheats, me.owed)


@kernel
def commonest_to_name(me: Player) -> ActionSet:
    """Return the legal demands or namings of the ranks or suits that the player holds most of."""
    most = leaders = 0
    for card in members(me.hand):
        names_a_suit = me.actions & MAY_NAME_A_SUIT
        move = name_suit(card) if names_a_suit else demand(card)
        alike = held(me, same_suit(card) if names_a_suit else same_rank(card))
        if alike >= most and card < FIRST_JOKER and is_legal(me, move):
            leaders = (leaders if alike == most else 0) | 1 << (move - FIRST_ACTION)
            most = alike
    return leaders


@kernel
def best_of(me: Player, cards: CardSet) -> Move:
    """Do as `best` does, but choose only among these playable cards."""
    if not cards:
        names = commonest_to_name(me)
        return uniform(me, 0, names) if names else pass_move(me)
    leaders = 0
    highest = me.scores[lowest(cards)]
    for card in members(cards):
        score = me.scores[card]
        leaders = select(score > highest, 0, leaders) | select(score >= highest, 1 << card, 0)
        highest = score if score > highest else highest
    return pick(me, leaders)


@inlined
def best(me: Player) -> Move:
    """Return the playable card with the highest `me.scores[card]`, with ties broken at random.

    With no card to lay, name the rank or suit that the player holds most of, or else pass.
    """
    return best_of(me, me.playable)


@inlined
def chance(me: Player, probability: float) -> bool:
    """Return True with this probability, from the seat's own seeded stream."""
    if not 0 <= probability <= 1:
        raise ValueError("chance takes a probability from 0 to 1")
    return happens(me.stream, probability)


@inlined
def next_seat(table: Table) -> Seat:
    """Return the next seat still in the game, in the direction of play."""
    return table.next_in[table.seat]


@inlined
def unseen(me: Player, table: Table) -> CardSet:
    """Return the cards of which a copy is in another hand or in the stock."""
    return unseen_by(table, own_hand(me))[0]


@inlined
def longest_run(me: Player, table: Table, card: Card) -> tuple[int, Card]:
    """Return the length and last card of the longest run that `me` could lay from `card`."""
    if not 0 <= card < DECK_SIZE:
        raise ValueError("longest_run takes one card, such as those that members() gives")
    return hand_runs.longest_run(table, own_hand(me), card)


@inlined
def goes_out_from(me: Player, table: Table, cards: CardSet) -> bool:
    """Tell whether `me` can lay the whole hand in this turn, beginning with one of `cards`."""
    return hand_runs.can_go_out(table, own_hand(me), cards)


@inlined
def can_go_out(me: Player, table: Table) -> bool:
    """Tell whether `me` can lay the whole hand in this turn."""
    return goes_out_from(me, table, table.fits)


@kernel
def ways_out(me: Player, table: Table, cards: CardSet) -> CardSet:
    """Return those of `cards` from which `me` can lay the whole hand in this turn."""
    ways = 0
    if table.joker_to_name and me.hand and not me.hand & table.rules.stand_ins:
        cards = hand_runs.followed_by(table, cards, me.hand)  # Most names lead nowhere.
    for card in members(cards):
        ways |= goes_out_from(me, table, 1 << card) << card
    return ways
