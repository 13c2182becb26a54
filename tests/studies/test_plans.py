"""The answer of `hold`: one player, and a ladder of steps."""

import math
import re
import shlex
from pathlib import Path

import msgspec
import pytest

from makao_sim import Game
from makao_sim.agents.catalogue import BASES
from makao_sim.agents.specs import parse_strategies
from makao_sim.engine.cards import card_names
from makao_sim.engine.rules.compiled import kinds
from makao_sim.engine.rules.presets import DEFAULT_RULES, PRESETS
from makao_sim.engine.rules.reading import find_rules
from makao_sim.runner.running import compute_result
from makao_sim.sim.execution.executor import Executor
from makao_sim.sim.execution.simulation import play_out
from makao_sim.sim.execution.workers import Threads
from makao_sim.sim.lineup import DEFAULT_TABLE, new_line_up
from makao_sim.sim.stats.estimates import Estimate
from makao_sim.studies.base.comparison import against
from makao_sim.studies.base.goals import GOALS
from makao_sim.studies.base.request import Request, read_spec
from makao_sim.studies.documents import document_of
from makao_sim.studies.hold import figures, pilot, reasons, search
from makao_sim.studies.hold.figures import bluff_or_card
from makao_sim.studies.hold.ladder import Ladder, Step
from makao_sim.studies.hold.wording import step_sentence, terms_in, verdict
from tests.drawn_rules import drawn_table
from tests.support import ask, choices, cli, cli_json, position, records, run, spec_of

FOR_POINTS = str(Path(__file__).parents[2] / "examples/rules/crazy-eights-webcasty.toml")
[CASUAL] = parse_strategies(["casual"])
STRONG_PRECISION = figures.STRONG_PRECISION


def short_answer(executor=None, seed=1, **given):
    return ask("hold", executor, is_brief=True, seed=seed, **given)


def repeated(command):
    return cli_json(*shlex.split(command)[1:])["strategies"][0]


def words_of(result):
    sheet = document_of(result).opening.sheets[0]
    rungs = [f"{each.text} {each.why}" for each in (*sheet.short, *sheet.further)]
    return " ".join([*sheet.summary, *rungs, sheet.note, sheet.further_note, *sheet.tips.values()])


@pytest.fixture(scope="module")
def executor():
    return Executor(Threads(2))


@pytest.fixture(scope="module")
def four(executor):
    spec = read_spec(Request("hold", {"seed": 1}, is_brief=True))
    spec.wanted = "whole"
    return compute_result(spec, executor)


@pytest.fixture(scope="module")
def full():
    return ask("hold", players=2, games=4000, seed=2)


def test_the_answer_for_four_says_yes_what_to_hold_back_and_what_not_to(four):
    first, second = four.summary
    assert first == (
        "Yes. With 4 players, hold back your runs and your Aces, and you win about 33 games in 100 "
        "instead of 25."
    )
    change = "you win about 33 games in 100 instead of 25"
    assert verdict("yes", 4, "your runs and your Aces", change) == first
    assert re.fullmatch(r"Do not hold back your 2s, 3s.*, and do not draw just to bluff\.", second)
    assert four.plans[0].steps[:2] == [
        "Lay your single cards first, and keep your runs together.",
        "Keep your Aces until nothing else fits, even if you must break a run.",
    ]
    assert not {*re.findall(r"[\w+=-]+", words_of(four))} & {*BASES, "twin"} - {"casual"}


@pytest.mark.parametrize(
    ("players", "short", "whole"),
    [pytest.param(2, 0.625, 0.67, marks=pytest.mark.slow), (4, 0.324, 0.334)],
)
def test_on_fresh_deals_the_plans_win_enough_and_their_followers_finish(
    four, players, short, whole
):
    [plan] = (four if players == 4 else ask("hold", players=[players], seed=1)).plans
    assert plan.short == 3
    for name, least in ((plan.stages[2].strategy, short), (plan.name, whole)):
        table = run(name, "casual", players=players, games=600_000, seed=5)
        assert table.strategies[0].win_rate.low > least
    own, usual = (run(name, players=players, games=100_000) for name in (plan.name, "casual"))
    assert own.unfinished <= usual.unfinished + 10


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS)
def test_three_seeds_give_one_short_plan(preset):
    plans = [short_answer(seed=seed, rules=preset).plans[0] for seed in (1, 2, 3)]
    assert len({tuple(plan.steps[: plan.short]) for plan in plans}) == 1


