"""Log-likelihoods of the families, for AIC.

The densities take Loader's (2000) saddle-point form, in which large counts and shapes lose no
digits to the cancellation of log-gamma terms.
"""

import math

import numpy as np

from ..base import _maths
from ..base._sums import r_sum
from ..base._types import Bools, Floats

_STIRLING_SERIES = (1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)
_SERIES_START = 15.0
#: R's densities take a count this near to a whole number, relatively, for that number.
_WHOLE_TOLERANCE = 1e-9


def is_fractional(counts: Floats) -> Bools:
    """Which counts have a Poisson probability of 0 for not being whole."""
    return np.abs(counts - np.rint(counts)) > _WHOLE_TOLERANCE * np.maximum(counts, 1)


@np.errstate(all="ignore")
def log_likelihood(
    family: str, y: Floats, mu: Floats, prior: Floats, trials: Floats | None, deviance: float
) -> float:
    """The log-likelihood, with R's estimate of any scale: the mean deviance. NaN if quasi."""
    if family == "binomial":
        sizes = trials if trials is not None and (trials > 1).any() else prior
        repeats = np.where(sizes > 0, prior / sizes, 0.0)
        return r_sum(repeats * _log_binomial(np.rint(sizes * y), np.rint(sizes), mu))
    if family == "poisson":
        densities = _log_poisson(np.rint(y), mu)
        return r_sum(prior * np.where(is_fractional(y), -np.inf, densities))
    if family == "gaussian":
        spread = _maths.log(deviance / len(y) * 2 * math.pi) + 1
        return float(r_sum(_maths.log(prior)) - len(y) * spread) / 2
    total = r_sum(prior)
    dispersion = np.float64(deviance) / total
    if family == "Gamma":
        if not dispersion > 0:
            return math.nan
        shape = np.full(len(y), 1 / dispersion)
        return r_sum(prior * (_log_poisson(shape, shape * y / mu) + _maths.log(shape / y)))
    if family == "inverse.gaussian":
        spread = _maths.log(dispersion * 2 * math.pi) + 1
        return float(-total * spread - 3 * r_sum(prior * _maths.log(y))) / 2
    return math.nan


def _log_poisson(count: Floats, mean: Floats) -> Floats:
    """The log of ``mean ** count * exp(-mean) / gamma(count + 1)``, for any count from 0."""
    excess = (mean - count) / count
    log_ratio = np.where(np.abs(excess) < 0.5, _maths.log1p(excess), _maths.log(mean / count))
    at_mode = -0.5 * _maths.log(2 * math.pi * count) - _stirling_error(count)
    return np.where(count == 0, -mean, at_mode - count * (excess - log_ratio))


def _log_binomial(successes: Floats, size: Floats, chance: Floats) -> Floats:
    # Two Poisson counts, given their sum.
    failures = size - successes
    mixed = (
        _log_poisson(successes, size * chance)
        + _log_poisson(failures, size * (1 - chance))
        - _log_poisson(size, size)
    )
    pure = np.where(successes == 0, size * _maths.log1p(-chance), size * _maths.log(chance))
    return np.where(successes * failures == 0, pure, mixed)


def _stirling_error(n: Floats) -> Floats:
    """``log(n!)`` less Stirling's approximation to it."""
    error = np.polyval(_STIRLING_SERIES, 1 / (n * n)) / n
    small = (n > 0) & (n <= _SERIES_START)
    distinct, which = np.unique(n[small], return_inverse=True)
    log_factorials = np.array([math.lgamma(value + 1) for value in distinct])
    stirling = (distinct + 0.5) * _maths.log(distinct) - distinct + 0.5 * _maths.log(2 * math.pi)
    error[small] = (log_factorials - stirling)[which]
    return error
