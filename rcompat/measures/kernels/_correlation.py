"""Pearson's correlations over the complete pairs, in the 80-bit arithmetic of R's ``cor``."""

import numpy as np

from ...base._extended import (
    Extended,
    Word,
    add,
    add_float,
    divide,
    from_float,
    from_int,
    is_finite,
    multiply,
    subtract,
    to_float,
)
from ...base._types import Floats
from ...jit._compile import inner, kernel
from ...jit._interrupt import check_interrupt

_NONE, _ONE, _LAST = np.uint64(0), np.uint64(1), np.uint64(63)
_HALF_WORD, _LOW_HALF = np.uint64(32), np.uint64(2**32 - 1)


def pairwise_correlations(x: Floats) -> Floats:
    """``cor(x, use = "pairwise.complete.obs")``: NaN where a column of a pair is constant."""
    return _correlations(np.array(x.T, np.float64, order="C"))


def correlation(x: Floats, y: Floats) -> float:
    """The same for two vectors."""
    return _one_correlation(np.array(x, np.float64), np.array(y, np.float64))


@inner
def _wide_product(a: Word, b: Word) -> tuple[Word, Word]:
    a_high, a_low, b_high, b_low = a >> _HALF_WORD, a & _LOW_HALF, b >> _HALF_WORD, b & _LOW_HALF
    first = a_high * b_low + (a_low * b_low >> _HALF_WORD)
    second = a_low * b_high + (first & _LOW_HALF)
    return a_high * b_high + (first >> _HALF_WORD) + (second >> _HALF_WORD), a * b


@inner
def _square_root(x: Extended) -> Extended:
    """Of a positive number, correctly rounded: the root of 128 digits is found bit by bit."""
    sign, digits, exponent = x
    if not is_finite(x):
        return x
    high, low = (digits, _NONE) if exponent & 1 else (digits >> _ONE, digits << _LAST)
    root = _NONE
    for bit in range(63, -1, -1):
        trial = root | (_ONE << np.uint64(bit))
        if _wide_product(trial, trial) <= (high, low):
            root = trial
    if root + _ONE != _NONE and _wide_product(root, root + _ONE) < (high, low):
        root += _ONE
    return sign, root, exponent >> 1


@inner
def pair_correlation(x: Floats, y: Floats) -> float:
    count, x_mean, y_mean = 0, from_float(0.0), from_float(0.0)
    for i in range(len(x)):
        if x[i] == x[i] and y[i] == y[i]:
            count, x_mean, y_mean = count + 1, add_float(x_mean, x[i]), add_float(y_mean, y[i])
    if count < 2:
        return np.nan
    x_mean, y_mean = divide(x_mean, from_int(count)), divide(y_mean, from_int(count))
    products, x_squares, y_squares = from_float(0.0), from_float(0.0), from_float(0.0)
    for i in range(len(x)):
        if x[i] == x[i] and y[i] == y[i]:
            across, up = subtract(from_float(x[i]), x_mean), subtract(from_float(y[i]), y_mean)
            products = add(products, multiply(across, up))
            x_squares = add(x_squares, multiply(across, across))
            y_squares = add(y_squares, multiply(up, up))
    if x_squares[0] == 0 or y_squares[0] == 0:
        return np.nan
    degrees = from_int(count - 1)
    spreads = multiply(
        _square_root(divide(x_squares, degrees)), _square_root(divide(y_squares, degrees))
    )
    value = to_float(divide(divide(products, degrees), spreads))
    return np.sign(value) if abs(value) > 1 else value


@kernel
def _one_correlation(x: Floats, y: Floats) -> float:
    return pair_correlation(x, y)


@kernel
def _correlations(variables: Floats) -> Floats:
    values = np.empty((len(variables), len(variables)))
    for i in range(len(variables)):
        for j in range(i + 1):
            check_interrupt()
            values[i, j] = values[j, i] = pair_correlation(variables[i], variables[j])
    return values
