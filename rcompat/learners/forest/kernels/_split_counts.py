"""Splits for two classes whose weights are exactly 1.

All sums are then whole numbers, so their order is free. Where a variable has few values for the
size of a node, rows are added up by rank rather than sorted; both classes' counts then share one
integer, the first class in its upper half. Otherwise they are sorted, and added up in vectors.
"""

import functools
from typing import NamedTuple

import numpy as np

from ....base._types import Floats, Ints, State, as_int
from ....jit._compile import inlined
from ....jit._pointers import onward
from ....jit._simd import LANES, splat
from ....jit._simd_scans import last_lane, load_bits, running_total
from ._chance import enter, pick_variable, settle
from ._gaps import meet_gaps, settle_gaps
from ._growth import MOST_ENUMERATED, NO_SCORE, Growth, Split
from ._ranks import column_ranks, drain, include
from ._sorting import gaps_at, sort_node

_LOWER_HALF = 0xFFFFFFFF
#: Scores are looked up while both counts are below this. A power of two would crowd the cache.
_TABLE_SIDE = 200
#: Below this, the sum of two squared counts is a whole number that a double holds.
_MOST_EXACT = 2**26


class Counts(NamedTuple):
    of_row: Ints
    tags: Ints  # for each row of a node: twice its count, plus its class
    of_rank: Ints  # all 0 between uses
    of_subset: Ints
    scores: Floats


def counts(rows: int, span: int) -> Counts:
    subsets = np.zeros(2 ** (MOST_ENUMERATED - 1), np.int64)
    tags = np.empty(rows, np.int32)
    return Counts(np.empty(rows, np.int64), tags, np.zeros(span, np.int64), subsets, _score_table())


@functools.cache
def _score_table() -> Floats:
    first, second = np.divmod(np.arange(_TABLE_SIDE**2), _TABLE_SIDE)
    return (first * first + second * second) / np.maximum(first + second, 1)


@inlined
def pack(first: int, second: int) -> int:
    return (first << 32) + second


@inlined
def _side_score(packed: int) -> float:
    first, second = packed >> 32, packed & _LOWER_HALF
    return (first * first + second * second) / (first + second)


@inlined
def _table_place(packed: int) -> int:
    return (packed >> 32) * _TABLE_SIDE + (packed & _LOWER_HALF)


@inlined
def _score(table: Floats, tabled: bool, left: int, total: int) -> float:
    if tabled:
        place = _table_place(left)
        return table[place] + table[_table_place(total) - place]
    return _side_score(left) + _side_score(total - left)


@inlined
def _best_subset(
    work: Counts, levels: Ints, present: int, tabled: bool, total: int, best: float
) -> tuple[int, float]:
    """The bits of the first set of levels that beats ``best``, or 0, and the new best.

    The highest level present stays right: a set with it only ties with its complement.
    """
    chosen = 0
    for bit in range(present - 1):
        added = work.of_rank[levels[bit]]
        for subset in range(1 << bit, 2 << bit):
            left = work.of_subset[subset - (1 << bit)] + added
            work.of_subset[subset] = left
            score = _score(work.scores, tabled, left, total)
            if score > best:
                chosen, best = subset, score
    bits = 0
    for bit in range(present):
        bits |= ((chosen >> bit) & 1) << levels[bit]
        work.of_rank[levels[bit]] = 0
    return bits, best


@inlined
def _tag_rows(work: Counts, rows: Ints, size: int) -> int:
    """Fill in the tags, and return a bound on them."""
    bound = 0
    for i in range(size):
        first, second = work.of_row[rows[i]] >> 32, work.of_row[rows[i]] & _LOWER_HALF
        work.tags[i] = tag = 2 * (first + second) + (second > 0)
        bound |= tag
    return bound


