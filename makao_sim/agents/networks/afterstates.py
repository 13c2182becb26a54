"""This module finds the turns that a player of format 2 or 3 weighs, and scores each afterstate.

An afterstate is the position that a turn leaves. A large hand has too many turns to list, so runs
grow a card at a time, the best so far first, and the first turn of the best finish is always among
them. In a small hand that finds every turn.
"""

import math
from typing import Annotated

from makao_sim.agents.contract import Player
from makao_sim.agents.networks.choice import copy_for_trying, new_features
from makao_sim.agents.networks.encoder_2 import LARGE_HAND
from makao_sim.agents.networks.encoder_3 import SMALL_HAND, TurnContext
from makao_sim.agents.networks.finish import Finish, chance_unmet, find_finish
from makao_sim.agents.networks.network import (
    Features,
    Rounded,
    add_inputs,
    new_activity,
    new_rounded,
    score,
    score_of_sums,
)
from makao_sim.agents.networks.weights import Scorer
from makao_sim.agents.toolkit import goes_out_from
from makao_sim.engine.apply import apply_move
from makao_sim.engine.cards import Card, CardSet
from makao_sim.engine.copies import just, minus
from makao_sim.engine.legal import legal_moves
from makao_sim.engine.listing import (
    MAX_TURN_MOVES,
    MAX_TURNS,
    Turn,
    Turns,
    list_turns,
    play_turn,
    without_passing,
)
from makao_sim.engine.moves import (
    FIRST_ACTION,
    FIRST_DEMAND,
    MAY_CALL,
    MAY_DEMAND,
    MAY_STOP,
    ActionSet,
    Move,
)
from makao_sim.engine.state import State, Table, hand_of, local_state, rewind
from makao_sim.jit.bits import count, lowest
from makao_sim.jit.intrinsics import call_for_effect, local, overwrite, wipe
from makao_sim.jit.kernels import inlined, kernel
from makao_sim.jit.masks import members
from makao_sim.jit.records import Record

_MOST_RUNS = 128
_ROOM = MAX_TURNS - 16  # This leaves room for the ways to end one more run.


class _Run(Record):
    """A run is the start of a turn, which the search may extend."""

    turn: Turn
    onward: CardSet  # the cards that are still to be tried after it
    score: float  # the log-odds of the best way to end it there


class Options(Record):
    """These are the turns found so far with their scores, and the state of the search for more."""

    turns: Turns
    scores: Annotated[list[float], MAX_TURNS]  # the log-odds of each turn
    highest: float  # the highest of those
    finish: Finish
    begins_the_finish: int  # the index of the turn that begins `finish`, or -1
    context: TurnContext
    shared_inputs: Features  # the inputs that all turns share
    shared_sums: Rounded  # the first layer's sums of those inputs
    scored: int  # the afterstates scored so far
    most_scores: int
    run_count: int
    runs: Annotated[list[_Run], _MOST_RUNS]


new_options = local(Options)
_new_turn = local(Turn)


@inlined
def _begin(turn: Turn, world: State) -> None:
    """Make `turn` an empty turn of the player to move."""
    turn.hand, turn.doubles = hand_of(world, world.table.seat)
    turn.length = turn.goes_out = 0


@inlined
def _extend(table: Table, turn: Turn, move: Move) -> None:
    """Append a move to `turn`, and take any card from its hand. `table` is from before the turn."""
    joker = (
        1 << turn.moves[turn.length - 1] & table.rules.stand_ins
        if turn.length
        else table.joker_to_name
    )
    turn.moves[turn.length] = move
    turn.length += 1
    if move < FIRST_ACTION and not joker:
        turn.hand, turn.doubles = minus((turn.hand, turn.doubles), just(move))


@kernel
def encode_shared_inputs(options: Options, scorer: Scorer, table: Table, me: Player) -> None:
    """Encode and sum the inputs that all turns share. Call it between `find_finish` and scoring."""
    context, inputs = options.context, options.shared_inputs
    context.chance, context.merit, inputs.active = options.finish.chance, options.finish.merit, 0
    if scorer.encode_shared:
        call_for_effect(scorer.encode_shared, (inputs, table, me, context))
        wipe(options.shared_sums)
        add_inputs(options.shared_sums, options.shared_sums, scorer.rounded, inputs)


@inlined
def _try_out(trial: State, world: State, turn: Turn) -> None:
    """Reset `trial` to `world`, and play `turn` there."""
    rewind(trial, world)
    play_turn(trial, turn)


