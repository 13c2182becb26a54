"""Setting up a state: from a shuffle, or from a position that someone describes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from makao_sim.common.errors import InputError
from makao_sim.game.cards import (
    DECK_SIZE,
    FIRST_JOKER,
    JOKERS,
    Card,
    CardSet,
    card_name,
    card_names,
    parse_card,
    split_names,
)
from makao_sim.game.dealing import clear_table, deal, shuffle_deck
from makao_sim.game.effects import open_the_turn, start_the_demands_clock, update_opening
from makao_sim.game.rules.ruleset import Rules, check_player_count
from makao_sim.game.rules.tables import RuleTables
from makao_sim.game.state import NOBODY, Seat, Stack, State, new_state
from makao_sim.game.stock import stack_shuffled, stack_up
from makao_sim.native.bits import count
from makao_sim.native.records import new_record
from makao_sim.native.streams import Stream, branch, start_stream

CardNames = str | Sequence[str]


class Deck:
    """Hands out each card once."""

    def __init__(self, rules: RuleTables) -> None:
        self.unused = self._whole = int(rules.deck)
        self._transparent = int(rules.transparent)

    def take(self, named: CardNames) -> list[int]:
        return [self._take_one(name) for name in split_names(named)]

    def take_mask(self, named: CardNames) -> CardSet:
        return sum(1 << card for card in self.take(named))

    def take_top(self, named: str) -> Card:
        cards = self.take(named)
        if len(cards) != 1:
            raise InputError(f"Name one card as the card in force, not {named!r}.")
        if self._transparent >> cards[0] & 1:
            raise InputError(
                "A Joker is never the card in force. Name the card that lies under it."
            )
        return cards[0]

    def _take_one(self, name: str) -> Card:
        card = parse_card(name)
        if not self._whole >> card & 1:
            jokers = " and ".join(dict.fromkeys(card_names(self._whole & JOKERS)))
            hint = f" Write its Jokers as {jokers}." if jokers and card >= FIRST_JOKER else ""
            raise InputError(f"The deck of these rules has no {card_name(card)}.{hint}")
        if card == FIRST_JOKER and not self.unused >> card & 1:
            card += 1
        if not self.unused >> card & 1:
            raise InputError(
                f"{card_name(card)} is named more often than the deck holds it. "
                "Check the hand, the top card and the pile."
            )
        self.unused &= ~(1 << card)
        return card


@dataclass
class Position:
    """What all can see, with seat 0 to move. Each field is named as in `Table`."""

    top: Card
    hand_size: list[int]
    pile: CardSet = 0  # under the top card
    turns: int = 1
    attack: Card | None = None
    penalty_cards: int = 0
    penalty_turns: int = 0
    back_attacker: Seat = NOBODY
    demand: CardSet = 0
    demander: Seat = NOBODY
    barred: CardSet = 0
    sitting_out: dict[Seat, int] = field(default_factory=dict)
    passed_on: dict[Seat, CardSet] = field(default_factory=dict)


_AS_GIVEN = (
    *("turns", "penalty_cards", "penalty_turns", "back_attacker"),
    *("demand", "demander", "barred"),
)


def set_up(state: State, position: Position) -> None:
    """The one way to a position other than by dealing. It works out the fields that follow from the
    others, and leaves the hands and the order of the stock to the caller."""
    table = state.table
    clear_table(state, position.top)
    table.hand_size[: table.players] = position.hand_size
    for name in _AS_GIVEN:
        setattr(table, name, getattr(position, name))
    table.pile |= position.pile
    table.attack = position.top if position.attack is None else position.attack
    table.stock_size = count(table.rules.deck & ~table.pile) - sum(position.hand_size)
    for seat, turns in position.sitting_out.items():
        table.sitting_out[seat] = turns
    for seat, cards in position.passed_on.items():
        table.passed_on[seat] = cards
        table.drawn_since_pass[seat] = table.drawn_since_laying[seat] = 1
    if position.demand:
        start_the_demands_clock(table)
    update_opening(table)
    open_the_turn(table)


def _empty_state(rules: Rules, players: int, seed: int) -> tuple[State, Stream]:
    check_player_count(players)
    state, stream = new_state(rules, players), new_record(Stream)
    start_stream(stream, branch(seed, 0))
    start_stream(state.reshuffles, branch(seed, 1))
    for seat in range(players):
        start_stream(state.luck[seat], branch(seed, 2 + seat))
    return state, stream


def dealt_state(rules: Rules, players: int, seed: int) -> State:
    check_player_count(players, rules)
    state, stream = _empty_state(rules, players, seed)
    deck: Any = np.zeros(DECK_SIZE, np.int64)
    shuffle_deck(state.table, stream, deck)
    stack_up(stack := new_record(Stack), deck, DECK_SIZE)
    deal(state, stack)
    return state


def arranged_state(
    rules: Rules, hands: Sequence[CardNames], top: str, stock: CardNames, pile: CardNames, seed: int
) -> State:
    """Cards named nowhere lie shuffled under `stock`."""
    if isinstance(hands, str):
        raise InputError('Give one hand for each seat, as in ["7S 8S", "QD 2C"].')
    state, stream = _empty_state(rules, len(hands), seed)
    deck = Deck(state.table.rules)
    top_card = deck.take_top(top)
    for seat, hand in enumerate(hands):
        state.hands[seat] = deck.take_mask(hand)
        if not state.hands[seat]:
            raise InputError(f"Seat {seat} has no cards. Give each seat at least one.")
    sizes = [count(hand) for hand in state.hands[: len(hands)]]
    set_up(state, Position(top_card, sizes, deck.take_mask(pile)))

    on_top, size = deck.take(stock), deck.unused.bit_count()
    stack_shuffled(state, deck.unused, stream)
    for index, card in enumerate(reversed(on_top), size):
        state.stock.lowest[index + 1] = state.stock.lowest[index] | 1 << card
    return state
