"""Splitting a node of a classification tree: try some variables, then part the rows."""

from typing import NamedTuple

import numpy as np

from ....base._types import Floats, Ints, State
from ....jit._compile import inlined
from ....jit._pointers import onward
from ....jit._simd import aligned_zeros
from ....jit._simd_filter import SPARE_ITEMS, copy_padded, keep_above, keep_up_to, least_above
from ._chance import Contest, contest, pick_variable
from ._class_nodes import Node, class_and_weight
from ._estimates import (
    Estimates,
    bar_for,
    can_estimate,
    estimates,
    fill_tables,
    gauge_node,
    tabling_limit,
)
from ._growth import NO_SCORE, Growth, Split
from ._ranks import column_ranks, gather, sort_rows
from ._split_counts import Counts, counts, try_by_counts
from ._split_weights import Weights, copy_column, try_by_weights, try_column, weights
from ._subsets import MOST_ENUMERATED, Subsets, subsets, try_factor


class Classes(NamedTuple):
    """The response, and the work space of all ways to split."""

    number: int
    class_of: Ints
    of_class: Floats  # its weight
    counted: bool  # whether `try_by_counts` applies
    tags: Ints  # beside the rows of `Growth`
    own_tags: Ints  # the latest node's
    weight_of_tag: Floats
    totals: Floats  # node after node, by class
    race: Contest
    estimates: Estimates
    counts: Counts
    weights: Weights
    subsets: Subsets


def work_space(growth: Growth, class_of: Ints, of_class: Floats, fixed_ranks: bool) -> Classes:
    rows, number = len(class_of), len(of_class)
    estimated, levels = can_estimate(rows, of_class), growth.cells.levels
    counted = estimated and of_class.tolist() == [1, 1] and int(levels.max()) <= MOST_ENUMERATED
    largest_tabled = tabling_limit(growth.pool.tries, levels) if fixed_ranks else 0
    weighed = weights(0 if counted else rows, growth.pool.size, number)
    if fixed_ranks and not counted:
        sort_rows(growth.ranks, weighed.order)
    place_of = weighed.order.place_of
    return Classes(
        number,
        class_of,
        of_class,
        counted,
        np.zeros(len(growth.rows), np.int32),
        aligned_zeros(rows + SPARE_ITEMS, np.int32),
        np.empty(number << growth.plan.size.bit_length()),
        np.empty(growth.most_nodes * number),
        contest(number),
        estimates(growth.ranks, place_of, rows, number, estimated, largest_tabled),
        counts(rows if counted else 0),
        weighed,
        subsets(number),
    )


@inlined
def _part(node: Node, keys: Ints, last_left_key: int, rows: Ints, tags: Ints) -> int:
    """Both sides keep their order. Returns the size of the left."""
    left_size = keep_up_to(rows, node.rows, keys, node.size, last_left_key)
    keep_up_to(tags, node.tags, keys, node.size, last_left_key)
    keep_above(onward(rows, left_size), node.rows, keys, node.size, last_left_key)
    keep_above(onward(tags, left_size), node.tags, keys, node.size, last_left_key)
    return left_size


@inlined
def _weigh_children(node: Node, tags: Ints, left_size: int, children: Floats) -> None:
    """Both at once, as each addition waits for the one before. A tag of 0 weighs nothing."""
    for k in range(2 * node.classes):
        children[k] = 0.0
    right_size = node.size - left_size
    for i in range(max(left_size, right_size)):
        k, weight = class_and_weight(node, tags[i] * (i < left_size))
        children[k] += weight
        k, weight = class_and_weight(node, tags[min(left_size + i, node.size)] * (i < right_size))
        children[node.classes + k] += weight


@inlined
def _node_at(
    growth: Growth, work: Classes, start: int, size: int, count_bits: int, totals: Floats
) -> Node:
    weight, squares = 0.0, 0.0
    for k in range(work.number):
        weight += totals[k]
        squares += totals[k] * totals[k]
    rows, tags = onward(growth.rows, start), work.own_tags
    copy_padded(tags, onward(work.tags, start), size)
    largest_tag, of_tag = (work.number << count_bits) - 1, work.weight_of_tag
    return Node(
        rows, tags, size, count_bits, largest_tag, of_tag, work.number, totals, weight, squares
    )


@inlined
def split_classes(
    state: State,
    growth: Growth,
    work: Classes,
    start: int,
    size: int,
    count_bits: int,
    totals: Floats,
    children: Floats,
) -> Split:
    """Split the rows of a node with these class totals, and fill in those of its ``children``."""
    n, guess = growth.cells.rows, work.estimates
    node = _node_at(growth, work, start, size, count_bits, totals)
    gauge = gauge_node(guess, node, n)
    if gauge.tabled:
        fill_tables(guess, node, gauge)
    best, chosen, cut = NO_SCORE, -1, 0  # what a cut is depends on who finds it
    for picked in range(growth.pool.tries):
        variable, to_beat = pick_variable(state, growth.pool, picked), best
        is_factor = growth.cells.levels[variable] > 1
        if gauge.tabled and not is_factor and guess.bounds[variable] < bar_for(gauge, best):
            continue
        if work.counted:
            found, best = try_by_counts(
                state, growth, work.counts, guess, work.subsets, node, gauge, variable, best
            )
        elif is_factor:
            codes, _, declared = column_ranks(growth.ranks, n, variable)
            found, best = try_factor(state, work.subsets, node, codes, declared, best)
            found = found if best > to_beat else -1
        elif gauge.tabled:
            found, best = try_column(
                state, growth, work.weights, guess, node, gauge, variable, best
            )
        else:
            found, best = try_by_weights(
                state, growth, work.weights, guess, node, gauge, variable, best
            )
        if found >= 0:
            chosen, cut = variable, found
    if chosen < 0:
        return Split(-1, 0.0, 0.0, 0, 0)

    # The children go to the other half of the row list, where nothing after them is in use.
    half = n + SPARE_ITEMS
    new_start = start + half if start < half else start - half
    rows, tags = onward(growth.rows, new_start), onward(work.tags, new_start)
    ranks, values, _ = column_ranks(growth.ranks, n, chosen)
    keys, is_factor = growth.sorter.ranks, growth.cells.levels[chosen] > 1
    if is_factor or work.counted:
        gather(ranks, node.rows, size, keys)
        for i in range(size if is_factor else 0):
            keys[i] = (~cut >> keys[i]) & 1  # 0 for the levels that go left
        left_size = _part(node, keys, 0 if is_factor else cut, rows, tags)
    else:
        if gauge.tabled:
            copy_column(work.weights, guess, node, gauge, chosen)
        left_size, row_at = cut + 1, onward(work.weights.order.row_at, chosen * n)
        gather(row_at, work.weights.best_places, size, rows)
        copy_padded(tags, work.weights.best_tags, size)
    if is_factor:
        number = float(cut)
    elif work.counted:
        number = 0.5 * (values[cut] + values[least_above(keys, size, cut)])
    else:
        number = 0.5 * (values[ranks[rows[cut]]] + values[ranks[rows[left_size]]])
    if work.counted:
        first, weight = work.counts.best_left[0], work.counts.best_left[1]
        children[0], children[1] = first, weight - first
        children[2], children[3] = totals[0] - first, totals[1] - (weight - first)
    else:
        _weigh_children(node, tags, left_size, children)
    return Split(chosen, number, best - gauge.score, new_start, left_size)
