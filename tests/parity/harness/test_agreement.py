"""The harness passes two honest engines, and fails when one of them is tampered with."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import parity
from parity._bench import _python_engine, _r_engine
from parity._bench._learners import LEARNERS
from rcompat import datasets
from rcompat.base import current_settings, using_settings
from tests.parity.support import r_eval

pytestmark = pytest.mark.live

SMALL = ["--datasets", "Heart", "--learners", "lvq", "--repeats", 1, "--folds", 3, "--jobs", 1]
ENGINES = pytest.mark.parametrize("engine", [_python_engine, _r_engine], ids=["python", "r"])


def tamper(monkeypatch, engine, before=lambda task: task, after=lambda outcome: outcome):
    honest = engine.run_task

    def run_task(task, option):
        return after(honest(before(task), option)) if task.key.fold == 2 else honest(task, option)

    monkeypatch.setattr(engine, "run_task", run_task)


def first_unlike_row(folder):
    table = pd.read_csv(folder / "predictions.csv").query("fold == 2")
    sides = table.pivot(index="row", columns="engine", values="prediction")
    return sides.index[sides["python"] != sides["r"]][0]


@ENGINES
def test_one_changed_label(engine, monkeypatch, parity_cli):
    changed = []

    def flip(outcome):
        labels = list(outcome.predictions)
        labels[7] = next(label for label in outcome.truth if label != labels[7])
        changed.append(outcome.rows[7])
        return replace(outcome, predictions=labels)

    tamper(monkeypatch, engine, after=flip)
    run = parity_cli("bench", *SMALL)
    assert run.status == 1
    assert (
        f"1 of 3 tasks differ. First: Heart, lvq, repeat 1, fold 2, row {changed[0]} " in run.text
    )
    assert "99.66%" in run.text


def test_a_difference_names_an_r_that_rounds_otherwise(monkeypatch):
    other = replace(_r_engine.arithmetic_of_live_r(), sum_digits=53, blas=0)
    monkeypatch.setattr(_r_engine, "arithmetic_of_live_r", lambda: other)
    tamper(monkeypatch, _r_engine, before=lambda task: replace(task, seed=task.seed + 1))
    result = parity.benchmark("BreastCancer", "lda", repeats=1, folds=2, jobs=1)
    assert result.verdict.startswith("DIFFERENT")
    assert "53 binary digits" in result.verdict and "--blas installed" in result.verdict


@ENGINES
def test_one_changed_seed(engine, monkeypatch, parity_cli, tmp_path):
    tamper(monkeypatch, engine, before=lambda task: replace(task, seed=task.seed + 1))
    run = parity_cli("bench", *SMALL, "--out", tmp_path)
    assert run.status == 1
    assert f"fold 2, row {first_unlike_row(tmp_path)} " in run.text


@ENGINES
def test_one_changed_fold(engine, monkeypatch, parity_cli, tmp_path):
    tamper(monkeypatch, engine, before=lambda task: replace(task, test_rows=task.test_rows[1:]))
    run = parity_cli("bench", *SMALL, "--out", tmp_path)
    assert run.status == 1
    assert f"fold 2, row {first_unlike_row(tmp_path)} " in run.text
    assert "not tested" in run.text


def test_a_fault_in_python_never_agrees_with_an_error_in_r(monkeypatch):
    def broken(entry, split, point):
        raise IndexError("ours")

    monkeypatch.setattr(_python_engine, "_fit_predict", broken)
    iris = datasets.load("iris")
    formula = "Species ~ Sepal.Width * Petal.Width"
    result = parity.benchmark(iris, "rpart", formula=formula, repeats=1, folds=2, jobs=1)
    assert list(result.agreement["state"]) == ["unverified"] * 2
    assert (result.ok, result.status) == (False, 1)


def test_a_run_in_which_every_task_failed_is_no_agreement():
    iris = datasets.load("iris")
    formula = "Species ~ Sepal.Width * Petal.Width"
    result = parity.benchmark(iris, "rpart", formula=formula, repeats=1, folds=2, jobs=1)
    assert list(result.agreement["state"]) == ["both failed"] * 2
    assert (result.ok, result.status) == (False, 2)
    assert "no task succeeded" in result.verdict


def test_a_learner_that_never_succeeded_is_unverified_by_name():
    iris = datasets.load("iris")
    formula = "Species ~ Sepal.Width * Petal.Width"
    result = parity.benchmark(iris, "lda,rpart", formula=formula, repeats=1, folds=2, jobs=1)
    assert (result.ok, result.status) == (False, 1)
    assert result.verdict.startswith("UNVERIFIED: rpart failed in all its tasks on data")
    assert list(result.mismatches["learner"]) == ["rpart"] * 2


@pytest.mark.parametrize(
    "fault", ["numeric(1e15)", "{options(expressions = 200); (function() Recall())()}"]
)
def test_r_out_of_memory_or_stack_is_tried_again(fault, tmp_path):
    def run():
        return parity.benchmark("Heart", "lda", repeats=1, folds=2, jobs=1, out=tmp_path)

    r_eval(f"local(fit_predict$lda <- function(...) {fault}, harness); 1")
    result = run()
    assert list(result.agreement["state"]) == ["unverified", "same"]
    assert "R ran out of room" in result.verdict
    assert run().ok


def test_the_settings_reach_the_tasks_but_the_sampler_is_the_protocols(monkeypatch, parity_cli):
    seen, honest = [], _python_engine._tune_and_predict

    def watched(task):
        seen.append(current_settings())
        return honest(task)

    monkeypatch.setattr(_python_engine, "_tune_and_predict", watched)
    with using_settings({"sample_kind": "Rounding"}):
        run = parity_cli("bench", *SMALL, "--blas", "reference", "--collation", "C")
    assert run.status == 0
    assert {(x["blas"], x["collation"]) for x in seen} == {("reference", "C")}


def test_folds_and_seeds_are_the_protocols():
    result = parity.benchmark("Heart", "lda", repeats=2, folds=7, seed=5, engine="python", jobs=1)
    drawn = r_eval("set.seed(5); replicate(2, c(sample(rep_len(1:7, 297)), sample(1e9, 7)))")
    expected = drawn["values"].reshape(2, -1)
    folds = result.predictions.pivot(index="repeat", columns="row", values="fold")
    np.testing.assert_array_equal(folds, expected[:, :297])
    np.testing.assert_array_equal(result.tasks["seed"], expected[:, 297:].ravel())


@pytest.mark.parametrize(
    "name, formula, left_out",
    [
        (
            "birthwt",
            "factor(low) ~ age + log(lwt) + factor(race) + I(ptl > 0) + ordered(ftv > 0)",
            [],
        ),
        ("crabs", "interaction(sp, sex) ~ . - index", ["glm", "gbm", "adaboost"]),
        ("airquality", "Ozone ~ . - Day", ["lvq", "lda", "knn", "multinom", "adaboost"]),
    ],
)
def test_every_learner_on_other_data(name, formula, left_out):
    data = {name: (datasets.load(name), formula)}
    result = parity.benchmark(data, LEARNERS, repeats=1, folds=5, seed=11, jobs=1)
    assert result.ok, result.verdict
    assert set(result.agreement["state"]) == {"same"}
    assert set(result.summary["learner"]) == set(LEARNERS) - set(left_out)


def test_own_grids_and_folds():
    iris = datasets.load("iris")
    iris.iloc[0, 0] = np.nan
    folds = np.array([np.arange(150) % 3, np.arange(150) // 2 % 3])
    grids = {"svm": {"kernel": ["linear", "radial"], "cost": [3]}, "rpart": {}}
    result = parity.benchmark(
        iris, ["svm", "rpart"], formula="Species ~ .", folds=folds, grids=grids, jobs=1
    )
    assert result.ok, result.verdict
    tested = result.predictions.query("engine == 'r' and learner == 'svm'")
    np.testing.assert_array_equal(
        tested.pivot(index="repeat", columns="row", values="fold"), folds[:, 1:] + 1
    )
    assert set(result.tasks["parameters"]) <= {"", "kernel=linear, cost=3", "kernel=radial, cost=3"}


def test_data_that_changed_on_its_way_to_r_is_noticed(monkeypatch):
    honest = _r_engine.r_frame

    def rounded(columns):
        return honest(columns | {"Petal.Width": np.nextafter(columns["Petal.Width"], 9)})

    monkeypatch.setattr(_r_engine, "r_frame", rounded)
    iris = datasets.load("iris").iloc[5:]
    result = parity.benchmark(iris, "lda", formula="Species ~ .", repeats=1, folds=2, jobs=1)
    assert "the data that R holds differs" in result.verdict
    assert not result.ok
