"""This module shuffles and deals, draws from the stock, and refills the stock from the pile."""

from makao_sim.engine.cards import DECK_SIZE, JOKERS, MOST_CARDS, Card, CardSet
from makao_sim.engine.copies import Copies, minus, plus, size
from makao_sim.engine.effects import (
    open_the_turn,
    start_the_demands_clock,
    take_effect,
    update_opening,
)
from makao_sim.engine.knowledge import forget_everything, note_a_new_stock
from makao_sim.engine.state import (
    NOBODY,
    Seat,
    Stack,
    State,
    Table,
    dealt_each,
    hand_of,
    pile_of,
    set_hand,
    top_of_the_pile,
)
from makao_sim.jit.bits import unlikely
from makao_sim.jit.intrinsics import at_address, overwrite
from makao_sim.jit.kernels import inlined, kernel, noinline
from makao_sim.jit.masks import members
from makao_sim.jit.streams import Stream, below, shuffle

BLANK = DECK_SIZE  # This number takes the place of a card that is hidden.

_stack_at = at_address(Stack)


@inlined
def card_at(state: State, index: int) -> CardSet:
    """Return the set of the card at this index in the stock, from the bottom, or 0 if blank."""
    return 1 << state.stock.order[index] & state.table.rules.deck


@inlined
def restack(table: Table, stack: Stack, number: int) -> None:
    """Work out `stack.lowest` again, after a change to the order of its `number` cards."""
    so_far = stack.lowest[0] = 0
    for index in range(0 if table.rules.doubles else number):
        so_far |= 1 << stack.order[index]
        stack.lowest[index + 1] = so_far


def stack_up(table: Table, stack: Stack, top_first: list[Card]) -> None:
    """Fill a stack with these cards, of which the first will be drawn first."""
    stack.order[: len(top_first)] = top_first[::-1]
    restack(table, stack, len(top_first))


@kernel
def stack_shuffled(state: State, cards: Copies, stream: Stream) -> None:
    """Make these cards the stock, in a random order. It leaves `table.stock_size` alone."""
    stock, number = state.stock, 0
    for card in members(cards[0]):
        stock.order[number] = card
        number += 1
    for card in members(cards[1]):
        stock.order[number] = card
        number += 1
    shuffle(stream, stock.order, number)
    restack(state.table, stock, number)


@noinline
def _give_one_by_one(state: State, seat: Seat, left: int, number: int) -> None:
    """Do what `give_top_cards` does, card by card, as two decks need."""
    for index in range(left - number, left):
        set_hand(state, seat, plus(hand_of(state, seat), (card_at(state, index), 0)))


@inlined
def give_top_cards(state: State, seat: Seat, left: int, number: int) -> None:
    """Add the top `number` cards of a stock of `left` to a hand, and update no counts."""
    stock = state.stock
    if unlikely(state.table.rules.doubles):
        _give_one_by_one(state, seat, left, number)
    else:
        state.hands[seat] |= stock.lowest[left] ^ stock.lowest[left - number]


def stock_in_order(state: State, number: int) -> list[Card]:
    """Return the lowest `number` cards of the stock, the top one first.

    Cards that were just drawn still lie above the rest, so a larger `number` includes them.
    """
    return [*map(int, state.stock.order[:number])][::-1]


def drawn_between(before: State, after: State) -> list[Card]:
    """Return the cards drawn between two states, in order. It assumes one refill at most."""
    number = after.cards_drawn - before.cards_drawn
    if number == 0:
        return []  # Most moves draw nothing, and reading the stock from Python is slow.
    old = stock_in_order(before, before.table.stock_size)[:number]
    rest = number - len(old)
    return old + stock_in_order(after, after.table.stock_size + rest)[:rest]


@inlined
def nothing_to_draw(table: Table) -> bool:
    """Say whether the stock is empty, and the pile has only its top card."""
    return table.stock_size == 0 and size(pile_of(table)) == 1


@inlined
def _take_from_the_stock(state: State, seat: Seat, number: int) -> None:
    """Move so many cards, which the stock must have, to a hand, and update all the counts."""
    table = state.table
    give_top_cards(state, seat, table.stock_size, number)
    table.stock_size -= number
    state.cards_drawn += number
    table.hand_size[seat] += number
    table.drawn_since_pass[seat] += number
    table.drawn_since_laying[seat] += number


@kernel
def _empty_and_refill(state: State, seat: Seat, wanted: int) -> int:
    """Give a seat the whole stock, refill it from the pile, and return how many more to draw."""
    table = state.table
    wanted -= table.stock_size
    _take_from_the_stock(state, seat, table.stock_size)
    if not nothing_to_draw(table):
        kept = top_of_the_pile(table), 0
        table.stocked, table.stocked_doubles = refill = minus(pile_of(table), kept)
        if table.rules.keeps_track:
            note_a_new_stock(table, refill[0])
        table.pile, table.pile_doubles = kept
        if state.next_stock:
            overwrite(state.stock, _stack_at(state.next_stock))
        else:
            stack_shuffled(state, refill, state.reshuffles)
        table.stock_size = size(refill)
    return min(wanted, table.stock_size)


