"""The power transformations of Box and Cox (1964) and of Yeo and Johnson (2000)."""

import math
import sys
from collections.abc import Callable

import numpy as np
import pandas as pd

from ...base import _maths
from ...base._errors import warn
from ...base._sequences import seq
from ...base._storage import record
from ...base._sums import r_mean, r_sum, r_var
from ...base._types import Floats
from ...formula._numeric_functions import quantile
from ...formula._operators import power

#: Yeo and Johnson's power is sought within this distance of 0, to this precision.
_LIMIT, _PRECISION = 3.0, 1e-4
#: A power this near to a limit is a failure, and one this near to 0 gives the logarithm.
_NEAR = 0.001
_GOLDEN_SECTION = (3 - math.sqrt(5)) / 2


@record("box_cox")
class BoxCox:
    """caret's ``BoxCoxTrans``. A power within ``fudge`` of 0 or 1 counts as that number."""

    lambda_: float
    fudge: float
    n: int
    summary: pd.Series
    ratio: float
    skewness: float

    @np.errstate(all="ignore")
    def predict(self, values: Floats) -> Floats:
        if abs(self.lambda_) < self.fudge:
            if (values <= 0).any():
                warn("newdata should have values > 0")
            return _maths.log(values)
        if math.isnan(self.lambda_) or 1 - self.fudge < self.lambda_ < 1 + self.fudge:
            return values
        return (power(values, self.lambda_) - 1) / self.lambda_


def six_numbers(values: Floats) -> pd.Series:
    """R's ``summary`` of numbers."""
    names = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."]
    return pd.Series(np.insert(quantile(values), 3, r_mean(values)), names)


@np.errstate(all="ignore")
def fit_box_cox(values: Floats, fudge: float, least_distinct: float) -> BoxCox | None:
    """The likeliest power from -2 to 2 in tenths; None unless the values are positive and vary."""
    if not len(values) or (values <= 0).any() or len(np.unique(values)) < least_distinct:
        return None
    logs = _maths.log(values)
    logs -= r_mean(logs)  # with a geometric mean of 1, the likelihood goes by the variance alone
    powers = np.asarray(seq(-2, 2, 0.1))
    spreads = [np.var(_maths.expm1(it * logs) / it if abs(it) > 0.02 else logs) for it in powers]
    centred, n = values - r_mean(values), len(values)
    third, second = np.float64(r_sum(power(centred, 3.0))), r_sum(centred * centred)
    skewness = math.sqrt(n) * third / _maths.pow(second, 1.5) * _maths.pow(1 - 1 / n, 1.5)
    best = float(powers[np.argmin(np.nan_to_num(spreads, nan=np.inf))])
    return BoxCox(best, fudge, n, six_numbers(values), values.max() / values.min(), skewness)


@np.errstate(all="ignore")
def yeo_johnson(values: Floats, exponent: float) -> Floats:
    """Box and Cox's transformation of 1 + x and, mirrored, of 1 - x for negative values."""

    def side(sizes: Floats, own: float) -> Floats:
        return _maths.log(sizes + 1) if abs(own) < _NEAR else (power(sizes + 1, own) - 1) / own

    negative, changed = values < 0, np.empty(len(values))
    changed[~negative] = side(values[~negative], exponent)
    if negative.any():
        changed[negative] = -side(-values[negative], 2 - exponent)
    return changed


def fit_yeo_johnson(values: Floats, least_distinct: float) -> float | None:
    """The likeliest power; None if the values hardly vary, or if it lies at a limit."""
    if len(np.unique(values)) < max(least_distinct, 2):
        return None
    n, jacobian = len(values), r_sum(np.sign(values) * _maths.log(np.abs(values) + 1))

    def loss(exponent: float) -> float:
        variance = r_var(yeo_johnson(values, exponent)) * (n - 1) / n
        value = -(-0.5 * n * _maths.log(variance) + (exponent - 1) * jacobian)
        return value if math.isfinite(value) else sys.float_info.max

    best = _minimum(loss, -_LIMIT, _LIMIT)
    return best if _LIMIT - abs(best) > _NEAR else None


def _minimum(loss: Callable[[float], float], low: float, high: float) -> float:
    """Brent's (1973) search: a parabola through the three best points, or else a golden section.

    It stops well short of the last digit, so R's result needs the steps of R's ``optimize``.
    """
    best = second = third = low + _GOLDEN_SECTION * (high - low)
    at_best = at_second = at_third = loss(best)
    step = earlier_step = 0.0
    while True:
        middle, least = (low + high) / 2, 2**-26 * abs(best) + _PRECISION / 3
        if abs(best - middle) <= 2 * least - (high - low) / 2:
            return best
        above = below = allowed = 0.0
        if abs(earlier_step) > least:
            by_second = (best - second) * (at_best - at_third)
            by_third = (best - third) * (at_best - at_second)
            above = (best - third) * by_third - (best - second) * by_second
            below = (by_third - by_second) * 2
            above, below = (-above, below) if below > 0 else (above, -below)
            allowed, earlier_step = earlier_step, step
        is_short = abs(above) < abs(below / 2 * allowed)
        if is_short and below * (low - best) < above < below * (high - best):
            step = above / below
            if min(best + step - low, high - (best + step)) < 2 * least:
                step = least if best < middle else -least
        else:
            earlier_step = (high if best < middle else low) - best
            step = _GOLDEN_SECTION * earlier_step
        trial = best + (step if abs(step) >= least else least if step > 0 else -least)
        at_trial = loss(trial)
        if at_trial <= at_best:
            low, high = (low, best) if trial < best else (best, high)
            third, second, best = second, best, trial
            at_third, at_second, at_best = at_second, at_best, at_trial
            continue
        low, high = (trial, high) if trial < best else (low, trial)
        if at_trial <= at_second or second == best:
            third, second, at_third, at_second = second, trial, at_second, at_trial
        elif at_trial <= at_third or third in (best, second):
            third, at_third = trial, at_trial
