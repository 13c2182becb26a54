"""This module words why one turn is better than another, and what the rollouts rest on.

A reason says what to do, then gives the weightiest merits that the rollouts do not belie.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from makao_sim.common.words import capitalised, listed
from makao_sim.engine.cards import JOKER_NAME
from makao_sim.engine.moves import NamedMove, parse_turn
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.state import State
from makao_sim.report.narration import turn_in_words
from makao_sim.report.phrases import UNITS, players_called
from makao_sim.report.result import Source
from makao_sim.sim.execution.tasks import TOLERATED
from makao_sim.sim.lineup import LineUp
from makao_sim.sim.measurements.rollouts import rounds_before_estimating
from makao_sim.studies.base.goals import WIN, Goal
from makao_sim.studies.coaching.afterstates import Afterstate
from makao_sim.studies.coaching.appraisal import Cost, Outlook
from makao_sim.studies.coaching.decisions import Decision
from makao_sim.studies.coaching.merits import (
    NEARLY_OUT,
    Merit,
    Outcome,
    going_out,
    kept_by,
    merits_of,
    spelt,
)

_IN_A_MATCH = {"win": "chances in 100 of winning this deal", "points": "points in this deal"}
NO_SIMPLE_RULE = "It did better when both were tried many times, but no simple rule explains why."
# Each outcome has its words, and how much it tends to decide, which is below zero if it is bad.
_OUTCOMES: dict[Outcome, tuple[str, int]] = {
    "out_next_turn": ("raises your chance of going out next turn", 3),
    "beaten_to_it": ("cuts the risk that {someone} goes out before your next turn", -3),
    "next_is_held_up": ("raises the chance that {next} lays nothing", 1),
    "can_lay_next_turn": ("raises your chance of having a card to lay next turn", 1),
}
LARGE_LOSS = 0.1  # Where a turn may have lost this share of a win, it is not called as good.
TELLING = 0.08  # A difference between two turns, times its weight, is told only from this size.
WORTH_ADDING = 2.5  # A second merit needs this weight.


def who_plays_on(sources: Sequence[Source], opponents: Sequence[str]) -> str:
    """Name the players of the games played on. The player's own strategy is the first source."""
    names = [source.name for source in sources] or ["nobody"]
    own, others = players_called(names[0]), listed([*map(players_called, opponents or names[-1:])])
    if own == others:
        return f"everyone plays like {own}"
    return f"you play like {own}, and the others like {others}"


def limits_of_playing_on(line_ups: Sequence[LineUp], goal: Goal) -> list[str]:
    """List in sentences what the rollouts of these line-ups left out."""
    limits = []
    for line_up in line_ups:
        limits += ["Cheats were not considered."] if line_up.rules.cheating else []
        if rounds := rounds_before_estimating(line_up, goal != WIN):
            limits.append(
                f"Each game was played for {rounds} rounds, and then scored by "
                f"{line_up.strategies[0].name}'s own estimate of its chance."
            )
    return [*dict.fromkeys(limits)]


def matches_cut_off(outlooks: Iterable[Outlook | None]) -> list[str]:
    """Say in a sentence that many of the matches played on never ended, if that is so."""
    share = max((each.match_cut_off or 0 for each in outlooks if each), default=0)
    if share <= TOLERATED:
        return []
    return [f"Up to {share:.0%} of the matches did not end, and were settled by the scores so far."]


def what_it_costs(cost: Cost, in_a_match: bool) -> str:
    """Word what the best turn gives up of another goal, as in "costs 3 wins in 100"."""
    unit = UNITS[cost.goal]
    per = _IN_A_MATCH[cost.goal] if in_a_match else unit.per
    return f"{unit.costs} {unit.amount(cost.loss.value)} {per}"


def unit_of(decision: Decision, goal: str) -> str:
    """Name the unit of a decision's loss, as in "wins in 100"."""
    if goal != "win":
        return UNITS[goal].per
    place, ending = decision.place, {2: "nd", 3: "rd"}.get(decision.place, "th")
    return f"chances in 100 of {place}{ending} place" if place > 1 else "wins in 100"


def loss_in_words(decision: Decision, goal: str) -> str:
    """Word a decision's loss, as in "about 7 wins in 100"."""
    amount = UNITS[goal].scale * decision.loss.value
    return f"about {amount:.{int(amount < 1.5)}f} {unit_of(decision, goal)}"


