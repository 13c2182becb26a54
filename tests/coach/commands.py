"""Running `serve` as a process of its own."""

import contextlib
import re
import subprocess
import sys

import psutil

HOME = "127.0.0.2"  # It stands for the home network, so that no test listens on a real one.
_AT_HOME = f"""
from makao_sim.cli import main
from makao_sim.coach.web import running
running.home_hosts = lambda: [{HOME!r}]
main()
"""


def _command(folder, port, options):
    place = "--port", str(port), "--out", folder
    program = ("-c", _AT_HOME) if "--lan" in options else ("-m", "makao_sim")
    return [sys.executable, *program, "serve", "--no-browser", *place, *options]


@contextlib.contextmanager
def serving(folder, *options, port=0):
    """Give the address of a new coach, and kill it at the end."""
    command = _command(folder, port, options)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, umask=0o022) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            listening = psutil.Process(server.pid).net_connections()
            hosts = {"127.0.0.1", HOME} if "--lan" in options else {"127.0.0.1"}
            assert {each.laddr.ip for each in listening} == hosts
            yield address
        finally:
            for process in (*psutil.Process(server.pid).children(recursive=True), server):
                process.kill()


def serve_again(folder, *options):
    """Run a `serve` that is expected to end by itself."""
    return subprocess.run(_command(folder, 0, options), capture_output=True, text=True, timeout=100)
