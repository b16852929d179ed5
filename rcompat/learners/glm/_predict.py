"""Predictions and their standard errors."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._storage import result
from ...base._types import Floats
from ...formula import NaAction, Rows
from ...linear import (
    LmTerms,
    chosen_by_name,
    doubtful_rows,
    linear_predictor,
    new_rows,
    plain_predictions,
    term_constant,
    term_contributions,
    term_errors,
    unit_errors,
    warn_of_doubtful,
)

if TYPE_CHECKING:
    from ._model import Glm


@result
class GlmTerms(LmTerms):
    """Each term's centred share of the linear predictor, and the ``constant`` that completes it."""


@result
class GlmPrediction:
    """Predictions with their standard errors. ``residual_scale`` is the root of the dispersion."""

    fit: pd.Series | GlmTerms
    se_fit: pd.Series | pd.DataFrame
    residual_scale: float

    def __repr__(self) -> str:
        return "\n\n".join(f"{name}:\n{value!r}" for name, value in vars(self).items())


def predicted_means(fit: Glm, newdata: Any) -> Floats:
    """``predict(newdata, type="response")`` for complete rows, as an array."""
    columns, offset, rows = _new_rows(fit, newdata, "na.pass", needs_offset=True)
    offset = np.zeros(len(rows)) if offset is None else offset
    return fit.family._invert(linear_predictor(columns, fit._solution.coefficients, offset))[0]


def _new_rows(
    fit: Glm, newdata: Any, na_action: NaAction | None, needs_offset: bool
) -> tuple[Floats, Floats | None, Rows]:
    columns, offset, rows = new_rows(fit, newdata, na_action, needs_offset)
    if fit.rank < len(columns):
        warn_of_doubtful(doubtful_rows(fit, columns), rows)
    return columns, offset, rows


def predict_glm(
    fit: Glm,
    newdata: Any,
    kind: str,
    with_errors: bool,
    dispersion: float | None,
    terms: Any,
    na_action: NaAction | None,
) -> Any:
    if not with_errors and kind != "terms":
        if (plain := plain_predictions(fit, newdata, na_action)) is not None:
            plain = plain if kind == "link" else fit.family._invert(plain)[0]
            return pd.Series(plain, newdata.index, copy=False)
    if newdata is None:
        columns, offset, rows, pad = fit._columns, fit._offset, fit._rows, None
    else:
        (columns, offset, rows), pad = _new_rows(fit, newdata, na_action, kind != "terms"), False
    if with_errors and dispersion is None:
        from ._summary import dispersion_of

        dispersion = dispersion_of(fit)
    scale = math.sqrt(dispersion or 0.0)

    if kind == "terms":
        labels = fit._spec.terms.labels
        chosen = chosen_by_name(terms, labels, "terms")
        names = [labels[position] for position in chosen]
        shares = rows.table(term_contributions(fit, columns)[:, chosen], names, pad)
        predicted = GlmTerms(shares, term_constant(fit))
        if not with_errors:
            return predicted
        errors = scale * term_errors(fit, columns)[:, chosen]
        return GlmPrediction(predicted, rows.table(errors, names, pad), scale)

    offset = np.zeros(len(rows)) if offset is None else offset
    values = linear_predictor(columns, fit._solution.coefficients, offset)
    slopes: Floats | float = 1.0
    if kind == "response":
        values, slopes, _ = fit.family._invert(values)
    if not with_errors:
        return rows.series(values, pad)
    errors = scale * unit_errors(fit, columns) * np.abs(slopes)
    return GlmPrediction(rows.series(values, pad), rows.series(errors, pad), scale)
