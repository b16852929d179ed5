"""e1071's tune and ipred's errorest, around any of rcompat's learners."""

import sys
from collections.abc import Mapping
from functools import partial
from typing import Any

import rcompat
from rcompat.base._call import r_name

from .._compare._probes import PRINT, SUMMARY, Counterpart, Probe, counterpart_of, fields
from .._compare._request import formula_code
from .._compare._tolerances import IDENTICAL, NUMERICAL
from .._r._nodes import Node, code, r_call, r_list, to_r

_R_PARTIAL = "function(f, first, fixed) function(...) do.call(f, c(first, list(...), fixed))"


def _learner(learner: Any) -> Node:
    """By its bare name, which R prints."""
    if isinstance(learner, str):
        learner = getattr(sys.modules["rcompat"], learner.replace(".", "_"))
    if not hasattr(learner, "_r_original"):
        return to_r(learner)
    counterpart_of(learner)  # teaches `to_r` the learner's own argument classes
    return code(r_name(learner.__name__))


def _formula_or_data(value: Any) -> Node:
    return formula_code(value) if isinstance(value, str) else to_r(value)


@to_r.register
def _partial(function: partial) -> Node:
    """Such as ``partial(predict, type="class")``, so that `predict_func` can be compared."""
    fixed = r_list({r_name(name): value for name, value in function.keywords.items()})
    return r_call(_R_PARTIAL, function.func, r_list(function.args), fixed)


@to_r.register
def _tune_control(settings: rcompat.TuneControl) -> Node:
    return r_call("e1071::tune.control", **vars(settings))


@to_r.register
def _errorest_control(settings: rcompat.ErrorestControl) -> Node:
    rows = None if settings.list_tindx is None else r_list(settings.list_tindx)
    return r_call("ipred::control.errorest", **vars(settings) | {"list_tindx": rows})


def _settings(make: Any) -> Any:
    return lambda value: to_r(make(**value) if isinstance(value, Mapping) else value)


def _tuning_probes(fit: Any, _: Any) -> list[Probe]:
    # R makes factors of text parameters, and numbers the rows by their place in the grid.
    plain = "lapply(fit$%s, function(x) if (is.factor(x)) as.character(x) else x)"
    tables = ["best.parameters", *["performances"] * (fit.performances is not None)]
    return [
        Probe("train.ind", "unname(c(fit$train.ind))", lambda fit, _: fit.train_ind),
        *(Probe(name, plain % name, fields(name)[0].python, NUMERICAL) for name in tables),
        *fields("best.performance", NUMERICAL),
        *fields("nparcomb sampling"),
        Probe("best.model", "is.null(fit$best.model)", lambda fit, _: fit.best_model is None),
        PRINT,
        SUMMARY,
    ]


def _estimate_probes(fit: Any, _: Any) -> list[Probe]:
    if isinstance(fit, rcompat.BootstrapEstimates):
        corrected = Probe("632plus", 'fit[["632plus"]]$error', lambda fit, _: fit["632plus"].error)
        return [*fields("boot$error boot$sd boot$predictions"), corrected, PRINT]
    return [
        *fields("error predictions", IDENTICAL if fit._of_classes else NUMERICAL),
        *fields("k nboot sd bc632plus"),
        Probe("models", "length(fit$models)", lambda fit, _: len(fit.models or ())),
        PRINT,
    ]


def _tuning(*packages: str) -> Counterpart:
    converters = {
        "METHOD": _learner,
        "train_x": _formula_or_data,
        "x": _formula_or_data,
        "tunecontrol": _settings(rcompat.tune_control),
    }
    return Counterpart(_tuning_probes, converters, packages=packages)


COUNTERPARTS = {
    "tune": _tuning(),
    "tune_svm": _tuning(),
    "tune_nnet": _tuning("nnet"),
    "tune_randomForest": _tuning("randomForest"),
    "tune_rpart": _tuning("rpart"),
    "tune_knn": _tuning("class"),
    "errorest": Counterpart(
        _estimate_probes,
        {"model": _learner, "est_para": _settings(rcompat.control_errorest)},
        formals=("ipred:::errorest.data.frame",),
    ),
}
