"""This module is the study `review`, which lists what each choice of a game cost.

A choice is judged only on what the player could see.
"""

import enum
import os
import statistics
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from makao_sim.agents.specs import StrategySpec, built_in_strategy
from makao_sim.common.errors import InputError
from makao_sim.common.files import read_text
from makao_sim.common.words import capitalised, counted, listed
from makao_sim.engine.determinization import seat_view
from makao_sim.engine.events import Event
from makao_sim.engine.following import followed
from makao_sim.engine.hidden_moves import hold
from makao_sim.engine.moves import parse_turn
from makao_sim.engine.notes import blaming, looks_like_notes
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.state import State, names_held
from makao_sim.report.cells import Cell, cells, sentences, texts
from makao_sim.report.charts import GroupedBars
from makao_sim.report.document import Document, Section, basis, flat
from makao_sim.report.narration import (
    events_in,
    turn_in_words,
)
from makao_sim.report.phrases import UNITS
from makao_sim.report.result import Count, StudyResult
from makao_sim.sim.candidates import CandidateTurn, turn_of
from makao_sim.sim.execution.simulation import Simulation, together
from makao_sim.sim.execution.workers import interruptibly
from makao_sim.sim.hand_fitting import hand_models
from makao_sim.sim.lineup import LineUp
from makao_sim.sim.records import (
    PERSON,
    GameRecord,
    Replay,
    checked_record,
    choices,
    game_files,
    read_record,
    replay_of_notes,
    retraced,
)
from makao_sim.studies.base.goals import MATCH, POINTS, WIN, Goal, GoalName, goal_option
from makao_sim.studies.base.options import Reading, ValueType, option
from makao_sim.studies.base.study import Study
from makao_sim.studies.base.values import NUMBER, STRATEGY, several
from makao_sim.studies.coaching.appraisal import (
    FEWEST_WORLDS,
    FOR_THE_SCORE,
    Appraisal,
    PlayingOn,
    best_place_open,
    names_of_the_others,
    notes_in,
    unit_of_loss,
)
from makao_sim.studies.coaching.decisions import Decision, costliest, judged
from makao_sim.studies.coaching.frames import names_in, walkthrough_of
from makao_sim.studies.coaching.progress import (
    Progress,
    games_section,
    mistakes_section,
    progress_in_words,
    progress_over,
    verb_for,
)
from makao_sim.studies.coaching.reasons import (
    judgement,
    limits_of_playing_on,
    loss_in_words,
    matches_cut_off,
    who_plays_on,
)

# All the choices of a game share the games of so many calls for advice.
POSITIONS_WORTH = 4
MOST_GAMES = 500
MOST_BARS = 12
_GOAL = goal_option().metadata["option"]


class _Unnamed(enum.StrEnum):
    """This stands for the file of a record that Python gave, which the result itself holds."""

    RECORD = "record"

    def __repr__(self) -> str:
        """Write it as a variable, so that the call which repeats the review reads rightly."""
        return self.value


class ReviewResult(StudyResult, frozen=True, kw_only=True):
    """This result holds the judged decisions of one seat, in one game or several."""

    seat: Count  # The seat in the first game.
    goal: GoalName = "win"
    opponents: list[str] = []  # The strategies that played on. An old result lacks them.
    method: str = ""  # How the choices were judged, in words.
    decisions: list[Decision]  # The choices, in the order of play.
    progress: Progress | None = None  # The sums over all games. An old result lacks them.
    record: GameRecord | None  # The game, or null for several games.

    def __post_init__(self) -> None:
        if self.record and self.seat >= len(self.record.hands):
            raise ValueError("the seat must be one of the record's")
        games = len(self.progress.games) if self.progress else int(bool(self.record))
        if not games or any(each.game >= games for each in self.decisions):
            raise ValueError("each decision must be of one of the games")


class Recorded(NamedTuple):
    """This is a game's record, with the file that it came from."""

    file: str  # For a record that Python gave, it is just a word.
    record: GameRecord


class ReviewedGames(NamedTuple):
    """This is the value of the argument FILE: the games, and how they were named."""

    as_written: str | list[str]
    each: list[Recorded]
    can_be_named: bool


def _game_in(path: Path, reading: Reading) -> GameRecord:
    """Read a file of notes or a game record, whichever it is."""
    if not looks_like_notes(read_text(path)):
        return read_record(path, reading.values["game"])
    notes = notes_in(path, reading)
    with blaming(path):
        return interruptibly(lambda: replay_of_notes(followed(notes))).record


