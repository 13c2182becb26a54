"""These commands explain the strategies and the rules, and play no game."""

import codecs
import sys

import click

from makao_sim.cli import options
from makao_sim.common.errors import InputError
from makao_sim.common.words import printable

_NAMING = (
    "Name a strategy as BASE[=VALUE][+MODIFIER[=VALUE]]..., such as greedy+keep-wilds+bluff=0.1, "
    "and one of your own as my_bots.py:careful, or with parameters as "
    "my_bots.py:patient=near:3/nerve:0.2. Modifiers apply from left to right. No hold "
    "keeps a player from going out. CARDS are written A/JK, or as wilds, suit-cards, penalties, "
    "demand-cards or finishers. Conditions follow a modifier, as in +draw@stuck@hand:4-12: @duel, "
    "@crowd, @demand, @stuck, @trusted, @lead and @behind; with a count or range @hand, @next, "
    "@fewest, @singles, @groups and @turns; and with points @limit."
)
_HEADINGS = {"base": "Bases", "hold": "Holds", "modifier": "Other modifiers"}


@click.command(short_help="List and explain the strategies and modifiers.")
@click.argument("file", required=False)
@options.as_json
def strategies(file: str | None, as_json: bool) -> None:
    """List and explain the built-in strategies and modifiers, or the strategies in FILE."""
    from rich.table import Table

    from makao_sim.agents.catalogue import built_in_items, items_in_file
    from makao_sim.report.terminal import new_console
    from makao_sim.storage.results import to_json

    items = built_in_items() if file is None else items_in_file(file)
    if as_json:
        click.echo(to_json(options.listing("strategies", strategies=items)), nl=False)
        return
    console = new_console()
    width = min(max(len(item.usage) for item in items), console.width // 2)
    for kind, heading in _HEADINGS.items():
        table = Table.grid(padding=(0, 2))
        table.add_column(style="cyan", width=width, overflow="fold")
        table.add_column()
        for item in items:
            if item.kind == kind:
                table.add_row(printable(item.usage), printable(item.explanation))
        if table.row_count:
            console.print(heading, style="bold")
            console.print(table, "")
    console.print(_NAMING)


@click.command(short_help="Explain a rule set, or print it as a file to edit.")
@click.argument("source", metavar="[PRESET|FILE]", required=False)
@click.option("--rules", "by_option", hidden=True)
@options.changes
@click.option("--toml", is_flag=True, help="Print a rule file with every setting explained.")
@options.as_json
def rules(
    source: str | None, by_option: str | None, set: tuple[str, ...], toml: bool, as_json: bool
) -> None:
    """Explain the rules of a PRESET or a FILE in plain sentences, and how they differ from the
    default.

    \b
    The presets are bulgarian, polish, polish-two-decks, romanian, prsi,
    mau-mau, crazy-eights, hungarian, bulgarian-literal and 101.
      makao-sim rules polish
      makao-sim rules polish --set hand_size=7 --toml > ours.toml
    """
    from rich.table import Table

    from makao_sim.engine.rules.presets import PRESETS
    from makao_sim.engine.rules.sentences import (
        DIFFERENCES,
        Answer,
        answers,
        choice_note,
        differences_in_words,
    )
    from makao_sim.engine.rules.values import UNSUPPORTED
    from makao_sim.engine.rules.writing import as_file, label
    from makao_sim.report.terminal import new_console
    from makao_sim.storage.results import to_json

    if toml and as_json:
        raise InputError("Give --toml or --json, not both.")
    if source is not None and by_option is not None:
        raise InputError("Name the rules once: as the argument, or with --rules.")
    chosen = options.chosen_rules(by_option if source is None else source, set)
    if toml:
        # What is redirected to a file keeps the terminal's encoding, and a rule file is UTF-8.
        is_unicode = codecs.lookup(sys.stdout.encoding or "utf-8").name.startswith("utf")
        click.echo(as_file(chosen, in_ascii=not is_unicode), nl=False)
        return
    if as_json:
        listing = options.listing(
            "rules",
            rules=chosen,
            differences=[*differences_in_words(chosen)],
            presets=list(PRESETS),
            questions=answers(chosen),
        )
        click.echo(to_json(listing), nl=False)
        return
    console = new_console()
    console.print(f"The {printable(label(chosen))}", style="bold")
    if note := choice_note(chosen):
        console.print(note)
    for answer in [*answers(chosen), Answer(DIFFERENCES, [*differences_in_words(chosen)], [])]:
        bullets = Table.grid(padding=(0, 1))
        for sentence in answer.sentences:
            bullets.add_row("-", sentence)
        if answer.settings:
            bullets.add_row("", f"Settings: {', '.join(answer.settings)}", style="dim")
        if answer.sentences:
            console.print(f"\n{answer.question}", style="bold")
            console.print(bullets)
    console.print(f"\nPresets: {', '.join(PRESETS)}.")
    console.print(f"--toml prints a rule file to edit, with each setting's values.\n{UNSUPPORTED}")
