"""One regression tree, grown best first on the rows in the bag.

Each node keeps its rows sorted by every variable, so a search reads only the node's own rows.
"""

from typing import Any, NamedTuple

import numpy as np

from ....base._types import Floats, Ints
from ....jit._compile import inlined, inner
from ....jit._interrupt import check_interrupt
from ._search import Predictors, find_split
from ._trees import (
    GAIN,
    LEFT_CHILD,
    PREDICTION,
    SPLIT,
    VARIABLE,
    WEIGHT,
    route_by_level,
    route_by_threshold,
)


class Workspace(NamedTuple):
    """The arrays that every tree reuses."""

    order: Ints  # (variables, training rows): sorted by each variable, NA first, ties in row order
    in_bag: Ints  # 0 or 1 for each training row
    bag: Ints  # the training rows: first those in the bag, then the others, each in row order
    rows: Any  # ROW for each training row
    members: Ints  # as `order`, for the bag alone, and grouped by node
    spare: Ints  # (2, rows in the bag + 1)
    node_of: Ints  # the leaf of every row, whether in the bag, out of it or held out
    nodes: Any  # NODE, in order of creation
    leaves: Ints  # in R's order, which breaks ties: a left child takes its parent's place
    levels: Any  # LEVEL
    directions: Ints  # (nodes, levels)


@inner
def grow_tree(work: Workspace, predictors: Predictors, bag_size: int) -> int:
    """Grow a tree into `work.nodes` and `work.node_of`, and give its number of nodes."""
    nodes, leaves = work.nodes, work.leaves
    _plant_root(work, bag_size)
    leaf_count, node_count, searched = 1, 1, 0
    while node_count < len(nodes):
        if node_count > 1:
            _share_members(work, node_count - 3)
        for new in range(searched, node_count):
            check_interrupt()
            find_split(
                nodes[new], work.members, predictors, work.rows, work.levels, work.directions[new]
            )
        searched = node_count
        best = 0
        for place in range(1, leaf_count):
            if nodes[leaves[place]].gain > nodes[leaves[best]].gain:
                best = place
        if nodes[leaves[best]].gain == 0.0:
            break
        _split(work, predictors, leaves[best], node_count)
        leaves[best], leaves[leaf_count] = node_count, node_count + 1
        leaves[leaf_count + 1] = node_count + 2
        leaf_count, node_count = leaf_count + 2, node_count + 3
    return node_count


@inlined
def _open_leaf(node: Any, total: float, weight: float, count: int) -> None:
    node.total, node.weight, node.count = total, weight, count
    node.prediction, node.first_child = total / weight, 0


@inlined
def _plant_root(work: Workspace, bag_size: int) -> None:
    total = weight = 0.0
    for row in work.bag[:bag_size]:
        total += work.rows[row].total
        weight += work.rows[row].weight
    root = work.nodes[0]
    _open_leaf(root, total, weight, bag_size)
    root.start, root.stop, work.leaves[0] = 0, bag_size, 0
    for row in range(len(work.node_of)):
        work.node_of[row] = 0
    for variable in range(len(work.order)):
        members, kept = work.members[variable], np.uint64(0)
        for row in work.order[variable]:
            # Writing every row and keeping some avoids a branch that is a coin toss.
            members[kept] = row
            kept += np.uint64(work.in_bag[row])


@inlined
def _split(work: Workspace, predictors: Predictors, index: int, left: int) -> None:
    nodes = work.nodes
    node, children = nodes[index], (left, left + 1, left + 2)
    node.first_child = left
    _open_leaf(nodes[left], node.left_total, node.left_weight, node.left_count)
    _open_leaf(nodes[left + 1], node.right_total, node.right_weight, node.right_count)
    _open_leaf(nodes[left + 2], node.missing_total, node.missing_weight, node.missing_count)
    nodes[left].start, nodes[left + 2].stop = node.start, node.stop
    column = predictors.columns[node.variable]
    if predictors.level_counts[node.variable] == 0:
        route_by_threshold(work.node_of, column, index, children, node.threshold)
    else:
        route_by_level(work.node_of, column, index, children, work.directions[index])


@inlined
def _share_members(work: Workspace, left: int) -> None:
    """Divide a parent's sorted lists among its children, the first of which is `left`."""
    nodes, node_of = work.nodes, work.node_of
    start, stop = nodes[left].start, nodes[left + 2].stop
    right_rows, missing_rows = work.spare[0], work.spare[1]
    for variable in range(len(work.members)):
        members = work.members[variable, start:stop]
        on_left = on_right = np.uint64(0)
        absent = 0
        for row in members:
            child = node_of[row] - left
            if child == 2:
                missing_rows[absent] = row
                absent += 1
            else:
                members[on_left] = right_rows[on_right] = row
                on_left += np.uint64(1 - child)
                on_right += np.uint64(child)
        for place in range(on_right):
            members[on_left + np.uint64(place)] = right_rows[place]
        for place in range(absent):
            members[len(members) - absent + place] = missing_rows[place]
        nodes[left].stop = nodes[left + 1].start = start + np.int64(on_left)
        nodes[left + 1].stop = nodes[left + 2].start = stop - absent


@inner
def average_upward(nodes: Any, min_count: int) -> None:
    """Give each parent its children's mean, which a small missing leaf also takes."""
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        node.size = 1
        if node.first_child == 0:
            continue
        first = node.first_child
        left, right, missing = nodes[first], nodes[first + 1], nodes[first + 2]
        node.size += left.size + right.size + missing.size
        total = left.weight * left.prediction + right.weight * right.prediction
        weight = left.weight + right.weight
        if missing.first_child == 0 and missing.count < min_count:
            node.prediction = missing.prediction = total / weight
        else:
            total += missing.weight * missing.prediction
            node.prediction = total / (weight + missing.weight)


@inner
def write_tree(nodes: Any, shrinkage: float, links: Ints, values: Floats) -> None:
    """Write the nodes out as `Trees` holds them, all but the numbers of the factor splits."""
    nodes[0].position = 0
    for node in nodes:
        link, value = links[node.position], values[node.position]
        is_leaf = node.first_child == 0
        value[WEIGHT], value[PREDICTION] = node.weight, shrinkage * node.prediction
        value[SPLIT] = value[PREDICTION] if is_leaf else node.threshold
        value[GAIN] = 0.0 if is_leaf else node.gain
        link[VARIABLE] = -1 if is_leaf else node.variable
        position = node.position + 1
        for side in range(3):
            link[LEFT_CHILD + side] = -1 if is_leaf else position
            if not is_leaf:
                child = nodes[node.first_child + side]
                child.position = position
                position += child.size


@inner
def write_factor_splits(
    nodes: Any,
    level_counts: Ints,
    found: Ints,
    values: Floats,
    directions: Ints,
    first_number: int,
) -> int:
    """Copy a written tree's factor splits to `directions`, number them, and give their count."""
    written = 0
    for position in range(len(nodes)):
        for index in range(len(nodes)):
            node = nodes[index]
            if node.position == position and node.first_child and level_counts[node.variable]:
                for level in range(level_counts[node.variable]):
                    directions[written, level] = found[index, level]
                values[position, SPLIT] = first_number + written
                written += 1
    return written
