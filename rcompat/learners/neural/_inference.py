"""Intervals and comparisons of multinomial models."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._arguments import match_option, number
from ...base._errors import ArgumentError
from ...linear import (
    AnovaTable,
    Candidate,
    Scope,
    anova_table,
    check_same_rows,
    chosen_by_name,
    falls,
    percent_labels,
    single_changes,
    terms_to_drop,
    update,
)

if TYPE_CHECKING:
    from ._multinom_model import Multinom


def wald_intervals(fit: Multinom, parm: Any, level: float) -> Any:
    from scipy.special import ndtri

    names = fit.vcoefnames
    chosen = chosen_by_name(parm, names, "parm")
    tail = (1 - number(level, "level", minimum=0, maximum=1)) / 2
    tails = np.array([tail, 1 - tail])
    summary = fit.summary()
    tables = [
        pd.DataFrame(
            estimates[chosen, None] + np.outer(errors[chosen], ndtri(tails)),
            [names[position] for position in chosen],
            percent_labels(tails),
        )
        for estimates, errors in zip(
            np.atleast_2d(summary.coefficients), np.atleast_2d(summary.standard_errors)
        )
    ]
    return tables[0] if summary.is_binomial else dict(zip(fit._later_classes, tables))


def likelihood_ratios(models: Sequence[Multinom], test: str) -> AnovaTable:
    from scipy.stats import chi2

    test = match_option(test, ("Chisq", "none"), "test")
    first = models[0]
    if len(models) < 2 or not all(isinstance(model, type(first)) for model in models):
        raise ArgumentError(
            "anova of a multinom fit needs further multinom fits to compare it with"
        )
    check_same_rows(model._residuals.size for model in models)
    models = sorted(models, key=lambda model: model.edf)
    cases, outputs = first._residuals.shape
    residual_df = np.array([cases * (outputs - 1) - model.edf for model in models])
    deviances = np.array([model.deviance for model in models])
    df, statistic = falls(residual_df), falls(deviances)
    columns: dict[str, Any] = {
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
    responses = dict.fromkeys(str(model.terms).partition(" ~ ")[0] for model in models)
    heading = ["Likelihood ratio tests of Multinomial Models\n"]
    heading += [f"Response: {response}" for response in responses]
    return anova_table(columns, None, heading, "Anova")


def single_deletions(fit: Multinom, scope: Scope, by_aic: bool, trace: bool) -> pd.DataFrame:
    def without(term: str) -> Candidate:
        print(f"trying - {term} ")
        return _candidate(update(fit, f"~ . - {term}", trace=trace))

    assert fit._design is not None
    changes = single_changes(_candidate(fit), terms_to_drop(fit._design.terms, scope), without)
    criteria = changes.deviances + 2 * changes.sizes
    criteria[1:][changes.sizes[1:] == fit.edf] = np.nan
    table = pd.DataFrame({"Df": changes.sizes.astype(np.int64), "AIC": criteria}, changes.labels)
    return table.sort_values("AIC", kind="stable") if by_aic else table


def _candidate(fit: Multinom) -> Candidate:
    return Candidate(fit.edf, fit.deviance, len(fit._residuals))
