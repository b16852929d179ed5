"""Fisher scoring by iteratively reweighted least squares (McCullagh and Nelder 1989, 2.5).

The rules that end or shorten a step are R's, since an unconverged or separated fit *is* its last
iterate. In particular a step that raises the deviance is accepted.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...base._errors import FitError, warn
from ...base._storage import record
from ...base._sums import r_sum
from ...base._types import Floats, Ints
from ...jit._simd import LANES
from ...linear import Solver, linear_predictor
from ._control import GlmControl
from ._family import GlmFamily
from ._response import Response
from .kernels import _pointwise
from .kernels._logistic import linearise_logistic

_NO_START = "cannot find valid starting values: please specify some"
_NO_COEFFICIENTS = "no valid set of coefficients has been found: please supply starting values"
_EXTREME_MEAN = 10 * _pointwise.EPSILON


class _Point(NamedTuple):
    """The model at one linear predictor. The start may have no coefficients that give it."""

    coefficients: Floats | None
    eta: Floats
    mu: Floats
    residuals: Floats
    weights: Floats
    deviance: float
    is_valid: bool


@record("glm.solution")
class Solution:
    """Where the iteration ended. Aliased coefficients are NaN.

    As in R, ``weights`` and ``working_response`` belong to the last least-squares problem, so
    they are one step older than the rest.
    """

    coefficients: Floats
    eta: Floats
    mu: Floats
    residuals: Floats
    weights: Floats
    working_response: Floats
    pivot: Ints
    rank: int
    deviance: float
    iterations: int
    converged: bool
    boundary: bool


@dataclass(frozen=True)
class Problem:
    """What stays fixed during a fit. ``columns`` is the model matrix, transposed."""

    columns: Floats
    names: Sequence[str]
    response: Response
    offset: Floats
    family: GlmFamily
    control: GlmControl
    allows_aliasing: bool = True

    def with_columns(self, kept: Ints) -> "Problem":
        return replace(self, columns=self.columns[kept], names=[self.names[j] for j in kept])

    def solve(
        self,
        start: Floats | None = None,
        etastart: Floats | None = None,
        mustart: Floats | None = None,
    ) -> Solution:
        if len(self.columns) == 0:
            return self._without_coefficients()
        if etastart is not None:
            point = self._at(etastart)
        elif start is not None:
            point = self._at_coefficients(start)
        else:
            means = self.response.start_means if mustart is None else mustart
            point = self._at(_pointwise.apply_link(*self.family._link_code, means))
        if not (point.is_valid and np.isfinite(point.eta).all()):
            raise FitError(_NO_START)
        solution = self._iterate(point)
        self._warn_of(solution)
        return solution

    def null_deviance(self, intercept: bool) -> float:
        """The deviance at the weighted mean response or, with no intercept, at the offset."""
        y, prior = self.response.y, self.response.prior
        mu = r_sum(prior * y) / r_sum(prior) if intercept else self.family.linkinv(self.offset)
        return r_sum(self.family.dev_resids(y, mu, prior))

    @cached_property
    def _is_plain_logistic(self) -> bool:
        family, y = self.family, self.response.y
        return (
            family.link == "logit"
            and family._variance_code == _pointwise.BINOMIAL
            and len(y) >= LANES
            and bool((((y == 0) | (y == 1)) & (self.response.prior == 1)).all())
        )

    def _at(self, eta: Floats, coefficients: Floats | None = None) -> _Point:
        n, family, response = len(eta), self.family, self.response
        rows = np.empty(n), np.empty(n), np.empty(n)
        if self._is_plain_logistic:
            deviance = linearise_logistic(response.y, eta, *rows)
            return _Point(coefficients, eta, *rows, deviance, not math.isnan(deviance))
        verdict = _pointwise.linearise(
            *family._link_code, *family._variance_function, response.y, response.prior, eta, *rows
        )
        return _Point(coefficients, eta, *rows, *verdict)

    def _at_coefficients(self, coefficients: Floats) -> _Point:
        return self._at(linear_predictor(self.columns, coefficients, self.offset), coefficients)

    def _working_response(self, point: _Point) -> Floats:
        return (point.eta - self.offset) + point.residuals

    def _without_coefficients(self) -> Solution:
        point = self._at(self.offset.copy())
        if not point.is_valid:
            raise FitError("invalid linear predictors or fitted means in a model without terms")
        rows = point.eta, point.mu, point.residuals, point.weights, point.residuals
        return Solution(np.empty(0), *rows, np.arange(0), 0, point.deviance, 0, True, True)

    def _iterate(self, point: _Point) -> Solution:
        control = self.control
        solver = Solver(self.columns, self.names, control._alias_tolerance)
        solved_at, converged, boundary = point, False, False
        for iteration in range(1, control.maxit + 1):
            proposal = self._propose(solver, point, iteration, afresh=boundary or iteration == 1)
            if proposal is None:
                break
            if solver.rank < len(self.names) and not self.allows_aliasing:
                aliased = self.names[solver.pivot[solver.rank]]
                raise FitError(f"singular fit encountered: '{aliased}' is aliased")
            solved_at, point = point, self._at_coefficients(proposal)
            self._trace("Deviance = ", point, f" Iterations - {iteration}")
            boundary = not (point.is_valid and math.isfinite(point.deviance))
            if boundary:
                point = self._retreat(point, solved_at.coefficients)
            change = abs(point.deviance - solved_at.deviance)
            if converged := change / (0.1 + abs(point.deviance)) < control.epsilon:
                break

        coefficients = np.array(point.coefficients)
        coefficients[solver.pivot[solver.rank :]] = np.nan
        return Solution(
            coefficients,
            point.eta,
            point.mu,
            point.residuals,
            solved_at.weights,
            self._working_response(solved_at),
            solver.pivot,
            solver.rank,
            point.deviance,
            iteration,
            converged,
            boundary,
        )

    def _propose(
        self, solver: Solver, point: _Point, iteration: int, afresh: bool
    ) -> Floats | None:
        """The coefficients of a full step; None, with a warning, if the iteration must end."""
        if afresh or point.coefficients is None:
            proposal = solver.by_normal_equations(point.weights, self._working_response(point))
        else:
            # After a full step, solve for the change: the rounding error is then as small as it.
            proposal = solver.by_normal_equations(point.weights, point.residuals)
            if proposal is not None:
                proposal += point.coefficients
        if proposal is not None:
            return proposal

        weights, target = point.weights, self._working_response(point)
        if not ((weights >= 0) & (weights < math.inf)).all():
            raise FitError(
                f"the means have left the family's range at iteration {iteration}, so that the "
                "working weights are not finite: try other starting values or another link"
            )
        if weights.any():
            proposal = solver.by_qr(weights, target)
            if np.isfinite(proposal).all():
                return proposal
        fault = "non-finite coefficients" if weights.any() else "no observations informative"
        if iteration == 1:
            raise FitError(f"{fault} at iteration 1")
        warn(f"{fault} at iteration {iteration}")
        return None

    def _retreat(self, point: _Point, previous: Floats | None) -> _Point:
        """Halve the step until the deviance is finite, and then until the means are possible."""
        coefficients = point.coefficients
        if previous is None or coefficients is None:
            raise FitError(_NO_COEFFICIENTS)
        stages: tuple[tuple[str, Callable[[_Point], bool]], ...] = (
            ("step size truncated due to divergence", lambda at: math.isfinite(at.deviance)),
            ("step size truncated: out of bounds", lambda at: at.is_valid),
        )
        for message, is_acceptable in stages:
            if is_acceptable(point):
                continue
            warn(message)
            for _ in range(self.control.maxit):
                coefficients = (previous + coefficients) / 2
                point = self._at_coefficients(coefficients)
                if is_acceptable(point):
                    break
            else:
                raise FitError(f"cannot correct step size in {self.control.maxit} halvings")
            self._trace("Step halved: new deviance = ", point)
        return point

    def _trace(self, before: str, point: _Point, after: str = "") -> None:
        if self.control.trace:
            from ...base.text import as_nan, format_number

            print(before + format_number(as_nan(point.deviance)) + after)

    def _warn_of(self, solution: Solution) -> None:
        if not solution.converged:
            warn("glm.fit: algorithm did not converge")
        if solution.boundary:
            warn("glm.fit: algorithm stopped at boundary value")
        mu, family = solution.mu, self.family.family
        if family == "binomial" and (mu.min() < _EXTREME_MEAN or mu.max() > 1 - _EXTREME_MEAN):
            warn("glm.fit: fitted probabilities numerically 0 or 1 occurred")
        if family == "poisson" and mu.min() < _EXTREME_MEAN:
            warn("glm.fit: fitted rates numerically 0 occurred")
