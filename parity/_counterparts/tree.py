"""rpart."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

import rcompat
from rcompat import RpartClassParms, RpartControl
from rcompat.robject import RObject

from .._compare._probes import PRINT, Counterpart, Probe, fields, printed, value_probe, when
from .._compare._tolerances import BITS
from .._r._conversion import r_call, r_list, to_r

_NODE_COLUMNS = ["var", "n", "wt", "dev", "yval", "complexity", "ncompete", "nsurrogate"]
_RULE_NAMES = {"split": ("gini", "information"), "method": ("deviance", "sqrt")}

#: An R function of a tree, and `tree_parts` its equivalent. Pruning to the root leaves R with empty
#: tables where a fit has none.
R_TREE_PARTS = """function(tree) {
  any_of <- function(x) if (length(x)) x
  list(
    node = as.numeric(rownames(tree$frame)), frame = as.list(tree$frame[1:8]),
    yval2 = unname(tree$frame$yval2), where = unname(tree$where), cptable = tree$cptable,
    splits = any_of(tree$splits), split_variables = any_of(rownames(tree$splits)),
    csplit = tree$csplit, importance = any_of(tree$variable.importance)
  )
}"""


def tree_parts(tree: Any) -> dict[str, Any]:
    responses = tree.frame.filter(like="yval2").to_numpy()
    return {
        "node": tree.frame.index.to_numpy(),
        "frame": tree.frame[_NODE_COLUMNS],
        "yval2": responses if responses.size else None,
        "where": tree.where.to_numpy(),
        "cptable": tree.cptable,
        "splits": tree.splits,
        "split_variables": None if tree.splits is None else tree.splits.index.to_numpy(),
        "csplit": tree.csplit,
        "importance": tree.variable_importance,
    }


@to_r.register
def _control(control: RpartControl) -> RObject:
    return r_call("rpart::rpart.control", **vars(control))


def _parms(parms: Any) -> RObject:
    """R takes a rule only by its name."""
    if parms is None:  # R tells NULL from a missing argument; this list means the defaults to all
        return r_call("structure", r_list({}), names=r_call("character"))
    if not isinstance(parms, Mapping | pd.Series | RpartClassParms):
        return to_r(parms)
    given = vars(parms) if isinstance(parms, RpartClassParms) else dict(parms.items())
    for key, names in _RULE_NAMES.items():
        if given.get(key) in (1, 2):
            given = given | {key: names[int(given[key]) - 1]}
    return r_list(given)


def _prediction_probe(type: str) -> Probe:
    # R fails on a single row's matrix, so the first row is asked for twice.
    twice = "newdata[c(1, seq_len(nrow(newdata))), , drop = FALSE]"
    of_newdata = (
        f'{{ p <- predict(fit, {twice}, type = "matrix"); '
        "if (is.matrix(p)) p[-1, , drop = FALSE] else unname(p[-1]) }"
        if type == "matrix"
        else f'predict(fit, newdata, type = "{type}")'
    )
    return Probe(f"predict {type}", of_newdata, lambda fit, new: fit.predict(new, type), BITS)


def _has_probabilities(fit: Any, _: Any = None) -> bool:
    """R cannot give them if the last level does not occur."""
    return bool(fit.method == "class" and len(fit.ylevels) == len(fit.parms.prior))


def _middle_row(fit: Any) -> int:
    """Of the table of complexities, from 1."""
    return (len(fit.cptable) + 1) // 2


def _residual_probe(type: str) -> Probe:
    r = f'unname(residuals(fit, "{type}"))'
    return Probe(f"residuals {type}", r, lambda fit, _: np.asarray(fit.residuals(type)), BITS)


def _printcp(fit: Any, _: Any) -> None:
    rcompat.printcp(fit)


_MIDDLE_ROW = "(nrow(fit$cptable) + 1) %/% 2"
# Without an intercept, one is lost.
_PREDICTOR_COUNT = 'length(fit$ordered) - 1 + attr(fit$terms, "intercept")'
_RPART = [
    Probe("tree", f"({R_TREE_PARTS})(fit)", lambda fit, _: tree_parts(fit), BITS),
    *fields("method control numresp na.action"),
    Probe(
        "ordered",
        f"tail(unname(fit$ordered), {_PREDICTOR_COUNT})",
        lambda fit, _: fit.ordered,
        counts={_PREDICTOR_COUNT: lambda fit: len(fit.ordered)},
    ),
    *fields("parms x wt", BITS),
    *when(lambda _, arguments: not arguments.get("model"), *fields("y", BITS)),
    *map(_prediction_probe, ("vector", "matrix")),
    *when(lambda fit, _: fit.method == "class", _prediction_probe("class")),
    *when(_has_probabilities, _prediction_probe("prob")),
    Probe("fitted", 'predict(fit, type = "vector")', lambda fit, _: fit.predict(type="v"), BITS),
    *when(
        lambda fit, arguments: fit.y is not None and not arguments.get("model"),
        _residual_probe("usual"),
        *when(  # R misreads a single row
            lambda fit, _: _has_probabilities(fit) and len(fit.where) > 1,
            *map(_residual_probe, ("pearson", "deviance")),
        ),
    ),
    *when(
        lambda fit, _: len(fit.frame) > 1,
        Probe(
            "prune",
            f"({R_TREE_PARTS})(prune(fit, fit$cptable[{_MIDDLE_ROW}, 1]))",
            lambda fit, _: tree_parts(fit.prune(fit.cptable["CP"].iloc[_middle_row(fit) - 1])),
            BITS,
            counts={_MIDDLE_ROW: _middle_row},
        ),
    ),
    PRINT,
    printed("printcp", "printcp(fit)", _printcp),
    *when(  # R cannot summarise the tree of a constant response
        lambda fit, _: fit.frame["dev"].iloc[0] > 0,
        printed("summary", "summary(fit)", lambda fit, _: fit.summary()),
    ),
]

COUNTERPARTS = {
    "rpart": Counterpart(_RPART, {"parms": _parms}),
    "rpart_control": Counterpart(value_probe()),
    "snip_rpart": Counterpart(
        [Probe("tree", f"({R_TREE_PARTS})(fit)", lambda fit, _: tree_parts(fit), BITS), PRINT]
    ),
    "path_rpart": Counterpart(value_probe()),
    "rsq_rpart": Counterpart([], exceptions={"ax": "Plots take Matplotlib's axes."}),
    "plotcp": Counterpart([], exceptions={"ax": "Plots take Matplotlib's axes."}),
}
