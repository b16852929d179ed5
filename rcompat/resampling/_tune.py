"""Grid search with resampling, as in the package e1071 (Meyer and others)."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..base._ahead import ahead_of_turn
from ..base._arguments import check_size, formula_method
from ..base._call import r_function
from ..base._columns import Column, Factor, as_column, as_factor
from ..base._errors import ArgumentError, DataError, FitError
from ..base._generics import predict
from ..base._named import axis_labels
from ..base._sample import sample_positions
from ..base._types import Ints
from ..base.text import as_nan
from ..declarations import function_of
from ..formula import Block, build_frame
from ._common import (
    control,
    function,
    may_run_ahead,
    other_rows,
    prediction_column,
    take,
    with_rows,
)
from ._tune_control import TuneControl, draw_training_sets, sampling_text, tune_control
from ._tuning import Tuning

_BYTES_PER_GRID_POINT = 512
_NOTHING_TO_SCORE = as_nan(np.nan)  # 0 / 0, which R prints as NaN


@r_function("e1071::tune")
def tune(
    METHOD: Callable[..., Any] | str,
    train_x: Any,
    train_y: Any = None,
    data: Any = None,
    validation_x: Any = None,
    validation_y: Any = None,
    ranges: Mapping[str, Any] | None = None,
    predict_func: Callable[[Any, Any], Any] = predict,
    tunecontrol: TuneControl | Mapping[str, Any] | None = None,
    **arguments: Any,
) -> Tuning:
    """R's ``e1071::tune``: the error of a learner at each combination of ``ranges``.

    Parameters
    ----------
    METHOD
        A learner or its name. It is called as ``METHOD(formula, data=data, subset=rows, ...)`` if
        ``train_x`` is a formula, else as ``METHOD(x, y, ...)``.
    train_x, train_y, data
        A formula and its data, or the predictors and the response.
    validation_x, validation_y
        The rows to score on, in place of those held out. Cross-validation ignores them.
    ranges
        The values to try, by argument. A dict or a Series by class is one value.
    predict_func
        Takes a model and new data. It gives classes, scored by their error rate, or numbers, scored
        by their mean squared error.
    tunecontrol
        A `tune_control`, or a dict of its arguments.
    **arguments
        For every fit.

    Returns
    -------
    Tuning
    """
    learner, name = _learner(METHOD)
    predict_func = function(predict_func, "predict_func")
    settings = control(tunecontrol, TuneControl, tune_control, "tunecontrol")
    task = _task(train_x, train_y, data)
    validation = None
    if settings.sampling != "cross" and (validation_x is not None or validation_y is not None):
        validation = task.validation(validation_x, validation_y)
        settings = replace(settings, fix=1.0)
    grid = _grid(ranges, arguments, task)

    training_sets = draw_training_sets(settings, task.n)
    tried: Ints = np.arange(len(grid))
    if not isinstance(settings.random, bool):
        tried = sample_positions(len(grid), min(settings.random, len(grid)))

    fits = [
        (rows, grid[i] | arguments)
        for i in tried
        for rows in training_sets
        for _ in range(settings.nrepeat)
    ]
    is_ours = all(may_run_ahead(learner, grid[i] | arguments) for i in tried)
    models = (ahead_of_turn if is_ours else map)(lambda fit: task.fit(learner, *fit), fits)

    def next_error(rows: Ints) -> float:
        new, truth = validation or task.held_out(rows)
        errors = [
            (settings.error_fun or _error)(truth, predict_func(next(models), new))
            for _ in range(settings.nrepeat)
        ]
        return settings.repeat_aggregate(np.array(errors, dtype=np.float64).ravel())

    errors = [np.array([next_error(rows) for rows in training_sets]) for _ in tried]
    points = [grid[i] if ranges else {"dummyparameter": 0.0} for i in tried]
    table = pd.DataFrame(points, index=tried + 1)
    scores = pd.DataFrame(
        {
            "error": [float(settings.sampling_aggregate(each)) for each in errors],
            "dispersion": [float(settings.sampling_dispersion(each)) for each in errors],
        },
        index=table.index,
    )
    scores["dispersion"] = scores.dispersion.fillna(np.nan)  # R's sd of NaN is NA
    if scores.error.isna().all():
        raise FitError("the error is NA for every combination of parameters")
    best = int(np.nanargmin(scores.error))
    return Tuning(
        best_parameters=table.iloc[[best]],
        best_performance=float(scores.error.iloc[best]),
        method=name,
        nparcomb=len(table),
        train_ind=[rows + 1 for rows in training_sets],
        sampling=sampling_text(settings, task.n),
        performances=pd.concat([table, scores], axis=1) if settings.performances else None,
        best_model=(
            task.fit(learner, None, grid[tried[best]] | arguments) if settings.best_model else None
        ),
    )


@dataclass(frozen=True)
class _Task:
    """The training data: a formula and its data frame ``x``, or ``x`` and ``y``."""

    formula: str | None
    x: Any
    y: Any = None

    @property
    def n(self) -> int:
        return self.x.shape[0]

    def fit(self, learner: Callable[..., Any], rows: Ints | None, arguments: dict[str, Any]) -> Any:
        if self.formula is not None:
            subset = {} if rows is None else {"subset": rows + 1}
            return learner(self.formula, data=self.x, **subset, **arguments)
        if rows is None:
            return learner(self.x, self.y, **arguments)
        return learner(take(self.x, rows), take(self.y, rows), **arguments)

    def classes(self) -> tuple[str, ...]:
        response = self.y if self.formula is None else response_of(self.formula, self.x)
        return as_factor(response, "the response").levels.labels

    def held_out(self, training_rows: Ints) -> tuple[Any, Any]:
        """The rows that are not trained on, and their true values."""
        rows = other_rows(training_rows, self.n)
        return self.validation(take(self.x, rows), None if self.y is None else take(self.y, rows))

    def validation(self, x: Any, y: Any) -> tuple[Any, Any]:
        if x is None or (y is None and self.formula is None):
            raise ArgumentError("'validation_x' and 'validation_y' must be given together")
        return x, response_of(str(self.formula), x) if y is None else y


def response_of(formula: str, data: Any) -> Any:
    """The response in the complete rows. Without one, every row is taken to be normal."""
    frame = build_frame(formula, data, needs_response=False)
    if isinstance(frame.response, Block):
        raise DataError("the response must be one column of classes or numbers")
    if isinstance(frame.response, Factor):
        return frame.response.series(frame.rows.index)
    values = np.full(len(frame), True) if frame.response is None else frame.response
    return pd.Series(values, frame.rows.index)


def _task(train_x: Any, train_y: Any, data: Any) -> _Task:
    if by_formula := formula_method(train_x, train_y, None, data):
        if by_formula[1] is None:
            raise ArgumentError("a formula needs 'data'")
        task = _Task(by_formula[0], with_rows(by_formula[1], "data"))
    elif train_y is None:
        raise ArgumentError("'train_y' is required unless 'train_x' is a formula")
    else:
        task = _Task(None, with_rows(train_x, "train_x"), with_rows(train_y, "train_y"))
        if task.x.ndim == 1:
            task = replace(task, x=pd.DataFrame(task.x))
        if (length := len(as_column(task.y, "train_y"))) != task.n:
            raise DataError(f"'train_x' has {task.n} rows, but 'train_y' has {length} values")
    if task.n == 0:
        raise DataError("the training data has no rows")
    return task


def _learner(method: Any) -> tuple[Callable[..., Any], str]:
    """The function, and its name as R would print it."""
    if declared := function_of(method):
        return declared.function, declared.r_name
    return function(method, "METHOD"), getattr(method, "__name__", type(method).__name__)


def _is_one_value(values: Any, task: _Task) -> bool:
    """A Series that is labelled by class, and not merely numbered, stands for a dict."""
    if isinstance(values, pd.Series):
        if values.index.name is None and pd.api.types.is_integer_dtype(values.index):
            return False
        classes = task.classes()
        labels = axis_labels(values.index, classes)
        return bool(labels and set(labels) <= set(classes))
    return isinstance(values, str | Mapping) or not np.iterable(values)


def _grid(ranges: Any, fixed: Mapping[str, Any], task: _Task) -> list[dict[str, Any]]:
    """R's ``expand.grid``: the first parameter varies fastest."""
    if not isinstance(ranges, Mapping | None):
        raise ArgumentError("'ranges' must be a dict from argument names to values")
    axes = {}
    for name, values in (ranges or {}).items():
        axes[name] = [values] if _is_one_value(values, task) else values
        if len(axes[name]) == 0:
            raise ArgumentError(f"'ranges' has no values for '{name}'")
        if name in fixed:
            raise ArgumentError(f"'{name}' is given both in 'ranges' and as an argument")
    check_size("the grid", *map(len, axes.values()), item_bytes=_BYTES_PER_GRID_POINT)
    return [dict(zip(axes, point[::-1])) for point in itertools.product(*reversed(axes.values()))]


def _error(truth: Any, predicted: Any) -> float:
    """The error rate among the labels that are not NA, or the mean squared error."""
    known: Column = as_column(truth, "the response")
    guessed = prediction_column(predicted, len(known), "predict_func")
    if isinstance(known, Factor) and isinstance(guessed, Factor):
        counted = (known.codes >= 0) & (guessed.codes >= 0)
        right = known.codes == guessed.recode(known.levels).codes
        return 1 - right[counted].mean() if counted.any() else _NOTHING_TO_SCORE
    if isinstance(known, Factor) or isinstance(guessed, Factor):
        raise DataError(
            "the response and the prediction must both be classes or both be numbers; "
            "pass a 'predict_func' that gives the right type, or an 'error_fun'"
        )
    return float(np.mean((guessed - known) ** 2)) if len(known) else _NOTHING_TO_SCORE
