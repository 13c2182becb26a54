"""This module measures the figures of `hold`, on other deals than those of its search."""

from typing import Any

from makao_sim.agents.modifiers import NO_PASS
from makao_sim.agents.networks.players import MASTER
from makao_sim.agents.specs import StrategySpec, parse_strategies
from makao_sim.agents.wording import habit_in_words
from makao_sim.common.words import plain_number
from makao_sim.engine.cards import CardSet
from makao_sim.engine.rules.compiled import kinds
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.report.result import Judged
from makao_sim.sim.execution.budget import MAX_GAMES, Budget
from makao_sim.sim.execution.simulation import Simulation, both, together
from makao_sim.sim.lineup import USUAL_PLAYER, Variant
from makao_sim.sim.stats.estimates import Estimate, difference
from makao_sim.sim.stats.verdicts import judge
from makao_sim.sim.variants import AS_USUAL, BLIND, CANDID
from makao_sim.studies.base.comparison import Matchup, PairedGames, against, compare_variants
from makao_sim.studies.base.effects import judged_gains
from makao_sim.studies.base.goals import POINTS, Goal
from makao_sim.studies.base.spec import StudySpec
from makao_sim.studies.hold.ladder import (
    FINER,
    KEEPING_CARDS,
    REPORTED_DEALS,
    Ladder,
    Step,
    as_a_value,
    finer,
    parsed,
)
from makao_sim.studies.hold.result import (
    Against,
    AmongEquals,
    Answer,
    BluffPoint,
    CardAdvice,
    Extra,
    Holding,
    Plan,
    Split,
    Stage,
)
from makao_sim.studies.hold.search import WORTH_A_YES, WORTH_LEARNING, Part, Search

USUAL_OPPONENTS = ("casual", USUAL_PLAYER, "tidy", "attacker")
FINEST = 8  # times the games, for the stages at a large table
AGAINST_EACH = 1 / 4  # of the games, for each further opponent
# In wins of 100. A rate's interval is a little lopsided, so this keeps its longer side within 2.
STRONG_PRECISION = 1.9

BLUFF, CALL = "bluff=0.1", "call-from=4"
BLUFFER = "casual+bluff=0.3@trusted"  # Against honest players no call could be right.
WORTH_A_WORD = 0.012  # of the player's figure: 0.4 wins in 100 with four players
_ADVICE = dict.fromkeys(KEEPING_CARDS, "keep") | {"prefer": "spend"}
BLUFF_RATES = (0.02, 0.05, 0.1, 0.2, 0.4)
# It reads passes twice over: to choose a card, and to wait out a demand. With the first alone it
# gains too little from them for a bluff to have anything to undo.
READER = "reader+keep-wilds+draw@duel@demand@stuck@groups:4-up@hand:1-12"
SPLIT_HOLDS = (BLUFF, "hoard-wilds")


def gain_of(played: PairedGames, index: int, goal: Goal, baseline: int = 0) -> Estimate:
    """Estimate what the variant at `index` gains over that at `baseline`, for this goal."""
    most = played.matchup.rules.most_points if goal == POINTS else 1
    return difference(played.gain(index, goal, baseline), most)


def answer_to(gain: Estimate, yardstick: float) -> Answer:
    """Say whether holding back is worth it, given its gain and the figure's `Goal.yardstick`."""
    if gain.low > 0 and gain.value >= WORTH_A_YES * yardstick:
        return "yes"
    return "no" if gain.high <= 0 else "hardly"


def _play_stages(
    spec: StudySpec, ladder: Ladder, best_hold: Step | None, table: Matchup
) -> Simulation[PairedGames]:
    """Play each stage of the ladder, and last `best_hold` if the ladder begins with no hold."""
    stages = [ladder.first(steps) for steps in range(len(ladder.steps) + 1)]
    stages += [ladder.first(0).then(best_hold)] if best_hold and not ladder.holding else []
    # The more players there are, the less each step gains.
    budget = finer(spec.budget, min(FINER * (table.players / 2) ** 2, FINEST))
    variants = [stage.strategy for stage in stages]
    middle = (len(ladder.steps) + 1) // 2
    [played] = yield from compare_variants(
        spec, "ladder", variants, [table], budget=budget, deals=REPORTED_DEALS, typical=middle
    )
    return played


