"""R's ``max.col``, whose tie rule draws from the stream."""

import numpy as np
from numpy.typing import ArrayLike

from ..jit._compile import kernel
from ._arguments import match_option
from ._call import r_function
from ._draws import unif_rand
from ._errors import DataError
from ._random import stream
from ._table import numeric_matrix
from ._types import Floats, Ints, State

_TIE_TOLERANCE = 1e-5


@r_function("base::max.col")
def max_col(m: ArrayLike, ties_method: str = "random") -> Ints | Floats:
    """R's ``max.col``.

    Parameters
    ----------
    m
        A matrix or table of numbers.
    ties_method
        ``"random"``, which draws from the stream, ``"first"`` or ``"last"``.

    Returns
    -------
    ndarray
        Each row's largest column, from 1; NaN for a row that has an NA.
    """
    values = numeric_matrix(m, "m").values
    method = match_option(ties_method, ("random", "first", "last"), "ties_method")
    if values.shape[1] == 0:
        raise DataError("'m' has no columns")
    if method == "random":
        columns = largest_columns(values) + 1
    elif method == "first":
        columns = values.argmax(axis=1) + 1
    else:
        columns = values.shape[1] - values[:, ::-1].argmax(axis=1)
    incomplete = np.isnan(values).any(axis=1)
    return np.where(incomplete, np.nan, columns) if incomplete.any() else columns


def largest_columns(values: Floats) -> Ints:
    """``max.col(values) - 1`` with random ties, and -1 (a factor's NA code) for incomplete rows."""
    return _break_ties_at_random(stream(), np.require(values, np.float64, ["C", "W"]))


@kernel
def _break_ties_at_random(state: State, values: Floats) -> Ints:
    rows, columns = values.shape
    winners = np.empty(rows, np.int32)
    for row in range(rows):
        magnitude, complete = 0.0, columns > 0
        for column in range(columns):
            size = abs(values[row, column])
            complete &= size == size
            if magnitude < size < np.inf:
                magnitude = size
        winners[row] = 0 if complete else -1
        if not complete:
            continue
        tolerance, reference, tied = _TIE_TOLERANCE * magnitude, values[row, 0], 1
        for column in range(1, columns):
            if values[row, column] > reference + tolerance:
                winners[row], reference, tied = column, values[row, column], 1
            elif values[row, column] >= reference - tolerance:
                # Ties among columns that lose in the end draw too.
                tied += 1
                if tied * unif_rand(state) < 1.0:
                    winners[row] = column
    return winners