@kernel
def encode_option(
    features: Features, options: Options, scorer: Scorer, world: State, index: int
) -> None:
    """Fill `features` with all the inputs for the afterstate of one of `options.turns`."""
    trial, turn = local_state(), options.turns.each[index]
    copy_for_trying(trial, world)
    play_turn(trial, turn)
    overwrite(features, options.shared_inputs)
    options.context.begins_the_finish = index == options.begins_the_finish
    inputs = features, world.table, trial.table, turn, options.context
    call_for_effect(scorer.encode_afterstate, inputs)


@kernel
def _score_afterstate(
    options: Options, scorer: Scorer, trial: State, world: State, turn: Turn, finishes: bool
) -> float:
    """Return the log-odds of `trial`, in which `turn` has been played."""
    features, sums = new_features(), new_rounded()
    features.active, options.context.begins_the_finish = 0, finishes
    inputs = features, world.table, trial.table, turn, options.context
    call_for_effect(scorer.encode_afterstate, inputs)
    options.scored += 1
    if not scorer.encode_shared:
        return score(scorer.network, features, new_activity(), scorer.blocks)
    add_inputs(sums, options.shared_sums, scorer.rounded, features)
    return score_of_sums(scorer.network, sums, options.shared_inputs.active + features.active)


@inlined
def score_option(
    options: Options, scorer: Scorer, trial: State, world: State, turn: Turn, finishes: bool
) -> float:
    """Return the log-odds of a turn's afterstate. `finishes` says if the turn begins the finish."""
    _try_out(trial, world, turn)
    return _score_afterstate(options, scorer, trial, world, turn, finishes)


@inlined
def _add(options: Options, turn: Turn, log_odds: float) -> None:
    """Append a turn and its score to the options."""
    overwrite(options.turns.each[options.turns.count], turn)
    options.scores[options.turns.count] = log_odds
    options.highest = max(options.highest, log_odds)
    options.turns.count += 1


@inlined
def _with_one_demand(table: Table, hand: CardSet, actions: ActionSet) -> ActionSet:
    """Return `actions` with only the demand least likely to be met, now or after a refill."""
    chosen, highest = 0, -1.0
    for action in members(actions & MAY_DEMAND):
        move = FIRST_ACTION + action
        merit = chance_unmet(table, hand, move) + count(hand >> 4 * (move - FIRST_DEMAND) & 15) / 64
        if merit > highest:
            chosen, highest = 1 << action, merit
    return actions & ~MAY_DEMAND | chosen


@kernel
def _end_run(
    options: Options, scorer: Scorer, trial: State, world: State, run: _Run, actions: ActionSet
) -> None:
    """Add an option for each way to end `run` as `trial` has it, and give it their best score.

    Where it cannot end yet, it is scored as if it could, only to say how soon it should grow.
    """
    turn = _new_turn()
    actions = actions if options.context.may_pass else without_passing(run.onward, actions)
    run.score = -math.inf
    endings = actions if actions or not run.turn.length else MAY_STOP
    for action in members(endings):
        if action != lowest(endings):
            _try_out(trial, world, run.turn)
        apply_move(trial, FIRST_ACTION + action)
        overwrite(turn, run.turn)
        _extend(world.table, turn, FIRST_ACTION + action)
        log_odds = _score_afterstate(options, scorer, trial, world, turn, False)
        run.score = max(run.score, log_odds)
        if actions:
            _add(options, turn, log_odds)


@inlined
def _is_a_repeat(options: Options, turn: Turn) -> bool:
    """Tell whether an earlier run leaves the same hand and ends on the same card."""
    for index in range(1, options.run_count):
        earlier = options.runs[index].turn
        is_alike = (earlier.hand, earlier.doubles) == (turn.hand, turn.doubles)
        if is_alike and earlier.moves[earlier.length - 1] == turn.moves[turn.length - 1]:
            return True
    return False


@inlined
def _next_to_try(scorer: Scorer, table: Table, run: _Run) -> Card:
    """Remove and return the next card to try after `run`.

    With few scores to spend, the special cards go first, in a large hand just one of each kind, and
    each try lowers the hopes for the next.
    """
    card, special = lowest(run.onward), run.onward & ~table.rules.plain
    if scorer.search.patience and run.turn.length:
        card = lowest(special) if special else card
        run.onward &= ~table.rules.kind[card] if count(run.turn.hand) > LARGE_HAND else run.onward
        run.score -= scorer.search.patience
    run.onward &= ~(1 << card)
    return card


