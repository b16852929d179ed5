"""Continuous variates. Each function gives NaN, and draws nothing, where a parameter is invalid.

Equal draws dictate the published algorithms, with their constants as they were printed:

- exponential: SA of Ahrens and Dieter (1972), Communications of the ACM 15, 873-882;
- gamma: GS of Ahrens and Dieter (1974), Computing 12, 223-246, below a shape of 1, and otherwise
  GD of Ahrens and Dieter (1982), Communications of the ACM 25, 47-54;
- beta: BB and BC of Cheng (1978), Communications of the ACM 21, 317-322.
"""

import math
import sys

from ...jit import libm
from ...jit._compile import inlined, inner
from .._draws import norm_rand, polynomial, unif_rand
from .._types import State

_LOG_2, _LOG_4, _ONE_PLUS_LOG_5 = 0.6931471805599453, 1.3862944, 2.609438
_LARGEST = sys.float_info.max

# fmt: off
#: The partial sums of log(2)^k / k!, from k = 2.
_SERIES_OF_ONE = (
    0.9333736875190459, 0.9888777961838675, 0.9984959252914960, 0.9998292811061389,
    0.9999833164100727, 0.9999985691438767, 0.9999998906925558, 0.9999999924734159,
    0.9999999995283275, 0.9999999999728814, 0.9999999999985598, 0.9999999999999289,
    0.9999999999999968, 0.9999999999999999, 1.0,
)
# GD's series for its log quotient, highest power first: in 1 / shape, and in the relative deviate.
_AT_MODE = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669)
_NEAR_MODE = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333)
# fmt: on


@inlined
def uniform(state: State, low: float, high: float) -> float:
    if not -math.inf < low <= high < math.inf:
        return math.nan
    return low if low == high else low + (high - low) * unif_rand(state)


@inlined
def normal(state: State, mean: float, sd: float) -> float:
    if math.isnan(mean) or not 0 <= sd < math.inf:
        return math.nan
    return mean if sd == 0 or math.isinf(mean) else mean + sd * norm_rand(state)


@inner
def log_normal(state: State, mean: float, sd: float) -> float:
    return libm.exp(normal(state, mean, sd))


@inner
def weibull(state: State, shape: float, scale: float) -> float:
    if not (0 < shape < math.inf and 0 < scale < math.inf):
        return 0.0 if scale == 0 else math.nan
    return scale * libm.pow(-libm.log(unif_rand(state)), 1.0 / shape)


@inner
def exp_rand(state: State) -> float:
    """A standard exponential: the draw's leading zeros count multiples of log(2)."""
    multiples, rest = 0.0, 2.0 * unif_rand(state)
    while rest <= 1.0:
        multiples, rest = multiples + _LOG_2, 2.0 * rest
    rest -= 1.0
    if rest <= _LOG_2:
        return multiples + rest
    least = unif_rand(state)
    for bound in _SERIES_OF_ONE:
        least = min(least, unif_rand(state))
        if rest <= bound:
            break
    return multiples + least * _LOG_2


@inner
def exponential(state: State, scale: float, _: float) -> float:
    if not 0 < scale < math.inf:
        return 0.0 if scale == 0 else math.nan
    return scale * exp_rand(state)


@inner
def gamma(state: State, shape: float, scale: float) -> float:
    if math.isnan(shape) or math.isnan(scale):
        return math.nan
    if shape <= 0 or scale <= 0:
        return 0.0 if shape == 0 or scale == 0 else math.nan
    if math.isinf(shape) or math.isinf(scale):
        return math.inf
    if shape < 1:
        return scale * _gamma_of_small_shape(state, shape)
    # The variate is the square of a nearly normal one, whose mode is `centre`.
    centre, deviate = math.sqrt(shape - 0.5), norm_rand(state)
    root = centre + 0.5 * deviate
    if deviate >= 0 or _normal_will_do(unif_rand(state), deviate, shape, centre):
        return scale * (root * root)
    root = centre + 0.5 * _deviate_under_laplace_hat(state, shape, centre)
    return scale * root * root


@inner
def _gamma_of_small_shape(state: State, shape: float) -> float:
    """The hat is a power up to 1, and an exponential beyond."""
    area = 1.0 + 0.36787944117144233 * shape
    while True:
        spot = area * unif_rand(state)
        if spot < 1.0:
            value = shortfall = libm.exp(libm.log(spot) / shape)
        else:
            value = -libm.log((area - spot) / shape)
            shortfall = (1.0 - shape) * libm.log(value)
        if exp_rand(state) >= shortfall:
            return value


@inner
def _log_quotient(deviate: float, shape: float, centre: float) -> float:
    """Of the wanted density of the deviate to the normal one."""
    inverse, relative = 1.0 / shape, deviate / (2.0 * centre)
    at_mode = polynomial(_AT_MODE, inverse) * inverse
    if abs(relative) <= 0.25:
        half_square = 0.5 * deviate * deviate
        return at_mode + half_square * polynomial(_NEAR_MODE, relative) * relative
    quadratic = at_mode - centre * deviate + 0.25 * deviate * deviate
    return quadratic + 2.0 * (shape - 0.5) * libm.log(1.0 + relative)


