"""A numeric variable's best gap, for any number of classes and any class weights.

Even R's default weights can be a bit off 1, and then the last bit of a score decides between
equally good splits. So every sum here is formed in R's order: rows with equal values come as R's
quicksort left them, and a child's rows stay in the order that its parent's split gave them.
"""

from typing import NamedTuple

import numpy as np

from ....base._types import Floats, Ints, State
from ....jit._bits import leading_zeros
from ....jit._compile import inlined
from ....jit._pointers import onward
from ....jit._simd import LANES, aligned_zeros, load, minimum, splat
from ....jit._simd_columns import COLUMNS
from ....jit._simd_filter import copy_padded
from ....jit._simd_single import SINGLE_LANES
from ._chance import enter, settle
from ._class_nodes import LEAST_WEIGHT, Node, class_and_weight
from ._estimates import Estimates, Gauge, bar_for, column_start, estimate_sorted
from ._gaps import meet_gaps, settle_gaps
from ._growth import Growth
from ._ranks import Order, column_ranks
from ._sorting import gaps_at, sort_node

#: Gaps whose running sums are kept at a time. A power of two would crowd the cache.
_STRETCH = 200
#: With fewer rows, estimates save less than they cost.
_FEWEST_TO_ESTIMATE = 24


class Weights(NamedTuple):
    order: Order
    sorted_ranks: Ints  # of the node's rows
    best_places: Ints  # of the node's rows, in the order of the best variable so far
    best_tags: Ints  # likewise
    running: Floats  # for a stretch of gaps, both sides' squares and weights
    left: Floats  # by class
    right: Floats


class _Sides(NamedTuple):
    """The sums of squared class totals, and the weights, on both sides of a gap."""

    left_squares: float
    right_squares: float
    left_weight: float
    right_weight: float


def weights(rows: int, variables: int, classes: int) -> Weights:
    return Weights(
        Order(*np.empty((3, rows * variables), np.int32)),
        aligned_zeros(rows + SINGLE_LANES, np.int32),
        aligned_zeros(rows + SINGLE_LANES, np.int32),
        aligned_zeros(rows + SINGLE_LANES, np.int32),
        aligned_zeros(4 * _STRETCH),
        np.empty(classes),
        np.empty(classes),
    )


@inlined
def _all_on_the_right(work: Weights, node: Node) -> _Sides:
    for k in range(node.classes):
        work.left[k], work.right[k] = 0.0, node.totals[k]
    return _Sides(0.0, node.squares, 0.0, node.weight)


@inlined
def _cross_over(work: Weights, node: Node, tag: int, sides: _Sides) -> _Sides:
    """Move one of the node's rows from the right to the left."""
    k, weight = class_and_weight(node, tag)
    left, right = work.left[k], work.right[k]
    work.left[k], work.right[k] = left + weight, right - weight
    return _Sides(
        sides.left_squares + weight * (2.0 * left + weight),
        sides.right_squares + weight * (-2.0 * right + weight),
        sides.left_weight + weight,
        sides.right_weight - weight,
    )


@inlined
def _sort_by(growth: Growth, work: Weights, node: Node, variable: int) -> bool:
    """Sort the tags into R's order. If the column has ties, list the ranks too, and say so."""
    n, sorter = growth.cells.rows, growth.sorter
    places = onward(work.order.place_of, variable * n)
    sort_node(sorter, places, n, node.rows, node.size, node.tags, node.largest_tag)
    has_ties = column_ranks(growth.ranks, n, variable)[2] != n
    rank_at = onward(work.order.rank_at, variable * n)
    for i in range(node.size if has_ties else 0):
        work.sorted_ranks[i] = rank_at[sorter.ranks[i]]
    return has_ties


@inlined
def _take_last_likely(guess: Estimates, size: int) -> int:
    last = -1
    for start in range(0, size, 64):
        likely, guess.likely[start >> 6] = guess.likely[start >> 6], 0
        last = start + 63 - leading_zeros(likely) if likely else last
    return last


