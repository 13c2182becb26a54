import pytest

from makao_sim import Game
from makao_sim.agents.bases import HAND_WRITTEN
from makao_sim.agents.networks.encoder_2 import encode_format_2
from makao_sim.agents.networks.encoder_3 import TurnContext
from makao_sim.agents.networks.network import MAX_ACTIVE, Features
from makao_sim.agents.networks.weights import FORMATS
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.listing import Turn
from makao_sim.jit.records import new_record
from tests.support import choice, position, records, run

STRONG = ["search", "expert", "expert-no-pass", "master", "master-no-pass"]


def voluntary_passes(name, players):
    games = records(name, players=players, games=30 if name.startswith("expert") else 8)
    passes = [s for game in games for s in game.steps if s.move in ("draw", "take", "stop")]
    return sum(len(step.legal) > 1 for step in passes)


@pytest.mark.parametrize("name", STRONG)
def test_it_goes_out_from_a_huge_hand(name):
    hand = [rank + suit for rank in ("5", "6", "7", "8", "9", "10") for suit in "SHDC"]
    game = Game([[*hand, "JD"], "QC"], "KS")
    while game.to_move == 0:
        game.play(choice(name, game._state))
    assert game.places == [1, 2]


@pytest.mark.parametrize("name", STRONG)
def test_it_finds_a_forced_win_in_two_turns(name):
    game = position("7S", "4S 9S", "QD", players=2, pile="4H 4D 4C")
    assert choice(name, game._state) == "4S"


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("name", ["expert", "master"])
def test_only_the_one_that_may_pass_does(name, players):
    assert voluntary_passes(name, players) > 10
    assert voluntary_passes(f"{name}-no-pass", players) == 0
    assert voluntary_passes(f"{name}+no-pass", players) == 0


@pytest.mark.parametrize("players", range(2, 11))
def test_they_beat_random_at_every_table(players):
    result = run("expert", "random", players=players, games=1500)
    assert result.strategies[0].win_rate.low > 1.15 / players
    assert run("search=4", "random", players=players, games=players).unfinished == 0


@pytest.mark.slow
@pytest.mark.parametrize(("players", "least"), [(2, 0.75), (4, 0.36)])
def test_the_experts_strength(players, least):
    assert run("expert", "random", players=players, games=30_000).strategies[0].win_rate.low > least


@pytest.mark.slow
def test_the_searchs_strength():
    assert run("search=300", "random", games=1000).strategies[0].win_rate.low > 0.64


def test_the_search_plays_as_if_it_rolled_out_every_world():
    tables = (1, 2), (30, 2), (30, 4)
    results = [run(f"search={worlds}", "tidy", players=n, games=24) for worlds, n in tables]
    assert [result.moves for result in results] == [570, 658, 2011]


@pytest.mark.parametrize("rival", HAND_WRITTEN)
def test_the_expert_beats_every_hand_written_strategy(rival):
    assert run("expert", f"{rival}+keep-wilds", games=1000).strategies[0].win_rate.low > 0.55


def test_a_game_that_reaches_the_turn_limit_still_gets_a_move():
    game = position("9S", "5S 7H KD", players=2)
    game._state.table.turns = 1000
    assert {choice(name, game._state) for name in STRONG} <= set(game.legal_moves())


def test_the_features_fit_their_record():
    features, turn, context = new_record(Features), new_record(Turn), new_record(TurnContext)
    context.chance, context.merit, context.begins_the_finish = 0.5, 0.5, True
    for players in (2, 3, 10):
        game = Game.deal(players, seed=1)
        while not game.over and game.turns < 150:
            table = seat_view(game._state).table
            turn.hand = game._state.hands[table.seat]
            encode_format_2(features, table, table, turn, context)
            assert features.encoded <= FORMATS[2].inputs
            assert features.active < MAX_ACTIVE
            game.play(choice("chaos", game._state, game.turns))