def percent(share: float) -> int:
    """Round a share to a percentage, but to 0 or 100 only if it is just that."""
    return round(100 * (share if share in (0, 1) else min(max(share, 0.01), 0.99)))


def _lead_in(outcome: Outcome, better: Afterstate, worse: Afterstate, worlds: int) -> float:
    """Weigh by how much an outcome favours the better turn. It is 0 if chance may explain that."""
    if not (better.outlook and worse.outlook):
        return 0
    mine, other = getattr(better.outlook, outcome), getattr(worse.outlook, outcome)
    error = math.sqrt((mine * (1 - mine) + other * (1 - other) + 1 / worlds) / worlds)
    is_clear = abs(mine - other) > 2 * error
    return float(_OUTCOMES[outcome][1] * (mine - other)) if is_clear else 0


def _figures(outcome: Outcome, better: Afterstate, worse: Afterstate) -> list[str]:
    """Say how often an outcome followed each of two turns, unless that rounds to the same."""
    mine, other = (percent(getattr(each.outlook, outcome)) for each in (better, worse))
    someone, after = ["your opponent"] * 2 if better.is_duel else ("someone", "the next player")
    does = _OUTCOMES[outcome][0].format(someone=someone, next=after)
    return [] if mine == other else [f"This {does} from {other}% to {mine}%."]


def whys(better: Afterstate, worse: Afterstate, worlds: int = 0) -> list[str]:
    """Give up to two sentences on why a turn is better, by the cards and by any `worlds` played."""
    leads = {outcome: _lead_in(outcome, better, worse, worlds) for outcome in _OUTCOMES}

    def weight(merit: Merit) -> float:
        return merit.weight + 6 * max((leads[each] for each in merit.promises), default=0)

    def holds(merit: Merit) -> bool:
        lead = leads[merit.promises[0]] if merit.promises else 0
        # A card that is kept pays later, so a setback now does not belie it.
        return (lead >= 0 or merit.topic == "keep") and weight(merit) > 0

    merits = sorted(filter(holds, merits_of(better, worse)), key=weight, reverse=True)
    outcome = max((merits and merits[0].promises) or leads, key=leads.__getitem__)
    if not merits:
        return _figures(outcome, better, worse) if leads[outcome] > 0 else []
    figures = _figures(outcome, better, worse) if leads[outcome] >= TELLING else []
    first = merits[0]
    more = [m for m in merits if m.topic != first.topic and weight(m) >= WORTH_ADDING]
    also = [f"Also, {merit.words}" for merit in more]
    others = [n for seat, n in enumerate(better.view.table.hand_size) if n and seat != better.seat]
    then = [first.then] if first.then else figures if first.promises else []
    if better.moves[0].kind == "draw" and first.topic == "keep" and min(others) > NEARLY_OUT:
        then = [f"Nobody else is below {min(others)} cards, so you can afford the draw."]
    return [capitalised(first.words), *then, *also][:2]


def worded(turn: Afterstate, rules: Rules, is_advice: bool = False, only: bool = False) -> str:
    """Word a turn with any Joker spelt out, since "JK" in a sentence looks like two cards."""
    moves = [NamedMove("lay", JOKER_NAME)] * bool(turn.view.table.joker_to_name) + [*turn.moves]
    spoken = [NamedMove("lay", "only")] * only
    for move, following in zip_longest(moves, moves[1:]):
        stands_in = rules.joker_stands_in and following and following.kind == "lay"
        joker = NamedMove("lay", "a Joker as" if stands_in else "a Joker")
        if move.kind == "lay" and spoken and spoken[-1].what == "a Joker as":
            more = following and following.kind == "lay"
            spoken.append(NamedMove("lay", f"{move.what}, then" if more else move.what))
        elif move.lays_a_joker and spoken and spoken[-1].what in ("a Joker", "and another"):
            spoken.append(NamedMove("lay", "and another"))
        elif move.lays_a_joker:
            if len(spoken) > only and not spoken[-1].what.endswith("then"):
                spoken[-1] = NamedMove("lay", f"{spoken[-1].what}, then")
            spoken.append(joker)
        elif not (only and move.kind == "stop"):
            spoken.append(move)
    return turn_in_words(spoken, rules, is_advice)


