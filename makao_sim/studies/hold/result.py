"""This module defines the result of `hold`, field for field as in result.json."""

from typing import Literal

import msgspec

from makao_sim.report.result import Count, CountedResult, Judged, Players, Positive, check_grid
from makao_sim.sim.stats.estimates import Estimate
from makao_sim.sim.stats.verdicts import Verdict
from makao_sim.studies.base.goals import GoalName

HOLD_FORMAT = 2
Answer = Literal["yes", "hardly", "no"]
Cause = Literal[
    "stuck",
    "answered",
    "cards-laid",
    "last-run",
    "goes-out",
    "next-lays",
    "next-goes-out",
    "points-left",
    "last-card",
]


class AtTheTable(msgspec.Struct, frozen=True, kw_only=True):
    """This is what a player sees besides the hand and the top card. Sets are as in a log."""

    just_laid: str | None  # the last card of the run that the player is laying, or null
    next_holds: int  # how many cards the next player holds
    next_is_stuck: bool  # whether the next player has just drawn
    next_drew_on: int  # the set of cards that would have fitted when the next player last drew
    players_left: int
    penalty_cards: int  # the cards that are owed
    penalty_turns: int  # the turns that are owed
    demand: int  # the set of cards that is demanded
    barred: int  # the set of cards that a bar or a named suit rules out
    fewest_held: int | None = None  # the smallest of the other hands, for points or a match
    score: int | None = None  # in a match, the player's total
    lead: int | None = None  # in a match, by how much that beats the best of the others' totals


class Example(msgspec.Struct, frozen=True, kw_only=True):
    """An example is a position of a real game, in which a step changed the move."""

    hand: list[str]
    top: str  # the top card
    facts: list[str] = []  # `seen` in words
    move: str  # the move of the whole plan
    instead_of: str  # the move without this step
    seen: AtTheTable  # what else the player sees


class Reason(msgspec.Struct, frozen=True, kw_only=True):
    """A reason is the measured thing that a step improves most."""

    cause: Cause  # what was measured, such as `stuck` for the share of turns with nothing to lay
    before: Estimate  # without the step
    after: Estimate  # with the step


class Stage(msgspec.Struct, frozen=True, kw_only=True):
    """A stage is the player who has learned the steps up to one of them."""

    habit: str  # the step, as a modifier in a strategy's name
    breaks_ties: bool = False  # whether it only settles what the earlier steps leave open
    strategy: str  # the name of the player of the steps up to this one
    win_rate: Estimate
    figure: Estimate  # the player's wins, last places or points, whichever is the goal
    gain: Estimate  # over the stage before
    command: str  # the command that plays the very games
    why: str = ""  # `reason` in words
    reason: Reason | None = None  # null if no single thing stands out
    example: Example | None = None  # only with the details, and otherwise null


class Holding(msgspec.Struct, frozen=True, kw_only=True):
    """The answer rests on the plan's first steps that hold back, or on the best hold tried."""

    answer: Answer  # `yes`, `hardly` or `no`
    habits: list[str]  # the steps that hold back
    strategy: str  # the name of the player who has just those
    figure: Estimate  # that player's figure
    gain: Estimate  # over the player without a plan
    command: str  # the command that plays the very games


class AmongEquals(msgspec.Struct, frozen=True, kw_only=True):
    """These figures are from a table at which all the others follow the whole plan."""

    games: Positive  # behind each figure
    figure: Estimate  # of one more follower of the plan
    baseline_win_rate: Estimate  # of the player without a plan
    baseline_figure: Estimate  # of the player without a plan
    without: list[Estimate]  # the plan's win rate without each step
    costs: list[Estimate]  # what leaving out each step costs
    command: str  # the command that plays the games of the player without a plan
    strong_win_rate: Estimate | None = None  # of `master`; only in the details for `win`
    strong_figure: Estimate | None = None  # of `master`; only in the details for `win`


class Against(msgspec.Struct, frozen=True, kw_only=True):
    """These are the figures of the whole plan against one kind of opponent."""

    opponents: str  # the strategy in the other seats
    games: Positive  # behind each figure
    win_rate: Estimate  # with the whole plan
    figure: Estimate  # with the whole plan
    baseline_win_rate: Estimate  # without a plan
    baseline_figure: Estimate  # without a plan


