"""This module turns settings into the tables that kernels read, so new rules need no compiling."""

import collections
import functools
from typing import TYPE_CHECKING, Annotated

import msgspec
from msgspec.inspect import FloatType

from makao_sim.engine.cards import (
    ALL_CARDS,
    DECK_SIZE,
    JOKERS,
    MOST_CARDS,
    SUIT_COUNT,
    Card,
    CardSet,
    by_rank,
    each_copy,
    rank_mask,
    suit_mask,
)
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.rules.settings import MAX_MATCH_DEALS, MAX_RESETS, SETTINGS, TABLE_SETTINGS
from makao_sim.jit.masks import members
from makao_sim.jit.records import Int8, Int16, Record, new_record

ByCard = Annotated[list[int], DECK_SIZE]
PointsByCard = Annotated[list[Int16], DECK_SIZE]

# These are the values of after_drawing, while_sitting_out, demand_lasts, pairs and call_at.
TURN_ENDS, MAY_LAY, UNTIL_ABLE, TURN_GOES_ON = range(4)
TAKES, MAY_ANSWER, PASSED_BY = range(3)
UNTIL_MET, NEXT_PLAYER, ONE_ROUND, UNTIL_OWN = range(4)
FREE, FORBIDDEN, COST_A_CARD = range(3)
TURN_END, NEXT_TO_LAST_CARD = range(2)
# These are the values of match_end and scoring.
FIRST_OVER, KNOCKOUT = range(2)
OWN_HAND, WINNER_COLLECTS = range(2)

# A kernel reads each setting under its own name: cards as a set, a truth as 0 or 1, and a choice as
# its place among the declared values, as above. One that RuleTables declares again is worked out.
_AS_NUMBERS = {
    key: float if isinstance(setting.type, FloatType) else int
    for key, setting in SETTINGS.items()
    if key not in TABLE_SETTINGS
}


class _SettingNumbers(Record):
    """This record has one number for each setting that is not a table."""

    __annotations__ = _AS_NUMBERS

    if TYPE_CHECKING:

        def __getattr__(self, setting: str) -> int: ...
        def __setattr__(self, setting: str, value: float) -> None: ...


class RuleTables(_SettingNumbers):
    """This record holds the rules as kernels read them: sets of cards, flags and tables by card.

    The manual lists each field whose comment begins with `#:`. The others may change.
    """

    deck: CardSet  #: the set of all cards
    doubles: CardSet  #: the set of the second deck, or 0
    card_count: int  # the number of cards, over both decks
    stand_ins: CardSet  #: the set of the Jokers that stand in, or 0
    plain: CardSet  #: the set of the cards that are not special
    wilds: CardSet  #: the set of the cards that go on any card
    attacks: CardSet  #: the set of the penalty cards
    sit_out_cards: CardSet  # the penalty cards that add turns to sit out
    again_in_a_duel: CardSet  # the cards that give another turn when two players are left
    hits_previous_stacked: CardSet  # the cards that send a pending penalty back
    transparent: CardSet  # the Jokers that leave the card in force, and any bar, as they were
    unusual: CardSet  # the cards whose effect depends on what was on the table
    demandable: CardSet  # the cards that can be demanded, if any card demands
    open_demand: CardSet  # what is demanded until a rank is named
    demandable_unheld: CardSet  # the cards that can be demanded without holding one
    ends_demand: CardSet  # the cards that end or replace a standing demand
    bar_cards: CardSet  # the suit cards, if they bar a suit
    naming_cards: CardSet  # the suit cards, if they name a suit
    barrable: CardSet  # the cards that their suit can rule out: all but wilds and suit cards
    opens_unless_barred: CardSet  # what opens while a suit is barred or named, if its suit allows
    names_as_the_last: CardSet  # the cards for which a player who goes out names a rank or suit
    must_be_followed: CardSet  # the suit cards, if their player must go on from them
    not_just_stopped: CardSet  # the cards after which `stop` may not be the way to end a run
    running: CardSet  # the cards that join a run anywhere, and are followed by the rule of runs
    bridges: CardSet  # the suit cards from which a run can go on to any card
    in_any_order: CardSet  # the cards from which the longest run needs no search
    start_cards: CardSet  # the cards that may be turned up at the start
    last_cards: CardSet  # the cards that may be laid as a player's last
    notice_chance: float  #: the chance that each opponent notices a cheat
    start_card_acts: int  # whether the card that is turned up takes effect
    demand_lapses: int  # whether a demand ends after some turns
    draws_just_one_on_demand: int  # whether a draw under a demand ends the turn
    keeps_score: int  # whether the cards left in a hand count as points
    has_copies: int  # whether a card may be laid while it is also held or on the pile
    # Each of these sends one step down a slower path, where house rules are looked at.
    checks_what_fits: int
    checks_each_card: int  # for its effect, and for how the run may go on
    checks_each_lay: int  # for either of those, for copies, or to keep track
    checks_each_run: int
    checks_each_pass: int
    checks_each_draw: int
    checks_each_take: int
    checks_each_turn: int
    keeps_track: int  # whether `Table.known` is kept, which needs some of those checks too
    in_order: Annotated[list[Int8], MOST_CARDS]  # every copy of every card, ready to shuffle
    opens: ByCard  #: the set that may open a turn while it is in force, with nothing pending
    opening_after: ByCard  # what may open the next turn once it is laid, unless it is unusual
    follows: ByCard  #: the set that may follow it in a run, a bar aside
    prompts: ByCard  # A player who lays it and holds one of these has a rank or suit to name.
    linked: ByCard  # what may come just before or after it in a run, wilds and suit cards aside
    alike: ByCard  # the cards that could change places with it in any run, itself among them
    demands: ByCard  # what it leaves demanded until a rank is named
    kind: ByCard  #: the set of the cards of its kind, or 0 if it is plain
    answers: ByCard  #: the set that answers its penalty
    penalty_cards: ByCard  #: the cards to draw that it adds to a penalty
    penalty_turns: ByCard  #: the turns to sit out that it adds to a penalty
    points: ByCard  #: what it costs when it is left in the hand
    lone_points: PointsByCard  #: what it costs in a hand of only `lone_cards`
    last_card_points: PointsByCard  #: what the first player out scores for going out on it
    lone_cards: CardSet  #: the set of the cards of `lone_card_points`
    finishers: CardSet  #: the set of the cards that it pays to go out on, by a bonus or doubling
    most_wins: int  #: 1 if the highest total wins a match, and 0 if the lowest does
    most_deals: int  # the number of deals at which a match is cut off
    reset_count: int  # the entries in use of the next two, which are `match_resets`
    reset_from: Annotated[list[int], MAX_RESETS]
    reset_to: Annotated[list[int], MAX_RESETS]


