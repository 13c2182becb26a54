"""This module works out what a turn leaves in the hand and on the table, as its player sees it."""

import functools
from collections.abc import Sequence

from makao_sim.engine.cards import FIRST_JOKER, Card, CardSet, each_copy, rank_mask, suit_mask
from makao_sim.engine.copies import Copies
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.moves import NamedMove
from makao_sim.engine.rules.compiled import FREE, RuleTables
from makao_sim.engine.rules.settings import MIN_PLAYERS
from makao_sim.engine.state import State, Table, hand_of, under_penalty, unseen_by
from makao_sim.engine.transitions import transitions_of
from makao_sim.studies.coaching.appraisal import Outlook, as_candidate

Run = tuple[Card, ...]
MOST_SEARCHED = 9  # A larger hand has too many ways to be split into runs.


def fewest_runs(rules: RuleTables, hand: Sequence[Card]) -> list[Run]:
    """Split a small hand without wild cards into as few runs as can be. A single card is one."""
    follows = {card: int(rules.follows[card]) for card in hand}

    def is_free(run: Run) -> bool:
        return rules.pairs == FREE or len(run) != 2 or rank_mask(run[0]) != rank_mask(run[1])

    runs: dict[int, Run] = {}  # Each key has a bit for each place in the hand that its run uses.
    reached: dict[tuple[int, Card], Run] = {
        (1 << place, card): (card,) for place, card in enumerate(hand)
    }
    while reached:
        runs |= {used: run for (used, _), run in reversed(reached.items()) if is_free(run)}
        reached = {
            (used | 1 << place, card): (*run, card)
            for (used, last), run in reached.items()
            for place, card in enumerate(hand)
            if not used >> place & 1 and follows[last] >> card & 1
        }

    @functools.cache
    def split(left: int) -> list[Run]:
        ways = (
            [run, *split(left ^ used)]
            for used, run in runs.items()
            if used & left & -left and not used & ~left
        )
        return min(ways, key=len, default=[])

    return split((1 << len(hand)) - 1)


class Afterstate:
    """An afterstate is what one turn leaves, with the outlook of its rollouts if it had any."""

    def __init__(
        self, view: State, moves: Sequence[NamedMove], outlook: Outlook | None = None
    ) -> None:
        view = seat_view(view)
        self.view, self.moves, self.outlook = view, moves, outlook
        self.rules, self.seat = view.table.rules, int(view.table.seat)
        self.turn, made = as_candidate(view, moves), transitions_of(view, moves)
        self.hand: Copies = int(self.turn.turn.hand), int(self.turn.turn.doubles)  # before a draw
        self.held, self.laid = each_copy(*self.hand), each_copy(*hand_of(view, self.seat))
        for card in self.held:
            self.laid.remove(card)
        self.passes = moves[0].kind in ("draw", "take", "call-bluff")
        # What a pass leads to depends on hidden cards, so its table is taken to stay as it is.
        self.table: Table = view.table if self.passes else made[-1].after.table
        self.next = int(self.table.next_in[self.seat] if self.passes else self.table.seat)
        while self.passes and self.next != self.seat and self.table.sitting_out[self.next]:
            self.next = int(self.table.next_in[self.next])
        self.takes = moves[0].kind == "take"
        self.hits = not self.passes and under_penalty(self.table) and self.next != self.seat
        # This counts a draw as one card, though some rules make it more.
        self.size = int(self.table.hand_size[self.seat]) + (moves[0].kind == "draw")
        self.size += int(self.table.penalty_cards) if self.takes else 0

    def among(self, cards: CardSet) -> list[Card]:
        """List the cards that it keeps of a set."""
        return [card for card in self.held if int(cards) >> card & 1]

    @property
    def tame(self) -> list[Card]:
        """List the cards that it keeps, other than wild ones and Jokers."""
        return [card for card in self.among(~self.rules.wilds) if card < FIRST_JOKER]

    @functools.cached_property
    def runs(self) -> list[Run] | None:
        """Split the `tame` cards into runs, or return None if they are too many."""
        return fewest_runs(self.rules, self.tame) if len(self.tame) <= MOST_SEARCHED else None

    def partners(self, card: Card) -> list[Card]:
        """List the other `tame` cards that may come just before or after this one in a run."""
        return [each for each in self.tame if each != card and self.rules.linked[card] >> each & 1]

    def followers(self, card: Card) -> list[Card]:
        """List the other `tame` cards that may open a turn on this one."""
        return [each for each in self.tame if each != card and self.rules.opens[card] >> each & 1]

    @property
    def opening(self) -> CardSet:
        """Return the cards that fit on what it leaves, once any penalty has been taken."""
        table, rules = self.table, self.rules
        if table.demand:
            return int(table.demand | rules.demand_cards)
        if table.barred:
            return int(rules.opens_unless_barred & ~table.barred)
        return int(rules.opens[table.top])

    @property
    def playable(self) -> list[Card]:
        """List the cards that it keeps which fit on what it leaves."""
        return self.among(self.opening)

    @property
    def is_duel(self) -> bool:
        return int(self.view.table.players_left) == MIN_PLAYERS

    @property
    def unseen(self) -> list[Card]:
        return each_copy(*unseen_by(self.view.table, hand_of(self.view, self.seat)))

    @property
    def replies(self) -> list[Card]:
        """List the unseen cards that fit on what it leaves."""
        return [card for card in self.unseen if self.opening >> card & 1]

    def followed(self, held: Sequence[Card], tops: Sequence[Card]) -> int:
        """Count the `tops` on which one of the `held` cards may open a turn."""
        return sum(any(self.rules.opens[top] >> card & 1 for card in held) for top in tops)

    @property
    def known(self) -> list[Card]:
        """List the cards that the opponent in a duel must hold, as they cannot be in the stock."""
        stocked = self.view.table.stocked if self.view.table.stock_size else 0
        return [card for card in self.unseen if self.is_duel and not stocked >> card & 1]

    @property
    def loners(self) -> list[Card]:
        """List the `tame` cards that share no suit or rank with another."""
        kin = {card: suit_mask(card) | rank_mask(card) for card in self.tame}
        return [card for card in kin if sum(kin[card] >> each & 1 for each in self.tame) == 1]

    @property
    def next_holds(self) -> int:
        """Count the cards of the player who moves next."""
        return int(self.view.table.hand_size[self.next])
