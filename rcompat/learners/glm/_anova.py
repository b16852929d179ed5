"""Analysis of deviance: terms in sequence, several models, and terms dropped one at a time."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._errors import ArgumentError, DataError, warn
from ...base._types import Floats
from ...base.text import as_nan, format_number, print_anova
from ...formula import formula_lines
from ._control import DEFAULT_CONTROL, GlmControl
from ._family import gaussian
from ._response import Response
from ._scoring import Problem, Solution
from ._summary import dispersion_of

if TYPE_CHECKING:
    from ._model import Glm


class AnovaTable(pd.DataFrame):
    """R's ``anova`` data frame, which prints as in R under its ``heading``.

    Whatever is selected or computed from it is a plain DataFrame.
    """

    __module__ = "rcompat"
    _metadata = ["heading"]  # noqa: RUF012
    heading: Sequence[str] = ()

    def __repr__(self) -> str:
        return print_anova(self, self.heading).removesuffix("\n")

    def _repr_html_(self) -> None:
        return None


def _table(columns: dict[str, Any], rows: Any, heading: Sequence[str]) -> AnovaTable:
    table = AnovaTable(columns, rows, dtype=np.float64)
    table.heading = tuple(heading)
    return table


def score_statistic(
    larger: Problem, smaller: Solution, intercept: bool, control: GlmControl = DEFAULT_CONTROL
) -> float:
    """Rao's statistic: what the larger model explains of the smaller fit's working residuals."""
    residuals, weights = smaller.residuals, smaller.weights
    regression = replace(
        larger,
        response=Response(residuals, weights, residuals),
        offset=np.zeros(len(weights)),
        family=gaussian(),
        control=control,
    )
    return regression.null_deviance(intercept) - regression.solve().deviance


def _response_of(fit: Glm) -> str:
    return fit._spec.terms.names[0]


def _falls(values: Any) -> Floats:
    return np.concatenate([[np.nan], 0.0 - np.diff(values)])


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
        "Df": _falls(degrees),
        "Deviance": np.maximum(_falls(deviances), 0.0),
        "Resid. Df": np.array(degrees),
        "Resid. Dev": np.array(deviances),
    }
    if test == "Rao":
        columns["Rao"] = np.array(scores)
    heading = (
        f"Analysis of Deviance Table\n\nModel: {fit.family.family}, link: {fit.family.link}\n\n"
        f"Response: {_response_of(fit)}\n\nTerms added sequentially (first to last)\n\n"
    )
    return _table(columns | _tests(columns, fit, dispersion, test), ["NULL", *labels], [heading])


def comparison_table(
    fits: Sequence[Glm], dispersion: float | None, test: str | bool | None
) -> AnovaTable:
    """Each model against the one before it."""
    response = _response_of(fits[0])
    if others := [_response_of(fit) for fit in fits if _response_of(fit) != response]:
        warn(f"models with response {others} removed because response differs from model 1")
        fits = [fit for fit in fits if _response_of(fit) == response]
    if len({len(fit._y) for fit in fits}) > 1:
        raise DataError("models were not all fitted to the same size of dataset")
    if len(fits) == 1:
        return sequential_table(fits[0], dispersion, test)

    degrees = np.array([fit.df_residual for fit in fits])
    deviances = np.array([fit.deviance for fit in fits])
    columns = {
        "Resid. Df": degrees,
        "Resid. Dev": deviances,
        "Df": _falls(degrees),
        "Deviance": _falls(deviances),
    }
    if test == "Rao":
        columns["Rao"] = np.array([np.nan, *map(_signed_score, fits, fits[1:])])
    width = len(str(len(fits)))
    models = (
        f"Model {number:{width}}: " + "\n".join(formula_lines(fit._spec.terms.formula))
        for number, fit in enumerate(fits, start=1)
    )
    return _table(
        columns | _tests(columns, fits[int(np.argmin(degrees))], dispersion, test),
        pd.RangeIndex(1, len(fits) + 1),
        ["Analysis of Deviance Table\n", "\n".join(models)],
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
        return {"Pr(>Chi)": _upper_tail(statistic, np.abs(degrees))}
    if not is_estimated:
        warn(f"using F test with a '{largest.family.family}' family is inappropriate")
    elif largest.df_residual == 0:
        return {}
    ratios = statistic / np.abs(degrees)
    denominator = largest.df_residual if is_estimated else None
    return {"F": ratios, "Pr(>F)": _upper_tail(statistic, np.abs(degrees), denominator)}


def _upper_tail(statistic: Floats, degrees: Floats, denominator: int | None = None) -> Floats:
    """Of a chi-squared statistic; by the F distribution if its scale has degrees of freedom."""
    from scipy.special import chdtrc, fdtrc

    degrees = np.where(degrees > 0, degrees, np.nan)
    if denominator is None:
        return chdtrc(degrees, statistic)
    return fdtrc(degrees, denominator, statistic / degrees)


@np.errstate(invalid="ignore", divide="ignore")
def deletion_table(fit: Glm, scope: Sequence[str], scale: float, test: str, k: float) -> AnovaTable:
    """Each term of the scope left out in turn."""
    if unknown := [term for term in scope if term not in fit._spec.terms.labels]:
        raise ArgumentError(f"'scope' is not a subset of the term labels: it has {unknown[0]!r}")
    problem, n = fit._problem(), len(fit._y)
    deviances, ranks, scores = [fit.deviance], [fit.rank], [np.nan]
    for term in scope:
        kept = np.flatnonzero(fit._spec.assign != fit._spec.terms.labels.index(term) + 1)
        solution = problem.with_columns(kept).solve()
        deviances.append(solution.deviance)
        ranks.append(solution.rank)
        if test == "Rao":
            scores.append(score_statistic(problem, solution, intercept=True))

    deviance, lost = np.array(deviances), fit.rank - np.array(ranks, dtype=np.float64)
    dispersion = scale or dispersion_of(fit)
    is_profiled = fit.family.family == "gaussian" and not scale
    misfit = n * np.log(deviance / n) if is_profiled else deviance / dispersion
    excess = misfit - misfit[0]
    # R takes the model's size from its residual degrees of freedom, so weightless rows count.
    criterion = fit.aic + (k - 2) * (n - fit.df_residual) + (excess - k * lost)
    lost[0] = excess[0] = np.nan
    columns = {"Df": lost, "Deviance": deviance}
    if not np.isnan(criterion).all():
        columns["AIC"] = criterion

    if test == "F":
        if not math.isnan(fit.family.dispersion):
            warn(f"F test assumes 'quasi{fit.family.family}' family")
        rise = np.maximum(deviance - deviance[0], 0.0) / (deviance[0] / fit.df_residual)
        columns["F value"] = np.where(lost > 0, as_nan(rise / lost), np.nan)
        columns["Pr(>F)"] = _upper_tail(rise, lost, fit.df_residual)
    elif test != "none":
        names = ("Rao score", "scaled Rao sc.") if test == "Rao" else ("LRT", "scaled dev.")
        statistic = np.maximum(np.array(scores) / dispersion if test == "Rao" else excess, 0.0)
        columns[names[dispersion != 1]] = statistic
        columns["Pr(>Chi)"] = _upper_tail(statistic, lost)
    heading = ["Single term deletions", "\nModel:", *formula_lines(fit._spec.terms.formula)]
    if scale:
        heading.append(f"\nscale:  {format_number(scale)} \n")
    return _table(columns, ["<none>", *scope], heading)
