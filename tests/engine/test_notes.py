"""Notes of a real game: the engine follows them, and names each slip."""

import numpy as np
import pytest

from makao_sim.engine.determinization import seat_view
from makao_sim.engine.following import followed
from makao_sim.engine.hidden_moves import hold
from makao_sim.engine.notes import SlipError, read_notes, written
from makao_sim.engine.rules.presets import PRESETS
from makao_sim.engine.state import names_held
from tests.notes import drawn_game, notes_of

HEADING = "players: Me, Ana, Bob\nhand: 7S 8S AH 2D 5C\ntop: 7H\n"
TURNS = "Me: 7S 8S\nAna: 8D\nBob: draw\nMe: 2D\nAna: take\nBob: JD demand 9\nMe: draw 9C\n"


def game(turns, *changes, heading=HEADING):
    settings = "".join(f"\nset: {each}" for each in changes)
    return followed(read_notes(heading + turns.replace("; ", "\n") + settings))


def sizes(followed):
    table = followed.state.table
    return table.hand_size[: table.players].tolist()


@pytest.mark.parametrize(
    "seed", [*range(24), *(pytest.param(n, marks=pytest.mark.slow) for n in (*range(24, 80), 306))]
)
def test_one_seats_notes_give_all_that_it_saw_of_a_game(seed):
    replay, seat = drawn_game(seed, turns=150)
    notes = read_notes(notes_of(replay, seat), replay.record.rules)
    whole = followed(notes)
    own = [seat_view(made.before) for made in whole.made if made.before.table.seat == seat]
    states = replay.states.view(np.recarray)[:-1]
    true = [seat_view(state) for state in states if state.table.seat == seat]
    for view in true:
        hold(view, seat, names_held(view, seat))
    assert np.array_equal(own, true)
    assert whole.state.table.place[: len(notes.players)].tolist() == replay.record.places
    assert not any(np.delete(made.after.hands, seat).any() for made in whole.made)
    again = read_notes(written(notes))
    assert (again.players, again.start) == (notes.players, notes.start)
    assert [line[:3] for line in again.lines] == [line[:3] for line in notes.lines]


@pytest.mark.parametrize(
    "typed",
    [
        TURNS.lower(),
        TURNS.upper(),
        TURNS.replace(": ", " "),
        TURNS.replace(": ", " - "),
        TURNS.replace(": ", "\N{FULLWIDTH COLON}").replace(" ", "\N{NO-BREAK SPACE}"),
        TURNS.replace("\n", ".  # my comment\n\n"),
        "".join(f"{n}. {line}\n" for n, line in enumerate(TURNS.splitlines(), 1)),
        "- Me: laid 7♠, 8♠\n- Ana: plays 8 of diamonds\n- Bob: drew a card\n- Me: 2♦️\n"
        "- Ana: took 2 cards\n- Bob: jack of diamonds, demands 9\n- Me: drew (9♣)",
        TURNS.replace("take", "draw 2").replace("demand 9", "demand:9").replace("8S", "8S stop"),
        TURNS.replace("demand 9", "(9)").replace("Bob: draw", "Bob: pass").replace("take", "+2"),
        TURNS.replace("demand 9", "- wants 9s").replace("take", "picks up 2"),
    ],
    ids=range(11),
)
def test_notes_as_people_type_them_read_like_clean_ones(typed):
    assert game(typed).state == game(TURNS).state


