"""In regression, the rough gains of all variables with two values, eight at a time.

Dummy columns come in numbers, and each has a single gap. Scoring them all before the first pick
costs less than adding up a node's draws for each that is picked.
"""

from typing import NamedTuple

import numpy as np

from ....base._types import Floats, Ints
from ....jit._compile import inlined
from ....jit._simd import LANES, aligned_zeros, load, padded, select, splat, store
from ._growth import Growth

#: The gain of a variable that has one value in the node.
CONSTANT = -np.inf


class Binaries(NamedTuple):
    lane_of: Ints  # by variable; -1 for the others
    lanes: int
    is_low: Floats  # row after row, by lane
    gains: Floats  # by lane


def binaries(growth: Growth) -> Binaries:
    """None is listed unless a node can expect to pick about one for each vector."""
    cells, variables = growth.cells, growth.pool.size
    listed = np.flatnonzero((np.diff(growth.ranks.starts) == 2) & (cells.levels == 1))
    if growth.pool.tries * len(listed) / variables < 0.75 * padded(len(listed)) / LANES:
        listed = listed[:0]
    lane_of, lanes = np.full(variables, -1), padded(len(listed))
    lane_of[listed] = np.arange(len(listed))
    is_low = aligned_zeros((cells.rows, lanes), np.float32)
    is_low[:, : len(listed)] = growth.ranks.of_cell.reshape(variables, -1)[listed].T == 0
    return Binaries(lane_of, lanes, is_low.reshape(-1), np.empty(lanes))


@inlined
def score_binaries(work: Binaries, rows: Ints, y: Floats, size: int, total: float) -> None:
    """For a node with these rows, their responses side by side, and that sum."""
    for first in range(0, work.lanes, LANES):
        left_sum, left_size = splat(0.0), splat(0.0)
        for i in range(size):
            is_low = load(work.is_low, rows[i] * work.lanes + first)
            left_sum += is_low * y[i]
            left_size += is_low
        right_sum, right_size = total - left_sum, size - left_size
        gains = left_sum * left_sum / left_size + right_sum * right_sum / right_size
        varies = left_size * right_size > 0.0
        store(work.gains, first, select(varies, gains - total * total / size, CONSTANT))
