"""Rules that choose a row of the results, which are sorted from the simplest model up."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import flag, number, whole_number
from ...base._call import r_function
from ...base._errors import ArgumentError, FitError
from ...base._types import Bools, Floats


@r_function("caret::best")
def best(x: pd.DataFrame, metric: str, maximize: bool) -> int:
    """caret's ``best``: the first row with the best value.

    Parameters
    ----------
    x
        The results, from the simplest model up.
    metric, maximize
        The column to go by, and whether more is better.

    Returns
    -------
    int
        The row's position, from 1.
    """
    values = _column(x, metric)
    if np.isnan(values).all():
        raise FitError(f"every value of {metric} is missing")
    return int(np.nanargmax(values) if flag(maximize, "maximize") else np.nanargmin(values)) + 1


@r_function("caret::oneSE")
def oneSE(x: pd.DataFrame, metric: str, num: int, maximize: bool) -> int:
    """caret's ``oneSE``: the simplest model within a standard error of the best (Breiman et al.).

    Parameters
    ----------
    x, metric, maximize
        As for `best`. ``x`` also needs the metric's standard deviation.
    num
        The number of resamples.

    Returns
    -------
    int
        The row's position, from 1.
    """
    values, leader = _column(x, metric), best(x, metric, maximize) - 1
    error = _column(x, f"{metric}SD")[leader] / np.sqrt(whole_number(num, "num", minimum=1))
    limit = values[leader] - error if maximize else values[leader] + error
    return _first(values >= limit if maximize else values <= limit, values, metric)


@r_function("caret::tolerance")
def tolerance(x: pd.DataFrame, metric: str, tol: float = 1.5, maximize: bool | None = None) -> int:
    """caret's ``tolerance``: the simplest model that loses less than ``tol`` percent.

    Parameters
    ----------
    x, metric, maximize
        As for `best`.
    tol
        The loss that is accepted, as a percentage of the best value.

    Returns
    -------
    int
        The row's position, from 1.
    """
    values, maximize = _column(x, metric), flag(maximize, "maximize")
    leading = values[best(x, metric, maximize) - 1]
    with np.errstate(divide="ignore", invalid="ignore"):
        losses = (values - leading) / leading * (-100 if maximize else 100)
    return _first(losses < number(tol, "tol"), losses, metric)


def _column(x: pd.DataFrame, name: str) -> Floats:
    if name not in x:
        raise ArgumentError(f"the results have no column '{name}'")
    return np.asarray(x[name], dtype=np.float64)


def _first(accepted: Bools, values: Floats, metric: str) -> int:
    if np.isnan(values).any() or not accepted.any():
        raise FitError(
            f"final tuning parameters could not be determined: this rule needs {metric}, and its "
            "spread, for every grid point"
        )
    return int(accepted.argmax()) + 1


def chosen_row(rule: Any, results: pd.DataFrame, metric: str, maximize: bool, count: int) -> int:
    """The position, from 0, that a ``selectionFunction`` picks among ``count`` resamples."""
    if rule in ("oneSE", oneSE):
        return oneSE(results, metric, max(count, 1), maximize) - 1
    if rule in ("tolerance", tolerance):
        return tolerance(results, metric, maximize=maximize) - 1
    row = (best if rule == "best" else rule)(results.copy(), metric, maximize)
    name = "the row, from 1, that selectionFunction returns"
    return whole_number(row, name, minimum=1, maximum=len(results)) - 1
