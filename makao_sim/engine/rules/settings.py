"""This module declares each setting of the rules, with its type, its default and its words.

Reading, rule files, the coach's form, the manual and the engine's tables are derived from these
declarations. The defaults are the default rules.
"""

import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from string import Template
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

import msgspec
import msgspec.inspect
from msgspec import Meta

from makao_sim.common.words import counted
from makao_sim.engine.cards import (
    BLACK_JOKER,
    FIRST_JOKER,
    JOKER_NAME,
    JOKERS,
    RED_JOKER,
    CardSet,
    cards,
)

MIN_PLAYERS = 2
MAX_PLAYERS = 10
DEFAULT_PRESET = "bulgarian"
MAX_NAME = 60
MAX_PENALTY = 20
MAX_POINTS = 1000
MAX_MATCH_DEALS, MAX_MATCH_POINTS, MAX_RESETS = 1000, 100_000, 20
# A card can have the effect of only one of these settings.
_EXCLUSIVE = (
    *("draw_penalties", "sit_out_penalties", "demand_cards"),
    *("suit_cards", "reverse_cards", "again_cards"),
)

Penalties = dict[str, Annotated[int, Meta(ge=1, le=MAX_PENALTY)]]
Points = dict[str, Annotated[int, Meta(ge=1, le=MAX_POINTS)]]
Bonuses = dict[str, Annotated[int, Meta(ge=-MAX_POINTS, le=MAX_POINTS)]]
Score = Annotated[int, Meta(ge=-MAX_MATCH_POINTS, le=MAX_MATCH_POINTS)]
Resets = Annotated[
    dict[Annotated[str, Meta(pattern="^-?[0-9]{1,6}$")], Score], Meta(max_length=MAX_RESETS)
]


class Topic(Enum):
    """Each setting stands under one of these: a heading of a report, and a player's question."""

    DEAL = "Start", "How are the cards dealt?"
    LAYING = "A turn", "What may I lay?"
    DRAWING = "A turn", "What happens when I draw?"
    RUNS = "A turn", "May I lay several cards?"
    BLUFFS = "A turn", "May I call a bluff?"
    CARDS_TO_DRAW = "Penalties", "Does a card make the next player draw?"
    SITTING_OUT = "Penalties", "Does a card skip the next player?"
    DEMANDS = "Other special cards", "Does a card demand a rank?"
    SUITS = "Other special cards", "Does a card change the suit?"
    ORDER = "Other special cards", "Does a card reverse play, or give another turn?"
    CALLS = "The end", "Must I call out?"
    END = "The end", "How does the game end?"
    POINTS = "The end", "Do the cards left count as points?"
    MATCH = "The end", "Do you play several deals as a match?"
    CHEATING = "Cheating", "May I cheat?"

    def __init__(self, heading: str, question: str) -> None:
        self.heading, self.question = heading, question


class OurChoice(str):
    """This sentence gives our own reading, where the default rules' source is silent."""


@dataclass(frozen=True, eq=False)
class Setting:
    """This annotation of a field of `Settings` holds all of that setting's own words."""

    topic: Topic
    question: str  # what the coach's form asks
    meaning: str  # one line, for a rule file and the manual
    note: str = ""  # the hint under the question, or the heading of a table's values
    answers: dict[Any, str] = field(default_factory=dict)  # the form's words for each `Literal`
    details: str = ""  # what the manual adds to the meaning
    # This turns the value into its sentence for `makao-sim rules`, or into None for no sentence.
    says: Callable[[Any], str | None] | None = None
    # These are the words for each value, where `sentences.py` joins them to other settings' words.
    phrases: dict[str, str] = field(default_factory=dict)
    # `_declared_settings` fills in the last two from the field's type.
    type: Any = None  # the type as `msgspec.inspect` gives it
    values: tuple[Any, ...] = ()  # the values of a `Literal`, in the order declared

    @property
    def names_cards(self) -> bool:
        """Say whether the value is a group of cards, as every setting of type `str` is."""
        return isinstance(self.type, msgspec.inspect.StrType)


def _between(least: int, most: int) -> Meta:
    return Meta(ge=least, le=most)


