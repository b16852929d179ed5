"""R's printed text for an lm and its summary."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...base._call import call_text
from ...base.text import (
    format_c,
    format_number,
    format_numbers,
    format_pval,
    print_vector,
    signif,
    zapsmall,
)
from ...conversion._r_terms import row_labels
from ...linear import Parts, dropped_line

if TYPE_CHECKING:
    from ._model import Lm
    from ._summary import LmSummary

_DIGITS = 4
#: With more degrees of freedom, quantiles stand for the residuals.
_FEW_RESIDUALS = 5


def model_text(fit: Lm) -> str:
    coefficients = "No coefficients\n"
    if fit._names:
        values = format_numbers(fit._estimates, _DIGITS)
        table = print_vector(values, fit._names, quote=False, print_gap=2)
        coefficients = f"Coefficients:\n{table}"
    return f"\nCall:\n{call_text(fit.call)}\n\n{coefficients}"


def summary_parts(summary: LmSummary) -> Parts:
    is_weighted = summary.weights is not None and np.ptp(summary.weights.to_numpy()) > 0
    title = "Weighted Residuals" if is_weighted else "Residuals"
    head = f"\nCall:\n{call_text(summary.call)}\n\n{title}:\n{_residuals(summary)}\n"
    sigma = format_number(signif(summary.sigma, _DIGITS))
    figures = f"\nResidual standard error: {sigma} on {summary.df[1]} degrees of freedom\n"
    if summary.df[0]:
        figures += dropped_line(summary._rows.naprint())
    if summary.fstatistic is not None:
        ratio, explained, left = summary.fstatistic
        plain, adjusted, statistic = (
            _general(value) for value in (summary.r_squared, summary.adj_r_squared, ratio)
        )
        figures += (
            f"Multiple R-squared:  {plain},\tAdjusted R-squared:  {adjusted} \n"
            f"F-statistic: {statistic} on {format_number(explained)} and {format_number(left)} "
            f"DF,  p-value: {format_pval([summary._p_value], _DIGITS)[0]}\n"
        )
    return [head, *summary._coefficient_parts(), figures, *summary._correlation_parts()]


def _general(value: float) -> str:
    """R's ``formatC`` is one wider than its digits, unless it is given a width."""
    return format_c([value], _DIGITS, width=_DIGITS + 1)[0]


def _residuals(summary: LmSummary) -> str:
    values, (rank, left, _) = summary.residuals.to_numpy(), summary.df
    if left > _FEW_RESIDUALS:
        quantiles = zapsmall(np.quantile(values, [0, 0.25, 0.5, 0.75, 1]), _DIGITS + 1)
        return print_vector(quantiles, ["Min", "1Q", "Median", "3Q", "Max"], digits=_DIGITS)
    if left:
        return print_vector(values, row_labels(summary._rows), digits=_DIGITS)
    return f"ALL {rank} residuals are 0: no residual degrees of freedom!\n"
