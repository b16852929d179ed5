"""Confidence intervals: Wald's, and those from the profile likelihood.

R does not solve for a profile's limits. It samples the signed root of the deviance on a grid and
interpolates twice (Venables and Ripley 2002, 8.4), so agreeing with R takes the same grid and the
same interpolation.
"""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from ...base._errors import FitError
from ...base._types import Floats
from ...linear import chosen_by_name, linear_predictor, percent_labels, tails_of
from ._anova import score_statistic
from ._scoring import Problem

if TYPE_CHECKING:
    from ._model import Glm

_MOST_STEPS = 9
#: If the deviance were quadratic, this many steps would reach the end of the profile.
_NOMINAL_STEPS = 5
#: A profile that dips further below the fit's scaled deviance shows that the fit is no optimum.
_ALLOWED_DIP = 1e-3
_POINTS_PER_KNOT = 3


def profile_intervals(
    fit: Glm, parm: Any, level: float, trace: bool, test: str
) -> pd.DataFrame | pd.Series:
    chosen, tails = chosen_by_name(parm, fit._names, "parm"), tails_of(level)
    summary = fit.summary()
    errors = np.sqrt(np.diag(summary.vcov()))
    reach = _reach(fit, (1 - level) / 4)
    if math.isnan(reach * summary.dispersion):
        raise FitError("profiling needs more observations than coefficients")
    profiler = _Profiler(fit, fit._problem(), summary.dispersion, reach, trace, test == "Rao")
    limits = np.full((len(chosen), 2), np.nan)
    for row, column in enumerate(chosen):
        if not math.isnan(errors[column]):
            limits[row] = _crossings(*profiler.profile(column, errors[column]), ndtri(tails))
    percents = percent_labels(tails)
    if len(chosen) == 1:
        return pd.Series(limits[0], percents)
    return pd.DataFrame(limits, fit.coefficients.index[chosen], percents)


def _reach(fit: Glm, alpha: float) -> float:
    """How far the signed root is followed. R counts aliased columns and weightless rows here."""
    if not math.isnan(fit.family.dispersion):
        return float(ndtri(1 - alpha / 2))
    p, n = fit._columns.shape
    return float(stdtrit(n - p, 1 - alpha / 2))


@dataclass(frozen=True)
class _Profiler:
    fit: Glm
    problem: Problem
    dispersion: float
    reach: float
    trace: bool
    uses_score: bool

    def profile(self, column: int, error: float) -> tuple[Floats, Floats]:
        """Values of one coefficient, rising, and the signed root of the statistic at each."""
        coefficients = self.fit._solution.coefficients
        free = np.flatnonzero(~np.isnan(coefficients))
        others = self.problem.with_columns(free[free != column])
        points = [(coefficients[column], 0.0)]
        for sign, direction in ((-1, "down"), (1, "up")):
            if self.trace:
                print(f"\nParameter: {self.fit._names[column]} {direction}", file=sys.stderr)
            eta = linear_predictor(self.problem.columns, coefficients, self.problem.offset)
            for step in range(1, _MOST_STEPS + 1):
                value = coefficients[column] + sign * step * (self.reach / _NOMINAL_STEPS) * error
                offset = self.problem.offset + self.problem.columns[column] * value
                root, eta = self._root(replace(others, offset=offset), eta)
                points.append((value, sign * root))
                if root >= self.reach:
                    break
        values, roots = np.array(sorted(points)).T
        return values, roots

    def _root(self, constrained: Problem, eta: Floats) -> tuple[float, Floats]:
        solution = constrained.solve(etastart=eta)
        excess = solution.deviance - self.fit.deviance
        if not self.dispersion > 0 or excess / self.dispersion <= -_ALLOWED_DIP:
            raise FitError(
                "profiling has found a better solution, so original fit had not converged"
            )
        if self.uses_score:
            excess = score_statistic(self.problem, solution, False, self.problem.control)
        return math.sqrt(max(excess / self.dispersion, 0.0)), solution.eta


def _crossings(values: Floats, roots: Floats, cutoffs: Floats) -> Floats:
    """Where the profile meets the cutoffs: NaN if it never does."""
    values, roots = _merge_ties(values, roots)
    if len(values) < 2:
        raise FitError("the profile has no width: the standard error is too small")
    grid = np.linspace(values[0], values[-1], _POINTS_PER_KNOT * len(values))
    return np.interp(cutoffs, *_merge_ties(_spline(values, roots, grid), grid), np.nan, np.nan)


def _merge_ties(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    distinct, group = np.unique(x, return_inverse=True)
    return distinct, np.bincount(group, y) / np.bincount(group)


def _spline(x: Floats, y: Floats, at: Floats) -> Floats:
    """The cubic spline of Forsythe, Malcolm and Moler (1977), which is R's default.

    At each end its third derivative is that of the cubic through the four nearest points.
    """
    n, widths = len(x), np.diff(x)
    if n == 2:
        return np.interp(at, x, y)
    slopes = np.diff(y) / widths
    # The unknowns are the second derivatives at the knots.
    system, known = np.zeros((n, n)), np.zeros(n)
    for i in range(1, n - 1):
        system[i, i - 1 : i + 2] = widths[i - 1], 2 * (widths[i - 1] + widths[i]), widths[i]
    known[1:-1] = 6 * np.diff(slopes)
    system[0, :2] = -widths[0], widths[0]
    system[-1, -2:] = -widths[-1], widths[-1]
    if n > 3:
        third_differences = np.diff(np.diff(slopes) / (x[2:] - x[:-2])) / (x[3:] - x[:-3])
        known[[0, -1]] = 6 * third_differences[[0, -1]] * widths[[0, -1]] ** 2
    curvatures = np.linalg.solve(system, known)

    piece = np.minimum(np.searchsorted(x, at, side="right") - 1, n - 2)
    left, right, width = curvatures[piece], curvatures[piece + 1], widths[piece]
    past = at - x[piece]
    slope = slopes[piece] - width * (2 * left + right) / 6
    return y[piece] + past * (slope + past * (left / 2 + past * (right - left) / (6 * width)))
