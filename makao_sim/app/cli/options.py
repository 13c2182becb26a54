"""Options that mean the same in every command that has them."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click

from makao_sim.app.cli.exits import warn
from makao_sim.app.runner.options import RunOptions
from makao_sim.common.ranges import parse_sizes
from makao_sim.version import __version__

if TYPE_CHECKING:
    from makao_sim.game.rules.ruleset import Rules

LISTING_FORMAT = 1

Command = TypeVar("Command", bound=Callable[..., Any])


def user_path(typed: str) -> Path:
    if not str(typed).strip():
        raise click.BadParameter("it is empty. Use . for the current folder.")
    return Path(typed).expanduser()


strategy_names = click.argument("names", metavar="[STRATEGY]...", nargs=-1)
players = click.option(
    "--players", type=int, metavar="N", help="2 to 10. The last strategy fills the seats left over."
)
seed = click.option(
    "--seed", type=int, metavar="S", help="Fixes every figure. Chosen if not given."
)
rules_source = click.option(
    "--rules", metavar="PRESET|FILE", help="The rules to play by; bulgarian by default."
)
changes = click.option(
    "--set",
    "changes",
    multiple=True,
    metavar="KEY=VALUE",
    help="Change one setting of the rules, as in hand_size=7. May be repeated.",
)
jobs = click.option(
    "--jobs", type=int, metavar="N", help="Threads; all cores by default. Never changes a figure."
)


def _out(usual_folder: Path | None) -> Any:
    meaning = "Write result.json, tables, plots and report.html."
    return click.option("--out", type=user_path, default=usual_folder, metavar="DIR", help=meaning)


force = click.option(
    "--force", is_flag=True, help="Replace a different result in the --out folder."
)
resume = click.option(
    "--resume", is_flag=True, help="With --out: go on from where an interrupted run stopped."
)
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Play on a Dask cluster, such as tcp://HOST:8786."
)
full = click.option("--full", is_flag=True, help="Print the details below the short answer.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")


_your_strategy = click.option(
    "--strategy", metavar="STRATEGY", help="How you play on; by default carefully, as tidy."
)
_their_strategy = click.option(
    "--opponents", metavar="STRATEGY", help="How the others play on; by default as you do."
)
worlds = click.option(
    "--worlds", type=int, metavar="N", help="Deals of the hidden cards; more narrow the ranges."
)
precision = click.option(
    "--precision",
    type=float,
    metavar="PTS",
    help="Instead of --games: play until win rates and any keep values are known to ± PTS points.",
)
table_size = click.option(
    "--players", type=int, default=2, show_default=True, metavar="N", help="2 to 10."
)


def _sizes(context: click.Context, option: click.Parameter, typed: tuple[str, ...]) -> list[int]:
    return parse_sizes(" ".join(typed)) if typed else []


def table_sizes(usual: str) -> Callable[[Command], Command]:
    meaning = f"Table sizes, 2 to 10; {usual} by default."
    return click.option("--players", multiple=True, metavar="N[,N]", callback=_sizes, help=meaning)


def playing_on(command: Command) -> Command:
    return _your_strategy(_their_strategy(command))


def games(meaning: str) -> Callable[[Command], Command]:
    return click.option("--games", metavar="N", help=meaning)


def chosen_rules(source: str | None, changes: Sequence[str]) -> "Rules":
    from makao_sim.game.rules import reading

    given = click.get_current_context().params
    resuming = RunOptions(out=given.get("out"), resume=given.get("resume"))
    return reading.chosen_rules(source, changes, resuming.rules_format, warn)


def rules(command: Command) -> Command:
    """--rules and --set, which reach the command as one rule set."""

    @functools.wraps(command)
    def with_rules(rules: str | None, changes: Sequence[str], **others: Any) -> Any:
        return command(rules=chosen_rules(rules, changes), **others)

    return cast(Command, rules_source(changes(with_rules)))


@dataclasses.dataclass(frozen=True)
class OutputOptions(RunOptions):
    as_json: bool = False
    full: bool = False


def output_options(*further: Any, usual_folder: Path | None = None) -> Callable[[Command], Command]:
    """Those options, with any `further` ones, reach the command as its argument `output`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_output_options(seed: int | None, **others: Any) -> Any:
            names = [
                field.name for field in dataclasses.fields(OutputOptions) if field.name in others
            ]
            output = OutputOptions(**{name: others.pop(name) for name in names})
            return command(output=output, seed=output.seed(seed), **others)

        decorated: Any = with_output_options
        for option in reversed([jobs, _out(usual_folder), force, *further, as_json]):
            decorated = option(decorated)
        return cast(Command, decorated)

    return decorate


for_a_long_run = output_options(resume, scheduler)


def listing(command: str, **content: Any) -> dict[str, Any]:
    """The JSON of a command that plays no games."""
    return {"format": LISTING_FORMAT, "command": command, "version": __version__, **content}
