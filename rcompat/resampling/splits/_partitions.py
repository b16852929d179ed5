"""caret's partitions, folds and bootstrap samples."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base._arguments import check_size, flag, number, whole_number
from ...base._call import r_function
from ...base._columns import Column, as_column, index_of
from ...base._errors import DataError
from ...base._types import Ints
from ...conversion import RList
from ._rows import (
    bootstrap_rows,
    fold_classes,
    fold_numbers,
    numbered,
    partition_rows,
    strata_for_partition,
)


@r_function("caret::createDataPartition")
def createDataPartition(
    y: ArrayLike, times: int = 1, p: float = 0.5, list: bool = True, groups: int | None = None
) -> RList | pd.DataFrame:
    """caret's ``createDataPartition``: training rows, drawn within each class.

    Parameters
    ----------
    y
        The response. Numbers are grouped by their quantiles, even if they are only 0 and 1.
    times
        How many training sets to draw.
    p
        The share of each group to take, rounded up.
    list
        Whether to give a list, or a table with a column for each set.
    groups
        The number of quantiles at which numbers are cut; by default 5.

    Returns
    -------
    RList or DataFrame
        Rows from 1, under the names Resample1, ...: ``data.iloc[result.Resample1 - 1]``.
    """
    response, as_list = _response(y), flag(list, "list")
    share, count = number(p, "p", minimum=0, maximum=1), _times(times, response)
    cuts = min(5, len(response)) if groups is None else whole_number(groups, "groups")
    strata = strata_for_partition(response, cuts)
    return _resamples([partition_rows(strata, share) for _ in range(count)], as_list)


@r_function("caret::createFolds")
def createFolds(
    y: ArrayLike, k: int = 10, list: bool = True, returnTrain: bool = False
) -> RList | Ints | pd.Series:
    """caret's ``createFolds``: folds that each have their share of every class.

    Parameters
    ----------
    y
        The response. Numbers are grouped by their quantiles.
    k
        The number of folds. From the number of rows on, each row is a fold.
    list
        Whether to give each fold's rows, or each row's fold.
    returnTrain
        Whether the list holds the rows outside each fold.

    Returns
    -------
    RList, ndarray or Series
        Rows from 1 under the names Fold01, ..., or fold numbers under the index of ``y``.
    """
    as_list, outside = flag(list, "list"), flag(returnTrain, "returnTrain")
    folds = fold_numbers(_response(y), whole_number(k, "k", minimum=1))
    if as_list:
        return _fold_rows(folds, outside)
    return folds if (index := index_of(y)) is None else pd.Series(folds, index)


@r_function("caret::createMultiFolds")
def createMultiFolds(y: ArrayLike, k: int = 10, times: int = 5) -> RList:
    """caret's ``createMultiFolds``: the training rows of repeated cross-validation.

    Parameters
    ----------
    y
        The response. Numbers are grouped by their quantiles.
    k
        The number of folds.
    times
        The number of repeats.

    Returns
    -------
    RList
        Rows from 1, under the names Fold01.Rep1, ...
    """
    response, folds = _response(y), whole_number(k, "k", minimum=1)
    repeats = _times(times, response)
    check_size("the folds", len(response), min(folds, len(response)), repeats)
    response = fold_classes(response, folds)
    return RList(
        (f"{fold}.{repeat}", rows)
        for repeat in numbered("Rep", repeats)
        for fold, rows in _fold_rows(fold_numbers(response, folds), outside=True).items()
    )


@r_function("caret::createResample")
def createResample(y: ArrayLike, times: int = 10, list: bool = True) -> RList | pd.DataFrame:
    """caret's ``createResample``: bootstrap samples of the rows.

    Parameters
    ----------
    y
        The response, of which only the length counts.
    times
        How many samples to draw.
    list
        Whether to give a list, or a table with a column for each sample.

    Returns
    -------
    RList or DataFrame
        Ascending rows from 1, under the names Resample01, ...
    """
    response, as_list = _response(y), flag(list, "list")
    if len(response) < 2:
        raise DataError("'y' must have at least 2 data points")
    samples = [bootstrap_rows(len(response)) for _ in range(_times(times, response))]
    return _resamples(samples, as_list)


def _response(y: ArrayLike) -> Column:
    response = as_column(y, "y")
    if not len(response):
        raise DataError("'y' is empty")
    return response


def _times(times: int, response: Column) -> int:
    count = whole_number(times, "times", minimum=1)
    check_size("the resamples", count, len(response))
    return count


def _resamples(sets: list[Ints], as_list: bool) -> RList | pd.DataFrame:
    named = RList(zip(numbered("Resample", len(sets)), (rows + 1 for rows in sets)))
    return named if as_list else pd.DataFrame(dict(named))


def _fold_rows(folds: Ints, outside: bool) -> RList:
    """A fold that got no row is left out, and the others are numbered without a gap."""
    used = np.unique(folds)
    if outside:
        check_size("the folds", len(used), len(folds))
        sets = [np.flatnonzero(folds != fold) for fold in used]
    else:
        order = np.argsort(folds, kind="stable")
        sets = np.split(order, np.searchsorted(folds[order], used[1:]))
    return RList(zip(numbered("Fold", len(used)), (rows + 1 for rows in sets)))
