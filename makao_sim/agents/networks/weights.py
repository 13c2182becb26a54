"""This module has the table of player formats, and sets a network up for compiled code."""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from typing import Annotated, NamedTuple, cast

import numpy as np
from numba import types
from numpy.typing import NDArray

from makao_sim.agents.contract import Player
from makao_sim.agents.networks.encoder_1 import BASIC_INPUTS
from makao_sim.agents.networks.encoder_2 import encode_format_2
from makao_sim.agents.networks.encoder_3 import TurnContext, encode_format_3, encode_format_3_shared
from makao_sim.agents.networks.network import (
    INPUTS,
    Features,
    Network,
    Rounded,
    round_weights,
)
from makao_sim.engine.listing import Turn
from makao_sim.engine.state import Table
from makao_sim.jit.intrinsics import address_of
from makao_sim.jit.records import Record, dtype_of

Numbers = NDArray[np.float32]  # a Network as one flat array


@dataclass(frozen=True)
class SearchSettings(Record):
    """These say how far a player of format 2 or later searches. Kernels get them as a record."""

    most_scores: int  # the afterstates that it scores in a turn, though it tries each opening card
    few_scores: int  # the same, for a large hand against a small one
    largest_exact_hand: int  # In a larger hand, going out is left to the search for a finish.
    # These are its tries at a finish, for each card in the hand. A hopeless hand gets the fewest.
    fewest_tries: float
    most_tries: float
    patience: float = 0.0  # the log-odds that a run loses with each card tried after it
    # The rest is for looking at the opponent's reply in a duel.
    replies: int = 0  # how many of its best turns it does so for
    most_unknown_cards: int = 0  # the largest stock with which it looks
    smallest_hand: int = 0  # the fewest cards in each hand with which it looks
    decided: float = 0.0  # the log-odds beyond which a look changes no outcome
    most_behind: float = 0.0  # how far a turn's chance may trail the best, to be looked at
    trust: float = 0.0  # how often it takes a pass to have been forced


class PlayerFormat(NamedTuple):
    """A format fixes how much of a Network a player uses, its encoders and its search."""

    blocks: int
    inputs: int
    search: SearchSettings | None = None  # Without one, `choice` lists and encodes the turns.
    encode_afterstate: Callable[..., None] | None = None
    encode_shared: Callable[..., None] | None = None  # for the inputs that all turns share


# A stored player always moves as it did, so the row of a released format never changes. Nor do its
# encoders, or the constants in choice.py, afterstates.py and finish.py: to vary one of those, make
# it a setting here and add a row. tests/agents/test_trained_files.py pins each format's moves.
FORMATS = {
    1: PlayerFormat(blocks=1, inputs=BASIC_INPUTS),
    2: PlayerFormat(
        blocks=2,
        inputs=832,
        search=SearchSettings(
            most_scores=32, few_scores=32, largest_exact_hand=20, fewest_tries=0.5, most_tries=6.0
        ),
        encode_afterstate=encode_format_2,
    ),
    3: PlayerFormat(
        blocks=3,
        inputs=1088,
        search=SearchSettings(
            most_scores=32,
            few_scores=12,
            largest_exact_hand=20,
            fewest_tries=0.1,
            most_tries=1.5,
            patience=0.1,
            replies=4,
            most_unknown_cards=5,
            smallest_hand=6,
            decided=3.0,
            most_behind=0.1,
            trust=0.75,
        ),
        encode_afterstate=encode_format_3,
        encode_shared=encode_format_3_shared,
    ),
}


class Scorer(Record):
    """A scorer is one network, with all that its format's row says about using it."""

    network: Network
    rounded: Annotated[list[Rounded], INPUTS]  # its first layer in 16 bits, if inputs are shared
    blocks: int
    # The encoders are called by address, so that only the formats in use are compiled.
    encode_shared: int  # 0 if the format has none
    encode_afterstate: int
    search: SearchSettings


class Weights(Record):
    """This is a trained player as compiled code plays it."""

    duel: Scorer  # for when two players are left
    may_pass: int  # Here it fills a cache line, so that `crowd` starts on one too.
    crowd: Scorer


def set_up(scorer: Scorer, numbers: Numbers, player_format: int) -> None:
    """Fill `scorer` with these weights, and with the encoders and search of their format."""
    scorer.network = numbers.view(dtype_of(Network))[0]
    row = FORMATS[player_format]
    scorer.blocks = row.blocks
    if row.search:
        scorer.search = cast(SearchSettings, astuple(row.search))
    if row.encode_afterstate:
        arguments = Features, Table, Table, Turn, TurnContext
        scorer.encode_afterstate = address_of(row.encode_afterstate, arguments, types.none)
    if row.encode_shared:
        shared = Features, Table, Player, TurnContext
        scorer.encode_shared = address_of(row.encode_shared, shared, types.none)
        round_weights(scorer.rounded, scorer.network)
