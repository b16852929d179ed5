"""``train`` with its default grid and three repeats of ten folds, beside caret's."""

from collections.abc import Sequence
from functools import partial
from statistics import geometric_mean
from typing import Any

import rcompat
from parity._arithmetic import Arithmetic
from parity._r._conversion import to_r
from parity._r._session import RSession

from ._clocks import best_of, seconds_per_run
from ._data import DATA_SETS, Split
from ._tables import milliseconds, print_header, print_row

#: Each method's further arguments, here and in R.
METHODS: dict[str, tuple[dict[str, Any], str]] = {
    "svmRadial": ({}, ""),
    "glm": ({}, ""),
    "rpart": ({}, ""),
    "knn": ({}, ""),
    "nnet": ({"trace": False}, ", trace = FALSE"),
    "rf": ({}, ""),
}
_IN_R = """set.seed(1)
control <- caret::trainControl("repeatedcv", {folds}, {times})
spent <- system.time(fit <- suppressWarnings(
  caret::train(y ~ ., data, method = "{method}", trControl = control{arguments})
))
c(spent[["user.self"]] + spent[["sys.self"]], fit$results[[fit$metric]])"""


def report_caret(data_sets: Sequence[str], repeats: int) -> None:
    session = RSession()
    session.require("caret")
    # The contrasts of ordered factors have the last bits of R's BLAS, which nnet and knn magnify.
    blas = Arithmetic.from_probe(session.call("arithmetic_probe")).blas_kind()
    rcompat.set_blas(blas or "installed")
    splits = {name: DATA_SETS[name]() for name in data_sets}
    print_header("train, in ms", "Method", "Data", "rcompat", "caret", "Times caret", "Results")
    ratios: dict[str, list[float]] = {}
    for method in METHODS:
        for name, split in splits.items():
            if method != "glm" or split.classes <= 2:
                ours, caret, verdict = _timed(method, split, session, repeats)
                ratios.setdefault(method, []).append(caret / ours)
                cells = (milliseconds(ours), milliseconds(caret), f"{caret / ours:.1f}")
                print_row(method, name, *cells, verdict)
    print_header("Geometric means", "Method", "Times caret", "Lowest")
    for method, each in ratios.items():
        print_row(method, f"{geometric_mean(each):.1f}", f"{min(each):.1f}")
    print_row("all", f"{geometric_mean(map(geometric_mean, ratios.values())):.1f}", "")
    session.close()


def _timed(method: str, split: Split, session: RSession, repeats: int) -> tuple[float, float, str]:
    arguments, in_r = METHODS[method]
    if method == "nnet" and not split.classes:
        arguments, in_r = arguments | {"linout": True}, f"{in_r}, linout = TRUE"
    measures: dict[str, Any] = {}

    def ours(folds: int = 10, times: int = 3) -> None:
        rcompat.set_seed(1)
        control = rcompat.trainControl("repeatedcv", folds, times)
        fit = rcompat.train("y ~ .", split.train, method, trControl=control, **arguments)
        measures["ours"] = fit.results[fit.metric].to_numpy()

    def caret(folds: int = 10, times: int = 3) -> float:
        code = _IN_R.format(method=method, arguments=in_r, folds=folds, times=times)
        answer = session.call("evaluate", text=code, variables={"data": to_r(split.train)})
        seconds, *measures["caret"] = answer["values"]
        return float(seconds)

    ours(2, 1)  # a short first turn warms both sides
    caret(2, 1)
    seconds = best_of({"ours": partial(seconds_per_run, ours), "caret": caret}, repeats - 1)
    pairs = zip(measures["ours"], measures["caret"], strict=True)
    agree = all(abs(own - reference) <= 1e-10 * abs(reference) for own, reference in pairs)
    return seconds["ours"], seconds["caret"], "same" if agree else "DIFFERENT"
