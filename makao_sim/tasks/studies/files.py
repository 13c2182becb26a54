"""Reading a study's file. Every mistake is put down to its key before anything is played."""

import contextlib
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from makao_sim.common.errors import InputError, suggest
from makao_sim.common.seeds import resolve_seed
from makao_sim.common.tomlfiles import TomlFile, standard_key
from makao_sim.game.rules.presets import RULES_FORMAT
from makao_sim.game.rules.reading import (
    Change,
    change,
    changed,
    find_rules,
    is_a_file,
    parse_change,
)
from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.rules.settings import DEFAULT_PRESET
from makao_sim.game.rules.writing import typed_options
from makao_sim.play.context import MAX_STAND_INS
from makao_sim.play.execution.budget import Games, new_budget, parse_count
from makao_sim.play.lineup import quoted_command
from makao_sim.players.modifiers import MODIFIERS
from makao_sim.players.naming import parse_entries
from makao_sim.tasks.hold.task import plain_base
from makao_sim.tasks.planner import opponents_named, table_sizes
from makao_sim.tasks.result import StudyFile
from makao_sim.tasks.studies.kinds import COMMON_KEYS, DEFAULT_STRATEGY, KINDS, Study
from makao_sim.tasks.sweep.axis import labelled, named
from makao_sim.tasks.sweep.result import RuleSet
from makao_sim.tasks.sweep.task import question_named
from makao_sim.tasks.task import Task

STUDY_FORMAT = RULES_FORMAT  # The formats differ only in the presets that they mean.
MAX_CHANGES = MAX_STAND_INS - 1
MAX_TITLE = 200

_NAME = str, 'one name in quotation marks, such as "greedy"'
_NAMES = list[str], 'a list of names, such as ["greedy", "random"]'
_SHAPES: dict[str, tuple[Any, str]] = {
    "kind": (str, 'one name in quotation marks, such as "hold"'),
    "title": (str, "text in quotation marks"),
    "seed": (int, "a whole number"),
    "rules": (str, 'a preset or a file in quotation marks, such as "polish"'),
    "set": (dict[str, Any], "a table of settings, such as { hand_size = 7 }"),
    "games": (int | float | str, 'a number of games, such as 50000 or "2M"'),
    "precision": (float, "a number of percentage points, such as 0.2"),
    "players": (list[int], "a table size or a list of them, such as [2, 4]"),
    "strategy": _NAME,
    "strategies": _NAMES,
    "opponents": _NAMES,
    "changes": (dict[str, Any], 'a table of lines such as "Forgetting" = "+forget=1"'),
    "thorough": (bool, "true or false"),
    "ask": (str, 'one of "holding", "wins" and "length"'),
    "over": (
        str | list[str] | dict[str, dict[str, Any]],
        'text such as "hand_size=3..9", or a table of lines such as "No Jokers" = { jokers = 0 }',
    ),
}
_LISTS = ("players", "strategies", "opponents")


def _shaped(key: str, value: Any) -> Any:
    """One value may stand for a list of it, and a number may be in quotation marks."""
    shape, words = _SHAPES[key]
    if key in _LISTS and not isinstance(value, list):
        value = [value]
    try:
        shaped = msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError:
        raise InputError(f"It takes {words}.") from None
    if shaped in ("", [], {}):
        raise InputError(f"It is empty. It takes {words}.")
    return shaped


