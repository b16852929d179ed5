"""Predictions and their standard errors."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...base._errors import DataError, RDefectWarning, warn
from ...base._storage import result
from ...base._sums import column_means
from ...base._table import numeric_matrix
from ...base._types import Bools, Floats
from ...formula import NaAction, Rows, all_rows
from ...linear import chosen_by_name, linear_predictor

if TYPE_CHECKING:
    from ._model import Glm


@result
class GlmTerms:
    """Each term's centred share of the linear predictor, and the ``constant`` that completes it."""

    predicted: pd.DataFrame
    constant: float

    def __repr__(self) -> str:
        return f"{self.predicted!r}\nconstant: {self.constant!r}"


@result
class GlmPrediction:
    """Predictions with their standard errors. ``residual_scale`` is the root of the dispersion."""

    fit: pd.Series | GlmTerms
    se_fit: pd.Series | pd.DataFrame
    residual_scale: float

    def __repr__(self) -> str:
        return "\n\n".join(f"{name}:\n{value!r}" for name, value in vars(self).items())


def predict_glm(
    fit: Glm,
    newdata: Any,
    kind: str,
    with_errors: bool,
    dispersion: float | None,
    terms: Any,
    na_action: NaAction | None,
) -> Any:
    if newdata is None:
        columns, offset, rows, pad = fit._columns, fit._offset, fit._rows, None
    else:
        (columns, offset, rows), pad = _new_rows(fit, newdata, na_action, kind != "terms"), False
        if fit.rank < len(columns):
            _warn_if_not_estimable(fit, columns, rows)
    if with_errors and dispersion is None:
        from ._summary import dispersion_of

        dispersion = dispersion_of(fit)
    scale = math.sqrt(dispersion or 0.0)

    if kind == "terms":
        labels = fit._spec.terms.labels
        chosen = chosen_by_name(terms, labels, "terms")
        names = [labels[position] for position in chosen]
        shares = rows.table(term_contributions(fit, columns)[:, chosen], names, pad)
        predicted = GlmTerms(shares, float(np.nansum(_centres(fit) * fit._solution.coefficients)))
        if not with_errors:
            return predicted
        errors = scale * _term_errors(fit, columns)[:, chosen]
        return GlmPrediction(predicted, rows.table(errors, names, pad), scale)

    offset = np.zeros(len(rows)) if offset is None else offset
    values = linear_predictor(columns, fit._solution.coefficients, offset)
    slopes: Floats | float = 1.0
    if kind == "response":
        values, slopes, _ = fit.family._invert(values)
    if not with_errors:
        return rows.series(values, pad)
    errors = scale * _unit_errors(fit, columns, np.full(len(columns), True)) * np.abs(slopes)
    return GlmPrediction(rows.series(values, pad), rows.series(errors, pad), scale)


def _new_rows(
    fit: Glm, newdata: Any, na_action: NaAction | None, needs_offset: bool
) -> tuple[Floats, Floats | None, Rows]:
    if fit._source is None:
        return _new_matrix(fit, newdata)
    design = fit._source.spec.matrix_for(newdata, na_action, order="F")
    offset, stored = design.offset, fit._source.offset_vector
    if stored is not None and needs_offset:
        advice = "write offset(...) in the formula, or give 'offset' as an expression"
        if not design.rows.source.equals(fit._rows.source):
            raise DataError(f"the offset was a vector, so new rows have none: {advice}")
        warn(f"as in R, new data gets the training rows' offset: {advice}", RDefectWarning)
        offset = stored[design.rows.kept] + (0.0 if offset is None else offset)
    return design.values.T, offset, design.rows


def _new_matrix(fit: Glm, newdata: Any) -> tuple[Floats, None, Rows]:
    if fit._offset is not None:
        raise DataError("a glm_fit with an offset cannot predict new rows, which have none")
    matrix = numeric_matrix(newdata, "newdata")
    n, p = matrix.values.shape
    if p != len(fit._names):
        raise DataError(f"'newdata' has {p} columns, but the model has {len(fit._names)}")
    order: Any = slice(None)
    if (
        matrix.names is not None
        and set(matrix.names) == set(fit._names)
        and p == len({*fit._names})
    ):
        order = [matrix.names.index(name) for name in fit._names]
    index = pd.RangeIndex(n) if matrix.index is None else matrix.index
    return np.ascontiguousarray(matrix.values.T[order]), None, all_rows(index)


def _warn_if_not_estimable(fit: Glm, columns: Floats, rows: Rows) -> None:
    doubtful = fit._row_space.lacks(columns)
    if doubtful.any():
        warn(
            f"prediction from rank-deficient fit has {doubtful.sum()} doubtful cases, which depend "
            f"on the choice of aliased columns: rows {rows.index[doubtful][:10].tolist()}"
        )


def _term_columns(fit: Glm) -> list[Bools]:
    """For each term, a mask of its columns."""
    labels, assign = fit._spec.terms.labels, fit._spec.assign
    return [assign == number + 1 for number in range(len(labels))]


def _centres(fit: Glm) -> Floats:
    return column_means(fit._columns.T) if fit._intercept else np.zeros(len(fit._columns))


def term_contributions(fit: Glm, columns: Floats) -> Floats:
    """A column for each term; with an intercept, centred on the training rows."""
    centred, zeros = columns - _centres(fit)[:, None], np.zeros(columns.shape[1])
    masks = _term_columns(fit)
    shares = [linear_predictor(centred[m], fit._solution.coefficients[m], zeros) for m in masks]
    return np.reshape(shares, (len(masks), len(zeros))).T


def _term_errors(fit: Glm, columns: Floats) -> Floats:
    centred, masks = columns - _centres(fit)[:, None], _term_columns(fit)
    errors = [_unit_errors(fit, centred, mask) for mask in masks]
    return np.reshape(errors, (len(masks), columns.shape[1])).T


@np.errstate(invalid="ignore", over="ignore")
def _unit_errors(fit: Glm, columns: Floats, mask: Bools) -> Floats:
    """Standard errors of these columns' share of the linear predictor, at a dispersion of 1."""
    kept = fit._solution.pivot[: fit.rank]
    return np.linalg.norm(fit._inverse_factor[mask[kept]].T @ columns[kept[mask[kept]]], axis=0)
