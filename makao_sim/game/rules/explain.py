"""A rule set as questions and answers, and how it differs from the default."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from makao_sim.common.errors import InputError
from makao_sim.game.rules.declaring import CHOICE
from makao_sim.game.rules.presets import DEFAULT_RULES, PRESETS, differences
from makao_sim.game.rules.ruleset import Rules
from makao_sim.game.rules.sentences import question_on, sentences_on
from makao_sim.game.rules.settings import (
    DEFAULT_PRESET,
    GROUP_SETTINGS,
    TABLE_SETTINGS,
    settings_under,
)
from makao_sim.game.rules.topics import Topic
from makao_sim.game.rules.values import as_text

LONGEST_QUOTE = 170  # letters
DIFFERENCES = f"How they differ from the default, {DEFAULT_PRESET}"


class Answer(msgspec.Struct):
    question: str
    sentences: list[str]
    settings: list[str]  # that change it


def choice_note(rules: Rules) -> str:
    """The marks belong to the default rules' source alone."""
    note = (
        f"{CHOICE.strip()} marks a reading that this project chose where the source leaves a gap."
    )
    return "" if differences(rules, DEFAULT_RULES) else note


def _sentences(rules: Rules) -> list[str]:
    return [
        sentence.removesuffix(CHOICE) for topic in Topic for sentence in sentences_on(topic, rules)
    ]


def differences_in_words(rules: Rules) -> Iterator[str]:
    """Each with the sentences of the default rules that it does away with."""
    usual, here = _sentences(DEFAULT_RULES), _sentences(rules)
    for key, value in differences(rules, DEFAULT_RULES).items():
        try:
            kept = _sentences(replace(DEFAULT_RULES, **{key: value}))
        except InputError:
            kept = usual
        lost = " ".join(sentence for sentence in usual if sentence not in kept + here)
        change = f"{key} is {as_text(value)}, not {as_text(getattr(DEFAULT_RULES, key))}."
        yield f"{change} By default: {lost}" if 0 < len(lost) <= LONGEST_QUOTE else change


def _marked(topic: Topic, rules: Rules) -> list[str]:
    mark = CHOICE if choice_note(rules) else ""
    return [sentence.replace(CHOICE, mark) for sentence in sentences_on(topic, rules)]


def answers(rules: Rules) -> list[Answer]:
    return [
        Answer(question_on(topic, rules), _marked(topic, rules) or ["No."], settings_under(topic))
        for topic in Topic
    ]


def explain(rules: Rules) -> dict[str, list[str]]:
    """The same sentences under a few headings, and the differences."""
    parts: dict[str, list[str]] = {}
    for topic in Topic:
        parts.setdefault(topic.heading, []).extend(_marked(topic, rules))
    parts[DIFFERENCES] = [*differences_in_words(rules)]
    return {heading: sentences for heading, sentences in parts.items() if sentences}


def without_effect(rules: Rules) -> list[str]:
    """A sentence for each change to the preset that its other settings leave no room for."""
    notes = []
    for key, value in differences(rules, PRESETS.get(rules.preset, DEFAULT_RULES)).items():
        if key in ("pairs", "after_special") and rules.runs == "none":
            notes.append(f"{key} changes nothing while runs is none.")
        if key == "joker_stands_in" and value and not rules.jokers:
            notes.append("joker_stands_in changes nothing without Jokers. Set jokers = 2 too.")
        if key in ("must_lay", "bluff_call_cards") and rules.must_lay and rules.bluff_call_cards:
            notes.append("bluff_call_cards has no bluff to catch while must_lay is true.")
        groups = [value] if key in GROUP_SETTINGS else value if key in TABLE_SETTINGS else []
        notes += [
            f"{key} names {group}, which this deck lacks. The settings deck and jokers add cards."
            for group in groups
            if group and not rules.named(group)
        ]
        if key != "card_points" and any(rules.named(each) & rules.stand_ins for each in groups):
            notes.append(f"{key} names the Joker, which has no job of its own while it stands in.")
    return [*dict.fromkeys(notes)]
