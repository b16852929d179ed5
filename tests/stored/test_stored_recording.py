"""A recording that an earlier release made still replays, and a damaged one is said to be so."""

import gzip
import shutil
from copy import copy as copy_of
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import parity
from parity._recording._judge_step import judge_step
from parity._recording._outcome import verdict_of
from parity._recording._read import read_recording
from parity._recording._replay import replay
from parity._recording._values import Values
from parity._verify._arguments import argument_mismatches
from rcompat.robject import list_of, strings

FIRST, SECOND = (Path(__file__).parent / f"format{n}" / "recording" for n in (1, 2))
ROUND = 35  # steps, in the loop of the second


@pytest.fixture
def copy(tmp_path):
    return Path(shutil.copytree(FIRST, tmp_path / "recording", copy_function=shutil.copyfile))


def test_a_recording_of_format_1_replays():
    recording = read_recording(FIRST)
    outcomes = replay(recording)
    assert verdict_of(recording, outcomes) == "SAME"
    assert [step.function for step in recording.steps[:7]] == (
        "rpart prune predict glm update anova nnet".split()
    )
    # An answer is found by its probe's R code, so a probe that is reworded loses its stored one.
    assert len(outcomes) == 112 and len(outcomes[0].checks) >= 15 and len(outcomes[3].checks) >= 20


@pytest.fixture(scope="module")
def loop():
    """The recording of format 2, and each step's outcome, arguments and answer in Python."""
    recording, judged = read_recording(SECOND), []

    def noting(recording, step, answer, arguments):
        judged.append((judge_step(recording, step, answer, arguments), arguments, answer))
        return judged[-1][0]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("parity._recording._replay.judge_step", noting)
        assert verdict_of(recording, replay(recording)) == "SAME"
    assert len(judged) == 6 * ROUND and all(it.step.is_brief for it, *_ in judged[3 * ROUND :])
    return recording, judged


def test_late_in_a_loop_the_result_of_another_round_is_caught_for_each_learner(loop):
    recording, judged = loop
    for (outcome, arguments, own), (_, _, other) in zip(judged[5 * ROUND :], judged[3 * ROUND :]):
        wrong = replace(own, value=other.value)
        assert judge_step(recording, outcome.step, wrong, arguments).verdict == "DIFFERENT"


def test_late_in_a_loop_one_wrong_prediction_is_caught(loop):
    recording, judged = loop
    spoiled = 0
    for outcome, arguments, answer in judged[5 * ROUND :]:
        if isinstance(answer.value, pd.Series | pd.DataFrame):
            wrong = answer.value.copy()
            if isinstance(getattr(wrong, "dtype", None), pd.CategoricalDtype | pd.StringDtype):
                wrong.iloc[[0, -1]] = wrong.iloc[[-1, 0]].to_numpy()
            else:
                wrong.iloc[-1] += 1e-5
            if not wrong.equals(answer.value):
                found = judge_step(recording, outcome.step, replace(answer, value=wrong), arguments)
                assert found.verdict == "DIFFERENT", outcome.step.place
                spoiled += 1
    assert spoiled >= 9


def test_late_in_a_loop_one_wrong_cell_of_the_data_is_caught(loop):
    recording, judged = loop
    spoiled = 0
    for outcome, arguments, _ in judged[5 * ROUND :]:
        for name in arguments.keys() & {"data", "newdata", "x", "train"}:
            if isinstance(table := copy_of(arguments[name]), pd.DataFrame):
                for column in ("Petal.Width", "Sepal.Width"):
                    table.iloc[-1, table.columns.get_loc(column)] += 0.1
                port = {**arguments, name: table}
                assert argument_mismatches(outcome.step, port, {}, recording.steps)[0].certain
                spoiled += 1
    assert spoiled >= 28


def test_other_data_or_another_stream_is_a_difference():
    recording = read_recording(FIRST)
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
