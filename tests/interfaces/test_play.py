import pytest

from makao_sim import Game, python_strategy
from makao_sim.cli import prompt
from makao_sim.common.errors import InputError
from makao_sim.common.seeds import derived_seed
from makao_sim.engine.events import events_of
from makao_sim.engine.moves import parse_turn
from makao_sim.report.narration import describe_position
from makao_sim.session.seated import SeatedSession
from makao_sim.sim.records import read_record, retraced
from tests.support import cli, cli_json, refusal


def session_with(hand):
    session = SeatedSession(["greedy"], None, 0, 1, "bulgarian")
    session.state = Game([hand, "QD QC KD"], "9S")._state
    return session


@pytest.mark.parametrize(("players", "seat"), [(2, 0), (4, 2)])
def test_a_whole_game_is_saved_and_its_costliest_turn_named(players, seat, tmp_path):
    mirror, lines = SeatedSession(["reader"], players, seat, 7, "bulgarian"), []
    while not mirror.places[seat]:
        if mirror.to_move == seat:
            if (legal := [*map(str, mirror.legal_moves())]) not in (["draw"], ["take"]):
                lines.append(f"{legal[0].lower().replace(':', ' ')} Makao!")
            mirror.commit(mirror.legal_moves()[:1], calls=True)
        else:
            mirror.play_opponent()
    table = "play", "reader", "--players", players, "--seat", seat, "--seed", 7
    outcome = cli(*table, "--out", tmp_path, typed="\n".join(lines))
    place = mirror.places[seat]
    ending = "You win!\n" if place == 1 else f"place {place} of {players}.\n"
    review = cli_json("review", tmp_path, "--seed", 7)
    assert ending + review["finding"] in outcome.stdout
    assert "costliest turn" in review["finding"]
    assert review["finding"].startswith("You won the game.") == (place == 1)
    assert outcome.stdout.count("last places in 100") <= 1
    assert (review["seat"], review["record"]["places"][seat]) == (seat, place)
    assert all(review["record"]["places"])
    assert "already holds game.json" in refusal(*table, "--out", tmp_path)
    assert "Type help for help" not in outcome.stdout


def test_typos_a_hint_and_the_end_of_input():
    outcome = cli("play", "--seed", 3, typed=b"9c\n10s\n7x\n\xff\n\ndemand\nhint\ndraw draw\n")
    assert outcome.exit_code == 0
    assert outcome.stdout.count("neither a card nor a move") == 3
    assert "10S does not fit on 3D." in outcome.stdout
    assert "You do not hold 9C." in outcome.stdout
    assert "Your turns, best first" in outcome.stdout
    assert "Why" in outcome.stdout
    assert "cannot follow" in outcome.stdout
    assert outcome.stdout.endswith("You leave the table.\n")


def test_a_game_that_is_left_is_saved_so_far(tmp_path):
    cli("play", "greedy", "--seed", 3, "--out", tmp_path, typed="draw\nquit\n")
    record = cli_json("review", tmp_path, "--worlds", 5, "--out", tmp_path)["record"]
    assert (record["steps"][0]["move"], record["unfinished"]) == ("draw", True)
    assert "The game was left here." in (tmp_path / "report.html").read_text("utf-8")


def test_each_turn_is_on_disk_before_the_next_and_no_other_game_can_replace_it(
    tmp_path, monkeypatch
):
    command, lines, saved = ("play", "greedy", "--out", tmp_path), iter(["draw", "draw"]), []

    def read_line():
        saved.append(len(read_record(tmp_path / "game.json").steps))
        assert "Another run is writing" in refusal(*command, "--force")
        return next(lines, None)

    monkeypatch.setattr(prompt, "_read_line", read_line)
    assert cli(*command, "--seed", 3).exit_code == 0
    assert saved[0] == 0
    assert saved[0] + 2 <= saved[1] <= saved[2] - 2
    assert [path.name for path in tmp_path.iterdir()] == ["game.json"]


def test_a_game_that_is_replaced_takes_its_review_with_it(tmp_path):
    for seed in (3, 4):
        cli("play", "greedy", "--seed", seed, "--out", tmp_path, "--force", typed="draw\nquit\n")
        assert (
            cli_json("review", tmp_path, "--worlds", 5, "--out", tmp_path)["record"]["seed"] == seed
        )


def test_the_other_hands_are_never_shown():
    hidden = SeatedSession([], None, 0, 3, "bulgarian").hands[1]
    words = cli("play", "--seed", 3, typed="hint\nquit\n").stdout.partition("turned up")[2].split()
    assert not set(hidden) - {"JK"} & set(words)


@pytest.mark.parametrize(("calls", "cards_left"), [(True, 1), (False, 2)])
def test_the_call(calls, cards_left):
    session = session_with("5S 7H")
    session.commit(prompt.read_moves(session, ["5s"], calls), calls)
    assert len(session.hands[0]) == cards_left


