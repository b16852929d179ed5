"""log(1 + x) and exp(x) - 1, which keep their precision for small x."""

import math

from .._compile import inlined, inner
from ._double import BITS_OF_ONE, FRACTION_BITS, FRACTION_MASK, bits_of, fma, from_bits

_LN_2_HIGH, _LN_2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_LOG2_E = 1.4426950408889634
_LOG_SERIES = (
    0.6666666666666735,
    0.3999999999940942,
    0.2857142874366239,
    0.22222198432149784,
    0.1818357216161805,
    0.15313837699209373,
    0.14798198605116586,
)
_EXP_SERIES = (
    -0.03333333333333313,
    0.0015873015872548146,
    -7.93650757867488e-05,
    4.008217827329362e-06,
    -2.0109921818362437e-07,
)
# The reference tests only a number's upper 32 bits, so its thresholds are cut off there.
_UNREDUCED = (float.fromhex("-0x1.2bec4p-2"), float.fromhex("0x1.a827ap-2"))
_SQRT_2 = float.fromhex("0x1.6a09ep0")
HALF_LN_2 = float.fromhex("0x1.62e43p-2")
_THREE_HALVES_LN_2 = float.fromhex("0x1.0a2b2p0")
_SATURATED = float.fromhex("-0x1.3687ap5")
_OVERFLOW = 709.782712893384


@inner
def log1p(x: float) -> float:
    """With 1 + x = 2^k (1 + f), it is k ln 2 + f - f^2 / 2 + a series in f / (2 + f)."""
    if not -1 < x < math.inf:
        return -math.inf if x == -1 else math.nan if x < 0 else x
    if abs(x) < 2.0**-29:
        return x if abs(x) < 2.0**-54 else fma(x * x, -0.5, x)
    if _UNREDUCED[0] < x < _UNREDUCED[1]:
        return x - _shortfall(x, 0.0)

    whole = 1.0 + x if x < 2.0**53 else x
    twos = float((bits_of(whole) - BITS_OF_ONE) >> FRACTION_BITS)
    lost = (1.0 - (whole - x) if twos > 0 else x - (whole - 1.0)) / whole if x < 2.0**53 else 0.0
    fraction = from_bits(bits_of(whole) & FRACTION_MASK | BITS_OF_ONE)
    if fraction >= _SQRT_2:
        twos, fraction = twos + 1, fraction / 2
    f, small_terms = fraction - 1.0, fma(twos, _LN_2_LOW, lost)
    if f == 0:
        return fma(twos, _LN_2_HIGH, small_terms)
    if -3 * 2.0**-21 <= f < 2.0**-20:
        shortfall = fma(-2 / 3, f, 1.0) * (0.5 * f * f) - small_terms
    else:
        shortfall = _shortfall(f, small_terms if twos != 0 else 0.0)
    return fma(twos, _LN_2_HIGH, f - shortfall)


@inlined
def _shortfall(f: float, small_terms: float) -> float:
    """By how much log(1 + f), with the small terms added, is less than f."""
    ratio, half_square, c = f / (2.0 + f), 0.5 * f * f, _LOG_SERIES
    z = ratio * ratio
    z2 = z * z
    series = fma(z, c[0], z2 * fma(z, c[2], c[1]))
    series = fma(z2 * z2, fma(z, c[4], c[3]), series)
    series = fma(z2 * z2 * z2, fma(z, c[6], c[5]), series)
    return half_square - (small_terms + (series + half_square) * ratio)


@inner
def expm1(x: float) -> float:
    """With x = k ln 2 + r, it is 2^k (1 + r - deficit) - 1, in the order that loses least."""
    if not _SATURATED < x <= _OVERFLOW:
        return -1.0 if x < 0 else x * math.inf
    if abs(x) < 2.0**-54:
        return x
    if abs(x) < HALF_LN_2:
        return x - fma(_rational_part(x), x, -(x * (0.5 * x)))

    rounding = 0.5 if x > 0 else -0.5
    twos = int(2 * rounding if abs(x) < _THREE_HALVES_LN_2 else x * _LOG2_E + rounding)
    high, low = fma(-twos, _LN_2_HIGH, x), twos * _LN_2_LOW
    r = high - low
    lost = high - r - low
    deficit = fma(_rational_part(r) - lost, r, -lost) - r * (0.5 * r)
    if twos == -1:
        return fma(0.5, r - deficit, -0.5)
    if twos == 1:
        return -2.0 * (deficit - (r + 0.5)) if r < -0.25 else fma(2.0, r - deficit, 1.0)
    if twos < 0 or twos > 56:
        return _times_power_of_two(1.0 - (deficit - r), twos) - 1.0
    scaled_one = _times_power_of_two(1.0, -twos)
    if twos < 20:
        return _times_power_of_two(1.0 - scaled_one - (deficit - r), twos)
    return _times_power_of_two(r - (deficit + scaled_one) + 1.0, twos)


@inlined
def _rational_part(r: float) -> float:
    z, c = r * (0.5 * r), _EXP_SERIES
    series = fma(z * z, fma(z, c[2], c[1]), fma(z, c[0], 1.0))
    series = fma((z * z) * (z * z), fma(z, c[4], c[3]), series)
    pivot = fma(-series, 0.5 * r, 3.0)
    return (series - pivot) / fma(-r, pivot, 6.0) * z


@inlined
def _times_power_of_two(x: float, twos: int) -> float:
    return from_bits(bits_of(x) + (twos << FRACTION_BITS))
