"""Missing or unfit parts, bad options, and the recording that stands in for R."""

import subprocess
import sys
from dataclasses import replace

import pytest

import parity
from parity._bench import _learners, _python_engine
from parity._bench._learners import LEARNERS
from rcompat import datasets

QUICK = ["--datasets", "Heart", "--learners", "lda", "--repeats", 1, "--jobs", 1]


@pytest.mark.parametrize("name", ["BreastCancer", "Heart", "Ionosphere"])
def test_a_repeat_of_the_benchmark_gives_rs_recorded_labels(name, without_r):
    result = parity.benchmark(name, LEARNERS, repeats=1, jobs=1)
    assert result.ok, result.verdict
    assert "recorded" in result.verdict
    assert len(result.agreement) == 10 * len(LEARNERS)


def test_without_r_pima_is_left_out_and_the_recording_is_labelled(without_r, parity_cli):
    run = parity_cli("bench", "--learners", "lda", "--repeats", 1, "--jobs", 1)
    assert run.status == 0
    assert "R (recorded): mean error" in run.text
    assert "R was not found" in run.text
    assert run.text.count("PimaIndiansDiabetes") == 1


def test_a_changed_label_differs_from_the_recording(without_r, parity_cli, monkeypatch):
    honest = _python_engine.run_task

    def rotated(task, option):
        outcome = honest(task, option)
        return replace(outcome, predictions=outcome.predictions[1:] + outcome.predictions[:1])

    monkeypatch.setattr(_python_engine, "run_task", rotated)
    run = parity_cli("bench", *QUICK)
    assert run.status == 1
    assert "Heart, lda, repeat 1, fold 1" in run.text


@pytest.mark.parametrize("option", [["--seed", 2], ["--folds", 5], ["--engine", "r"]])
def test_what_the_recording_does_not_cover_needs_r(option, without_r, parity_cli):
    run = parity_cli("bench", *QUICK, *option)
    assert run.status == 2
    assert "Install R" in run.text


def test_doctor_without_r(without_r, parity_cli):
    run = parity_cli("doctor")
    assert run.status == 2
    assert "Install R" in run.text


@pytest.mark.live
def test_doctor_with_r(parity_cli):
    run = parity_cli("doctor")
    assert run.status == 0
    assert "randomForest  4.7" in run.text


@pytest.mark.live
def test_a_missing_package_is_named_with_its_fix(parity_cli, monkeypatch):
    monkeypatch.setitem(_learners.LEARNERS, "lda", replace(LEARNERS["lda"], built_on="notThere"))
    run = parity_cli("bench", *QUICK)
    assert run.status == 2
    assert 'install.packages(c("notThere"))' in run.text


@pytest.mark.live
def test_an_rpy2_that_cannot_start_r(start_parity, tmp_path):
    (tmp_path / "rpy2").mkdir()
    (tmp_path / "rpy2" / "__init__.py").write_text("raise ImportError('symbol R_getVar not found')")
    process = start_parity("bench", *QUICK, env={"PYTHONPATH": str(tmp_path)})
    text = process.communicate()[0]
    assert process.returncode == 2
    assert "R_getVar" in text and "Fix: pip install" in text and "Traceback" not in text


@pytest.mark.parametrize(
    "option, message",
    [
        (["--learners", "svn"], "did you mean svm?"),
        (["--datasets", "heart"], "did you mean Heart?"),
        (["--folds", 1], "'folds' must be at least 2"),
        (["--folds", 500], "too few for 500 folds"),
        (["--repeats", 0], "'repeats' must be at least 1"),
        (["--repeats", 10**9], "repeats times folds"),
        (["--seed", 2**31], "'seed' must be at most"),
        (["--jobs", 0], "'jobs' must be at least 1"),
        (["--timeout", 0], "'timeout' must be above 0"),
    ],
)
def test_bad_options(option, message, parity_cli):
    run = parity_cli("bench", *QUICK, "--engine", "python", *option)
    assert run.status == 2
    assert message in run.text


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"grids": {"svm": {"cots": [1]}}}, "did you mean cost"),
        ({"grids": {"svm": {"cost": []}}}, "grid of cost"),
        ({"folds": [1, 2]}, "each of 150 rows"),
        ({"folds": [1] * 150}, "two or more folds"),
        ({"folds": [1] * 50 + [2] * 100}, "'setosa' is too rare"),
        ({"learners": "glm"}, "no learner applies"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(parity.InputError, match=message):
        parity.benchmark(datasets.load("iris"), formula="Species ~ .", **arguments)


def test_help_does_not_import_numba():
    code = "import sys; from parity._cli import main\ntry: main()\nfinally: print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True)
    assert "doctor" in words.stdout
    assert not {"numba", "pandas"} & set(words.stdout.split())
