import json
import re
import shlex
from pathlib import Path

import msgspec
import numpy as np
import pytest

from makao_sim import Game, replay, review
from makao_sim.engine.events import events_of
from makao_sim.engine.moves import parse_turn
from makao_sim.engine.rules.presets import PRESETS
from makao_sim.engine.transitions import transitions_of
from makao_sim.report.narration import events_in, told
from makao_sim.sim.candidates import turn_of
from makao_sim.sim.lineup import new_line_up
from makao_sim.sim.measurements.rollouts import Rollouts
from makao_sim.sim.records import Replayer, retraced
from makao_sim.sim.stats.estimates import Estimate
from makao_sim.storage.results import read_result
from makao_sim.studies.coaching.decisions import Decision, kind_of_mistake
from makao_sim.studies.coaching.frames import walkthrough_of
from makao_sim.studies.coaching.progress import progress_in_words, progress_over
from makao_sim.studies.documents import document_of
from tests.drawn_rules import drawn_table
from tests.support import cli, cli_json, refusal

SAMPLE = Path(__file__).parents[1] / "samples" / "record-format-1.json"
QUICKLY = "--worlds", 30, "--seed", 1
TABLES = [*((rules, 3) for rules in PRESETS.values()), *map(drawn_table, range(2000, 2012))]


@pytest.mark.slow
@pytest.mark.parametrize("table", range(len(TABLES)))
def test_a_record_alone_gives_every_position_as_it_was(table):
    """With refills of the stock, missed calls and cheats."""
    rules, players = TABLES[table]
    rules = msgspec.structs.replace(rules, turn_limit=150)
    cheat = "+cheat" * rules.cheating
    names = [f"random+bluff=0.5+forget=0.5{cheat}", "greedy+forget=0.5"]
    replayer = Replayer(new_line_up(names, players, 1, rules))
    for game in range(3):
        played = replayer.replay(game)
        states = retraced(played.record).states
        assert len(states) == len(played.states)
        for field in ("pile", "stocked", "stock_size", "passed_on", "fits", "place", "turns"):
            assert np.array_equal(
                alike(states["table"][field]), alike(played.states["table"][field])
            )
        assert np.array_equal(alike(states["hands"]), alike(played.states["hands"]))
        frames = walkthrough_of(played.record, 0, [], "win").frames
        laid = [
            card
            for frame in frames
            for act in frame.acts
            if act.kind == "lay"
            for card in act.cards
        ]
        events = events_in(played, range(len(played.record.steps)))
        assert laid == [each.names[0] for each in events if each.kind in ("laid", "answered")]
        for step in played.record.steps:
            step.missed_call = False  # As the first release wrote it.
        assert retraced(played.record).states["cards_drawn"][-1] == len(played.record.drawn)


def alike(sets):
    """The two Jokers that are alike may have changed places."""
    return np.where(sets >> 52 & 3 == 2, sets ^ 3 << 52, sets)


def saved(tmp_path, *table, games=1):
    path = tmp_path / "games.json"
    path.write_text(cli("replay", *table, "--seed", 3, "--games", games, "--json").stdout)
    return path


def test_it_lists_a_seats_choices_in_order_and_its_command_repeats_it(tmp_path):
    path = saved(tmp_path, "greedy", "reader", games=3)
    result = cli_json("review", path, "--game", 2, "--seat", 1, *QUICKLY)
    decisions, steps = result["decisions"], result["record"]["steps"]
    assert (result["command"], result["record"]["game"]) == ("review", 2)
    winner = result["record"]["places"].index(1)
    assert result["finding"].startswith(f"Seat {winner} won the game. ")
    assert [each["turn"] for each in decisions] == sorted({each["turn"] for each in decisions})
    for each in decisions:
        assert steps[each["step"]]["seat"] == 1
        assert each["move"].startswith(steps[each["step"]]["move"])
        assert each["reason"].endswith(".")
        assert each["best"] != each["move"] or each["loss"] == {"value": 0, "low": 0, "high": 0}
    again = cli_json(*shlex.split(result["reproduce"])[1:], "--jobs", 1)
    assert again | {"timing": 0} == result | {"timing": 0}


