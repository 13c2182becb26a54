"""A reason differs between two turns, is true, and favours the better one, in real games."""

import functools
import itertools
import re

import msgspec
import numpy as np
import pytest

from makao_sim import Game, review
from makao_sim.engine.cards import CARD_NAMES, JOKERS, card_names, cards
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.moves import parse_turn
from makao_sim.engine.rules.presets import DEFAULT_RULES
from makao_sim.engine.rules.reading import find_rules
from makao_sim.engine.state import names_held
from makao_sim.engine.transitions import transitions_of
from makao_sim.engine.turns import hand_points
from makao_sim.sim.candidates import candidate_turns
from makao_sim.sim.lineup import new_line_up
from makao_sim.sim.records import Replayer, retraced
from makao_sim.studies.coaching.afterstates import Afterstate
from makao_sim.studies.coaching.appraisal import moves_of
from makao_sim.studies.coaching.decisions import Decision
from makao_sim.studies.coaching.merits import merits_of
from makao_sim.studies.coaching.reasons import NO_SIMPLE_RULE, what_to_do, why_better
from makao_sim.studies.review import choices_of
from tests.drawn_rules import drawn_table

PRESETS = [*itertools.product(("bulgarian", "polish", "prsi", "101"), (2, 4))]
TABLES = [*PRESETS, ("polish-two-decks", 3), *map(drawn_table, range(2000, 2006))]
CARDS = r"((?:\b(?:10|[2-9JQKA])[SHDC]\b ?|JK[BR]? ?)+)"


@functools.cache
def pairs():
    """List each position of seat 0 with the afterstates of two of its turns, both ways round."""
    found = []
    for table, name in [*itertools.product(TABLES, ["casual"]), (PRESETS[0], "master")]:
        replay = Replayer(new_line_up([name], table[1], 1, table[0])).replay(0)
        for step, *_ in itertools.islice(choices_of(replay, 0), 16):
            state = replay.states.view(np.recarray)[step]
            turns = [Afterstate(state, moves_of(t)) for t in candidate_turns(seat_view(state))[:4]]
            found += [(state, *pair) for pair in itertools.permutations(turns, 2)]
    return found


def test_no_merit_is_as_true_of_the_other_turn():
    for _, one, other in pairs():
        assert not merits_of(one, one)
        said, mirrored = (
            {m.words for m in merits_of(*two)} for two in ((one, other), (other, one))
        )
        assert not said & mirrored


def claims_of(state, turns):
    """Give the pattern of each claim, with its check on the real game after the turns."""
    seat, rules = state.table.seat, state.table.rules
    mine, other = (transitions_of(state, turn.moves)[-1].after for turn in turns)
    hand, size = names_held(mine, seat), [each.table.hand_size for each in (mine, other)]
    return {
        r"down to (\d+) card": lambda n: int(n) == len(hand),
        r"down to \d+ cards? rather than (\d+)": lambda n: len(hand) < int(n) == size[1][seat],
        r"who holds (?:only )?(\d+) card": lambda n: int(n) == size[0][mine.table.seat],
        r"must take (\d+) card": lambda n: int(n) == mine.table.penalty_cards,
        rf"(?:get to|which you can) lay {CARDS}": lambda name: name.strip() in hand,
        rf"stopped when {CARDS}": lambda names: (
            {*names.split()} <= {*card_names(state.table.passed_on[turns[0].next])}
        ),
        r"another turn at (once)": lambda _: mine.table.seat == seat,
        r"empties your (hand)": lambda _: not hand,
        r"your hand costs (\d+) point": lambda n: (
            int(n) == hand_points(rules, (mine.hands[seat], mine.doubles[seat]))
        ),
        rf"(?:you keep|save|what is left,|left with just) {CARDS}": lambda names: (
            {*names.split()} <= {*hand}
        ),
        rf"^{CARDS} can go on almost": lambda names: (
            {*names.split()} <= {*hand} & {*card_names(rules.wilds | rules.stand_ins)}
        ),
        rf"but later {CARDS}can go in one turn": lambda names: all(
            rules.follows[CARD_NAMES.index(a)] >> CARD_NAMES.index(b) & 1
            for a, b in itertools.pairwise(names.split())
        ),
        rf"you hold {CARDS} to lay": lambda names: (
            turns[0].passes
            or mine.table.penalty_cards | mine.table.penalty_turns
            or {*names.split()} <= {*hand} & {*card_names(mine.table.opening)}
        ),
    }


def test_each_merit_is_true_when_the_two_turns_are_really_made():
    checked = set()
    for state, *turns in pairs():
        if any(turn.turn.calls_a_bluff for turn in turns):
            continue
        claims = claims_of(state, turns)
        for merit, (pattern, holds) in itertools.product(merits_of(*turns), claims.items()):
            if found := re.search(pattern, merit.words):
                assert holds(found[1]), merit.words
                checked.add(pattern)
    assert checked == {*claims}


