"""Saved ``ksvm`` objects. They are of an S4 class, so their fields are slots."""

from itertools import combinations
from typing import Any

import numpy as np

from ...base._columns import Levels, as_factor
from ...base._errors import ArgumentError, ReadError
from ...base._types import Floats, Ints
from ...conversion._language import call_of
from ...conversion._r_code import call_object, forwarder, tagged_call
from ...conversion._r_terms import (
    has_default_contrasts,
    matrix_row_labels,
    na_action_object,
    row_labels,
    terms_object,
    xlevels_object,
)
from ...conversion._slimmed import Dispensable
from ...conversion._to_r import labelled, named_list, to_r
from ...conversion._unsaved_levels import design_by_columns
from ...conversion._values import fitted_rows
from ...robject import (
    NULL,
    Closure,
    Fields,
    RObject,
    call,
    doubles,
    environment,
    factor,
    levels_of,
    logicals,
    pairlist,
    strings,
    symbol,
    with_attributes,
)
from ._fitted import FittedRows
from ._inputs import Columns, SvmScaling
from ._kernlab import KernelFunction
from ._ksvm_model import KsvmModel, KsvmParameters
from ._machine import starts_of

#: An attribute cannot be NULL, so a slot that is holds this name.
_NULL_SLOT = "\x01NULL\x01"
_KERNELS = {
    "rbfkernel": ("rbfdot", ("sigma",)),
    "polykernel": ("polydot", ("degree", "scale", "offset")),
    "vanillakernel": ("vanilladot", ()),
}
_CONSTANTS = ("scaled:center", "scaled:scale")


def read_ksvm(saved: RObject) -> KsvmModel:
    slots = {name: x for name, x in saved.attributes.items() if not _is_null(x)}
    model = Fields(slots, "the ksvm")
    kind, kernel = model.choice("type", ("C-svc", "eps-svr")), _kernel(model)
    is_classifier, spare = kind == "C-svc", Dispensable(model)
    classes = model.integer("nclass", low=2) if is_classifier else 2
    pairs = classes * (classes - 1) // 2
    b = model.numbers("b", pairs)
    expansion = _expansion(model, classes, is_classifier)
    names = (model["xmatrix"].value[0] if is_classifier else model["xmatrix"]).dimnames(1)
    count = spare.rows("ymatrix", "fitted")[1] or int(expansion["_vector_rows"].max()) + 1
    model.check(expansion["_vector_rows"].max() < count < 2**27, "alphaindex")
    dropped = model.get("n.action")
    omitted = Fields({"na.action": dropped} if dropped.kind == "integer" else {}, model.owner)
    rows, settings = fitted_rows(omitted, None, count), model.part("param")
    response = _classes(model, classes, count) if is_classifier else _numbers(model, count)
    return KsvmModel(
        call=call_of(model.get("kcall"), "ksvm"),
        type=kind,
        kernelf=kernel,
        param=KsvmParameters(
            settings.number("C"), None if is_classifier else settings.number("epsilon")
        ),
        b=b,
        obj=model.numbers("obj", None),
        cross=model.number("cross"),
        prob_model=_calibration(model, pairs, is_classifier),
        _columns=_columns(model, names, expansion["_vectors"].shape[1]),
        _rows=rows,
        _fitted=FittedRows(rows, None, outcomes=_outcomes(model, response["_levels"], count))
        if "fitted" in spare
        else None,
        _saved_error=model.number("error") if "error" in spare else None,
        **expansion,
        **response,
    )


def _is_null(slot: RObject) -> bool:
    return slot.kind == "symbol" and slot.value == _NULL_SLOT


def _kernel(model: Fields) -> KernelFunction:
    found = model["kernelf"]
    kind = found.classes[0] if found.classes else "function"
    if kind not in _KERNELS:
        raise ReadError(f"the ksvm has the kernel '{kind}'; rcompat has {', '.join(_KERNELS)}")
    name, parameters = _KERNELS[kind]
    given = Fields.of(found.attribute("kpar"), "the ksvm's kernel")
    kpar = {key: given.number(key) for key in parameters}
    if "degree" in kpar and given.integer("degree") != kpar["degree"]:
        raise ReadError("the ksvm's polynomial kernel has a degree that is not whole")
    return KernelFunction(name, kpar)


