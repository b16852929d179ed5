"""exp(x) = 2^(k / 128) * exp(r), where k is the integer nearest to 128 x / ln 2.

A table gives the first factor, and a short series the second.
"""

import math
from decimal import Context, Decimal

import numpy as np
from numpy.typing import NDArray

from .._compile import inlined, inner
from ._double import FRACTION_BITS, SMALLEST_NORMAL, bits_of, fma, from_bits

_STEP_BITS = 7
STEPS = 1 << _STEP_BITS
EXPONENT_SHIFT = FRACTION_BITS - _STEP_BITS
STEPS_PER_UNIT = float.fromhex("0x1.71547652b82fep7")
STEP_HIGH = float.fromhex("0x1.62e42fefa0000p-8")
STEP_LOW = float.fromhex("0x1.cf79abc9e3b39p-47")
#: Adding this leaves the nearest integer in the low bits of the sum.
ROUNDER = float.fromhex("0x1.8p52")
#: The coefficients of r^2 to r^5.
SERIES = (
    float.fromhex("0x1.ffffffffffdbdp-2"),
    float.fromhex("0x1.555555555543cp-3"),
    float.fromhex("0x1.55555cf172b91p-5"),
    float.fromhex("0x1.1111167a4d017p-7"),
)
#: From here on the power of two may leave the range of doubles.
EXTREME = 512.0
_HEADROOM = 2.0**1009


def _powers_of_two() -> NDArray[np.float64]:
    """For each step j: the relative error of the double 2^(j / 128), then that double.

    The double's bits are lowered by the part of the exponent that j itself will add.
    """
    precise = Context(prec=60)
    ratio = precise.power(2, precise.divide(1, STEPS))
    table = np.empty((STEPS, 2))
    power = Decimal(1)
    for row in table:
        nearest = float(power)
        error = precise.subtract(precise.divide(power, Decimal.from_float(nearest)), 1)
        row[:] = float(error), nearest
        power = precise.multiply(power, ratio)
    table.view(np.int64)[:, 1] -= np.arange(STEPS) << EXPONENT_SHIFT
    return table


POWERS_OF_TWO = _powers_of_two()


@inlined
def exp(x: float) -> float:
    return exp_of_pair(x, -0.0)  # the one addend that changes nothing, and so costs nothing


@inlined
def exp_of_pair(x: float, remainder: float) -> float:
    """The exponential of ``x + remainder``, where the remainder lies below x's last bit."""
    rounded = fma(x, STEPS_PER_UNIT, ROUNDER)
    steps = rounded - ROUNDER
    rest = fma(steps, -STEP_LOW, fma(steps, -STEP_HIGH, x)) + remainder
    row = bits_of(rounded) & (STEPS - 1)
    scale_bits = bits_of(POWERS_OF_TWO[row, 1]) + (bits_of(rounded) << EXPONENT_SHIFT)

    square = rest * rest
    low_terms = fma(fma(rest, SERIES[1], SERIES[0]), square, POWERS_OF_TWO[row, 0] + rest)
    excess = fma(square * square, fma(rest, SERIES[3], SERIES[2]), low_terms)
    if abs(x) < EXTREME:
        scale = from_bits(scale_bits)
        return fma(scale, excess, scale)
    return _extreme(x, scale_bits, excess)


@inner
def _extreme(x: float, scale_bits: int, excess: float) -> float:
    """Work at a moderate exponent, and move the result to its own."""
    if not abs(x) < 2 * EXTREME:
        return 0.0 if x < 0 else x * math.inf
    if x > 0:
        scale = from_bits(scale_bits - (1009 << FRACTION_BITS))
        return fma(scale, excess, scale) * _HEADROOM
    scale = from_bits(scale_bits + (1022 << FRACTION_BITS))
    gain = scale * excess
    result = scale + gain
    if result < 1.0:
        # It will be subnormal. Beside 1 it has a subnormal's last place, so it is rounded once.
        beside_one = result + 1.0
        lost = (1.0 - beside_one + result) + (scale - result + gain)
        result = (beside_one + lost) - 1.0
    return result * SMALLEST_NORMAL
