import json
import re
import shlex
from pathlib import Path

import msgspec
import pytest

from makao_sim.agents.catalogue import BASES
from makao_sim.agents.modifiers import MODIFIERS
from makao_sim.engine.rules.presets import DEFAULT_RULES
from makao_sim.sim.records import GameRecord
from makao_sim.studies.registry import STUDIES
from makao_sim.studies.tournament import DEFAULT_FIELD
from tests.support import cli, cli_json, refusal

GREEDY_TABLE = ("greedy+keep-wilds", "greedy+bluff=0.1", "greedy")
SAMPLE_RECORD = Path(__file__).parent.parent / "samples" / "record-format-1.json"


def without_timing(result):
    return {key: value for key, value in result.items() if key != "timing"}


def test_the_json_of_a_run():
    result = cli_json("run", "greedy+bluff=0.2", "random", "--players", 3, "--games", "1k")
    assert (result["format"], result["command"], result["games"]) == (1, "run", 1002)
    assert {"version", "seed", "rules", "timing", "unfinished", "moves"} <= result.keys()
    held, plain, _ = result["strategies"]
    assert (held["name"], plain["keep_value"]) == ("greedy+bluff=0.2", None)
    estimates = [result["turns"], *(seat["win_rate"] for seat in result["seats"])]
    estimates += [held[key] for key in ("win_rate", "mean_place", "last_rate", "keep_value")]
    assert all(e["low"] < e["value"] < e["high"] for e in estimates)


@pytest.mark.parametrize("budget", [("--games", 100), ("--precision", 5)])
def test_the_stored_command_repeats_a_run_whose_seed_was_chosen(budget):
    result = cli_json("run", "reader+stop-early", "random", "--players", 4, *budget)
    again = cli_json(*shlex.split(result["reproduce"])[1:])
    assert without_timing(again) == without_timing(result)


def test_a_run_prints_every_part_and_ends_with_the_finding():
    command = ("run", "--games", "20k", "--seed", 1)
    text, finding = " ".join(cli(*command).stdout.split()), cli_json(*command)["finding"]
    assert text.endswith(finding)
    assert finding.startswith("Yes. With 4 players, hold back your runs and your Aces, and you win")
    for heading in ("Mean place", "Comes last", "Keep value", "Median", "Unfinished", "Advantage"):
        assert heading in text


@pytest.mark.parametrize("players", [2, 10])
def test_a_single_deal_is_enough_for_every_output(players, tmp_path):
    outcome = cli("run", "--players", players, "--games", 1, "--out", tmp_path)
    assert "undecided" in outcome.stdout
    assert (tmp_path / "report.html").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run gredy", "Did you mean 'greedy'?"),
        ("run --players 1", "2 to 10 players"),
        ("run --players 0", "2 to 10 players"),
        ("run --players 11", "2 to 10 players"),
        ("run" + " random" * 11, "2 to 10 players"),
        ("run random random random --players 2", "3 strategies are named for 2 players"),
        ("run --games 0", "not a number of games"),
        ("run --games 1e13", "over the limit"),
        ("run --games 10 --precision 1", "not both"),
        ("run --seed -1", "seed must be"),
        ("run --jobs 0", "jobs must be"),
        ("run --rules bulgaria", "Did you mean 'bulgarian'?"),
        ("run --out ''", "empty"),
        ("replay --game -1", "--game"),
        ("replay --game 1 --games 2", "not both"),
        ("replay random --twin 1", "has no twin"),
        ("report no-such-folder", "There is no file"),
        ("rules poker", "no rules called"),
        ("strategies no-such.py", "There is no file"),
    ],
)
def test_wrong_input(arguments, message):
    assert message in refusal(*shlex.split(arguments))


def test_a_game_is_the_same_whichever_option_selects_it():
    lines = cli("replay", "--seed", 4, "--games", 5, "--json").stdout.splitlines()
    assert len(lines) == 5
    assert json.loads(lines[4]) == cli_json("replay", "--seed", 4, "--game", 4)


def test_the_sample_record_opens_whole_and_is_played_again_the_same():
    stored = json.loads(SAMPLE_RECORD.read_text())
    added = {"points": None, "rules": msgspec.to_builtins(DEFAULT_RULES) | stored["rules"]}
    assert msgspec.to_builtins(msgspec.convert(stored, GameRecord)) == stored | added
    again = cli_json("replay", *GREEDY_TABLE, "--seed", stored["seed"], "--game", stored["game"])
    assert again | {"version": stored["version"]} == stored | added


def test_a_replay_shows_what_was_kept_and_drawn():
    text = cli("replay", *GREEDY_TABLE, "--seed", 5).stdout
    assert "drew 8D (could lay JC)" in text
    assert "Over after 19 turns. Places: 1. seat 1, 2. seat 0, 3. seat 2" in text


def test_every_strategy_is_listed():
    text, listed = cli("strategies").stdout, cli_json("strategies")["strategies"]
    assert [item["name"] for item in listed] == [*BASES, *MODIFIERS]
    assert all(name in text for name in [*BASES, *MODIFIERS])


def test_the_rules_are_explained_with_their_choices_marked():
    text = cli("rules").stdout
    assert "A 3 adds 3 cards to draw." in text
    assert text.count("[choice]") > 10
    assert cli_json("rules", "Bulgarian")["rules"]["hand_size"] == 5


def test_the_stored_command_has_only_quotes_that_cmd_exe_reads():
    result = cli_json("run", "--games", 3, "--set", "wild_cards=8 A", "--set", "name=Bo's table")
    assert """--set "name=Bo's table" --set "wild_cards=8 A" """ in result["reproduce"]
    assert cli_json(*shlex.split(result["reproduce"])[1:])["rules"] == result["rules"]


def test_the_help_names_what_there_is():
    words = re.findall(r"[\w+-]+", cli("tournament", "--help").stdout.replace("-\n  ", "-"))
    assert {*DEFAULT_FIELD} <= {*words}
    assert {*STUDIES} <= {*cli("--help").stdout.split()}


def test_a_mistyped_command_gets_the_nearest_one():
    assert "Did you mean 'advise'?" in cli("advize").stderr
