"""A result as Markdown beside its plots, for a repository browser."""

import re

from makao_sim.common.words import printable
from makao_sim.questions.core.result import Result
from makao_sim.report.cells import INTERVALS_NOTE, Cell
from makao_sim.report.document import Document, Opening, PlanSheet, Section
from makao_sim.report.storage.results import RESULT_FILE

_MARKUP = re.compile(r"[\\`*_\[\]<>|&$~#@]|^[-+=](?=\s|$|[-=])|(?<=^\d)[.)]|:(?=//|\w+:)")


def escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: "\\" + found[0], printable(text).strip())


def _with_code(text: str) -> str:
    """What stands between backticks stays code."""
    parts = re.split(r"( ?`[^`]+` ?)", printable(text))
    return "".join(part if index % 2 else escaped(part) for index, part in enumerate(parts))


def table(headings: list[str], rows: list[list[str]], numeric: list[bool]) -> str:
    rule = ["--:" if is_numeric else "---" for is_numeric in numeric]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))


def _cell(cell: Cell) -> str:
    interval = cell.interval.replace(" ", "&nbsp;")
    return escaped(cell.text) + (f"<br><sub>{interval}</sub>" if interval else "")


def _section(section: Section) -> list[str]:
    numeric = [bool(column[0].interval) for column in section.columns.values()]
    rows = [[*map(_cell, row)] for row in section.rows]
    return [
        f"## {escaped(section.title)}",
        escaped(section.lead),
        f"![{escaped(section.title)}]({section.key}.png)" if section.chart else "",
        table([*map(escaped, section.columns)], rows, numeric),
        escaped(section.note),
    ]


def _plan(plan: PlanSheet) -> list[str]:
    steps = "\n".join(f"{n}. {escaped(step.text)}" for n, step in enumerate(plan.steps, 1))
    words = escaped(plan.lead), steps, escaped(plan.closing)
    return [f"## {escaped(plan.title)}", *words, f"    {printable(plan.command)}"]


def opening_blocks(opening: Opening) -> list[str]:
    """With its first plan."""
    rows = [[*map(_cell, row)] for row in opening.rows]
    numeric = [False] + [True] * (len(opening.columns) - 1)
    return [
        "\n".join(f"- **{escaped(sentence)}**" for sentence in opening.sentences),
        f"{escaped(opening.lead)}:",
        table([escaped(" ".join(title.split())) for title in opening.columns], rows, numeric),
        escaped(f"{opening.note} {opening.caveat}"),
        *_plan(opening.plans[0]),
    ]


def _folded(title: str, blocks: list[str]) -> list[str]:
    return [f"<details><summary>{title}</summary>", *blocks, "</details>"]


def render_markdown(result: Result, document: Document) -> str:
    players = [f"- **{escaped(s.name)}**: {_with_code(s.description)}" for s in result.sources]
    details = [
        "\n".join(
            f"- **{escaped(q)}** {escaped(answer)}" for q, answer in document.answers.items()
        ),
        f"From {escaped(document.basis)}. {INTERVALS_NOTE}",
        *map(_with_code, result.warnings),
        *(block for section in document.sections for block in _section(section)),
        *(["## How each one plays", "\n".join(players)] if players else []),
        "## Run it again",
        f"With makao-sim {escaped(result.version)}, this gives the figures in "
        f"[{RESULT_FILE}]({RESULT_FILE}):",
        f"    {printable(result.reproduce)}",
    ]
    blocks = [f"**{escaped(result.finding)}**", *details]
    if opening := document.opening:
        folds = [block for plan in opening.plans[1:] for block in _folded(plan.title, _plan(plan))]
        blocks = [*opening_blocks(opening), *folds, *_folded("The details", details)]
    return "\n\n".join(filter(None, [f"# {escaped(document.question)}", *blocks])) + "\n"