def test_each_stage_is_the_steps_so_far_and_its_command_gives_its_figure(four):
    [plan] = four.plans
    assert plan.baseline_win_rate.low < 0.25 < plan.baseline_win_rate.high
    assert plan.stages[-1].strategy == plan.name
    for number, stage in enumerate(plan.stages, 1):
        assert {*stage.strategy.split("+")[1:]} == {each.habit for each in plan.stages[:number]}
        assert stage.gain.value > 0
    assert repeated(plan.stages[1].command)["win_rate"]["value"] == plan.stages[1].win_rate.value
    assert plan.holding.figure == plan.stages[1].figure


def test_a_later_step_wins_unless_it_only_breaks_ties():
    game = position("7S", "9S 9H 2S 5C")
    singles, keep = Step("singles-first"), Step("keep=2")
    assert choices(Ladder(CASUAL, (singles, keep)).strategy, game) == {"9S"}
    assert choices(Ladder(CASUAL, (keep, singles)).strategy, game) == {"2S"}
    assert choices(Ladder(CASUAL, (singles, Step("keep=2", True))).strategy, game) == {"2S"}


@pytest.mark.parametrize(
    ("steps", "ending"),
    [
        ("singles-first attack=3", "down to 3 cards, even if you must break a run."),
        ("keep=A attack=3", "down to 3 cards."),
        ("keep=2 attack=3", "even if you must spend a 2."),
        ("attack=3 keep=2", "until nothing else fits, even if you must miss an attack."),
        ("keep=A keep=J", "even if you must spend an Ace."),
        ("singles-first prefer=JK", "even if you must pass over a single card."),
        ("singles-first keep=J attack=3 dearest", "whatever the steps above say."),
    ],
)
def test_a_step_is_worded_as_an_exception_to_those_that_it_overrules(steps, ending):
    assert step_sentence([*map(Step, steps.split())], DEFAULT_RULES, 4).endswith(ending)


@pytest.mark.parametrize(
    ("habit", "rules", "word", "is_said"),
    [
        ("cheat=1", {"preset": "crazy-eights", "cheating": True}, "owe", False),
        ("cheat=1", {"cheating": True}, "owe", True),
        ("weak-suit", {"runs": "none"}, "name", False),
        ("weak-suit", {"preset": "crazy-eights"}, "name", True),
    ],
)
def test_a_step_names_only_what_the_rules_have(habit, rules, word, is_said):
    assert (word in step_sentence([Step(habit)], find_rules(rules), 4)) == is_said


def test_each_kind_is_judged_on_the_plans_player_and_agrees_with_its_steps(four):
    advice = {each.cards: each for each in four.kinds}
    assert len(advice) == len(kinds(DEFAULT_RULES))
    assert [advice[cards].advice for cards in ("A", "2", "JK")] == ["keep", "spend", "either"]
    short_plan = four.plans[0].stages[2].strategy
    assert advice["A"].opposite == short_plan.replace("casual", "casual+prefer=A")
    assert all(each.cost.low > 0 for each in four.kinds if each.advice != "either")
    assert all((each.advice == "keep") <= bool(each.step) for each in four.kinds)


def test_among_followers_of_the_plan_a_casual_player_loses_and_each_step_counts(four):
    equals = four.plans[0].among_equals
    assert equals.baseline_win_rate.high < 0.2
    assert repeated(equals.command)["win_rate"]["value"] == equals.baseline_win_rate.value
    for without, cost in zip(equals.without, equals.costs, strict=True):
        assert without.value + cost.value == pytest.approx(equals.figure.value)
    assert all(cost.low > 0 for cost in equals.costs[:3])
    assert equals.strong_win_rate is None


def test_each_step_has_a_reason_that_was_measured(four):
    first, *others = four.plans[0].stages
    assert first.why == "With few cards left, you go out on 21 turns in 100 instead of 14."
    assert all(each.reason and each.reason.before != each.reason.after for each in others)


