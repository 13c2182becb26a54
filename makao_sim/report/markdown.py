"""This module writes a result as Markdown that links to its plots, for a repository browser."""

import re

from makao_sim.common.words import printable
from makao_sim.report.cells import INTERVALS_NOTE, Cell
from makao_sim.report.document import Document, PlanSheet, Rung, Section
from makao_sim.report.faces import with_suits
from makao_sim.report.result import RESULT_FILE, StudyResult

_MARKUP = re.compile(r"[\\`*_\[\]<>|&$~#@]|^[-+=](?=\s|$|[-=])|(?<=^\d)[.)]|:(?=//|\w+:)")


def escaped(text: str) -> str:
    """Escape all that Markdown would read as markup."""
    return _MARKUP.sub(lambda match: "\\" + match[0], printable(text).strip())


def _escaped_but_for_code(text: str) -> str:
    """Escape a text, but leave what stands between backticks as code."""
    parts = re.split(r"( ?`[^`]+` ?)", printable(text))
    return "".join(part if index % 2 else escaped(part) for index, part in enumerate(parts))


def table(headings: list[str], rows: list[list[str]], numeric: list[bool]) -> str:
    """Lay out escaped cells as a Markdown table, with the `numeric` columns aligned right."""
    rule = ["--:" if is_numeric else "---" for is_numeric in numeric]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))


def _cell(cell: Cell) -> str:
    """Format a cell as Markdown, with any interval in small type below its text."""
    interval = cell.interval.replace(" ", "&nbsp;")
    return escaped(cell.text) + (f"<br><sub>{interval}</sub>" if interval else "")


def section_blocks(section: Section, level: int = 2) -> list[str]:
    """Return a section's Markdown blocks: heading, lead, plot, table and note. Some may be ""."""
    numeric = [any(cell.interval for cell in column) for column in section.columns.values()]
    rows = [[*map(_cell, row)] for row in section.rows]
    return [
        f"{'#' * level} {escaped(section.title)}",
        escaped(section.lead),
        f"![{escaped(section.title)}]({section.key}.png)" if section.chart else "",
        table([*map(escaped, section.columns)], rows, numeric),
        escaped(section.note),
    ]


def _prose(text: str) -> str:
    """Escape a text, and write its cards with suit symbols."""
    return escaped(with_suits(text))


def _code(command: str) -> str:
    """Set a command as code, within enough backticks for any that it holds."""
    fence = "`" * (1 + max(map(len, re.findall("`+", command)), default=0))
    return f"{fence}{printable(command)}{fence}"


def _folded(title: str, blocks: list[str]) -> list[str]:
    """Wrap blocks in a `<details>` element that opens under this title."""
    return [f"<details><summary>{title}</summary>", *blocks, "</details>"]


def _ladder(sheet: PlanSheet, rungs: list[Rung]) -> str:
    """Lay out rungs of a plan as a table of steps, figures and reasons."""
    rows = [
        [(f"{number}. " if number else "") + _prose(text), figure, _prose(why)]
        for number, text, figure, why, _ in rungs
    ]
    return table([sheet.title, escaped(sheet.unit), "Why"], rows, [False, True, False])


def short_plan_blocks(sheet: PlanSheet) -> list[str]:
    """Return the Markdown blocks of a sheet's summary, short plan, note and tips."""
    tips = "\n".join(f"- **{title}:** {_prose(text)}" for title, text in sheet.tips.items())
    summary = f"**{_prose(' '.join(sheet.summary))}**"
    return [summary, _ladder(sheet, sheet.short), _prose(sheet.note), tips]


def _sheet_blocks(sheet: PlanSheet) -> list[str]:
    """Return the blocks of the short plan, with the further steps and commands folded below."""
    further = [_ladder(sheet, sheet.further), _prose(sheet.further_note)]
    commands = (f"- {_prose(title)}: {_code(each)}" for title, each in sheet.commands.items())
    return [
        *short_plan_blocks(sheet),
        *(_folded(sheet.further_title, further) if sheet.further else []),
        *_folded("The commands that repeat these figures", ["\n".join(commands)]),
    ]


def render_markdown(result: StudyResult, document: Document) -> str:
    """Return the whole text of report.md."""
    players = [
        f"- **{escaped(s.name)}**: {_escaped_but_for_code(s.description)}" for s in result.sources
    ]
    details = [
        "\n".join(
            f"- **{escaped(q)}** {escaped(answer)}" for q, answer in document.answers.items()
        ),
        f"From {escaped(document.basis)}. {INTERVALS_NOTE}",
        *map(_escaped_but_for_code, result.warnings),
        *(block for section in document.sections for block in section_blocks(section)),
        *(["## How each one plays", "\n".join(players)] if players else []),
        "## Run it again",
        f"With makao-sim {escaped(result.version)}, this gives the figures in "
        f"[{RESULT_FILE}]({RESULT_FILE}):",
        f"    {printable(result.reproduce_in_full)}",
    ]
    blocks = [f"**{escaped(result.finding)}**", *details]
    if opening := document.opening:
        first, *others = opening.sheets
        blocks = [*_sheet_blocks(first), escaped(opening.caveat)]
        blocks += [f"![{escaped(s.title)}]({s.key}.png)" for s in document.charted[:1]]
        for sheet in others:
            blocks += _folded(f"With {sheet.players} players", _sheet_blocks(sheet))
        blocks += _folded("The details", details)
    return "\n\n".join(filter(None, [f"# {escaped(document.question)}", *blocks])) + "\n"
