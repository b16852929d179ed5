"""Saved ``lm`` objects."""

from typing import Any

import numpy as np

from ...base._types import Floats, Ints
from ...conversion._language import call_of
from ...conversion._r_code import call_object
from ...conversion._r_terms import contrasts_object, na_action_object, row_labels, xlevels_object
from ...conversion._slimmed import Dispensable, first_missing
from ...conversion._specs import check_columns
from ...conversion._to_r import labelled, labelled_like, named_list
from ...linear import FormulaSource
from ...linear._saved import (
    frame_object,
    matrix_object,
    missing_from_qr,
    qr_object,
    read_columns,
    read_offset,
    read_pivot,
    read_rows,
    read_selection,
    read_source,
    selection_object,
    source_terms,
)
from ...robject import NULL, Fields, RObject
from ._model import Lm

#: R arranges the first fields in three ways.
_UNWEIGHTED = "coefficients residuals effects rank fitted.values assign qr df.residual"
_WEIGHTED = "coefficients residuals fitted.values effects weights rank assign qr df.residual"
_EMPTY = "coefficients residuals fitted.values weights rank df.residual"


def read_lm(saved: RObject) -> Lm:
    model = Fields.of(saved, "the lm")
    spare, coefficients = Dispensable(model), model.numbers("coefficients", None)
    width = len(coefficients)
    rows, count = read_rows(model, ("residuals", "fitted.values", "weights", "y"))
    source, rank = read_source(model, rows), model.integer("rank", high=width)
    check_columns(source.spec, width)
    # Aliased columns go to the end in their order, so the coefficients tell a pivot that is gone.
    pivot: Ints = np.argsort(np.isnan(coefficients), kind="stable")
    if "pivot" in Dispensable(model.part("qr")):
        pivot = read_pivot(model, width)
    residuals, weights = spare.numbers("residuals", count), _weights(model, count)
    prior = weights if weights is not None else residuals if count is None else np.ones(count)
    if first_missing(prior) is None:
        model.check((prior >= 0).all() and np.count_nonzero(prior) >= rank, "weights")
    return Lm(
        call=call_of(model.get("call"), "lm"),
        _names=model["coefficients"].names or source.spec.names,
        _columns=read_columns(model, source, rows, prior, pivot, rank),
        _y=_response(spare, source, residuals, count),
        _weights=weights,
        _offset=read_offset(model, source, count),
        _coefficients=coefficients,
        _order=pivot,
        _rank=rank,
        _residuals=residuals,
        _rows=rows,
        _source=source,
        _tolerance=model.part("qr").optional_number("tol") or 1e-7,
        _shows_qr="qr" in spare,
        _saved_df=spare.integer("df.residual"),
        _saved_triangle=_triangle(model, width, rank),
        _selection=read_selection(model),
    )


def _weights(model: Fields, count: int | None) -> Any:
    spare, classes = Dispensable(model), model["terms"].attribute("dataClasses")
    is_weighted = "weights" in spare or "(weights)" in (classes.names or ())
    return spare.numbers("weights", count) if is_weighted else None


def _response(spare: Dispensable, source: FormulaSource, residuals: Any, count: int | None) -> Any:
    response = None if source.variables is None else source.variables[0]
    if isinstance(response, np.ndarray):
        return response
    fitted = spare.numbers("fitted.values", count)
    missing = first_missing(fitted, residuals)
    return fitted + residuals if missing is None else missing


def _triangle(model: Fields, width: int, rank: int) -> Floats | None:
    if not width or missing_from_qr(model) is not None:
        return None
    triangle = np.triu(model.part("qr").numbers("qr", None, width)[:width])
    diagonal = triangle.diagonal()[:rank]
    model.check(len(diagonal) == rank and diagonal.all() and np.isfinite(triangle).all(), "qr")
    return triangle


def write_lm(fit: Lm) -> RObject:
    rows, source, spec = row_labels(fit._rows), fit._source, fit._spec
    first = {
        "coefficients": labelled_like(fit.coefficients),
        "residuals": labelled(fit._residuals, rows),
        "effects": labelled_like(fit.effects),
        "rank": fit.rank,
        "fitted.values": labelled(fit._fitted, rows if fit._names or fit._offset is None else None),
        "weights": NULL if fit._weights is None else fit._weights,
        "assign": fit.assign,
        "qr": qr_object(fit, fit.qr, rows, "qr qraux pivot tol rank"),
        "df.residual": fit.df_residual,
    }
    order = _EMPTY if not fit._names else _UNWEIGHTED if fit._weights is None else _WEIGHTED
    terms = source_terms(source)
    further = {
        "na.action": na_action_object(fit._rows),
        "offset": fit._offset,
        "contrasts": contrasts_object(spec),
        "xlevels": xlevels_object(spec.frame),
        "call": call_object(fit.call, "lm"),
        "terms": terms,
        "model": frame_object(source, terms, fit._rows),
        "x": matrix_object(fit, spec, rows) if source.shows_x else None,
        "y": labelled(fit._y, rows) if source.shows_y else None,
        "anova": selection_object(fit),
    }
    return named_list({name: first[name] for name in order.split()} | further, "lm")
