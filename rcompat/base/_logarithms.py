"""R's logarithms and ``exp``. NumPy's vectorised ones differ from them in the last bit."""

# Without its stubs, pandas is Any to mypy, and would seem to match every call.
# mypy: disable-error-code="overload-cannot-match"

from collections.abc import Callable, Mapping
from typing import Any, Protocol, cast, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from . import _maths
from ._arguments import numeric_vector
from ._call import r_function
from ._errors import ArgumentError, warn
from ._table import is_table, numeric_matrix
from ._types import Floats


def _logarithms(x: Floats, base: Floats) -> Floats:
    """R has routines of their own for the bases 2 and 10."""
    with np.errstate(invalid="ignore", divide="ignore"):
        values = _maths.log(x) / _maths.log(base)
    for special, function in ((2, _maths.log2), (10, _maths.log10)):
        if (base == special).any():
            values = np.where(base == special, function(x), values)
    return values


def _like(x: Any, rule: Callable[[Floats], Floats]) -> Any:
    """The rule's values in the shape of ``x``, and under its labels."""
    if isinstance(x, Mapping) and all(map(np.isscalar, x.values())):
        x = pd.Series(x)
    matrix = numeric_matrix(x) if is_table(x) or np.ndim(x) == 2 else None
    if matrix:
        given = matrix.values
    else:
        given = numeric_vector(x if np.ndim(x) == 1 else np.ravel(x), "x", finite=False)
    values = rule(given)
    if (np.isnan(values) & ~np.isnan(given)).any():
        warn("NaNs produced")
    if isinstance(x, pd.Series):
        return pd.Series(values, x.index, name=x.name)
    if isinstance(x, pd.DataFrame):
        return pd.DataFrame(values, x.index, x.columns)
    if matrix:
        return matrix.labelled(values)
    if len(values) != len(given):
        return values
    return values.reshape(np.shape(x)) if np.ndim(x) else float(values[0])


@overload
def log(x: float, base: float | None = None) -> float: ...
@overload
def log(x: pd.DataFrame, base: float | None = None) -> pd.DataFrame: ...
@overload
def log(x: pd.Series, base: ArrayLike | None = None) -> pd.Series: ...
@overload
def log(x: ArrayLike, base: ArrayLike | None = None) -> Floats: ...
@r_function("base::log")
def log(x: Any, base: ArrayLike | None = None) -> Any:
    """R's ``log``, to the last bit.

    Parameters
    ----------
    x
        A number, vector, matrix or table. A negative value gives NaN and a warning.
    base
        One base, or one for each value of a vector; e by default.

    Returns
    -------
    The logarithms, in the shape and under the labels of ``x``.
    """
    if base is None:
        return _like(x, _maths.log)
    bases = numeric_vector(base, "base", finite=False)
    if len(bases) != 1 and np.ndim(x) > 0 and np.shape(x) != bases.shape:
        raise ArgumentError("'base' must be one number, or one for each value of a vector")
    return _like(x, lambda values: _logarithms(values, bases))


class Elementwise(Protocol):
    """A function whose result has the shape and the labels of its argument."""

    @overload
    def __call__(self, x: float) -> float: ...
    @overload
    def __call__(self, x: pd.DataFrame) -> pd.DataFrame: ...
    @overload
    def __call__(self, x: pd.Series) -> pd.Series: ...
    @overload
    def __call__(self, x: ArrayLike) -> Floats: ...


def _elementwise(function: Callable[[Any], Any]) -> Elementwise:
    return cast(Elementwise, r_function(f"base::{function.__name__}")(function))


@_elementwise
def log2(x: ArrayLike) -> Any:
    """R's ``log2``, to the last bit.

    Parameters
    ----------
    x
        A number, vector, matrix or table. A negative value gives NaN and a warning.

    Returns
    -------
    The logarithms to base 2, in the shape and under the labels of ``x``.
    """
    return _like(x, _maths.log2)


@_elementwise
def log10(x: ArrayLike) -> Any:
    """R's ``log10``, to the last bit.

    Parameters
    ----------
    x
        A number, vector, matrix or table. A negative value gives NaN and a warning.

    Returns
    -------
    The logarithms to base 10, in the shape and under the labels of ``x``.
    """
    return _like(x, _maths.log10)


@_elementwise
def exp(x: ArrayLike) -> Any:
    """R's ``exp``, to the last bit.

    Parameters
    ----------
    x
        A number, vector, matrix or table.

    Returns
    -------
    The powers of e, in the shape and under the labels of ``x``.
    """
    return _like(x, _maths.exp)
