"""Saved ``nnet`` and ``multinom`` objects."""

from typing import Any

import numpy as np

from ...base._columns import Levels
from ...base._table import Matrix
from ...conversion._language import argument_of, call_of
from ...conversion._specs import SavedTerms, check_columns, design_of
from ...conversion._values import fitted_rows
from ...robject import NO_FIELDS, NULL, Fields, RObject, levels_of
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
        fit._levels = _implied_levels(fit._shape, Matrix(fit._fitted, fit._output_names))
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
        weights=model.numbers("weights", len(fields["_fitted"])),
        _levels=_classes(model, outputs),
        _design=design,
        _hessian=model.optional_numbers("Hessian", coefficients, coefficients),
        _counted="lev" not in model,
        _rank=model.integer("rank"),
    )
    fit._checked_weights()
    return fit


def _network(model: Fields, dropped: Fields) -> dict[str, Any]:
    """``dropped`` holds the NA action that applies to the fitted values."""
    n, weights = model.integers("n", 3), model.numbers("wts", None)
    inputs, hidden, outputs = n.tolist()
    fitted, decay = model.numbers("fitted.values", None, outputs), model.numbers("decay", None)
    model.check(len(decay) in (1, len(weights)), "decay")
    softmax = model.flag("softmax")
    return {
        "n": n,
        "wts": weights,
        "value": model.number("value"),
        "convergence": model.integer("convergence"),
        "decay": float(decay[0]) if len(decay) == 1 else decay,
        "entropy": model.flag("entropy"),
        "softmax": softmax,
        "censored": model.flag("censored"),
        "_linout": model.integer("nsunits") < model.integer("nunits") and not softmax,
        "_skip": len(weights) > hidden * (1 + inputs) + outputs * (1 + hidden),
        "_fitted": fitted,
        "_residuals": model.numbers("residuals", *fitted.shape),
        "_rows": fitted_rows(dropped, model["fitted.values"].dimnames(0), len(fitted)),
        "_output_names": model["fitted.values"].dimnames(1),
    }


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
