"""A task in rcompat: tuning, refit and prediction. It knows nothing of R's side."""

import warnings
from functools import cached_property, partial
from typing import Any

import numpy as np

import rcompat as rc
from rcompat.base import (
    Factor,
    Floats,
    Ints,
    Matrix,
    Table,
    as_column,
    as_table,
    r_sum,
    sample_positions,
    standardise,
    using_settings,
)
from rcompat.declarations import Learner, response_kind
from rcompat.formula import build_frame, design_matrix

from ._compiling import CompileWatch
from ._learners import LEARNERS, Entry
from ._tasks import DONE, FAILED, LOST, Outcome, Point, Problem, Task, outcome_of


def run_task(task: Task, announce_compiling: bool = False) -> Outcome:
    learner = task.key.learner
    _ = LEARNERS[learner].learner.function  # imported before the clock starts
    with warnings.catch_warnings(), CompileWatch(learner, announce_compiling) as watch:
        warnings.simplefilter("ignore", rc.RCompatWarning)
        try:
            with using_settings(task.settings | {"threads": "1"}), rc.seeded(task.seed):
                chosen, predicted = _tune_and_predict(task)
        except rc.RCompatError as error:
            return outcome_of(task, FAILED, watch.seconds(), failure=str(error))
        except Exception as error:  # a fault of ours must not pass for one of R's errors
            return outcome_of(task, LOST, watch.seconds(), failure=repr(error))
        return outcome_of(task, DONE, watch.seconds(), chosen=chosen, predicted=predicted)


def _tune_and_predict(task: Task) -> tuple[int, Any]:
    fit_predict = partial(_fit_predict, LEARNERS[task.key.learner])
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
        """With logicals and a two-class response as 0 and 1."""
        columns = dict(self._data.problem.columns)
        for position, (name, column) in enumerate(columns.items()):
            if isinstance(column, Factor) and (position == 0 or column.levels.kind == "logical"):
                columns[name] = column.codes.astype(float)
        table = as_table(columns)
        return table.take(self._fitting), table.take(self._new)

    def inputs_for(self, learner: Learner) -> tuple[Any, Any, Any]:
        """The two leading arguments of its fit, and its new data."""
        if not learner.takes_formula:
            x, new = self.standardised
            return x, self.y, new
        if learner.needs_scaling:
            return "y ~ .", *self.standardised_tables
        if learner.needs_numbers:
            return self.formula, *self.numeric_tables
        return self.formula, self.train, self.test


def _fit_predict(entry: Entry, split: _Split, point: Point) -> Any:
    learner = entry.learner
    levels = split.y.levels.labels if isinstance(split.y, Factor) else ()
    x, y, new = split.inputs_for(learner)
    arguments = {**learner.arguments(response_kind(len(levels))), **entry.fixed, **point}
    model = learner.fit(x, y, **arguments)
    return learner.labels(model, new, levels) if levels else learner.numbers(model, new)
