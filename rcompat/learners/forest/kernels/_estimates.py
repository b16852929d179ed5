"""Estimates of the Gini gain in single precision, which rule out most splits.

A gap whose score falls short of the best one so far draws nothing and leaves no trace, so R's exact
sums are needed only for the few others. With class weights of 1, or a last bit off, a gap's score
is the node's own plus a gain. If the weight W parts into L and R, and class k has the share s(k) of
the node and l(k) on the left, then

    gain = W / (L R) * (the sum over k of (l(k) - s(k) L)^2)

With two classes both terms are equal. An estimate errs by less than half of the `Gauge`'s margin.

The lanes of a vector hold either sixteen gaps of one variable or, where a small node tries many of
the variables, the same gap of sixteen. The latter fill *tables* before the first one is picked.
"""

from typing import NamedTuple

import numpy as np

from ....base._draws import index_bits
from ....base._types import Floats, Ints, as_int
from ....jit._compile import inlined
from ....jit._pointers import onward
from ....jit._simd import Vector, aligned_zeros, padded
from ....jit._simd_columns import COLUMNS, MOST_ROWS, SPARE_ROWS, put_row, sort_columns
from ....jit._simd_estimates import (
    lanes_reaching,
    load_field,
    load_singles,
    singles,
    take_halves,
    where_equal,
    where_less,
)
from ....jit._simd_scans import last_lane, running_maximum, running_total
from ....jit._simd_single import SINGLE_LANES, store_singles
from ._class_nodes import Node
from ._ranks import Ranks

#: Single precision holds all whole numbers below this.
_MOST_ROWS_ESTIMATED = 2**24
_MOST_TERMS = 16
# Of W: the terms' errors add up to less than 6 units of 2^-24, and the other roundings to 22.
_SINGLE_MARGIN = 64 * 2.0**-24
# Of W^2, for each row: R's running sums of squares drift, and may be divided by as little as 1.
_DRIFT_MARGIN = 16 * 2.0**-53
_KEY_BITS = 31


class Estimates(NamedTuple):
    apply: bool
    labels: Floats  # for each term of the node: its class, as it stands in a tag
    shares: Floats  # likewise
    carried: Floats  # likewise, a vector of running totals
    left_weights: Floats  # for each gap, or for each cell of the tables
    left_firsts: Floats  # likewise: the total of the first term's class
    likely: Ints  # a bit for each gap that may reach the running best; all 0 between uses
    largest_tabled: int  # the size up to which a node's variables are estimated all at once
    by_row: Ints  # each cell's rank and then, if the order of ties matters, its place
    row_length: int  # of `by_row`
    place_bits: int
    keys: Ints  # for each block of variables, a table with a sorted column for each
    records: Floats  # for each cell: its gain, unless an earlier one in its column is greater
    bounds: Floats  # for each variable, the largest of its records


class Gauge(NamedTuple):
    """What all estimates in a node share."""

    terms: int  # 0 if no estimates are made
    scale: float
    score: float  # the node's own
    margin: float
    tag_bits: int
    tabled: bool


def can_estimate(rows: int, class_weights: Floats) -> bool:
    return rows < _MOST_ROWS_ESTIMATED and bool(np.abs(class_weights - 1.0).max() < 1e-15)


