"""This study plays one table, for its win rates, game length and keep values."""

from collections.abc import Iterator, Sequence, Set
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta

from makao_sim.agents.specs import StrategySpec
from makao_sim.common.words import capitalised, counted, listed
from makao_sim.engine.rules.presets import DEFAULT_RULES
from makao_sim.engine.rules.ruleset import Rules, most_players
from makao_sim.engine.rules.settings import MAX_PLAYERS, MIN_PLAYERS
from makao_sim.report.cells import Cell, cells, percents, points, texts
from makao_sim.report.charts import TONES, Band, Bar, Columns, Histogram, NamedBars
from makao_sim.report.document import (
    ESTIMATE_SUFFIXES,
    Data,
    Document,
    Section,
    basis,
    spread,
    the_end,
)
from makao_sim.report.phrases import WINS
from makao_sim.report.result import Count, Positive, StudyResult
from makao_sim.sim.execution.budget import DEFAULT_GAMES
from makao_sim.sim.execution.simulation import Simulation, played
from makao_sim.sim.execution.tasks import Accumulators, Task
from makao_sim.sim.lineup import DEFAULT_TABLE, LineUp, seated
from makao_sim.sim.measurements import whole_table
from makao_sim.sim.measurements.whole_table import TableAccumulator, WholeTable
from makao_sim.sim.stats.estimates import Estimate, log_mean, mean, rate
from makao_sim.sim.stats.verdicts import NEGLIGIBLE, Verdict, excludes_zero, judge
from makao_sim.studies.base.lengths import GameLength, game_length
from makao_sim.studies.base.options import option
from makao_sim.studies.base.spec import StudySpec
from makao_sim.studies.base.study import Study
from makao_sim.studies.base.values import SIZE, STRATEGIES, games_option
from makao_sim.studies.hold.wording import held_back, outcome, verdict

MOST_WORDS_FOR_A_HABIT = 12  # A sentence names the strategy in place of a longer one.
ONE_EACH = Meta(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)


# The result


class TwinComparison(msgspec.Struct, frozen=True, kw_only=True):
    """This compares a strategy with its twin, which is the same strategy without its holds."""

    habit: str  # What it holds back, in words.
    twin: str  # The name of the twin.
    twin_win_rate: Estimate
    adjusted_p: float  # The p-value of the keep value, corrected for the number of comparisons.
    verdict: Verdict  # Whether holding back pays.


class Standing(msgspec.Struct, frozen=True, kw_only=True):
    """These figures say how one player fares, in single games or in whole matches."""

    name: str
    win_rate: Estimate
    mean_place: Estimate  # Where it finishes on average, from 1.
    last_rate: Estimate  # How often it comes last.
    keep_value: Estimate | None  # Its win rate less its twin's. Null without a hold.
    hold: TwinComparison | None  # The comparison with its twin. Null without a hold.

    def __post_init__(self) -> None:
        if (self.keep_value is None) != (self.hold is None):
            raise ValueError("keep_value and hold must be both present or both null")


class PlayerResult(Standing, frozen=True, kw_only=True):
    """These are the figures of one player at the table."""

    # Its mean points in a deal: those left in its hand, with any for its last card, and without
    # any that it collects. Null where the rules count none.
    points: Estimate | None = None


class Holder(NamedTuple):
    """A holder is a strategy that has a hold, with its keep value."""

    name: str
    value: Estimate
    hold: TwinComparison


def holders_among(players: Sequence[Standing]) -> list[Holder]:
    """List the strategies that have a hold. Copies share their figures, so each comes once."""
    holders = [Holder(p.name, p.keep_value, p.hold) for p in players if p.keep_value and p.hold]
    return [holder for index, holder in enumerate(holders) if holder not in holders[:index]]


class SeatResult(msgspec.Struct, frozen=True):
    """This is the figure of one seat, whoever sits in it."""

    win_rate: Estimate


