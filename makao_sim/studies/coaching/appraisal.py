"""This module tries out the turns of one position by rollouts.

A world is one determinization: a deal of the hidden cards that fits what the player has seen. All
the turns are played on in the same worlds, so they are compared on common random numbers.
"""

import dataclasses
import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec

from makao_sim.agents.specs import StrategySpec
from makao_sim.common.errors import InputError
from makao_sim.common.files import read_text
from makao_sim.engine.cards import CardSet
from makao_sim.engine.determinization import HandModel
from makao_sim.engine.moves import NAMED_MOVES, NamedMove
from makao_sim.engine.notes import Notes, blaming, read_notes
from makao_sim.engine.rules.reading import changed
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.rules.settings import MIN_PLAYERS
from makao_sim.engine.state import State
from makao_sim.sim.candidates import CandidateTurn, candidate_turns, turn_of
from makao_sim.sim.execution.budget import Budget
from makao_sim.sim.execution.simulation import Simulation, played
from makao_sim.sim.execution.tasks import Task
from makao_sim.sim.game_loop import WHOLE
from makao_sim.sim.hand_fitting import hand_models
from makao_sim.sim.lineup import LineUp
from makao_sim.sim.measurements import rollouts
from makao_sim.sim.measurements.rollouts import (
    CAME_LAST,
    CAREFUL_PERSON,
    EFFORT,
    MATCH_WON,
    NEXT_OUT,
    POINTS_LEFT,
    SURE,
    Rollouts,
    effort_for,
    rounds_before_estimating,
    usual_turn,
)
from makao_sim.sim.stats.estimates import Estimate, Sample, difference, mean, rate
from makao_sim.sim.stats.moments import Coefficients, Moments, contrast
from makao_sim.studies.base.goals import (
    MATCH,
    NOT_LAST,
    POINTS,
    WIN,
    Goal,
    GoalName,
    goal_option,
    goals_at,
)
from makao_sim.studies.base.options import Reading, option
from makao_sim.studies.base.spec import StudySpec
from makao_sim.studies.base.values import NUMBER, STRATEGY

MAX_WORLDS = 1_000_000
SHORTLIST = 12
# By default the turns share this many games, for a position of ten cards. Larger ones play slower.
GAMES_FOR_TEN_CARDS = 10_000
ESTIMATES_WORTH = 2  # An estimate varies less than a win or a loss, so fewer games will do.
FEWEST_WORLDS, MOST_WORLDS = 100, 3000
MORE_FOR_A_MATCH = 10  # One turn moves a match less than a deal, so it takes more worlds to tell.
# Where a pilot shows that those would take more effort than this, there are only as many as fit.
MOST_EFFORT = 50_000_000
PILOT_GAMES, PILOT_SHARE = 256, 1 / 5  # It ends after so many games, or this share of the effort.
FEWEST_SLOW_WORLDS = 10
# Too few worlds tell no turn from another, so fewer turns are tried before there are fewer worlds.
TELLING_WORLDS, FEWEST_TURNS = 60, 3
# A turn that is chosen in some worlds has had luck there, so each later use of it gets fresh ones.
Stage = Literal["ranking", "pilot", "second-look", "warning", "puzzle"]
STAGES: tuple[Stage, ...] = get_args(Stage)
_WORLDS_FOR_A_STAGE = 1 << 32
CERTAIN, NEVER = Estimate(1.0, 1.0, 1.0), Estimate(0.0, 0.0, 0.0)
# For each goal, this gives its group among the moments, and the count that stands for 1.
_MEASURES = {
    WIN: (NEXT_OUT, SURE),
    NOT_LAST: (CAME_LAST, WHOLE),
    POINTS: (POINTS_LEFT, 1),
    MATCH: (MATCH_WON, WHOLE),
}
FOR_THE_SCORE = POINTS, MATCH  # For these goals a deal is settled when its first player is out.


