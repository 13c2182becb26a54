"""This module is the study `advise`, which ranks a player's possible turns in a position."""

import contextlib
import dataclasses
import functools
import itertools
import os
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import msgspec
from msgspec.structs import replace

from makao_sim.agents.bases import HAND_WRITTEN
from makao_sim.common.errors import InputError
from makao_sim.common.words import capitalised, counted, listed
from makao_sim.engine.calling import may_call
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.following import Followed, followed
from makao_sim.engine.moves import parse_turn
from makao_sim.engine.notes import Notes, SlipError, blaming
from makao_sim.engine.seen import Seen, seen_state
from makao_sim.engine.state import State, under_penalty
from makao_sim.report.cells import cells, percents, sentences, texts
from makao_sim.report.charts import Bar, NamedBars
from makao_sim.report.document import Document, Section, basis, flat
from makao_sim.report.narration import SEATS, Names, by_name, describe_position
from makao_sim.report.phrases import UNITS
from makao_sim.report.result import NOT_EMPTY, Positive, StudyResult
from makao_sim.sim.candidates import CandidateTurn, is_worth_trying_a_call
from makao_sim.sim.execution.simulation import Simulation
from makao_sim.sim.execution.workers import interruptibly
from makao_sim.sim.lineup import LineUp, seated
from makao_sim.sim.stats.estimates import Estimate
from makao_sim.sim.stats.moments import Moments
from makao_sim.studies.base.goals import (
    GOALS,
    MATCH,
    NOT_LAST,
    POINTS,
    WIN,
    Goal,
    GoalName,
    implied_goal,
)
from makao_sim.studies.base.options import Reading, ValueType, option
from makao_sim.studies.base.study import Study
from makao_sim.studies.base.values import FLAG, TEXT
from makao_sim.studies.coaching.afterstates import Afterstate
from makao_sim.studies.coaching.appraisal import (
    CERTAIN,
    NEVER,
    Appraisal,
    Cost,
    Outlook,
    PlayingOn,
    best_place_open,
    is_surely_best,
    names_of_the_others,
    notes_in,
    outlook,
)
from makao_sim.studies.coaching.merits import going_out
from makao_sim.studies.coaching.reasons import (
    as_advice,
    limits_of_playing_on,
    matches_cut_off,
    percent,
    reason,
    what_it_costs,
    who_plays_on,
    worded,
)

CLOSE_TURNS_NAMED = 2
SHARE_FOR_QUICK_MATCHES = 4  # Hand-written bases move several times as fast as the effort counts.
OTHERS_ARE_WORSE = "The other turns that we tried did clearly worse."
AS_GOOD, AS_ABOVE = "It may be just as good.", "It is worse, for the reason above."
_CHARTS = {
    "win": ("Chance of winning", "Games won"),
    "not-last": ("Chance of coming last", "Last places"),
    "points": ("Points that you score", "Points"),
    "match": ("Chance of winning the match", "Matches won"),
}


class RatedTurn(msgspec.Struct, frozen=True):
    """A rated turn is one row of the advice. An old result lacks the keys with defaults."""

    move: str  # A whole turn.
    win_rate: Estimate  # In a match, it is of this deal.
    in_words: str = ""  # That turn as an instruction.
    reason: str | None = None  # Why it is better than the runner-up, or the best than it.
    outlook: Outlook | None = None  # The shares of the worlds in which each thing followed.
    last_rate: Estimate | None = None  # Null unless it was measured.
    points: Estimate | None = None  # Null unless it was measured.
    match_rate: Estimate | None = None  # The chance of winning the match, if that is the goal.


class AdviceResult(StudyResult, frozen=True, kw_only=True):
    """This result ranks the turns of one position. An old one lacks the keys with defaults."""

    position: str = ""  # The position in words.
    worlds: Positive  # The deals of the hidden cards that were played.
    wanted_worlds: int = 0  # More than `worlds`, where games are long.
    turns_found: Positive  # The number of possible turns.
    moves: Annotated[list[RatedTurn], NOT_EMPTY]  # The turns that were tried, best first.
    best: RatedTurn  # The first of `moves`.
    too_close: list[str]  # The turns that may be as good.
    master_move: str | None = None  # The turn that `master` would make.
    place: Positive = 1  # The best place that is still open, which the chances are of.
    goal: GoalName = "win"
    opponents: list[str] = []  # The strategies that played on. An old result lacks them.
    costs: list[Cost] = []  # One for each other goal that has another best turn.


