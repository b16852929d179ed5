"""Kernels for what a family computes row by row: links, variances and deviances.

Means are held away from their limits exactly where R holds them, because those limits decide where
a separated fit stops.
"""

import math

import numpy as np

from ....base._draws import normal_quantile
from ....base._types import Floats
from ....jit import libm
from ....jit._compile import inlined, inner, kernel

IDENTITY, LOG, LOGIT, PROBIT, CAUCHIT, CLOGLOG, SQRT, INVERSE, INVERSE_SQUARE, POWER = range(10)
# Variance functions. The two quasi ones differ from their namesakes in how they treat y = 0 and
# means below 0.
CONSTANT, BINOMIAL, POISSON, GAMMA, INVERSE_GAUSSIAN, QUASI_GAMMA, QUASI_INVERSE_GAUSSIAN = range(7)
# The only one with a parameter, ``theta``.
NEGATIVE_BINOMIAL = 7

EPSILON = 2.0**-52
LOGIT_LIMIT = 30.0
_PROBIT_LIMIT = 8.125890664701906  # -qnorm(EPSILON)
_CAUCHIT_LIMIT = 1.0 / (math.pi * EPSILON)  # the cotangent, which rounds to this
_CLOGLOG_LIMIT = 700.0


@inlined
def _at_least(value: float, floor: float) -> float:
    return floor if value < floor else value  # unlike max, this keeps a NaN


@inlined
def _at_most(value: float, ceiling: float) -> float:
    return ceiling if value > ceiling else value


@inner
def _link(link: int, exponent: float, mu: float) -> float:
    if link == IDENTITY:
        return mu
    if link == LOG:
        return libm.log(mu)
    if link == LOGIT:
        return libm.log(mu / (1.0 - mu))
    if link == CLOGLOG:
        return libm.log(-libm.log(1.0 - mu))
    if link == SQRT:
        return math.sqrt(mu)
    if link == INVERSE:
        return 1.0 / mu
    if link == INVERSE_SQUARE:
        return 1.0 / (mu * mu)
    if link == POWER:
        return libm.pow(mu, exponent)
    if not 0.0 < mu < 1.0:
        return -math.inf if mu == 0.0 else math.inf if mu == 1.0 else math.nan
    if link == PROBIT:
        return normal_quantile(mu)
    if mu == 0.5:
        return 0.0
    return -1.0 / math.tan(math.pi * mu) if mu < 0.5 else 1.0 / math.tan(math.pi * (1.0 - mu))


@inlined
def _mean_and_slope(link: int, exponent: float, eta: float) -> tuple[float, float]:
    """The mean for a linear predictor, and its derivative."""
    if link == LOGIT:
        if abs(eta) > LOGIT_LIMIT:  # a jump, not a clip
            odds = EPSILON if eta < 0.0 else 1.0 / EPSILON
            return odds / (1.0 + odds), EPSILON
        odds = libm.exp(eta)
        return odds / (1.0 + odds), odds / ((1.0 + odds) * (1.0 + odds))
    if link == LOG:
        mu = _at_least(libm.exp(eta), EPSILON)
        return mu, mu
    if link == IDENTITY:
        return eta, 1.0
    return _rarer_mean_and_slope(link, exponent, eta)


@inner
def _rarer_mean_and_slope(link: int, exponent: float, eta: float) -> tuple[float, float]:
    if link == SQRT:
        return eta * eta, 2.0 * eta
    if link == INVERSE:
        return 1.0 / eta, -1.0 / (eta * eta)
    if link == INVERSE_SQUARE:
        root = math.sqrt(eta)
        return 1.0 / root, -1.0 / (2.0 * eta * root)
    if link == POWER:
        mu = _at_least(libm.pow(eta, 1.0 / exponent), EPSILON)
        slope = (1.0 / exponent) * libm.pow(eta, 1.0 / exponent - 1.0)
    elif link == CLOGLOG:
        hazard = libm.exp(_at_most(eta, _CLOGLOG_LIMIT))
        mu = _at_least(_at_most(-libm.expm1(-hazard), 1.0 - EPSILON), EPSILON)
        slope = hazard * libm.exp(-hazard)
    else:
        # The smaller tail comes first, so that a mean near 1 is rounded once.
        if link == PROBIT:
            tail = 0.5 * math.erfc(_at_most(abs(eta), _PROBIT_LIMIT) / math.sqrt(2.0))
            slope = libm.exp(-0.5 * eta * eta) / math.sqrt(2.0 * math.pi)
        else:
            tail = math.atan(1.0 / _at_most(abs(eta), _CAUCHIT_LIMIT)) / math.pi
            slope = 1.0 / (math.pi * (1.0 + eta * eta))
        mu = 1.0 - tail if eta > 0.0 else tail
    return mu, _at_least(slope, EPSILON)


