"""``glm_nb``: the coefficients and theta in alternation (Venables and Ripley 2002, 7.4)."""

import functools
import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ParamSpec

import numpy as np

from ...base._call import named_arguments, r_function
from ...base._errors import FitError, warn
from ...base._sums import r_sum
from ...base.text import signif
from ...formula import NaAction, build_frame, design_matrix
from ...linear import formula_source
from ._control import GlmControl, chosen_control
from ._family import GlmFamily, GlmLink, negative_binomial, poisson
from ._fit import check_method, check_rows, checked_starts
from ._negbin import NegBin
from ._response import prepare_response, response_of
from ._scoring import Problem, Solution
from ._theta import Counts, Theta

_Arguments = ParamSpec("_Arguments")


def _restarting_from_theta(fitter: Callable[_Arguments, NegBin]) -> Callable[_Arguments, NegBin]:
    """As in R, the call shows the estimate, from which `update` starts."""

    @functools.wraps(fitter)
    def fit_and_record(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> NegBin:
        fit = fitter(*args, **kwargs)
        fit._record_call(fitter.__name__, named_arguments(fitter, args, kwargs))
        return fit

    return fit_and_record


@r_function("MASS::glm.nb")
@_restarting_from_theta
def glm_nb(
    formula: str,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
    start: Any = None,
    etastart: Any = None,
    mustart: Any = None,
    control: GlmControl | Mapping[str, Any] | None = None,
    method: str = "glm.fit",
    model: bool = True,
    x: bool = False,
    y: bool = True,
    contrasts: Mapping[str, Any] | None = None,
    *,
    init_theta: float | None = None,
    link: str | GlmLink = "log",
    epsilon: float | None = None,
    maxit: int | None = None,
    trace: bool | None = None,
) -> NegBin:
    """MASS's ``glm.nb``: a negative binomial glm whose shape, theta, is estimated too.

    Parameters
    ----------
    formula : str
        The response is a count. An offset is written here, as ``offset(log(time))``.
    data, weights, subset, na_action, start, etastart, mustart, method, model, x, y, contrasts
        As for `glm`.
    control : GlmControl or dict, optional
        See `glm_control`. It governs the alternation too.
    init_theta : float, optional
        The shape for the first fit, which is otherwise Poisson's.
    link : str or GlmLink
        Usually log, sqrt or identity.
    epsilon, maxit, trace : optional
        Passed to `glm_control`, in place of ``control``.

    Returns
    -------
    NegBin
        A `Glm` with ``theta``, ``SE_theta`` and ``twologlik``.
    """
    check_method(method)
    settings = chosen_control(control, epsilon=epsilon, maxit=maxit, trace=trace)
    family = poisson(link) if init_theta is None else negative_binomial(init_theta, link)
    frame = build_frame(
        formula,
        data,
        subset=subset,
        weights=weights,
        na_action=na_action,
        drop_unused_levels=True,
        extras={"etastart": etastart, "mustart": mustart},
    )
    check_rows(len(frame))
    design = design_matrix(frame, contrasts=contrasts, order="F")
    offset = np.zeros(len(frame)) if frame.offset is None else frame.offset
    response, quiet = response_of(family, frame), replace(settings, trace=False)
    problem = Problem(design.values.T, design.names, response, offset, family, quiet)
    starts = checked_starts(problem, (start, *map(frame.extras.get, ("etastart", "mustart"))))
    problem, solution, theta, likelihood = _alternate(problem, starts, link, settings.trace)
    fit = NegBin(
        problem.family,
        settings,
        design.names,
        problem.columns,
        response.y,
        response.prior,
        None,
        frame.offset,
        frame.terms.intercept,
        solution,
        frame.rows,
        formula_source(frame, design, None, model, x, y),
        theta=float(theta),
        SE_theta=theta.SE,
        twologlik=2 * likelihood,
        th_warn=theta.warn,
    )
    if frame.offset is not None and frame.terms.intercept:
        family = _family_at(theta, link)
        anew = prepare_response(family, response.y, response.prior)
        null = replace(problem, family=family, response=anew).with_columns(np.arange(1))
        fit._fitted_null_deviance = null.solve().deviance
    return fit


def _family_at(theta: float, link: str | GlmLink) -> GlmFamily:
    if not theta > 0:
        raise FitError("the estimate of theta is 0: try another 'init_theta'")
    return negative_binomial(float(theta), link)


def _alternate(
    problem: Problem, starts: Any, link: str | GlmLink, trace: bool
) -> tuple[Problem, Solution, Theta, float]:
    """The last fit and its problem, the last theta, and the log-likelihood.

    As in R, each theta belongs to the means of the round before, and the fit to the theta before.
    """
    control, counts = problem.control, Counts.of(problem.response.y, problem.response.prior)
    size, solution = r_sum(counts.weights), problem.solve(*starts)
    theta = counts.estimate(solution.mu, size, control.maxit)
    likelihood = counts.log_likelihood(solution.mu, theta)
    spread = math.sqrt(2 * max(1, int(np.count_nonzero(counts.weights)) - solution.rank))
    for number in range(1, control.maxit + 1):
        means, earlier = solution.mu, (theta, likelihood)
        problem = replace(problem, family=_family_at(theta, link))
        solution = problem.solve(etastart=problem.family.linkfun(means))
        theta = counts.estimate(means, size, control.maxit)
        likelihood = counts.log_likelihood(solution.mu, theta)
        if trace:
            deviance = 2 * (counts.log_likelihood(counts.y, theta) - likelihood)
            figures = f"{signif(float(theta), 6):f}, 2(Ls - Lm) = {signif(deviance, 6):f}"
            print(f"Theta({number}) = {figures}", file=sys.stderr)
        change = abs(likelihood - earlier[1]) / spread + abs(theta - earlier[0])
        if math.isnan(change):
            raise FitError("theta cannot be estimated: try another 'init_theta', or poisson")
        if change <= control.epsilon and number < control.maxit:  # R never tests the last round
            return problem, solution, theta, likelihood
    warn("alternation limit reached")
    return problem, solution, Theta(theta, theta.SE, "alternation limit reached"), likelihood