def test_the_causes_are_what_the_records_of_the_same_games_show():
    line_up = new_line_up(["casual+singles-first", "casual"], seed=1)
    moments = reasons.Causes(line_up).prepare()(0, 100)
    stuck = turns = 0
    for record in records("casual+singles-first", "casual", games=200):
        own = record.strategies.index("casual+singles-first")
        openings = [step for step in record.steps if step.seat == own and "draw" in step.legal]
        stuck, turns = stuck + sum(s.legal == ["draw"] for s in openings), turns + len(openings)
    assert reasons.per_case(moments, reasons.STUCK).mean == pytest.approx(stuck / turns, abs=0.005)


def test_the_search_and_the_report_share_no_deals(four, executor):
    seeds = {True: set(), False: set()}
    for task, _ in executor.accumulators:
        seeds[task.key.startswith("search")].add(task.measurement.line_up.seed)
    assert all(seeds.values())
    assert not seeds[True] & seeds[False]


def test_a_bare_run_seats_the_holding_steps_and_opens_with_the_same_answer(four):
    result = run(games=600_000)
    assert result.finding.startswith(four.summary[0])
    holder = parse_strategies(DEFAULT_TABLE[:1])[0].spelling.replace("suit-cards", "A")
    assert holder == four.plans[0].holding.strategy
    assert [each.name for each in result.strategies[1:]] == ["Casual player"] * 3


def test_a_step_whose_followers_would_stall_is_not_taken(monkeypatch):
    monkeypatch.setattr(search, "keeping", lambda *_: [])
    monkeypatch.setattr(search, "choosing", lambda *_: [])
    monkeypatch.setattr(search, "passing", lambda *_: [Step("draw@hand:1-40")])
    monkeypatch.setattr(
        search.Search, "_finalists", lambda _, steps, worth: iter_returning((steps, 0))
    )
    monkeypatch.setattr(search.Search, "_pays", lambda *_: iter_returning(True))
    spec = spec_of("hold", games=1000, seed=1)
    [table] = against([CASUAL], [2], DEFAULT_RULES)
    assert not play_out(search.Search(spec, CASUAL, table).climb(), Executor()).steps


def iter_returning(value):
    yield from ()
    return value


@pytest.mark.parametrize(
    ("gain", "answer"),
    [((0.03, 0.02, 0.04), "yes"), ((0.004, 0.002, 0.006), "hardly"), ((-0.01, -0.02, 0), "no")],
)
def test_the_first_word_follows_the_gain(gain, answer):
    assert figures.answer_to(Estimate(*gain), 0.5) == answer


def test_where_there_is_nothing_to_hold_back_the_answer_is_no():
    rules = {"preset": "crazy-eights", "wild_cards": "", "suit_cards": "", "must_lay": True}
    result = short_answer(games=2000, rules=rules)
    assert result.summary == ["No. With 4 players, these rules leave nothing to hold back."]


def test_a_ladder_starts_from_a_users_own_strategy(bot):
    name = bot("return pick(me, 0)")
    result = short_answer(strategy=name, players=[2], games=3000)
    [plan] = result.plans
    assert (plan.baseline, plan.opponents) == (name, name)
    assert plan.name.startswith(f"{name}+")
    assert result.summary[0].startswith(f"Yes. With 2 players and starting from {name}, ")


def test_where_cheating_pays_the_short_answer_says_so():
    result = short_answer(games=1000, rules={"cheating": True, "notice_chance": 0})
    assert "It pays here. With step" in words_of(result)


def test_a_habit_that_the_player_has_is_no_step():
    [plan] = short_answer(strategy="casual+singles-first+bluff=0.05", games=4000).plans
    assert "singles-first" not in [stage.habit for stage in plan.stages]


def test_played_for_points_the_plan_saves_them():
    result = short_answer(games=8000, rules=FOR_POINTS, goal="points")
    [plan] = result.plans
    assert repeated(plan.stages[-1].command)["points"]["value"] == plan.stages[-1].figure.value
    assert plan.stages[-1].figure.high < plan.baseline_figure.low
    assert "dearest" in plan.name
    assert "points a game" in result.summary[0]


