"""The best of many settings of a strategy's parameters, by successive halving.

In each round the settings play the same new deals, and the worse half is dropped. The winner was
chosen for its luck as well as its merit, so every figure reported is from deals that the search
never played.
"""

import dataclasses
import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

from makao_sim.common.seeds import derived_seed
from makao_sim.common.words import counted, listed, plain_number
from makao_sim.game.rules.reading import RulesSource
from makao_sim.game.rules.settings import DEFAULT_PRESET
from makao_sim.play.context import MAX_STAND_INS
from makao_sim.play.execution.budget import Budget, Games, new_budget
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import StandIn, command_line, new_line_up
from makao_sim.play.measurements.trials import Trial
from makao_sim.play.stats.estimates import Estimate, difference
from makao_sim.play.stats.moments import Moments
from makao_sim.play.stats.verdicts import judge
from makao_sim.players.contract import Named
from makao_sim.players.naming import Entry
from makao_sim.tasks.paired import Paired
from makao_sim.tasks.phrases import percent, wins
from makao_sim.tasks.result import Judged
from makao_sim.tasks.task import Task
from makao_sim.tasks.tuning.ranges import checked_ranges
from makao_sim.tasks.tuning.result import Number, Profile, ProfilePoint, Setting, Tried, TuneResult

DEFAULT_OPPONENT = "reader+keep-wilds"
DEFAULT_GAMES, SLOW_GAMES = 100_000, 4000
FEWEST_GAMES = 200  # before a setting is dropped, where the budget has that many
PROFILE_VALUES, PROFILE_SHARE = 9, 1 / 5


def _spread_over(values: list[Number]) -> set[Number]:
    steps = PROFILE_VALUES - 1
    return {values[round(step * (len(values) - 1) / steps)] for step in range(PROFILE_VALUES)}


def _in_words(setting: Setting) -> str:
    return listed([f"{name}={plain_number(value)}" for name, value in setting.items()])


