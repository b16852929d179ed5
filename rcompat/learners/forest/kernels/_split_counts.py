"""A variable's best split, for two classes whose weights are exactly 1.

All sums are then whole numbers, so their order is free, and those that the estimates leave behind
are exact. Where a variable has few values for the size of a node, rows are added up in *bins*, one
for each rank, rather than sorted.
"""

from typing import NamedTuple

import numpy as np

from ....base._types import Floats, Ints, State, as_int
from ....jit._bits import trailing_zeros
from ....jit._compile import inlined
from ....jit._simd import aligned_zeros
from ....jit._simd_columns import COLUMNS
from ....jit._simd_single import SINGLE_LANES
from ._chance import enter, settle
from ._class_nodes import Node
from ._estimates import (
    Estimates,
    Gauge,
    column_start,
    estimate_bins,
    estimate_sorted,
    estimate_tabled,
)
from ._growth import Growth
from ._ranks import column_ranks, four_cells
from ._sorting import sort_node
from ._subsets import MOST_ENUMERATED, Subsets, try_all_subsets

#: Up to so many bins for each of a node's rows cost less than a sort.
_BINS_PER_ROW = 2
_MOST_LEVELS_ONE_BY_ONE = 4
_LOWER_HALF = 0xFFFFFFFF


class Counts(NamedTuple):
    """Both classes' counts share an integer, the second in its upper half."""

    of_tag: Ints
    of_rank: Ints  # all 0 between uses
    held_levels: Ints  # a factor's, in the node
    held_amounts: Ints  # their counts
    best_left: Floats  # of the best split so far: the first class's weight on the left, and both's


def counts(rows: int) -> Counts:
    return Counts(
        np.empty(4 * rows, np.int64),
        aligned_zeros(max(rows, MOST_ENUMERATED) + SINGLE_LANES, np.int64),
        np.empty(MOST_ENUMERATED, np.int32),
        np.zeros(MOST_ENUMERATED, np.int64),
        np.empty(2),
    )


@inlined
def _side_score(first: float, weight: float) -> float:
    second = weight - first
    return (first * first + second * second) / weight


@inlined
def _score(node: Node, first: float, weight: float) -> float:
    """Of a split with this weight on the left, and this much of that in the first class."""
    return _side_score(first, weight) + _side_score(node.totals[0] - first, node.weight - weight)


@inlined
def _unpacked(packed: int) -> tuple[float, float]:
    first = packed & _LOWER_HALF
    return float(first), float(first + (packed >> 32))


@inlined
def _fill_bins(work: Counts, node: Node, ranks: Ints) -> None:
    for at in range(0, node.size, 4):
        cells, amounts = four_cells(ranks, node.rows, at), four_cells(work.of_tag, node.tags, at)
        for i in range(4):
            work.of_rank[cells[i]] += amounts[i]


@inlined
def _list_bins(work: Counts) -> int:
    """Empty a factor's bins into the lists of the levels held, and return their length."""
    held = 0
    for level in range(MOST_ENUMERATED):
        amount, work.of_rank[level] = work.of_rank[level], 0
        work.held_levels[held], work.held_amounts[held] = level, amount
        held += amount != 0
    return held


@inlined
def _try_levels(
    work: Counts, sets: Subsets, node: Node, held: int, to_beat: float
) -> tuple[int, float]:
    """The highest level held stays right: a set with it only ties with its complement."""
    chosen, best = 0, to_beat
    if held > _MOST_LEVELS_ONE_BY_ONE:
        for i in range(held):
            at, amount = 2 * work.held_levels[i], work.held_amounts[i]
            sets.of_level[at], sets.of_level[at + 1] = amount & _LOWER_HALF, amount >> 32
        chosen, best = try_all_subsets(sets, node, work.held_levels, held - 1, to_beat)
        for cell in range(2 * MOST_ENUMERATED):
            sets.of_level[cell] = 0.0
    else:
        for subset in range(1, 1 << (held - 1)):
            left = 0
            for bit in range(_MOST_LEVELS_ONE_BY_ONE - 1):
                left += work.held_amounts[bit] & -((subset >> bit) & 1)
            first, weight = _unpacked(left)
            score = _score(node, first, weight)
            chosen, best = max(chosen, subset * (score > best)), max(score, best)
    if not chosen:
        return -1, best
    bits, left = 0, 0
    for bit in range(held - 1):
        bits |= ((chosen >> bit) & 1) << work.held_levels[bit]
        left += work.held_amounts[bit] & -((chosen >> bit) & 1)
    work.best_left[0], work.best_left[1] = _unpacked(left)
    return bits, best


@inlined
def try_by_counts(
    state: State,
    growth: Growth,
    work: Counts,
    guess: Estimates,
    sets: Subsets,
    node: Node,
    gauge: Gauge,
    variable: int,
    to_beat: float,
) -> tuple[int, float]:
    """The highest rank that goes left, or the bits of the levels, or -1; and the best score."""
    ranks, _, span = column_ranks(growth.ranks, growth.cells.rows, variable)
    sorter, is_factor = growth.sorter, growth.cells.levels[variable] > 1
    tabled = gauge.tabled and not is_factor
    binned = not tabled and span <= _BINS_PER_ROW * node.size + SINGLE_LANES
    start, step = (column_start(node, variable), COLUMNS) if tabled else (0, 1)
    if tabled:
        estimate_tabled(guess, node, gauge, variable, to_beat)
    elif binned:
        _fill_bins(work, node, ranks)
        if is_factor:
            return _try_levels(work, sets, node, _list_bins(work), to_beat)
        estimate_bins(guess, node, gauge, work.of_rank, span, to_beat)
    else:
        sort_node(sorter, ranks, span, node.rows, node.size, node.tags, node.largest_tag)
        estimate_sorted(guess, node, gauge, sorter.ranks, sorter.tags, to_beat)

    entered, best = 0, to_beat
    for word in range(0, span if binned else node.size, 64):
        likely, guess.likely[word >> 6] = guess.likely[word >> 6], 0
        while likely:
            at = start + step * (word + trailing_zeros(likely))
            likely &= likely - 1
            first, weight = np.float64(guess.left_firsts[at]), np.float64(guess.left_weights[at])
            entered, best = enter(growth.race, entered, best, _score(node, first, weight), at)
    at = settle(state, growth.race, entered, to_beat, True)
    if at < 0:
        return -1, best
    work.best_left[0], work.best_left[1] = guess.left_firsts[at], guess.left_weights[at]
    if tabled:
        return guess.keys[at] >> gauge.tag_bits, best
    return at if binned else as_int(sorter.ranks[at]), best
