"""This page lets the person set their table: the rules, the players and the goal."""

import re
from typing import NamedTuple

import msgspec
from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from makao_sim.coach.coach import coach
from makao_sim.coach.table import TableChoice, fitted
from makao_sim.coach.web import rule_form
from makao_sim.common.errors import FieldError, InputError
from makao_sim.common.files import read_limited
from makao_sim.common.tomlfiles import TomlText
from makao_sim.engine.cards import RANKS, SUIT_WORDS, SUITS
from makao_sim.engine.rules.presets import PRESET_TITLES, PRESETS
from makao_sim.engine.rules.reading import read_rule_text
from makao_sim.engine.rules.ruleset import Rules, check_player_count
from makao_sim.engine.rules.settings import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    SCORE_SETTINGS,
    SETTINGS,
    Topic,
    settings_under,
)
from makao_sim.engine.rules.writing import as_file, own_keys
from makao_sim.studies.base.goals import GOALS

pages = Blueprint("table", __name__)
SIZES = {size: size for size in range(MIN_PLAYERS, MAX_PLAYERS + 1)}
_GOAL_WORDS = {
    "win": "To win",
    "not-last": "Not to be last",
    "points": "Few points left",
    "match": "To win the match",
}
# These say what rules lack for a goal, and which setting would mend that.
_LACKS = {
    "points": ("These rules count no points", "card_points"),
    "match": ("These rules have no match", "match_deals"),
}


class Offer(NamedTuple):
    """This table is taken only once the person has agreed to what it would cost."""

    table: TableChoice
    costs: list[str]


def _table_in(field: str) -> TableChoice:
    """Decode the table that a hidden field or a button of the form carries as JSON."""
    try:
        return msgspec.json.decode(request.form.get(field, ""), type=TableChoice)
    except (msgspec.DecodeError, RecursionError):
        abort(400, "Nothing was saved. This page is out of date, so open Table again.")


def _table_shown() -> TableChoice:
    """Return the table that was saved when the form's page was made."""
    return _table_in("seen")


def _edits() -> rule_form.Form:
    """Return the fields of the form that the person has changed."""
    return rule_form.edits(request.form, _table_shown())


def _page(
    status: int = 200,
    errors: rule_form.Errors | None = None,
    offer: Offer | None = None,
    in_the_file: str = "",
) -> ResponseReturnValue:
    """Show the table as it is saved now, with whatever the person has typed on top of it.

    `in_the_file` is what a command would say of a rule file that cannot be read.
    """
    table, errors, is_sent = coach().table, errors or {}, request.method == "POST"
    typed = _edits() if is_sent else rule_form.Form()
    page = render_template(
        "table.html",
        table=table,
        typed=typed,
        is_outdated=is_sent and _table_shown() != table,
        topics=rule_form.topics(table.rules, typed, errors),
        notes=rule_form.notes_on(table.rules),
        errors=errors,
        offer=offer,
        in_the_file=in_the_file,
        changes=len(own_keys(table.rules).keys() - {"name"}),
        ranks=RANKS,
        suits=dict(zip(SUITS, SUIT_WORDS, strict=True)),
        presets=PRESET_TITLES,
        sizes=SIZES,
        goals=_GOAL_WORDS,
    )
    return page, status


def _redirect_to_saved() -> ResponseReturnValue:
    return redirect(url_for(".show", saved=1), 303)


@pages.get("/")
def show() -> ResponseReturnValue:
    return _page()


@pages.post("/table/preview")
def preview() -> ResponseReturnValue:
    """Show the page under the answers that are typed so far, and save nothing."""
    return _page()


def _typed_table() -> tuple[TableChoice | None, rule_form.Errors]:
    """Read the form as a table, or else give all the errors by their fields."""
    form, shown = request.form, _table_shown()
    settings, errors = rule_form.read_rules(form, shown.rules)
    rules, wrong = settings if isinstance(settings, Rules) else None, rule_form.settings_in(errors)
    players, goal = form.get("players", 0, int), (GOALS.get(form["goal"]) or abort(400)).name
    # The players and the goal are judged only by answers that are sound.
    can_deal = wrong.isdisjoint(settings_under(Topic.DEAL)) and settings.can_seat(MIN_PLAYERS)
    try:
        check_player_count(players, settings if can_deal else None)
    except FieldError as error:
        errors[error.field] = error.cause
    if goal == shown.goal:  # It may follow the rules, so it must wait while they conflict.
        goal = shown.goal_under(rules) if rules else "win"
    if wrong.isdisjoint(SCORE_SETTINGS) and not settings.has_the_goal(goal):
        lack, key = _LACKS[goal]
        question = SETTINGS[key].topic.question
        errors["goal"] = f"{lack}. Choose another goal, or answer “{question}” below."
        errors[key] = f"{lack}, but your goal is “{_GOAL_WORDS[goal]}”."
    if form.get("file"):
        errors["file"] = "Saving does not read a file. Choose it again, and press “Read it”."
    return TableChoice(rules, players, goal) if rules and not errors else None, errors


