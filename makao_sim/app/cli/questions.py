"""The commands that put a question to many games."""

import dataclasses
import re
from pathlib import Path
from typing import Any

import click

from makao_sim.app.cli import options
from makao_sim.app.cli.exits import warn


def _carry_out(task: Any, output: options.OutputOptions) -> None:
    from makao_sim.app.cli.tasks import print_the_answer

    print_the_answer(task, output)


def _names(typed: tuple[str, ...]) -> list[str]:
    """Commas may part built-in names. In a file's name they are left alone."""
    is_a_file = re.compile(r"\.(py|npz)", re.IGNORECASE).search
    return [name for text in typed for name in ([text] if is_a_file(text) else text.split(","))]


@click.command(short_help="Is holding cards back worth it? The answer, and a plan.")
@click.argument("strategy", metavar="[BASE]", required=False)
@click.option(
    "--opponents",
    multiple=True,
    metavar="STRATEGY",
    help="Who fills the other seats; repeat it for several kinds. The short answer is "
    "for the first. By default reader+keep-wilds, random and expert.",
)
@options.table_sizes("2,4,6")
@options.games("For each comparison; 48k by default. Those with a slow player get fewer.")
@options.precision
@click.option("--thorough", is_flag=True, help="600k games, and twice the share for slow players.")
@options.full
@options.seed
@options.rules
@options.for_a_long_run
def hold(
    players: list[int],
    opponents: tuple[str, ...],
    output: options.OutputOptions,
    **question: Any,
) -> None:
    """Is holding cards back worth it? Says whether to keep, whether to pass and when, and finds a
    plan of up to five steps for your table. That takes about 15 seconds.

    \b
      makao-sim hold --players 3
      makao-sim hold --rules polish --players 4 --out out/ours

    --full adds which habits pay for a player who otherwise plays BASE (greedy), in which
    situations, and whether it is the bluff or the card. Naming a BASE turns it on. With it, --json
    or --out all of that is played, which takes a minute or two.
    """
    from makao_sim.tasks.hold.task import HoldTask, ShortTask, new_question

    asked = new_question(opponents=_names(opponents), players=players, **question)
    output = dataclasses.replace(output, full=output.full or question["strategy"] is not None)
    is_short = not (output.full or output.as_json or output.out)
    _carry_out(ShortTask(asked) if is_short else HoldTask(asked), output)


@click.command(short_help="Ask one question under several rule sets.")
@options.strategy_names
@click.option(
    "--over",
    multiple=True,
    metavar="WHAT",
    help="presets (the default); some, as in polish,ours.toml; or a setting's values, as in "
    "hand_size=3,5,7, hand_size=3..9, notice_chance=0..1:0.1 or runs. May be repeated. Or a "
    "parameter of the STRATEGY, as in near=1..5.",
)
@click.option(
    "--ask",
    metavar="QUESTION",
    help="holding: what holds gain over the twin. wins: what each STRATEGY wins above an even "
    "share. length: how long and how fair games are. By default holding, or over a parameter of a "
    "STRATEGY without a hold, wins.",
)
@click.option(
    "--opponents",
    metavar="STRATEGY",
    help="Who fills the other seats; reader+keep-wilds by default.",
)
@options.table_sizes("2,4")
@options.games("For each figure; 50k by default.")
@options.precision
@options.seed
@options.rules_source
@options.changes
@options.for_a_long_run
def sweep(opponents: str | None, output: options.OutputOptions, **question: Any) -> None:
    """Ask one question under each preset, or each value of a setting or parameter, and say where
    the answer changes. Without a STRATEGY that has a hold, it tries the habits of keeping and of
    passing.

    \b
      makao-sim sweep
      makao-sim sweep greedy+keep-wilds --over hand_size=3..9
      makao-sim sweep --ask length --over runs --over jokers=0
      makao-sim sweep my_bots.py:patient --over near=0..5
    """
    from makao_sim.tasks.sweep.task import new_sweep

    others = [] if opponents is None else [opponents]
    task = new_sweep(**question, rules_format=output.rules_format, note=warn, opponents=others)
    _carry_out(task, output)


