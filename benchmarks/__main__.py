"""This module runs the benchmark, and writes its tables into docs/reference/performance.md.

Its first argument is the folder in which the last release is installed. Any others name the parts
to run, whose tables are then only printed. It exits with 1 if a row fails or a part breaks.
"""

import datetime
import itertools
import os
import platform
import re
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks import calibration, coach, peer, processes, release, tables
from benchmarks.measuring import IS_A_TRIAL, Row, limited
from makao_sim.report.markdown import table
from makao_sim.version import __version__

DOCS = Path(__file__).parents[1] / "docs"
PAGE = DOCS / "reference" / "performance.md"
BEGIN = "<!-- `make bench` writes the page from here. -->"
END = "<!-- `make bench` writes the page up to here. -->"
WORDY_COLUMNS = ("Table", "Command", "Request", "Memory", "Against", "Slowest table")


class Part(NamedTuple):
    """A part of the benchmark fills one table of the page."""

    title: str
    headings: list[str]
    rows: Callable[[], Iterable[Row]]

    def section(self, rows: list[Row], is_whole: bool) -> str:
        """Lay out the rows that have been measured, and say so if any are lacking."""
        numeric = [heading not in WORDY_COLUMNS for heading in self.headings]
        blocks = [table(self.headings, [row.cells for row in rows], numeric)] if rows else []
        lack = [] if is_whole else ["**This run did not finish this table.**"]
        return "\n\n".join([f"## {self.title}", *blocks, *lack])


def _chances() -> Iterator[Row]:
    """Compare the chances that `review` gives with how games end, and draw the manual's chart."""
    found = {}
    for opponent in calibration.OPPONENTS:
        games = opponent.games // (100 if IS_A_TRIAL else 1)
        found[opponent] = calibration.forecasts(opponent.strategy, games, opponent.worlds)
        parts = [("all choices", calibration.compared(found[opponent]), opponent.most_overall)]
        if most := opponent.most_in_a_part:
            parts += [(*each, most) for each in calibration.parts_of(found[opponent]).items()]
        for name, each, limit in parts:
            came_true = f"{each.came_true:.1f} ± {each.margin:.1f}"
            cells = [f"{opponent.label}, {name}", f"{each.said:.1f}", came_true]
            yield limited(cells, each.gap, limit, "points")
    if not IS_A_TRIAL:
        calibration.draw(found, DOCS / "chances.png")


def _parts(folder: Path) -> dict[str, Part]:
    """Return the parts by name, given the folder of the last release."""
    beside = ["Now", "Last release", "Times as fast", "Target"]
    worst = ["Default duel", "Slowest table", "Wait there"]
    return {
        "rates": Part(
            "Games a second, on one core", ["Table", *beside], lambda: release.rates(folder)
        ),
        "waits": Part("Waits", ["Command", *beside], lambda: release.waits(folder)),
        "rules": Part(
            "Waits under any rules", ["Command", *worst, "Ratio", "At most"], tables.waits
        ),
        "coach": Part("The coach, 19 times in 20", ["Request", *worst, "At most"], coach.waits),
        "memory": Part(
            "Memory at ten times the games",
            ["Memory", "Ratio", "At most"],
            lambda: itertools.chain(processes.memory(), coach.memory()),
        ),
        "peer": Part(
            "Players' moves a second, beside OpenSpiel's in a related game",
            ["Players", "Makao", "OpenSpiel's `crazy_eights`", "Ratio"],
            peer.rates,
        ),
        "chances": Part(
            "Chances",
            ["Against", "Mean chance given, %", "Came true, %", "Gap", "At most"],
            _chances,
        ),
    }


def _circumstances(folder: Path) -> str:
    """Say when and on which machine the benchmark runs, and which versions it compares."""
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    processor = model[1] if model else platform.processor() or platform.machine()
    return (
        f"These figures are from one run of version {__version__} on {datetime.date.today()}, "
        f"beside the last release, which is commit {folder.name.removeprefix('release-')}.\n"
        f"The machine had {os.cpu_count()} cores ({processor}) and "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB of memory, with {platform.system()}, "
        f"Python {platform.python_version()}, Numba {version('numba')} and "
        f"OpenSpiel {version('open_spiel')}."
    )


def _write(blocks: Iterable[str]) -> None:
    """Put these blocks in place of all that is between the page's marks."""
    before, rest = PAGE.read_text("utf-8").split(BEGIN)
    _, after = rest.split(END)
    PAGE.write_text("\n\n".join([before + BEGIN, *blocks, END + after]), "utf-8")


def main(folder: Path, chosen: list[str]) -> int:
    """Run the chosen parts, or else all that fit in one run, and return the exit status."""
    parts, circumstances, has_failed = _parts(folder), _circumstances(folder), False
    if unknown := [name for name in chosen if name not in parts]:
        sys.exit(f"There is no part called {unknown[0]}. The parts are {', '.join(parts)}.")
    names = chosen or [name for name in parts if name != "chances"]
    sections = {name: parts[name].section([], is_whole=False) for name in names}
    print(circumstances)
    for name in names:
        part, rows, is_whole, started = parts[name], list[Row](), False, time.monotonic()
        print(f"\n{part.title}\n{' | '.join(part.headings)}", flush=True)
        try:
            for row in part.rows():
                rows.append(row)
                print(" | ".join(row.cells), flush=True)
            is_whole = True
        except Exception:  # The other parts can still be measured.
            traceback.print_exc()
        finally:
            sections[name] = part.section(rows, is_whole)
            if not (chosen or IS_A_TRIAL):
                _write([circumstances, *sections.values()])
        print(f"That took {time.monotonic() - started:.0f} s.")
        has_failed |= not is_whole or any(row.fails for row in rows)
    return int(has_failed)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # Odd rules bring warnings, which say nothing about speed.
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
