"""The person's table, and all else that the coach remembers in coach.json."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from makao_sim.common.errors import InputError
from makao_sim.common.formats import refuse_newer_format
from makao_sim.common.textfiles import read_text
from makao_sim.game.rules.presets import DEFAULT_RULES
from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.lineup import USUAL_PLAYER
from makao_sim.players.learned.players import MASTER
from makao_sim.questions.core.goals import GoalName
from makao_sim.questions.core.result import Players
from makao_sim.questions.holding.levels import CASUAL

COACH_FORMAT = 1
COACH_FILE = "coach.json"
SEED = 1  # of every figure, so that a command repeats it
WHOLE_PLAN = 3

Level = Literal["casual", "careful", "strong"]
OPPONENTS: dict[Level, str] = {"casual": CASUAL, "careful": USUAL_PLAYER, "strong": MASTER.name}


class Table(msgspec.Struct, frozen=True):
    rules: Rules = DEFAULT_RULES
    players: Players = 2
    goal: GoalName = "win"


class Remembered(msgspec.Struct, frozen=True):
    format: int = COACH_FORMAT
    table: Table = msgspec.field(default_factory=Table)
    earlier: Table | None = None  # house rules that a preset, a file or options replaced
    opponents: Level = "careful"
    has_a_tutor: bool = True
    stage: Annotated[int, msgspec.Meta(ge=1, le=WHOLE_PLAN)] = WHOLE_PLAN  # that is being learned
    solved: tuple[str, ...] = ()  # puzzles


def read_remembered(path: Path) -> Remembered:
    if not path.exists():
        return Remembered()
    try:
        refuse_newer_format(path, text := read_text(path), COACH_FORMAT)
        return msgspec.json.decode(text, type=Remembered)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged ({error}). Restore it, or move it away to begin a new table."
        ) from None
