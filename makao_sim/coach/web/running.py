"""This module starts the coach of a folder, or joins the one that is already running there."""

import contextlib
import http.client
import logging
import re
import socket
import threading
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlencode

import filelock
from waitress.server import create_server

from makao_sim.coach.coach import Coach
from makao_sim.coach.folder import make_private
from makao_sim.coach.table import TableChoice, read_remembered
from makao_sim.coach.web.access import Address, new_token, token_of
from makao_sim.coach.web.network import home_hosts
from makao_sim.coach.web.server import LOOPBACK, new_app
from makao_sim.common.errors import InputError, OutsideError
from makao_sim.common.files import read_text
from makao_sim.storage.writing import PRIVATE_FILE, save_file

THREADS = 8
PATIENCE_SECONDS = 30
# Waitress refuses more with a bare page. Up to here, even a photo gets our own refusal.
MOST_BYTES_RECEIVED = 50_000_000
ADDRESS_FILE = ".coach.address"
_END_IT = "End it with Ctrl-C in its terminal, and try again."

Change = Callable[[TableChoice], TableChoice]


def _running_at(folder: Path) -> tuple[list[str], int]:
    """Read the hosts and the port of the coach that is running on this folder."""
    with contextlib.suppress(InputError):
        if parts := re.fullmatch(
            r"([0-9.][0-9. ]*):([0-9]{1,5})", read_text(folder / ADDRESS_FILE)
        ):
            return parts[1].split(), int(parts[2])
    raise InputError(f"A coach is already running on {folder}, but its address is lost. {_END_IT}")


def _change_the_running_table(folder: Path, port: int, change: Change) -> None:
    """Ask the running coach to change its table, since only it may write coach.json."""
    seen = read_remembered(folder)[0].table
    form = urlencode({"seen": seen.as_json(), "table": change(seen).as_json()})
    kind = {"Content-Type": "application/x-www-form-urlencoded"}
    coach = http.client.HTTPConnection(LOOPBACK, port, timeout=PATIENCE_SECONDS)
    with contextlib.closing(coach), contextlib.suppress(OSError, http.client.HTTPException):
        coach.request("POST", f"/table/agreed?token={token_of(folder)}", form, kind)
        if coach.getresponse().status == HTTPStatus.SEE_OTHER:
            return
    raise OutsideError(f"The coach that is running did not change your table. {_END_IT}")


def _listening_on(host: str, port: int) -> socket.socket:
    """Open a socket on this port. Waitress itself would let two coaches share one on Windows."""
    try:
        return socket.create_server((host, port))
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port} of {host}: {error.strerror}. Choose another with --port."
        ) from None


def serve(
    folder: Path,
    port: int,
    change: Change | None,
    announce: Callable[[list[Address], Coach | None], None],
    *,
    lan: bool = False,
    replaces_the_token: bool = False,
) -> None:
    """Run the folder's coach until Ctrl-C. If one is running already, return after `announce`,
    which then gets no coach. Either way the table and the token are changed first.

    The first address is on loopback, and any others are on the home network.
    """

    def addresses_at(hosts: list[str], port: int) -> list[Address]:
        token = new_token(folder) if replaces_the_token else token_of(folder)
        return [Address(host, port, token) for host in hosts]

    make_private(folder)
    running = filelock.FileLock(folder / ".coach.lock", timeout=0, mode=PRIVATE_FILE)
    with contextlib.ExitStack() as held:
        # While one process starts, another waits here, and so never reads an old address.
        with filelock.FileLock(folder / ".coach.starting", mode=PRIVATE_FILE):
            try:
                held.enter_context(running)
            except filelock.Timeout:
                hosts, port = _running_at(folder)
                if lan and hosts == [LOOPBACK]:
                    raise InputError(
                        f"The coach is already running, but without --lan. {_END_IT}"
                    ) from None
                if change:
                    _change_the_running_table(folder, port, change)
                announce(addresses_at(hosts, port), None)
                return
            hosts, listeners = [LOOPBACK, *(home_hosts() if lan else ())], []
            for host in hosts:
                listeners.append(held.enter_context(_listening_on(host, port)))
                port = listeners[0].getsockname()[1]
            coach = held.enter_context(contextlib.closing(Coach(folder)))
            if change:
                coach.replace_the_table(change(coach.table))
            addresses = addresses_at(hosts, port)
            save_file(folder / ADDRESS_FILE, f"{' '.join(hosts)}:{port}")
            held.callback((folder / ADDRESS_FILE).unlink, missing_ok=True)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(
            new_app(coach, hosts[1:]),
            sockets=listeners,
            threads=THREADS,
            max_request_body_size=MOST_BYTES_RECEIVED,
        )
        threading.Thread(target=coach.warm_up, daemon=True).start()
        announce(addresses, coach)
        server.run()
