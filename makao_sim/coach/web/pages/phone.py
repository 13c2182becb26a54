"""This module serves the screen On your phone, which lets a phone in and signs browsers out."""

import segno
from flask import Blueprint, current_app, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from makao_sim.coach.coach import coach
from makao_sim.coach.web.access import Address, new_token

pages = Blueprint("phone", __name__, url_prefix="/phone")
NOT_ENCRYPTED = (
    "The connection is not encrypted. Others on this network could watch it, get in, and "
    "see, change or delete your games. Use it only on a network that you trust."
)


def qr_code(address: Address) -> segno.QRCode:
    """Make the QR code that opens the coach at this address."""
    return segno.make_qr(str(address))


@pages.get("")
def show() -> ResponseReturnValue:
    """Show a QR code for each address on the home network, or else how to turn that on."""
    port = int(request.environ["SERVER_PORT"])
    return render_template(
        "phone.html",
        addresses=[Address(host, port, g.token) for host in current_app.config["HOME_HOSTS"]],
        qr_code=qr_code,
        not_encrypted=NOT_ENCRYPTED,
        is_replaced="replaced" in request.args,
    )


@pages.post("/token")
def replace_the_token() -> ResponseReturnValue:
    """Replace the token, and give the new one to this browser alone."""
    return redirect(url_for(".show", token=new_token(coach().folder), replaced=1), 303)
