"""The whole question: what is asked, and the parts of the answer put together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from makao_sim.common.errors import InputError
from makao_sim.common.seeds import resolve_seed
from makao_sim.game.groups import all_of
from makao_sim.game.rules.reading import RulesSource, find_rules
from makao_sim.game.rules.ruleset import check_player_count
from makao_sim.game.rules.settings import DEFAULT_PRESET
from makao_sim.play.execution.budget import Games, new_budget
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import command_line
from makao_sim.players.contract import Named
from makao_sim.players.modifiers import NO_PASS
from makao_sim.players.naming import Entry, parse_entries
from makao_sim.tasks.hold.experts import Experts, to_a_good_player
from makao_sim.tasks.hold.habits import Habits
from makao_sim.tasks.hold.kept_cards import KeptCards, as_a_value
from makao_sim.tasks.hold.levels import CAREFUL, PLAYERS, Levels, sizes_shown
from makao_sim.tasks.hold.plans import PlanFinder
from makao_sim.tasks.hold.points import what_habits_do_to_points
from makao_sim.tasks.hold.result import Answers, HoldResult, ShortAnswer
from makao_sim.tasks.hold.sheet import Sheet, what_the_sheet_gains
from makao_sim.tasks.hold.situations import Situations, when_to_hold
from makao_sim.tasks.hold.splits import READER, Splits, bluff_or_card
from makao_sim.tasks.hold.summary import FEWEST_GAMES, summary, too_few
from makao_sim.tasks.hold.verdict import overall_verdict
from makao_sim.tasks.planner import Planner, opponents_named, table_sizes
from makao_sim.tasks.task import Task

DEFAULT_BASE = "greedy"
DEFAULT_OPPONENTS = ("reader+keep-wilds", "random", "expert")
DEFAULT_SIZES = (2, 4, 6)
# Games for each comparison, and how many of them a table with a slow player gets one for.
QUICK_GAMES, QUICK_SLOW_SHARE = 48_000, 30
THOROUGH_GAMES, THOROUGH_SLOW_SHARE = 600_000, 15


def plain_base(name: Named) -> Entry:
    [base] = parse_entries([name])
    if base.twin:
        raise InputError(
            f"Each hold is added to the base in turn, so name one without holds: {base.twin.name}, "
            f"not {base.name}."
        )
    if any(modifier is NO_PASS for modifier, _ in base.modifiers):
        raise InputError("With +no-pass no habit of passing could be tried. Leave it out.")
    return base


@dataclass(frozen=True)
class Question:
    """As `hold` was asked, checked."""

    base: Entry
    opponents: list[Entry]
    sizes: list[int]
    planner: Planner
    options: list[str]  # that ask it again, the rules and the seed aside

    def command(self, *names: str) -> str:
        return command_line("hold", names, self.options, self.planner.rules, self.planner.seed)


def new_question(
    strategy: Named | None = None,
    opponents: Sequence[Named] = (),
    players: Sequence[int] = (),
    games: Games = None,
    precision: float | None = None,
    thorough: bool = False,
    seed: int | None = None,
    rules: RulesSource = DEFAULT_PRESET,
) -> Question:
    budget = new_budget(games, precision, THOROUGH_GAMES if thorough else QUICK_GAMES)
    rules = find_rules(rules)
    sizes = table_sizes(players or filter(rules.can_seat, DEFAULT_SIZES))
    check_player_count(sizes[-1], rules)
    slow_share = THOROUGH_SLOW_SHARE if thorough else QUICK_SLOW_SHARE
    planner = Planner(rules, resolve_seed(seed), budget, slow_share)
    base = plain_base(DEFAULT_BASE if strategy is None else strategy)
    others = opponents_named(opponents or DEFAULT_OPPONENTS)
    named = [] if not opponents else [w for o in others for w in ("--opponents", o.name)]
    options = [*named, "--players", ",".join(map(str, sizes)), *budget.options()]
    return Question(base, others, sizes, planner, options + ["--thorough"] * thorough)


class _Opening:
    """The parts of the short answer, which are all against the first opponent."""

    def __init__(self, asked: Question, sizes: list[int], planned: list[int], full: bool) -> None:
        self._planner, self._opponent = planner, opponent = asked.planner, asked.opponents[0]
        self._sizes, self.has_enough_games = sizes, planner.budget.likely_games >= FEWEST_GAMES
        self._kept = KeptCards(planner, parse_entries([CAREFUL])[0], opponent, planned[0])
        self._plans = [PlanFinder(planner, opponent, players, full) for players in planned]
        self.entries = [opponent, *parse_entries(PLAYERS)]

    def _levels(self, tallies: Tallies) -> Levels:
        return Levels(self._planner, self._opponent, self._sizes, self._kept.chosen(tallies))

    def plan(self, tallies: Tallies) -> list[Part[Any]]:
        if not self.has_enough_games:
            return []
        has_chosen = all(part in tallies for part in self._kept.parts)
        searching = [part for finder in self._plans for part in finder.plan(tallies)]
        return [*(self._levels(tallies) if has_chosen else self._kept).parts, *searching]

    def summarise(self, tallies: Tallies) -> dict[str, Any]:
        if not self.has_enough_games:
            sentence = too_few(self._planner.budget.likely_games)
            return {"summary": [sentence], "finding": sentence, "games": tallies.games}
        table, kept = self._levels(tallies), self._kept.chosen(tallies)
        levels = table.summarise(tallies)
        plans = [
            finder.summarise(tallies, table.masters_wins(tallies, finder.players))
            for finder in self._plans
        ]
        cards = all_of(kept, self._planner.rules.all_cards) if kept else None
        sentences = summary(levels, cards, plans[0], self._plans[0].passes(tallies))
        return {
            **{"summary": sentences, "finding": " ".join(sentences), "games": tallies.games},
            **{"levels": levels, "plans": plans, "kept": as_a_value(kept) or None},
        }


class ShortTask(Task[ShortAnswer]):
    """Plays no more than the terminal shows: a few sizes of table, and a plan for the smallest."""

    result_type = ShortAnswer

    def __init__(self, asked: Question) -> None:
        self._opening = _Opening(asked, sizes_shown(asked.sizes), asked.sizes[:1], full=False)
        planner = asked.planner
        super().__init__(asked.command(), self._opening.entries, planner.rules, planner.seed)

    def plan(self, tallies: Tallies) -> list[Part[Any]]:
        return self._opening.plan(tallies)

    def summarise(self, tallies: Tallies) -> ShortAnswer:
        return ShortAnswer(**self.header, **self._opening.summarise(tallies))


class HoldTask(Task[HoldResult]):
    """Situations, the bluff curve and the cheat sheet's rules are tried on the first opponent."""

    result_type = HoldResult

    def __init__(self, asked: Question) -> None:
        planner, base, others, sizes = asked.planner, asked.base, asked.opponents, asked.sizes
        self._base = base
        self._opening = _Opening(asked, sizes, sizes, full=True)
        self._habits = Habits(planner, base, others, sizes)
        self._situations = Situations(planner, base, others[0], sizes)
        self._splits = Splits(planner, base, sizes)
        self._experts = Experts(planner, sizes)
        self._sheet = Sheet(planner, base, others, sizes)
        sections = self._splits, self._experts, self._sheet, self._opening
        entries = [base, *others, *(entry for each in sections for entry in each.entries)]
        super().__init__(asked.command(base.name), entries, planner.rules, planner.seed)

    def plan(self, tallies: Tallies) -> list[Part[Any]]:
        sections = self._habits, self._splits, self._experts, self._sheet
        fixed = [part for each in sections for part in each.parts]
        return fixed + self._situations.plan(tallies) + self._opening.plan(tallies)

    def summarise(self, tallies: Tallies) -> HoldResult:
        habits, situations = self._habits.habits(tallies), self._situations.summarise(tallies)
        reading, splits = self._splits.reading(tallies), self._splits.splits(tallies)
        gains, passes = self._experts.right_to_pass(tallies), self._experts.passes(tallies)
        sheet, opening = self._sheet.summarise(tallies), self._opening.summarise(tallies)
        verdict = overall_verdict(habits, self._base.name)
        return HoldResult(
            **self.header,
            **opening,
            verdict=verdict if self._opening.has_enough_games else opening["finding"],
            answers=Answers(
                when=when_to_hold(situations),
                bluff=bluff_or_card(reading, splits),
                expert=to_a_good_player(gains, passes),
                cheat_sheet=what_the_sheet_gains(sheet, habits),
                points=what_habits_do_to_points(habits),
            ),
            base=self._base.name,
            holds=habits,
            bluff_curve=self._habits.bluff_curve(tallies),
            situations=situations,
            reader=READER,
            reading=reading,
            splits=splits,
            right_to_pass=gains,
            expert_passes=passes,
            cheat_sheet=sheet,
        )
