import shlex

import pytest

from makao_sim import Game
from makao_sim.agents.conditions import next_is_stuck
from makao_sim.engine.cards import cards
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.knowledge import hypergeometric_chance_of_none
from makao_sim.engine.rules.reading import find_rules
from makao_sim.engine.seen import Seen, seen_state
from makao_sim.engine.state import hand_of, unseen_by
from makao_sim.report.narration import describe_position
from makao_sim.sim.measurements import rollouts
from makao_sim.studies.coaching.reasons import percent
from tests.support import cli, cli_json, refusal


def advise(arguments, worlds=200):
    return cli_json("advise", *shlex.split(arguments), "--seed", 1, "--worlds", worlds)


def turns(result):
    return {turn["move"]: turn["win_rate"] for turn in result["moves"]}


def test_whole_turns_are_ranked_with_drawing_and_stopping_early_among_them():
    result = advise('--hand "7♠, 8s 2C" --top 7h --others 3,5')
    assert turns(result).keys() == {"7S 8S", "7S stop", "draw"}
    values = [rate["value"] for rate in turns(result).values()]
    assert values == sorted(values, reverse=True)
    assert all(rate["low"] < rate["value"] < rate["high"] for rate in turns(result).values())
    assert result["best"] == result["moves"][0]
    assert f"Lay {result['best']['move']}: it wins {values[0]:.0%} of games" in result["finding"]
    again = cli_json(*shlex.split(result["reproduce"])[1:], "--jobs", 1)
    assert again | {"timing": 0} == result | {"timing": 0}


def test_a_turn_that_goes_out_is_found_in_a_huge_hand():
    hand = " ".join(rank + suit for rank in "56789T" for suit in "SHDC")
    result = cli_json(
        "advise",
        "--hand",
        f"{hand} 4D",
        "--top",
        "KS",
        "--penalty",
        "none",
        "--others",
        2,
        "--worlds",
        5,
    )
    assert len(result["moves"][0]["move"].split()) == 25
    assert result["moves"][0]["win_rate"] == {"value": 1, "low": 1, "high": 1}
    assert "draw" in turns(result)
    assert any(move.endswith("stop") for move in turns(result))


def test_a_forced_win_is_found():
    result = advise('--hand "4S 9S" --top 7S --others 1 --pile "4H 4D 4C"')
    assert (result["moves"][0]["move"], result["moves"][0]["win_rate"]["value"]) == ("4S", 1)
    assert turns(result)["9S"]["high"] < 0.9


def test_the_chance_is_right_where_it_can_be_worked_out():
    """The opponent's one card is the 7H, which goes out, or the QC, which never fits in time."""
    ranks = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
    pile = {rank + suit for rank in ranks for suit in "SHDC"} - {"7S", "9S", "5S", "7H", "QC"}
    position = (
        "--hand",
        "7S 9S",
        "--top",
        "5S",
        "--others",
        1,
        "--pile",
        " ".join(pile) + " JK JK",
    )
    rates = turns(cli_json("advise", *position, "--strategy", "random", "--seed", 1))
    assert rates["7S"]["low"] < 0.5 < rates["7S"]["high"]
    assert rates["9S"]["value"] == 1


def test_a_pass_that_was_seen_counts_as_evidence():
    position = (
        "advise",
        "--hand",
        "7H 7D 2C",
        "--top",
        "7S",
        "--others",
        2,
        "--strategy",
        "random",
    )
    rates = turns(cli_json(*position, "--passed-on", "1:5H", "--seed", 1, "--worlds", 20_000))
    assert rates["7D 7H"]["low"] > rates["7H 7D"]["high"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ('--hand "2H 5S" --top 2S --penalty 4', "2H|take"),
        ("--hand '2H 5S' --top 2S --penalty none", "2H|5S|draw"),
        ('--hand "KH 5S" --top KS --penalty 5', "KH|take"),
        ('--hand "6H 5S" --top JS --demand 6', "6H|draw"),
        ('--hand "6H 5S 2S" --top JS --demand open', "6H|5S|draw"),
        ('--hand "6H 5S" --top AH --barred ♠', "6H|draw"),
        ('--hand "JS 6H 2D" --top 9S --sitting-out 1,0', "JS demand:6|draw"),
    ],
)
def test_what_is_pending_decides_the_turns(arguments, expected):
    assert turns(advise(f"{arguments} --others 4,4")).keys() == set(expected.split("|"))


