"""Smaller training sets for nearest neighbours: condensing, reducing and editing.

The methods are Hart's (1968), Gates' (1972) and Devijver and Kittler's (1982); see Ripley (1996),
section 6.2. Each trial classification may draw for its ties, so none can be skipped.
"""

import sys
from typing import Any

import numpy as np

from ...base._arguments import flag, positions, whole_number
from ...base._call import r_function
from ...base._errors import ArgumentError, FitError, warn
from ...base._random import stream
from ...base._sample import sample_positions
from ...base._table import Matrix
from ...base._types import Bools, Floats, Ints
from ...base.text import print_vector
from ._inputs import class_labels, declares_levels, training_points
from ._knn import count_votes
from .kernels._blocks import to_blocks
from .kernels._neighbours import vote_of_nearest

_LEAST_ROWS_FOR_A_PART = 5


class _Cases:
    """Labelled rows, some of which classify others."""

    def __init__(self, x: Any, name: str, class_: Any) -> None:
        rows = training_points(x, name)
        self.x: Floats = rows.values
        self.classes = class_labels(class_, "class_", rows, name)
        self.declares_levels = declares_levels(class_, "class_")

    def missed_by_nearest(self, known: Ints, asked: Ints) -> Bools:
        codes: Ints = self.classes.codes[known]
        present = np.arange(len(self.classes.levels))
        if not self.declares_levels:  # R sees only these rows' classes, and draws among those
            present, codes = np.unique(codes, return_inverse=True)
        blocks = to_blocks(self.x[known])
        winners = vote_of_nearest(stream(), blocks, codes.astype(np.int32), self.x[asked], True)
        return present[winners] != self.classes.codes[asked]

    def missed_by_vote(self, known: Ints, asked: Ints, k: int) -> Bools:
        codes = self.classes.codes
        voters = self.classes[known].drop_unused()
        winners, _ = count_votes(Matrix(self.x[known]), Matrix(self.x[asked]), voters, k)
        return np.unique(codes[known])[winners] != codes[asked]


@r_function("class::condense")
def condense(train: Any, class_: Any, store: Any = None, trace: bool = True) -> Ints:
    """R's ``class::condense``: rows that suffice for `knn1` to classify all the others correctly.

    Parameters
    ----------
    train
        A numeric matrix or table.
    class_
        The class of each row.
    store
        The rows to start from, counted from 1; by default one at random. One misclassified row
        after another, drawn at random, joins them.
    trace
        Whether to print the store at each step.

    Returns
    -------
    numpy.ndarray
        The rows to keep, counted from 1.
    """
    cases, trace = _Cases(train, "train", class_), flag(trace, "trace")
    count = len(cases.x)
    stored = np.zeros(count, bool)
    stored[sample_positions(count, 1) if store is None else _rows(store, count, "store")] = True
    while True:
        known, others = np.flatnonzero(stored), np.flatnonzero(~stored)
        if trace:
            print(print_vector(known + 1), end="")
        missed = others[cases.missed_by_nearest(known, others)]
        if not len(missed):
            return known + 1
        stored[missed[sample_positions(len(missed), 1)] if len(missed) > 1 else missed] = True


@r_function("class::reduce.nn")
def reduce_nn(train: Any, ind: Any, class_: Any) -> Ints:
    """R's ``class::reduce.nn``: drop, in random order, the rows that `knn1` can do without.

    Parameters
    ----------
    train
        A numeric matrix or table.
    ind
        The rows to start from, counted from 1, as `condense` gives them.
    class_
        The class of each row of ``train``.

    Returns
    -------
    numpy.ndarray
        The rows to keep, counted from 1.
    """
    cases = _Cases(train, "train", class_)
    candidates = _rows(ind, len(cases.x), "ind")
    kept = np.isin(np.arange(len(cases.x)), candidates)
    dropped = np.flatnonzero(~kept)
    for row in candidates[sample_positions(len(candidates))]:
        known, asked = np.setdiff1d(np.flatnonzero(kept), row), np.append(dropped, row)
        if len(known) and not cases.missed_by_nearest(known, asked).any():
            kept[row], dropped = False, asked
    return np.flatnonzero(kept) + 1


@r_function("class::multiedit")
def multiedit(
    x: Any,
    class_: Any,
    k: int = 1,
    V: int = 3,
    I: int = 5,  # noqa: E741
    trace: bool = True,
) -> Ints:
    """R's ``class::multiedit``: drop the rows that random parts of the data misclassify.

    Parameters
    ----------
    x
        A numeric matrix or table.
    class_
        The class of each row.
    k
        The number of neighbours that vote.
    V
        The number of parts in a pass. Each part classifies the next.
    I
        The number of passes in a row without a loss that ends the editing.
    trace
        Whether to report each pass on the standard error.

    Returns
    -------
    numpy.ndarray
        The rows to keep, counted from 1.
    """
    cases, trace = _Cases(x, "x", class_), flag(trace, "trace")
    parts, patience = whole_number(V, "V", minimum=1), whole_number(I, "I")
    k = whole_number(k, "k", minimum=1, truncate=True)
    kept: Ints = np.arange(len(cases.x), dtype=np.int64)
    passes = idle_passes = 0
    while len(kept) >= _LEAST_ROWS_FOR_A_PART * parts:
        survivors = _edited_once(cases, kept, k, parts)
        passes, idle_passes = passes + 1, (idle_passes + 1 if len(survivors) == len(kept) else 0)
        kept = survivors
        if idle_passes >= patience:
            return kept + 1
        if trace:
            print(f"pass {passes} size {len(kept)}", file=sys.stderr)
    warn("retained set is now too small to proceed")
    return kept + 1


def _edited_once(cases: _Cases, rows: Ints, k: int, count: int) -> Ints:
    part_of = sample_positions(count, len(rows), replace=True)
    parts = [rows[part_of == part] for part in range(count)]
    survivors = []
    for known, asked in zip(parts, parts[1:] + parts[:1]):
        if not len(known):
            raise FitError("a random part of the rows is empty; try a smaller 'V'")
        survivors.append(asked[~cases.missed_by_vote(known, asked, k)])
    return np.sort(np.concatenate(survivors))


def _rows(index: Any, count: int, name: str) -> Ints:
    chosen = positions(index, count, name)
    if not len(chosen):
        raise ArgumentError(f"'{name}' must hold at least one row")
    return chosen
