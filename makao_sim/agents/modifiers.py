"""This module defines every built-in modifier. Users are shown the docstring of each.

The habits come first. Each is one thing that a person can do at the table, and plans are made of
them.
"""

from makao_sim.agents import conditions
from makao_sim.agents.chains import fewest_runs, fewest_turns, opens_after, starts_of_chains
from makao_sim.agents.contract import Player
from makao_sim.agents.narrowing import (
    Modifier,
    ModifierState,
    Words,
    call_if,
    card_count,
    definer,
    lay_another,
)
from makao_sim.agents.parameters import Parameter
from makao_sim.agents.toolkit import (
    can_go_out,
    commonest_to_name,
    demand,
    held,
    is_legal,
    longest_run,
    name_suit,
    next_seat,
    own_hand,
    ways_out,
)
from makao_sim.engine.cards import SUIT_COUNT
from makao_sim.engine.copies import just, minus, within
from makao_sim.engine.moves import FIRST_ACTION, MAY_DRAW, MAY_PASS, MAY_STOP, ActionSet
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.runs import count_endings, group_of
from makao_sim.engine.state import Table, same_rank, same_suit, under_penalty
from makao_sim.engine.turns import hand_points
from makao_sim.jit.bits import without_lowest
from makao_sim.jit.kernels import inlined
from makao_sim.jit.masks import members
from makao_sim.jit.streams import happens
from makao_sim.migrations.modifiers import RETIRED_MODIFIERS

NEARLY_OUT = 2  # cards in the next player's hand
_CARDS = Words("CARDS", "wilds")
_BY_SUIT = 0  # the value of `match=suit`

HABITS: dict[str, Modifier] = {}
MODIFIERS: dict[str, Modifier] = {}  # The habits are added to these at the end.
_habit, _modifier = definer(HABITS), definer(MODIFIERS)


def has_runs(rules: Rules) -> bool:
    """Tell whether these rules let a player lay several cards in a turn."""
    return rules.runs != "none"


def may_pass(rules: Rules) -> bool:
    """Tell whether a player who could lay may draw instead, or at least stop a run early."""
    return not rules.must_lay or has_runs(rules)


def _has_attacks(rules: Rules) -> bool:
    return bool(rules.attacks or rules.among(rules.demand_cards))


def _probability(default: float) -> Parameter:
    """Declare a modifier's VALUE as a probability with this default."""
    return Parameter("P", default, 0, 1)


@inlined
def _insist_on(me: Player, action: ActionSet) -> None:
    """Leave the player only this action, and no card to lay."""
    me.playable = 0
    me.actions &= action


@_habit(
    "keeping",
    "keeping {cards} for last",
    parameter=_CARDS,
    step="keep your {cards} {how_long}",
    is_quick=True,
    only_prefers=True,
)
def keep(me: Player, table: Table, modifier: ModifierState) -> None:
    """Lays one of CARDS only when no other card is legal."""
    lay_another(me, modifier.cards)


@_habit(
    "both",
    "hoarding {cards}",
    parameter=_CARDS,
    step="hold on to your {cards}, even if you must draw instead",
    is_quick=True,
)
def hoard(me: Player, table: Table, modifier: ModifierState) -> None:
    """Never lays one of CARDS: lays another card, or draws, takes or stops."""
    me.playable &= ~modifier.cards


@_habit(
    "both",
    "hoarding its last {card}",
    parameter=_CARDS,
    step="hold on to your last {card}, even if you must draw instead",
    is_quick=True,
)
def hoard_last(me: Player, table: Table, modifier: ModifierState) -> None:
    """Never lays the last one of CARDS that it holds: lays another card, or draws, takes or
    stops."""
    if held(me, modifier.cards) == 1:
        me.playable &= ~modifier.cards


@_habit(parameter=_CARDS, step="get rid of your {cards} first", only_prefers=True)
def prefer(me: Player, table: Table, modifier: ModifierState) -> None:
    """Lays one of CARDS rather than another card."""
    lay_another(me, ~modifier.cards)


@_habit(
    "keeping",
    "laying single cards first",
    step="lay your single cards first, and keep your runs together",
    needs=has_runs,
    only_prefers=True,
)
def singles_first(me: Player, table: Table, modifier: ModifierState) -> None:
    """Lays a card that makes no run with another of its own, if it can."""
    lay_another(me, ~conditions.single_cards(table, own_hand(me)))


