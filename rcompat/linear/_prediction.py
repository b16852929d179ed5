"""New rows of a linear predictor, each term's share of it, and their standard errors."""

from typing import Any

import numpy as np
import pandas as pd

from ..base._errors import DataError, RDefectWarning, warn
from ..base._storage import result
from ..base._sums import column_means
from ..base._table import numeric_matrix
from ..base._types import Bools, Floats
from ..formula import NaAction, Rows, all_rows
from ._fields import LinearFields
from ._least_squares import linear_predictor

#: Rows that are multiplied together, so that no second model matrix is held.
_BLOCK = 4096


@result
class LmTerms:
    """Each term's centred share of the prediction, and the ``constant`` that completes it."""

    predicted: pd.DataFrame
    constant: float

    def __repr__(self) -> str:
        return f"{self.predicted!r}\nconstant: {self.constant!r}"


def plain_predictions(fit: LinearFields, newdata: Any, na_action: Any) -> Floats | None:
    """The bits of `linear_predictor` without a model matrix, where none is needed; else None."""
    source = fit._source
    if source is None or source.offset_vector is not None or fit.rank < len(fit._names):
        return None
    columns = source.spec.plain_columns_for(newdata) if na_action == "na.pass" else None
    if columns is None:
        return None
    total, share = np.zeros(len(newdata)), np.empty(len(newdata))
    with np.errstate(invalid="ignore", over="ignore"):
        for column, coefficient in zip(columns, fit._estimates.tolist(), strict=True):
            total += np.multiply(column, coefficient, out=share)
    return total


def new_rows(
    fit: LinearFields, newdata: Any, na_action: NaAction | None, needs_offset: bool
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


def _new_matrix(fit: LinearFields, newdata: Any) -> tuple[Floats, None, Rows]:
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


def doubtful_rows(fit: LinearFields, columns: Floats, tolerance: float = 1e-6) -> Bools:
    """The new rows whose predictions depend on which of the aliased columns were kept."""
    if fit.rank == len(columns):
        return np.zeros(columns.shape[1], np.bool_)
    return fit._row_space.lacks(columns, tolerance)


def warn_of_doubtful(doubtful: Bools, rows: Rows) -> None:
    if doubtful.any():
        warn(
            f"prediction from rank-deficient fit has {doubtful.sum()} doubtful cases, which depend "
            f"on the choice of aliased columns: rows {rows.index[doubtful][:10].tolist()}"
        )


def _term_columns(fit: LinearFields) -> list[Bools]:
    """For each term, a mask of its columns."""
    labels, assign = fit._spec.terms.labels, fit._spec.assign
    return [assign == number + 1 for number in range(len(labels))]


def _centres(fit: LinearFields) -> Floats:
    return column_means(fit._columns.T) if fit._intercept else np.zeros(len(fit._columns))


def term_contributions(fit: LinearFields, columns: Floats) -> Floats:
    """A column for each term; with an intercept, centred on the training rows."""
    centred, zeros = columns - _centres(fit)[:, None], np.zeros(columns.shape[1])
    masks = _term_columns(fit)
    shares = [linear_predictor(centred[m], fit._estimates[m], zeros) for m in masks]
    return np.reshape(shares, (len(masks), len(zeros))).T


def term_constant(fit: LinearFields) -> float:
    return float(np.nansum(_centres(fit) * fit._estimates))


def term_errors(fit: LinearFields, columns: Floats) -> Floats:
    centred, masks = columns - _centres(fit)[:, None], _term_columns(fit)
    errors = [unit_errors(fit, centred, mask) for mask in masks]
    return np.reshape(errors, (len(masks), columns.shape[1])).T


@np.errstate(invalid="ignore", over="ignore")
def unit_errors(fit: LinearFields, columns: Floats, mask: Bools | None = None) -> Floats:
    """Standard errors of these columns' share of the linear predictor, at a dispersion of 1."""
    kept = fit._pivot[: fit.rank]
    chosen = slice(None) if mask is None else mask[kept]
    inverse, kept, errors = fit._inverse_factor[chosen].T, kept[chosen], np.empty(columns.shape[1])
    for first in range(0, len(errors), _BLOCK):
        rows = slice(first, first + _BLOCK)
        errors[rows] = np.linalg.norm(inverse @ columns[kept, rows], axis=0)
    return errors
