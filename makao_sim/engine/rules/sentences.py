"""This module explains a rule set in sentences, and says how it differs from the default.

It holds the sentences that rest on several settings. A setting's own words are beside its
declaration, in `settings.py`.
"""

from collections.abc import Iterator, Mapping

import msgspec
from msgspec.structs import replace

from makao_sim.common.errors import InputError
from makao_sim.common.words import capitalised, counted
from makao_sim.engine.cards import FIRST_JOKER, JOKERS, RANKS, SUIT_COUNT, CardSet, any_of, one_of
from makao_sim.engine.rules.presets import DEFAULT_RULES, PRESETS, differences
from makao_sim.engine.rules.ruleset import Rules, most_players
from makao_sim.engine.rules.settings import (
    CARD_TABLES,
    DEFAULT_PRESET,
    GROUP_SETTINGS,
    SCORE_SETTINGS,
    SETTINGS,
    OurChoice,
    Remark,
    Topic,
    settings_under,
)
from makao_sim.engine.rules.values import as_text

LONGEST_QUOTE = 170  # characters of the default rules that a difference may quote
DIFFERENCES = f"How they differ from the default, {DEFAULT_PRESET}"
_CHOICE_MARK = "[choice]"  # It is shown after a sentence that is `OurChoice`.
_ABOUT_CARDS = (Topic.CARDS_TO_DRAW, Topic.SITTING_OUT, Topic.DEMANDS, Topic.SUITS)


def _phrase(rules: Rules, key: str, **blanks: str) -> str:
    """Return the phrase that a setting declares for its value, with its blanks filled in."""
    return SETTINGS[key].phrases[getattr(rules, key)].format(**blanks)


def _a_card_of(rules: Rules, group: str) -> str:
    """Return words such as "a 2 or 3" for the cards that a setting's value names."""
    return one_of(rules.among(group), rules.all_cards)


