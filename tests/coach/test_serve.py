"""Who gets in, and what the command does to a folder and its table."""

import http.client
import io
import json
import os
import re
import shutil
import socket
import stat
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import segno

from makao_sim.cli.serve import _changed, _invite_a_phone
from makao_sim.coach.table import TableChoice, read_remembered
from makao_sim.coach.web.access import TOKEN_FILE, Address, new_ticket, token_of
from makao_sim.coach.web.network import home_hosts
from makao_sim.coach.web.server import new_app
from makao_sim.common.errors import InputError
from makao_sim.engine.rules.presets import PRESETS
from makao_sim.engine.rules.reading import find_rules
from tests.coach.commands import HOME, serve_again, serving
from tests.coach.pages import let_in, plain, text

SAMPLES = Path(__file__).parents[1] / "samples"
POLISH = TableChoice(find_rules({"preset": "polish", "hand_size": 7}), 4, "not-last")


def status(address, path=None, method="GET"):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.hostname, parts.port)
    connection.request(method, f"{path or '/'}?{parts.query}")
    with connection.getresponse() as response:
        connection.close()
        return response.status


@pytest.mark.parametrize(
    "query", ["", "token=", "token=wrong", "token=żółć", "ticket=", "ticket=a"]
)
def test_a_request_without_the_token_is_refused_and_told_what_to_do(coach, query):
    stranger, remembered = new_app(coach).test_client(), coach.remembered
    for rule in stranger.application.url_map.iter_rules():
        for method in rule.methods - {"HEAD"}:
            page = stranger.open(re.sub("<.*?>", "1", rule.rule), method=method, query_string=query)
            assert (page.status_code, "Set-Cookie" in page.headers) == (403, False)
            assert "Run makao-sim serve again" in plain(page.text)
    assert (coach.remembered, coach.games.numbers()) == (remembered, [])


def test_the_token_sets_a_lasting_cookie_that_works_after_a_restart(coach, start):
    first = new_app(coach).test_client().get(f"/?token={token_of(coach.folder)}")
    assert first.status_code == 200
    cookie, *attributes = first.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Lax", "Max-Age=34560000"} <= {*attributes}
    later = new_app(start()).test_client()
    later.set_cookie(*cookie.split("="))
    assert later.get("/play").status_code == 200
    later.set_cookie(cookie.partition("=")[0], "wrong")
    assert later.get("/play").status_code == 403


def test_a_ticket_lets_one_browser_in(coach):
    app, entrance = new_app(coach), f"/?ticket={new_ticket(coach.folder)}"
    page = app.test_client().get(entrance, follow_redirects=True)
    assert (page.status_code, page.request.args["token"]) == (200, token_of(coach.folder))
    assert app.test_client().get(entrance).status_code == 403


def test_the_button_signs_out_every_browser_but_its_own(coach, client):
    phone, old, ticket = let_in(coach), token_of(coach.folder), new_ticket(coach.folder)
    page = client.post("/phone/token", follow_redirects=True)
    assert "Every other browser is signed out" in text(page)
    assert client.get("/play").status_code == 200
    for address in ("/play", f"/?token={old}", f"/?ticket={ticket}"):
        assert phone.get(address).status_code == 403
    assert "scan the code" in phone.post("/play/1", json={}).json["error"]
    assert phone.get(f"/?token={token_of(coach.folder)}").status_code == 200


def test_the_page_shows_the_code_or_how_to_get_one_and_the_checks_hold_at_home(coach, client):
    assert 'href="/phone"' in client.get("/play").text
    assert "serve --lan" in text(off := client.get("/phone"))
    token = token_of(coach.folder)
    assert token not in off.text
    phone, home = new_app(coach, [HOME]).test_client(), f"http://{HOME}:8642"
    page = phone.get(f"{home}/phone?token={token}")
    code = segno.make_qr(f"{home}/?token={token}").svg_inline(light="#fff", omitsize=True)
    assert code in page.text
    assert "not encrypted" in text(page)
    for origin in ("null", f"http://{HOME}:9", "http://127.0.0.1:8642"):
        assert phone.post(f"{home}/phone/token", headers={"Origin": origin}).status_code == 403
    assert phone.get(f"http://127.0.0.3:8642/?token={token}").status_code == 400
    assert client.get(f"{home}/?token={token}").status_code == 400
    assert phone.post(f"{home}/phone/token", headers={"Origin": home}).status_code == 303


