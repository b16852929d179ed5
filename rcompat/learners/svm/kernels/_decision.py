"""Decision values for new points. Each lane is one point, and sums its terms in R's order."""

from typing import Any, NamedTuple

import numpy as np

from ....base._types import Floats, Ints
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ....jit._simd import LANES, aligned_zeros, broadcast, load, padded, splat, store
from ._similarity import (
    RADIAL,
    Points,
    Similarity,
    SparseRows,
    apply_similarity,
    is_sparse,
    sparse_rows,
)

_VECTORS_AT_ONCE = 4
_NO_COLUMN = 2**31


class Expansion(NamedTuple):
    """How kernel values add up to decisions.

    Support vectors are grouped by class, with these ``starts`` and a final end. A vector's row of
    ``coefs`` holds its coefficients against each other class, in class order.
    """

    similarity: Similarity
    starts: Ints
    coefs: Floats
    rho: Floats


def decision_values(x: Points, vectors: Points, expansion: Expansion) -> Floats:
    """One row a point and one column a pair of classes. Both are dense, or both sparse."""
    out = np.empty((x.shape[0], len(expansion.rho)))
    values = aligned_zeros(padded(vectors.shape[0], _VECTORS_AT_ONCE) * LANES)
    if is_sparse(x):
        most_columns = LANES * int(np.diff(x.indptr).max(initial=0))
        panel, columns = np.empty((most_columns, LANES)), np.empty(most_columns + 1, np.int64)
        rows, support = sparse_rows(x), sparse_rows(vectors)
        _decide_sparse(rows, support, expansion, panel, columns, values, out)
    else:
        panel = aligned_zeros((x.shape[1], LANES))
        _decide_dense(x, vectors, expansion, panel, values, out)
    return out


@kernel
def _decide_dense(
    x: Floats,
    vectors: Floats,
    expansion: Expansion,
    panel: Floats,
    values: Floats,
    out: Floats,
) -> None:
    for first in range(0, len(x), LANES):
        for lane in range(min(LANES, len(x) - first)):
            for column in range(len(panel)):
                panel[column, lane] = x[first + lane, column]
        _compare_dense(panel, vectors, expansion.similarity.kind == RADIAL, values)
        _add_up(expansion, values, out, first)


@inlined
def _term(radial: bool, points: Any, coordinate: Any) -> Any:
    # Unlike training, prediction takes distances from differences and not from norms.
    return (points - coordinate) * (points - coordinate) if radial else points * coordinate


@inner
def _compare_dense(panel: Floats, vectors: Floats, radial: bool, values: Floats) -> None:
    count, width = vectors.shape
    last = (count - 1) * width
    for vector in range(0, count, _VECTORS_AT_ONCE):
        at = vector * width
        starts = at, min(at + width, last), min(at + 2 * width, last), min(at + 3 * width, last)
        first = second = third = fourth = splat(0.0)
        for column in range(width):
            points = load(panel, column * LANES)
            first += _term(radial, points, broadcast(vectors, starts[0] + column))
            second += _term(radial, points, broadcast(vectors, starts[1] + column))
            third += _term(radial, points, broadcast(vectors, starts[2] + column))
            fourth += _term(radial, points, broadcast(vectors, starts[3] + column))
        store(values, vector * LANES, first)
        store(values, (vector + 1) * LANES, second)
        store(values, (vector + 2) * LANES, third)
        store(values, (vector + 3) * LANES, fourth)


@kernel
def _decide_sparse(
    x: SparseRows,
    vectors: SparseRows,
    expansion: Expansion,
    panel: Floats,
    columns: Ints,
    values: Floats,
    out: Floats,
) -> None:
    radial = expansion.similarity.kind == RADIAL
    cursors = np.empty(LANES, np.int64)
    for first in range(0, len(out), LANES):
        _merge_rows(x, first, min(LANES, len(out) - first), cursors, panel, columns)
        for vector in range(len(vectors.starts) - 1):
            store(values, vector * LANES, _compare_sparse(panel, columns, vectors, vector, radial))
        _add_up(expansion, values, out, first)


@inner
def _merge_rows(
    x: SparseRows, first: int, count: int, cursors: Ints, panel: Floats, columns: Ints
) -> None:
    """Make a few rows dense on the columns that any of them uses; `_NO_COLUMN` ends the list."""
    for lane in range(count):
        cursors[lane] = x.starts[first + lane]
    for place in range(len(columns)):
        column = _NO_COLUMN
        for lane in range(count):
            if cursors[lane] < x.starts[first + lane + 1]:
                column = min(column, x.columns[cursors[lane]])
        columns[place] = column
        if column == _NO_COLUMN:
            return
        store(panel, place * LANES, splat(0.0))
        for lane in range(count):
            entry = cursors[lane]
            if entry < x.starts[first + lane + 1] and x.columns[entry] == column:
                panel[place, lane] = x.values[entry]
                cursors[lane] += 1


@inlined
def _compare_sparse(
    panel: Floats, columns: Ints, vectors: SparseRows, vector: int, radial: bool
) -> Any:
    total, place = splat(0.0), 0
    end = vectors.starts[vector + 1]
    for entry in range(vectors.starts[vector], end + 1):
        column = vectors.columns[entry] if entry < end else _NO_COLUMN
        while columns[place] < column:
            total += _term(radial, load(panel, place * LANES), splat(0.0))
            place += 1
        if entry < end:
            points = splat(0.0)
            if columns[place] == column:
                points = load(panel, place * LANES)
                place += 1
            total += _term(radial, points, broadcast(vectors.values, entry))
    return total


@inner
def _add_up(expansion: Expansion, values: Floats, out: Floats, first: int) -> None:
    """From the distances or products of one vector of points to their rows of ``out``."""
    check_interrupt()
    similarity, starts, coefs, rho = expansion
    apply_similarity(similarity, values, len(coefs) * LANES)
    others, pair = coefs.shape[1], 0
    for earlier in range(others):
        for later in range(earlier + 1, others + 1):
            total = splat(0.0)
            for vector in range(starts[earlier], starts[earlier + 1]):
                total += broadcast(coefs, vector * others + later - 1) * load(
                    values, vector * LANES
                )
            for vector in range(starts[later], starts[later + 1]):
                total += broadcast(coefs, vector * others + earlier) * load(values, vector * LANES)
            for lane in range(min(LANES, len(out) - first)):
                out[first + lane, pair] = total[lane] - rho[pair]
            pair += 1
