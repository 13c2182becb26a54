"""This module holds the state of one running coach, which all its pages share."""

import dataclasses
import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from flask import current_app
from msgspec.structs import replace

from makao_sim.coach.background import Background
from makao_sim.coach.board import Board
from makao_sim.coach.drills import Drill
from makao_sim.coach.folder import ANSWERS, REVIEWS
from makao_sim.coach.games import GameStore, game_name, latest_deals
from makao_sim.coach.plans import PlanStore
from makao_sim.coach.reviews import Reviews
from makao_sim.coach.table import (
    COACH_FILE,
    COACH_FORMAT,
    OPPONENTS,
    SEED,
    TableChoice,
    fitted,
    read_remembered,
)
from makao_sim.coach.tutor import Hint, Tutor
from makao_sim.coach.yardsticks import Yardsticks
from makao_sim.engine.following import Followed
from makao_sim.engine.moves import NamedMove
from makao_sim.engine.notes import written
from makao_sim.engine.rules.writing import own_keys
from makao_sim.migrations.coach import renamed_puzzles
from makao_sim.session.seated import SeatedSession
from makao_sim.sim.execution.workers import Threads
from makao_sim.sim.records import PERSON, REAL, GameRecord
from makao_sim.storage.results import to_json
from makao_sim.storage.writing import save_file


