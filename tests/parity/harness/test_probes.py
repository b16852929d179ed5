"""Probes are found through the declarations, and plain R answers them without a Python fit."""

import inspect
import subprocess
from pathlib import Path

import pytest

import parity
import rcompat
from parity._compare import _finding
from parity._compare._answers import stored_answers
from parity._compare._ask_python import ask_python
from parity._compare._finding import DEFAULT, counterpart_of
from parity._compare._judge import judge
from parity._compare._request import key_of, questions_for
from parity._r._conversion import r_list
from parity._r._setup import r_environment, r_program
from rcompat import declarations
from rcompat.robject import read_file, serialize
from tests.r_packages import require_r_packages

iris = rcompat.datasets.load("iris")
PROBES_R = Path(parity.__file__).parent / "_r" / "probes.R"

PLAIN_R = """
source("probes.R")
scope <- new.env()
scope$formula <- Sepal.Length ~ .
scope$data <- scope$newdata <- iris
set.seed(3)
fitted <- observe(function() {
  scope$fit <- with(scope, %s)
  NULL
})
saveRDS(c(list(fit = fitted), answer_each(readRDS("questions.rds"), scope)), "answers.rds")
"""


def test_every_declared_function_and_class_has_questions():
    mirrors = [declared.function for declared in declarations.functions() if declared.package]
    for subject in (*mirrors, *declarations.classes()):
        assert questions_for(subject) or "ax" in inspect.signature(subject).parameters, subject


def test_a_class_has_the_probes_of_its_learner():
    assert counterpart_of(declarations.class_named_in_r("rpart")) is counterpart_of(rcompat.rpart)
    assert questions_for(declarations.class_named_in_r("tune")) == questions_for(rcompat.tune)


def test_another_function_has_no_counterpart():
    with pytest.raises(TypeError, match="not one of rcompat's"):
        counterpart_of(sorted)


@pytest.mark.live
@pytest.mark.parametrize(
    "name, options, in_r",
    [
        ("rpart", {}, ""),
        ("glm", {}, ""),
        ("svm", {}, ""),
        ("randomForest", {"ntree": 5}, ", ntree = 5"),
        ("bagging", {"nbagg": 10}, ", nbagg = 10"),
    ],
)
def test_plain_r_answers_ahead_of_python(name, options, in_r, tmp_path):
    declared = declarations.function_of(name)
    require_r_packages(declared.package)
    (tmp_path / "probes.R").write_bytes(PROBES_R.read_bytes())
    (tmp_path / "questions.rds").write_bytes(serialize(r_list(questions_for(declared.function))))
    call = f"{declared.r_name}(formula, data = data{in_r})"
    script = f"library({declared.package})\n{PLAIN_R % call}"
    (tmp_path / "ask.R").write_text(script, encoding="utf-8")
    command = [r_program(), "--no-echo", "--vanilla", "--file=ask.R"]
    subprocess.run(command, cwd=tmp_path, env=r_environment(), check=True, capture_output=True)
    stored = stored_answers(*read_file(tmp_path / "answers.rds").objects.values())

    def judged(seed, data):
        with rcompat.seeded(seed):
            arguments = {"formula": "Sepal.Length ~ .", "data": data, **options}
            run = ask_python(declared.function, (), arguments, independent=True, inputs=False)
        return judge(name, run, [stored["fit"], *(stored[key_of(probe)] for probe in run.probes)])

    assert judged(3, iris).ok, judged(3, iris)
    assert judged(3, iris[1:]).verdict == "DIFFERENT"


@pytest.mark.live
def test_a_function_without_probes_gets_the_default_ones(monkeypatch):
    monkeypatch.setattr(_finding, "_written_for", lambda family: {})
    assert counterpart_of(rcompat.nnet) is DEFAULT
    options = {"data": iris, "size": 2, "maxit": 5, "trace": False}
    result = parity.assert_parity(rcompat.nnet, "Species ~ .", **options)
    assert {"wts", "fitted.values", "predict", "print", "summary"} <= set(result.table["field"])
    assert "value" in set(parity.assert_parity(rcompat.runif, 3).table["field"])

    monkeypatch.setattr(rcompat.Nnet, "nunits", 99)
    result = parity.compare(rcompat.nnet, "Species ~ .", **options)
    assert result.first_divergence.startswith("nunits")