def _read_games(given: Any, reading: Reading) -> ReviewedGames:
    """Read the games that were given as files, folders, dicts or replays."""
    written, games, can_be_named = list[str](), list[Path | GameRecord](), True
    for each in several(given):
        fields = each.to_dict() if hasattr(each, "to_dict") else each
        if isinstance(each, str | os.PathLike) and os.fspath(each).strip():
            place = Path(reading.origin.located(os.fspath(each))).expanduser()
            written.append(str(place))
            games += [file for file in game_files(place) if file not in games]
        elif isinstance(fields, Mapping):
            written.append(_Unnamed.RECORD)
            games.append(checked_record(fields))
            can_be_named = False
        else:
            raise reading.wrong(each)
        if len(games) > MOST_GAMES:
            raise InputError(f"A review takes at most {MOST_GAMES} games.")
    read = [
        Recorded(str(each), _game_in(each, reading))
        if isinstance(each, Path)
        else Recorded(_Unnamed.RECORD.value, each)
        for each in games
    ]
    has_its_rules = (not isinstance(g, Path) or not looks_like_notes(read_text(g)) for g in games)
    if (reading.values["named_rules"] or reading.values["set"]) and any(has_its_rules):
        raise InputError("A game record has its own rules. --rules and --set are for notes.")
    return ReviewedGames(written if len(written) > 1 else written[0], read, can_be_named)


def _goal_of_the_games(values: Mapping[str, Any]) -> str:
    """Name what the games were played for: a match or points if all have that, or else a win."""
    rule_sets = [each.record.rules for each in values["file"].each]
    if all(rules.has_a_match for rules in rule_sets):
        return MATCH.name
    return (POINTS if all(rules.counts_points for rules in rule_sets) else WIN).name


def choices_of(replay: Replay, seat: int) -> Iterator[tuple[int, State, CandidateTurn]]:
    """Yield each turn that a seat chose, with its first step and what the seat then saw.

    A cheat is left out, since what it is worth depends on who notices.
    """
    steps, states = replay.record.steps, replay.states.view(np.recarray)
    for span in choices(replay):
        turn = steps[span.start : span.stop]
        had_a_choice = any(len(step.legal) > 1 for step in turn)
        if turn[0].seat == seat and had_a_choice and all(step.caught is None for step in turn):
            view = seat_view(states[span.start])
            hold(view, seat, names_held(view, seat))  # The seat cannot tell two Jokers apart.
            yield span.start, view, turn_of(view, [step.move for step in turn])


