"""The settings that make up a rule set. Their defaults are the default rules."""

import functools
from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec
import msgspec.inspect
from msgspec import Meta

from makao_sim.game.cards import BLACK_JOKER, FIRST_JOKER, JOKERS, RED_JOKER, CardSet, cards

MIN_PLAYERS = 2
MAX_PLAYERS = 10
DEFAULT_PRESET = "bulgarian"
MAX_NAME = 60
MAX_PENALTY = 20
MAX_POINTS = 1000

GROUP = {"group": True}  # Marks a text that names cards, as `cards` reads them.
Penalties = dict[str, Annotated[int, Meta(ge=1, le=MAX_PENALTY)]]
Points = dict[str, Annotated[int, Meta(ge=1, le=MAX_POINTS)]]


def _about(words: str, low: int | None = None, high: int | None = None) -> Meta:
    return Meta(description=words, ge=low, le=high)


def _group(words: str) -> Meta:
    return Meta(description=words, extra=GROUP)


class Settings(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """A setting that is added later must default to the old behaviour, so that stored rules keep
    their meaning. Stored commands list settings in this order, and `topics.py` groups them."""

    preset: str = DEFAULT_PRESET  # that it started from
    name: Annotated[str, Meta(max_length=MAX_NAME)] = DEFAULT_PRESET

    deck: Annotated[
        Literal[52, 36, 32], _about("Cards, Jokers aside: from the 2s, 6s or 7s up")
    ] = 52
    jokers: Annotated[int, _about("Jokers in the deck", 0, 2)] = 2
    hand_size: Annotated[int, _about("Cards dealt to each player", 1, 25)] = 5
    duel_extra_cards: Annotated[int, _about("Further cards dealt when just two play", 0, 10)] = 0
    start_card: Annotated[
        Literal["no-effect", "plain", "takes-effect"],
        _about("A special card turned up does nothing, is replaced, or acts on the first player"),
    ] = "no-effect"

    must_lay: Annotated[bool, _about("Whoever can lay may neither draw nor take")] = False
    after_drawing: Annotated[
        Literal["turn-ends", "may-lay", "until-able", "turn-goes-on"],
        _about("Whether a card may be laid after drawing, and whether one draws on"),
    ] = "turn-ends"
    runs: Annotated[
        Literal["adjacent", "same-rank", "same-suit", "none"],
        _about(
            "What follows a plain card in a turn; adjacent is its rank or its neighbour in suit"
        ),
    ] = "adjacent"
    after_special: Annotated[
        Literal["same-kind", "run", "nothing"],
        _about("What follows a special card in a turn; with run, the same as after a plain one"),
    ] = "same-kind"
    pairs: Annotated[
        Literal["free", "forbidden", "cost-a-card"], _about("A turn of just two cards of one rank")
    ] = "free"
    wild_cards: Annotated[str, _group("Cards that go on any card, as Jokers always do")] = "A"
    free_cards: Annotated[str, _group("Cards on which any card goes")] = ""
    reverse_cards: Annotated[str, _group("Cards that reverse the direction of play")] = "JK"
    duel_reverse: Annotated[
        Literal["opponent", "again"], _about("Who moves after one of those, with two players left")
    ] = "opponent"
    again_cards: Annotated[str, _group("Cards that give their player another turn")] = ""

    draw_penalties: Annotated[Penalties, _about("Cards to draw that each card adds")] = (
        msgspec.field(default_factory=lambda: {"2": 2, "3": 3, "KH KS": 5})
    )
    sit_out_penalties: Annotated[Penalties, _about("Turns to sit out that each card adds")] = (
        msgspec.field(default_factory=lambda: {"4": 1})
    )
    stacking: Annotated[
        Literal["same-kind", "matching", "any", "none"],
        _about("Which drawing card passes cards to draw on; matching adds its suit and Jokers"),
    ] = "same-kind"
    stack_sit_outs: Annotated[
        bool, _about("Turns to sit out can be passed on with the same kind")
    ] = True
    sit_outs_grow: Annotated[bool, _about("An answer adds to the turns to sit out")] = True
    cancel_cards: Annotated[str, _group("Cards that answer cards to draw, and wipe them out")] = ""
    answers: Annotated[
        dict[str, str], _about("Penalty cards, each with the only cards that answer it")
    ] = msgspec.field(default_factory=dict)
    after_taking: Annotated[
        Literal["turn-ends", "may-lay"], _about("Whether one who has taken cards may then lay")
    ] = "turn-ends"
    hits_previous: Annotated[str, _group("Penalty cards that hit the previous player")] = "KS"
    back_when_stacked: Annotated[bool, _about("On a pending penalty too, those send it back")] = (
        False
    )
    while_sitting_out: Annotated[
        Literal["takes", "may-answer", "passed-by"],
        _about("How a player who is sitting out meets a penalty"),
    ] = "takes"

    demand_cards: Annotated[str, _group("Cards that demand a rank")] = "J"
    demandable: Annotated[str, _group("The cards that can be demanded, by their rank")] = (
        "5 6 7 8 9 10 Q"
    )
    must_demand: Annotated[bool, _about("Their player must name a rank, if able")] = True
    demand_any_rank: Annotated[bool, _about("A rank that is not held may be demanded")] = False
    open_demand: Annotated[
        bool, _about("With no rank named, any that can be demanded must follow")
    ] = True
    demand_lasts: Annotated[
        Literal["until-met", "next-player", "one-round", "until-own"],
        _about("How long a demand stands; until-own is until its maker meets it"),
    ] = "until-met"
    drawing_on_demand: Annotated[
        Literal["as-usual", "turn-ends"], _about("What follows when one draws under a demand")
    ] = "as-usual"

    suit_cards: Annotated[str, _group("Cards that change the suit")] = "A"
    suit_effect: Annotated[
        Literal["bar", "name"], _about("A suit card bars the suit in force, or names the next")
    ] = "bar"
    follow_suit_card: Annotated[
        Literal["may", "must", "never"],
        _about("Whether one goes on from a suit card, when able"),
    ] = "may"
    wilds_on_named_suit: Annotated[
        bool, _about("A wild card or a suit card goes on a suit that was named")
    ] = True

    missed_call_cards: Annotated[
        int, _about("Cards drawn for a missed call; 0 for no call", 0, MAX_PENALTY)
    ] = 1
    call_at: Annotated[
        Literal["turn-end", "next-to-last-card"],
        _about("The call is due when a turn leaves one card, or as soon as a card does"),
    ] = "turn-end"
    missed_last_call_cards: Annotated[
        int, _about("Cards drawn for going out without a call; 0 for no such call", 0, MAX_PENALTY)
    ] = 0
    finish_on_special: Annotated[bool, _about("A special card may be the last")] = True
    last_card_effect: Annotated[
        bool, _about("A penalty, demand or suit left by a player who goes out stands")
    ] = True
    last_card_names: Annotated[
        bool, _about("A player who goes out still names a suit or rank for the others")
    ] = False
    end_at_first_out: Annotated[bool, _about("The game ends with the first player out")] = False
    turn_limit: Annotated[int, _about("Turns after which a game is unfinished", 1, 10_000)] = 1000
    card_points: Annotated[
        Points, _about("What each card left in a hand costs when the first player goes out")
    ] = msgspec.field(default_factory=dict)

    cheating: Annotated[bool, _about("Players may lay a misfit, or take too few cards")] = False
    notice_chance: Annotated[
        float, _about("The chance that each opponent notices a cheat", 0, 1)
    ] = 0.3
    caught_cards: Annotated[int, _about("Cards drawn when caught", 0, MAX_PENALTY)] = 2

    @functools.cached_property
    def all_cards(self) -> CardSet:
        """The Jokers are black and red where a setting names one of those."""
        coloured = cards(f"{BLACK_JOKER} {RED_JOKER}")
        groups = [getattr(self, key) for key in GROUP_SETTINGS]
        groups += [group for key in TABLE_SETTINGS for group in getattr(self, key)]
        named = map(cards, [*groups, *self.answers.values()])
        told_apart = any(0 != group & JOKERS != JOKERS for group in named)
        pair = coloured if told_apart else JOKERS & ~coloured
        jokers = (0, pair & -pair, pair)[self.jokers]
        return (1 << FIRST_JOKER) - (1 << FIRST_JOKER - self.deck) | jokers

    def among(self, group: str | Iterable[str]) -> CardSet:
        """The cards of this deck that a setting names."""
        return cards(group if isinstance(group, str) else " ".join(group)) & self.all_cards

    @property
    def wilds(self) -> CardSet:
        return self.among(self.wild_cards) | self.all_cards & JOKERS

    @property
    def attacks(self) -> CardSet:
        return self.among(self.draw_penalties | self.sit_out_penalties)

    @property
    def effects(self) -> dict[str, int]:
        """By setting, the cards with each of the effects of which a card can have only one."""
        return {key: self.among(getattr(self, key)) for key in _EXCLUSIVE}

    @property
    def plain(self) -> CardSet:
        special = self.wilds | self.among(f"{self.free_cards} {self.cancel_cards}")
        for group in self.effects.values():
            special |= group
        return self.all_cards & ~special

    @property
    def most_points(self) -> int:
        """Of a hand that holds every card."""
        return sum(each * self.among(group).bit_count() for group, each in self.card_points.items())

    @property
    def dearest_card(self) -> int:
        return max(self.card_points.values(), default=0)

    def dealt_each(self, players: int) -> int:
        return self.hand_size + self.duel_extra_cards * (players == MIN_PLAYERS)

    def can_seat(self, players: int) -> bool:
        """A card must be left to turn up and one to draw, even if the Jokers are not dealt."""
        return players * self.dealt_each(players) + 2 <= self.deck


_EXCLUSIVE = (
    *("draw_penalties", "sit_out_penalties", "demand_cards"),
    *("suit_cards", "reverse_cards", "again_cards"),
)
# The settings that change play, each with its type and its description.
SETTINGS: dict[str, Any] = {
    field.name: field.type
    for field in msgspec.inspect.type_info(Settings).fields  # type: ignore[attr-defined]
    if field.name not in ("preset", "name")
}
GROUP_SETTINGS = [key for key, kind in SETTINGS.items() if kind.extra == GROUP]
# Those that give a value for each of several groups of cards.
TABLE_SETTINGS = [
    key for key, kind in SETTINGS.items() if isinstance(kind.type, msgspec.inspect.DictType)
]
