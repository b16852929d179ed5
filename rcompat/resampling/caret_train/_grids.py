"""The points to try: the user's, or the method's own."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import check_size, flag
from ...base._call import r_function, r_name
from ...base._errors import ArgumentError
from ...base._table import as_table, is_table
from ...base.text import format_numbers
from ._cases import Cases, Preparation
from ._tables import numbered_frame
from .methods import Method, Point


@r_function("base::expand.grid")
def expand_grid(
    *columns: Mapping[str, Any],
    KEEP_OUT_ATTRS: bool = True,
    stringsAsFactors: bool = True,
    **more: Any,
) -> pd.DataFrame:
    """R's ``expand.grid``: every combination, with the first column varying fastest.

    The order matters to `train`, which deals out its seeds by it.

    Parameters
    ----------
    *columns, **more
        Each column's value or values, in dicts or by keyword.
    KEEP_OUT_ATTRS
        Without effect: a frame has no such attribute.
    stringsAsFactors
        Whether text becomes a factor, with its levels in the order given.

    Returns
    -------
    pandas.DataFrame
    """
    if not all(isinstance(each, Mapping) for each in columns):
        raise ArgumentError("expand_grid needs a name for each column")
    given = {name: values for each in (*columns, more) for name, values in each.items()}
    finish = _text_as_factor if flag(stringsAsFactors, "stringsAsFactors") else pd.Series
    vectors = {
        name: pd.Series(list(values) if np.ndim(values) or isinstance(values, range) else [values])
        for name, values in given.items()
    }
    sizes = [len(values) for values in vectors.values()]
    check_size("the grid", *sizes, len(sizes))
    places = np.indices(sizes).reshape(len(sizes), -1, order="F") if sizes else ()
    return pd.DataFrame(
        {name: finish(values).array.take(at) for (name, values), at in zip(vectors.items(), places)}
    )


def _text_as_factor(values: pd.Series) -> pd.Series:
    if not len(values) or not pd.api.types.is_string_dtype(values):
        return values
    return values.astype(pd.CategoricalDtype(values.dropna().unique()))


def default_grid(
    method: Method, cases: Cases, preparation: Preparation, length: int, search: str
) -> pd.DataFrame:
    """As in caret, only a method with several parameters sees preprocessed rows here."""
    if preparation.methods is not None and len(method.parameters) > 1:
        options = {k: v for k, v in preparation.options.items() if k in ("thresh", "k")}
        cases = Preparation(preparation.methods, options)(cases)[0]
    grid = (method.grid if search == "grid" else method.random_grid)(cases, length)
    return _distinct(dict(grid))


def given_grid(method: Method, grid: Any) -> pd.DataFrame:
    """Columns may be spelt with dots or underscores, and with the leading dot of early caret."""
    if not is_table(grid):
        raise ArgumentError("'tuneGrid' must be a data frame or dict; see expand_grid")
    if isinstance(grid, Mapping):
        if len({np.size(values) for values in grid.values()} - {1}) > 1:
            raise ArgumentError("the columns of 'tuneGrid' differ in length; see expand_grid")
        grid = dict(zip(grid, np.broadcast_arrays(*map(np.atleast_1d, grid.values()))))
    table = as_table(grid, "tuneGrid")
    names = [r_name(name).removeprefix(".") for name in table.names]
    if sorted(names) != sorted(method.parameters):
        raise ArgumentError(
            f"The tuning parameter grid should have columns {', '.join(method.parameters)}"
        )
    columns = {name: _setting(table.given(at), name) for at, name in enumerate(names)}
    return _distinct(columns)


def _setting(values: Any, name: str) -> Any:
    column = np.array(np.asarray(values).tolist())
    if name != "parameter" and (column.dtype.kind not in "biuf" or np.isnan(column).any()):
        raise ArgumentError(f"'{name}' in 'tuneGrid' must hold numbers or logicals, and no NA")
    return column


def _distinct(columns: dict[str, Any]) -> pd.DataFrame:
    grid = numbered_frame(columns)
    if not len(grid):
        raise ArgumentError("the tuning grid has no rows")
    return grid[~grid.duplicated()] if len(set(zip(*columns.values()))) < len(grid) else grid


def points_of(grid: pd.DataFrame) -> list[Point]:
    columns = [values.tolist() for _, values in grid.items()]
    return [dict(zip(grid.columns, row)) for row in zip(*columns)]


def formatted(values: Any, digits: int = 7) -> list[str]:
    """R's ``format`` of a column of settings."""
    column = np.asarray(values)
    return list(map(str, column)) if column.dtype.kind in "OU" else format_numbers(column, digits)


def titles_of(points: list[Point], digits: int) -> list[str]:
    columns = {name: formatted([point[name] for point in points], digits) for name in points[0]}
    rows = zip(*columns.values())
    return [", ".join(map("=".join, zip(columns, row))) for row in rows]