class RunResult(StudyResult, frozen=True, kw_only=True):
    """The result of `run` has the figures of one table."""

    games: Positive
    deals: Positive  # The shuffles. Each is played once from every seat.
    twin_games: Count  # The games that twins played. They are in no other count.
    unfinished: Count  # The games that were cut off at the turn limit.
    moves: Count  # The moves in all games.
    strategies: Annotated[list[PlayerResult], ONE_EACH]  # The players, in the order named.
    seats: Annotated[list[SeatResult], ONE_EACH]  # The seats. Seat 0 moves first.
    turns: Estimate  # The mean length of a game, in turns of all players together.
    unfinished_rate: Estimate  # The share of games that were cut off.
    game_length: GameLength

    def __post_init__(self) -> None:
        if len(self.seats) != len(self.strategies):
            raise ValueError("there must be as many seats as strategies")

    @property
    def players(self) -> int:
        return len(self.strategies)

    @property
    def holders(self) -> list[Holder]:
        return holders_among(self.strategies)


# The spec


class OneTable(StudySpec):
    """This is the base of the specs that seat some strategies at one table."""

    players: int | None = option(SIZE, "2 to 10. The last strategy fills the seats left over.")
    strategies: list[StrategySpec] = option(
        STRATEGIES,
        "Who plays. By default a player who holds back runs and Aces, against three casual ones.",
        lambda values: DEFAULT_TABLE[: values["players"] or most_players(values["rules"])],
        is_an_argument=True,
    )

    is_one_table = True

    @property
    def line_up(self) -> LineUp:
        """Return the table that is played, with every seat filled."""
        return LineUp(seated(self.strategies, self.players), self.rules, self.seed)

    def settle(self) -> None:
        """Give the same form to all requests that play the same games."""
        size, named = self.line_up.players, self.strategies
        while len(named) > 1 and named[-1].name == named[-2].name:
            named.pop()
        self.players = None if len(named) == size else size


class Run(OneTable):
    """Play one table of strategies: who wins, how long games last, what holding back is worth.

    A STRATEGY is BASE[=VALUE][+MODIFIER[=VALUE]]..., and `makao-sim strategies` lists them.

      makao-sim run casual+keep=A casual --players 4 --games 250k
      makao-sim run my_bots.py:careful tidy --out results
    """

    kind = "run"

    games: int | None = games_option("Such as 250k or 1e6. Twin games come on top.", DEFAULT_GAMES)

    def settle(self) -> None:
        """Round the games up to whole deals."""
        super().settle()
        self.games = self.games and self.budget.rounded_games(self.line_up.players)

    def _half_width(self, totals: TableAccumulator) -> float:
        """Return the widest half-width of any win rate or keep value, for a precision."""
        seats = [each.half_width for each in totals.seat_rates(self.line_up.players)]
        return max(widest(_player_results(self.line_up, totals)), *seats)

    def answer(self) -> Simulation[RunResult]:
        table = WholeTable(self.line_up.with_twins())
        [totals] = yield from played([Task("table", table, self.budget, self._half_width)])
        return _run_result(self.line_up, totals)

    def answer_so_far(self, accumulators: Accumulators) -> RunResult | None:
        """Return the whole result, since a table has all its figures after any number of deals."""
        return next((_run_result(self.line_up, totals) for _, totals in accumulators), None)


# The computation


def _keep_values(
    line_up: LineUp, totals: TableAccumulator, rotations: int
) -> dict[int, tuple[Estimate, TwinComparison]]:
    """Return the keep value and twin comparison of each strategy with a hold, by its first player.

    Copies of a strategy have the same true value, and are pooled.
    """
    twins = {
        line_up.team_of(p)[0]: strategy.twin
        for p, strategy in enumerate(line_up.strategies)
        if strategy.twin
    }
    games = {team: rotations * len(line_up.team_of(team)) for team in twins}
    gains = {team: totals.sample(whole_table.KEEP_GAINS + team, games[team]) for team in twins}
    gains |= {
        team: gains[team].known_exactly()
        for team in twins
        if line_up.strategies[team].never_holds(line_up.rules)
    }
    holds = {}
    for team, judgement in zip(twins, judge([*gains.values()]), strict=True):
        comparison = TwinComparison(
            habit=line_up.strategies[team].habit(line_up.rules),
            twin=twins[team].name,
            twin_win_rate=rate(totals.sample(whole_table.TWIN_WINS + team, games[team])),
            adjusted_p=judgement["adjusted_p"],
            verdict=judgement["verdict"],
        )
        holds[team] = judgement["value"], comparison
    return holds


