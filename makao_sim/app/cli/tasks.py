"""Carrying out a task from the command line."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from makao_sim.app.cli.exits import warn
from makao_sim.app.cli.feedback import playing
from makao_sim.app.cli.options import OutputOptions
from makao_sim.app.cli.report import announce_page, show_result
from makao_sim.app.runner.feedback import Files, OnProgress
from makao_sim.app.runner.tasks import carry_out
from makao_sim.common.words import printable
from makao_sim.report.progress import progress_bar
from makao_sim.tasks.result import Result
from makao_sim.tasks.task import Task


class TerminalFeedback:
    def __init__(self, output: OutputOptions) -> None:
        self._output, self._warned = output, list[str]()

    def warn(self, *warnings: str) -> None:
        self._warned += warnings
        warn(*warnings)

    def note(self, *notes: str) -> None:
        warn(*notes)

    @contextlib.contextmanager
    def playing(self) -> Iterator[OnProgress]:
        with playing(), progress_bar() as show:
            yield show

    def saved(self, out: Path, files: Files) -> None:
        announce_page(out)
        for name in files:
            click.echo(f"Name {printable(str(out / name))} as a strategy to play it.", err=True)

    def salvage(self, result: Result, files: Files) -> None:
        self.show(result)

    def show(self, result: Result) -> None:
        show_result(result, self._output.as_json, self._output.full, self._warned)


def print_the_answer(task: Task[Any], output: OutputOptions) -> Any:
    """Gives the result too."""
    feedback = TerminalFeedback(output)
    result, _ = carry_out(task, output, feedback)
    feedback.show(result)
    return result