@_habit(
    "keeping",
    "saving {cards} to go out on",
    parameter=Words("CARDS", "finishers"),
    step="keep your {cards} {how_long}, and go out on one if you can",
    gives_way=False,
    only_prefers=True,
)
def go_out_on(me: Player, table: Table, modifier: ModifierState) -> None:
    """Lays one of CARDS only when no other card is legal. Where it can go out in several orders,
    it ends on the one of them that scores most."""
    kept = me.hand & modifier.cards
    if not kept:
        return
    if can_go_out(me, table):
        ways = ways_out(me, table, me.playable)
        rules, groups, most, leaders = table.rules, fewest_turns(table, me.hand), 0, ways
        for last in members(kept):
            worth = 1 + 2 * abs(rules.last_card_points[last]) + (rules.finish_doubles >> last & 1)
            starts = starts_of_chains(table, own_hand(me), ways, 0, groups, 1 << last)
            if starts and worth >= most:
                most, leaders = worth, (leaders if worth == most else 0) | starts
        me.playable = leaders
    lay_another(me, kept)


@_habit(
    step="lay the card that {dearest}",
    needs=lambda rules: rules.card_points or rules.lone_card_points,
    only_prefers=True,
)
def dearest(me: Player, table: Table, modifier: ModifierState) -> None:
    """Lays the card that leaves the fewest points in its hand."""
    least = leaders = 0
    for card in members(me.playable):
        left = hand_points(table.rules, minus(own_hand(me), just(card)))
        if left <= least or not leaders:
            least, leaders = left, (leaders if left == least else 0) | 1 << card
    lay_another(me, ~leaders)


@_habit(parameter=_CARDS, step="lay {a_card} whenever you can", gives_way=False)
def spend(me: Player, table: Table, modifier: ModifierState) -> None:
    """Lays one of CARDS whenever it can."""
    me.playable &= modifier.cards
    me.actions = 0


@_habit(
    "keeping",
    "keeping the last of its {wilds}",
    step="keep the last of your {wilds} {how_long}",
    needs=lambda rules: rules.wilds,
    only_prefers=True,
)
def keep_last_wild(me: Player, table: Table, modifier: ModifierState) -> None:
    """Lays its only wild card only when no other card is legal."""
    if held(me, table.rules.wilds) == 1:
        lay_another(me, table.rules.wilds)


@_habit(
    parameter=Words("WHAT", "suit", ("suit", "rank")),
    step="begin your turn by matching the {value} of the top card{without_a_wild}",
    only_prefers=True,
)
def match(me: Player, table: Table, modifier: ModifierState) -> None:
    """Opens its turn by matching the WHAT, suit or rank, if it can."""
    if not table.run_length:
        alike = same_suit(table.top) if modifier.value == _BY_SUIT else same_rank(table.top)
        lay_another(me, ~alike | table.rules.wilds)


@_habit(step="lay from the suit that you hold most of{wilds_aside}", only_prefers=True)
def longest_suit(me: Player, table: Table, modifier: ModifierState) -> None:
    """Lays from the suit that it holds most of, wild cards aside."""
    most = leaders = 0
    for card in members(me.playable & ~table.rules.wilds):
        in_suit = held(me, same_suit(card) & ~table.rules.wilds)
        if in_suit >= most:
            most, leaders = in_suit, (leaders if in_suit == most else 0) | 1 << card
    lay_another(me, ~leaders & ~table.rules.wilds)


@_habit(step="lay the suit on which the next player last drew{without_a_wild}{and_name}")
def weak_suit(me: Player, table: Table, modifier: ModifierState) -> None:
    """Lays or names a suit on which the next player last drew, if it can without a wild card."""
    rules, lacking, naming = table.rules, 0, 0
    for card in range(SUIT_COUNT):
        if not same_suit(card) & rules.plain & ~table.passed_on[next_seat(table)]:
            lacking |= same_suit(card) & ~rules.wilds
            naming |= 1 << name_suit(card) - FIRST_ACTION
    if me.actions & naming:
        me.actions &= naming
    elsewhere = 0
    for card in members(me.playable if lacking and without_lowest(me.playable) else 0):
        ends_there = lacking >> longest_run(me, table, card)[1] & 1 and ~rules.wilds >> card & 1
        elsewhere |= (1 - ends_there) << card
    lay_another(me, elsewhere)


@_habit(step="name the suit or rank that you hold most of")
def name_longest(me: Player, table: Table, modifier: ModifierState) -> None:
    """Names the suit, or demands the rank, that it holds most of."""
    if me.actions & ~MAY_PASS and commonest_to_name(me):
        me.actions = commonest_to_name(me)


