"""The manual's clinical analysis is recorded and verified as the page has it."""

import re
from pathlib import Path

import pytest

import parity
from rcompat import datasets

PAGE = Path(__file__).parents[3] / "docs" / "clinical.md"


def calls_in(text):
    """Each row of the table, without the differences, which depend on R's BLAS."""
    return re.findall(r"^(\w+) +(analysis\.R:\d+) +(analysis\.py:\d+) +(\w+)", text, re.MULTILINE)


@pytest.mark.r_packages("pROC")
def test_the_port_is_the_same(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = PAGE.read_text("utf-8")
    for name, script in re.findall(r'```\w+ title="(.*?)"\n(.*?)```', page, re.DOTALL):
        Path(name).write_text(script, "utf-8")
    datasets.load("Heart").to_csv("heart.csv", index=False)
    parity.record("analysis.R", "recording")
    result = parity.verify("recording", "analysis.py")
    assert result.ok, result
    assert calls_in(str(result)) == calls_in(page)
    assert len(calls_in(page)) == len(result.table)
