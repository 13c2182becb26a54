"""Trying out the turns of one position: the games to play, in their rounds."""

from makao_sim.common.errors import InputError
from makao_sim.game.state import State
from makao_sim.play.candidates import Candidates, CandidateTurn, candidate_turns
from makao_sim.play.execution.budget import Budget
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import LineUp
from makao_sim.play.measurements.rollouts import (
    EFFORT,
    NEXT_OUT,
    SURE,
    Rollouts,
    rounds_before_estimating,
    usual_turn,
)
from makao_sim.play.stats.estimates import Sample
from makao_sim.play.stats.moments import Coefficients, Moments, contrast

SHORTLIST = 12
MAX_WORLDS = 1_000_000
# By default the turns share this many games, for a position of ten cards. Larger ones play slower.
GAMES_FOR_TEN_CARDS = 10_000
ESTIMATES_WORTH = 2  # An estimate varies less than a win or a loss, so fewer games will do.
FEWEST_WORLDS, MOST_WORLDS = 100, 3000
# Where a pilot shows that those would take over twice this effort, there are only as many as fit.
MOST_EFFORT = 100_000_000
PILOT_WORLDS = 4
FEWEST_SLOW_WORLDS = 10


def check_worlds(worlds: int | None) -> None:
    if worlds is not None and not (isinstance(worlds, int) and 1 <= worlds <= MAX_WORLDS):
        raise InputError(f"The number of worlds must be from 1 to {MAX_WORLDS:,}, not {worlds}.")


def wins(moments: Moments, coefficients: Coefficients) -> Sample:
    return contrast(moments, NEXT_OUT, coefficients, 1, SURE)


def _shortlist(found: Candidates, usual: CandidateTurn | None) -> list[CandidateTurn]:
    """Master's favourites, its best way to draw or take and to stop early, expert's choice, and
    the `usual` one of whoever plays on."""
    turns = found.turns
    if usual:
        usual = next((turn for turn in turns if turn.outcome == usual.outcome), usual)
        turns = [*dict.fromkeys([*turns, usual])]
    passes = {turn.moves[-1]: turn for turn in reversed(turns) if turn.passes}
    always = {*passes.values(), found.experts_turn, usual} - {None}
    others = [turn for turn in turns if turn not in always][: SHORTLIST - len(always)]
    return [turn for turn in turns if turn in always or turn in others]


class Appraisal:
    """`view` is what the player sees, and the strategies of `line_up` play it on from each turn.

    A turn that was `played` is always among them. Without a number of `worlds`, the position gets
    this `share` of the usual number.
    """

    def __init__(
        self,
        view: State,
        line_up: LineUp,
        worlds: int | None = None,
        played: CandidateTurn | None = None,
        key: str = "",
        share: float = 1,
    ) -> None:
        self.view, self._line_up, self._worlds = view, line_up, worlds
        self._key, self._share = key, share
        self.found = candidate_turns(view, line_up.rules)
        self.turns, self.played = _shortlist(self.found, usual_turn(line_up, view)), played
        if played:
            self.turns = [played, *(t for t in self.turns if t.outcome != played.outcome)]
        self._pilot = self._part("pilot", self.turns, -PILOT_WORLDS, PILOT_WORLDS)

    def _part(
        self, name: str, turns: list[CandidateTurn], first_world: int, worlds: int
    ) -> Part[Moments]:
        rollouts = Rollouts(self._line_up, self.view, turns, first_world)
        return Part(self._key + name, rollouts, Budget(worlds))

    @property
    def wanted_worlds(self) -> int:
        games = GAMES_FOR_TEN_CARDS * 10 // max(int(sum(self.view.table.hand_size)), 10)
        games //= ESTIMATES_WORTH if rounds_before_estimating(self._line_up) else 1
        usual = min(max(games // (len(self.turns) + 1), FEWEST_WORLDS), MOST_WORLDS)
        return self._worlds or max(int(self._share * usual), FEWEST_SLOW_WORLDS)

    def ranking(self, tallies: Tallies) -> Part[Moments]:
        worlds, most = self.wanted_worlds, self._share * MOST_EFFORT
        effort = 0 if self._worlds else tallies[self._pilot].sums[EFFORT].sum() / PILOT_WORLDS
        if effort * worlds > 2 * most:
            worlds = max(int(most / effort), FEWEST_SLOW_WORLDS)
        return self._part("ranking", self.turns, 0, worlds)

    def best_first(self, tallies: Tallies) -> list[int]:
        sums, turns = tallies[self.ranking(tallies)].sums[NEXT_OUT], self.turns
        return sorted(range(len(turns)), key=lambda n: (not turns[n].goes_out, -sums[n]))

    def second_look(self, tallies: Tallies) -> Part[Moments]:
        """The leader was chosen for its luck as well as its merit, so it is scored afresh, and
        after it any turn that was played."""
        leader, ranking = self.turns[self.best_first(tallies)[0]], self.ranking(tallies)
        if len(self.turns) == 1 or leader is self.played:
            return ranking
        worlds = tallies[ranking].deals
        if not self.played:
            return self._part("second-look", [leader], worlds, worlds)
        more = self._worlds or max(worlds, worlds * len(self.turns) // 2)
        return self._part("second-look", [leader, self.played], worlds, more)

    def next_part(self, tallies: Tallies) -> Part[Moments]:
        if not self._worlds and self._pilot not in tallies:
            return self._pilot
        ranking = self.ranking(tallies)
        return self.second_look(tallies) if ranking in tallies else ranking
