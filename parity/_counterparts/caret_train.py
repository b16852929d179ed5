"""caret's train, and what is asked of its result."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import rcompat
from rcompat.base import r_name
from rcompat.robject import RObject

from .._compare._finding import counterpart_of
from .._compare._probes import PRINT, Counterpart, Probe, fields, printed, value_probe, when
from .._compare._reshaping import reshaped, without_row_labels
from .._compare._tolerances import BITS, IDENTICAL, NUMERICAL, QUASI_SEPARATED, Tolerance
from .._r._conversion import r_call, r_frame, r_list, r_vector, to_r

#: Methods whose predictions involve no BLAS.
_EXACT = ("rf", "rpart", "rpart2", "treebag", "gbm", "nnet", "avNNet", "multinom", "knn", "lvq")
_WITH_OWN_IMPORTANCE = ("rf", "rpart", "rpart2", "treebag", "gbm", "nnet", "multinom", "glm", "lm")
_SAMPLERS = ("up", "down")
#: A spread, or a kappa, may be nothing but rounding error.
_MEASURE_FLOOR = 1e-3


def _row_sets(sets: Any) -> RObject | None:
    return None if sets is None else r_list({name: r_vector(rows) for name, rows in sets.items()})


@to_r.register
def _train_control(control: rcompat.TrainControl) -> RObject:
    settings: dict[str, Any] = vars(control) | {
        "index": _row_sets(control.index),
        "indexOut": _row_sets(control.indexOut),
        "seeds": None if control.seeds is None else r_list(control.seeds),
        "preProcOptions": r_list({r_name(k): v for k, v in control.preProcOptions.items()}),
        "predictionBounds": np.array(
            [np.nan if x is None else x for x in control.predictionBounds]
        ),
    }
    if control.method == "oob":
        del settings["summaryFunction"]
    if (sampling := control.sampling) is not None and sampling["func"] in _SAMPLERS:
        settings["sampling"] = sampling["func"]
        if not sampling["first"] or sampling["name"] != sampling["func"]:
            sampler = (
                f"function() function(x, y) caret::{sampling['func']}Sample(x, y, list = TRUE)"
            )
            settings["sampling"] = r_list(sampling | {"func": r_call(sampler)})
    elif sampling is not None:
        settings["sampling"] = r_list(sampling)
    return r_call("caret::trainControl", **{k: v for k, v in settings.items() if v is not None})


def _control(value: Any) -> RObject:
    return to_r(rcompat.trainControl(**value) if isinstance(value, Mapping) else value)


def _grid(grid: Any) -> RObject:
    if isinstance(grid, Mapping):
        return r_call("data.frame", **grid)
    return r_call("function(x) setNames(x, chartr('_', '.', names(x)))", r_frame(grid))


def _learner_control(value: Any) -> RObject:
    counterpart_of(rcompat.rpart), counterpart_of(rcompat.glm)  # teaches `to_r` their controls
    return r_list(value) if isinstance(value, Mapping) else to_r(value)


def _predictions(fit: Any) -> Tolerance:
    if fit.method in _EXACT and "pca" not in getattr(fit.preProcess, "method", ()):
        return BITS
    return QUASI_SEPARATED if fit.method.startswith("glm") and fit.levels else NUMERICAL


def _measures(fit: Any) -> Tolerance:
    return NUMERICAL if _predictions(fit) is BITS else _predictions(fit)


def _has_probabilities(fit: Any, _: Any) -> bool:
    if fit.method.startswith("svm"):
        return fit.control.classProbs
    return fit.levels is not None and fit.method != "lvq"


def _has_own_importance(fit: Any, _: Any) -> bool:
    """caret cannot name the inputs of a network that made dummy columns of its own."""
    return fit.method in _WITH_OWN_IMPORTANCE and not (
        fit.method == "nnet" and fit.finalModel.xlevels
    )


def _has_cells(fit: Any, _: Any) -> bool:
    return fit.resampledCM is not None


def _row_names(table: pd.DataFrame) -> list[str]:
    return list(map(str, table.index))


_TRAIN = [
    *fields("method modelType metric maximize control$index control$indexOut"),
    *when(lambda fit, _: fit.control.seeds is not None, *fields("control$seeds")),
    *fields("resampledCM", NUMERICAL),
    *fields("pred", _predictions),
    *fields("resample results", _measures, _MEASURE_FLOOR),
    *fields("bestTune yLimits", NUMERICAL),
    *fields("perfNames"),
    Probe("row names", "rownames(fit$results)", lambda fit, _: _row_names(fit.results)),
    Probe("predict", "predict(fit, newdata)", lambda fit, new: fit.predict(new), _predictions),
    *when(
        _has_probabilities,
        Probe(
            "predict, prob",
            'predict(fit, newdata, type = "prob")',
            lambda fit, new: fit.predict(new, type="prob"),
            _predictions,
        ),
    ),
    PRINT,
    *when(
        _has_cells,
        printed(
            "confusionMatrix",
            "print(confusionMatrix(fit))",
            lambda fit, _: rcompat.confusionMatrix(fit),
        ),
    ),
    *when(
        _has_own_importance,
        Probe(
            "varImp",
            "if (fit$method == 'gbm') library(gbm)\n"
            "as.matrix(varImp(fit, scale = FALSE)$importance)",
            lambda fit, _: rcompat.varImp(fit, scale=False).importance,
            _measures,
        ),
    ),
]
_IMPORTANCE = [
    Probe("importance", "as.matrix(fit$importance)", lambda fit, _: fit.importance, NUMERICAL),
    *fields("model"),
    PRINT,
]
_CONFUSION = [*fields("table", NUMERICAL), *fields("norm B text"), PRINT]
# Our text shows these two calls, whatever the user's variables are named.
_RESAMPLES = [
    *fields("values", NUMERICAL, _MEASURE_FLOOR),
    *fields("models metrics"),
    printed(
        "print",
        "local({fit$call <- quote(resamples.default(x = models)); print(fit)})",
        lambda fit, _: fit,
    ),
    printed(
        "summary",
        "local({resamples <- fit; print(summary(resamples))})",
        lambda fit, _: fit.summary(),
    ),
]

NEEDS_MATHS = True


def _later(probe: Probe, fit: Any, function: str, _: Any) -> Probe:
    """caret passes the rows' names through make.names, and takes away a glm's call."""
    is_glm = isinstance(getattr(fit, "finalModel", fit), rcompat.Glm)
    if probe.hides_call and function == "summary" and is_glm:
        return replace(probe, python=lambda it, _: print(str(it).replace(str(it.call), "NULL")))
    if probe.by_field and function == "summary":
        for field in ("deviance_resid", "residuals"):
            probe = reshaped(probe, without_row_labels, field)
    return reshaped(probe, without_row_labels) if function in ("fitted", "residuals") else probe


COUNTERPARTS = {
    "Train": Counterpart(_TRAIN, packages=("caret",), later=_later),
    "VariableImportance": Counterpart(_IMPORTANCE),
    "ResampledConfusion": Counterpart(_CONFUSION),
    "Resamples": Counterpart(_RESAMPLES),
    "train": Counterpart(
        _TRAIN,
        {"trControl": _control, "tuneGrid": _grid, "control": _learner_control},
        renamed={"formula": "form"},
        formals=("caret:::train.default", "caret:::train.formula"),
    ),
    "varImp": Counterpart(
        [
            *when(lambda fit, _: isinstance(fit, pd.DataFrame), *value_probe(NUMERICAL)),
            *when(
                lambda fit, _: not isinstance(fit, pd.DataFrame),
                *_IMPORTANCE,
                guard="!is.data.frame(fit)",
            ),
        ],
        formals=("caret:::varImp.train",),
    ),
    "resamples": Counterpart(_RESAMPLES, formals=("caret:::resamples.default",)),
    "trainControl": Counterpart(
        fields("method number search p classProbs returnResamp savePredictions", IDENTICAL)
    ),
}
