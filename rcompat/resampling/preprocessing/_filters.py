"""Columns to drop: caret's ``nearZeroVar`` and ``findCorrelation``."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base._arguments import flag, number
from ...base._call import r_function
from ...base._columns import Factor, as_column
from ...base._errors import ArgumentError, DataError
from ...base._labels import label
from ...base._sums import column_means, r_mean
from ...base._table import Table, as_table, is_table, numeric_matrix
from ...base._types import Bools, Floats, Ints
from ...base.text import cat, format_numbers, r_round

#: From this many columns on, `findCorrelation` takes the quick way by default.
_MANY_COLUMNS = 100


@r_function("caret::nearZeroVar")
def nearZeroVar(
    x: ArrayLike,
    freqCut: float = 95 / 5,
    uniqueCut: float = 10,
    saveMetrics: bool = False,
    names: bool = False,
    foreach: bool = False,
    allowParallel: bool = True,
) -> Ints | list[str] | pd.DataFrame:
    """caret's ``nearZeroVar``: the columns that are constant, or nearly so.

    Parameters
    ----------
    x
        A table, matrix or vector.
    freqCut
        A column is flagged if its commonest value is more than this many times as common as the
        next ...
    uniqueCut
        ... and its distinct values are at most this percentage of the rows.
    saveMetrics
        Whether to give these figures for every column.
    names
        Whether to give names instead of positions.
    foreach, allowParallel
        With ``foreach``, each column is read apart from the others, as in R. Nothing runs in
        parallel.

    Returns
    -------
    ndarray, list or DataFrame
        Positions from 1; or names; or freqRatio, percentUnique, zeroVar and nzv by column.
    """
    cuts = number(freqCut, "freqCut", finite=False), number(uniqueCut, "uniqueCut", finite=False)
    by_name, as_metrics = flag(names, "names"), flag(saveMetrics, "saveMetrics")
    table = as_table(x if is_table(x) else np.asarray(x) if np.ndim(x) == 2 else {"x": x}, "x")
    if not len(table) or not table.names:
        raise DataError("'x' is empty")
    metrics = variety(_comparable(table, flag(foreach, "foreach")), *cuts)
    if as_metrics:
        return pd.DataFrame(metrics, list(table.names) if is_table(x) else None)
    return _chosen(np.flatnonzero(metrics["nzv"]), table.names if is_table(x) else None, by_name)


def _chosen(positions: Ints, labels: Sequence[str] | None, by_name: bool) -> Ints | list[str]:
    if not by_name:
        return positions + 1
    if labels is None:
        raise ArgumentError("'x' must have column names when 'names' is True")
    return [labels[position] for position in positions]


def _comparable(table: Table, apart: bool) -> list[Floats]:
    """Each column as numbers. Beside text, R tells numbers apart only as it prints them."""
    columns, has_text = [], False
    for position, name in enumerate(table.names):
        try:
            column = as_column(table.given(position), name)
        except DataError:  # dates, for example
            codes = pd.factorize(np.asarray(table.given(position)))[0]
            columns.append((np.where(codes < 0, np.nan, codes), True))
            has_text = True
            continue
        has_text |= isinstance(column, Factor) and column.levels.kind != "logical"
        is_exact = isinstance(column, Factor) or table.is_integer(name)
        columns.append((column.numeric() if isinstance(column, Factor) else column, is_exact))
    return [it if exact or apart or not has_text else _as_printed(it) for it, exact in columns]


def _as_printed(values: Floats) -> Floats:
    known = ~np.isnan(values)
    distinct, places = np.unique(values[known], return_inverse=True)
    codes = np.full(len(values), np.nan)
    codes[known] = pd.factorize(np.array(format_numbers(distinct), dtype=object))[0][places]
    return codes


def variety(columns: Sequence[Floats], most_ratio: float, most_percent: float) -> dict[str, Any]:
    """The metrics of `nearZeroVar`."""
    ratios, distinct = np.zeros(len(columns)), np.zeros(len(columns))
    for at, column in enumerate(columns):
        values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        commonest = np.sort(np.bincount(_label_ranks(values), counts))[-2:]
        ratios[at] = commonest[1] / commonest[0] if len(commonest) == 2 else 0
        distinct[at] = len(values)
    percent = 100 * distinct / np.array([len(column) for column in columns])
    return {
        "freqRatio": ratios,
        "percentUnique": percent,
        "zeroVar": distinct <= 1,
        "nzv": ((ratios > most_ratio) & (percent <= most_percent)) | (distinct <= 1),
    }


def _label_ranks(ascending: Floats) -> Ints:
    """The codes of R's ``factor``, in which values that agree to 15 digits are one."""
    is_new = np.ones(len(ascending), np.int64)
    with np.errstate(invalid="ignore", over="ignore"):
        close = np.diff(ascending) <= 1e-13 * np.abs(ascending[1:])
    for at in np.flatnonzero(close):
        is_new[at + 1] = label(ascending[at]) != label(ascending[at + 1])
    return np.cumsum(is_new) - 1


