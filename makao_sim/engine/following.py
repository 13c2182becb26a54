"""This module follows a game through its notes, line by line, and refuses what cannot have been."""

import contextlib
import dataclasses
import functools
import itertools
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from makao_sim.common.errors import FieldError, InputError
from makao_sim.common.words import capitalised, counted
from makao_sim.engine.cards import CARD_NAMES, Card, card_name, cards, each_copy, parse_card
from makao_sim.engine.copies import copies_of
from makao_sim.engine.dealing import BLANK, deal, refill_now, stack_up
from makao_sim.engine.determinization import is_possible
from makao_sim.engine.events import events_of
from makao_sim.engine.hidden_moves import HiddenMove, hold, lent, named_among, unseen_cards
from makao_sim.engine.knowledge import hypergeometric_chance_of_none
from makao_sim.engine.moves import NamedMove, find_move
from makao_sim.engine.notes import ME, Line, Notes, SlipError
from makao_sim.engine.position import Deck
from makao_sim.engine.refusals import what_can_be_demanded, why_not
from makao_sim.engine.rules.compiled import FORBIDDEN, TURN_GOES_ON, UNTIL_ABLE
from makao_sim.engine.rules.ruleset import check_player_count
from makao_sim.engine.seen import Seen, seen_state, set_the_match
from makao_sim.engine.state import (
    NOBODY,
    Seat,
    Stack,
    State,
    dealt_each,
    hand_of,
    names_held,
    new_state,
    pile_of,
    under_penalty,
    unseen_by,
)
from makao_sim.engine.transitions import Transition, open_moves
from makao_sim.jit.records import copy_record, new_record

_DRAW, _TAKE, _STOP = NamedMove("draw"), NamedMove("take"), NamedMove("stop")
_CARDS, _VERDICTS = {*CARD_NAMES}, ("caught", "wrong")
_PASSES = ("draw", "take", "skip", "pass")
_FROM_THE_DEAL = ("hand", "top", "scores", "deals_played")  # Only these keys go with a fresh deal.


@dataclass(frozen=True)
class Followed:
    """This is a game as far as some lines of its notes take it. Its states hold no hidden card."""

    notes: Notes  # It has just those lines.
    start: State
    made: tuple[Transition, ...] = ()
    reshuffled: State | None = None  # This is the game now, if the last line was a reshuffle.
    last: HiddenMove | None = None
    earlier: "Followed | None" = None  # This is the game without the last line.

    @property
    def state(self) -> State:
        if self.reshuffled is not None:
            return self.reshuffled
        return self.made[-1].after if self.made else self.start

    @property
    def unnamed(self) -> int:
        """Count the cards that the writer of the notes has got, and has yet to name."""
        seat = self.notes.seat
        return int(self.state.table.hand_size[seat]) - len(names_held(self.state, seat))

    @property
    def is_the_writers_turn(self) -> bool:
        """Say whether the writer is to move, with every card of theirs named."""
        line, seat = self.open_line, self.notes.seat
        is_to_move = self.state.table.seat == seat and not (line and line.seat != seat)
        return bool(is_to_move and not (self.unnamed or self.state.over))

    @property
    def open_line(self) -> Line | None:
        """Return the last line, if its turn is still being written."""
        return lines[-1] if (lines := self.notes.lines) and lines[-1].is_open else None

    def after_any_turn_sat_out(self) -> "Followed":
        """Let others sit out the turns that are pending, since notes may leave those out."""
        with contextlib.suppress(SlipError):
            if not self.is_the_writers_turn:
                return self.then(Line(self.notes.seat, (), is_open=True))
        return self

    def then(self, line: Line) -> "Followed":
        """Follow one more line, or raise a `SlipError`."""
        lines = self.notes.lines
        if self.earlier and (last := self.open_line):
            if last.seat == line.seat:
                return self.earlier.then(line._replace(words=last.words + line.words))
            return self.earlier.then(last._replace(is_open=False)).then(line)
        is_a_sequel = lines and lines[-1].seat == line.seat != self.state.table.seat
        if is_a_sequel and self.earlier and lines[-1].words[:1] in (("draw",), ("take",)):
            # What was laid after drawing may have a line of its own.
            with contextlib.suppress(SlipError):
                return self.earlier.then(line._replace(words=lines[-1].words + line.words))
        return _LineFollower(self, line).followed()


