"""All that one running coach holds."""

import threading
from pathlib import Path
from typing import Any

from flask import current_app
from msgspec.structs import replace

from makao_sim.app.interactive import InteractiveGame
from makao_sim.app.web.ahead import Ahead
from makao_sim.app.web.answers import Answers
from makao_sim.app.web.board import Board
from makao_sim.app.web.games import Games
from makao_sim.app.web.reviews import Reviews
from makao_sim.app.web.table import COACH_FILE, OPPONENTS, SEED, Table, read_remembered
from makao_sim.app.web.tutor import Tutor, Verdict
from makao_sim.game.rules.ruleset import Rules, most_players
from makao_sim.game.rules.writing import own_keys
from makao_sim.play.execution.workers import Threads
from makao_sim.report.storage.results import to_json
from makao_sim.report.storage.writing import save_file


def fitted(table: Table, rules: Rules, players: int | None = None) -> Table:
    """Under other rules, with as many of its players as they seat, and a goal that they have."""
    has_the_goal = table.goal != "points" or rules.card_points
    players = players or min(table.players, most_players(rules))
    return Table(rules, players, table.goal if has_the_goal else "win")


class Coach:
    def __init__(self, folder: Path) -> None:
        self.folder, self.remembered = folder, read_remembered(folder / COACH_FILE)
        self.games, self.answers = Games(folder), Answers(folder / "answers")
        self.reviews, self._workers = Reviews(folder / "reviews"), Threads()
        self._ahead = Ahead[Verdict]()
        self.lock = threading.RLock()  # around whatever changes a game or what is remembered
        self.is_ready = threading.Event()

    @property
    def table(self) -> Table:
        return self.remembered.table

    def remember(self, **changes: Any) -> None:
        with self.lock:
            changed = replace(self.remembered, **changes)
            save_file(self.folder / COACH_FILE, to_json(changed))
            self.remembered = changed

    def replace_the_table(self, table: Table) -> None:
        """A bare preset is a tap away, so it never takes the place of earlier house rules."""
        earlier = self.table if own_keys(self.table.rules) else self.remembered.earlier
        if table != self.table:
            self.remember(table=table, earlier=earlier)

    def note_as_solved(self, puzzle: str) -> None:
        with self.lock:
            self.remember(solved=(*dict.fromkeys([*self.remembered.solved, puzzle]),))

    def tutor(self, table: Table | None = None, stage: int | None = None) -> Tutor:
        table, stage = table or self.table, stage or self.remembered.stage
        return Tutor(table, self.answers.plan(table), stage, self._workers, self._ahead)

    def tutor_for(self, rules: Rules, players: int) -> Tutor:
        """Of a game, which may be from before the table was changed."""
        return self.tutor(fitted(self.table, rules, players))

    def warm_up(self) -> None:
        """Load or compile all that a game and its tutor need."""
        try:
            for name in OPPONENTS.values():
                session = InteractiveGame([name], self.table.players, 0, SEED, self.table.rules)
            view, tutor = session.view(), self.tutor()
            _ = Board(view, tutor.table.rules).others, tutor.applying(view)
            tutor.hint(view)
            session.let_the_next_play()
            session.last_turns()
        finally:
            self.is_ready.set()

    def close(self) -> None:
        self.answers.cancel()
        self.reviews.close()
        self._ahead.close()
        self._workers.close()


def coach() -> Coach:
    """Of the request in hand."""
    own: Coach = current_app.extensions["coach"]
    return own
