"""This module defines `makao-sim serve`, which starts the coach."""

import functools
import io
import sys
import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING

import click
import platformdirs

from makao_sim.cli import options
from makao_sim.cli.exits import leave_at_once, warn
from makao_sim.common.errors import InputError, importing
from makao_sim.common.words import printable

if TYPE_CHECKING:
    from makao_sim.coach.coach import Coach
    from makao_sim.coach.table import TableChoice
    from makao_sim.coach.web.access import Address

BROWSER_SECONDS = 5
QR_BORDER = 2  # With the usual 4 modules, the code and the warning would not fit on 24 lines.
WHITE, BLACK = 231, 16  # A terminal's theme changes only the first 16 of its 256 colours.


def _changed(
    table: "TableChoice",
    source: str | None,
    changes: tuple[str, ...],
    players: int | None,
    goal: str | None = None,
) -> "TableChoice":
    """Apply the options to the remembered table. What they do not name stays as it is, but a
    goal that the rules implied follows the rules."""
    from makao_sim.coach.table import TableChoice
    from makao_sim.engine.rules.reading import RuleFile, changed, parse_change, read_named
    from makao_sim.engine.rules.sentences import without_effect
    from makao_sim.studies.base.goals import GOALS

    named = RuleFile(table.rules) if source is None else read_named(source)
    rules = changed(named.rules, map(parse_change, changes))
    wanted = goal or named.goal or table.goal_under(rules)
    if not (goal or rules.has_the_goal(wanted)):
        raise InputError(
            f"Your table has the goal {wanted}, which these rules give nothing to go by. Choose "
            "another with --goal, as in --goal win."
        )
    warn(*without_effect(rules))
    return TableChoice(
        rules, (named.players or table.players) if players is None else players, GOALS[wanted].name
    )


def _invite_a_phone(best: "Address", *others: "Address") -> None:
    """Print the addresses on the home network, the likeliest with its QR code."""
    from makao_sim.coach.web.pages.phone import NOT_ENCRYPTED, qr_code

    click.echo(f"On your phone, open {best}")
    for address in others:
        click.echo(f"If that does not open, try {address}")
    qr_code(best).terminal(drawn := io.StringIO(), border=QR_BORDER, compact=True)
    try:
        drawn.getvalue().encode(getattr(sys.stdout, "encoding", None) or "ascii")
    except UnicodeEncodeError:
        click.echo('Its QR code cannot be drawn here. See "On your phone", under Play.')
    else:
        for line in drawn.getvalue().splitlines():
            click.secho(line, fg=WHITE, bg=BLACK)  # Segno draws the light modules.
    click.echo(NOT_ENCRYPTED)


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
    "--lan",
    is_flag=True,
    help="Also listen on your home network, and show a QR code for your phone. "
    "The connection is not encrypted.",
)
@click.option(
    "--new-token",
    is_flag=True,
    help="Replace the token in the address, even of a running coach. That signs every browser out.",
)
@click.option(
    "--out",
    type=options.user_path,
    metavar="DIR",
    help="Keep your table, plans and games here. By default in your user's data folder.",
)
@click.option("--players", type=int, metavar="N", help="2 to 10, with you.")
@click.option(
    "--goal",
    type=click.Choice(["win", "not-last", "points", "match"], case_sensitive=False),
    help="What you play for. By default what the rules imply, unless you have chosen another.",
)
@options.rules
@options.changes
def serve(
    port: int,
    no_browser: bool,
    lan: bool,
    new_token: bool,
    out: Path | None,
    players: int | None,
    goal: str | None,
    rules: str | None,
    set: tuple[str, ...],
) -> None:
    """Set up your table, get its plan, play with a tutor, and practise, in a browser.

    Without --lan it answers only on this computer, at the address that it prints. If the coach is
    already running, it opens that one. Your table is remembered. --rules, --set, --players and
    --goal change it, and leave the rest of it as it is.
    """
    with importing("web"):
        from makao_sim.coach.web import running
        from makao_sim.coach.web.access import new_ticket

    folder = (out or platformdirs.user_data_path("makao-sim")).absolute()
    has_changes = rules is not None or set or goal or players is not None
    change = functools.partial(_changed, source=rules, changes=set, players=players, goal=goal)

    def announce(addresses: "list[Address]", coach: "Coach | None") -> None:
        address, *at_home = addresses
        click.echo(f"The coach is {'at' if coach else 'already running at'} {address}")
        if coach:
            click.echo(printable(f"Your table and games are kept in {folder}. Ctrl-C ends it."))
            warn(*filter(None, [coach.notice]))
        elif has_changes:
            click.echo("Your table there is changed as you asked.")
        if new_token:
            click.echo("The token is new. Every browser is signed out, and old links do not work.")
        if at_home:
            _invite_a_phone(*at_home)
        if not no_browser:
            entrance = f"{address.home}?ticket={new_ticket(folder)}"
            opening = threading.Thread(target=webbrowser.open, args=(entrance,), daemon=True)
            opening.start()
            opening.join(0 if coach else BROWSER_SECONDS)  # Some browsers do not return.

    running.serve(
        folder,
        port,
        change if has_changes else None,
        announce,
        lan=lan,
        replaces_the_token=new_token,
    )
    leave_at_once(0)
