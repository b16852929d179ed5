"""``tan``, ``asin``, ``acos`` and ``atan``, rounded to the nearest double.

The reference's are within 0.62 of a last digit, so they nearly always give just that. Work is done
in pairs of doubles (Dekker, 1971), which carry some 32 digits.
"""

import math
from typing import TypeAlias

import numpy as np

from ._compile import inlined, inner
from .libm._circular import QUARTER_TURN_PARTS, REDUCIBLE
from .libm._double import fma

Pair: TypeAlias = tuple[float, float]

_SERIES_TERMS = 12
_LINEAR = 2.0**-27  # below this, these functions round to their argument
_STEEP = 2.0**60


@inlined
def _pair(large: float, small: float) -> Pair:
    total = large + small
    return total, small - (total - large)


@inner
def _add(a: Pair, b: Pair) -> Pair:
    total = a[0] + b[0]
    from_b = total - a[0]
    return _pair(total, (a[0] - (total - from_b)) + (b[0] - from_b) + a[1] + b[1])


@inner
def _multiply(a: Pair, b: Pair) -> Pair:
    product = a[0] * b[0]
    return _pair(product, fma(a[0], b[0], -product) + a[0] * b[1] + a[1] * b[0])


@inner
def _divide(a: Pair, b: Pair) -> Pair:
    quotient = a[0] / b[0]
    return _pair(quotient, _add(a, _multiply((-quotient, 0.0), b))[0] / b[0])


@inner
def _sine_and_cosine(angle: float) -> tuple[Pair, Pair]:
    quarters = np.rint(angle * (2 / math.pi))
    rest = (angle, 0.0)
    for part in QUARTER_TURN_PARTS:
        rest = _add(rest, _multiply((-quarters, 0.0), (part, 0.0)))
    square, one = _multiply(rest, rest), (1.0, 0.0)
    sine = cosine = one
    for order in range(2 * _SERIES_TERMS, 0, -2):
        sine = _add(one, _divide(_multiply(sine, square), (-order * (order + 1.0), 0.0)))
        cosine = _add(one, _divide(_multiply(cosine, square), (-order * (order - 1.0), 0.0)))
    sine = _multiply(sine, rest)
    for _ in range(int(quarters) & 3):
        sine, cosine = cosine, (-sine[0], -sine[1])
    return sine, cosine


@inner
def _angle_of(rise: Pair, run: Pair, guess: float) -> float:
    """The guess, plus the sine of its error."""
    sine, cosine = _sine_and_cosine(guess)
    error = _add(_multiply(rise, cosine), _multiply((-run[0], -run[1]), sine))
    return guess + error[0] / math.sqrt(rise[0] * rise[0] + run[0] * run[0])


@inner
def _other_side(x: float) -> Pair:
    """The square root of ``1 - x^2``."""
    square = _add((1.0, 0.0), _multiply((-x, 0.0), (x, 0.0)))
    root = math.sqrt(square[0])
    return _pair(root, (fma(-root, root, square[0]) + square[1]) / (2 * root))


@inner
def tan(x: float) -> float:
    if not _LINEAR <= abs(x) < REDUCIBLE:
        return math.tan(x)
    sine, cosine = _sine_and_cosine(x)
    return _divide(sine, cosine)[0]


@inner
def asin(x: float) -> float:
    guess = math.asin(x)
    return _angle_of((x, 0.0), _other_side(x), guess) if _LINEAR <= abs(x) < 1 else guess


@inner
def acos(x: float) -> float:
    guess = math.acos(x)
    return _angle_of(_other_side(x), (x, 0.0), guess) if abs(x) < 1 else guess


@inner
def atan(x: float) -> float:
    guess = math.atan(x)
    return _angle_of((x, 0.0), (1.0, 0.0), guess) if _LINEAR <= abs(x) < _STEEP else guess
