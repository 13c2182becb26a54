"""The command line. Commands import the engine only when they run, so that --help is quick."""

import click

from makao_sim.app.cli.advise import advise
from makao_sim.app.cli.exits import Commands
from makao_sim.app.cli.listings import rules, strategies
from makao_sim.app.cli.play import play
from makao_sim.app.cli.questions import experiment, exploit, hold, sweep, tournament, train, tune
from makao_sim.app.cli.replay import replay
from makao_sim.app.cli.report import report
from makao_sim.app.cli.review import review
from makao_sim.app.cli.run import run
from makao_sim.version import __version__


@click.group(
    cls=Commands,
    commands=[
        *(hold, run, sweep, experiment, replay, report, strategies, rules),
        *(tournament, tune, train, exploit, advise, play, review),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="makao-sim")
def main() -> None:
    """Play millions of Makao games between strategies, and see whether holding cards back pays.

    Start with `makao-sim hold`.
    """
