"""A task in rcompat: tuning, refit and prediction. It knows nothing of R's side."""

import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

import rcompat as rc
from rcompat.base._columns import Factor, as_column
from rcompat.base._sample import sample_positions
from rcompat.base._sums import r_sum, standardise
from rcompat.base._table import Matrix, Table, as_table
from rcompat.base._types import Floats, Ints
from rcompat.formula import build_frame, design_matrix

from ._compiling import CompileWatch
from ._tasks import DONE, FAILED, LOST, Outcome, Point, Problem, Task, outcome_of

_NETWORK_SETTINGS: Point = {"trace": False, "MaxNWts": 10000}


def run_task(task: Task, announce_compiling: bool = False) -> Outcome:
    learner = task.key.learner
    rc.set_blas(task.blas)
    getattr(rc, "lvq1" if learner == "lvq" else learner)  # imported before the clock starts
    with warnings.catch_warnings(), CompileWatch(learner, announce_compiling) as watch:
        warnings.simplefilter("ignore", rc.RCompatWarning)
        try:
            with rc.seeded(task.seed):
                chosen, predicted = _tune_and_predict(task)
        except rc.RCompatError as error:
            return outcome_of(task, FAILED, watch.seconds(), failure=str(error))
        except Exception as error:  # a fault of ours must not pass for one of R's errors
            return outcome_of(task, LOST, watch.seconds(), failure=repr(error))
        return outcome_of(task, DONE, watch.seconds(), chosen=chosen, predicted=predicted)