class Review(PlayingOn):
    """List what each choice of one seat cost, judged only on what that seat could see.

    With --out, you can step through one game in report.html. Of several games, it tells what a
    decision gives up on average, whether that falls, and which mistakes come most often.

      makao-sim play --out out/game
      makao-sim review out/game --out out/game
      makao-sim review examples/notes.txt
    """

    kind = "review"

    game: int | None = option(NUMBER, "Which game, if a FILE has several. By default the first.")
    file: ReviewedGames = option(
        ValueType(
            "FILE", "the name of a file or folder, or in Python a game record", _read_games, True
        ),
        "Notes of a real game, a game record from `replay --json`, or the folder of `play --out` "
        "or `serve`. Give the oldest game first. In Python it may also be a record as a dict, "
        "or what `replay` gives.",
        is_an_argument=True,
        is_needed=True,
    )
    seat: int | None = option(NUMBER, "Whose choices. By default yours, or else seat 0's.")
    opponents: StrategySpec | None = option(
        STRATEGY,
        "How the others play. By default as the built-in strategies that the record names, or else "
        "as you do.",
    )
    goal: Goal = option(_GOAL.type, _GOAL.meaning, _goal_of_the_games)

    without = ("games", "precision", "resume", "scheduler")

    def seat_in(self, record: GameRecord) -> int:
        """Return the seat to review in this game: the one asked for, the person's, or seat 0."""
        usual = record.strategies.index(PERSON) if PERSON in record.strategies else 0
        return usual if self.seat is None else self.seat

    def rule_arguments(self) -> dict[str, Any]:
        """Return just the rules that were asked for, since each game may have its own."""
        return super().rule_arguments() if self.named_rules else {"rules": None, "set": self.set}

    def settle(self) -> None:
        for _, record in self.file.each:
            if record.notes and record.strategies.index(PERSON) != self.seat_in(record):
                raise InputError("Notes show only their writer's cards. Leave out --seat.")
            if not 0 <= self.seat_in(record) < (players := len(record.hands)):
                raise InputError(
                    f"With {players} players the seat is from 0 to {players - 1}, not {self.seat}."
                )
        if len(seats := {self.seat_in(each.record) for each in self.file.each}) == 1:
            self.seat = seats.pop()
        self.rules = self.file.each[0].record.rules
        self.line_ups = [self._line_up(each.record) for each in self.file.each]

    def _line_up(self, record: GameRecord) -> LineUp:
        """Seat the player first, and then the others as they sat in that game."""
        seat = self.seat_in(record)
        names = record.strategies[seat + 1 :] + record.strategies[:seat]
        others = (self.opponents or built_in_strategy(name) or self.strategy for name in names)
        return LineUp((self.strategy, *others), record.rules, self.seed)

    @property
    def participants(self) -> list[StrategySpec]:
        return [strategy for each in self.line_ups for strategy in each.strategies]

    @property
    def rule_sets(self) -> dict[str, Rules]:
        return {str(index): each.record.rules for index, each in enumerate(self.file.each)}

    def _decisions(self, game: int, record: GameRecord) -> Simulation[list[Decision]]:
        """Judge each choice that the reviewed seat had in one game."""
        turns = [*choices_of(retraced(record), self.seat_in(record))]
        if self.goal in FOR_THE_SCORE:
            turns = [(step, view, turn) for step, view, turn in turns if best_place_open(view) == 1]
        share = POSITIONS_WORTH / max(len(turns), POSITIONS_WORTH)
        line_up = self.line_ups[game]
        models = hand_models(line_up)
        appraisals = {
            step: Appraisal(
                view,
                line_up,
                self.worlds,
                turn,
                f"{game}/{step}/",
                share,
                self.goal,
                models,
            )
            for step, view, turn in turns
        }
        return together(
            judged(each, step, game) for step, each in appraisals.items() if len(each.turns) > 1
        )

    def answer(self) -> Simulation[ReviewResult]:
        files, records = zip(*self.file.each, strict=True)
        games = []
        for game, record in enumerate(records):
            games.append((yield from self._decisions(game, record)))
        return ReviewResult(
            seat=self.seat_in(records[0]),
            goal=self.goal.name,
            opponents=names_of_the_others(self.line_ups),
            decisions=[decision for decisions in games for decision in decisions],
            progress=progress_over(files, games, unit_of_loss(self.goal, self.rules)),
            record=records[0] if len(records) == 1 else None,
        )


# The finding and the document.


def _who_won(result: ReviewResult, record: GameRecord) -> str:
    """Say who won a game, or one deal of a match."""
    game, who = "deal" if record.rules.has_a_match else "game", names_in(record, result.seat)
    if not (winners := [who(seat) for seat, place in enumerate(record.places) if place == 1]):
        return f"The {game} was left before anybody won."
    return f"{capitalised(listed(winners))} won the {game}."


def _costliest_turn(result: ReviewResult, record: GameRecord) -> list[str]:
    """Say in sentences which turn of one game cost most, and how many were costly."""

    def worded(turn: str) -> str:
        return turn_in_words(parse_turn(turn), record.rules)

    decisions, goal = result.decisions, result.goal
    if not decisions:
        return ["There was no choice to judge in this game, and so no costliest turn."]
    whose = "your" if record.strategies[result.seat] == PERSON else f"seat {result.seat}'s"
    among = f"of {whose} {counted(len(decisions), 'choice')}"
    worst, costly = costliest(decisions, goal), sum(each.is_costly for each in decisions)
    if not (worst and costly):
        none = f"None {among} was a clear mistake, so there is no costliest turn."
        if len(decisions) == 1:
            none = f"{capitalised(whose)} only choice was no clear mistake."
        worlds = statistics.median_low(each.worlds for each in decisions)
        rough = f"But a turn was tried on only about {counted(worlds, 'deal')}, which can miss one."
        return [none, rough] if worlds < FEWEST_WORLDS else [none]
    return [
        f"{capitalised(whose)} costliest turn was turn {worst.turn}: {worded(worst.move)} instead "
        f"of {worded(worst.best)} {verb_for(goal)} {loss_in_words(worst, goal)}.",
        f"{costly} {among} clearly cost something.",
    ]


def _with_any_missed_call(why: str, happened: list[Event]) -> str:
    """Add the price of a missed "Makao" call to a reason, if that is what happened."""
    kinds = [event.kind for event in happened]
    if "missed-call" not in kinds:
        return why
    drawn = sum(
        each.number for each in happened[kinds.index("missed-call") :] if each.kind == "got"
    )
    return (
        f"{why} Forgetting the call cost {counted(drawn, 'card')}, which these figures leave out."
    )