def estimates(
    ranks: Ranks, place_of: Ints, rows: int, classes: int, apply: bool, largest_tabled: int
) -> Estimates:
    """``place_of`` is empty if the order of ties does not matter."""
    variables, rank_bits = len(ranks.starts) - 1, (rows - 1).bit_length()
    place_bits = rank_bits if len(place_of) else 0
    largest_tabled = min(largest_tabled, rows) * (apply and rank_bits + place_bits < _KEY_BITS)
    row_length = padded(variables, COLUMNS) if largest_tabled else 0
    by_row = aligned_zeros((rows, row_length), np.int32)
    if largest_tabled:
        joined = ranks.of_cell << place_bits | place_of if place_bits else ranks.of_cell
        by_row[:, :variables] = joined.reshape(variables, rows).T
    cells = row_length * (largest_tabled + SPARE_ROWS)
    left_weights, left_firsts = aligned_zeros((2, padded(max(rows, cells), COLUMNS)), np.float32)
    return Estimates(
        apply,
        np.empty(classes, np.float32),
        np.empty(classes, np.float32),
        aligned_zeros(_MOST_TERMS * SINGLE_LANES, np.float32),
        left_weights,
        left_firsts,
        np.zeros(rows // 64 + 1, np.int64),
        largest_tabled,
        by_row.reshape(-1),
        row_length,
        place_bits,
        aligned_zeros(cells, np.int32),
        aligned_zeros(cells, np.float32),
        np.empty(row_length, np.float32),
    )


def tabling_limit(tries: int, levels: Ints) -> int:
    """The size up to which tables cost less than they save, as measured."""
    blocks = padded(len(levels), COLUMNS) // COLUMNS
    saved_per_block = tries * float(np.mean(levels == 1)) / blocks
    return min(int(4 * saved_per_block**2), MOST_ROWS) if saved_per_block > 1 else 0


@inlined
def gauge_node(work: Estimates, node: Node, rows: int) -> Gauge:
    present = 0
    for k in range(node.classes):
        work.labels[present] = k << node.count_bits
        work.shares[present] = node.totals[k] / node.weight
        present += node.totals[k] > 0.0
    terms = 1 if present == 2 else present
    terms *= work.apply & (terms <= _MOST_TERMS)
    tag_bits = index_bits(node.largest_tag + 1)
    key_bits = index_bits(rows) + work.place_bits + tag_bits
    fits = (node.size <= work.largest_tabled) & (key_bits <= _KEY_BITS)
    return Gauge(
        terms,
        node.weight * (2.0 if present == 2 else 1.0),
        node.squares / node.weight,
        node.weight * (_SINGLE_MARGIN + _DRIFT_MARGIN * node.size * node.weight),
        tag_bits,
        fits & (terms > 0),
    )


@inlined
def _deviation(own: Vector, share: float, left: Vector) -> Vector:
    excess = own - share * left
    return excess * excess


@inlined
def _mark_likely(
    work: Estimates,
    node: Node,
    gauge: Gauge,
    at: int,
    step: Vector,
    left: Vector,
    first: Vector,
    deviations: Vector,
    best: Vector,
) -> Vector:
    """Meet sixteen gaps, which count where ``step`` is positive. Returns the new best gain."""
    store_singles(work.left_weights, at, left)
    store_singles(work.left_firsts, at, first)
    right = node.weight - left
    gains = deviations * gauge.scale / (left * right)
    gains = where_less(0.0, step, where_less(0.0, right, gains, -np.inf), -np.inf)
    reached = running_maximum(gains)
    best = where_less(best, reached, reached, best)
    work.likely[at >> 6] |= lanes_reaching(gains + gauge.margin, best) << (at & 63)
    return last_lane(best)


@inlined
def estimate_sorted(
    work: Estimates, node: Node, gauge: Gauge, ranks: Ints, tags: Ints, to_beat: float
) -> None:
    """Mark the likely gaps, each by the place of the sorted row before it."""
    counts, zeros = (1 << node.count_bits) - 1, singles(0.0)
    left, first, best = zeros, zeros, singles(to_beat - gauge.score)
    for at in range(0, node.size - 1, SINGLE_LANES):
        count, label = load_field(tags, at, counts), load_field(tags, at, ~counts)
        left = last_lane(left) + running_total(count)
        first = last_lane(first) + running_total(where_equal(label, work.labels[0], count, 0.0))
        deviations = _deviation(first, work.shares[0], left)
        for term in range(1, gauge.terms):
            own = running_total(where_equal(label, work.labels[term], count, 0.0))
            own += work.carried[(term + 1) * SINGLE_LANES - 1] * np.float32(at > 0)
            store_singles(work.carried, term * SINGLE_LANES, own)
            deviations += _deviation(own, work.shares[term], left)
        step = load_field(ranks, at + 1, -1) - load_field(ranks, at, -1)
        best = _mark_likely(work, node, gauge, at, step, left, first, deviations, best)


@inlined
def estimate_bins(
    work: Estimates, node: Node, gauge: Gauge, bins: Ints, span: int, to_beat: float
) -> None:
    """Mark the likely gaps, each by the rank before it, and empty the bins.

    A bin holds a rank's count of the first class in its lower half, and of the second in its upper.
    """
    left, first, best = singles(0.0), singles(0.0), singles(to_beat - gauge.score)
    for at in range(0, span, SINGLE_LANES):
        in_first, in_second = take_halves(bins, at)
        count = in_first + in_second
        left = last_lane(left) + running_total(count)
        first = last_lane(first) + running_total(in_first)
        deviations = _deviation(first, work.shares[0], left)
        best = _mark_likely(work, node, gauge, at, count, left, first, deviations, best)


@inlined
def column_start(node: Node, variable: int) -> int:
    """Where a variable's column starts in the tables. Its cells are `COLUMNS` apart."""
    return (variable & -COLUMNS) * (node.size + SPARE_ROWS) + (variable & (COLUMNS - 1))


@inlined
def fill_tables(work: Estimates, node: Node, gauge: Gauge) -> None:
    """Sort and scan all variables, sixteen at a time. That needs no draw, and waits for none."""
    for block in range(0, work.row_length, COLUMNS):
        start = column_start(node, block)
        keys = onward(work.keys, start)
        for i in range(node.size):
            ranks_at = as_int(node.rows[i]) * work.row_length + block
            put_row(keys, i, work.by_row, ranks_at, gauge.tag_bits, node.tags[i])
        sort_columns(keys, node.size)
        store_singles(work.bounds, block, _scan_columns(work, node, gauge, start))


@inlined
def _scan_columns(work: Estimates, node: Node, gauge: Gauge, start: int) -> Vector:
    counts, ranks = (1 << node.count_bits) - 1, -1 << (work.place_bits + gauge.tag_bits)
    labels = (1 << gauge.tag_bits) - 1 - counts
    left, first, best = singles(0.0), singles(0.0), singles(-np.inf)
    for term in range(1, gauge.terms):
        store_singles(work.carried, term * SINGLE_LANES, singles(0.0))
    rank, label_of_first, share = (
        load_field(work.keys, start, ranks),
        work.labels[0],
        work.shares[0],
    )
    for at in range(start, start + (node.size - 1) * COLUMNS, COLUMNS):
        count = load_field(work.keys, at, counts)
        label = load_field(work.keys, at, labels)
        left += count
        first = where_equal(label, label_of_first, first + count, first)
        deviations = _deviation(first, share, left)
        for term in range(1, gauge.terms):
            own = load_singles(work.carried, term * SINGLE_LANES)
            own = where_equal(label, work.labels[term], own + count, own)
            store_singles(work.carried, term * SINGLE_LANES, own)
            deviations += _deviation(own, work.shares[term], left)
        below, rank = rank, load_field(work.keys, at + COLUMNS, ranks)
        gains = deviations * gauge.scale / (left * (node.weight - left))
        gains = where_less(below, rank, gains, -np.inf)
        best = where_less(best, gains, gains, best)
        store_singles(work.records, at, where_less(gains + gauge.margin, best, -np.inf, gains))
        store_singles(work.left_weights, at, left)
        store_singles(work.left_firsts, at, first)
    return best


@inlined
def bar_for(gauge: Gauge, to_beat: float) -> float:
    """A gap whose estimated gain is below this cannot reach a score."""
    return to_beat - gauge.score - gauge.margin


@inlined
def estimate_tabled(
    work: Estimates, node: Node, gauge: Gauge, variable: int, to_beat: float
) -> None:
    """Mark the likely gaps, each by the place of the sorted row before it."""
    records = onward(work.records, column_start(node, variable))
    bar = np.float32(bar_for(gauge, to_beat))
    for start in range(0, node.size - 1, 64):
        likely, gap = 0, min(start + 63, node.size - 2)
        while gap >= start:
            likely, gap = 2 * likely + (records[gap * COLUMNS] >= bar), gap - 1
        work.likely[start >> 6] = likely
