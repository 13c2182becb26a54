"""The arguments of a Python function, put in the forms that a command's options have."""

import inspect
import itertools
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from makao_sim.app.api.feedback import PythonFeedback
from makao_sim.app.api.results import Result, user_path, wrapped
from makao_sim.app.runner.options import RunOptions
from makao_sim.app.runner.tasks import carry_out
from makao_sim.common.errors import InputError
from makao_sim.common.ranges import parse_sizes
from makao_sim.common.words import python_call
from makao_sim.game.rules.reading import RulesSource, chosen_rules, find_rules
from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.rules.values import as_text
from makao_sim.game.rules.writing import own_keys
from makao_sim.players.contract import Named
from makao_sim.tasks.task import Task

Strategies = Named | Iterable[Named]
Sizes = int | str | Iterable[int]
Changes = Mapping[str, Any] | str | Iterable[str]  # as for --set
Place = str | os.PathLike[str]

Shown = TypeVar("Shown", bound=Result)

MOST_ITEMS = 10_000  # of a list that is read. Each question takes fewer, and refuses so many.
_NO_FIGURES = ("jobs", "out", "force", "resume", "scheduler", "client", "full")


def several(given: Any) -> list[Any]:
    """One value may stand for a list of it."""
    if given is None:
        return []
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    return [given] if is_one else [*itertools.islice(given, MOST_ITEMS)]


def sizes(given: Sizes) -> list[int]:
    return parse_sizes(given) if isinstance(given, str) else several(given)


def as_typed(given: Any, between: str = ",") -> str:
    """A value, or a list of them, as on a command line."""
    if isinstance(given, Mapping):
        return as_text(given)
    return between.join(each if isinstance(each, str) else as_text(each) for each in several(given))


class Request:
    """`given` is `locals()` at the top of `function`."""

    def __init__(self, function: Callable[..., Any], given: Mapping[str, Any]) -> None:
        self._function, self.given, self.feedback = function, dict(given), PythonFeedback()
        out, scheduler = given.get("out"), given.get("scheduler")
        if isinstance(out, str) and not out.strip():
            raise InputError('out is empty. Use "." for the current folder.')
        self.options = RunOptions(
            given.get("jobs"),
            None if out is None else user_path(out),
            bool(given.get("force")),
            bool(given["resume"]) if "resume" in given else None,
            given.get("client") if scheduler is None else scheduler,
        )
        self.seed = self.options.seed(given.get("seed"))
        changes = given.get("set")
        if isinstance(changes, Mapping):
            changes = [f"{key}={as_typed(value, ' ') or 'none'}" for key, value in changes.items()]
        self.changes: list[str] = several(changes)
        if not all(isinstance(change, str) for change in self.changes):
            raise InputError(f'set takes settings, as in {{"hand_size": 7}}, not {changes!r}.')

    def rules(self) -> Rules:
        source, rules_format = self.given["rules"], self.options.rules_format
        return chosen_rules(source, self.changes, rules_format, self.feedback.note)

    def typed_rules(self) -> tuple[str | None, list[str]]:
        """As --rules and --set, for a question that applies the changes to other rules too."""
        source: RulesSource | None = self.given["rules"]
        if isinstance(source, Rules | Mapping):
            rules = find_rules(source)
            own = [f"{key}={as_text(value)}" for key, value in own_keys(rules).items()]
            return rules.preset, own + self.changes
        return None if source is None else os.fspath(source), self.changes

    def in_python(self, seed: int) -> str:
        arguments: list[Any] = []
        keywords: dict[str, Any] = {}
        for name, parameter in inspect.signature(self._function).parameters.items():
            value = self.given[name]
            value = os.fspath(value) if isinstance(value, Path) else value
            if parameter.kind is parameter.VAR_POSITIONAL:
                arguments += value
            elif name not in (*_NO_FIGURES, "seed") and value is not parameter.default:
                keywords[name] = value
        return python_call(self._function.__name__, arguments, keywords | {"seed": seed})

    def answer(self, task: Task[Any], kind: type[Shown]) -> Shown:
        if any(entry.is_function for entry in task.entries):
            if task.header["reproduce"].startswith("makao-sim"):  # No command can name them.
                task.header["reproduce"] = self.in_python(task.header["seed"])
            if self.options.out:
                task.note_the_code_of_functions()
        result, files = carry_out(task, self.options, self.feedback)
        self.feedback.warn(*result.warnings)
        shown = wrapped(result, files, full=bool(self.given.get("full")))
        assert isinstance(shown, kind)
        return shown