def _explain(result: ReviewResult, spec: Review) -> ReviewResult:
    """Add each decision's reason, and the limits of the method, to a result."""
    decisions = []
    for game, (_, record) in enumerate(spec.file.each):
        replay = retraced(record)
        states, spans = replay.states.view(np.recarray), {s.start: s for s in choices(replay)}
        for each in (each for each in result.decisions if each.game == game):
            why = judgement(each, states[each.step], record.rules)
            why = _with_any_missed_call(why, events_in(replay, spans[each.step]))
            decisions.append(replace(each, reason=why))
    cut_off = matches_cut_off(each.outlook for each in decisions)
    method = " ".join(limits_of_playing_on(spec.line_ups, spec.goal) + cut_off)
    return replace(result, decisions=decisions, method=method)


def _finding(result: ReviewResult, spec: Review) -> list[str]:
    """Return the sentences of the finding: one game's costliest turn, or the progress in
    several."""
    cut_off = matches_cut_off(each.outlook for each in result.decisions)
    if result.record:
        return [_who_won(result, result.record), *_costliest_turn(result, result.record), *cut_off]
    assert result.progress
    return progress_in_words(result.progress, result.goal) + cut_off


def _label(result: ReviewResult, decision: Decision) -> str:
    """Label a decision by its turn, and by its game if there are several."""
    turn = f"turn {decision.turn}"
    return capitalised(turn) if result.record else f"Game {decision.game + 1}, {turn}"


def _choices_section(result: ReviewResult) -> Section:
    """Make the table and chart of the choices: all of one game's, or the costliest of several."""
    unit, record = UNITS[result.goal], result.record
    worst = sorted(result.decisions, key=lambda each: -each.loss.value)[:MOST_BARS]
    costly = [each for each in worst if each.loss.value > 0]
    decisions = result.decisions if record else costly
    all_fit = len(decisions) <= MOST_BARS
    drawn = decisions if all_fit else [each for each in decisions if each in costly]
    losses = cells((each.loss for each in decisions), unit.scale, least=0)
    columns = {
        "Turn": texts(
            f"{_label(result, each)}: {turn_in_words(parse_turn(each.move), result.rules)}"
            for each in decisions
        ),
        "Cost": [
            Cell(cell.text, cell.interval, "costs" if each.is_costly else "")
            if each.loss.value > 0
            else Cell("best" if each.best == each.move else "none")
            for each, cell in zip(decisions, losses, strict=True)
        ],
        "Why": sentences(each.reason for each in decisions),
    }
    has_places = any(each.place > 1 for each in decisions) and result.goal == "win"
    given_up = f"{'Wins or places' if has_places else 'Wins'} given up in 100 games"
    if result.goal != "win":
        given_up = f"{capitalised(unit.per)} added"
    if result.goal == "match":
        given_up = "Matches given up in 100"
    are_all = len(drawn) == len(result.decisions)
    chart = GroupedBars(
        "What choices cost" if are_all else "What the costliest choices cost",
        given_up,
        [_label(result, each) for each in drawn],
        {"": [unit.scaled(each.loss) for each in drawn]},
    )
    player = names_in(record, result.seat)(result.seat) if record else "the player"
    lead = (
        f"{given_up} against the best turn found, judged only on what {player} could see. From "
        f"there on, {who_plays_on(result.sources, result.opponents)}."
    )
    if has_places:
        lead += " Once someone is out, the best place left is at stake."
    title = "Each choice" if record else "The costliest choices"
    return Section("choices", title, lead, columns, chart if drawn else None, result.method)


def _document(result: ReviewResult) -> Document:
    """Lay a review out as sections, with frames to step through if it is of one game."""
    record, progress = result.record, result.progress
    sections, data = [], {"choices": flat(result.decisions)}
    if progress and not record:
        sections.append(games_section(progress, result.goal))
        data["games"] = flat(progress.games)
    if progress and progress.mistakes:
        sections.append(mistakes_section(progress, result.goal))
        data["mistakes"] = flat(progress.mistakes)
    if any(record or each.loss.value > 0 for each in result.decisions):
        sections.insert(0 if record else len(sections), _choices_section(result))
    is_a_strategy = record and record.strategies[result.seat] != PERSON
    return Document(
        f"How well did seat {result.seat} play?" if is_a_strategy else "What did my choices cost?",
        basis(result, counted(len(result.decisions), "choice")),
        sections,
        data,
        walkthrough=walkthrough_of(record, result.seat, result.decisions, result.goal)
        if record
        else None,
    )


STUDY = Study(
    Review,
    ReviewResult,
    _finding,
    _document,
    plots=("choices", "games"),
    tables=("choices", "games", "mistakes"),
    explain=_explain,
    most_sentences=4,
)
