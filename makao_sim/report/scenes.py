"""This module describes a position as a scene and a turn as acts, for the card table's scripts.

The scripts in static/ draw a scene and animate acts. They know no rule, so all that follows from
the rules is put into words here.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from makao_sim.agents.conditions import has_drawn_on_the_top
from makao_sim.common.words import capitalised, counted, listed, ordinal, printable
from makao_sim.engine.cards import JOKERS, SUIT_WORDS, SUITS, by_rank, card_name, card_names
from makao_sim.engine.events import Event
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.rules.settings import MIN_PLAYERS
from makao_sim.engine.state import Seat, State, Table, names_held, top_of_the_pile
from makao_sim.report.faces import with_cards
from makao_sim.report.narration import Names, pending_phrases, suits_drawn_on, told

Html = str  # It is escaped already, and a script may put it on the page as it is.
HOARD = 12  # From so many cards on, a hand of the strongest player is a hoard.
WHY_IT_HOARDS = (
    "It draws on purpose, even when it could lay. It collects attacks and long runs, and then "
    "tries to lay them all before anybody can stop it."
)


class SeatScene(Struct):
    """This is what a scene shows of one player."""

    seat: Seat
    name: str
    cards: int
    hand: list[str]  # It is empty where the cards are hidden.
    is_to_move: bool
    tag: str  # It gives a place, or the turns to sit out.
    remark: str  # It gives what a person would remember of the player's draws.
    total: int | None  # It is the score in a match.


class Scene(Struct):
    """A scene is one position as somebody at the table sees it."""

    seats: list[SeatScene]  # That person's comes first, and the others follow clockwise.
    pile: list[str]  # It has the card in force, and then any Joker that lies on it.
    stock: int
    tags: list[Html]  # They say what is pending, such as "2 cards to take".
    direction: int  # It is 0 where it makes no difference.
    heading: str


class Act(Struct, omit_defaults=True):
    """An act is one thing to animate. What a player shouts is shown to the whole table."""

    kind: Literal["lay", "get", "say", "shout"]
    seat: Seat
    cards: list[str] = []
    number: int = 0  # It counts the cards that are got, whose names may be hidden.
    words: Html = ""


def html(text: str) -> Html:
    """Escape a text, and draw the cards in it as small faces."""
    return str(with_cards(printable(text)))


def _remark(rules: Rules, table: Table, seat: Seat) -> str:
    """Word what is remembered of a seat's last draw, or return nothing."""
    if not (table.run_length or table.has_drawn) and has_drawn_on_the_top(table, seat):
        return "Drew on this card"
    suits = suits_drawn_on(rules, table.passed_on[seat])
    return f"May lack {listed(suits)}" if suits else ""


def _tag(table: Table, seat: Seat) -> str:
    """Word the place of a seat that has gone out, or else any turns that it must sit out."""
    place, turns = int(table.place[seat]), int(table.sitting_out[seat])
    if place:
        return "" if table.hand_size[seat] else f"{ordinal(place)} place"
    return f"Sits out {counted(turns, 'turn')}" if turns else ""


def _pile(table: Table) -> list[str]:
    """Name the last card of a run or else the card in force, and any Joker that lies on it."""
    is_in_a_run = table.run_length and not JOKERS >> table.last_laid & 1
    top = card_name(table.last_laid if is_in_a_run else table.top)
    joker = card_names(top_of_the_pile(table) & JOKERS)
    return joker if table.joker_on_top or top in joker else [top, *joker]


def _tags(table: Table, who: Names) -> list[Html]:
    """Word what is pending, for the side of the pile."""
    phrases = pending_phrases(table, who)
    if len(by_rank(table.demand)) > 1:
        phrases.pop("demand")  # The prompt explains a demand that names no rank.
    shown = [phrases[key] for key in ("cards", "turns", "demand", "suit") if key in phrases]
    if table.joker_on_top and not table.joker_to_name:
        shown.insert(0, f"Joker as {card_name(table.last_laid)}")
    return [html(capitalised(each)) for each in shown]


def _heading(rules: Rules, table: Table) -> str:
    """Say how far the game, or its match, has come."""
    if not rules.has_a_match:
        return f"Turn {table.turns}"
    deals = f" of {rules.match_deals}" if rules.match_deals else ""
    limit = f", to {rules.match_points}" if rules.match_points else ""
    return f"Deal {table.deals_played + 1}{deals}{limit}"


def scene_of(
    state: State, rules: Rules, reader: Seat, who: Names, shows_all: bool = False
) -> Scene:
    """Describe a position for the player in seat `reader`, whose hand alone is shown by default."""
    table, is_over = state.table, bool(state.over)
    players = int(table.players)
    seats = [
        SeatScene(
            seat,
            printable(capitalised(who(seat))),
            int(table.hand_size[seat]),
            names_held(state, seat) if shows_all or seat == reader else [],
            bool(seat == table.seat and not is_over),
            _tag(table, seat),
            "" if is_over or table.place[seat] or seat == reader else _remark(rules, table, seat),
            int(table.scores[seat]) if rules.has_a_match else None,
        )
        for seat in ((reader + step) % players for step in range(players))
    ]
    return Scene(
        seats,
        _pile(table),
        int(table.stock_size),
        [] if is_over else _tags(table, who),
        int(table.direction) if table.players_left > MIN_PLAYERS and not is_over else 0,
        _heading(rules, table),
    )


def _said(event: Event) -> str:
    """Return what a player would say aloud for an event, or nothing."""
    match event.kind:
        case "stood-for":
            return f"As {event.names[0]}"
        case "demanded":
            return f"I demand {event.names[0]}"
        case "named":
            return capitalised(SUIT_WORDS[SUITS.index(event.names[0])])
        case "took":
            return "I sit out" if event.number else "I take them"
        case "drew" | "was-skipped" | "called" | "went-out":
            words = {"drew": "I draw", "was-skipped": "I sit out", "called": "Makao!"}
            return words.get(event.kind, "Out!")
    return ""


def acts_of(events: Sequence[Event], who: Names) -> Iterator[Act]:
    """Yield the acts that show these events."""
    for event in events:
        if event.kind in ("laid", "answered"):
            yield Act("lay", event.seat, [*event.names])
        elif event.kind == "got":
            yield Act("get", event.seat, [*event.names], event.number)
        elif event.kind in ("called-a-bluff", "called-in-vain", "caught", "missed-call"):
            words = f"{capitalised(who(event.seat))} {told([event], who)}!"
            yield Act("shout", event.seat, words=html(words))
        elif words := _said(event):
            yield Act("say", event.seat, words=html(words))


def turn_told(events: Sequence[Event], who: Names) -> Html:
    """Word a turn as a sentence, as in "You laid 7S 8S and went out."."""
    return html(f"{capitalised(who(events[0].seat))} {told(events, who)}.")
