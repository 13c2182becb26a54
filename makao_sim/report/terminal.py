"""This module prints a result in the terminal. Text is never read as markup, whoever wrote it."""

import math

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from makao_sim.common.words import counted, printable
from makao_sim.report.cells import INTERVALS_NOTE, Cell
from makao_sim.report.charts import HeatMap, Histogram
from makao_sim.report.document import Document, PlanSheet, Rung, Section
from makao_sim.report.faces import with_suits
from makao_sim.report.result import StudyResult

PROSE_WIDTH = 100
BAR_WIDTH = 40
BAR_ROWS = 8
MATRIX_COLUMNS = 14  # More do not fit; the plot and the CSV table have them all.
NAME_WIDTH = 16  # The least that is left for the first column.
SENTENCE_WIDTH = 40  # The least that is left for a column of sentences.
_COLOURS = {"pays": "green", "costs": "red"}


def new_console(stderr: bool = False) -> Console:
    """Return a Rich console that prints text as it is, and no wider than prose should be."""
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    console.width = min(console.width, PROSE_WIDTH) if console.is_terminal else PROSE_WIDTH
    return console


def _table(columns: dict[str, list[Cell]], interval_gap: str) -> Table:
    """Build a Rich table of these columns, with `interval_gap` between figure and interval."""

    def text(cell: Cell) -> Text:
        low, _, high = cell.interval.partition(" to ")
        interval = f"{interval_gap}({cell.interval})" if low != high else ""
        return Text.assemble((cell.text, _COLOURS.get(cell.verdict, "")), (interval, "dim"))

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for title, column in columns.items():
        table.add_column(title, overflow="fold", no_wrap=any(c.interval for c in column))
    for row in zip(*columns.values(), strict=True):
        table.add_row(*map(text, row))
    return table


