"""Which kinds of card are worth keeping."""

from makao_sim.game.cards import CardSet
from makao_sim.game.groups import spelt
from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.rules.tables import kinds
from makao_sim.play.execution.steps import Steps
from makao_sim.players.naming import Entry
from makao_sim.players.terms import ROLES
from makao_sim.questions.core.comparison import Condition, compare
from makao_sim.questions.core.effects import judged_gains
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.holding.advice import baseline


def cards_to_save(rules: Rules) -> CardSet:
    roles = (ROLES[role](rules) for role in ("wilds", "suit-cards", "penalties"))
    return next(filter(None, roles), 0)


def as_a_value(cards: CardSet) -> str:
    """As a habit takes them: A/JK."""
    return spelt(cards).replace(" ", "/")


def keeper(cards: CardSet, player: Entry | None = None) -> Entry:
    return (player or baseline()).plus(f"keep={as_a_value(cards)}")


def _paying(
    spec: Spec, name: str, table: Condition, player: Entry, others: dict[CardSet, Entry]
) -> Steps[list[CardSet]]:
    """Those of `others` that clearly beat `player`, the best first."""
    variants = [player, *others.values()]
    [found] = yield from compare(spec, name, variants, [table], is_reported=False)
    judgements = judged_gains([(found, n) for n in range(1, len(variants))], spec.goal)
    gains = dict(zip(others, judgements, strict=True))
    paying = [cards for cards, gain in gains.items() if gain["verdict"] == "pays"]
    return sorted(paying, key=lambda cards: -gains[cards]["value"].value)


def cards_worth_keeping(spec: Spec, table: Condition) -> Steps[CardSet]:
    """The kind whose keeping pays most, and any that clearly add to it. Where none pays, those that
    a player would think of keeping. No reported figure uses these deals."""
    alone = {kind: keeper(kind) for kind in kinds(spec.rules)}
    paying = (yield from _paying(spec, "kinds-alone", table, baseline(), alone)) if alone else []
    if len(paying) < 2:
        return sum(paying) or cards_to_save(spec.rules)
    best, *others = paying
    added = {kind: keeper(best | kind) for kind in others}
    return best | sum((yield from _paying(spec, "kinds-added", table, alone[best], added)))