def by_hand(tmp_path, other_hand, drawn):
    """Seat 0 could go out, and draws."""
    record = json.loads(SAMPLE.read_text())
    record |= {"rules": cli_json("rules")["rules"], "strategies": ["you", "greedy"]}
    record |= {"hands": [["5S", "6S", "7S", "8S", "8H"], other_hand.split()], "top": "5D"}
    record |= {"steps": [{"seat": 0, "legal": ["5S", "draw"], "move": "draw"}], "drawn": [drawn]}
    (path := tmp_path / "game.json").write_text(json.dumps(record, indent=2))
    return path


def test_a_blunder_is_found_and_no_hidden_card_changes_the_judgement(tmp_path):
    first, second = (
        cli_json("review", by_hand(tmp_path, *hidden), *QUICKLY)
        for hidden in (("2C 3C 4C JC AC", "9H"), ("QH KD 9C 10C 6C", "KS"))
    )
    assert first["decisions"] == second["decisions"]
    [blunder] = first["decisions"]
    assert (blunder["move"], blunder["best"]) == ("draw", "5S 6S 7S 8S 8H")
    assert blunder["loss"]["low"] > 0
    assert first["finding"].startswith(
        "Your opponent won the game. Your costliest turn was turn 1: drawing instead of"
    )


def test_once_someone_is_out_the_costs_are_in_places(tmp_path):
    table = "random", "--players", 3, "--rules", "prsi", "--seed", 1, "--game", 3, "--json"
    (path := tmp_path / "game.json").write_text(cli("replay", *table).stdout)
    last = json.loads(path.read_text())["places"].index(3)
    result = cli_json("review", path, "--seat", last, *QUICKLY, "--out", tmp_path)
    later = [each for each in result["decisions"] if each["place"] == 2]
    assert 0 < len(later) < len(result["decisions"])
    assert not any("winning" in each["reason"] for each in later)
    assert "Wins or places given up" in (tmp_path / "report.md").read_text("utf-8")


def test_a_missed_last_call_is_not_told_as_going_out(tmp_path):
    path = saved(
        tmp_path, "greedy+forget=1", "--set", "missed_last_call_cards=2", "--set", "turn_limit=60"
    )
    result = cli_json("review", path, *QUICKLY)
    reasons = [each["reason"] for each in result["decisions"]]
    assert (
        "That goes out. Forgetting the call cost 2 cards, which these figures leave out." in reasons
    )
    assert "That goes out." not in reasons


def test_a_long_file_of_other_things_is_refused_at_its_first(tmp_path):
    (path := tmp_path / "other.json").write_text('{"a": 1}\n' * 10 + "cut off")
    assert "is not a game record" in refusal("review", path)


def test_a_record_of_the_first_release():
    assert cli_json("review", SAMPLE, "--worlds", 2)["decisions"]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda r: r["steps"].pop(1), "does not fit its rules"),
        (lambda r: r["steps"][0].update(move="ZZ"), "Step 1, ZZ by seat 0"),
        (lambda r: r["steps"].append(r["steps"][-1]), "does not fit"),
        (lambda r: r["drawn"].append("5S"), "more cards as drawn"),
        (lambda r: r["drawn"].clear(), "does not fit"),
        (lambda r: r["hands"][0].pop(), "each seat is dealt 5 cards"),
        (lambda r: r["hands"].pop(), "a hand and a strategy for each seat"),
        (lambda r: r.update(top=r["hands"][0][0]), "more often than the deck"),
        (lambda r: r.pop("steps"), "is not a game record"),
        (lambda r: r.update(format=3), "Upgrade makao-sim"),
    ],
)
def test_a_record_that_is_wrong_is_refused_with_the_cause(tmp_path, edit, cause):
    path = saved(tmp_path, "greedy")
    edit(record := json.loads(path.read_text()))
    path.write_text(json.dumps(record))
    assert cause in refusal("review", path)