def test_only_private_addresses_count_and_the_likeliest_is_first(monkeypatch):
    def found(**interfaces):
        listed = {
            name: [
                SimpleNamespace(family=socket.AF_INET6, address="fd00::1", ptp=None),
                SimpleNamespace(family=socket.AF_INET, address=address, ptp=name == "work"),
            ]
            for name, address in interfaces.items()
        }
        monkeypatch.setattr("psutil.net_if_addrs", lambda: listed)
        monkeypatch.setattr("psutil.net_if_stats", lambda: {"off": SimpleNamespace(isup=False)})
        return home_hosts()

    assert found(
        docker0="172.17.0.1",
        work="10.8.0.2",
        virbr0="192.168.122.1",
        eth0="10.0.0.5",
        eth1="172.32.0.1",
        wlan0="192.168.1.20",
    ) == ["192.168.1.20", "10.0.0.5", "192.168.122.1", "10.8.0.2", "172.17.0.1"]
    with pytest.raises(InputError, match="not on a home network"):
        found(lo="127.0.0.1", a="203.0.113.7", b="100.64.0.1", c="169.254.3.3", off="192.168.1.2")


@pytest.mark.parametrize("encoding", ["utf-8", "cp437", "cp1250", "ascii"])
def test_the_terminal_gets_the_code_in_fixed_colours_if_it_can_draw_it(monkeypatch, encoding):
    terminal, address = io.TextIOWrapper(io.BytesIO(), encoding), Address(HOME, 8642, "a" * 48)
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdout", terminal)
    _invite_a_phone(address)
    shown = terminal.buffer.getvalue().decode(encoding)
    assert str(address) in shown
    assert "not encrypted" in shown
    lines = re.findall(r"\x1b\[38;5;231m\x1b\[48;5;16m(.*)\x1b\[0m", shown)
    dark = [tuple(c not in light for c in line) for line in lines for light in ("█▀", "█▄")]
    if encoding in ("utf-8", "cp437"):
        assert dark[:-1] == [*segno.make_qr(str(address)).matrix_iter(border=2)]
    else:
        assert (dark, 'On your phone", under Play' in shown) == ([], True)


@pytest.mark.parametrize("damage", [b"", b"\n", b"abc", b"\xff" * 48])
def test_a_damaged_token_is_replaced(tmp_path, damage):
    (tmp_path / TOKEN_FILE).write_bytes(damage)
    assert re.fullmatch("[0-9a-f]{48}", token := token_of(tmp_path))
    assert token_of(tmp_path) == token


@pytest.mark.parametrize(
    ("options", "table"),
    [
        (
            (None, ("decks=2",), None),
            TableChoice(
                find_rules({"preset": "polish", "hand_size": 7, "decks": 2}), 4, "not-last"
            ),
        ),
        ((None, (), 3), TableChoice(POLISH.rules, 3, "not-last")),
        (("prsi", (), None), TableChoice(PRESETS["prsi"], 4, "not-last")),
    ],
)
def test_options_change_only_what_they_name(coach, options, table):
    older = TableChoice(find_rules({"jokers": 1}))
    coach.remember(table=POLISH, earlier=(older,))
    coach.replace_the_table(_changed(POLISH, *options))
    assert coach.table == table
    assert coach.remembered.earlier == ((older,) if options[2] else (POLISH, older))


def test_the_goal_follows_the_rules_unless_another_was_chosen():
    priced = _changed(TableChoice(), None, ("card_points=A:1",), None)
    match = _changed(priced, None, ("match_points=101",), None)
    assert (priced.goal, match.goal, _changed(match, "prsi", (), None).goal) == (
        "points",
        "match",
        "win",
    )
    chosen = _changed(match, None, (), None, "win")
    assert _changed(chosen, None, ("match_points=50",), None).goal == "win"
    assert _changed(chosen, None, (), None, "match") == match
    with pytest.raises(InputError, match="have no match"):
        _changed(priced, None, (), None, "match")