@inlined
def try_column(
    state: State,
    growth: Growth,
    work: Weights,
    guess: Estimates,
    node: Node,
    gauge: Gauge,
    variable: int,
    to_beat: float,
) -> tuple[int, float]:
    """`try_by_weights` for a variable that the tables have sorted, and have not ruled out."""
    start, bar = column_start(node, variable), bar_for(gauge, to_beat)
    keys, records = onward(guess.keys, start), onward(guess.records, start)
    gaps = node.size - 1
    while records[(gaps - 1) * COLUMNS] < bar:
        gaps -= 1
    sides, entered, best = _all_on_the_right(work, node), 0, to_beat
    for gap in range(gaps):
        sides = _cross_over(work, node, keys[gap * COLUMNS] & ((1 << gauge.tag_bits) - 1), sides)
        score = sides.left_squares / sides.left_weight + sides.right_squares / sides.right_weight
        # This leaves out what is no gap, whose record is -inf, without a branch.
        score += min(records[gap * COLUMNS], 0.0)
        entered, best = enter(growth.race, entered, best, score, gap)
    return settle(state, growth.race, entered, to_beat, True), best


@inlined
def copy_column(work: Weights, guess: Estimates, node: Node, gauge: Gauge, variable: int) -> None:
    """Make a sorted column of the tables the best order."""
    keys = onward(guess.keys, column_start(node, variable))
    for i in range(node.size):
        work.best_places[i] = (keys[i * COLUMNS] >> gauge.tag_bits) & ((1 << guess.place_bits) - 1)
        work.best_tags[i] = keys[i * COLUMNS] & ((1 << gauge.tag_bits) - 1)


@inlined
def try_by_weights(
    state: State,
    growth: Growth,
    work: Weights,
    guess: Estimates,
    node: Node,
    gauge: Gauge,
    variable: int,
    to_beat: float,
) -> tuple[int, float]:
    """The number of the winning gap among the sorted rows, or -1; and the best score.

    For a stretch of gaps, the rows first cross over one by one; then the gaps are scored together.
    """
    sorter, size = growth.sorter, node.size
    # Equal values have different places, but no gap between them.
    ranks = work.sorted_ranks if _sort_by(growth, work, node, variable) else sorter.ranks
    if gauge.terms and size >= _FEWEST_TO_ESTIMATE:
        estimate_sorted(guess, node, gauge, ranks, sorter.tags, to_beat)
        size = _take_last_likely(guess, size) + 2
        if size < 2:
            return -1, to_beat
    sides, entered, best, running = _all_on_the_right(work, node), 0, splat(to_beat), work.running
    for first in range(0, size - 1, _STRETCH):
        length = min(_STRETCH, size - 1 - first)
        for i in range(length):
            sides = _cross_over(work, node, sorter.tags[first + i], sides)
            running[i], running[_STRETCH + i] = sides.left_squares, sides.right_squares
            running[2 * _STRETCH + i] = sides.left_weight
            running[3 * _STRETCH + i] = sides.right_weight
        for i in range(0, length, LANES):
            squares = load(running, i), load(running, _STRETCH + i)
            weights = load(running, 2 * _STRETCH + i), load(running, 3 * _STRETCH + i)
            at, is_heavy = first + i, minimum(weights[0], weights[1]) > LEAST_WEIGHT
            allowed = gaps_at(sorter, ranks, at, size) & is_heavy
            reached, best = meet_gaps(growth.race, at, size, allowed, squares, weights, 0.0, best)
            entered += reached
    gap = settle_gaps(state, growth.race, size, entered, best[0], to_beat, True)
    if gap >= 0:
        copy_padded(work.best_places, sorter.ranks, node.size)
        copy_padded(work.best_tags, sorter.tags, node.size)
    return gap, best[0]