@_habit(
    parameter=card_count(3),
    step="attack once the next player is down to {value} card{s}",
    needs=_has_attacks,
    only_prefers=True,
)
def attack(me: Player, table: Table, modifier: ModifierState) -> None:
    """Once the next player is down to N cards, lays a penalty or demand card that hits them, or a
    run that leads to one."""
    harmless, weapons = 0, me.hand & (table.rules.attacks | table.rules.demand_cards)
    if weapons and table.hand_size[next_seat(table)] <= modifier.value:
        for card in members(me.playable):
            harmless |= int(not conditions.leads_to_an_attack(table, me.hand, card)) << card
    lay_another(me, harmless)


@_habit(
    "passing",
    "laying {attacks} one at a time",
    step="lay only one attack card in a turn, and save the others",
    needs=lambda rules: has_runs(rules) and _has_attacks(rules),
)
def one_at_a_time(me: Player, table: Table, modifier: ModifierState) -> None:
    """Stops after one penalty or demand card, although it holds another of the kind."""
    if conditions.has_just_laid_a_special_card(table):
        for card in members(me.playable):
            me.playable &= ~(int(conditions.leads_to_an_attack(table, me.hand, card)) << card)


@_habit(
    "passing",
    "drawing on purpose",
    step="draw although you could lay",
    needs=lambda rules: not rules.must_lay,
)
def draw(me: Player, table: Table, modifier: ModifierState) -> None:
    """Draws although it could lay. Give it a condition, as in draw@stuck."""
    if not (table.run_length or under_penalty(table)):
        me.playable = 0


@_habit(
    "keeping",
    "gathering runs",
    step="let your runs grow: lay a card that nothing of yours follows first",
    needs=has_runs,
    only_prefers=True,
)
def gather(me: Player, table: Table, modifier: ModifierState) -> None:
    """Keeps its runs, by laying a card that nothing of its own follows if it can."""
    in_runs = 0
    for card in members(me.playable):
        in_runs |= int(longest_run(me, table, card)[0] > 1) << card
    lay_another(me, in_runs)


@_habit(step="lay a whole run rather than part of one", needs=has_runs, only_prefers=True)
def whole_group(me: Player, table: Table, modifier: ModifierState) -> None:
    """Prefers a card whose run lays all the cards that are linked to it."""
    breaking = 0
    for card in members(me.playable):
        group = held(me, group_of(table, card, me.hand)[0])
        breaking |= int(longest_run(me, table, card)[0] < group) << card
    lay_another(me, breaking)


@_habit(
    parameter=Parameter("N", 3, 2, 6, whole=True),
    step="go out in {value} turns if you can{jokers_aside}: end {each_but_the_last} with an "
    "attack{or_again}, and hope that it goes unanswered{in_a_duel}",
    needs=_has_attacks,
)
def finish(me: Player, table: Table, modifier: ModifierState) -> None:
    """In a duel, allows only the ways to lay its whole hand in N turns, of which all but the
    last end on a penalty or a demand."""
    if table.players_left > 2:
        return
    hand = within(own_hand(me), ~table.rules.stand_ins)
    if count_endings(table, hand[0]) > modifier.value:
        return
    fewest = fewest_runs(table, hand[0])
    if fewest > modifier.value:
        return
    groups = fewest_turns(table, hand[0])
    for breaks in range(max(fewest, groups, 2) - 1, int(modifier.value)):
        cards = starts_of_chains(table, hand, me.playable, breaks, groups, me.hand)
        after_stopping = 0
        if table.run_length:
            starts = opens_after(table, table.last_laid)
            after_stopping = starts_of_chains(table, hand, starts, breaks - 1, groups, me.hand)
        if cards | after_stopping:
            demands = 0
            for card in members(after_stopping):
                demands |= int(is_legal(me, demand(card))) << demand(card) - FIRST_ACTION
            me.playable = cards
            me.actions = demands if demands or not after_stopping else me.actions
            return


@_habit(
    parameter=card_count(6),
    step="call a bluff on every draw{made_with}",
    needs=lambda rules: rules.bluff_call_cards,
    is_for_calls=True,
)
def call_from(me: Player, table: Table, modifier: ModifierState) -> None:
    """Calls a draw a bluff if the drawer held N cards or more before it, and otherwise not."""
    call_if(me, table.drawer_held >= modifier.value)


# The standard modifiers follow, which fit any rules as they are.


@_modifier(
    "keeping", "keeping {wilds} for last", needs=lambda rules: rules.wilds, only_prefers=True
)
def keep_wilds(me: Player, table: Table, modifier: ModifierState) -> None:
    """Lays a wild card, by default an Ace or Joker, only when no other card is legal."""
    lay_another(me, table.rules.wilds)


