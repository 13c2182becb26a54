"""This study trains a player like master, or adapts one to other rules."""

from typing import Annotated, NamedTuple

from makao_sim.agents.networks.files import TrainedPlayer
from makao_sim.agents.networks.master import choose_freely
from makao_sim.agents.networks.players import EXPERT, LearnedStrategy
from makao_sim.agents.specs import StrategySpec, parse_strategies
from makao_sim.common.errors import InputError
from makao_sim.common.words import counted, listed
from makao_sim.engine.rules.ruleset import most_players
from makao_sim.report.document import Document, basis
from makao_sim.report.result import NOT_EMPTY, Positive, StudyResult
from makao_sim.sim.execution.simulation import Simulation
from makao_sim.sim.lineup import LineUp, new_line_up
from makao_sim.sim.training.starts import MOST_USUAL
from makao_sim.sim.training.trainer import PracticeTable, TrainingRun
from makao_sim.studies.base.options import option
from makao_sim.studies.base.spec import StudySpec
from makao_sim.studies.base.study import Study
from makao_sim.studies.base.training import (
    CURVE_PLOTS,
    DEFAULT_PRACTICE_GAMES,
    PLAYER_FILE,
    LearningCurve,
    curve_data,
    learning_section,
    network_name,
    new_about,
    practise,
)
from makao_sim.studies.base.values import FLAG, SIZE, STRATEGIES, STRATEGY, games_option

CROWD_SIZES = (3, 4, 5, 4, 3, 4, 6, 4, 3, 8)  # Mostly the tables that people sit at.
CROWD_TEST_SIZE = 4
YARDSTICK = "random"
# Against itself alone it seldom finds hoarding, which first pays against the unwary.
USUAL_OPPONENTS, SELF_PLAY_TABLES = (YARDSTICK, YARDSTICK, EXPERT.name, "tidy"), 6
WITHOUT_PASSING = 0.4  # This share of the learning seats may not pass, so its twin practises too.


# The result


class TrainResult(StudyResult, frozen=True, kw_only=True):
    """The result of `train` says how a player learned."""

    games: Positive  # The games of practice, of all its networks together.
    may_pass: bool  # Whether it may pass while it could lay.
    player_file: str  # The file that holds the player.
    player_sha256: str  # The hash of that file.
    curves: Annotated[list[LearningCurve], NOT_EMPTY]  # One for each network that was trained.


# The spec


class _NetworkPlan(NamedTuple):
    """A plan says at which sizes of table one network practises and is tested, and for how long."""

    sizes: tuple[int, ...]  # A size that is repeated gets more of the practice.
    test_size: int
    games: int


class Train(StudySpec):
    """Train a player against itself, expert and random, and draw its learning curves.

    The command writes it to player.npz in the --out folder, or else in ./trained. Any command takes
    that file as a strategy. In Python it is the result's `player`. With --from it adapts a player
    to rules of your own.

      makao-sim train --from master --rules ours.toml --out out/ours
    """

    kind = "train"

    players: int | None = option(SIZE, "Train for this table size alone.")
    no_pass: bool = option(FLAG, "Never let it pass while it could lay.")
    any_rules: bool = option(FLAG, "Play most of the practice under other rules, drawn at random.")
    from_: StrategySpec | None = option(
        STRATEGY, "Go on from master, or any trained player.", flag="from"
    )
    against: list[StrategySpec] = option(STRATEGIES, "Also practise against this. May be repeated.")
    games: int = games_option(
        "Of practice for two players. Larger tables get half.", DEFAULT_PRACTICE_GAMES
    )

    without, usual_folder = ("precision", "scheduler"), "trained"

    def settle(self) -> None:
        super().settle()
        if len(self.against) >= MOST_USUAL:
            raise InputError(f"--against takes at most {MOST_USUAL - 1} strategies.")
        self._starting_player()

    def _starting_player(self) -> TrainedPlayer | None:
        """Load the trained player that `--from` names, if any, and refuse any other strategy."""
        if not (strategy := self.from_):
            return None
        if not isinstance(strategy.base, LearnedStrategy) or strategy.modifiers:
            raise InputError(
                f"Training cannot start from {strategy.name}. Name master, expert or a "
                f"{PLAYER_FILE}, without modifiers."
            )
        return strategy.base.player()

    @property
    def playing(self) -> list[StrategySpec]:
        """List the opponents, less any hoarder that `--any-rules` meets under its own rules."""
        return [e for e in self.against if not (self.any_rules and e.base.choose is choose_freely)]

    def _practice_tables(self) -> tuple[PracticeTable, ...]:
        """Return the mix of practice: tables of self-play, and one against each opponent."""
        learner, *usual = parse_strategies([EXPERT.name, *USUAL_OPPONENTS])
        most = most_players(self.rules)

        def table(opponent: StrategySpec, learners: int) -> PracticeTable:
            seats = (learner, *[opponent] * (most - 1))
            return PracticeTable(LineUp(seats, self.rules, self.seed), learners)

        against_others = (table(each, 1) for each in (*usual, *self.against))
        return (*[table(learner, most)] * SELF_PLAY_TABLES, *against_others)

    def _network_plans(self) -> list[_NetworkPlan]:
        """Plan the networks: one for `--players`, or else one for duels and one for crowds."""
        if players := self.players:
            mix = tuple(players if size == CROWD_TEST_SIZE else size for size in CROWD_SIZES)
            sizes = mix if self.any_rules and players > 2 else (players,)
            return [_NetworkPlan(sizes, players, self.games)]
        most, duel = most_players(self.rules), _NetworkPlan((2,), 2, self.games)
        crowds = tuple(size for size in CROWD_SIZES if size <= most)
        crowd = _NetworkPlan(crowds, min(CROWD_TEST_SIZE, most), max(self.games // 2, 1))
        return [duel, crowd] if crowds else [duel]

    def answer(self) -> Simulation[TrainResult]:
        start, networks = self._starting_player(), self._network_plans()
        trainings = [
            TrainingRun(
                self._practice_tables(),
                sizes,
                games,
                1 if self.no_pass else WITHOUT_PASSING,
                new_line_up([YARDSTICK], test_size, self.seed, self.rules),
                new_about(self, start, not self.no_pass, bool(self.any_rules)),
                start.networks.get(network_name(test_size)) if start else None,
            )
            for sizes, test_size, games in networks
        ]
        player, curves = yield from practise(trainings, start)
        return TrainResult(
            games=sum(network.games for network in networks),
            may_pass=not self.no_pass,
            player_file=PLAYER_FILE,
            player_sha256=player.sha256,
            curves=curves,
            files={PLAYER_FILE: player.to_bytes()},
        )


# The view


def _finding(result: TrainResult, spec: Train) -> list[str]:
    """Say what each network won in its last test."""
    scores = [
        f"{curve.points[-1].win_rate.value:.1%} against "
        f"{counted(curve.players - 1, f'{curve.opponent} player')}"
        for curve in result.curves
    ]
    return [f"After {counted(result.games, 'game')} of practice it wins {listed(scores)}."]


def _document(result: TrainResult) -> Document:
    passing = "" if result.may_pass else " without passing"
    return Document(
        "How well did it learn?",
        basis(result, f"{counted(result.games, 'game')} of practice{passing}"),
        [learning_section(curve) for curve in result.curves],
        {"learning": curve_data(result.curves)},
    )


STUDY = Study(Train, TrainResult, _finding, _document, CURVE_PLOTS, ("learning",), (PLAYER_FILE,))