def _rated(appraisal: Appraisal, turn: CandidateTurn, moments: Moments, column: int) -> RatedTurn:
    """Gather a turn's figures from its column of the moments."""

    def figure(goal: Goal) -> Estimate | None:
        if goal not in (appraisal.goal, *appraisal.other_goals):
            return None
        if turn.last_card and goal == POINTS:
            return Estimate(*[float(turn.last_card.points)] * 3)
        return NEVER if turn.goes_out and goal != MATCH else appraisal.figure(moments, column, goal)

    return RatedTurn(
        turn.text,
        CERTAIN if turn.goes_out else appraisal.figure(moments, column, WIN),
        outlook=outlook(moments, column, appraisal.goal),
        last_rate=figure(NOT_LAST),
        points=figure(POINTS),
        match_rate=figure(MATCH),
    )


class NotedPosition(NamedTuple):
    """This is the value of the option `notes`: a game at one of its writer's turns."""

    as_written: str
    game: Followed
    can_be_named: bool = True


def _at_the_writers_turn(notes: Notes) -> Followed:
    """Follow notes to their end, where a turn that the writer has begun is taken to go on."""
    game, lines = followed(dataclasses.replace(notes, lines=notes.lines[:-1])), notes.lines[-1:]
    if lines and lines[0].seat == notes.seat:
        with contextlib.suppress(SlipError):
            if (begun := game.then(lines[0]._replace(is_open=True))).is_the_writers_turn:
                return begun
    game = functools.reduce(Followed.then, lines, game).after_any_turn_sat_out()
    if game.is_the_writers_turn:
        return game
    table = game.state.table
    if game.state.over or table.place[notes.seat]:
        raise SlipError(0, "The game is over for you by the end of these notes. Try `review`.")
    if game.unnamed:
        raise SlipError(0, "Name the cards that you have just got, as in `Me: draw 9C`.")
    whose = notes.players[table.seat]
    raise SlipError(0, f"These notes end at {whose}'s turn. Add the turns up to your own.")


def _read_notes(given: Any, reading: Reading) -> NotedPosition:
    """Read the option `notes`. Their rules become those of the request."""
    if not (isinstance(given, str | os.PathLike) and os.fspath(given).strip()):
        raise reading.wrong(given)
    path = Path(reading.origin.located(os.fspath(given))).expanduser()
    notes = notes_in(path, reading)
    reading.values["rules"] = notes.rules
    with blaming(path):
        return NotedPosition(str(path), interruptibly(lambda: _at_the_writers_turn(notes)))


def _position_option(metavar: str, meaning: str, is_joined: bool = False) -> Any:
    """Declare an option that describes the position. Its text is read later, by `seen_state`."""
    value_type = dataclasses.replace(TEXT, metavar=metavar, is_joined=is_joined)
    return option(value_type, meaning)


