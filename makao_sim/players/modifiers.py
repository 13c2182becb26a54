"""Every modifier by name. Those here fit any rules as they are; `habits` has those to compose."""

from makao_sim.game.moves import MAY_DRAW, MAY_PASS, MAY_STOP, ActionSet
from makao_sim.game.state import Table, under_penalty
from makao_sim.native.jit import inlined
from makao_sim.native.masks import members
from makao_sim.native.streams import happens
from makao_sim.players.contract import Player
from makao_sim.players.habits import HABITS, has_runs
from makao_sim.players.narrowing import (
    Modifier,
    ModifierState,
    call_if,
    card_count,
    definer,
    lay_another,
)
from makao_sim.players.parameters import Parameter
from makao_sim.players.toolkit import held, longest_run, next_seat

NEARLY_OUT = 2  # Cards in the next player's hand.

MODIFIERS: dict[str, Modifier] = {}
_modifier = definer(MODIFIERS)


def _probability(default: float) -> Parameter:
    return Parameter("P", default, 0, 1)


@inlined
def _insist_on(me: Player, action: ActionSet) -> None:
    me.playable = 0
    me.actions &= action


@_modifier("keeping", "keeping {wilds} for last", needs=lambda rules: rules.wilds)
def keep_wilds(me: Player, table: Table, own: ModifierState) -> None:
    """Lays a wild card, by default an Ace or Joker, only when no other card is legal."""
    lay_another(me, table.rules.wilds)


@_modifier(
    "keeping",
    "saving attack cards until the next player is down to {value}",
    parameter=card_count(NEARLY_OUT),
    needs=lambda rules: rules.attacks,
)
def keep_attacks(me: Player, table: Table, own: ModifierState) -> None:
    """Lays a penalty card only when no other card is legal, until the next player is down to
    N cards."""
    if table.hand_size[next_seat(table)] > own.value:
        lay_another(me, table.rules.attacks)


@_modifier(
    "both",
    "keeping a penalty card for defence",
    step="keep your last penalty card of each kind for defence: lay another card, or stop",
    needs=lambda rules: rules.attacks,
)
def keep_counter(me: Player, table: Table, own: ModifierState) -> None:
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
def bluff(me: Player, table: Table, own: ModifierState) -> None:
    """With probability P, draws although it could lay. Never takes a penalty on purpose."""
    if me.playable and me.actions & MAY_DRAW and happens(own.stream, own.value):
        _insist_on(me, MAY_DRAW)


@_modifier("both", "drawing rather than spending {a_wild}", needs=lambda rules: rules.wilds)
def hoard_wilds(me: Player, table: Table, own: ModifierState) -> None:
    """Never opens a turn with a wild card: lays another card, or draws."""
    if not table.run_length:
        me.playable &= ~table.rules.wilds


@_modifier(
    "passing",
    "stopping a run early {percent} of the time",
    parameter=_probability(0.5),
    needs=has_runs,
)
def stop_early(me: Player, table: Table, own: ModifierState) -> None:
    """With probability P, stops a run at each point where it could go on."""
    could_go_on = table.run_length and me.playable
    if could_go_on and me.actions & MAY_STOP and happens(own.stream, own.value):
        _insist_on(me, MAY_STOP)


@_modifier(
    "both", "waiting to build a run of {value} card{s}", parameter=card_count(4), needs=has_runs
)
def wait_for_run(me: Player, table: Table, own: ModifierState) -> None:
    """Lets a run grow to N cards before opening with it: lays a lone card instead, or draws.
    Gives up waiting when the next player is down to two cards."""
    opens_freely = not (table.run_length or under_penalty(table))
    if opens_freely and table.hand_size[next_seat(table)] > NEARLY_OUT:
        for card in members(me.playable):
            if 1 < longest_run(me, table, card)[0] < own.value:
                me.playable &= ~(1 << card)


@_modifier(gives_way=False)
def no_pass(me: Player, table: Table, own: ModifierState) -> None:
    """Never draws, takes or stops while it could lay."""
    if me.playable:
        me.actions &= ~MAY_PASS


@_modifier(
    parameter=_probability(0.5),
    needs=lambda rules: rules.bluff_call_cards,
    gives_way=False,
    is_for_calls=True,
)
def call_bluffs(me: Player, table: Table, own: ModifierState) -> None:
    """Calls a draw a bluff with probability P, and otherwise not, where the rules allow it."""
    call_if(me, happens(own.stream, own.value))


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
