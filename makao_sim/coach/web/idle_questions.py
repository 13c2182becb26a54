"""This module finds the questions of the rule form that the other answers leave without effect."""

from makao_sim.engine.rules.settings import Settings


def idle_questions(rules: Settings) -> set[str]:
    """Return the settings that need not be asked for under these rules."""
    draws, sit_outs = rules.among(rules.draw_penalties), rules.among(rules.sit_out_penalties)
    demands, suits = rules.among(rules.demand_cards), rules.among(rules.suit_cards)
    has_runs, names_a_suit = rules.runs != "none", suits and rules.suit_effect == "name"
    play_goes_on, hands_count = (
        not rules.end_at_first_out,
        rules.card_points or rules.lone_card_points,
    )
    matters = {
        "joker_stands_in": rules.jokers,
        "after_special pairs": has_runs,
        "stacking after_taking": draws,
        "cancel_cards": draws or rules.cancel_cards,
        "answers hits_previous": rules.attacks,
        "back_when_stacked": rules.among(rules.hits_previous) & rules.attacks,
        "stack_sit_outs while_sitting_out": sit_outs,
        "sit_outs_grow": sit_outs and (rules.stack_sit_outs or rules.answers),
        "demandable must_demand demand_any_rank demand_lasts": demands,
        "open_demand": demands and rules.must_demand,
        "drawing_on_demand": demands and rules.after_drawing != "turn-ends",
        "suit_effect": suits,
        "follow_suit_card": suits and has_runs,
        "wilds_on_named_suit": names_a_suit,
        "duel_reverse": rules.among(rules.reverse_cards),
        "again_draws": rules.among(rules.again_cards),
        "call_at": rules.missed_call_cards,
        "last_card_effect": play_goes_on or hands_count,
        "last_card_names": play_goes_on and rules.last_card_effect and (names_a_suit or demands),
        "finish_doubles lone_card_points": hands_count,
        "match_end": rules.match_points,
        "match_resets": rules.has_a_match,
        "scoring": rules.has_a_match and rules.counts_points,
        "notice_chance caught_cards": rules.cheating,
    }
    return {key for keys, does in matters.items() if not does for key in keys.split()}