def kinds(rules: Rules) -> list[int]:
    """Return the set of each kind, which is the special cards of one rank that have one effect."""
    groups = [*rules.effects.values()]
    groups.append(rules.all_cards & ~rules.plain & ~sum(groups))
    return [kind for group in groups for kind in by_rank(group)]


def _by_the_rule_of_runs(rules: Rules, card: Card) -> CardSet:
    """Return the cards that the setting `runs` lets follow this one, special or not."""
    next_in_suit = (1 << card << SUIT_COUNT | 1 << card >> SUIT_COUNT) & ALL_CARDS
    return {
        "adjacent": rank_mask(card) | next_in_suit,
        "same-rank": rank_mask(card),
        "same-suit": suit_mask(card),
    }[rules.runs]


def _followers(rules: Rules, tables: RuleTables, card: Card) -> CardSet:
    """Return the cards that may follow this one in a run."""
    if rules.runs == "none" or tables.stand_ins >> card & 1:
        return 0
    if tables.bridges >> card & 1:
        return tables.deck & ~tables.wilds | tables.suit_cards
    if tables.running >> card & 1:
        return _by_the_rule_of_runs(rules, card) & ~tables.wilds & ~tables.suit_cards
    return 0 if rules.after_special == "nothing" else tables.kind[card]


def _answers(rules: Rules, tables: RuleTables, card: Card) -> CardSet:
    """Return the cards that may be laid on this card's penalty."""
    for group, answers in rules.answers.items():
        if rules.among(group) >> card & 1:
            return rules.among(answers)
    kind, drawing = int(tables.kind[card]), rules.among(rules.draw_penalties)
    if not drawing >> card & 1:
        return kind if rules.stack_sit_outs else 0
    matching = kind | drawing & (suit_mask(card) | JOKERS if suit_mask(card) else ALL_CARDS)
    stackers = {"none": 0, "same-kind": kind, "matching": matching, "any": drawing}
    return stackers[rules.stacking] | tables.cancel_cards


