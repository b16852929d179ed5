"""x^y = exp(y log x), with the logarithm carried in two doubles."""

import math

import numpy as np

from .._compile import inlined, inner
from ._double import fma
from ._exp import exp_of_pair
from ._log import decompose
from ._log_constants import LN_2, WIDE_LOG_SERIES, WIDE_LOG_TABLE

_FIRST_STRETCH = 0x3FE6955500000000


@inner
def pow(x: float, y: float) -> float:
    if not (0 < abs(x) < math.inf and 0 < abs(y) < math.inf):
        return math.pow(x, y)  # the C standard fixes these results
    if x < 0 and y != np.floor(y):
        return math.nan
    high, low = _wide_log(abs(x))
    exponent = y * high
    size = exp_of_pair(exponent, fma(y, low, fma(y, high, -exponent)))
    return -size if x < 0 and y / 2 != np.floor(y / 2) else size


@inlined
def _wide_log(x: float) -> tuple[float, float]:
    twos, row, fraction = decompose(x, _FIRST_STRETCH, 7)
    r, c = fma(fraction, WIDE_LOG_TABLE[row, 0], -1.0), WIDE_LOG_SERIES
    of_centre = fma(twos, LN_2[0], WIDE_LOG_TABLE[row, 1])
    quadratic = r * (c[0] * r)
    to_linear = of_centre + r
    to_quadratic = to_linear + quadratic

    # What each of those steps rounded away, then the higher terms.
    lost = fma(twos, LN_2[1], WIDE_LOG_TABLE[row, 2]) + (of_centre - to_linear + r)
    lost = lost + fma(c[0] * r, r, -quadratic) + (to_linear - to_quadratic + quadratic)
    series = fma(fma(r, c[6], c[5]), quadratic, fma(r, c[4], c[3]))
    low = fma(r * quadratic, fma(quadratic, series, fma(r, c[2], c[1])), lost)
    high = to_quadratic + low
    return high, to_quadratic - high + low