class _Reader:
    """Has a method for each key whose value needs more than the right shape."""

    def __init__(self, file: TomlFile) -> None:
        self._file = file
        self.values: dict[str, Any] = {}

    def read(self, key: str) -> None:
        with self._file.checking(key):
            check: Callable[[Any], Any] = getattr(self, key, lambda value: value)
            self.values[key] = check(_shaped(key, self._file.settings[key]))

    def kind(self, typed: str) -> str:
        kind = standard_key(typed).replace("_", "-")
        if kind not in KINDS:
            raise InputError(f"There is no kind of study {typed!r}. {suggest(kind, KINDS)}")
        return kind

    def title(self, text: str) -> str:
        if len(text) > MAX_TITLE:
            raise InputError(f"It is over the limit of {MAX_TITLE} characters.")
        return " ".join(text.split())

    seed = staticmethod(resolve_seed)
    games = staticmethod(parse_count)
    players = staticmethod(table_sizes)

    ask = staticmethod(question_named)

    def _beside_the_study(self, path: str) -> str:
        return os.path.normpath(self._file.path.parent / Path(path).expanduser())

    def rules(self, name: str) -> str:
        return self._beside_the_study(name) if is_a_file(name) else find_rules(name).name

    def set(self, changes: dict[str, Any]) -> dict[str, Any]:
        for key, value in changes.items():
            with self._file.checking(key):
                if standard_key(key) in _SHAPES:
                    raise InputError(
                        "Move it above [set]: all that follows that line is a setting."
                    )
                change(msgspec.structs.asdict(find_rules()), key, value)
        return {standard_key(key): value for key, value in changes.items()}

    def over(self, over: str | list[str] | dict[str, Any]) -> list[str] | dict[str, Any]:
        if isinstance(over, dict):
            return over
        texts = [over] if isinstance(over, str) else over
        return [
            re.sub(r"(?i)[^,]+\.toml", lambda m: self._beside_the_study(m[0].strip()), t)
            for t in texts
        ]

    def precision(self, points: float) -> float | None:
        return new_budget(self.values.get("games"), points).precision

    def _located(self, name: str) -> str:
        """A file is looked for beside the study."""
        in_file = re.fullmatch(r"(.*\.(?:py|npz))([:+].*)?", name.strip(), re.IGNORECASE)
        if not in_file:
            return name
        return self._beside_the_study(in_file[1]) + (in_file[2] or "")

    def strategy(self, name: str) -> str:
        if self.values["kind"] == "hold":
            return plain_base(self._located(name)).name
        return self.strategies([name])[0]

    def strategies(self, names: list[str]) -> list[str]:
        return [entry.name for entry in parse_entries([*map(self._located, names)])]

    def opponents(self, names: list[str]) -> list[str]:
        return [entry.name for entry in opponents_named([*map(self._located, names)])]

    def changes(self, by_label: dict[str, Any]) -> dict[str, str]:
        if len(by_label) > MAX_CHANGES:
            raise InputError(f"Name at most {MAX_CHANGES} changes, not {len(by_label)}.")
        return {label: self._change(label, name) for label, name in by_label.items()}

    def _change(self, label: str, name: Any) -> str:
        with self._file.checking(label):
            if standard_key(label) in _SHAPES:
                raise InputError("Move it above [changes]: all that follows that line is a change.")
            if not isinstance(name, str) or not 0 < len(label.strip()) <= MAX_TITLE:
                raise InputError(f"It takes {_SHAPES['changes'][1]}, with a short label.")
            if standard_key(re.split("[=+@]", name)[0]).replace("_", "-") in ("", *MODIFIERS):
                base = self.values.get("strategy", DEFAULT_STRATEGY)
                return parse_entries([f"{base}+{name.strip().removeprefix('+')}"])[0].name
            return self.strategies([name])[0]


def _checked_keys(file: TomlFile) -> dict[str, Any]:
    reader = _Reader(file)
    if "kind" not in file.settings:
        file.refuse_unknown_keys(["format", *_SHAPES])
        raise file.error("kind", f"It is missing. Choose from: {', '.join(KINDS)}.")
    reader.read("kind")
    name = reader.values["kind"]
    kind = KINDS[name]
    if "base" in file.settings:
        raise file.error("base", "In a study it is called 'strategy'.")
    file.refuse_unknown_keys([*COMMON_KEYS, *kind.keys])
    for key in _SHAPES:
        if key in file.settings:
            reader.read(key)
        elif key in kind.required:
            raise file.error(key, f"A {name} study needs it. It takes {_SHAPES[key][1]}.")
        if key in kind.single and len(reader.values.get(key, ())) > 1:
            raise file.error(key, f"A {name} study takes one, not a list.")
    return reader.values


def _rule_sets(
    file: TomlFile,
    over: Any,
    base: Rules,
    changes: list[Change],
    rules_format: int,
    swept: list[str],
) -> list[RuleSet]:
    if not isinstance(over, dict):
        is_chosen = "rules" in file.settings or base.preset != DEFAULT_PRESET
        with file.checking("over"):
            return named(over, base, changes, is_chosen, rules_format, parse_entries(swept))
    found = []
    for label, keys in over.items():
        with file.checking(label):
            if not 0 < len(label.strip()) <= MAX_TITLE:
                raise InputError("It needs a short label.")
            found.append(labelled(" ".join(label.split()), keys, base, changes, rules_format))
    return found


def read_study(
    path: Path,
    games: Games = None,
    precision: float | None = None,
    seed: int | None = None,
    rules: str | None = None,
    changes: Sequence[str] = (),
    assumed_format: int = STUDY_FORMAT,
) -> Task[Any]:
    """The arguments take the place of the file's own keys."""
    file = TomlFile(path)
    own_format = file.format(STUDY_FORMAT, assumed_format)
    written = _checked_keys(file)
    values = dict(written)
    values["seed"] = resolve_seed(written.get("seed") if seed is None else seed)
    options = []
    if games is not None or precision is not None:
        budget = new_budget(games, precision)
        values |= {"games": games and budget.games, "precision": budget.precision}
        options += budget.options()
    options += typed_options(rules, changes)
    if rules is None:
        with file.checking("rules"):
            start = find_rules(written.get("rules", DEFAULT_PRESET), own_format)
    else:
        start = find_rules(rules, assumed_format)
    every_change = [*values.pop("set", {}).items(), *map(parse_change, changes)]
    with contextlib.nullcontext() if changes else file.checking("set"):
        values["rules"] = changed(start, every_change)
    if "over" in values:
        base, swept = values["rules"], values.get("strategies", [])
        values["over"] = _rule_sets(file, values["over"], base, every_change, own_format, swept)
    study = Study(**values)
    try:
        task = KINDS[study.kind].task(study)
    except InputError as error:  # Keys that contradict each other.
        raise InputError(f"{path}: {error}") from None
    command = quoted_command("experiment", [path.as_posix()], [*options, "--seed", str(study.seed)])
    study_file = StudyFile(path.as_posix(), study.title, written)
    task.header.update({"command": "experiment", "study": study_file, "reproduce": command})
    return task
