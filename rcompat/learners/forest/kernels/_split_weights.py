"""Splits for any number of classes and any class weights.

Even R's default weights can be a bit off 1, and then the last bit of a score decides between
equally good splits. So every sum here is formed in R's order: rows with equal values come as R's
quicksort left them, and a child's rows stay in the order that its parent's split gave them.
"""

from typing import NamedTuple

import numpy as np

from ....base._draws import unif_rand
from ....base._quicksort import key_item, key_rank, quicksort, quicksort_scratch, sort_key
from ....base._types import Floats, Ints, State, as_int
from ....jit._compile import inlined, inner
from ....jit._pointers import onward
from ....jit._simd import LANES, aligned_zeros, load, minimum, splat
from ._chance import pick_variable
from ._gaps import meet_gaps, settle_gaps
from ._growth import MOST_ENUMERATED, NO_SCORE, Growth, Split
from ._ranks import MOST_LEVELS, column_ranks, drain, include, rank_by_counting
from ._sorting import gaps_at, sort_node

_RANDOM_SUBSETS = 512
#: Gaps whose running sums are kept at a time. A power of two would crowd the cache.
_STRETCH = 200
_LEAST_WEIGHT = 1e-5
_LEAST_LEFT_SUBSET_WEIGHT = 1e-8


class Weights(NamedTuple):
    classes: int
    of_class: Floats
    class_of: Ints
    of_row: Floats
    place_of: Ints  # each cell's place in its column's sorted order
    own_weights: Floats  # of a node's rows, side by side
    own_classes: Ints  # likewise
    best_order: Ints
    running: Floats  # for a stretch of gaps, both sides' squares and weights
    left: Floats  # by class
    right: Floats
    of_level: Floats  # level after level, by class
    of_subset: Floats  # subset after subset, by class
    level_weights: Floats
    shares: Floats
    sorted_shares: Floats
    share_ranks: Ints
    keys: Ints
    scratch: Ints


class _Node(NamedTuple):
    rows: Ints
    size: int
    totals: Floats
    weight: float
    squares: float


class _Sides(NamedTuple):
    """The sums of squared class totals, and the weights, on both sides of a gap."""

    left_squares: float
    right_squares: float
    left_weight: float
    right_weight: float


def weights(class_of: Ints, of_class: Floats, sorted_cells: int) -> Weights:
    rows, classes = len(class_of), len(of_class)
    return Weights(
        classes,
        of_class,
        class_of,
        np.empty(rows),
        np.empty(sorted_cells, np.int32),
        np.empty(rows),
        np.empty(rows, np.int32),
        np.empty(rows, np.int32),
        aligned_zeros(4 * _STRETCH),
        np.empty(classes),
        np.empty(classes),
        np.zeros(MOST_LEVELS * classes),
        np.zeros(2 ** (MOST_ENUMERATED - 1) * classes),
        np.empty(MOST_LEVELS),
        np.empty(MOST_LEVELS),
        np.empty(MOST_LEVELS),
        np.empty(MOST_LEVELS, np.int32),
        np.empty(MOST_LEVELS, np.int64),
        quicksort_scratch(MOST_LEVELS),
    )


@inlined
def _all_on_the_right(work: Weights, node: _Node) -> _Sides:
    for k in range(work.classes):
        work.left[k], work.right[k] = 0.0, node.totals[k]
    return _Sides(0.0, node.squares, 0.0, node.weight)


@inlined
def _cross_over(work: Weights, position: int, sides: _Sides) -> _Sides:
    """Move one of the node's rows from the right to the left."""
    weight, k = work.own_weights[position], work.own_classes[position]
    left, right = work.left[k], work.right[k]
    work.left[k], work.right[k] = left + weight, right - weight
    return _Sides(
        sides.left_squares + weight * (2.0 * left + weight),
        sides.right_squares + weight * (-2.0 * right + weight),
        sides.left_weight + weight,
        sides.right_weight - weight,
    )


@inlined
def _sort_by(growth: Growth, work: Weights, node: _Node, variable: int) -> None:
    """Leave the positions of the node's rows, in R's order, in the sorter's tags."""
    n, sorter, size = growth.cells.rows, growth.sorter, node.size
    places = onward(work.place_of, variable * n)
    sort_node(sorter, places, n, node.rows, size, sorter.positions, size - 1)
    ranks, _, span = column_ranks(growth.ranks, n, variable)
    if span < n:  # equal values have different places, but no gap between them
        for i in range(size):
            sorter.ranks[i] = ranks[node.rows[sorter.tags[i]]]


