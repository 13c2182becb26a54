"""This module says who plays, under which rules, and from which seed."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from makao_sim.agents.agent import has_the_same_base, new_agent
from makao_sim.agents.compatibility import check_compatibility, has_python_code
from makao_sim.agents.contract import Named
from makao_sim.agents.search import SEARCH
from makao_sim.agents.specs import StrategySpec, parse_strategies
from makao_sim.common.errors import InputError
from makao_sim.common.seeds import resolve_seed
from makao_sim.common.words import listed, python_call, shell_command
from makao_sim.engine.cards import CardSet
from makao_sim.engine.knowledge import keep_track
from makao_sim.engine.rules.presets import DEFAULT_RULES
from makao_sim.engine.rules.reading import RulesSource, find_rules
from makao_sim.engine.rules.ruleset import Rules, check_player_count
from makao_sim.engine.rules.settings import DEFAULT_PRESET, MIN_PLAYERS
from makao_sim.engine.rules.writing import as_argument, as_options, label
from makao_sim.engine.state import NOBODY, new_state
from makao_sim.jit.records import new_record
from makao_sim.sim.execution.tasks import CutOff
from makao_sim.sim.game_loop import FIRST_VARIANT, GameContext
from makao_sim.sim.variants import AS_USUAL

CASUAL = "casual"  # where every ladder of `hold` starts, unless another player is named
USUAL_PLAYER = "reader+keep-wilds"  # a careful one, and the opponent of the other studies
# The first player takes those steps of the default four-player plan that hold cards back.
DEFAULT_TABLE = (
    f"{CASUAL}+keep=suit-cards+singles-first as Player who holds back",
    *[f"{CASUAL} as Casual player"] * 3,
)


def quoted_command(subcommand: str, names: Sequence[str], flags: Sequence[str]) -> str:
    """Return a makao-sim command line, quoted for the shell."""
    looks_like_a_flag = any(name.startswith("-") for name in names)
    words = [*flags, "--", *names] if looks_like_a_flag else [*names, *flags]
    return shell_command(["makao-sim", subcommand, *words])


@dataclass(frozen=True)
class Variant:
    """A variant plays each game again in one player's place, with common random numbers."""

    strategy: StrategySpec
    evidence: int = AS_USUAL  # CANDID or BLIND hides passes; see `variants`.
    planted: CardSet = 0  # It is dealt one of these cards for certain.
    player: int = 0  # the player whose place it takes

    @property
    def is_an_ordinary_player(self) -> bool:
        """Return whether it has no hidden passes and no planted card."""
        return self.evidence == AS_USUAL and not self.planted


