"""Figures of a stored result that no question gives any more, shown as plain tables."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from makao_sim.play.stats.estimates import Estimate
from makao_sim.questions.core.result import Result
from makao_sim.report.cells import Cell, percents, texts
from makao_sim.report.document import ESTIMATE_SUFFIXES, Data, Document, Section

LEAD = "This result holds these figures, which makao-sim no longer measures."
# By kind: the name of each table, its title, the keys that lead to its rows, and any one key that
# only a row of an older result has.
_TABLES: dict[str, dict[str, tuple[str, tuple[str, ...], str]]] = {
    "hold": {
        "right_to_pass": ("What passing is worth to expert", ("right_to_pass",), ""),
        "expert_passes": ("Where expert passes", ("expert_passes",), ""),
        "cheat_sheet": ("The cheat sheet, rule by rule", ("cheat_sheet", "rules"), ""),
        "gap": ("The cheat sheet against expert", ("cheat_sheet", "gaps"), ""),
        "cheat_sheet_wins": (
            "The cheat sheet beside the plans",
            ("plans",),
            "cheat_sheet_win_rate",
        ),
    }
}
_SENTENCES: dict[str, dict[str, tuple[str, ...]]] = {
    "hold": {
        "To a good player?": ("answers", "expert"),
        "And the fixed cheat sheet?": ("answers", "cheat_sheet"),
    },
    "advise": {"What would expert play?": ("expert_move",)},
}


def _at(stored: Any, keys: tuple[str, ...]) -> Any:
    for key in keys:
        stored = stored.get(key) if isinstance(stored, dict) else None
    return stored


def _tables(result: Result) -> Iterator[tuple[str, str, list[dict[str, Any]]]]:
    for name, (title, keys, only) in _TABLES.get(result.kind, {}).items():
        found = _at(result.stored, keys)
        rows = [row for row in found if isinstance(row, dict)] if isinstance(found, list) else []
        if only:
            rows = [{"players": row["players"], only: row[only]} for row in rows if row.get(only)]
        if rows and rows[0]:
            yield name, title, rows


def _sentences(result: Result) -> dict[str, str]:
    found = {ask: _at(result.stored, keys) for ask, keys in _SENTENCES.get(result.kind, {}).items()}
    return {ask: str(sentence) for ask, sentence in found.items() if sentence}


def has_retired_sections(result: Result) -> bool:
    return bool([*_tables(result)] or _sentences(result))


def retired_file_names(result: Result) -> list[str]:
    return [f"{name}.{suffix}" for name, _, _ in _tables(result) for suffix in ("csv", "png")]


def _estimate(value: Any) -> Estimate | None:
    try:
        return Estimate(**value)
    except (TypeError, ValueError):
        return None


def _cell(value: Any) -> Cell:
    if estimate := _estimate(value):
        return percents([estimate])[0]
    return texts(
        ["-" if value is None else f"{value:.2g}" if type(value) is float else str(value)]
    )[0]


def _flat(row: dict[str, Any]) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for key, value in row.items():
        parts = (
            zip(ESTIMATE_SUFFIXES, value.values(), strict=True)
            if _estimate(value)
            else [("", value)]
        )
        columns |= {key + suffix: part for suffix, part in parts}
    return columns


def with_retired_sections(document: Document, result: Result) -> Document:
    sections, data = [*document.sections], dict(document.data)
    for name, title, rows in _tables(result):
        columns = {key: [_cell(row.get(key)) for row in rows] for key in rows[0]}
        sections.append(Section(name, title, LEAD, columns))
        data[name] = Data([*map(_flat, rows)])
    answers = document.answers | _sentences(result)
    return dataclasses.replace(document, sections=sections, data=data, answers=answers)
