"""Every strategy against every other, at one table size.

Two strategies share a table half and half, and a side's score is its share of the wins. At an odd
table each has the extra seat in half of the games.
"""

import itertools
from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta

from makao_sim.common.errors import InputError
from makao_sim.common.seeds import derived_seed, resolve_seed
from makao_sim.common.words import counted, listed
from makao_sim.game.rules.reading import RulesSource, find_rules
from makao_sim.game.rules.ruleset import check_player_count
from makao_sim.game.rules.settings import DEFAULT_PRESET
from makao_sim.play.execution.budget import Budget, Games, new_budget
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import LineUp, command_line
from makao_sim.play.measurements.tables import TEAM_WINS, UNFINISHED, TableTally, WholeTable
from makao_sim.play.stats.estimates import Estimate, effective_size, rate
from makao_sim.play.stats.ratings import Pair, Ratings, Share, clear_wins, cycles
from makao_sim.players.contract import Named
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.tasks.result import Count, Positive, Result
from makao_sim.tasks.task import Task

DEFAULT_FIELD = (
    *("random", "greedy", "attacker", "suit-keeper", "card-counter", "reader"),
    *("reader+keep-wilds", "expert-no-pass", "expert"),
)
DEFAULT_GAMES_PER_PAIR = 10_000
MAX_FIELD = 40


class Rated(msgspec.Struct):
    name: str
    rating: Estimate


class TournamentResult(Result, kw_only=True, tag="tournament"):
    players: Positive
    games: Positive
    unfinished: Count
    ranking: Annotated[list[Rated], Meta(min_length=2)]
    matrix: list[list[Estimate | None]]  # the row's share of the wins, in the order of the ranking
    cycles: list[list[str]]

    def __post_init__(self) -> None:
        if {len(self.matrix), *map(len, self.matrix)} != {len(self.ranking)}:
            raise ValueError("the matrix must have a row and a column for each strategy")
        if any(row.count(None) != 1 for row in self.matrix):
            raise ValueError("the matrix must have a share for each pair")


def _field(names: Sequence[Named]) -> list[Entry]:
    if not 2 <= len(names) <= MAX_FIELD:
        raise InputError(f"A tournament takes 2 to {MAX_FIELD} strategies, not {len(names)}.")
    entries = parse_entries(names)
    for first, second in itertools.combinations(entries, 2):
        if first.name == second.name:
            raise InputError(f"{first.name} is named twice. Name each strategy once.")
    return entries


def _who_leads(ranking: list[Rated], leaders: list[str]) -> str:
    first, second = ranking[:2]
    if len(leaders) == 1:
        margin = first.rating.value - second.rating.value
        lead = counted(round(margin), "rating point")
        return f"{first.name} is the strongest, {lead} above {second.name}."
    if len(leaders) == len(ranking):
        return "These games do not show which strategy is strongest."
    return f"{listed(leaders)} lead, with ratings too close to separate."


def _finding(
    ranking: list[Rated], leaders: list[str], beaten: int, circles: list[list[str]]
) -> list[str]:
    sentences, others = [_who_leads(ranking, leaders)], len(ranking) - 1
    if beaten and others > 1:
        whom = "every other one" if beaten == others else f"{beaten} of the other {others}"
        sentences.append(f"Head to head, {ranking[0].name} clearly beats {whom}.")
    if circles:
        example = " beats ".join([*circles[0], circles[0][0]])
        sentences.append(f"Strength is not one ladder here: {example}.")
    return sentences


class TournamentTask(Task[TournamentResult]):
    result_type = TournamentResult

    def __init__(
        self,
        names: Sequence[Named] = (),
        players: int = 2,
        games: Games = None,
        precision: float | None = None,
        seed: int | None = None,
        rules: RulesSource = DEFAULT_PRESET,
    ) -> None:
        rules, seed = find_rules(rules), resolve_seed(seed)
        check_player_count(players, rules)
        entries, self._players = _field(names or DEFAULT_FIELD), players
        pairs = list(itertools.combinations(range(len(entries)), 2))
        splits = sorted({players // 2, -(-players // 2)})
        budget = new_budget(games, precision, DEFAULT_GAMES_PER_PAIR * len(pairs))
        rotations = len(pairs) * len(splits) * players
        each = Budget(budget.deals(rotations) * players, budget.precision)
        self._parts: dict[Pair, list[Part[TableTally]]] = {pair: [] for pair in pairs}
        for index, (pair, seats) in enumerate(itertools.product(pairs, splits)):
            first, second = (entries[strategy] for strategy in pair)
            table = (first,) * seats + (second,) * (players - seats)
            # Each has deals of its own, so that their errors are independent.
            measurement = WholeTable(LineUp(table, rules, derived_seed(seed, index)))
            key = f"{first.name}/{seats}/{second.name}"
            self._parts[pair].append(Part(key, measurement, each, self._half_width))
        options = ["--players", str(players), *budget.options(rotations)]
        reproduce = command_line("tournament", [e.name for e in entries], options, rules, seed)
        super().__init__(reproduce, entries, rules, seed)

    def _half_width(self, tally: TableTally) -> float:
        return rate(tally.sample(TEAM_WINS, self._players)).half_width

    def plan(self, tallies: Tallies) -> list[Part[TableTally]]:
        return [part for parts in self._parts.values() for part in parts]

    def summarise(self, tallies: Tallies) -> TournamentResult:
        names, shares = [entry.name for entry in self.entries], dict[Pair, Share]()
        for pair, parts in self._parts.items():
            samples = [tallies[part].sample(TEAM_WINS, self._players) for part in parts]
            value = sum(each.mean for each in samples) / len(samples)
            shares[pair] = Share(value, effective_size(value, samples))
        shares |= {(second, first): share.opposite for (first, second), share in shares.items()}
        ratings, beats = Ratings(shares, len(names)), clear_wins(shares)
        rated = ratings.each
        order = sorted(range(len(names)), key=lambda strategy: -rated[strategy].value)
        ranking = [Rated(names[strategy], rated[strategy]) for strategy in order]
        leaders = [names[each] for each in order if ratings.lead(order[0], each).low <= 0]
        circles = [[names[strategy] for strategy in cycle] for cycle in cycles(beats)]
        beaten = sum(winner == order[0] for winner, _ in beats)
        return TournamentResult(
            **self.header,
            finding=self.briefly(_finding(ranking, leaders, beaten, circles), tallies),
            players=self._players,
            games=tallies.games,
            unfinished=sum(tally.sums[UNFINISHED] for _, tally in tallies),
            ranking=ranking,
            matrix=[[None if a == b else shares[a, b].estimate for b in order] for a in order],
            cycles=circles,
        )