@inlined
def _try_gaps(
    state: State, growth: Growth, work: Weights, node: _Node, variable: int, to_beat: float
) -> tuple[int, float]:
    """The winning gap or -1, and the best score.

    For a stretch of gaps, the rows first cross over one by one; then the gaps are scored together.
    """
    _sort_by(growth, work, node, variable)
    sides, entered, best, running = _all_on_the_right(work, node), 0, splat(to_beat), work.running
    for first in range(0, node.size - 1, _STRETCH):
        length = min(_STRETCH, node.size - 1 - first)
        for i in range(length):
            sides = _cross_over(work, growth.sorter.tags[first + i], sides)
            running[i], running[_STRETCH + i] = sides.left_squares, sides.right_squares
            running[2 * _STRETCH + i] = sides.left_weight
            running[3 * _STRETCH + i] = sides.right_weight
        for i in range(0, length, LANES):
            squares = load(running, i), load(running, _STRETCH + i)
            weights = load(running, 2 * _STRETCH + i), load(running, 3 * _STRETCH + i)
            at = first + i
            allowed = gaps_at(growth.sorter, at, node.size) & (
                minimum(weights[0], weights[1]) > _LEAST_WEIGHT
            )
            reached, best = meet_gaps(
                growth.race, at, node.size, allowed, squares, weights, 0.0, best
            )
            entered += reached
    return settle_gaps(state, growth.race, node.size, entered, best[0], to_beat, True), best[0]


@inlined
def _subset_score(node: _Node, left: Floats, classes: int) -> float:
    left_squares, left_weight, right_squares = 0.0, 0.0, 0.0
    for k in range(classes):
        right = node.totals[k] - left[k]
        left_squares += left[k] * left[k]
        left_weight += left[k]
        right_squares += right * right
    right_weight = node.weight - left_weight
    if left_weight <= _LEAST_LEFT_SUBSET_WEIGHT or right_weight <= _LEAST_WEIGHT:
        return NO_SCORE
    return left_squares / left_weight + right_squares / right_weight


@inlined
def _try_all_subsets(
    work: Weights, node: _Node, levels: Ints, free: int, best: float
) -> tuple[int, float]:
    """Each subset adds its highest level to an earlier one, which keeps the order of R's sums."""
    classes, chosen = work.classes, 0
    for bit in range(free):
        added = onward(work.of_level, levels[bit] * classes)
        for subset in range(1 << bit, 2 << bit):
            left = onward(work.of_subset, subset * classes)
            for k in range(classes):
                left[k] = work.of_subset[(subset - (1 << bit)) * classes + k] + added[k]
            score = _subset_score(node, left, classes)
            if score > best:
                chosen, best = subset, score
    bits = 0
    for bit in range(free):
        bits |= ((chosen >> bit) & 1) << levels[bit]
    return bits, best


@inlined
def _try_random_subsets(
    state: State, work: Weights, node: _Node, levels: Ints, present: int, declared: int, best: float
) -> tuple[int, float]:
    chosen = 0
    for _ in range(_RANDOM_SUBSETS):
        bits = 0
        for level in range(declared):
            bits |= as_int(unif_rand(state) > 0.5) << level
        for k in range(work.classes):
            total = 0.0
            for i in range(present):
                total += work.of_level[levels[i] * work.classes + k] * ((bits >> levels[i]) & 1)
            work.left[k] = total
        score = _subset_score(node, work.left, work.classes)
        if score > best:
            chosen, best = bits, score
    return chosen, best


@inlined
def _try_cuts_by_share(work: Weights, node: _Node, declared: int, best: float) -> tuple[int, float]:
    """With two classes, the best split cuts the levels ordered by their share of the first."""
    table, shares, keys = work.of_level, work.shares, work.keys
    for level in range(declared):
        weight = work.level_weights[level] = table[2 * level] + table[2 * level + 1]
        shares[level] = table[2 * level] / weight if weight != 0.0 else 0.0
    rank_by_counting(shares, declared, work.share_ranks, work.sorted_shares)
    for level in range(declared):
        keys[level] = sort_key(work.share_ranks[level], level)
    quicksort(keys, declared, declared, work.scratch)

    left_first, left_second, left_weight, cut = 0.0, 0.0, 0.0, 0.0
    right_first, right_second, right_weight = node.totals[0], node.totals[1], node.weight
    for gap in range(declared - 1):
        level = key_item(keys[gap])
        left_first += table[2 * level]
        left_second += table[2 * level + 1]
        left_weight += work.level_weights[level]
        right_first -= table[2 * level]
        right_second -= table[2 * level + 1]
        right_weight -= work.level_weights[level]
        low, high = shares[level], work.sorted_shares[key_rank(keys[gap + 1])]
        if low < high and min(left_weight, right_weight) > _LEAST_WEIGHT:
            score = (left_first * left_first + left_second * left_second) / left_weight
            score += (right_first * right_first + right_second * right_second) / right_weight
            if score > best:
                best, cut = score, 0.5 * (low + high)
    bits = 0
    for level in range(declared):
        bits |= as_int(shares[level] < cut) << level
    return bits, best


