"""This module shows the rules as a form and reads them back, with each mistake by its field."""

from typing import Any, NamedTuple

import msgspec
from werkzeug.datastructures import MultiDict

from makao_sim.coach.table import TableChoice
from makao_sim.coach.web.idle_questions import idle_questions
from makao_sim.common.errors import InputError
from makao_sim.common.words import counted
from makao_sim.engine.cards import parse_group
from makao_sim.engine.rules.presets import PRESET_TITLES
from makao_sim.engine.rules.reading import changed
from makao_sim.engine.rules.ruleset import ConflictError, Rules
from makao_sim.engine.rules.sentences import question_on, remarks_on_idle_changes, sentences_on
from makao_sim.engine.rules.settings import (
    CARD_TABLES,
    GROUP_SETTINGS,
    MAX_MATCH_POINTS,
    MAX_NAME,
    MAX_RESETS,
    SETTINGS,
    TABLE_SETTINGS,
    Setting,
    Settings,
    Topic,
    settings_under,
)
from makao_sim.engine.rules.values import as_text, read_value
from makao_sim.engine.rules.writing import label, own_keys

Form = MultiDict[str, str]
Errors = dict[str, str]  # by field, where `draw_penalties.2` is the second row of that table
_YES_OR_NO = {"true": "Yes", "false": "No"}


class Field(NamedTuple):
    """This is what the page shows for one setting."""

    key: str
    setting: Setting
    answers: dict[Any, str]  # the words for each value, where one of a few is chosen
    value: str
    rows: list[tuple[str, str]] | None  # a table's cards, each with its amount or its answers
    is_edited: bool
    is_wrong: bool
    is_in_sight: bool

    @property
    def has_rows_of_cards(self) -> bool:
        """Say whether its rows begin with cards, and not with totals."""
        return self.key in CARD_TABLES


class Draft(NamedTuple):
    """A draft has all the answers of a form that could be read, and what is wrong with any."""

    settings: Settings  # They are `Rules`, unless they conflict.
    errors: Errors


class FormSection(NamedTuple):
    """This is one topic of the form: its question, the rule in words, and its fields."""

    question: str
    sentences: list[str]
    fields: list[Field]


def rules_in_words(rules: Rules) -> str:
    """Return a label for the rules that names no setting, as in "Polish rules with 1 change"."""
    changes = own_keys(rules)
    if "name" in changes or rules.preset not in PRESET_TITLES:
        return label(rules)
    title = f"{PRESET_TITLES[rules.preset].title} rules"
    return f"{title} with {counted(len(changes), 'change')}" if changes else title


def notes_on(rules: Rules) -> list[str]:
    """Return a warning, in a player's words, for each change to the preset that does nothing."""
    return [*dict.fromkeys(remark.plainly for remark in remarks_on_idle_changes(rules))]


def _is_in(form: Form, key: str) -> bool:
    """Say whether the form has a value, or rows, for this setting."""
    return key in form or f"{key}.cards" in form


def _rows(form: Form, key: str) -> list[tuple[str, str]]:
    """Return the cards and the value of each row of a table setting that is not blank."""
    rows = zip(form.getlist(f"{key}.cards"), form.getlist(f"{key}.value"), strict=False)
    return [(cards, value) for cards, value in rows if cards.strip() or value.strip()]


def _what_it_takes(key: str) -> str:
    """Tell a player what a field, or a row of a table, takes."""
    if key == "name":
        return f"Give your rules a name of up to {MAX_NAME} letters."
    if key == "match_resets":
        return f"Give two whole numbers, of at most {MAX_MATCH_POINTS:,}."
    shape = getattr(SETTINGS[key].type, "value_type", SETTINGS[key].type)
    if not hasattr(shape, "le"):
        return "Choose this again."
    number = "whole number" if isinstance(shape, msgspec.inspect.IntType) else "number"
    return f"Give a {number} from {shape.ge:g} to {shape.le:g}."


def _wrong_rows(form: Form, key: str) -> Errors:
    """Return what is wrong with each row of a table, on its own or after the rows above it."""
    errors, above = {}, dict[str, str]()
    for number, (first, value) in enumerate(_rows(form, key), 1):
        problem = _what_it_takes(key)
        if key in CARD_TABLES and not first.strip():
            problem = "Choose the cards for this row, or remove it."
        try:
            read_value(key, {first: value})
            what = "one of these cards" if key in CARD_TABLES else "this total"
            problem = f"A row above has {what} too. Keep it in one row."
            if key not in CARD_TABLES and len(above) == MAX_RESETS:
                problem = f"There is room for only {MAX_RESETS} totals."
            if first not in above:
                read_value(key, above | {first: value})
                above[first] = value
                continue
        except InputError:
            pass
        errors[f"{key}.{number}"] = problem
    return errors


