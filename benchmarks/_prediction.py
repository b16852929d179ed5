"""Prediction alone: very many rows from trees, and one very wide row from every learner."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ._clocks import best_of, seconds_per_run
from ._data import RESPONSES, synthetic
from ._peers import fitted_scikit_learn
from ._tables import milliseconds, print_header, print_row
from ._workloads import WORKLOADS, Inputs

_TREES = ("randomForest", "randomForest-regression", "rpart-unpruned", "bagging", "gbm")
_TRAINING_ROWS, _COLUMNS = 5000, 20
_WIDE_ROWS, _WIDE_COLUMNS = 60, 5000
#: R's defaults refuse so many weights, and one step is enough to have a model.
_FOR_WIDE_DATA = {
    "nnet": {"size": 1, "MaxNWts": 10_000, "maxit": 1},
    "multinom": {"MaxNWts": 10_000, "maxit": 1},
}


def report_prediction(learners: Sequence[str], rows: int, repeats: int) -> None:
    print_header(
        f"Prediction of {rows:,} rows, in ms",
        *("Learner", "Response", "rcompat", "scikit-learn", "Times scikit-learn"),
    )
    for name in (name for name in learners if name in _TREES):
        workload = WORKLOADS[name]
        for response, classes in RESPONSES.items():
            if not workload.suits(classes):
                continue
            split = synthetic(min(_TRAINING_ROWS, rows), rows, _COLUMNS, classes)
            runs = {
                "ours": workload.fitted(Inputs.of(split), workload.effort),
                "peer": fitted_scikit_learn(name, Inputs.of(split.coded()), workload.effort),
            }
            clocks = {side: partial(seconds_per_run, run) for side, run in runs.items()}
            ours, peer = best_of(clocks, repeats).values()
            print_row(name, response, milliseconds(ours), milliseconds(peer), f"{peer / ours:.1f}")

    print_header(f"One row of {_WIDE_COLUMNS:,} columns, in ms", "Learner", "rcompat")
    for name in learners:
        print_row(name, milliseconds(_one_wide_row(name, repeats)))


def _one_wide_row(name: str, repeats: int) -> float:
    workload = WORKLOADS[name]
    if name in _FOR_WIDE_DATA:
        workload = replace(workload, arguments=_FOR_WIDE_DATA[name], effort_argument=None)
    data = Inputs.of(synthetic(_WIDE_ROWS, 1, _WIDE_COLUMNS, 2 if workload.suits(2) else 0))
    predict = workload.fitted(data, workload.effort)
    return min(seconds_per_run(predict) for _ in range(repeats))