def _read_worlds(given: Any, reading: Reading) -> int:
    """Read the option `worlds`, and refuse a number that is out of range."""
    if not 1 <= (worlds := int(NUMBER.read(given, reading))) <= MAX_WORLDS:
        raise InputError(f"The number of worlds must be from 1 to {MAX_WORLDS:,}, not {worlds}.")
    return worlds


def names_of_the_others(line_ups: Iterable[LineUp]) -> list[str]:
    """Return the strategies of all but the first player, each once."""
    return [*{strategy.name: None for each in line_ups for strategy in each.strategies[1:]}]


def notes_in(path: Path, reading: Reading) -> Notes:
    """Read a file of notes, under the rules of `--rules` or else its own, with any `--set`."""
    values = reading.values
    with blaming(path):
        notes = read_notes(read_text(path), values["rules"] if values["named_rules"] else None)
    return dataclasses.replace(notes, rules=changed(notes.rules, values["set"].items()))


class PlayingOn(StudySpec):
    """This base has the options that say who plays a position on, and how often."""

    strategy: StrategySpec = option(STRATEGY, "How you play after the turn.", CAREFUL_PERSON)
    opponents: StrategySpec | None = option(STRATEGY, "How the others play. By default as you do.")
    goal: Goal = goal_option()
    worlds: int | None = option(
        dataclasses.replace(NUMBER, read=_read_worlds),
        "Deals of the hidden cards. More narrow the ranges.",
    )

    def rule_arguments(self) -> dict[str, Any]:
        """Name even the default rules if they were asked for, since notes may name others."""
        return super().rule_arguments() | ({"rules": self.rules.preset} if self.named_rules else {})

    @classmethod
    def options(cls) -> list[Any]:
        """Return the options, with those that give the position or the game first."""
        shared = ("strategy", "opponents", "goal", "worlds", "seed", "rules", "set")
        return sorted(super().options(), key=lambda each: each.name in shared)


class Outlook(msgspec.Struct, frozen=True, kw_only=True):
    """An outlook holds the shares of a turn's rollouts in which each thing happened."""

    next_out: float  # The player is the next out.
    out_next_turn: float  # The player is out by the end of their next turn.
    beaten_to_it: float  # Someone else goes out before the player's next turn.
    next_is_held_up: float  # The next player lays nothing in between.
    can_lay_next_turn: float  # The player can lay in their next turn.
    came_last: float | None = None  # Measured only under its own goal.
    points_left: float | None = None  # Measured only under its own goal.
    match_won: float | None = None  # Measured only under its own goal.
    match_cut_off: float | None = None  # The match did not end, and went by the scores so far.


class Cost(msgspec.Struct, frozen=True):
    """A cost is what the best turn for the goal gives up of another goal."""

    goal: GoalName
    instead_of: str  # The turn that the best is set against.
    loss: Estimate


def outlook(moments: Moments, column: int, goal: Goal) -> Outlook:
    """Return the outlook of the turn in this column of the moments."""
    shares = moments.sums[:, column] / moments.deals
    return Outlook(
        next_out=shares[NEXT_OUT] / SURE,
        out_next_turn=shares[rollouts.OUT_NEXT_TURN],
        beaten_to_it=shares[rollouts.BEATEN_TO_IT],
        next_is_held_up=shares[rollouts.NEXT_IS_HELD_UP],
        can_lay_next_turn=shares[rollouts.CAN_LAY_NEXT_TURN],
        came_last=shares[CAME_LAST] / WHOLE if goal == NOT_LAST else None,
        points_left=shares[POINTS_LEFT] if goal == POINTS else None,
        match_won=shares[MATCH_WON] / WHOLE if goal == MATCH else None,
        match_cut_off=shares[rollouts.MATCH_CUT_OFF] if goal == MATCH else None,
    )


def unit_of_loss(goal: Goal, rules: Rules) -> int:
    """Return what stands for one whole win under a goal: for points, the dearest card."""
    return rules.dearest_card if goal == POINTS else 1


