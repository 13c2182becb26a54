"""A piece of advice is a strategy, measured against the baseline. Its sentence is made from that
strategy, so there is no way to have the one without the other."""

import functools
from collections.abc import Sequence

from makao_sim.play.execution.steps import Steps, together
from makao_sim.play.lineup import BASELINE
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.questions.core.comparison import Compared, Condition, compare
from makao_sim.questions.core.effects import judged_gains
from makao_sim.questions.core.goals import NOT_LAST, WIN, Goal, goals_at
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.holding.result import Advice, Change

# Every reported figure is from these, so that one habit has one value. No search plays them.
REPORTED_DEALS = "habits"
# Last places take whole games, which at a large table are many times as long. Where they are not
# the goal, they get the games of the budget, divided by the square of the number of players.
WHOLE_GAMES_BOOST = 2


def baseline() -> Entry:
    return parse_entries([BASELINE])[0]


def _changes(found: Compared, goal: Goal) -> list[Change]:
    places = [(found, index) for index in range(1, len(found.variants))]
    return [
        Change(
            goal=goal.name,
            before=found.figure(0, goal),
            after=found.figure(index, goal),
            gain=judgement["value"],
            verdict=judgement["verdict"],
        )
        for (_, index), judgement in zip(places, judged_gains(places, goal), strict=True)
    ]


def advice(
    spec: Spec,
    name: str,
    strategies: Sequence[Entry],
    table: Condition,
    *,
    player: Entry | None = None,
    with_last_places: bool = False,
) -> Steps[list[Advice]]:
    """For each of `strategies` in the place of `player`, who is by default the baseline."""
    if not strategies:
        return []
    variants, goals = (
        [player or baseline(), *strategies],
        goals_at(spec.goal, spec.rules, table.players),
    )
    played = functools.partial(
        compare, spec, variants=variants, conditions=[table], deals=REPORTED_DEALS
    )
    comparisons = [played(name)]
    if NOT_LAST in goals[1:] and with_last_places:
        budget = spec.budget.of_games(
            WHOLE_GAMES_BOOST * spec.budget.likely_games / table.players**2
        )
        comparisons.append(played(f"{name}-whole", budget=budget, to_the_end=True))
    elif NOT_LAST in goals[1:]:
        goals.remove(NOT_LAST)
    tables = [each for [each] in (yield from together(comparisons))]
    found, by_goal = tables[0], [_changes(tables[-1 if g == NOT_LAST else 0], g) for g in goals]
    return [
        Advice(
            strategy=found.entry(index).name,
            baseline=found.entry(0).name,
            opponents=table.opponents[0].typed,
            players=table.players,
            games=found.games,
            command=found.request(index),
            gain=changes[goals.index(WIN)].gain,
            verdict=changes[0].verdict,
            changes=[*changes],
        )
        for index, changes in enumerate(zip(*by_goal, strict=True), 1)
    ]
