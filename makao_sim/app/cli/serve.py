"""`makao-sim serve`."""

import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING

import click
import platformdirs

from makao_sim.app.cli import options
from makao_sim.app.cli.exits import leave_at_once
from makao_sim.common.errors import importing
from makao_sim.common.words import printable

if TYPE_CHECKING:
    from makao_sim.app.web.coach import Coach


@click.command(short_help="Open the coach in a browser.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8642,
    metavar="P",
    help="By default 8642. With 0, any that is free.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--out",
    type=options.user_path,
    metavar="DIR",
    help="Keep your table, plans and games here. By default in your user's data folder.",
)
@click.option("--players", type=int, metavar="N", help="2 to 10, with you.")
@options.rules
@options.changes
def serve(
    port: int,
    no_browser: bool,
    out: Path | None,
    players: int | None,
    rules: str | None,
    set: tuple[str, ...],
) -> None:
    """Set up your table, get its plan, play with a tutor, and practise, in a browser.

    It answers only on this computer. The table is remembered until --rules, --set or --players
    change it.
    """
    with importing("web"):
        from makao_sim.app.web import server
        from makao_sim.app.web.coach import fitted
    from makao_sim.game.rules.ruleset import check_player_count

    chosen = options.chosen_rules(rules, set) if rules is not None or set else None
    folder = out or platformdirs.user_data_path("makao-sim")

    def prepare(coach: "Coach") -> None:
        if players is not None:
            check_player_count(players, chosen or coach.table.rules)
        coach.replace_the_table(fitted(coach.table, chosen or coach.table.rules, players))

    def announce(address: str) -> None:
        click.echo(f"The coach is at {address}")
        click.echo(printable(f"Your table and games are kept in {folder}. Ctrl-C ends it."))
        if not no_browser:  # Some browsers do not return.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    server.serve(folder.absolute(), port, prepare, announce)
    leave_at_once(0)
