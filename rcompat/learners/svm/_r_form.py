"""Saved ``svm`` objects."""

from typing import Any

import numpy as np
import pandas as pd

from ...base._errors import ArgumentError, ReadError
from ...conversion._language import call_of
from ...conversion._r_code import call_object
from ...conversion._r_terms import (
    by_row,
    has_default_contrasts,
    na_action_object,
    row_labels,
    terms_object,
    xlevels_object,
)
from ...conversion._to_r import labelled, named_list, to_r
from ...conversion._unsaved_levels import design_by_columns
from ...conversion._values import fitted_rows
from ...formula import all_rows
from ...robject import (
    NULL,
    Fields,
    RObject,
    integers,
    levels_of,
    strings,
    with_attributes,
)
from ._fitted import FittedRows
from ._inputs import Columns, SvmScaling
from ._machine import NU_REGRESSION, ONE_CLASS
from ._model import SvmModel
from .kernels._similarity import SIGMOID, Points

#: e1071 breaks the call's lines at four fifths of the console's 80 columns.
_CALL_WIDTH = 64


def read_svm(saved: RObject) -> SvmModel:
    model = Fields.of(saved, "the svm")
    code, count = model.integer("type", high=NU_REGRESSION), model.integer("tot.nSV")
    if count == 0:
        raise ReadError("the svm is empty: it has no support vectors")
    classes = model.integer("nclasses", low=2) if code < ONE_CLASS else 2
    pairs = classes * (classes - 1) // 2
    vectors, index = _vectors(model, count), model.integers("index", count, low=1)
    fitted = _fitted(model, code, pairs) if "fitted" in model else None
    rows = all_rows(pd.RangeIndex(index.max())) if fitted is None else fitted.rows
    model.check(index.max() <= len(rows), "index")
    return SvmModel(
        call=call_of(model.get("call"), "svm", width=_CALL_WIDTH),
        type=code,
        kernel=model.integer("kernel", high=SIGMOID),
        cost=model.number("cost"),
        degree=model.integer("degree"),
        gamma=model.number("gamma"),
        coef0=model.number("coef0"),
        nu=model.number("nu"),
        epsilon=model.number("epsilon"),
        index=index,
        rho=model.numbers("rho", pairs),
        coefs=model.numbers("coefs", count, classes - 1),
        compprob=model.flag("compprob"),
        probA=model.optional_numbers("probA", pairs),
        probB=model.optional_numbers("probB", pairs),
        sigma=model.optional_number("sigma"),
        accuracies=model.optional_numbers("accuracies", None),
        tot_accuracy=model.optional_number("tot.accuracy"),
        MSE=model.optional_numbers("MSE", None),
        tot_MSE=model.optional_number("tot.MSE"),
        scorrcoeff=model.optional_number("scorrcoeff"),
        _vectors=vectors,
        _columns=_columns(model, vectors.shape[1]),
        _rows=rows,
        _fitted=fitted,
        **_classes(model, classes, count) if code < ONE_CLASS else _function(model, len(rows)),
    )


def _fitted(model: Fields, code: int, pairs: int) -> FittedRows:
    count = model["fitted"].length
    rows = fitted_rows(model, model["fitted"].names, count)
    if "decision.values" in model:
        return FittedRows(rows, None, model.numbers("decision.values", count, pairs))
    # R loses the decision values under na.exclude.
    if code < ONE_CLASS:
        classes = model.factor("fitted").recode(levels_of(model.labels("levels")))
        return FittedRows(rows, None, outcomes=classes.codes)
    values = model.numbers("fitted", count)
    return FittedRows(rows, None, outcomes=values != 0 if code == ONE_CLASS else values)


def _classes(model: Fields, classes: int, vectors: int) -> dict[str, Any]:
    levels, sizes = levels_of(model.labels("levels")), model.integers("nSV", classes)
    model.check(sizes.sum() == vectors, "nSV")
    labels = model.integers("labels", classes, low=1, high=len(levels))
    return {"nSV": sizes, "labels": labels, "_levels": levels}


def _function(model: Fields, rows: int) -> dict[str, Any]:
    """The fields of a regression, or of a machine for one class."""
    fields: dict[str, Any] = {"nSV": np.zeros(2, np.int64)}
    if "y.scale" in model:
        scaling = model.part("y.scale")
        fields["y_scale"] = SvmScaling(*map(scaling.number, ("scaled:center", "scaled:scale")))
    if model.get("residuals").length == model.get("fitted").length == rows:
        fields["_response"] = model.numbers("fitted", rows) + model.numbers("residuals", rows)
    return fields


