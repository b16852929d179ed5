"""Saved ``nnet`` and ``multinom`` objects."""

from typing import Any

import numpy as np

from ...base._columns import Levels
from ...base._table import Matrix
from ...conversion._language import argument_of, call_of
from ...conversion._r_code import call_object
from ...conversion._r_terms import (
    contrasts_object,
    matrix_row_labels,
    na_action_object,
    row_labels,
    terms_object,
    xlevels_object,
)
from ...conversion._slimmed import Dispensable
from ...conversion._specs import SavedTerms, check_columns, design_of
from ...conversion._to_r import labelled, labelled_like, named_list
from ...conversion._values import fitted_rows
from ...linear._saved import read_selection, selection_object
from ...robject import NO_FIELDS, NULL, Fields, RObject, doubles, levels_of, strings
from ._fit import _implied_levels
from ._model import Nnet
from ._multinom_model import Multinom


def read_nnet(saved: RObject) -> Nnet:
    model = Fields.of(saved, "the nnet")
    fit = Nnet(**_network(model, model), call=call_of(model.get("call"), "nnet"))
    fit._checked_weights()
    fit._hessian = model.optional_numbers("Hessian", len(fit.wts), len(fit.wts))
    if "terms" in model:
        fit._design = design_of(model, intercept_column=False)
        check_columns(fit._design, fit.n[0])
    if "lev" not in model:
        fit._levels = _implied_levels(
            fit._shape, Matrix(np.empty((0, fit.n[2])), fit._output_names)
        )
        return fit
    fit._levels = levels_of(model.labels("lev"), _has_ordered_response(model))
    labels, names = fit._levels.labels, fit._output_names or ()
    if 1 < len(names) < len(labels):  # some classes had no rows
        model.check(set(names) <= set(labels), "lev")
        empty = [label for label in labels if label not in names]
        fit._level_codes = np.array([labels.index(label) for label in (*names, *empty)])
    return fit


def read_multinom(saved: RObject) -> Multinom:
    model = Fields.of(saved, "the multinom")
    merged = argument_of(model.get("call"), "summ") is not NULL
    fields = _network(model, NO_FIELDS if merged else model)
    design = design_of(model, intercept_column=True, matrix_offset=True)
    check_columns(design, len(model.labels("vcoefnames")))
    inputs, hidden, outputs = fields["n"].tolist()
    model.check(not hidden and inputs - len(design.names) in (0, outputs), "n")
    coefficients = max(1, outputs - 1) * len(design.names)
    fit = Multinom(
        **fields,
        call=call_of(model.get("call"), "multinom", plain=True),
        weights=Dispensable(model).numbers("weights", Dispensable(model).rows("fitted.values")[1]),
        _levels=_classes(model, outputs),
        _design=design,
        _hessian=model.optional_numbers("Hessian", coefficients, coefficients),
        _counted="lev" not in model,
        _rank=model.integer("rank"),
        _selection=read_selection(model),
    )
    fit._checked_weights()
    return fit


def _network(model: Fields, dropped: Fields) -> dict[str, Any]:
    """``dropped`` holds the NA action that applies to the fitted values."""
    n, weights = model.integers("n", 3), model.numbers("wts", None)
    inputs, hidden, outputs = n.tolist()
    spare, decay = Dispensable(model), model.numbers("decay", None)
    names, count = spare.rows("fitted.values", "residuals")
    model.check(len(decay) in (1, len(weights)), "decay")
    softmax = model.flag("softmax")
    return {
        "n": n,
        "wts": weights,
        "value": spare.number("value"),
        "convergence": spare.integer("convergence"),
        "decay": float(decay[0]) if len(decay) == 1 else decay,
        "entropy": model.flag("entropy"),
        "softmax": softmax,
        "censored": model.flag("censored"),
        "_linout": model.integer("nsunits") < model.integer("nunits") and not softmax,
        "_skip": len(weights) > hidden * (1 + inputs) + outputs * (1 + hidden),
        "_fitted": spare.numbers("fitted.values", count, outputs),
        "_residuals": spare.numbers("residuals", count, outputs),
        "_rows": fitted_rows(dropped, names, count),
        "_output_names": _output_names(model, outputs),
    }