def refill_now(state: State) -> None:
    """Shuffle the pile into the stock before that is empty, as a real table may."""
    table, left = state.table, int(state.table.stock_size)
    if size(pile_of(table)) > 1:
        table.stock_size = 0
        _empty_and_refill(state, table.seat, 0)
        table.stock_size += left
        state.stock.order[:] = [BLANK] * MOST_CARDS
        if left:  # What is left of the old stock may be any card.
            table.stocked, table.stocked_doubles = table.rules.deck, table.rules.doubles
            table.known.next_drawn |= table.rules.deck


@inlined
def draw_cards(state: State, seat: Seat, wanted: int) -> None:
    """Make a seat draw so many cards. Those that even a refilled stock lacks are forgiven."""
    if unlikely(wanted > state.table.stock_size):
        wanted = _empty_and_refill(state, seat, wanted)
    _take_from_the_stock(state, seat, wanted)


@inlined
def _turn_up_an_allowed_card(table: Table, stream: Stream, deck: list[Card]) -> None:
    """Swap an allowed start card into the place that will be turned up.

    If all of those will be dealt to the players, any card but a Joker will do.
    """
    turned_up = table.rules.card_count - table.players * dealt_each(table) - 1
    allowed = table.rules.start_cards
    if (1 << deck[turned_up]) & allowed:
        return
    undealt = 0
    for index in range(turned_up):
        undealt |= 1 << deck[index]
    allowed = allowed if undealt & allowed else ~JOKERS
    while not (1 << deck[turned_up]) & allowed:
        other = below(stream, turned_up + 1)
        deck[turned_up], deck[other] = deck[other], deck[turned_up]


@kernel
def shuffle_deck(table: Table, stream: Stream, deck: Stack) -> None:
    """Put `deck` in an order to deal from."""
    for index in range(MOST_CARDS):
        deck.order[index] = table.rules.in_order[index]
    shuffle(stream, deck.order, table.rules.card_count)
    _turn_up_an_allowed_card(table, stream, deck.order)
    restack(table, deck, table.rules.card_count)


@inlined
def clear_counters(state: State) -> None:
    """Mark the game as not over, and set its counts of moves, calls, cheats and draws to 0."""
    state.over = state.unfinished = state.moves = 0
    state.missed_calls = state.cheats_caught = state.cards_drawn = 0


@inlined
def clear_table(state: State, top: Card) -> None:
    """Begin a game on `top` with seat 0 to move. Hands, their sizes and the stock stay."""
    table = state.table
    table.players_left = table.players
    table.direction = 1
    table.seat = 0
    table.turns = 1
    table.top = table.last_laid = table.attack = top
    table.pile, table.stocked = 1 << top, table.rules.deck
    table.pile_doubles, table.stocked_doubles = 0, table.rules.doubles
    table.joker_to_name = table.joker_on_top = 0
    table.run_length = table.has_drawn = table.barred = table.demand = table.demand_turns = 0
    table.penalty_cards = table.penalty_turns = table.must_follow = 0
    table.back_attacker = table.demander = table.drawer = NOBODY
    for seat in range(table.players):
        table.next_in[seat] = seat + 1 if seat + 1 < table.players else 0
        table.sitting_out[seat] = table.place[seat] = 0
        table.passed_on[seat] = table.drawn_since_pass[seat] = table.drawn_since_laying[seat] = 0
    for seat in range(table.players if table.rules.bluff_call_cards else 0):
        table.bluffs_caught[seat] = table.draws_cleared[seat] = 0
    update_opening(table)
    open_the_turn(table)
    clear_counters(state)
    forget_everything(table)


@kernel
def _let_the_start_card_act(table: Table) -> None:
    """Let the card turned up take effect. It names nothing, and any penalty hits seat 0."""
    take_effect(table, table.top)
    start_the_demands_clock(table)
    table.back_attacker = table.demander = NOBODY
    open_the_turn(table)


@noinline
def _note_a_stock_without_start_cards(state: State) -> None:
    """Note that the stock has no allowed start card, since another kind had to be turned up."""
    table, stocked = state.table, 0
    for index in range(table.stock_size):
        stocked |= card_at(state, index)
    if not stocked & table.rules.start_cards:
        note_a_new_stock(table, table.rules.deck & ~table.rules.start_cards)


@inlined
def deal(state: State, deck: Stack) -> None:
    """Begin a game, dealing from the top of a deck that `shuffle_deck` ordered."""
    table = state.table
    left = table.rules.card_count
    overwrite(state.stock, deck)
    for seat in range(table.players):
        state.hands[seat] = state.doubles[seat] = 0
        give_top_cards(state, seat, left, dealt_each(table))
        table.hand_size[seat] = dealt_each(table)
        left -= dealt_each(table)
    table.stock_size = left - 1
    clear_table(state, int(deck.order[left - 1]))
    if unlikely(table.rules.keeps_track) and not table.rules.start_cards >> table.top & 1:
        _note_a_stock_without_start_cards(state)
    if table.rules.start_card_acts:
        _let_the_start_card_act(table)
