"""ipred's bagging."""

from dataclasses import replace
from typing import Any

import numpy as np

from rcompat.base import as_table, is_table, numeric_matrix
from rcompat.learners.bagging import has_matrix_variable, usable_rows
from rcompat.robject import RObject

from .._compare._probes import PRINT, SUMMARY, Counterpart, Probe, fields, when
from .._compare._tolerances import BITS
from .._r._conversion import r_frame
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


def _prediction_probe(options: dict[str, str], out_of_bag: bool) -> Probe:
    most = _MOST_ROWS_WEIGHTED if options["aggregation"] == "weighted" else 2**31 - 1

    def predict(fit: Any, newdata: Any) -> Any:
        if out_of_bag:
            return fit.predict(**options)
        table = _table(newdata)
        usable = usable_rows(fit, table)
        return fit.predict(table.take(np.append(usable[:1], usable)[:most]), **options)

    in_r = ["fit"] + [_R_ROWS % most] * (not out_of_bag)
    in_r += [f'{name} = "{value}"' for name, value in options.items()]
    name = " ".join(["out of bag" if out_of_bag else "predict", *options.values()])
    return Probe(name, f"predict({', '.join(in_r)})", predict, BITS)


def r_misplaces_votes(fit: Any) -> bool:
    """Whether R's out-of-bag predictions go to the wrong rows: see docs/learners/bagging.md."""
    lone_row = any(len(np.unique(member.bindx)) == len(fit.y) - 1 for member in fit.mtrees)
    return _loses_rows(fit) or (lone_row and _classifies(fit))


def _classifies(fit: Any, _: Any = None) -> bool:
    return bool(fit.y.dtype == "category")


def _loses_rows(fit: Any) -> bool:
    return len(usable_rows(fit)) < len(fit.y)


def _r_can_aggregate(fit: Any, options: dict[str, str]) -> bool:
    if _classifies(fit) != ("type" in options):
        return False
    if options["aggregation"] == "weighted":  # else R weights by the responses of other rows
        return not _loses_rows(fit)
    if options["aggregation"] == "average" and _classifies(fit):  # each sample needs the last level
        return all(len(m.btree.parms.prior) == len(m.btree.ylevels) for m in fit.mtrees)
    return True


def _aggregated(options: dict[str, str], out_of_bag: bool) -> list[Probe]:
    obstacle = r_misplaces_votes if out_of_bag else has_matrix_variable
    return when(
        lambda fit, _: _r_can_aggregate(fit, options) and not obstacle(fit),
        _prediction_probe(options, out_of_bag),
        guard="is.factor(fit$y)" if "type" in options else "!is.factor(fit$y)",
    )


def _lists_all_data(fit: Any, _: Any) -> bool:
    """R abridges ``I(...)`` as it lists."""
    names = fit.mtrees[0].btree.ordered.index
    is_short = len(fit.y) * len(names) <= _MOST_CELLS_LISTED
    return _classifies(fit) and is_short and not names.str.startswith("I(").any()


_OPTIONS = [
    *(
        {"type": kind, "aggregation": aggregation}
        for aggregation in ("majority", "weighted", "average")
        for kind in ("class", "prob")
    ),
    {"aggregation": "average"},
    {"aggregation": "weighted"},
]
_QUICK_OPTIONS = [options for options in _OPTIONS if options["aggregation"] != "weighted"]
_PROBES = [
    *fields("y OOB comb"),
    *fields("err", BITS),
    Probe(
        "mtrees",
        f"lapply(fit$mtrees, function(m) list(bindx = m$bindx, btree = ({R_TREE_PARTS})(m$btree)))",
        lambda fit, _: [{"bindx": m.bindx, "btree": tree_parts(m.btree)} for m in fit.mtrees],
        BITS,
    ),
    *(probe for options in _OPTIONS for probe in _aggregated(options, out_of_bag=False)),
    *(probe for options in _QUICK_OPTIONS for probe in _aggregated(options, out_of_bag=True)),
    PRINT,
    # This summary counts the call's arguments, so the call stays.
    *when(
        lambda fit, _: not _classifies(fit),
        replace(SUMMARY, hides_call=False),
        guard="!is.factor(fit$y)",
    ),
    *when(
        _lists_all_data,
        SUMMARY,
        guard=f"length(fit$y) * length(fit$mtrees[[1]]$btree$ordered) <= {2 * _MOST_CELLS_LISTED}",
    ),
]


def _table(x: Any) -> Any:
    return as_table(x if is_table(x) else numeric_matrix(x).values)


def _predictors(x: Any) -> RObject:
    """R can fit to a matrix without column names, but not predict from one."""
    return r_frame(_table(x))


_FROM_THE_FORMULA = "The formula and its data take the place of ipredbagg's y and X."


def _later(probe: Probe, fit: Any, function: str, _: Any) -> Probe:
    """R's summary of classes prints the model as it is made, so its own text starts after that."""

    def show(summary: Any, _: Any) -> None:
        text = str(summary).replace(str(fit.call), "CALL")
        print(text[text.find("\n$y\n") + 1 :])

    return replace(probe, python=show) if function == "summary" and probe.hides_call else probe


COUNTERPARTS = {
    "bagging": Counterpart(
        _PROBES,
        packages=("rpart",),
        formals=("ipred:::bagging.data.frame", "ipred:::ipredbagg.factor"),
        exceptions={"y": _FROM_THE_FORMULA, "X": _FROM_THE_FORMULA},
        later=_later,
    ),
    "ipredbagg": Counterpart(
        _PROBES,
        {"X": _predictors},
        packages=("rpart",),
        formals=("ipred:::ipredbagg.factor",),
        training_rows=lambda arguments: _table(arguments["X"]),
    ),
}
