"""This module stores the person's games. Each is an ordinary record, and can be resumed."""

import functools
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from makao_sim.coach.folder import Stamp, stamp_of
from makao_sim.coach.table import OPPONENTS, Level, TableChoice
from makao_sim.common.errors import InputError
from makao_sim.engine.following import Followed, followed
from makao_sim.engine.moves import NamedMove
from makao_sim.engine.notes import read_notes
from makao_sim.migrations.coach import FORMER_OPPONENTS
from makao_sim.session.scoresheet import ScoredDeal
from makao_sim.session.seated import SeatedSession
from makao_sim.sim.records import PERSON, REAL, GameRecord, read_record, replay_of_notes, retraced
from makao_sim.storage.results import to_json
from makao_sim.storage.writing import cannot_write, save_file

LATEST_CHECKED = 30  # Checking a game takes a moment, so older ones wait until they are used.
GAMES_KEPT = LATEST_CHECKED + 10  # Any others are read again when they are needed.
_NUMBERED = re.compile(r"game-([0-9]{4}|[1-9][0-9]{4,})\.json")
_LEVELS: dict[str, str] = {name: level for level, name in OPPONENTS.items()} | FORMER_OPPONENTS
_LEVELS[REAL] = REAL


def game_name(number: int) -> str:
    """Name a game's file and review by its number, as in "game-0007"."""
    return f"game-{number:04}"


def level_of(strategies: Sequence[str]) -> str:
    """Name the level of the opponents in a game of the coach, such as "good"."""
    return _LEVELS[strategies[strategies.index(PERSON) - 1]]


@dataclass(frozen=True)
class StoredGame:
    """A stored game is a record as it was read from the coach's folder."""

    number: int
    path: Path
    stamp: Stamp
    record: GameRecord

    @property
    def seat(self) -> int:
        """Return the person's seat."""
        return self.record.strategies.index(PERSON)

    @property
    def place(self) -> int:
        """Return the person's place, or 0 while they are still playing."""
        return self.record.places[self.seat]

    @property
    def is_over(self) -> bool:
        """Say whether it has ended. A game from notes does so when the person is out."""
        return bool(self.place if self.record.notes else all(self.record.places))

    @property
    def players(self) -> int:
        """Count the players, with any who have been knocked out of its match."""
        return sheet.players if (sheet := self.record.sheet) else len(self.record.hands)

    @functools.cached_property
    def awaits_a_deal(self) -> bool:
        """Say whether it is a finished deal after which the person's match goes on."""
        if not (self.place and (sheet := self.record.sheet)) or self.fault:
            return False
        last = retraced(self.record).states.view(np.recarray)[-1]
        return not ScoredDeal(last, sheet, self.seat).place

    @property
    def opponents(self) -> str:
        """Name the level of the opponents, such as "good"."""
        return level_of(self.record.strategies)

    @functools.cached_property
    def identity(self) -> str:
        """Name this very game, as its number would not if its file were replaced by hand."""
        played = " ".join([str(self.record.seed), *(step.move for step in self.record.steps)])
        played += " ".join(self.record.hands[self.seat]) if self.record.notes else ""
        return f"{game_name(self.number)}/{hashlib.sha256(played.encode()).hexdigest()[:8]}"

    def puzzle_name(self, step: int) -> str:
        """Name the puzzle that is made from this step of the game."""
        return f"{self.identity}/{step}"

    @functools.cached_property
    def fault(self) -> str:
        """Say why it cannot have been played, or nothing if it can."""
        try:
            places = retraced(self.record).states["table"]["place"][-1, : len(self.record.hands)]
            if places.tolist() == self.record.places:
                return ""
            cause = "Its places do not fit its moves."
        except InputError as error:
            cause = str(error)
        return f"{self.path} is not a game that can have been played. {cause}"


def latest_deals(games: list[StoredGame]) -> dict[int, StoredGame]:
    """Return the latest deal of each match among these games, by the match's seed."""
    in_order = sorted(games, key=lambda game: (game.record.deals_played or 0, game.number))
    return {game.record.sheet.seed: game for game in in_order if game.record.sheet}


class _InPlay(NamedTuple):
    """This is the session that was used last, which is kept so that a move need not resume it."""

    number: int
    stamp: Stamp  # This is of its file, as it was last saved or read.
    session: SeatedSession


