"""A node's rows in the order of a variable that has many distinct values.

Each row is one key: its rank, followed by a *tag* of the caller's choice, which is all that a scan
needs to know of the row. So the scan never goes back to the columns, whose cells lie far apart in
memory. A small node's keys fit in 32 bits and are sorted in vectors. Those of a large node, or
any that do not fit, get 64 bits and are sorted digit by digit.
"""

from typing import NamedTuple

import numpy as np

from ....base._types import Ints, as_int
from ....jit._bits import leading_zeros
from ....jit._compile import inlined, inner
from ....jit._pointers import onward
from ....jit._simd import Vector, aligned_zeros
from ....jit._simd_scans import load_bits
from ....jit._simd_sort import SPARE_KEYS, SPLIT_KEYS, join_keys, sort_small, split_keys
from ._ranks import gather

_LARGEST_SMALL_NODE = 2048
_KEY_BITS, _LONG_TAG_BITS, _MOST_DIGIT_BITS = 31, 32, 11


class Sorter(NamedTuple):
    """The work space of `sort_node`, which leaves its result in ``ranks`` and ``tags``."""

    ranks: Ints
    tags: Ints
    positions: Ints  # 0, 1, 2 and so on: the tags that tell a row's place in its node
    largest_small_node: int
    long_keys: Ints  # room for two lists
    digit_starts: Ints


def sorter(rows: int) -> Sorter:
    room = rows + SPARE_KEYS + SPLIT_KEYS
    return Sorter(
        aligned_zeros(room, np.int32),
        aligned_zeros(room, np.int32),
        np.arange(room, dtype=np.int32),
        _LARGEST_SMALL_NODE,
        np.empty(2 * rows, np.int64),
        np.empty(1 << _MOST_DIGIT_BITS, np.int32),
    )


@inlined
def _bits_of(largest: int) -> int:
    return 64 - leading_zeros(as_int(largest))


@inlined
def sort_node(
    work: Sorter, ranks: Ints, span: int, rows: Ints, size: int, tags: Ints, largest_tag: int
) -> None:
    """Sort the ``tags`` of a node's rows by the rows' ranks, which are below ``span``."""
    rank_bits, tag_bits = _bits_of(span - 1), _bits_of(largest_tag)
    if size > work.largest_small_node or rank_bits + tag_bits > _KEY_BITS:
        _sort_by_digits(work, ranks, rank_bits, rows, size, tags)
    else:
        keys = work.ranks
        gather(ranks, rows, size, keys)
        for start in range(0, size, SPLIT_KEYS):
            join_keys(keys, tags, start, tag_bits)
        sort_small(keys, size)
        for start in range(0, size, SPLIT_KEYS):
            split_keys(keys, work.tags, start, tag_bits)


@inner
def _sort_by_digits(
    work: Sorter, ranks: Ints, rank_bits: int, rows: Ints, size: int, tags: Ints
) -> None:
    """A radix sort, from the lowest digit of the ranks up."""
    keys, moved, starts = work.long_keys, onward(work.long_keys, size), work.digit_starts
    for i in range(size):
        keys[i] = (as_int(ranks[rows[i]]) << _LONG_TAG_BITS) | tags[i]
    digits = max(-(-rank_bits // _MOST_DIGIT_BITS), 1)
    digit_bits = -(-rank_bits // digits)
    shift, largest_digit = _LONG_TAG_BITS, (1 << digit_bits) - 1
    while shift < _LONG_TAG_BITS + rank_bits:
        for digit in range(largest_digit + 1):
            starts[digit] = 0
        for i in range(size):
            starts[(keys[i] >> shift) & largest_digit] += 1
        total = 0
        for digit in range(largest_digit + 1):
            starts[digit], total = total, total + starts[digit]
        for i in range(size):
            key = keys[i]
            digit = (key >> shift) & largest_digit
            place = starts[digit]
            moved[place], starts[digit] = key, place + 1
        keys, moved, shift = moved, keys, shift + digit_bits
    for i in range(size):
        work.ranks[i], work.tags[i] = keys[i] >> _LONG_TAG_BITS, np.int32(keys[i])


@inlined
def gaps_at(work: Sorter, ranks: Ints, at: int, size: int) -> Vector:
    """A mask of the eight sorted rows from ``at`` on: whether a greater value follows."""
    has_next = load_bits(work.positions, at + 1, -1) < size
    return has_next & (load_bits(ranks, at, -1) < load_bits(ranks, at + 1, -1))
