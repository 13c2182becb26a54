"""The result of a tuning."""

from typing import Annotated

import msgspec

from makao_sim.play.stats.estimates import Estimate
from makao_sim.tasks.result import NOT_EMPTY, Count, Judged, Players, Positive, Result

MAX_SETTINGS = 4096
MAX_VARIED = MAX_SETTINGS.bit_length() - 1  # parameters with more than one value

Number = int | float
Setting = dict[str, Number]


class Tried(msgspec.Struct):
    values: Setting
    rounds: Count  # that it took part in
    games: Count


class ProfilePoint(msgspec.Struct):
    value: Number
    change: Estimate  # in wins, from the winner's


class Profile(msgspec.Struct):
    """One parameter varied, with the others as the winner has them."""

    parameter: str
    games: Positive
    points: Annotated[list[ProfilePoint], NOT_EMPTY]


class TuneResult(Result, kw_only=True, tag="tune"):
    strategy: str
    opponents: Annotated[list[str], NOT_EMPTY]
    players: Players
    games: Positive
    test_games: Positive
    best: Setting
    name: str  # of the strategy with those values
    win_rate: Estimate
    start_win_rate: Estimate
    gain: Judged
    settings: Annotated[list[Tried], NOT_EMPTY]
    profiles: Annotated[list[Profile], msgspec.Meta(max_length=MAX_VARIED)]
