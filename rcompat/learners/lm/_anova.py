"""Analysis of variance: terms in sequence, several models, and single terms dropped or added."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...base import _maths
from ...base._arguments import check_finite
from ...base._errors import warn
from ...base.text import as_nan
from ...linear import (
    AnovaTable,
    TermOptions,
    TermTable,
    after_none,
    anova_table,
    check_same_rows,
    condensed,
    decompose_condensed,
    falls,
    models_heading,
    subset_fits,
    upper_tail,
    warn_if_fewer_rows,
    with_each,
    without_each,
)
from ._response import numeric_parts

if TYPE_CHECKING:
    from ._model import Lm

_TITLE = "Analysis of Variance Table\n"


def _response_of(fit: Lm) -> str:
    return fit._spec.terms.names[0]


@np.errstate(invalid="ignore", divide="ignore")
def sequential_table(fit: Lm) -> AnovaTable:
    """Terms added in the order of the formula. One that is wholly aliased has no row."""
    if fit._is_nearly_exact:
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    effects = decompose_condensed(fit._condensed, 0.0, fit._pivot, fit.rank).effects
    terms = fit._spec.assign[fit._pivot[: fit.rank]]
    counts = np.bincount(terms, minlength=1)
    explained = np.bincount(terms, np.square(effects[: fit.rank]), minlength=1)
    shown = np.flatnonzero(counts[1:]) + 1
    degrees = np.append(counts[shown], fit.df_residual).astype(np.float64)
    squares = np.append(explained[shown], fit._rss)
    means = as_nan(squares / degrees)
    ratios = as_nan(means / means[-1])
    tails = as_nan(upper_tail(squares / means[-1], degrees, fit.df_residual))
    ratios[-1] = tails[-1] = np.nan
    return anova_table(
        {"Df": degrees, "Sum Sq": squares, "Mean Sq": means, "F value": ratios, "Pr(>F)": tails},
        [*(fit._spec.terms.labels[term - 1] for term in shown), "Residuals"],
        [_TITLE, f"Response: {_response_of(fit)}"],
    )


@np.errstate(invalid="ignore", divide="ignore")
def comparison_table(fits: Sequence[Lm], scale: float, test: str | None) -> AnovaTable:
    """Each model against the one before it; the largest gives the error variance."""
    response = _response_of(fits[0])
    if others := [_response_of(fit) for fit in fits if _response_of(fit) != response]:
        warn(f"models with response {others} removed because response differs from model 1")
        fits = [fit for fit in fits if _response_of(fit) == response]
    check_same_rows(len(fit._residuals) for fit in fits)
    if len(fits) == 1:
        return sequential_table(fits[0])

    left, squares = np.array([(fit.df_residual, fit._rss) for fit in fits]).T
    degrees, explained = falls(left), falls(squares)
    columns = {"Res.Df": left, "RSS": squares, "Df": degrees, "Sum of Sq": explained}
    largest = fits[int(np.argmin(left))]
    scale = scale or largest._variance
    change = explained * np.sign(degrees)
    statistic = np.where((degrees == 0) | (change < 0), np.nan, as_nan(change / scale))
    statistic[0] = np.nan
    if test == "Cp":
        columns["Cp"] = as_nan(squares + 2 * scale * (len(largest._residuals) - left))
    elif test == "F":
        columns["F"] = statistic / np.abs(degrees)
        tails = upper_tail(statistic, np.abs(degrees), largest.df_residual)
        columns["Pr(>F)"] = np.where(np.isnan(statistic), statistic, tails)
    elif test is not None:
        tails = upper_tail(statistic, np.abs(degrees))
        columns["Pr(>Chi)"] = np.where(np.isnan(statistic), statistic, tails)
    formulas = [fit._spec.terms.formula for fit in fits]
    return anova_table(columns, None, [_TITLE, models_heading(formulas)])


def misfit(squares: Any, n: int, scale: float) -> Any:
    """Minus twice the log-likelihood, but for a constant."""
    return squares / scale - n if scale else n * _maths.log(squares / n)


@np.errstate(invalid="ignore", divide="ignore")
def single_terms(fit: Lm, labels: list[str], adding: bool, options: TermOptions) -> TermTable:
    """The data is condensed once, after which no candidate's cost depends on the rows."""
    if fit._is_nearly_exact:
        warn("attempting model selection on an essentially perfect fit is nonsense")
    n = len(fit._residuals)
    if adding:
        frame, design, chosen = with_each(fit, fit._spec.terms, labels)
        warn_if_fewer_rows(n, len(frame))
        rows = condensed(design.values.T, *numeric_parts(frame)[1:])
        if not np.isfinite(rows).all():
            check_finite(design.values, "x", design.names)
        n = n if options.by_mass else len(frame)
    else:
        rows, chosen = fit._condensed, without_each(fit._spec.terms, fit._spec.assign, labels)
        if not options.tries_aliased:
            chosen &= ~np.isnan(fit._estimates)
    ranks, squares = subset_fits(rows, chosen)
    squares[ranks == ranks[0]] = squares[0]  # the same model, but for rounding error
    growth = 1 if adding else -1
    degrees = after_none(growth * (ranks - ranks[0]) + 0.0)
    explained = after_none(growth * (squares[0] - squares) + 0.0)
    misfits = misfit(squares, n, options.scale)
    sizes = ranks - ranks[0] + fit.rank if options.by_mass else ranks
    columns = {"Df": degrees, "Sum of Sq": explained, "RSS": squares}
    columns["Cp" if options.scale else "AIC"] = misfits + options.k * sizes

    if options.test == "Chisq":
        ratios = after_none(np.maximum(growth * (misfits[0] - misfits), 0.0))
        columns["Pr(Chi)" if options.by_mass else "Pr(>Chi)"] = upper_tail(ratios, degrees)
    elif options.test == "F":
        left = fit.df_residual - degrees if adding else fit.df_residual
        scaled = np.maximum(explained, 0.0) / ((squares if adding else squares[0]) / left)
        names = ("F Value", "Pr(F)") if options.by_mass else ("F value", "Pr(>F)")
        columns[names[0]] = np.where(degrees > 0, as_nan(scaled / degrees), np.nan)
        columns[names[1]] = upper_tail(scaled, degrees, left)
    return TermTable(labels, columns)