class Coach:
    """A coach keeps one folder's table, games, plans and reviews, and makes tutors for them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.remembered, self._set_aside = read_remembered(folder)
        self.games, self.answers = GameStore(folder), PlanStore(folder / ANSWERS)
        self.reviews, self._workers = Reviews(folder / REVIEWS), Threads()
        self.yardsticks, self.drills = Yardsticks(), dict[str, Drill | None]()
        self._hints = Background[Hint](self._workers.threads)
        self._just_dealt: tuple[str, int] | None = (
            None  # This is the page that asked, and its game.
        )
        self.lock = threading.RLock()  # Hold it to change a game or what is remembered.
        self.is_ready = threading.Event()
        if self.remembered.format < COACH_FORMAT:
            solved = renamed_puzzles(
                self.remembered.solved, lambda game, step: self.games.read(game).puzzle_name(step)
            )
            self.remember(format=COACH_FORMAT, solved=solved)
        self._note_the_last_game()

    def _note_the_last_game(self) -> None:
        """Raise the last game's number past any that was copied in, or left a review or a
        puzzle."""
        traces = " ".join([*self.reviews.names(), *self.remembered.solved])
        numbers = [*self.games.numbers(), *map(int, re.findall(r"game-([0-9]{4,9})", traces))]
        if max(numbers, default=0) > self.remembered.last_game:
            self.remember(last_game=max(numbers))

    @property
    def notice(self) -> str:
        """Tell of a coach.json that could not be read, if there was one."""
        if not self._set_aside:
            return ""
        return (
            "The coach had to begin a new table, since its file was damaged. Your games and plans "
            f"are safe. The damaged file is now {self._set_aside}."
        )

    @property
    def table(self) -> TableChoice:
        return self.remembered.table

    def remember(self, **changes: Any) -> None:
        """Change these fields of what is remembered, and save coach.json.

        A change of table stops the work on a plan for any other.
        """
        with self.lock:
            changed = replace(self.remembered, **changes)
            save_file(self.folder / COACH_FILE, to_json(changed))
            self.remembered = changed
            if "table" in changes and not self.answers.work_on(self.table):
                self.answers.cancel()

    def replace_the_table(self, table: TableChoice) -> None:
        """Take another table, and keep any house rules that it replaces for going back."""
        with self.lock:
            old = self.table
            replaced = [old] if own_keys(old.rules) and old.rules != table.rules else []
            kept = [each for each in self.remembered.earlier if each not in (*replaced, table)]
            self.remember(table=table, earlier=(*replaced, *kept))

    def _new_number(self) -> int:
        """Use up a number that no game has had."""
        self._note_the_last_game()
        self.remember(last_game=self.remembered.last_game + 1)
        return self.remembered.last_game

    def deal_after(self, number: int) -> int:
        """Give the number of the latest deal of this game's match, which is dealt now if it is due.

        The games in the folder decide, so a second tap or an old tab deals nothing more.
        """
        with self.lock:
            game = self.games.saved(number)
            latest = latest_deals([game, *self.games.all()[0]])
            game = latest[game.record.sheet.seed] if game.record.sheet else game
            if game.number != number or not game.awaits_a_deal:
                return game.number
            session = self.games.session(number).next_deal(None)
            self.games.save(number := self._new_number(), session)
            return number

    def _begin(self, page: str, save: Callable[[int], None]) -> int:
        """Save a new game and give its number. A `page` that asks twice in a row gets the same."""
        with self.lock:
            if not (page and self._just_dealt and self._just_dealt[0] == page):
                save(number := self._new_number())
                self._just_dealt = page, number
            return self._just_dealt[1]

    def deal(self, page: str) -> int:
        """Deal a game at today's table, and give its number."""
        return self._begin(
            page, lambda n: self.games.deal(n, self.table, self.remembered.opponents)
        )

    def begin_following(self, game: Followed, page: str) -> int:
        """Store a game from a real table, and give its number."""
        return self._begin(
            page and page + written(game.notes), lambda n: self.games.save_followed(n, game)
        )

    def follow(self, number: int, game: Followed) -> None:
        """Save a game from a real table, with its notes as they are now."""
        with self.lock:
            self._just_dealt = None
            self.games.save_followed(number, game)

    def play(self, number: int, moves: Sequence[NamedMove], calls: bool) -> None:
        """Make the person's moves in a game, let the others answer, and save it."""
        with self.lock:
            self._just_dealt = None
            self.games.play(number, moves, calls)

    def delete(self, number: int) -> None:
        """Delete a game with its review and its puzzles. Its number stays used."""
        with self.lock:
            self._just_dealt = None
            self._note_the_last_game()
            self.games.delete(number)
            self.reviews.delete(number)
            prefix = f"{game_name(number)}/"
            solved, missed = (
                tuple(name for name in names if not name.startswith(prefix))
                for names in (self.remembered.solved, self.remembered.missed)
            )
            self.remember(solved=solved, missed=missed)

    def tutor(self, table: TableChoice | None = None, stage: int | None = None) -> Tutor:
        """Return a tutor for this table and stage of the plan, by default the remembered ones."""
        table, stage = table or self.table, stage or self.remembered.stage
        return Tutor(table, self.answers.plan(table), stage, self._workers, self._hints)

    def tutor_for(self, game: GameRecord | SeatedSession) -> Tutor:
        """Return the tutor of a game, with its own rules, size and opponents.

        A match keeps the plan for its first table, and its goal if the table's rules are changed.
        """
        goal = self.table.goal_under(game.rules) if game.sheet else self.table.goal
        players = game.sheet.players if game.sheet else len(game.strategies)
        tutor = self.tutor(fitted(game.rules, players, goal))
        opponents = game.strategies[game.strategies.index(PERSON) - 1]
        # As in `review`, people of whom nothing is known are taken to play as the person does.
        return dataclasses.replace(
            tutor, opponents=tutor.strategy if opponents == REAL else opponents
        )

    def warm_up(self) -> None:
        """Load or compile all that a game and its tutor need."""
        try:
            for name in OPPONENTS.values():
                session = SeatedSession([name], self.table.players, 0, SEED, self.table.rules)
            view, tutor = session.view(), self.tutor_for(session)
            _ = Board(session).screen(), tutor.applying(view)
            tutor.hint(view)
            session.play_opponent()
        finally:
            self.is_ready.set()

    def close(self) -> None:
        """Stop all the work that goes on in the background."""
        self.answers.cancel()
        self.reviews.close()
        self.yardsticks.close()
        self._hints.close()
        self._workers.close()


def coach() -> Coach:
    """Return the coach that serves the current request."""
    running: Coach = current_app.extensions["coach"]
    return running
