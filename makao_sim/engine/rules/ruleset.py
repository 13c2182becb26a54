"""This module checks that settings can be played together, and by how many players."""

import itertools
from collections.abc import Iterator

from makao_sim.common.errors import FieldError, InputError
from makao_sim.common.words import counted
from makao_sim.engine.cards import JOKERS, any_of, cards
from makao_sim.engine.rules.settings import (
    CARD_TABLES,
    MAX_PLAYERS,
    MIN_PLAYERS,
    Remark,
    Settings,
)

_JOBS = {
    "draw_penalties": "make a player draw",
    "sit_out_penalties": "make a player sit out",
    "demand_cards": "demand a rank",
    "suit_cards": "change the suit",
    "reverse_cards": "reverse play",
    "again_cards": "give another turn",
    "cancel_cards": "cancel a draw",
}


def _deck_in_words(rules: Settings) -> str:
    return f"{'two decks' if rules.decks > 1 else 'a deck'} of {rules.deck}"


def _overlaps(rules: Settings) -> Iterator[Remark]:
    """Yield a remark on each card that has two effects, or two entries in one table."""
    deck, effects = rules.all_cards, rules.effects
    pairs = [*itertools.combinations(effects, 2)]
    pairs += [(key, "cancel_cards") for key in ("draw_penalties", "sit_out_penalties")]
    for first, second in pairs:
        if both := effects[first] & rules.among(getattr(rules, second)):
            card = f"The {any_of(both, deck)}"
            yield Remark(
                f"{card} is in both ${first} and ${second}, and a card has one such effect. Take "
                "it out of one.",
                f"{card} cannot both {_JOBS[first]} and {_JOBS[second]}. Take it out of one.",
                both,
            )
    for key in CARD_TABLES:
        for first, second in itertools.combinations(getattr(rules, key), 2):
            if both := rules.named(first) & rules.named(second):
                yield Remark(f"${key} gives the {any_of(both, deck)} two entries. Keep one.")


def _conflicts(rules: Settings) -> Iterator[Remark]:
    """Yield a remark on each reason why these settings cannot be played together."""
    yield from _overlaps(rules)
    demandable, demanders = cards(rules.demandable), rules.among(rules.demand_cards)
    if demandable & JOKERS:
        yield Remark(
            f"$demandable takes cards from 2 to A, not {rules.demandable!r}.",
            "A Joker cannot be demanded. Take it out.",
        )
    if demanders and not rules.among(rules.demandable):
        yield Remark(
            "$demandable has no rank of this deck. Name one, or empty $demand_cards.",
            "No card of your deck can be demanded. Choose one, or let no card demand.",
        )
    if both := demanders & demandable:
        card = f"The {any_of(both, rules.all_cards)}"
        yield Remark(
            f"{card} is in both $demand_cards and $demandable. Take it out of one.",
            f"{card} cannot both demand a rank and be demanded. Take it out of one.",
        )
    for key in ("hits_previous", "answers"):
        if harmless := rules.among(getattr(rules, key)) & ~rules.attacks:
            card = any_of(harmless, rules.all_cards)
            yield Remark(
                f"${key} names the {card}, which has no penalty. Give it one, or take it out of "
                f"${key}.",
                f"The {card} has no penalty. Give it one, or take it out here.",
                harmless,
            )
    if rules.runs == "none" and rules.follow_suit_card == "must" and rules.among(rules.suit_cards):
        yield Remark(
            "$follow_suit_card = must asks for a second card, which $runs = none forbids.",
            "You lay one card a turn, yet must lay a second after changing the suit. Change one.",
        )
    if rules.match_points and not rules.counts_points:
        yield Remark(
            "$match_points needs points to count. Give $card_points, or use $match_deals.",
            "You play to a number of points, but no card costs any. Say what the cards cost, or "
            "play a number of deals instead.",
        )
    if rules.match_points and (rules.match_end, rules.scoring) == ("knockout", "winner-collects"):
        yield Remark(
            "$match_end = knockout would send the leader away, since the winner collects the "
            "points. Change it, or $scoring.",
            "The winner collects the points, so the leader would have to leave. Change one.",
        )
    if not rules.plain:
        yield Remark("Every card is special. Leave at least one plain.")
    if not rules.can_seat(2):
        shortage = (
            f"With {_deck_in_words(rules)} there are too few cards to deal {rules.dealt_each(2)} "
            "each even to two players."
        )
        yield Remark(f"{shortage} Lower $hand_size.", f"{shortage} Deal fewer.")


class ConflictError(InputError):
    """The settings contradict each other. The message gives the first of `conflicts`."""

    conflicts: list[Remark]


class Rules(Settings, frozen=True, kw_only=True):
    """These settings have been checked, and can be played together."""

    def __post_init__(self) -> None:
        if conflicts := [*_conflicts(self)]:
            error = ConflictError(f"These rules cannot be played. {conflicts[0].with_keys()}")
            error.conflicts = conflicts
            raise error


def most_players(rules: Settings) -> int:
    """Return the most players for whom these rules have enough cards."""
    return max(filter(rules.can_seat, range(MIN_PLAYERS, MAX_PLAYERS + 1)))


def check_player_count(players: int, rules: Settings | None = None) -> None:
    """Raise `FieldError` unless so many can play Makao, and the `rules` have cards for them."""
    if not hasattr(players, "__index__") or not MIN_PLAYERS <= players <= MAX_PLAYERS:
        cause = f"Makao takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players!r}."
        raise FieldError("players", cause)
    if rules and not rules.can_seat(players):
        shortage = (
            f"There are too few cards for {players} players: with {_deck_in_words(rules)} and "
            f"{counted(rules.hand_size, 'card')} each, at most {most_players(rules)} can play and "
            "leave a stock."
        )
        in_words, as_typed = ("add a deck, ", "set decks = 2, ") if rules.decks == 1 else ("", "")
        cause = f"{shortage} Seat fewer, {in_words}or deal fewer."
        message = f"{shortage} Seat fewer, {as_typed}or lower hand_size."
        raise FieldError("players", cause, message=message)