def _read(form: Form, key: str) -> Any:
    """Return the value that the form gives for one setting, or raise `InputError`."""
    if key in TABLE_SETTINGS:
        return read_value(key, dict(_rows(form, key)))
    is_a_fraction = key in SETTINGS and isinstance(SETTINGS[key].type, msgspec.inspect.FloatType)
    return read_value(key, form[key].replace(",", ".") if is_a_fraction else form[key])


def _places(form: Form, key: str, cards: int) -> list[str]:
    """Name the rows of a table that have any of these cards, or else the field as a whole."""
    rows = enumerate(_rows(form, key) if key in CARD_TABLES else (), 1)
    return [f"{key}.{number}" for number, row in rows if parse_group(row[0]) & cards] or [key]


def settings_in(errors: Errors) -> set[str]:
    """Return the fields that have an error, as a whole or in a row."""
    return {place.partition(".")[0] for place in errors}


def read_rules(form: Form, rules: Rules) -> Draft:
    """Return `rules` as the form changes them, with every mistake."""
    before, changes, errors = msgspec.structs.asdict(rules), {}, Errors()
    for key in (key for key in ("name", *SETTINGS) if _is_in(form, key)):
        wrong = _wrong_rows(form, key) if key in TABLE_SETTINGS else {}
        try:
            if not wrong and (value := _read(form, key)) != before[key]:
                changes[key] = value
        except InputError:
            wrong = {key: _what_it_takes(key)}
        errors |= wrong
    unread = settings_in(errors)
    try:
        return Draft(changed(rules, changes.items()), errors)
    except ConflictError as error:
        for conflict in error.conflicts:
            keys = conflict.get_identifiers() or [key for key in changes if key != "name"]
            for key in keys if unread.isdisjoint(keys) else ():
                for place in _places(form, key, conflict.cards):
                    errors[place] = f"{errors.get(place, '')} {conflict.plainly}".lstrip()
        return Draft(Settings(**before | changes), errors)


def _as_shown(key: str, rules: Rules) -> str:
    """Return the text that a setting's field shows for these rules."""
    value: str = getattr(rules, key)
    return value if key in GROUP_SETTINGS else as_text(value)


def edits(form: Form, table: TableChoice) -> Form:
    """Pick out the fields that the person has changed on the page of this table."""
    rules, edited = table.rules, Form()
    shown = {"players": str(table.players), "goal": table.goal, "name": rules.name}
    shown |= {key: _as_shown(key, rules) for key in SETTINGS if key not in TABLE_SETTINGS}
    edited.update({key: form[key] for key, text in shown.items() if form.get(key, text) != text})
    for key in TABLE_SETTINGS:
        rows = [(cards, str(value)) for cards, value in getattr(rules, key).items()]
        if f"{key}.cards" in form and _rows(form, key) != rows:
            for column in (f"{key}.cards", f"{key}.value"):
                edited.setlist(column, form.getlist(column))
    return edited


def topics(saved: Rules, typed: Form, errors: Errors) -> list[FormSection]:
    """Build the form's sections. What was `typed` stays in its field, so a mistake loses none."""
    draft = read_rules(typed, saved).settings
    rules = draft if isinstance(draft, Rules) else saved
    wrong = settings_in(errors)
    out_of_sight = idle_questions(draft) - wrong - {*own_keys(rules)}

    def field(key: str) -> Field:
        value, rows, is_edited = getattr(saved, key), None, _is_in(typed, key)
        if key in TABLE_SETTINGS:
            rows = _rows(typed, key) if is_edited else [*value.items()]
        answers = _YES_OR_NO if isinstance(value, bool) else SETTINGS[key].answers
        text, is_in_sight = typed.get(key, _as_shown(key, saved)), key not in out_of_sight
        return Field(
            key,
            SETTINGS[key],
            answers,
            text,
            rows,
            is_edited,
            key in wrong,
            is_in_sight or is_edited,
        )

    return [
        FormSection(
            question_on(topic, rules),
            [*sentences_on(topic, rules)] or ["No."],
            [*map(field, settings_under(topic))],
        )
        for topic in Topic
    ]
