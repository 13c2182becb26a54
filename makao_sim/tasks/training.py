"""Training a player by self-play, and training a challenger against one strategy."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import msgspec

from makao_sim.common.errors import InputError
from makao_sim.common.seeds import derived_seed, resolve_seed
from makao_sim.common.words import counted, listed
from makao_sim.game.rules.reading import RulesSource, find_rules
from makao_sim.game.rules.ruleset import Rules, check_player_count, most_players
from makao_sim.game.rules.settings import DEFAULT_PRESET
from makao_sim.play.execution.budget import Budget, Games, new_budget
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import LineUp, command_line, new_line_up
from makao_sim.play.measurements.styles import FIRST_PLAYER, THE_OTHERS, Styles, wins_of_the_first
from makao_sim.play.stats.estimates import Estimate, rate
from makao_sim.play.stats.moments import Moments
from makao_sim.play.stats.verdicts import excludes_zero
from makao_sim.play.training.trainer import PracticeTable, Training, seated_first
from makao_sim.players.contract import Named
from makao_sim.players.learned.files import PLAYER_FORMAT, About, TrainedPlayer
from makao_sim.players.learned.players import EXPERT, MASTER, LearnedStrategy
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.tasks.result import NOT_EMPTY, Count, Positive, Result
from makao_sim.tasks.styles import Style, how_it_differs, style_of
from makao_sim.tasks.task import R, Task
from makao_sim.version import __version__

DEFAULT_PRACTICE_GAMES = 100_000
CROWD_SIZES = (3, 4, 5, 4, 3, 4, 6, 4, 3, 8)  # Mostly the tables that people sit at.
CROWD_TEST_SIZE = 4
YARDSTICK = "random"
# Against itself alone it seldom finds hoarding, which first pays against the unwary.
USUAL_OPPONENTS, SELF_PLAY_TABLES = (YARDSTICK, EXPERT.name), 4
WITHOUT_PASSING = 0.5  # of the learning seats, so that a player and its twin practise as much
FEWEST_FINAL_GAMES, MOST_FINAL_GAMES = 1000, 200_000


PLAYER_FILE = "player.npz"
FINAL_KEY = "final"


class CurvePoint(msgspec.Struct):
    games: Count  # of practice so far
    win_rate: Estimate


class LearningCurve(msgspec.Struct):
    players: Positive
    opponent: str
    points: Annotated[list[CurvePoint], NOT_EMPTY]


class TrainResult(Result, kw_only=True, tag="train"):
    games: Positive
    may_pass: bool
    player_file: str
    player_sha256: str
    curves: Annotated[list[LearningCurve], NOT_EMPTY]


class ExploitResult(Result, kw_only=True, tag="exploit"):
    strategy: str
    players: Positive
    games: Positive
    test_games: Positive
    win_rate: Estimate
    gain: Estimate
    player_file: str
    curve: LearningCurve
    # The first release stored none of these.
    began_as: str = EXPERT.name
    how: list[str] = msgspec.field(default_factory=list)
    challenger_style: Style | None = None
    strategy_style: Style | None = None


def _network_name(players: int) -> str:
    return "duel" if players == 2 else "crowd"


def _about(command: str, may_pass: bool, rules: Rules) -> About:
    return About(
        PLAYER_FORMAT, version=__version__, trained_by=command, may_pass=may_pass, rules=rules
    )


def _player_of(entry: Entry, rules: Rules) -> TrainedPlayer:
    if not isinstance(entry.base, LearnedStrategy) or entry.modifiers:
        raise InputError(
            f"Training cannot start from {entry.name}. Name master, expert or a {PLAYER_FILE}, "
            "without modifiers."
        )
    return entry.base.player_for(rules)


class _TrainingTask(Task[R]):
    def __init__(
        self, trainings: Sequence[Training], entries: Sequence[Entry], start: TrainedPlayer | None
    ) -> None:
        """A network of `start` that is not trained is kept as it is."""
        self._kept = start.networks if start else {}
        self._about = about = trainings[0].about
        super().__init__(about.trained_by, entries, about.rules, trainings[0].evaluated_at.seed)
        self._trainings = {_network_name(each.evaluated_at.players): each for each in trainings}
        self._parts = {
            name: Part(f"training/{name}", each, each.budget)
            for name, each in self._trainings.items()
        }
        self._games = sum(each.games for each in trainings)

    def plan(self, tallies: Tallies) -> list[Part[Any]]:
        return [*self._parts.values()]

    def _player(self, tallies: Tallies) -> TrainedPlayer:
        networks = {name: tallies[part].weights for name, part in self._parts.items()}
        return TrainedPlayer(self._about, self._kept | networks)

    def _curves(self, tallies: Tallies) -> Iterator[LearningCurve]:
        for name, part in self._parts.items():
            table, found = self._trainings[name].evaluated_at, tallies[part].evaluations
            points = [CurvePoint(e.games_practised, e.win_rate(table.players)) for e in found]
            yield LearningCurve(table.players, table.entries[-1].name, points)

    def files(self, tallies: Tallies) -> dict[str, bytes]:
        return {PLAYER_FILE: self._player(tallies).to_bytes()}


class TrainTask(_TrainingTask[TrainResult]):
    """`games` is for the two-player network, or for the one size named. Larger tables get half."""

    result_type = TrainResult

    def __init__(
        self,
        players: int | None = None,
        games: Games = None,
        may_pass: bool = True,
        seed: int | None = None,
        rules: RulesSource = DEFAULT_PRESET,
        start: Named | None = None,
        against: Sequence[Named] = (),
    ) -> None:
        count, rules = new_budget(games, None, DEFAULT_PRACTICE_GAMES).games, find_rules(rules)
        seed, most = resolve_seed(seed), most_players(rules)
        learner, *opponents = parse_entries([EXPERT.name, *USUAL_OPPONENTS, *against])
        itself = PracticeTable(LineUp((learner,) * most, rules, seed), most)
        tables = [itself] * SELF_PLAY_TABLES + [
            PracticeTable(LineUp((learner, *[each] * (most - 1)), rules, seed), 1)
            for each in opponents
        ]
        named = opponents[len(USUAL_OPPONENTS) :]
        starts = parse_entries([start] if start else [])
        first = _player_of(starts[0], rules) if starts else None
        networks: list[tuple[tuple[int, ...], int, int]] = [((2,), 2, count)]
        if crowds := tuple(size for size in CROWD_SIZES if size <= most):
            networks.append((crowds, min(CROWD_TEST_SIZE, most), max(count // 2, 1)))
        options = ["--no-pass"] * (not may_pass) + ["--games", str(count)]
        if players is not None:
            check_player_count(players, rules)
            networks = [((players,), players, count)]
            options = ["--players", str(players), *options]
        options += [word for each in starts for word in ("--from", each.name)]
        options += [word for each in named for word in ("--against", each.name)]
        about = _about(command_line("train", (), options, rules, seed), may_pass, rules)
        trainings = [
            Training(
                tuple(tables),
                sizes,
                own_games,
                WITHOUT_PASSING if may_pass else 1,
                new_line_up([YARDSTICK], test_size, seed, rules),
                about,
                first.network(_network_name(test_size)) if first else None,
            )
            for sizes, test_size, own_games in networks
        ]
        self._named = named
        super().__init__(trainings, [*starts, *named], first)

    def _warnings(self, entries: Sequence[Entry], rules: Rules) -> list[str]:
        """The player that it starts from is about to learn these rules."""
        return super()._warnings(self._named, rules)

    def summarise(self, tallies: Tallies) -> TrainResult:
        curves = [*self._curves(tallies)]
        scores = [
            f"{curve.points[-1].win_rate.value:.1%} against "
            f"{counted(curve.players - 1, f'{curve.opponent} player')}"
            for curve in curves
        ]
        return TrainResult(
            **self.header,
            finding=f"After {counted(self._games, 'game')} of practice it wins {listed(scores)}.",
            games=self._games,
            may_pass=self._about.may_pass,
            player_file=PLAYER_FILE,
            player_sha256=self._player(tallies).sha256,
            curves=curves,
        )


def _what_the_challenger_shows(name: str, wins: Estimate, gain: Estimate) -> str:
    challenger = f"A challenger that began as master and practised against {name}"
    score = f"{challenger} wins {wins.value:.1%} of fresh games"
    if gain.value > 0 and excludes_zero(gain):
        return (
            f"{score}, {100 * gain.value:.1f} points above an even share. That is a lower bound: "
            "a better challenger may gain more."
        )
    return f"{score}, which shows no gain. That is a lower bound: a better challenger may find one."


class ExploitTask(_TrainingTask[ExploitResult]):
    """The challenger starts as `master`, and takes one seat at a table of the strategy."""

    result_type = ExploitResult

    def __init__(
        self,
        name: Named,
        players: int = 2,
        games: Games = None,
        seed: int | None = None,
        rules: RulesSource = DEFAULT_PRESET,
    ) -> None:
        count = new_budget(games, None, DEFAULT_PRACTICE_GAMES).games
        self._table = table = new_line_up([EXPERT.name, name], players, seed, rules)
        start = MASTER.player_for(table.rules).network(_network_name(players))
        target, options = table.entries[-1], ["--players", str(players), "--games", str(count)]
        command = command_line("exploit", [target.name], options, table.rules, table.seed)
        about = _about(command, True, table.rules)
        training = Training((PracticeTable(table, 1),), (players,), count, 0, table, about, start)
        super().__init__([training], [target], None)

    def _final(self, tallies: Tallies) -> Part[Moments]:
        fresh = dataclasses.replace(self._table, seed=derived_seed(self._table.seed, 0))
        budget = Budget(min(max(self._games // 5, FEWEST_FINAL_GAMES), MOST_FINAL_GAMES))
        line_up = seated_first("the challenger", self._player(tallies), fresh)
        return Part(FINAL_KEY, Styles(line_up), budget)

    def plan(self, tallies: Tallies) -> list[Part[Any]]:
        [training] = super().plan(tallies)
        return [training, self._final(tallies)] if training in tallies else [training]

    def summarise(self, tallies: Tallies) -> ExploitResult:
        players, name = self._table.players, self._table.entries[-1].name
        tally = tallies[self._final(tallies)]
        wins, limit = rate(wins_of_the_first(tally, players)), self._table.rules.turn_limit
        own, theirs = (style_of(tally, side, limit) for side in (FIRST_PLAYER, THE_OTHERS))
        gain = wins.rescaled(-1 / players, 1)
        return ExploitResult(
            **self.header,
            finding=_what_the_challenger_shows(name, wins, gain),
            strategy=name,
            players=players,
            games=self._games,
            test_games=tally.deals * players,
            win_rate=wins,
            gain=gain,
            player_file=PLAYER_FILE,
            curve=next(self._curves(tallies)),
            began_as=MASTER.name,
            how=how_it_differs(own, theirs, name),
            challenger_style=own,
            strategy_style=theirs,
        )
