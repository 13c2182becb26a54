from pathlib import Path

import pytest

from makao_sim.players.cheat_sheet import RULES
from tests.support import choices, moves, position, run

THREE, FIVE = "10H 10D 10C", "10H 10D 10C QH QC"


@pytest.mark.parametrize(
    ("rule", "players", "hands", "played", "before", "after"),
    [
        (1, 3, ["5S KC AH"], "", None, "5S draw"),
        (1, 3, ["5S KC AH JK"], "", None, "5S AH JK draw"),
        (1, 3, ["5D KC AH"], "", None, "AH draw"),
        (2, 3, ["5D 7H KC AH", THREE], "", "AH draw", "draw"),
        (2, 3, ["5D 7H KC AH", "10H 10D"], "", "AH draw", "AH draw"),
        (2, 3, ["5D 5H KC AH", THREE], "", "AH draw", "AH draw"),
        (3, 3, ["5S 4S 7S KC", THREE], "", "4S 5S 7S draw", "4S 5S draw"),
        (3, 3, ["JS 7S KC", THREE], "", "JS 7S draw", "JS draw"),
        (3, 3, ["5S 4S 7S KC", FIVE], "", "4S 5S 7S draw", "4S 5S 7S draw"),
        (4, 3, ["5S 6S 7S KC", FIVE], "", "5S 6S 7S draw", "5S 7S draw"),
        (5, 3, ["5S 6S 8S KC", FIVE], "", "5S 6S 8S draw", "8S draw"),
        (6, 2, ["2S 2H KC"], "2S", "2H stop", "stop"),
        (6, 2, ["JS JH 6D KC"], "JS", "JH demand:6", "demand:6"),
        (6, 3, ["2S 2H KC"], "2S", "2H stop", "2H stop"),
        (7, 2, ["JS 6D 2H 8C KD", THREE], "JS demand:6 draw", "6D draw", "draw"),
        (7, 2, ["JS 6D 2H 8C", THREE], "JS demand:6 draw", "6D draw", "6D draw"),
        (7, 3, ["JS 6D 2H 8C KD", THREE], "JS demand:6 draw draw", "6D draw", "6D draw"),
    ],
)
def test_what_each_rule_adds_on_the_nine_of_spades(rule, players, hands, played, before, after):
    game = position("9S", *hands, players=players).play(played)
    assert choices(f"chaos+cheat-sheet={rule}", game) == moves(after)
    assert not before or choices(f"chaos+cheat-sheet={rule - 1}", game) == moves(before)


def test_it_is_short_and_beats_the_best_player_without_it():
    result = run("greedy+cheat-sheet", "reader+keep-wilds", games=20_000)
    assert len(RULES) <= 7
    assert result.strategies[0].win_rate.low > 0.55


def test_two_who_follow_it_finish_their_games():
    assert run("greedy+cheat-sheet", games=10_000).unfinished == 0


def test_the_manual_gives_the_rules_word_for_word():
    page = (Path(__file__).parents[2] / "docs" / "holding.md").read_text("utf-8")
    assert "\n".join(f"{n}. {rule.words}" for n, rule in enumerate(RULES, 1)) in page
