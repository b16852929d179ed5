"""caret's filters, transformations and dummy columns."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rcompat.base import is_table
from rcompat.robject import RObject

from .._compare._probes import PRINT, Counterpart, Probe, fields, printed, value_probe, when
from .._compare._request import per_row
from .._compare._tolerances import BITS, NUMERICAL, Tolerance
from .._r._conversion import code, r_list, r_matrix, to_r


def _methods(given: Any) -> RObject:
    return r_list(given) if isinstance(given, Mapping) else to_r(given)


def _summary(given: Any) -> RObject:
    """R's own function of the name, if it is one of the two that we know by name."""
    name = given.__name__ if given is np.mean or given is np.median else given
    return code(name) if name in ("mean", "median") else to_r(given)


def _correlations(given: Any) -> RObject:
    return r_matrix(given) if is_table(given) else to_r(given)


def _tolerance(fit: Any) -> Tolerance:
    return BITS if fit.rotation is None else NUMERICAL


def _box_cox(field: str, tolerance: Tolerance) -> Probe:
    name = "lambda_" if field == "lambda" else field

    def values(fit: Any, _: Any) -> dict[str, Any]:
        return {column: getattr(it, name) for column, it in fit.bc.items()}

    return Probe(f"bc {field}", f'lapply(fit$bc, `[[`, "{field}")', values, tolerance)


def _is_printable(fit: Any, _: Any) -> bool:
    """R's print fails where a transformation has found no power at all."""
    return ("YeoJohnson" not in fit.method or fit.yj is not None) and (
        "BoxCox" not in fit.method or bool(fit.bc)
    )


def _matrix(name: str, tolerance: Tolerance) -> list[Probe]:
    r = f'if (!is.null(fit[["{name}"]])) as.matrix(fit[["{name}"]])'
    return [Probe(name, r, fields(name)[0].python, tolerance)]


_TRANSFORMATION = [
    Probe(
        "method",
        "fit$method",
        lambda fit, _: {step: np.array(names, object) for step, names in fit.method.items()},
    ),
    *fields("dim numComp"),
    *when(
        lambda fit, _: fit.bc,
        _box_cox("lambda", BITS),
        *(_box_cox(field, NUMERICAL) for field in ("n", "summary", "ratio")),
    ),
    *fields("yj mean std median ranges", BITS),
    *_matrix("rotation", NUMERICAL),
    *_matrix("data", BITS),
    Probe("predict", "predict(fit, newdata)", lambda fit, new: fit.predict(new), _tolerance),
    *when(_is_printable, PRINT),
]
_DUMMIES = [
    *fields("vars facVars lvls sep levelsOnly fullRank"),
    Probe("predict", "predict(fit, newdata)", lambda fit, new: fit.predict(new), BITS),
    printed("print", "environment(fit$form) <- globalenv(); print(fit)", lambda fit, _: fit),
]

COUNTERPARTS = {
    "PreProcess": Counterpart(_TRANSFORMATION),
    "DummyVars": Counterpart(_DUMMIES),
    "preProcess": Counterpart(
        _TRANSFORMATION,
        {"method": _methods, "knnSummary": _summary, "outcome": per_row},
        formals=("caret:::preProcess.default",),
        exceptions={"method": "R's default is a whole vector, and no choice."},
    ),
    "dummyVars": Counterpart(_DUMMIES, {"sep": to_r}, formals=("caret:::dummyVars.default",)),
    "nearZeroVar": Counterpart(value_probe(BITS)),
    "findCorrelation": Counterpart(value_probe(), {"x": _correlations}),
}
