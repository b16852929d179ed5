"""R's sums: left to right, in 80-bit precision, which decides their last bits.

NumPy's ``longdouble`` is the C compiler's, as R's is, so both lose the extra bits on the same
processors. NumPy's own ``sum`` adds pairwise and must not be used where R's bits matter.
"""

from typing import Any

import numpy as np

from ._types import Floats

_EXTENDED = np.longdouble


def extended_sum(x: Any) -> Any:
    """The sum down a vector, or down each column of a matrix, not yet rounded to double."""
    x = np.ascontiguousarray(x)
    if len(x) == 0 or (x.ndim == 2 and x.shape[1] > 1):
        return np.add.reduce(x, axis=0, dtype=_EXTENDED)  # NumPy takes whole rows in turn here
    return np.add.accumulate(x, axis=0, dtype=_EXTENDED)[-1]


def r_sum(x: Any) -> float:
    """R's ``sum``."""
    return float(extended_sum(x))


def r_cumsum(x: Any) -> Floats:
    """R's ``cumsum``."""
    return np.add.accumulate(x, dtype=_EXTENDED).astype(np.float64)


def r_mean(x: Floats) -> float:
    """R's ``mean``, which corrects the first estimate by the mean of the residuals."""
    if len(x) == 0:
        return np.nan
    estimate = extended_sum(x) / len(x)
    if np.isfinite(estimate):
        estimate += extended_sum(x.astype(_EXTENDED) - estimate) / len(x)
    return float(estimate)


def r_var(x: Floats) -> float:
    """R's ``var`` of a vector."""
    if len(x) < 2:
        return np.nan
    deviations = x.astype(_EXTENDED) - r_mean(x)
    return float(extended_sum(deviations * deviations) / (len(x) - 1))


def column_sums(x: Floats) -> Floats:
    """R's ``colSums``."""
    return extended_sum(x).astype(np.float64)


def row_sums(x: Floats) -> Floats:
    """R's ``rowSums``."""
    return column_sums(x.T)


def column_means(x: Floats, na_rm: bool = False) -> Floats:
    """R's ``colMeans``: the division comes before the rounding to double."""
    values, counts = _without_missing(x) if na_rm else (x, len(x))
    with np.errstate(invalid="ignore"):
        return (extended_sum(values) / counts).astype(np.float64)


def column_spreads(centred: Floats) -> Floats:
    """The divisors of R's ``scale``: the sum of squares is rounded before it is divided."""
    values, counts = _without_missing(centred)
    return np.sqrt(column_sums(values * values) / np.maximum(counts - 1, 1))


def standardise(x: Floats) -> tuple[Floats, Floats, Floats]:
    """R's ``scale(x)``: the values, the centres and the divisors."""
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        centres = column_means(x, na_rm=True)
        centred = x - centres
        spreads = column_spreads(centred)
        centred /= spreads
    return centred, centres, spreads


def _without_missing(x: Floats) -> tuple[Floats, Any]:
    missing = np.isnan(x)
    if not missing.any():
        return x, len(x)
    return np.where(missing, 0.0, x), len(x) - missing.sum(axis=0)
