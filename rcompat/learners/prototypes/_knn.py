"""Classification by nearest neighbours (Ripley 1996, chapter 6)."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from ...base._arguments import flag, whole_number
from ...base._call import r_function
from ...base._columns import Factor
from ...base._errors import DataError, FitError, warn
from ...base._random import stream
from ...base._storage import result
from ...base._table import Matrix
from ...base._threads import in_parts, threads_for
from ...base._types import Floats, Ints
from ._inputs import class_labels, query_points, training_points
from .kernels._blocks import to_blocks
from .kernels._neighbours import (
    MOST_NEIGHBOURS,
    Election,
    Search,
    count_neighbours,
    decide_all,
    new_search,
    vote_of_nearest,
    vote_of_neighbours,
)

_MOST_VOTES_KEPT = 2**27


@result
class KnnPrediction:
    """What `knn` and `knn_cv` return with ``prob=True``: classes, and the winner's vote share."""

    predicted: pd.Series
    prob: Floats

    def __repr__(self) -> str:
        return repr(self.predicted.to_frame("predicted").assign(prob=self.prob))


@overload
def knn(
    train: Any,
    test: Any,
    cl: Any,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: Literal[False] = False,
    use_all: bool = True,
) -> pd.Series: ...
@overload
def knn(
    train: Any,
    test: Any,
    cl: Any,
    k: int = 1,
    l: int = 0,  # noqa: E741
    *,
    prob: Literal[True],
    use_all: bool = True,
) -> KnnPrediction: ...
@overload
def knn(
    train: Any,
    test: Any,
    cl: Any,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: bool = False,
    use_all: bool = True,
) -> pd.Series | KnnPrediction: ...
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

    Tied votes are settled by the random stream.

    Parameters
    ----------
    train
        A numeric matrix or table.
    test
        The rows to classify, with the same columns in the same order. A vector is one row.
    cl
        The class of each training row.
    k
        The number of neighbours.
    l
        The least vote for a decision; with less, the class is NA.
    prob
        Whether to add the winner's share of the vote.
    use_all
        Whether all rows that tie with the k-th vote, or only ``k`` that are drawn.

    Returns
    -------
    pandas.Series or KnnPrediction
        The classes or, with ``prob``, those and the shares.
    """
    known = training_points(train, "train")
    classes = class_labels(cl, "cl", known, "train")
    return _classify(known, query_points(test, known, "train"), classes, k, l, prob, use_all)


@overload
def knn_cv(
    train: Any,
    cl: Any,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: Literal[False] = False,
    use_all: bool = True,
) -> pd.Series: ...
@overload
def knn_cv(
    train: Any,
    cl: Any,
    k: int = 1,
    l: int = 0,  # noqa: E741
    *,
    prob: Literal[True],
    use_all: bool = True,
) -> KnnPrediction: ...
@overload
def knn_cv(
    train: Any,
    cl: Any,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: bool = False,
    use_all: bool = True,
) -> pd.Series | KnnPrediction: ...
@r_function("class::knn.cv")
def knn_cv(
    train: Any,
    cl: Any,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: bool = False,
    use_all: bool = True,
) -> pd.Series | KnnPrediction:
    """R's ``class::knn.cv``: `knn` of each training row on all the others.

    Parameters
    ----------
    train
        A numeric matrix or table.
    cl
        The class of each training row.
    k
        The number of neighbours.
    l
        The least vote for a decision; with less, the class is NA.
    prob
        Whether to add the winner's share of the vote.
    use_all
        Whether all rows that tie with the k-th vote, or only ``k`` that are drawn.

    Returns
    -------
    pandas.Series or KnnPrediction
        The classes or, with ``prob``, those and the shares.
    """
    known = training_points(train, "train")
    return _classify(known, None, class_labels(cl, "cl", known, "train"), k, l, prob, use_all)


@r_function("class::knn1")
def knn1(train: Any, test: Any, cl: Any) -> pd.Series:
    """R's ``class::knn1``: each row of ``test`` gets the class of the nearest training row.

    Parameters
    ----------
    train
        A numeric matrix or table.
    test
        The rows to classify, with the same columns in the same order. A vector is one row.
    cl
        The class of each training row.

    Returns
    -------
    pandas.Series
    """
    known = training_points(train, "train")
    classes = class_labels(cl, "cl", known, "train")
    return nearest_class(known, query_points(test, known, "train"), classes)


def nearest_class(known: Matrix, queries: Matrix, classes: Factor) -> pd.Series:
    vote = partial(vote_of_nearest, stream(), to_blocks(known.values), classes.codes)
    rows, effort = queries.values, search_nanoseconds(known.values, queries.values)
    if threads_for(effort) == 1:
        return _predicted(vote(rows, True), classes, queries)
    winners = np.concatenate(in_parts(lambda part: vote(rows[part], False), len(rows), effort))
    winners[winners < 0] = vote(rows[winners < 0], True)
    return _predicted(winners, classes, queries)


def count_votes(
    known: Matrix,
    queries: Matrix | None,
    classes: Factor,
    k: int,
    quorum: int = 0,
    use_all: bool = True,
    all_shares: Floats | None = None,
) -> tuple[Ints, Floats]:
    """Winning class codes and their vote shares. Without queries, each row is left out in turn."""
    leave_out = queries is None
    k = neighbour_count(k, len(known.values) - leave_out)
    rows = (queries or known).values
    winners, shares = np.empty(len(rows), np.int32), np.empty(len(rows))
    # R saves the stream only after the last row, so a failure must leave it untouched.
    state = stream().copy()
    all_shares = np.empty((len(rows), 0)) if all_shares is None else all_shares
    election = Election(k, quorum, winners, shares, all_shares)
    effort, width = search_nanoseconds(known.values, rows), int(classes.codes.max()) + 1

    def search(part: slice) -> Search:
        left_out = part.start if leave_out else -1
        return new_search(known.values, classes.codes, rows[part], k, left_out)

    if use_all and threads_for(effort) > 1 and len(rows) * width <= _MOST_VOTES_KEPT:
        votes = np.empty((len(rows), width), np.int16)
        counted = in_parts(
            lambda part: count_neighbours(search(part), votes[part]), len(rows), effort
        )
        if not all(counted):
            raise too_many_ties()
        decide_all(state, election, votes)
    elif not vote_of_neighbours(state, search(slice(0, len(rows))), use_all, election):
        raise too_many_ties()
    stream()[:] = state
    return winners, shares


def search_nanoseconds(known: Floats, queries: Floats) -> float:
    """About how long it takes to find the neighbours."""
    return len(known) * len(queries) * (0.5 + 0.05 * known.shape[1])


def too_many_ties() -> FitError:
    return FitError(
        f"too many ties in knn: as in R, 2k - 1 and the rows that tie with the k-th must "
        f"each number at most {MOST_NEIGHBOURS}"
    )


def neighbour_count(k: int, available: int) -> int:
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