class Advise(PlayingOn):
    """Rank your whole turns, drawing and stopping early among them, by the chance of winning,
    or by another goal.

    makao-sim advise --hand "7S 8S AH" --top 7H --others 3,5
    makao-sim advise --notes examples/notes.txt
    """

    kind = "advise"

    notes: NotedPosition | None = option(
        ValueType("FILE", "the name of a file", _read_notes),
        "Notes of a real game, up to your turn. They take the place of --hand, --top and the rest.",
    )
    hand: str | None = _position_option("CARDS", 'Your cards, as in "7S 8S AH".')
    top: str | None = _position_option(
        "CARD",
        "The card in force. Under a Joker the one below, or JK:8D if it stands for 8D.",
    )
    others: str | None = _position_option("N,N", "The other hands' sizes, in order of play.")
    pile: str | None = _position_option(
        "CARDS", "Cards that you know lie under the top one, or a Joker on it."
    )
    penalty: str | None = _position_option("N", "Cards to take, turns to sit out, or none.")
    demand: str | None = _position_option("RANK", "The rank demanded, open, or none.")
    demander: str | None = _position_option(
        "I",
        "Who made the demand: a place in --others, 0 for you, or none if they are out. By default "
        "the last who has not drawn on it.",
    )
    barred: str | None = _position_option("SUIT", "The suit that an Ace bars, or none.")
    named: str | None = _position_option("SUIT", "The suit named, or none.")
    sitting_out: str | None = _position_option(
        "N,N", "Turns that each of the others still sits out."
    )
    passed_on: str | None = _position_option(
        "I:CARD,...",
        "Who last drew on which card: 1:7H,2:7H if the next two players did on the 7H. Name the "
        "top card for one who drew on the demand or suit that still stands.",
        is_joined=True,
    )
    just_drew: bool = option(
        FLAG, "The player before you has just drawn and laid nothing, and you may call a bluff."
    )
    must_follow: bool = option(
        FLAG, "You laid the top card, and must follow it, by the setting again_draws."
    )
    scores: str | None = _position_option(
        "N,N", "The totals so far in a match: yours, and then the others' in order of play."
    )
    deals_played: str | None = _position_option(
        "N", "The deals before this one, in a match of a fixed number of deals."
    )

    without = ("games", "precision", "resume", "scheduler")
    is_one_table = True

    def settle(self) -> None:
        typed: Any = {
            each.name: getattr(self, each.name) or "" for each in dataclasses.fields(Seen)
        }
        if self.notes:
            if key := next((key for key, value in typed.items() if value), None):
                raise InputError(
                    f"The notes give the position. Leave out --{key.replace('_', '-')}."
                )
            self.view = seat_view(self.notes.game.state)
        elif key := next((k for k in ("hand", "top", "others") if getattr(self, k) is None), None):
            raise InputError(f"--{key} is needed, unless --notes gives the position.")
        else:
            self.view = interruptibly(lambda: seen_state(self.rules, Seen(**typed)))
        players = seated(self.participants, int(self.view.table.players))
        self.line_up = LineUp(players, self.rules, self.seed)

    @classmethod
    def in_a_game(cls, view: State, line_up: LineUp, goal: Goal | None = None) -> Self:
        """Ask about a position that nobody has typed. The player to move is the first named."""
        fields: dict[str, Any] = dict.fromkeys(each.name for each in dataclasses.fields(cls))
        goal = goal or implied_goal(line_up.rules)
        fields.update(
            rules=line_up.rules, seed=line_up.seed, goal=goal, strategy=line_up.strategies[0]
        )
        spec = cls(**fields)
        spec.view, spec.line_up = view, line_up
        return spec

    def answer(self) -> Simulation[AdviceResult]:
        are_quick = all(each.base in HAND_WRITTEN.values() for each in self.line_up.strategies)
        share = SHARE_FOR_QUICK_MATCHES if are_quick and self.goal == MATCH else 1
        appraisal = Appraisal(self.view, self.line_up, self.worlds, share=share, goal=self.goal)
        ranking = yield from appraisal.ranking()
        first, *others = order = appraisal.best_first(ranking)
        moves = [_rated(appraisal, appraisal.turns[column], ranking, column) for column in order]
        return AdviceResult(
            worlds=ranking.deals,
            wanted_worlds=appraisal.wanted_worlds(len(order)),
            turns_found=max(len(appraisal.all_turns), len(appraisal.turns)),
            place=best_place_open(self.view),
            moves=moves,
            best=moves[0],
            too_close=[
                appraisal.turns[other].text
                for other in ([] if appraisal.is_surely_best(appraisal.turns[first]) else others)
                if appraisal.gain(ranking, first, other, appraisal.goal).low <= 0
            ],
            goal=appraisal.goal.name,
            costs=[
                Cost(
                    goal.name,
                    appraisal.turns[rival].text,
                    appraisal.gain(ranking, rival, first, goal),
                )
                for goal, rival in appraisal.rivals(ranking).items()
            ],
            opponents=names_of_the_others([self.line_up]),
            master_move=appraisal.all_turns[0].text,
        )


