"""Time on the wall clock, with one thread and with one for each core."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import joblib

import rcompat as rc
from rcompat.base import using_settings

from ._clocks import best_of, seconds_per_run
from ._data import synthetic
from ._tables import milliseconds, print_header, print_row
from ._workloads import WORKLOADS, Inputs

_COLUMNS = 20
_PREDICTORS = ("randomForest", "bagging", "gbm", "rpart-unpruned", "svm", "knn", "nnet")
_Run = Callable[[], Any]


def report_threads(learners: Sequence[str], rows: int, repeats: int) -> None:
    cores = joblib.cpu_count()
    print_header("Threads, in ms of wall time", "Work", "1 thread", f"{cores} threads", "Gain")
    for work, run in _cases(learners, rows):
        clocks = {"one": partial(_seconds, run, 1), "all": partial(_seconds, run, cores)}
        alone, together = best_of(clocks, repeats).values()
        print_row(work, milliseconds(alone), milliseconds(together), f"{alone / together:.2f}")


def _seconds(run: _Run, threads: int) -> float:
    with using_settings({"threads": str(threads)}), rc.seeded(1):
        return seconds_per_run(run, time.perf_counter)


def _cases(learners: Sequence[str], rows: int) -> Iterator[tuple[str, _Run]]:
    many, few = rows // 10, rows // 40

    def on(function: Callable[..., Any], size: int, classes: int, **arguments: Any) -> _Run:
        data = synthetic(size, 0, _COLUMNS, classes).train
        return partial(function, "y ~ .", data=data, **arguments)

    if "bagging" in learners:
        yield f"bagging: fit {many:,} rows", on(rc.bagging, many, 2)
    if "rpart" in learners:
        yield f"rpart: fit {many:,} rows, with its 10 folds", on(rc.rpart, many, 2)
    if "svm" in learners:
        yield f"svm: fit {few:,} rows, `cross=10`", on(rc.svm, few, 2, cross=10)
        yield f"svm: fit {2 * few:,} rows of five classes", on(rc.svm, 2 * few, 5)
        yield f"`tune_svm`: {few // 2:,} rows", on(rc.tune_svm, few // 2, 2, cost=[1, 4])
    if "randomForest" in learners:
        forest = on(rc.randomForest, few, 2, ntree=100, proximity=True)
        yield f"randomForest: fit {few:,} rows, with proximities", forest
    data = Inputs.of(synthetic(few, rows, _COLUMNS, 2))
    for name in (name for name in _PREDICTORS if name in learners):
        yield f"{name}: predict {rows:,} rows", WORKLOADS[name].fitted(data, WORKLOADS[name].effort)