def test_a_special_card_with_nothing_pending_is_said_to_be_so():
    view = seen_state(
        find_rules("bulgarian"), Seen("5S", "2S", "1,4", penalty="0", sitting_out="0,2")
    )
    assert describe_position(view) == (
        "You hold 5S; 2S in force, nothing pending; "
        "seat 1 has 1 card, seat 2 has 4 cards and sits out 2 turns"
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ('--hand "7S 7S"', "7S is named more often"),
        ("--hand 7H", "7H is named more often"),
        ("--hand 7X", "not a card"),
        ('--hand ""', "hand is empty"),
        ("--top JK", "never the card in force"),
        ("--others 30,30", "too many cards"),
        ("--others 0", "whole numbers from 1"),
        ("--others three", "whole numbers from 1"),
        ("--others 1,1,1,1,1,1,1,1,1,1", "2 to 10 players"),
        ("--penalty 2", "No penalty can be pending on 7H"),
        ('--top 2S --hand "2H 2D" --penalty 6', "can be 2 or 4, not 6"),
        ("--top JH", "What was demanded? Give it with --demand RANK, or --demand none"),
        ("--top 2S", "Give the cards to take with --penalty N"),
        ("--top 4S", "Give the turns to sit out with --penalty N"),
        ("--top AS", "--barred SUIT, or --barred none"),
        ("--top QS --rules prsi", "Which suit was named?"),
        ("--demand 5", "No demand can stand"),
        ("--top JS --demand K", "--demand takes"),
        ("--barred hearts", "No bar can stand"),
        ("--top AS --barred red", "--barred takes"),
        ("--sitting-out 1,1", "for each hand"),
        ("--passed-on 2:7D", "--passed-on takes"),
        ("--demander 1", "Nothing is demanded"),
        ("--top JS --demand 9 --demander 2", "--demander takes"),
        ("--top JS --demand 9 --demander 0", "you cannot have demanded it"),
        ("--top JS --demand 9 --pile 9S,9H,9D,9C", "holds the rank that they demand"),
        ("--top JS --demand open --others 40", "That cannot be"),
        ("--hand 7S 9S", "in quotation marks"),
        ("--worlds 0", "worlds must be"),
    ],
)
def test_an_impossible_position_is_refused_with_the_reason(arguments, cause):
    sound = ("--hand", "8S", "--top", "7H", "--others", "3")
    assert cause in refusal("advise", *sound, *shlex.split(arguments))


def test_it_can_be_stored_and_drawn_again(tmp_path):
    first = cli(
        "advise", "--hand", "7S 5D", "--top", "7H", "--others", 3, "--worlds", 50, "--out", tmp_path
    )
    assert cli("report", tmp_path).stdout == first.stdout


@pytest.mark.parametrize("limit", [1, 7, 8])
def test_a_turn_limit_below_the_middle_of_a_game(limit):
    result = advise(f'--hand "7S 9C" --top 7H --others 3 --set turn_limit={limit}')
    assert "of the games were cut off at the turn limit" in result["finding"]


def test_where_games_are_very_long_fewer_worlds_are_tried_and_that_is_said():
    position = "--hand", "7S 8S AH 2H 5C", "--top", "7H", "--others", 5, "--seed", 1
    rules = "--set", "draw_penalties=2:20 3:20 K:20"
    result = cli_json("advise", *position, *rules, "--strategy", "expert")
    assert result["worlds"] < 50
    assert f"so only {result['worlds']} deals were tried" in result["finding"]


def advice_under(setting, hand, top, *more):
    asked = "--hand", hand, "--top", top, "--others", "3,3", "--worlds", 20, "--seed", 1
    return cli_json("advise", *asked, *setting.split(), *more)


def test_a_pair_that_costs_a_card_does_not_go_out():
    result = advice_under("--rules hungarian", "9H 9S", "8H")
    assert {turn["move"] for turn in result["moves"]} == {"9H 9S", "9H stop", "draw"}
    assert "goes out" not in result["finding"]
    [reason] = (turn["reason"] for turn in result["moves"] if turn["move"] == "9H 9S")
    assert reason.startswith("Lay 9H 9S.")
    assert "empties your hand" not in reason


def test_a_turn_that_goes_out_names_its_suit():
    assert (
        advice_under("--rules prsi", "QS", "KH")["finding"]
        == "Lay QS and name spades: it goes out."
    )


def test_who_made_a_demand_that_lasts_until_their_own():
    asked = "--set demand_lasts=until-own", "9S 5D", "9H", "--demand", 9
    assert "9 demanded by opponent 2" in advice_under(*asked)["position"]
    assert "9 demanded by you" in advice_under(*asked, "--demander", 0)["position"]