def _set_masks(tables: RuleTables, rules: Rules) -> None:
    """Fill in the fields of `tables` that are one set of cards each."""
    deck = tables.deck = rules.all_cards
    tables.doubles, tables.card_count = deck if rules.decks > 1 else 0, rules.card_count
    tables.stand_ins = rules.stand_ins
    tables.has_copies = bool(tables.doubles | tables.stand_ins)
    tables.plain, tables.wilds = rules.plain, rules.wilds
    tables.attacks, tables.sit_out_cards = rules.attacks, rules.among(rules.sit_out_penalties)
    tables.hits_previous_stacked = tables.hits_previous if rules.back_when_stacked else 0
    reversing_again = tables.reverse_cards if rules.duel_reverse == "again" else 0
    tables.again_in_a_duel = tables.again_cards | reversing_again
    tables.transparent = rules.transparent
    tables.demandable = rules.among(rules.demandable) if tables.demand_cards else 0
    tables.open_demand = tables.demandable if rules.open_demand and rules.must_demand else 0
    tables.demandable_unheld = tables.demandable if rules.demand_any_rank else 0
    lasting = {"one-round": deck & ~tables.plain, "until-own": tables.demand_cards}
    tables.ends_demand = lasting.get(rules.demand_lasts, deck)
    tables.bar_cards = tables.suit_cards if rules.suit_effect == "bar" else 0
    tables.naming_cards = tables.suit_cards & ~tables.bar_cards
    tables.barrable = deck & ~tables.wilds & ~tables.suit_cards
    shuts_out_wilds = rules.suit_effect == "name" and not rules.wilds_on_named_suit
    tables.opens_unless_barred = tables.barrable if shuts_out_wilds else deck
    if rules.last_card_names and rules.last_card_effect:
        outlasts_its_maker = tables.demand_cards if rules.demand_lasts != "until-own" else 0
        tables.names_as_the_last = tables.naming_cards | outlasts_its_maker
    tables.must_be_followed = tables.suit_cards if rules.follow_suit_card == "must" else 0
    tables.not_just_stopped = tables.demand_cards | tables.naming_cards | tables.must_be_followed
    tables.running = (
        tables.barrable & ~tables.demand_cards if rules.after_special == "run" else tables.plain
    )
    if rules.follow_suit_card != "never" and rules.runs != "none":
        tables.bridges = tables.suit_cards
    tables.start_cards = tables.plain if rules.start_card == "plain" else deck & ~JOKERS
    tables.last_cards = deck if rules.finish_on_special else tables.plain


def _set_checks(tables: RuleTables, rules: Rules) -> None:
    """Fill in the flags of `tables`, most of which say where a house rule needs the slow path."""
    tables.demand_lapses = tables.demand_lasts in (NEXT_PLAYER, ONE_ROUND)
    tables.draws_just_one_on_demand = rules.drawing_on_demand == "turn-ends"
    tables.checks_each_card = bool(
        tables.pairs
        or rules.answers
        or not rules.sit_outs_grow
        or tables.demand_lasts == UNTIL_OWN
        or tables.call_at
        or tables.names_as_the_last
    )
    tables.checks_what_fits = bool(tables.stand_ins or not rules.finish_on_special)
    tables.checks_each_run = bool(tables.stand_ins or tables.pairs == FORBIDDEN)
    tables.checks_each_pass = bool(rules.bluff_call_cards or rules.must_lay or tables.again_draws)
    # `knowledge.keep_track` spares a game these where nobody needs them.
    tables.keeps_track = tables.checks_each_lay = True
    tables.checks_each_draw = tables.checks_each_take = True
    tables.checks_each_turn = bool(
        tables.demand_lapses
        or tables.again_in_a_duel
        or tables.pairs == COST_A_CARD
        or rules.bluff_call_cards
    )


def _unusual_cards(tables: RuleTables, rules: Rules) -> CardSet:
    """Return the cards whose effect cannot be looked up, since it depends on the table."""
    # With after_special = run, any card may lie on a penalty.
    if tables.checks_each_card or rules.after_special == "run":
        return tables.deck
    changing = tables.reverse_cards | tables.cancel_cards | tables.hits_previous | tables.bar_cards
    return changing | tables.transparent | tables.deck & ~tables.ends_demand


