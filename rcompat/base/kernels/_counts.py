"""Counts, as doubles. Each function gives NaN, and draws nothing, where a parameter is invalid.

Small means are drawn by inversion. For the others, equal draws dictate the published algorithms,
with their constants as they were printed:

- binomial: BTPE of Kachitvichyanukul and Schmeiser (1988), Communications of the ACM 31, 216-222;
- Poisson: PD of Ahrens and Dieter (1982), ACM Transactions on Mathematical Software 8, 163-179.
"""

import math
import sys
from typing import NamedTuple

import numpy as np

from ...jit import libm
from ...jit._compile import inlined, inner, kernel
from .._draws import norm_rand, polynomial, unif_rand
from .._extended import add_float, divide, from_float, to_float
from .._types import Floats, Ints, State
from ._continuous import chi_squared, gamma, laplace_draw

_NORMAL_PEAK = 0.3989422804014327
_HUGE_SIZE = sys.float_info.max / 2
_FACTORIALS = tuple(float(math.factorial(count)) for count in range(10))
#: PD's series for (log(1 + v) - v) / v^2, highest power first.
_LOG_SERIES = (0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5)


class _Binomial(NamedTuple):
    """A distribution whose ``p`` is at most one half."""

    size: int
    p: float
    q: float


@inner
def binomial(state: State, size: float, prob: float) -> float:
    if not (0 <= size < math.inf and size == np.floor(size) and 0 <= prob <= 1):
        return math.nan
    if size == 0 or prob == 0 or prob == 1:
        return size if prob == 1 else 0.0
    rarer = min(prob, 1.0 - prob)
    law = _Binomial(int(size), rarer, 1.0 - rarer)
    count = _invert_binomial(state, law) if size * rarer < 30 else _binomial_under_hat(state, law)
    return size - count if prob > 0.5 else float(count)


@inlined
def _step_ratio(law: _Binomial, count: int) -> float:
    """The probability of a count over that of the count before."""
    odds = law.p / law.q
    return odds * (law.size + 1) / count - odds


@inner
def _invert_binomial(state: State, law: _Binomial) -> int:
    of_zero, square, digits = 1.0, law.q, law.size
    while digits:  # not `pow`, whose last bits are others
        of_zero *= square if digits & 1 else 1.0
        square, digits = square * square, digits >> 1
    while True:
        left, mass = unif_rand(state), of_zero
        for count in range(112):
            if left < mass:
                return count
            left, mass = left - mass, mass * _step_ratio(law, count + 1)


@inner
def _binomial_under_hat(state: State, law: _Binomial) -> int:
    """The hat is a triangle, a parallelogram on each side of it, and two exponential tails."""
    peak = law.size * law.p + law.p
    half_width = int(2.195 * math.sqrt(law.size * law.p * law.q) - 4.6 * law.q) + 0.5
    middle = int(peak) + 0.5
    left, right = middle - half_width, middle + half_width
    band = 0.134 + 20.5 / (15.3 + int(peak))
    left_rate = _tail_rate((peak - left) / (peak - left * law.p))
    right_rate = _tail_rate((right - peak) / (right * law.q))
    body = half_width * (1.0 + band + band)
    with_left_tail = body + band / left_rate
    area = with_left_tail + band / right_rate
    while True:
        spot, height = unif_rand(state) * area, unif_rand(state)
        if spot <= half_width:
            return int(middle - half_width * height + spot)
        if spot <= body:
            place = left + (spot - half_width) / band
            height = height * band + 1.0 - abs(middle - place) / half_width
            is_inside = 0 < height <= 1
        elif spot <= with_left_tail:
            place = left + libm.log(height) / left_rate
            height, is_inside = height * (spot - body) * left_rate, int(place) >= 0
        else:
            place = right - libm.log(height) / right_rate
            height = height * (spot - with_left_tail) * right_rate
            is_inside = int(place) <= law.size
        if is_inside and _is_under_binomial(law, int(peak), int(place), height):
            return int(place)


@inlined
def _tail_rate(slope: float) -> float:
    return slope * (1.0 + 0.5 * slope)


@inner
def _is_under_binomial(law: _Binomial, mode: int, count: int, height: float) -> bool:
    """Whether the height is at most the count's probability over that of the mode."""
    variance = law.size * law.p * law.q
    distance = float(abs(count - mode))
    if distance <= 20 or distance >= variance / 2 - 1:
        ratio = 1.0
        for between in range(min(mode, count) + 1, max(mode, count) + 1):
            step = _step_ratio(law, between)
            ratio = ratio * step if count > mode else ratio / step
        return height <= ratio
    negated_square = np.int32(-((count - mode) ** 2))  # in R too it wraps, beyond 46340
    level, as_normal = libm.log(height), float(negated_square) / (2.0 * variance)
    quadratic = distance * (distance / 3.0 + 0.625) + 0.1666666666666
    margin = (distance / variance) * (quadratic / variance + 0.5)
    if not as_normal - margin <= level <= as_normal + margin:
        return level < as_normal
    hits, misses = count + 1.0, law.size - count + 1.0
    mode_hits, mode_misses = mode + 1.0, law.size - mode + 1.0
    log_ratio = (
        (mode + 0.5) * libm.log(mode_hits / hits)
        + (law.size - mode + 0.5) * libm.log(mode_misses / misses)
        + (count - mode) * libm.log(misses * law.p / (hits * law.q))
    )
    for argument in (mode_hits, mode_misses, hits, misses):
        log_ratio += _stirling_correction(argument)
    return level <= log_ratio