def test_a_last_card_that_was_demanded_is_known():
    rates = turns(advise('--hand "2D 8S 9D 10S JH" --top JC --demand 9 --others 1'))
    assert rates["draw"]["value"] == rates["9D"]["value"] == rates["JH demand:9"]["value"] == 0
    assert next(iter(rates)) in ("JH demand:8", "JH demand:10")
    for unknown in ("--demander 0", "--set demand_any_rank=true"):
        rates = turns(advise(f'--hand "2D 8S 9D JH" --top JC --demand 9 --others 1 {unknown}'))
        assert rates["draw"]["value"] > 0.1


@pytest.mark.parametrize(
    "rules",
    [{}, {"must_lay": True}, {"demand_lasts": "one-round"}, {"demand_lasts": "until-own"}],
    ids=str,
)
@pytest.mark.parametrize(("first", "demand"), [("JH 7C 2C", "7"), ("JH 2C 3C", "open")])
def test_who_demanded_and_who_drew_give_what_the_engine_concludes(rules, first, demand):
    """Seat 0 demands, seat 1 draws, and seat 2 asks."""
    game = Game([first, "KS KD 2S", "5S 5D 4S"], "5H", stock="KC", rules=rules)
    real = seat_view(game.play(f"JH{' demand:7' * (demand == '7')} draw")._state)
    seen = Seen("5S 5D 4S", "JH", "2,4", "5H", demand=demand, demander="1", passed_on="2:JH")
    typed = seen_state(find_rules(rules), seen)

    def conclusions(view):
        table, unseen = view.table, unseen_by(view.table, hand_of(view, view.table.seat))
        seats = [(table.seat + step) % 3 for step in (1, 2)]
        return [
            (table.passed_on[seats[1]], table.demand_turns * table.rules.demand_lapses),
            *(
                hypergeometric_chance_of_none(
                    table, seat, table.hand_size[seat], cards(wanted), unseen
                )
                for seat in seats
                for wanted in ("7", "J", "hearts", "9", "A")
            ),
        ]

    assert conclusions(typed) == conclusions(real)


def test_one_who_drew_on_a_demand_lacked_its_rank_and_is_stuck():
    seen = Seen("7S 9D 2C", "JH", "4", demand="7", passed_on="1:JH")
    table = seen_state(find_rules(), seen).table
    assert table.passed_on[1] == cards("7 J")
    assert next_is_stuck(table)
    assert not table.known.clues  # So it was I who demanded.


def test_no_call_is_advised_where_nobody_can_bluff():
    position = '--hand "7S 9D KC" --top 7H --others 30 --just-drew --set bluff_call_cards=4'
    assert "call-bluff" in turns(advise(position))
    result = advise(f"{position} --set must_lay=true")
    assert "call-bluff" not in turns(result)
    assert "Do not call a bluff: that player had nothing to lay." in result["finding"]


def test_aces_that_never_add_up_cost_one_turn():
    position = "advise", "--hand", "9S", "--top", "AH", "--others", 3, "--rules", "prsi"
    assert "is 1 here, not 2" in refusal(*position, "--penalty", 2)


def test_a_jokers_penalty_on_the_card_in_force():
    rules = "--rules", "mau-mau", "--set", "jokers=2", "--set", "draw_penalties.JK=5"
    asked = "advise", "--hand", "9S", "--others", 3, "--worlds", 5, *rules
    assert "with --pile" in refusal(*asked, "--top", "9H", "--penalty", 5)
    for top, owed in (("9H", 5), ("7H", 2)):
        position = cli_json(*asked, "--top", top, "--pile", "JK", "--penalty", owed)["position"]
        assert f"{owed} cards to take" in position


def test_a_call_pays_against_bluffers_and_not_against_honest_players():
    position = '--hand "4H 9C 10C" --top 7H --others 3 --just-drew --set bluff_call_cards=4'
    honest, bluffer = (
        advise(f"{position} --opponents {name}", 3000) for name in ("tidy", "tidy+bluff=0.6")
    )
    assert (honest["best"]["move"], bluffer["best"]["move"]) == ("4H", "call-bluff")


def test_cut_off_games_are_also_given_as_shared():
    result = advise('--hand "7S 9C" --top 7H --others 9 --set turn_limit=1')
    assert result["best"]["win_rate"]["value"] == 1
    assert result["if_shared"]["best"]["win_rate"]["value"] == 0.5


