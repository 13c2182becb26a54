"""The settings, grouped by what a player would ask."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from makao_sim.game.groups import one_of
from makao_sim.game.rules import sentences
from makao_sim.game.rules.ruleset import Rules


@dataclass(frozen=True)
class Topic:
    part: str  # its key in the `explanation` of `rules --json`
    question: str
    settings: str
    sentences: Callable[[Rules], Iterator[str]]
    is_about_cards: bool = False  # that its first setting names

    @property
    def keys(self) -> list[str]:
        return self.settings.split()

    def question_under(self, rules: Rules) -> str:
        cards = self.is_about_cards and rules.among(getattr(rules, self.keys[0]))
        return f"What does {one_of(cards, rules.all_cards)} do?" if cards else self.question


TOPICS = (
    Topic(
        "Start",
        "How are the cards dealt?",
        "deck jokers hand_size duel_extra_cards start_card",
        sentences.the_deal,
    ),
    Topic("A turn", "What may I lay?", "wild_cards free_cards must_lay", sentences.laying),
    Topic("A turn", "What happens when I draw?", "after_drawing", sentences.drawing),
    Topic("A turn", "May I lay several cards?", "runs after_special pairs", sentences.runs),
    Topic(
        "Penalties",
        "Does a card make the next player draw?",
        "draw_penalties stacking cancel_cards answers after_taking hits_previous back_when_stacked",
        sentences.cards_to_draw,
        is_about_cards=True,
    ),
    Topic(
        "Penalties",
        "Does a card skip the next player?",
        "sit_out_penalties stack_sit_outs sit_outs_grow while_sitting_out",
        sentences.turns_to_sit_out,
        is_about_cards=True,
    ),
    Topic(
        "Other special cards",
        "Does a card demand a rank?",
        "demand_cards demandable must_demand demand_any_rank open_demand demand_lasts "
        "drawing_on_demand",
        sentences.demands,
        is_about_cards=True,
    ),
    Topic(
        "Other special cards",
        "Does a card change the suit?",
        "suit_cards suit_effect follow_suit_card wilds_on_named_suit",
        sentences.suits,
        is_about_cards=True,
    ),
    Topic(
        "Other special cards",
        "Does a card reverse play, or give another turn?",
        "reverse_cards duel_reverse again_cards",
        sentences.order_of_play,
    ),
    Topic(
        "The end",
        "Must I call out?",
        "missed_call_cards call_at missed_last_call_cards",
        sentences.calls,
    ),
    Topic(
        "The end",
        "How does the game end?",
        "finish_on_special last_card_effect last_card_names end_at_first_out turn_limit",
        sentences.the_end,
    ),
    Topic("The end", "Do the cards left count as points?", "card_points", sentences.points),
    Topic("Cheating", "May I cheat?", "cheating notice_chance caught_cards", sentences.cheating),
)
