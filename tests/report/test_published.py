"""reports/ is what the studies give, and the README quotes it."""

import html
import re
from pathlib import Path

import pytest

from experiments.index import INDEX_FILE, PAGES, render_index
from makao_sim.report.faces import with_suits
from makao_sim.report.markdown import escaped, short_plan_blocks
from makao_sim.report.result import RESULT_FILE
from makao_sim.sim.records import retraced
from makao_sim.storage.results import read_result
from makao_sim.storage.resuming import would_reproduce
from makao_sim.studies.documents import document_of
from tests.support import is_short, spec_from_file

ROOT = Path(__file__).parents[2]
REPORTS = ROOT / "reports"
STUDIES = re.findall(r"STUDIES := (.*)", (ROOT / "Makefile").read_text())[0].split()


def as_read(page):
    """Return the words of a Markdown or HTML page, without its tags and escapes."""
    text = re.sub(r"<[^<>]*>|\\|\ufe0e", "", re.sub("<br>", " ", page))
    return " ".join(html.unescape(text).split())


def missing_figures(sections, page):
    """List the figures of these tables that the page lacks, each with its interval."""
    cells = [cell for section in sections for row in section.rows for cell in row if cell.interval]
    assert cells
    text = as_read(page)
    return [cell for cell in cells if f"{cell.text} {cell.interval}" not in text]


def check_the_plots(folder, page, sections):
    """The page shows a plot for each chart, and the folder has just those, as PNG and SVG."""
    plots = {section.key for section in sections if section.chart}
    assert {*re.findall(r"\]\((\w+)\.png\)", page)} == plots
    for kind in ("png", "svg"):
        assert {path.stem for path in folder.glob(f"*.{kind}")} == plots


def test_make_reports_runs_every_study():
    assert sorted(STUDIES) == sorted(path.stem for path in (ROOT / "experiments").glob("*.toml"))


@pytest.mark.parametrize("name", STUDIES)
def test_a_report_is_generated_from_its_study(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    result = read_result(REPORTS / name / RESULT_FILE)
    assert would_reproduce(spec_from_file(Path(f"experiments/{name}.toml")), result)
    assert is_short(" ".join(getattr(result, "summary", [result.finding])))
    page = (REPORTS / name / "report.md").read_text("utf-8")
    sections = document_of(result).sections
    finding = " ".join(result.summary) if result.kind == "hold" else result.finding
    for text in (page, (REPORTS / name / "report.html").read_text("utf-8")):
        assert with_suits(finding) in with_suits(as_read(text))
        assert not missing_figures(sections, text)
    check_the_plots(REPORTS / name, page, sections)


@pytest.mark.parametrize("report", PAGES, ids=lambda report: report.folder)
def test_a_report_of_several_studies_is_generated_from_them(report, monkeypatch):
    monkeypatch.chdir(ROOT)
    folder = REPORTS / report.folder
    results = report.stored(folder)
    for study in report.studies:
        assert would_reproduce(spec_from_file(study.relative_to(ROOT)), results[study.stem])
    page = (folder / "report.md").read_text("utf-8")
    assert page == report.render(results)
    sections = [section for answer in report.answers(results) for section in answer.sections]
    assert not missing_figures(sections, page)
    check_the_plots(folder, page, sections)


def test_the_index_links_to_every_report_and_gives_its_finding():
    folders = [REPORTS / name for name in (*STUDIES, "hoarding-game")]
    for index in ((REPORTS / INDEX_FILE).read_text("utf-8"), render_index(folders)):
        assert all(f"]({page.folder}/report.md)" in index for page in PAGES)
        for folder in folders:
            finding = escaped(read_result(folder / RESULT_FILE).finding)
            assert f"]({folder.name}/report.md) | {finding} |" in index


def test_in_the_published_game_master_hoards_and_wins():
    result = read_result(REPORTS / "hoarding-game" / RESULT_FILE)
    assert (result.record.strategies[result.seat], result.record.places[result.seat]) == (
        "master",
        1,
    )
    assert retraced(result.record).states["table"]["hand_size"][:, result.seat].max() >= 30
    assert "is a hoarder" in (REPORTS / "hoarding-game" / "report.html").read_text("utf-8")


def test_the_right_to_pass_is_good_to_its_digits():
    duel, *others = read_result(REPORTS / "hoarding" / RESULT_FILE).right_to_pass
    assert max(duel.win_rate.half_width, duel.twin_win_rate.half_width) <= 0.005
    quoted = [each for each in others if each.opponents == duel.opponents]
    assert all(each.value.half_width <= 0.0075 for each in (duel, *quoted))


def test_the_folder_is_small():
    kept = [path for path in REPORTS.rglob("*.*") if path.suffix != ".html"]
    assert sum(path.stat().st_size for path in kept) < 5e6


def test_the_readme_counts_the_rule_sets_as_their_report_does():
    finding = read_result(REPORTS / "holding-by-rules" / RESULT_FILE).finding
    [count] = re.findall(r"under \d+ of \d+ other", (ROOT / "README.md").read_text("utf-8"))
    assert count in finding


def test_the_readme_quotes_the_report():
    result = read_result(REPORTS / "holding" / RESULT_FILE)
    readme = " ".join((ROOT / "README.md").read_text("utf-8").replace("\n>", "").split())
    for block in short_plan_blocks(document_of(result).opening.sheets[0]):
        assert " ".join(block.replace("\\", "").split()) in readme
    duel, hoarder = (
        result.plans[0],
        read_result(REPORTS / "hoarding" / RESULT_FILE).right_to_pass[0],
    )
    assert f"win {100 * duel.win_rate.value:.0f} games in 100" in readme
    assert (
        f"from {100 * hoarder.twin_win_rate.value:.0f} to {100 * hoarder.win_rate.value:.0f}"
        in readme
    )
