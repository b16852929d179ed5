"""Choosing ``mtry`` by the out-of-bag error, and the number of variables by cross-validation."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base import _maths
from ...base._arguments import flag, number, whole_number
from ...base._call import r_function
from ...base._columns import Column, Factor, as_column
from ...base._errors import DataError, FitError, RDefectWarning, warn
from ...base._labels import label
from ...base._sample import sample_positions
from ...base._storage import result
from ...base._sums import r_mean
from ...base._table import Table
from ...base._types import Ints
from ...base.text import as_nan, cat, r_round
from ._fit import checked_response, randomForest
from ._inspect import importance
from ._model import RandomForest
from ._plot import plot_tuning
from ._predictors import table_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RESPONSE_BINS = 5


@r_function("randomForest::tuneRF")
def tuneRF(
    x: Any,
    y: Any,
    mtryStart: int | None = None,
    ntreeTry: int = 50,
    stepFactor: float = 2,
    improve: float = 0.05,
    trace: bool = True,
    plot: bool = True,
    doBest: bool = False,
    *,
    ax: Axes | None = None,
    **arguments: Any,
) -> pd.DataFrame | RandomForest:
    """R's ``randomForest::tuneRF``: the out-of-bag error at each ``mtry``, or the best forest.

    Parameters
    ----------
    x, y
        Predictors and response.
    mtryStart, stepFactor
        The search steps down from the start by this factor, and then up.
    ntreeTry
        The trees in each trial.
    improve
        The share by which the error must fall for the search to go on.
    trace, plot, ax
        Whether to print the trials, whether to draw them, and where.
    doBest
        Give a forest with the best ``mtry``.
    **arguments
        Passed to `randomForest`.

    Returns
    -------
    DataFrame or RandomForest
    """
    table, response = table_of(x, "x"), as_column(y, "y")
    step, plot, refit = (
        number(stepFactor, "stepFactor", minimum=1),
        flag(plot, "plot"),
        flag(doBest, "doBest"),
    )
    search = _MtrySearch(
        grow=partial(randomForest, table, response, ntree=ntreeTry, keep_forest=False, **arguments),
        in_percent=isinstance(response, Factor) and response.levels.kind != "logical",
        least_gain=number(improve, "improve", minimum=0),
        traces=flag(trace, "trace"),
    )
    count = len(table.names)
    usual = math.isqrt(count) if search.in_percent else count // 3
    start = whole_number(usual if mtryStart is None else mtryStart, "mtryStart")
    search.begin(start)
    search.follow("left", _ladder(start, lambda mtry: max(1, math.ceil(mtry / step))))
    search.follow("right", _ladder(start, lambda mtry: min(count, math.floor(mtry * step))))

    tried = pd.DataFrame(sorted(search.errors.items()), sorted(search.errors), ["mtry", "OOBError"])
    if plot:
        plot_tuning(tried, ax)
    return randomForest(x, y, mtry=int(tried["OOBError"].idxmin()), **arguments) if refit else tried


def _ladder(start: int, rung_after: Callable[[int], int]) -> Iterator[int]:
    """The values after ``start``, until they stop changing."""
    while (rung := rung_after(start)) != start:
        yield (start := rung)


@dataclass
class _MtrySearch:
    """The errors so far. ``to_beat`` is that of the last forest that was a clear gain."""

    grow: Callable[..., RandomForest]
    in_percent: bool
    least_gain: float
    traces: bool
    errors: dict[int, float] = field(default_factory=dict)
    to_beat: float = math.nan

    def begin(self, mtry: int) -> None:
        self.to_beat = self._measure(mtry)
        self._trace(mtry, " ")

    def follow(self, side: str, candidates: Iterator[int]) -> None:
        """Try them in turn, up to the first that gains too little."""
        if self.traces:
            print(f"Searching {side} ...")
        for mtry in candidates:
            error = self._measure(mtry)
            self._trace(mtry, "\t")
            gain = self._gain_of(error)
            if gain < self.least_gain:
                return
            if gain > self.least_gain:
                self.to_beat = error

    def _measure(self, mtry: int) -> float:
        history = self.grow(mtry=mtry)._errors
        assert history is not None
        self.errors[mtry] = float(np.ravel(history[-1])[0])
        if math.isnan(self.errors[mtry]):
            raise FitError("no row was ever out of bag, so there is no error to compare")
        return self.errors[mtry]

    def _gain_of(self, error: float) -> float:
        with np.errstate(invalid="ignore", divide="ignore"):
            gain = float(1 - np.divide(error, self.to_beat))
        print(cat(as_nan(gain), self.least_gain, "\n"), end="")  # R prints this without `trace` too
        if math.isnan(gain):
            raise FitError("the out-of-bag error is 0 already, so there is nothing to improve")
        return gain

    def _trace(self, mtry: int, gap: str) -> None:
        if self.traces:
            error = self.errors[mtry]
            shown = f"{label(100 * r_round(error, 4))}%" if self.in_percent else cat(error)
            print(f"mtry = {mtry} {gap}OOB error = {shown} ")


@result
class ForestValidation:
    """What `rfcv` returns: for each number of variables, the error and the predictions."""

    n_var: Ints
    error_cv: pd.Series
    predicted: dict[int, pd.Series]

    def __repr__(self) -> str:
        return f"$error.cv\n{self.error_cv}"


@r_function("randomForest::rfcv")
def rfcv(
    trainx: Any,
    trainy: Any,
    cv_fold: int = 5,
    scale: str = "log",
    step: float = 0.5,
    mtry: Callable[[int], float] | None = None,
    recursive: bool = False,
    **arguments: Any,
) -> ForestValidation:
    """R's ``randomForest::rfcv``: cross-validated errors with ever fewer of the best variables.

    Parameters
    ----------
    trainx, trainy
        Predictors and response.
    cv_fold
        The number of folds.
    scale, step
        The number of variables is multiplied by ``step`` if ``scale`` is "log", and else changed by
        it.
    mtry
        A function of that number; by default its square root.
    recursive
        Rank the variables anew at each step.
    **arguments
        Passed to `randomForest`.

    Returns
    -------
    ForestValidation
    """
    table = table_of(trainx, "trainx")
    response = checked_response(as_column(trainy, "trainy"), len(table))
    sizes, recursive = _variable_counts(len(table.names), scale, step), flag(recursive, "recursive")
    folds = _folds(response, whole_number(cv_fold, "cv_fold", minimum=2, maximum=len(table)))
    truth: Any = response.codes if isinstance(response, Factor) else response
    predicted = np.empty((len(sizes), len(table)), truth.dtype)
    for fold in np.unique(folds):
        fitted, held_out = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        ranking = np.arange(len(table.names))
        for position, size in enumerate(sizes):
            names, ranks_anew = [table.names[j] for j in ranking[:size]], recursive or position == 0
            fit = randomForest(
                _part(table, names, fitted),
                response[fitted],
                _part(table, names, held_out),
                response[held_out],
                mtry=(mtry or math.isqrt)(size),
                importance=ranks_anew,
                **arguments,
            )
            assert fit.test is not None
            predicted[position, held_out] = fit.test._predicted
            if ranks_anew:
                ranking = np.argsort(-importance(fit, type=1).to_numpy()[:, 0], kind="stable")
    if recursive and len(sizes) > 2:
        warn(
            "as in R, 'recursive' mistakes positions among the remaining variables for those among "
            "all, so the later models get the wrong variables; leave it False",
            RDefectWarning,
        )

    if isinstance(response, Factor):
        errors = [float(np.mean(row != truth)) for row in predicted]
        series = [response.levels.series(row, table.index) for row in predicted]
    else:
        errors = [r_mean((truth - row) ** 2) for row in predicted]
        series = [pd.Series(row, table.index) for row in predicted]
    return ForestValidation(np.array(sizes), pd.Series(errors, sizes), dict(zip(sizes, series)))


def _variable_counts(variables: int, scale: str, step: float) -> list[int]:
    if scale != "log":
        return list(range(variables, 0, whole_number(step, "step", minimum=-variables, maximum=-1)))
    step = number(step, "step", above=0, maximum=0.9999)
    steps = _maths.log2(variables) if step == 0.5 else _maths.log(variables) / _maths.log(1 / step)
    steps = _maths.log10(variables) if 1 / step == 10 else steps  # R's log treats both bases apart
    if steps < 1:
        raise DataError(f"a 'step' of {step} needs more than {variables} variables")
    counts = [round(variables * _maths.pow(step, power)) for power in range(math.floor(steps))]
    return list(dict.fromkeys([*counts, 1]))


def _folds(response: Column, folds: int) -> Ints:
    """Each row's fold, drawn within its class, or within every fifth of the sorted responses."""
    groups: Ints
    if isinstance(response, Factor):
        groups = response.codes
    else:
        groups = response.argsort(kind="stable").argsort() % _RESPONSE_BINS
    assigned = np.empty(len(groups), np.int64)
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        assigned[members] = sample_positions(len(members)) % folds
    return assigned


def _part(table: Table, names: list[str], rows: Ints) -> Table:
    return Table(
        names, table.index.take(rows), lambda position: table.column(names[position])[rows]
    )