def _holding(
    goal: Goal, habits: list[str], played: PairedGames, index: int, is_advised: bool
) -> Holding:
    """Judge holding back by the variant at `index`, which has these `habits`.

    The answer is "yes" only if the plan advises them too.
    """
    gain = gain_of(played, index, goal) if habits else Estimate(0, 0, 0)
    answer = answer_to(gain, played.yardstick(goal))
    return Holding(
        answer="hardly" if answer == "yes" and not is_advised else answer,
        habits=habits,
        strategy=played.strategy(index).name,
        figure=played.figure(index, goal),
        gain=gain,
        command=played.request(index),
    )


def plan_for(
    spec: StudySpec, base: StrategySpec, table: Matchup, wanted: Part
) -> Simulation[tuple[Ladder, Plan]]:
    """Search for the best ladder of steps at this table, and measure each stage of it."""
    # 1. Search, and play every stage on deals that the search never saw.
    search, goal = Search(spec, base, table), spec.goal
    whole = yield from search.climb(wanted)
    best_hold = whole.steps[0] if whole.holding else search.best_hold
    played = yield from _play_stages(spec, whole, best_hold, table)
    # 2. End the ladder before the first step that hardly gains on these deals.
    gains = [gain_of(played, n + 1, goal, n) for n in range(len(whole.steps))]
    least = WORTH_LEARNING / 2 * played.yardstick(goal)
    ladder = whole.first(next((n for n, g in enumerate(gains) if g.value <= least), len(gains)))
    # 3. The yes or no rests on its first steps that hold back, or else on the best hold tried.
    habits = [step.habit for step in ladder.steps[: ladder.holding] or filter(None, [best_hold])]
    index = len(habits) if whole.holding or not habits else len(whole.steps) + 1
    stages = [
        Stage(
            habit=step.habit,
            breaks_ties=step.breaks_ties,
            strategy=played.strategy(number).name,
            win_rate=played.win_rate(number),
            figure=played.figure(number, goal),
            gain=gains[number - 1],
            command=played.request(number),
        )
        for number, step in enumerate(ladder.steps, 1)
    ]
    return ladder, Plan(
        players=table.players,
        name=played.strategy(len(stages)).name,
        baseline=base.name,
        opponents=table.opponents[0].typed,
        games=played.games,
        match_length=table.length,
        win_rate=played.win_rate(len(stages)),
        baseline_win_rate=played.win_rate(0),
        baseline_figure=played.figure(0, goal),
        short=ladder.short,
        stages=stages,
        holding=_holding(goal, habits, played, index, is_advised=ladder.holding > 0),
    )


def among_equals(spec: StudySpec, ladder: Ladder, table: Matchup) -> Simulation[AmongEquals]:
    """Measure a player among followers of the plan: with it, without it, and less each step."""
    plan, steps = ladder.strategy, range(len(ladder.steps))
    variants = [plan, ladder.base, *(ladder.without(index).strategy for index in steps)]
    equals = [table.among(plan)]
    [played] = yield from compare_variants(spec, "equals", variants, equals, deals=REPORTED_DEALS)
    return AmongEquals(
        games=played.games,
        figure=played.figure(0, spec.goal),
        baseline_win_rate=played.win_rate(1),
        baseline_figure=played.figure(1, spec.goal),
        without=[played.win_rate(2 + index) for index in steps],
        costs=[gain_of(played, 0, spec.goal, 2 + index) for index in steps],
        command=played.request(1),
    )


def strong_player(
    spec: StudySpec, ladder: Ladder, players: int, sharper: float
) -> Simulation[PairedGames]:
    """Measure `master` among followers of the plan, with the usual margin divided by `sharper`."""
    [played] = yield from compare_variants(
        spec,
        "strong",
        parse_strategies([MASTER.name]),
        against([ladder.strategy], [players], spec.rules),
        budget=Budget(MAX_GAMES, STRONG_PRECISION / sharper),
        deals=REPORTED_DEALS,
    )
    return played


