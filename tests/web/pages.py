"""Using the coach's pages without a browser."""

import html
import re

from makao_sim.app.web.coach import fitted
from makao_sim.game.rules.reading import find_rules


def text(response):
    main = response.text.partition("<main")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>|\ufe0e", "", main)).split())


def moves_offered(response):
    return re.findall(r'<button name="move" value="([^"]+)"(?! disabled)', response.text)


def hidden(response, name):
    return re.search(f'type="hidden" name="{name}" value="([^"]*)"', response.text)[1]


def sit_down(coach, rules="bulgarian", players=2, **remembered):
    coach.remember(table=fitted(coach.table, find_rules(rules), players), **remembered)


def deal(client):
    return client.post("/play", follow_redirects=True)


def tap(client, page, **fields):
    form = {name: hidden(page, name) for name in ("at", "moves")} | fields
    return client.post(page.request.path, data=form, follow_redirects=True)


def play_out(client, page, generator, each_page=lambda page: None):
    """With any card that fits, and now and then another move."""
    while "Review this game" not in page.text:
        assert page.status_code == 200, text(page)
        each_page(page)
        offered = moves_offered(page)
        move = generator.choice(offered) if generator.random() < 0.2 else offered[0]
        page = tap(client, page, move=move, call="", do="anyway")
    return page


def once_ready(client, address):
    while "data-waiting" in (page := client.get(address, follow_redirects=True)).text:
        pass
    return page