@pytest.mark.parametrize(
    ("turns", "changes", "then"),
    [
        ("Me: 7S; Ana: 4S; Me: 8S", (), [3, 4, 5]),
        ("Me: 7S; Ana: 4S; Bob: sits out; Me: 8S", (), [3, 4, 5]),
        ("Me: 7S; Ana: 4S 4H; Bob: skip; Me: AH; Ana: 9S; Bob: skip; Me: 8S", (), [2, 2, 5]),
        ("Me: 7S; Ana: 7D 8D 9D 10D missed", (), [4, 2, 5]),
        ("Me: 7S; Ana: 7D 8D 9D 10D - forgot makao; Ana: draw; Bob: 5D", (), [4, 2, 4]),
        ("Me: 7S; Ana: 7D 8D 9D 10D makao!", (), [4, 1, 5]),
        ("Me: 7S; Ana: JK as 8S; Bob: JK:AS", ("joker_stands_in=true",), [4, 4, 4]),
        ("Me: draw 9H 9H; Ana: draw 3 2H", ("after_drawing=until-able",), [5, 7, 5]),
        ("Me: draw 9H; Me: 9H; Ana: draw; Ana: 2H", ("after_drawing=until-able",), [5, 5, 5]),
        (
            "Me: draw 9C; Ana: call bluff; Me: got 2C 3C; Ana: 5H",
            ("bluff_call_cards=2",),
            [8, 4, 5],
        ),
        ("Me: 7S; Ana: draw; Bob: call-bluff wrong 7D", ("bluff_call_cards=2",), [4, 6, 6]),
        ("Me: 7S; Ana: 3S; Bob: take 1; Me: cheat 5C", ("cheating=true",), [3, 4, 6]),
    ],
)
def test_what_the_notation_can_say(turns, changes, then):
    assert sizes(game(turns, *changes)) == then


def test_a_heading_as_people_write_it():
    text = "Sunday's game\nRules: Two-deck Polish rules\nhand size: 4\nPlayers: me, Ana\n"
    notes = read_notes(text + "My cards: 7S 8S 9S 2H\nTop card: 7H")
    assert (notes.rules.preset, notes.rules.hand_size) == ("polish-two-decks", 4)
    assert (notes.start.hand, notes.start.top, notes.lines) == ("7S 8S 9S 2H", "7H", ())


def test_an_early_reshuffle_lets_a_card_come_round_again():
    assert sizes(game("Me: 7S; Ana: 7D; Bob: 7C; reshuffle; Me: draw 7H")) == [5, 4, 4]
    assert game("Me: 7S; Ana: 7D; reshuffled").state.table.stock_size == 54 - 13 - 1


def test_notes_may_begin_in_the_middle_and_guess_no_card():
    heading = "players: Me, Ana\nhand: 9C 5H\ntop: 2H\nothers: 2\npenalty: 4\n"
    for two in ("2S", "2D", "2C"):
        assert sizes(game(f"Me: take 6S 7S 8S 10S; Ana: {two}", heading=heading)) == [6, 1]


