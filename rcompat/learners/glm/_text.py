"""R's printed text for a glm and its summary."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...base._call import call_text
from ...base.text import (
    as_nan,
    format_number,
    format_numbers,
    print_vector,
    signif,
)
from ...linear import Parts, dropped_line

if TYPE_CHECKING:
    from ._model import Glm
    from ._summary import GlmSummary

_DIGITS = 4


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
        f" Residual\n{dropped_line(fit._rows.naprint())}"
        f"Null Deviance:\t    {null} \nResidual Deviance: {residual} \tAIC: {aic}"
    )


def _figures(source: Glm | GlmSummary) -> tuple[float, float, float]:
    """The null deviance, the deviance and the AIC, which a quasi family has as NA, not NaN."""
    aic = source.aic if source.family.family.startswith("quasi") else as_nan(source.aic)
    return as_nan(source.null_deviance), source.deviance, aic


def summary_parts(summary: GlmSummary) -> Parts:
    null, residual, aic = _figures(summary)
    deviances = format_numbers([null, residual], _DIGITS + 1)
    degrees = format_numbers([summary.df_null, summary.df_residual])
    figures = (
        f"\n(Dispersion parameter for {summary.family.family} family taken to be "
        f"{format_number(summary.dispersion)})\n\n"
        f"    Null deviance: {deviances[0]}  on {degrees[0]}  degrees of freedom\n"
        f"Residual deviance: {deviances[1]}  on {degrees[1]}  degrees of freedom\n"
        f"{dropped_line(summary._dropped_rows)}AIC: {format_number(aic, _DIGITS + 1)}\n\n"
        f"Number of Fisher Scoring iterations: {summary.iter}\n"
    )
    call = f"\nCall:\n{call_text(summary.call)}\n\n"
    return [call, *summary._coefficient_parts(), figures, *summary._correlation_parts()]
