"""Saved ``roc`` objects, and their areas and intervals."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...base._errors import RCompatWarning, ReadError
from ...base._labels import label
from ...conversion._language import argument_of, call_of, code_of
from ...conversion._r_code import call_object
from ...conversion._to_r import index_labels, is_default, named_list, to_r, unique_labels
from ...conversion._values import cells_of, row_index
from ...robject import (
    NULL,
    Fields,
    RObject,
    doubles,
    integers,
    logicals,
    strings,
    with_attributes,
    with_names,
)
from ._area import Area
from ._building import as_vector, curve_of_groups, curve_of_vectors
from ._results import Auc, CiAuc, Roc
from ._test_result import RocTest


def read_roc(saved: RObject) -> Roc:
    """The curve is built again from its data, and must be the one that was saved."""
    model = Fields.of(saved, "the roc")
    settings: dict[str, Any] = {
        "percent": model.flag("percent"),
        "direction": model.choice("direction", "<>"),
    }
    made = model.get("call")
    given = made.tags if made.kind == "language" else ()
    with warnings.catch_warnings(action="ignore", category=RCompatWarning):
        if "controls" in given and "cases" in given:
            groups = model.numbers("controls", None), model.numbers("cases", None)
            curve = curve_of_groups(*groups, **settings)
        else:
            model.check(model["levels"].length == 2, "levels")
            vectors = _vector(model, "response"), _vector(model, "predictor")
            levels = np.asarray(cells_of(model["levels"])).tolist()
            curve = curve_of_vectors(*vectors, levels, **settings)
    for name in ("sensitivities", "specificities"):
        ours = getattr(curve, name)
        model.check(np.allclose(model.numbers(name, len(ours)), ours, rtol=0, atol=1e-9), name)
    names: dict[str, Any] = {
        f"{role}_name": model.labels(f"{role}.name", 1)[0]
        for role in ("response", "predictor")
        if f"{role}.name" in model
    }
    curve = replace(curve, call=call_of(made, "roc", separator=""), **names)
    if "auc" in model:
        curve = replace(curve, _area=_area(model["auc"], curve))
    if "ci.auc" in model.get("ci").classes:
        return replace(curve, ci=_interval(model["ci"], curve))
    return curve


def _vector(model: Fields, role: str) -> pd.Series:
    """Under the name that R prints for it: the caller's code."""
    field = f"original.{role}" if f"original.{role}" in model else role
    saved = model[field]
    model.check(saved.kind in ("logical", "integer", "double", "character"), field)
    made = model.get("call")
    code = argument_of(made, role) if made.kind == "language" else NULL
    name = code.value[0] if code.kind == "character" and code.length == 1 else code_of(code)
    names = saved.names if "response.name" in model else None
    values = as_vector(cells_of(saved), role).rename("(unknown)" if code is NULL else name)
    return values.set_axis(row_index(names, len(values)))


def _area(saved: RObject, curve: Roc) -> Area:
    model = Fields({**saved.attributes, "value": saved}, "the auc")
    area = Area(curve._full, value=model.number("value"))
    if model["partial.auc"].kind == "logical":
        return area
    upper, lower = model.numbers("partial.auc", 2).tolist()
    model.check(0 <= lower <= upper <= curve._full, "partial.auc")
    focus = model.choice("partial.auc.focus", ("specificity", "sensitivity"))
    correct = model.flag("partial.auc.correct")
    return replace(area, limits=(upper, lower), focus=focus, correct=correct)


def _interval(saved: RObject, curve: Roc) -> CiAuc:
    model = Fields({**saved.attributes, "value": saved}, "the ci.auc")
    return CiAuc(
        model.numbers("value", 3),
        model.number("conf.level"),
        model.choice("method", ("delong", "bootstrap")),
        model.integer("boot.n"),
        model.flag("boot.stratified"),
        replace(curve, _area=_area(model["auc"], curve)),
    )


def _curve_under(area: RObject) -> Roc:
    if area.attribute("roc").classes[:1] != ("roc",):
        raise ReadError("this area is not that of a plain ROC curve")
    return read_roc(area.attribute("roc"))


def read_auc(saved: RObject) -> Auc | None:
    curve = _curve_under(saved)
    return replace(curve, _area=_area(saved, curve)).auc


def read_ci_auc(saved: RObject) -> CiAuc:
    return _interval(saved, _curve_under(saved.attribute("auc")))


