"""Whose progress a folder holds, and whether a task may go on from it."""

import functools
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, cast

import msgspec

from makao_sim.common.atomic import write_files
from makao_sim.common.errors import InputError
from makao_sim.common.formats import Versioned, refuse_newer_format
from makao_sim.common.textfiles import read_text
from makao_sim.common.words import is_same_command, shell_command
from makao_sim.game.rules.presets import DEFAULT_RULES, RULES_FORMAT
from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.rules.values import as_text
from makao_sim.play.execution.checkpoint import PART_SUFFIX, Checkpoint
from makao_sim.report.storage.folder import LOCK_FILE, WORK_FOLDER, ResultFolder, stored_in
from makao_sim.report.storage.migrations import corrections_since_format_1, part_of_format_1
from makao_sim.report.storage.results import to_json
from makao_sim.tasks.result import Result
from makao_sim.tasks.task import Task

CHECKPOINT_FORMAT = 2
HEADER_FILE = "checkpoint.json"


class Identity(msgspec.Struct):
    """All that a task's figures depend on, as JSON."""

    reproduce: str
    seed: int
    rules: dict[str, Any]
    rule_sets: dict[str, dict[str, Any]]
    study: dict[str, Any]
    files: dict[str, str]
    code: dict[str, str] = {}
    whole_code: dict[str, str] = {}


class CheckpointHeader(Versioned):
    identity: Identity
    forced: bool  # whether it may replace the result that was in the folder


def _header_in(folder: Path) -> CheckpointHeader | None:
    path = folder / WORK_FOLDER / HEADER_FILE
    if not path.exists():
        return None
    try:
        refuse_newer_format(path, text := read_text(path), CHECKPOINT_FORMAT)
        return msgspec.json.decode(text, type=CheckpointHeader)
    except msgspec.DecodeError as error:
        raise InputError(
            f"{path} is damaged ({error}). To start afresh, use --force without --resume."
        ) from None


def stored_seed(folder: Path) -> int | None:
    """Of the run that --resume would go on with."""
    if header := _header_in(folder):
        return header.identity.seed
    return finished.seed if (finished := stored_in(folder)) else None


def stored_rules_format(folder: Path) -> int:
    """Whose presets the run means that --resume would go on with."""
    header = _header_in(folder) if has_progress(folder) else None
    return 1 if header and header.format == 1 else RULES_FORMAT


def _changed_keys(then: dict[str, Any], now: dict[str, Any]) -> list[str]:
    """A key that only one side has is of a later release, or shows in the command."""
    return [key for key in then if key in now and then[key] != now[key]]


def _with_every_setting(rules: dict[str, Any]) -> dict[str, Any]:
    """A setting of a later release was played as its default is."""
    return {**msgspec.to_builtins(DEFAULT_RULES), **rules}


def _differences(then: Identity, now: Identity) -> Iterator[str]:
    if not is_same_command(then.reproduce, now.reproduce):
        yield f"It was `{then.reproduce}`, and this is `{now.reproduce}`."
    rules = _with_every_setting(then.rules)
    for key in _changed_keys(rules, now.rules):
        yield f"The setting {key} was {as_text(rules[key])}, and is {as_text(now.rules[key])}."
    for label in then.rule_sets.keys() & now.rule_sets.keys():
        if keys := _changed_keys(_with_every_setting(then.rule_sets[label]), now.rule_sets[label]):
            yield f"The rule set {label} differs in {', '.join(keys)}."
    for key in {**then.study, **now.study}:
        # The order of a table is that of its figures.
        if repr(then.study.get(key)) != repr(now.study.get(key)):
            yield f"The study's {key} was {then.study.get(key)}, and is {now.study.get(key)}."
    for name in (
        _changed_keys(then.files, now.files)
        or _changed_keys(then.whole_code, now.whole_code)
        or _changed_keys(then.code, now.code)
    ):
        yield f"The code or data of {name} has changed."
    for name in now.whole_code.keys() - then.whole_code.keys() - then.files.keys():
        if is_same_command(then.reproduce, now.reproduce):
            yield f"It does not record the code of {name}, which may have changed."


