"""Using the coach's pages without a browser."""

import html
import re
from html.parser import HTMLParser

from werkzeug.datastructures import MultiDict

from makao_sim.coach.table import fitted
from makao_sim.coach.web.access import token_of
from makao_sim.coach.web.server import new_app
from makao_sim.engine.rules.reading import find_rules


def let_in(coach):
    """Give a client that has opened the address with the token."""
    client = new_app(coach).test_client()
    client.get(f"/?token={token_of(coach.folder)}")
    return client


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>|\ufe0e", "", markup)).split())


def text(response):
    return plain(response.text.partition("<main")[2])


def hidden(response, name):
    return re.search(f'type="hidden" name="{name}" value="([^"]*)"', response.text)[1]


class _TableForm(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.fields, self.buttons, self._button = MultiDict(), [], None
        self.feed(page.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "input" and "name" in given:
            self.fields.add(given["name"], given.get("value", ""))
        elif tag == "select":
            self._select = given["name"]
        elif tag == "option" and "selected" in given:
            self.fields.add(self._select, given["value"])
        self._button = given if tag == "button" else None

    def handle_data(self, data):
        if self._button is not None:
            self.buttons.append((data.strip(), self._button))
            self._button = None


def shown(page):
    """Give the fields of a Table page, as a browser would send them."""
    return _TableForm(page).fields


def press(client, page, label="Save", **typed):
    """Type into a Table page, and press the first button with this label."""
    form = _TableForm(page)
    button = next(button for words, button in form.buttons if words == label)
    for name, value in typed.items():
        form.fields.setlist(name, value if isinstance(value, list) else [value])
    if "name" in button:
        form.fields[button["name"]] = button.get("value", "")
    return client.post(button.get("formaction", "/"), data=form.fields, follow_redirects=True)


def sit_down(coach, rules="bulgarian", players=2, **remembered):
    rules = find_rules(rules)
    coach.remember(table=fitted(rules, players, coach.table.goal_under(rules)), **remembered)


class Seat:
    """This taps at the card table of one address, as the page's script does."""

    def __init__(self, client, path):
        self.client, self.path, self.screen = client, path, {}
        self.tap(do="look")

    def tap(self, *moves, do=""):
        sent = {key: self.screen[key] for key in ("at", "has_called") if key in self.screen}
        sent |= {"moves": [*self.screen.get("moves", []), *moves], "do": do}
        self.response = self.client.post(self.path, json=sent)
        if "error" not in self.response.json:
            self.screen = self.response.json
        return self

    @property
    def offered(self):
        offer = self.screen["offer"]
        buttons = [each["move"] for each in offer["extras"] + offer["buttons"] if "move" in each]
        return [*offer["cards"], *offer["choices"], *buttons]

    @property
    def note(self):
        note = self.screen["note"] or {"title": "", "lines": [], "buttons": []}
        buttons = note["buttons"] or (self.screen["offer"]["buttons"] if note["lines"] else [])
        labels = [each["label"] for each in buttons]
        return plain(" ".join([note["title"], *note["lines"], *labels]))

    @property
    def prompt(self):
        return plain(self.screen["offer"]["prompt"])

    def play_out(self, generator, each_screen=lambda seat: None):
        """Lay any card that fits, and now and then make another move."""
        while "Review this game" not in self.note:
            assert self.response.status_code == 200, self.response.text
            each_screen(self)
            if not (offered := self.offered):
                self.tap(do="call" if "Makao!" in self.note else "anyway")
            else:
                self.tap(generator.choice(offered) if generator.random() < 0.2 else offered[0])
        return self


def deal(client):
    return Seat(client, client.post("/play").location)


def once_ready(client, address):
    while "data-waiting" in (page := client.get(address, follow_redirects=True)).text:
        pass
    return page