def write_roc(curve: Roc) -> RObject:
    fields = _fields(curve)
    if curve._area is not None:
        fields["auc"] = _area_object(curve, named_list(fields, "roc"))
    return named_list(fields | {"ci": curve.ci and write_ci_auc(curve.ci)}, "roc")


def _fields(curve: Roc) -> dict[str, Any]:
    """R's rule for pairing looks at the names of the response, and at its record of gaps."""
    response, used, index = curve.original_response, curve._is_used, curve.original_response.index
    rows = np.array(unique_labels(index_labels(index + 1 if is_default(index) else index)), object)
    gaps = response.isna().to_numpy() | curve.original_predictor.isna().to_numpy()
    omitted = with_attributes(integers(np.flatnonzero(gaps) + 1), {"class": strings("omit")})
    marks = {"na.action": omitted if gaps.any() and (gaps | used).all() else NULL}

    def response_object(kept: Any) -> RObject:
        cells = to_r(response.array[kept])
        return cells if curve.response_name is None else with_names(cells, rows[kept])

    is_text = any(isinstance(level, str) for level in curve.levels)
    as_numbers = logicals if isinstance(curve.levels[0], bool) else doubles
    return {
        "percent": curve.percent,
        "sensitivities": curve.sensitivities,
        "specificities": curve.specificities,
        "thresholds": curve.thresholds,
        "direction": curve.direction,
        "cases": curve.cases,
        "controls": curve.controls,
        "auc": None,
        "call": _call(curve),
        "original.predictor": curve.original_predictor.array,
        "original.response": response_object(slice(None)),
        "predictor": with_attributes(doubles(curve.predictor), marks),
        "response": with_attributes(response_object(used), marks),
        "levels": strings(map(label, curve.levels)) if is_text else as_numbers(curve.levels),
        "predictor.name": curve.predictor_name,
        "response.name": curve.response_name,
    }


def _call(curve: Roc) -> RObject:
    """R's text takes the variables' names from the call."""
    made = call_object(curve.call, "roc")
    if curve._is_from_groups:
        names = {"controls": "controls", "cases": "cases"}
    else:
        names = {} if curve.response_name else dict(zip(("response", "predictor"), curve._names()))
    kept = [(tag, it) for tag, it in zip(made.tags[1:], made.value[1:]) if tag not in names]
    arguments = [*((tag, RObject("symbol", name or tag)) for tag, name in names.items()), *kept]
    written = RObject("language", [made.value[0], *(value for _, value in arguments)])
    written.tags = [None, *(tag for tag, _ in arguments)]
    return written


def _area_object(curve: Roc, saved_curve: RObject) -> RObject:
    area = curve._area
    assert area is not None
    attributes = {
        "partial.auc": to_r(False) if area.limits is None else doubles(area.limits),
        "percent": to_r(curve.percent),
        "roc": saved_curve,
        "partial.auc.focus": to_r(area.focus),
        "partial.auc.correct": to_r(area.correct),
        "class": strings(["auc", "numeric"]),
    }
    return with_attributes(doubles([area.value]), attributes)


def write_auc(area: Auc) -> RObject:
    return _area_object(area.roc, write_roc(replace(area.roc, ci=None)))


def write_ci_auc(interval: CiAuc) -> RObject:
    attributes = {
        "conf.level": interval.conf_level,
        "method": interval.method,
        "boot.n": float(interval.boot_n),
        "boot.stratified": interval.boot_stratified,
        "auc": _area_object(interval._curve, write_roc(interval._curve)),
        "class": strings(["ci.auc", "ci", "numeric"]),
    }
    return with_attributes(doubles(interval.values), {k: to_r(x) for k, x in attributes.items()})


def write_roc_test(test: RocTest) -> RObject:
    level = {"conf.level": to_r(test.conf_level)}
    fields = {
        "alternative": test.alternative,
        "data.names": test.data_names,
        "estimate": test.estimate,
        "null.value": test.null_value,
        "statistic": test.statistic,
        "parameter": test.parameter,
        "method": test.method,
        "conf.int": None if test.conf_int is None else with_attributes(to_r(test.conf_int), level),
        "p.value": test.p_value,
        "roc1": test.roc1,
        "roc2": test.roc2,
    }
    return named_list(fields, "htest")
