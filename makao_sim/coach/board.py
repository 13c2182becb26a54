"""This module says what the browser is to show at the card table, and reads what was tapped there.

A board works on a session's preview, in which the hidden cards are blank, so it cannot give one
away.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from makao_sim.common.words import capitalised, counted, listed
from makao_sim.engine.calling import may_call
from makao_sim.engine.cards import SUIT_WORDS, SUITS, by_rank, one_of
from makao_sim.engine.listing import MAX_TURN_MOVES
from makao_sim.engine.moves import NamedMove, parse_move
from makao_sim.engine.state import DREW, State, Table, under_penalty
from makao_sim.engine.transitions import open_moves, transitions_of
from makao_sim.report.narration import Names, around, by_name
from makao_sim.report.scenes import Act, Html, Scene, html, scene_of
from makao_sim.session.session import Session

_WAYS_TO_GO_ON = {
    "lay": "lay another card",
    "demand": "demand a rank",
    "suit": "name a suit",
    "stop": "end your turn",
}


class Tap(Struct):
    """A tap is what the browser sends: the turn so far, and the wish of any button."""

    at: int | None = None  # It is that of the screen on which it was made, if there was one.
    moves: list[str] = []
    has_called: bool = False
    do: str = ""

    @property
    def turn(self) -> list[NamedMove]:
        """Read the moves, without the last if it is being taken back."""
        return [*map(parse_move, self.moves[:-1] if self.do == "undo" else self.moves)]


class Button(Struct, omit_defaults=True):
    """A button makes a move, sends a wish, or leaves the page by a link or by posting."""

    label: Html
    move: str = ""
    do: str = ""
    link: str = ""
    post: str = ""
    is_main: bool = False


class Note(Struct):
    """A note lies over the table, as a hint, a warning or a result does."""

    tone: Literal["plain", "good", "warning", "win"]
    title: Html = ""
    lines: list[Html] = []
    buttons: list[Button] = []


class Offer(Struct):
    """An offer holds all that can be tapped to go on with a turn."""

    prompt: Html = ""
    cards: list[str] = []  # These are in the hand.
    choices: list[str] = []  # These are not, and are picked by rank and suit.
    buttons: list[Button] = []
    extras: list[Button] = []  # These stand above the hand, as the ranks to demand do.
    stock: str = ""  # This is the move that a tap on the stock makes.
    cheats: list[Button] = []
    forced: str = ""  # This is the draw or the penalty, where there is no other move.


class Beat(Struct):
    """A beat is one player's turn, with the scene that it leaves."""

    is_own: bool
    acts: list[Act]
    told: Html
    scene: Scene


class Screen(Struct, kw_only=True):
    """A screen is the server's answer to a tap. Its beats are shown first, and then the rest."""

    at: int = 0  # It changes with each move that is made, so that an old tab is known.
    beats: list[Beat] = []
    scene: Scene
    moves: list[str] = []  # These are tapped, and not yet made.
    is_mid_turn: bool = False  # Cards that were laid leave their gaps in the hand.
    has_called: bool = False
    offer: Offer
    side_button: Button | None = None  # It stands apart from the moves, as Hint does.
    note: Note | None = None
    marked: list[str] = []  # These are the cards of the hand that the note advises.
    aside: list[Html] = []  # These lines stand by the prompt.
    log: list[Html] = []  # It tells the latest turns, the oldest first.
    link: str = ""  # The browser is to go on to this page.
    sheet: Html = ""  # This is the score sheet of a match.


def _owed(table: Table) -> str:
    """Word the pending penalty, as in "take 4 cards"."""
    cards, turns = table.penalty_cards, table.penalty_turns
    owed = [f"take {counted(cards, 'card')}"] if cards else []
    return listed(owed + ([f"sit out {counted(turns, 'turn')}"] if turns else []))


def button_for(move: NamedMove, table: Table) -> Button:
    """Make the button for a move that is not made by tapping a card."""
    match move.kind:
        case "short-take":
            label = "Take none" if move.what == "0" else f"Take only {move.what}"
        case "take":
            label = capitalised(_owed(table))
        case "cheat":
            label = f"Lay {move.what}"
        case "demand":
            label = move.what
        case "suit":
            label = capitalised(SUIT_WORDS[SUITS.index(move.what)])
        case "call-bluff":
            label = "Call the bluff"
        case _:
            label = "End my turn" if move.kind == "stop" else "Draw"
    return Button(html(label), str(move))


