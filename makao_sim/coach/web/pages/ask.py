"""This module serves the screen Ask, which gives advice on a position from a real table."""

import dataclasses
from typing import Any, NamedTuple

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from makao_sim.coach.coach import coach
from makao_sim.common.errors import FieldError, InputError
from makao_sim.common.words import capitalised
from makao_sim.engine.cards import SUIT_WORDS, card_names
from makao_sim.engine.moves import parse_turn
from makao_sim.engine.rules.compiled import compile_rules
from makao_sim.engine.rules.ruleset import Rules
from makao_sim.engine.rules.settings import MIN_PLAYERS
from makao_sim.engine.seen import NOTHING
from makao_sim.report.cells import texts
from makao_sim.report.document import Section
from makao_sim.report.narration import turn_in_words
from makao_sim.runner.running import compute_result
from makao_sim.sim.execution.executor import Executor
from makao_sim.studies.advise import AdviceResult, Advise, limits_of
from makao_sim.studies.base.request import Request, read_spec
from makao_sim.studies.documents import document_of

pages = Blueprint("ask", __name__, url_prefix="/ask")
MOST_PENALTY_CARDS = 40


class FollowUp(NamedTuple):
    """A follow-up is a question that arises on some top cards, named after its option of
    `advise`."""

    name: str
    question: str
    tops: list[str]
    needed_on: list[str]
    answers: dict[str, str]


def _follow_ups(rules: Rules, players: int) -> list[FollowUp]:
    """List the questions that can arise under these rules, with the answers to choose from."""
    tables = compile_rules(rules)
    under_a_joker = tables.deck if tables.transparent & tables.attacks else 0
    outlasting = tables.deck & ~tables.ends_demand if tables.demand_cards else 0
    demanding = card_names(tables.demand_cards | outlasting)
    ranks = {name[:-1]: name[:-1] for name in card_names(tables.demandable)}
    ranks |= {"open": "Any rank that can be demanded"} if tables.open_demand else {}
    amounts = {str(number): str(number) for number in range(1, MOST_PENALTY_CARDS + 1)}
    suits, nothing = {suit: capitalised(suit) for suit in SUIT_WORDS}, {NOTHING: "None"}
    makers = {
        str(seat): f"Player {seat + 1}" if players > MIN_PLAYERS else "Your opponent"
        for seat in range(players - 1, 0, -1)
    } | {"0": "You", NOTHING: "Nobody who is still in"}
    jacks, barring, naming = map(
        card_names, (tables.demand_cards, tables.bar_cards, tables.naming_cards)
    )
    questions = [
        FollowUp(
            "penalty",
            "Is its penalty pending? How many cards must you take, or turns sit out?",
            card_names(tables.attacks | under_a_joker),
            card_names(tables.attacks),
            nothing | amounts,
        ),
        FollowUp("demand", "Which rank, if any, is demanded?", demanding, jacks, nothing | ranks),
        FollowUp("demander", "Who made that demand?", demanding, [], makers),
        FollowUp("barred", "Which suit is barred?", barring, barring, nothing | suits),
        FollowUp("named", "Which suit is named?", naming, naming, nothing | suits),
    ]
    return [each for each in questions if each.tops]


def _position(rules: Rules, follow_ups: list[FollowUp]) -> dict[str, Any]:
    """Turn the request's form into the options of `advise` that describe a position."""
    asked = request.args
    top, joker, hand = asked.get("top", ""), asked.get("joker", ""), asked.getlist("hand")
    if not ("".join(hand).strip() and top.strip()):
        raise InputError("Tap your cards, and the card on top of the pile.")
    seats = zip(asked.getlist("others"), asked.getlist("sitting_out"), strict=False)
    still_in = {
        str(seat): (cards, turns or "0")
        for seat, (cards, turns) in enumerate(seats, 1)
        if cards.strip("0 ")
    }
    if not still_in:
        raise InputError("Say how many cards the others hold.")
    # `advise` counts only the players who are still in.
    places = {seat: str(place) for place, seat in enumerate(["0", *still_in])}
    drawers = [places[seat] for seat in asked.getlist("drew") if seat in still_in]
    scores = {str(seat): total.strip() for seat, total in enumerate(asked.getlist("scores"))}
    answers = {each.name: asked.get(each.name) for each in follow_ups if top in each.tops}
    if demander := answers.pop("demander", None):
        is_demanded = answers["demand"] not in (None, "", NOTHING)
        answers["demander"] = places.get(demander, NOTHING) if is_demanded else None
    return answers | {
        "hand": " ".join(hand),
        "top": f"{joker}:{top}" if joker and rules.stand_ins else top,
        "pile": "" if rules.stand_ins else joker,
        "others": ",".join(cards for cards, _ in still_in.values()),
        "sitting_out": ",".join(turns for _, turns in still_in.values()),
        "passed_on": ",".join(f"{place}:{top}" for place in drawers),
        "just_drew": "just_drew" in asked,
        "must_follow": "must_follow" in asked,
        "scores": ",".join(scores.get(seat) or "0" for seat in places) if scores else "",
        "deals_played": asked.get("deals_played"),
    }


def _advice(follow_ups: list[FollowUp]) -> dict[str, Any]:
    """Run `advise` on the request's position, and return what the template shows of it."""
    tutor, rules = coach().tutor(), coach().table.rules
    given = {name: value for name, value in _position(rules, follow_ups).items() if value}
    given |= tutor.options | {"opponents": tutor.opponents, "rules": rules}
    spec = read_spec(Request("advise", given))
    result = compute_result(spec, Executor(tutor.workers))
    assert isinstance(spec, Advise)
    assert isinstance(result, AdviceResult)

    def in_words(section: Section) -> Section:
        turns = (capitalised(turn_in_words(parse_turn(t.move), rules)) for t in result.moves)
        return dataclasses.replace(section, columns=section.columns | {"Turn": texts(turns)})

    return {
        "headline": tutor.headline(spec.view, result),
        "limits": limits_of(result, spec) + result.warnings,
        "sections": [*map(in_words, document_of(result).sections)],
    }


@pages.get("")
def show() -> ResponseReturnValue:
    """Show the form for a position, and the advice or the error for one that was sent."""
    table = coach().table
    rules, follow_ups, advice, error = table.rules, _follow_ups(table.rules, table.players), {}, ""
    try:
        advice = _advice(follow_ups) if request.args else {}
    except FieldError as wrong:  # Its fix is left out, since that is about the command line.
        error = wrong.cause or "These answers do not fit together."
    except InputError as wrong:
        error = str(wrong)
    lying = rules.stand_ins | rules.transparent
    page = render_template(
        "ask.html",
        table=table,
        deck=card_names(rules.all_cards),
        tops=[*dict.fromkeys(card_names(rules.all_cards & ~lying))],
        jokers=[*dict.fromkeys(card_names(lying))],
        follow_ups=follow_ups,
        advice=advice,
        error=error,
        tutor=coach().tutor(),
    )
    return page, 422 if error else 200