@inlined
def _stirling_correction(x: float) -> float:
    series = 140.0
    for coefficient in (99.0, 132.0, 462.0, 13860.0):
        series = coefficient - series / (x * x)
    return series / x / 166320.0


@inner
def poisson(state: State, mean: float, _: float) -> float:
    if not 0 < mean < math.inf:
        return 0.0 if mean == 0 else math.nan
    if mean < 10:
        return _invert_poisson(state, mean)
    count = np.floor(mean + math.sqrt(mean) * norm_rand(state))
    if count >= np.floor(mean - 1.1484):  # from here on, the Poisson mass is above the normal
        return count
    if count >= 0:
        chance, shortfall = unif_rand(state), mean - count
        if 6.0 * mean * mean * chance >= shortfall * shortfall * shortfall:
            return count
        factor, exponent = _poisson_mass(mean, count)
        normal_factor, normal_exponent = _normal_mass(mean, count)
        if normal_factor - chance * normal_factor <= factor * libm.exp(exponent - normal_exponent):
            return count
    return _poisson_under_laplace_hat(state, mean)


@inner
def _invert_poisson(state: State, mean: float) -> float:
    of_zero = libm.exp(-mean)
    while True:
        chance, mass, total = unif_rand(state), of_zero, of_zero
        for count in range(36):
            if chance <= total:
                return float(count)
            mass = mass * mean / (count + 1)
            total += mass


@inner
def _poisson_under_laplace_hat(state: State, mean: float) -> float:
    """From where the Poisson mass exceeds the normal one."""
    while True:
        offset, chance = laplace_draw(state)
        if 1.8 + offset > -0.6744:
            count = np.floor(mean + math.sqrt(mean) * (1.8 + offset))
            factor, exponent = _poisson_mass(mean, count)
            normal_factor, normal_exponent = _normal_mass(mean, count)
            wanted = factor * libm.exp(exponent + abs(offset))
            given = normal_factor * libm.exp(normal_exponent + abs(offset))
            if 0.1069 / mean * chance <= wanted - given:
                return count


@inner
def _poisson_mass(mean: float, count: float) -> tuple[float, float]:
    """As a factor and the exponent of another."""
    if count < 10:
        return libm.pow(mean, count) / _FACTORIALS[int(count)], -mean
    correction, relative = 1.0 / 12.0 / count, (mean - count) / count
    correction -= 4.8 * correction * correction * correction
    if abs(relative) <= 0.25:
        exponent = count * relative * relative * polynomial(_LOG_SERIES, relative)
    else:
        exponent = count * libm.log(1.0 + relative) - (mean - count)
    return _NORMAL_PEAK / math.sqrt(count), exponent - correction


@inner
def _normal_mass(mean: float, count: float) -> tuple[float, float]:
    """Of the unit interval from ``count``, by a Hermite series, in the form of `_poisson_mass`."""
    first = 1.0 / 24.0 / mean
    second = 0.3 * first * first
    third = 1.0 / 7.0 * first * second
    series = (
        third,
        second - 15.0 * third,
        first - 6.0 * second + 45.0 * third,
        1.0 - first + 3.0 * second - 15.0 * third,
    )
    deviate = (0.5 - (mean - count)) / math.sqrt(mean)
    square = deviate * deviate
    return _NORMAL_PEAK / math.sqrt(mean) * polynomial(series, square), -0.5 * square


@inner
def negative_binomial_by_prob(state: State, size: float, prob: float) -> float:
    if not (size > 0 and 0 < prob <= 1):
        return math.nan
    return poisson(state, gamma(state, min(size, _HUGE_SIZE), (1.0 - prob) / prob), 0.0)


@inner
def negative_binomial_by_mean(state: State, size: float, mean: float) -> float:
    if not (size > 0 and 0 <= mean < math.inf):
        return math.nan
    size = min(size, _HUGE_SIZE)
    return poisson(state, gamma(state, size, mean / size), 0.0)


@inner
def noncentral_chi_squared(state: State, df: float, centrality: float) -> float:
    """A Poisson mixture of central ones."""
    if not (df >= 0 and 0 <= centrality < math.inf):
        return math.nan
    extra = chi_squared(state, 2.0 * poisson(state, 0.5 * centrality, 0.0), 0.0)
    return extra + gamma(state, df / 2.0, 2.0)


@kernel
def multinomials(state: State, count: int, size: int, probabilities: Floats) -> Ints:
    """A row for each draw. Each cell takes a binomial share of what the earlier ones left."""
    cells = len(probabilities)
    shares, mass = np.ones(cells), from_float(0.0)  # R keeps the mass in 80 bits
    for cell in range(cells):
        mass = add_float(mass, probabilities[cell])
    for cell in range(cells - 1):
        own = probabilities[cell]
        shares[cell] = min(to_float(divide(from_float(own), mass)), 1.0) if own else 0.0
        mass = add_float(mass, -own)
    counts = np.empty((count, cells), np.int64)
    for draw in range(count):
        left = size
        for cell in range(cells):
            counts[draw, cell] = int(binomial(state, float(left), shares[cell])) if left else 0
            left -= counts[draw, cell]
    return counts
