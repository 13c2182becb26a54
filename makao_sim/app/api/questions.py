"""Each command that asks a question, as a function.

Its arguments go by position, and its options as keywords of the same name.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from makao_sim.app.api.request import (
    Changes,
    Place,
    Request,
    Sizes,
    Strategies,
    as_typed,
    several,
    sizes,
)
from makao_sim.app.api.results import Result, Training, Tuning, user_path
from makao_sim.game.rules.reading import RulesSource
from makao_sim.play.execution.budget import Games
from makao_sim.players.contract import Named
from makao_sim.tasks.hold.task import HoldTask, new_question
from makao_sim.tasks.studies.files import read_study
from makao_sim.tasks.sweep.task import new_sweep
from makao_sim.tasks.tournament import TournamentTask
from makao_sim.tasks.training import ExploitTask, TrainTask
from makao_sim.tasks.tuning.task import TuneTask


def _one_list(strategies: tuple[Strategies, ...]) -> list[Named]:
    """Whether they were given one by one, or in a list."""
    return [each for given in strategies for each in several(given)]


def hold(
    strategy: Named | None = None,
    *,
    opponents: Strategies = (),
    players: Sizes = (),
    games: Games = None,
    precision: float | None = None,
    thorough: bool = False,
    full: bool = False,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
) -> Result:
    """Is holding cards back worth it? The answer, a plan, and which habits pay for `strategy`.

    All of it is played, as with `--json`. With `full`, a notebook shows every plan and plot.
    """
    request = Request(hold, locals())
    table, budget = (strategy, several(opponents), sizes(players)), (games, precision, thorough)
    return request.answer(
        HoldTask(new_question(*table, *budget, request.seed, request.rules())), Result
    )


def sweep(
    *strategies: Strategies,
    over: str | Iterable[str] | Mapping[str, Any] = (),
    ask: str | None = None,
    opponents: Strategies = (),
    players: Sizes = (),
    games: Games = None,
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
    """Ask one question under each preset, or each value of a setting or parameter.

    `over` is as `--over` takes it, or gives the values by name: {"hand_size": [3, 5, 7]}.
    """
    request = Request(sweep, locals())
    if isinstance(over, Mapping):
        over = [f"{name}={as_typed(values)}" for name, values in over.items()]
    over = request.given["over"] = [*map(str, several(over))]
    source, changes = request.typed_rules()
    task = new_sweep(
        _one_list(strategies),
        over,
        ask,
        source,
        changes,
        request.options.rules_format,
        request.feedback.note,
        opponents=several(opponents),
        players=sizes(players),
        games=games,
        precision=precision,
        seed=request.seed,
    )
    return request.answer(task, Result)


def tournament(
    *strategies: Strategies,
    players: int = 2,
    games: Games = None,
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
    """Play every strategy against every other: ratings, a head-to-head table, and any cycles."""
    request = Request(tournament, locals())
    field, budget = _one_list(strategies), (games, precision)
    return request.answer(
        TournamentTask(field, players, *budget, request.seed, request.rules()), Result
    )


def experiment(
    file: Place,
    *,
    games: Games = None,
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
    request = Request(experiment, locals())
    chosen = request.seed, *request.typed_rules(), request.options.rules_format
    return request.answer(read_study(user_path(file), games, precision, *chosen), Result)


def tune(
    strategy: Named,
    ranges: Mapping[str, Any],
    opponents: Strategies = (),
    *,
    players: int | None = None,
    games: Games = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
    scheduler: Any = None,
) -> Tuning:
    """Find which values of its parameters win most, and test the winner on fresh deals.

    `ranges` is as in {"near": [1, 2, 3]}. `opponents` take the other seats, as in `compare`.
    """
    request = Request(tune, locals())
    task = TuneTask(
        strategy, ranges, several(opponents), players, games, request.seed, request.rules()
    )
    request.given["ranges"] = task.ranges
    tuning = request.answer(task, Tuning)
    tuning._strategy = task.start.using(tuning.best).named
    return tuning


def train(
    *,
    players: int | None = None,
    games: Games = None,
    no_pass: bool = False,
    from_: Named | None = None,
    against: Strategies = (),
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
) -> Training:
    """Train a player like master. It is the result's `player`, and is written only with `out` or
    `save`. `from_` is the option `--from`."""
    request = Request(train, locals())
    practice = players, games, not no_pass, request.seed, request.rules()
    return request.answer(TrainTask(*practice, from_, several(against)), Training)


def exploit(
    strategy: Named,
    *,
    players: int = 2,
    games: Games = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
    resume: bool = False,
) -> Training:
    """Train a challenger against a strategy, and measure its gain. It is the result's `player`."""
    request = Request(exploit, locals())
    return request.answer(
        ExploitTask(strategy, players, games, request.seed, request.rules()), Training
    )
