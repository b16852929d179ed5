"""Predictors as ranks, and the ordering of a node's rows without comparisons.

Each column is ranked once. Where it has few values, a node then raises a flag for every rank that
it holds and reads the flags back 64 at a time, which lists those ranks in ascending order.
"""

from typing import NamedTuple

import numpy as np

from ....base._quicksort import key_item, key_rank, quicksort, quicksort_scratch, sort_key
from ....base._types import Floats, Ints, as_int
from ....jit._bits import trailing_zeros
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ....jit._pointers import bare, onward
from ....jit._simd import padded, take_flags

#: A factor's split is stored as the bits of a double's mantissa.
MOST_LEVELS = 53
_RAISED = 0xFF


class Cells(NamedTuple):
    """R's ``data.matrix``, column after column."""

    values: Floats
    rows: int
    levels: Ints  # for each column; 1 unless it is an unordered factor
    has_factors: bool


class Ranks(NamedTuple):
    """Each cell's place among its column's distinct values; for a factor, its code from 0."""

    of_cell: Ints
    values: Floats  # each column's distinct values, ascending
    starts: Ints  # where each column's begin in `values`, and where the last ends


class Order(NamedTuple):
    """Each column as R's quicksort leaves it."""

    place_of: Ints  # by row
    row_at: Ints  # by place
    rank_at: Ints  # likewise, for the columns with ties


class RankSet(NamedTuple):
    """A flag for each rank, and one for each block of 64 ranks. All are down between uses."""

    ranks: Ints
    blocks: Ints


def cells_of(columns: Floats, levels: Ints) -> Cells:
    return Cells(columns.reshape(-1), columns.shape[1], levels, bool(levels.max() > 1))


def rank_cells(cells: Cells) -> Ranks:
    of_cell = np.empty(len(cells.values), np.int32)
    values = []
    # A few columns at a time: enough to hide NumPy's overhead, without doubling the memory.
    step = max(2**16 // cells.rows, 1)
    counts = np.empty(len(cells.levels), np.int64)
    for first in range(0, len(cells.levels), step):
        part = slice(first * cells.rows, (first + step) * cells.rows)
        columns = cells.values[part].reshape(-1, cells.rows)
        distinct = np.empty(len(columns) * max(cells.rows, MOST_LEVELS))
        used = _rank_columns(
            columns,
            columns.argsort(),  # equal values share a rank, whatever their order
            cells.levels[first:],
            of_cell[part],
            distinct,
            counts[first:],
        )
        values.append(distinct[:used].copy())
    return Ranks(of_cell, np.concatenate(values), np.append(0, counts.cumsum()))


@kernel
def _rank_columns(
    columns: Floats, order: Ints, levels: Ints, ranks: Ints, distinct: Floats, counts: Ints
) -> int:
    width, rows = columns.shape
    used = 0
    for column in range(width):
        if levels[column] > 1:
            for row in range(rows):
                ranks[column * rows + row] = int(columns[column, row]) - 1
            counts[column] = levels[column]
        else:
            rank, previous = -1, -np.inf
            for place in range(rows):
                row = order[column, place]
                rank += columns[column, row] > previous
                previous = columns[column, row]
                ranks[column * rows + row], distinct[used + rank] = rank, previous
            counts[column] = rank + 1
        used += counts[column]
    return used


def sort_rows(ranks: Ranks, order: Order) -> None:
    rows = len(ranks.of_cell) // (len(ranks.starts) - 1)
    _sort_rows(ranks, order, np.empty(rows, np.int64), quicksort_scratch(rows))


@kernel
def _sort_rows(ranks: Ranks, order: Order, keys: Ints, scratch: Ints) -> None:
    rows, columns = len(keys), len(ranks.starts) - 1
    ranks, order, keys = bare(ranks), bare(order), bare(keys)
    for column in range(columns):
        check_interrupt()
        own, _, span = column_ranks(ranks, rows, column)
        start = column * rows
        if span == rows:  # no ties, so a rank is a place
            for row in range(rows):
                order.place_of[start + row], order.row_at[start + own[row]] = own[row], row
            continue
        for row in range(rows):
            keys[row] = sort_key(own[row], row)
        quicksort(keys, rows, rows, bare(scratch))
        for place in range(rows):
            row, order.rank_at[start + place] = key_item(keys[place]), key_rank(keys[place])
            order.place_of[start + row], order.row_at[start + place] = place, row


def rank_set(span: int) -> RankSet:
    return RankSet(
        np.zeros(padded(span, 64), np.uint8), np.zeros(padded(span, 4096) // 64, np.uint8)
    )


@inlined
def include(present: RankSet, rank: int) -> None:
    present.ranks[rank] = _RAISED
    present.blocks[rank >> 6] = _RAISED


@inlined
def drain(present: RankSet, span: int, ascending: Ints) -> int:
    """Empty a set of ranks below ``span`` into a list, and return the length of that."""
    count = 0
    for first_block in range(0, (span + 63) >> 6, 64):
        blocks = take_flags(present.blocks, first_block)
        while blocks:
            first_rank = (first_block + trailing_zeros(blocks)) << 6
            blocks &= blocks - 1
            ranks = take_flags(present.ranks, first_rank)
            while ranks:
                ascending[count] = first_rank + trailing_zeros(ranks)
                ranks &= ranks - 1
                count += 1
    return count


@inlined
def column_ranks(ranks: Ranks, rows: int, variable: int) -> tuple[Ints, Floats, int]:
    """A column's rank by row, its value by rank, and its number of ranks."""
    start = ranks.starts[variable]
    span = ranks.starts[variable + 1] - start
    return onward(ranks.of_cell, variable * rows), onward(ranks.values, start), span


@inlined
def four_cells(column: Ints, rows: Ints, at: int) -> tuple[int, int, int, int]:
    """The cells of the rows from ``at`` on. Any list of rows goes on with some, past a node's end.

    Reading several first spares the loads a wait for the stores that they lead to, and a loop in
    fours ends where the processor expects more often.
    """
    first, second = as_int(column[rows[at]]), as_int(column[rows[at + 1]])
    return first, second, as_int(column[rows[at + 2]]), as_int(column[rows[at + 3]])


@inlined
def gather(column: Ints, rows: Ints, size: int, cells: Ints) -> None:
    for at in range(0, size, 4):
        cells[at], cells[at + 1], cells[at + 2], cells[at + 3] = four_cells(column, rows, at)


@inner
def rank_by_counting(values: Floats, count: int, ranks: Ints, by_rank: Floats) -> None:
    """Rank a few values by the number of smaller ones."""
    for item in range(count):
        smaller = 0
        for other in range(count):
            smaller += values[other] < values[item]
        ranks[item], by_rank[smaller] = smaller, values[item]