def _set_tables_by_card(tables: RuleTables, rules: Rules) -> None:
    """Fill in the fields of `tables` that have an entry for each card."""
    deck, free = int(tables.deck), rules.among(rules.free_cards)
    tables.in_order[: rules.card_count] = each_copy(deck, tables.doubles)
    for kind in kinds(rules):
        tables.kind[members(kind)] = kind  # type: ignore[call-overload]
    for amounts, by_card in (
        (rules.draw_penalties, tables.penalty_cards),
        (rules.sit_out_penalties, tables.penalty_turns),
    ):
        for group, amount in amounts.items():
            by_card[members(rules.among(group))] = amount  # type: ignore[call-overload]
    for card in members(deck):
        matches = rank_mask(card) | suit_mask(card) | tables.wilds
        tables.opens[card] = deck if free >> card & 1 else matches & deck
        tables.opening_after[card] = tables.opens[card]
        itself = 0 if tables.has_copies else 1 << card
        tables.follows[card] = _followers(rules, tables, card) & deck & ~itself
    for card in members(tables.attacks):
        answers = _answers(rules, tables, card)
        tables.opening_after[card] = tables.answers[card] = answers and answers | tables.stand_ins
    for card in members(tables.demand_cards):
        tables.prompts[card] = ALL_CARDS if rules.demand_any_rank else tables.demandable
        if tables.open_demand:
            tables.demands[card] = tables.open_demand
            tables.opening_after[card] = tables.open_demand | tables.demand_cards
    for card in members(tables.naming_cards):
        tables.prompts[card] = ALL_CARDS
    for card in members(tables.barrable):
        for follower in members(tables.follows[card] & tables.barrable & ~(1 << card)):
            tables.linked[card] |= 1 << follower
            tables.linked[follower] |= 1 << card


def _set_alike(tables: RuleTables) -> None:
    """Fill in which cards are interchangeable in a run, so that a search tries only one of them."""
    deck, classes = members(tables.deck), collections.defaultdict[object, int](int)
    follows = {card: int(tables.follows[card]) for card in deck}
    for card in deck:
        after = [other for other in deck if follows[other] >> card & 1]
        rank = rank_mask(card) if tables.pairs else 0
        classes[follows[card], tables.last_cards >> card & 1, rank, *after] |= 1 << card
    for cards in classes.values():
        tables.alike[members(cards)] = cards  # type: ignore[call-overload]


def _in_any_order(tables: RuleTables) -> CardSet:
    """Return the cards whose run may go on in any order, as where it is of one suit or rank.

    All their running followers are followed alike, and any others only by a kind of their own.
    """
    follows = {card: int(tables.follows[card]) | 1 << card for card in members(tables.deck)}
    running, go_on = int(tables.running), int(tables.running | tables.bridges)

    def are_followed_like(cards: CardSet, card: Card) -> bool:
        return all(follows[other] == follows[card] for other in members(cards))

    endings = sum(
        1 << card
        for card, after in follows.items()
        if are_followed_like(after, card) and not after & go_on
    )
    return sum(
        1 << card
        for card, after in follows.items()
        if are_followed_like(after & running, card) and not after & ~running & ~endings
    )


def _set_scoring(tables: RuleTables, rules: Rules) -> None:
    """Fill in what a deal and a match are scored by. A Joker that stands in counts as a Joker."""
    tables.keeps_score, tables.most_wins = rules.counts_points, rules.highest_total_wins
    for amounts, by_card in (
        (rules.card_points, tables.points),
        (rules.lone_card_points, tables.lone_points),
        (rules.finish_points, tables.last_card_points),
    ):
        for group, amount in amounts.items():
            by_card[members(rules.named(group))] = amount  # type: ignore[call-overload]
    tables.lone_cards = rules.named(rules.lone_card_points)
    tables.finish_doubles, tables.finishers = rules.named(rules.finish_doubles), rules.finishers
    tables.most_deals = max(MAX_MATCH_DEALS, rules.match_points)
    tables.reset_count = len(rules.match_resets)
    for index, (total, becomes) in enumerate(rules.match_resets.items()):
        tables.reset_from[index], tables.reset_to[index] = int(total), becomes


def _as_a_number(rules: Rules, key: str) -> float:
    """Return a setting's value as a kernel reads it: a set, a choice's index or a number."""
    value, declared = getattr(rules, key), SETTINGS[key]
    if declared.names_cards:
        return rules.among(value)
    return declared.values.index(value) if isinstance(value, str) else value


def compile_rules(rules: Rules) -> RuleTables:
    """Return the tables of these rules. Equal rules share one record, so never write to it."""
    return _compiled(msgspec.json.encode(rules))


@functools.lru_cache
def _compiled(encoded: bytes) -> RuleTables:
    """Build the tables of rules that are given as JSON, since `Rules` cannot be hashed."""
    rules, tables = msgspec.json.decode(encoded, type=Rules), new_record(RuleTables)
    for key in _AS_NUMBERS:
        setattr(tables, key, _as_a_number(rules, key))
    tables.start_card_acts = rules.start_card == "takes-effect"
    _set_masks(tables, rules)
    _set_tables_by_card(tables, rules)
    _set_alike(tables)
    _set_scoring(tables, rules)
    _set_checks(tables, rules)
    tables.in_any_order = _in_any_order(tables)
    tables.unusual = _unusual_cards(tables, rules)
    return tables
