"""This module judges a turn that was made: what it gave up, and by what kind of mistake."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from makao_sim.engine.cards import CardSet
from makao_sim.engine.moves import CALL_BLUFF, FIRST_ACTION
from makao_sim.engine.state import State
from makao_sim.report.result import Count, Positive
from makao_sim.sim.candidates import CandidateTurn
from makao_sim.sim.execution.simulation import Simulation
from makao_sim.sim.stats.estimates import Estimate
from makao_sim.sim.stats.moments import Moments
from makao_sim.studies.base.goals import WIN, GoalName
from makao_sim.studies.coaching.appraisal import (
    CERTAIN,
    Appraisal,
    Cost,
    Outlook,
    best_place_open,
    outlook,
)

NO_LOSS = Estimate(0.0, 0.0, 0.0)
FEWEST_FOR_A_CHANCE = 30  # worlds. A graph shows no interval, so it must not show mere noise.

MistakeKind = Literal[
    "missed-going-out", "call", "passed", "did-not-pass", "naming", "spent-a-wild-card",
    "kept-a-wild-card", "stopped-early", "laid-too-many", "missed-an-attack", "attacked", "card",
    "last-card", "went-out-too-soon",
]  # fmt: skip


class Decision(msgspec.Struct, frozen=True, kw_only=True):
    """A decision is one turn that was made, judged against the best turn found."""

    turn: Positive
    step: Count  # The step of the record with which it begins, from 0.
    move: str  # The turn that was made.
    best: str  # The best turn that was found.
    loss: Estimate  # What the choice cost, in the figure of the goal.
    chance: Estimate | None = None  # The chance of being the next out after it, if known.
    costs: list[Cost] = []  # Those of the best turn, against the one that was made.
    reason: str = ""
    worlds: Positive
    place: Positive = 1  # The best place that is still open, which the chances are of.
    game: Count = 0  # The index of its game, from 0.
    mistake: MistakeKind | None = None  # The kind of mistake, or null.
    outlook: Outlook | None = None
    rival: str | None = None  # The best turn that was not made. An old result lacks it.
    rival_outlook: Outlook | None = None

    @property
    def is_costly(self) -> bool:
        """Say whether the loss is clearly above zero."""
        return self.loss.low > 0


def costliest(decisions: Sequence[Decision], goal: GoalName) -> Decision | None:
    """Return the decision that lost most, or None if none lost anything.

    A clear loss comes before a larger one that may be chance. For one who plays to win, a loss of
    wins comes before one of later places.
    """

    def weight(each: Decision) -> tuple[bool, bool, float]:
        return each.is_costly, goal == "win" and each.place == 1, each.loss.value

    return max((each for each in decisions if each.loss.value > 0), key=weight, default=None)


def _cards_laid(turn: CandidateTurn) -> CardSet:
    return sum({1 << move for move in turn.moves if move < FIRST_ACTION})


def kind_of_mistake(view: State, made: CandidateTurn, best: CandidateTurn) -> MistakeKind:
    """Classify how the turn that was made differs from the best, by the first kind that fits."""
    rules, laid, better = view.table.rules, _cards_laid(made), _cards_laid(best)
    opens = not view.table.run_length
    strong = int(rules.attacks | rules.demand_cards)
    more_wilds = (laid & int(rules.wilds)).bit_count() - (better & int(rules.wilds)).bit_count()
    kinds: dict[MistakeKind, object] = {
        "last-card": made.goes_out and best.goes_out,
        "went-out-too-soon": made.goes_out,
        "missed-going-out": best.goes_out,
        "call": CALL_BLUFF in (*made.moves, *best.moves),
        "passed": opens and not laid,
        "did-not-pass": opens and not better,
        "naming": laid == better and max(made.moves + best.moves) >= FIRST_ACTION,
        "spent-a-wild-card": more_wilds > 0,
        "kept-a-wild-card": more_wilds < 0,
        "stopped-early": laid != better and not laid & ~better,
        "laid-too-many": laid != better and not better & ~laid,
        "missed-an-attack": better & strong and not laid & strong,
        "attacked": laid & strong and not better & strong,
    }
    return next((kind for kind, fits in kinds.items() if fits), "card")


def decision_from(
    appraisal: Appraisal, rival: CandidateTurn, fresh: Moments, has_led: bool = True
) -> Decision:
    """Judge the turn that was made, from worlds in which neither it nor its rival was chosen.

    The rival is their first column. It counts as better only if it `has_led` in earlier worlds.
    """
    made = appraisal.made
    assert made
    best, loss, costs = made, NO_LOSS, []
    chance = CERTAIN if made.goes_out else appraisal.figure(fresh, 1, WIN)
    gap = appraisal.gain(fresh, 0, 1, appraisal.goal)
    if (
        rival.goes_out and appraisal.goal == WIN
    ):  # That is certain, so a few games lost make it clear.
        gap = chance.negated().rescaled(1, 1)
    # A leader that is clearly worse here was just lucky, and the turn made is the best.
    if has_led and gap.high >= 0:
        best, loss = rival, gap
        costs = [
            Cost(goal.name, made.text, appraisal.gain(fresh, 1, 0, goal))
            for goal in appraisal.other_goals
        ]
    is_known = made.goes_out or appraisal.worlds or fresh.deals >= FEWEST_FOR_A_CHANCE
    return Decision(
        turn=int(appraisal.view.table.turns),
        step=0,
        move=made.text,
        best=best.text,
        loss=loss,
        chance=chance if is_known else None,
        costs=costs,
        mistake=kind_of_mistake(appraisal.view, made, best) if loss.low > 0 else None,
        worlds=fresh.deals,
        place=best_place_open(appraisal.view),
        outlook=outlook(fresh, 1, appraisal.goal),
        rival=rival.text,
        rival_outlook=outlook(fresh, 0, appraisal.goal),
    )


def judged(appraisal: Appraisal, step: int = 0, game: int = 0) -> Simulation[Decision]:
    """Judge the turn that was made against the best of the others. There must be another."""
    ranking = yield from appraisal.ranking()
    order, made = appraisal.best_first(ranking), appraisal.turns[0]
    rival = appraisal.turns[next(column for column in order if column)]
    has_led = order[0] != 0 and not appraisal.is_surely_best(made)
    # A loss needs closer figures than a chance does, so it gets as many games as the ranking had.
    # So does a chance that would be rough.
    needs_more = has_led or ranking.deals < FEWEST_FOR_A_CHANCE
    more = ranking.deals * len(appraisal.turns) // 2 if needs_more else ranking.deals
    fresh = yield from appraisal.roll_out("second-look", [rival, made], appraisal.worlds or more)
    return replace(decision_from(appraisal, rival, fresh, has_led), step=step, game=game)
