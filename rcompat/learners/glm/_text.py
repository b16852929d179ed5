"""R's printed text for a glm and its summary."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...base._call import call_text
from ...base.text import (
    as_nan,
    format_number,
    format_numbers,
    print_coefmat,
    print_matrix,
    print_vector,
    r_round,
    signif,
)

if TYPE_CHECKING:
    from ._model import Glm
    from ._summary import GlmSummary

_DIGITS = 4
_CORRELATION_CUTS = (0.3, 0.6, 0.8, 0.9, 0.95)
_CORRELATION_MARKS = np.array(list(" .,+*B"), dtype=object)
_CORRELATION_LEGEND = "0 ‘ ’ 0.3 ‘.’ 0.6 ‘,’ 0.8 ‘+’ 0.9 ‘*’ 0.95 ‘B’ 1"


def model_text(fit: Glm) -> str:
    coefficients = "No coefficients\n\n"
    if fit._names:
        values = format_numbers(fit._solution.coefficients, _DIGITS)
        coefficients = "Coefficients:\n" + print_vector(
            values, fit._names, quote=False, print_gap=2
        )
    null, residual, aic = (format_number(signif(value, _DIGITS)) for value in _figures(fit))
    return (
        f"\nCall:  {call_text(fit.call)}\n\n{coefficients}\n"
        f"Degrees of Freedom: {fit.df_null} Total (i.e. Null);  {fit.df_residual}"
        f" Residual\n{_dropped(fit._rows.naprint())}"
        f"Null Deviance:\t    {null} \nResidual Deviance: {residual} \tAIC: {aic}"
    )


def _figures(source: Glm | GlmSummary) -> tuple[float, float, float]:
    """The null deviance, the deviance and the AIC, which a quasi family has as NA, not NaN."""
    aic = source.aic if source.family.family.startswith("quasi") else as_nan(source.aic)
    return as_nan(source.null_deviance), source.deviance, aic


def _dropped(message: str) -> str:
    return f"  ({message})\n" if message else ""


def summary_text(summary: GlmSummary) -> str:
    null, residual, aic = _figures(summary)
    deviances = format_numbers([null, residual], _DIGITS + 1)
    degrees = format_numbers([summary.df_null, summary.df_residual])
    return (
        f"\nCall:\n{call_text(summary.call)}\n\n{_coefficient_table(summary)}\n"
        f"(Dispersion parameter for {summary.family.family} family taken to be "
        f"{format_number(summary.dispersion)})\n\n"
        f"    Null deviance: {deviances[0]}  on {degrees[0]}  degrees of freedom\n"
        f"Residual deviance: {deviances[1]}  on {degrees[1]}  degrees of freedom\n"
        f"{_dropped(summary._dropped_rows)}AIC: {format_number(aic, _DIGITS + 1)}\n\n"
        f"Number of Fisher Scoring iterations: {summary.iter}\n{_correlations(summary)}"
    )


def _coefficient_table(summary: GlmSummary) -> str:
    aliased = summary.aliased
    if aliased.empty:
        return "No Coefficients\n"
    note = f" ({aliased.sum()} not defined because of singularities)" if aliased.any() else ""
    values = np.full((len(aliased), 4), np.nan)
    values[~aliased.to_numpy()] = summary.coefficients
    table = pd.DataFrame(values, aliased.index, summary.coefficients.columns)
    return f"Coefficients:{note}\n{print_coefmat(table, digits=_DIGITS)}"


def _correlations(summary: GlmSummary) -> str:
    if summary.correlation is None or len(summary.correlation) < 2:
        return ""
    values, names = summary.correlation.to_numpy(), summary.correlation.index
    if summary.symbolic_cor:
        marks = _CORRELATION_MARKS[np.searchsorted(_CORRELATION_CUTS, np.abs(values))]
        marks[np.abs(values - 1) <= 1e-5] = "1"
        marks[np.triu_indices(len(names), 1)] = ""
        body = print_matrix(marks, names, [""] * len(names), quote=False)
        body += f'attr(,"legend")\n[1] {_CORRELATION_LEGEND}\n'
    else:
        texts = format_numbers(r_round(values, 2), _DIGITS, nsmall=2)
        cells = np.array(texts, dtype=object).reshape(values.shape)
        cells[np.triu_indices(len(names))] = ""
        body = print_matrix(cells[1:, :-1], names[1:], names[:-1], quote=False)
    return f"\nCorrelation of Coefficients:\n{body}"
