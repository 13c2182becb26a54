"""The games of a question come in parts, and playing one gives a tally."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, cast

from makao_sim.play.execution.budget import Budget
from makao_sim.play.execution.measurement import Measurement, T, Tally, shared, shifts_of


@dataclass(frozen=True)
class Part(Generic[T]):
    """A measurement and how much of it to play. Checkpoints know it by its key, so a released key
    must keep its meaning."""

    key: str
    measurement: Measurement[T]
    budget: Budget
    half_width: Callable[[T], float] = lambda tally: 0  # what the budget's precision applies to

    def is_worth_sharing(self, tally: T) -> bool:
        """Tell whether many games behind a figure were cut off, and sharing them changes any."""
        is_shifted = any(shift.any() for shift in shifts_of(tally).values())
        return is_shifted and any(each.matters for each in self.measurement.cut_offs(tally))


class Tallies:
    def __init__(self, played: Iterable[tuple[Part[Any], Tally]] = ()) -> None:
        self._played = {part.key: (part, tally) for part, tally in played}

    def __getitem__(self, part: Part[T]) -> T:
        return cast(T, self._played[part.key][1])

    def __contains__(self, part: Part[Any]) -> bool:
        return part.key in self._played

    def __iter__(self) -> Iterator[tuple[Part[Any], Any]]:
        return iter(self._played.values())

    @property
    def are_worth_sharing(self) -> bool:
        return any(part.is_worth_sharing(tally) for part, tally in self)

    def shared(self) -> "Tallies":
        """Give them with the games that were cut off shared equally, wherever those are many."""
        return Tallies((part, shared(t) if part.is_worth_sharing(t) else t) for part, t in self)

    @property
    def games(self) -> int:
        return sum(tally.deals * part.measurement.games_per_deal for part, tally in self)
