"""``ns`` and ``bs`` for users: the bases of formulas, as tables."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..base._arguments import flag, number, numeric_vector
from ..base._call import r_function
from ..base._columns import index_of
from ..base._errors import ArgumentError, FormulaError
from ..base._times import as_times
from ..base._types import Floats
from . import _splines
from ._values import Block


class SplineBasis(pd.DataFrame):
    """A basis from `ns` or `bs`, with a column for each function.

    Whatever is selected or computed from it is a plain DataFrame.

    Attributes
    ----------
    degree : int
        The degree of the pieces.
    knots, Boundary_knots : ndarray
        The inner knots, and the two at the ends.
    intercept : bool
        Whether the basis spans the constants.
    """

    __module__ = "rcompat"
    _metadata = ["degree", "knots", "Boundary_knots", "intercept", "_is_natural"]  # noqa: RUF012
    degree: int
    knots: Floats
    Boundary_knots: Floats
    intercept: bool
    _is_natural: bool

    def predict(self, newx: ArrayLike | None = None) -> "SplineBasis":
        """R's ``predict.ns`` and ``predict.bs``: the same functions at other values.

        Parameters
        ----------
        newx : vector, optional
            The values. Without them, the basis itself is returned.

        Returns
        -------
        SplineBasis
            A row for each value.
        """
        if newx is None:
            return self
        if self._is_natural:
            return ns(newx, None, self.knots, self.intercept, self.Boundary_knots)
        return bs(newx, None, self.knots, self.degree, self.intercept, self.Boundary_knots)


@r_function("splines::ns")
def ns(
    x: ArrayLike,
    df: float | None = None,
    knots: ArrayLike | None = None,
    intercept: bool = False,
    Boundary_knots: ArrayLike | None = None,
) -> SplineBasis:
    """R's ``splines::ns``: a basis of the cubic splines that are linear beyond the boundary.

    Parameters
    ----------
    x : vector
        Numbers or dates. A missing value gives a row of NaN.
    df : int, optional
        The number of columns. The inner knots are then quantiles of ``x``.
    knots : vector, optional
        The inner knots, which overrule ``df``.
    intercept : bool
        Whether the basis spans the constants too.
    Boundary_knots : pair of numbers, optional
        By default, the range of ``x``.

    Returns
    -------
    SplineBasis
        A row for each value, under the index of a Series.
    """
    return _basis(_splines.ns, x, df, knots, intercept, Boundary_knots)


@r_function("splines::bs")
def bs(
    x: ArrayLike,
    df: float | None = None,
    knots: ArrayLike | None = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: ArrayLike | None = None,
    warn_outside: bool = True,
) -> SplineBasis:
    """R's ``splines::bs``: a basis of B-splines.

    Parameters
    ----------
    x, df, knots, intercept, Boundary_knots
        As for `ns`.
    degree : int
        The degree of the pieces.
    warn_outside : bool
        Whether to warn of values beyond the boundary knots.

    Returns
    -------
    SplineBasis
        A row for each value, under the index of a Series.
    """
    options = {
        "degree": np.array([number(degree, "degree")]),
        "warn_outside": flag(warn_outside, "warn_outside"),
    }
    return _basis(_splines.bs, x, df, knots, intercept, Boundary_knots, **options)


def _basis(
    function: Callable[..., Block],
    x: Any,
    df: float | None,
    knots: Any,
    intercept: bool,
    ends: Any,
    **options: Any,
) -> SplineBasis:
    times = as_times(x) if np.ndim(x) == 1 else None
    arguments = {
        "df": None if df is None else np.array([number(df, "df")]),
        "knots": _numbers(knots, "knots"),
        "intercept": flag(intercept, "intercept"),
        "Boundary_knots": _numbers(ends, "Boundary_knots"),
    }
    values = numeric_vector(x if times is None else np.asarray(times), "x", finite=False)
    try:
        with np.errstate(all="ignore"):
            block = function(values, **arguments, **options)
    except FormulaError as error:
        raise ArgumentError(str(error)) from None
    basis, found = SplineBasis(block.values, index_of(x), block.names), block.constants or {}
    basis.knots, basis.Boundary_knots = found["knots"].copy(), found["Boundary_knots"].copy()
    basis.degree, basis.intercept = int(found.get("degree", [3])[0]), bool(intercept)
    basis._is_natural = function is _splines.ns
    return basis


def _numbers(values: Any, name: str) -> Floats | None:
    if values is None:
        return None
    return numeric_vector(values, name) if np.size(values) else np.empty(0)