@pytest.mark.parametrize(
    ("turns", "line", "cause"),
    [
        ("Me: 5C", 4, "5C does not fit on 7H."),
        ("Me: 7D", 4, "You do not hold 7D."),
        ("Me: 7S 5C", 4, "5C cannot follow 7S in one turn."),
        ("Me: 7S; Ana: 9D", 5, "9D does not fit on 7S."),
        ("Me: 7S; Ana: 9S 5D", 5, "5D cannot follow 9S in one turn."),
        ("Me: 7S; Ana: 7H", 5, "7H is seen twice: it is on the pile already."),
        ("Me: 7S; Ana: 8S", 5, "8S is seen twice: it is in your hand already."),
        ("Me: draw 2D", 4, "2D is seen twice: it is in your hand already."),
        ("Me: 7S; Bob: 7D", 5, "Bob played out of turn: it is Ana's turn."),
        ("Ana: 7D", 4, "Ana played out of turn: it is your turn."),
        ("Me: 7S; Ana: 2S; Bob: take 3", 6, "The penalty is 2 cards here, not 3."),
        ("Me: 7S; Ana: 7D; Bob: 3D; Me: take 9C", 7, "The penalty is 3 cards here, not 1."),
        ("Me: 7S; Ana: 9S; Bob: 2S; Me: take 9C 9D 9H", 7, "The penalty is 2 cards here, not 3."),
        ("Me: 7S; Ana: 2S; Bob: 9S", 6, "9S does not answer the 2S, whose penalty is pending."),
        ("Me: 7S; Ana: take", 5, "There is no penalty for Ana to take. Write `draw` for a draw."),
        ("Me: 7S; Ana: draw 2", 5, "By these rules Ana must get 1 card here, not 2."),
        (
            "Me: 7S; Ana: draw 7D",
            5,
            "By these rules the turn is over by then, so 7D cannot follow.",
        ),
        ("Me: draw; Ana: 7D", 5, "You got 1 card before this. Name"),
        ("Me: 7S; Ana: JS demand 9; Bob: 5S", 6, "5S does not fit: a 9 is demanded."),
        (
            "Me: 7S; Ana: JS demand K",
            5,
            "The rank demanded must be 5, 6, 7, 8, 9, 10 or Queen",
        ),
        ("Me: AH; Ana: 9H", 5, "9H does not fit: hearts are barred."),
        ("Me: 7S; Ana: 7D missed", 5, 'No call of "Makao" was due in this turn.'),
        ("Me: 7S; Ana: 7D 8D 9D 10D 10H 10C", 5, "Ana had no card left by then, so 10C cannot"),
        (
            "Me: 7S; Ana: JS; Bob: 9D; Me: draw 9C; Ana: 8D",
            8,
            "Ana cannot hold 8D. By these rules, line 5 shows that it is elsewhere.",
        ),
        ("Me: 7X", 4, "'7X' is neither a card nor a move."),
        ("Me: 7S; Anna: 7D", 5, "'Anna' is none of the players, who are Me, Ana and Bob."),
        ("Me:", 4, "This line does not say what you did."),
        ("top: 8H", 4, "Line 3 has given the top already."),
        ("rules: /etc/rules.toml", 4, "There are no rules"),
        ("format: 2", 4, "This makao-sim reads formats 1 to 1"),
        ("Me: " + "7S " * 400, 4, "A line can have at most 1,000 characters."),
    ],
    ids=range(31),
)
def test_a_slip_names_its_line_and_its_cause(turns, line, cause):
    with pytest.raises(SlipError) as slip:
        game(turns)
    assert (slip.value.line, slip.value.cause[: len(cause)]) == (line, cause)


def test_a_caller_cannot_go_on_until_the_writer_has_named_the_cards_got():
    with pytest.raises(SlipError, match="You get cards here, so end this line"):
        game("Me: draw 9C; Ana: call-bluff right 7D; Me: got 4S KD", "bluff_call_cards=2")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("Me, ", "Eve, ", 1, "Call yourself Me"),
        ("Bob", "ana", 1, "Two players are called Ana"),
        (" 5C", "", 2, "you are dealt 5 cards, not 4"),
        ("5C", "7S", 2, "7S is named more often than the deck holds it"),
        ("7H", "7S", 3, "7S is named more often than the deck holds it"),
        ("7H", "JK", 3, "A Joker is never the card in force"),
        ("top: 7H", "", 0, "need a line such as `top: 7H`"),
        ("7H", "7H\npenalty: 2", 4, "only for notes that begin in the middle"),
        ("7H", "2H\nothers: 3, 3", 0, "Is its penalty pending? Say so in a line that begins"),
    ],
)
def test_a_slip_in_the_heading_is_named_too(old, new, line, cause):
    with pytest.raises(SlipError) as slip:
        game("", heading=HEADING.replace(old, new))
    assert slip.value.line == line
    assert cause in slip.value.cause


def test_the_rules_that_are_given_go_before_those_that_the_notes_name():
    text = "rules: polish\nset: hand_size=7\n" + HEADING
    assert (read_notes(text).rules.preset, read_notes(text).rules.hand_size) == ("polish", 7)
    assert read_notes(text, PRESETS["prsi"]).rules == PRESETS["prsi"]
    assert read_notes(HEADING).rules == PRESETS["bulgarian"]
