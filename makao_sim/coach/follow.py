"""This module lets the person follow a real game by taps. Each tap adds a word to its notes.

What can be tapped is found by trying each word, so the notes and the screen cannot disagree.
"""

import contextlib
from collections.abc import Iterable

from makao_sim.coach.board import Button, Offer, button_for, offer_in
from makao_sim.common.errors import InputError
from makao_sim.common.words import capitalised, counted
from makao_sim.engine.cards import card_name
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.following import Followed
from makao_sim.engine.hidden_moves import unseen_cards
from makao_sim.engine.moves import NAMED_MOVES, NamedMove, parse_move
from makao_sim.engine.notes import Line, SlipError
from makao_sim.engine.rules.compiled import TURN_GOES_ON
from makao_sim.engine.state import NOBODY, State, under_penalty
from makao_sim.report.narration import by_name
from makao_sim.report.scenes import html

MORE, RESHUFFLE = "more", "reshuffle"  # These taps are no words of a turn.
MOST_DRAWN = 20
LOW_STOCK = 3  # A table may reshuffle a little before the stock is empty.
_NAMINGS = [str(move) for move in NAMED_MOVES.values() if move.kind in ("demand", "suit")]


def _with_the_last_line(game: Followed, words: Iterable[str], is_open: bool = True) -> Followed:
    """Follow the last line again, with other words."""
    assert game.earlier
    return game.earlier.then(Line(game.notes.lines[-1].seat, (*words,), is_open))


def _with(game: Followed, tap: str) -> Followed:
    """Add the words of a tap to the open line or to a new one, and leave that line open."""
    words = tap.split()
    if game.open_line or words[0] in ("missed", "caught"):
        return _with_the_last_line(game, [*game.notes.lines[-1].words, *words])
    if game.unnamed:
        return game.then(Line(game.notes.seat, ("got", *words), is_open=True))
    return game.then(Line(int(game.state.table.seat), (*words,), is_open=True))


def _is_possible(game: Followed, tap: str) -> bool:
    with contextlib.suppress(SlipError):
        return bool(_with(game, tap))
    return False


def _possible(game: Followed, taps: Iterable[str]) -> list[str]:
    """Pick out the taps that the rules and the game so far allow."""
    return [tap for tap in dict.fromkeys(taps) if _is_possible(game, tap)]


def _cards(game: Followed) -> list[str]:
    """Name each card out of sight that could come next: be laid, be stood for, or be drawn."""
    table, line = game.state.table, game.open_line
    if table.joker_to_name and not game.unnamed:
        return _possible(game, (move.what for move in NAMED_MOVES.values() if move.kind == "lay"))
    cards = unseen_cards(game.state, game.notes.seat)
    has_drawn = line and (line.words[-1] == "draw" or line.words[-1].isdigit())
    if not (game.unnamed or has_drawn):
        cards = [card for card in cards if table.fits >> card & 1]
    return _possible(game, map(card_name, cards))


def _numbers(game: Followed) -> list[str]:
    """List how many cards another player may just have drawn, if there is more than one answer."""
    line = game.open_line
    if not (line and line.words[-1] == "draw" and line.seat != game.notes.seat):
        return []
    may_be_several = game.state.table.rules.after_drawing != TURN_GOES_ON and _is_possible(
        game, "2"
    )
    return _possible(game, map(str, range(1, MOST_DRAWN + 1))) if may_be_several else []


def _closed(game: Followed) -> Followed | None:
    """End the open line, or return None if its turn cannot end there."""
    with contextlib.suppress(SlipError):
        return _with_the_last_line(game, game.notes.lines[-1].words, is_open=False)
    return None


def _is_in_the_turn(game: Followed) -> bool:
    """Say whether the turn in which the last move was made goes on."""
    return not game.state.over and game.made[-1].before.table.turns == game.state.table.turns


def _settled(game: Followed, expects_more: bool) -> Followed:
    """End the open line, unless something is still to be asked.

    Most turns are one card, so another player's is taken to be over unless it `expects_more`.
    """
    line = game.notes.lines[-1]
    if line.seat == game.notes.seat:
        goes_on = game.unnamed or (line.words[0] != "got" and _is_in_the_turn(game))
    else:
        is_asked = _is_in_the_turn(game) and _possible(game, _NAMINGS)
        goes_on = bool(is_asked or _numbers(game) or (expects_more and _goes_on(game)))
    return game if goes_on else _closed(game) or game


def _goes_on(game: Followed) -> bool:
    """Say whether the open line of another player could have one more card in the same turn."""
    may_lay = _is_in_the_turn(game) or game.made[-1].move.kind == "draw"
    return may_lay and not game.unnamed and bool(_cards(game))


def after_a_tap(game: Followed, tap: str) -> Followed:
    """Return the game with one more tap. A tap that is not on offer is refused."""
    offer = offer_for(game)
    buttons = (each.move for each in (*offer.buttons, *offer.extras, *offer.cheats))
    if tap not in (*offer.cards, *offer.choices, *filter(None, buttons)):
        raise InputError("That cannot have happened here.")
    if tap == RESHUFFLE:
        return game.then(Line(NOBODY, ()))
    if tap == MORE:
        return _with_the_last_line(game, game.notes.lines[-1].words)
    line = game.open_line
    return _settled(_with(game, tap), bool(line and not tap.isdigit() and tap != "stop"))