@dataclass(frozen=True)
class LineUp:
    """A line-up is the strategies at one table, with their rules, seed and any variants."""

    strategies: tuple[StrategySpec, ...]  # one for each player, in the order named
    rules: Rules
    seed: int
    variants: tuple[Variant, ...] = ()

    def __post_init__(self) -> None:
        check_player_count(self.players, self.rules)
        check_compatibility(self.everyone, self.rules)

    @property
    def players(self) -> int:
        return len(self.strategies)

    @property
    def everyone(self) -> list[StrategySpec]:
        """Return the strategies of the players, and then those of the variants."""
        return [*self.strategies, *(variant.strategy for variant in self.variants)]

    @property
    def needs_knowledge(self) -> bool:
        """Return whether a player here looks at what the moves have made known."""
        searches = any(strategy.base is SEARCH for strategy in self.everyone)
        return searches or self.rules.bluff_call_cards > 0

    @property
    def can_be_named(self) -> bool:
        """Return whether a command line can name every strategy."""
        return not any(strategy.is_function for strategy in self.strategies)

    @property
    def in_words(self) -> str:
        """Describe the table, as in "tidy against random with 3 players"."""
        first, *others = (strategy.name for strategy in self.strategies)
        rules = "" if self.rules == DEFAULT_RULES else f" under the {label(self.rules)}"
        against = listed([*dict.fromkeys(others)])
        return f"{first} against {against} with {self.players} players{rules}"

    def with_twins(self) -> "LineUp":
        """Return a copy whose variants are the twins of those players that have one."""
        twins = enumerate(strategy.twin for strategy in self.strategies)
        variants = tuple(Variant(twin, player=player) for player, twin in twins if twin)
        return dataclasses.replace(self, variants=variants)

    def played_by(self, variant: Variant) -> "LineUp":
        """Return the line-up in which this variant has taken its player's place."""
        strategies = [*self.strategies]
        strategies[variant.player] = variant.strategy
        return LineUp(tuple(strategies), self.rules, self.seed)

    def team_of(self, player: int) -> list[int]:
        """Return the players with the same strategy as this one, itself included."""
        name = self.strategies[player].name
        return [other for other, strategy in enumerate(self.strategies) if strategy.name == name]

    def strategy_of(self, occupant: int) -> StrategySpec:
        """Return the strategy with this index in `GameContext.agents`."""
        is_a_player = occupant < FIRST_VARIANT
        return self.everyone[occupant if is_a_player else occupant - FIRST_VARIANT + self.players]

    def cut_off(self, unfinished: int, games: int) -> CutOff:
        """Return a `CutOff` which says that `unfinished` of these games reached the turn limit."""
        share = unfinished / max(games, 1)
        return CutOff(share, self.rules.turn_limit, self.in_words, self.players, self.rules.decks)

    def request(self, study: str, **options: object) -> str:
        """Return the command line for a study of this table, or failing that, the Python call."""
        if not self.can_be_named:
            function = "compare" if study == "run" else study
            keywords = {**options, "rules": as_argument(self.rules), "seed": self.seed}
            strategies = [strategy.named for strategy in self.strategies]
            return python_call(function, [strategies], keywords)
        names = [strategy.typed for strategy in self.strategies]
        while len(names) > 1 and names[-1] == names[-2]:  # The last fills the other seats.
            names.pop()
        given = options if len(names) == self.players else {"players": self.players, **options}
        flags = [word for name, value in given.items() for word in (f"--{name}", str(value))]
        flags = [*as_options(self.rules), *flags, "--seed", str(self.seed)]
        return quoted_command(study, names, flags)

    def new_context(self) -> GameContext:
        """Compile the strategies if need be, and return a context that is ready to play them."""
        context = new_record(GameContext)
        context.state, context.seed = new_state(self.rules, self.players), self.seed
        keep_track(context.state.table, self.needs_knowledge)
        context.match.players = self.players
        context.variant, context.variant_count = NOBODY, len(self.variants)
        for player, strategy in enumerate(self.strategies):
            context.agents[player] = new_agent(strategy, self.rules)
            context.team[player] = self.team_of(player)[0]
        # A Python strategy may keep notes on its game outside view.memory, and a cheat is chosen
        # before the modifiers are asked.
        needs_whole_games = self.rules.cheating or has_python_code(self.everyone)
        for index, variant in enumerate(self.variants):
            agent = context.agents[FIRST_VARIANT + index] = new_agent(variant.strategy, self.rules)
            record = context.variants[index]
            record.player, record.evidence = variant.player, variant.evidence
            record.planted = variant.planted
            is_alike = has_the_same_base(agent, context.agents[variant.player])
            if is_alike and variant.is_an_ordinary_player and not needs_whole_games:
                context.sharing |= 1 << index
                context.variants_of[variant.player] |= 1 << index
        return context


def seated(strategies: Sequence[StrategySpec], players: int | None) -> tuple[StrategySpec, ...]:
    """Return a strategy for each player. The last one named fills any seats that are left."""
    size = max(len(strategies), MIN_PLAYERS) if players is None else players
    check_player_count(size)
    if len(strategies) > size:
        raise InputError(
            f"{len(strategies)} strategies are named for {size} players. "
            "Name fewer, or raise the number of players."
        )
    return (*strategies, *[strategies[-1]] * (size - len(strategies)))


def new_line_up(
    names: Sequence[Named],
    players: int | None = None,
    seed: int | None = None,
    rules: RulesSource = DEFAULT_PRESET,
) -> LineUp:
    """Read strategies and rules as a user names them, and return their line-up."""
    return LineUp(seated(parse_strategies(names), players), find_rules(rules), resolve_seed(seed))
