"""The gbm package. The functions that take a model are compared as probes of `gbm`."""

from typing import Any

import numpy as np

import rcompat

from .._compare._probes import PRINT, Counterpart, Probe, fields, value_probe, when
from .._compare._tolerances import BITS
from .._r._conversion import r_call, to_r

_NODES = "do.call(rbind, lapply(%s$trees, function(tree) do.call(cbind, tree)))"
_MORE_TREES = 3


def _nodes(fit: Any) -> np.ndarray:
    return np.vstack([np.column_stack(tree) for tree in fit.trees])


def _more(fit: Any, _: Any) -> list[Any]:
    more = rcompat.gbm_more(fit, _MORE_TREES)
    return [more.fit, more.oobag_improve, _nodes(more)]


_PROBES = [
    *fields("n.trees nTrain train.fraction var.type var.monotone cv.folds"),
    *fields("initF var.levels", BITS),
    Probe("trees", _NODES % "fit", lambda fit, _: _nodes(fit), BITS),
    Probe(
        "c.splits",
        "as.numeric(unlist(fit$c.splits))",
        lambda fit, _: np.concatenate([np.empty(0), *fit.c_splits]),
    ),
    *fields("fit train.error valid.error oobag.improve cv.error cv.fitted", BITS),
    Probe("predict", "predict(fit, newdata)", lambda fit, new: fit.predict(new), BITS),
    Probe(
        "predict, response",
        'predict(fit, newdata, c(fit$n.trees, 1), type = "response")',
        lambda fit, new: fit.predict(new, [fit.n_trees, 1], type="response"),
        BITS,
    ),
    # R mislabels the variables if one of them stands only in an interaction.
    *when(
        lambda fit, _: fit.Terms is None or tuple(fit.var_names) == fit.Terms.labels,
        PRINT,
        Probe(
            "summary",
            "summary(fit, plotit = FALSE)",
            lambda fit, _: fit.summary(plotit=False),
            BITS,
        ),
    ),
    *when(
        lambda fit, _: fit.n_trees > 2 and np.isfinite(fit.oobag_improve).all(),
        Probe(
            "gbm.perf, OOB",
            'c(gbm.perf(fit, plot.it = FALSE, method = "OOB"))',
            lambda fit, _: rcompat.gbm_perf(fit, plot_it=False, method="OOB"),
        ),
        guard="fit$n.trees > 2 && all(is.finite(fit$oobag.improve))",
    ),
    *when(
        # R crashes when it extends a multinomial model.
        lambda fit, _: fit.data is not None and fit.classes is None,
        Probe(
            "gbm.more",
            f"more <- gbm.more(fit, {_MORE_TREES})\n"
            f"list(more$fit, more$oobag.improve, {_NODES % 'more'})",
            _more,
            BITS,
        ),
        guard='!is.null(fit[["data"]]) && fit$num.classes == 1',
    ),
]

NEEDS_MATHS = True
COUNTERPARTS = {
    "gbm": Counterpart(
        _PROBES,
        exceptions={"distribution": "None, as R guesses the loss and never uses its own default."},
    ),
    "gbm_fit": Counterpart(
        _PROBES, {"var_names": lambda names: r_call("as.character", to_r(names))}
    ),
    "gbm_perf": Counterpart(value_probe(), exceptions={"ax": "The Matplotlib Axes to draw on."}),
    "relative_influence": Counterpart(
        value_probe(), renamed={"scale_": "scale.", "sort_": "sort."}
    ),
}
