"""Each study is a function here, whose keywords are the options of its command."""

from collections.abc import Iterable, Mapping
from typing import Any

from makao_sim.agents.contract import Named
from makao_sim.api.calling import (
    Changes,
    Place,
    Strategies,
    answer_request,
    call_study,
    split_arguments,
)
from makao_sim.api.results import Comparison, Result, Training, Tuning, user_path
from makao_sim.engine.rules.reading import RulesSource
from makao_sim.sim.execution.budget import GameCount
from makao_sim.studies.base.request import read_study

Cards = str | Iterable[str]
Sizes = int | str | Iterable[int]  # of tables
Values = str | Iterable[str] | Mapping[str, Any]  # of settings or parameters, as for --over


def hold(
    strategy: Named | None = None,
    *,
    goal: str | None = None,
    opponents: Strategies | None = None,
    players: Sizes | None = None,
    thorough: bool = False,
    games: GameCount = None,
    precision: float | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
    full: bool = False,
) -> Result:
    """Say whether holding cards back is worth it, and find a plan. It plays all the details."""
    return call_study("hold", locals(), Result)


def advise(
    hand: Cards | None = None,
    top: str | None = None,
    others: str | int | Iterable[int] | None = None,
    *,
    notes: Place | None = None,
    pile: Cards | None = None,
    penalty: str | int | None = None,
    demand: str | int | None = None,
    demander: str | int | None = None,
    barred: str | None = None,
    named: str | None = None,
    sitting_out: str | int | Iterable[int] | None = None,
    passed_on: str | Iterable[str] | None = None,
    just_drew: bool = False,
    must_follow: bool = False,
    scores: str | Iterable[int] | None = None,
    deals_played: int | None = None,
    goal: str | None = None,
    strategy: Named | None = None,
    opponents: Strategies | None = None,
    worlds: int | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
) -> Result:
    """Rank your possible turns in a position, by the chance of winning or by another goal."""
    return call_study("advise", locals(), Result)


def changes(
    strategy: Named | None = None,
    *,
    changes: Strategies | Mapping[str, Named],
    opponents: Strategies | None = None,
    players: Sizes | None = None,
    games: GameCount = None,
    precision: float | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
) -> Result:
    """Measure what each change gains over a strategy, on the same deals."""
    return call_study("changes", locals(), Result)


def exploit(
    strategy: Named,
    *,
    players: int | None = None,
    games: GameCount = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
) -> Training:
    """Train a challenger against a strategy, and measure how much it gains."""
    return call_study("exploit", locals(), Training)


def hoarding(
    strategy: Named | None = None,
    *,
    opponents: Strategies | None = None,
    players: Sizes | None = None,
    over: Values | None = None,
    headline_games: GameCount = None,
    games: GameCount = None,
    precision: float | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
) -> Result:
    """Measure what the right to pass is worth to a player who may hoard."""
    return call_study("hoarding", locals(), Result)


def luck(
    strategy: Named | None = None,
    *,
    opponents: Strategies,
    players: Sizes | None = None,
    deals: int | str | Iterable[int] | None = None,
    games: GameCount = None,
    precision: float | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
) -> Result:
    """Measure how often the better player tops the table, after more and more deals."""
    return call_study("luck", locals(), Result)


def match(
    strategies: Strategies = (),
    *more: Strategies,
    players: int | None = None,
    matches: GameCount = None,
    precision: float | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
) -> Result:
    """Play whole matches at one table, for match wins, scores, length and keep values."""
    return call_study("match", locals(), Result)


def opening_cards(
    strategy: Named | None = None,
    *,
    opponents: Strategies | None = None,
    players: Sizes | None = None,
    games: GameCount = None,
    precision: float | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
) -> Result:
    """Measure what each kind of special card is worth in the opening hand."""
    return call_study("opening-cards", locals(), Result)


def review(
    file: Any = (),
    *more: Any,
    game: int | None = None,
    seat: int | None = None,
    goal: str | None = None,
    strategy: Named | None = None,
    opponents: Strategies | None = None,
    worlds: int | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
) -> Result:
    """List what each choice in one or more games cost, judged on what the player could see."""
    return call_study("review", locals(), Result)


def compare(
    strategies: Strategies = (),
    *more: Strategies,
    players: int | None = None,
    games: GameCount = None,
    precision: float | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
) -> Comparison:
    """Play one table of strategies, for win rates, game length and keep values."""
    return call_study("run", locals(), Comparison)


def seats(
    strategy: Named | None = None,
    *,
    players: Sizes | None = None,
    games: GameCount = None,
    precision: float | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
) -> Result:
    """Measure what each seat wins and how long games last, where everyone plays alike."""
    return call_study("seats", locals(), Result)


def sweep(
    strategies: Strategies = (),
    *more: Strategies,
    goal: str | None = None,
    over: Values | None = None,
    ask: str | None = None,
    opponents: Strategies | None = None,
    players: Sizes | None = None,
    games: GameCount = None,
    precision: float | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
) -> Result:
    """Ask one question under several rule sets, or values of a parameter."""
    return call_study("sweep", locals(), Result)


def tournament(
    strategies: Strategies = (),
    *more: Strategies,
    players: int | None = None,
    games: GameCount = None,
    precision: float | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
) -> Result:
    """Rank many strategies by playing each against each."""
    return call_study("tournament", locals(), Result)


def train(
    *,
    players: Sizes | None = None,
    no_pass: bool = False,
    any_rules: bool = False,
    from_: Named | None = None,
    against: Strategies | None = None,
    games: GameCount = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
) -> Training:
    """Train a player like master, or adapt one to your rules."""
    return call_study("train", locals(), Training)


def tune(
    strategy: Named,
    ranges: Values,
    opponents: Strategies | None = None,
    *,
    goal: str | None = None,
    players: int | None = None,
    games: GameCount = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
) -> Tuning:
    """Find the best values of a strategy's parameters, and test them on fresh deals."""
    return call_study("tune", locals(), Tuning)


def experiment(
    file: Place,
    *,
    games: GameCount = None,
    matches: GameCount = None,
    precision: float | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
) -> Result:
    """Run the study in a TOML file. What is given here takes the place of the file's own."""
    given, options = split_arguments(locals())
    path = user_path(given.pop("file"))
    return answer_request(lambda origin: read_study(path, given, origin), options)
