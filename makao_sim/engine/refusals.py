"""This module says in a player's words why a move is not legal."""

from makao_sim.engine.cards import SUIT_WORDS, any_of, card_name, one_of, parse_card, suit_mask
from makao_sim.engine.moves import NamedMove
from makao_sim.engine.state import DREW, State, Table, names_held, under_penalty
from makao_sim.engine.transitions import open_moves


def _what_it_must_fit(table: Table) -> str:
    """Say why a card that is held cannot be laid, to follow the card's name."""
    if table.run_length:
        return f"cannot follow {card_name(table.last_laid)} in one turn."
    if under_penalty(table):
        return f"does not answer the {card_name(table.attack)}, whose penalty is pending."
    if table.demand:
        return f"does not fit: {one_of(table.demand, int(table.rules.deck))} is demanded."
    barred = [word for suit, word in enumerate(SUIT_WORDS) if suit_mask(suit) & table.barred]
    if len(barred) == len(SUIT_WORDS) - 1:
        return (
            f"does not fit: {next(word for word in SUIT_WORDS if word not in barred)} were named."
        )
    if len(barred) == 1:
        return f"does not fit: {barred[0]} are barred."
    return f"does not fit on {card_name(table.top)}."


def _why_not_the_card(name: str, state: State, who: str) -> str:
    """Say why a card cannot be laid."""
    table = state.table
    if name not in names_held(state, table.seat):
        return f"{who} {'do' if who == 'you' else 'does'} not hold {name}."
    if not table.run_length and table.opening >> parse_card(name) & 1:
        if table.has_drawn == DREW and not table.must_follow:
            return "only the card that was just drawn may be laid."
        return f"by these rules nobody may go out on {name}."
    if table.run_length and table.fits >> parse_card(name) & 1:
        return "a pair needs a third card to follow it."
    return f"{name} {_what_it_must_fit(table)}"


def what_can_be_demanded(table: Table) -> str:
    ranks = any_of(int(table.rules.demandable), int(table.rules.deck))
    held = "" if table.rules.demand_any_rank else ", and it must be in the hand"
    return f"the rank demanded must be {ranks}{held}."


def why_not(move: NamedMove, state: State, who: str = "you") -> str:
    """Say why the player to move, who is called `who`, cannot make a move. It has no capital."""
    table, kinds = state.table, {each.kind for each in open_moves(state)}
    if table.joker_to_name:
        return "a Joker must stand for a card that could be laid there, as in JK as 8D."
    match move.kind:
        case "lay":
            return _why_not_the_card(move.what, state, who)
        case "demand" if table.run_length and table.rules.demand_cards >> table.last_laid & 1:
            return what_can_be_demanded(table)
        case "demand":
            return "no rank can be demanded here."
        case "suit":
            return "no suit can be named here."
        case "cheat" | "short-take":
            return (
                "that is no way to cheat here."
                if table.rules.cheating
                else "these rules have no cheating."
            )
        case "call-bluff" if table.rules.bluff_call_cards:
            return "a bluff can be called only as a turn begins, just after another player drew."
        case "call-bluff":
            return "these rules have no call of a bluff."
    if table.run_length and kinds & {"demand", "suit"}:
        what = (
            "demand a rank, as in demand 9"
            if "demand" in kinds
            else "name a suit, as in suit hearts"
        )
        return f"after {card_name(table.last_laid)}, {who} must {what}."
    if table.run_length and move.kind == "stop":
        return f"by these rules another card must follow {card_name(table.last_laid)}."
    if table.run_length or (table.has_drawn and move.kind != "stop"):
        return f"{who} cannot {move.kind} in the middle of a turn."
    if table.must_follow:
        return f"{who} must follow {'your' if who == 'you' else 'their'} own card."
    if move.kind == "stop" and not table.has_drawn:
        return "a turn cannot end before a card is laid or drawn."
    if (move.kind == "take") != bool(under_penalty(table)) and move.kind != "stop":
        return (
            "there is no penalty to take." if move.kind == "take" else "there is a penalty to take."
        )
    return f"by these rules {who} must lay a card that fits."