def best_place_open(view: State) -> int:
    """Return the best place that nobody has taken yet, counted from 1."""
    return int(view.table.players - view.table.players_left + 1)


def is_surely_best(turn: CandidateTurn, goal: Goal, rules: Rules) -> bool:
    """Say whether a turn goes out, and that is all that the goal can ask.

    Where points count, another last card may be worth more, and so may waiting.
    """
    if not (turn.last_card and goal in FOR_THE_SCORE):
        return turn.goes_out
    return goal == POINTS and turn.last_card.points == rules.least_points


def as_candidate(view: State, moves: Sequence[NamedMove]) -> CandidateTurn:
    """Turn legal moves into a turn that rollouts can play."""
    return turn_of(view, [*map(str, moves)])


def moves_of(turn: CandidateTurn) -> list[NamedMove]:
    """Return the moves of a turn as values, in place of the kernels' numbers."""
    return [NAMED_MOVES[move] for move in turn.moves]


def _shortlist(
    turns: list[CandidateTurn], usual: CandidateTurn | None, stand_ins: CardSet
) -> list[CandidateTurn]:
    """Choose the turns that are worth rollouts, from all of them in master's order.

    They are its favourites, its best way to draw or take and to stop early, any call, and the
    `usual` turn of whoever plays on. A Joker that stands in can be spent in so many ways that those
    would fill the list, so the turns that spend none get every second place.
    """
    if usual:
        usual = next((turn for turn in turns if turn.outcome == usual.outcome), usual)
        turns = [*dict.fromkeys([*turns, usual])]
    passes = {turn.moves[-1]: turn for turn in reversed(turns) if turn.passes or turn.calls_a_bluff}
    always = {*passes.values(), usual} - {None}
    places = {True: itertools.count(), False: itertools.count()}
    others = sorted(
        (turn for turn in turns if turn not in always),
        key=lambda turn: next(places[any(stand_ins >> move & 1 for move in turn.moves)]),
    )[: SHORTLIST - len(always)]
    return [turn for turn in turns if turn in always or turn in others]