@r_function("caret::findCorrelation")
def findCorrelation(
    x: ArrayLike,
    cutoff: float = 0.9,
    verbose: bool = False,
    names: bool = False,
    exact: bool | None = None,
) -> Ints | list[str]:
    """caret's ``findCorrelation``: the columns to drop so that no pair is highly correlated.

    Parameters
    ----------
    x
        A correlation matrix, such as ``data.corr()``.
    cutoff
        The largest absolute correlation that may stay.
    verbose
        Whether to print each decision.
    names
        Whether to give names instead of positions.
    exact
        Whether mean correlations are updated after each removal; by default, below 100 columns.

    Returns
    -------
    ndarray or list
        Positions from 1, or names.
    """
    matrix, limit = numeric_matrix(x), number(cutoff, "cutoff")
    values = matrix.values
    if values.shape[0] != values.shape[1]:
        raise DataError(f"'x' must be a correlation matrix, but has shape {values.shape}")
    is_exact = None if exact is None else flag(exact, "exact")
    found = correlated(values, limit, flag(verbose, "verbose"), is_exact)
    return _chosen(found, matrix.names, flag(names, "names"))


def correlated(values: Floats, cutoff: float, verbose: bool, exact: bool | None) -> Ints:
    """Positions from 0, in caret's order."""
    if not (len(values) < _MANY_COLUMNS if exact is None else exact):
        return _by_first_means(values, cutoff, verbose)
    if not np.allclose(values, values.T, rtol=1.5e-8, atol=1.5e-8, equal_nan=True):
        raise DataError("correlation matrix is not symmetric")
    if len(values) < 2:
        raise DataError("correlations need at least two variables")
    return _by_updated_means(np.abs(values), cutoff, verbose)


def _missing_correlations() -> DataError:
    return DataError(
        "The correlation matrix has some missing values; drop the constant columns first, "
        'as the method "zv" of preProcess does'
    )


def _by_first_means(values: Floats, cutoff: float, verbose: bool) -> Ints:
    """Of each high pair, the one with the higher mean correlation, or else the earlier."""
    if np.isnan(values).any():
        raise _missing_correlations()
    means, places = np.unique(column_means(np.abs(values)), return_inverse=True)
    ranks = _label_ranks(means)[places]
    later, earlier = np.nonzero(np.triu(np.abs(values) > cutoff, 1).T)
    drops_later = ranks[later] > ranks[earlier]
    if verbose:
        lines = [
            f"Combination row {row + 1} and column {column + 1} is above the cut-off, value = "
            f"{label(r_round(values[row, column], 3))} \n \t Flagging column {flagged + 1} \n"
            for row, column, flagged in zip(earlier, later, np.where(drops_later, later, earlier))
        ]
        print(cat("\n", *lines), end="")
    return pd.unique(np.concatenate([later[drops_later], earlier[~drops_later]]))


def _known_mean(values: Floats) -> float:
    cells = values.ravel("F")
    return r_mean(cells[~np.isnan(cells)])


def _by_updated_means(sizes: Floats, cutoff: float, verbose: bool) -> Ints:
    """Pairs are met from the most correlated column on.

    The first of a high pair goes if its mean correlation is above that of all rows but the
    second's. Otherwise the second goes.
    """
    np.fill_diagonal(sizes, np.nan)
    order = np.argsort([-_known_mean(column) for column in sizes.T], kind="stable")
    left = sizes[np.ix_(order, order)]
    dropped: Bools = np.zeros(len(order), np.bool_)
    for first in range(len(order) - 1):
        if not (left > cutoff).any():
            if verbose:
                print(cat("All correlations <=", cutoff, "\n"), end="")
            break
        for second in range(first + 1, len(order)):
            if dropped[first] or dropped[second] or left[first, second] <= cutoff:
                continue
            if np.isnan(size := left[first, second]):
                raise _missing_correlations()
            means = _known_mean(left[first]), _known_mean(np.delete(left, second, axis=0))
            loser = first if means[0] > means[1] else second
            dropped[loser], left[loser], left[:, loser] = True, np.nan, np.nan
            if verbose:
                row, column, flagged = order[[first, second, loser]] + 1
                size, own, others = (cat(value) for value in r_round([size, *means], 3))
                print(f"Compare row {row}  and column  {column} with corr  {size} ")
                print(f"  Means:  {own} vs {others} so flagging column {flagged} ")
    return order[dropped]