def _identity(header: Mapping[str, Any], rule_sets: Mapping[str, Rules]) -> Identity:
    identity = Identity(
        reproduce=header["reproduce"],
        seed=header["seed"],
        rules=header["rules"],
        rule_sets=cast(Any, rule_sets),
        study={**header["study"].settings, "title": None} if header["study"] else {},
        files={source.name: source.sha256 for source in header["sources"] if source.sha256},
        whole_code={source.name: source.code for source in header["sources"] if source.code},
    )
    return msgspec.json.decode(msgspec.json.encode(identity), type=Identity)


def _identity_of_task(task: Task[Any]) -> Identity:
    identity = _identity(task.header, task.rule_sets)
    identity.code = {entry.term.label: entry.code.reached for entry in task.entries if entry.code}
    return identity


def _differences_from(stored: Result, task: Task[Any]) -> list[str]:
    rule_sets = {each.label: each.rules for each in getattr(stored, "rule_sets", ())}
    then = _identity(msgspec.structs.asdict(stored), rule_sets)
    return [*_differences(then, _identity_of_task(task))]


def gives(task: Task[Any], stored: Result) -> bool:
    """Whether running `task` would give `stored` again, as far as one can tell beforehand."""
    return not _differences_from(stored, task)


def discard_progress(folder: Path) -> None:
    """The header goes first, since parts without one are never read."""
    work = folder / WORK_FOLDER
    for path in [work / HEADER_FILE, *work.iterdir()]:
        if path.name != LOCK_FILE:
            path.unlink(missing_ok=True)


def has_progress(folder: Path) -> bool:
    return any((folder / WORK_FOLDER).glob(f"*{PART_SUFFIX}"))


def refuse_if_interrupted(folder: Path) -> None:
    if header := _header_in(folder):
        raise InputError(
            f"{folder} holds an interrupted run. To finish it: {header.identity.reproduce} "
            + shell_command(["--out", str(folder), "--resume"])
        )


def _another(folder: Path, what: str, differences: list[str], hint: str = "") -> InputError:
    advice = f"{hint}Choose another folder, or start afresh with --force and without --resume."
    first = f"{folder} holds {what} with other figures."
    return InputError("\n".join([first, *differences, advice]))


def finished_result(task: Task[Any], folder: Path, force: bool) -> Result | None:
    """What --resume gives without playing."""
    stored = None if has_progress(folder) and _header_in(folder) else stored_in(folder)
    differences = _differences_from(stored, task) if stored and not stored.partial else None
    if differences and not force:
        raise _another(folder, "a finished run", differences)
    return stored if differences == [] else None


def claim_progress(
    task: Task[Any], folder: ResultFolder, force: bool, resume: bool, warn: Callable[[str], None]
) -> tuple[Checkpoint, bool]:
    """Go on from the task's own progress, or else start afresh. Also gives whether it may replace
    the result that is there."""
    identity, path, work = _identity_of_task(task), folder.path, folder.work
    then = _header_in(path) if has_progress(path) and (resume or not force) else None
    is_format_1 = then is not None and then.format == 1
    if then:
        rule_sets = [then.identity.rules, *then.identity.rule_sets.values()]
        differences = [*_differences(then.identity, identity)]
        differences += corrections_since_format_1(rule_sets if is_format_1 else ())
        if differences:
            hint = "" if resume else "To go on with it, repeat its command with --resume. "
            raise _another(path, "an interrupted run", differences, hint)
        force |= then.forced
    if not force:
        folder.refuse_to_replace(task.result_type, functools.partial(gives, task))
    if then:
        warn(f"Going on from the progress kept in {path}.")
    else:
        discard_progress(path)

    def write_the_header() -> None:
        if not (work / HEADER_FILE).exists():
            header = CheckpointHeader(CHECKPOINT_FORMAT, identity, force)
            write_files({work / HEADER_FILE: to_json(header).encode()})

    checkpoint = Checkpoint(work, warn, write_the_header)
    if is_format_1:
        checkpoint.older_part = part_of_format_1(task, work)
    return checkpoint, force