def _read_a_coachs_record(path: Path) -> GameRecord:
    """Read a record, and refuse it unless one person played it against the coach's opponents."""
    record = read_record(path, is_checked=False)
    names = record.strategies
    # Any other name could be that of a file of code.
    if (
        names.count(PERSON) != 1
        or not 1 < len(names) == len(record.places)
        or ({*names} - {PERSON, *_LEVELS})
        or (REAL in names) != bool(record.notes)
    ):
        raise InputError(f"{path} is not a game of the coach. `makao-sim review` may read it.")
    return record


class GameStore:
    """This store keeps the games of a folder by their numbers.

    Only one thread at a time may play, deal or delete, and the caller sees to that.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._read = folder, dict[int, StoredGame]()
        self._in_play: _InPlay | None = None
        self._followed: tuple[Stamp, Followed] | None = None  # This one was used last.

    def _path(self, number: int) -> Path:
        return self._folder / f"{game_name(number)}.json"

    def numbers(self) -> list[int]:
        """List the numbers of the games in the folder, from the lowest."""
        names = (_NUMBERED.fullmatch(path.name) for path in self._folder.glob("game-*.json"))
        return sorted(int(match[1]) for match in names if match)

    def read(self, number: int) -> StoredGame:
        """Read a game without checking its moves, which would need the compiled engine."""
        stamp, game = stamp_of(path := self._path(number)), self._read.get(number)
        if not game or game.stamp != stamp:
            game = StoredGame(number, path, stamp, _read_a_coachs_record(path))
            # It is replaced and not changed, since several threads read games.
            kept = self._read | {number: game}
            self._read = {each: kept[each] for each in (*sorted(kept)[-GAMES_KEPT:], number)}
        return game

    def saved(self, number: int) -> StoredGame:
        """Read a game, and refuse it if it cannot have been played."""
        if (game := self.read(number)).fault:
            raise InputError(game.fault)
        return game

    def all(self) -> tuple[list[StoredGame], dict[int, str]]:
        """Give the games, the newest first, and what is wrong with any others, by number."""
        games, faults = [], {}
        for age, number in enumerate(reversed(self.numbers())):
            try:
                games.append(self.saved(number) if age < LATEST_CHECKED else self.read(number))
            except InputError as error:
                faults[number] = str(error)
        return games, faults

    def save(self, number: int, session: SeatedSession) -> None:
        """Play on to the person's next move, write the game's file, and keep its session."""
        self._in_play = None  # If the rest fails, the game goes on from its file.
        while session.to_move not in (session.seat, None):
            session.play_opponent()
        save_file(path := self._path(number), session.record_as_json())
        self._in_play = _InPlay(number, stamp_of(path), session)

    def deal(self, number: int, table: TableChoice, opponents: Level) -> None:
        """Begin a game. The first move goes round the table from one game to the next."""
        seat = (1 - number) % table.players
        session = SeatedSession([OPPONENTS[opponents]], table.players, seat, None, table.rules)
        self.save(number, session)

    def session(self, number: int) -> SeatedSession:
        """Return the session of a game, which is resumed from its file unless it is at hand."""
        if self._in_play and self._in_play[:2] == (number, stamp_of(self._path(number))):
            return self._in_play.session
        if (game := self.read(number)).record.notes:
            raise InputError("This game was played at a real table. Open it under Follow.")
        session = SeatedSession.resumed(game.record)
        self._in_play = _InPlay(number, game.stamp, session)
        if session.to_move not in (session.seat, None):  # It was saved by `play`.
            self.save(number, session)
        return session

    def play(self, number: int, moves: Sequence[NamedMove], calls: bool) -> None:
        """Make the person's moves, let the others answer, and save the game."""
        session = self.session(number)
        session.commit(moves, calls)
        self.save(number, session)

    def followed(self, number: int) -> Followed:
        """Return a game from notes, which are followed again unless it is at hand."""
        game = self.read(number)
        if not (self._followed and self._followed[0] == game.stamp):
            notes = read_notes(game.record.notes or "", game.record.rules)
            self._followed = game.stamp, followed(notes)
        return self._followed[1]

    def save_followed(self, number: int, game: Followed) -> None:
        """Write the file of a game from notes."""
        save_file(path := self._path(number), to_json(replay_of_notes(game).record, indent=None))
        self._followed = stamp_of(path), game

    def delete(self, number: int) -> None:
        """Delete a game's file, if it is still there."""
        try:
            self._path(number).unlink(missing_ok=True)
        except OSError as error:
            raise cannot_write(self._folder, error) from None
        self._read = {each: game for each, game in self._read.items() if each != number}
