"""This is the command line. It imports the engine only when needed, so that --help is quick."""

import gc
import os
from typing import Any

import click

from makao_sim.cli.exits import Commands
from makao_sim.cli.experiment import experiment
from makao_sim.cli.listings import rules, strategies
from makao_sim.cli.play import play
from makao_sim.cli.replay import replay
from makao_sim.cli.report import report
from makao_sim.cli.serve import serve
from makao_sim.common.errors import suggest
from makao_sim.studies.registry import STUDIES
from makao_sim.version import __version__


class _WithStudies(Commands):
    """This group has a command for each study too, which it builds only when that is called."""

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        """Run as the whole program, which may set the process up to start quickly."""
        # By default, each thread of NumPy's and SciPy's BLAS spins for a while before it sleeps.
        os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
        gc.disable()  # until the command has been imported
        return super().__call__(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*STUDIES, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in STUDIES:
            return super().get_command(ctx, cmd_name)
        from makao_sim.cli.studies import command_for

        return command_for(cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and not (args[0].startswith("-") or ctx.resilient_parsing):
            ctx.fail(f"No such command {args[0]!r}. {suggest(args[0], names)}")
        resolved = super().resolve_command(ctx, args)
        if not gc.isenabled():
            gc.freeze()  # What is imported stays, so no collection need look at it, even at exit.
            gc.enable()
        return resolved

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        studies = [(kind, listing.summary) for kind, listing in STUDIES.items()]
        others = [(name, command.short_help or "") for name, command in self.commands.items()]
        for title, rows in (("Studies", studies), ("Other commands", others)):
            with formatter.section(title):
                formatter.write_dl(rows)


@click.group(
    cls=_WithStudies,
    commands=[experiment, play, replay, report, rules, serve, strategies],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="makao-sim")
def main() -> None:
    """Play millions of Makao games between strategies, and see whether holding cards back pays.

    Start with `makao-sim serve`, in a browser, or with `makao-sim hold`.
    """
