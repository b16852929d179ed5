"""Classification by nearest neighbours (Ripley 1996, chapter 6)."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import flag, whole_number
from ...base._call import r_function
from ...base._columns import Factor
from ...base._errors import DataError, FitError, warn
from ...base._random import stream
from ...base._storage import result
from ...base._table import Matrix
from ...base._types import Floats, Ints
from ._inputs import class_labels, query_points, training_points
from .kernels._blocks import to_blocks
from .kernels._neighbours import MOST_NEIGHBOURS, vote_of_nearest, vote_of_neighbours


@result
class KnnPrediction:
    """What `knn` and `knn_cv` return with ``prob=True``: classes, and the winner's vote share."""

    predicted: pd.Series
    prob: Floats

    def __repr__(self) -> str:
        return repr(self.predicted.to_frame("predicted").assign(prob=self.prob))


@r_function("class::knn")
def knn(
    train: Any,
    test: Any,
    cl: Any,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: bool = False,
    use_all: bool = True,
) -> pd.Series | KnnPrediction:
    """R's ``class::knn``: each row of ``test`` gets the majority class of its ``k`` nearest rows.

    A winner with fewer than ``l`` votes gives NA. With ``use_all``, every row that ties with the
    k-th votes too. Tied votes are settled by the random stream.
    """
    known = training_points(train, "train")
    classes = class_labels(cl, "cl", known, "train")
    return _classify(known, query_points(test, known, "train"), classes, k, l, prob, use_all)


@r_function("class::knn.cv")
def knn_cv(
    train: Any,
    cl: Any,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: bool = False,
    use_all: bool = True,
) -> pd.Series | KnnPrediction:
    """R's ``class::knn.cv``: `knn` of each training row on all the others."""
    known = training_points(train, "train")
    return _classify(known, None, class_labels(cl, "cl", known, "train"), k, l, prob, use_all)


@r_function("class::knn1")
def knn1(train: Any, test: Any, cl: Any) -> pd.Series:
    """R's ``class::knn1``: each row of ``test`` gets the class of the nearest training row."""
    known = training_points(train, "train")
    classes = class_labels(cl, "cl", known, "train")
    return nearest_class(known, query_points(test, known, "train"), classes)


def nearest_class(known: Matrix, queries: Matrix, classes: Factor) -> pd.Series:
    winners = vote_of_nearest(stream(), to_blocks(known.values), classes.codes, queries.values)
    return _predicted(winners, classes, queries)


def count_votes(
    known: Matrix,
    queries: Matrix | None,
    classes: Factor,
    k: int,
    quorum: int = 0,
    use_all: bool = True,
) -> tuple[Ints, Floats]:
    """Winning class codes and their vote shares. Without queries, each row is left out in turn."""
    leave_out = queries is None
    k = _neighbour_count(k, len(known.values) - leave_out)
    rows = (queries or known).values
    winners, shares = np.empty(len(rows), np.int32), np.empty(len(rows))
    # R saves the stream only after the last row, so a failure must leave it untouched.
    state = stream().copy()
    if not vote_of_neighbours(
        state, known.values, classes.codes, rows, k, quorum, use_all, leave_out, winners, shares
    ):
        raise FitError(
            f"too many ties in knn: as in R, 2k - 1 and the rows that tie with the k-th must "
            f"each number at most {MOST_NEIGHBOURS}"
        )
    stream()[:] = state
    return winners, shares


def _neighbour_count(k: int, available: int) -> int:
    k = whole_number(k, "k", minimum=1, truncate=True)
    if available == 0:
        raise DataError("leaving one row out needs at least two rows")
    if k > available:
        warn(f"k = {k} exceeds number {available} of patterns")
    return min(k, available)


def _classify(
    known: Matrix,
    queries: Matrix | None,
    classes: Factor,
    k: int,
    quorum: int,
    prob: bool,
    use_all: bool,
) -> pd.Series | KnnPrediction:
    prob, use_all = flag(prob, "prob"), flag(use_all, "use_all")
    quorum = whole_number(quorum, "l", truncate=True)
    winners, shares = count_votes(known, queries, classes, k, quorum, use_all)
    predicted = _predicted(winners, classes, queries or known)
    return KnnPrediction(predicted, shares) if prob else predicted


def _predicted(winners: Ints, classes: Factor, queries: Matrix) -> pd.Series:
    levels = replace(classes.levels, ordered=False) if classes.levels.ordered else classes.levels
    return levels.series(winners, queries.index)