def taken_back(game: Followed) -> Followed:
    """Return the game without its last tap."""
    if not game.earlier:
        return game
    words = game.notes.lines[-1].words[:-1]
    while words and words[-1] != "got":
        with contextlib.suppress(SlipError):  # One tap may have given two words.
            return _settled(_with_the_last_line(game, words), expects_more=True)
        words = words[:-1]
    return game.earlier


def choice_so_far(game: Followed) -> tuple[State, list[NamedMove]]:
    """Return the person's view as their present choice began, and the moves made of it."""
    state, moves = game.state, list[NamedMove]()
    for before, move, _ in reversed(game.made):
        if before.table.turns != state.table.turns or move.depends_on_chance:
            break
        state, moves = before, [move, *moves]
    return seat_view(state), moves


def _is_a_short_take(game: Followed) -> bool:
    """Say whether the last word of the notes is the number of a cheat's take."""
    return game.notes.lines[-1].words[-1].isdigit() and game.made[-1].move.kind == "short-take"


def _amendments(game: Followed) -> list[Button]:
    """Make the buttons that add to a turn which was taken to be over."""
    lines, table, buttons = game.notes.lines, game.state.table, []
    if not lines or lines[-1].seat == NOBODY:
        return []
    line = lines[-1]
    name = html(capitalised(by_name(game.notes.players, game.notes.seat)(line.seat)))
    if line.words and (line.words[-1].startswith("cheat") or _is_a_short_take(game)):
        buttons.append(Button(f"{name} got caught", "caught"))
    if line.is_open:
        return buttons
    with contextlib.suppress(SlipError):
        if line.seat != game.notes.seat and _goes_on(_with_the_last_line(game, line.words)):
            did = "then laid" if game.made[-1].move.kind in ("draw", "take") else "laid more"
            buttons.append(Button(f"{name} {did}", MORE))
    # A pair may have cost a card after the call was due.
    if table.hand_size[line.seat] <= 2 and "missed" not in line.words:
        with contextlib.suppress(SlipError):
            if _with(game, "missed").state.missed_calls > game.state.missed_calls:
                buttons.append(Button(f"{name} forgot “Makao”", "missed"))
    if table.stock_size <= LOW_STOCK and not (game.unnamed or game.state.over):
        buttons.append(Button("We reshuffled", RESHUFFLE))
    return buttons


def _calls(game: Followed) -> list[Button]:
    """Make the buttons for calling a bluff, with each way in which that can turn out."""
    labels = {
        "call-bluff caught": "Called a bluff, rightly",
        "call-bluff wrong": "Called it wrongly",
    }
    return [Button(labels[tap], tap) for tap in _possible(game, labels)]


def _cheats(game: Followed) -> list[Button]:
    """Make a button for each way in which the player to move could cheat."""
    table = game.state.table
    if not table.rules.cheating or (game.open_line and not game.is_the_writers_turn):
        return []
    moves = [move for move in NAMED_MOVES.values() if move.kind == "cheat"]
    moves += [NamedMove("short-take", str(taken)) for taken in range(table.penalty_cards)]
    taps = {f"take {m.what}" if m.kind == "short-take" else str(m): m for m in moves}
    return [Button(button_for(taps[tap], table).label, tap) for tap in _possible(game, taps)]


def _own_turn(game: Followed) -> Offer:
    """Offer the person their legal moves."""
    who = by_name(game.notes.players, game.notes.seat)
    offer = offer_in(game.state, who)
    offer.buttons = [each for each in offer.buttons if each.move != "call-bluff"]
    offer.extras += _calls(game)
    offer.cheats, offer.forced = _cheats(game), ""
    return offer


def _anothers_turn(game: Followed) -> Offer:
    """Ask what another player did, or what else they did."""
    table, line = game.state.table, game.open_line
    name = by_name(game.notes.players, game.notes.seat)(line.seat if line else int(table.seat))
    if numbers := _numbers(game):
        return Offer(
            html(f"How many cards did {name} draw?"), extras=[Button(n, n) for n in numbers]
        )
    taps = _possible(
        game, ["take" if under_penalty(table) else "draw", *(_NAMINGS if line else ())]
    )
    buttons = [button_for(parse_move(tap), table) for tap in taps if not line or tap in _NAMINGS]
    offer = Offer(html(f"What did {name} do?"), choices=_cards(game), cheats=_cheats(game))
    if not line:
        offer.buttons, offer.extras, offer.stock = buttons, _calls(game), "".join(taps)
        return offer
    naming = " and ".join(
        dict.fromkeys("demand" if "demand" in b.move else "name" for b in buttons)
    )
    question = (
        f"What did {name} {naming or 'lay next'}{', or lay next' * bool(naming and offer.choices)}?"
    )
    offer.prompt = html("Which card did the Joker stand for?" if table.joker_to_name else question)
    offer.extras = buttons
    offer.buttons = [Button("That was all", "stop", is_main=True)] if _closed(game) else []
    return offer


def offer_for(game: Followed) -> Offer:
    """Gather all that can be tapped next."""
    if game.unnamed and not (game.open_line and game.notes.lines[-1].seat != game.notes.seat):
        is_a_draw = game.made[-1].move.kind == "draw"
        more = "" if game.unnamed == 1 else f" There are {counted(game.unnamed, 'card')} to name."
        prompt = f"Which card did you {'draw' if is_a_draw else 'get'}?{more}"
        offer = Offer(prompt, choices=_cards(game))
    elif game.is_the_writers_turn:
        offer = _own_turn(game)
    elif game.open_line or not (game.state.over or game.state.table.place[game.notes.seat]):
        offer = _anothers_turn(game)
    else:
        offer = Offer()
    offer.extras += _amendments(game)
    return offer