class Settings(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """These settings make up a rule set. `Rules` also checks that they can be played.

    A setting that is added later must default to the old behaviour, so that stored rules keep their
    meaning. Stored commands list settings in this order.
    """

    preset: str = DEFAULT_PRESET  # the preset that these rules started from
    name: Annotated[str, Meta(max_length=MAX_NAME)] = DEFAULT_PRESET

    # The formatter would spread each declaration over three more lines.
    # fmt: off
    deck: Annotated[Literal[52, 36, 32], Setting(
        Topic.DEAL,
        question="Which deck do you use?",
        answers={52: "52 cards", 36: "36 cards, from the 6s up", 32: "32 cards, from the 7s up"},
        meaning="Cards, Jokers aside: from the 2s, 6s or 7s up",
    )] = 52
    decks: Annotated[Literal[1, 2], Setting(
        Topic.DEAL,
        question="How many decks?",
        answers={1: "One", 2: "Two"},
        meaning="Like decks that are shuffled together; real tables add one from about five "
        "players",
        details="The two copies of a card are one move. A copy has the card's rank and suit, so it "
        "opens on it, and follows it in a run.",
    )] = 1
    jokers: Annotated[int, _between(0, 2), Setting(
        Topic.DEAL,
        question="How many Jokers are in each deck?",
        meaning="Jokers in each deck",
    )] = 2
    hand_size: Annotated[int, _between(1, 25), Setting(
        Topic.DEAL,
        question="How many cards does each player get?",
        meaning="Cards dealt to each player",
        details="The deal must leave two cards, Jokers aside, which limits the players.",
    )] = 5
    duel_extra_cards: Annotated[int, _between(0, 10), Setting(
        Topic.DEAL,
        question="How many more when just two play?",
        meaning="Further cards dealt when just two play",
    )] = 0
    start_card: Annotated[Literal["no-effect", "plain", "takes-effect"], Setting(
        Topic.DEAL,
        question="What if the first card turned up is special?",
        answers={
            "no-effect": "It does nothing",
            "plain": "We turn up another",
            "takes-effect": "It acts on the first player",
        },
        meaning="A special card turned up does nothing, is replaced, or acts on the first player",
        details="`plain` turns cards until one is, if any is left. With `takes-effect` a penalty "
        "hits seat 0, a bar is on the card's own suit, and no rank or suit is named.",
        phrases={
            "no-effect": "It has no effect.",
            "plain": "A special one is put back, and another turned.",
            "takes-effect": "Its effect falls on the first player, with no rank or suit named.",
        },
    )] = "no-effect"
    must_lay: Annotated[bool, Setting(
        Topic.LAYING,
        question="Must you lay a card if you can?",
        meaning="Whoever can lay may neither draw nor take",
        details="Nor may they keep a card just drawn. A run may still stop.",
        says=lambda must: (
            "You must lay if you can." if must else "You may draw although you could lay."
        ),
    )] = False
    after_drawing: Annotated[Literal["turn-ends", "may-lay", "until-able", "turn-goes-on"], Setting(
        Topic.DRAWING,
        question="May you lay a card after drawing?",
        answers={
            "turn-ends": "No, the turn ends",
            "may-lay": "Yes, the card that you drew",
            "until-able": "You draw until a card fits, and may lay it",
            "turn-goes-on": "Yes, any card, or you draw again",
        },
        meaning="Whether a card may be laid after drawing, and whether one draws on",
        details="With `may-lay` and `until-able`, a drawn card that fits may be laid and run on "
        "from, or kept with `stop`. With `turn-goes-on` you lay any card that fits or draw again, "
        "until a draw gets no card.",
        phrases={
            "turn-ends": "Drawing ends your turn.",
            "may-lay": "If the card that you draw fits, you {may} lay it at once.",
            "until-able": "You draw until a card fits, and {may} then lay it.",
            "turn-goes-on": "After drawing your turn goes on: lay any card that fits, or draw "
            "again. It ends if there is no card to get.",
        },
    )] = "turn-ends"
    runs: Annotated[Literal["adjacent", "same-rank", "same-suit", "none"], Setting(
        Topic.RUNS,
        question="Which cards may follow one another in a turn?",
        answers={
            "adjacent": "The same rank, or the next in the suit",
            "same-rank": "The same rank",
            "same-suit": "The same suit",
            "none": "None: one card a turn",
        },
        meaning="What follows a plain card in a turn; adjacent is its rank or its neighbour in "
        "suit",
        details="`none` is one card a turn. Wild cards and suit cards never join a run.",
        phrases={
            "adjacent": "the same rank, or the same suit one rank up or down",
            "same-rank": "the same rank",
            "same-suit": "any card of the same suit",
        },
    )] = "adjacent"
    after_special: Annotated[Literal["same-kind", "run", "nothing"], Setting(
        Topic.RUNS,
        question="What may follow a special card in the same turn?",
        answers={
            "same-kind": "Another of its kind",
            "run": "The same as after a plain card",
            "nothing": "Nothing",
        },
        meaning="What follows a special card in a turn; with run, the same as after a plain one",
        details="That excepts a card that is wild, demands or changes the suit. Penalties on the "
        "way add up, and the last one decides what answers.",
        phrases={
            "same-kind": "After a special card, only its own kind may join the run.",
            "run": "The same goes after a special card, unless it is wild, demands or changes the "
            "suit. Its penalty still counts.",
            "nothing": "A special card ends the run.",
        },
    )] = "same-kind"
    pairs: Annotated[Literal["free", "forbidden", "cost-a-card"], Setting(
        Topic.RUNS,
        question="May you lay just two cards of one rank?",
        answers={
            "free": "Yes",
            "forbidden": "No, three at least",
            "cost-a-card": "Yes, but you draw one",
        },
        meaning="A turn of just two cards of one rank",
        details="If forbidden, the second needs a third to follow, which must be laid. A cost is "
        "drawn as the turn ends, even by one who would be out.",
        phrases={
            "forbidden": "You may not lay just two cards of one rank: the second needs a third to "
            "follow.",
            "cost-a-card": "If you lay just two cards of one rank, you then draw a card, even if "
            "they were your last.",
        },
    )] = "free"
    wild_cards: Annotated[str, Setting(
        Topic.LAYING,
        question="Which cards go on any card?",
        note="Jokers always do.",
        meaning="Cards that go on any card, as Jokers always do",
        details="They answer no penalty or demand.",
    )] = "A"
    joker_stands_in: Annotated[bool, Setting(
        Topic.LAYING,
        question="Does a Joker stand for a card that you name?",
        meaning="A Joker is laid as any card that would be legal, which the next move names",
        details="That card may be held or on the pile. It takes effect and is in force, and the "
        "Joker has no job of its own but to cost its `card_points`. It may be a last card if the "
        "one named may.",
    )] = False
    free_cards: Annotated[str, Setting(
        Topic.LAYING,
        question="On which cards may anything be laid?",
        meaning="Cards on which any card goes",
        details="A Joker that is not free leaves the card and suit in force.",
    )] = ""
    reverse_cards: Annotated[str, Setting(
        Topic.ORDER,
        question="Which cards reverse the direction of play?",
        meaning="Cards that reverse the direction of play",
    )] = "JK"
    duel_reverse: Annotated[Literal["opponent", "again"], Setting(
        Topic.ORDER,
        question="With two players, who moves after such a card?",
        answers={"opponent": "The opponent", "again": "The same player"},
        meaning="Who moves after one of those, with two players left",
    )] = "opponent"
    again_cards: Annotated[str, Setting(
        Topic.ORDER,
        question="Which cards give you another turn?",
        meaning="Cards that give their player another turn",
        details="The turn must end on one, with cards left. Not out of turn, and not while a "
        "penalty is pending.",
    )] = ""
    draw_penalties: Annotated[Penalties, Setting(
        Topic.CARDS_TO_DRAW,
        question="Which cards make the next player draw?",
        note="Cards to draw",
        meaning="Cards to draw that each card adds",
    )] = msgspec.field(default_factory=lambda: {"2": 2, "3": 3, "KH KS": 5})
    sit_out_penalties: Annotated[Penalties, Setting(
        Topic.SITTING_OUT,
        question="Which cards make the next player sit out?",
        note="Turns",
        meaning="Turns to sit out that each card adds",
    )] = msgspec.field(default_factory=lambda: {"4": 1})
    stacking: Annotated[Literal["same-kind", "matching", "any", "none"], Setting(
        Topic.CARDS_TO_DRAW,
        question="With which card can you pass a draw on?",
        answers={
            "same-kind": "One of the same kind",
            "matching": "A drawing card of its rank or suit",
            "any": "Any drawing card",
            "none": "None",
        },
        meaning="Which drawing card passes cards to draw on; matching adds its suit and Jokers",
        phrases={
            "none": "cards to draw cannot be passed on.",
            "same-kind": "cards to draw are added to and passed on with the same kind.",
            "matching": "cards to draw are added to and passed on with a drawing card of the same "
            "kind or suit{jokers}.",
            "any": "cards to draw are added to and passed on with any drawing card.",
        },
    )] = "same-kind"
    stack_sit_outs: Annotated[bool, Setting(
        Topic.SITTING_OUT,
        question="Can you pass a sit-out on with the same kind of card?",
        meaning="Turns to sit out can be passed on with the same kind",
    )] = True
    sit_outs_grow: Annotated[bool, Setting(
        Topic.SITTING_OUT,
        question="Do the turns then add up?",
        meaning="An answer adds to the turns to sit out",
        details="If false, it passes them on as they are. Several laid as an opening still add up.",
    )] = True
    cancel_cards: Annotated[str, Setting(
        Topic.CARDS_TO_DRAW,
        question="Which cards cancel a draw?",
        meaning="Cards that answer cards to draw, and wipe them out",
    )] = ""
    answers: Annotated[dict[str, str], Setting(
        Topic.CARDS_TO_DRAW,
        question="Which penalty cards have answers of their own?",
        note="Answered only by",
        meaning="Penalty cards, each with the only cards that answer it",
        details="For those it overrules `stacking`, `stack_sit_outs` and `cancel_cards`. An answer "
        "that is no penalty card wipes the penalty out, and any other adds its own, even of the "
        "other sort.",
    )] = msgspec.field(default_factory=dict)
    after_taking: Annotated[Literal["turn-ends", "may-lay"], Setting(
        Topic.CARDS_TO_DRAW,
        question="May you lay after taking a penalty?",
        answers={"turn-ends": "No, the turn ends", "may-lay": "Yes"},
        meaning="Whether one who has taken cards may then lay",
        details="They open with any card that fits, or `stop`. Not out of turn, and not with a "
        "turn to sit out.",
    )] = "turn-ends"
    hits_previous: Annotated[str, Setting(
        Topic.CARDS_TO_DRAW,
        question="Which penalty cards hit the previous player?",
        meaning="Penalty cards that hit the previous player",
    )] = "KS"
    back_when_stacked: Annotated[bool, Setting(
        Topic.CARDS_TO_DRAW,
        question="Do those also send a penalty back that they answer?",
        meaning="On a pending penalty too, those send it back",
    )] = False
    while_sitting_out: Annotated[Literal["takes", "may-answer", "passed-by"], Setting(
        Topic.SITTING_OUT,
        question="What if a penalty reaches a player who is sitting out?",
        answers={
            "takes": "They take it",
            "may-answer": "They may answer",
            "passed-by": "It passes them by",
        },
        meaning="How a player who is sitting out meets a penalty",
        details="An answer does not shorten the wait. A penalty that passes by can reach the one "
        "who laid it.",
        phrases={
            "takes": "A player who is sitting out takes a penalty at once, as one of the turns sat "
            "out.",
            "may-answer": "A player who is sitting out may answer a penalty. Taking it counts as "
            "one of the turns sat out, and answering does not.",
            "passed-by": "A penalty passes by a player who is sitting out, and hits the next, even "
            "the one who laid it.",
        },
    )] = "takes"
    demand_cards: Annotated[str, Setting(
        Topic.DEMANDS,
        question="Which cards demand a rank?",
        meaning="Cards that demand a rank",
    )] = "J"
    demandable: Annotated[str, Setting(
        Topic.DEMANDS,
        question="Which cards can be demanded?",
        meaning="The cards that can be demanded, by their rank",
        details="With only part of a rank, such as `KC KD`, only those cards meet the demand.",
    )] = "5 6 7 8 9 10 Q"
    must_demand: Annotated[bool, Setting(
        Topic.DEMANDS,
        question="Must you demand a rank if you can?",
        meaning="Their player must name a rank, if able",
        details="If false, they may `stop`, which demands nothing and lifts a standing demand. "
        "There is then no open demand.",
    )] = True
    demand_any_rank: Annotated[bool, Setting(
        Topic.DEMANDS,
        question="May you demand a rank that you do not hold?",
        meaning="A rank that is not held may be demanded",
    )] = False
    open_demand: Annotated[bool, Setting(
        Topic.DEMANDS,
        question="If no rank is named, must one that can be demanded follow?",
        meaning="With no rank named, any that can be demanded must follow",
        details="If false, nothing is then demanded.",
    )] = True
    demand_lasts: Annotated[Literal["until-met", "next-player", "one-round", "until-own"], Setting(
        Topic.DEMANDS,
        question="How long does a demand stand?",
        answers={
            "until-met": "Until someone meets it",
            "next-player": "For the next player only",
            "one-round": "For one round",
            "until-own": "Until its maker meets it",
        },
        meaning="How long a demand stands; until-own is until its maker meets it",
        details="It also ends if its maker goes out, or another replaces it. `one-round` binds "
        "each player once, the demander last, even when it is met; any special card ends it, and a "
        "turn sat out counts.",
        phrases={
            "until-met": "A demand stands until it is met.",
            "next-player": "A demand binds the next player only.",
            "one-round": "A demand binds everyone once, you last, even when it is met. It ends "
            "early if an answer brings a special card with it.",
            "until-own": "A demand stands until you meet it yourself or go out, or until it is "
            "replaced.",
        },
    )] = "until-met"
    drawing_on_demand: Annotated[Literal["as-usual", "turn-ends"], Setting(
        Topic.DEMANDS,
        question="What if you draw while a demand stands?",
        answers={
            "as-usual": "The same as after any draw",
            "turn-ends": "One card, and the turn ends",
        },
        meaning="What follows when one draws under a demand",
        details="With `turn-ends` one gets one card and cannot lay it, whatever `after_drawing` "
        "says.",
    )] = "as-usual"
    suit_cards: Annotated[str, Setting(
        Topic.SUITS,
        question="Which cards change the suit?",
        meaning="Cards that change the suit",
    )] = "A"
    suit_effect: Annotated[Literal["bar", "name"], Setting(
        Topic.SUITS,
        question="How do they change it?",
        answers={
            "bar": "The suit that was in force is barred",
            "name": "Their player names a suit",
        },
        meaning="A suit card bars the suit in force, or names the next",
        details="A named suit, the move `suit:H`, stands until it, a wild card or a suit card is "
        "laid.",
    )] = "bar"
    follow_suit_card: Annotated[Literal["may", "must", "never"], Setting(
        Topic.SUITS,
        question="Do you lay another card on such a card, in the same turn?",
        answers={"may": "You may", "must": "You must, if you can", "never": "Never"},
        meaning="Whether one goes on from a suit card, when able",
        details="That takes a card that is neither barred nor wild, and replaces naming.",
        phrases={"may": "You may", "must": "If you can, you must"},
    )] = "may"
    wilds_on_named_suit: Annotated[bool, Setting(
        Topic.SUITS,
        question="Does a wild card go on a suit that was named?",
        meaning="A wild card or a suit card goes on a suit that was named",
        details="If false none does, even one of that suit.",
    )] = True
    missed_call_cards: Annotated[int, _between(0, MAX_PENALTY), Setting(
        Topic.CALLS,
        question='How many cards for forgetting "Makao"?',
        note="0 if you have no such call.",
        meaning="Cards drawn for a missed call; 0 for no call",
        details="Only a person, or a strategy with `+forget`, ever misses one.",
    )] = 1
    call_at: Annotated[Literal["turn-end", "next-to-last-card"], Setting(
        Topic.CALLS,
        question="When must you call it?",
        answers={
            "turn-end": "When your turn leaves you one card",
            "next-to-last-card": "As you lay your next-to-last card",
        },
        meaning="The call is due when a turn leaves one card, or as soon as a card does",
        details="One who misses it in a run draws at once, and lays no more.",
        phrases={
            "turn-end": "when a turn in which you laid leaves you one card. If you are beaten to "
            "it, draw {cards}.",
            "next-to-last-card": "with your next-to-last card, even in a run. If you are beaten to "
            "it, draw {cards}, and lay no more in that turn.",
        },
    )] = "turn-end"
    missed_last_call_cards: Annotated[int, _between(0, MAX_PENALTY), Setting(
        Topic.CALLS,
        question="How many cards for going out without a call?",
        note="0 if you have no such call.",
        meaning="Cards drawn for going out without a call; 0 for no such call",
        says=lambda cards: None if not cards else (
            f"Going out needs a call. If you forget it, draw {counted(cards, 'card')}, and you are "
            "still in."
        ),
    )] = 0
    finish_on_special: Annotated[bool, Setting(
        Topic.END,
        question="May you go out on a special card?",
        meaning="A special card may be the last",
        says=lambda may: None if may else "You cannot go out on a special card.",
    )] = True
    last_card_effect: Annotated[bool, Setting(
        Topic.END,
        question="Does the last card of a player who goes out take effect?",
        meaning="A penalty, demand or suit left by a player who goes out stands",
    )] = True
    last_card_names: Annotated[bool, Setting(
        Topic.END,
        question="Does that player still name a suit or a rank?",
        meaning="A player who goes out still names a suit or rank for the others",
        details="A rank needs `demand_any_rank`, since none is held.",
    )] = False
    end_at_first_out: Annotated[bool, Setting(
        Topic.END,
        question="Does the game end with the first player out?",
        meaning="The game ends with the first player out",
        details="The others are then placed by fewest cards.",
    )] = False
    turn_limit: Annotated[int, _between(1, 10_000), Setting(
        Topic.END,
        question="After how many turns is a game broken off?",
        note="The fewest cards then win.",
        meaning="Turns after which a game is unfinished",
        says=lambda turns: OurChoice(
            f"A game still going after {counted(turns, 'turn')} is unfinished, and those still in "
            "are placed by fewest cards."
        ),
    )] = 1000
    card_points: Annotated[Points, Setting(
        Topic.POINTS,
        question="What do the cards left in a hand cost?",
        note="Points",
        meaning="What each card left in a hand costs when the first player goes out",
        details='For example `{ "8" = 50, "J Q K" = 10 }`. In a span such as `2-10` the Ace is '
        "high.",
    )] = msgspec.field(default_factory=dict)
    bluff_call_cards: Annotated[int, _between(0, MAX_PENALTY), Setting(
        Topic.BLUFFS,
        question="If a draw is called a bluff, how many cards for whoever is wrong?",
        note="0 if you have no such call.",
        meaning="Cards drawn by whoever is wrong when a draw is called a bluff; 0 for no such call",
        details="Whoever moves next after a turn that began with `draw` may begin with "
        "`call-bluff`, unless the drawer is out. It was a bluff if any card fitted before the "
        "first draw. The caller's turn goes on, and a draw in it can be called too.",
        says=lambda cards: None if not cards else (
            "When the player before you has drawn, you may begin your turn by calling it a bluff. "
            f"If they held a card that fitted, they draw {counted(cards, 'card')}, and otherwise "
            "you do. Your turn then goes on."
        ),
    )] = 0
    cheating: Annotated[bool, Setting(
        Topic.CHEATING,
        question="May players cheat, if nobody notices?",
        meaning="Players may lay a misfit, or take too few cards",
    )] = False
    notice_chance: Annotated[float, _between(0, 1), Setting(
        Topic.CHEATING,
        question="How likely is each opponent to notice?",
        note="From 0 to 1: 0.3 is three times in ten.",
        meaning="The chance that each opponent notices a cheat",
        details="Only those who are still in count.",
    )] = 0.3
    caught_cards: Annotated[int, _between(0, MAX_PENALTY), Setting(
        Topic.CHEATING,
        question="How many cards for being caught?",
        meaning="Cards drawn when caught",
    )] = 2
    again_draws: Annotated[Literal["one", "until-able"], Setting(
        Topic.ORDER,
        question="What if you cannot follow your own card that gave you another turn?",
        answers={"one": "I draw as usual", "until-able": "I draw until I can, and must then lay"},
        meaning="What a player does who cannot follow their own card of again_cards",
        details="With `until-able` they must lay if they can. Otherwise one `draw` takes cards "
        "until one fits, and the turn ends if none is left.",
    )] = "one"
    finish_points: Annotated[Bonuses, Setting(
        Topic.POINTS,
        question="What do you score for the card that you go out on?",
        note="Points, with a minus for those taken off",
        meaning="What the first player out scores for the last card that they laid",
        details='For example `{ "QH QD QC" = -20, QS = -40 }`. A Joker that stands in counts as a '
        "Joker.",
    )] = msgspec.field(default_factory=dict)
    finish_doubles: Annotated[str, Setting(
        Topic.POINTS,
        question="Which last cards double everyone else's points?",
        meaning="Cards that double everyone else's points, if the first player goes out on one",
    )] = ""
    lone_card_points: Annotated[Points, Setting(
        Topic.POINTS,
        question="Which cards cost more if you are left with nothing else?",
        note="Points",
        meaning="What each card costs, in place of card_points, in a hand of only such cards",
    )] = msgspec.field(default_factory=dict)
    match_deals: Annotated[int, _between(0, MAX_MATCH_DEALS), Setting(
        Topic.MATCH,
        question="After how many deals does the match end?",
        note="0 for no such limit.",
        meaning="The deals after which a match ends; 0 for no such limit",
        details="Where no points are counted, whoever wins most deals wins the match.",
    )] = 0
    match_points: Annotated[int, _between(0, MAX_MATCH_POINTS), Setting(
        Topic.MATCH,
        question="To how many points do you play?",
        note="0 for no such limit. You are over it with one point more.",
        meaning="The limit of a match, which a player is over with more points; 0 for none",
        details="With `match_deals` too, whichever comes first ends the match. One that has not "
        f"ended after {MAX_MATCH_DEALS:,} deals, or as many as this limit if that is more, is cut "
        "off and placed by the scores.",
    )] = 0
    match_end: Annotated[Literal["first-over", "knockout"], Setting(
        Topic.MATCH,
        question="What happens when someone is over the limit?",
        answers={"first-over": "The match ends", "knockout": "They leave, and the others play on"},
        meaning="Whether a player who is over the limit ends the match, or leaves the table",
        details="Those who are knocked out by one deal are placed by their totals, also if they "
        "are the last players.",
    )] = "first-over"
    match_resets: Annotated[Resets, Setting(
        Topic.MATCH,
        question="Which exact totals turn into others?",
        note="Becomes",
        meaning="Totals that become others, when a deal's score lands exactly on them",
        details='For example `{ "100" = 50, "101" = 0 }`. That comes before the limit is checked.',
    )] = msgspec.field(default_factory=dict)
    scoring: Annotated[Literal["own-hand", "winner-collects"], Setting(
        Topic.MATCH,
        question="Who gets the points of a deal?",
        answers={
            "own-hand": "Each their own; lowest total wins",
            "winner-collects": "The winner; highest total wins",
        },
        meaning="Whether each adds their own points, or a deal's winner adds everyone else's",
        details="The winner adds `finish_points` too, so there a bonus is above zero.",
    )] = "own-hand"
    # fmt: on

    @functools.cached_property
    def all_cards(self) -> CardSet:
        """Return one deck. Its Jokers are black and red if a setting names one of those."""
        coloured = cards(f"{BLACK_JOKER} {RED_JOKER}")
        groups = [getattr(self, key) for key in GROUP_SETTINGS]
        groups += [group for key in CARD_TABLES for group in getattr(self, key)]
        named = map(cards, [*groups, *self.answers.values()])
        told_apart = any(group & JOKERS not in (0, JOKERS) for group in named)
        pair = coloured if told_apart else JOKERS & ~coloured
        jokers = (0, pair & -pair, pair)[self.jokers]
        return (1 << FIRST_JOKER) - (1 << FIRST_JOKER - self.deck) | jokers

    @property
    def card_count(self) -> int:
        """Return the number of cards in the game, over all its decks."""
        return self.decks * self.all_cards.bit_count()

    def named(self, group: str | Iterable[str]) -> CardSet:
        """Return the cards of this deck that a setting's value, such as "KH KS 2", names."""
        return cards(group if isinstance(group, str) else " ".join(group)) & self.all_cards

    def among(self, group: str | Iterable[str]) -> CardSet:
        """Return the cards that `named` does, less Jokers that stand in and so have no effect."""
        return self.named(group) & ~self.stand_ins

    @property
    def stand_ins(self) -> CardSet:
        """Return the Jokers if they stand for other cards, and otherwise no cards."""
        return self.all_cards & JOKERS if self.joker_stands_in else 0

    @property
    def transparent(self) -> CardSet:
        """Return the Jokers that leave the card in force as it was."""
        return self.among(JOKER_NAME) & ~self.among(self.free_cards)

    @property
    def wilds(self) -> CardSet:
        """Return the cards that go on any card, which include the Jokers."""
        return self.among(self.wild_cards) | self.all_cards & JOKERS

    @property
    def attacks(self) -> CardSet:
        """Return the cards that make another player draw or sit out."""
        return self.among(self.draw_penalties | self.sit_out_penalties)

    @property
    def effects(self) -> dict[str, int]:
        """Return, by setting, the cards with each effect of which a card can have only one."""
        return {key: self.among(getattr(self, key)) for key in _EXCLUSIVE}

    @property
    def plain(self) -> CardSet:
        """Return the cards that are not special in any way."""
        special = self.wilds | self.among(f"{self.free_cards} {self.cancel_cards}")
        for group in self.effects.values():
            special |= group
        return self.all_cards & ~special

    @property
    def counts_points(self) -> bool:
        """Say whether a deal can give anybody points."""
        return bool(self.card_points or self.finish_points or self.lone_card_points)

    @property
    def has_a_match(self) -> bool:
        """Say whether these rules define a match of several deals."""
        return bool(self.match_deals or self.match_points)

    def has_the_goal(self, goal: str) -> bool:
        """Say whether these rules give the goal with this name something to go by."""
        return {"points": self.counts_points, "match": self.has_a_match}.get(goal, True)

    @property
    def highest_total_wins(self) -> bool:
        """Say whether a match goes to the highest total, as when deals won are counted."""
        return self.scoring == "winner-collects" or not self.counts_points

    @property
    def finishers(self) -> CardSet:
        """Return the cards that it pays to go out on, by a bonus or by doubling the others."""
        sign = 1 if self.highest_total_wins else -1
        bonuses = [group for group, amount in self.finish_points.items() if sign * amount > 0]
        return self.named([*bonuses, self.finish_doubles])

    @property
    def least_points(self) -> int:
        """Return the fewest points that one deal can give a player, which may be below zero."""
        return min([0, *self.finish_points.values()])

    @property
    def most_points(self) -> int:
        """Return a bound on a player's points in one deal, and on the gap between any two."""
        points = [*self.card_points.items(), *self.lone_card_points.items()]
        in_a_hand = self.decks * sum(cost * self.named(group).bit_count() for group, cost in points)
        doubled = in_a_hand * (2 if self.finish_doubles else 1)
        return max([doubled, *self.finish_points.values()]) - self.least_points

    @property
    def dearest_card(self) -> int:
        """Return the most points that one card can cost or earn."""
        tables = self.card_points, self.lone_card_points, self.finish_points
        return max((abs(amount) for table in tables for amount in table.values()), default=0)

    def dealt_each(self, players: int) -> int:
        """Return the number of cards that each of so many players is dealt."""
        return self.hand_size + (self.duel_extra_cards if players == 2 else 0)

    def can_seat(self, players: int) -> bool:
        """Say whether the deal leaves a card to turn up and one to draw, Jokers aside."""
        return players * self.dealt_each(players) + 2 <= self.decks * self.deck


def _declared_settings() -> Iterator[tuple[str, Setting]]:
    """Yield the name and the declaration of each setting, with its type filled in."""
    for key, hint in get_type_hints(Settings, include_extras=True).items():
        if get_origin(hint) is Annotated and isinstance(declared := get_args(hint)[-1], Setting):
            plain = get_args(hint)[0]
            values = get_args(plain) if get_origin(plain) is Literal else ()
            yield key, replace(declared, type=msgspec.inspect.type_info(hint), values=values)


SETTINGS = dict(_declared_settings())  # all fields but `preset` and `name`
GROUP_SETTINGS = [key for key, setting in SETTINGS.items() if setting.names_cards]
# These give a value for each of several keys. The keys are groups of cards, but for the scores of
# `match_resets`.
TABLE_SETTINGS = [
    key for key, setting in SETTINGS.items() if isinstance(setting.type, msgspec.inspect.DictType)
]
CARD_TABLES = [key for key in TABLE_SETTINGS if key != "match_resets"]
# These change what a deal or a match is worth, and never how a deal is played.
SCORE_SETTINGS = [
    key for key, each in SETTINGS.items() if each.topic in (Topic.POINTS, Topic.MATCH)
]


def settings_under(topic: Topic) -> list[str]:
    """Return the names of a topic's settings, in the order declared."""
    return [key for key, setting in SETTINGS.items() if setting.topic is topic]


class Remark(Template):
    """This sentence names settings, each as in `$hand_size`, for the reader of a command or a file.

    `plainly` says the same to a player, beside the questions. It is about `cards`, if about any.
    """

    def __init__(self, template: str, plainly: str = "", cards: CardSet = 0) -> None:
        super().__init__(template)
        self.plainly, self.cards = plainly or template, cards

    def with_keys(self) -> str:
        """Return the sentence with each setting as it is typed in a command or a file."""
        return self.safe_substitute({key: key for key in SETTINGS})
