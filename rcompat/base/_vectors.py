"""R's everyday functions on vectors and matrices, for the lines of a script around the fit."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ._arguments import flag, numeric_vector
from ._call import r_function
from ._columns import as_factor, factor_of, index_of
from ._errors import ArgumentError
from ._sums import column_means, column_spreads, column_sums, r_mean, r_var
from ._table import Matrix, numeric_matrix
from ._types import Floats


def factor(
    x: Any,
    levels: Sequence[Any] | None = None,
    labels: Sequence[Any] | None = None,
    *,
    ordered: bool | None = None,
) -> pd.Series:
    """R's ``factor``: a categorical Series whose levels are, by default, in R's order."""
    coded = as_factor(x, "x").drop_unused()
    is_ordered = coded.levels.ordered if ordered is None else flag(ordered, "ordered")
    if levels is not None:
        levels = list(levels)
        wanted = factor_of(np.arange(0), levels, is_ordered).levels
        if len(wanted) < len(levels):
            raise ArgumentError("'levels' holds a level twice")
        coded = coded.recode(wanted)
    categories = (
        list(coded.levels.values or coded.levels.labels) if labels is None else list(labels)
    )
    if len(categories) != len(coded.levels):
        raise ArgumentError(f"'labels' must have length {len(coded.levels)}, not {len(categories)}")
    return factor_of(coded.codes, categories, is_ordered).series(index_of(x))


@r_function("base::scale")
def scale(x: Any, center: Any = True, scale: Any = True) -> Floats | pd.DataFrame:
    """R's ``scale``. `scale_constants` gives what R attaches to the result."""
    matrix = numeric_matrix(x)
    centres, spreads = _constants(matrix.values, center, scale)
    with np.errstate(invalid="ignore", divide="ignore"):
        return matrix.labelled((matrix.values - centres) / spreads)


def scale_constants(x: Any, center: Any = True, scale: Any = True) -> tuple[Any, Any]:
    """The attributes ``scaled:center`` and ``scaled:scale`` of R's ``scale(x)``.

    New rows are put on the same scale by ``scale(new, *scale_constants(x))``.
    """
    matrix = numeric_matrix(x)
    centres, spreads = _constants(matrix.values, center, scale)
    return _by_column(centres, matrix), _by_column(spreads, matrix)


def _constants(values: Floats, center: Any, scale: Any) -> tuple[Floats, Floats]:
    width = values.shape[1]
    if isinstance(center, bool | np.bool_):
        centres = column_means(values, na_rm=True) if center else np.zeros(width)
    else:
        centres = numeric_vector(center, "center", length=width, finite=False)
    if isinstance(scale, bool | np.bool_):
        return centres, column_spreads(values - centres) if scale else np.ones(width)
    return centres, numeric_vector(scale, "scale", length=width, finite=False)


def mean(x: Any, *, na_rm: bool = False) -> float:
    """R's ``mean``, to the last bit."""
    return r_mean(_values(x, na_rm))


def var(x: Any, *, na_rm: bool = False) -> float:
    """R's ``var`` of a vector, to the last bit."""
    return r_var(_values(x, na_rm))


def sd(x: Any, na_rm: bool = False) -> float:
    """R's ``sd``, to the last bit."""
    return math.sqrt(var(x, na_rm=na_rm))


def colSums(x: Any, na_rm: bool = False) -> Floats | pd.Series:
    """R's ``colSums``, to the last bit."""
    matrix = numeric_matrix(x)
    values = matrix.values
    return _by_column(
        column_sums(np.where(np.isnan(values), 0, values) if na_rm else values), matrix
    )


def colMeans(x: Any, na_rm: bool = False) -> Floats | pd.Series:
    """R's ``colMeans``, to the last bit."""
    matrix = numeric_matrix(x)
    return _by_column(column_means(matrix.values, na_rm), matrix)


def _values(x: Any, na_rm: bool) -> Floats:
    values = numeric_vector(x, "x", finite=False)
    return values[~np.isnan(values)] if na_rm else values


def _by_column(values: Floats, matrix: Matrix) -> Floats | pd.Series:
    return values if matrix.names is None else pd.Series(values, index=list(matrix.names))
