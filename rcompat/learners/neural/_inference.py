"""Intervals and comparisons of multinomial models."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._arguments import match_option, number
from ...base._errors import ArgumentError, DataError
from ...base._labels import label
from ...base.text import r_round
from ...formula._update import update

if TYPE_CHECKING:
    from ._multinom_model import Multinom


def wald_intervals(fit: Multinom, parm: Any, level: float) -> Any:
    from scipy.special import ndtri

    from ..glm._predict import chosen_by_name

    names = fit.vcoefnames
    chosen = chosen_by_name(parm, names, "parm")
    tail = (1 - number(level, "level", minimum=0, maximum=1)) / 2
    tails = np.array([tail, 1 - tail])
    summary = fit.summary()
    tables = [
        pd.DataFrame(
            estimates[chosen, None] + np.outer(errors[chosen], ndtri(tails)),
            [names[position] for position in chosen],
            [f"{label(percent)} %" for percent in r_round(100 * tails, 1)],
        )
        for estimates, errors in zip(
            np.atleast_2d(summary.coefficients), np.atleast_2d(summary.standard_errors)
        )
    ]
    return tables[0] if summary.is_binomial else dict(zip(fit._later_classes, tables))


def likelihood_ratios(models: Sequence[Multinom], test: str) -> pd.DataFrame:
    from scipy.stats import chi2

    test = match_option(test, ("Chisq", "none"), "test")
    first = models[0]
    if len(models) < 2 or not all(isinstance(model, type(first)) for model in models):
        raise ArgumentError(
            "anova of a multinom fit needs further multinom fits to compare it with"
        )
    if any(model._residuals.size != first._residuals.size for model in models):
        raise DataError("models were not all fitted to the same size of dataset")
    models = sorted(models, key=lambda model: model.edf)
    cases, outputs = first._residuals.shape
    residual_df = np.array([cases * (outputs - 1) - model.edf for model in models])
    deviances = np.array([model.deviance for model in models])
    df, statistic = (0.0 - np.diff(values, prepend=np.nan) for values in (residual_df, deviances))
    columns = {
        "Model": [str(model.terms).partition(" ~ ")[2] for model in models],
        "Resid. df": residual_df,
        "Resid. Dev": deviances,
        "Test": ["", *(f"{row} vs {row + 1}" for row in range(1, len(models)))],
        "   Df": df,
        "LR stat.": statistic,
    }
    if test == "Chisq":
        # With no degree of freedom, the statistic's distribution is a point at 0.
        columns["Pr(Chi)"] = 1 - np.where(df == 0, statistic > 0, chi2.cdf(statistic, df))
    return pd.DataFrame(columns, pd.RangeIndex(1, len(models) + 1))


def single_deletions(
    fit: Multinom, scope: Sequence[str] | None, by_aic: bool, trace: bool
) -> pd.DataFrame:
    assert fit._design is not None
    terms = fit._design.terms
    if scope is None:
        scope = [terms.labels[position] for position in terms.droppable()]
    scope = [scope] if isinstance(scope, str) else list(scope)
    if unknown := [term for term in scope if term not in terms.labels]:
        raise ArgumentError(f"'scope' names {unknown[0]!r}, which is not a term of the model")
    rows = [(fit.edf, fit.AIC)]
    for term in scope:
        print(f"trying - {term} ")
        smaller = update(fit, f"~ . - {term}", trace=trace)
        if smaller._residuals.size != fit._residuals.size:
            raise DataError("number of rows in use has changed: remove missing values?")
        rows.append((smaller.edf, np.nan if smaller.edf == fit.edf else smaller.AIC))
    table = pd.DataFrame(rows, ["<none>", *scope], ["Df", "AIC"])
    return table.sort_values("AIC", kind="stable") if by_aic else table
