import json
import statistics
from dataclasses import replace

import pytest

from makao_sim import compare
from makao_sim.sim.execution.tasks import shared
from makao_sim.sim.game_loop import WHOLE
from makao_sim.sim.lineup import Variant, new_line_up
from makao_sim.sim.measurements.paired import PairedTrial
from makao_sim.sim.measurements.whole_table import KEEP_GAINS, LASTS, WholeTable
from makao_sim.sim.records import retraced
from makao_sim.sim.stats.moments import contrast
from makao_sim.sim.variants import VARIANT_LASTS, VARIANT_WINS
from tests.support import ask, cli, cli_json, is_short, records, refusal, run

LOW_LIMIT = "--set", "turn_limit=12", "--seed", 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "hold --players 2 --opponents random --games 1000",
        "sweep --over jokers=0,2 --games 100",
        "sweep --ask length --over jokers=0,2 --games 100",
        "tournament greedy random --games 100",
        "changes greedy --changes +keep=A --games 100",
        "tune greedy+attack --over attack=1..3 --games 100",
        "train --players 2 --games 10 --out {}",
        "exploit greedy --games 10",
        "hoarding greedy+bluff --opponents random --players 2 --over jokers=0 --games 100",
        *(
            f"experiment experiments/{name}.toml --games 100"
            for name in ("luck", "seats", "opening-cards")
        ),
    ],
)
def test_every_finding_says_so(command, tmp_path):
    result = cli_json(*command.format(tmp_path).split(), *LOW_LIMIT)
    assert "cut off at the turn limit, and settled by fewest cards." in result["finding"]
    assert result.get("verdict", "settled by fewest cards.").endswith("settled by fewest cards.")
    assert is_short(" ".join(result.get("summary") or [result["finding"]]))
    assert result["warnings"][-1].startswith("The limit of 12 turns cut off ")
    assert "turn_limit." not in result["warnings"][-1]
    assert result["if_shared"]
    (stored := tmp_path / "stored.json").write_text(json.dumps(result))
    assert ", if cut-off games are shared" in cli("report", stored, "--full").stdout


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
    assert few["if_shared"] == {}


def test_python_gets_a_warning():
    with pytest.warns(UserWarning, match="The limit of 1,000 turns cut off"):
        compare("chaos", games=1000, seed=1)


def places_if_shared(game):
    """Give the places that each strategy shares: its own if it went out, or all that are left."""
    places = [[place] for place in game.places]
    if game.unfinished:
        held = retraced(game).states["table"]["hand_size"][-1][: len(places)]
        left = [*range(sum(held == 0) + 1, len(held) + 1)]
        places = [left if cards else own for cards, own in zip(held, places, strict=True)]
    return dict(zip(game.strategies, places, strict=True))


def rate_if_shared(games, name, place):
    return statistics.mean((place in game[name]) / len(game[name]) for game in games)


def test_the_shared_figures_are_those_of_the_replayed_games():
    table, rules = ("greedy+bluff=0.3", "tidy", "random"), {"turn_limit": 25}
    games, twins = (
        [*map(places_if_shared, records(*table, games=120, rules=rules, twin=twin))]
        for twin in (None, 1)
    )
    even = run(*table, games=120, rules=rules).with_cut_offs_shared()
    for name, player in zip(table, even.strategies, strict=True):
        assert player.win_rate.value == pytest.approx(rate_if_shared(games, name, 1))
        assert player.last_rate.value == pytest.approx(rate_if_shared(games, name, 3))
        place = statistics.mean(statistics.mean(game[name]) for game in games)
        assert player.mean_place.value == pytest.approx(place, abs=0.03)
    twin = rate_if_shared(twins, "greedy", 1)
    holder = even.strategies[0]
    assert holder.hold.twin_win_rate.value == pytest.approx(twin)
    assert holder.keep_value.value == pytest.approx(holder.win_rate.value - twin)


def test_a_comparison_shares_its_games_as_a_run_does():
    holder, rules = "greedy+bluff=0.3", {"turn_limit": 25}
    line_up = new_line_up([holder, "random"], 3, 1, rules).with_twins()
    table = shared(WholeTable(line_up).prepare()(0, 200))
    both = replace(line_up, variants=(*line_up.variants, Variant(line_up.strategies[0])))
    trial = shared(PairedTrial(both, to_the_end=True).prepare()(0, 200))
    gain = contrast(trial, VARIANT_WINS, {1: 1, 0: -1}, 3, WHOLE)
    assert gain == table.sample(KEEP_GAINS, 3)
    assert contrast(trial, VARIANT_LASTS, {1: 1}, 3, WHOLE) == table.sample(LASTS, 3)


def test_where_every_game_is_cut_off_sharing_leaves_everyone_even():
    def figures(kind, **given):
        rules = {"turn_limit": 2, "hand_size": 9, "runs": "none"}
        result = ask(kind, rules=rules, games=120, seed=1, **given)
        return result, result.with_cut_offs_shared()

    settled, even = figures("tournament", strategies=["greedy", "chaos"])
    assert settled.ranking[0].rating.value > 10
    assert [each.rating.value for each in even.ranking] == pytest.approx([0, 0], abs=1e-6)
    settled, even = figures("luck", strategy="greedy", opponents="chaos", players=3)
    assert settled.tables[0].win_rate.value > 0.36
    assert even.tables[0].win_rate.value == pytest.approx(1 / 3)
    assert even.tables[0].deal.value == pytest.approx(0)
    _, even = figures("seats", players=3)
    assert [seat.value for seat in even.tables[0].seats] == pytest.approx([1 / 3] * 3)
    _, even = figures("exploit", strategy="chaos")
    assert {point.win_rate.value for point in even.curve.points} == {even.win_rate.value} == {0.5}


def test_the_finding_gives_its_headline_both_ways_and_the_page_every_table(tmp_path):
    result = cli_json("run", "tidy", "chaos", "--games", 2000, *LOW_LIMIT, "--out", tmp_path)
    settled, even = (
        each["strategies"][0]["win_rate"]["value"] for each in (result, result["if_shared"])
    )
    assert even < settled - 0.05
    first, _, last = result["finding"].split(". ")
    assert first.startswith(f"The best player is tidy, with {100 * settled:.1f} wins")
    assert last.startswith(
        f'Sharing those games equally gives "The best player is tidy, with {100 * even:.1f} wins'
    )
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "Who wins, if cut-off games are shared" in page
    assert "How long games last, if" not in page


def test_a_search_is_not_swayed_by_sharing():
    result = ask(
        "tune",
        strategy="greedy+bluff",
        ranges="bluff=0,0.1,0.5",
        games=400,
        seed=1,
        rules={"turn_limit": 12},
    )
    assert "win_rate" in result.if_shared
    assert not result.if_shared.keys() & {"best", "name", "settings", "games"}


def test_damaged_shared_figures_are_refused(tmp_path):
    result = cli_json("run", "tidy", "--games", 100, *LOW_LIMIT)
    (stored := tmp_path / "stored.json").write_text(
        json.dumps(result | {"if_shared": {"seats": 1}})
    )
    assert "is not a result of makao-sim" in refusal("report", stored)
