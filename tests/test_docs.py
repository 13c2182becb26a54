"""The examples in the README and docs/ run, and what they list exists."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import makao_sim
from makao_sim.players.catalogue import BASES
from makao_sim.players.contract import Strategy
from makao_sim.players.modifiers import MODIFIERS
from tests.support import cli, run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
PLAY_MANY_GAMES = ("run", "hold", "sweep", "experiment", "tournament", "tune", "train", "exploit")


def blocks(language):
    found = {
        page: re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)
        for page in PAGES
    }
    return [pytest.param(texts, id=page.name) for page, texts in found.items() if texts]


@pytest.mark.parametrize("examples", blocks("python"))
def test_the_python_examples(examples):
    names = {"__name__": "example"}
    for example in examples:
        if example.startswith(">>>"):
            dialogue = doctest.DocTestParser().get_doctest(example, names, "example", None, 0)
            assert doctest.DocTestRunner().run(dialogue).failed == 0
        else:
            exec(example, names)
    for defined in names.values():
        if isinstance(defined, Strategy):
            assert run(defined, "chaos", games=200).strategies[0].win_rate.low > 0.5


@pytest.mark.slow
@pytest.mark.parametrize("examples", blocks("sh"))
def test_the_commands(examples, tmp_path, monkeypatch):
    for folder in ("examples", "experiments"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    for line in "".join(examples).splitlines():
        program, *words = shlex.split(line, comments=True)
        if program == "makao-sim":
            quickly = ["--games", 100] * (words[0] in PLAY_MANY_GAMES)
            assert cli(*words, *quickly).exit_code == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_everything_public_is_documented():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    names = [*BASES, *MODIFIERS, *(name for name in makao_sim.__all__ if name != "__version__")]
    assert [name for name in names if not re.search(rf"[`+@]{name}\b", text)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_files_that_it_names_exist(page):
    named = re.findall(r"(?<![\w/])\w+/[\w/]+\.py\b", page.read_text("utf-8"))
    assert [
        n for n in named if not ((ROOT / n).exists() or (ROOT / "makao_sim" / n).exists())
    ] == []


def test_the_changelog_begins_with_this_version():
    headings = re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)
    assert headings[0] == makao_sim.__version__
