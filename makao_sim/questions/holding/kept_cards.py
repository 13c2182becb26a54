"""Which of the cards that a player would think of saving are worth it."""

from makao_sim.game.cards import CardSet
from makao_sim.game.groups import by_rank, spelt
from makao_sim.game.rules.ruleset import Rules
from makao_sim.play.execution.steps import Steps
from makao_sim.play.stats.verdicts import judge
from makao_sim.players.naming import Entry
from makao_sim.players.terms import ROLES
from makao_sim.questions.core.comparison import Condition, compare
from makao_sim.questions.core.spec import Spec


def cards_to_save(rules: Rules) -> CardSet:
    roles = (ROLES[role](rules) for role in ("wilds", "suit-cards", "penalties"))
    return next(filter(None, roles), 0)


def as_a_value(cards: CardSet) -> str:
    """As a habit takes them: A/JK."""
    return spelt(cards).replace(" ", "/")


def keeping(cards: CardSet) -> str:
    return f"keep={as_a_value(cards)}"


def cards_worth_keeping(spec: Spec, player: Entry, table: Condition) -> Steps[CardSet]:
    """The ranks that clearly add to the others, or else the one that seems best. Each is left out
    in turn, on deals that no reported figure uses."""
    every = cards_to_save(spec.rules)
    if len(ranks := by_rank(every)) < 2:
        return every
    variants = [player.plus(keeping(cards)) for cards in (every, *(every & ~r for r in ranks))]
    [found] = yield from compare(spec, "kept", variants, [table], is_reported=False)
    gains = judge([found.wins({0: 1, n: -1}) for n in range(1, len(variants))])
    by_rank_kept = dict(zip(ranks, gains, strict=True))
    paying = sum(rank for rank, gain in by_rank_kept.items() if gain["verdict"] == "pays")
    return paying or max(ranks, key=lambda rank: by_rank_kept[rank]["value"].value)
