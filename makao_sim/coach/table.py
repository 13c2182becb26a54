"""This module holds the person's table, their opponents, and what coach.json remembers."""

import itertools
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from makao_sim.agents.networks.players import MASTER, MASTER_NO_PASS
from makao_sim.common.errors import InputError
from makao_sim.common.files import read_text
from makao_sim.common.formats import refuse_newer_format
from makao_sim.engine.rules.presets import DEFAULT_RULES
from makao_sim.engine.rules.ruleset import Rules, check_player_count, most_players
from makao_sim.migrations.coach import in_todays_shape
from makao_sim.report.result import Count, Players
from makao_sim.sim.lineup import CASUAL, USUAL_PLAYER
from makao_sim.studies.base.goals import GOALS, GoalName, implied_goal

SEED = 1  # Every figure has this seed, so that a command repeats it.
SHORT_PLAN, WHOLE_PLAN = 2, 3  # These are the stages of learning. A stored 1 is the short plan too.

Level = Literal["casual", "good", "strong", "hoarder"]
OPPONENTS: dict[Level, str] = {
    "casual": CASUAL,
    "good": USUAL_PLAYER,
    "strong": MASTER_NO_PASS.name,
    "hoarder": MASTER.name,
}
COACH_FORMAT = 2
COACH_FILE = "coach.json"


class TableChoice(msgspec.Struct, frozen=True):
    """A table is the rules, the number of players and the goal that the person plays with."""

    rules: Rules = DEFAULT_RULES
    players: Players = 2
    goal: GoalName = "win"

    def __post_init__(self) -> None:
        check_player_count(self.players, self.rules)
        GOALS[self.goal].check(self.rules)

    def as_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def goal_under(self, rules: Rules) -> GoalName:
        """Return its goal under other rules: the one that they imply, unless another was chosen."""
        return implied_goal(rules).name if self.goal == implied_goal(self.rules).name else self.goal


def fitted(rules: Rules, players: int, goal: GoalName) -> TableChoice:
    """Make a table with as many of the players as the rules seat, and a goal that they have."""
    goal = goal if rules.has_the_goal(goal) else implied_goal(rules).name
    return TableChoice(rules, min(players, most_players(rules)), goal)


class PuzzleSet(msgspec.Struct, frozen=True):
    """A set is a few puzzles on one topic, with whether each was right at the first try."""

    topic: str = ""
    puzzles: tuple[str, ...] = ()
    results: dict[str, bool] = {}

    @property
    def next_place(self) -> int:
        """Return the place, from 1, of the first puzzle that has not been tried, or else 0."""
        return next((n for n, name in enumerate(self.puzzles, 1) if name not in self.results), 0)


class Remembered(msgspec.Struct, frozen=True):
    """This is all that the coach remembers between runs, apart from games and results."""

    format: int = COACH_FORMAT
    table: TableChoice = msgspec.field(default_factory=TableChoice)
    earlier: tuple[TableChoice, ...] = ()  # These had house rules. The latest replaced is first.
    opponents: Level = "good"
    has_a_tutor: bool = True
    stage: Annotated[int, msgspec.Meta(ge=1, le=WHOLE_PLAN)] = SHORT_PLAN
    solved: tuple[str, ...] = ()  # These are the names of puzzles.
    last_game: Count = 0  # This is the highest number that a game has had.
    missed: tuple[str, ...] = ()  # These puzzles were tried and never solved, the latest last.
    puzzle_set: PuzzleSet = msgspec.field(default_factory=PuzzleSet)
    streak: Count = 0  # It counts the puzzles of sets that were right in a row.
    best_streak: Count = 0


class _NewerFormatError(InputError):
    """The file is sound, and a later release needs it as it is."""


def _read(path: Path) -> Remembered:
    """Decode a coach.json of any format up to today's."""
    refuse_newer_format(path, text := read_text(path), COACH_FORMAT, _NewerFormatError)
    return msgspec.convert(in_todays_shape(msgspec.json.decode(text)), Remembered)


def read_remembered(folder: Path) -> tuple[Remembered, Path | None]:
    """Read coach.json. A damaged one is set aside, and the second value says where."""
    path = folder / COACH_FILE
    try:
        return _read(path) if path.exists() else Remembered(), None
    except _NewerFormatError:
        raise
    except (InputError, msgspec.DecodeError, RecursionError):
        places = (folder / f"coach-damaged-{number}.json" for number in itertools.count(1))
        return Remembered(), path.rename(next(each for each in places if not each.exists()))