def as_advice(turn: Afterstate, rules: Rules) -> str:
    """Word a turn as an instruction, such as "Lay 7S and stop"."""
    return capitalised(worded(turn, rules, is_advice=True))


def what_to_do(better: Afterstate, worse: Afterstate, rules: Rules) -> str:
    """Advise the better turn, and say what sets it apart from the worse."""
    kept, shed, last, other = (
        kept_by(better, worse),
        kept_by(worse, better),
        better.moves[-1],
        worse.moves[-1],
    )
    rest = f"instead of {worded(worse, rules)}"
    both_name = last.kind == other.kind in ("demand", "suit") and last != other
    lays_fewer = bool(better.laid and kept and not shed and not both_name)
    if both_name and better.laid and better.moves[:-1] == worse.moves[:-1]:
        rest = f"instead of {turn_in_words([other], rules)}"
    elif lays_fewer or (kept and not (better.laid or better.passes) and last.kind == "stop"):
        rest = f"and keep {spelt(kept)} in your hand"
    elif worse.laid and shed and not kept and not both_name:
        rest = f"instead of holding {spelt(shed)} back"
    elif better.laid and not (kept or shed) and last.kind == other.kind == "lay":
        rest = f"so that you end on {last} and not on {other}"
    return f"{capitalised(worded(better, rules, is_advice=True, only=lays_fewer))}, {rest}."


def reason(
    better: Afterstate, worse: Afterstate, rules: Rules, worlds: int, is_clear: bool = True
) -> list[str]:
    """Say what to do and why, in two or three sentences. A lead that is not clear is told so."""
    why = whys(better, worse, worlds)
    if is_clear:
        return [what_to_do(better, worse, rules), *(why or [NO_SIMPLE_RULE])]
    rival = capitalised(worded(worse, rules))
    return [f"{as_advice(better, rules)}.", *why[:1], f"{rival} may be as good."]


def why_better(
    view: State, better: Sequence[NamedMove], worse: Sequence[NamedMove], rules: Rules
) -> list[str]:
    """Say what to do and why from the cards alone, or nothing if they do not favour `better`."""
    turns = Afterstate(view, better), Afterstate(view, worse)
    return [what_to_do(*turns, rules), *why] if (why := whys(*turns)) else []


def made_and_rival(decision: Decision, view: State) -> tuple[Afterstate, Afterstate]:
    """Return the turn that was made, and the best of the others, each with its outlook."""
    made = Afterstate(view, parse_turn(decision.move), decision.outlook)
    rival = parse_turn(decision.rival or decision.best)
    return made, Afterstate(view, rival, decision.rival_outlook)


def _score(outlook: Outlook | None) -> float:
    """Return a figure of a turn's rollouts that is higher the better it did for its goal."""
    if not outlook:
        return 0
    if outlook.match_won is not None:
        return outlook.match_won
    loss = outlook.points_left if outlook.came_last is None else outlook.came_last
    return outlook.next_out if loss is None else -loss


def is_ahead(decision: Decision) -> bool:
    """Say whether the turn that was made did better than all the others, by more than chance."""
    own, other = _score(decision.outlook), _score(decision.rival_outlook)
    by_chance = max(abs(own), 1) / math.sqrt(decision.worlds)  # This is about two standard errors.
    return decision.loss.value <= 0 and own - other > by_chance


def judgement(decision: Decision, view: State, rules: Rules) -> str:
    """Say why the turn that was made is the best, or what to do instead."""
    made, rival = made_and_rival(decision, view)
    if decision.is_costly:
        return " ".join(reason(rival, made, rules, decision.worlds))
    other = worded(rival, rules)
    if made.turn.goes_out and (is_ahead(decision) or decision.best == decision.move):
        return f"That {going_out(made)}."
    is_in_points = made.outlook and made.outlook.points_left is not None
    if decision.loss.high > LARGE_LOSS * (rules.dearest_card if is_in_points else 1):
        return f"We played too few games on from here to tell whether {other} is better."
    if not is_ahead(decision):
        return f"{capitalised(other)} is about as good."
    ahead = f"{capitalised(worded(made, rules))} did better than {other}."
    return " ".join([ahead, *whys(made, rival, decision.worlds)])
