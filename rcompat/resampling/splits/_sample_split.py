"""caTools' ``sample.split``."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base._arguments import number
from ...base._call import r_function
from ...base._columns import Factor, as_column, as_factor, index_of
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._random import uniforms
from ...base._sample import sample_positions
from ...base._sequences import seq
from ...base._sums import r_mean
from ...base._table import as_table, is_table
from ...base._types import Bools, Ints
from ._rows import rows_by_class


@r_function("caTools::sample.split")
def sample_split(
    Y: ArrayLike, SplitRatio: float = 2 / 3, group: ArrayLike | None = None
) -> Bools | pd.Series:
    """caTools' ``sample.split``: mark a share of the rows of each class.

    Parameters
    ----------
    Y
        The response. If more than half of its values are distinct, it has no classes.
    SplitRatio
        The share of rows to mark or, from 1 on, their number.
    group
        Labels of rows that should fall on the same side.

    Returns
    -------
    Series or ndarray
        True for the first set; under the index of ``Y``, if it has one.
    """
    if is_table(Y):
        warn(
            "'Y' is a table, so its columns are split and not its rows, as in R; "
            "give the response alone",
            RDefectWarning,
        )
        return sample_split(np.arange(len(as_table(Y, "Y").names)), SplitRatio, group)
    ratio = abs(number(SplitRatio, "SplitRatio"))
    n, classes = _classes(Y)
    groups = None if group is None else as_factor(group, "group")
    if groups is not None and len(groups) != n:
        raise DataError(f"'Y' has {n} values, but 'group' has {len(groups)}")
    if ratio >= n:
        raise ArgumentError(f"'SplitRatio' must be a share, or a count below {n}, not {SplitRatio}")
    marked = np.zeros(n, np.bool_)
    if 2 * len(classes) > n or len(classes) == 1:
        marked[_lowest_draws(np.arange(n), ratio if ratio >= 1 else ratio * n, groups)] = True
    else:
        share = ratio / n if ratio >= 1 else ratio
        for rows in classes:
            marked[_lowest_draws(rows, round(len(rows) * share), groups)] = True
    if ratio >= 1:
        _meet_count(marked, ratio)
    return marked if (index := index_of(Y)) is None else pd.Series(marked, index)


def _classes(values: Any) -> tuple[int, list[Ints]]:
    """The length, and each value's rows by first occurrence. NA is a class without rows."""
    column = as_column(values, "Y")
    codes, distinct = pd.factorize(column.numeric() if isinstance(column, Factor) else column)
    order = np.argsort(codes, kind="stable")
    missing, *classes = np.split(order, np.searchsorted(codes[order], np.arange(len(distinct))))
    return len(codes), [*classes, missing[:0]] if len(missing) else [*classes]


def _lowest_draws(rows: Ints, count: float, groups: Factor | None) -> Ints:
    draws = uniforms(len(rows))
    if groups is not None and len(rows):
        own = groups[rows]
        for members in rows_by_class(own):
            if own.codes[members[0]] >= 0:
                draws[members] = r_mean(draws[members])
    # R counts 1:count, which has a first element even for 0.
    return rows[np.argsort(draws, kind="stable")[: len(seq(1, max(count, 1)))]]


def _meet_count(marked: Bools, wanted: float) -> None:
    surplus = marked.sum() - wanted
    if surplus != 0:
        side = np.flatnonzero(marked == (surplus > 0))
        if len(side) == 1:  # R's sample reads a single number as a range
            side = np.arange(side[0] + 1)
        marked[side[sample_positions(len(side), int(abs(surplus)))]] = surplus < 0
