"""Groups of cards, as a setting spells them and as a sentence says them."""

import re

from makao_sim.common.words import listed
from makao_sim.game.cards import (
    ALL_CARDS,
    BLACK_JOKER,
    DECK_SIZE,
    JOKER_NAME,
    RANKS,
    RED_JOKER,
    SUIT_COUNT,
    CardSet,
    card_names,
    cards,
    rank_mask,
    split_names,
)

_WORDS = {
    **{"J": "Jack", "Q": "Queen", "K": "King", "A": "Ace", JOKER_NAME: "Joker"},
    **{BLACK_JOKER: "black Joker", RED_JOKER: "red Joker"},
}
_SHORT = {word.lower() + end: name for name, word in _WORDS.items() for end in ("", "s")}
_SPAN = re.compile(r"(?i)\b(10|[2-9JQKA])(?: ?[-\u2013] ?| to )(10|[2-9JQKA])\b")


def _spanned(span: re.Match[str]) -> str:
    first, last = sorted(RANKS.index(rank.upper()) for rank in span.groups())
    return " ".join(RANKS[first : last + 1])


def parse_group(typed: str) -> CardSet:
    """As `cards` reads it, or with words such as Jack, Aces and none, and spans such as 5-10."""
    words = split_names(_SPAN.sub(_spanned, typed), suits_stand_alone=True)
    return cards(" ".join(_SHORT.get(w.lower(), w) for w in words if w.lower() != "none"))


def by_rank(group: CardSet) -> list[int]:
    """Its cards of each rank that it has."""
    parts = (int(group) & rank_mask(card) for card in range(0, DECK_SIZE, SUIT_COUNT))
    return [part for part in parts if part]


def _names(group: CardSet, deck: CardSet) -> list[str]:
    names = []
    for part in by_rank(group & deck):
        card = part.bit_length() - 1
        is_whole = part == rank_mask(card) & deck
        names += (
            [(*RANKS, JOKER_NAME)[card // SUIT_COUNT]] if is_whole else sorted(card_names(part))
        )
    return names


def spelt(group: CardSet) -> str:
    """The one way to write it."""
    return " ".join(_names(group, ALL_CARDS))


def any_of(group: CardSet, deck: CardSet) -> str:
    """As in "Ace or Joker"."""
    return listed([_WORDS.get(name, name) for name in _names(group, deck)], "or")


def one_of(group: CardSet, deck: CardSet) -> str:
    """As in "an Ace", or "a 2 or 3"."""
    words = any_of(group, deck)
    return f"{'an' if words[0] in 'A8' else 'a'} {words}"


def all_of(group: CardSet, deck: CardSet) -> str:
    """As in "Aces and Jokers"."""
    plural = (*RANKS, JOKER_NAME)
    return listed(
        [_WORDS.get(name, name) + ("s" if name in plural else "") for name in _names(group, deck)]
    )
