"""Checks that turn users' arguments into the plain values that kernels take."""

import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ._columns import Factor, as_column
from ._errors import ArgumentError, DataError
from ._labels import label
from ._named import axis_labels, label_order, labelled_values
from ._table import as_table, is_table, numeric_matrix
from ._types import Floats, Ints

#: Counts above this are mistakes: R itself holds them in 32-bit integers.
LARGEST_COUNT = 2**31 - 1
#: No single result or work array may be larger, so that an absurd size fails at once.
LARGEST_ARRAY_BYTES = 16 * 2**30
_NUMBER_TYPES: Any = (float, int, numbers.Real, np.bool_)  # the common ones are tested faster


def match_option(value: Any, options: Iterable[str], name: str) -> str:
    """R's ``match.arg``: an option's name, or an abbreviation that only it starts with."""
    options = list(options)
    if isinstance(value, str):
        if value in options:
            return value
        matches = [option for option in options if value and option.startswith(value)]
        if len(matches) == 1:
            return matches[0]
    raise ArgumentError(f"'{name}' should be one of {', '.join(map(repr, options))}, not {value!r}")


def flag(value: Any, name: str) -> bool:
    """True or False, also given as 1 or 0."""
    if isinstance(value, bool | np.bool_ | numbers.Integral) and value in (0, 1):
        return bool(value)
    raise ArgumentError(f"'{name}' must be True or False, not {value!r}")


def number(
    value: Any,
    name: str,
    *,
    minimum: float = -math.inf,
    maximum: float = math.inf,
    above: float | None = None,
    finite: bool = True,
) -> float:
    """One number within limits. ``above`` is a lower limit that is itself excluded."""
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()  # runif(1) and sample(n, 1) are scalars to an R user
    if not isinstance(value, _NUMBER_TYPES) or value != value:
        raise ArgumentError(f"'{name}' must be a single number, not {value!r}")
    if finite and not -1.8e308 < value < 1.8e308:
        raise ArgumentError(f"'{name}' must be finite")
    if above is not None and value <= above:
        raise ArgumentError(f"'{name}' must be above {label(above)}, not {value}")
    if value < minimum:
        raise ArgumentError(f"'{name}' must be at least {label(minimum)}, not {value}")
    if value > maximum:
        raise ArgumentError(f"'{name}' must be at most {label(maximum)}, not {value}")
    return float(value)


def whole_number(
    value: Any, name: str, *, minimum: int = 0, maximum: int = LARGEST_COUNT, truncate: bool = False
) -> int:
    """One whole number within limits. ``truncate`` drops a fraction, as ``as.integer`` does."""
    checked = number(value, name, minimum=minimum, maximum=maximum)
    if not truncate and not checked.is_integer():
        raise ArgumentError(f"'{name}' must be a whole number, not {value}")
    return int(checked)


def numeric_vector(
    value: Any,
    name: str,
    *,
    length: int | None = None,
    minimum: float | None = None,
    finite: bool = True,
) -> Floats:
    """A fresh vector of doubles from a number, a sequence, a Series or a dict's values."""
    if isinstance(value, Mapping):
        value = list(value.values())
    column = as_column([value] if np.isscalar(value) else value, name)
    if isinstance(column, Factor):
        if column.levels.kind != "logical":
            raise ArgumentError(f"'{name}' must be numeric")
        column = column.numeric()
    if length is not None and len(column) != length:
        raise ArgumentError(f"'{name}' must have length {length}, not {len(column)}")
    if finite and not np.isfinite(column).all():
        raise ArgumentError(f"'{name}' must not have missing or infinite values")
    if minimum is not None and (column < minimum).any():
        raise ArgumentError(f"'{name}' must not have values below {label(minimum)}")
    return column


def vector_by_name(value: Any, names: Sequence[str], name: str, **limits: Any) -> Floats:
    """One number for each of ``names``: by label if ``value`` has labels, else by position."""
    labelled = labelled_values(value, names)
    if labelled is not None:
        labels, values = labelled
        value = [values[position] for position in label_order(labels, names, name)]
    return numeric_vector(value, name, length=len(names), **limits)