def _points_left(line_up: LineUp, totals: TableAccumulator, player: int) -> Estimate | None:
    """Estimate a player's mean points in a deal, or return None where none count."""
    rules = line_up.rules
    if not rules.counts_points:
        return None
    left = totals.sample(whole_table.POINTS + player, line_up.players, 1)
    return mean(left.swinging_by(rules.dearest_card), rules.most_points, rules.least_points)


def standings(
    line_up: LineUp, totals: TableAccumulator, rotations: int
) -> Iterator[dict[str, Any]]:
    """Yield the fields of each player's `Standing`, where each observation is so many games."""
    holds, places_behind = _keep_values(line_up, totals, rotations), line_up.players - 1
    for player, strategy in enumerate(line_up.strategies):
        keep_value, hold = holds.get(line_up.team_of(player)[0], (None, None))
        behind = rate(totals.sample(whole_table.PLACES + player, rotations, places_behind))
        yield {
            "name": strategy.name,
            "win_rate": rate(totals.sample(whole_table.WINS + player, rotations)),
            "mean_place": behind.rescaled(1, places_behind),
            "last_rate": rate(totals.sample(whole_table.LASTS + player, rotations)),
            "keep_value": keep_value,
            "hold": hold,
        }


def widest(players: Sequence[Standing]) -> float:
    """Return the widest half-width of these players' win rates and keep values."""
    return max(each.half_width for p in players for each in (p.win_rate, p.keep_value) if each)


def _player_results(line_up: LineUp, totals: TableAccumulator) -> list[PlayerResult]:
    """Return each player's figures, in the order named."""
    return [
        PlayerResult(**figures, points=_points_left(line_up, totals, player))
        for player, figures in enumerate(standings(line_up, totals, line_up.players))
    ]


def _run_result(line_up: LineUp, totals: TableAccumulator) -> RunResult:
    """Work out all the figures of a run from its table's totals."""
    players, size = _player_results(line_up, totals), line_up.players
    return RunResult(
        games=totals.deals * size,
        deals=totals.deals,
        twin_games=totals.deals * size * sum(player.hold is not None for player in players),
        unfinished=totals.sums[whole_table.UNFINISHED],
        moves=totals.sums[whole_table.MOVES],
        strategies=players,
        seats=[*map(SeatResult, totals.seat_rates(size))],
        turns=log_mean(totals.sample(whole_table.TURNS, size, 1), line_up.rules.turn_limit),
        unfinished_rate=rate(totals.sample(whole_table.UNFINISHED, size, 1)),
        game_length=game_length(totals, size),
    )


# The view. Where a function takes `played`, that is "games" or "matches".


def _in_100(played: str) -> str:
    """Return what follows "wins in 100". Games go without saying."""
    return "" if played == "games" else f" {played}"


def who_wins(players: Sequence[Standing], played: str = "games") -> str:
    """Say which strategy wins most, if its interval is clear of every rival's.

    That is a safe test at any correlation.
    """
    leader = max(players, key=lambda player: player.win_rate.value)
    rivals = [player for player in players if player.name != leader.name]
    if not rivals:
        return f"Every player plays {leader.name}, so only the cards and the seats set them apart."
    if any(rival.win_rate.high >= leader.win_rate.low for rival in rivals):
        return f"These {played} do not show which strategy wins most."
    copies = [player.win_rate.value for player in players if player.name == leader.name]
    return (
        f"The best player is {leader.name}, with {100 * sum(copies) / len(copies):.1f} wins in 100"
        f"{_in_100(played)}{' each' if len(copies) > 1 else ''}, where an even share is "
        f"{100 / len(players):.1f}."
    )


def _last_card_counts(rules: Rules) -> bool:
    """Say whether a player's points can be other than what the cards left in the hand cost."""
    return bool(rules.finish_points or rules.finish_doubles)


