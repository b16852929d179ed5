"""Small analyses that reach the kernels which users' scripts need, most common first."""

import contextlib
import functools
import io
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import pandas as pd

import parity
import rcompat as rc
from rcompat import declarations
from rcompat.declarations import BINARY, MULTICLASS, REGRESSION

_RESPONSES = {BINARY: "low", MULTICLASS: "race", REGRESSION: "bwt"}
_NUMBERS = ["age", "lwt", "ptl"]
_REQUIRED = {"nnet": {"size": 2}}
_FIRST = ("randomForest", "rpart", "nnet", "svm", "glm", "bagging", "lda", "lvq")


def _births() -> pd.DataFrame:
    return rc.datasets.load("birthwt").astype(dict.fromkeys(["low", "race", "smoke"], "category"))


def _fit_and_predict(name: str) -> None:
    learner = declarations.learner_named(name)
    births = _births()
    for kind in learner.responses:
        response = births[_RESPONSES[kind]]
        levels = [] if kind == REGRESSION else list(response.cat.categories)
        arguments = learner.arguments(kind) | _REQUIRED.get(name, {})
        if learner.takes_formula:
            new = births.astype({"low": int}) if learner.needs_numbers else births
            model = learner.fit(f"{response.name} ~ age + lwt + ptl + smoke", new, **arguments)
        else:
            new = births[_NUMBERS]
            model = learner.fit(new, response, **arguments)
        print(model)
        if kind == REGRESSION:
            learner.numbers(model, new)
        else:
            learner.labels(model, new, levels)


def _prepare_data() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "births.csv")
        _births().assign(ratio=rc.runif(189)).to_csv(path, index=False)
        births = rc.read_csv(path)
    rc.sample(len(births), 100)
    rc.sample(2, 10, replace=True, prob=[0.7, 0.3])
    rc.rnorm(2)
    rc.scale(births[_NUMBERS])
    rc.mean(births["ratio"]), rc.sd(births["ratio"])
    rc.model_matrix("~ poly(age, 2) + log(lwt) + I(ratio^2)", births)


def _load_forest() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rc.saveRDS(rc.randomForest("low ~ age", _births(), ntree=2), Path(folder, "forest.rds"))
        rc.readRDS(Path(folder, "forest.rds"))


def _tune_and_measure() -> None:
    births = _births()
    fit = rc.step(rc.glm("low ~ ns(age, 2) + lwt", "binomial", births))
    print(rc.summary(fit), rc.confint(fit), rc.summary(rc.lm("bwt ~ age", births)))
    rc.ci_auc(rc.roc(births["low"], rc.fitted(fit)))
    tuned = rc.train("low ~ age + lwt", births, "rpart", trControl=rc.trainControl("cv", 2))
    print(rc.confusionMatrix(rc.predict(tuned, births), births["low"]))


def _run_benchmark() -> None:
    with tempfile.TemporaryDirectory() as folder:
        parity.benchmark(["Heart"], repeats=1, folds=2, jobs=1, engine="python", out=folder)


def _fits(names: list[str]) -> dict[str, Callable[[], None]]:
    return {name: functools.partial(_fit_and_predict, name) for name in names}


EXERCISES = {
    **_fits(list(_FIRST)),
    "the preparation of data": _prepare_data,
    "the benchmark": _run_benchmark,
    "tuning and measures": _tune_and_measure,
    "a saved forest": _load_forest,
    **_fits([x.name for x in declarations.learners() if x.name not in _FIRST]),
}


def perform(name: str) -> None:
    rc.set_seed(1)
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
        EXERCISES[name]()
