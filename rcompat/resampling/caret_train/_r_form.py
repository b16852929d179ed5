"""Saved ``train`` objects. The functions that they hold are never run; the method's name serves."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from ... import declarations
from ...base._columns import Levels
from ...base._errors import ArgumentError, ReadError
from ...conversion import RPlaceholder, from_r
from ...conversion._frames import row_names
from ...conversion._language import call_of
from ...conversion._specs import check_columns, design_of
from ...formula import make_names
from ...robject import NULL, NUMERIC_KINDS, Fields, RObject, labels_of, levels_of, require
from ._averaged import AvNNet
from ._cases import OUTCOME
from ._control import NOT_STORED, TrainControl, trainControl
from ._result import Train
from .methods import METHODS, Method

_PLAIN_SETTINGS = (
    *("method", "number", "repeats", "search", "p", "initialWindow", "horizon", "fixedWindow"),
    *("skip", "verboseIter", "returnData", "returnResamp", "savePredictions", "classProbs"),
    *("selectionFunction", "timingSamps", "trim", "allowParallel"),
)
_ELAPSED = 2


def read_train(saved: RObject) -> Train:
    model = Fields.of(saved, "the train")
    method = _method(saved, model)
    final = model["finalModel"]
    is_classifier = model.choice("modelType", ("Classification", "Regression")) == "Classification"
    levels = _levels(model) if is_classifier else None
    model.check(method.fits(levels), "modelType")
    results, best = _table(model, "results"), _table(model, "bestTune")
    if results is None or best is None:
        raise ReadError("the train was saved without its 'results' or its 'bestTune'")
    model.check(len(best) == 1 and 0 < len(set(best)) and set(best) <= set(results), "bestTune")
    model.check(method.name != "gbm" or "n.trees" in best, "bestTune")
    model_inputs = _model_inputs(model)
    design = design_of(model, intercept_column=False) if "terms" in model else None
    inputs = _inputs(model, model_inputs) if design is None else model.labels("coefnames")
    if design is not None:
        check_columns(design, len(inputs), inputs)
    if final.kind == "S4":  # kernlab makes the names valid
        spelt = dict(zip(make_names(inputs), inputs))
        model_inputs = tuple(spelt.get(name, name) for name in model_inputs)
    data = from_r(model.get("trainingData"), strict=False)
    dots = from_r(model.get("dots"), strict=False)
    fit = Train(
        method=method.name,
        results=results,
        bestTune=best,
        metric=model.labels("metric", 1)[0],
        maximize=model.flag("maximize"),
        perfNames=list(labels_of(model.get("perfNames")) or ()),
        control=_control(model.part("control")),
        finalModel=_final_model(final, method, levels),
        preProcess=_pre_processing(model.get("preProcess")),
        trainingData=data if isinstance(data, pd.DataFrame) and OUTCOME in data else None,
        resample=_table(model, "resample"),
        resampledCM=_table(model, "resampledCM"),
        pred=_table(model, "pred"),
        yLimits=None if levels else model.optional_numbers("yLimits", 2),
        dots=dict(dots) if isinstance(dots, dict) else {},
        times=_times(model.get("times")),
        call=call_of(model.get("call"), "train"),
        _levels=levels,
        _inputs=inputs,
        _model_inputs=model_inputs or inputs,
        _design=design,
    )
    model.check(model_inputs or fit.preProcess is None, "finalModel")
    model.check(fit.yLimits is not None or levels or not _has_own_bounds(fit.control), "yLimits")
    return fit


def _has_own_bounds(control: TrainControl) -> bool:
    return any(bound is True for bound in control.predictionBounds)


def _method(saved: RObject, model: Fields) -> Method:
    name = model.labels("method", 1)[0]
    if "train.recipe" in saved.classes or "recipe" in model:
        raise ReadError(
            f"this train of '{name}' was built on a recipe, whose steps rcompat does not have; "
            "train it by formula, with 'preProcess'"
        )
    if name not in METHODS:
        raise ReadError(f"this train has the method '{name}'; rcompat has {', '.join(METHODS)}")
    return METHODS[name]


def _final_model(saved: RObject, method: Method, levels: Levels | None) -> Any:
    if method.name == "avNNet":
        return read_averaged(saved)
    result = method.learner(levels).result
    assert result is not None
    classes = [name for name in saved.classes if not name.startswith("butchered_")]
    is_expected = classes[0] in result.r_classes if classes else bool(result.r_fields)
    require(is_expected, f"the train's 'finalModel' is not what the method '{method.name}' fits")
    return result.from_r(saved)


def _pre_processing(saved: RObject) -> Any:
    if saved is NULL:
        return None
    require("preProcess" in saved.classes, "the train's 'preProcess' is not one of caret's")
    return from_r(saved)


def _levels(model: Fields) -> Levels:
    """Early versions of caret keep them only in the final model."""
    final = model["finalModel"]
    own = model.get("levels")
    places = (own, final.get("obsLevels"), final.attribute("lev"))
    labels = next(filter(None, map(labels_of, places)), None)
    model.check(labels, "levels")
    ordered = own.attribute("ordered")
    return levels_of(labels, ordered.kind == "logical" and bool(ordered.doubles().all()))


def _model_inputs(model: Fields) -> tuple[str, ...]:
    """kernlab's models cannot take caret's ``xNames``, but their vectors have the names."""
    final = model["finalModel"]
    if final.kind != "S4":
        return labels_of(final.get("xNames")) or ()
    vectors = final.attribute("xmatrix")
    matrix = vectors.value[0] if vectors.kind == "list" and vectors.length else vectors
    return matrix.dimnames(1) or ()


def _inputs(model: Fields, model_inputs: tuple[str, ...]) -> tuple[str, ...]:
    """The columns of ``x`` or, in a slimmed model, those that its parts name."""
    steps = model.get("preProcess").get("method")
    for table in (model.get("ptype"), model.get("trainingData")):
        if names := table.names or table.dimnames(1):
            return tuple(name for name in names if name not in (OUTCOME, ".weights"))
    used = [name for _, step in steps.items() for name in labels_of(step) or ()]
    model.check(used or model_inputs, "trainingData")
    return tuple(dict.fromkeys((*model_inputs, *used)))


def _table(model: Fields, name: str) -> pd.DataFrame | None:
    """Under R's row numbers, and without the dot that early caret put before a parameter."""
    saved = model.get(name)
    if "data.frame" not in saved.classes:
        return None
    table = from_r(saved).rename(columns=lambda column: str(column).removeprefix("."))
    model.check(table.columns.is_unique, name)
    labels, count = row_names(saved)
    if labels is not None and all(str(label).isdecimal() for label in labels):
        return table.set_axis(pd.Index(list(map(int, labels))))
    return table.set_axis(pd.RangeIndex(1, count + 1))


