"""e1071's tune and ipred's errorest, around any of rcompat's learners."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import rcompat
from rcompat import declarations
from rcompat.base import r_name
from rcompat.robject import RObject

from .._compare._finding import counterpart_of
from .._compare._probes import PRINT, SUMMARY, Counterpart, Probe, fields, when
from .._compare._request import formula_code, per_row
from .._compare._tolerances import IDENTICAL, NUMERICAL, Tolerance
from .._r._conversion import code, r_call, r_list, to_r

_R_PARTIAL = "function(f, first, fixed) function(...) do.call(f, c(first, list(...), fixed))"


def _learner(learner: Any) -> RObject:
    """By its bare name, which R prints."""
    if isinstance(learner, str):
        learner = getattr(rcompat, learner.replace(".", "_"))
    if declarations.function_of(learner) is None:
        return to_r(learner)
    counterpart_of(learner)  # teaches `to_r` the learner's own argument classes
    return code(r_name(learner.__name__))


def _formula_or_data(value: Any) -> RObject:
    return formula_code(value) if isinstance(value, str) else per_row(value)


@to_r.register
def _partial(function: partial) -> RObject:
    """Such as ``partial(predict, type="class")``, so that `predict_func` can be compared."""
    fixed = r_list({r_name(name): value for name, value in function.keywords.items()})
    return r_call(_R_PARTIAL, function.func, r_list(function.args), fixed)


@to_r.register
def _tune_control(settings: rcompat.TuneControl) -> RObject:
    return r_call("e1071::tune.control", **vars(settings))


@to_r.register
def _errorest_control(settings: rcompat.ErrorestControl) -> RObject:
    rows = None if settings.list_tindx is None else r_list(settings.list_tindx)
    return r_call("ipred::control.errorest", **vars(settings) | {"list_tindx": rows})


def _settings(make: Any) -> Any:
    return lambda value: to_r(make(**value) if isinstance(value, Mapping) else value)


def _grid_probe(name: str) -> Probe:
    """R makes factors of text parameters, and numbers the rows by their place in the grid."""
    r = f"lapply(fit${name}, function(x) if (is.factor(x)) as.character(x) else x)"
    return Probe(name, r, fields(name)[0].python, NUMERICAL)


def _error_tolerance(estimate: Any) -> Tolerance:
    return IDENTICAL if estimate.measure == "misclassification error" else NUMERICAL


_TUNING = [
    Probe("train.ind", "unname(c(fit$train.ind))", lambda fit, _: fit.train_ind),
    _grid_probe("best.parameters"),
    *when(lambda fit, _: fit.performances is not None, _grid_probe("performances")),
    *fields("best.performance", NUMERICAL),
    *fields("nparcomb sampling"),
    Probe("best.model", "is.null(fit$best.model)", lambda fit, _: fit.best_model is None),
    PRINT,
    SUMMARY,
]
_ESTIMATE = [
    *when(
        lambda fit, _: isinstance(fit, rcompat.BootstrapEstimates),
        *fields("boot$error boot$sd boot$predictions"),
        Probe("632plus", 'fit[["632plus"]]$error', lambda fit, _: fit["632plus"].error),
    ),
    *when(
        lambda fit, _: not isinstance(fit, rcompat.BootstrapEstimates),
        *fields("error predictions", _error_tolerance),
        *fields("k nboot sd bc632plus"),
        Probe("models", "length(fit$models)", lambda fit, _: len(fit.models or ())),
    ),
    PRINT,
]


def _tuning(*packages: str) -> Counterpart:
    converters = {
        "METHOD": _learner,
        "train_x": _formula_or_data,
        "x": _formula_or_data,
        "tunecontrol": _settings(rcompat.tune_control),
    }
    return Counterpart(_TUNING, converters, packages=packages)


COUNTERPARTS = {
    "Tuning": Counterpart(_TUNING),
    "ErrorEstimate": Counterpart(_ESTIMATE),
    "tune": _tuning(),
    "tune_svm": _tuning(),
    "tune_nnet": _tuning("nnet"),
    "tune_randomForest": _tuning("randomForest"),
    "tune_rpart": _tuning("rpart"),
    "tune_knn": _tuning("class"),
    "errorest": Counterpart(
        _ESTIMATE,
        {"model": _learner, "est_para": _settings(rcompat.control_errorest)},
        formals=("ipred:::errorest.data.frame",),
    ),
}
