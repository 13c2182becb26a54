"""This module holds the game session, which `Game`, the terminal and the coach all play through.

`view` gives what the player to move can see, `preview` tries moves on that view, and `commit` makes
them. None of the three looks at earlier moves, so they cost the same however long the game is.
"""

from collections.abc import Sequence
from typing import NamedTuple

from makao_sim.common.errors import InputError
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.moves import NamedMove
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.state import Seat, State, names_held
from makao_sim.engine.transitions import Transition, open_moves, transitions_of
from makao_sim.engine.turns import points_of
from makao_sim.sim.records import ScoreSheet


class Preview(NamedTuple):
    """A preview is a turn that is being put together. Its states hold no hidden card."""

    view: State  # This is the position before its first move.
    moves: list[NamedMove]
    state: State  # This is the position after its moves, leaving out one that made it whole.
    is_whole: bool  # The turn has ended, or what follows depends on hidden cards.
    misses_the_call: bool = False


class Session:
    """A session is one game under way. A move replaces its `state`, and never changes one."""

    def __init__(self, state: State, rules: Rules, sheet: ScoreSheet | None = None) -> None:
        self.state, self.rules = state, rules
        self.sheet = sheet  # A deal of a match has one, which ends before this deal.
        self.names: Sequence[str] = ()  # Only the players at a real table have any.
        self._called_in_turn = 0

    @property
    def over(self) -> bool:
        return bool(self.state.over)

    @property
    def to_move(self) -> Seat | None:
        """Return the seat to move, or None when the game is over."""
        return None if self.over else int(self.state.table.seat)

    @property
    def turns(self) -> int:
        """Count the turns so far, with the one in progress."""
        return int(self.state.table.turns)

    @property
    def hands(self) -> list[list[str]]:
        """Return the names of the cards in each seat's hand, the hidden ones too."""
        return [names_held(self.state, seat) for seat in range(self.state.table.players)]

    @property
    def places(self) -> list[int | None]:
        """Return each seat's place, from 1, or None while it is still playing."""
        table = self.state.table
        return [int(place) or None for place in table.place[: table.players]]

    @property
    def points(self) -> list[int] | None:
        """Return each seat's score, once the hands have been counted, if the rules keep one."""
        return points_of(self.state)

    def legal_moves(self) -> list[NamedMove]:
        """Return the moves of the seat to move. Any possible cheats come last."""
        return [*open_moves(self.state)]

    def view(self) -> State:
        """Return the game as the player to move sees it, with the hidden cards blank."""
        return seat_view(self.state)

    def call(self) -> None:
        """Call "Makao" for the player to move. The call stands for the rest of this turn."""
        self._called_in_turn = self.turns

    @property
    def has_called(self) -> bool:
        """Say whether "Makao" has been called in this turn."""
        return self._called_in_turn == self.turns

    def preview(self, moves: Sequence[NamedMove], calls: bool) -> Preview:
        """Try moves on the view, up to the first that makes the turn whole. Nothing is changed."""
        view = state = self.view()
        for count, move in enumerate(moves, 1):
            if move.depends_on_chance and move in open_moves(state):
                return Preview(view, [*moves[:count]], state, is_whole=True)
            after = transitions_of(state, [move], calls or self.has_called)[0].after
            if after.over or after.table.turns > view.table.turns or after.cards_drawn:
                return Preview(view, [*moves[:count]], state, True, bool(after.missed_calls))
            state = after
        return Preview(view, [*moves], state, is_whole=False)

    def commit(self, moves: Sequence[NamedMove], calls: bool | None) -> list[Transition]:
        """Make moves of one turn, and return them as transitions. If one is illegal, none is made.

        `calls` says whether "Makao" is called with them. With None, it is left to the seat's own
        forgetfulness.
        """
        made = transitions_of(self.state, moves, self.has_called or calls)
        if len(made) > 1 and made[-1].before.table.turns != self.turns:
            raise InputError("No move can follow one that ends your turn.")
        if calls:
            self.call()
        self._advance(made)
        return made

    def _advance(self, made: list[Transition]) -> None:
        """Move the game on to the end of these transitions. Every move passes through here."""
        if made:
            self.state = made[-1].after