def against_each(
    spec: StudySpec, ladder: Ladder, plan: Plan, table: Matchup, opponents: list[StrategySpec]
) -> Simulation[list[Against]]:
    """Measure the plan against each of `opponents` and the usual ones.

    The plan was measured against the first already, so that row has the plan's own figures.
    """
    everyone = *opponents, *parse_strategies(USUAL_OPPONENTS)
    _, *others = {strategy.spelling: strategy for strategy in everyone}.values()
    tables = yield from compare_variants(
        spec,
        "opponents",
        [ladder.base, ladder.strategy],
        [*map(table.among, others)],
        budget=spec.budget.of_games(AGAINST_EACH * spec.budget.likely_games),
        deals=REPORTED_DEALS,
    )
    first = Against(
        opponents=plan.opponents,
        games=plan.games,
        win_rate=plan.win_rate,
        figure=plan.stages[-1].figure,
        baseline_win_rate=plan.baseline_win_rate,
        baseline_figure=plan.baseline_figure,
    )
    return [first] + [
        Against(
            opponents=played.matchup.opponents[0].typed,
            games=played.games,
            win_rate=played.win_rate(1),
            figure=played.figure(1, spec.goal),
            baseline_win_rate=played.win_rate(0),
            baseline_figure=played.figure(0, spec.goal),
        )
        for played in tables
    ]


# What the plan's player gains by doing otherwise: with a kind of card, a bluff or a call. Each is
# tried as one more step, so that it wins wherever it disagrees with the plan.


def _advice_on(ladder: Ladder, cards: CardSet, rules: Rules) -> tuple[Any, int]:
    """Return "keep" or "spend" and the number of the first step about these cards, or (None, 0)."""
    for number, step in enumerate(ladder.steps, 1):
        if step.cards(rules) & cards:
            return _ADVICE[step.name], number
    return None, 0


def _advice_for(
    spec: StudySpec, ladder: Ladder, table: Matchup, judged: list[CardSet]
) -> Simulation[list[CardAdvice]]:
    """Tell the ladder's player what to do with these kinds, and measure what the opposite costs.

    A kind that no step is about is to be spent if it clearly costs to keep that one as well.
    """
    rules = table.rules
    advised = {cards: _advice_on(ladder, cards, rules) for cards in judged}
    if not advised:
        return []
    keeps = (s for s in ladder.steps if s.name in ("keep", "go-out-on") and not s.breaks_ties)
    kept = sum(step.cards(rules) for step in keeps)
    opposites = [
        f"prefer={as_a_value(cards)}" if advice == "keep" else f"keep={as_a_value(cards | kept)}"
        for cards, (advice, _) in advised.items()
    ]
    [played] = yield from compare_variants(
        spec,
        f"opposites-{len(ladder.steps)}",
        [ladder.strategy, *map(ladder.strategy.overruled_by, opposites)],
        [table],
        budget=finer(spec.budget, table.players / 2),
        deals=REPORTED_DEALS,
    )
    gains = judged_gains([(played, index + 1) for index in range(len(advised))], spec.goal)
    costs = [gain["value"].negated() for gain in gains]
    least = WORTH_A_WORD * played.yardstick(spec.goal)
    rows = zip(advised.items(), costs, strict=True)
    return [
        CardAdvice(
            players=table.players,
            cards=as_a_value(cards),
            advice=advice or ("spend" if cost.low > 0 and cost.value >= least else "either"),
            step=step,
            opposite=played.strategy(index).name,
            cost=cost,
            command=played.request(index),
        )
        for index, ((cards, (advice, step)), cost) in enumerate(rows, 1)
    ]


def kind_by_kind(spec: StudySpec, ladder: Ladder, table: Matchup) -> Simulation[list[CardAdvice]]:
    """Judge each kind of special card for the short plan's player, who is given the advice.

    A kind that only a further step names is judged for the whole plan's player instead.
    """
    every = [*kinds(table.rules)]
    later = [cards for cards in every if _advice_on(ladder, cards, table.rules)[1] > ladder.short]
    first, further = yield from both(
        _advice_for(spec, ladder.first(ladder.short), table, every),
        _advice_for(spec, ladder, table, later),
    )
    return [*{row.cards: row for row in first + further}.values()]