def test_a_table_file_brings_its_players_and_goal():
    file = str(SAMPLES / "rules-format-3.toml")
    assert _changed(TableChoice(), file, (), None) == TableChoice(find_rules(file), 6, "not-last")
    assert _changed(TableChoice(), file, (), 3).players == 3


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (TableChoice(players=10), "at most 7 can play"),
        (
            TableChoice(find_rules({"card_points": {"A": 1}, "match_deals": 3}), 2, "points"),
            "the goal points",
        ),
    ],
)
def test_rules_that_would_change_the_players_or_the_goal_are_refused(table, cause):
    with pytest.raises(InputError, match=cause):
        _changed(table, "prsi", (), None)


def test_a_second_serve_opens_the_first_and_the_address_outlives_a_kill(tmp_path):
    with serving(tmp_path, "--rules", "polish") as address:
        assert (status(address), status(address.partition("?")[0])) == (200, 403)
        again = serve_again(tmp_path, "--set", "hand_size=7", "--players", "4")
        assert (again.returncode, re.findall(r"http\S+", again.stdout)) == (0, [address])
        assert read_remembered(tmp_path)[0].table == TableChoice(POLISH.rules, 4)
    with serving(tmp_path, port=urlsplit(address).port) as later:
        assert (later, status(address)) == (address, 200)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_at_home_it_needs_the_token_which_a_second_serve_replaces(tmp_path):
    with serving(tmp_path, "--lan") as address:
        old = address.replace("127.0.0.1", HOME)
        assert (status(old), status(old.partition("?")[0])) == (200, 403)
        here, at_home = re.findall(r"http\S+", serve_again(tmp_path, "--new-token").stdout)
        assert at_home == here.replace("127.0.0.1", HOME)
        assert [status(each) for each in (address, old, here, at_home)] == [403, 403, 200, 200]


@pytest.mark.slow
def test_what_serve_refuses(tmp_path):
    def refusal(folder, *options):
        outcome = serve_again(folder, *options)
        assert (outcome.returncode, outcome.stdout) == (2, "")
        return outcome.stderr

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another with --port" in refusal(
            tmp_path, "--port", str(taken.getsockname()[1])
        )
    with serving(tmp_path):
        assert "2 to 10 players" in refusal(tmp_path, "--players", "11")
        token = token_of(tmp_path)
        assert "without --lan. End it with Ctrl-C" in refusal(tmp_path, "--lan", "--new-token")
        assert token_of(tmp_path) == token
        (tmp_path / ".coach.address").write_text("")
        assert "Ctrl-C" in refusal(tmp_path)
    (tmp_path / "coach.json").write_text(newer := json.dumps({"format": 3}))
    assert "Upgrade" in refusal(tmp_path)
    assert (tmp_path / "coach.json").read_text() == newer
    (shared := tmp_path / "shared").mkdir()
    shared.chmod(0o1777)
    assert "folder of your own" in refusal(shared)
    assert stat.S_IMODE(shared.stat().st_mode) == 0o1777


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_only_their_owner_can_read_the_coachs_files(tmp_path):
    folder = shutil.copytree(SAMPLES / "coach-folder-format-1", tmp_path / "coach")
    (folder / "answers").mkdir()
    unrelated = {folder / "notes.txt", folder / "answers" / "homework.txt", tmp_path / "elsewhere"}
    for path in unrelated:
        path.touch()
    for path in (folder, *folder.rglob("*"), *unrelated):
        path.chmod(0o755)
    (link := folder / "game-0009.json").symlink_to(tmp_path / "elsewhere")
    with serving(folder) as address:
        assert [status(address, path, "POST") for path in ("/play", "/answer")] == [303, 303]
        while not any(folder.glob("answers/*/.makao-sim/lock")):  # The child process makes it.
            time.sleep(0.1)
    paths = {folder, *folder.rglob("*"), *unrelated} - {link}
    assert folder / "game-0010.json" in paths
    assert {path for path in paths if path.stat().st_mode & 0o077} == unrelated