def _outcome(result: AdviceResult) -> str:
    """Word the best turn's figure for the goal, as in "wins 60% of games (55% to 65%)"."""
    best = result.best
    if result.goal == "points" and (left := best.points):
        verb = "scores" if result.rules.finish_points else "leaves you"
        spread = f" on average ({left.low:.1f} to {left.high:.1f})" if left.half_width else ""
        return f"{verb} {left.value:.{int(bool(spread))}f} points{spread}"
    rate = best.match_rate or (result.goal == "not-last" and best.last_rate) or best.win_rate
    played = "matches" if best.match_rate else "games"
    shares = rate.value, rate.low, rate.high
    value, low, high = (f"{percent(share)}%" for share in shares)
    if best.match_rate and 0 < rate.high - rate.low < 0.01:
        value, low, high = (f"{share:.1%}" for share in shares)
    chance = f"{value} of {played}" + f" ({low} to {high})" * (low != high)
    if result.goal == "not-last":
        return f"comes last in {chance}"
    return f"wins {chance}" if result.place == 1 else f"takes place {result.place} in {chance}"


def _best_turn(result: AdviceResult, turns: dict[str, Afterstate]) -> list[str]:
    """Say in sentences which turn to play, and whether others may be as good."""
    advice = f"{result.best.in_words}: it {_outcome(result)}."
    if result.turns_found == 1:
        return [advice, "You have no other choice."]
    named = [worded(turns[move], result.rules) for move in result.too_close[:CLOSE_TURNS_NAMED]]
    rivals = [f"{capitalised(each)} may be as good." for each in named[:1]]
    rivals += [f"So may {each}." for each in named[1:]]
    if more := len(result.too_close) - len(named):
        rivals.append(f"So may {counted(more, 'other turn')}.")
    return [advice, *(rivals or [OTHERS_ARE_WORSE])]


def limits_of(result: AdviceResult, spec: Advise) -> list[str]:
    """Return what a reader must know besides the figures."""
    limits = []
    if result.worlds < result.wanted_worlds:
        slow = "Games are slow here, so"
        if result.goal == "match":
            slow = "The match takes long to play out, so the figures are rough:"
        limits.append(f"{slow} only {result.worlds} deals were tried.")
    has_scores = spec.notes.game.notes.start.scores if spec.notes else spec.scores or not spec.hand
    if result.goal == "match" and not has_scores:
        limits.append("No scores were given, so everyone is taken to be on 0.")
    limits += matches_cut_off(turn.outlook for turn in result.moves)
    if spec.demand and not spec.demander and spec.view.table.demand and spec.line_up.players > 2:
        limits.append("The demand is taken to come from the last player who has not drawn on it.")
    if may_call(spec.view.table) and not is_worth_trying_a_call(spec.view):
        limits.append("Do not call a bluff: that player had nothing to lay.")
    return limits + limits_of_playing_on([spec.line_up], GOALS[result.goal])


def _afterstates(result: AdviceResult, spec: Advise) -> dict[str, Afterstate]:
    """Return what each rated turn leaves, by its moves, with the best first."""
    return {t.move: Afterstate(spec.view, parse_turn(t.move), t.outlook) for t in result.moves}


def _reasons(result: AdviceResult, spec: Advise, turns: dict[str, Afterstate]) -> list[str]:
    """Set the best turn against the runner-up, and each of the others against the best."""
    best, *others = turns.values()
    reasons = [
        " ".join(reason(best, turn, spec.rules, result.worlds, rated.move not in result.too_close))
        for turn, rated in zip(others, result.moves[1:], strict=True)
    ]
    if is_surely_best(best.turn, GOALS[result.goal], spec.rules):
        return [f"That {going_out(best)}.", *reasons]
    return [reasons[0] if reasons else "There is no choice.", *reasons]


def _names(spec: Advise) -> Names:
    """Return what the players are called: as in the notes, by their place in --others, or seats."""
    if spec.notes:
        return by_name(spec.notes.game.notes.players, spec.notes.game.notes.seat)
    others = [f"opponent {place}" for place in range(1, spec.line_up.players)]
    names = ["", *(others if len(others) > 1 else ["your opponent"])]
    return by_name(names, 0) if spec.hand else SEATS


def _explain(result: AdviceResult, spec: Advise) -> AdviceResult:
    """Add the position in words, and each turn's reason, to a result."""
    turns, table = _afterstates(result, spec), spec.view.table
    moves = [
        replace(rated, in_words=as_advice(turns[rated.move], spec.rules), reason=why)
        for rated, why in zip(result.moves, _reasons(result, spec, turns), strict=True)
    ]
    position = describe_position(spec.view, who=_names(spec))
    if result.goal == "match":
        seats = [(table.seat + n * table.direction) % table.players for n in range(table.players)]
        own, *others = (str(table.scores[seat]) for seat in seats)
        position += f"; your total is {own}, against {listed(others)}"
    return replace(result, moves=moves, best=moves[0], position=position)