def _who_scores_least(players: Sequence[PlayerResult], rules: Rules) -> str:
    """Say which strategy gets the fewest points, or nothing unless that is what players want."""
    scores = [(player.points, player.name) for player in players if player.points]
    if not scores or rules.scoring == "winner-collects":
        return ""
    least, name = min(scores, key=lambda score: score[0].value)
    rivals = [points for points, other in scores if other != name]
    own = [points.value for points, other in scores if other == name]
    average = f"{sum(own) / len(own):z.1f}"
    gets, clearly_gets = "is left with", "is clearly left with"
    if _last_card_counts(rules):
        gets, clearly_gets = "scores", "clearly scores"
    if not rivals:
        return f"A player {gets} {average} points on average."
    if any(rival.low <= least.high for rival in rivals):
        return f"No strategy {clearly_gets} the fewest points."
    return f"{name} {gets} the fewest points, {average} on average."


def _hold_sentence(holder: Holder, holders: Sequence[Holder], labels: Set[str], played: str) -> str:
    """Say what one strategy's hold is worth. `labels` are the names that the user chose."""
    name, value, hold = holder
    is_shared = [each.hold.habit for each in holders].count(hold.habit) > 1
    is_clear = not is_shared and len(hold.habit.split()) <= MOST_WORDS_FOR_A_HABIT
    subject = capitalised(hold.habit) if is_clear else f"For {name}, holding back"
    # Gains over different twins are not to be compared, so each then says whose it is.
    if is_clear and (name in labels or len({each.hold.twin for each in holders}) > 1):
        subject = f"For {name if name in labels else hold.twin}, {hold.habit}"
    if value.low == value.high == 0:
        return f"{subject} can never happen here, and changes nothing."
    change = WINS.change(hold.twin_win_rate.value, hold.twin_win_rate.value + value.value)
    return {
        "pays": f"{subject} pays: {change}{_in_100(played)}.",
        "costs": f"{subject} costs {played}: {change}.",
        "negligible": f"{subject} hardly matters.",
        "undecided": f"{subject} needs more {played} to judge.",
    }[hold.verdict]


def hold_sentences(players: Sequence[Standing], labels: Set[str], played: str) -> list[str]:
    """Say what the best hold is worth, and then the worst, where there are several."""
    ranked = sorted(holders_among(players), key=lambda holder: -holder.value.value)
    return [_hold_sentence(each, ranked, labels, played) for each in ranked[:1] + ranked[1:][-1:]]


def finding(
    players: Sequence[PlayerResult], labels: Set[str] = frozenset(), rules: Rules = DEFAULT_RULES
) -> list[str]:
    """Word a table's finding, the most telling first."""
    who, points = who_wins(players), _who_scores_least(players, rules)
    if not (holds := hold_sentences(players, labels, "games")):
        return [who, points, "Add a hold, such as +keep-wilds, to see what it is worth."]
    best, *worst = holds
    return [best, *([points] if points else worst), who]


def _finding(result: RunResult, spec: Run) -> list[str]:
    """Word a run's finding. The default table gets a plain yes, if its hold pays."""
    first, *others = finding(
        result.strategies, {each.label for each in spec.strategies}, result.rules
    )
    is_the_default = [each.typed for each in spec.strategies] == [*DEFAULT_TABLE[:2]]
    is_the_default &= result.rules == DEFAULT_RULES
    if is_the_default and result.holders[0].hold.verdict == "pays":
        held = held_back([term.label for _, term in spec.strategies[0].holds][::-1], result.rules)
        change = outcome(1 / result.players, result.strategies[0].win_rate.value, "win")
        first = verdict("yes", result.players, held, change)
        others = ["For the whole plan, and why it works, run makao-sim hold."]
    return [f"Partial, after an interruption: {first}" if result.partial else first, *others]


def _player_labels(players: Sequence[Standing]) -> list[str]:
    """Return the players' names, with a number from 1 added to those that share one."""
    names = [player.name for player in players]
    return [f"{name} #{n}" if names.count(name) > 1 else name for n, name in enumerate(names, 1)]