def _fitting_tables(console: Console, columns: dict[str, list[Cell]]) -> list[Table]:
    """Lay the columns out as one or more tables that fit the console's width.

    Where it is too narrow, intervals go under their values, and then the columns are split.
    """

    def width(table: Table) -> int:
        return console.measure(table, options=console.options.update_width(10_000)).maximum

    if width(_table(columns, " ")) <= console.width:
        return [_table(columns, " ")]
    names, *others = columns.items()
    if others and others[-1][1][0].is_a_sentence:
        figures = width(_table(dict([names, *others[:-1]]), " "))
        return [_table(columns, " " if figures + SENTENCE_WIDTH <= console.width else "\n")]
    if len(others) < 2 or width(_table(dict(others), "\n")) + NAME_WIDTH <= console.width:
        return [_table(columns, "\n")]
    halves = others[: len(others) // 2], others[len(others) // 2 :]
    return [table for half in halves for table in _fitting_tables(console, dict([names, *half]))]


def _histogram(console: Console, chart: Histogram) -> Table:
    """Draw a histogram as a few rows of block characters."""
    step = math.ceil(len(chart.bands) / BAR_ROWS)
    groups = [chart.bands[first : first + step] for first in range(0, len(chart.bands), step)]
    shares = [sum(band.share for band in group) for group in groups]
    block = "#" if console.options.ascii_only else "■"
    table = Table.grid(padding=(0, 1))
    for justify in ("right", "right", "left"):
        table.add_column(justify=justify)
    for group, share in zip(groups, shares, strict=True):
        bar = block * round(BAR_WIDTH * share / (max(shares) or 1))
        table.add_row(f"{group[0].first} to {group[-1].last} {chart.unit}", f"{share:.1%}", bar)
    return table


def _matrix(chart: HeatMap) -> Table:
    """Lay a heat map out as a grid of percentages."""
    table = Table.grid(padding=(0, 2))
    table.add_column(overflow="fold")
    for _ in chart.names:
        table.add_column(justify="right", no_wrap=True)
    table.add_row("% of wins against", *(str(n + 1) for n in range(len(chart.names))), style="bold")
    for number, (name, row) in enumerate(zip(chart.names, chart.shares, strict=True), 1):
        shares = ("-" if share is None else f"{100 * share:.0f}" for share in row)
        table.add_row(f"{number:>2} {printable(name)}", *shares)
    return table


def print_section(console: Console, section: Section) -> None:
    """Print a section's title, lead, table and note, and its histogram or heat map."""
    console.print(f"\n{section.title}", style="bold")
    console.print(printable(section.lead), style="dim")
    console.print(*_fitting_tables(console, section.columns))
    if isinstance(section.chart, Histogram):
        console.print("", _histogram(console, section.chart))
    if isinstance(section.chart, HeatMap) and len(section.chart.names) <= MATRIX_COLUMNS:
        console.print("", _matrix(section.chart))
    if section.note:
        console.print(printable(section.note))


def _print_ladder(console: Console, rungs: list[Rung], note: str) -> None:
    """Print rungs of a plan, each with its figure and its reason, and then the note."""
    ladder = Table.grid(padding=(0, 1), expand=True)
    ladder.add_column(width=2)
    ladder.add_column(ratio=1)
    ladder.add_column(justify="right", no_wrap=True, style="bold")
    for rung in rungs:
        why = (f"\nWhy: {rung.why}" if rung.why else "", "dim")
        text = Text.assemble(_prose(console, rung.text), why)
        ladder.add_row(f"{rung.number}." if rung.number else "", text, rung.figure)
    console.print(ladder)
    if note:
        console.print(_prose(console, note))


def _prose(console: Console, text: str) -> str:
    """Make a text safe to print, with suit symbols if the console can show them."""
    return printable(text if console.options.ascii_only else with_suits(text))


def _print_sheet(console: Console, sheet: PlanSheet, caveat: str, full: bool) -> None:
    """Print the answer, plan and tips for one size of table; further steps only if `full`."""
    console.print(_prose(console, " ".join(sheet.summary)), style="bold")
    if caveat:
        console.print(_prose(console, caveat))
    heading = Table.grid(padding=(0, 1), expand=True)
    heading.add_column(style="bold")
    heading.add_column(justify="right", style="dim")
    heading.add_row(sheet.title, printable(sheet.unit))
    console.print(heading)
    _print_ladder(console, sheet.short, sheet.note)
    if full and sheet.further:
        console.print(sheet.further_title, style="bold")
        _print_ladder(console, sheet.further, sheet.further_note)
    for title, text in sheet.tips.items():
        if full or title not in sheet.tips_in_the_summary:
            console.print(Text.assemble((f"{title}: ", "bold"), _prose(console, text)))


def print_result(console: Console, result: StudyResult, document: Document, full: bool) -> None:
    """Print a result. One that opens with a short answer shows the rest only if `full`."""
    if not (document.opening or document.sections):
        console.print(printable(result.finding), style="bold")
        return
    if opening := document.opening:
        first, *others = opening.sheets
        _print_sheet(console, first, opening.caveat, full)
        if not full:
            steps = counted(len(first.further), "more step") if first.further else "any more steps"
            more = f"--full adds {steps} and the details, and --out DIR a page."
            console.print(f"{more} Seed {result.seed}.", style="dim")
            return
        for sheet in others:
            console.print()
            _print_sheet(console, sheet, "", full)
        console.print()
    elif document.answers:
        console.print(f"{printable(result.finding)}\n", style="bold")
    for question, answer in document.answers.items():
        console.print(Text.assemble((printable(question), "bold"), f" {printable(answer)}\n"))
    if result.study:
        console.print(printable(document.question), style="bold")
    console.print(printable(document.basis), style="bold")
    console.print(printable(result.reproduce_in_full), style="dim", soft_wrap=True)
    console.print(INTERVALS_NOTE, style="dim")
    for section in document.sections:
        print_section(console, section)
    finding = _prose(console, result.finding) if opening else printable(result.finding)
    console.print(f"\n{finding}", style="bold")
