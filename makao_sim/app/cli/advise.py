"""`makao-sim advise`."""

from typing import Any

import click

from makao_sim.app.cli import options
from makao_sim.common.errors import InputError


@click.command(
    short_help="Rank your possible turns in a position.",
    context_settings={"allow_extra_args": True},
)
@click.option("--hand", required=True, metavar="CARDS", help='Your cards, as in "7S 8S AH".')
@click.option(
    "--top", required=True, metavar="CARD", help="The card in force; under a Joker, the one below."
)
@click.option(
    "--others", required=True, metavar="N,N", help="The other hands' sizes, in order of play."
)
@click.option(
    "--pile", default="", metavar="CARDS", help="Cards that you know lie under the top one."
)
@click.option(
    "--penalty", default="", metavar="N", help="Cards to take, turns to sit out, or none."
)
@click.option("--demand", default="", metavar="RANK", help="The rank demanded, open, or none.")
@click.option(
    "--demander",
    default="",
    metavar="I",
    help="With demand_lasts=until-own: its place in --others, or 0 for you. The last by default.",
)
@click.option("--barred", default="", metavar="SUIT", help="The suit that an Ace bars, or none.")
@click.option("--named", default="", metavar="SUIT", help="The suit named, or none.")
@click.option(
    "--sitting-out", default="", metavar="N,N", help="Turns that each of the others still sits out."
)
@click.option(
    "--passed-on",
    default="",
    metavar="I:CARD",
    help="Such as 1:7H, if the next player last drew on the 7H.",
)
@options.playing_on
@options.worlds
@options.seed
@options.rules
@options.output_options()
def advise(output: options.OutputOptions, **asked: Any) -> None:
    """Rank your whole turns, drawing and stopping early among them, by the chance of winning.

    \b
      makao-sim advise --hand "7S 8S AH" --top 7H --others 3,5
    """
    from makao_sim.app.cli.feedback import playing
    from makao_sim.app.cli.tasks import print_the_answer
    from makao_sim.tasks.advice import new_advice

    if stray := click.get_current_context().args:
        raise InputError(f'{stray[0]!r} belongs to no option. Quote several cards: --hand "7S 8S".')
    with playing():
        task = new_advice(**asked)
    print_the_answer(task, output)