@_modifier(
    "keeping",
    "saving attack cards until the next player is down to {value}",
    parameter=card_count(NEARLY_OUT),
    needs=lambda rules: rules.attacks,
    only_prefers=True,
)
def keep_attacks(me: Player, table: Table, modifier: ModifierState) -> None:
    """Lays a penalty card only when no other card is legal, until the next player is down to
    N cards."""
    if table.hand_size[next_seat(table)] > modifier.value:
        lay_another(me, table.rules.attacks)


@_modifier(
    "both",
    "keeping a penalty card for defence",
    step="keep your last penalty card of each kind for defence: lay another card, or stop",
    needs=lambda rules: rules.attacks,
)
def keep_counter(me: Player, table: Table, modifier: ModifierState) -> None:
    """Keeps its last penalty card of each kind to answer an attack: lays another card instead, or
    stops its run."""
    if under_penalty(table) and not table.run_length:
        return
    counters = 0
    for card in members(me.playable & table.rules.attacks):
        if held(me, table.rules.kind[card]) == 1:
            counters |= 1 << card
    if table.run_length and me.actions & MAY_STOP:
        me.playable &= ~counters
    else:
        lay_another(me, counters)


@_modifier(
    "passing",
    "drawing on purpose {percent} of the time",
    parameter=_probability(0.1),
    step="bluff by drawing on a random {percent} of your turns",
    needs=lambda rules: not rules.must_lay,
)
def bluff(me: Player, table: Table, modifier: ModifierState) -> None:
    """With probability P, draws although it could lay. Never takes a penalty on purpose."""
    if me.playable and me.actions & MAY_DRAW and happens(modifier.stream, modifier.value):
        _insist_on(me, MAY_DRAW)


@_modifier("both", "drawing rather than spending {a_wild}", needs=lambda rules: rules.wilds)
def hoard_wilds(me: Player, table: Table, modifier: ModifierState) -> None:
    """Never opens a turn with a wild card: lays another card, or draws."""
    if not table.run_length:
        me.playable &= ~table.rules.wilds


@_modifier(
    "passing",
    "stopping a run early {percent} of the time",
    parameter=_probability(0.5),
    needs=has_runs,
)
def stop_early(me: Player, table: Table, modifier: ModifierState) -> None:
    """With probability P, stops a run at each point where it could go on."""
    could_go_on = table.run_length and me.playable
    if could_go_on and me.actions & MAY_STOP and happens(modifier.stream, modifier.value):
        _insist_on(me, MAY_STOP)


@_modifier(
    "both", "waiting to build a run of {value} card{s}", parameter=card_count(4), needs=has_runs
)
def wait_for_run(me: Player, table: Table, modifier: ModifierState) -> None:
    """Lets a run grow to N cards before opening with it: lays a lone card instead, or draws.
    Gives up waiting when the next player is down to two cards."""
    opens_freely = not (table.run_length or under_penalty(table))
    if opens_freely and table.hand_size[next_seat(table)] > NEARLY_OUT:
        for card in members(me.playable):
            if 1 < longest_run(me, table, card)[0] < modifier.value:
                me.playable &= ~(1 << card)


@_modifier(gives_way=False)
def no_pass(me: Player, table: Table, modifier: ModifierState) -> None:
    """Never draws, takes or stops while it could lay."""
    if me.playable:
        me.actions &= ~MAY_PASS


@_modifier(
    parameter=_probability(0.5),
    needs=lambda rules: rules.bluff_call_cards,
    gives_way=False,
    is_for_calls=True,
)
def call_bluffs(me: Player, table: Table, modifier: ModifierState) -> None:
    """Calls a draw a bluff with probability P, and otherwise not, where the rules allow it."""
    call_if(me, happens(modifier.stream, modifier.value))


NO_PASS = MODIFIERS["no-pass"]
FORGET = MODIFIERS["forget"] = Modifier(
    "forget", 'Is beaten to the "Makao" call with probability P.', None, _probability(0.1)
)
CHEAT = MODIFIERS["cheat"] = Modifier(
    "cheat",
    "With probability P, cheats when it has nothing to lay: lays a card that does not fit, or "
    "takes half of the cards owed. Needs rules that allow cheating.",
    None,
    _probability(0.5),
    step="cheat whenever no card fits: lay one all the same{or_take_half}",
    gives_way=False,
    needs=lambda rules: rules.cheating,
)
STANDARD = [*MODIFIERS.values()]
MODIFIERS |= HABITS


RETIRED = {
    name: Modifier(
        name,
        f"Follows the first N of these habits: `+{'+'.join(habits)}`.",
        None,
        Parameter("N", len(habits), 1, len(habits), whole=True),
        in_words,
        "both",
        stands_for=habits,
    )
    for name, (in_words, habits) in RETIRED_MODIFIERS.items()
}
