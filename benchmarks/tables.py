"""This module screens many rule sets and sizes of table, and times commands at the slowest."""

import functools
import json
import random
import shlex
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import IS_A_TRIAL, Row, limited, scaled
from benchmarks.processes import HOLD, wait
from benchmarks.release import FAMILY, FAMILY_WITH_SUIT_RUNS
from benchmarks.strength import rule_sets
from makao_sim import advise, card_names, compare, game_log, replay
from makao_sim.engine.rules.presets import DEFAULT_RULES
from makao_sim.engine.rules.reading import find_rules
from makao_sim.engine.rules.ruleset import Rules, most_players
from makao_sim.engine.rules.writing import as_options

LEARNER = "casual+singles-first+keep=A+attack=3"  # It is the kind of player that `hold` tries.
SCREENING_GAMES = 400
HAND, TURNS = 8, 100
TIMES_THE_DEFAULT = 3
PATIENCE = 60  # A command is stopped after these seconds, so that the benchmark always ends.


class Table(NamedTuple):
    """A table is a rule set with its name, and a number of players."""

    name: str
    rules: Rules
    players: int

    def __str__(self) -> str:
        return f"{self.name}, {self.players} players"


DEFAULT_DUEL = Table("the default rules", DEFAULT_RULES, 2)


class Screened(NamedTuple):
    """These are the seconds that a game, a move and a piece of advice took at one table."""

    table: Table
    game: float
    move: float
    advice: float


def all_tables() -> list[Table]:
    """Seat two, four and as many players as fit under each rule set."""
    families = {"family rules": FAMILY, "family rules with `runs=same-suit`": FAMILY_WITH_SUIT_RUNS}
    named = rule_sets() | {name: find_rules(changes) for name, changes in families.items()}
    return [
        Table(name, rules, players)
        for name, rules in named.items()
        for players in sorted({min(size, most_players(rules)) for size in (2, 4, 10)})
    ]


def position(table: Table) -> dict[str, str]:
    """Return the options of `advise` for a seeded hand, with a card of the top card's suit."""
    rules, generator = table.rules, random.Random(1)
    top = generator.choice(card_names(rules.plain).split())
    cards = card_names(rules.all_cards).split()
    cards.remove(top)
    generator.shuffle(cards)
    cards.insert(0, cards.pop(next(n for n, card in enumerate(cards) if card[-1] == top[-1])))
    each = min(5, (rules.card_count - HAND - 1) // table.players)
    others = ",".join([str(each)] * (table.players - 1))
    return {"hand": ",".join(cards[:HAND]), "top": top, "others": others}


def _screened(table: Table) -> Screened:
    """Play a few games at a table and ask for advice there, in this process."""
    games, started = SCREENING_GAMES, time.process_time()
    played = compare(
        [LEARNER, "casual"], players=table.players, rules=table.rules, games=games, seed=1, jobs=1
    )
    seconds = time.process_time() - started
    typed, started = position(table), time.perf_counter()
    advise(typed["hand"], typed["top"], typed["others"], rules=table.rules, seed=1)
    advice = time.perf_counter() - started
    return Screened(table, seconds / games, seconds / played.to_dict()["moves"], advice)


@functools.cache
def _screening() -> list[Screened]:
    """Screen every table, once for the whole run."""
    _screened(DEFAULT_DUEL)  # This compiles.
    return [*map(_screened, all_tables()[:: 60 if IS_A_TRIAL else 1])]


def slowest(count: int, *costs: Callable[[Screened], float]) -> list[Table]:
    """Return the `count` tables that the screening found worst by each of the costs, once each."""
    found = (sorted(_screening(), key=cost, reverse=True)[: scaled(count)] for cost in costs)
    return [*{str(each.table): each.table for some in found for each in some}.values()]


def _options(table: Table) -> str:
    return shlex.join(as_options(table.rules))


def _hold(table: Table) -> str:
    return f"{HOLD} --players {table.players} {_options(table)}"


def _advise(table: Table) -> str:
    typed = " ".join(f"--{key} {value}" for key, value in position(table).items())
    return f"advise --seed 1 {typed} {_options(table)}"


def _review(folder: Path, table: Table) -> str:
    """Store the game of `casual` that comes nearest to 100 turns, and return its review's words."""
    log = game_log("casual", games=scaled(5000), players=table.players, rules=table.rules, seed=1)
    game = int(log["game"].to_numpy()[abs(log["turns"].to_numpy() - TURNS).argmin()])
    played = replay("casual", game=game, players=table.players, rules=table.rules, seed=1)
    (file := folder / "game.json").write_text(json.dumps(played.to_dict()))
    return f"review {shlex.quote(str(file))} --seed 1" + (" --worlds 10" if IS_A_TRIAL else "")


def _worst(what: str, command: Callable[[Table], str], tables: Iterable[Table]) -> Row:
    """Run a whole command at each table, and set the longest wait beside a default duel's."""
    # The median leaves out a first round that compiles.
    usual = statistics.median(wait(command(DEFAULT_DUEL)) for _ in range(scaled(3)))
    waits = {str(table): wait(command(table), patience=PATIENCE) for table in tables}
    print(f"{what}: {', '.join(f'{name} {each:.1f} s' for name, each in waits.items())}")
    where, longest = max(waits.items(), key=lambda pair: pair[1])
    took = f"{longest:.1f} s" if longest < PATIENCE else f"stopped at {PATIENCE} s"
    cells = [what, f"{usual:.1f} s", where, took]
    return limited(cells, longest / usual, TIMES_THE_DEFAULT, "times")


def waits() -> Iterator[Row]:
    """Time `hold`, `advise` and `review` at the tables where each is likely to be slowest."""
    # A budget that shrinks with the length of games leaves the cost of a move, so both count.
    by_games = slowest(3, lambda each: each.game, lambda each: each.move)
    in_a_match = slowest(1, lambda each: each.game * each.table.rules.has_a_match)
    yield _worst("The short answer of `hold`", _hold, by_games + in_a_match)
    yield _worst(f"`advise`, with {HAND} cards", _advise, slowest(6, lambda each: each.advice))
    # A review advises at one seat's turns, which are fewer at a large table.
    by_turns = slowest(
        3,
        lambda each: each.advice / each.table.players,
        lambda each: each.move / each.table.players,
    )
    with tempfile.TemporaryDirectory() as folder:
        review = functools.partial(_review, Path(folder))
        yield _worst(f"`review` of a game of about {TURNS} turns", review, by_turns)
