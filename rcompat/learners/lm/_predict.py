"""Predictions, their standard errors and their intervals."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ...base._arguments import numeric_vector
from ...base._errors import ArgumentError, warn
from ...base._storage import result
from ...base._types import Bools, Floats
from ...formula import NaAction, Rows, build_frame
from ...linear import (
    LmTerms,
    chosen_by_name,
    doubtful_rows,
    linear_predictor,
    new_rows,
    plain_predictions,
    tails_of,
    term_constant,
    term_contributions,
    term_errors,
    unit_errors,
    warn_of_doubtful,
)

if TYPE_CHECKING:
    from ._model import Lm


@result
class LmPrediction:
    """Predictions with their standard errors. Only those of terms have ``lwr`` and ``upr``."""

    fit: pd.Series | pd.DataFrame | LmTerms
    se_fit: pd.Series | pd.DataFrame
    df: float
    residual_scale: float
    lwr: pd.DataFrame | None = None
    upr: pd.DataFrame | None = None

    def __repr__(self) -> str:
        parts = ((name, value) for name, value in vars(self).items() if value is not None)
        return "\n\n".join(f"{name}:\n{value!r}" for name, value in parts)


class Request(NamedTuple):
    """The arguments of `Lm.predict`."""

    se_fit: bool
    scale: float | None
    df: float
    interval: str
    level: float
    by_term: bool
    terms: Any
    pred_var: Any
    weights: Any
    rankdeficient: str
    tol: float


def predict_lm(fit: Lm, newdata: Any, na_action: NaAction | None, request: Request) -> Any:
    if not (request.se_fit or request.by_term) and request.interval == "none":
        if (plain := plain_predictions(fit, newdata, na_action)) is not None:
            return pd.Series(plain, newdata.index, copy=False)
    doubtful = None
    if newdata is None:
        columns, offset, rows, pad = fit._columns, fit._offset, fit._rows, None
    else:
        (columns, offset, rows), pad = new_rows(fit, newdata, na_action, not request.by_term), False
        if fit.rank < len(columns):
            doubtful = _doubtful(fit, columns, rows, request)
    if request.by_term:
        return _predict_terms(fit, newdata, columns, rows, pad, request)

    offset = np.zeros(len(rows)) if offset is None else offset
    values = linear_predictor(columns, fit._estimates, offset)
    if doubtful is not None and request.rankdeficient.startswith("NA"):
        values[doubtful], doubtful = np.nan, None
    if request.se_fit or request.interval != "none":
        scale, degrees = _scale(fit, request)
        errors = scale * unit_errors(fit, columns)
    if request.interval == "none":
        predicted = rows.series(values, pad)
        if doubtful is not None and doubtful.any():
            predicted.attrs["non-estim"] = tuple((np.flatnonzero(doubtful) + 1).tolist())
    else:
        margins = _margins(fit, newdata, rows, errors, request)
        limits = np.column_stack([values, values - margins, values + margins])
        predicted = rows.table(limits, ["fit", "lwr", "upr"], pad)
    if not request.se_fit:
        return predicted
    return LmPrediction(predicted, rows.series(errors, pad), degrees, scale)


def _predict_terms(
    fit: Lm, newdata: Any, columns: Floats, rows: Rows, pad: bool | None, request: Request
) -> LmTerms | LmPrediction:
    labels = fit._spec.terms.labels
    chosen = chosen_by_name(request.terms, labels, "terms")
    names = [labels[position] for position in chosen]
    shares = term_contributions(fit, columns)[:, chosen]
    predicted = LmTerms(rows.table(shares, names, pad), term_constant(fit))
    if not request.se_fit and request.interval == "none":
        return predicted
    scale, degrees = _scale(fit, request)
    errors = scale * term_errors(fit, columns)[:, chosen]
    answer = LmPrediction(predicted, rows.table(errors, names, pad), degrees, scale)
    if request.interval != "none":
        margins = _margins(fit, newdata, rows, errors.T, request).T
        answer.lwr, answer.upr = (rows.table(shares + s * margins, names, pad) for s in (-1, 1))
    return answer


def _doubtful(fit: Lm, columns: Floats, rows: Rows, request: Request) -> Bools | None:
    if request.rankdeficient == "simple":
        warn("prediction from rank-deficient fit; consider rankdeficient='NA'")
        return None
    doubtful = doubtful_rows(fit, columns, request.tol)
    if request.rankdeficient == "warnif":
        warn_of_doubtful(doubtful, rows)
    elif request.rankdeficient == "NAwarn" and doubtful.any() and not request.by_term:
        warn("prediction from rank-deficient fit: NAs produced for non-estimable cases")
    return doubtful


def _scale(fit: Lm, request: Request) -> tuple[float, float]:
    """The errors' standard deviation, and its degrees of freedom."""
    if request.scale is None:
        return math.sqrt(fit._variance), fit.df_residual
    return request.scale, request.df


@np.errstate(invalid="ignore", divide="ignore")
def _margins(fit: Lm, newdata: Any, rows: Rows, errors: Floats, request: Request) -> Floats:
    """Half of each interval's width. The last axis of ``errors`` is that of the rows."""
    from scipy.special import ndtri, stdtrit

    scale, degrees = _scale(fit, request)
    tail = tails_of(request.level)[0]
    quantile = -(ndtri(tail) if degrees == math.inf else stdtrit(degrees, tail))
    if request.interval == "confidence":
        return quantile * errors
    weights = _future_weights(fit, newdata, rows, request)
    variances = scale**2 / weights
    if request.pred_var is not None:
        variances = _for_rows(request.pred_var, rows, "pred_var")
    return quantile * np.sqrt(np.square(errors) + variances)


def _future_weights(fit: Lm, newdata: Any, rows: Rows, request: Request) -> Floats | float:
    weights = request.weights
    if newdata is None:
        warn("predictions on current data refer to _future_ responses")
    if weights is None:
        if fit._weights is not None and newdata is None:
            warn("assuming prediction variance inversely proportional to weights used for fitting")
            return fit._weights
        if fit._weights is not None and request.pred_var is None:
            warn("Assuming constant prediction variance even though model fit is weighted")
        return 1.0
    if isinstance(weights, str):
        if not weights.lstrip().startswith("~"):
            raise ArgumentError("'weights' as a formula should be one-sided, such as '~ 1/x'")
        data, code = fit.model if newdata is None else newdata, weights.lstrip()[1:]
        frame = build_frame("~ 1", data, weights=code, na_action="na.pass", needs_response=False)
        weights = frame.weights
    return _for_rows(weights, rows, "weights")


def _for_rows(given: Any, rows: Rows, name: str) -> Floats:
    values = numeric_vector(given, name, minimum=0, finite=False)
    if len(values) in (1, len(rows)):
        return values
    if len(values) != len(rows.source):
        raise ArgumentError(f"'{name}' must have length 1 or {len(rows)}, not {len(values)}")
    return values[rows.kept]
