"""This module asks, tap by tap, for the position from which a real game is followed."""

import contextlib
import dataclasses
from collections.abc import Generator, Sequence
from typing import Any

import msgspec

from makao_sim.coach.board import Button, Offer
from makao_sim.common.errors import InputError
from makao_sim.common.words import capitalised
from makao_sim.engine.cards import CARD_NAMES, RANKS, SUIT_WORDS, card_name, card_names
from makao_sim.engine.following import begun
from makao_sim.engine.notes import Notes
from makao_sim.engine.position import Deck
from makao_sim.engine.rules.compiled import compile_rules
from makao_sim.engine.seen import NOTHING
from makao_sim.report.narration import by_name
from makao_sim.report.scenes import Scene, SeatScene, html, scene_of

Questions = Generator[Offer, str, None]
NUMBERS_AT_A_TIME = 12
MOST_PENALTY = 40
_HEADING = "The position"
_DONE, _HIGHER = "done", "higher"
_PENDING = ("penalty", "demand", "barred", "named")


class Start:
    """A start is the heading of some notes, as far as the person's `answers` have filled it in.

    `notes` gives the players, the rules and any scores. The `offer` is None once all is answered.
    """

    def __init__(self, notes: Notes, is_in_the_middle: bool, answers: Sequence[str]) -> None:
        self.notes, self._is_in_the_middle = notes, is_in_the_middle
        self._who, self._tables = by_name(notes.players, notes.seat), compile_rules(notes.rules)
        self._deck, self._hand, self._pile = Deck(self._tables), list[str](), list[str]()
        self._sizes = [] if is_in_the_middle else [self._dealt] * (len(notes.players) - 1)
        questions = self._questions()
        self.offer: Offer | None = next(questions)
        for answer in answers:
            offer = self.offer or Offer()
            if answer not in (*offer.choices, *(b.move for b in (*offer.buttons, *offer.extras))):
                raise InputError("That cannot be the start of a game.")
            try:
                self.offer = questions.send(answer)
            except StopIteration:
                self.offer = None

    @property
    def _dealt(self) -> int:
        return self.notes.rules.dealt_each(len(self.notes.players))

    def _with(self, **fields: Any) -> Notes:
        """Return the notes with these keys of their heading changed."""
        return dataclasses.replace(
            self.notes, start=dataclasses.replace(self.notes.start, **fields)
        )

    def _can_be(self, **fields: Any) -> bool:
        with contextlib.suppress(InputError):
            return bool(begun(self._with(**fields)))
        return False

    def _unused(self, among: int = -1) -> list[str]:
        """Name the cards of a set that have not been tapped yet."""
        return [*dict.fromkeys(card_name(c) for c in self._deck.unused if int(among) >> c & 1)]

    def _questions(self) -> Questions:
        """Ask for the hand and the top card, and in the middle of a game for all else in sight."""
        yield from self._ask_for_the_hand()
        yield from self._ask_for_the_top()
        if self._is_in_the_middle:
            yield from self._ask_for_the_sizes()
            yield from self._ask_what_is_pending()
        while True:
            facts = self._further_facts() if self._is_in_the_middle else {}
            extras = [Button(html(label), str(n)) for n, label in enumerate(facts)]
            prompt = (
                "Tap anything else that is true, and then start." if facts else "Is that right?"
            )
            start = Button("Start", _DONE, is_main=True)
            if (answer := (yield Offer(prompt, extras=extras, buttons=[start]))) == _DONE:
                return
            self.notes = self._with(**[*facts.values()][int(answer)])

    def _ask_for_the_hand(self) -> Questions:
        most = len(self._deck.unused) - len(self.notes.players) - 1
        while len(self._hand) < (most if self._is_in_the_middle else self._dealt):
            left = "" if self._is_in_the_middle else f" {self._dealt - len(self._hand)} to go."
            done = [Button("That is all", _DONE, is_main=True)]
            buttons = done if self._hand and self._is_in_the_middle else []
            answer = yield Offer(
                f"Tap in your cards.{left}", choices=self._unused(), buttons=buttons
            )
            if answer == _DONE:
                break
            self._hand += map(card_name, self._deck.take([answer]))
        self.notes = self._with(hand=" ".join(self._hand))

    def _ask_for_the_top(self) -> Questions:
        tables, is_in_the_middle = self._tables, self._is_in_the_middle
        jokers = tables.stand_ins | tables.transparent
        choices = self._unused(-1 if is_in_the_middle else tables.start_cards & ~jokers)
        prompt = "Which card is on top?" if is_in_the_middle else "Which card was turned up?"
        top = yield Offer(prompt, choices=choices)
        [card], self._pile = self._deck.take([top]), [top]
        if tables.stand_ins >> card & 1:
            choices = [*dict.fromkeys(card_names(tables.deck & ~jokers))]
            top += ":" + (yield Offer("Which card does it stand for?", choices=choices))
        elif jokers >> card & 1:
            self.notes = self._with(pile=top)
            top = yield Offer("Which card lies under it?", choices=self._unused(~jokers))
            self._pile.insert(0, card_name(*self._deck.take([top])))
        self.notes = self._with(top=top)

    def _ask_for_a_number(self, prompt: str, numbers: Sequence[int]) -> Generator[Offer, str, int]:
        """Ask for one of these numbers, a few at a time."""
        while True:
            shown, numbers = numbers[:NUMBERS_AT_A_TIME], numbers[NUMBERS_AT_A_TIME:]
            extras = [Button(str(each or "None"), str(each)) for each in shown]
            buttons = [Button("More than that", _HIGHER)] if numbers else []
            if (answer := (yield Offer(html(prompt), extras=extras, buttons=buttons))) != _HIGHER:
                return int(answer)

    def _ask_for_the_sizes(self) -> Questions:
        others = len(self.notes.players) - 1
        for seat in range(1, others + 1):
            most = len(self._deck.unused) - sum(self._sizes) - (others - seat)
            prompt = f"How many cards does {self._who(seat)} hold?"
            self._sizes.append((yield from self._ask_for_a_number(prompt, range(1, most + 1))))
        self.notes = self._with(others=", ".join(map(str, self._sizes)))

    def _ask(self, key: str, prompt: str, labels: dict[str, str]) -> Questions:
        """Ask for one key of the heading, if more than one of its answers can be true."""
        possible = [value for value in labels if self._can_be(**{key: value})]
        if len(possible) > 1:
            extras = [Button(html(labels[value]), value) for value in possible]
            self.notes = self._with(**{key: (yield Offer(prompt, extras=extras))})

    def _ask_what_is_pending(self) -> Questions:
        """Ask about a penalty, a demand and a suit, wherever one can stand on the top card."""
        self.notes = self._with(**dict.fromkeys(_PENDING, NOTHING))
        amounts = [n for n in range(MOST_PENALTY + 1) if self._can_be(penalty=str(n))]
        if len(amounts) > 1:
            is_of_turns = begun(self._with(penalty=str(amounts[1]))).state.table.penalty_turns
            what = "turns must you sit out" if is_of_turns else "cards must you take"
            amount = yield from self._ask_for_a_number(f"How many {what}?", amounts)
            self.notes = self._with(penalty=str(amount or NOTHING))
        ranks = {NOTHING: "None", **{rank: rank for rank in RANKS}, "open": "No rank was named"}
        suits = {NOTHING: "None"} | {suit: capitalised(suit) for suit in SUIT_WORDS}
        yield from self._ask("demand", "Which rank is demanded?", ranks)
        if self.notes.start.demand != NOTHING:
            makers = {str(n): capitalised(self._who(n)) for n in range(len(self.notes.players))}
            yield from self._ask("demander", "Who demanded it?", makers | {NOTHING: "Nobody here"})
        yield from self._ask("barred", "Which suit is barred?", suits)
        yield from self._ask("named", "Which suit was named?", suits)
        needless = (key for key in _PENDING if getattr(self.notes.start, key) == NOTHING)
        self.notes = self._with(**{key: "" for key in needless if self._can_be(**{key: ""})})

    def _further_facts(self) -> dict[str, dict[str, Any]]:
        """Give what else may be true of the position, each with the keys that would say so."""
        start, facts = self.notes.start, dict[str, dict[str, Any]]()
        turns_out = [*map(int, start.sitting_out.split())] or [0] * len(self._sizes)
        for seat in range(1, len(self.notes.players)):
            name, drew = self._who(seat), f"{seat}:{start.top.rpartition(':')[2]}"
            if drew not in start.passed_on.split() and start.penalty in ("", NOTHING):
                facts[f"{name} just drew"] = {"passed_on": f"{start.passed_on} {drew}".strip()}
            if self._tables.sit_out_cards:
                more = [turns + (n == seat) for n, turns in enumerate(turns_out, 1)]
                label = f"{name} sits out{' longer' * bool(turns_out[seat - 1])}"
                facts[label] = {"sitting_out": " ".join(map(str, more))}
        if not start.just_drew:
            facts["I may call a bluff now"] = {"just_drew": True}
        if not start.must_follow:
            facts["I laid that card myself"] = {"must_follow": True}
        return {label: keys for label, keys in facts.items() if self._can_be(**keys)}

    @property
    def scene(self) -> Scene:
        """Describe the table as far as it is known."""
        notes, seat = self.notes, self.notes.seat
        with contextlib.suppress(InputError):
            if notes.start.top and bool(notes.start.others) == self._is_in_the_middle:
                scene = scene_of(begun(notes).state, notes.rules, seat, self._who)
                return msgspec.structs.replace(scene, heading=_HEADING)
        hand, players = sorted(self._hand, key=CARD_NAMES.index), len(notes.players)
        sizes = [len(hand), *self._sizes, *[0] * players]
        seats = [
            SeatScene(
                each, capitalised(self._who(each)), size, hand * (each == seat), False, "", "", None
            )
            for each, size in zip(
                ((seat + n) % players for n in range(players)), sizes, strict=False
            )
        ]
        return Scene(seats, self._pile, len(self._deck.unused) - sum(self._sizes), [], 0, _HEADING)
