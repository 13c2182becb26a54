"""What only a real process shows."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from makao_sim.jit.cache import CACHE_VARIABLE
from tests.support import cli_json

COMMAND = [sys.executable, "-m", "makao_sim"]
PATIENCE = 120  # Seconds before a hang counts as one. Promptness is the benchmark's to measure.

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses signals and a pseudo-terminal")


def interrupted_after_a_line(*arguments, **environment):
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
        # A shell that runs the tests in the background hands them an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            line = process.stderr.readline()
            process.send_signal(signal.SIGINT)
            return process.wait(PATIENCE), line + process.stderr.read()
        finally:
            process.kill()


def test_help_imports_nothing_heavy():
    trace = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "makao_sim", "--help"],
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    assert "click" in trace
    assert not any(heavy in trace for heavy in ("numpy", "numba", "pandas", "matplotlib"))


@posix_only
def test_the_first_compile_is_announced_and_can_be_interrupted(tmp_path):
    status, said = interrupted_after_a_line("run", **{CACHE_VARIABLE: str(tmp_path)})
    assert (status, said.split()[0], said.split()[-1]) == (130, "Compiling,", "Interrupted.")
    assert "Traceback" not in said


@posix_only
def test_ctrl_c_ends_even_a_strategy_that_never_returns(bot):
    name = bot("print('stuck')\nwhile me.hand:\n    me.memory[0] += 1\nreturn DRAW")
    status, said = interrupted_after_a_line("run", name, "--jobs", "1")
    assert (status, said.split()[-1]) == (130, "Interrupted.")


@posix_only
def test_a_terminal_gets_a_progress_bar_and_the_json_stays_clean():
    reader, terminal = os.openpty()
    with subprocess.Popen(
        [*COMMAND, "run", "--games", "30k", "--json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        printed = process.communicate(timeout=PATIENCE)[0]
    shown = os.read(reader, 1 << 16)
    os.close(reader)
    os.close(terminal)
    assert b"of 30,000 games" in shown
    assert printed.startswith(b"{")


@pytest.mark.slow
def test_two_first_compiles_at_once_leave_a_cache_that_is_right(tmp_path):
    def start():
        command = [*COMMAND, "run", "random", "--games", "500", "--seed", "1"]
        environment = os.environ | {CACHE_VARIABLE: str(tmp_path)}
        return subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment
        )

    racers = [racer.communicate(timeout=PATIENCE) for racer in [start(), start()]]
    printed, said = start().communicate(timeout=PATIENCE)
    assert [output for output, _ in racers] == [printed] * 2
    assert (b"Win" in printed, said) == (True, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["--help", "rules polish", "rules --toml", "run --games 2"])
def test_output_that_cannot_be_written(command):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, *command.split()], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert done.stderr.endswith(b"Error: Cannot write the output: No space left on device.\n")


@pytest.mark.parametrize("encoding", ["cp1251", "ascii", "utf-8"])
def test_a_rule_file_keeps_its_name_whatever_the_terminals_encoding(encoding, tmp_path):
    command = [*COMMAND, "rules", "--set", "name=Петък é 🃏", "--toml"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": encoding})
    (tmp_path / "ours.toml").write_bytes(printed)
    assert cli_json("rules", tmp_path / "ours.toml")["rules"]["name"] == "Петък é 🃏"


def test_the_program_collects_garbage_but_not_among_its_imports():
    code = (
        "import atexit, gc; from makao_sim.cli import main;"
        "atexit.register(lambda: print(gc.isenabled(), gc.get_freeze_count() > 0)); main()"
    )
    said = subprocess.check_output([sys.executable, "-c", code, "serve", "--help"], text=True)
    assert said.endswith("True True\n")