def test_a_call_lasts_for_the_turn():
    session = session_with("5S 6S 9H")
    session.commit(parse_turn("5S"), calls=True)
    moves = prompt.read_moves(session, ["6S", "stop"], calls=False)
    assert events_of(session.commit(moves, calls=False))[-1].kind == "called"


def test_the_prompt_says_when_a_turn_is_under_way():
    session = session_with("JS 6D 7C")
    session.commit(parse_turn("JS"), calls=False)
    assert "you laid JS and owe a demand" in describe_position(session.view())


def test_a_person_cannot_move_for_an_opponent():
    session = session_with("QS 7H")
    with pytest.raises(InputError, match="ends your turn"):
        prompt.read_moves(session, ["QS", "QD"], calls=False)
    with pytest.raises(InputError, match="ends your turn"):
        session.commit(parse_turn("QS QD"), calls=False)
    assert session.turns == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("--seat", 2), "from 0 to 1"), (("greedy", "reader", "--players", 2), "more than 2")],
)
def test_an_impossible_table(arguments, cause):
    assert cause in refusal("play", *arguments)


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("call_at=next-to-last-card", "The call was due with it"),
        ("pairs=forbidden", "A pair needs a third card"),
        ("runs=none again_cards=9 pairs=free", "on a line of its own"),
    ],
)
def test_a_line_that_a_house_rule_cuts_short_is_refused_with_the_cause(setting, words):
    changes = [word for each in f"hand_size=2 {setting}".split() for word in ("--set", each)]
    shown = cli("play", "greedy", "--rules", "hungarian", *changes, "--seed", 11, typed="9S 9H")
    assert words in shown.stdout


def test_a_hint_stands_for_the_whole_turn(monkeypatch):
    monkeypatch.setattr(
        "makao_sim.session.seated.SeatedSession", lambda **_: session_with("5S 6S 7S")
    )
    said = cli("play", typed="hint\n5s\nhint\nquit\n").stdout
    assert "Lay 5S 6S 7S: it goes out." in said
    assert "Go on with 6S 7S, as the last hint said." in said


def first_moves(session):
    """Play a deal with the first legal moves, and give the lines that a person would type."""
    lines = []
    while not session.over:
        if session.to_move != session.seat:
            session.play_opponent()
            continue
        if (legal := [*map(str, session.legal_moves())]) not in (["draw"], ["take"]):
            lines.append(f"{legal[0]} makao")
        session.commit(session.legal_moves()[:1], calls=True)
    return lines


def test_a_match_goes_on_deal_after_deal_and_each_is_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(prompt, "name_the_costliest_turn", lambda session: None)
    rules = {"card_points": {"2-A": 1}, "finish_points": {"2-A JK": -20}, "match_deals": 2}
    first = SeatedSession(["greedy"], 3, 1, 7, rules)
    lines = first_moves(first)
    second = first.next_deal(derived_seed(7, "next deal") % 2**53)
    lines += first_moves(second)
    changes = "card_points=2-A:1", "finish_points=2-A JK:-20", "match_deals=2"
    table = "greedy", "--players", 3, "--seat", 1, "--seed", 7, *(f"--set={c}" for c in changes)
    said = cli("play", *table, "--out", tmp_path, typed="\n".join(lines)).stdout
    totals = [first.points[(seat + 1) % 3] + second.points[seat] for seat in range(3)]
    assert "Totals: you {}, player 2 {}, player 3 {}.\n".format(*totals) in said
    assert said.count(": -20 points.") == 2
    assert "Deal 2. " in said
    assert " the match" in said.splitlines()[-1] + said.splitlines()[-2]
    assert read_record(tmp_path / "game.json", 1) == second.record()


def test_a_match_keeps_each_opponents_memory():
    @python_strategy
    def counting(view):
        view.match_memory[0] += 1
        return view.legal_moves[0]

    session = SeatedSession([counting, "greedy"], 3, 0, 7, {"match_deals": 2})
    first_moves(session)
    moves = session._context.agents[1].player.match_memory[0]
    assert session.next_deal(1)._context.agents[0].player.match_memory[0] == moves > 0


def test_you_are_told_to_follow_your_own_card_and_what_you_drew(monkeypatch):
    rules = {"again_cards": "8", "again_draws": "until-able", "runs": "none"}
    session = SeatedSession(["greedy"], None, 0, 1, rules)
    session.state = Game(["8S 5D 6D", "KD KC"], "9S", stock="10H 6C 7S", rules=rules)._state
    monkeypatch.setattr("makao_sim.session.seated.SeatedSession", lambda **_: session)
    said = cli("play", typed="8s\nstop\nquit\n").stdout
    assert "8S in force, you must follow your own card" in said
    assert "You drew 6C 7S 10H." in said
    assert "you drew 7S, which fits" in said
    assert "You must follow your own card." in said


def test_games_with_drawing_until_able_are_retraced():
    rules = {"again_cards": "6 8 9", "again_draws": "until-able", "hand_size": 9}
    for seed in range(12):
        first_moves(session := SeatedSession(["random"], 5, 0, seed, rules))
        assert retraced(session.record()).states["hands"][-1].tolist() == [*session.state.hands]
