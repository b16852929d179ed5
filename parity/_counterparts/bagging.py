"""ipred's bagging."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rcompat.base._table import as_table, is_table, numeric_matrix

from .._compare._probes import PRINT, SUMMARY, Counterpart, Probe, fields
from .._compare._tolerances import BITS
from .._r._nodes import Node, r_frame
from .tree import R_TREE_PARTS, tree_parts

#: R tabulates a tree's sample anew for each row that it predicts by "weighted".
_MOST_ROWS_WEIGHTED = 10
#: The summary lists all the data, which R cuts short beyond its option max.print.
_MOST_CELLS_LISTED = 20_000

# R predicts only from evaluated variables, and loses rows that have none. Under "average" it fails
# on a single row, so the first is asked for twice.
_R_ROWS = """local({
  rows <- if (is.null(newdata)) X else as.data.frame(newdata)
  if (exists("data", mode = "list")) {
    rows <- model.frame(delete.response(terms(formula, data = data)), rows, na.action = na.pass)
    attr(rows, "terms") <- NULL
  }
  usable <- which(rowSums(!is.na(rows[names(fit$mtrees[[1]]$btree$ordered)])) > 0)
  rows[head(c(usable[1], usable), %s), , drop = FALSE]
})"""


def _prediction_probe(options: dict[str, str], given: Any, out_of_bag: bool) -> Probe:
    most = _MOST_ROWS_WEIGHTED if options["aggregation"] == "weighted" else 2**31 - 1

    def predict(fit: Any, newdata: Any) -> Any:
        if out_of_bag:
            return fit.predict(**options)
        table = as_table(given if newdata is None else newdata)
        usable = fit._training.predictors.of_newdata(table, "na.rpart")[1].kept
        return fit.predict(table.take(np.append(usable[:1], usable)[:most]), **options)

    in_r = ["fit"] + [_R_ROWS % most] * (not out_of_bag)
    in_r += [f'{name} = "{value}"' for name, value in options.items()]
    name = " ".join(["out of bag" if out_of_bag else "predict", *options.values()])
    return Probe(name, f"predict({', '.join(in_r)})", predict, BITS)


def r_misplaces_votes(fit: Any) -> bool:
    """Whether R's out-of-bag predictions go to the wrong rows: see docs/learners/bagging.md."""
    rows = len(fit.y)
    lone_row = any(len(np.unique(sample)) == rows - 1 for sample in fit._samples)
    return len(fit._training.usable) < rows or (lone_row and fit.y.dtype == "category")


def _probes(fit: Any, arguments: Mapping[str, Any]) -> Iterator[Probe]:
    yield from fields("y OOB comb")
    yield from fields("err", BITS)
    yield Probe(
        "mtrees",
        f"lapply(fit$mtrees, function(m) list(bindx = m$bindx, btree = ({R_TREE_PARTS})(m$btree)))",
        lambda fit, _: [{"bindx": m.bindx, "btree": tree_parts(m.btree)} for m in fit.mtrees],
        BITS,
    )
    trees = [member.btree for member in fit.mtrees]
    if fit.y.dtype == "category":
        # R cannot average probabilities if a sample lacks the last level.
        averages = all(len(tree.parms.prior) == len(tree.ylevels) for tree in trees)
        aggregations = ["majority", "weighted"] + ["average"] * averages
        options = [{"type": t, "aggregation": a} for a in aggregations for t in ("class", "prob")]
    else:
        options = [{"aggregation": "average"}, {"aggregation": "weighted"}]
    if len(fit._training.usable) < len(fit.y):  # R then weights by the responses of other rows
        options = [chosen for chosen in options if chosen["aggregation"] != "weighted"]
    if not fit._training.predictors.spec.frame.blocks:
        given = None if "X" not in arguments else _table(arguments["X"])
        yield from (_prediction_probe(chosen, given, out_of_bag=False) for chosen in options)
    if not r_misplaces_votes(fit):
        quick = (chosen for chosen in options if chosen["aggregation"] != "weighted")
        yield from (_prediction_probe(chosen, None, out_of_bag=True) for chosen in quick)
    yield PRINT
    if fit.y.dtype != "category":  # this summary counts the call's arguments, so the call stays
        yield replace(SUMMARY, hides_call=False)
    elif len(fit.y) * len(trees[0].ordered) <= _MOST_CELLS_LISTED:
        if not trees[0].ordered.index.str.startswith("I(").any():  # R abridges these as it lists
            yield SUMMARY


def _table(x: Any) -> Any:
    return as_table(x if is_table(x) else numeric_matrix(x).values)


def _predictors(x: Any) -> Node:
    """R can fit to a matrix without column names, but not predict from one."""
    return r_frame(_table(x))


_FROM_THE_FORMULA = "The formula and its data take the place of ipredbagg's y and X."
COUNTERPARTS = {
    "bagging": Counterpart(
        _probes,
        packages=("rpart",),
        formals=("ipred:::bagging.data.frame", "ipred:::ipredbagg.factor"),
        exceptions={"y": _FROM_THE_FORMULA, "X": _FROM_THE_FORMULA},
    ),
    "ipredbagg": Counterpart(
        _probes, {"X": _predictors}, packages=("rpart",), formals=("ipred:::ipredbagg.factor",)
    ),
}
