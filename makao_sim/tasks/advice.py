"""Which whole turn gives the best chance, from what one player can see."""

from typing import Annotated

import msgspec

from makao_sim.common.words import counted, listed
from makao_sim.game.rules.reading import RulesSource, find_rules
from makao_sim.game.rules.settings import DEFAULT_PRESET
from makao_sim.game.seen import Seen, seen_state
from makao_sim.game.state import State
from makao_sim.game.worlds import TRUST
from makao_sim.play.candidates import CandidateTurn
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.execution.workers import interruptibly
from makao_sim.play.lineup import LineUp, command_line, new_line_up
from makao_sim.play.measurements.rollouts import CAREFUL_PERSON, rounds_before_estimating
from makao_sim.play.stats.estimates import Estimate, difference, rate
from makao_sim.play.stats.moments import Moments
from makao_sim.players.compatibility import master_has_learned
from makao_sim.players.contract import Named
from makao_sim.report.positions import describe_position
from makao_sim.report.reasons import best_place_open, reason
from makao_sim.tasks.appraisal import Appraisal, check_worlds, wins
from makao_sim.tasks.result import NOT_EMPTY, Positive, Result
from makao_sim.tasks.task import Task

CLOSE_TURNS_NAMED = 3
CERTAIN = Estimate(1.0, 1.0, 1.0)


class RatedTurn(msgspec.Struct):
    move: str
    win_rate: Estimate
    reason: str | None = None  # The first release gave none.


class AdviceResult(Result, kw_only=True, tag="advise"):
    position: str
    worlds: Positive
    turns_found: Positive
    moves: Annotated[list[RatedTurn], NOT_EMPTY]
    best: RatedTurn  # the first of `moves`, scored again in fresh worlds
    too_close: list[str]
    expert_move: str
    master_move: str | None = None  # only under rules that its network has learned
    place: Positive = 1  # the best still open, which is what the rates are of


def limits_of_playing_on(line_up: LineUp) -> str:
    limits = " Cheats were not considered." * line_up.rules.cheating
    if rounds := rounds_before_estimating(line_up):
        limits += (
            f" Each game was played for {rounds} rounds, and then scored by "
            f"{line_up.entries[0].name}'s own estimate of its chance."
        )
    return limits


def advisers(
    strategy: Named | None,
    opponents: Named | None,
    players: int,
    worlds: int | None,
    seed: int | None,
    rules: RulesSource,
) -> tuple[LineUp, list[str]]:
    """Those who play a position on, the person asking first, and the options that ask for them."""
    named = [CAREFUL_PERSON if strategy is None else strategy]
    line_up = new_line_up(named if opponents is None else [*named, opponents], players, seed, rules)
    own, others = (entry.name for entry in line_up.entries[:2])
    options = ["--strategy", own] * (own != CAREFUL_PERSON)
    options += ["--opponents", others] * (others != own)
    return line_up, options + ([] if worlds is None else ["--worlds", str(worlds)])


def _chance(turn: CandidateTurn, moments: Moments, column: int) -> Estimate:
    return CERTAIN if turn.goes_out else rate(wins(moments, {column: 1}))


def _finding(best: RatedTurn, goes_out: bool, too_close: list[str], count: int, place: int) -> str:
    if goes_out:
        return f"Play {best.move}: it goes out."
    won = best.win_rate
    chance = f"{won.value:.0%} of games ({won.low:.0%} to {won.high:.0%})"
    outcome = f"wins {chance}" if place == 1 else f"takes place {place} in {chance}"
    if count == 1:
        return f"Your only turn is {best.move}. It {outcome}."
    again = f"Tried again on fresh deals, {best.move} {outcome}."
    if not too_close:
        return f"Play {best.move}: it did clearly better than any other turn. {again}"
    named = too_close[:CLOSE_TURNS_NAMED]
    if len(too_close) > len(named):
        named.append(counted(len(too_close) - len(named), "other turn"))
    return f"{best.move} did best, but {listed(named)} may be as good. {again}"


class AdviceTask(Task[AdviceResult]):
    """`view` is what the player sees, and the strategies of `line_up` play it on from each turn."""

    result_type, is_one_table = AdviceResult, True

    def __init__(
        self, view: State, line_up: LineUp, worlds: int | None = None, reproduce: str = ""
    ) -> None:
        check_worlds(worlds)
        super().__init__(reproduce, line_up.entries, line_up.rules, line_up.seed)
        self._view, self._line_up = view, line_up
        self._appraisal = interruptibly(lambda: Appraisal(view, line_up, worlds))

    def plan(self, tallies: Tallies) -> list[Part[Moments]]:
        return [self._appraisal.next_part(tallies)]

    def _limits(self, worlds: int) -> str:
        limits = (
            f" Games are long here, so only {worlds} deals were tried: advise --worlds tries more."
        ) * (worlds < self._appraisal.wanted_worlds)
        table = self._view.table
        if any(table.passed_on[seat] for seat in range(table.players) if seat != table.seat):
            limits += (
                f" A player who drew was taken to have had no choice in {TRUST:.0%} of the deals. "
                "Against one who hoards, that may flatter your chances."
            )
        return limits + limits_of_playing_on(self._line_up)

    def summarise(self, tallies: Tallies) -> AdviceResult:
        tried = self._appraisal
        ranking, turns, found = tallies[tried.ranking(tallies)], tried.turns, tried.found.turns
        first, *others = order = tried.best_first(tallies)
        moves = [
            RatedTurn(
                turns[n].text,
                _chance(turns[n], ranking, n),
                reason(self._view, turns, ranking, n, order),
            )
            for n in order
        ]
        again = _chance(turns[first], tallies[tried.second_look(tallies)], 0)
        best, goes_out = msgspec.structs.replace(moves[0], win_rate=again), turns[first].goes_out
        too_close = [
            turns[other].text
            for other in others
            if not goes_out and difference(wins(ranking, {first: 1, other: -1})).low <= 0
        ]
        place = best_place_open(self._view)
        finding = _finding(best, goes_out, too_close, len(found), place)
        return AdviceResult(
            **self.header,
            finding=finding + self._limits(ranking.deals) * (not goes_out),
            position=describe_position(self._view),
            worlds=ranking.deals,
            turns_found=max(len(found), len(turns)),
            place=place,
            moves=moves,
            best=best,
            too_close=too_close,
            expert_move=tried.found.experts_turn.text,
            master_move=found[0].text if master_has_learned(self._line_up.rules) else None,
        )


def new_advice(
    strategy: Named | None = None,
    opponents: Named | None = None,
    worlds: int | None = None,
    seed: int | None = None,
    rules: RulesSource = DEFAULT_PRESET,
    **position: str,
) -> AdviceTask:
    """`position` has the fields of `Seen`."""
    seen, chosen = Seen(**position), find_rules(rules)
    view = interruptibly(lambda: seen_state(chosen, seen))
    line_up, options = advisers(strategy, opponents, int(view.table.players), worlds, seed, chosen)
    reproduce = command_line("advise", (), seen.options + options, chosen, line_up.seed)
    return AdviceTask(view, line_up, worlds, reproduce)
