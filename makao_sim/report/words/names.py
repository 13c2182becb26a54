"""What the players of one game are called."""

from collections.abc import Callable

from makao_sim.game.rules.settings import MIN_PLAYERS

Names = Callable[[int], str]  # of a seat


def by_seat(reader: int | None = None) -> Names:
    return lambda seat: "you" if seat == reader else f"seat {seat}"


def around(reader: int, players: int) -> Names:
    """For a person at the table, who is player 1."""

    def name(seat: int) -> str:
        if seat == reader:
            return "you"
        number = (seat - reader) % players + 1
        return "your opponent" if players == MIN_PLAYERS else f"player {number}"

    return name


SEATS = by_seat()