def _expansion(model: Fields, classes: int, is_classifier: bool) -> dict[str, Any]:
    """kernlab keeps each pair's vectors apart. A weight's sign shows its vector's class."""
    pairs = list(combinations(range(classes), 2))
    names = ("xmatrix", "alphaindex", "coef")
    for name in names:
        is_list = model[name].kind == "list" and model[name].length == len(pairs)
        model.check(is_list == is_classifier, name)
    by_pair = zip(*(model[name].value if is_classifier else [model[name]] for name in names))
    points, parts = list[Floats](), []
    for (earlier, later), objects in zip(pairs, by_pair):
        pair = Fields(dict(zip(names, objects)), model.owner)
        weights = pair.numbers("coef", None)
        points.append(pair.numbers("xmatrix", len(weights), points[0].shape[1] if points else None))
        is_later = (weights > 0) & is_classifier
        rows = pair.integers("alphaindex", len(weights), low=1) - 1
        own, column = np.where(is_later, later, earlier), np.where(is_later, earlier, later - 1)
        parts.append((rows, own, column, weights))
    rows, own, column, weights = map(np.concatenate, zip(*parts))
    x = np.concatenate(points)
    model.check(x.size, "xmatrix")
    _, first, place = np.unique(own * 2**31 + rows, return_index=True, return_inverse=True)
    model.check(len(first) == len(np.unique(rows)), "coef")
    model.check(np.array_equal(x, x[first][place], equal_nan=True), "xmatrix")
    coefs = np.zeros((len(first), classes - 1))
    np.add.at(coefs, (place, column), weights)
    starts = starts_of(np.bincount(own[first], minlength=classes))
    return {"_vectors": x[first], "_vector_rows": rows[first], "_starts": starts, "_coefs": coefs}


def _classes(model: Fields, classes: int, count: int) -> dict[str, Any]:
    numbered = model["lev"].kind != "character"
    if numbered:
        values = model.numbers("lev", None)
        model.check((np.diff(values) > 0).all() and np.isfinite(values).all(), "lev")
        levels = as_factor(values.astype(int) if model["lev"].kind != "double" else values, "lev")
        found = levels.levels
    else:
        values, found = np.arange(1.0, model["lev"].length + 1), levels_of(model.labels("lev"))

    def codes() -> Ints:
        given = model.numbers("ymatrix", count)
        model.check(np.isin(given, values).all() and len(np.unique(given)) == classes, "ymatrix")
        return np.searchsorted(values, given).astype(np.int32)

    spare = Dispensable(model)
    model.check("ymatrix" in spare or len(found) == classes, "lev")
    response = spare.read("ymatrix", codes)
    return {
        "_response": response,
        "_levels": found,
        "_numbered_classes": numbered,
        "_y_scale": None,
    }


def _numbers(model: Fields, count: int) -> dict[str, Any]:
    constants = model.part("scaling").part("y.scale")
    scaling = SvmScaling(*map(constants.number, _CONSTANTS)) if _CONSTANTS[0] in constants else None
    response = Dispensable(model).numbers("ymatrix", count)
    return {"_response": response, "_levels": None, "_numbered_classes": False, "_y_scale": scaling}


def _outcomes(model: Fields, levels: Levels | None, count: int) -> Floats | Ints:
    if levels is None:
        return model.numbers("fitted", count)
    if "factor" in model["fitted"].classes:
        codes = model.factor("fitted", count).recode(levels).codes
    else:
        codes = as_factor(model.numbers("fitted", count), "fitted").recode(levels).codes
    model.check((codes >= 0).all(), "fitted")
    return codes


def _calibration(model: Fields, pairs: int, is_classifier: bool) -> list[Any]:
    items = [item for _, item in model.get("prob.model").items()]
    if not items or items[0] is NULL:
        return [None]
    if not is_classifier:
        return [Fields({"prob.model": items[0]}, model.owner).number("prob.model")]
    model.check(len(items) == pairs, "prob.model")
    sigmoids = (Fields.of(item, "the ksvm's probability model") for item in items)
    return [{name: sigmoid.number(name) for name in "AB"} for sigmoid in sigmoids]


def _columns(model: Fields, names: tuple[str, ...] | None, width: int) -> Columns:
    design = None
    if "terms" in model:
        coding = {"terms": model["terms"], "xlevels": model["terms"].attribute("xlevels")}
        design = design_by_columns(
            Fields(coding, model.owner), names or (), width, names_are_exact=False
        )
        names = design.names
    scaling = model.part("scaling")
    if "x.scale" not in scaling:
        return Columns(design, names, np.zeros(width, bool), np.empty(0), np.empty(0))
    scaled, constants = scaling.numbers("scaled", width) != 0, scaling.part("x.scale")
    return Columns(design, names, scaled, *(constants.numbers(x, scaled.sum()) for x in _CONSTANTS))