class Plan(msgspec.Struct, frozen=True, kw_only=True):
    """A plan is the answer for one size of table, with the steps to learn."""

    players: Players  # the size of the table
    name: str  # the strategy that follows the whole plan
    baseline: str  # the strategy without a plan
    opponents: str  # the strategy in the other seats
    games: Positive  # behind each figure
    match_length: Positive = 1  # how many of `--games` one match counts for: about its deals
    fewer_games: Positive | None = None  # what the default `--games` shrank to, if games are slow
    win_rate: Estimate  # with the whole plan
    baseline_win_rate: Estimate  # without a plan
    baseline_figure: Estimate  # without a plan
    summary: list[str] = []  # the answer for this size, in sentences
    steps: list[str] = []  # in words, in the order of learning
    short: Count  # how many steps make the short plan
    evening: str = ""  # How often the short plan wins the most of ten deals; empty for a match.
    note: str = ""  # what holds beside every step
    terms: list[str] = []  # what the words of the steps mean
    stages: list[Stage]  # the figures of each step
    holding: Holding  # whether holding back is worth it here
    among_equals: AmongEquals | None = None  # where the others follow it too; null without steps
    against: list[Against] = []  # a row for each kind of opponent; only with the details

    def __post_init__(self) -> None:
        equals = self.among_equals
        lengths = {len(equals.without), len(equals.costs)} if equals else set()
        lengths |= {len(self.steps)} if self.summary else set()
        if lengths - {len(self.stages)} or self.short > len(self.stages):
            raise ValueError("there must be one of each figure for each step")


class CardAdvice(msgspec.Struct, frozen=True, kw_only=True):
    """This says what to do with one kind of special card, and what the opposite costs."""

    players: Players  # the size of the table
    cards: str  # as `+keep=` takes them
    advice: Literal["keep", "spend", "either"]  # `keep`, `spend` or `either`
    step: Count = 0  # the step that says so, from 1, or else 0
    opposite: str  # the strategy that follows the plan, but does the opposite with these cards
    cost: Estimate  # what the opposite costs
    command: str  # the command that plays the very games


class Extra(msgspec.Struct, frozen=True, kw_only=True):
    """This is what the plan's player gains by bluffing, or by calling bluffs."""

    players: Players  # the size of the table
    habit: Literal["bluff", "call", "call-bluffers"]  # `bluff`, `call` or `call-bluffers`
    strategy: str  # the plan with that habit added
    opponents: str  # the strategy in the other seats
    gain: Estimate  # over the plan alone
    verdict: Verdict  # on that gain
    command: str  # the command that plays the very games


class BluffPoint(msgspec.Struct, frozen=True, kw_only=True):
    """This is what the plan's player gains by bluffing at one rate."""

    players: Players  # the size of the table
    rate: float  # the share of turns on which it draws although it could lay
    value: Estimate  # the gain in wins


class Split(Judged, frozen=True, kw_only=True):
    """A split divides a habit's gain against the reader. Its `value` is the bluff's part."""

    name: str  # the plan with the habit added
    label: str  # the habit in words
    total: Estimate  # its whole gain in wins
    card: Estimate  # the part that remains if the reader cannot see passes by choice
    meaningful: bool  # whether reading pays at this size. If not, the split means nothing.


class Answers(msgspec.Struct, frozen=True, kw_only=True):
    """These sentences answer further questions."""

    bluff: str = ""  # what `reading` and `splits` show


class HoldResult(CountedResult, frozen=True, kw_only=True):
    """The result of `hold` has a plan for each size of table.

    A `figure` is in the unit of the goal, and a `gain` or a `cost` is a change in that figure.
    For the goal `match`, every count of games is of whole matches, and so is every win rate.
    """

    format: Positive = HOLD_FORMAT  # 2 for `hold`
    summary: list[str] = []  # the sentences of the finding, which begins with Yes, No or Hardly
    goal: GoalName = "win"  # `win`, `not-last`, `points` or `match`
    base: str  # the strategy that learns the steps
    plans: list[Plan] = []  # one for each size of table, or none after too few games
    kinds: list[CardAdvice] = []  # the advice on each kind of special card, at each size
    extras: list[Extra] = []  # what bluffing and calling gain, at each size
    # Further findings in words; only with the details.
    answers: Answers = msgspec.field(default_factory=Answers)
    bluff_curve: list[BluffPoint] = []  # in wins, whatever the goal; only with the details
    reader: str = ""  # the strategy that reads passes; only with the details
    reading: list[Judged] = []  # the wins that the reader gains by seeing who draws
    splits: list[Split] = []  # whether a hold gains its wins by the bluff or by the card

    def __post_init__(self) -> None:
        check_grid(self.plans)
        check_grid(self.bluff_curve, "rate")
        check_grid(self.reading)
        if self.stored and not all(plan.summary for plan in self.plans):
            raise ValueError("each plan must have its summary")
