"""Analysis of deviance: terms in sequence, and several models."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...base._errors import warn
from ...base._types import Floats
from ...linear import (
    AnovaTable,
    anova_table,
    check_same_rows,
    falls,
    models_heading,
    upper_tail,
)
from ._control import DEFAULT_CONTROL, GlmControl
from ._family import gaussian
from ._response import Response
from ._scoring import Problem, Solution
from ._summary import dispersion_of

if TYPE_CHECKING:
    from ._model import Glm


def score_statistic(
    larger: Problem,
    smaller: Solution,
    intercept: bool,
    control: GlmControl = DEFAULT_CONTROL,
    offset: Floats | None = None,
) -> float:
    """Rao's statistic: what the larger model explains of the smaller fit's working residuals."""
    residuals, weights = smaller.residuals, smaller.weights
    regression = replace(
        larger,
        response=Response(residuals, weights, residuals),
        offset=np.zeros(len(weights)) if offset is None else offset,
        family=gaussian(),
        control=control,
    )
    return regression.null_deviance(intercept) - regression.solve().deviance


def _response_of(fit: Glm) -> str:
    return fit._spec.terms.names[0]


def sequential_table(fit: Glm, dispersion: float | None, test: str | bool | None) -> AnovaTable:
    """Terms added in the order of the formula."""
    problem, labels, assign = fit._problem(), fit._spec.terms.labels, fit._spec.assign
    deviances, degrees, scores = [fit.null_deviance], [fit.df_null], [np.nan]
    if test == "Rao":
        smaller = problem.with_columns(np.flatnonzero(assign == 0)).solve()
    for count in range(1, len(labels) + 1):
        larger = problem.with_columns(np.flatnonzero(assign <= count))
        solution = fit._solution if count == len(labels) else larger.solve()
        deviances.append(solution.deviance)
        degrees.append(fit.nobs() - solution.rank)
        if test == "Rao":
            scores.append(score_statistic(larger, smaller, fit._intercept))
            smaller = solution
    columns = {
        "Df": falls(degrees),
        "Deviance": np.maximum(falls(deviances), 0.0),
        "Resid. Df": np.array(degrees),
        "Resid. Dev": np.array(deviances),
    }
    if test == "Rao":
        columns["Rao"] = np.array(scores)
    heading = (
        f"Analysis of Deviance Table\n\nModel: {fit.family.family}, link: {fit.family.link}\n\n"
        f"Response: {_response_of(fit)}\n\nTerms added sequentially (first to last)\n\n"
    )
    return anova_table(
        columns | _tests(columns, fit, dispersion, test), ["NULL", *labels], [heading]
    )


def comparison_table(
    fits: Sequence[Glm], dispersion: float | None, test: str | bool | None
) -> AnovaTable:
    """Each model against the one before it."""
    response = _response_of(fits[0])
    if others := [_response_of(fit) for fit in fits if _response_of(fit) != response]:
        warn(f"models with response {others} removed because response differs from model 1")
        fits = [fit for fit in fits if _response_of(fit) == response]
    check_same_rows(len(fit._y) for fit in fits)
    if len(fits) == 1:
        return sequential_table(fits[0], dispersion, test)

    degrees = np.array([fit.df_residual for fit in fits])
    deviances = np.array([fit.deviance for fit in fits])
    columns = {
        "Resid. Df": degrees,
        "Resid. Dev": deviances,
        "Df": falls(degrees),
        "Deviance": falls(deviances),
    }
    if test == "Rao":
        columns["Rao"] = np.array([np.nan, *map(_signed_score, fits, fits[1:])])
    return anova_table(
        columns | _tests(columns, fits[int(np.argmin(degrees))], dispersion, test),
        None,
        ["Analysis of Deviance Table\n", models_heading([fit._spec.terms.formula for fit in fits])],
    )


def _signed_score(before: Glm, after: Glm) -> float:
    growth = before.df_residual - after.df_residual
    smaller, larger = (before, after) if growth > 0 else (after, before)
    score = score_statistic(larger._problem(), smaller._solution, smaller._intercept)
    return -score if growth < 0 else score


@np.errstate(invalid="ignore", divide="ignore")
def _tests(
    columns: dict[str, Floats], largest: Glm, dispersion: float | None, test: str | bool | None
) -> dict[str, Floats]:
    """The columns that a test adds; the largest model gives the dispersion."""
    is_estimated = math.isnan(largest.family.dispersion)
    if largest.family._theta is not None:  # MASS's family does not say, so R goes by the value
        if test is None and dispersion is None:
            return {}
        is_estimated = (dispersion_of(largest) if dispersion is None else dispersion) != 1
    if test is None:
        test = "F" if is_estimated and dispersion is None else "Chisq"
    if test is False:
        return {}
    scale = dispersion_of(largest) if dispersion is None else dispersion
    degrees = columns["Df"]
    if test == "Cp":
        penalty = 2 * scale * (len(largest._y) - columns["Resid. Df"])
        return {"Cp": columns["Resid. Dev"] + penalty}

    change = columns["Rao" if test == "Rao" else "Deviance"] * np.sign(degrees)
    statistic = np.where((degrees == 0) | (change / scale < 0), np.nan, change / scale)
    if test != "F":
        return {"Pr(>Chi)": upper_tail(statistic, np.abs(degrees))}
    if not is_estimated:
        warn(f"using F test with a '{largest.family.family}' family is inappropriate")
    elif largest.df_residual == 0:
        return {}
    ratios = statistic / np.abs(degrees)
    denominator = largest.df_residual if is_estimated else None
    return {"F": ratios, "Pr(>F)": upper_tail(statistic, np.abs(degrees), denominator)}