@click.command(short_help="Run a study that a TOML file describes.")
@click.argument("path", metavar="FILE", type=options.user_path)
@options.games("In place of the file's budget.")
@options.precision
@click.option("--seed", type=int, metavar="S", help="In place of the file's.")
@click.option("--rules", metavar="PRESET|FILE", help="In place of the file's.")
@options.changes
@options.for_a_long_run
def experiment(output: options.OutputOptions, **study: Any) -> None:
    """Run the study in FILE. A mistake in it is reported before anything is played.

    \b
    A study is a few lines of TOML:
      kind = "seats"
      strategy = "greedy"
      players = [2, 3, 4]
      games = "100k"

    The other kinds are run, tournament, hold, sweep, changes, opening-cards, luck and hoarding.
    """
    from makao_sim.tasks.studies.files import read_study

    _carry_out(read_study(**study, assumed_format=output.rules_format), output)


@click.command(short_help="Rank many strategies, each against each.")
@options.strategy_names
@options.table_size
@options.games("In all, shared among the pairs; 10,000 for each pair by default.")
@options.precision
@options.seed
@options.rules
@options.for_a_long_run
def tournament(output: options.OutputOptions, **question: Any) -> None:
    """Play every STRATEGY against every other: ratings, a head-to-head table, and any cycles.

    Without names, these meet: random, greedy, attacker, suit-keeper, card-counter, reader,
    reader+keep-wilds, expert-no-pass and expert.
    """
    from makao_sim.tasks.tournament import TournamentTask

    _carry_out(TournamentTask(**question), output)


@click.command(short_help="Find the best values of a strategy's parameters.")
@click.argument("strategy")
@click.option(
    "--over",
    multiple=True,
    metavar="NAME=VALUES",
    help="A parameter's values, as in near=1,2,3, near=1..5 or nerve=0..1:0.1. May be repeated.",
)
@click.option(
    "--opponents",
    multiple=True,
    metavar="STRATEGY",
    help="Who takes the next seat; may be repeated. By default reader+keep-wilds.",
)
@options.players
@options.games("For the winner's test, and for a setting that lasts the search; 100k by default.")
@options.seed
@options.rules
@options.for_a_long_run
def tune(over: tuple[str, ...], output: options.OutputOptions, **question: Any) -> None:
    """Try every mix of these values on the same deals, drop the worse half in each round, and test
    the winner on fresh deals.

    \b
      makao-sim tune my_bots.py:patient --over near=0..5 --over nerve=0,0.1,0.3
      makao-sim tune tidy+attack --over attack=1..6
    """
    from makao_sim.tasks.tuning.ranges import parse_ranges
    from makao_sim.tasks.tuning.task import TuneTask

    _carry_out(TuneTask(ranges=parse_ranges(over), **question), output)


DEFAULT_FOLDER = Path("trained")


@click.command(short_help="Train a player like master, or adapt one to your rules.")
@click.option("--players", type=int, metavar="N", help="Train for this table size alone.")
@options.games("Of practice for two players; 100k by default. Larger tables get half that.")
@click.option("--no-pass", is_flag=True, help="Never let it pass while it could lay.")
@click.option("--from", "start", metavar="PLAYER", help="Go on from master, or any trained player.")
@click.option("--against", multiple=True, metavar="STRATEGY", help="Also practise against this.")
@options.seed
@options.rules
@options.output_options(options.resume, usual_folder=DEFAULT_FOLDER)
def train(no_pass: bool, output: options.OutputOptions, **training: Any) -> None:
    """Train a player against itself, expert and random, and draw its learning curves.

    It is written to player.npz in the --out folder, or else in ./trained. Any command takes that
    file as a strategy. For rules of your own:

    \b
      makao-sim train --from master --rules ours.toml --out out/ours
    """
    from makao_sim.tasks.training import TrainTask

    _carry_out(TrainTask(may_pass=not no_pass, **training), output)


@click.command(short_help="Train a challenger against a strategy, and report its gain.")
@click.argument("name", metavar="STRATEGY")
@options.table_size
@options.games("Of practice; 100k by default. The test on fresh deals comes on top.")
@options.seed
@options.rules
@options.output_options(options.resume)
def exploit(output: options.OutputOptions, **training: Any) -> None:
    """Train a challenger against STRATEGY, and measure on fresh deals how far above an even share
    it wins, and how. It starts as master. With --out, it is kept as player.npz."""
    from makao_sim.tasks.training import ExploitTask

    _carry_out(ExploitTask(**training), output)
