"""rpart."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

import rcompat
from rcompat.learners.tree._control import RpartControl
from rcompat.learners.tree._methods import RpartClassParms

from .._compare._probes import PRINT, Counterpart, Probe, fields, printed, value_probe
from .._compare._tolerances import BITS
from .._r._nodes import Node, r_call, r_list, to_r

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
def _control(control: RpartControl) -> Node:
    return r_call("rpart::rpart.control", **vars(control))


def _parms(parms: Any) -> Node:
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


def _rpart_probes(fit: Any, arguments: Mapping[str, Any]) -> Iterator[Probe]:
    yield Probe("tree", f"({R_TREE_PARTS})(fit)", lambda fit, _: tree_parts(fit), BITS)
    yield from fields("method control numresp na.action")
    in_use = f"tail(unname(fit$ordered), {len(fit.ordered)})"  # without an intercept, one is lost
    yield Probe("ordered", in_use, lambda fit, _: fit.ordered)
    yield from fields("parms x wt" if arguments.get("model") else "parms x wt y", BITS)

    # R cannot give probabilities if the last level does not occur.
    has_probabilities = fit.method == "class" and len(fit.ylevels) == len(fit.parms.prior)
    types = (
        ["vector", "matrix"] + ["class"] * (fit.method == "class") + ["prob"] * has_probabilities
    )
    yield from map(_prediction_probe, types)
    yield Probe("fitted", 'predict(fit, type = "vector")', lambda f, _: f.predict(type="v"), BITS)
    if fit.y is not None and not arguments.get("model"):
        kinds = ("usual", "pearson", "deviance")
        has_all_kinds = has_probabilities and len(fit.where) > 1  # R misreads a single row
        yield from map(_residual_probe, kinds if has_all_kinds else kinds[:1])

    if len(fit.frame) > 1:
        step = (len(fit.cptable) - 1) // 2
        yield Probe(
            "prune",
            f"({R_TREE_PARTS})(prune(fit, fit$cptable[{step + 1}, 1]))",
            lambda fit, _: tree_parts(fit.prune(fit.cptable["CP"].iloc[step])),
            BITS,
        )
    yield PRINT
    yield printed("printcp", "printcp(fit)", _printcp)
    if fit.frame["dev"].iloc[0] > 0:  # R cannot summarise the tree of a constant response
        yield printed("summary", "summary(fit)", lambda fit, _: fit.summary())


def _residual_probe(type: str) -> Probe:
    r = f'unname(residuals(fit, "{type}"))'
    return Probe(f"residuals {type}", r, lambda fit, _: np.asarray(fit.residuals(type)), BITS)


def _printcp(fit: Any, _: Any) -> None:
    rcompat.printcp(fit)


COUNTERPARTS = {
    "rpart": Counterpart(_rpart_probes, {"parms": _parms}),
    "rpart_control": Counterpart(value_probe()),
    "plotcp": Counterpart(lambda *_: [], exceptions={"ax": "Plots take Matplotlib's axes."}),
}