@inlined
def _is_valid_eta(link: int, eta: float) -> bool:
    if link < SQRT:
        return True
    return 0.0 < (abs(eta) if link == INVERSE else eta) < math.inf


@inlined
def _is_valid_mu(variance: int, mu: float) -> bool:
    if variance == CONSTANT or variance == INVERSE_GAUSSIAN:
        return True
    return 0.0 < mu < (1.0 if variance == BINOMIAL else math.inf)


@inlined
def _variance(variance: int, theta: float, mu: float) -> float:
    if variance == BINOMIAL:
        return mu * (1.0 - mu)
    if variance == CONSTANT:
        return 1.0
    if variance == POISSON:
        return mu
    if variance == GAMMA or variance == QUASI_GAMMA:
        return mu * mu
    if variance == NEGATIVE_BINOMIAL:
        return mu + mu * mu / theta
    return mu * mu * mu


@inlined
def _y_log_ratio(y: float, mu: float) -> float:
    return 0.0 if y == 0.0 else y * libm.log(y / mu)


@inlined
def _deviance(variance: int, theta: float, y: float, mu: float, weight: float) -> float:
    if variance == BINOMIAL:
        if y * (1.0 - y) == 0.0:  # the same value as below, with no branch on which outcome it is
            return 2.0 * weight * libm.log(1.0 / (mu if y == 1.0 else 1.0 - mu))
        return 2.0 * weight * (_y_log_ratio(y, mu) + _y_log_ratio(1.0 - y, 1.0 - mu))
    error = y - mu
    if variance == CONSTANT:
        return weight * (error * error)
    if variance == POISSON:
        return 2.0 * weight * (_y_log_ratio(y, mu) - error)
    if variance == GAMMA:
        return -2.0 * weight * (libm.log(1.0 if y == 0.0 else y / mu) - error / mu)
    if variance == QUASI_GAMMA:
        log_ratio = libm.log((1.0 if y == 0.0 else y) / mu)
        return _at_least(-2.0 * weight * (log_ratio - error / mu), 0.0)
    if variance == NEGATIVE_BINOMIAL:
        counted = y * libm.log(_at_least(y, 1.0) / mu)
        return 2.0 * weight * (counted - (y + theta) * libm.log((y + theta) / (mu + theta)))
    return weight * (error * error) / (y * (mu * mu))


@kernel
def apply_link(link: int, exponent: float, mu: Floats) -> Floats:
    eta = np.empty(len(mu))
    for row in range(len(mu)):
        eta[row] = _link(link, exponent, mu[row])
    return eta


@kernel
def invert_link(link: int, exponent: float, eta: Floats, mu: Floats, slopes: Floats) -> bool:
    """Fill in the means and their derivatives; say whether the link allows every ``eta``."""
    valid = True
    for row in range(len(eta)):
        mu[row], slopes[row] = _mean_and_slope(link, exponent, eta[row])
        valid &= _is_valid_eta(link, eta[row])
    return valid


@kernel
def describe_means(
    variance: int,
    theta: float,
    y: Floats,
    mu: Floats,
    prior: Floats,
    variances: Floats,
    deviances: Floats,
) -> bool:
    """Fill in each row's variance and deviance; say whether the family allows every mean."""
    valid = True
    for row in range(len(mu)):
        variances[row] = _variance(variance, theta, mu[row])
        deviances[row] = _deviance(variance, theta, y[row], mu[row], prior[row])
        valid &= _is_valid_mu(variance, mu[row])
    return valid


@kernel
def linearise(
    link: int,
    exponent: float,
    variance: int,
    theta: float,
    y: Floats,
    prior: Floats,
    eta: Floats,
    mu: Floats,
    residuals: Floats,
    weights: Floats,
) -> tuple[float, bool]:
    """Fill in the means, working residuals and working weights at ``eta``.

    Returns the deviance, and whether link and family allow every row. A row that carries no
    information gets a weight of 0.
    """
    valid = True
    for row in range(len(eta)):
        mean, slope = _mean_and_slope(link, exponent, eta[row])
        mu[row] = mean
        residuals[row] = (y[row] - mean) / slope
        weight = prior[row] * (slope * slope) / _variance(variance, theta, mean)
        weights[row] = weight if prior[row] > 0.0 and slope != 0.0 else 0.0
        valid &= _is_valid_eta(link, eta[row]) & _is_valid_mu(variance, mean)

    # Kahan's compensation stands in for R's 80-bit sum; it would turn an infinite sum into NaN.
    total = lost = 0.0
    for row in range(len(eta)):
        term = _deviance(variance, theta, y[row], mu[row], prior[row])
        previous, total = total, total + term
        lost += (previous - total) + term
    return (total + lost if math.isfinite(total) else total), valid
