import random
import re

from makao_sim import Game
from makao_sim.coach.board import Board
from makao_sim.coach.table import OPPONENTS
from makao_sim.coach.tutor import Tutor
from makao_sim.common.words import uncapitalised
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.moves import parse_move, parse_turn
from makao_sim.engine.rules.presets import DEFAULT_RULES
from makao_sim.report.narration import turn_in_words
from makao_sim.session.seated import SeatedSession
from makao_sim.session.session import Session
from makao_sim.sim.measurements.rollouts import usual_turn
from makao_sim.sim.stats.estimates import Estimate
from makao_sim.studies.coaching.appraisal import moves_of
from makao_sim.studies.coaching.decisions import Decision
from tests.coach.pages import deal, once_ready, sit_down


def seen(hand, other="QS QD 10C 9C", top="5D"):
    return seat_view(Game([hand, other], top)._state)


def test_it_warns_of_a_blunder_and_not_of_a_toss_up(coach):
    warning = coach.tutor().warning(seen("5S 6S 7S"), parse_turn("draw"))
    assert warning[:2] == [
        "Lay 5S 6S 7S, instead of drawing.",
        "That empties your hand: it goes out.",
    ]
    assert re.fullmatch(r"Your turn gives up about \d+ wins in 100.", warning[2])
    for run in ("5S 5H", "5H 5S"):
        assert not coach.tutor().warning(seen("5S 5H 8C 7C"), parse_turn(run))


def test_it_follows_the_short_plan_or_the_whole_one(coach, plan):
    view, short = seen("AS AH 9D 6C 8C"), coach.tutor(stage=2)
    assert [len(short.steps), len(coach.tutor().steps)] == [plan.short, len(plan.steps)]
    [step] = short.applying(view)
    assert (step.number, step.habit) == (2, "keep=A")
    assert short.broken_by(view, parse_move("AS")) == step
    assert not short.broken_by(view, parse_move("9D"))
    assert not short.applying(seen("9D 6C"))


def test_every_move_that_the_steps_allow_is_accepted(coach, plan):
    tutor = coach.tutor()
    assert not any(tutor.broken_by(seen("AS AH 9S 6C 8H"), ace) for ace in parse_turn("AS AH"))
    assert not tutor.broken_by(seen("4C JD AH AC", top="7D"), parse_move("AC"))
    assert not any(tutor.broken_by(seen("9D 7D 6C 10H"), card) for card in parse_turn("9D 7D"))


def test_a_turn_that_breaks_a_step_is_told_so_however_little_it_costs(coach, plan, monkeypatch):
    monkeypatch.setattr(Tutor, "_is_worth_a_word", lambda *_: False)
    tutor, view = coach.tutor(stage=2), seen("9D 7D 7H 2C")
    assert tutor.warning(view, parse_turn("7D 7H")) == [
        "Lay 9D, instead of laying 7D 7H.",
        f"Your turn goes against step 1: {plan.steps[0]}",
    ]
    assert not tutor.warning(view, parse_turn("9D"))


def test_a_turn_that_beats_a_mistake_but_not_the_plan_is_no_exception(coach, plan):
    view = seen("AS AH 9D 6C 8C")
    mistake = Decision(
        turn=1, step=0, move="AS stop", best="draw", loss=Estimate(0.2, 0.1, 0.3), worlds=1
    )
    tutor = coach.tutor(stage=2)
    assert tutor.beside_the_plan(view, mistake) == [
        f"Your turn goes against step 2: {plan.steps[1]}",
        f"{tutor.as_planned(view)}. That may be just as good.",
    ]


def test_it_agrees_with_the_plan_or_tells_of_an_exception(coach, plan):
    tutor, agreed = coach.tutor(), 0
    for seed in range(12):
        view = seat_view(Game.deal(2, seed=seed)._state)
        planned = moves_of(usual_turn(tutor.line_up(2), view))
        hint = tutor._hint_for(view)
        for words in (tutor.hint(view), tutor.warning(view, planned)):
            if "This is an exception to your plan." in words:
                assert hint.decision.loss.low > 0
                assert parse_turn(hint.decision.move) == planned
        agreed += not tutor.warning(view, planned)
    assert agreed >= 8


