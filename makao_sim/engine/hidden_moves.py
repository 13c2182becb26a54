"""This module makes a move in a game of which only one hand is known.

The engine needs the mover's cards and the stock. So for one move it is lent a witness: cards with
which the move does what everybody saw. The table comes out the same for every witness, since it
holds only what is public. Afterwards the hidden cards are blank again.
"""

from collections.abc import Sequence
from typing import NamedTuple

from makao_sim.engine.cards import (
    DECK_SIZE,
    JOKER_NAME,
    JOKERS,
    LIKE_JOKERS,
    MOST_CARDS,
    Card,
    card_name,
    each_copy,
)
from makao_sim.engine.copies import copies_of, minus, plus, within
from makao_sim.engine.dealing import BLANK, stack_up
from makao_sim.engine.moves import NAMED_MOVES, NamedMove
from makao_sim.engine.position import Deck
from makao_sim.engine.state import (
    Seat,
    Stack,
    State,
    hand_of,
    names_held,
    pile_of,
    set_hand,
    unseen_by,
)
from makao_sim.engine.transitions import open_moves, state_after
from makao_sim.jit.intrinsics import address_of_record
from makao_sim.jit.records import copy_record, new_record

_NUMBERS = {move: number for number, move in NAMED_MOVES.items()}
_MOST_BLANKS = 2  # The rules ask only whether a hand has no other card, one, or more.


def hold(state: State, seat: Seat, names: Sequence[str]) -> None:
    """Give a seat these cards, and number the like Jokers: first its own, then the pile's.

    Nobody can tell those Jokers apart. So positions that look the same become the same.
    """
    table, deck = state.table, Deck(state.table.rules)
    set_hand(state, seat, copies_of(deck.take([*names])))
    lying = within(pile_of(table), LIKE_JOKERS)
    if jokers := deck.take([JOKER_NAME] * len(each_copy(*lying))):
        table.pile, table.pile_doubles = plus(minus(pile_of(table), lying), copies_of(jokers))
    first = jokers[0] if jokers else (LIKE_JOKERS & -LIKE_JOKERS).bit_length() - 1
    for name in ("top", "last_laid", "attack"):
        if LIKE_JOKERS >> getattr(table, name) & 1:
            setattr(table, name, first)
    for name in ("joker_on_top", "joker_to_name"):
        if LIKE_JOKERS & getattr(table, name):
            setattr(table, name, 1 << first)
    both = LIKE_JOKERS & table.rules.deck
    table.fits |= both if table.fits & both else 0
    table.passed_on[:] = [each | both if each & both else each for each in table.passed_on]
    if table.stocked & both:
        table.stocked |= both
        table.stocked_doubles |= LIKE_JOKERS & table.rules.doubles
    table.known.kept &= ~LIKE_JOKERS
    table.known.kept_doubles &= ~LIKE_JOKERS


def unseen_cards(state: State, seat: Seat) -> list[Card]:
    """List the cards that are neither in this seat's hand nor on the pile."""
    return each_copy(*unseen_by(state.table, hand_of(state, seat)))


def lent(state: State, cards: Sequence[Card]) -> State:
    """Return a game in which the mover holds these cards, and blanks for the rest of the hand."""
    game, table = copy_record(state), state.table
    blank = each_copy(JOKERS & ~int(table.rules.deck))[0]  # No deck has every kind of Joker.
    blanks = min(table.hand_size[table.seat] - len(cards), _MOST_BLANKS)
    set_hand(game, table.seat, copies_of([*cards, *[blank] * blanks]))
    return game


class HiddenMove(NamedTuple):
    """A hidden move is a legal move with its witness, as the player in `seat` follows it."""

    seat: Seat
    before: State  # Another player who is to move has been lent cards in it.
    move: NamedMove
    calls: bool = True
    is_caught: bool = False  # It tells how a cheat, or the call of a bluff, turned out.
    coming: tuple[Card, ...] = ()  # These are the next cards of the stock.
    got: tuple[
        str, ...
    ] = ()  # These are the cards that it gave to `seat`, as far as they are told.

    def made(self) -> State:
        """Return the game after the move, with nothing in it but what `seat` knows."""
        start, seat, move = copy_record(self.before), self.seat, self.move
        table, refill = start.table, new_record(Stack)
        held, is_own = names_held(start, seat), table.seat == seat
        coming = [*(Deck(table.rules).take([*self.got]) if is_own else self.coming)]
        coming += [BLANK] * 2 * MOST_CARDS
        on_the_pile = len(each_copy(*pile_of(table)))
        lays = (move.kind == "lay" and not table.joker_to_name) or (
            move.kind == "cheat" and not self.is_caught
        )
        stack_up(table, start.stock, coming[: table.stock_size])
        stack_up(table, refill, coming[table.stock_size :][: on_the_pile + lays - 1])
        start.next_stock, table.rules.notice_chance = address_of_record(refill), self.is_caught
        if move.kind == "call-bluff" and table.drawer != seat:
            start.drawer_bluffed = self.is_caught
        after = state_after(start, _number_of(move, start), self.calls)
        after.next_stock, after.table.rules.notice_chance = 0, self.before.table.rules.notice_chance
        after.hands[:], after.doubles[:] = [0] * len(after.hands), [0] * len(after.hands)
        after.stock.order[:], after.stock.lowest[:] = [BLANK] * MOST_CARDS, [0] * (DECK_SIZE + 1)
        if is_own and lays:
            held.remove(move.what)
        hold(after, seat, [*held, *self.got])
        return after


def _number_of(move: NamedMove, state: State) -> int:
    """Return a move's number for the kernels. A pass need not be legal with the cards lent."""
    return open_moves(state).get(move, _NUMBERS[move])


def named_among(cards: Sequence[Card], names: Sequence[str]) -> list[Card]:
    """Pick the cards with these names, and leave out any name that is not among them."""
    left, picked = [*cards], []
    for name in names:
        if (card := next((each for each in left if card_name(each) == name), None)) is not None:
            left.remove(card)
            picked.append(card)
    return picked
