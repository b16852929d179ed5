"""What is timed in rcompat: a fit and a prediction. workloads.R has the same calls in R."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

import rcompat as rc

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
    fit_predict: Callable[[Inputs, int], Any]
    package: str
    suits: Callable[[int], bool] = lambda classes: True
    coded: bool = False  # takes standardised numbers only
    effort: int = 0  # trees or iterations
    effort_at_scale: int = 0

    def prepare(self, split: Split) -> Split:
        return split.coded() if self.coded else split

    def run(self, inputs: Inputs, effort: int) -> Any:
        rc.set_seed(1)
        return self.fit_predict(inputs, effort)


def _nnet(data: Inputs, iterations: int) -> Any:
    fit = rc.nnet(
        "y ~ .",
        data.train,
        size=5,
        decay=0.1,
        maxit=iterations,
        linout=not data.classes,
        trace=False,
    )
    return fit.predict(data.test, type="class" if data.classes else "raw")


def _multinom(data: Inputs, iterations: int) -> Any:
    fit = rc.multinom("y ~ .", data.train, decay=0.1, maxit=iterations, trace=False)
    return fit.predict(data.test)


def _lvq(data: Inputs, initial_rows: int) -> Any:
    codebook = rc.lvqinit(data.x.iloc[:initial_rows], data.y.iloc[:initial_rows])
    return rc.lvqtest(rc.lvq1(data.x, data.y, codebook), data.new)


def _knn(data: Inputs, _: int) -> Any:
    return rc.knn(data.x, data.new, data.y, k=5)


def _svm(data: Inputs, _: int) -> Any:
    return rc.svm("y ~ .", data.train).predict(data.test)


def _ksvm(data: Inputs, _: int) -> Any:
    return rc.ksvm("y ~ .", data.train).predict(data.test)


def _bagging(data: Inputs, trees: int) -> Any:
    return rc.bagging("y ~ .", data.train, nbagg=trees).predict(data.test)


def _forest(data: Inputs, trees: int) -> Any:
    return rc.randomForest("y ~ .", data.train, ntree=trees).predict(data.test)


def _lda(data: Inputs, _: int) -> Any:
    return rc.lda("y ~ .", data.train).predict(data.test).class_


def _glm(data: Inputs, _: int) -> Any:
    fit = rc.glm("y ~ .", "binomial" if data.classes else "gaussian", data.train)
    return fit.predict(data.test, type="response")


def _rpart(data: Inputs, _: int, **control: Any) -> Any:
    fit = rc.rpart("y ~ .", data.train, **control)
    return fit.predict(data.test, type="class" if data.classes else "vector")


def _unpruned_rpart(data: Inputs, effort: int) -> Any:
    return _rpart(data, effort, cp=0, xval=0)


def _gbm(data: Inputs, trees: int) -> Any:
    train = data.train.assign(y=data.y.cat.codes) if data.classes else data.train
    fit = rc.gbm("y ~ .", "bernoulli" if data.classes else "gaussian", train, n_trees=trees)
    return fit.predict(data.test, n_trees=trees)


def _adaboost(data: Inputs, rounds: int) -> Any:
    stumps = rc.rpart_control(maxdepth=1, cp=-1, xval=0)
    return rc.adaboost("y ~ .", data.train, n_rounds=rounds, control=stumps).predict(data.test)


def _classification(classes: int) -> bool:
    return classes > 0


def _regression(classes: int) -> bool:
    return classes == 0


def _two_classes(classes: int) -> bool:
    return classes == 2


def _one_output(classes: int) -> bool:
    return classes <= 2


WORKLOADS = {
    "nnet": Workload(_nnet, "nnet", coded=True, effort=100, effort_at_scale=10),
    "lvq": Workload(_lvq, "class", _classification, coded=True, effort=4000, effort_at_scale=4000),
    "svm": Workload(_svm, "e1071", coded=True),
    "bagging": Workload(_bagging, "ipred", effort=25, effort_at_scale=2),
    "randomForest": Workload(
        _forest, "randomForest", _classification, effort=100, effort_at_scale=10
    ),
    "randomForest-regression": Workload(
        _forest, "randomForest", _regression, effort=100, effort_at_scale=2
    ),
    "lda": Workload(_lda, "MASS", _classification),
    "glm": Workload(_glm, "stats", _one_output),
    "rpart": Workload(_rpart, "rpart"),
    "rpart-unpruned": Workload(_unpruned_rpart, "rpart"),
    "knn": Workload(_knn, "class", _classification, coded=True),
    "multinom": Workload(
        _multinom, "nnet", _classification, coded=True, effort=100, effort_at_scale=10
    ),
    "gbm": Workload(_gbm, "gbm", _one_output, effort=100, effort_at_scale=20),
    "adaboost": Workload(_adaboost, "rpart", _two_classes, effort=25, effort_at_scale=3),
    "ksvm": Workload(_ksvm, "kernlab", coded=True),
}
