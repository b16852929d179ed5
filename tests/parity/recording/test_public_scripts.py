"""The installed R's help-page examples and MASS's chapters record unchanged, and replay.

With --hypothesis-profile=thorough all of them run, and print their counts.
"""

import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings

import parity
from parity._recording._read import read_recording
from parity._recording._record import rscript
from parity._recording._replay import replay

pytestmark = pytest.mark.live
#: The fewest calls of each script that must replay SAME.
QUICK = {"nnet": 12, "class": 40, "MASS": 5, "stats": 45, "ch09": 12}
SLOW = {"rpart": 40, "e1071": 35, "randomForest": 50, "ipred": 8, "ch07": 30, "ch12": 260}
TRUE_REASONS = re.compile(
    "a picture is not compared|it failed in R|a function written in R|was not refitted"
    "|that no step made|rcompat lacks this|the family Negative Binomial"
)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripts")
    subprocess.run(
        [rscript(), Path(__file__).with_name("public_scripts.R")], cwd=folder, check=True
    )
    return folder


@pytest.mark.parametrize("name", [*QUICK, *SLOW])
def test_each_call_replays_or_has_its_reason(name, request, monkeypatch, capfd, plain_output):
    is_thorough = settings().max_examples > 100
    if name in SLOW and not is_thorough:
        pytest.skip("runs with --hypothesis-profile=thorough")
    monkeypatch.chdir(request.getfixturevalue("scripts"))
    if not Path(script := f"{name}.R").exists():
        pytest.skip("this MASS comes without its scripts")
    recording = read_recording(parity.record(script, name, thorough=is_thorough))
    assert capfd.readouterr().out == plain_output(script)
    assert not [it for it in recording.unchecked if re.search("recorder failed|stopped", it.reason)]

    outcomes = replay(recording)
    others = [outcome for outcome in outcomes if outcome.verdict != "SAME"]
    unexplained = [
        f"{it.step.place} {it.step.code}: {it.verdict}, {it.reason}"
        for it in others
        if it.verdict == "DIFFERENT" or not TRUE_REASONS.search(it.reason)
    ]
    counts = Counter("pictures" if it.is_picture else it.verdict for it in outcomes)
    for item in recording.unchecked:
        counts["listed" if item.matters else "pictures"] += item.count
    with capfd.disabled():
        print(f"\n{name}: {dict(counts)}" * is_thorough, end="")
    assert unexplained == []
    assert counts["SAME"] >= (QUICK | SLOW)[name]
