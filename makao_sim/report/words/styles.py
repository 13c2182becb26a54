"""How one player's style differs from another's."""

from collections.abc import Iterator

from makao_sim.play.measurements.styles import HOARD
from makao_sim.play.stats.estimates import Estimate
from makao_sim.questions.core.styles import HAND_SIZES, Style

NOTABLE = 0.1  # A difference is told only if it is this share of the larger figure, or more.


def _gap(one: Estimate | None, other: Estimate | None) -> float:
    """0 unless it is both sure and notable."""
    if not one or not other or (one.low <= other.high and other.low <= one.high):
        return 0
    gap = abs(one.value - other.value)
    return gap if gap >= NOTABLE * max(one.value, other.value) else 0


def _candidates(
    own: Style, theirs: Style
) -> Iterator[tuple[Estimate | None, Estimate | None, str]]:
    yield own.draws, theirs.draws, "When it could lay, it draws in {:.0%} of turns, against {:.0%}"
    pairs = {held: (own.draws_by_hand[held], theirs.draws_by_hand[held]) for held in HAND_SIZES}
    held = max(pairs, key=lambda held: _gap(*pairs[held]))
    yield (
        *pairs[held],
        f"With {held} cards it draws by choice in {{:.0%}} of turns, against {{:.0%}}",
    )
    hand = "In the games that it wins, its hand peaks at {:.1f} cards on average, against {:.1f}"
    yield own.largest_hand, theirs.largest_hand, hand
    hoard = f"It has held {HOARD} cards or more in {{:.0%}} of its wins, against {{:.0%}}"
    yield own.hoarded, theirs.hoarded, hoard
    yield own.turns, theirs.turns, "Its wins take {:.0f} turns on average, against {:.0f}"
    finish = "It lays its last {:.1f} cards while nobody else lays one, against {:.1f}"
    yield own.finish, theirs.finish, finish
    limit = "{:.0%} of its wins come from holding fewest cards at the turn limit, against {:.0%}"
    yield own.at_the_limit, theirs.at_the_limit, limit


def how_it_differs(own: Style, theirs: Style, their_name: str) -> list[str]:
    return [
        f"{words.format(one.value, other.value)} for {their_name}."
        for one, other, words in _candidates(own, theirs)
        if one and other and _gap(one, other)
    ] or [f"No clear difference from {their_name} shows in its drawing, hands or length of wins."]
