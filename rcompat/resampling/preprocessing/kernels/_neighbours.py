"""Nearest neighbours by a k-d tree with sliding-midpoint cuts (Maneewongvatana and Mount 1999).

Among equally distant rows, caret's imputation takes those that its search meets first. So the tree
has the shape, and the search the order, of Arya and Mount's ANN library, which caret calls.

A node is a stretch of ``order``. It is stored under the position at which it is cut, since every
position but the first is the cut of exactly one node.
"""

from typing import NamedTuple

import numpy as np

from ....base._types import Floats, Ints, as_int
from ....jit._compile import inner, kernel
from ....jit._interrupt import check_interrupt

#: A side counts as one of the longest if it is within this share of the longest.
_NEARLY_LONGEST = 1 - 0.001


class Tree(NamedTuple):
    """``children`` are nodes, or ``~position`` for a leaf. Node 0 only points to the root."""

    order: Ints
    children: Ints
    columns: Ints
    cuts: Floats
    #: The node's box along its column.
    sides: Floats


@inner
def _extent(points: Floats, rows: Ints, column: int) -> tuple[float, float]:
    low = high = points[rows[0], column]
    for row in rows:
        low, high = min(low, points[row, column]), max(high, points[row, column])
    return low, high


@inner
def _column_to_cut(points: Floats, rows: Ints, box: Floats) -> int:
    """Of the box's longest sides, the first along which the rows spread most."""
    longest = 0.0
    for column in range(len(box)):
        longest = max(longest, box[column, 1] - box[column, 0])
    chosen, widest = 0, -1.0
    for column in range(len(box)):
        if box[column, 1] - box[column, 0] >= _NEARLY_LONGEST * longest:
            low, high = _extent(points, rows, column)
            if high - low > widest:
                chosen, widest = column, high - low
    return chosen


@inner
def _move_forward(values: Floats, rows: Ints, start: int, cut: float, with_equal: int) -> int:
    """Hoare's partition of the rows from ``start`` on. Gives the end of the lower ones."""
    left, right = start, len(rows) - 1
    while left <= right:
        if values[rows[left]] < cut or (with_equal and values[rows[left]] == cut):
            left += 1
        elif not (values[rows[right]] < cut or (with_equal and values[rows[right]] == cut)):
            right -= 1
        else:
            rows[left], rows[right] = rows[right], rows[left]
            left, right = left + 1, right - 1
    return left


@inner
def _cut(points: Floats, rows: Ints, column: int, middle: float) -> tuple[float, int]:
    """The cut and the number of rows before it. A cut that misses the rows slides to the next."""
    low, high = _extent(points, rows, column)
    cut = min(max(middle, low), high)
    below = _move_forward(points[:, column], rows, as_int(0), cut, as_int(False))
    not_above = _move_forward(points[:, column], rows, below, cut, as_int(True))
    if middle < low or middle > high:
        return cut, 1 if middle < low else len(rows) - 1
    return cut, min(max(len(rows) // 2, below), not_above)


@kernel
def _grow(points: Floats) -> Tree:
    n, width = points.shape
    tree = Tree(
        np.arange(n),
        np.empty((n, 2), np.int64),
        np.empty(n, np.int64),
        np.empty(n),
        np.empty((n, 2)),
    )
    whole = np.empty((width, 2))
    for column in range(width):
        whole[column, 0], whole[column, 1] = _extent(points, tree.order, column)
    pending = [(0, n, 0, 0, whole)]
    while pending:
        check_interrupt()
        start, end, parent, side, box = pending.pop()
        if end - start == 1:
            tree.children[parent, side] = ~start
            continue
        rows = tree.order[start:end]
        column = _column_to_cut(points, rows, box)
        cut, before = _cut(points, rows, column, (box[column, 0] + box[column, 1]) / 2)
        node = tree.children[parent, side] = start + before
        tree.columns[node], tree.cuts[node] = column, cut
        tree.sides[node, 0], tree.sides[node, 1] = box[column, 0], box[column, 1]
        upper = box.copy()
        box[column, 1] = upper[column, 0] = cut
        pending.append((node, end, node, 1, upper))
        pending.append((start, node, node, 0, box))
    return tree


@inner
def _offer(row: int, distance: float, found: Ints, distances: Floats) -> None:
    """A row goes behind those that are as near."""
    place = len(found)
    while place > 0 and distances[place - 1] > distance:
        if place < len(found):
            found[place], distances[place] = found[place - 1], distances[place - 1]
        place -= 1
    if place < len(found):
        found[place], distances[place] = row, distance


@kernel
def _search(points: Floats, tree: Tree, queries: Floats, outside: Floats, k: int) -> Ints:
    """``outside`` is each query's squared distance from the box around all the rows."""
    found, distances = np.zeros((len(queries), k), np.int64), np.empty(k)
    far_nodes, far_distances = np.empty(len(points), np.int64), np.empty(len(points))
    for at in range(len(queries)):
        check_interrupt()
        for place in range(k):
            distances[place] = np.inf
        query, waiting = queries[at], 1
        far_nodes[0], far_distances[0] = tree.children[0, 0], outside[at]
        while waiting:
            waiting -= 1
            node, to_box = far_nodes[waiting], far_distances[waiting]
            if not to_box < distances[k - 1]:
                continue
            while node >= 0:
                value = query[tree.columns[node]]
                to_cut = value - tree.cuts[node]
                near = 0 if to_cut < 0 else 1
                beyond = value - tree.sides[node, 1] if near else tree.sides[node, 0] - value
                beyond = max(beyond, 0.0)
                far_nodes[waiting] = tree.children[node, 1 - near]
                far_distances[waiting] = to_box + (to_cut * to_cut - beyond * beyond)
                node, waiting = tree.children[node, near], waiting + 1
            row, distance = tree.order[~node], 0.0
            for column in range(len(query)):
                gap = query[column] - points[row, column]
                distance += gap * gap
            _offer(row, distance, found[at], distances)
    return found


def nearest_rows(points: Floats, queries: Floats, k: int) -> Ints:
    """For each query, its ``k`` nearest points, the nearest first. All values must be finite."""
    points, queries = (np.array(values, np.float64, order="C") for values in (points, queries))
    gaps = queries - np.clip(queries, points.min(axis=0), points.max(axis=0))
    outside = np.ascontiguousarray(np.cumsum(gaps * gaps, axis=1)[:, -1])
    return _search(points, _grow(points), queries, outside, k)
