"""The figures of each goal, as the findings say them."""

from typing import NamedTuple

from makao_sim.play.stats.estimates import Estimate


class Unit(NamedTuple):
    scale: int
    noun: str
    among: str  # follows the noun
    gains: str
    costs: str
    gained: str  # what a gain is called
    aim: str

    @property
    def per(self) -> str:
        return f"{self.noun} {self.among}"

    @property
    def gain_noun(self) -> str:
        return self.noun if self.gains == "gains" else f"{self.noun} saved"

    def amount(self, value: float, is_rough: bool = False) -> str:
        """Give the size of a gain or a loss. If `is_rough`, only a small one has a decimal."""
        size = abs(self.scale * value)
        return f"{size:.{int(not is_rough or size < SMALL_CHANGE)}f}"

    def signed(self, value: float) -> str:
        """A gain, as in +3.1 wins in 100."""
        return f"{self.scale * value:+.1f} {self.gain_noun} {self.among}"

    def scaled(self, estimate: Estimate) -> Estimate:
        return estimate.rescaled(0, self.scale)

    def supports_a_decimal(self, estimate: Estimate) -> bool:
        return estimate.half_width * self.scale < 1

    def figure(self, value: float, is_fine: bool = False) -> str:
        """Points differ by less than rates in 100 do, so they always get a decimal."""
        return f"{self.scale * value:.{int(is_fine or self.scale == 1)}f}"

    def change(self, before: float, after: float) -> str:
        """With a decimal where whole numbers would hide it."""
        is_small = abs(after - before) * self.scale < SMALL_CHANGE
        return f"from {self.figure(before, is_small)} to {self.figure(after, is_small)} {self.per}"


SMALL_CHANGE = 1.5
WINS = Unit(100, "wins", "in 100", "gains", "costs", "Wins gained in 100 games", "to win")
UNITS = {
    "win": WINS,
    "not-last": Unit(
        100,
        "last places",
        "in 100",
        "saves",
        "adds",
        "Last places saved in 100 games",
        "not to be last",
    ),
    "points": Unit(1, "points", "a game", "saves", "adds", "Points saved in a game", "for points"),
}
