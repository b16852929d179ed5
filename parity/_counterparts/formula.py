"""Model frames, model matrices and contrasts."""

from collections.abc import Mapping
from typing import Any

from rcompat.robject import RObject

from .._compare._probes import Counterpart, Probe, value_probe, when
from .._compare._request import formula_code
from .._compare._tolerances import IDENTICAL, NUMERICAL, Tolerance
from .._r._conversion import r_call, r_list, to_r

# rcompat spreads a matrix variable over columns.
_SPREAD_FRAME = """
do.call(c, unname(Map(function(name, x) {
  if (!is.matrix(x)) return(setNames(list(x), name))
  x <- unclass(x)
  ends <- if (is.null(colnames(x))) seq_len(ncol(x)) else colnames(x)
  names <- if (ncol(x) == 1) name else paste(name, ends, sep = ".")
  setNames(lapply(seq_len(ncol(x)), function(j) x[, j]), names)
}, names(fit), fit)))
"""


def _levels(n: Any) -> RObject:
    """A count, or labels in the order given."""
    given = to_r(n)
    return r_call("as.character", given) if "factor" in given.classes else given


def _levels_by_variable(xlev: Mapping[str, Any] | None) -> RObject:
    return r_list({name: _levels(labels) for name, labels in (xlev or {}).items()})


def _contrasts(contrasts: Mapping[str, Any] | None) -> RObject:
    given = {
        name: r_call("as.matrix", value) if hasattr(value, "columns") else value
        for name, value in (contrasts or {}).items()
    }
    return r_list(given) if given else to_r(None)


def _columns(tolerance: Tolerance) -> Probe:
    return Probe("columns", _SPREAD_FRAME, lambda fit, _: fit.reset_index(drop=True), tolerance)


_FRAME = [
    *when(lambda _, arguments: "poly" in arguments["formula"], _columns(NUMERICAL)),
    *when(lambda _, arguments: "poly" not in arguments["formula"], _columns(IDENTICAL)),
]
_MATRIX = [
    Probe("values", "fit", lambda fit, _: fit.reset_index(drop=True), NUMERICAL),
    Probe("assign", 'attr(fit, "assign")', lambda fit, _: fit.attrs["assign"]),
]
_SPLINE = Counterpart(
    [
        Probe(
            "values", "fit[, , drop = FALSE]", lambda fit, _: fit.reset_index(drop=True), NUMERICAL
        ),
        Probe("knots", 'unname(attr(fit, "knots"))', lambda fit, _: fit.knots),
        Probe("boundary", 'attr(fit, "Boundary.knots")', lambda fit, _: fit.Boundary_knots),
    ]
)
_CONTRAST = Counterpart(value_probe(), {"n": _levels})
_EXTRA_VARIABLE = "R takes it through `...`."

NEEDS_MATHS = True
COUNTERPARTS = {
    "model_frame": Counterpart(
        _FRAME,
        {"xlev": _levels_by_variable},
        formals=("stats::model.frame.default",),
        exceptions={"weights": _EXTRA_VARIABLE, "offset": _EXTRA_VARIABLE},
    ),
    "model_matrix": Counterpart(
        _MATRIX,
        {"object": formula_code, "contrasts_arg": _contrasts, "xlev": _levels_by_variable},
        formals=("stats::model.matrix.default",),
    ),
    "ns": _SPLINE,
    "bs": _SPLINE,
    "contr_treatment": _CONTRAST,
    "contr_SAS": _CONTRAST,
    "contr_sum": _CONTRAST,
    "contr_helmert": _CONTRAST,
    "contr_poly": Counterpart(value_probe(NUMERICAL), {"n": _levels}),
}