def test_a_careful_person_plays_on_and_so_is_not_told_to_hoard():
    position = "advise", "--hand", "7S 9C AH 5D 2C", "--top", "7H", "--others", 5, "--seed", 1
    careful, hoarder = (cli_json(*position, *more) for more in ([], ["--strategy", "master"]))
    assert [source["name"] for source in careful["sources"]] == ["tidy"]
    assert turns(careful)["draw"]["high"] < careful["best"]["win_rate"]["low"]
    assert careful["master_move"] in turns(careful)
    assert "estimate" not in careful["finding"]
    assert "master's own estimate" in hoarder["finding"]


def test_you_and_the_others_may_play_on_differently():
    def chance(options):
        result = advise(f'--hand "7S 9C 5D" --top 7H --others 5 {options}')
        assert options in result["reproduce"]
        return turns(result)["7S"]

    assert chance("--opponents chaos")["low"] > chance("--strategy chaos")["high"]
    assert chance("--strategy chaos")["low"] > chance("--strategy chaos --opponents tidy")["high"]


def test_the_turn_that_you_would_make_anyway_is_always_tried(bot):
    name = bot("return pick(me, cards('9S')) if table.run_length < 1 else pass_move(me)")
    hand = "5S 6S 7S 8S 9S 5H 6H 7H 8H 9H 5D 6D"
    result = cli_json(
        "advise", "--hand", hand, "--top", "QS", "--others", 9, "--strategy", name, "--worlds", 2
    )
    assert "9S stop" in turns(result)


def test_masters_estimate_agrees_with_playing_on(monkeypatch):
    position = "advise", "--hand", "7S 9C 2H", "--top", "7H", "--others", "3,4,4", "--worlds", 1500
    position += "--strategy", "master"
    estimated = turns(cli_json(*position, "--seed", 1))
    monkeypatch.setattr(rollouts, "ROUNDS_BEFORE_ESTIMATING", 1000)
    for move, played in turns(cli_json(*position, "--seed", 1)).items():
        assert estimated[move]["value"] == pytest.approx(played["value"], abs=0.05)


def test_master_is_quoted_under_any_rules():
    result = advise('--hand "7S 8S" --top 7H --others 3 --rules polish --set hand_size=7')
    assert result["master_move"] in [each["move"] for each in result["moves"]]
    assert not result["warnings"]


def test_each_turn_has_a_reason_that_is_true_of_the_games():
    result = advise('--hand "4S 9S" --top 7S --others 1 --pile "4H 4D 4C"')
    reasons = {turn["move"]: turn["reason"] for turn in result["moves"]}
    assert reasons["draw"] == (
        "Lay 4S, instead of drawing. That attacks your opponent, who holds only 1 card and must "
        "sit out 1 turn unless they can fight back. This raises your chance of going out next turn "
        "from 0% to 100%."
    )


def test_a_chance_is_never_rounded_to_always_or_never():
    assert [*map(percent, (0, 0.001, 0.41, 0.998, 1))] == [0, 1, 41, 99, 100]


def test_draws_that_are_given_one_by_one_all_count_and_are_shown_back():
    position = '--hand "7S 8S 9C" --top JH --demand 7 --others 3,2'
    apart = advise(f"{position} --passed-on 1:JH --passed-on 2:JH")
    assert apart["moves"] == advise(f"{position} --passed-on 1:JH,2:JH")["moves"]
    assert apart["position"].count("has drawn on it") == 2


def test_a_demander_who_then_drew_cannot_hold_one_card():
    position = '--hand "7S 9C" --top JH --demand 7 --demander 1 --others 1,4 --passed-on 1:JH'
    assert "at least 2 cards" in refusal("advise", *shlex.split(position))


def test_one_way_out_is_listed_and_each_turn_is_told_in_words():
    asked = (
        '--rules polish-two-decks --set runs=same-suit --hand "5H 9H 10H JK" --top 6H --others 4'
    )
    best, *others = advise(asked)["moves"]
    assert ", then a Joker as " in best["in_words"]
    assert all(len(turn["move"].split()) < len(best["move"].split()) for turn in others)
    assert "Draw" in [turn["in_words"] for turn in others]


def test_the_ways_to_spend_a_joker_do_not_crowd_out_the_plain_turns():
    hand = "JK JK JK 5H 6H 7H 7H 7S 9S 9D QC 2C JD AS"
    tried = turns(advise(f"--rules polish-two-decks --hand '{hand}' --top 5D --others 4,6,3"))
    assert {"5H stop", "9D 9S stop", "JD demand:7"} <= {*tried}
    assert 4 <= sum("JK" in turn for turn in tried) <= 6
