"""R's everyday functions on vectors and matrices, for the lines of a script around the fit."""

# Without its stubs, pandas is Any to mypy, and would seem to match every call.
# mypy: disable-error-code="overload-cannot-match"

import math
from collections.abc import Mapping, Sequence
from typing import Any, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ._arguments import flag, numeric_vector, vector_by_name
from ._call import r_function
from ._columns import as_factor, factor_of, index_of
from ._errors import ArgumentError
from ._sums import column_means, column_spreads, column_sums, r_cov, r_mean, r_var
from ._table import Matrix, is_table, numeric_matrix
from ._types import Floats, Labelled


def factor(
    x: ArrayLike,
    levels: Sequence[Any] | None = None,
    labels: Sequence[Any] | None = None,
    *,
    ordered: bool | None = None,
) -> pd.Series:
    """R's ``factor``.

    Parameters
    ----------
    x
        A vector.
    levels
        The values that are levels, in order; by default those that occur, in R's order.
    labels
        A new name for each level.
    ordered
        Whether the levels are ordered; by default, whether those of ``x`` are.

    Returns
    -------
    Series
        Categorical, with the index of ``x``.
    """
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


@overload
def scale(x: pd.DataFrame, center: Labelled = True, scale: Labelled = True) -> pd.DataFrame: ...
@overload
def scale(x: ArrayLike, center: Labelled = True, scale: Labelled = True) -> Floats: ...
@r_function("base::scale")
def scale(x: Any, center: Labelled = True, scale: Labelled = True) -> Floats | pd.DataFrame:
    """R's ``scale``, to the last bit. `scale_constants` gives what R attaches to the result.

    Parameters
    ----------
    x
        A matrix, table or vector of numbers.
    center, scale
        True, False, or a number for each column. A dict or Series is matched by column name.

    Returns
    -------
    DataFrame or ndarray
        A table keeps its labels. A vector becomes a matrix of one column, as in R.
    """
    matrix = numeric_matrix(x)
    centres, spreads = constants_of(matrix, center, scale)
    with np.errstate(invalid="ignore", divide="ignore"):
        values = (matrix.values - centres) / spreads
    names = _column_labels(x, matrix)
    return values if names is None else pd.DataFrame(values, matrix.index, names)


def scale_constants(
    x: ArrayLike, center: Labelled = True, scale: Labelled = True
) -> tuple[Floats | pd.Series, Floats | pd.Series]:
    """The attributes ``scaled:center`` and ``scaled:scale`` of R's ``scale(x)``.

    New rows are put on the same scale by ``scale(new, *scale_constants(x))``.

    Parameters
    ----------
    x
        A matrix, table or vector of numbers.
    center, scale
        True, False, or a number for each column. A dict or Series is matched by column name.

    Returns
    -------
    tuple
        The centres and the divisors; Series if ``x`` is a table.
    """
    matrix = numeric_matrix(x)
    centres, spreads = constants_of(matrix, center, scale)
    return _by_column(centres, x, matrix), _by_column(spreads, x, matrix)


def constants_of(matrix: Matrix, center: Any, scale: Any) -> tuple[Floats, Floats]:
    values, width = matrix.values, matrix.values.shape[1]

    def given(constants: Any, name: str) -> Floats:
        if matrix.names is None or len(set(matrix.names)) < width:
            return numeric_vector(constants, name, length=width, finite=False)
        return vector_by_name(constants, matrix.names, name, finite=False)

    if isinstance(center, bool | np.bool_):
        centres = column_means(values, na_rm=True) if center else np.zeros(width)
    else:
        centres = given(center, "center")
    if isinstance(scale, bool | np.bool_):
        return centres, column_spreads(values - centres) if scale else np.ones(width)
    return centres, given(scale, "scale")


def mean(x: ArrayLike, *, na_rm: bool = False) -> float:
    """R's ``mean``, to the last bit.

    Parameters
    ----------
    x
        A vector or matrix of numbers or booleans. A DataFrame counts as its matrix.
    na_rm
        Whether to leave out missing values.

    Returns
    -------
    float
        The mean of all the values.
    """
    values = _values(x, na_rm)
    if len(values) and _is_whole(x):  # R makes no second pass over these
        return float(column_means(values[:, None])[0])
    return r_mean(values)