def _describe_the_deal(rules: Rules) -> Iterator[str]:
    lowest = RANKS[(FIRST_JOKER - rules.deck) // SUIT_COUNT]
    jokers = counted(rules.jokers, "Joker") if rules.jokers else "no Jokers"
    yield OurChoice(f"The deck has {rules.deck} cards, from {lowest} to Ace, and {jokers}.")
    if rules.decks > 1:
        yield (
            f"Two such decks are shuffled together, which makes {rules.card_count} cards. A card's "
            "copy has its rank and its suit."
        )
    else:
        yield "There is one deck. Real tables add a second from about five players."
    duel = f", or {rules.dealt_each(2)} if two play" if rules.duel_extra_cards else ""
    yield f"Up to {most_players(rules)} players get {counted(rules.hand_size, 'card')} each{duel}."
    joker = " A Joker is put back." if rules.jokers and rules.start_card != "plain" else ""
    yield OurChoice(f"The next card is turned up. {_phrase(rules, 'start_card')}{joker}")


def _describe_laying(rules: Rules) -> Iterator[str]:
    cards = rules.among(rules.wild_cards) if rules.stand_ins else rules.wilds
    wilds = f", or any {any_of(cards, rules.all_cards)}" if cards else ""
    yield f"Lay a card of the suit or rank in force{wilds}. Or draw."
    if rules.among(rules.free_cards):
        yield f"Any card may be laid on {_a_card_of(rules, rules.free_cards)}."
    if rules.stand_ins:
        yield (
            "Wherever a card may be laid, in a run or as an answer too, a Joker may stand for it. "
            "You name that card, and it takes effect. The Joker has no effect of its own."
        )
    if rules.transparent:
        joker = capitalised(one_of(rules.transparent, rules.all_cards))
        yield OurChoice(f"{joker} leaves the card and the suit in force as they were.")


def _describe_drawing(rules: Rules) -> Iterator[str]:
    yield OurChoice(_phrase(rules, "after_drawing", may="must" if rules.must_lay else "may"))
    yield OurChoice(
        "An empty stock is refilled from the pile. Cards that still cannot be drawn are forgiven, "
        "and with nothing to draw you must lay if you can."
    )


def _describe_runs(rules: Rules) -> Iterator[str]:
    if rules.runs == "none":
        yield "You lay one card in a turn."
        return
    yield f"After a plain card you may run on with {_phrase(rules, 'runs')}, and stop anywhere."
    after_special, cards = _phrase(rules, "after_special"), rules.among(rules.suit_cards)
    if cards and rules.follow_suit_card != "never" and rules.after_special != "run":
        after_special += f" {capitalised(one_of(cards, rules.all_cards))} is the exception."
    yield OurChoice(after_special)
    if rules.pairs != "free":
        yield _phrase(rules, "pairs")


def _describe_amounts(rules: Rules, amounts: dict[str, int], unit: str, duty: str) -> Iterator[str]:
    """Yield a sentence such as "A 2 adds 2 cards to draw." for each group of penalty cards."""
    for group, amount in amounts.items():
        if rules.among(group):
            yield f"{capitalised(_a_card_of(rules, group))} adds {counted(amount, unit)} to {duty}."


def _describe_own_answers(rules: Rules, attacks: CardSet) -> Iterator[str]:
    """Yield a sentence for each of these penalty cards that the setting `answers` lists."""
    deck = rules.all_cards
    for group, named in rules.answers.items():
        if attack := rules.among(group) & attacks:
            answers, card = rules.among(named), one_of(attack, deck)
            harmless = answers & ~rules.attacks
            wiping = (
                f" {capitalised(one_of(harmless, deck))} wipes the penalty out." if harmless else ""
            )
            who = f"Only {one_of(answers, deck)}" if answers else "Nothing"
            joker = ", or a Joker that stands for one" if answers and rules.stand_ins else ""
            yield f"{who} answers {card}{joker}.{wiping}"


def _otherwise(rules: Rules, attacks: CardSet, clause: str) -> str:
    """Make a sentence of a clause, with "Otherwise" if some `attacks` have their own answers."""
    is_an_exception = attacks & rules.among(rules.answers)
    return f"Otherwise {clause}" if is_an_exception else capitalised(clause)


def _describe_going_back(rules: Rules, attacks: CardSet) -> Iterator[str]:
    """Yield the sentence on those of `attacks` that hit the previous player, if any do."""
    if cards := rules.among(rules.hits_previous) & attacks:
        way = "back too" if rules.back_when_stacked else "forward"
        yield OurChoice(
            f"{capitalised(one_of(cards, rules.all_cards))} hits the previous player, who "
            f"answers out of turn. Laid on a pending penalty, it sends it all {way}."
        )


def _describe_drawing_penalties(rules: Rules) -> Iterator[str]:
    if not (attacks := rules.among(rules.draw_penalties)):
        return
    yield from _describe_amounts(rules, rules.draw_penalties, "card", "draw")
    yield from _describe_own_answers(rules, attacks)
    if attacks & ~rules.among(rules.answers):
        jokers = "; a Joker matches any" if attacks & JOKERS else ""
        yield OurChoice(_otherwise(rules, attacks, _phrase(rules, "stacking", jokers=jokers)))
        if rules.among(rules.cancel_cards):
            card = _a_card_of(rules, rules.cancel_cards)
            yield _otherwise(rules, attacks, f"{card} answers cards to draw, and wipes them out.")
    if rules.after_taking == "may-lay":
        yield (
            f"If you do not answer, you take the cards. You {'must' if rules.must_lay else 'may'} "
            "then lay any card that fits, unless you took them out of turn."
        )
    else:
        yield "Whoever does not answer a penalty takes it, and that is their turn."
    yield from _describe_going_back(rules, attacks)


def _describe_sitting_out(rules: Rules) -> Iterator[str]:
    if not (attacks := rules.among(rules.sit_out_penalties)):
        return
    yield from _describe_amounts(rules, rules.sit_out_penalties, "turn", "sit out")
    yield from _describe_own_answers(rules, attacks)
    if attacks & ~rules.among(rules.answers):
        passed = "are added to and passed on" if rules.sit_outs_grow else "are passed on"
        how = f"{passed} with the same kind" if rules.stack_sit_outs else "cannot be passed on"
        yield OurChoice(_otherwise(rules, attacks, f"turns to sit out {how}."))
    if not rules.sit_outs_grow and (rules.stack_sit_outs or attacks & rules.among(rules.answers)):
        yield "An answer adds no turn to them."
    yield OurChoice(_phrase(rules, "while_sitting_out"))
    yield from _describe_going_back(rules, attacks)


def _describe_demands(rules: Rules) -> Iterator[str]:
    if not rules.among(rules.demand_cards):
        return
    card, ranks = _a_card_of(rules, rules.demand_cards), _a_card_of(rules, rules.demandable)
    held = ", held or not" if rules.demand_any_rank else " that you hold"
    if not rules.must_demand:
        yield f"With {card} you may demand {ranks}{held}. Or stop, and no demand stands."
    else:
        unheld = "any of those ranks answers" if rules.open_demand else "nothing is demanded"
        otherwise = "" if rules.demand_any_rank else f"; if you hold none, {unheld}"
        yield OurChoice(f"With {card} you demand {ranks}{held}{otherwise}.")
    joker = ", or a Joker that stands for one" if rules.stand_ins else ""
    yield OurChoice(f"Only that rank or {card} answers{joker}. {_phrase(rules, 'demand_lasts')}")
    if rules.drawing_on_demand == "turn-ends" and rules.after_drawing != "turn-ends":
        yield "Under a demand you draw just one card, and that ends your turn."


def _describe_suit_cards(rules: Rules) -> Iterator[str]:
    if not (cards := rules.among(rules.suit_cards)):
        return
    card = _a_card_of(rules, rules.suit_cards)
    if rules.suit_effect == "bar":
        yield OurChoice(
            f"{capitalised(card)} bars the suit in force until a card of another is laid."
        )
    else:
        yield f"With {card} you name the suit that must come next."
        others = any_of(cards | rules.wilds & ~rules.stand_ins, rules.all_cards)
        yield (
            f"Any {others} goes on a named suit too."
            if rules.wilds_on_named_suit
            else f"No {others} goes on a named suit, even one of that suit."
        )
    if rules.follow_suit_card != "never" and rules.runs != "none":
        which = "of another suit" if rules.suit_effect == "bar" else "of any suit instead"
        may = _phrase(rules, "follow_suit_card")
        yield OurChoice(f"{may} follow it with a card {which}, and run on from that.")


def _describe_order_of_play(rules: Rules) -> Iterator[str]:
    if rules.among(rules.reverse_cards):
        card = _a_card_of(rules, rules.reverse_cards)
        yield f"{capitalised(card)} reverses the direction of play."
        who = "you move again" if rules.duel_reverse == "again" else "the other still moves next"
        yield f"With two players left, {who} after it."
    if rules.among(rules.again_cards):
        card = _a_card_of(rules, rules.again_cards)
        yield f"If you end your turn on {card} and have cards left, you take another turn at once."
        if rules.again_draws == "until-able":
            yield "You must then lay a card. If none fits, you draw until one does."


def _describe_calls(rules: Rules) -> Iterator[str]:
    if rules.missed_call_cards:
        when = _phrase(rules, "call_at", cards=counted(rules.missed_call_cards, "card"))
        yield OurChoice(f'Call "Makao" {when}')


def _describe_last_naming(rules: Rules) -> Iterator[str]:
    """Yield whether a player who goes out still names a suit or a rank, where that can arise."""
    can_name = {
        "suit": rules.suit_effect == "name" and rules.among(rules.suit_cards),
        "rank": rules.among(rules.demand_cards)
        and rules.demand_any_rank
        and rules.demand_lasts != "until-own",
    }
    if named := " or ".join(word for word, can in can_name.items() if can):
        does = "still names a" if rules.last_card_names else "names no"
        yield f"Whoever goes out {does} {named}."


def _describe_the_end(rules: Rules) -> Iterator[str]:
    if rules.end_at_first_out:
        yield "The first player out wins, and the others are placed by fewest cards."
    else:
        effect = "keeps its effect" if rules.last_card_effect else "leaves nothing pending"
        yield OurChoice(f"The first player out wins, and the others play on. A last card {effect}.")
        if rules.last_card_effect:
            yield from _describe_last_naming(rules)


def _prices(rules: Rules, table: Mapping[str, int], verb: str) -> str:
    """List a table's amounts, as in "a Jack costs 2; a Queen costs 3"."""
    return "; ".join(
        f"{one_of(rules.named(group), rules.all_cards)} "
        + (f"{verb} {amount:,}" if amount > 0 else f"takes {-amount:,} off")
        for group, amount in table.items()
        if rules.named(group)
    )


def _describe_points(rules: Rules) -> Iterator[str]:
    if costs := _prices(rules, rules.card_points, "costs"):
        yield f"When the first player goes out, the others count their hands: {costs}."
    if lone := _prices(rules, rules.lone_card_points, "costs"):
        card = one_of(rules.named(rules.lone_card_points), rules.all_cards)
        yield f"If every card that you are left with is {card}, {lone}."
    if costs or lone:
        better = "" if rules.highest_total_wins else ", and fewer points are better"
        yield f"A penalty that is pending then counts as taken{better}."
    if bonuses := _prices(rules, rules.finish_points, "scores"):
        yield f"If you go out first, your last card counts: {bonuses}."
    if (doubling := rules.named(rules.finish_doubles)) and (costs or lone):
        card = one_of(doubling, rules.all_cards)
        yield f"If you go out first on {card}, everyone else's points are doubled."


def _describe_the_match(rules: Rules) -> Iterator[str]:
    if not rules.has_a_match:
        return
    yield "You play deal after deal, and the first turn passes to the left each time."
    if not rules.counts_points:
        yield "Each deal that you win counts one."
    elif rules.highest_total_wins:
        yield "The winner of a deal adds everyone else's points."
    else:
        yield "After each deal, everyone adds their own points."
    for total, becomes in rules.match_resets.items():
        yield f"If you land on exactly {int(total):,}, your total becomes {becomes:,}."
    over, ends = f"has more than {counted(rules.match_points, 'point')}", []
    if rules.match_points and rules.match_end == "knockout":
        yield f"Whoever {over} leaves the table, and the last one left wins."
    elif rules.match_points:
        ends.append(f"when someone {over}")
    if rules.match_deals:
        ends.append(f"after {counted(rules.match_deals, 'deal')}")
    if ends:
        best = "highest" if rules.highest_total_wins else "lowest"
        yield f"The match ends {', or '.join(ends)}, and the {best} total wins."


def _describe_cheating(rules: Rules) -> Iterator[str]:
    if rules.cheating:
        yield "You may open a turn with a card that does not fit, or take fewer cards than you owe."
        yield (
            f"Each opponent notices {100 * rules.notice_chance:g}% of the time. If any does, the "
            f"cheat is undone, you draw {counted(rules.caught_cards, 'card')} for it, and your "
            "turn ends."
        )


_DESCRIBERS = {
    Topic.DEAL: _describe_the_deal,
    Topic.LAYING: _describe_laying,
    Topic.DRAWING: _describe_drawing,
    Topic.RUNS: _describe_runs,
    Topic.CARDS_TO_DRAW: _describe_drawing_penalties,
    Topic.SITTING_OUT: _describe_sitting_out,
    Topic.DEMANDS: _describe_demands,
    Topic.SUITS: _describe_suit_cards,
    Topic.ORDER: _describe_order_of_play,
    Topic.CALLS: _describe_calls,
    Topic.END: _describe_the_end,
    Topic.POINTS: _describe_points,
    Topic.MATCH: _describe_the_match,
    Topic.CHEATING: _describe_cheating,
}


def sentences_on(topic: Topic, rules: Rules) -> Iterator[str]:
    """Yield a topic's sentences: those that rest on several settings, then each setting's own."""
    if topic in _DESCRIBERS:
        yield from _DESCRIBERS[topic](rules)
    for key in settings_under(topic):
        says = SETTINGS[key].says
        if says and (sentence := says(getattr(rules, key))):
            yield sentence


def question_on(topic: Topic, rules: Rules) -> str:
    """Return a topic's question, which names the special cards where it is about some."""
    cards = topic in _ABOUT_CARDS and rules.among(getattr(rules, settings_under(topic)[0]))
    return f"What does {one_of(cards, rules.all_cards)} do?" if cards else topic.question


# The sentences are put together here.


class Answer(msgspec.Struct):
    """This answers one topic's question about a rule set."""

    question: str
    sentences: list[str]
    settings: list[str]  # the settings that change the answer


def choice_note(rules: Rules) -> str:
    """Return the note that explains the mark of `OurChoice`. Only the default rules have it."""
    note = f"{_CHOICE_MARK} marks a reading that this project chose where the source leaves a gap."
    return "" if differences(rules, DEFAULT_RULES) else note


def _all_sentences(rules: Rules) -> list[str]:
    return [sentence for topic in Topic for sentence in sentences_on(topic, rules)]


def differences_in_words(rules: Rules) -> Iterator[str]:
    """Yield each difference from the default rules, with any of their sentences that it undoes."""

    def shown(value: object) -> str:
        """Write a value for a reader, who needs more room in a table than `--set` does."""
        if not (value and isinstance(value, dict)):
            return as_text(value)
        return "; ".join(f"{as_text(amount)} for {cards}" for cards, amount in value.items())

    usual, here = _all_sentences(DEFAULT_RULES), _all_sentences(rules)
    for key, value in differences(rules, DEFAULT_RULES).items():
        try:
            kept = _all_sentences(replace(DEFAULT_RULES, **{key: value}))
        except InputError:
            kept = usual
        lost = " ".join(sentence for sentence in usual if sentence not in kept + here)
        change = f"{key} is {shown(value)}, not {shown(getattr(DEFAULT_RULES, key))}."
        yield f"{change} By default: {lost}" if 0 < len(lost) <= LONGEST_QUOTE else change


def _marked_sentences(topic: Topic, rules: Rules) -> list[str]:
    """Return a topic's sentences as they are shown, with our choices marked where that applies."""
    mark = f" {_CHOICE_MARK}" if choice_note(rules) else ""
    return [
        sentence + mark if isinstance(sentence, OurChoice) else sentence
        for sentence in sentences_on(topic, rules)
    ]


def answers(rules: Rules) -> list[Answer]:
    """Return the rules as a question and its answer for each topic."""
    return [
        Answer(
            question_on(topic, rules),
            _marked_sentences(topic, rules) or ["No."],
            settings_under(topic),
        )
        for topic in Topic
    ]


def explain(rules: Rules) -> dict[str, list[str]]:
    """Return the rules' sentences by heading, and last their differences from the default."""
    parts: dict[str, list[str]] = {}
    for topic in Topic:
        parts.setdefault(topic.heading, []).extend(_marked_sentences(topic, rules))
    parts[DIFFERENCES] = [*differences_in_words(rules)]
    return {heading: sentences for heading, sentences in parts.items() if sentences}


def _what_it_lacks(key: str, rules: Rules) -> str:
    """Name the setting that this one depends on, if that is not set."""
    if key == "again_draws" and not rules.among(rules.again_cards):
        return "$again_cards"
    if key in ("finish_doubles", "scoring") and not (rules.card_points or rules.lone_card_points):
        return "$card_points"
    if key == "match_end" and not rules.match_points:
        return "$match_points"
    if key in ("match_resets", "scoring") and not rules.has_a_match:
        return "$match_points or $match_deals"
    return ""


def remarks_on_idle_changes(rules: Rules) -> Iterator[Remark]:
    """Yield a remark on each change to the preset that the other settings leave without effect."""
    changes = differences(rules, PRESETS.get(rules.preset, DEFAULT_RULES))
    for key, value in changes.items():
        idle = f"Your answer to “{SETTINGS[key].question}” changes nothing under the other rules."
        if key in ("pairs", "after_special") and rules.runs == "none":
            yield Remark(f"${key} changes nothing while $runs is none.", idle)
        if key == "joker_stands_in" and value and not rules.jokers:
            yield Remark(f"${key} changes nothing without Jokers. Set $jokers = 2 too.", idle)
        if key in ("must_lay", "bluff_call_cards") and rules.must_lay and rules.bluff_call_cards:
            yield Remark(
                "$bluff_call_cards has no bluff to catch while $must_lay is true.",
                "Everyone must lay if they can, so there is no bluff to call.",
            )
        if (lacking := _what_it_lacks(key, rules)) and value != getattr(DEFAULT_RULES, key):
            yield Remark(f"${key} changes nothing without {lacking}.", idle)
        if key in ("scoring", "finish_points") and rules.highest_total_wins and rules.least_points:
            yield Remark(
                "The highest total wins by $scoring, so a minus in $finish_points hurts.",
                "The highest total wins, so a minus for your last card hurts you.",
            )
        groups = [value] if key in GROUP_SETTINGS else value if key in CARD_TABLES else []
        for group in groups:
            if group and not rules.named(group):
                yield Remark(
                    f"${key} names {group}, which this deck lacks. The settings $deck and $jokers "
                    "add cards.",
                    f"Your deck lacks cards that you chose for “{SETTINGS[key].question}”",
                )
        if key not in SCORE_SETTINGS and any(rules.named(g) & rules.stand_ins for g in groups):
            yield Remark(
                f"${key} names the Joker, which has no job of its own while it stands in.",
                "A Joker stands for other cards, so the job that you gave it does nothing.",
            )


def without_effect(rules: Rules) -> list[str]:
    """Return a warning, in a command's words, for each change to the preset that does nothing."""
    return [*dict.fromkeys(remark.with_keys() for remark in remarks_on_idle_changes(rules))]