def _tune_and_predict(task: Task) -> tuple[int, Any]:
    fit_predict = _FIT_PREDICT[task.key.learner]
    data = _Data.of(task.problem)
    training = np.delete(np.arange(len(data.table)), task.test_rows)
    chosen = 0
    if task.grid:
        validates = np.zeros(len(training), dtype=bool)
        validates[sample_positions(len(training), len(training) // 3)] = True
        inner = _Split(data, training[~validates], training[validates])
        chosen = int(np.argmin([inner.loss(fit_predict(inner, point)) for point in task.grid]))
    point = task.grid[chosen] if task.grid else {}
    return chosen, _plain(fit_predict(_Split(data, training, task.test_rows), point), task.problem)


def _plain(predicted: Any, problem: Problem) -> Any:
    """Class codes from 0, or numbers."""
    if isinstance(problem.response, Factor):
        column: Any = as_column(predicted, "prediction")
        return column.recode(problem.response.levels).codes
    return np.asarray(predicted, dtype=float).ravel()


class _Data:
    """A problem's table and treatment-coded matrix, kept for the worker's next task."""

    _latest: "_Data | None" = None

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.table = as_table(problem.columns)

    @classmethod
    def of(cls, problem: Problem) -> "_Data":
        latest = cls._latest
        if latest is None or (latest.problem.digest, latest.problem.formula) != (
            problem.digest,
            problem.formula,
        ):
            latest = cls._latest = cls(problem)
        return latest

    @cached_property
    def inputs(self) -> Floats:
        frame = build_frame(self.problem.formula, self.table)
        ordered = [name for name, levels in frame.spec.levels.items() if levels.ordered]
        contrasts = {name: "contr.treatment" for name in ordered if name in frame.columns}
        return design_matrix(frame, contrasts=contrasts or None, intercept_column=False).values


class _Split:
    """Rows to fit and rows to predict. A grid's points share what is derived from them."""

    def __init__(self, data: _Data, fitting: Ints, new: Ints) -> None:
        self._data, self._fitting, self._new = data, fitting, new
        self.formula = data.problem.formula
        self.train, self.test = data.table.take(fitting), data.table.take(new)
        self.y = data.problem.response[fitting]
        self.classifies = isinstance(self.y, Factor)

    def loss(self, predicted: Any) -> float:
        values, truth = (
            _plain(predicted, self._data.problem),
            self._data.problem.response[self._new],
        )
        if isinstance(truth, Factor):
            return int(np.count_nonzero(values != truth.codes))
        return np.nan_to_num(r_sum((values - truth) ** 2), nan=np.inf, posinf=np.inf)

    @cached_property
    def standardised(self) -> tuple[Matrix, Matrix]:
        x = self._data.inputs[self._fitting]
        varies = (x != x[0]).any(axis=0)
        scaled, centres, spreads = standardise(x.compress(varies, axis=1))
        new = self._data.inputs[self._new].compress(varies, axis=1)
        return Matrix(scaled), Matrix((new - centres) / spreads)

    @cached_property
    def standardised_tables(self) -> tuple[Table, Table]:
        train, test = ({f"x{j}": x for j, x in enumerate(m.values.T)} for m in self.standardised)
        # R's nnet mislabels its predictions if a class is absent.
        y = self.y.drop_unused() if isinstance(self.y, Factor) else self.y
        return as_table(train | {"y": y}), as_table(test)

    @cached_property
    def numeric_tables(self) -> tuple[Table, Table]:
        """With logicals and a two-class response as 0 and 1, which gbm needs."""
        columns = dict(self._data.problem.columns)
        for position, (name, column) in enumerate(columns.items()):
            if isinstance(column, Factor) and (position == 0 or column.levels.kind == "logical"):
                columns[name] = column.codes.astype(float)
        table = as_table(columns)
        return table.take(self._fitting), table.take(self._new)

    def from_response(self, response: Any) -> Any:
        """The second class where the mean response is above one half."""
        if not isinstance(self.y, Factor):
            return response
        return Factor((np.asarray(response) > 0.5).astype(np.int32), self.y.levels)


def _nnet(split: _Split, point: Point) -> Any:
    train, test = split.standardised_tables
    fixed: Point = _NETWORK_SETTINGS | ({} if split.classifies else {"linout": True})
    fit = rc.nnet("y ~ .", train, **fixed | point)
    return fit.predict(test, type="class" if split.classifies else "raw")


def _multinom(split: _Split, point: Point) -> Any:
    train, test = split.standardised_tables
    return rc.multinom("y ~ .", train, **_NETWORK_SETTINGS | point).predict(test)


def _lvq(split: _Split, point: Point) -> Any:
    x, new = split.standardised
    return rc.lvqtest(rc.lvq1(x, split.y, rc.lvqinit(x, split.y, **point)), new)


def _knn(split: _Split, point: Point) -> Any:
    return rc.knn(*split.standardised, split.y, **point)


def _lda(split: _Split, point: Point) -> Any:
    return rc.lda(split.formula, split.train, **point).predict(split.test).class_


def _glm(split: _Split, point: Point) -> Any:
    fixed: Point = {"family": "binomial" if split.classifies else "gaussian"}
    fit = rc.glm(split.formula, data=split.train, **fixed | point)
    return split.from_response(fit.predict(split.test, type="response"))


def _rpart(split: _Split, point: Point) -> Any:
    fixed: Point = {"xval": 0}
    fit = rc.rpart(split.formula, split.train, **fixed | point)
    return fit.predict(split.test, type="class" if split.classifies else "vector")


def _gbm(split: _Split, point: Point) -> Any:
    train, test = split.numeric_tables
    fixed: Point = {"distribution": "bernoulli" if split.classifies else "gaussian"}
    fit = rc.gbm(split.formula, data=train, **fixed | point)
    return split.from_response(fit.predict(test, n_trees=fit.n_trees, type="response"))


def _by_formula(name: str) -> Callable[[_Split, Point], Any]:
    def fit_predict(split: _Split, point: Point) -> Any:
        return getattr(rc, name)(split.formula, data=split.train, **point).predict(split.test)

    return fit_predict


_FIT_PREDICT: dict[str, Callable[[_Split, Point], Any]] = {
    "nnet": _nnet,
    "multinom": _multinom,
    "lvq": _lvq,
    "knn": _knn,
    "lda": _lda,
    "glm": _glm,
    "rpart": _rpart,
    "gbm": _gbm,
    **{name: _by_formula(name) for name in ("svm", "bagging", "randomForest", "adaboost", "ksvm")},
}
