"""The package class: nearest neighbours, LVQ and self-organising maps; and caret's neighbours."""

from collections.abc import Mapping
from typing import Any

import rcompat
from rcompat.robject import RObject

from .._compare._probes import PRINT, Counterpart, Probe, fields, value_probe, when
from .._compare._request import per_row
from .._compare._tolerances import BITS, NUMERICAL
from .._r._conversion import r_call, r_list, r_matrix, to_r


def _codebook(codebk: Any) -> RObject:
    x, cl = (codebk["x"], codebk["cl"]) if isinstance(codebk, Mapping) else (codebk.x, codebk.cl)
    return r_list({"x": r_matrix(x), "cl": per_row(cl)})


@to_r.register
def _grid(grid: rcompat.SOMGrid) -> RObject:
    return r_call("class::somgrid", grid.xdim, grid.ydim, grid.topo)


def _phases(values: Any) -> RObject:
    several = isinstance(values, list | tuple) and hasattr(values[0], "__len__")
    return r_list(values) if several else to_r(values)


_VOTES = [
    *when(lambda fit, _: not isinstance(fit, rcompat.KnnPrediction), *value_probe()),
    *when(
        lambda fit, _: isinstance(fit, rcompat.KnnPrediction),
        Probe("predicted", "fit", lambda fit, _: fit.predicted),
        Probe("prob", 'attr(fit, "prob")', lambda fit, _: fit.prob),
    ),
]
_CODEBOOK = [
    *fields("x", BITS),
    Probe("cl", "as.factor(fit$cl)", lambda fit, _: fit.cl),
    Probe("lvqtest", "lvqtest(fit, newdata)", rcompat.lvqtest),
]
_GRID_FIELDS = "grid$pts grid$xdim grid$ydim grid$topo"
_TRAINED_CODEBOOK = Counterpart(_CODEBOOK, {"codebk": _codebook})
_NEIGHBOUR_MODEL = [
    *fields("k"),
    Probe("learn$X", "unname(as.matrix(fit$learn$X))", lambda fit, _: fit.learn.X, BITS),
    Probe("learn$y", "unname(fit$learn$y)", lambda fit, _: fit.learn.y),
    PRINT,
]
_KNN3 = [
    *_NEIGHBOUR_MODEL,
    Probe("predict", "predict(fit, newdata)", lambda fit, new: fit.predict(new)),
    Probe(
        "predict class",
        "predict(fit, newdata, type = 'class')",
        lambda fit, new: fit.predict(new, type="class"),
    ),
]
_KNNREG = [
    *_NEIGHBOUR_MODEL,
    Probe("predict", "predict(fit, newdata)", lambda fit, new: fit.predict(new), BITS),
]
_EDITING = Counterpart(value_probe(), {"class_": per_row, "train": r_matrix, "x": r_matrix})

COUNTERPARTS = {
    "condense": _EDITING,
    "reduce_nn": _EDITING,
    "multiedit": _EDITING,
    "knn3": Counterpart(_KNN3, formals=("caret:::knn3.matrix", "caret:::knn3.formula")),
    "knnreg": Counterpart(_KNNREG, formals=("caret:::knnreg.matrix", "caret:::knnreg.formula")),
    "knn": Counterpart(_VOTES),
    "knn_cv": Counterpart(_VOTES),
    "knn1": Counterpart(value_probe()),
    "lvqinit": Counterpart(_CODEBOOK),
    "lvq1": _TRAINED_CODEBOOK,
    "olvq1": _TRAINED_CODEBOOK,
    "lvq2": _TRAINED_CODEBOOK,
    "lvq3": _TRAINED_CODEBOOK,
    "lvqtest": Counterpart(value_probe(), {"codebk": _codebook}),
    "somgrid": Counterpart([*fields("pts xdim ydim topo"), PRINT]),
    "SOM": Counterpart(
        [*fields(_GRID_FIELDS), *fields("codes", BITS)],
        {"init": r_matrix, "alpha": _phases, "radii": _phases},
        renamed={"winner": None},
        exceptions={"winner": "R always takes the first unit; this also offers Kohonen's rule."},
    ),
    # R sums each neighbourhood with its BLAS.
    "batchSOM": Counterpart(
        [*fields(_GRID_FIELDS), *fields("codes", NUMERICAL)],
        {"init": r_matrix},
    ),
}
