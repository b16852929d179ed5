"""Sending rows down trees."""

from typing import NamedTuple

import numpy as np

from ....base._types import Floats, Ints, as_int
from ....jit._abreast import ABREAST, walker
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


class Forks(NamedTuple):
    """Trees without factors, in which a leaf leads to itself. Or none."""

    left: Ints
    column: Ints  # where the variable's cells start
    threshold: Floats


class Router(NamedTuple):
    """Rows on their way down a tree."""

    node_of: Ints  # by row
    moving: Ints
    lefts: Ints  # of the nodes that the moving rows have reached


def router(rows: int) -> Router:
    return Router(*(aligned_zeros(rows + SPARE_ITEMS, np.int32) for _ in range(3)))


def forks_for(nodes: Nodes, starts: Ints, cells: Cells) -> Forks:
    """They pay if there are about as many rows as a tree has nodes."""
    if cells.has_factors or cells.rows * (len(starts) - 1) < len(nodes.left):
        return Forks(np.empty(0, np.int32), np.empty(0, np.int64), np.empty(0))
    itself = np.arange(len(nodes.left)) - np.repeat(starts[:-1], np.diff(starts))
    is_leaf, columns = nodes.left == 0, nodes.variable * np.int64(cells.rows)
    left = np.where(is_leaf, itself, nodes.left).astype(np.int32)
    return Forks(left, columns.astype(np.int64), np.where(is_leaf, np.inf, nodes.number))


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


@inlined
def _turn(tree: Forks, row: Floats, node: int) -> int:
    return tree.left[node] + as_int(row[tree.column[node]] > tree.threshold[node])


_route_abreast = walker(_turn)


@inner
def mark_variables(tree: Nodes, size: int, used: Ints) -> None:
    for node in range(size):
        used[tree.variable[node]] |= tree.left[node] != 0


@kernel
def run_trees(
    nodes: Nodes,
    forks: Forks,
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
            at, plain = starts[number], bare(forks)
            tree = tree_at(bare(nodes), at)
            if len(forks.left) and count >= ABREAST:
                left, column = onward(plain.left, at), onward(plain.column, at)
                own = Forks(left, column, onward(plain.threshold, at))
                _route_abreast(own, block.values, count, bare(way.node_of))
            else:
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