@inlined
def _normal_will_do(chance: float, deviate: float, shape: float, centre: float) -> bool:
    if (5.656854 - centre * 12.0) * chance <= deviate * deviate * deviate:
        return True
    is_positive = centre + 0.5 * deviate > 0
    return is_positive and libm.log(1.0 - chance) <= _log_quotient(deviate, shape, centre)


@inlined
def _laplace_hat(shape: float, centre: float) -> tuple[float, float, float]:
    """Its location, width and height."""
    if shape <= 3.686:
        return 0.463 + centre + 0.178 * (shape - 0.5), 1.235, 0.195 / centre - 0.079 + 0.16 * centre
    if shape <= 13.022:
        return 1.654 + 0.0076 * (shape - 0.5), 1.68 / centre + 0.275, 0.062 / centre + 0.024
    return 1.77, 0.75, 0.1515 / centre


@inlined
def laplace_draw(state: State) -> tuple[float, float]:
    """A standard double exponential, and a uniform for its test, which also gave the sign."""
    size, signed = exp_rand(state), 2.0 * unif_rand(state) - 1.0
    return -size if signed < 0 else size, abs(signed)


@inner
def _deviate_under_laplace_hat(state: State, shape: float, centre: float) -> float:
    """From where the wanted density exceeds the normal one."""
    location, width, height = _laplace_hat(shape, centre)
    while True:
        offset, chance = laplace_draw(state)
        deviate = location + width * offset
        if deviate >= -0.71874483771719:
            excess = libm.expm1(_log_quotient(deviate, shape, centre))
            ratio = libm.exp(abs(offset) - 0.5 * deviate * deviate)
            if excess > 0 and height * chance <= excess * ratio:
                return deviate


@inner
def chi_squared(state: State, df: float, _: float) -> float:
    return gamma(state, df / 2.0, 2.0) if 0 <= df < math.inf else math.nan


@inner
def student(state: State, df: float, _: float) -> float:
    if not df > 0:
        return math.nan
    deviate = norm_rand(state)
    return deviate if math.isinf(df) else deviate / math.sqrt(gamma(state, df / 2.0, 2.0) / df)


@inner
def beta(state: State, first: float, second: float) -> float:
    if not (first >= 0 and second >= 0):
        return math.nan
    small, large = min(first, second), max(first, second)
    if math.isinf(small):
        return 0.5
    if large == 0:
        return 0.0 if unif_rand(state) < 0.5 else 1.0
    if small == 0 or math.isinf(large):
        return 1.0 if first > second else 0.0
    # One shape stands against a draw that takes the place of the other.
    if small > 1:
        for_small, for_large = _beta_weight_with_a_mode(state, small, large), large
    else:
        for_small, for_large = small, _beta_weight_without_a_mode(state, small, large)
    return (for_small if first == small else for_large) / (for_small + for_large)


@inlined
def _log_logistic(chance: float, spread: float, shape: float) -> tuple[float, float]:
    """A logistic deviate, and the shape times its exponential."""
    deviate = spread * libm.log(chance / (1.0 - chance))
    return deviate, min(shape * libm.exp(deviate), _LARGEST)


@inner
def _beta_weight_with_a_mode(state: State, small: float, large: float) -> float:
    total = small + large
    spread = math.sqrt((total - 2.0) / (2.0 * small * large - total))
    if not 0 < spread < math.inf:  # the product has overflowed, and the variance is nil
        return small
    while True:
        chance = unif_rand(state)
        height = chance * chance * unif_rand(state)
        deviate, weight = _log_logistic(chance, spread, small)
        linear = (small + 1.0 / spread) * deviate - _LOG_4
        squeeze = small + linear - weight
        if squeeze + _ONE_PLUS_LOG_5 >= 5.0 * height:
            return weight
        needed = libm.log(height)
        if squeeze > needed or not linear + total * libm.log(total / (large + weight)) < needed:
            return weight


@inner
def _beta_weight_without_a_mode(state: State, small: float, large: float) -> float:
    total, spread, gap = small + large, 1.0 / small, 1.0 + large - small
    left_limit = gap * (0.0138889 + 0.0416667 * small) / (large * spread - 0.777778)
    right_limit = 0.25 + (0.5 + 0.25 / gap) * small
    while True:
        chance, other = unif_rand(state), unif_rand(state)
        if chance < 0.5:
            height = chance * (chance * other)
            is_sure, is_hopeless = False, 0.25 * other + height - chance * other >= left_limit
        else:
            height = chance * chance * other
            is_sure, is_hopeless = height <= 0.25, height >= right_limit
        if is_sure or not is_hopeless:
            deviate, weight = _log_logistic(chance, spread, large)
            density = total * (libm.log(total / (small + weight)) + deviate) - _LOG_4
            if is_sure or density >= libm.log(height):
                return weight