def test_other_wrong_input(tmp_path):
    path = saved(tmp_path, "greedy")
    assert "from 0 to 1, not 2" in refusal("review", path, "--seat", 2)
    assert "has no game 5" in refusal("review", path, "--game", 5)
    (empty := tmp_path / "empty").mkdir()
    assert "no file" in refusal("review", empty)
    path.write_text(path.read_text()[:-40])
    assert "cut off or damaged" in refusal("review", path)


def test_several_games_give_each_ones_figures_and_the_kinds_of_mistake(tmp_path):
    (folder := tmp_path / "games").mkdir()
    for number in (9, 10):
        game = cli("replay", "chaos", "tidy", "--seed", 3, "--game", number, "--json").stdout
        (folder / f"game-{number}.json").write_text(game)
    blunder = by_hand(tmp_path, "2C 3C 4C JC AC", "9H")
    result = cli_json("review", folder, blunder, *QUICKLY, "--out", tmp_path / "out")
    progress, decisions = result["progress"], result["decisions"]
    assert [Path(each["file"]).stem for each in progress["games"]] == ["game-9", "game-10", "game"]
    alone = cli_json("review", folder / "game-10.json", *QUICKLY)["decisions"]
    assert [each | {"game": 0} for each in decisions if each["game"] == 1] == alone
    mean = np.mean([each["loss"]["value"] for each in decisions])
    assert progress["loss"]["value"] == pytest.approx(mean)
    assert decisions[-1]["mistake"] == "missed-going-out"
    times = [each["times"] for each in progress["mistakes"]]
    assert times == sorted(times, reverse=True)
    assert sum(times) == sum(each["loss"]["low"] > 0 for each in decisions)
    sections = document_of(read_result(tmp_path / "out" / "result.json")).sections
    assert sections[0].key == "games"
    costs = [float(cell.text) for cell in sections[-1].columns["Cost"]]
    assert costs == sorted(costs, reverse=True)


@pytest.mark.parametrize(
    ("made", "best", "kind"),
    [
        ("draw", "9D", "passed"),
        ("9D", "draw", "did-not-pass"),
        ("JD demand:5", "JD demand:9", "naming"),
        ("AS stop", "9D", "spent-a-wild-card"),
        ("9D", "AS stop", "kept-a-wild-card"),
        ("5S stop", "5S 6S", "stopped-early"),
        ("5S 6S", "5S stop", "laid-too-many"),
        ("9D", "2D", "missed-an-attack"),
        ("2D", "9D", "attacked"),
        ("9D", "5S 6S", "card"),
        ("AS stop", "JK", "card"),
    ],
)
def test_the_kind_of_a_mistake(made, best, kind):
    state = Game(["5S 6S 9D 2D JD AS JK", "QS QH"], "5D")._state
    assert kind_of_mistake(state, *(turn_of(state, t.split()) for t in (made, best))) == kind


def test_a_fall_in_the_loss_is_told_only_when_it_is_clear():
    def games(*losses):
        made = {"turn": 1, "step": 0, "move": "draw", "best": "5S", "worlds": 1}
        return [
            [Decision(**made, loss=Estimate(x, -1, 1)) for x in (0, loss) * 10] for loss in losses
        ]

    def trend(*losses):
        return progress_in_words(progress_over([""] * len(losses), games(*losses)), "win")[1]

    assert trend(0.2, 0.2, 0.02, 0.02) == "In the later half of the games it is 9.0 less."
    assert "no clear change" in trend(0.2, 0.2, 0.19, 0.19)
    assert "takes 4 games" in trend(0.2, 0.02)


def test_the_range_of_one_game_covers_a_players_true_loss():
    """Most decisions cost nothing, and a few cost much."""
    generator, covered = np.random.default_rng(1), 0
    made = {"turn": 1, "step": 0, "move": "draw", "best": "5S", "worlds": 1}
    for decisions in generator.integers(2, 12, 400):
        losses = generator.exponential(0.12, decisions) * (generator.random(decisions) < 1 / 3)
        game = [Decision(**made, loss=Estimate(loss, -9, 9)) for loss in losses]
        loss = progress_over([""], [game]).loss
        covered += loss.low <= 0.04 <= loss.high
    assert covered >= 380