def _measure_extra(
    spec: StudySpec, ladder: Ladder, name: Any, habit: str, table: Matchup
) -> Simulation[Extra]:
    """Measure what the plan's player gains by one more habit, and report it under `name`."""
    variants = [ladder.strategy, ladder.strategy.overruled_by(habit)]
    [played] = yield from compare_variants(
        spec, f"{name}-{len(ladder.steps)}", variants, [table], deals=REPORTED_DEALS
    )
    [gain] = judged_gains([(played, 1)], spec.goal)
    return Extra(
        players=table.players,
        habit=name,
        strategy=played.strategy(1).name,
        opponents=table.opponents[0].typed,
        gain=gain["value"],
        verdict=gain["verdict"],
        command=played.request(1),
    )


def bluffs_and_calls(spec: StudySpec, ladder: Ladder, table: Matchup) -> Simulation[list[Extra]]:
    """Measure a bluff and a call. The call meets bluffers too, since only they can be caught."""
    if table.rules.must_lay:  # No draw can be a bluff, so no call can be right.
        return together([])
    trials = [_measure_extra(spec, ladder, "bluff", BLUFF, table)]
    if table.rules.bluff_call_cards:
        bluffers = table.among(parse_strategies([BLUFFER])[0])
        trials.append(_measure_extra(spec, ladder, "call", CALL, table))
        trials.append(_measure_extra(spec, ladder, "call-bluffers", CALL, bluffers))
    return together(trials)


# What bluffing more often is worth, and whether that is the bluff or the card.


def bluff_curve(
    spec: StudySpec, player: StrategySpec, table: Matchup
) -> Simulation[list[BluffPoint]]:
    """Measure what the player gains in wins by bluffing at each of `BLUFF_RATES`."""
    bluffers = [player.overruled_by(f"bluff={plain_number(rate)}") for rate in BLUFF_RATES]
    [played] = yield from compare_variants(
        spec,
        f"bluff-curve-{len(player.modifiers)}",
        [player, *bluffers],
        [table],
        deals=REPORTED_DEALS,
    )
    return [
        BluffPoint(players=table.players, rate=rate, value=difference(played.gain(index)))
        for index, rate in enumerate(BLUFF_RATES, 1)
    ]


def bluff_or_card(
    spec: StudySpec, player: StrategySpec, players: int
) -> Simulation[tuple[Judged, list[Split]]]:
    """Measure what reading passes is worth, and split each hold's gain into bluff and card."""
    [reader] = parse_strategies([READER])
    honest = against([player.overruled_by(NO_PASS.name)], [players], spec.rules)
    holders = player, *map(player.overruled_by, SPLIT_HOLDS)
    # Each is followed by its candid self, whose passes by choice leave nothing to read.
    variants = [Variant(strategy, shown) for strategy in holders for shown in (AS_USUAL, CANDID)]
    [of_reading], [played] = yield from both(
        compare_variants(spec, "reading", [Variant(reader, BLIND), reader], honest),
        compare_variants(spec, "bluff-or-card", variants, against([reader], [players], spec.rules)),
    )
    reading = Judged(players=players, **judge([of_reading.gain(1)])[0])
    places = range(2, len(variants), 2)
    # The bluff's part is what a habit gains as usual, less what it gains when candid.
    bluffs = judge([played.wins({n: 1, 0: -1, n + 1: -1, 1: 1}) for n in places])
    return reading, [
        Split(
            name=played.strategy(index).name,
            label=habit_in_words(*parsed(habit), spec.rules),
            players=players,
            total=difference(played.wins({index: 1, 0: -1})),
            card=difference(played.wins({index + 1: 1, 1: -1})),
            meaningful=reading.verdict == "pays",
            **bluff,
        )
        for index, habit, bluff in zip(places, SPLIT_HOLDS, bluffs, strict=True)
    ]
