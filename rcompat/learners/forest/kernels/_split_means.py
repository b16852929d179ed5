"""Splits for regression.

R sorts a node's draws afresh for every variable, and the order of equal values shapes the last bits
of its gains. Those bits rarely decide anything. So a variable is first scanned with sums by rank,
whose gains differ from R's by less than a known margin; R's sort and R's sums are carried out only
where two gains are closer than that, and for the winner, whose gain is part of the result.

Where a variable has many values, equal ones in a node are mostly copies of one row, whose order
cannot matter. Any sort then gives R's sums, and `_scan_sorted` needs no margin.
"""

from typing import NamedTuple

import numpy as np

from ....base._draws import skip_draws
from ....base._quicksort import key_item, key_rank, quicksort, quicksort_scratch, sort_key
from ....base._types import Floats, Ints, State, as_int
from ....jit._compile import inlined, inner
from ....jit._pointers import onward
from ....jit._simd import LANES, aligned_zeros, load, splat
from ....jit._simd_filter import SPARE_ITEMS, keep_above, keep_up_to
from ....jit._simd_scans import load_bits
from ._binary import CONSTANT, Binaries, binaries, score_binaries
from ._chance import enter, pick_variable, settle, wins_tie
from ._gaps import meet_gaps, settle_gaps
from ._growth import Growth, Split
from ._ranks import MOST_LEVELS, column_ranks, drain, gather, include, rank_by_counting
from ._sorting import gaps_at, sort_node

# A side's sum over m draws of size up to Y errs by at most m^2 Y eps in any order, and a gain by
# 4 Y times that plus a few roundings. Two gains, in two orders each, stay well within this.
_MARGIN_PER_SQUARE = 64 * 2.0**-53
_UNDERFLOW_MARGIN = 1e-290


class Means(NamedTuple):
    y: Floats
    margin: float  # to be multiplied by the square of a node's size
    sum_of_rank: Floats  # all 0 between uses
    size_of_rank: Floats  # likewise
    level_means: Floats
    sorted_means: Floats
    level_ranks: Ints
    rank_of_row: Ints  # under the latest factor
    keys: Ints
    scratch: Ints
    parted: Ints
    own_y: Floats  # of a node's draws, side by side
    left_sums: Floats  # for each gap
    right_sums: Floats
    binaries: Binaries
    exact_gains: bool  # whether those of the splits are wanted, for the importance


class _Node(NamedTuple):
    rows: Ints
    size: int
    total: float
    score: float


class _Trial(NamedTuple):
    """A variable's best gap in a node, between two ranks; these are -1 if it chooses none."""

    varies: bool
    gain: float
    is_exact: bool
    below: int
    above: int


def means(y: Floats, growth: Growth, exact_gains: bool) -> Means:
    rows, largest = len(y), float(np.abs(y).max())
    span = max(rows, MOST_LEVELS)
    return Means(
        y,
        _MARGIN_PER_SQUARE * largest * largest + _UNDERFLOW_MARGIN if largest < 1e140 else np.inf,
        np.zeros(span),
        np.zeros(span),
        np.empty(MOST_LEVELS),
        np.empty(MOST_LEVELS),
        np.empty(MOST_LEVELS, np.int32),
        np.empty(rows, np.int32),
        np.empty(rows, np.int64),
        quicksort_scratch(rows),
        np.empty(rows + SPARE_ITEMS, np.int32),
        np.empty(rows),
        aligned_zeros(rows + LANES),
        aligned_zeros(rows + LANES),
        binaries(growth),
        exact_gains,
    )


@inlined
def _sum_by_rank(work: Means, node: _Node, ranks: Ints, i: int) -> int:
    rank = as_int(ranks[node.rows[i]])
    work.sum_of_rank[rank] += work.y[node.rows[i]]
    work.size_of_rank[rank] += 1.0
    return rank


@inlined
def _take_rank(work: Means, rank: int) -> tuple[float, float]:
    total, size = work.sum_of_rank[rank], work.size_of_rank[rank]
    work.sum_of_rank[rank] = work.size_of_rank[rank] = 0.0
    return total, size


@inner
def _rank_levels(work: Means, node: _Node, codes: Ints, levels: int) -> None:
    for i in range(node.size):
        _sum_by_rank(work, node, codes, i)
    for level in range(levels):
        total, size = _take_rank(work, level)
        work.level_means[level] = total / max(size, 1.0)
    rank_by_counting(work.level_means, levels, work.level_ranks, work.sorted_means)
    for i in range(node.size):
        work.rank_of_row[node.rows[i]] = work.level_ranks[codes[node.rows[i]]]


@inlined
def _node_column(
    growth: Growth, work: Means, node: _Node, variable: int
) -> tuple[Ints, Floats, int]:
    """Like `column_ranks`, but a factor's values are its levels' means in this node."""
    ranks, values, span = column_ranks(growth.ranks, growth.cells.rows, variable)
    if growth.cells.levels[variable] == 1:
        return ranks, values, span
    _rank_levels(work, node, ranks, span)
    return work.rank_of_row, work.sorted_means, span


