"""This module tells a command's user that kernels are being compiled."""

import contextlib
import functools
import sys
from collections.abc import Iterator

import click

from makao_sim.jit.cache import CACHE_VARIABLE, cache_folder
from makao_sim.jit.kernels import on_first_compile
from makao_sim.report.progress import COMPILING


@functools.cache  # Once is enough, though a command may compile in several stages.
def _say_compiling() -> None:
    """Announce the compiling, and say whether it will have to be done again."""
    outlook = (
        "The result is kept for later runs."
        if cache_folder()
        else f"To do it only once, set {CACHE_VARIABLE} to a folder that can be written."
    )
    click.echo(f"{COMPILING} {outlook}", err=True)


@contextlib.contextmanager
def playing() -> Iterator[None]:
    """Say so if there is compiling to do, and keep what a strategy prints out of the results."""
    with on_first_compile(_say_compiling), contextlib.redirect_stdout(sys.stderr):
        yield
