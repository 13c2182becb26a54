"""This module says, in the cards of one position, what a step of a plan asks there and why."""

from makao_sim.agents.conditions import Condition, fewest_held, lead_in_the_match, single_cards
from makao_sim.coach.tutor import Moves
from makao_sim.common.words import capitalised, counted, listed
from makao_sim.engine.cards import (
    SUIT_COUNT,
    SUIT_WORDS,
    SUITS,
    card_name,
    card_names,
    parse_card,
    suit_mask,
)
from makao_sim.engine.copies import just, minus, within
from makao_sim.engine.moves import NamedMove
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.state import State, hand_of
from makao_sim.engine.transitions import open_moves
from makao_sim.engine.turns import hand_points
from makao_sim.report.narration import turn_from
from makao_sim.studies.coaching.afterstates import Afterstate
from makao_sim.studies.coaching.merits import as_the_last_card, spelt
from makao_sim.studies.hold.ladder import parsed

PLAIN_TO_SEE = ("players", "hand")  # These conditions need neither practice nor a word.


def _held(state: State, cards: int) -> list[str]:
    """Name the cards of a set that the player holds."""
    return card_names(*within(hand_of(state, state.table.seat), cards))


def _next_holds(state: State) -> str:
    table = state.table
    cards = counted(table.hand_size[table.next_in[table.seat]], "card")
    return f"the next player holds {cards}"


def _fact(condition: Condition, state: State, is_met: bool) -> str:
    """Word what is to be seen of a condition, as in "the next player holds 4 cards"."""
    table = state.table
    match condition.field:
        case "next":
            return _next_holds(state)
        case "fewest":
            return f"the smallest of the other hands has {counted(fewest_held(table), 'card')}"
        case "singles":
            singles = _held(state, single_cards(table, hand_of(state, table.seat)))
            names = f": {' '.join(singles)}" if singles else ""
            return f"you hold {counted(len(singles), 'single card')}{names}"
        case "standing" if lead := int(lead_in_the_match(table)):
            return f"you are {counted(abs(lead), 'point')} {'ahead' if lead > 0 else 'behind'}"
        case "standing":
            return "you are level with the best of the others"
        case "limit":
            return f"your total is {table.scores[table.seat]}"
        case "stuck":
            drawn = "just drawn" if is_met else "not just drawn"
            return f"the next player has {drawn} on {card_name(table.top)}"
        case "demand" if not is_met:
            return "no rank is demanded"
    return condition.words if is_met else "that is not so"


def why_it_does_not(number: int, unmet: Condition, view: State) -> list[str]:
    """Say why the step with this number leaves a position alone."""
    fact = _fact(unmet, view, is_met=False)
    return [f"Step {number} applies only when {unmet.words}.", f"Here {fact}."]


def _partners(state: State, name: str) -> str:
    """Name the player's other cards that make a run with this one, or else its second copy."""
    others = _held(state, state.table.rules.linked[parse_card(name)])
    return " ".join(other for other in others if other != name) or f"your other {name}"


