"""Rows of the training kernel matrix, computed on demand and cached within a fixed size.

A row lists the solver's variables in their current order, so that the solver reads it
straight through. The solver reorders variables by swaps. These are logged, and a cached
row catches up with the log when it is next asked for.

Rows are as long as was needed, and are written one after another into a ring, the newest
over the oldest. Their values are rounded to single precision, as R's are; the rounding
decides the solver's path.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....base._types import Floats, Ints
from ....jit._compile import inlined, inner
from ....jit._interrupt import check_interrupt
from ....jit._simd import LANES, aligned_zeros, broadcast, load, padded, splat, store
from ._similarity import (
    NO_SPARSE_ROWS,
    RADIAL,
    Points,
    Similarity,
    SparseRows,
    apply_similarity,
    is_sparse,
    sparse_rows,
)

# Points are packed in panels, column by column, so that each lane sums one point's products.
_PANEL = 4 * LANES
# A row stays intact while two more are fetched, even if the ring's end is skipped between them.
_SPARE_ROWS = 3
# A row is computed afresh if it has more swaps to catch up with than this many for each entry.
_SWAPS_PER_ENTRY = 2

# What is known of each point's cached row; _WRITTEN_AT counts on through every turn of the ring.
_OFFSET, _WRITTEN_AT, _LENGTH, _SWAPS_SEEN = range(4)
_WRITTEN, _SWAPS, _PACKED_LENGTH, _PACKED_SWAPS = range(4)


class Source(NamedTuple):
    """The points of a problem, and the work space for comparing one with many.

    The first panels hold all points in their own order; the others hold those of the leading
    variables, once they are few. Each panel's last column is the squared norm, and for sparse
    points it is the only one.
    """

    dense: Floats
    sparse: SparseRows
    panels: Floats
    unpacked: Floats
    values: Floats
    similarity: Similarity


class Cache(NamedTuple):
    """The ring with its bookkeeping. ``point_at`` gives the point of each variable, in order."""

    ring: NDArray[np.float32]
    point_at: Ints
    rows: Ints
    swaps: Ints
    counters: Ints


def new_source(x: Points, similarity: Similarity) -> Source:
    count, width = x.shape
    if is_sparse(x):
        dense, sparse, unpacked = np.empty((count, 0)), sparse_rows(x), np.zeros(width)
    else:
        dense, sparse, unpacked = x, NO_SPARSE_ROWS, np.empty(0)
    room = padded(count, _PANEL)
    panels = aligned_zeros(
        ((room + padded(count // 2, _PANEL)) // _PANEL, dense.shape[1] + 1, _PANEL)
    )
    return Source(dense, sparse, panels, unpacked, np.zeros(room), similarity)


def new_cache(points: int, variables: int, megabytes: float) -> Cache:
    """Variables beyond the number of points stand for the same points again."""
    row_size = padded(variables) + LANES
    affordable = min(megabytes * 2**20 / 4, (points + _SPARE_ROWS) * row_size)
    return Cache(
        np.empty(max(int(affordable), (_SPARE_ROWS + 2) * row_size), np.float32),
        np.arange(variables, dtype=np.int64) % points,
        np.zeros((points, 4), np.int64),
        np.empty((_SWAPS_PER_ENTRY * variables, 2), np.int32),
        np.zeros(4, np.int64),
    )


@inner
def prepare(source: Source, cache: Cache) -> None:
    """Pack all points, and leave the diagonal of the kernel matrix in ``source.values``."""
    count = len(source.dense)
    _pack(source, 0, cache.point_at, count)
    for point in range(count):
        radial = source.similarity.kind == RADIAL
        source.values[point] = 0.0 if radial else source.panels[point // _PANEL, -1, point % _PANEL]
    apply_similarity(source.similarity, source.values, count)


@inlined
def swap_variables(cache: Cache, front: int, back: int) -> None:
    point_at = cache.point_at
    point_at[front], point_at[back] = point_at[back], point_at[front]
    entry = cache.counters[_SWAPS] % len(cache.swaps)
    cache.swaps[entry, 0], cache.swaps[entry, 1] = front, back
    cache.counters[_SWAPS] += 1


@inner
def kernel_row(source: Source, cache: Cache, variable: int, length: int) -> int:
    """The offset in the ring of a variable's kernel values with the first ``length`` variables."""
    point = cache.point_at[variable]
    if not _catch_up(cache, point, length):
        check_interrupt()
        _compute_row(source, cache, point, length)
    return cache.rows[point, _OFFSET]


@inlined
def _room_for(length: int) -> int:
    """Whole vectors, and one more, as a vector may be read from any entry on."""
    return (length + 2 * LANES - 1) // LANES * LANES


