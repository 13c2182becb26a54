"""Your table: the rules, the players and the goal."""

import tempfile
from pathlib import Path

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from makao_sim.app.web import rule_form
from makao_sim.app.web.coach import coach, fitted
from makao_sim.app.web.table import Table
from makao_sim.common.errors import InputError
from makao_sim.game.rules.presets import PRESETS
from makao_sim.game.rules.questions import PRESET_TITLES
from makao_sim.game.rules.reading import find_rules
from makao_sim.game.rules.ruleset import check_player_count
from makao_sim.game.rules.settings import MAX_PLAYERS, MIN_PLAYERS
from makao_sim.game.rules.topics import Topic
from makao_sim.game.rules.writing import as_file
from makao_sim.questions.core.goals import GOALS, POINTS

pages = Blueprint("table", __name__)
SIZES = {size: size for size in range(MIN_PLAYERS, MAX_PLAYERS + 1)}
_NO_POINTS = f"These rules count no points. Give them under “{Topic.POINTS.question}”"


def _page(errors: dict[str, str]) -> ResponseReturnValue:
    table = coach().table
    page = render_template(
        "table.html",
        table=table,
        topics=rule_form.topics(table.rules, request.form, errors),
        notes=rule_form.notes_on(table.rules),
        errors=errors,
        presets=PRESET_TITLES,
        sizes=SIZES,
    )
    return page, 422 if errors else 200


def _saved() -> ResponseReturnValue:
    return redirect(url_for(".show", saved=1), 303)


@pages.get("/")
def show() -> ResponseReturnValue:
    return _page({})


@pages.post("/")
def change() -> ResponseReturnValue:
    own, form = coach(), request.form
    rules, errors = rule_form.read_rules(form, own.table.rules)
    players, goal = form.get("players", 0, int), GOALS.get(form["goal"]) or abort(400)
    try:
        check_player_count(players, None if errors else rules)
    except InputError as error:
        errors["players"] = rule_form.in_plain_words(
            str(error)
            .replace("set decks = 2", "add a deck")
            .replace("lower hand_size", "deal fewer")
        )
    if goal == POINTS and not (errors or rules.card_points):
        errors["goal"] = errors["card_points"] = _NO_POINTS
    if errors:
        return _page(errors)
    with own.lock:
        own.remember(table=Table(rules, players, goal.name))
        if "answer" in form:
            own.answers.start(own.table)
            return redirect(url_for("answer.show"), 303)
    return _saved()


@pages.post("/table/preset")
def start_from_a_preset() -> ResponseReturnValue:
    rules = PRESETS.get(request.form["preset"]) or abort(400)
    table, form = coach().table, request.form
    players, goal = form.get("players", table.players, int), form.get("goal", table.goal)
    if players not in SIZES or goal not in GOALS:
        abort(400)
    coach().replace_the_table(fitted(Table(rules, players, GOALS[goal].name), rules))
    return _saved()


@pages.post("/table/earlier")
def go_back() -> ResponseReturnValue:
    coach().replace_the_table(coach().remembered.earlier or coach().table)
    return _saved()


@pages.get("/table/rules.toml")
def rule_file() -> ResponseReturnValue:
    headers = {"Content-Type": "application/toml", "Content-Disposition": "attachment"}
    return as_file(coach().table.rules), headers


@pages.post("/table/rules.toml")
def read_a_rule_file() -> ResponseReturnValue:
    with tempfile.TemporaryDirectory() as folder:
        request.files["file"].save(path := Path(folder, "rules.toml"))
        try:
            rules = find_rules(path)
        except InputError as error:
            cause = str(error).replace(str(path), "This file")
            return _page(
                {"file": f"Choose a rule file like the one that you can download. {cause}"}
            )
    coach().replace_the_table(fitted(coach().table, rules))
    return _saved()