def test_played_not_to_be_last_the_figures_are_last_places():
    result = short_answer(players=[3], games=2000, goal="not-last")
    [plan] = result.plans
    assert repeated(plan.stages[-1].command)["last_rate"]["value"] == plan.stages[-1].figure.value
    assert "you come last in about" in result.summary[0]


@pytest.mark.parametrize("is_brief", [True, False])
def test_too_few_games_give_no_verdict_and_no_plan(is_brief):
    result = ask("hold", is_brief=is_brief, games=4, seed=1)
    assert result.finding.startswith("Too few games to say")
    assert (result.plans, result.kinds) == ([], [])


def test_a_kind_that_a_further_step_names_is_judged_on_the_whole_plan():
    ladder = Ladder(CASUAL, (*map(Step, ("singles-first", "keep=A", "attack=3", "keep=J")),))
    spec, [table] = spec_of("hold", games=1000, seed=1), against([CASUAL], [2], DEFAULT_RULES)
    rows = play_out(figures.kind_by_kind(spec, ladder, table), Executor())
    assert len(rows) == len(kinds(DEFAULT_RULES))
    assert [(k.cards, k.advice, k.step) for k in rows if "keep=J+" in k.opposite and k.step] == [
        ("J", "keep", 4)
    ]


def test_the_default_rules_afford_all_the_games_and_slower_ones_fewer():
    def share(players, seed=1, **rules):
        spec = spec_of("hold", seed=seed, rules=rules or None)
        [table] = against([CASUAL], [players], spec.rules)
        return play_out(pilot.affordable_share(spec, table), Executor())

    assert share(2) > share(4) > share(6) > 1
    assert share(2, seed=2) == share(2)
    assert share(2, decks=2, joker_stands_in=True, hand_size=15) < 0.5


def test_the_command_under_the_details_prints_the_same_details():
    def until_the_timing(*words):
        return [line for line in cli(*words).stdout.splitlines() if "second" not in line]

    shown = until_the_timing("hold", "--players", "3", "--games", "1000", "--full")
    [command] = [line for line in shown if line.startswith("makao-sim hold")]
    assert until_the_timing(*shlex.split(command)[1:]) == shown


def test_where_games_are_slow_the_default_is_fewer_and_the_answer_says_so(monkeypatch):
    monkeypatch.setattr(pilot, "AFFORDABLE", 7)
    shrunk, asked = short_answer(players=2), short_answer(players=2, games=2000)
    assert (shrunk.plans[0].fewer_games, asked.plans[0].fewer_games) == (2000, None)
    assert shrunk.plans[0].stages == asked.plans[0].stages
    assert re.search(
        "rests on 4% of the usual .* off by 2 in 100.* add --games 48000", words_of(shrunk)
    )
    assert "--games" not in shrunk.reproduce + words_of(asked)
    monkeypatch.setattr(pilot, "AFFORDABLE", 0)
    assert short_answer(players=2).plans[0].fewer_games == 500


def test_a_slow_player_gets_fewer_games_and_so_needs_a_larger_budget():
    assert short_answer(strategy="master", games=6000).finding.endswith("this had 200 games.")


@pytest.mark.parametrize("seed", range(30))
def test_every_step_that_may_be_tried_has_a_name_that_run_takes_and_a_sentence(seed):
    rules, players = drawn_table(seed)
    [table], goal = against([CASUAL], [players], rules), [*GOALS.values()][seed % len(GOALS)]
    ladder = Ladder(CASUAL)
    for source in (search.keeping, search.choosing, search.passing, search.cheating):
        steps = source(ladder, table, goal)
        for longer in map(ladder.then, steps):
            assert parse_strategies([longer.strategy.name])[0].name == longer.strategy.name
            assert step_sentence(longer.steps, rules, players).endswith(".")
            alone = step_sentence(longer.steps[-1:], rules, players).lower()
            terms = " ".join(terms_in(longer.steps[-1:], players, rules, goal.name))
            assert ("single card" in alone) == ("single card" in terms)
            assert ("attack" in alone) == ("An attack is" in terms)
        ladder = ladder.then(steps[seed % len(steps)]) if steps else ladder


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(100, 112))
def test_it_answers_under_rules_drawn_at_random(seed):
    rules, players = drawn_table(seed)
    result = short_answer(players=[players], games=1000, rules=rules)
    assert re.match("Yes|No|Hardly", words_of(result))