@inner
def _try_factor(
    state: State, growth: Growth, work: Weights, node: _Node, variable: int, best: float
) -> tuple[int, float]:
    """The bits of the levels that go left, which count only if the best score has risen."""
    codes, _, declared = column_ranks(growth.ranks, growth.cells.rows, variable)
    classes, levels = work.classes, growth.ascending
    for i in range(node.size):
        row = node.rows[i]
        work.of_level[codes[row] * classes + work.own_classes[i]] += work.own_weights[i]
        include(growth.present, as_int(codes[row]))
    present = drain(growth.present, declared, levels)
    bits = 0
    if present > 1:
        if declared <= MOST_ENUMERATED:
            free = present - (levels[present - 1] == declared - 1)  # the last level goes right
            bits, best = _try_all_subsets(work, node, levels, free, best)
        elif classes == 2:
            bits, best = _try_cuts_by_share(work, node, declared, best)
        else:
            bits, best = _try_random_subsets(state, work, node, levels, present, declared, best)
    for cell in range(declared * classes):
        work.of_level[cell] = 0.0
    return bits, best


@inlined
def _part_by_levels(node: _Node, codes: Ints, left_levels: int, order: Ints) -> int:
    left_size = 0
    for i in range(node.size):
        left_size += (left_levels >> codes[node.rows[i]]) & 1
    left, right = 0, left_size
    for i in range(node.size):
        goes_left = (left_levels >> codes[node.rows[i]]) & 1
        order[right + (left - right) * goes_left] = i
        left += goes_left
        right += 1 - goes_left
    return left_size


@inlined
def split_by_weights(
    state: State,
    growth: Growth,
    work: Weights,
    start: int,
    size: int,
    totals: Floats,
    children: Floats,
) -> Split:
    """Split the rows of a node with these class totals, and fill in those of its ``children``."""
    n, weight, squares = growth.cells.rows, 0.0, 0.0
    for k in range(work.classes):
        weight += totals[k]
        squares += totals[k] * totals[k]
        children[k] = children[work.classes + k] = 0.0
    node = _Node(onward(growth.rows, start), size, totals, weight, squares)
    for i in range(size):
        row = node.rows[i]
        work.own_weights[i], work.own_classes[i] = work.of_row[row], work.class_of[row]
    best_order = work.best_order  # of the rows' positions in the node
    best, chosen, left_size, left_levels = NO_SCORE, -1, 0, 0
    for picked in range(growth.pool.tries):
        variable, to_beat = pick_variable(state, growth.pool, picked), best
        if growth.cells.levels[variable] > 1:
            bits, best = _try_factor(state, growth, work, node, variable, best)
            if best > to_beat:
                chosen, left_levels = variable, bits
            continue
        gap, best = _try_gaps(state, growth, work, node, variable, to_beat)
        if gap >= 0:
            chosen, left_size = variable, gap + 1
            for i in range(size):
                best_order[i] = growth.sorter.tags[i]
    if chosen < 0:
        return Split(-1, 0.0, 0.0, 0, 0)

    ranks, values, _ = column_ranks(growth.ranks, n, chosen)
    if growth.cells.levels[chosen] > 1:
        number, left_size = (
            float(left_levels),
            _part_by_levels(node, ranks, left_levels, best_order),
        )
    else:
        below, above = node.rows[best_order[left_size - 1]], node.rows[best_order[left_size]]
        number = 0.5 * (values[ranks[below]] + values[ranks[above]])
    for i in range(size):
        position = best_order[i]
        side = (i >= left_size) * work.classes
        children[side + work.own_classes[position]] += work.own_weights[position]
        best_order[i] = node.rows[position]
    for i in range(size):
        node.rows[i] = best_order[i]
    return Split(chosen, number, best - squares / weight, start, left_size)
