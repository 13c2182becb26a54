import pytest

from makao_sim import compare
from tests.support import cli_json, is_short

LOW_LIMIT = "--set", "turn_limit=12", "--seed", 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "hold --players 2 --opponents random --games 1000",
        "sweep --over jokers=0,2 --games 100",
        "sweep --ask length --over jokers=0,2 --games 100",
        "tournament greedy random --games 100",
        "train --players 2 --games 10 --out {}",
        "exploit greedy --games 10",
        "hoarding greedy+bluff --opponents random --players 2 --over jokers=0 --games 100",
        *(
            f"experiment experiments/{name}.toml --games 100"
            for name in ("luck", "seats", "forgetting", "opening-cards")
        ),
    ],
)
def test_every_finding_says_so(command, tmp_path):
    result = cli_json(*command.format(tmp_path).split(), *LOW_LIMIT)
    assert result["finding"].endswith("cut off at the turn limit, and settled by fewest cards.")
    assert result.get("verdict", result["finding"]).endswith("settled by fewest cards.")
    assert is_short(" ".join(result.get("summary") or [result["finding"]]))
    assert result["warnings"][-1].startswith("The limit of 12 turns cut off ")


def test_a_run_gives_the_share():
    result = cli_json("run", "greedy+keep-wilds", "greedy", "--games", "20k", *LOW_LIMIT)
    assert f" {result['unfinished'] / result['games']:.0%} of the games and " in result["finding"]


def test_a_twin_that_alone_stalls_is_noticed(bot):
    """With its hold it has no wild card to dislike, and lays."""
    name = bot(
        "return pass_move(me) if me.playable & me.hand & WILD else pick(me, 0)", "WILD = 15 << 48"
    )
    rules = "--set", "turn_limit=150"
    result = cli_json("run", f"{name}+hoard-wilds", "--games", 400, "--seed", 1, *rules)
    assert "of a twin's games were cut off" in result["finding"]


def test_one_game_in_a_hundred_is_tolerated():
    few = cli_json("run", "random", "--games", "20k", "--seed", 1, "--set", "turn_limit=115")
    assert 0 < few["unfinished"] < 200
    assert (few["warnings"], "cut off" in few["finding"]) == ([], False)


def test_python_gets_a_warning():
    with pytest.warns(UserWarning, match="The limit of 1,000 turns cut off"):
        compare("chaos", games=1000, seed=1)