def test_the_details_leave_the_answer_as_it_is_and_are_of_the_plans_player(full):
    [plan], short = full.plans, short_answer(players=2, games=4000, seed=2)
    assert (full.summary, full.kinds) == (short.summary, short.kinds)
    assert len(plan.stages) > plan.short
    first = [msgspec.structs.replace(each, example=None) for each in plan.stages[: plan.short]]
    assert first == short.plans[0].stages
    assert plan.among_equals.strong_win_rate.low > 0.5
    assert [each.opponents for each in plan.against[:2]] == ["casual", "reader+keep-wilds"]
    curve = {point.rate: point.value for point in full.bluff_curve}
    assert curve[0.1] == full.extras[0].gain
    assert curve[0.02].value > curve[0.1].value > curve[0.4].value
    for split in full.splits:
        assert split.name.endswith(plan.name.removeprefix("casual"))
        assert split.card.value + split.value.value == pytest.approx(split.total.value)


@pytest.mark.slow
def test_the_strong_players_figure_is_good_to_two_wins_whatever_the_budget(monkeypatch):
    monkeypatch.setattr(figures, "STRONG_PRECISION", STRONG_PRECISION)
    [plan] = ask("hold", players=2, games=1000, seed=1).plans
    assert plan.among_equals.strong_win_rate.half_width <= 0.02


def test_in_each_example_the_whole_plan_allows_the_one_move_and_not_the_other(full):
    [plan], checked = full.plans, 0
    for example in (stage.example for stage in plan.stages):
        seen = example.seen
        if not (seen.just_laid or seen.demand or seen.barred or seen.penalty_cards):
            spare = [c for c in card_names(DEFAULT_RULES.all_cards) if c not in example.hand]
            other = [card for card in spare if card != example.top][: seen.next_holds]
            allowed = choices(plan.name, Game([example.hand, other], example.top))
            assert (example.move in allowed, example.instead_of in allowed) == (True, False)
            checked += 1
    assert checked >= 2


def test_figures_depend_on_neither_the_threads_nor_the_other_sizes():
    def plans(sizes, jobs):
        return ask("hold", Executor(Threads(jobs)), players=sizes, games=1000, seed=1).plans

    assert plans([2, 3], 1)[1:] == plans([3], 3)


def test_where_one_must_lay_nothing_is_said_of_bluffers_or_of_drawing():
    rules = {"must_lay": True, "bluff_call_cards": 4}
    result = ask("hold", players=2, games=2000, seed=1, rules=rules)
    assert result.plans[0].steps
    assert not re.search("must draw|although you could|Call", words_of(result))
    assert (result.extras, result.bluff_curve, result.splits) == ([], [], [])
    assert result.answers.bluff.startswith("It is the card, since nobody can bluff.")


def test_the_reader_gains_from_honest_card_counters_in_a_duel():
    spec, [counter] = spec_of("seats", games=48_000, seed=1), parse_strategies(["neutral"])
    reading, splits = play_out(bluff_or_card(spec, counter, 2), Executor())
    assert reading.verdict == "pays"
    assert all(split.meaningful for split in splits)


def test_a_plan_whose_lists_differ_in_length_is_refused(four):
    fields = msgspec.to_builtins(four.plans[0])
    with pytest.raises(msgspec.ValidationError, match="for each step"):
        msgspec.convert(fields | {"steps": fields["steps"][1:]}, type(four.plans[0]))


def test_the_evening_is_that_of_the_short_plan():
    [plan] = ask("hold", is_brief=True, players=2, games=2000, seed=1).plans
    wins = plan.stages[plan.short - 1].win_rate.value
    chances = [math.comb(10, won) * wins**won * (1 - wins) ** (10 - won) for won in range(11)]
    on_top = sum(chances[6:]) + chances[5] / 2
    assert f"on {100 * on_top:.0f} evenings in 100, instead of 50." in plan.evening
