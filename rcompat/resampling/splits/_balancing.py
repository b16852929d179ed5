"""Classes of equal size: caret's ``upSample`` and ``downSample``."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...base._arguments import flag
from ...base._call import r_function
from ...base._columns import Factor, as_column, as_factor
from ...base._errors import ArgumentError, DataError, RDefectWarning, warn
from ...base._sample import sample_positions
from ...base._table import as_table, is_table
from ...base._types import Ints
from ...conversion import RList
from ._rows import rows_by_class


def up_sampled_rows(y: Factor, groups: Factor | None = None) -> Ints:
    """Class after class, its rows from 0 and then those drawn to match the largest."""
    size = y.counts().max()
    parts = []
    for rows in rows_by_class(y if groups is None else groups):
        parts += [rows, rows[sample_positions(len(rows), max(size - len(rows), 0), replace=True)]]
    return np.concatenate(parts)


def down_sampled_rows(y: Factor, groups: Factor | None = None) -> Ints:
    """Class after class, as many drawn rows from 0 as the smallest has."""
    size = int(y.counts().min())
    parts = rows_by_class(y if groups is None else groups)
    if min(map(len, parts)) < size:
        cause = "'y' has missing values" if groups is None else "'x' has a column named 'y'"
        raise DataError(f"{cause}, which makes a group smaller than the smallest class")
    if size == 0:
        warn("a level of 'y' has no rows, so none is kept, as in R; drop it", RDefectWarning)
    return np.concatenate([rows[sample_positions(len(rows), size)] for rows in parts])


@r_function("caret::upSample")
def upSample(
    x: ArrayLike, y: ArrayLike, list: bool = False, yname: str = "Class"
) -> pd.DataFrame | RList:
    """caret's ``upSample``: repeat drawn rows until every class is as large as the largest.

    Parameters
    ----------
    x
        The predictors, as a table or matrix.
    y
        The classes, as a factor or text.
    list
        Whether to give ``x`` and ``y`` apart.
    yname
        The name of the classes' column.

    Returns
    -------
    DataFrame or RList
        The rows class after class, under a fresh index.
    """
    return _balanced(x, y, flag(list, "list"), yname, "Up", up_sampled_rows)


@r_function("caret::downSample")
def downSample(
    x: ArrayLike, y: ArrayLike, list: bool = False, yname: str = "Class"
) -> pd.DataFrame | RList:
    """caret's ``downSample``: draw from every class as many rows as the smallest has.

    Parameters
    ----------
    x
        The predictors, as a table or matrix.
    y
        The classes, as a factor or text.
    list
        Whether to give ``x`` and ``y`` apart.
    yname
        The name of the classes' column.

    Returns
    -------
    DataFrame or RList
        The rows class after class, under a fresh index.
    """
    return _balanced(x, y, flag(list, "list"), yname, "Down", down_sampled_rows)


def _balanced(
    x: Any,
    y: Any,
    as_list: bool,
    yname: str,
    way: str,
    draw: Callable[[Factor, Factor | None], Ints],
) -> pd.DataFrame | RList:
    if not isinstance(yname, str):
        raise ArgumentError(f"'yname' must be text, not {yname!r}")
    frame, classes = _as_frame(x), as_column(y, "y")
    if not isinstance(classes, Factor) or classes.levels.kind == "logical":
        warn(
            f"{way}-sampling requires a factor variable as the response. "
            "The original data was returned."
        )
        return RList(x=frame.copy(), y=y)
    if len(classes) != len(frame):
        raise DataError(f"'x' has {len(frame)} rows, but 'y' has {len(classes)} values")
    if not classes.counts().any():
        raise DataError("'y' has no values")
    rows = draw(classes, _groups_in(frame, classes))
    kept = frame.loc[:, ~frame.columns.isin(["y", ".outcome"])].iloc[rows].reset_index(drop=True)
    if as_list:
        return RList(x=kept, y=classes[rows].series())
    kept.insert(kept.shape[1], yname, classes[rows].series(), allow_duplicates=True)
    return kept


def _as_frame(x: Any) -> pd.DataFrame:
    if isinstance(x, pd.DataFrame):
        return x
    if is_table(x):
        return as_table(x, "x").to_frame()
    return as_table(np.asarray(x) if np.ndim(x) == 2 else {"x": x}, "x").to_frame()


def _groups_in(frame: pd.DataFrame, classes: Factor) -> Factor | None:
    """R looks for ``y`` among the predictors first."""
    if "y" not in frame.columns:
        return None
    groups = as_factor(as_table(frame).given("y"), "y")
    if not np.array_equal(groups.recode(classes.levels).codes, classes.codes):
        warn(
            "as in R, the column 'y' of 'x' is balanced instead of the classes, and then dropped; "
            "rename it to balance the classes",
            RDefectWarning,
        )
    return groups