def _vectors(model: Fields, count: int) -> Points:
    if not model.flag("sparse"):
        vectors = model.numbers("SV", count, None)
        model.check(vectors.size, "SV")
        return vectors
    from scipy.sparse import csr_matrix

    slots = Fields(model["SV"].attributes, "the sparse support vectors")
    width, values = int(slots.integers("dimension", 2, low=1)[1]), slots.numbers("ra", None)
    columns = slots.integers("ja", len(values), low=1, high=width) - 1
    starts = slots.integers("ia", count + 1, low=1, high=len(values) + 1) - 1
    slots.check(starts[0] == 0 and (np.diff(starts) >= 0).all(), "ia")
    sparse = csr_matrix((values, columns, starts), shape=(count, width))
    sparse.sum_duplicates()
    return sparse


def _columns(model: Fields, width: int) -> Columns:
    names = model["SV"].dimnames(1)
    design = None
    if "terms" in model:  # older versions of e1071 save no levels
        design = design_by_columns(model, names or (), width, names_are_exact=False)
    names = names if design is None else design.names
    if "x.scale" not in model:
        return Columns(design, names, np.zeros(width, bool), np.empty(0), np.empty(0))
    scaled, scaling = model.numbers("scaled", width) != 0, model.part("x.scale")
    constants = (scaling.numbers(key, scaled.sum()) for key in ("scaled:center", "scaled:scale"))
    return Columns(design, names, scaled, *constants)


def write_svm(fit: SvmModel) -> RObject:
    rows, design = fit._rows, fit._columns.design
    if design is not None and not has_default_contrasts(design):
        raise ArgumentError(
            "R's svm keeps no contrasts, so there this model would miscode its rows"
        )
    settings = ("type", "kernel", "cost", "degree", "gamma", "coef0", "nu", "epsilon")
    fields: dict[str, Any] = {
        "call": call_object(fit.call, "svm"),
        **{name: float(getattr(fit, name)) for name in settings},
        "sparse": fit.sparse,
        "scaled": fit.scaled,
        "x.scale": _scaling_object(fit.x_scale),
        "y.scale": _scaling_object(fit.y_scale),
        "nclasses": fit.nclasses,
        "levels": to_r(None if fit.levels is None else np.array(fit.levels)),
        "tot.nSV": fit.tot_nSV,
        "nSV": fit.nSV,
        "labels": fit.labels,
        "SV": _vectors_object(fit),
        "index": fit.index,
        "rho": fit.rho,
        "compprob": fit.compprob,
        **{name: to_r(getattr(fit, name)) for name in ("probA", "probB", "sigma", "coefs")},
        "na.action": na_action_object(rows) or NULL,
        "xlevels": xlevels_object(design.frame) if design else NULL,
        "accuracies": fit.accuracies,
        "tot.accuracy": fit.tot_accuracy,
        "MSE": fit.MSE,
        "tot.MSE": fit.tot_MSE,
        "scorrcoeff": fit.scorrcoeff,
    }
    if fit._fitted is not None:
        decisions, fitted = fit.decision_values, fit._fitted.rows
        fields["fitted"] = by_row(fit.fitted, fitted)
        if decisions is not None:
            fields["decision.values"] = labelled(decisions, row_labels(fitted), decisions.columns)
        if fit.residuals is not None:
            fields["residuals"] = by_row(fit.residuals, fitted)
        elif fit.type == ONE_CLASS:
            fields["residuals"] = np.empty(0)
    if design is None:
        return named_list(fields, "svm")
    fields["terms"] = terms_object(design.frame, intercept=False)
    return named_list(fields, "svm.formula", "svm")


def _scaling_object(scaling: SvmScaling | None) -> RObject:
    if scaling is None:
        return NULL
    return to_r({"scaled:center": scaling.scaled_center, "scaled:scale": scaling.scaled_scale})


def _vectors_object(fit: SvmModel) -> RObject:
    if not fit.sparse:
        rows = np.array(row_labels(fit._rows), dtype=object)[fit.index - 1]
        return labelled(fit._vectors, rows, fit._columns.names)
    vectors: Any = fit._vectors
    slots = {
        "ra": to_r(vectors.data),
        "ja": integers(vectors.indices + 1),
        "ia": integers(vectors.indptr + 1),
        "dimension": integers(vectors.shape),
        "class": with_attributes(strings("matrix.csr"), {"package": strings("SparseM")}),
    }
    return RObject("S4", None, slots)
