import json
import shlex
import shutil
from pathlib import Path

import pytest

from makao_sim import load
from tests.support import cli, cli_json, refusal

PUBLISHED = Path(__file__).parents[2] / "reports" / "holding" / "result.json"
SAMPLES = Path(__file__).parents[1] / "samples"
SMALL = ("--opponents", "random", "--seed", 1)


def test_the_json_has_the_fixed_names_and_its_command_repeats_it():
    result = cli_json("hold", "--players", 2, "--games", 1500, *SMALL)
    assert (result["command"], " ".join(result["summary"])) == ("hold", result["finding"])
    assert result["verdict"].startswith("Keeping the right card pays")
    assert {"level", "strategy", "players", "keeping", "passing"} <= {*result["levels"][0]}
    assert {"players", "name", "steps", "baseline", "opponents"} <= {*result["plans"][0]}
    assert {"win_rate", "baseline_win_rate"} <= {*result["plans"][0]}
    assert {"opponents", "win_rate", "baseline_win_rate"} <= {*result["plans"][0]["against"][0]}
    assert {"sentence", "strategy", "baseline", "opponents", "players", "gain", "verdict"} <= {
        *result["advice"][0]
    }
    assert {"level", "strategy", "players", "win_rate"} <= {*result["ladder"][0]}
    assert {"name", "players", "opponents", "value", "adjusted_p", "verdict"} <= {
        *result["holds"][0]
    }
    assert {"when", "hold", "share", "value", "confirmed"} <= {*result["situations"][0]}
    assert {"neutral+keep-wilds", "neutral+bluff=0.1"} <= {hold["name"] for hold in result["holds"]}
    again = cli_json(*shlex.split(result["reproduce"])[1:])
    assert again | {"timing": 0} == result | {"timing": 0}


@pytest.mark.slow
@pytest.mark.renders
def test_the_details_fit_the_window_at_every_size(tmp_path):
    arguments = ("hold", "--players", "2-9,10", "--games", 1, *SMALL, "--out", tmp_path)
    assert "…" not in cli(*arguments, "--full").stdout


def test_the_details_follow_the_short_answer(tmp_path):
    published = shutil.copy(PUBLISHED, tmp_path)  # `report` writes beside the result.
    short, full = (cli("report", published, *more).stdout for more in ([], ["--full"]))
    assert len(short.splitlines()) <= 52 < len(full.splitlines())
    assert full.startswith(short.partition("\nWins gained")[0])
    assert "plan for 6 players" in full


def test_the_short_answer_opens_the_output_and_a_base_turns_the_details_on():
    arguments = "hold", "--players", 2, "--games", 1000, *SMALL
    short = " ".join(cli(*arguments).stdout.split())
    told = [f"{each['sentence']} {each['command']}" for each in cli_json(*arguments)["advice"]]
    assert short.startswith(" ".join(told[:3]))
    assert "Which habits pay" not in short
    assert (
        "Which habits pay" in cli("hold", "attacker", "--players", 2, "--games", 9, *SMALL).stdout
    )


def test_retired_sections_are_shown_as_tables_and_are_never_lost(tmp_path):
    stored = shutil.copy(SAMPLES / "hold-with-plans-format-1.json", tmp_path / "result.json")
    fields = json.loads(stored.read_text())
    shown = " ".join(cli("report", tmp_path, "--full").stdout.split())
    assert fields["answers"]["expert"] in shown
    assert f"{fields['plans'][0]['cheat_sheet_win_rate']['value']:.1%}" in shown
    assert fields["cheat_sheet"]["rules"][0]["rule"] in (tmp_path / "cheat_sheet.csv").read_text()
    again = *shlex.split(fields["reproduce"])[1:], "--out", tmp_path
    assert "a different result" in refusal(*again)
    assert cli_json(*again, "--resume") == fields
    load(tmp_path).save(tmp_path / "copy")
    assert json.loads((tmp_path / "copy" / "result.json").read_text()) == fields
    assert cli("seats", "--games", 2, "--out", tmp_path, "--force").exit_code == 0
    assert not (tmp_path / "cheat_sheet.csv").exists()


def test_a_precision_is_reached():
    result = cli_json("hold", "--players", 2, "--precision", 4, *SMALL)
    assert max(hold["value"]["high"] - hold["value"]["value"] for hold in result["holds"]) <= 0.04


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("greedy+bluff", "name one without holds: greedy, not greedy+bluff"),
        ("greedy+no-pass", "no habit of passing could be tried"),
        ("--opponents random,nobody", "There is no strategy 'nobody'"),
        ("--players 11", "2 to 10 players, not 11"),
        ("--players two", "--players takes table sizes"),
        ("--players 5-3", "--players takes table sizes"),
        ("--opponents nobody", "There is no strategy 'nobody'"),
        ("--opponents random " * 7, "at most 6"),
        ("--games 5 --precision 1", "not both"),
        ("--goal last", "There is no goal 'last'"),
        ("--goal points", "count no points"),
    ],
)
def test_wrong_input(arguments, message):
    assert message in refusal("hold", *arguments.split())


def test_a_faulty_base_is_named_with_a_game_to_replay(bot):
    said = refusal("hold", bot("return 53"), "--players", 2, "--games", 50, *SMALL)
    assert "illegal move" in refusal(*shlex.split(said.split("To see the game: makao-sim ")[1]))
