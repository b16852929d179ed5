"""Sending rows down trees."""

from typing import NamedTuple

import numpy as np

from ....base._types import Floats, Ints, as_int
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ....jit._pointers import bare, onward
from ....jit._simd import aligned_zeros
from ....jit._simd_filter import SPARE_ITEMS, keep_above
from ._ranks import Cells


class Nodes(NamedTuple):
    """Trees one after another, each in breadth-first order and numbered from 0."""

    left: Ints  # the left child, which the right one follows; 0 for a leaf
    variable: Ints  # 0 for a leaf
    number: Floats  # a threshold, the bits of the levels that go left, or a leaf's prediction


class Router(NamedTuple):
    """Rows on their way down a tree."""

    node_of: Ints  # by row
    moving: Ints
    lefts: Ints  # of the nodes that the moving rows have reached


def router(rows: int) -> Router:
    return Router(*(aligned_zeros(rows + SPARE_ITEMS, np.int32) for _ in range(3)))


@inlined
def tree_at(nodes: Nodes, start: int) -> Nodes:
    return Nodes(
        onward(nodes.left, start), onward(nodes.variable, start), onward(nodes.number, start)
    )


@inlined
def make_leaf(tree: Nodes, node: int) -> None:
    tree.left[node], tree.variable[node] = 0, 0


@inlined
def _next_node(tree: Nodes, cells: Cells, row: int, node: int) -> int:
    variable, number, left = tree.variable[node], tree.number[node], as_int(tree.left[node])
    value = cells.values[variable * cells.rows + row]
    goes_right = as_int(value > number)
    if cells.has_factors:
        level_goes_right = ~(int(number) >> ((int(value) - 1) & 63)) & 1
        goes_right ^= (goes_right ^ level_goes_right) & (cells.levels[variable] > 1)
    return left + goes_right


@inner
def route(tree: Nodes, cells: Cells, rows: Ints, count: int, way: Router) -> None:
    """Leave the leaves of these rows in ``way.node_of``.

    All rows take a step at a time, so that the processor need not guess their turns.
    """
    node_of, moving = way.node_of, way.moving
    for i in range(count):
        node_of[rows[i]], moving[i] = 0, rows[i]
    count *= tree.left[0] != 0
    while count:
        for i in range(count):
            row = moving[i]
            node = _next_node(tree, cells, row, as_int(node_of[row]))
            node_of[row], way.lefts[i] = node, tree.left[node]
        count = keep_above(moving, moving, way.lefts, count, as_int(0))


@inner
def mark_variables(tree: Nodes, size: int, used: Ints) -> None:
    for node in range(size):
        used[tree.variable[node]] |= tree.left[node] != 0


@kernel
def run_trees(
    nodes: Nodes,
    starts: Ints,
    cells: Cells,
    part: tuple[int, int],
    rows: Ints,
    way: Router,
    totals: Floats,
    leaves: Ints,
) -> None:
    """Add up the predictions for a range of rows, or the votes if ``totals`` has several columns.

    They pass through all the trees in blocks, whose cells stay in the cache; ``rows`` numbers a
    block. ``leaves`` receives the leaf of each row in each tree, unless it is empty.
    """
    (first, stop), width, whole = part, totals.shape[1], bare(cells)
    for start in range(first, stop, len(rows)):
        count, sums = min(len(rows), stop - start), totals[start:]
        block = Cells(onward(whole.values, start), whole.rows, whole.levels, whole.has_factors)
        for number in range(len(starts) - 1):
            check_interrupt()
            tree = tree_at(bare(nodes), starts[number])
            route(tree, block, bare(rows), count, bare(way))
            for row in range(count):
                prediction = tree.number[way.node_of[row]]
                if width > 1:
                    sums[row, np.uint32(prediction)] += 1.0
                else:
                    sums[row, 0] += prediction
            if len(leaves):
                for row in range(count):
                    leaves[number, start + row] = way.node_of[row]


@kernel
def count_shared_leaves(
    leaves: Ints, others: Ints, ends: Ints, grouped: Ints, shared: Floats
) -> None:
    """Add the number of trees in which each row shares a leaf with each of the other rows.

    A leaf of -1 leaves a row out of a tree.
    """
    for tree in range(len(leaves)):
        # A counting sort groups the other rows by leaf; those left out form the first group.
        for group in range(len(ends)):
            ends[group] = 0
        for other in range(others.shape[1]):
            ends[others[tree, other] + 2] += 1
        for group in range(1, len(ends)):
            ends[group] += ends[group - 1]
        for other in range(others.shape[1]):
            group = others[tree, other] + 1
            grouped[ends[group]] = other
            ends[group] += 1
        for row in range(leaves.shape[1]):
            leaf = leaves[tree, row]
            if row % 1024 == 0:
                check_interrupt()
            if leaf >= 0:
                for place in range(ends[leaf], ends[leaf + 1]):
                    shared[row, grouped[place]] += 1.0
