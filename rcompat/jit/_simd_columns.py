"""Sorting the sixteen columns of a short table of 32-bit integers at once, one in each lane.

This is Batcher's (1968) odd-even merge sort. No key leaves its lane, so a comparison is just a
minimum and a maximum of two rows. Blocks of rows are sorted in registers, and then go through the
same network as if they were single keys, with a merge in place of each comparison.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import intrinsic

from ._compile import inner
from ._simd import has_feature
from ._simd_sort import LARGEST_KEY, emit_integers, emit_ordered, emit_pointer

COLUMNS = 16
MOST_ROWS = 256
#: `sort_columns` may overwrite so many rows after the last.
SPARE_ROWS = _BLOCK = 8
_Pairs = Iterator[tuple[int, int]]


def _merging(places: range) -> _Pairs:
    if len(places) == 2:
        yield places[0], places[1]
    else:
        yield from (*_merging(places[::2]), *_merging(places[1::2]))
        yield from zip(places[1::2], places[2::2])


def _sorting(places: range) -> _Pairs:
    if half := len(places) // 2:
        yield from (*_sorting(places[:half]), *_sorting(places[half:]), *_merging(places))


def _network(blocks: int, pairs: list[tuple[int, int]]) -> Any:
    @intrinsic
    def run(_typing: Any, table: Any, first_block: Any, second_block: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            starts = [builder.mul(at, at.type(_BLOCK * COLUMNS)) for at in args[1 : 1 + blocks]]
            # With narrower registers, whole rows would not fit into them.
            width = COLUMNS if has_feature(context, "avx512f") else COLUMNS // 2
            for column in range(0, COLUMNS, width):
                cells = range(column, _BLOCK * COLUMNS, COLUMNS)
                offsets = (builder.add(at, at.type(cell)) for at in starts for cell in cells)
                pointers = [
                    emit_pointer(context, builder, table, args[0], at, width) for at in offsets
                ]
                rows = [builder.load(pointer, align=4) for pointer in pointers]
                for low, high in pairs:
                    rows[low], rows[high] = emit_ordered(builder, rows[low], rows[high])
                for row, pointer in zip(rows, pointers):
                    builder.store(row, pointer, align=4)
            return context.get_dummy_value()

        return types.none(table, types.intp, types.intp), generate

    return run


_sort_block = _network(1, list(_sorting(range(_BLOCK))))
_merge_blocks = _network(2, list(_merging(range(2 * _BLOCK))))


def _merges_by_length() -> tuple[np.ndarray, np.ndarray]:
    """A block beyond the end would hold only the largest keys, so it need meet no other."""
    pairs = np.array(list(_sorting(range(MOST_ROWS // _BLOCK))), np.uint8)
    lists = [pairs[pairs[:, 1] < blocks] for blocks in range(MOST_ROWS // _BLOCK + 1)]
    return np.concatenate(lists), np.cumsum([0, *map(len, lists)])


_MERGES, _FIRST_MERGE = _merges_by_length()


@intrinsic
def put_row(_typing: Any, table: Any, row: Any, source: Any, at: Any, shift: Any, low: Any) -> Any:
    """Fill a row with ``source[at:] << shift | low``."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        start = builder.mul(args[1], args[1].type(COLUMNS))
        keys = builder.load(
            emit_pointer(context, builder, source, args[2], args[3], COLUMNS), align=4
        )
        shifts, lows = (emit_integers(builder, number, COLUMNS) for number in args[4:])
        target = emit_pointer(context, builder, table, args[0], start, COLUMNS)
        builder.store(builder.or_(builder.shl(keys, shifts), lows), target, align=4)
        return context.get_dummy_value()

    return types.none(table, types.intp, source, *[types.intp] * 3), generate


@inner
def sort_columns(table: Any, rows: int) -> None:
    """Sort the first ``rows`` keys of each column, up to `MOST_ROWS`."""
    blocks = (rows + _BLOCK - 1) // _BLOCK
    for row in range(rows, rows + _BLOCK - 1):
        put_row(table, row, table, 0, 0, LARGEST_KEY)
    for block in range(blocks):
        _sort_block(table, block, block)
    for merge in range(_FIRST_MERGE[blocks], _FIRST_MERGE[blocks + 1]):
        _merge_blocks(table, _MERGES[merge, 0], _MERGES[merge, 1])
