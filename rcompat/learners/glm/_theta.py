"""The shape of a negative binomial distribution, by maximum likelihood for given means."""

import math
import sys
from typing import Any, NamedTuple

import numpy as np

from ...base import _maths
from ...base._arguments import flag, number, numeric_vector, whole_number
from ...base._call import Model, r_function
from ...base._errors import ArgumentError, DataError, FitError, warn
from ...base._labels import label
from ...base._polygamma import digamma_and_trigamma
from ...base._sums import r_sum
from ...base._types import Floats
from ...base.text import format_number, signif

_USUAL_STEP = 2.0**-13


class Theta(float):
    """An estimate of the negative binomial's shape, which is a number like any other.

    Parameters
    ----------
    value : float
        The estimate.
    SE : float
        Its standard error.
    warn : str, optional
        Why the iteration did not end well.
    """

    __module__ = "rcompat"
    SE: float
    warn: str | None

    def __new__(cls, value: float, SE: float = math.nan, warn: str | None = None) -> "Theta":
        self = super().__new__(cls, value)
        self.SE, self.warn = SE, warn
        return self

    def __repr__(self) -> str:
        return f"{format_number(float(self))} (SE {format_number(self.SE)})"


class Counts(NamedTuple):
    """Counts repeat, so the gamma functions are taken of the ``distinct`` ones alone."""

    y: Floats
    weights: Floats
    distinct: Floats
    which: Any

    @classmethod
    def of(cls, y: Floats, weights: Floats) -> "Counts":
        return cls(y, weights, *np.unique(y, return_inverse=True))

    @np.errstate(all="ignore")
    def log_likelihood(self, mu: Floats, theta: float) -> float:
        from scipy.special import gammaln

        y, log = self.y, _maths.log
        constants = gammaln(theta + self.distinct) - gammaln(theta) - gammaln(self.distinct + 1)
        terms = (constants + theta * log(theta))[self.which] + y * log(mu + (y == 0))
        return r_sum(self.weights * (terms - (theta + y) * log(theta + mu)))

    def _slope_and_information(self, mu: Floats, theta: float) -> tuple[float, float]:
        digammas, trigammas = digamma_and_trigamma(theta + np.append(self.distinct, 0.0))
        first = digammas[:-1] - digammas[-1] + _maths.log(theta) + 1
        second, total = trigammas[-1] - trigammas[:-1] - 1 / np.float64(theta), mu + theta
        slopes = first[self.which] - _maths.log(total) - (self.y + theta) / total
        curvatures = second[self.which] + 2 / total - (self.y + theta) / np.square(total)
        return r_sum(self.weights * slopes), r_sum(self.weights * curvatures)

    @np.errstate(all="ignore")
    def estimate(
        self, mu: Floats, n: float, limit: int, eps: float = _USUAL_STEP, trace: bool = False
    ) -> Theta:
        """Newton's method from a moment estimate. As in R, it takes at most ``limit - 1`` steps."""
        theta = n / np.float64(r_sum(self.weights * np.square(self.y / mu - 1)))
        if trace:
            print(f"theta.ml: iter 0 'theta = {signif(theta, 6):f}'", file=sys.stderr)
        steps, change, information = 0, 1.0, math.nan
        while steps < limit - 1 and abs(change) > eps:
            slope, information = self._slope_and_information(mu, abs(theta))
            change = slope / np.float64(information)
            theta, steps = abs(theta) + change, steps + 1
            if not math.isfinite(theta):
                raise FitError("theta cannot be estimated: the counts vary too little; try poisson")
            if trace:
                print(f"theta.ml: iter{steps} theta ={label(signif(theta, 6))}", file=sys.stderr)
        faults = ["estimate truncated at zero"] * bool(theta < 0)
        faults += ["iteration limit reached"] * (steps == limit - 1)
        for fault in faults:
            warn(fault)
        error = float(np.sqrt(1 / np.float64(information)))
        return Theta(max(theta, 0.0), error, faults[-1] if faults else None)


@r_function("MASS::theta.ml")
def theta_ml(
    y: Any,
    mu: Any = None,
    n: float | None = None,
    weights: Any = None,
    limit: int = 10,
    eps: float = _USUAL_STEP,
    trace: bool = False,
) -> Theta:
    """MASS's ``theta.ml``: the negative binomial's shape, given the means.

    Parameters
    ----------
    y : vector or Glm
        The counts, or a fit that gives both them and their means.
    mu : vector
        The means.
    n : float, optional
        The number of observations, for the starting value; by default the sum of the weights.
    weights : vector, optional
        Case weights.
    limit : int
        One more than the most steps.
    eps : float
        The iteration stops after a step that is no longer than this.
    trace : bool
        Whether to report each step.

    Returns
    -------
    Theta
        A number, with its standard error as ``SE``.
    """
    if isinstance(y, Model):
        if not (hasattr(y, "_y") and hasattr(y, "fitted_values")):
            raise ArgumentError("'y' must be counts, or an lm or glm")
        y, mu = y._y, y.fitted_values
    if mu is None:
        raise ArgumentError("'mu' is needed, unless 'y' is a fitted model")
    counts = numeric_vector(y, "y", minimum=0)
    if not len(counts):
        raise DataError("'y' is empty")
    means = numeric_vector(mu, "mu", length=None if np.size(mu) == 1 else len(counts), minimum=0)
    prior = np.ones(len(counts)) if weights is None else weights
    prior = numeric_vector(prior, "weights", length=len(counts), minimum=0)
    return Counts.of(counts, prior).estimate(
        means,
        r_sum(prior) if n is None else number(n, "n", above=0),
        whole_number(limit, "limit", minimum=2, maximum=10_000),
        number(eps, "eps", minimum=0),
        flag(trace, "trace"),
    )