@overload
def var(x: pd.Series, y: ArrayLike | None = None, *, na_rm: bool = False) -> float: ...
@overload
def var(x: pd.DataFrame, y: ArrayLike | None = None, *, na_rm: bool = False) -> pd.DataFrame: ...
@overload
def var(x: ArrayLike, y: ArrayLike | None = None, *, na_rm: bool = False) -> float | Floats: ...
def var(x: Any, y: Any = None, *, na_rm: bool = False) -> float | Floats | pd.DataFrame:
    """R's ``var``, to the last bit.

    Parameters
    ----------
    x
        A vector, matrix or table of numbers.
    y
        Another with as many rows, for the covariances between the two.
    na_rm
        Whether to leave out the rows that have a missing value.

    Returns
    -------
    float, ndarray or DataFrame
        The variance of one vector or column, or the covariances of the columns.
    """
    sides = [x] if y is None else [x, y]
    if not any(map(_has_columns, sides)):
        sides = [numeric_vector(side, name, finite=False) for side, name in zip(sides, "xy")]
    matrices = [numeric_matrix(side, name) for side, name in zip(sides, "xy")]
    first, last = matrices[0], matrices[-1]
    if len(first.values) != len(last.values):
        raise ArgumentError("'x' and 'y' must have the same number of rows")
    values = np.hstack([matrix.values for matrix in matrices])
    covariances = r_cov(values[~np.isnan(values).any(axis=1)] if na_rm else values)
    covariances = covariances[: first.values.shape[1], values.shape[1] - last.values.shape[1] :]
    if covariances.shape == (1, 1):  # R's 1 x 1 matrix serves as a number
        return float(covariances[0, 0])
    rows, columns = _column_labels(x, first), _column_labels(sides[-1], last)
    if rows is None and columns is None:
        return covariances
    return pd.DataFrame(covariances, rows, columns)


def sd(x: ArrayLike, na_rm: bool = False) -> float:
    """R's ``sd``, to the last bit.

    Parameters
    ----------
    x
        A vector or matrix of numbers.
    na_rm
        Whether to leave out missing values.

    Returns
    -------
    float
        The standard deviation of all the values.
    """
    return math.sqrt(r_var(_values(x, na_rm)))


def colSums(x: ArrayLike, na_rm: bool = False) -> Floats | pd.Series:
    """R's ``colSums``, to the last bit.

    Parameters
    ----------
    x
        A matrix or table of numbers.
    na_rm
        Whether to leave out missing values.

    Returns
    -------
    Series or ndarray
        Each column's sum; a Series if ``x`` is a table.
    """
    matrix = numeric_matrix(x)
    values = np.where(np.isnan(matrix.values), 0, matrix.values) if na_rm else matrix.values
    return _by_column(column_sums(values), x, matrix)


def colMeans(x: ArrayLike, na_rm: bool = False) -> Floats | pd.Series:
    """R's ``colMeans``, to the last bit.

    Parameters
    ----------
    x
        A matrix or table of numbers.
    na_rm
        Whether to leave out missing values.

    Returns
    -------
    Series or ndarray
        Each column's mean; a Series if ``x`` is a table.
    """
    matrix = numeric_matrix(x)
    return _by_column(column_means(matrix.values, na_rm), x, matrix)


def _has_columns(x: Any) -> bool:
    """A dict of single numbers is a named vector."""
    if isinstance(x, Mapping):
        return not all(map(np.isscalar, x.values()))
    if isinstance(x, list | tuple):
        return len(x) > 0 and isinstance(x[0], list | tuple | np.ndarray) and np.ndim(x[0]) > 0
    return is_table(x) or np.ndim(x) == 2


def _is_whole(x: Any) -> bool:
    dtype = getattr(x, "dtype", None)
    return getattr(np.asarray(x).dtype if dtype is None else dtype, "kind", "") in ("b", "i", "u")


def _values(x: Any, na_rm: bool) -> Floats:
    """All the values, column after column."""
    if _has_columns(x):
        values = numeric_matrix(x).values.ravel("F")
    else:
        values = numeric_vector(x, "x", finite=False)
    return values[~np.isnan(values)] if na_rm else values


def _column_labels(x: Any, matrix: Matrix) -> pd.Index | None:
    """A frame's own labels, which need not be text, so that pandas aligns a result with it."""
    if isinstance(x, pd.DataFrame) and len(x.columns) == matrix.values.shape[1]:
        return x.columns
    return None if matrix.names is None else pd.Index(matrix.names)


def _by_column(values: Floats, x: Any, matrix: Matrix) -> Floats | pd.Series:
    names = _column_labels(x, matrix)
    return values if names is None else pd.Series(values, names)