def test_a_warning_names_the_turn_of_the_hint(coach):
    tutor, warned = coach.tutor(), 0
    for seed in range(8):
        view = seat_view(Game.deal(2, seed=seed)._state)
        if warning := tutor.warning(view, parse_turn("draw")):
            turn = moves_of(tutor._hint_for(view).turn)
            advised = turn_in_words(turn, DEFAULT_RULES, as_advice=True)
            for words in (warning, tutor.hint(view)):
                assert uncapitalised(words[0]).replace("a Joker", "JK").startswith(advised)
            warned += 1
    assert warned


def test_a_hint_tells_of_the_joker_that_is_being_laid(coach):
    sit_down(coach, "polish-two-decks")
    game = Game(["JK 6S 6H 9C", "QS QD"], "5D", rules=coach.table.rules)
    board = Board(Session(game._state, coach.table.rules), parse_turn("JK"))
    assert re.search(r"lay(ing)? a Joker as \w+", coach.tutor().hint(board.state)[0], re.I)


def test_any_turn_that_is_about_as_good_is_accepted(coach):
    tutor, view = coach.tutor(), seen("5S 5H 5C 9D", other="QS 8H")
    mistake = Decision(
        turn=1, step=0, move="draw", best="5S 5H 5C", loss=Estimate(0.2, 0.1, 0.3), worlds=1
    )
    assert tutor.accepts(view, parse_turn("5S 5H 5C"), mistake)
    assert tutor.accepts(view, parse_turn("5C 5H 5S"), mistake)
    assert not tutor.accepts(view, parse_turn("draw"), mistake)
    assert not tutor.accepts(view, parse_turn("5S stop"), mistake)


def test_a_missed_call_makes_the_turn_whole_only_where_it_is_due():
    session = Session(seen("5S 6S 9H"), DEFAULT_RULES)
    assert session.preview(parse_turn("5S 6S"), calls=False).misses_the_call
    assert not session.preview(parse_turn("5S 6S"), calls=True).misses_the_call
    assert not session.preview(parse_turn("5S"), calls=False).is_whole


def test_a_hint_is_worked_out_once_while_the_person_thinks(coach, start, monkeypatch):
    judged, judge = [], Tutor._work_out_a_hint
    monkeypatch.setattr(Tutor, "_work_out_a_hint", lambda *given: judged.append(1) or judge(*given))
    view = seen("AS AH 9D 6C 8C")
    unprepared = start().tutor().hint(view)
    coach.tutor().think_ahead(view)
    assert coach.tutor().hint(view) == coach.tutor().hint(view) == unprepared
    assert len(judged) == 2
    assert coach.tutor().hint(seen("5S 6S 7S")) != unprepared


def test_a_hint_stands_for_the_whole_turn_and_following_it_gets_no_warning(coach, plan):
    tutor, followed = coach.tutor(), 0
    for seed in range(25):
        view = seat_view(Game.deal(2, seed=seed, rules=DEFAULT_RULES)._state)
        hint, moves = tutor.hint(view), moves_of(tutor._hint_for(view).turn)
        for made in range(1, len(moves)):
            assert tutor.hint(view, moves[:made]) == hint
            followed += 1
        assert not tutor.warning(view, moves)
    assert followed > 5
    view = seen("5S 6S 7S 8S")
    assert "Lay 5S 6S 7S 8S" in tutor.hint(view)[0]
    assert "Lay 7S" in tutor.hint(seen("5S 5H 6H 7S 6S"), parse_turn("5S 6S"))[0]


def test_the_tutor_and_the_review_play_on_with_the_opponents_of_the_game(client, coach):
    chances = {}
    for level, name in OPPONENTS.items():
        record = SeatedSession([name], 2, 0, 5, DEFAULT_RULES).record()
        tutor = coach.tutor_for(record)
        assert tutor.line_up(2).strategies[1].name == name
        chances[level] = tutor._hint_for(seen("5S 9H KD 8C 3C"), True).decision.chance
    assert chances["hoarder"].high < chances["casual"].low
    sit_down(coach, has_a_tutor=False, opponents="casual")
    deal(client).play_out(random.Random(3))
    coach.remember(opponents="strong")
    once_ready(client, "/progress")
    [result] = coach.reviews.of([(coach.games.saved(1), coach.tutor())], 0)
    assert result.opponents == [OPPONENTS["casual"]]
