"""This module lets in only a browser that has the folder's token, from the coach's own pages."""

import contextlib
import hashlib
import re
import secrets
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from flask import (
    Response,
    abort,
    after_this_request,
    g,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue

from makao_sim.common.errors import InputError
from makao_sim.common.files import read_text
from makao_sim.storage.writing import save_file

TOKEN_FILE, TICKET_FILE = ".coach.token", ".coach.ticket"
# Most pages are bookmarked without the token, so the cookie lasts as long as browsers allow.
COOKIE_LIFE = timedelta(days=400)
_SECRET_BYTES = 24
_REFUSAL = (
    "This browser is signed out. To get in, open “On your phone” under Play on the computer, and "
    "scan the code. Nothing is lost."
)


class Address(NamedTuple):
    """An address is where a coach listens, with the token that lets a browser in."""

    host: str
    port: int
    token: str

    @property
    def home(self) -> str:
        """Return the URL of the first page, without the token."""
        return f"http://{self.host}:{self.port}/"

    def __str__(self) -> str:
        return f"{self.home}?token={self.token}"


def _secret_in(path: Path) -> str:
    """Read a token or a ticket. It is empty if the file is missing or damaged."""
    with contextlib.suppress(InputError):
        if re.fullmatch(f"[0-9a-f]{{{2 * _SECRET_BYTES}}}", secret := read_text(path).strip()):
            return secret
    return ""


def _new_secret(path: Path) -> str:
    """Make a random secret, save it in this file, and return it."""
    save_file(path, secret := secrets.token_hex(_SECRET_BYTES))
    return secret


def _matches(given: str, secret: str) -> bool:
    """Say in constant time whether `given` is the secret. An empty secret matches nothing."""
    return bool(secret) and secrets.compare_digest(given.encode(), secret.encode())


def token_of(folder: Path) -> str:
    """Give the folder's token, which is made the first time and then kept."""
    return _secret_in(folder / TOKEN_FILE) or _new_secret(folder / TOKEN_FILE)


def new_token(folder: Path) -> str:
    """Replace the folder's token. That signs every browser out, even of a coach that is running."""
    (folder / TICKET_FILE).unlink(missing_ok=True)
    return _new_secret(folder / TOKEN_FILE)


def new_ticket(folder: Path) -> str:
    """Make a secret that lets a browser in once. Other users can read the command line that starts
    a browser, so the token must not be on it."""
    return _new_secret(folder / TICKET_FILE)


def refuse_other_sites() -> None:
    """Let a page from elsewhere link here, and nothing more.

    Over plain HTTP, browsers send Sec-Fetch-* only to loopback. On the home network the check
    rests on Origin, which comes with every POST, and on the cookie's SameSite.
    """
    headers = request.headers
    is_a_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    is_from_here = headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
    own = f"http://{request.host}"
    if headers.get("Origin", own) != own or not (is_from_here or is_a_link):
        abort(403, "Only the coach's own pages may ask that.")


class TokenCheck:
    """This check lets in a request that has the token in its address or in a cookie."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._token = folder, token_of(folder)

    def __call__(self) -> ResponseReturnValue | None:
        """Return None to let the request in, or else a refusal, or a redirect for a valid
        ticket."""
        # Another process may have replaced the token. `g` keeps the one that this request met.
        g.token = self._token = _secret_in(self._folder / TOKEN_FILE) or self._token
        ticket_file = self._folder / TICKET_FILE
        if "ticket" in request.args and _matches(request.args["ticket"], _secret_in(ticket_file)):
            ticket_file.unlink(missing_ok=True)
            return redirect(url_for("table.show", token=g.token))
        # All ports of a host share their cookies, so each coach needs a name of its own.
        cookie = f"makao-{hashlib.sha256(g.token.encode()).hexdigest()[:12]}"
        offered = request.args.get("token", ""), request.cookies.get(cookie, "")
        if not any(_matches(each, g.token) for each in offered):
            if request.is_json:
                return {"error": _REFUSAL}, 403
            return render_template("private.html", refusal=_REFUSAL), 403

        @after_this_request
        def with_the_cookie(response: Response) -> Response:
            # A Strict cookie may be held back when another app, such as the camera, opens a link.
            response.set_cookie(cookie, g.token, COOKIE_LIFE, httponly=True, samesite="Lax")
            return response

        return None