@inlined
def _gain(node: _Node, left_sum: float, right_sum: float, left_size: float) -> float:
    right_size = node.size - left_size
    return left_sum * left_sum / left_size + right_sum * right_sum / right_size - node.score


@inlined
def _sort_draws(work: Means, node: _Node, ranks: Ints, needed: int) -> None:
    for i in range(node.size):
        work.keys[i] = sort_key(ranks[node.rows[i]], i)
    quicksort(work.keys, node.size, needed, work.scratch)


@inner
def _exact_gain(work: Means, node: _Node, ranks: Ints, last_left_rank: int) -> float:
    left_size = 0
    for i in range(node.size):
        left_size += ranks[node.rows[i]] <= last_left_rank
    _sort_draws(work, node, ranks, left_size)
    left_sum, right_sum = 0.0, node.total
    for i in range(left_size):
        y = work.y[node.rows[key_item(work.keys[i])]]
        left_sum += y
        right_sum -= y
    return _gain(node, left_sum, right_sum, float(left_size))


@inner
def _scan_exactly(growth: Growth, work: Means, node: _Node, ranks: Ints) -> tuple[int, float]:
    _sort_draws(work, node, ranks, node.size)
    left_sum, right_sum, entered, best, gap = 0.0, node.total, 0, 0.0, 0
    for i in range(node.size - 1):
        y = work.y[node.rows[key_item(work.keys[i])]]
        left_sum += y
        right_sum -= y
        if key_rank(work.keys[i]) < key_rank(work.keys[i + 1]):
            gain = _gain(node, left_sum, right_sum, i + 1.0)
            entered, best = enter(growth.race, entered, best, gain, gap)
            gap += 1
    return entered, best


@inlined
def _scan_roughly(
    growth: Growth, work: Means, node: _Node, present: int
) -> tuple[int, float, float]:
    """Returns the contest's entries, its best gain, and its closest call."""
    left_sum, left_size, entered, best, closest = 0.0, 0.0, 0, 0.0, np.inf
    for gap in range(present - 1):
        total, size = _take_rank(work, as_int(growth.ascending[gap]))
        left_sum += total
        left_size += size
        gain = _gain(node, left_sum, node.total - left_sum, left_size)
        distance = abs(gain - best)
        closest = closest if closest < distance else distance
        entered, best = enter(growth.race, entered, best, gain, gap)
    _take_rank(work, as_int(growth.ascending[present - 1]))
    return entered, best, closest


@inlined
def _ties_are_unlikely(growth: Growth, variable: int, span: int, size: int) -> bool:
    """Whether fewer than about half a pair of different rows are expected to tie in a node."""
    rows = growth.cells.rows
    is_number = growth.cells.levels[variable] == 1
    return is_number and float(size) * size * (rows - span) < 2.0 * rows * span


@inlined
def _sum_sorted(growth: Growth, work: Means, node: _Node, ranks: Ints, span: int) -> bool:
    """Sort the draws, and fill in both sides' sums. Returns whether they are sure to be R's."""
    sorter, size = growth.sorter, node.size
    sort_node(sorter, ranks, span, node.rows, size, sorter.positions, size - 1)
    left_sum, right_sum = 0.0, node.total
    for i in range(size):
        y = work.own_y[sorter.tags[i]]
        left_sum += y
        right_sum -= y
        work.left_sums[i], work.right_sums[i] = left_sum, right_sum
    order_matters = False
    for i in range(size - 1 if span < growth.cells.rows else 0):
        differ = work.own_y[sorter.tags[i]] != work.own_y[sorter.tags[i + 1]]
        order_matters |= differ & (sorter.ranks[i] == sorter.ranks[i + 1])
    return not order_matters


@inlined
def _scan_sorted(growth: Growth, work: Means, node: _Node) -> tuple[int, float]:
    """Returns the number of gaps that reach the running best gain, and the top gain."""
    entered, best = 0, splat(0.0)
    for at in range(0, node.size - 1, LANES):
        left, right = load(work.left_sums, at), load(work.right_sums, at)
        left_size = load_bits(growth.sorter.positions, at + 1, -1)
        squares, sizes = (left * left, right * right), (left_size, node.size - left_size)
        allowed = gaps_at(growth.sorter, growth.sorter.ranks, at, node.size)
        reached, best = meet_gaps(
            growth.race, at, node.size, allowed, squares, sizes, node.score, best
        )
        entered += reached
    return entered, best[0]


@inlined
def _try_sorted(state: State, growth: Growth, work: Means, node: _Node) -> _Trial:
    ranks = growth.sorter.ranks
    entered, gain = _scan_sorted(growth, work, node)
    gap = settle_gaps(state, growth.race, node.size, entered, gain, 0.0, False)
    below, above = (ranks[gap], ranks[gap + 1]) if gap >= 0 else (-1, -1)
    return _Trial(ranks[0] != ranks[node.size - 1], gain, True, as_int(below), as_int(above))


