"""pROC's curves, areas, intervals and tests."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

import rcompat
from rcompat.base import is_table
from rcompat.robject import RObject

from .._compare._arguments import FURTHER
from .._compare._probes import PRINT, Counterpart, Probe, fields, printed, value_probe, when
from .._compare._request import per_row
from .._compare._tolerances import BITS, NUMERICAL, Tolerance
from .._r._conversion import r_call, r_list, to_r

_R_CURVE = """function(y, x, rows, area, ...) {
  if (!is.null(rows)) names(y) <- rows
  do.call(pROC::roc, c(list(y, x, quiet = TRUE, ...), area))
}"""


@to_r.register
def _curve(curve: rcompat.Roc) -> RObject:
    """R builds the curve anew. A formula names the rows, which decides whether curves pair."""
    area, response = curve.auc, curve.original_response
    specification: dict[str, Any] = {"auc": area is not None}
    if area is not None and area.partial_auc:
        specification |= {
            "partial.auc": area.partial_auc,
            "partial.auc.focus": area.partial_auc_focus,
            "partial.auc.correct": area.partial_auc_correct,
        }
    rows = None if curve.response_name is None else [*map(str, response.index)]
    vectors = per_row(response), per_row(curve.original_predictor)
    levels = [float(it) if type(it) is int else it for it in curve.levels]
    settings = {"levels": levels, "percent": curve.percent, "direction": curve.direction}
    return r_call(_R_CURVE, *vectors, rows, r_list(specification), **settings)


@to_r.register
def _area(area: rcompat.Auc) -> RObject:
    return r_call("function(curve) curve$auc", area.roc)


def _interval_tolerance(interval: Any) -> Tolerance:
    return BITS if interval.method == "bootstrap" else NUMERICAL


def _is_one_curve(fit: Any, _: Any) -> bool:
    return isinstance(fit, rcompat.Roc)


def _each(name: str) -> Probe:
    def values(fit: Any, _: Any) -> dict[str, Any]:
        return {key: getattr(curve, name) for key, curve in fit.items()}

    return Probe(name, f'lapply(fit, `[[`, "{name}")', values, BITS)


# R's text quotes the caller's code where no formula names the variables.
_CURVE_TEXT = printed(
    "print",
    'fit$predictor.name <- "x"; fit$response.name <- "y"; print(fit, call = FALSE)',
    lambda fit, _: str(replace(fit, predictor_name="x", response_name="y", call=None)).split(
        "NULL\n\n", 1
    )[1],
)
_CURVE = [
    *fields("direction percent"),
    Probe("levels", "fit$levels", lambda fit, _: pd.Series(fit.levels)),
    *fields("controls cases thresholds sensitivities specificities auc", BITS),
    *when(lambda fit, _: fit.response_name is not None, *fields("response.name predictor.name")),
    Probe("ci", 'fit[["ci"]]', lambda fit, _: fit.ci and fit.ci.values, NUMERICAL),
    replace(_CURVE_TEXT, hides_call=False),
]
_AREA = [*value_probe(BITS), PRINT]
_INTERVAL = [Probe("value", "fit", lambda fit, _: fit.values, _interval_tolerance), PRINT]
_TEST = [
    *fields("method alternative null.value"),
    *fields("estimate", BITS),
    *fields("statistic parameter p.value conf.int", NUMERICAL),
    printed(
        "print", 'fit$data.names <- "x"; print(fit)', lambda fit, _: replace(fit, data_names="x")
    ),
]


def _table_first(arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    """R's method for a table has other names for its first three arguments."""
    if not (is_table(arguments.get("response")) and isinstance(arguments.get("controls"), str)):
        return arguments
    rest = dict(arguments)
    leading = tuple(rest.pop(name, None) for name in ("response", "predictor", "controls"))
    return {FURTHER: leading} | rest


_VECTORS = dict.fromkeys(
    ("response", "predictor", "predictor1", "predictor2", "roc1", "roc2", "controls", "cases"),
    per_row,
)
#: These generics take only dots, and each method has its own names for the first arguments.
_BY_POSITION = {"response": "", "predictor": ""}

COUNTERPARTS = {
    "Roc": Counterpart(_CURVE),
    "Auc": Counterpart(_AREA),
    "CiAuc": Counterpart(_INTERVAL),
    "RocTest": Counterpart(_TEST),
    "roc": Counterpart(
        [
            *when(_is_one_curve, *_CURVE, guard='inherits(fit, "roc")'),
            *when(
                lambda fit, _: not _is_one_curve(fit, _),
                *map(_each, ("thresholds", "sensitivities", "specificities", "auc")),
                guard='!inherits(fit, "roc")',
            ),
        ],
        _VECTORS,
        formals=("pROC:::roc.default", "pROC:::roc.formula"),
        exceptions=dict.fromkeys(("subset", "na_action"), "R takes it through `...`."),
        rearranged=_table_first,
    ),
    "auc": Counterpart(
        _AREA,
        _VECTORS,
        {"response": ""},
        formals=("pROC:::auc.default", "pROC:::auc.roc", "pROC:::auc.formula"),
    ),
    "ci_auc": Counterpart(
        _INTERVAL,
        _VECTORS,
        _BY_POSITION,
        formals=("pROC:::ci.auc.default", "pROC:::ci.auc.roc", "pROC:::ci.auc.formula"),
        exceptions={"method": "R goes by the area unless this is given, whatever its default."},
    ),
    "roc_test": Counterpart(
        _TEST,
        _VECTORS,
        dict.fromkeys(("roc1", "roc2", "predictor2"), ""),
        formals=("pROC:::roc.test.default", "pROC:::roc.test.roc", "pROC:::roc.test.formula"),
        exceptions={"na_rm": "It is among the arguments that go on to `roc`."},
    ),
    "coords": Counterpart(
        value_probe(BITS),
        formals=("pROC:::coords.roc",),
        exceptions={"ret": "R's default is a whole vector, and no choice."},
    ),
}
