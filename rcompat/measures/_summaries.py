"""caret's summaries of predictions, for users and for `train`'s ``summaryFunction``."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..base._arguments import flag, match_option, numeric_vector
from ..base._call import r_function
from ..base._columns import Column, Factor, Levels, as_column, as_factor, is_na, is_text
from ..base._errors import ArgumentError, DataError
from ..base._labels import label
from ..base._sums import r_mean, r_sum, r_var
from ..base._table import Table, as_table
from ..base._types import Floats
from ._scores import class_summary, log_loss_summary, number_summary, two_class_summary
from .kernels._correlation import correlation


@r_function("caret::postResample")
def postResample(pred: ArrayLike, obs: ArrayLike) -> pd.Series:
    """caret's ``postResample``. Rows without a prediction are left out.

    Parameters
    ----------
    pred, obs
        The predicted and the observed classes or numbers, row for row.

    Returns
    -------
    Series
        Accuracy and Kappa, or RMSE, Rsquared and MAE.
    """
    observed, predicted = as_column(obs, "obs"), as_column(pred, "pred")
    _check_lengths(predicted, observed)
    if not isinstance(observed, Factor):
        return pd.Series(number_summary(_numbers(predicted, "pred"), observed))
    return pd.Series(class_summary(as_factor(pred, "pred"), _with_predicted(observed, predicted)))


@r_function("caret::defaultSummary")
def defaultSummary(
    data: pd.DataFrame, lev: Sequence[str] | None = None, model: str | None = None
) -> pd.Series:
    """caret's ``defaultSummary``: `postResample` of a table.

    Parameters
    ----------
    data
        The columns ``pred`` and ``obs``.
    lev
        The classes, if ``obs`` is text.
    model
        Has no effect, as in R.

    Returns
    -------
    Series
        Accuracy and Kappa, or RMSE, Rsquared and MAE.
    """
    table = as_table(data)
    observed: Any = table.column("obs")
    if is_text(observed) and lev is not None:
        observed = observed.recode(_levels(lev))
    return postResample(table.given("pred"), observed)


@r_function("caret::twoClassSummary")
def twoClassSummary(
    data: pd.DataFrame, lev: Sequence[str] | None = None, model: str | None = None
) -> pd.Series:
    """caret's ``twoClassSummary``. The first class is the event.

    Parameters
    ----------
    data
        The columns ``pred`` and ``obs``, and the first class's probabilities under its name.
    lev
        The two classes.
    model
        Has no effect, as in R.

    Returns
    -------
    Series
        ROC, the area under the curve; Sens and Spec.
    """
    table, levels = as_table(data), _levels(lev)
    if len(levels) != 2:
        raise ArgumentError(
            f"Your outcome has {len(levels)} levels. "
            "The twoClassSummary() function isn't appropriate."
        )
    predicted, observed = (_classes(table, name, levels) for name in ("pred", "obs"))
    first = _numbers(table.column(levels.labels[0]), levels.labels[0])
    return pd.Series(two_class_summary(predicted, observed, first))


@r_function("caret::mnLogLoss")
def mnLogLoss(
    data: pd.DataFrame, lev: Sequence[str] | None = None, model: str | None = None
) -> pd.Series:
    """caret's ``mnLogLoss``: the mean negative log-probability of the observed classes.

    Parameters
    ----------
    data
        The column ``obs``, and each class's probabilities under its name. Only complete rows count.
    lev
        The classes.
    model
        Has no effect, as in R.

    Returns
    -------
    Series
        logLoss.
    """
    table, levels = as_table(data), _levels(lev)
    observed = _classes(table, "obs", levels)
    columns = np.column_stack([_numbers(table.column(name), name) for name in levels.labels])
    complete = ~np.any([table.missing(at) for at in range(len(table.names))], axis=0)
    return pd.Series(log_loss_summary(observed[complete], columns[complete]))


@r_function("caret::RMSE")
def RMSE(pred: ArrayLike, obs: ArrayLike, na_rm: bool = False) -> float:
    """caret's ``RMSE``.

    Parameters
    ----------
    pred, obs
        The predicted and the observed numbers, row for row.
    na_rm
        Whether to leave out incomplete rows.

    Returns
    -------
    float
        The root of the mean squared error.
    """
    return math.sqrt(r_mean(np.square(np.subtract(*_pairs(pred, obs, na_rm)))))


@r_function("caret::MAE")
def MAE(pred: ArrayLike, obs: ArrayLike, na_rm: bool = False) -> float:
    """caret's ``MAE``.

    Parameters
    ----------
    pred, obs
        The predicted and the observed numbers, row for row.
    na_rm
        Whether to leave out incomplete rows.

    Returns
    -------
    float
        The mean absolute error.
    """
    return r_mean(np.abs(np.subtract(*_pairs(pred, obs, na_rm))))


@r_function("caret::R2")
def R2(pred: ArrayLike, obs: ArrayLike, formula: str = "corr", na_rm: bool = False) -> float:
    """caret's ``R2``.

    Parameters
    ----------
    pred, obs
        The predicted and the observed numbers, row for row.
    formula
        "corr" for the squared correlation, "traditional" for the share of variance explained.
    na_rm
        Whether to leave out incomplete rows.

    Returns
    -------
    float
    """
    by_correlation = match_option(formula, ("corr", "traditional"), "formula") == "corr"
    predicted, observed = _pairs(pred, obs, na_rm)
    if np.isnan(predicted).any() or np.isnan(observed).any():
        return math.nan
    if by_correlation:
        return float(np.square(correlation(predicted, observed)))
    # R counts the predictions and takes the variance over all that each side has.
    predictions, observations = (side[~np.isnan(side)] for side in _pairs(pred, obs, False))
    spread = np.float64((len(predictions) - 1) * r_var(observations))
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(1 - r_sum(np.square(observed - predicted)) / spread)


def _pairs(pred: ArrayLike, obs: ArrayLike, na_rm: bool) -> tuple[Floats, Floats]:
    observed = _numbers(as_column(obs, "obs"), "obs")
    predicted = numeric_vector(pred, "pred", finite=False)
    if len(predicted) == 1:  # a constant prediction, as a baseline
        predicted = np.repeat(predicted, len(observed))
    _check_lengths(predicted, observed)
    kept = ~(np.isnan(predicted) | np.isnan(observed)) if flag(na_rm, "na_rm") else slice(None)
    return predicted[kept], observed[kept]


def _check_lengths(predicted: Column, observed: Column) -> None:
    if len(predicted) != len(observed):
        raise DataError(f"'pred' has {len(predicted)} values, but 'obs' has {len(observed)}")


def _numbers(column: Column, name: str) -> Floats:
    if isinstance(column, Factor) and column.levels.kind != "logical":
        raise DataError(f"'{name}' must be numeric, but is a factor or text")
    return column.numeric() if isinstance(column, Factor) else column


def _with_predicted(observed: Factor, predicted: Column) -> Factor:
    """Text declares no levels, so a class that is only predicted must still count as a miss."""
    if observed.levels.kind == "factor" and not is_text(observed):
        return observed
    guessed = as_factor(predicted[~is_na(predicted)], "pred").levels.labels
    return observed.recode(Levels(tuple(dict.fromkeys((*observed.levels.labels, *guessed)))))


def _levels(lev: Any) -> Levels:
    if lev is None or isinstance(lev, str) or not np.iterable(lev):
        raise ArgumentError("'lev' must list the classes")
    return Levels(tuple(map(label, lev)))


def _classes(table: Table, name: str, levels: Levels) -> Factor:
    classes = as_factor(table.given(name), name)
    if not is_text(table.column(name)) and classes.levels.labels != levels.labels:
        raise DataError(
            f"the levels of '{name}' are {list(classes.levels.labels)}, "
            f"but 'lev' is {list(levels.labels)}"
        )
    return classes.recode(levels, name)
