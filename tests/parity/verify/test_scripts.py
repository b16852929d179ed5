"""Ports that run as scripts, ``calls.py``, and the report."""

import ast
import hashlib
import html
import os
import re
import runpy
import shutil
from pathlib import Path

import pytest

import parity
import rcompat
from rcompat.base import using_settings

from .conftest import PORT, edited, verified

pytestmark = [pytest.mark.live, pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")]

HOSTILE = '<script>"""\'); raise SystemExit(3) #'
LOOPS = f"""\
suppressMessages(library(rpart))
cars <- mtcars[sample(32), ]
cars$kind <- ifelse(cars$am == 1, '{HOSTILE.replace("'", chr(92) + "'")}', "plain")
fits <- list()
for (i in 1:4) {{
  for (k in 1:3) {{
    tree <- rpart(mpg ~ wt + kind, cars[sample(32, 28), ], minsplit = 3 * k)
    x <- predict(tree, cars)
  }}
  fits[[i]] <- glm(mpg ~ wt + kind, data = cars[-i, ]) # \\N{{ </pre><b>
}}
for (fit in fits) x <- AIC(fit)
x <- glm(mpg ~ wt + I(kind == '{HOSTILE.replace("'", chr(92) + "'")}'), data = cars)
"""


def sha256(name):
    return hashlib.sha256(Path(name).read_bytes()).hexdigest()


@pytest.fixture(scope="module")
def loops(tmp_path_factory):
    """Nested loops, without a seed, over text that would be code if it were not kept as text."""
    folder = tmp_path_factory.mktemp("loops")
    (folder / "loops.R").write_text(LOOPS, "utf-8")
    parity.record(folder / "loops.R", folder / "recording")
    assert parity.verify(folder / "recording").ok
    return folder / "recording"


def test_a_script_is_verified_with_its_arguments_and_files(trial, capfd):
    port = edited('"trial.csv"', "sys.argv[1]", "import numpy", "import sys, numpy")
    Path("analysis.py").write_text(port + "print(__name__); sys.exit(0)", "utf-8")
    result = parity.verify("recording", "analysis.py", ["trial.csv"])
    assert result.ok, result
    assert capfd.readouterr().out == "__main__\n"
    page = (trial / "recording/report.html").read_text("utf-8")
    digests = re.findall(r"<code>([0-9a-f]{64})</code>", page)
    assert digests == list(map(sha256, ["analysis.R", "trial.csv", "analysis.py", "trial.csv"]))
    for words in (
        "SAME",
        "analysis.py:5",
        "coefficients: therapyNone",
        "err.rate: OOB",
        "varImpPlot",
    ):
        assert words in page
    assert not re.search(r"<(script|link|img)|https?:", page)


def test_a_port_that_ends_its_process_is_not_the_same(trial):
    assert verified(PORT).ok
    Path("analysis.py").write_text("import os; os._exit(0)", "utf-8")
    assert parity.verify("recording", "analysis.py").verdict == "UNVERIFIED"
    assert "<title>UNVERIFIED" in (trial / "recording/report.html").read_text("utf-8")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_call_in_a_worker_is_not_passed_over(trial):
    worker = "import multiprocessing as mp; job = mp.get_context('fork').Process("
    worker += "target=overall.confint_default); job.start(); job.join()"
    result = verified(edited("limits = rc.confint_default(overall)", worker))
    assert result.cause == "left out"
    assert "uses other processes" in str(result)


@pytest.mark.parametrize("port", ["absent.py", "analysis.R", "port.ipynb", "recording"])
def test_a_port_that_cannot_be_run_is_bad_input(trial, port):
    with pytest.raises(parity.InputError):
        parity.verify("recording", port)


def test_calls_py_runs_as_it_is_and_is_the_same(trial):
    assert "calls.py" in str(parity.verify("recording"))
    shutil.copy("recording/calls.py", "start.py")
    with rcompat.seeded(2), parity.verifying("recording") as result:
        runpy.run_path("start.py")
    assert "takes values from the recording" in str(result)
    text = Path("start.py").read_text("utf-8")
    assert "# analysis.R:12: forest <- randomForest(died ~ ., data = train, ntree = 15)\n" in text
    assert 'forest = randomForest("died ~ .", data=train_data, ntree=15)' in text


def test_calls_py_collapses_loops_and_keeps_text_as_text(loops, tmp_path):
    moved = shutil.copytree(loops, tmp_path / "moved")
    tree = ast.parse((moved / "calls.py").read_bytes())
    called = [ast.unparse(it.func) for it in ast.walk(tree) if isinstance(it, ast.Call)]
    assert [called.count(name) for name in ("rpart", "predict", "glm", "AIC")] == [1, 1, 2, 1]
    assert "SystemExit" not in called
    with rcompat.seeded(2), parity.verifying(moved):
        runpy.run_path(str(moved / "calls.py"))


def test_calls_py_is_left_alone_once_edited(trial):
    calls = trial / "recording/calls.py"
    verified(PORT)
    for text in calls.read_text("utf-8").replace("ntree=15", "ntree=16"), "":
        calls.write_text(text, "utf-8")
        assert "left alone" in str(parity.verify("recording"))
        assert calls.read_text("utf-8") == text


def test_the_report_keeps_text_as_text(loops):
    parity.verify(loops)
    page = (loops / "report.html").read_text("utf-8")
    assert not re.search("<script|<b>|</pre>", page)
    assert "coefficients: kind" in page
    assert html.unescape(page).count("<script>") >= 2
    assert "rpart x 12" in page


def test_a_port_follows_an_unseeded_script(loops):
    port = f"""\
import rcompat as rc
cars = rc.datasets.load("mtcars").iloc[rc.sample(32) - 1]
cars = cars.assign(kind=cars["am"].map({{1: {HOSTILE!r}, 0: "plain"}}))
rc.rpart("mpg ~ wt + kind", cars.iloc[rc.sample(32, 28) - 1], minsplit=3)
"""
    result = verified(port, loops)
    assert list(result.table["verdict"][:2]) == ["SAME", "DIFFERENT"]
    assert "draws without a seed" in str(result)


def test_compare_writes_the_report(tmp_path):
    cars = rcompat.datasets.load("mtcars")
    comparison = parity.compare(rcompat.glm, "am ~ wt", family="binomial", data=cars)
    comparison.write_report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    for words in "SAME. Python and R agree", "coefficients: wt", "numpy", "long double":
        assert words in page


@pytest.mark.r_packages("caret")
def test_a_difference_in_train_names_the_resample_and_the_grid_point(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tuning.R").write_text(
        "suppressMessages(library(caret)); set.seed(1)\n"
        'fit <- train(Species ~ ., iris, method = "knn", trControl = trainControl("cv", 3))\n',
        "utf-8",
    )
    parity.record("tuning.R", "recording")
    port = (
        "import rcompat as rc; rc.set_seed(1); iris = rc.datasets.load('iris')\n"
        "rc.train('Species ~ .', iris, method='knn', trControl=rc.trainControl('cv', 3))"
    )
    assert verified(port).ok
    assert "`trControl$number` is 3 in R" in verified(port.replace("3", "4")).first_divergence
    make = rcompat.Train.__init__

    def faulty(self, *args, **kwargs):
        make(self, *args, **kwargs)
        cells = self.resampledCM
        cells.loc[(cells["Resample"] > "Fold1") & (cells["k"] > 5), "cell1"] += 1

    monkeypatch.setattr(rcompat.Train, "__init__", faulty)
    assert "first in resample Fold2 at grid point k = 7" in verified(port).first_divergence


@pytest.mark.r_packages("pROC")
def test_rounding_is_allowed_for_only_where_a_result_handed_it_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("weighted.R").write_text(
        "p <- fitted(glm(am ~ wt + hp, binomial, mtcars))\n"
        "curve <- pROC::roc(mtcars$vs, 1 - p, quiet = TRUE); x <- pROC::coords(curve, 'all')\n"
        "fit <- glm(mpg ~ am, data = mtcars, weights = 1 / (0.5 + p))\n"
        "fit <- glm(mpg ~ wt, data = mtcars[1:20, ])\n",
        "utf-8",
    )
    parity.record("weighted.R", "recording")
    port = (
        "import numpy as np, rcompat as rc; cars = rc.datasets.load('mtcars')\n"
        "p = np.nextafter(rc.glm('am ~ wt + hp', 'binomial', cars).fitted(), 1)\n"
        "rc.coords(rc.roc(cars.vs, 1 - p, quiet=True), 'all')\n"
        "rc.glm('mpg ~ am', data=cars, weights=1 / (0.5 + p))\n"
        "rc.glm('mpg ~ wt', data=cars[:20])\n"
    )
    assert verified(port).ok
    assert verified(edited("1 - p,", "1.000001 - p,", port=port)).cause == "values"
    spoilt = edited("cars[:20]", "cars[:20].assign(wt=np.nextafter(cars.wt, 9))", port=port)
    assert verified(spoilt).cause == "last bits"


def test_another_collation_is_named_as_the_cause(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LC_ALL", "C")
    Path("text.R").write_text(
        'cars <- transform(mtcars, kind = ifelse(am == 1, "Manual", "automatic"))\n'
        "fit <- glm(mpg ~ kind, data = cars)\n",
        "utf-8",
    )
    parity.record("text.R", "recording")
    port = (
        "import rcompat as rc; cars = rc.datasets.load('mtcars')\n"
        "rc.glm('mpg ~ kind', data=cars.assign(kind=cars.am.map({1: 'Manual', 0: 'automatic'})))"
    )
    result = verified(port)
    assert result.cause == "levels"
    assert "set_collation('C')" in result.first_divergence
    with using_settings({"collation": "C"}):
        assert verified(port).first_divergence is None


@pytest.mark.parametrize(
    "package, learner, draws, fitted",
    [
        ("stats", "glm", 2, 0),
        ("randomForest", "randomForest", 2, 1),
        ("e1071", "svm", 2, 1),
        ("nnet", "nnet", 2, 1),
        ("ipred", "bagging", 3, 2),
    ],
)
def test_a_sample_within_the_data_argument_is_drawn_as_often_as_r_evaluates_it(
    package, learner, draws, fitted, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    options = {"size": 1} if learner == "nnet" else {}
    size = ", size = 1" if options else ""
    call = f"{package}::{learner}(mpg ~ wt + hp, data = mtcars[sample(32, 28), ]{size})"
    Path("analysis.R").write_text(f"set.seed(1); fit <- {call}\n")
    folder, cars = parity.record("analysis.R", "recording"), rcompat.datasets.load("mtcars")

    def port(count, used):
        with parity.verifying(folder), rcompat.seeded(1):
            rows = [rcompat.sample(32, 28) for _ in range(count)][used]
            getattr(rcompat, learner)("mpg ~ wt + hp", data=cars.iloc[rows - 1], **options)

    port(draws, fitted)
    with pytest.raises(AssertionError, match="draws behind"):
        port(1, 0)
