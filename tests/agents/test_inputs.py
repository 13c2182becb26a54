"""What a network of format 3 is given, and how it scores that."""

import math
import random
from pathlib import Path

import numpy as np
import pytest

from makao_sim import Game
from makao_sim.agents.agent import show_the_moves
from makao_sim.agents.contract import Player
from makao_sim.agents.networks import encoder_3
from makao_sim.agents.networks.afterstates import Options, encode_option, weigh_turns
from makao_sim.agents.networks.encoder_3 import SHARED_INPUTS
from makao_sim.agents.networks.files import read_player
from makao_sim.agents.networks.network import BLOCKS, INPUTS, Activity, Features, score
from makao_sim.agents.odds import hypergeometric_zero, tabled_hypergeometric_zero
from makao_sim.engine.cards import card_names, cards
from makao_sim.engine.determinization import seat_view
from makao_sim.jit.intrinsics import address_of_record
from makao_sim.jit.records import new_record
from tests.drawn_rules import drawn_table

PLAYER = read_player(Path(__file__).parents[1] / "samples" / "player-format-3.npz")
SCORER = PLAYER.weights().duel
LARGE = card_names(cards("5 6 9"))


def weighed(game):
    options, me, view = new_record(Options), new_record(Player), seat_view(game._state)
    show_the_moves(me, view)
    options.context.may_pass = True
    weigh_turns(options, SCORER, view, me)
    return options, view


def inputs_of(game, index=-1):
    (options, view), features = weighed(game), new_record(Features)
    encode_option(features, options, SCORER, view, index % options.turns.count)
    return features


def test_both_networks_start_on_a_cache_line():
    weights = PLAYER.weights()
    assert address_of_record(weights.duel) % 64 == address_of_record(weights.crowd) % 64 == 0


@pytest.mark.parametrize(
    ("hands", "end"),
    [
        ([LARGE, "QS"], encoder_3.SMALL_HAND_AT),
        (["5S 8D", "QS"], encoder_3.SHORT_STOCK_AT),
        ([LARGE, card_names(cards("2 3 4 7 8 10 J Q"))], encoder_3.CROWD_AT),
        ([LARGE, "QS", "QD"], encoder_3.FINISH_AT),
    ],
)
def test_the_inputs_of_each_kind_of_position_have_room(hands, end):
    game = Game(hands, "KS")
    drawing = int(weighed(game)[0].begins_the_finish) + 1
    assert weighed(game)[0].shared_inputs.encoded <= SHARED_INPUTS
    assert end - 60 < inputs_of(game, drawing).encoded <= end
    assert inputs_of(Game(hands, "KS", rules={"turn_limit": 20})).encoded <= INPUTS


@pytest.mark.parametrize("seed", range(15))
def test_under_any_rules_inputs_are_from_0_to_1_and_rounding_hardly_changes_a_score(seed):
    rules, players = drawn_table(seed)
    game, generator, compared = Game.deal(players, seed=seed, rules=rules), random.Random(seed), 0
    while not game.over and game.turns < 40:
        options, _ = weighed(game)
        if math.isfinite(rounded := options.scores[options.turns.count - 1]):
            features = inputs_of(game)
            sizes = features["size"][: features.active]
            assert np.all((sizes > 0) & (sizes <= 1))
            exact = score(SCORER.network, features, new_record(Activity), BLOCKS)
            assert rounded == pytest.approx(exact, abs=0.05)
            compared += 1
        game.play(generator.choice(game.legal_moves()))
    assert compared


@pytest.mark.parametrize(
    ("pool", "wanted", "held"), [(10, 3, 2), (108, 8, 30), (5, 3, 3), (4, 0, 4)]
)
def test_the_chance_of_holding_none(pool, wanted, held):
    expected = math.comb(pool - wanted, held) / math.comb(pool, held)
    assert tabled_hypergeometric_zero(pool, wanted, held) == pytest.approx(expected)
    assert hypergeometric_zero(pool, wanted, held) == pytest.approx(expected)