def matrix_by_name(value: Any, names: Sequence[str], name: str) -> Any:
    """A matrix with a row and a column for each of ``names``, put in that order.

    A DataFrame, or a dict of columns, becomes an array; if only one side has labels, the other is
    taken to be in the same order. What has no labels is returned as it is.
    """
    if not is_table(value):
        return value
    if isinstance(value, Mapping):
        try:
            value = pd.DataFrame(dict(value))
        except ValueError as error:
            raise ArgumentError(f"'{name}' must be a square matrix: {error}") from None
    elif not isinstance(value, pd.DataFrame):
        value = as_table(value, name).to_frame()
    if value.shape != (len(names), len(names)):
        raise ArgumentError(
            f"'{name}' must have a row and a column for each of {list(names)}, "
            f"but has shape {value.shape}"
        )
    orders = [
        label_order(labels, names, name)
        for labels in (axis_labels(axis, names) for axis in value.axes)
        if labels is not None
    ]
    values = numeric_matrix(value, name).values
    return values[np.ix_(orders[0], orders[-1])] if orders else values


def positions(index: Any, n: int, name: str) -> Ints:
    """Positions from 0 for an R index: numbers from 1, negative numbers to exclude, or a mask.

    An NA in a mask selects nothing.
    """
    column = as_column([index] if np.isscalar(index) else index, name)
    if isinstance(column, Factor):
        if column.levels.kind != "logical":
            raise ArgumentError(f"'{name}' must hold positions or booleans")
        if len(column) != n:
            raise ArgumentError(f"'{name}' must have length {n}, not {len(column)}")
        return np.flatnonzero(column.codes == 1)
    if (column == 0).any():
        raise ArgumentError(f"'{name}' holds a 0, but indices count from 1, as in R")
    if (column != np.trunc(column)).any():
        raise ArgumentError(f"'{name}' must hold whole numbers and no NA")
    if (column > n).any():
        raise ArgumentError(f"'{name}' holds {label(column.max())}, beyond the last position, {n}")
    if (column > 0).all():
        return column.astype(np.int64) - 1
    if (column > 0).any():
        raise ArgumentError(f"'{name}' mixes positive and negative indices")
    return np.flatnonzero(~np.isin(np.arange(1, n + 1), -column))


def check_size(what: str, *dimensions: int, item_bytes: int = 8) -> None:
    """Refuse an array that no sensible call needs, before memory is asked for."""
    needed = math.prod(map(int, dimensions)) * item_bytes
    if needed > LARGEST_ARRAY_BYTES:
        raise ArgumentError(
            f"{what} would need {needed / 2**30:,.0f} GiB; "
            f"the limit is {LARGEST_ARRAY_BYTES // 2**30} GiB"
        )


def check_finite(values: Floats, name: str, columns: Sequence[str] | None = None) -> None:
    """Refuse NA and infinite data, naming the first column of a matrix that has any."""
    finite = np.isfinite(values)
    if finite.all():
        return
    where = f"'{name}'"
    if values.ndim == 2:
        column = int(np.argmin(finite.all(axis=0)))
        values = values[:, column]
        where = f"column {repr(columns[column]) if columns else column + 1} of {where}"
    raise DataError(f"{where} has {'missing' if np.isnan(values).any() else 'infinite'} values")


def formula_method(x: Any, y: Any, formula: Any, data: Any) -> tuple[str, Any] | None:
    """The formula and its data if the call selects R's formula method, else None.

    After a formula, the second positional argument is the data, as in R.
    """
    if isinstance(x, str):
        if formula is not None:
            raise TypeError("the formula is given twice")
        formula = x
    elif formula is not None and x is not None:
        if y is not None:
            raise TypeError("give either a formula or 'x' and its response, not both")
        y = x
    if formula is None:
        if x is None:
            raise TypeError("a formula or 'x' is required")
        if data is not None:
            raise TypeError("'data' needs a formula")
        return None
    if y is not None and data is not None:
        raise TypeError("the data is given twice: after a formula, name all other arguments")
    return formula, data if y is None else y
