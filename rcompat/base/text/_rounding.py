"""R's rounding, which differs from Python's and NumPy's at decimal ties such as 0.15."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .._maths import log10

_MAX_EXPONENT = 308
_RELIABLE_DIGITS = 15
_LOG10_OF_2 = 0.3010299956639812
_TRUE_NAN = np.uint64(0x7FF8_0000_004E_614E)


def as_nan(values: Any) -> Any:
    """Mark the NaNs among `values` so that they print as NaN and not as NA.

    The mark is the NaN's payload. It survives copying, stacking and this module's rounding.
    """
    return np.where(np.isnan(values), _TRUE_NAN.view(np.float64), values)[()]


def is_true_nan(values: Any) -> Any:
    """Where `values` carry the mark of `as_nan`."""
    return np.asarray(values, dtype=np.float64).view(np.uint64) == _TRUE_NAN


def r_round(values: Any, digits: float = 0) -> Any:
    """R 4's `round`: a float for a scalar, else an array of the same shape."""
    return _each_finite(_round_one, values, math.floor(digits + 0.5))


def signif(values: Any, digits: int = 6) -> Any:
    """R's `signif`: a float for a scalar, else an array of the same shape."""
    return _each_finite(_signif_one, values, max(digits, 1))


def zapsmall(values: Any, digits: int = 7) -> Any:
    """R's `zapsmall`: round so that the largest value keeps about `digits` digits."""
    numbers = np.asarray(values, dtype=np.float64)
    largest = np.abs(numbers[~np.isnan(numbers)]).max(initial=0.0)
    return r_round(numbers, max(0, digits - log10(largest)) if largest > 0 else digits)


def _each_finite(rule: Callable[[float, int], float], values: Any, digits: int) -> Any:
    numbers = np.array(values, dtype=np.float64)
    chosen = np.isfinite(numbers) & (numbers != 0)
    numbers[chosen] = [math.copysign(rule(abs(x), digits), x) for x in numbers[chosen].tolist()]
    return numbers if numbers.ndim else float(numbers)


def _power_of_ten(exponent: int) -> float:
    """Beyond 10^22 the last bit depends on the method: R squares repeatedly."""
    power, square = 1.0, 10.0
    for bit in reversed(f"{abs(exponent):b}"):
        if bit == "1":
            power *= square
        square *= square
    return power if exponent >= 0 else 1 / power


def _split_scale(exponent: int) -> tuple[float, float]:
    """Two finite factors whose product is ten to the `exponent`."""
    excess = max(exponent - _MAX_EXPONENT, 0)
    return _power_of_ten(exponent - excess), _power_of_ten(excess)


def _round_one(size: float, digits: int) -> float:
    """The nearer, measured in doubles, of the two candidates; the even one if neither is."""
    if digits == 0:
        return float(round(size))
    if digits < -_MAX_EXPONENT:
        return 0.0
    if digits + (math.frexp(size)[1] - 0.5) * _LOG10_OF_2 > _RELIABLE_DIGITS:
        return size
    scale, extra = _split_scale(digits)
    scaled = scale * size * extra
    below, above = math.floor(scaled) / scale / extra, math.ceil(scaled) / scale / extra
    if size - below == above - size:
        return above if math.floor(scaled) % 2 else below
    return below if size - below < above - size else above


def _signif_one(size: float, digits: int) -> float:
    if digits > 22:
        return size
    decimals = digits - 1 - math.floor(log10(size))
    if decimals <= 0:
        scale = _power_of_ten(-decimals)
        return round(size / scale) * scale
    scale, extra = _split_scale(decimals)
    return round(size * scale * extra) / scale / extra
