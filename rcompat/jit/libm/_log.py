"""Logarithms: x = 2^k * centre * (1 + r), with the centre's from a table and r's from a series.

Close to 1 the table's term would cancel, so a longer series serves alone.
"""

import math

from .._compile import inlined, inner
from ._double import (
    BITS_OF_ONE,
    FRACTION_BITS,
    FRACTION_MASK,
    SMALLEST_NORMAL,
    bits_of,
    fma,
    from_bits,
)
from ._log_constants import (
    LN_2,
    LOG2_E,
    LOG2_SERIES,
    LOG2_SERIES_NEAR_ONE,
    LOG2_TABLE,
    LOG_SERIES,
    LOG_SERIES_NEAR_ONE,
    LOG_TABLE,
)

_FIRST_STRETCH = 0x3FE6000000000000  # 0.6875; the fractions run from here to twice that
_LOG_NEAR_ONE = (1 - 2.0**-4, 1 + float.fromhex("0x1.09p-4"))
_LOG2_NEAR_ONE = (1 - float.fromhex("0x1.5b51p-5"), 1 + float.fromhex("0x1.6ab2p-5"))
_SPLITTER = 2.0**27
_LOG10_E = 0.4342944819032518
_LOG10_2 = (0.30102999566361177, 3.694239077158931e-13)


@inlined
def decompose(x: float, first_stretch: int, row_bits: int) -> tuple[float, int, float]:
    """A positive number's power of two, its row in a table, and its fraction."""
    bits = bits_of(x)
    if x < SMALLEST_NORMAL:
        bits = bits_of(x * 2.0**FRACTION_BITS) - (FRACTION_BITS << FRACTION_BITS)
    offset = bits - first_stretch
    row = (offset & FRACTION_MASK) >> (FRACTION_BITS - row_bits)
    return float(offset >> FRACTION_BITS), row, from_bits(bits - (offset & ~FRACTION_MASK))


@inlined
def _at_the_edge(x: float) -> float:
    """Any logarithm of what is not both positive and finite."""
    if x == 0:
        return -math.inf
    return math.nan if x < 0 else x


@inner
def log(x: float) -> float:
    if _LOG_NEAR_ONE[0] <= x < _LOG_NEAR_ONE[1]:
        return _log_near_one(x - 1.0)
    if not 0 < x < math.inf:
        return _at_the_edge(x)
    twos, row, fraction = decompose(x, _FIRST_STRETCH, 7)
    r = fma(fraction, LOG_TABLE[row, 0], -1.0)
    of_centre = fma(twos, LN_2[0], LOG_TABLE[row, 1])
    high = of_centre + r
    low = fma(twos, LN_2[1], of_centre - high + r)
    square, c = r * r, LOG_SERIES
    higher_terms = fma(fma(r, c[4], c[3]), square, fma(r, c[2], c[1]))
    return fma(r * square, higher_terms, fma(square, c[0], low)) + high


@inlined
def _log_near_one(r: float) -> float:
    square, c = r * r, LOG_SERIES_NEAR_ONE
    cube = r * square
    series = fma(cube, c[10], fma(square, c[9], fma(r, c[8], c[7])))
    series = fma(series, cube, fma(square, c[6], fma(r, c[5], c[4])))
    series = fma(series, cube, fma(square, c[3], fma(r, c[2], c[1])))
    # The square's term reaches the last bit, so it comes from a half of r that squares exactly.
    half = fma(-_SPLITTER, r, fma(r, _SPLITTER, r))
    high = fma(half * half, c[0], r)
    low = fma(c[0] * (r - half), r + half, fma(half * half, c[0], r - high))
    return high + fma(series, cube, low)


@inner
def log2(x: float) -> float:
    if _LOG2_NEAR_ONE[0] <= x < _LOG2_NEAR_ONE[1]:
        return _log2_near_one(x - 1.0)
    if not 0 < x < math.inf:
        return _at_the_edge(x)
    twos, row, fraction = decompose(x, _FIRST_STRETCH, 6)
    r = fma(fraction, LOG2_TABLE[row, 0], -1.0)
    linear, linear_low = _times_log2_e(r)
    of_centre = twos + LOG2_TABLE[row, 1]
    high = of_centre + linear
    low = of_centre - high + linear + linear_low
    square, c = r * r, LOG2_SERIES
    series = fma(fma(r, c[3], c[2]), square, fma(r, c[1], c[0]))
    series = fma(fma(r, c[5], c[4]), square * square, series)
    return fma(square, series, low) + high


@inlined
def _times_log2_e(r: float) -> tuple[float, float]:
    high = r * LOG2_E[0]
    return high, fma(r, LOG2_E[1], fma(r, LOG2_E[0], -high))


@inlined
def _log2_near_one(r: float) -> float:
    linear, linear_low = _times_log2_e(r)
    square, c = r * r, LOG2_SERIES_NEAR_ONE
    fourth = square * square
    first_terms = fma(r, c[1], c[0])
    high = fma(first_terms, square, linear)
    low = fma(first_terms, square, linear - high) + linear_low
    middle_terms = fma(fma(r, c[5], c[4]), square, fma(r, c[3], c[2]))
    last_terms = fma(fma(r, c[9], c[8]), square, fma(r, c[7], c[6]))
    return high + fma(fma(last_terms, fourth, middle_terms), fourth, low)


@inner
def log10(x: float) -> float:
    if not 0 < x < math.inf:
        return _at_the_edge(x)
    twos, _, fraction = decompose(x, BITS_OF_ONE, 0)
    if twos < 0:  # both terms then have one sign, and nothing cancels
        twos, fraction = twos + 1, fraction / 2
    return log(fraction) * _LOG10_E + twos * _LOG10_2[1] + twos * _LOG10_2[0]
