"""Filling in missing values, roughly or by a forest's proximities."""

from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import formula_method, whole_number
from ...base._call import r_function
from ...base._columns import Column, Factor, as_column, as_factor, for_pandas, is_na, is_text
from ...base._errors import DataError, RDefectWarning, warn
from ...base._sums import column_sums, r_mean
from ...base._table import Table, as_table, is_table
from ...base._types import Bools, Floats
from ...formula import Block, Frame, build_frame, roughly_fixed
from ._fit import randomForest
from ._predictors import table_of

_PROXIMITY_FLOOR = 1e-8


@r_function("randomForest::na.roughfix")
def na_roughfix(object: Any) -> Any:
    """R's ``randomForest::na.roughfix``: NA becomes its column's median or most frequent level.

    It also serves as an ``na_action``.

    Parameters
    ----------
    object
        A table, matrix or vector of numbers and factors.

    Returns
    -------
    DataFrame, Series or ndarray
        A filled copy.
    """
    if is_table(object):
        table = as_table(object, "object")
        frame = object.copy() if isinstance(object, pd.DataFrame) else table.to_frame()
        for position, name in enumerate(table.names):
            column = table.column(name)
            fixed = _roughly_fixed(column, name)
            if is_na(column).any():
                frame.isetitem(position, for_pandas(fixed))
        return frame
    if np.ndim(object) == 2:
        table = table_of(object, "object")
        return np.column_stack([_roughly_fixed(table.column(name), name) for name in table.names])
    values = for_pandas(_roughly_fixed(as_column(object, "object"), "object"))
    return (
        pd.Series(values, object.index, name=object.name)
        if isinstance(object, pd.Series)
        else values
    )


@r_function("randomForest::rfImpute")
def rfImpute(
    x: Any = None,
    y: Any = None,
    iter: int = 5,
    ntree: int = 300,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    **arguments: Any,
) -> pd.DataFrame | Floats:
    """R's ``randomForest::rfImpute``: the response, then the predictors with NA filled in.

    It starts from `na_roughfix`. Each of ``iter`` forests, grown with the other ``arguments``, then
    replaces those values by the proximity-weighted mean, or by the level nearest on average.

    Parameters
    ----------
    x, y
        Predictors with NA and a complete response, or a formula and its data.
    iter, ntree
        The number of forests, and of trees in each.
    formula, data, subset
        For the formula method.
    **arguments
        Passed to `randomForest`.

    Returns
    -------
    DataFrame or ndarray
    """
    if by_formula := formula_method(x, y, formula, data):
        frame = build_frame(*by_formula, subset=subset, na_action="na.pass")
        columns, index, y = _variables(frame), frame.rows.index, frame.response
        response_name = frame.terms.response_name
    else:
        if subset is not None:
            raise TypeError("'subset' needs a formula")
        table = table_of(x, "x")
        columns, index = {name: table.column(name) for name in table.names}, table.index
        response_name = getattr(y, "name", None) or "y"
    response = as_column(y, "y")
    holes = {name: missing for name, column in columns.items() if (missing := is_na(column)).any()}
    if not holes:
        raise DataError("the predictors have no missing values")

    # R refuses text here, so there is no numbering of it to follow.
    columns = {
        name: _roughly_fixed(as_factor(column, name) if is_text(column) else column, name)
        for name, column in columns.items()
    }
    for _ in range(whole_number(iter, "iter", minimum=1)):
        filled = Table(list(columns), index, list(columns.values()).__getitem__)
        fit = randomForest(
            filled, response, ntree=ntree, do_trace=ntree, proximity=True, **arguments
        )
        assert fit._proximity is not None
        for name, missing in holes.items():
            columns[name] = _refilled(
                columns[name], missing, fit._proximity[np.ix_(~missing, missing)]
            )

    if not by_formula and not is_table(x):
        cells = [response, *columns.values()]
        return np.column_stack([c.numeric() if isinstance(c, Factor) else c for c in cells])
    values = dict(enumerate(map(for_pandas, [response, *columns.values()])))
    return pd.DataFrame(values, index).set_axis([response_name, *columns], axis="columns")


def _roughly_fixed(column: Column, name: str) -> Any:
    """`roughly_fixed` keeps the kind of its value, which its signature cannot say."""
    return roughly_fixed(column, name)


def _variables(frame: Frame) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for name, column in frame.columns.items():
        if isinstance(column, Block):
            raise DataError(
                f"'{name}' has several columns; rfImpute needs each as its own variable"
            )
        # R means to turn every ordered factor into its codes, but reaches only the first column.
        as_codes = not columns and isinstance(column, Factor) and column.levels.ordered
        columns[name] = column.numeric() if isinstance(column, Factor) and as_codes else column
    if removed := [name for name in columns if name not in frame.terms.used_names]:
        warn(
            f"as in R, rfImpute uses '{removed[0]}' although the formula removes it; "
            "drop it from the data instead",
            RDefectWarning,
        )
    return columns


def _refilled(column: Column, missing: Bools, proximity: Floats) -> Column:
    """``proximity`` has a row for each known value and a column for each missing one."""
    if isinstance(column, Factor):
        codes, known = column.codes.copy(), column.codes[~missing]
        present = np.unique(known)
        means = [list(map(r_mean, proximity[known == code].T)) for code in present]
        codes[missing] = present[np.argmax(means, axis=0)]
        return Factor(codes, column.levels)
    values = column.copy()
    totals = np.cumsum(proximity * column[~missing, None], axis=0)[-1]  # in the order of R's BLAS
    values[missing] = totals / (_PROXIMITY_FLOOR + column_sums(proximity))
    return values
