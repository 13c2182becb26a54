import random

from makao_sim import Game
from makao_sim.engine.cards import ALL_CARDS, card_name, card_names, cards, parse_card
from makao_sim.engine.runs import longest_run_in_a_set, one_run_lays_all, search_runs
from makao_sim.engine.state import new_state
from makao_sim.jit.masks import members
from tests.drawn_rules import drawn_table
from tests.plain_makao import rank


def longest_by_trying_everything(game, card):
    after = game.copy().play(card)
    if after.turns > game.turns or after.over:
        return 1
    onward = [move for move in after.legal_moves() if move in after.hands[0]]
    return 1 + max((longest_by_trying_everything(after, move) for move in onward), default=0)


def test_the_search_agrees_with_trying_everything():
    generator, went_out = random.Random(1), 0
    close_together = [*card_names(cards("4 5 6 7 A")), "JK", "JK"]
    for _ in range(300):
        hand = generator.sample(close_together, generator.randint(1, 7))
        game = Game([hand, "QC"], generator.choice(["9S", "9H"]))
        table, mask = game._state.table, game._state.hands[0]
        lengths = {c: longest_by_trying_everything(game, c) for c in game.legal_moves()[:-1]}
        assert {
            card: longest_run_in_a_set(table, mask, parse_card(card))[0] for card in lengths
        } == lengths
        assert one_run_lays_all(table, mask, table.fits) == (len(hand) in lengths.values())
        went_out += len(hand) in lengths.values()
    assert went_out > 30


def test_going_out_is_exact_in_a_huge_hand():
    table = Game(["2C", "3C"], "KD")._state.table
    hand = cards("5 6 7 8 9 10")
    assert one_run_lays_all(table, hand | cards("4S 4H"), table.fits)
    assert not one_run_lays_all(table, hand | cards("4S JH"), table.fits)
    assert not one_run_lays_all(table, hand | cards("QS"), table.fits)


def test_going_out_is_settled_for_hands_of_any_size():
    generator, table = random.Random(2), Game(["2C", "3C"], "KD")._state.table
    connected = card_names(cards("5 6 7 8 9 10 A") & ALL_CARDS)
    answers = {
        one_run_lays_all(table, cards(" ".join(generator.sample(connected, size))), table.fits)
        for size in range(10, 28)
        for _ in range(100)
    }
    assert answers == {True, False}


def test_the_search_agrees_with_trying_everything_under_any_rules():
    generator, went_out = random.Random(3), 0
    for seed in range(800):
        rules = drawn_table(seed)[0]
        deck = members(rules.all_cards)
        near = deck[(start := generator.randrange(len(deck) - 11)) : start + 14]
        top, other, *hand = map(card_name, generator.sample(near, generator.randint(3, 8)))
        if top.startswith("JK") or rules.joker_stands_in:  # Those have a search of their own.
            continue
        game = Game([hand, other], top, rules=rules)
        table, mask = game._state.table, game._state.hands[0]
        openings = [move for move in game.legal_moves() if move in hand]
        lengths = {card: longest_by_trying_everything(game, card) for card in openings}
        assert {
            card: longest_run_in_a_set(table, mask, parse_card(card))[0] for card in lengths
        } == lengths
        is_a_pair = len(hand) == 2 and rank(hand[0]) == rank(hand[1])
        goes_out = len(hand) in lengths.values() and not (
            is_a_pair and rules.pairs == "cost-a-card"
        )
        assert one_run_lays_all(table, mask, table.fits) == goes_out
        went_out += len(hand) in lengths.values()
    assert went_out > 30


def test_a_run_of_one_suit_or_rank_ends_where_the_search_would_end_it():
    generator, long_runs = random.Random(4), 0
    for seed in range(200):
        rules = drawn_table(seed)[0]
        table = new_state(rules, 2).table
        for _ in range(20 if rules.runs.startswith("same") and rules.pairs == "free" else 0):
            held = generator.sample(members(rules.all_cards), 16)
            hand, card = sum(1 << each for each in held), held[0]
            length, last = search_runs(table, hand, 1 << card, 0, 10**6)
            assert longest_run_in_a_set(table, hand, card) == (length, last)
            long_runs += length > 3 and table.rules.in_any_order >> card & 1
    assert long_runs > 100
