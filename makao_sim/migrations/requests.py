"""This module reads the requests of earlier releases, which had other defaults.

At first a request was stored not as a spec, but only as the command or call that repeats it.
"""

import ast
import contextlib
import shlex
from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from makao_sim.report.result import Source, StudyResult
from makao_sim.studies.base.goals import WIN
from makao_sim.studies.base.options import Origin
from makao_sim.studies.base.request import Request, read_spec
from makao_sim.studies.base.spec import StudySpec
from makao_sim.studies.base.values import FLAG, as_typed
from makao_sim.studies.registry import function_name, study_of

FIRST_FORMAT_WITH_A_SPEC = 3  # of checkpoints
_DEFAULTS_OF_0_2: dict[str, dict[str, Any]] = {
    "run": {"strategies": ["neutral+keep=suit-cards", "reader+keep-wilds"]},
    "hold": {"opponents": ["reader+keep-wilds", "random"], "games": 48_000},
}


def _given_keys(request: Request) -> dict[str, Any]:
    """Return all that a request names, itself or in its study file."""
    return {**(request.study.keys if request.study else {}), **request.named}


def _with_defaults_of_0_2(request: Request, stored: Mapping[str, Any]) -> Request:
    """Fill in what a request leaves unnamed, if the `stored` spec had the defaults of 0.2."""
    keys, then = _given_keys(request), _DEFAULTS_OF_0_2.get(request.kind, {}).items()
    return request.giving(**{k: v for k, v in then if k not in keys and stored.get(k) == v})


def goal_of(stored: Mapping[str, Any]) -> Any:
    """Return the goal of a stored spec. Without one it was to win, whatever the rules imply now."""
    return stored.get("goal", WIN.name)


def with_its_goal(request: Request, kind: str, stored: Mapping[str, Any]) -> Request:
    """Give a request that names no goal the one of a stored spec of its kind that names none.

    The `kind` is empty where an older checkpoint does not say it.
    """
    has_a_goal = any(each.name == "goal" for each in study_of(request.kind).spec.options())
    is_unnamed = "goal" not in {**stored, **_given_keys(request)}
    is_meant = has_a_goal and is_unnamed and kind in ("", request.kind)
    return request.giving(goal=goal_of(stored)) if is_meant else request


def _with_first_defaults(request: Request) -> Request:
    """Fill in whom a request leaves unnamed, as the releases that stored no spec did."""
    defaults: dict[str, Any] = {}
    keys = _given_keys(request)
    if request.kind == "hold":
        defaults = {"strategy": "greedy", "opponents": ["reader+keep-wilds", "random", "expert"]}
    elif request.kind == "run":
        table = ["greedy+keep-wilds", "greedy+bluff=0.1", "greedy"]
        defaults = {"strategies": table[:2] if as_typed(keys.get("players", 3)) == "2" else table}
    elif request.kind == "sweep" and "hold" in str(keys.get("ask", "holding")).lower():
        defaults = {"strategies": ["greedy"]}
    return request.giving(**{name: value for name, value in defaults.items() if name not in keys})


def request_of_checkpoint(
    request_from: Callable[[Origin], Request],
    format: int,
    spec: Mapping[str, Any],
    has_progress: bool,
) -> Request:
    """Read a request with the presets, names and defaults of the release that began a run."""
    if format >= FIRST_FORMAT_WITH_A_SPEC:
        return _with_defaults_of_0_2(request_from(Origin()), spec)
    if format == 1 and has_progress:
        return _with_first_defaults(request_from(Origin(rules_format=1, is_stored=True)))
    return _with_first_defaults(request_from(Origin(is_stored=True)))


def request_of_result(request_from: Callable[[Origin], Request], result: StudyResult) -> Request:
    """Read a request with the names and defaults of the release that stored this result."""
    if result.spec:
        return _with_defaults_of_0_2(request_from(Origin()), result.spec)
    return _with_first_defaults(request_from(Origin(is_stored=True)))


def _arguments_of_command(command: str, study: Mapping[str, Any], now: StudySpec) -> dict[str, Any]:
    """Parse a stored command line, on top of its study file's keys. Another kind gives {}."""
    _, kind, *words = shlex.split(command)
    if study.get("kind", kind) != now.kind:
        return {}
    options = {option.spelling: option for option in now.options()}
    given: dict[str, Any] = {}
    names, rest = list[str](), iter(words)
    for word in rest:
        if word == "--":
            names += rest
        elif not word.startswith("--"):
            names.append(word)
        elif (option := options[word]).type.is_repeated:
            given.setdefault(option.name, []).append(next(rest, ""))
        else:
            given[option.name] = option.type is FLAG or next(rest, "")
    if not study:
        for option in now.options():
            if option.is_an_argument and names:
                given[option.name] = names if option.type.is_repeated else names[0]
        return given
    replaced = ("games", "precision") if given.keys() & {"games", "precision"} else ()
    return {key: value for key, value in study.items() if key not in replaced} | given


def _arguments_of_call(text: str, now: StudySpec) -> dict[str, Any]:
    """Parse a stored Python call without running it. Another kind of study gives {}."""
    named = [strategy.named for strategy in now.participants if strategy.is_function]
    functions = {repr(function): function for function in named}

    def value(node: ast.expr) -> Any:
        if isinstance(node, ast.List | ast.Tuple):
            return [*map(value, node.elts)]
        return functions.get(ast.unparse(node)) or ast.literal_eval(node)

    call = ast.parse(text, mode="eval").body
    if not isinstance(call, ast.Call) or ast.unparse(call.func) != function_name(now.kind):
        return {}
    given = {str(keyword.arg): value(keyword.value) for keyword in call.keywords}
    listed = (item if isinstance(item, list) else [item] for item in map(value, call.args))
    return {"strategies": [name for names in listed for name in names]} | given


def spec_of_older(
    reproduce: str, study: Mapping[str, Any], now: StudySpec
) -> dict[str, Any] | None:
    """Return the spec of a stored command or call, or None unless it is of the kind of `now`.

    `study` has the keys of any study file. Its rules were stored whole, so they are ignored here.
    """
    with contextlib.suppress(ValueError, KeyError, SyntaxError):  # InputError is a ValueError.
        if reproduce.startswith("makao-sim"):
            given = _arguments_of_command(reproduce, study, now)
        else:
            given = _arguments_of_call(reproduce, now)
        if given:
            request = Request(now.kind, given | now.rule_arguments(), Origin(is_stored=True))
            request = with_its_goal(_with_first_defaults(request), now.kind, {})
            return dict(msgspec.to_builtins(read_spec(request).arguments()))
    return None


def without_code(sources: list[Source]) -> list[Source]:
    """Drop the hashes of code from sources, since results without a spec hashed it otherwise."""
    return [msgspec.structs.replace(source, code=None) for source in sources]


def with_a_spec(result: StudyResult, now: StudySpec) -> StudyResult:
    """Return a result with a spec and sources that can be compared with those of `now`."""
    if result.spec is not None:
        return result
    spec = spec_of_older(result.reproduce, result.study.settings if result.study else {}, now)
    return msgspec.structs.replace(result, spec=spec, sources=without_code(result.sources))


def cannot_vouch_for_code(result: StudyResult, now: StudySpec) -> bool:
    """Return whether a user's code plays, and the result is too old to show it unchanged."""
    return not result.spec and any(source.code for source in now.sources)
