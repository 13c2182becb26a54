"""The files that show a result in its folder."""

from pathlib import Path

from makao_sim.common.textfiles import read_bytes
from makao_sim.report.storage.results import RESULT_FILE
from makao_sim.report.views import VIEWS, document_of
from makao_sim.tasks.result import Result

PAGE_FILE = "report.html"
MARKDOWN_FILE = "report.md"


def file_names(kind: type[Result]) -> list[str]:
    """Every name that a result of this kind may write."""
    view = VIEWS[kind]
    drawn = [*(f"{name}.png" for name in view.plots), *(f"{name}.csv" for name in view.tables)]
    return [RESULT_FILE, PAGE_FILE, MARKDOWN_FILE, *drawn, *view.other_files]


def other_files_in(folder: Path, result: Result) -> dict[str, bytes]:
    """Those that cannot be drawn from the result, as a trained player cannot."""
    paths = [folder / name for name in VIEWS[type(result)].other_files]
    return {path.name: read_bytes(path) for path in paths if path.is_file()}


def drawings(result: Result) -> dict[str, bytes]:
    # pandas and matplotlib take a second to import, which a run without a folder is spared.
    from makao_sim.report import markdown, page, plots, tables
    from makao_sim.report.drawing import canvas

    document = document_of(result)
    files = {
        f"{name}.csv": tables.csv_bytes(table) for name, table in tables.tables(document).items()
    }
    for name, figure in plots.figures(document).items():
        files[f"{name}.png"] = canvas.image_bytes(figure, "png")
    # A folder is checked for these names before a run, so any other could replace a user's file.
    assert files.keys() <= {*file_names(type(result))}, "name each plot and table in its ResultView"
    files[MARKDOWN_FILE] = markdown.render_markdown(result, document).encode()
    return files | {PAGE_FILE: page.render_page(result, document).encode()}
