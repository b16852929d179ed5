import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from parity._cli import main


@dataclass
class Finished:
    status: int
    text: str


@pytest.fixture
def parity_cli(monkeypatch, capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["parity", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        return Finished(stop.value.code or 0, printed.out + printed.err)

    return run


@pytest.fixture
def start_parity():
    """Starts the command line as a process of its own, which ends with the test."""
    started = []

    def start(*arguments, env=None, **options):
        started.append(
            subprocess.Popen(
                [sys.executable, "-m", "parity", *map(str, arguments)],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                cwd=Path(__file__).parents[3],
                env=os.environ | (env or {}),
                **options,
            )
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.stdout.close()
        process.wait()


@pytest.fixture
def without_r(monkeypatch, tmp_path):
    """R_HOME names a folder with no R, and no worker is left from other tests."""
    monkeypatch.setenv("R_HOME", str(tmp_path))
    monkeypatch.setattr("parity._r._session._sessions", {})
