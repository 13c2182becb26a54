"""Which of the cards that a player would think of saving are worth it."""

from makao_sim.game.cards import CardSet
from makao_sim.game.groups import by_rank, spelt
from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.execution.parts import Part, Tallies
from makao_sim.play.lineup import StandIn
from makao_sim.play.stats.moments import Moments
from makao_sim.play.stats.verdicts import judge
from makao_sim.players.naming import Entry
from makao_sim.players.terms import ROLES
from makao_sim.tasks.paired import Paired, plan_trial
from makao_sim.tasks.planner import Planner


def cards_to_save(rules: Rules) -> CardSet:
    roles = (ROLES[role](rules) for role in ("wilds", "suit-cards", "penalties"))
    return next(filter(None, roles), 0)


def as_a_value(cards: CardSet) -> str:
    """As a habit takes them: A/JK."""
    return spelt(cards).replace(" ", "/")


def keeping(cards: CardSet) -> str:
    return f"keep={as_a_value(cards)}"


class KeptCards:
    """Each rank is left out in turn, on deals that no reported figure uses."""

    def __init__(self, planner: Planner, player: Entry, opponent: Entry, players: int) -> None:
        self._all = cards_to_save(planner.rules)
        self._ranks = by_rank(self._all)
        self.parts: list[Part[Moments]] = []
        if len(self._ranks) > 1:
            sets = [self._all, *(self._all & ~rank for rank in self._ranks)]
            variants = [StandIn(player.plus(keeping(cards))) for cards in sets]
            self.parts = [
                plan_trial(planner, "kept", variants, opponent, players, is_reported=False)
            ]

    def chosen(self, tallies: Tallies) -> CardSet:
        """The ranks that clearly add to the others, or else the one that seems best."""
        if not self.parts:
            return self._all
        paired = Paired.of(self.parts[0], tallies)
        gains = judge([paired.wins({0: 1, n: -1}) for n in range(1, len(self._ranks) + 1)])
        by_gain = dict(zip(self._ranks, gains, strict=True))
        paying = sum(rank for rank, gain in by_gain.items() if gain["verdict"] == "pays")
        return paying or max(by_gain, key=lambda rank: by_gain[rank]["value"].value)