@inlined
def _try_by_rank(
    state: State, growth: Growth, work: Means, node: _Node, ranks: Ints, span: int, margin: float
) -> _Trial:
    for i in range(node.size):
        include(growth.present, _sum_by_rank(work, node, ranks, i))
    ascending, present = growth.ascending, drain(growth.present, span, growth.ascending)
    entered, gain, closest = _scan_roughly(growth, work, node, present)
    is_exact = present > 1 and not closest > margin
    if is_exact:
        entered, gain = _scan_exactly(growth, work, node, ranks)
    gap = settle(state, growth.race, entered, 0.0, False)
    below, above = (ascending[gap], ascending[gap + 1]) if gap >= 0 else (-1, -1)
    return _Trial(present > 1, gain, is_exact or gap < 0, as_int(below), as_int(above))


@inlined
def _part(
    growth: Growth,
    work: Means,
    node: _Node,
    ranks: Ints,
    values: Floats,
    trial: _Trial,
    threshold: float,
) -> int:
    """Both sides keep their order. Returns the size of the left."""
    keys, last_left_key = growth.sorter.ranks, trial.below
    gather(ranks, node.rows, node.size, keys)
    if not (trial.below >= 0 and values[trial.below] <= threshold < values[trial.above]):
        last_left_key = 0  # the threshold is another variable's, or was rounded out of its gap
        for i in range(node.size):
            keys[i] = not values[keys[i]] <= threshold
    left_size = keep_up_to(work.parted, node.rows, keys, node.size, last_left_key)
    keep_above(onward(work.parted, left_size), node.rows, keys, node.size, last_left_key)
    for i in range(node.size):
        node.rows[i] = work.parted[i]
    return left_size


@inlined
def split_by_means(
    state: State, growth: Growth, work: Means, start: int, size: int, mean: float
) -> Split:
    """Split the draws of a node with this mean."""
    total = size * mean
    node = _Node(onward(growth.rows, start), size, total, total * total / size)
    margin = work.margin * size * size
    for i in range(size):
        work.own_y[i] = work.y[node.rows[i]]
    score_binaries(work.binaries, node.rows, work.own_y, size, total)
    chosen, best, best_is_exact, best_threshold, contenders = -1, 0.0, True, 0.0, 1
    best_trial = _Trial(False, 0.0, True, as_int(-1), as_int(-1))
    # A variable that chooses no gap can still win at a gain of 0, with an earlier one's threshold.
    threshold, variable = 0.0, 0
    for picked in range(growth.pool.tries):
        variable = pick_variable(state, growth.pool, picked)
        lane = work.binaries.lane_of[variable]
        binary_gain = work.binaries.gains[lane] if lane >= 0 else 0.0
        if binary_gain == CONSTANT and margin < np.inf:
            continue
        ranks, values, span = _node_column(growth, work, node, variable)
        is_worth_sorting = _ties_are_unlikely(growth, variable, span, size)
        if binary_gain > margin:
            skip_draws(state, as_int(1))  # its only gap is a record
            trial = _Trial(True, binary_gain, False, as_int(0), as_int(1))
        elif is_worth_sorting and _sum_sorted(growth, work, node, ranks, span):
            trial = _try_sorted(state, growth, work, node)
        else:
            trial = _try_by_rank(state, growth, work, node, ranks, span, margin)
        if not trial.varies:
            continue
        gain, is_exact = trial.gain, trial.is_exact
        if trial.below >= 0:
            threshold = (values[trial.below] + values[trial.above]) / 2.0

        if not abs(gain - best) > margin:
            if not is_exact:
                gain, is_exact = _exact_gain(work, node, ranks, trial.below), True
            if not best_is_exact:
                ranks = _node_column(growth, work, node, chosen)[0]
                best, best_is_exact = _exact_gain(work, node, ranks, best_trial.below), True
        if gain > best:
            skip_draws(state, as_int(1))
            contenders = 2
        elif gain == best:
            contenders += 1
            if not wins_tie(state, contenders, False):
                continue
        else:
            continue
        chosen, best, best_is_exact = variable, gain, is_exact
        best_trial, best_threshold = trial, threshold
    if chosen < 0:
        return Split(-1, 0.0, 0.0, 0, 0)

    ranks, values, span = _node_column(growth, work, node, chosen)
    if work.exact_gains and not best_is_exact:
        best = _exact_gain(work, node, ranks, best_trial.below)
    number = best_threshold
    if growth.cells.levels[chosen] > 1:
        bits = 0
        for level in range(span):
            bits |= as_int(work.level_means[level] < best_threshold) << level
        number = float(bits)
    left_size = _part(growth, work, node, ranks, values, best_trial, best_threshold)
    if left_size == 0:
        _plant_stray_draw(growth, work, node, start, variable)
    return Split(chosen, number, best, start, max(min(left_size, size - 1), 1))


@inlined
def _plant_stray_draw(growth: Growth, work: Means, node: _Node, start: int, variable: int) -> None:
    """R fills an empty left child from a leftover of its last sort, and drops the last draw.

    It takes the place of the draw that sorted first for the number of a draw in the tree's sample.
    """
    _sort_draws(work, node, _node_column(growth, work, node, variable)[0], node.size)
    for i in range(node.size - 1, 0, -1):
        node.rows[i] = node.rows[i - 1]
    node.rows[0] = growth.plan.drawn[start + key_item(work.keys[0])]
