"""The person's games. Each is an ordinary record, from which it goes on at any time."""

import functools
import re
from pathlib import Path
from typing import NamedTuple

from makao_sim.app.interactive import InteractiveGame
from makao_sim.app.web.table import OPPONENTS, Level, Table
from makao_sim.common.errors import InputError
from makao_sim.play.record_files import game_files, read_record
from makao_sim.play.records import PERSON, GameRecord
from makao_sim.report.storage.games import save_record

_NUMBERED = re.compile(r"game-([0-9]{4,9})\.json")
_LEVELS = {name: level for level, name in OPPONENTS.items()}


class Saved(NamedTuple):
    number: int
    path: Path
    record: GameRecord

    @property
    def seat(self) -> int:
        return self.record.strategies.index(PERSON)

    @property
    def place(self) -> int:
        """0 while the game goes on."""
        return self.record.places[self.seat]

    @property
    def opponents(self) -> Level:
        return _LEVELS[self.record.strategies[self.seat - 1]]


@functools.lru_cache(maxsize=1024)
def _record(path: Path, stamp: tuple[int, int]) -> GameRecord:
    record = read_record(path, is_checked=False)
    names = record.strategies
    # Any other name could be that of a file of code.
    if (
        names.count(PERSON) != 1
        or not 1 < len(names) == len(record.places)
        or ({*names} - {PERSON, *_LEVELS})
    ):
        raise InputError(f"{path} is not a game of the coach. `makao-sim review` may read it.")
    return record


def _play_up_to_a_choice(session: InteractiveGame) -> None:
    """Or to the end, once the person is out."""
    game = session.game
    while not game.over:
        if game.to_move != session.seat:
            session.let_the_next_play()
        elif len(legal := game.legal_moves()) == 1:
            session.play(legal, calls=True)
        else:
            return


class Games:
    """Its caller lets one thread in at a time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._in_play: tuple[int, InteractiveGame] | None = None

    def _path(self, number: int) -> Path:
        return self._folder / f"game-{number:04}.json"

    def numbers(self) -> list[int]:
        names = (_NUMBERED.fullmatch(path.name) for path in game_files(self._folder))
        return [int(found[1]) for found in names if found and self._path(int(found[1])).exists()]

    def saved(self, number: int) -> Saved:
        status = (path := self._path(number)).stat()
        return Saved(number, path, _record(path, (status.st_mtime_ns, status.st_size)))

    def all(self) -> tuple[list[Saved], list[str]]:
        """The oldest first, and what is wrong with any that cannot be read."""
        games, faults = [], []
        for number in self.numbers():
            try:
                games.append(self.saved(number))
            except InputError as error:
                faults.append(str(error))
        return games, faults

    def _save(self, number: int, session: InteractiveGame) -> None:
        self._in_play = None  # If the rest fails, the game goes on from its file.
        _play_up_to_a_choice(session)
        save_record(session.record(), self._path(number))
        self._in_play = number, session

    def deal(self, table: Table, opponents: Level) -> int:
        """The first move goes round the table from game to game."""
        number = max(self.numbers(), default=0) + 1
        seat = (1 - number) % table.players
        session = InteractiveGame([OPPONENTS[opponents]], table.players, seat, None, table.rules)
        self._save(number, session)
        return number

    def session(self, number: int) -> InteractiveGame:
        if not self._in_play or self._in_play[0] != number:
            session = InteractiveGame.resumed(self.saved(number).record)
            self._in_play = number, session
            if session.game.to_move not in (session.seat, None):  # It was saved by `play`.
                self._save(number, session)
        return self._in_play[1]

    def play(self, number: int, moves: list[str], calls: bool) -> None:
        (session := self.session(number)).play(moves, calls)
        self._save(number, session)
