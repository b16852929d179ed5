import subprocess
import textwrap
from pathlib import Path

import pytest

import parity
from parity._recording._read import read_recording
from parity._recording._record import rscript


@pytest.fixture
def recorded(tmp_path, monkeypatch):
    """Records a script's text in a folder of its own, and reads the recording."""
    monkeypatch.chdir(tmp_path)

    def record(text, name="analysis.R", **options):
        Path(name).write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        return read_recording(parity.record(name, "recording", **options))

    return record


@pytest.fixture
def plain_output():
    def run(script):
        return subprocess.run([rscript(), script], capture_output=True, encoding="utf-8").stdout

    return run
