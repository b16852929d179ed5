"""A recording that an earlier release made still replays, and a damaged one is said to be so."""

import gzip
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import parity
from parity._recording._outcome import verdict_of
from parity._recording._read import read_recording
from parity._recording._replay import replay
from parity._recording._values import Values
from rcompat.robject import list_of, strings

RECORDINGS = sorted(Path(__file__).parent.glob("format*/recording"))


@pytest.fixture
def copy(tmp_path):
    return Path(
        shutil.copytree(RECORDINGS[-1], tmp_path / "recording", copy_function=shutil.copyfile)
    )


@pytest.mark.parametrize("folder", RECORDINGS, ids=lambda folder: folder.parent.name)
def test_a_stored_recording_replays(folder):
    recording = read_recording(folder)
    outcomes = replay(recording)
    assert verdict_of(recording, outcomes) == "SAME"
    assert [step.function for step in recording.steps[:7]] == (
        "rpart prune predict glm update anova nnet".split()
    )
    # An answer is found by its probe's R code, so a probe that is reworded loses its stored one.
    assert len(outcomes) == 112 and len(outcomes[0].checks) >= 15 and len(outcomes[3].checks) >= 20


def test_other_data_or_another_stream_is_a_difference():
    recording = read_recording(RECORDINGS[-1])
    tree, net = recording.steps[0], recording.steps[11]
    spoiled = [
        replace(tree, state_before=net.state_before),
        replace(net, arguments={**net.arguments, "data": net.arguments["data"].iloc[::-1]}),
    ]
    assert [it.verdict for it in replay(replace(recording, steps=spoiled))] == ["DIFFERENT"] * 2


def test_a_journal_that_is_cut_short_gives_its_whole_records(copy):
    packed = copy / "part-0001.gz"
    packed.with_suffix(".journal").write_bytes(gzip.decompress(packed.read_bytes())[:-50_000])
    packed.unlink()
    recording = read_recording(copy)
    assert 6 < len(recording.steps) < 112 and "killed" in recording.incomplete


@pytest.mark.parametrize(
    "name, change, words",
    [
        ("part-0001.gz", lambda data: data[:-100], "part-0001.gz cannot be read"),
        ("part-0001.gz", lambda data: data[:900] + b"\0" * 9 + data[909:], "cannot be read"),
        ("part-0001.gz", lambda data: b"", "no parts"),
        ("recording.txt", lambda data: data.replace(b"Format: 1", b"Format: 99"), "newer"),
        ("recording.txt", lambda data: b"", "damaged"),
    ],
)
def test_a_damaged_folder_is_refused(copy, name, change, words):
    (copy / name).write_bytes(change((copy / name).read_bytes()))
    with pytest.raises(parity.InputError, match=words):
        read_recording(copy)


def test_a_part_out_of_place_is_noticed(copy):
    shutil.copy(copy / "part-0001.gz", copy / "part-0002.gz")
    assert "damaged" in read_recording(copy).incomplete


def test_a_recording_cannot_name_a_function_that_touches_files():
    for name, is_given in [("lda", True), ("saveRDS", False), ("exec", False)]:
        assert callable(Values().decoded(list_of({"named": strings(name)}))) is is_given