@kernel
def _grow(options: Options, scorer: Scorer, trial: State, world: State, parent: _Run) -> None:
    """Extend `parent` by its next untried card into a new run, and add the ways to end that."""
    run = options.runs[options.run_count]
    overwrite(run.turn, parent.turn)
    _extend(world.table, run.turn, _next_to_try(scorer, world.table, parent))
    run.onward = 0
    if _is_a_repeat(options, run.turn):
        return
    options.run_count += 1
    _try_out(trial, world, run.turn)
    if not trial.table.run_length or run.turn.length == MAX_TURN_MOVES - 1:
        _add(options, run.turn, _score_afterstate(options, scorer, trial, world, run.turn, False))
        return
    run.onward, actions = legal_moves(trial)
    if trial.table.joker_to_name:
        run.score = parent.score if parent.turn.length else math.inf
        return
    if count(run.turn.hand) > LARGE_HAND:
        actions = _with_one_demand(trial.table, run.turn.hand, actions)
    _end_run(options, scorer, trial, world, run, actions)


@inlined
def _most_promising(options: Options) -> int:
    """Return the index of the run to grow next, or -1 if the search is over."""
    if options.runs[0].onward:
        return 0
    has_enough = options.scored >= options.most_scores and options.turns.count > 0
    best = -1
    for index in range(0 if has_enough else options.run_count):
        run = options.runs[index]
        if run.onward and (best < 0 or run.score > options.runs[best].score):
            best = index
    return best


@inlined
def _add_the_finish(options: Options, scorer: Scorer, trial: State, world: State) -> None:
    """Add the first turn of the finish as an option, with an infinite score if it is certain."""
    turn, finish = _new_turn(), options.finish
    _begin(turn, world)
    for index in range(finish.first_turn):
        _extend(world.table, turn, int(finish.moves[index]))
    options.begins_the_finish = options.turns.count
    is_certain = finish.chance == 1
    log_odds = math.inf if is_certain else score_option(options, scorer, trial, world, turn, True)
    _add(options, turn, log_odds)


@kernel
def weigh_turns_until(
    options: Options, scorer: Scorer, world: State, me: Player, enough: float
) -> None:
    """Do what `weigh_turns` does, but stop at a turn whose log-odds are more than `enough`."""
    table, trial, root, search = world.table, local_state(), options.runs[0], scorer.search
    options.turns.count, options.scored, options.begins_the_finish = 0, 0, -1
    options.highest = -math.inf
    # 1. If the player can go out at once, that is the only option.
    if count(me.hand) <= search.largest_exact_hand and goes_out_from(me, table, me.playable):
        list_turns(options.turns, world, me.playable, 0, False, 1)
        options.turns.count, options.scores[0] = 1, math.inf
        return
    # 2. Look for a finish, and add its first turn. A certain one ends the search.
    copy_for_trying(trial, world)
    trial.table.rules.turn_limit = table.rules.turn_limit
    find_finish(options.finish, trial, world, me, options.context.may_pass != 0, search)
    trial.table.rules.turn_limit = table.turns + 1
    encode_shared_inputs(options, scorer, table, me)
    if options.finish.first_turn:
        _add_the_finish(options, scorer, trial, world)
        if options.finish.chance == 1:
            return
    # 3. Add the ways to pass, and then grow the most promising run until the scores are spent.
    _begin(root.turn, world)
    root.onward, options.run_count = me.playable, 1
    is_one_sided = count(me.hand) > SMALL_HAND >= table.hand_size[table.next_in[table.seat]]
    options.most_scores = search.few_scores if is_one_sided else search.most_scores
    rewind(trial, world)
    _end_run(options, scorer, trial, world, root, me.actions & ~MAY_CALL)
    while options.run_count < _MOST_RUNS and options.turns.count < _ROOM:
        index = _most_promising(options)
        if index < 0 or options.highest > enough:
            return
        _grow(options, scorer, trial, world, options.runs[index])


@inlined
def weigh_turns(options: Options, scorer: Scorer, world: State, me: Player) -> None:
    """Fill `options` with the player's likeliest turns, and the scores of their afterstates.

    `options` must come with `may_pass`, and with any finish that is left from an earlier turn.
    """
    weigh_turns_until(options, scorer, world, me, math.inf)


@inlined
def best_option(options: Options) -> int:
    """Return the index of the option with the highest score, the first of equals."""
    best = 0
    for index in range(1, options.turns.count):
        if options.scores[index] > options.scores[best]:
            best = index
    return best