def write_ksvm(fit: KsvmModel) -> RObject:
    is_classifier = fit._levels is not None
    omit = forwarder(call("asNamespace", strings("stats")), "na.omit")
    slots: dict[str, Any] = {
        "param": named_list({"epsilon": fit.param.epsilon, "C": float(fit.param.C)}),
        "scaling": _scaling_object(fit),
        "coef": fit.coef,
        "alphaindex": fit.alphaindex,
        "b": fit.b,
        "obj": fit.obj,
        "SVindex": fit.SVindex,
        "nSV": fit.nSV,
        "prior": [NULL] if fit.prior is None else fit.prior,
        "prob.model": fit.prob_model,
        "alpha": fit.alpha,
        "type": fit.type,
        "kernelf": _kernel_object(fit.kernelf),
        "kpar": [],
        "xmatrix": _vectors_object(fit),
        "ymatrix": fit.ymatrix,
        "fitted": _fitted_object(fit),
        "lev": strings(fit.lev) if is_classifier and not fit._numbered_classes else fit.lev,
        "nclass": fit.nclass,
        "error": logicals([]) if fit.error is None else fit.error,
        "cross": float(fit.cross),
        "n.action": na_action_object(fit._rows) or omit,
        "terms": _terms_object(fit),
        "kcall": call_object(fit.call, "ksvm"),
        "class": _class_object("ksvm"),
    }
    converted = {name: to_r(value) for name, value in slots.items()}
    return RObject(
        "S4", None, {name: symbol(_NULL_SLOT) if x is NULL else x for name, x in converted.items()}
    )


def _class_object(name: str) -> RObject:
    return with_attributes(strings(name), {"package": strings("kernlab")})


def _kernel_object(kernel: KernelFunction) -> RObject:
    """``function(x, y = NULL) kernlab::rbfdot(sigma = ...)(x, y)``, of kernlab's class."""
    kpar = {name: doubles([value]) for name, value in kernel.kpar.items()}
    body = call(tagged_call(f"kernlab::{kernel._name}", list(kpar.items())), *map(symbol, "xy"))
    closure = Closure(pairlist({"x": symbol(""), "y": NULL}), body, environment("base"))
    kind = next(kind for kind, (name, _) in _KERNELS.items() if name == kernel._name)
    given = to_r(kpar or [])
    found = RObject("closure", closure, {"kpar": given, "class": _class_object(kind)})
    found.is_s4 = True
    return found


def _scaling_object(fit: KsvmModel) -> Any:
    if (scaling := fit.scaling) is None:
        return None
    x_scale, y_scale = (
        part and dict(zip(_CONSTANTS, (part.scaled_center, part.scaled_scale)))
        for part in (scaling.x_scale, scaling.y_scale)
    )
    return {"scaled": scaling.scaled, "x.scale": x_scale, "y.scale": y_scale}


def _vectors_object(fit: KsvmModel) -> Any:
    labels = row_labels(fit._rows) if fit._columns.design else matrix_row_labels(fit._rows)
    rows = None if labels is None else np.array(labels, dtype=object)[fit._vector_rows]
    return fit._by_pair(
        lambda at, _: labelled(
            fit._vectors[at], None if rows is None else rows[at], fit._columns.names
        )
    )


def _fitted_object(fit: KsvmModel) -> Any:
    if (outcomes := fit._fitted_outcomes()) is None:
        return None
    if fit._levels is None:
        return outcomes[:, None]
    if fit._numbered_classes:
        return fit.lev[outcomes]
    return factor(outcomes, fit._levels.labels)


def _terms_object(fit: KsvmModel) -> RObject:
    """kernlab keeps no levels. They ride on the terms, where R ignores them and we find them."""
    if (design := fit._columns.design) is None:
        return NULL
    if not has_default_contrasts(design):
        raise ArgumentError(
            "R's ksvm keeps no contrasts, so there this model would miscode its rows"
        )
    terms = terms_object(design.frame, intercept=False)
    return with_attributes(
        terms, {"xlevels": xlevels_object(design.frame) if design.frame.xlevels else NULL}
    )