def _finding(result: AdviceResult, spec: Advise) -> list[str]:
    """Return the sentences of the finding: the best turn, what it costs, and the limits."""
    turns = _afterstates(result, spec)
    best, lines = turns[result.best.move], _best_turn(result, turns)
    ways_out = [move for move, each in turns.items() if each.turn.goes_out]
    if best.turn.goes_out:
        does = going_out(best)
        if is_surely_best(best.turn, GOALS[result.goal], spec.rules):
            return [f"{result.best.in_words}: it {does}."]
        lines.insert(1, f"It {does}.")
    elif ways_out and not {*ways_out} & {*result.too_close}:
        lines.insert(1, "You could go out now, but it pays to wait.")
    costs = [
        f"Compared with {worded(turns[each.instead_of], spec.rules)}, "
        f"it {what_it_costs(each, result.goal == 'match')}."
        for each in result.costs
        if each.loss.low > 0
    ]
    if result.goal != "win" and not costs:
        costs = ["It does not clearly hurt your chance of going out first."]
    lines += costs
    table = spec.view.table
    may_be_mine = table.rules.again_draws and table.rules.again_cards >> table.top & 1
    if may_be_mine and spec.hand and not (spec.must_follow or under_penalty(table)):
        lines.append("If you laid the top card yourself, add --must-follow.")
    return [*lines, *limits_of(result, spec)]


def _objections(result: AdviceResult) -> list[str]:
    """Return for each row the start of its reason, which is not given twice in a row."""
    whys = [""]
    for turn in result.moves[1:]:
        advice, *why = (turn.reason or "").split(". ")
        if turn.move in result.too_close:
            whys.append(AS_GOOD)
        else:
            whys.append(f"The first is better. {why[0].removesuffix('.')}." if why else advice)
    pairs = itertools.pairwise(whys)
    return ["", *(AS_ABOVE if above == why != AS_GOOD else why for above, why in pairs)]


def _document(result: AdviceResult) -> Document:
    """Lay the advice out as a table and a chart of the turns."""
    turns = result.moves
    aim = "Wins" if result.place == 1 else f"Place {result.place}"
    columns, figures = {"Turn": texts(t.in_words or t.move for t in turns)}, {}
    if rates := [turn.match_rate for turn in turns if turn.match_rate]:
        figures["match"], columns["Wins match"] = ("Wins match", rates), percents(rates, most=2)
        aim = "Wins deal"
    rates = [turn.win_rate for turn in turns]
    figures["win"], columns[aim] = (aim, rates), percents(rates, most=1)
    if rates := [turn.last_rate for turn in turns if turn.last_rate]:
        figures["not-last"], columns["Comes last"] = ("Comes last", rates), percents(rates, most=1)
    if left := [turn.points for turn in turns if turn.points]:
        points = "Points" if result.rules.finish_points else "Points left"
        figures["points"], columns[points] = (points, left), cells(left, most=1)
    if turns[0].reason and turns[1:]:
        columns["Why not"] = sentences(_objections(result))
    title, estimates = figures.get(result.goal, figures["win"])
    bars = [
        Bar(turn.in_words or turn.move, UNITS[result.goal].scaled(estimate), cell.text)
        for turn, estimate, cell in zip(turns, estimates, columns[title], strict=False)
    ]
    lead = f"{result.position}. After the turn, {who_plays_on(result.sources, result.opponents)}."
    left_out = result.turns_found - len(turns)
    note = f"Left out: {counted(left_out, 'turn')} that looked weaker." if left_out else ""
    chart = NamedBars(
        *_CHARTS[result.goal], bars, "" if result.goal == "points" else "%", in_order=True
    )
    return Document(
        "What should I play?",
        basis(result, f"{counted(result.worlds, 'deal')} of the hidden cards"),
        [Section("turns", "Your turns, best first", lead, columns, chart, note)],
        {"turns": flat(turns)},
    )


# No limit of the advice may be left out of its finding.
STUDY = Study(
    Advise,
    AdviceResult,
    _finding,
    _document,
    plots=("turns",),
    tables=("turns",),
    explain=_explain,
    most_sentences=20,
)
