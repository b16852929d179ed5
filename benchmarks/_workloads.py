"""What is timed in rcompat: a fit and a prediction. workloads.R has the same calls in R."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

import pandas as pd

import rcompat as rc
from rcompat.declarations import (
    ANY_RESPONSE,
    BINARY,
    CLASSES,
    REGRESSION,
    Learner,
    Predictor,
    learner_named,
    response_kind,
)

from ._data import Split


@dataclass(frozen=True)
class Inputs:
    """A split in each shape that some learner takes, so that no clock counts reshaping."""

    train: pd.DataFrame
    test: pd.DataFrame
    x: pd.DataFrame
    y: pd.Series
    new: pd.DataFrame
    classes: int

    @classmethod
    def of(cls, split: Split) -> "Inputs":
        x, new = split.train.drop(columns="y"), split.test.drop(columns="y")
        return cls(split.train, split.test, x, split.train["y"], new, split.classes)


@dataclass(frozen=True)
class Workload:
    """A declared learner with fixed ``arguments``, and the one that sets its ``effort``."""

    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    effort_argument: str | None = None
    effort: int = 0  # trees or iterations
    effort_at_scale: int = 0
    only_for: tuple[str, ...] = ANY_RESPONSE
    kernel_machine: bool = False
    built_on: str | None = None  # the package of R's side, for a learner that R lacks
    fitter: Callable[..., Any] | None = None

    @property
    def learner(self) -> Learner:
        return learner_named(self.name)

    @property
    def package(self) -> str:
        return str(self.built_on or self.learner.package)

    def suits(self, classes: int) -> bool:
        kind = response_kind(classes)
        return kind in self.only_for and kind in self.learner.responses

    def prepare(self, split: Split) -> Split:
        return split.coded() if self.kernel_machine or self.learner.needs_scaling else split

    def run(self, data: Inputs, effort: int) -> Any:
        """Labels or numbers; probabilities from a learner that gives no labels of its own."""
        return self.fitted(data, effort)()

    def fitted(self, data: Inputs, effort: int) -> Callable[[], Any]:
        """Fit, and give the prediction that is still to be made."""
        rc.set_seed(1)
        learner = self.learner
        arguments = {**learner.arguments(response_kind(data.classes)), **self.arguments}
        if self.effort_argument:
            arguments[self.effort_argument] = effort
        x, y, new = _inputs_for(learner, data)
        model = (self.fitter or learner.fit)(x, y, **arguments)
        classify = learner.predict_labels or learner.predict_probabilities
        predict = cast(Predictor, classify if data.classes else learner.predict_numbers)
        return partial(predict, model, new)


def _inputs_for(learner: Learner, data: Inputs) -> tuple[Any, Any, Any]:
    if not learner.takes_formula:
        return data.x, data.y, data.new
    if learner.needs_numbers and data.classes:
        return "y ~ .", data.train.assign(y=data.y.cat.codes), data.test
    return "y ~ .", data.train, data.test


def _lvq_from_leading_rows(x: pd.DataFrame, y: pd.Series, rows: int) -> Any:
    """The start searches all pairs of its rows, which at scale would hide the training."""
    return rc.lvq1(x, y, rc.lvqinit(x.iloc[:rows], y.iloc[:rows]))


_STUMPS = {"control": {"maxdepth": 1, "cp": -1, "xval": 0}}

WORKLOADS = {
    "nnet": Workload("nnet", {"size": 5, "decay": 0.1}, "maxit", 100, 10),
    "lvq": Workload("lvq", {}, "rows", 4000, 4000, fitter=_lvq_from_leading_rows),
    "svm": Workload("svm", kernel_machine=True),
    "bagging": Workload("bagging", {}, "nbagg", 25, 2),
    "randomForest": Workload("randomForest", {}, "ntree", 100, 10, CLASSES),
    "randomForest-regression": Workload("randomForest", {}, "ntree", 100, 2, (REGRESSION,)),
    "lda": Workload("lda"),
    "naiveBayes": Workload("naiveBayes"),
    "glm": Workload("glm"),
    "rpart": Workload("rpart"),
    "rpart-unpruned": Workload("rpart", {"cp": 0, "xval": 0}),
    "knn": Workload("knn", {"k": 5}),
    "multinom": Workload("multinom", {"decay": 0.1}, "maxit", 100, 10),
    "gbm": Workload("gbm", {}, "n_trees", 100, 20, (BINARY, REGRESSION)),
    "adaboost": Workload("adaboost", _STUMPS, "n_rounds", 25, 3, (BINARY,), built_on="rpart"),
    "ksvm": Workload("ksvm", kernel_machine=True),
}