@inlined
def _catch_up(cache: Cache, point: int, length: int) -> bool:
    """Bring a cached row into the current order; tell whether it is there and long enough."""
    ring, point_at, rows, swaps, counters = cache
    known = rows[point, _LENGTH]
    behind = counters[_SWAPS] - rows[point, _SWAPS_SEEN]
    age = counters[_WRITTEN] - rows[point, _WRITTEN_AT]
    fading = age > len(ring) - _SPARE_ROWS * _room_for(len(point_at))
    if known < length or fading or behind > _SWAPS_PER_ENTRY * length:
        return False
    if behind > 0:
        offset = rows[point, _OFFSET]
        entry = rows[point, _SWAPS_SEEN] % len(swaps)
        for _ in range(behind):
            front, back = swaps[entry, 0], swaps[entry, 1]
            if back < known:
                ring[offset + front], ring[offset + back] = (
                    ring[offset + back],
                    ring[offset + front],
                )
            elif front < known:
                known = front
            entry = entry + 1 if entry + 1 < len(swaps) else 0
        rows[point, _LENGTH], rows[point, _SWAPS_SEEN] = known, counters[_SWAPS]
    return known >= length


@inner
def _compute_row(source: Source, cache: Cache, point: int, length: int) -> None:
    ring, point_at, _, _, counters = cache
    count = len(source.dense)
    few = 2 * length <= count
    if few:
        first_panel, compared = (count + _PANEL - 1) // _PANEL, length
        if counters[_PACKED_SWAPS] != counters[_SWAPS] or counters[_PACKED_LENGTH] < length:
            _pack(source, first_panel, point_at, length)
            counters[_PACKED_SWAPS], counters[_PACKED_LENGTH] = counters[_SWAPS], length
    else:
        first_panel, compared, length = 0, count, len(point_at)
    _compare(source, point, first_panel, point_at, compared)

    offset, values = _allocate(cache, point, length), source.values
    if few or counters[_SWAPS] == 0:
        for copy in range(offset, offset + length, compared):
            for at in range(0, compared, LANES):
                store(ring, copy + at, load(values, at))
    else:
        for variable in range(length):
            ring[np.uint64(offset + variable)] = values[np.uint64(point_at[variable])]


@inlined
def _allocate(cache: Cache, point: int, length: int) -> int:
    ring, _, rows, _, counters = cache
    offset = counters[_WRITTEN] % len(ring)
    if offset + _room_for(length) > len(ring):
        counters[_WRITTEN] += len(ring) - offset
        offset = 0
    rows[point, _OFFSET], rows[point, _WRITTEN_AT] = offset, counters[_WRITTEN]
    rows[point, _LENGTH], rows[point, _SWAPS_SEEN] = length, counters[_SWAPS]
    counters[_WRITTEN] += _room_for(length)
    return offset


@inner
def _pack(source: Source, first_panel: int, points: Ints, count: int) -> None:
    dense, sparse, panels = source.dense, source.sparse, source.panels
    for place in range(count):
        point, panel, lane = points[place], first_panel + place // _PANEL, place % _PANEL
        norm = 0.0
        for column in range(dense.shape[1]):
            value = dense[point, column]
            panels[panel, column, lane] = value
            norm += value * value
        if len(sparse.starts):
            for entry in range(sparse.starts[point], sparse.starts[point + 1]):
                norm += sparse.values[entry] * sparse.values[entry]
        panels[panel, -1, lane] = norm


@inlined
def _compare(source: Source, point: int, first_panel: int, point_at: Ints, count: int) -> None:
    """Leave in ``source.values`` the kernel values of one point with those of a run of panels."""
    panels, values = source.panels, source.values
    if len(source.sparse.starts):
        _sparse_products(source, point, point_at, count)
    else:
        _dense_products(source.dense, point, panels, first_panel, values, count)
    if source.similarity.kind == RADIAL:
        own_norm = panels[point // _PANEL, -1, point % _PANEL]
        for at in range(0, count, LANES):
            last_column = (first_panel + at // _PANEL + 1) * panels.shape[1] - 1
            norms = load(panels, last_column * _PANEL + at % _PANEL)
            store(values, at, (own_norm + norms) - 2.0 * load(values, at))
    apply_similarity(source.similarity, values, count)


@inlined
def _dense_products(
    dense: Floats, point: int, panels: Floats, first_panel: int, values: Floats, count: int
) -> None:
    width = dense.shape[1]
    for at in range(0, count, _PANEL):
        start = (first_panel * _PANEL + at) * (width + 1)
        first = second = third = fourth = splat(0.0)
        for column in range(width):
            factor = broadcast(dense, point * width + column)
            if factor[0] != 0.0:  # indicator columns are mostly zeros
                cell = start + column * _PANEL
                first += factor * load(panels, cell)
                second += factor * load(panels, cell + LANES)
                third += factor * load(panels, cell + 2 * LANES)
                fourth += factor * load(panels, cell + 3 * LANES)
        store(values, at, first)
        store(values, at + LANES, second)
        store(values, at + 2 * LANES, third)
        store(values, at + 3 * LANES, fourth)


@inlined
def _sparse_products(source: Source, point: int, point_at: Ints, count: int) -> None:
    starts, columns, entries = source.sparse
    unpacked = source.unpacked
    for entry in range(starts[point], starts[point + 1]):
        unpacked[columns[entry]] = entries[entry]
    for place in range(count):
        other = place if count == len(source.dense) else point_at[place]
        product = 0.0
        for entry in range(np.uint64(starts[other]), np.uint64(starts[other + 1])):
            product += entries[entry] * unpacked[np.uint32(columns[entry])]
        source.values[place] = product
    for entry in range(starts[point], starts[point + 1]):
        unpacked[columns[entry]] = 0.0