@pages.post("/")
def change() -> ResponseReturnValue:
    """Save the table that the form describes, unless it is wrong or another tab saved first."""
    current = coach()
    table, errors = _typed_table()
    with current.lock:
        # The second of two taps finds its own table saved, which is no conflict.
        if current.table not in (_table_shown(), table):
            return _page(409)
        if not table:
            return _page(422, errors)
        if "merged" in request.form:  # Another tab may have changed the very same answers.
            current.replace_the_table(table)
        else:
            current.remember(table=table)
        if "answer" in request.form:
            current.answers.start(current.table)
            return redirect(url_for("answer.show"), 303)
    if re.fullmatch("/[a-z]+/?", screen := request.form.get("next", "")):
        return redirect(screen, 303)
    return redirect(url_for("play.lobby"), 303) if "play" in request.form else _redirect_to_saved()


def _switch_to(table: TableChoice, costs: list[str]) -> ResponseReturnValue:
    """Replace the table, or ask first if that would cost anything."""
    current = coach()
    with current.lock:
        if costs or current.table not in (_table_shown(), table):
            return _page(409, offer=Offer(table, costs))
        current.replace_the_table(table)
    return _redirect_to_saved()


def _cost_of_dropping(edits: list[str]) -> list[str]:
    """Return the warning that unsaved edits would be lost, if there are any."""
    return ["You would lose the changes that you have not saved."] if edits else []


def _switch_the_rules(
    rules: Rules, players: int | None = None, goal: str | None = None
) -> ResponseReturnValue:
    """Switch to these rules. Players and goal are carried over, unless they are given or typed."""
    shown, typed, given = _table_shown(), _edits(), {"players": players, "goal": goal}
    players = players or typed.get("players", coach().table.players, int)
    wanted = GOALS.get(goal or typed.get("goal", coach().table.goal_under(rules)))
    if players not in SIZES or not wanted:
        abort(400)
    table = fitted(rules, players, wanted.name)
    costs = _cost_of_dropping([key for key in typed if given.get(key, True)])
    if rules == PRESETS.get(shown.rules.preset) and own_keys(shown.rules):
        costs.append("Your house rules would be put aside.")
    if table.players < players:
        costs.append(f"These rules have cards for only {table.players} players.")
    if table.goal != wanted.name:
        costs.append(
            f"{_LACKS[wanted.name][0]}, so your goal would be “{_GOAL_WORDS[table.goal]}”."
        )
    return _switch_to(table, costs)


@pages.post("/table/preset")
def start_from_a_preset() -> ResponseReturnValue:
    return _switch_the_rules(PRESETS.get(request.form["preset"]) or abort(400))


@pages.post("/table/earlier")
def go_back() -> ResponseReturnValue:
    """Switch to the earlier table that the person chose."""
    return _switch_to(_table_in("table"), _cost_of_dropping([*_edits()]))


@pages.post("/table/agreed")
def take_the_offer() -> ResponseReturnValue:
    """Switch to the table whose costs the person has just agreed to."""
    return _switch_to(_table_in("table"), [])


@pages.get("/table/rules.toml")
def rule_file() -> ResponseReturnValue:
    """Send the saved table as a rule file to download."""
    table = coach().table
    headers = {"Content-Type": "application/toml", "Content-Disposition": "attachment"}
    return as_file(table.rules, table=(table.players, table.goal)), headers


@pages.post("/table/rules.toml")
def read_a_rule_file() -> ResponseReturnValue:
    """Switch to the table in an uploaded rule file, or show why it cannot be read."""
    advice = "Choose a rule file like the one that you can download."
    if not (file := request.files.get("file")):
        return _page(422, {"file": advice})
    name = "This file"
    try:
        rule_file = read_rule_text(TomlText(name, read_limited(file.stream, name)))
    except InputError as error:
        return _page(422, {"file": f"The coach cannot read this file. {advice}"}, None, str(error))
    return _switch_the_rules(*rule_file)
