"""A position in words."""

from makao_sim.common.words import counted
from makao_sim.game.calling import may_call
from makao_sim.game.cards import (
    RANKS,
    SUIT_COUNT,
    SUIT_WORDS,
    CardSet,
    card_name,
    card_names,
    cards,
)
from makao_sim.game.groups import by_rank
from makao_sim.game.legal import legal_moves
from makao_sim.game.moves import MAY_PASS, MAY_STOP
from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.state import DREW, NOBODY, TOOK, State, Table, names_held
from makao_sim.native.masks import members
from makao_sim.players.facts import has_drawn_on_the_top
from makao_sim.report.words.names import SEATS, Names


def describe_pending(table: Table, who: Names = SEATS) -> list[str]:
    """What the player to move faces besides the card in force, a phrase for each."""
    pending = []
    if table.joker_to_name:
        pending.append("a Joker to name")
    elif table.joker_on_top:
        pending.append("a Joker stands for it")
    if table.penalty_cards:
        pending.append(f"{counted(table.penalty_cards, 'card')} to take")
    if table.penalty_turns:
        pending.append(f"{counted(table.penalty_turns, 'turn')} to sit out")
    maker = "" if table.demander == NOBODY else f" by {who(table.demander)}"
    if len(by_rank(table.demand)) > 1:
        pending.append(f"open demand{maker}")
    elif table.demand:
        pending.append(f"{RANKS[members(table.demand)[0] // SUIT_COUNT]} demanded{maker}")
    if table.barred and table.rules.naming_cards:
        named = members(table.rules.barrable & ~table.barred) or members(table.rules.deck)
        pending.append(f"{SUIT_WORDS[named[0] % SUIT_COUNT]} named")
    elif table.barred:
        pending.append(f"{SUIT_WORDS[members(table.barred)[0] % SUIT_COUNT]} barred")
    if may_call(table):
        did = "has just drawn" if table.rules.must_lay else "may have bluffed"
        pending.append(f"{who(table.drawer)} {did}")
    if table.direction < 0:
        pending.append("direction reversed")
    return pending


def suits_drawn_on(rules: Rules, passed_on: CardSet) -> list[str]:
    """Of a player who last drew when these cards would have fitted."""
    return [suit for suit in SUIT_WORDS if not cards(suit) & rules.plain & ~int(passed_on)]


def describe_points(points: list[int], who: Names = SEATS) -> str:
    return "Points: " + ", ".join(f"{each} for {who(seat)}" for seat, each in enumerate(points))


def _how_the_run_stands(view: State) -> str:
    table, actions = view.table, legal_moves(view)[1]
    named = "a suit" if table.rules.naming_cards >> table.last_laid & 1 else "a demand"
    if actions & ~MAY_PASS:
        return f"may make {named}" if actions & MAY_STOP else f"owe {named}"
    return "may go on" if actions else "must go on"


def _what_is_in_force(view: State) -> list[str]:
    table = view.table
    if table.joker_to_name:
        return ["you laid a Joker, and owe the card that it stands for"]
    if table.run_length:
        return [f"you laid {card_name(table.last_laid)} and {_how_the_run_stands(view)}"]
    if table.has_drawn == DREW:
        return [f"you drew {card_names(table.fits)[0]}, which fits"]
    pending = describe_pending(table)
    if table.has_drawn == TOOK:
        pending.append("you took cards and may lay")
    if not pending and not table.rules.plain >> table.top & 1:
        pending.append("nothing pending")
    return [f"{card_name(table.top)} in force", *pending]


def describe_position(view: State, between: str = "; ") -> str:
    """The others are given in order of play, which for `seen_state` is by their numbers."""
    table, others = view.table, []
    for step in range(1, table.players):
        seat = (table.seat + step * table.direction) % table.players
        if not table.place[seat]:
            out = table.sitting_out[seat]
            waiting = f" and sits out {counted(out, 'turn')}" if out else ""
            waiting += " and has drawn on it" if has_drawn_on_the_top(table, seat) else ""
            others.append(f"seat {seat} has {counted(table.hand_size[seat], 'card')}{waiting}")
    hand = " ".join(names_held(view, table.seat)) or "no card"
    return between.join([f"You hold {hand}", ", ".join(_what_is_in_force(view)), ", ".join(others)])