def _dealt(notes: Notes) -> State:
    """Deal the writer's hand and the top card, and blanks to the others."""
    start, players, seat = notes.start, len(notes.players), notes.seat
    for key, value in dataclasses.asdict(start).items():
        if value and key not in _FROM_THE_DEAL:
            cause = "That is only for notes that begin in the middle of a game."
            raise FieldError(key, f"{cause} They need a line such as `others: 3, 5`.")
    check_player_count(players, notes.rules)
    state = new_state(notes.rules, players)
    table, deck = state.table, Deck(state.table.rules)
    with _as_a_fault_of("hand"):
        hand = deck.take(start.hand)
    if len(hand) != (each := dealt_each(table)):
        cause = f"By these rules you are dealt {counted(each, 'card')}, not {len(hand)}."
        raise FieldError("hand", cause)
    with _as_a_fault_of("top"):
        top = deck.take_top(start.top)[1]
    order = [*[BLANK] * each * seat, *hand, *[BLANK] * each * (players - seat - 1), top]
    stack_up(
        table, stack := new_record(Stack), order + [BLANK] * (table.rules.card_count - len(order))
    )
    if start.scores or start.deals_played:
        set_the_match(notes.rules, table, start)
    deal(state, stack)
    state.hands[:players] = [0] * players
    hold(state, seat, [*map(card_name, hand)])
    if table.rules.stand_ins >> top & 1 or not _may_be(state, seat):
        raise FieldError("top", f"By these rules a game cannot begin on {card_name(top)}.")
    return state


@contextlib.contextmanager
def _as_a_fault_of(key: str) -> Iterator[None]:
    """Blame any wrong input within this block on one key of the heading."""
    try:
        yield
    except InputError as error:
        raise FieldError(key, getattr(error, "cause", "") or str(error)) from None


def _in_the_middle(notes: Notes) -> State:
    """Set up the position of notes that begin at one of the writer's turns."""
    state = seen_state(notes.rules, notes.start)
    if notes.seat or state.table.players != len(notes.players):
        cause = f"Name {ME} first among the players, and give a number of cards for each other one."
        raise FieldError("others", cause)
    # A penalty brings a guess at the cards that it came from, which later lines could belie.
    table, deck = state.table, Deck(state.table.rules)
    seen = [deck.take_top(notes.start.top)[1], *deck.take(notes.start.pile)]
    table.stock_size += len(each_copy(*pile_of(table))) - len(seen)
    table.pile, table.pile_doubles = copies_of(seen)
    hold(state, 0, names_held(state, 0))
    return state


def begun(notes: Notes) -> Followed:
    """Return the game as the heading of its notes gives it, before any of their turns."""
    try:
        start = _in_the_middle(notes) if notes.start.others else _dealt(notes)
    except FieldError as error:
        cause = error.cause or str(error)
        if error.field not in notes.places and error.field in Seen.__annotations__:
            cause += f" Say so in a line that begins with `{error.field.replace('_', ' ')}:`."
        raise SlipError(notes.places.get(error.field, 0), cause) from None
    if notes.start.scores:  # A deal of a match ends as its points are counted.
        start.table.rules.end_at_first_out = True
    return Followed(dataclasses.replace(notes, lines=()), start)


def followed(notes: Notes) -> Followed:
    """Follow all the notes, or raise a `SlipError` for the first line that cannot be."""
    return functools.reduce(Followed.then, notes.lines, begun(notes))


def _may_be(state: State, seat: Seat) -> bool:
    """Say whether the cards that a seat cannot see can lie so that all it has seen is true."""
    view = copy_record(state)
    view.table.seat = seat
    return bool(is_possible(view))


def _may_hold(state: State, seat: Seat, holder: Seat, card: Card) -> bool:
    """Say whether, for all that a seat knows, another player may hold this card."""
    table, wanted = state.table, cards(card_name(card))
    unseen = unseen_by(table, hand_of(state, seat))
    held = table.hand_size[holder]
    return bool(hypergeometric_chance_of_none(table, holder, held, wanted, unseen) < 1)