class TuneTask(Task[TuneResult]):
    """`games` are those of the winner's test. A setting that lasts the search plays as many."""

    result_type = TuneResult

    def __init__(
        self,
        strategy: Named,
        ranges: Mapping[str, Any],
        opponents: Sequence[Named] = (),
        players: int | None = None,
        games: Games = None,
        seed: int | None = None,
        rules: RulesSource = DEFAULT_PRESET,
    ) -> None:
        named = [strategy, *(opponents or [DEFAULT_OPPONENT])]
        self._table = table = new_line_up(named, players, seed, rules)
        self.start, is_slow = table.entries[0], any(each.base.is_slow for each in table.entries)
        self._games = new_budget(games, None, SLOW_GAMES if is_slow else DEFAULT_GAMES).games
        self.ranges = checked_ranges(self.start, ranges)
        every = itertools.product(*self.ranges.values())
        self._settings = [dict(zip(self.ranges, values, strict=True)) for values in every]
        self._entries = [self.start.using(setting) for setting in self._settings]
        self._rounds = (len(self._settings) - 1).bit_length()
        options = [
            *(f"--over={name}={','.join(map(plain_number, v))}" for name, v in self.ranges.items()),
            *(f"--opponents={entry.name}" for entry in table.entries[1 : len(named)]),
            *(f"--players={table.players}", f"--games={self._games}"),
        ]
        words = [word for option in options for word in option.split("=", 1)]
        reproduce = command_line("tune", [self.start.name], words, table.rules, table.seed)
        super().__init__(reproduce, table.entries, table.rules, table.seed)

    def _trial(self, key: str, deals: str, games: float, entries: Sequence[Entry]) -> Part[Moments]:
        """Trials with the same name for their `deals` play the same ones."""
        line_up = dataclasses.replace(
            self._table,
            entries=(entries[0], *self._table.entries[1:]),
            seed=derived_seed(self._table.seed, deals),
            stand_ins=tuple(map(StandIn, entries)),
        )
        return Part(key, Trial(line_up, is_reported=deals == "fresh"), Budget(math.ceil(games)))

    def _games_by(self, rounds: int) -> int:
        """That a setting has played after so many. They double from round to round."""
        fewest = min(FEWEST_GAMES * rounds, self._games * rounds // max(self._rounds, 1))
        return max(self._games // 2 ** (self._rounds - rounds), fewest, rounds) if rounds else 0

    def _round(self, number: int, left: list[int]) -> list[Part[Moments]]:
        games = max(self._games_by(number + 1) - self._games_by(number), 1)
        entries = [self._entries[index] for index in left]
        return [
            self._trial(
                f"round-{number}/{n}", f"round-{number}", games, entries[n:][:MAX_STAND_INS]
            )
            for n in range(0, len(entries), MAX_STAND_INS)
        ]

    def _search(self, tallies: Tallies) -> tuple[list[Part[Moments]], list[Tried], int]:
        """The parts still to be played in the round that it has come to, how far each setting got,
        and the index of the leader. Of equals, the one nearest the start is kept."""
        tried = [Tried(setting, 0, 0) for setting in self._settings]
        won, left = [0] * len(tried), [*range(len(tried))]
        for number in range(self._rounds):
            parts = self._round(number, left)
            if not all(part in tallies for part in parts):
                return parts, tried, left[0]
            trials = [Paired.of(part, tallies) for part in parts]
            places = [(paired, n) for paired in trials for n in range(len(paired.trial.variants))]
            for index, (paired, variant) in zip(left, places, strict=True):
                won[index] += paired.wins({variant: 1}).total
                tried[index].rounds += 1
                tried[index].games += paired.games
            left.sort(key=lambda index: (-won[index], self._distance(index)))
            del left[(len(left) + 1) // 2 :]
        return [], tried, left[0]

    def _distance(self, index: int) -> list[float]:
        at_first = self.start.values
        return [abs(value - at_first[name]) for name, value in self._settings[index].items()]

    def _test(self, winner: int) -> Part[Moments]:
        return self._trial("test", "fresh", self._games, [self.start, self._entries[winner]])

    def _profiles(self, winner: int) -> dict[str, tuple[list[Number], Part[Moments]]]:
        """By parameter. The winner's own value comes first."""
        best, entry, found = self._settings[winner], self._entries[winner], {}
        for name, values in self.ranges.items():
            if len(values) > 1:
                shown = [best[name], *sorted(_spread_over(values) - {best[name]})]
                entries = [entry.using({name: value}) for value in shown]
                part = self._trial(f"profile/{name}", "fresh", PROFILE_SHARE * self._games, entries)
                found[name] = shown, part
        return found

    def plan(self, tallies: Tallies) -> list[Part[Moments]]:
        searching, _, winner = self._search(tallies)
        return searching or [self._test(winner), *(p for _, p in self._profiles(winner).values())]

    def _is_the_start(self, setting: Setting) -> bool:
        return setting.items() <= self.start.values.items()

    def _finding(self, best: Setting, win_rate: Estimate, gain: Judged) -> list[str]:
        among = f"Of {counted(len(self._settings), 'setting')}, {_in_words(best)} did best"
        amount, start = wins(gain.value.value), f"{self.start.name} as it was"
        against_the_start = {
            "pays": f"That is {amount} wins in 100 more than {start}.",
            "costs": f"That is {amount} wins in 100 fewer than {start}.",
            "negligible": f"That hardly differs from {start}.",
            "undecided": f"That is not clearly different from {start}.",
        }[gain.verdict]
        at_an_end = [
            name
            for name, values in self.ranges.items()
            if len(values) > 2 and best[name] in (values[0], values[-1])
            if best[name] not in (0, self.start.parameters[name].high)
        ]
        return [
            f"{among}: on fresh deals it wins {percent(win_rate, 1)}.",
            "That is the setting it had." if self._is_the_start(best) else against_the_start,
            f"A better {listed(at_an_end, 'or')} may lie beyond the values tried."
            if at_an_end
            else "",
        ]

    def summarise(self, tallies: Tallies) -> TuneResult:
        _, tried, winner = self._search(tallies)
        best, test = self._settings[winner], Paired.of(self._test(winner), tallies)
        change = test.gain(1).known_exactly() if self._is_the_start(best) else test.gain(1)
        gain, profiles = Judged(players=test.players, **judge([change])[0]), []
        for name, (values, part) in self._profiles(winner).items():
            paired = Paired.of(part, tallies)
            changes = [
                Estimate(0, 0, 0),
                *(difference(paired.gain(n)) for n in range(1, len(values))),
            ]
            points = sorted(map(ProfilePoint, values, changes), key=lambda point: point.value)
            profiles.append(Profile(name, paired.games, points))
        return TuneResult(
            **self.header,
            finding=self.briefly(self._finding(best, test.win_rate(1), gain), tallies),
            strategy=self.start.name,
            opponents=[entry.name for entry in self._table.entries[1:]],
            players=test.players,
            games=tallies.games,
            test_games=test.games,
            best=best,
            name=self._entries[winner].name,
            win_rate=test.win_rate(1),
            start_win_rate=test.win_rate(0),
            gain=gain,
            settings=tried,
            profiles=profiles,
        )
