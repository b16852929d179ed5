"""R's sums: left to right, in 80-bit precision, which decides their last bits.

NumPy's own ``sum`` adds pairwise and must not be used where R's bits matter.
"""

from typing import Any

import numpy as np

from ..jit._compile import inner, kernel
from ._extended import (
    Extended,
    add,
    add_float,
    divide,
    floor,
    from_float,
    from_int,
    is_finite,
    multiply,
    negate,
    subtract,
    to_float,
)
from ._types import Floats, Ints


def _doubles(x: Any) -> Floats:
    """One type of array for the kernels, so that each is compiled once."""
    x = np.ascontiguousarray(x, np.float64)
    return x if x.flags.writeable else x.copy()


def r_sum(x: Any) -> float:
    """R's ``sum``."""
    return _sum(_doubles(x).ravel("F"))


def r_cumsum(x: Any) -> Floats:
    """R's ``cumsum``."""
    return _running(_doubles(x), False)


def r_cumprod(x: Any) -> Floats:
    """R's ``cumprod``; the last value is ``prod``."""
    return _running(_doubles(x), True)


def r_mean(x: Floats) -> float:
    """R's ``mean``, which corrects the first estimate by the mean of the residuals."""
    return _mean(_doubles(x).ravel("F")) if len(x) else np.nan


def r_ratio(count: float, total: float) -> float:
    """A quotient rounded twice, as R's ``mean`` of logicals or integers is."""
    return float(_row_quotients(np.array([[count]], np.float64), np.array([total], np.float64))[0])


def r_var(x: Floats) -> float:
    """R's ``var`` of a vector."""
    return float(r_cov(np.reshape(x, (-1, 1)))[0, 0])


def r_cov(x: Floats) -> Floats:
    """R's ``var`` of a matrix."""
    return _covariances(_doubles(x.T)) if len(x) > 1 else np.full((x.shape[1],) * 2, np.nan)


def grouped_sums(values: Floats, groups: Ints, count: int) -> Floats:
    """R's ``tapply(values, groups, sum)`` for groups from 0, with 0 for an empty group."""
    if len(groups) != len(values) or ((groups < 0) | (groups >= count)).any():
        raise IndexError("each value needs a group below the count of groups")
    return _grouped_sums(_doubles(values), groups.astype(np.int64), int(count))


def row_sums(x: Floats) -> Floats:
    """R's ``rowSums``."""
    return _row_quotients(_doubles(x), np.ones(len(x)))


def column_sums(x: Floats) -> Floats:
    """R's ``colSums``."""
    return _by_columns(x, 1.0)


def column_means(x: Floats, na_rm: bool = False) -> Floats:
    """R's ``colMeans``: the division comes before the rounding to double."""
    values, counts = _without_missing(x) if na_rm else (x, len(x))
    return _by_columns(values, counts)


def _by_columns(x: Floats, counts: Any) -> Floats:
    divisors = np.full(x.shape[1], counts, np.float64)
    if x.flags.f_contiguous:
        return _row_quotients(_doubles(x.T), divisors)
    return _column_quotients(_doubles(x), divisors)


def floored_division(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """R's ``%/%`` and ``%%`` for a finite ``y``."""
    x, y = np.broadcast_arrays(x, y)
    wholes, remainders = _floored_division(x.astype(float).ravel(), y.astype(float).ravel())
    return wholes.reshape(x.shape), remainders.reshape(x.shape)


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


@inner
def _total(x: Floats) -> Extended:
    total = from_float(0.0)
    for i in range(len(x)):
        total = add_float(total, x[i])
    return total


@inner
def corrected_mean(x: Floats) -> float:
    count = from_int(len(x))
    estimate, residuals = divide(_total(x), count), from_float(0.0)
    if not is_finite(estimate):
        return to_float(estimate)
    for i in range(len(x)):
        residuals = add(residuals, subtract(from_float(x[i]), estimate))
    return to_float(add(estimate, divide(residuals, count)))


@kernel
def _sum(x: Floats) -> float:
    return to_float(_total(x))


@kernel
def _mean(x: Floats) -> float:
    return corrected_mean(x)


@kernel
def _running(x: Floats, product: bool) -> Floats:
    values, total = np.empty(len(x)), from_float(1.0 if product else 0.0)
    for i in range(len(x)):
        total = multiply(total, from_float(x[i])) if product else add_float(total, x[i])
        values[i] = to_float(total)
    return values


@kernel
def _row_quotients(x: Floats, divisors: Floats) -> Floats:
    values = np.empty(len(x))
    for row in range(len(x)):
        total = _total(x[row])
        if divisors[row] != 1:
            total = divide(total, from_float(divisors[row]))
        values[row] = to_float(total)
    return values


@kernel
def _column_quotients(x: Floats, divisors: Floats) -> Floats:
    """All columns advance together, which spares a transposed copy."""
    width = x.shape[1]
    values, digits, exponents = (
        np.empty(width),
        np.empty(width, np.uint64),
        np.empty(width, np.int64),
    )
    for j in range(width):
        values[j], digits[j], exponents[j] = from_float(0.0)
    for row in range(len(x)):
        for j in range(width):
            total = add_float((values[j], digits[j], exponents[j]), x[row, j])
            values[j], digits[j], exponents[j] = total
    for j in range(width):
        values[j] = to_float(divide((values[j], digits[j], exponents[j]), from_float(divisors[j])))
    return values


@kernel
def _covariances(variables: Floats) -> Floats:
    count, n = variables.shape
    means, values = np.empty(count), np.empty((count, count))
    for i in range(count):
        means[i] = corrected_mean(variables[i])
        for j in range(i + 1):
            total = from_float(0.0)
            shift_i, shift_j = negate(from_float(means[i])), negate(from_float(means[j]))
            for k in range(n):
                first = add(from_float(variables[i, k]), shift_i)
                second = first if i == j else add(from_float(variables[j, k]), shift_j)
                total = add(total, multiply(first, second))
            values[i, j] = values[j, i] = to_float(divide(total, from_int(n - 1)))
    return values


@kernel
def _grouped_sums(values: Floats, groups: Ints, count: int) -> Floats:
    sums, digits, exponents = np.empty(count), np.empty(count, np.uint64), np.empty(count, np.int64)
    for group in range(count):
        sums[group], digits[group], exponents[group] = from_float(0.0)
    for i in range(len(values)):
        group = groups[i]
        total = add_float((sums[group], digits[group], exponents[group]), values[i])
        sums[group], digits[group], exponents[group] = total
    for group in range(count):
        sums[group] = to_float((sums[group], digits[group], exponents[group]))
    return sums


@kernel
def _floored_division(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The floor of the rounded quotient is corrected in 80 bits."""
    wholes, remainders = np.empty(len(x)), np.empty(len(x))
    for i in range(len(x)):
        first, divisor = from_float(np.floor(x[i] / y[i])), from_float(y[i])
        rest = subtract(from_float(x[i]), multiply(first, divisor))
        correction = floor(divide(rest, divisor))
        wholes[i] = to_float(add(first, correction) if is_finite(first) else first)
        remainders[i] = to_float(subtract(rest, multiply(correction, divisor)))
    return wholes, remainders