def _what_is_happening(table: Table, who: Names) -> list[str]:
    """Say in sentences what the player to move faces as their turn begins."""
    rules, facts = table.rules, []
    if under_penalty(table):
        facts.append(f"You are attacked, and must {_owed(table)}.")
    elif table.demand:
        is_open = len(by_rank(table.demand)) > 1
        wanted = one_of(table.demand, int(rules.deck))
        facts.append(
            f"No rank was named, so {wanted} will do."
            if is_open
            else f"{capitalised(wanted)} is demanded."
        )
    elif table.must_follow:
        facts.append("You must follow your own card.")
    if may_call(table):
        price = counted(rules.bluff_call_cards, "card")
        facts.append(
            f"{capitalised(who(table.drawer))} drew. If you call that a bluff, whoever is wrong "
            f"takes {price}."
        )
    return facts or ["Your turn."]


def _prompt(state: State, who: Names, kinds: set[str]) -> str:
    """Say what is happening, and what the person can do about it with these kinds of move."""
    table, can_lay = state.table, "lay" in kinds
    if table.joker_to_name:
        return "Which card does your Joker stand for?"
    if table.run_length:
        ways = [words for kind, words in _WAYS_TO_GO_ON.items() if kind in kinds]
        return capitalised(", or ".join(ways)) + "."
    if table.has_drawn:
        fits = "The card that you drew fits." if table.has_drawn == DREW else "A card fits."
        return f"{fits} Lay it{', or end your turn' if 'stop' in kinds else ''}."
    if under_penalty(table):
        way = "Or answer with a raised card." if can_lay else "You have no answer."
        way = way if "take" in kinds else "But you hold an answer, and must lay it."
    elif can_lay:
        way = f"Lay a raised card{', or draw' if 'draw' in kinds else ''}."
    elif state.hands[table.seat] & table.opening & ~table.rules.stand_ins:
        way = "You may not go out on that card, so draw."
    else:
        way = f"Nothing fits, so draw{' until a card does' if table.must_follow else ''}."
    return " ".join([*_what_is_happening(table, who), way])


def offer_in(state: State, who: Names) -> Offer:
    """Offer the person their moves in a position in which they are to move."""
    table, moves = state.table, [*open_moves(state)]
    honest = [move for move in moves if not move.is_a_cheat]
    cards = [move.what for move in honest if move.kind == "lay"]
    offer = Offer(html(_prompt(state, who, {move.kind for move in honest})))
    offer.cards, offer.choices = ([], cards) if table.joker_to_name else (cards, [])
    for move in (move for move in moves if move.kind != "lay"):
        button = button_for(move, table)
        button.is_main = move.kind == "stop" or honest == [move]
        place = offer.extras if move.kind in ("demand", "suit") else offer.buttons
        (offer.cheats if move.is_a_cheat else place).append(button)
        if move.kind in ("draw", "take"):
            offer.stock = str(move) if move.kind == "draw" or table.penalty_cards else ""
            offer.forced = str(move) if len(moves) == 1 else ""
    return offer


class Board:
    """A board is what the person sees after some `moves` that are not yet made.

    It has the fields of their `Preview`, and refuses an illegal move.
    """

    def __init__(
        self, session: Session, moves: Sequence[NamedMove] = (), calls: bool = True
    ) -> None:
        preview = session.preview(moves[:MAX_TURN_MOVES], calls)
        self.view, self.moves, self.state, self.is_whole, self.misses_the_call = preview
        self.rules, self.seat = session.rules, int(self.view.table.seat)
        unnamed = around(self.seat, int(self.view.table.players), session.sheet)
        self.who = by_name(session.names, self.seat) if session.names else unnamed

    @property
    def is_forced(self) -> bool:
        """Say whether the turn is one move, to which there was no other."""
        return len(self.moves) == len(open_moves(self.view)) == 1

    @property
    def scene(self) -> Scene:
        """Describe the table. A card that ends the turn lies on the pile, with what it leaves."""
        scene = scene_of(self.state, self.rules, self.seat, self.who)
        if self.is_whole and (last := self.moves[-1]).kind == "lay":
            after = transitions_of(self.state, [last], calls=True)[0].after
            scene.tags = scene_of(after, self.rules, self.seat, self.who).tags
            if not self.state.table.joker_to_name:
                scene.seats[0].hand.remove(last.what)
                scene.pile = [last.what]
        return scene

    @property
    def offer(self) -> Offer:
        """Gather what can be tapped next. There is nothing once the turn is whole."""
        offer = Offer() if self.is_whole else offer_in(self.state, self.who)
        offer.buttons += [Button("Undo", do="undo")] if self.moves and not self.is_whole else []
        return offer

    def screen(self, note: Note | None = None) -> Screen:
        """Make the screen that shows this board, with nothing of the game's story."""
        moves = [*map(str, self.moves)]
        return Screen(
            scene=self.scene, moves=moves, is_mid_turn=bool(moves), offer=self.offer, note=note
        )
