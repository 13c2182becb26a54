"""`makao-sim review`."""

from typing import Any

import click

from makao_sim.app.cli import options


@click.command(short_help="List what each choice of a game cost.")
@click.argument("place", metavar="FILE", type=options.user_path)
@click.option("--seat", type=int, metavar="S", help="Whose choices; yours, or else seat 0's.")
@click.option("--game", type=int, metavar="K", help="Which game, if FILE has several; the first.")
@options.playing_on
@options.worlds
@options.seed
@options.output_options()
def review(output: options.OutputOptions, **asked: Any) -> None:
    """List what each choice of one seat cost, judged only on what that seat could see.

    FILE is a game record from `replay --json`, or the folder of `play --out`. With --out, you can
    step through the game in report.html.

    \b
      makao-sim play --out out/game
      makao-sim review out/game --out out/game
    """
    from makao_sim.app.cli.feedback import playing
    from makao_sim.app.cli.tasks import print_the_answer
    from makao_sim.report.storage.games import read_record
    from makao_sim.tasks.review import new_review

    place, game = asked.pop("place"), asked.pop("game")
    with playing():
        task = new_review(read_record(place, game), str(place), game, **asked)
    print_the_answer(task, output)