@dataclass
class Appraisal:
    """An appraisal plays a `view` on from each turn, with the strategies of `line_up`.

    A turn that was `made` comes first among them. Without a number of `worlds`, the position gets
    this `share` of the usual number, and of the usual effort unless `most_effort` is given. The
    `models` are the line-up's, if they are at hand.
    Once somebody is out the score is settled, and the next place is played for instead.
    """

    view: State
    line_up: LineUp
    worlds: int | None = None
    made: CandidateTurn | None = None
    key: str = ""
    share: float = 1
    goal: Goal = WIN
    models: list[HandModel] | None = None
    most_effort: float | None = None  # for each stage
    weighs_other_goals: bool = True

    def __post_init__(self) -> None:
        if self.goal in FOR_THE_SCORE and best_place_open(self.view) > 1:
            self.goal = WIN

    def is_surely_best(self, turn: CandidateTurn, goal: Goal | None = None) -> bool:
        """Say whether no turn can beat this one, for the appraisal's goal or another."""
        return is_surely_best(turn, goal or self.goal, self.line_up.rules)

    @functools.cached_property
    def all_turns(self) -> list[CandidateTurn]:
        """List the turns that are open, in the order that master likes them."""
        return candidate_turns(self.view)

    @functools.cached_property
    def usual(self) -> CandidateTurn | None:
        """Return the turn that the player's own strategy would make, unless that is a cheat."""
        return usual_turn(self.line_up, self.view)

    @functools.cached_property
    def turns(self) -> list[CandidateTurn]:
        """List the turns that get rollouts: any that was made, and then the shortlist."""
        stand_ins = int(self.view.table.rules.stand_ins)
        turns, made = _shortlist(self.all_turns, self.usual, stand_ins), self.made
        return [made, *(turn for turn in turns if turn.outcome != made.outcome)] if made else turns

    @property
    def _to_the_end(self) -> bool:
        """Say whether rollouts go on until every place is taken.

        They do so even for the goal of winning, where a turn's price in last places is to be told.
        """
        return self.goal != WIN or (
            self.weighs_other_goals
            and self.view.table.players_left == self.view.table.players > MIN_PLAYERS
            and not rounds_before_estimating(self.line_up, to_the_end=False)
        )

    @property
    def other_goals(self) -> list[Goal]:
        """List the other goals that the rollouts also measure. There are none once somebody is
        out."""
        rules, table = self.line_up.rules, self.view.table
        is_cut_short = rounds_before_estimating(self.line_up, self._to_the_end)
        if best_place_open(self.view) > 1 or is_cut_short or not self.weighs_other_goals:
            return []
        others = goals_at(self.goal, rules, int(table.players))[1:]
        # The deals of a match end with the first player out, so nobody comes last in one.
        return [goal for goal in others if (self.goal, goal) != (MATCH, NOT_LAST)]

    def _total(self, moments: Moments, weights: Coefficients, goal: Goal) -> Sample:
        """Return the sample of a weighted sum of the turns' columns, in the goal's measure."""
        group, unit = _MEASURES[goal]
        sample = contrast(moments, group, weights, 1, unit)
        return sample.swinging_by(unit_of_loss(goal, self.line_up.rules))

    def figure(self, moments: Moments, column: int, goal: Goal) -> Estimate:
        """Estimate a turn's chance, or its mean points, under a goal."""
        sample = self._total(moments, {column: 1}, goal)
        rules = self.line_up.rules
        return (
            mean(sample, rules.most_points, rules.least_points) if goal == POINTS else rate(sample)
        )

    def gain(self, moments: Moments, column: int, over: int, goal: Goal) -> Estimate:
        """Estimate how much better for the goal the turn in `column` is than the one in `over`."""
        sample = self._total(moments, {column: goal.sign, over: -goal.sign}, goal)
        return difference(sample, self.line_up.rules.most_points if goal == POINTS else 1)

    def _rollouts(self, stage: Stage, turns: list[CandidateTurn]) -> Rollouts:
        """Return the measurement of these turns, in worlds that no other stage uses."""
        if self.models is None:
            self.models = hand_models(self.line_up)
        first = STAGES.index(stage) * _WORLDS_FOR_A_STAGE
        gives_the_figures = stage == ("second-look" if self.made else "ranking")
        is_reported = gives_the_figures and not self.is_surely_best(turns[0])
        whole_match = self.goal == MATCH
        to_the_end = self._to_the_end and not whole_match
        return Rollouts(
            self.line_up, self.view, self.models, turns, first, to_the_end, is_reported, whole_match
        )

    def roll_out(
        self, stage: Stage, turns: list[CandidateTurn], worlds: int
    ) -> Simulation[Moments]:
        """Play the turns on in so many worlds, with a column for each turn."""
        task = Task(self.key + stage, self._rollouts(stage, turns), Budget(worlds))
        [moments] = yield from played([task])
        return moments

    def wanted_worlds(self, turns: int) -> int:
        """Return the number of worlds for so many turns, unless their games prove to be slow."""
        games = GAMES_FOR_TEN_CARDS * 10 // max(int(sum(self.view.table.hand_size)), 10)
        games //= ESTIMATES_WORTH if rounds_before_estimating(self.line_up, self._to_the_end) else 1
        usual = min(max(games // (turns + 1), FEWEST_WORLDS), MOST_WORLDS)
        return self.worlds or max(int(self.share * usual), FEWEST_SLOW_WORLDS)

    def affordable_games(self, turns: list[CandidateTurn]) -> int:
        """Return how many games of these turns fit in the effort, as a pilot shows.

        One game comes first, and only its turn is piloted if a world of them all would be too slow.
        """
        most = self.most_effort or effort_for(self.line_up, self.share * MOST_EFFORT)
        play = self._rollouts("pilot", [min(turns, key=lambda turn: turn.goes_out)]).prepare()
        games, effort, worlds, width = 1, 1 + int(play(0, 1).sums[EFFORT].sum()), 1, 1
        if effort * len(turns) < PILOT_SHARE * most:
            play, width = self._rollouts("pilot", turns).prepare(), len(turns)
        while (left := min(PILOT_GAMES, int(games * PILOT_SHARE * most / effort)) - games) >= width:
            more = min(left // width, 4 * worlds - 3)
            effort += int(play(worlds, more).sums[EFFORT].sum())
            games, worlds = games + more * width, worlds + more
        return int(games * most / effort)

    def games_wanted(self, turns: int) -> int:
        """Return the games that so many turns get in all, unless those prove to be slow."""
        return turns * self.wanted_worlds(turns) * (MORE_FOR_A_MATCH if self.goal == MATCH else 1)

    def _worlds_within(self, games: int, turns: int) -> int:
        """Return the worlds for so many turns, where at most so many games are affordable."""
        fewest = math.ceil(FEWEST_SLOW_WORLDS * min(self.share, 1))
        return max(min(games, self.games_wanted(turns)) // turns, fewest)

    def within_budget(self, stage: Stage, turns: list[CandidateTurn]) -> Simulation[Moments]:
        """Try the turns in the wanted number of worlds, or in as many as the effort allows."""
        worlds = self.worlds or self._worlds_within(self.affordable_games(turns), len(turns))
        return self.roll_out(stage, turns, worlds)

    @functools.cached_property
    def games_for_the_ranking(self) -> int:
        """Return the affordable games. Where they are few, give up the price in last places."""
        games, turns = self.affordable_games(self.turns), len(self.turns)
        is_short = games < turns * min(FEWEST_WORLDS, self.wanted_worlds(turns))
        if is_short and self.goal == WIN and self._to_the_end:
            self.weighs_other_goals = False
            return self.affordable_games(self.turns)
        return games

    def ranking(self) -> Simulation[Moments]:
        """Roll out `turns`, and return the moments with a column for each.

        Where games are slow, `turns` is first cut down to the made, the usual and master's best.
        """
        if self.worlds:
            return self.roll_out("ranking", self.turns, self.worlds)
        games, turns = self.games_for_the_ranking, self.turns
        room = max(games // min(TELLING_WORLDS, self.wanted_worlds(len(turns))), FEWEST_TURNS)
        needed = {turn.outcome for turn in (self.made, self.usual) if turn}
        kept = sorted(turns, key=lambda turn: turn.outcome not in needed)[:room]
        self.turns = turns = [turn for turn in turns if turn in kept]
        return self.roll_out("ranking", turns, self._worlds_within(games, len(turns)))

    def best_first(self, ranking: Moments, goal: Goal | None = None) -> list[int]:
        """Return the columns of the turns, from the best for the goal to the worst.

        Where a turn was made, the usual one leads unless another is clearly better still. So chance
        never makes a judgement contradict the player's own plan.
        """
        goal, turns = goal or self.goal, self.turns
        scores = goal.sign * ranking.sums[_MEASURES[goal][0]]
        are_sure = [self.is_surely_best(turn, goal) for turn in turns]
        order = sorted(
            range(len(turns)), key=lambda n: (not are_sure[n], -scores[n], not turns[n].goes_out)
        )
        if self.made and self.usual and not are_sure[order[0]]:
            usual = [turn.outcome for turn in turns].index(self.usual.outcome)
            if self.gain(ranking, order[0], usual, goal).low <= 0:
                order.sort(key=lambda n: n != usual)
        return order

    def rivals(self, ranking: Moments) -> dict[Goal, int]:
        """Return the column of each other goal's best turn, where that is not the leader."""
        firsts = {each: self.best_first(ranking, each)[0] for each in self.other_goals}
        return {goal: n for goal, n in firsts.items() if n != self.best_first(ranking)[0]}