class _LineFollower:
    """This follows the words of one line, from the game as the lines before it left it."""

    def __init__(self, earlier: Followed, line: Line) -> None:
        self._earlier, self._line, self._words = earlier, line, deque(line.words)
        self._game, self._me = earlier, earlier.notes.seat
        self._is_own = line.seat == self._me
        self._first = len(earlier.made)  # This is where the line's own moves begin.

    @property
    def _state(self) -> State:
        return self._game.state

    @property
    def _last(self) -> Transition | None:
        """Return the last move of this line, if it has one yet."""
        return self._game.made[-1] if len(self._game.made) > self._first else None

    def _who(self, seat: Seat) -> str:
        return "you" if seat == self._me else self._game.notes.players[seat]

    def _slip(self, cause: str) -> SlipError:
        return SlipError(self._line.number, capitalised(cause))

    def followed(self) -> Followed:
        """Return the game after the line."""
        if self._game.unnamed and not (self._is_own and self._skip_the_verb()):
            cards = counted(self._game.unnamed, "card")
            raise self._slip(f"you got {cards} before this. Name them first, as in `{ME}: got 9C`.")
        if self._line.seat == NOBODY:
            self._reshuffle()
        elif self._game.unnamed or not self._was_sat_out():
            self._follow_the_words()
        notes = dataclasses.replace(self._game.notes, lines=(*self._game.notes.lines, self._line))
        return dataclasses.replace(self._game, notes=notes, earlier=self._earlier)

    def _skip_the_verb(self) -> bool:
        """Drop the words before the cards that an earlier line gave, and say if any follow."""
        while self._words and self._words[0] not in (*_CARDS, "as"):
            self._words.popleft()
        return bool(self._words) or self._line.is_open

    def _reshuffle(self) -> None:
        """Refill the stock now, unless the line before has had to do that already."""
        earlier = self._game.earlier
        if not (earlier and earlier.state.table.pile & ~self._state.table.pile):
            refill_now(state := copy_record(self._state))
            hold(state, self._me, names_held(state, self._me))
            self._game = dataclasses.replace(self._game, reshuffled=state)

    def _was_sat_out(self) -> bool:
        """Say whether the line only tells of a turn that the rules have passed over."""
        is_a_pass = all(word in (*_PASSES, "got") or word.isdigit() for word in self._words)
        if not (is_a_pass and self._game.last) or self._line.seat == self._state.table.seat:
            return False
        events = events_of(self._game.made[-1:])
        return any(
            e.seat == self._line.seat and e.kind in ("was-skipped", "got") for e in events[1:]
        ) and (
            self._line.seat != self._game.last.before.table.seat
            or "skip" in self._words
            or any(e.kind == "missed-call" for e in events)
        )

    def _follow_the_words(self) -> None:
        """Make the line's moves, and check that the hidden cards can still lie somehow."""
        if not self._game.unnamed:
            self._come_to_the_turn()
        if not (self._words or self._line.is_open):
            raise self._slip(f"this line does not say what {self._who(self._line.seat)} did.")
        while self._words:
            self._follow_a_word(self._words.popleft())
        if not self._line.is_open:
            self._end_the_line()
        is_settled = self._last is None or self._state.over or self._game.unnamed
        if not (is_settled or _may_be(self._state, self._me)):
            raise self._slip(
                "that cannot be, after what the players have demanded and drawn on. Check the "
                "lines before it, and that these are your rules."
            )

    def _end_the_line(self) -> None:
        """End the line's turn, and refuse it if it leaves something out."""
        unnamed = self._game.unnamed
        if unnamed and self._game.last and self._game.last.got:
            raise self._wrong_size(len(self._game.last.got))
        if not unnamed:
            self._end_the_turn()
        if "missed" in self._line.words and not self._has_missed():
            raise self._slip('no call of "Makao" was due in this turn.')

    def _come_to_the_turn(self) -> None:
        """Sit out the turns that the notes leave out, and refuse a player who is out of turn."""
        while (table := self._state.table).seat != self._line.seat or self._state.over:
            if self._state.over:
                raise self._slip("the game is over by then.")
            sits_out = table.penalty_turns and not (table.penalty_cards or table.run_length)
            if not (sits_out and _TAKE in open_moves(self._lent([]))):
                whose = "your" if table.seat == self._me else f"{self._who(table.seat)}'s"
                raise self._slip(
                    f"{self._who(self._line.seat)} played out of turn: it is {whose} turn."
                )
            self._make(HiddenMove(self._me, self._lent([]), _TAKE))
            self._first += 1

    def _follow_a_word(self, word: str) -> None:
        """Act on one word, and on any that belong to it."""
        if word == "as":
            if self._state.table.joker_to_name and self._words and self._words[0] in _CARDS:
                return
            word = "AS"
        if word in _CARDS and self._is_own and self._game.unnamed:
            self._name(word)
        elif word in ("got", "missed", "stop"):
            has_happened = self._has_missed() if word == "missed" else self._game.unnamed
            if not has_happened and (self._is_own or word != "got"):
                self._end_the_turn()
            if word == "stop" and not self._last and not self._state.table.has_drawn:
                raise self._slip("a turn cannot end before a card is laid or drawn.")
        elif word in _PASSES:
            self._pass(word)
        elif move := find_move(word):
            self._play(move)
        elif word != "makao" and not (word.isdigit() and {"got", "missed"} & {*self._line.words}):
            raise self._slip(
                f"{word!r} makes no sense there. A card has a rank and a suit, as in 7S."
            )

    def _has_missed(self) -> bool:
        return bool(self._state.missed_calls > self._earlier.state.missed_calls)

    def _calls(self) -> bool:
        """Say whether a call that falls due with this move is made, as it is unless `missed`."""
        said = (word for word in self._words if word in ("makao", "missed"))
        return next(said, "makao") == "makao"

    def _lent(self, cards: list[Card]) -> State:
        """Return the game with these cards lent to the mover, unless their hand is known."""
        return self._state if self._state.table.seat == self._me else lent(self._state, cards)

    def _make(self, move: HiddenMove, after: State | None = None) -> None:
        after = move.made() if after is None else after
        made = (*self._game.made, Transition(self._state, move.move, after))
        self._game = dataclasses.replace(self._game, made=made, last=move, reshuffled=None)

    def _name(self, name: str) -> None:
        """Take note of a card that the last move gave to the writer, and make that move again."""
        last, (before, move, _) = self._game.last, self._game.made[-1]
        assert last
        self._refuse_if_seen(name)
        last = last._replace(got=(*last.got, name))
        made = (*self._game.made[:-1], Transition(before, move, last.made()))
        self._game = dataclasses.replace(self._game, made=made, last=last)

    def _refuse_if_seen(self, name: str) -> Card:
        """Return the hidden card of this name, or refuse it if each copy is in sight."""
        state = self._state
        if found := named_among(unseen_cards(state, self._me), [name]):
            return found[0]
        if not state.table.rules.deck >> parse_card(name) & 1:
            raise self._slip(f"the deck of these rules has no {name}.")
        place = "in your hand" if name in names_held(state, self._me) else "on the pile"
        times = "once too often" if state.table.rules.doubles else "twice"
        raise self._slip(f"{name} is seen {times}: it is {place} already.")

    def _wrong_size(self, noted: int) -> SlipError:
        """Make the error for a line that gives another number of cards than the last move did."""
        before, move, after = self._game.made[-1]
        seat = self._line.seat
        got = after.table.hand_size[seat] - before.table.hand_size[seat]
        got += move.kind == "lay" and before.table.seat == seat
        what = (
            "the penalty is"
            if move.kind == "take"
            else f"by these rules {self._who(seat)} must get"
        )
        if move.kind == "draw" and before.table.rules.after_drawing == UNTIL_ABLE:
            return self._slip("by these rules a player draws until a card fits, and then stops.")
        return self._slip(f"{what} {counted(got, 'card')} here, not {noted}.")

    def _refuse_after_the_turn(self, word: str) -> None:
        """Refuse a move once the line's turn is over, unless its player has the next one too."""
        last, state = self._last, self._state
        if self._game.unnamed and not self._is_own:
            raise self._slip(
                "you get cards here, so end this line. Name them on the next, as in "
                f"`Me: got 4S KD`, and begin another for the {word} that follows."
            )
        if self._game.unnamed and self._game.last and self._game.last.move.depends_on_chance:
            raise self._wrong_size(len(self._game.last.got))
        is_new = word in _CARDS and self._is_own and word not in names_held(state, self._me)
        if is_new and self._game.last and self._game.last.got:
            more = itertools.takewhile(_CARDS.__contains__, self._words)
            raise self._wrong_size(len(self._game.last.got) + 1 + len([*more]))
        if state.table.seat == self._line.seat and not state.over:
            return
        who, word = self._who(self._line.seat), word.replace(":", " ")
        if not state.table.hand_size[self._line.seat]:
            raise self._slip(f"{who} had no card left by then, so {word} cannot follow.")
        if word.startswith("demand") and state.table.rules.demand_cards >> state.table.top & 1:
            raise self._slip(what_can_be_demanded(state.table))
        if last and last.move.kind == "lay":
            raise self._slip(f"{word} cannot follow {last.move.what} in one turn.")
        raise self._slip(f"by these rules the turn is over by then, so {word} cannot follow.")

    def _to_be_laid(self, words: list[str], is_a_take: bool = False) -> list[Card]:
        """Return the hidden cards that these words show the mover to hold, up to any next draw."""
        table, names = self._state.table, list[str]()
        unseen, is_a_name = unseen_cards(self._state, self._me), bool(table.joker_to_name)
        for index, word in enumerate(words):
            verb, _, what = word.rpartition(":")
            if word == "as" and not (is_a_name and words[index + 1 :]):
                what = "AS"
            if word in _PASSES:
                break
            if verb == "demand" and not table.rules.demand_any_rank:
                of_the_rank = cards(what) & table.rules.demandable
                left = (c for c in unseen if of_the_rank >> c & 1)
                names += [
                    card_name(c) for c in left if names.count(card_name(c)) < unseen.count(c)
                ][:1]
            elif what in _CARDS and verb in ("", "cheat"):
                names += [] if is_a_name else [what]
                is_a_name = not is_a_name and bool(table.rules.stand_ins >> parse_card(what) & 1)
        if is_a_take:  # It brings cards from the pile, if the stock has to be refilled.
            unseen += each_copy(*pile_of(table))
        held = named_among(unseen, names)
        if len(held) >= (room := table.hand_size[table.seat]) and not is_a_take:
            return held[:room]
        if self._line.is_open:
            return [*held, *(card for card in unseen if card not in held)]  # Any may come next.
        if "missed" in words and table.rules.pairs == FORBIDDEN and held:
            # The card that allowed a pair stays in the hand, if a missed call ends the run.
            followers = table.rules.follows[held[-1]] & ~table.rules.demandable
            return (
                held + [card for card in unseen if followers >> card & 1 and card not in held][:1]
            )
        return held

    def _play(self, move: NamedMove) -> None:
        """Make a move that lays a card, names a rank or a suit, or calls a bluff."""
        table, seat = self._state.table, self._line.seat
        is_from_the_hand = move.kind in ("lay", "cheat") and not table.joker_to_name
        if is_from_the_hand and not self._is_own:
            self._refuse_unless_held(self._refuse_if_seen(move.what))
        self._refuse_after_the_turn(str(move))
        before = self._lent(self._to_be_laid([str(move), *self._words]))
        if move not in open_moves(before):
            raise self._slip(why_not(move, before, self._who(seat)))
        verdict = self._words.popleft() if self._words and self._words[0] in _VERDICTS else ""
        if move.kind == "call-bluff" and table.drawer == self._me:
            if verdict and (verdict == "caught") != bool(self._state.drawer_bluffed):
                raise self._slip(
                    f"when you drew, {'a' if verdict == 'wrong' else 'no'} card of yours fitted."
                )
        elif move.kind == "call-bluff" and not verdict:
            raise self._slip(
                "say how the call turned out: `call-bluff right`, or `call-bluff wrong`."
            )
        self._make(HiddenMove(self._me, before, move, self._calls(), verdict == "caught"))

    def _refuse_unless_held(self, card: Card) -> None:
        """Refuse a card that the game so far shows the player not to hold, and say since when."""
        seat, game = self._line.seat, self._earlier
        if not self._state.table.hand_size[seat] or _may_hold(self._state, self._me, seat, card):
            return
        if self._last and self._last.move.kind in ("draw", "take"):
            return  # If it does not fit after the draw, that is the plainer cause.
        while game.earlier and not _may_hold(game.earlier.state, self._me, seat, card):
            game = game.earlier
        number = game.notes.lines[-1].number if game.notes.lines else 0
        raise self._slip(
            f"{self._who(seat)} cannot hold {card_name(card)}. By these rules, "
            f"{f'line {number}' if number else 'the game so far'} shows that it is elsewhere."
        )

    def _pass(self, word: str) -> None:
        """Draw, or take the penalty, whichever is due. A number may say how many cards it was."""
        self._refuse_after_the_turn(word)
        table, seat = self._state.table, self._line.seat
        noted = int(self._words.popleft()) if self._words and self._words[0].isdigit() else None
        move = _TAKE if under_penalty(table) else _DRAW
        if (word == "skip" and not table.penalty_turns) or (word == "take" and move == _DRAW):
            raise self._slip(
                f"there is no penalty for {self._who(seat)} to take. Write `draw` for a draw."
            )
        short = NamedMove("short-take", str(noted))
        move = short if short in open_moves(self._lent([])) else move
        if move not in open_moves(self._lent([])):
            raise self._slip(why_not(move, self._lent([]), self._who(seat)))
        is_caught = move == short and bool(self._words) and self._words[0] == "caught"
        if is_caught:
            self._words.popleft()
        if move == _DRAW and not self._is_own:
            self._draw(noted)
        else:
            before = self._lent(self._to_be_laid([*self._words], is_a_take=True))
            self._make(HiddenMove(self._me, before, move, is_caught=is_caught))
        got = self._state.table.hand_size[seat] - table.hand_size[seat]
        if move == _TAKE and noted not in (None, table.penalty_cards or table.penalty_turns, got):
            if not table.penalty_cards:
                raise self._slip(
                    f"the penalty is {counted(table.penalty_turns, 'turn')} here, not {noted}."
                )
            raise self._wrong_size(noted or 0)

    def _draw(self, noted: int | None) -> None:
        """Make another player's draw, with cards in the stock that bring about what was seen."""
        table, number = self._state.table, 1 if noted is None else noted
        deck = int(table.rules.deck & ~table.rules.stand_ins)
        misfit, fit = (
            each_copy(deck & ~int(table.opening))[:1],
            each_copy(deck & int(table.opening))[:1],
        )
        names = ["AS" if word == "as" else word for word in self._words][:1]
        laid = [parse_card(name) for name in names if name in _CARDS]
        for last in [laid] if laid else filter(None, [misfit * 2, fit]):
            move = HiddenMove(
                self._me, self._lent([]), _DRAW, coming=(*misfit * (number - 1), *last)
            )
            got = (after := move.made()).table.hand_size[table.seat] - table.hand_size[table.seat]
            if got == number or (got == 0 and noted is None):
                return self._make(move, after)
        self._make(move, after)
        if table.rules.after_drawing == TURN_GOES_ON and 0 < got < number:
            return self._words.extendleft([str(number - got), "draw"])
        if laid and got > number:
            raise self._slip(
                f"{card_name(laid[0])} does not fit, so the drawing cannot stop with it."
            )
        raise self._wrong_size(number)

    def _end_the_turn(self) -> None:
        """Stop a run or keep a card that was drawn, if the turn has not ended by itself."""
        table = self._state.table
        if (
            self._state.over
            or table.seat != self._line.seat
            or not (table.run_length or table.has_drawn)
        ):
            return
        kept = (
            [] if table.run_length or not table.rules.must_lay else each_copy(int(table.fits))[:1]
        )
        before = self._lent(kept)
        if _STOP not in open_moves(before) or (table.must_follow and not table.run_length):
            raise self._slip(why_not(_STOP, before, self._who(self._line.seat)))
        calls = "missed" not in self._line.words or self._has_missed()
        self._make(HiddenMove(self._me, before, _STOP, calls))
