"""A stored result of each kind, as its format was first written."""

import json
import shutil
from pathlib import Path
from typing import get_args

import pytest

from makao_sim.report.storage.results import AnyResult
from makao_sim.report.views import VIEWS
from makao_sim.tasks.hold.result import ShortAnswer
from tests.support import cli, cli_json

SAMPLES = Path(__file__).parent.parent / "samples"
KINDS = [result.__struct_config__.tag for result in get_args(AnyResult)]


@pytest.mark.renders
@pytest.mark.parametrize("kind", KINDS)
def test_it_opens_whole_and_is_drawn(kind, tmp_path):
    sample = shutil.copy(SAMPLES / f"{kind}-format-1.json", tmp_path / "result.json")
    assert cli_json("report", tmp_path) == json.loads(sample.read_text())
    assert (tmp_path / "report.html").exists()


def test_a_study_of_format_1_gives_its_stored_result(monkeypatch):
    monkeypatch.chdir(SAMPLES)
    stored = json.loads(Path("changes-format-1.json").read_text())
    result = cli_json("experiment", "study-format-1.toml")
    assert result["study"] == stored["study"]
    assert [e["value"]["value"] for e in result["effects"]] == [
        e["value"]["value"] for e in stored["effects"]
    ]


def with_one_list_changed(value):
    parts = value.items() if isinstance(value, dict) else enumerate(value[:1])
    if isinstance(value, list):
        yield from ([], value[1:], value[:-1], value + value[:1])
    for key, part in parts:
        for changed in with_one_list_changed(part) if isinstance(part, dict | list) else ():
            whole = value.copy()
            whole[key] = changed
            yield whole


@pytest.mark.parametrize("kind", KINDS)
def test_lists_that_were_edited_are_shown_or_refused(kind, tmp_path):
    statuses = set()
    for edited in with_one_list_changed(
        json.loads((SAMPLES / f"{kind}-format-1.json").read_text())
    ):
        (tmp_path / "edited.json").write_text(json.dumps(edited))
        statuses.add(cli("report", tmp_path / "edited.json").exit_code)
    assert statuses == {0, 2}


def test_each_kind_of_result_can_be_both_read_and_drawn():
    assert set(get_args(AnyResult)) == set(VIEWS) - {ShortAnswer}  # which is only printed
