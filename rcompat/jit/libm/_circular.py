"""Sine and cosine: an angle is a multiple of 1/128, which a table has, plus a small rest.

An angle is carried as a double and its remainder. The constants are those of IBM's Accurate
Mathematical Library (see NOTICE).
"""

import math
from decimal import Context, Decimal, localcontext

import numpy as np
from numpy.typing import NDArray

from .._compile import inlined, inner
from ._double import bits_of, fma

_STEPS_PER_UNIT, _ROWS = 128, 110
_TO_STEP, _TO_INTEGER = 1.5 * 2.0**45, 1.5 * 2.0**52  # adding one of these rounds
_QUARTER_TURN = (math.pi / 2, 6.123233995736766e-17)
QUARTER_TURN_PARTS = (
    1.5707963407039642,
    -1.3909067564377153e-08,
    -4.97899623147991e-17,
    -1.9034889620193266e-25,
)
_SMALL_SINE_SERIES = (
    -2.5022014848318398e-08,
    2.755729806860771e-06,
    -0.00019841269834414642,
    0.008333333333332329,
    -0.16666666666666666,
)
_SMALL, _IN_TABLE = 0.126, 0.85546875
_COMPLEMENT_IN_TABLE = float.fromhex("0x1.368fdp1")
#: Beyond this the four parts of a quarter turn do not suffice, and the local C library serves.
REDUCIBLE = float.fromhex("0x1.921fbp26")


def _table() -> NDArray[np.float64]:
    """For each step: the sine and its remainder, the cosine and its remainder."""
    rows = []
    with localcontext(Context(prec=50)):
        terms = [Decimal(_STEPS_PER_UNIT) ** -n / math.factorial(n) for n in range(20)]
        step_cos, step_sin = (sum(terms[n::4]) - sum(terms[n + 2 :: 4]) for n in (0, 1))
        sine, cosine = Decimal(0), Decimal(1)
        for _ in range(_ROWS):
            rows.append([(float(v), float(v - Decimal(float(v)))) for v in (sine, cosine)])
            sine, cosine = sine * step_cos + cosine * step_sin, cosine * step_cos - sine * step_sin
    return np.array(rows).reshape(_ROWS, 4)


_TABLE = _table()


@inner
def sin(x: float) -> float:
    if abs(x) < 2.0**-26:
        return x
    if abs(x) < _IN_TABLE:
        return _sine(x, 0.0)
    if abs(x) < _COMPLEMENT_IN_TABLE:
        return math.copysign(_cosine(_QUARTER_TURN[0] - abs(x), _QUARTER_TURN[1]), x)
    return _sine_after_turning(x, 0) if abs(x) < REDUCIBLE else math.sin(x)


@inner
def cos(x: float) -> float:
    if abs(x) < _IN_TABLE:
        return _cosine(x, 0.0)
    if abs(x) < _COMPLEMENT_IN_TABLE:
        rough = _QUARTER_TURN[0] - abs(x)
        complement = rough + _QUARTER_TURN[1]
        return _sine(complement, rough - complement + _QUARTER_TURN[1])
    return _sine_after_turning(x, 1) if abs(x) < REDUCIBLE else math.cos(x)


@inner
def _sine_after_turning(x: float, more_quarters: int) -> float:
    rounded, parts = fma(x, 2 / math.pi, _TO_INTEGER), QUARTER_TURN_PARTS
    back = _TO_INTEGER - rounded
    coarse = fma(back, parts[1], fma(back, parts[0], x))
    finer = fma(back, parts[2], coarse)
    angle = fma(back, parts[3], finer)
    remainder = fma(back, parts[2], coarse - finer) + fma(back, parts[3], finer - angle)
    quarters = bits_of(rounded) + more_quarters
    value = _cosine(angle, remainder) if quarters & 1 else _sine(angle, remainder)
    return -value if quarters & 2 else value


@inlined
def _nearest_step(size: float) -> tuple[int, float]:
    rounded = size + _TO_STEP
    return bits_of(rounded) & (_STEPS_PER_UNIT - 1), size - (rounded - _TO_STEP)


@inlined
def _sine_factor(square: float) -> float:
    """(sin r - r) / r^3."""
    return fma(square, 0.008333332142857223, -0.16666666666666488)


@inlined
def _versine(square: float) -> float:
    """1 - cos r."""
    return square * fma(square, fma(square, 0.001388888740079376, -0.04166666666666644), 0.5)


@inner
def _sine(angle: float, remainder: float) -> float:
    if abs(angle) < _SMALL:
        square, series = angle * angle, 0.0
        for coefficient in _SMALL_SINE_SERIES:
            series = fma(series, square, coefficient)
        return angle + fma(fma(series, angle, -0.5 * remainder), square, remainder)
    row, rest = _nearest_step(abs(angle))
    remainder, square = (remainder if angle > 0 else -remainder), rest * rest
    rest_sine = rest + fma(rest * square, _sine_factor(square), remainder)
    rest_versine = fma(rest, remainder, _versine(square))
    change = fma(-rest_versine, _TABLE[row, 0], fma(rest_sine, _TABLE[row, 3], _TABLE[row, 1]))
    return math.copysign(_TABLE[row, 0] + fma(rest_sine, _TABLE[row, 2], change), angle)


@inner
def _cosine(angle: float, remainder: float) -> float:
    row, rest = _nearest_step(abs(angle))
    rest += -remainder if angle < 0 else remainder
    square = rest * rest
    rest_sine = fma(rest * square, _sine_factor(square), rest)
    change = fma(-_versine(square), _TABLE[row, 2], fma(-rest_sine, _TABLE[row, 1], _TABLE[row, 3]))
    return _TABLE[row, 2] + fma(-rest_sine, _TABLE[row, 0], change)