@inlined
def _scan_sorted(growth: Growth, size: int, totals: Floats, to_beat: float) -> tuple[int, float]:
    """Returns the number of gaps that reach the running best score, and the top score."""
    left_weight, left_second, best, entered = splat(0.0), splat(0.0), splat(to_beat), 0
    for at in range(0, size - 1, LANES):
        count = 0.5 * load_bits(growth.sorter.tags, at, ~1)
        in_second = count * load_bits(growth.sorter.tags, at, 1)
        left_weight = last_lane(left_weight) + running_total(count)
        left_second = last_lane(left_second) + running_total(in_second)
        left_first = left_weight - left_second
        right_first, right_second = totals[0] - left_first, totals[1] - left_second
        squares = (
            left_first * left_first + left_second * left_second,
            right_first * right_first + right_second * right_second,
        )
        weights, allowed = (
            (left_weight, right_first + right_second),
            gaps_at(growth.sorter, at, size),
        )
        reached, best = meet_gaps(growth.race, at, size, allowed, squares, weights, 0.0, best)
        entered += reached
    return entered, best[0]


@inlined
def split_by_counts(
    state: State,
    growth: Growth,
    work: Counts,
    start: int,
    size: int,
    totals: Floats,
    children: Floats,
) -> Split:
    """Split the rows of a node with these class totals, and fill in those of its ``children``."""
    rows, ascending, n = onward(growth.rows, start), growth.ascending, growth.cells.rows
    total = pack(int(totals[0]), int(totals[1]))
    tabled = max(totals[0], totals[1]) < _TABLE_SIDE
    best, chosen, number, last_left_rank, left_levels = NO_SCORE, -1, 0.0, -1, 0
    may_sort = max(totals[0], totals[1]) < _MOST_EXACT
    largest_tag = 0  # none is, so this says that the rows have no tags yet
    for picked in range(growth.pool.tries):
        variable = pick_variable(state, growth.pool, picked)
        ranks, values, span = column_ranks(growth.ranks, n, variable)
        if may_sort and span > max(size, MOST_ENUMERATED):
            largest_tag, to_beat = largest_tag or _tag_rows(work, rows, size), best
            sort_node(growth.sorter, ranks, span, rows, size, work.tags, largest_tag)
            entered, best = _scan_sorted(growth, size, totals, to_beat)
            gap = settle_gaps(state, growth.race, size, entered, best, to_beat, True)
            if gap >= 0:
                chosen, last_left_rank, left_levels = variable, growth.sorter.ranks[gap], 0
                number = 0.5 * (values[last_left_rank] + values[growth.sorter.ranks[gap + 1]])
            continue
        for i in range(size):
            rank = as_int(ranks[rows[i]])
            work.of_rank[rank] += work.of_row[rows[i]]
            include(growth.present, rank)
        present = drain(growth.present, span, ascending)

        if growth.cells.levels[variable] > 1:
            bits, best = _best_subset(work, ascending, present, tabled, total, best)
            if bits:
                chosen, number, last_left_rank, left_levels = variable, float(bits), -1, bits
            continue
        left, entered, to_beat = 0, 0, best
        for gap in range(present - 1):
            left += work.of_rank[ascending[gap]]
            work.of_rank[ascending[gap]] = 0
            score = _score(work.scores, tabled, left, total)
            if score >= best:  # rare enough that a branch pays
                entered, best = enter(growth.race, entered, best, score, gap)
        work.of_rank[ascending[present - 1]] = 0
        gap = settle(state, growth.race, entered, to_beat, True)
        if gap >= 0:
            chosen, last_left_rank, left_levels = variable, ascending[gap], 0
            number = 0.5 * (values[ascending[gap]] + values[ascending[gap + 1]])
    if chosen < 0:
        return Split(-1, 0.0, 0.0, 0, 0)

    # The children go to the other half of the row list, filling it from both ends.
    new_start = start + n if start < n else start - n
    parted, ranks = onward(growth.rows, new_start), onward(growth.ranks.of_cell, chosen * n)
    left, left_size = 0, 0
    for i in range(size):
        row = rows[i]
        goes_left = (ranks[row] <= last_left_rank) | ((left_levels >> (ranks[row] & 63)) & 1)
        parted[left_size] = parted[size - 1 - i + left_size] = row
        left += work.of_row[row] & -goes_left
        left_size += goes_left
    children[0], children[1] = left >> 32, left & _LOWER_HALF
    children[2], children[3] = totals[0] - children[0], totals[1] - children[1]
    return Split(chosen, number, best - _side_score(total), new_start, left_size)