def _of_two_cards(habit: str, state: State, right: Afterstate, bad: str, rules: Rules) -> str:
    """Say why a habit lays the first card of the `right` turn, and not the `bad` one."""
    (modifier, term), good, table = parsed(habit), right.moves[0].what, state.table
    card, other = parse_card(good), parse_card(bad)
    is_wild, suit = rules.wilds >> other & 1, _suit(card)
    match modifier.name:
        case "go-out-on" if term.cards(rules) >> other & 1:
            return f"{good} fits too, so keep {bad} to go out on {as_the_last_card(right, other)}."
        case "go-out-on":
            last = parse_card([move for move in right.moves if move.kind == "lay"][-1].what)
            ending = f"{card_name(last)} {as_the_last_card(right, last)}".rstrip()
            return f"Begin with {good}, not {bad}, and you go out on {ending}."
        case "keep" | "singles-first" | "match" | "weak-suit" if is_wild:
            return f"{good} fits too, so save {bad}: it goes on almost any card when you are stuck."
        case "keep":
            return f"{good} fits too, so {bad} can wait until nothing else does."
        case "prefer":
            return f"{good} is one of the cards to get rid of first, so {bad} can wait."
        case "singles-first":
            return f"{bad} runs with {_partners(state, bad)}; {good} is a single card."
        case "whole-group":
            run = " ".join(move.what for move in right.moves if move.kind == "lay")
            whole = f"{run} go together" if run != good else f"{good} can go by itself"
            return f"{whole}. Beginning with {bad} would leave part of its run behind."
        case "dearest":
            less, more = (
                hand_points(table.rules, minus(hand_of(state, table.seat), just(each)))
                for each in (card, other)
            )
            points = counted(less, "point")
            return f"Without {good} your hand counts {points}. Without {bad} it counts {more}."
        case "match":
            what = term.argument or "suit"
            return f"{good} matches the {what} of {card_name(table.top)}, and {bad} does not."
        case "longest-suit":
            fitting = (parse_card(each.what) for each in open_moves(state) if each.kind == "lay")
            suits = {
                each: _held(state, suit_mask(each) & ~rules.wilds)
                for each in fitting
                if not rules.wilds >> each & 1
            }
            most = max(suits, key=lambda each: (len(suits[each]), each == card))
            longest, shorter = (f"{' '.join(suits[n])} in {_suit(n)}" for n in (most, other))
            return f"You hold {longest}, and only {shorter}."
        case "weak-suit":
            return f"The next player drew on {suit}, so {good} may stop them where {bad} would not."
        case "attack":
            does = "attacks" if len(right.moves) == 1 else "leads to an attack"
            return f"{capitalised(_next_holds(state))}. {good} {does}, and {bad} lets them play on."
    return ""


def _suit(card: int) -> str:
    return SUIT_WORDS[card % SUIT_COUNT]


def _of_a_turn(habit: str, state: State, right: Afterstate, bad: NamedMove) -> str:
    """Say why a habit draws, stops or names as the `right` turn does, where `bad` was possible."""
    match parsed(habit)[0].name:
        case "finish" if right.held:
            then = "With your next turn" if right.next == right.seat else "If that goes unanswered,"
            last = card_name(right.table.last_laid)
            return f"End on {last}. {then} you can go out with {spelt(right.held)}."
        case "one-at-a-time":
            laid = card_name(state.table.last_laid)
            return f"{laid} is one attack already. Save {bad.what}, and you can attack again later."
        case "hoard" | "hoard-last":
            last = ", the last of its kind in your hand," * habit.startswith("hoard-last")
            return f"Hold on to {bad.what}{last} even though it fits."
        case "draw":
            return f"{bad.what} fits, but laying it may give the next player a card to follow."
        case "weak-suit" if right.moves[0].kind == "suit":
            return f"The next player drew on {SUIT_WORDS[SUITS.index(right.moves[0].what)]}."
    return ""


def why_it_applies(
    habit: str, state: State, turn: Moves, bad: NamedMove, rules: Rules
) -> list[str]:
    """Say why a habit allows this `turn` from a position, and rules out the `bad` move there."""
    right = Afterstate(state, turn)
    why = _of_a_turn(habit, state, right, bad)
    if not why and turn[0].kind == bad.kind == "lay" and not state.table.joker_to_name:
        why = _of_two_cards(habit, state, right, bad.what, rules)
    good, other = (turn_from(state, [move], rules) for move in (turn[0], bad))
    conditions = [each for each in parsed(habit)[1].conditions if each.field not in PLAIN_TO_SEE]
    facts = [_fact(each, state, is_met=True) for each in conditions]
    because = [f"{capitalised(listed(facts))}."] if facts else []
    return [*because, why or f"{capitalised(good)} follows the step, and {other} does not."]
