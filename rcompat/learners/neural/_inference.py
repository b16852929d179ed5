"""Intervals and comparisons of multinomial models."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._arguments import flag, match_option, number
from ...base._errors import ArgumentError
from ...linear import (
    AnovaTable,
    TermTable,
    anova_table,
    check_rows_unchanged,
    check_same_rows,
    chosen_by_name,
    falls,
    percent_labels,
    tidy_table,
    update,
    wald_tests,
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


def single_terms(fit: Multinom, labels: list[str], adding: bool, trace: int) -> TermTable:
    """nnet's tables hold each model's own degrees of freedom, and know no other penalty than 2."""
    sign, figures = "+" if adding else "-", [(fit.edf, fit.AIC)]
    for label in labels:
        print(f"trying {sign} {label} ")
        changed = update(fit, f"~ . {sign} {label}", trace=trace > 0)
        check_rows_unchanged(len(fit._residuals), len(changed._residuals))
        figures.append((changed.edf, np.nan if changed.edf == fit.edf else changed.AIC))
    sizes, criteria = np.array(figures, dtype=np.float64).T
    shown = [f"+{label}" for label in labels] if adding else labels
    return TermTable(shown, {"Df": sizes, "AIC": criteria}, is_plain=True)


def term_table(
    fit: Multinom, labels: list[str], adding: bool, by_aic: bool, trace: bool
) -> pd.DataFrame:
    found = single_terms(fit, labels, adding, flag(trace, "trace"))
    table = pd.DataFrame(found.columns, ["<none>", *found.labels]).astype({"Df": np.int64})
    return table.sort_values("AIC", kind="stable") if flag(by_aic, "sorted") else table


def tidy_coefficients(fit: Multinom, level: float | None, exponentiate: bool) -> pd.DataFrame:
    summary, classes, names = fit.summary(), fit._later_classes, fit.vcoefnames
    estimates = pd.Series(np.ravel(summary.coefficients))
    tests = wald_tests(estimates, np.ravel(summary.standard_errors), None).to_numpy()
    limits = None if level is None else wald_intervals(fit, None, level)
    if isinstance(limits, dict):
        limits = np.vstack(list(limits.values()))
    table = tidy_table(names * len(classes), tests, limits, exponentiate)
    table.insert(0, "y.level", np.repeat(["1"] if len(classes) == 1 else classes, len(names)))
    return table