@pytest.mark.parametrize(("theirs", "is_a_bluff"), [("7C 8C 10H", True), ("7C 8C 9H", False)])
def test_the_reasons_for_and_against_a_call_say_what_it_really_does(theirs, is_a_bluff):
    rules = msgspec.structs.replace(DEFAULT_RULES, bluff_call_cards=4)
    game = Game([theirs, "5D 9C"], "10D", stock="6S", rules=rules).play("draw")
    view, call, lay = seat_view(game._state), parse_turn("call-bluff"), parse_turn("5D")
    assert why_better(view, call, lay, rules)[1:] == [
        "They drew while holding 3 cards, and must take 4 cards if one of those fitted."
    ]
    assert why_better(view, lay, call, rules)[1:] == [
        "If the draw was honest, the call costs you 4 cards."
    ]
    assert [*map(len, game.play("call-bluff").hands)] == ([8, 2] if is_a_bluff else [4, 6])


def test_the_reason_of_a_mistake_advises_the_best_turn_with_figures_that_favour_it():
    outcomes = {
        "going out next turn": ("out_next_turn", 1),
        "before your next turn": ("beaten_to_it", -1),
        "lays nothing": ("next_is_held_up", 1),
        "a card to lay next turn": ("can_lay_next_turn", 1),
    }
    reasons = []
    for (rules, players), seed in itertools.product(PRESETS, range(3)):
        record = Replayer(new_line_up(["casual"], players, seed, rules)).replay(0).record
        result = review(msgspec.to_builtins(record), goal="win", worlds=200, seed=1).to_dict()
        states = retraced(record).states.view(np.recarray)
        for each in msgspec.convert(result["decisions"], list[Decision]):
            if not each.is_costly:
                continue
            reasons.append(each.reason)
            best = Afterstate(states[each.step], parse_turn(each.best))
            assert {*card_names(sum({1 << card for card in best.laid}) & ~JOKERS)} <= {
                *re.findall(r"\w+", each.reason.split(",")[0])
            }
            assert "last places" not in each.reason
            assert 2 <= len(re.findall(r"\.(?: |$)", each.reason)) <= 3
            for words, (outcome, sign) in outcomes.items():
                lead = getattr(each.rival_outlook, outcome) - getattr(each.outlook, outcome)
                assert words not in each.reason or sign * lead > 0
    assert len(reasons) >= 10
    assert sum(NO_SIMPLE_RULE in each for each in reasons) <= len(reasons) / 5


@pytest.mark.parametrize(
    ("hand", "better", "worse", "why"),
    [
        (
            "5D QD QS",
            "5D",
            "QD stop",
            "Laying QD now leaves QS behind, but later QS QD can go in one turn.",
        ),
        (
            "5D AH 9C",
            "5D",
            "AH stop",
            "AH can go on almost any card, so save it for when you are stuck or can go out.",
        ),
        (
            "5D JD 6C 9H",
            "5D",
            "JD demand:6",
            "Save JD for your last two cards: demanding the rank of the other one, such as 6C, "
            "sets you up to go out.",
        ),
        (
            "5D 6D 9C",
            "5D 6D",
            "draw",
            "That gets you down to 1 card, while drawing adds to your hand.",
        ),
    ],
)
def test_the_cards_alone_give_a_reason(hand, better, worse, why):
    view = seat_view(Game([hand, "7C 8C 10H JH"], "10D")._state)
    assert why_better(view, parse_turn(better), parse_turn(worse), DEFAULT_RULES)[1] == why


def test_a_joker_is_spelt_out_and_a_shorter_run_says_what_to_keep():
    rules = find_rules("polish-two-decks")
    view = seat_view(Game(["JK 5D 5C 8S", "7C 8C"], "10D", rules=rules)._state)
    short, long, joker = (Afterstate(view, parse_turn(t)) for t in ("5D stop", "5D 5C", "JK 9D"))
    assert what_to_do(short, long, rules) == "Lay only 5D, and keep 5C in your hand."
    assert what_to_do(joker, short, rules).startswith("Lay a Joker as 9D, instead of")


def test_a_card_that_is_laid_with_another_is_not_said_to_go_alone():
    rules = find_rules("polish-two-decks")
    view = seat_view(Game(["3S 7H 7D AH JK", "7C 8C"], "5C", rules=rules)._state)
    turns = (Afterstate(view, parse_turn(t)) for t in ("JK AC AH suit:S", "JK 7C 7H 7D"))
    said = " ".join(merit.words for merit in merits_of(*turns))
    assert "that sheds AH, which would be left on its own" in said
    assert "alone" not in said


def test_two_jokers_in_a_row_read_as_a_sentence():
    view = seat_view(Game(["JK JK 5D 8S", "7C 8C"], "10D")._state)
    both, other = (Afterstate(view, parse_turn(turn)) for turn in ("JK JK", "5D"))
    assert what_to_do(both, other, DEFAULT_RULES).startswith("Lay a Joker and another, instead of")


def test_a_card_is_known_to_be_held_once_the_stock_is_empty():
    game = Game(["5D 6D 9C", "5H 8C"], "10D")
    view = seat_view(game._state)
    view.table.stock_size, view.table.pile = 0, view.table.rules.deck & ~cards("5D 6D 9C 5H 8C")
    assert why_better(view, parse_turn("6D stop"), parse_turn("5D stop"), DEFAULT_RULES)[1:] == [
        "Your opponent holds 5H, which fits on 5D but not on 6D.",
        "With the stock empty, every card that you cannot see is in their hand.",
    ]
