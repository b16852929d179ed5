"""The bootstrap of a ROC curve's area, beside pROC's."""

from functools import partial
from typing import Any

import numpy as np

import rcompat
from parity._r._conversion import to_r
from parity._r._session import RSession

from ._clocks import best_of, seconds_per_run
from ._tables import milliseconds, print_header, print_row

#: pROC takes minutes to compare two curves of 10,000 rows.
_ROWS = {"ci_auc": (100, 1000, 10_000), "roc_test": (100, 1000)}
_IN_R = """curves <- lapply(list(first, second), function(x) pROC::roc(y, x, quiet = TRUE))
set.seed(1)
spent <- system.time(value <- {call})
c(spent[["user.self"]] + spent[["sys.self"]], value)"""
#: For each function: its call in R, and ours.
_CALLS: dict[str, tuple[str, Any]] = {
    "ci_auc": (
        'pROC::ci.auc(curves[[1]], method = "bootstrap", boot.n = count)',
        lambda curves, count: rcompat.ci_auc(curves[0], method="bootstrap", boot_n=count).values,
    ),
    "roc_test": (
        'pROC::roc.test(curves[[1]], curves[[2]], "bootstrap", boot.n = count)$statistic',
        lambda curves, count: rcompat.roc_test(*curves, method="bootstrap", boot_n=count).statistic,
    ),
}


def report_roc(most_rows: int, repeats: int, replicates: int = 2000) -> None:
    session = RSession()
    session.require("pROC")
    title = f"{replicates:,} bootstrap samples, in ms"
    print_header(title, "Function", "Rows", "rcompat", "pROC", "Times pROC", "Results")
    for name in _CALLS:
        for rows in (rows for rows in _ROWS[name] if rows <= most_rows):
            ours, theirs, verdict = _timed(name, rows, replicates, session, repeats)
            cells = (milliseconds(ours), milliseconds(theirs), f"{theirs / ours:.1f}")
            print_row(name, f"{rows:,}", *cells, verdict)
    session.close()


def _timed(
    name: str, rows: int, replicates: int, session: RSession, repeats: int
) -> tuple[float, float, str]:
    """Three rows in ten are cases, and no two scores are tied, which is the most work."""
    rng = np.random.default_rng(1)
    y = (rng.random(rows) < 0.3).astype(float)
    first, second = y + rng.normal(size=rows), y / 2 + rng.normal(size=rows)
    curves = [rcompat.roc(y, scores, quiet=True) for scores in (first, second)]
    variables = {"y": y, "first": first, "second": second, "count": replicates}
    in_r, here = _CALLS[name]
    values: dict[str, Any] = {}

    def ours() -> None:
        rcompat.set_seed(1)
        values["ours"] = list(here(curves, replicates))

    def theirs() -> float:
        nodes = {key: to_r(value) for key, value in variables.items()}
        answer = session.call("evaluate", text=_IN_R.format(call=in_r), variables=nodes)
        seconds, *values["R"] = answer["values"]
        return float(seconds)

    seconds = best_of({"ours": partial(seconds_per_run, ours), "R": theirs}, repeats)
    return seconds["ours"], seconds["R"], "identical" if values["ours"] == values["R"] else "differ"