def wins_section(
    players: Sequence[Standing], lead: str, more: dict[str, list[Cell]], played: str
) -> Section:
    """Show each player's wins, mean place and last places, and then any `more` columns."""
    labels = _player_labels(players)
    columns = {
        "Strategy": texts(labels),
        "Wins": percents(player.win_rate for player in players),
        "Mean place": cells((player.mean_place for player in players), least=2),
        "Comes last": percents(player.last_rate for player in players),
    }
    bars = [
        Bar(label, player.win_rate.rescaled(0, 100), wins.text)
        for label, player, wins in zip(labels, players, columns["Wins"], strict=True)
    ]
    axis = f"{capitalised(played)} won (dashed: an even share)"
    chart = NamedBars("Win rate", axis, bars, "%", 100 / len(bars))
    return Section("win_rates", "Who wins", lead, columns | more, chart)


def _wins_and_points_section(result: RunResult) -> Section:
    """Show who wins single games, with any points and what those are."""
    rules, more = result.rules, {}
    lead = "Every deal is played once from each seat, so no strategy gets better cards."
    if scores := [player.points for player in result.strategies if player.points]:
        more["Points" if _last_card_counts(rules) else "Points left"] = cells(scores)
        lead += " Points are those in the hand when the first player goes out."
        if rules.finish_doubles:
            lead += " They are doubled where the last card does that."
        if rules.finish_points:
            lead += " The player who goes out scores for the last card."
        if rules.scoring == "winner-collects":
            lead += " What the winner collects from the others is not counted here."
    return wins_section(result.strategies, lead, more, "games")


def _keep_notes(players: Sequence[Standing]) -> str:
    """Return the notes under the table of keep values, on pooling and on unclear verdicts."""
    holders, notes = holders_among(players), []
    if len(holders) < sum(player.hold is not None for player in players):
        notes.append("Players with the same strategy are pooled.")
    if any(holder.hold.verdict == "negligible" for holder in holders):
        notes.append(f"Negligible means within {100 * NEGLIGIBLE:g} of zero.")
    undecided = [holder for holder in holders if holder.hold.verdict == "undecided"]
    if corrected := [holder.name for holder in undecided if excludes_zero(holder.value)]:
        notes.append(
            f"For {listed(corrected)} the range is clear of zero, but not once it is corrected "
            f"for making {len(holders)} comparisons."
        )
    return " ".join(notes)


def keep_section(players: Sequence[Standing], played: str) -> Section:
    """Show each hold's keep value and verdict."""
    holders = holders_among(players)
    columns = {
        "Strategy": texts(holder.name for holder in holders),
        "Twin wins": percents(holder.hold.twin_win_rate for holder in holders),
        "Keep value": points(holder.value for holder in holders),
        "Verdict": [Cell(each.hold.verdict, verdict=each.hold.verdict) for each in holders],
    }
    bars = [
        Bar(holder.name, holder.value.rescaled(0, 100), value.text, TONES[holder.hold.verdict])
        for holder, value in zip(holders, columns["Keep value"], strict=True)
    ]
    chart = NamedBars("Keep value", f"Wins gained or lost in 100 {played}", bars, two_sided=True)
    lead = (
        "Each deal is played again by a twin, who holds nothing back. The keep value is "
        f"how many more {played} in 100 the strategy wins than its twin."
    )
    return Section(
        "keep_values", "What holding back is worth", lead, columns, chart, _keep_notes(players)
    )


def _quantile_cell(result: RunResult, turns: Estimate) -> list[Cell]:
    """Write a quantile of game length as a column of one cell, marked if it was cut off."""
    [written] = cells([turns], least=0)
    is_cut_off = result.unfinished and turns.value >= result.rules.turn_limit
    return [Cell(f"{written.text}+", "cut off") if is_cut_off else written]


