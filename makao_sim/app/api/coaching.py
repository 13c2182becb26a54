"""`advise` and `review` as functions."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

from makao_sim.app.api.replays import ReplayedGame
from makao_sim.app.api.request import Changes, Place, Request, as_typed
from makao_sim.app.api.results import Result, user_path
from makao_sim.game.rules.reading import RulesSource
from makao_sim.game.seen import Seen
from makao_sim.players.contract import Named
from makao_sim.report.storage.games import checked_record, read_record
from makao_sim.tasks.advice import new_advice
from makao_sim.tasks.review import new_review

Cards = str | Iterable[str]
Numbers = int | str | Iterable[int]


class _Record:
    """Stands for one in the call that repeats a review. The result holds the record itself."""

    def __repr__(self) -> str:
        return "record"


def advise(
    hand: Cards,
    top: str,
    others: Numbers,
    *,
    pile: Cards = "",
    penalty: int | str = "",
    demand: int | str = "",
    demander: int | str = "",
    barred: str = "",
    named: str = "",
    sitting_out: Numbers = "",
    passed_on: Cards = "",
    strategy: Named | None = None,
    opponents: Named | None = None,
    worlds: int | None = None,
    seed: int | None = None,
    rules: RulesSource | None = None,
    set: Changes = (),
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
) -> Result:
    """Rank your whole turns by the chance of winning, as in advise("7S 8S AH", "7H", [3, 5]).

    `others` are the sizes of the other hands, in order of play. After this turn you play as
    `strategy`, by default carefully, and the others as `opponents`, by default as you do.
    """
    request = Request(advise, locals())
    position = {each.name: as_typed(request.given[each.name]) for each in dataclasses.fields(Seen)}
    rules = request.rules()
    with request.feedback.playing():
        task = new_advice(strategy, opponents, worlds, seed, rules, **position)
    return request.answer(task, Result)


def review(
    file: Place | ReplayedGame | Mapping[str, Any],
    *,
    seat: int | None = None,
    game: int | None = None,
    strategy: Named | None = None,
    opponents: Named | None = None,
    worlds: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    out: Place | None = None,
    force: bool = False,
) -> Result:
    """What each choice of one seat cost. The game is a file or folder with a game record, a
    record as a dict, or what `replay` gives."""
    request = Request(review, locals())
    with request.feedback.playing():
        if not isinstance(file, ReplayedGame | Mapping):
            record = read_record(path := user_path(file), game)
            task = new_review(record, str(path), game, seat, strategy, opponents, worlds, seed)
        else:
            record = checked_record(file if isinstance(file, Mapping) else file.to_dict())
            task = new_review(record, "", None, seat, strategy, opponents, worlds, seed)
            request.given["file"] = _Record()
            task.header["reproduce"] = request.in_python(task.header["seed"])
    return request.answer(task, Result)
