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
from typing import NamedTuple
from urllib.parse import urlencode

import filelock
from waitress.server import create_server

from makao_sim.coach.coach import Coach
from makao_sim.coach.folder import make_private
from makao_sim.coach.table import TableChoice, read_remembered
from makao_sim.coach.web.access import token_of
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


class Address(NamedTuple):
    """An address is where a coach listens, with the token that lets a browser in."""

    port: int
    token: str

    @property
    def home(self) -> str:
        """Return the URL of the first page, without the token."""
        return f"http://{LOOPBACK}:{self.port}/"

    def __str__(self) -> str:
        return f"{self.home}?token={self.token}"


def _running_at(folder: Path) -> Address:
    """Read the address of the coach that is running on this folder."""
    with contextlib.suppress(InputError):
        text = read_text(folder / ADDRESS_FILE)
        if parts := re.fullmatch(r"http://[0-9.]+:([0-9]{1,5})/\?token=([0-9a-f]{48})", text):
            return Address(int(parts[1]), parts[2])
    raise InputError(f"A coach is already running on {folder}, but its address is lost. {_END_IT}")


def _change_the_running_table(folder: Path, address: Address, change: Change) -> None:
    """Ask the running coach to change its table, since only it may write coach.json."""
    seen = read_remembered(folder)[0].table
    form = urlencode({"seen": seen.as_json(), "table": change(seen).as_json()})
    kind = {"Content-Type": "application/x-www-form-urlencoded"}
    coach = http.client.HTTPConnection(LOOPBACK, address.port, timeout=PATIENCE_SECONDS)
    with contextlib.closing(coach), contextlib.suppress(OSError, http.client.HTTPException):
        coach.request("POST", f"/table/agreed?token={address.token}", form, kind)
        if coach.getresponse().status == HTTPStatus.SEE_OTHER:
            return
    raise OutsideError(f"The coach that is running did not change your table. {_END_IT}")


def _listening_on(port: int) -> socket.socket:
    """Open a socket on this port. Waitress itself would let two coaches share one on Windows."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from None


def serve(
    folder: Path,
    port: int,
    change: Change | None,
    announce: Callable[[Address, Coach | None], None],
) -> None:
    """Run the folder's coach until Ctrl-C. If one is running already, return after `announce`,
    which then gets no coach. Either way the table is changed first."""
    make_private(folder)
    running = filelock.FileLock(folder / ".coach.lock", timeout=0, mode=PRIVATE_FILE)
    with contextlib.ExitStack() as held:
        # While one process starts, another waits here, and so never reads an old address.
        with filelock.FileLock(folder / ".coach.starting", mode=PRIVATE_FILE):
            try:
                held.enter_context(running)
            except filelock.Timeout:
                address = _running_at(folder)
                if change:
                    _change_the_running_table(folder, address, change)
                announce(address, None)
                return
            listener = held.enter_context(_listening_on(port))
            coach = held.enter_context(contextlib.closing(Coach(folder)))
            if change:
                coach.replace_the_table(change(coach.table))
            address = Address(listener.getsockname()[1], token_of(folder))
            save_file(folder / ADDRESS_FILE, str(address))
            held.callback((folder / ADDRESS_FILE).unlink, missing_ok=True)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(
            new_app(coach),
            sockets=[listener],
            threads=THREADS,
            max_request_body_size=MOST_BYTES_RECEIVED,
        )
        threading.Thread(target=coach.warm_up, daemon=True).start()
        announce(address, coach)
        server.run()