def _length_section(result: RunResult) -> Section:
    """Show how long games last, with a histogram."""
    length, limit = result.game_length, f"the limit of {result.rules.turn_limit:,}"
    extreme = (
        f"{counted(result.unfinished, 'game')} reached {limit} unfinished; the figures count that "
        "as the end"
        if result.unfinished
        else f"The longest game took {length.longest:,}, and none was cut off at {limit}"
    )
    columns = {
        "Mean": cells([result.turns]),
        "Median": _quantile_cell(result, length.median),
        "90% end by": _quantile_cell(result, length.p90),
        "99% end by": _quantile_cell(result, length.p99),
        "Unfinished": percents([result.unfinished_rate]),
    }
    bands = [Band(b.from_turns, b.to_turns, b.games / result.games) for b in length.distribution]
    drawn = max(sum(band.first <= length.p99.value for band in bands), 1)
    marks = {"median": length.median.value, "mean": result.turns.value}
    lead = f"Turns of all players together, until {the_end(result.rules)}. {extreme}."
    chart = Histogram("Game length", "turns", bands, drawn, marks)
    return Section("game_length", "How long games last", lead, columns, chart)


def _seats_section(result: RunResult) -> Section:
    """Show each seat's win rate, and its advantage over an even share."""
    even = 1 / result.players
    advantages = [seat.win_rate.rescaled(-even, 1) for seat in result.seats]
    columns = {
        "Seat": texts(f"Seat {number}" for number in range(result.players)),
        "Wins": percents(seat.win_rate for seat in result.seats),
        "Advantage": points(advantages),
    }
    in_points = [advantage.rescaled(0, 100) for advantage in advantages]
    chart = Columns(
        "Seat advantage", "Seat (0 moves first)", "Points above an even share", in_points
    )
    lead = f"Seat 0 moves first. The advantage is the points above an even share of {even:.1%}."
    return Section("seats", "What the seat is worth", lead, columns, chart)


def player_tables(players: Sequence[Standing], more: Sequence[dict[str, float]]) -> dict[str, Data]:
    """Return the CSV tables of win rates, with `more` columns for each player, and keep values."""
    win_rates = [
        {"player": number, "strategy": p.name}
        | spread(win_rate=p.win_rate, mean_place=p.mean_place, last_rate=p.last_rate)
        | columns
        for number, (p, columns) in enumerate(zip(players, more, strict=True), 1)
    ]
    keep_values = [
        {"strategy": name, "twin": hold.twin}
        | {"adjusted_p": hold.adjusted_p, "verdict": hold.verdict}
        | spread(keep_value=value, twin_win_rate=hold.twin_win_rate)
        for name, value, hold in holders_among(players)
    ]
    estimates = [
        name + end for name in ("keep_value", "twin_win_rate") for end in ESTIMATE_SUFFIXES
    ]
    return {
        "win_rates": Data(win_rates),
        "keep_values": Data(keep_values, ["strategy", "twin", *estimates, "adjusted_p", "verdict"]),
    }


def _csv_tables(result: RunResult) -> dict[str, Data]:
    length = result.game_length
    scores = [spread(points=p.points) if p.points else {} for p in result.strategies]
    summary = (
        {"games": result.games, "unfinished": result.unfinished, "longest": length.longest}
        | spread(mean=result.turns, median=length.median, p90=length.p90, p99=length.p99)
        | spread(unfinished_rate=result.unfinished_rate)
    )
    distribution = [
        {"from_turns": band.from_turns, "to_turns": band.to_turns, "games": band.games}
        | spread(ended_by=band.ended_by)
        for band in length.distribution
    ]
    return player_tables(result.strategies, scores) | {
        "game_length": Data([summary]),
        "length_distribution": Data(distribution),
        "seats": Data(
            [{"seat": n} | spread(win_rate=s.win_rate) for n, s in enumerate(result.seats)]
        ),
    }


def _document(result: RunResult) -> Document:
    twins = f" and {counted(result.twin_games, 'twin game')}" if result.twin_games else ""
    sections = [
        _wins_and_points_section(result),
        keep_section(result.strategies, "games"),
        _length_section(result),
        _seats_section(result),
    ]
    return Document(
        "Is holding cards back worth it?" if result.holders else "Which strategy wins?",
        basis(result, f"{counted(result.games, 'game')}{twins}, {result.players} players"),
        [section for section in sections if section.rows],
        _csv_tables(result),
    )


STUDY = Study(
    Run,
    RunResult,
    _finding,
    _document,
    plots=("win_rates", "keep_values", "game_length", "seats"),
    tables=("win_rates", "keep_values", "game_length", "length_distribution", "seats"),
)