def test_the_others_play_on_as_the_record_names_them_but_no_file_is_loaded(tmp_path, bot):
    path = saved(tmp_path, "tidy", "greedy+keep=A", "random")
    record = json.loads(path.read_text())
    seat = record["strategies"].index("tidy")
    result = cli_json("review", path, "--seat", seat, *QUICKLY)
    assert result["opponents"] == (record["strategies"] * 2)[seat + 1 : seat + 3]
    assert cli_json("review", path, "--opponents", "chaos", *QUICKLY)["opponents"] == ["chaos"]
    record["strategies"] = ["you", bot("return DRAW", before="raise SystemExit"), "player.npz"]
    path.write_text(json.dumps(record))
    assert cli_json("review", path, *QUICKLY)["opponents"] == ["tidy"]


def test_a_chance_is_not_from_the_deals_that_chose_the_best_turn(tmp_path, monkeypatch):
    played, play = {}, Rollouts.play

    def noting(self, context, first, deals):
        worlds = range(self.first_world + first, self.first_world + first + deals)
        played.setdefault(self.is_reported, set()).update(worlds)
        return play(self, context, first, deals)

    monkeypatch.setattr(Rollouts, "play", noting)
    result = cli_json("review", saved(tmp_path, "random"), "--seed", 1)
    assert played[True]
    assert not played[True] & played[False]
    for each in result["decisions"]:
        assert each["chance"]["value"] == pytest.approx(each["outlook"]["next_out"])


def test_a_loss_is_never_below_zero():
    made = {"turn": 1, "step": 0, "move": "draw", "best": "5S", "worlds": 1}
    lucky = [Decision(**made, loss=Estimate(x, -1, 1)) for x in (0, 0.01, -0.1)]
    loss = progress_over([""], [lucky]).loss
    assert loss.low == loss.value == 0 < loss.high


def test_the_page_tells_a_sit_out_and_shows_no_notation(tmp_path):
    game = Game(["4S 4H 9H 8D 7C", "QS QD"], "9S")
    made = transitions_of(game._state, parse_turn("4S 4H take 9H"))
    assert told(events_of(made[2:3])) == "began to sit out 2 turns"
    assert told(events_of(made[3:])) == "laid 9H; seat 1 sat out a turn"
    cli("review", saved(tmp_path, "chaos"), *QUICKLY, "--out", tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8").partition('id="method"')[0]
    words = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", "", page)
    assert "stopping" in words
    assert not re.search(r"\bstop\b|demand:|suit:|\b(10|[2-9JQKA])[SHDC]\b", words)


def test_the_call_that_repeats_a_review_of_a_dict_names_a_variable():
    record = replay(["random"], seed=1).to_dict()
    result = review(record, worlds=5, seed=1).to_dict()
    assert result["reproduce"].startswith("review(record, ")
    assert json.loads(json.dumps(result))["spec"]["file"] == "record"


def test_the_graph_falls_to_zero_as_soon_as_another_player_is_out():
    record = Replayer(new_line_up(["tidy"], 4, 1)).replay(0).record
    frames = walkthrough_of(record, record.places.index(4), [], "win").frames
    first_out = next(f for f in frames if not all(each.cards for each in f.scene.seats))
    assert first_out is not frames[-1]
    assert first_out.chance == 0


@pytest.mark.parametrize(("costly", "labels"), [((3, 20), ["Turn 3", "Turn 20"]), ((), None)])
def test_the_chart_of_a_long_game_has_no_bar_for_a_choice_that_cost_nothing(costly, labels):
    result = review(replay(["random"], seed=1).to_dict(), worlds=5, seed=1)._result
    made = {"step": 0, "move": "draw", "best": "draw", "worlds": 1}
    decisions = [
        Decision(turn=turn, **made, loss=Estimate(turn / 100 * (turn in costly), -1, 1))
        for turn in range(1, 21)
    ]
    section = document_of(msgspec.structs.replace(result, decisions=decisions)).sections[0]
    assert len(section.rows) == 20
    assert (section.chart and section.chart.labels) == labels
