"""What is a special card in the opening hand worth?"""

from makao_sim.common.errors import InputError
from makao_sim.game.groups import one_of
from makao_sim.game.rules.tables import kinds
from makao_sim.play.execution.steps import Steps
from makao_sim.play.lineup import USUAL_PLAYER, StandIn
from makao_sim.players.naming import Entry
from makao_sim.questions.changes import ChangesResult
from makao_sim.questions.core.comparison import against, compare
from makao_sim.questions.core.effects import effects
from makao_sim.questions.core.options import option
from makao_sim.questions.core.spec import Spec
from makao_sim.questions.core.values import STRATEGY, table_sizes


class OpeningCards(Spec):
    """Measure what STRATEGY gains when it is dealt each kind of special card for a plain one."""

    strategy: Entry = option(STRATEGY, "Who is dealt the card.", USUAL_PLAYER, is_an_argument=True)
    opponents: Entry | None = option(STRATEGY, "Who fills the other seats. By default STRATEGY.")
    players: list[int] = table_sizes(2, 4)

    def settle(self) -> None:
        super().settle()
        if not kinds(self.rules):
            raise InputError("These rules have no special cards to put a value on.")

    def answer(self) -> Steps[ChangesResult]:
        special = kinds(self.rules)
        variants = [StandIn(self.strategy, planted=cards) for cards in (self.rules.plain, *special)]
        conditions = against([self.opponents or self.strategy], self.players, self.rules)
        tables = yield from compare(self, "changes", variants, conditions, to_the_end=True)
        labels = [one_of(kind, self.rules.all_cards) for kind in special]
        return ChangesResult(strategy=self.strategy.name, effects=effects(tables, labels))
