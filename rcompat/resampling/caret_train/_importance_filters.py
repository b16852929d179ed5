"""Importance without a model: how well each predictor alone explains the response."""

from __future__ import annotations

from itertools import combinations

import numpy as np
import pandas as pd

from ...base._columns import Factor, as_column, as_factor
from ...base._errors import DataError, RDefectWarning, warn
from ...base._sums import r_mean, r_sum
from ...base._types import Bools, Floats
from ...formula import make_names
from ...linear import loess_fitted

_SPAN = 0.75
#: With a smaller share of distinct values, a predictor gets a line instead of a curve.
_DISTINCT_FOR_CURVES = 20


def filter_importance(x: pd.DataFrame, y: pd.Series, curved: bool) -> tuple[pd.DataFrame, str]:
    """The table, and the name of its measure. A factor counts as its codes."""
    x, y = x[y.notna().to_numpy()], y.dropna()
    columns = [as_column(values, str(name)) for name, values in x.items()]
    numbers = [column.numeric() if isinstance(column, Factor) else column for column in columns]
    response = as_column(y, "y")
    if isinstance(response, Factor):
        classes = as_factor(response, "y")
        labels = make_names(classes.levels.labels)
        return pd.DataFrame(_areas(numbers, classes), list(x), labels), "ROC curve"
    measure = _explained_share if curved else _t_value
    table = pd.DataFrame({"Overall": [measure(column, response) for column in numbers]}, list(x))
    return table, "loess r-squared" if curved else "Linear model"


def _areas(columns: list[Floats], classes: Factor) -> Floats:
    pairs = list(combinations(range(len(classes.levels)), 2))
    if not pairs:
        raise DataError("the response has only one class")
    areas = np.empty((len(columns), len(pairs)))
    for place, pair in enumerate(pairs):
        rows = np.isin(classes.codes, pair)
        areas[:, place] = [_area(x[rows], classes.codes[rows] == pair[1]) for x in columns]
    if len(pairs) == 1:
        return areas.repeat(2, axis=1)
    if len(classes.levels) > 3:
        warn(
            "as in caret, with four or more classes a class's column is not the best of its own "
            "pairs; compare two classes at a time with roc()",
            RDefectWarning,
        )
    # The numbers of a pair's two classes serve as numbers of pairs, which is right for three.
    return np.column_stack([areas[:, pair].max(axis=1) for pair in pairs[: len(classes.levels)]])


def _area(x: Floats, is_second: Bools) -> float:
    """The area under the ROC curve, in the better direction. Missing values rank last."""
    ranks = pd.Series(x).rank(na_option="bottom").to_numpy()
    seconds = is_second.sum()
    area = (ranks[is_second].sum() - seconds * (seconds + 1) / 2) / (seconds * (len(x) - seconds))
    return max(area, 1 - area)


def _line(x: Floats, y: Floats) -> tuple[float, Floats, float]:
    """The slope, the residuals, and the sum of squares of ``x``."""
    x, y = x - r_mean(x), y - r_mean(y)
    spread = r_sum(x * x)
    slope = r_sum(x * y) / spread
    return slope, y - slope * x, spread


def _t_value(x: Floats, y: Floats) -> float:
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    if len(np.unique(x)) < 2 or len(x) < 3:
        raise DataError("a predictor that is constant has no t value")
    slope, residuals, spread = _line(x, y)
    with np.errstate(divide="ignore"):
        return abs(slope) / np.sqrt(r_sum(residuals**2) / (len(x) - 2) / spread)


def _explained_share(x: Floats, y: Floats) -> float:
    """As in caret, the rows where ``x`` is missing count in the total, and have no residual."""
    total, count, known = r_sum((y - r_mean(y)) ** 2), len(x), ~np.isnan(x)
    x, y = x[known], y[known]
    if (distinct := len(np.unique(x))) < 2 or total == 0:
        return np.nan
    residuals = _line(x, y)[1]
    if 100 * distinct / count >= _DISTINCT_FOR_CURVES:
        fitted = loess_fitted(x, y, _SPAN)
        residuals = residuals if np.isnan(fitted).any() else y - fitted
    return max(1 - r_sum(residuals**2) / total, 0.0)