def _output_names(model: Fields, outputs: int) -> tuple[str, ...] | None:
    """They hang on the fitted values. Where those were removed, the classes serve."""
    if "fitted.values" in Dispensable(model):
        return model["fitted.values"].dimnames(1)
    labels = model.labels("lev") if "lev" in model else ()
    return labels if len(labels) == outputs else None


def _has_ordered_response(model: Fields) -> bool:
    return "terms" in model and SavedTerms(model).response_class == "ordered"


def _classes(model: Fields, outputs: int) -> Levels:
    if "lev" in model:
        return levels_of(model.labels("lev", max(outputs, 2)), _has_ordered_response(model))
    if model["lab"].kind == "character" and len(set(model.labels("lab", outputs))) == outputs:
        return Levels(model.labels("lab"))
    numbers = tuple(range(1, model["lab"].length + 1))
    model.check(len(numbers) == outputs, "lab")
    return Levels(tuple(map(str, numbers)), values=numbers)


def write_nnet(fit: Nnet) -> RObject:
    design = fit._design
    response = design and design.frame.levels.get(design.terms.names[0])
    fields = _network_fields(fit) | {
        "lev": strings(fit.lev or ()) if response and response.kind != "logical" else None,
        "call": call_object(fit.call, "nnet"),
        "Hessian": fit._hessian,
    }
    if design is None:
        return named_list(fields, "nnet")
    fields |= {"terms": terms_object(design.frame), "coefnames": strings(design.names)}
    return named_list(fields | _coding_fields(fit), "nnet.formula", "nnet")


def write_multinom(fit: Multinom) -> RObject:
    assert fit._design is not None
    has_outputs = fit.n[2] > 1
    rows = row_labels(fit._fitted_rows)
    fields = _network_fields(fit) | {
        "lev": fit.lev and strings(fit.lev),
        "call": call_object(fit.call, "multinom"),
        "terms": terms_object(fit._design.frame),
        "weights": labelled(fit.weights.reshape(-1, 1), rows, None) if has_outputs else fit.weights,
        "deviance": fit.deviance,
        "rank": fit.rank,
        "lab": fit.lab and np.array(fit.lab),
        "coefnames": strings(fit.coefnames),
        "vcoefnames": strings(fit.vcoefnames),
        **_coding_fields(fit),
        "edf": float(fit.edf),
        "AIC": fit.AIC,
        "Hessian": None if fit.Hessian is None else labelled_like(fit.Hessian),
        "anova": selection_object(fit),
    }
    return named_list(fields, "multinom", "nnet")


def _network_fields(fit: Nnet) -> dict[str, Any]:
    labels = matrix_row_labels if fit._design is None else row_labels
    names = labels(fit._fitted_rows), fit._output_names
    return {
        "n": doubles(fit.n),
        "nunits": fit.nunits,
        "nconn": doubles(fit.nconn),
        "conn": doubles(fit.conn),
        "nsunits": float(fit.nsunits),
        "decay": doubles(fit.decay),
        "entropy": fit.entropy,
        "softmax": fit.softmax,
        "censored": fit.censored,
        "value": fit.value,
        "wts": fit._checked_weights(),
        "convergence": fit.convergence,
        "fitted.values": labelled(fit._fitted, *names),
        "residuals": labelled(fit._residuals, *names),
    }


def _coding_fields(fit: Nnet) -> dict[str, Any]:
    assert fit._design is not None
    return {
        "na.action": na_action_object(fit._rows),
        "contrasts": contrasts_object(fit._design),
        "xlevels": xlevels_object(fit._design.frame),
    }
