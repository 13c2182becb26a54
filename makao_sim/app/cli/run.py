"""`makao-sim run`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from makao_sim.app.cli import options
from makao_sim.common.words import printable


def _log_file(flag: str, row: str) -> Callable[[options.Command], options.Command]:
    meaning = f"Write a row for each {row} to a Parquet file."
    return click.option(flag, type=options.user_path, metavar="FILE", help=meaning)


@click.command(short_help="Play one table: win rates, game length and keep values.")
@options.strategy_names
@options.players
@options.games("Such as 250k or 1e6; a million by default. Twin games come on top.")
@options.precision
@options.seed
@options.rules
@_log_file("--log", "seat of each game")
@_log_file("--log-moves", "move")
@options.for_a_long_run
def run(
    games: str | None,
    precision: float | None,
    log: Path | None,
    log_moves: Path | None,
    output: options.OutputOptions,
    **table: Any,
) -> None:
    """Play one table of strategies: who wins, how long games last, what holding back is worth.

    \b
    A STRATEGY is BASE[=VALUE][+MODIFIER[=VALUE]]...; `makao-sim strategies` lists them.
      makao-sim run
      makao-sim run greedy+keep-wilds random --players 4 --games 250k
      makao-sim run my_bots.py:careful greedy --out results
    """
    from makao_sim.app.cli.tasks import TerminalFeedback, print_the_answer
    from makao_sim.play.execution.budget import new_budget
    from makao_sim.play.lineup import new_line_up
    from makao_sim.tasks.run.task import RunTask

    budget, line_up = new_budget(games, precision), new_line_up(**table)
    if not (log or log_moves):
        print_the_answer(RunTask(line_up, budget), output)
        return
    from makao_sim.app.runner.logs import LogFiles
    from makao_sim.report.storage.folder import stored_in
    from makao_sim.tasks.run.result import RunResult

    logs, resumed = LogFiles(log, log_moves), None
    if output.resume and output.out and isinstance(finished := stored_in(output.out), RunResult):
        resumed = line_up.request("run", games=finished.games)
    with logs.claimed(output.force, resumed):
        result = print_the_answer(RunTask(line_up, budget), output)
        logs.write(line_up, result.games, output, TerminalFeedback(output))
    for path in logs.paths.values():
        click.echo(f"Wrote {printable(str(path))}.", err=True)