def _control(saved: Fields) -> TrainControl:
    """Whatever R accepted is kept as it is, such as a kind of resampling that is not built."""
    usual = trainControl()
    settings: dict[str, Any] = {"summaryFunction": NOT_STORED}
    for name in _PLAIN_SETTINGS:
        value = from_r(saved.get(name), strict=False)
        if isinstance(value, RPlaceholder) and name == "selectionFunction":
            settings[name] = NOT_STORED
        elif isinstance(value, str | bool | int | float) and value == value:
            settings[name] = int(value) if isinstance(value, float) and value % 1 == 0 else value
    saved.check(isinstance(settings.get("method"), str), "method")
    saved.check(not isinstance(settings.get("p"), str), "p")
    if (sampling := saved.get("sampling")).kind == "list":
        parts = Fields.of(sampling, "the train's sampling")
        name = parts.labels("name", 1)[0]
        function = name if name in ("up", "down") else NOT_STORED
        settings["sampling"] = {"name": name, "func": function, "first": parts.flag("first")}
    if (options := saved.get("preProcOptions")).kind == "list" and options.names:
        settings["preProcOptions"] = dict(from_r(options))
    seeds = saved.get("seeds")
    return replace(
        usual,
        **settings,
        index=_row_sets(saved.get("index")),
        indexOut=_row_sets(saved.get("indexOut")),
        indexFinal=saved.integers("indexFinal", None) if "indexFinal" in saved else None,
        seeds=list(map(_whole_numbers, seeds.value)) if seeds.kind == "list" else None,
        predictionBounds=_bounds(saved.get("predictionBounds")),
    )


def _whole_numbers(saved: RObject) -> Any:
    values = saved.doubles() if saved.kind in NUMERIC_KINDS else np.empty(0)
    return values[np.abs(values) < 2**31].astype(np.int64)


def _row_sets(saved: RObject) -> dict[str, Any] | None:
    if saved.kind != "list":
        return None
    return {
        name or str(place): _whole_numbers(rows)
        for place, (name, rows) in enumerate(saved.items(), start=1)
    }


def _bounds(saved: RObject) -> tuple[Any, ...]:
    if saved.kind not in NUMERIC_KINDS or saved.length != 2:
        return (False, False)
    if saved.kind == "logical":
        return tuple(bool(bound == 1) for bound in saved.doubles())
    return tuple(None if np.isnan(bound) else float(bound) for bound in saved.doubles())


def _times(saved: RObject) -> dict[str, float | None]:
    def seconds(clock: RObject) -> float | None:
        is_known = clock.kind == "double" and clock.length > _ELAPSED
        return float(clock.doubles()[_ELAPSED]) if is_known else None

    return {name: seconds(saved.get(name)) for name in ("everything", "final", "prediction")}


def read_averaged(saved: RObject) -> AvNNet:
    model = Fields.of(saved, "the avNNet")
    members = model["model"]
    model.check(members.kind == "list" and members.length == model.integer("repeats", 1), "model")
    network = declarations.learner_named("nnet").result
    assert network is not None
    networks = list(map(network.from_r, members.value))
    labels, design = (
        labels_of(members.value[0].get("lev")),
        design_of(model, intercept_column=False),
    )
    shape = (len(design.names), len(labels) if labels else 1)
    model.check(all((each.n[0], each.n[2]) == shape for each in networks), "model")
    return AvNNet(
        networks,
        len(networks),
        model.flag("bag"),
        _whole_numbers(model.get("seeds")),
        design,
        levels_of(labels) if labels else None,
    )


def refuse_train(fit: Train) -> NoReturn:
    parts = "'finalModel': fit.finalModel, 'preProcess': fit.preProcess, 'results': fit.results"
    if fit.method == "avNNet":
        parts = parts.replace("'finalModel': fit.finalModel", "'networks': fit.finalModel.model")
    steps = ["predict(preProcess, x)"] * (fit.preProcess is not None)
    if fit.terms is not None:
        steps.insert(0, "model.matrix() without its intercept")
    prepared = f" In R, put new rows through {' and then '.join(steps)} first." if steps else ""
    raise ArgumentError(
        "a train cannot be saved for R, because R's holds caret's own functions. Save its parts: "
        f"saveRDS({{{parts}}}, file).{prepared} For Python, pickle keeps it whole."
    )
