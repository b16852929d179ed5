"""Points stored in blocks, one to a vector lane, so that each distance keeps R's order of sums.

``blocks[b, column, lane]`` is a coordinate of point ``b * LANES + lane``. Unused lanes hold
infinity and so are never nearest.
"""

import math

import numpy as np

from ....base._types import Floats
from ....jit._compile import inlined, inner
from ....jit._simd import LANES, Vector, aligned_zeros, broadcast, load, padded, splat, store


def to_blocks(points: Floats) -> Floats:
    count, width = points.shape
    rows = np.full((padded(count), width), math.inf)
    rows[:count] = points
    blocks = aligned_zeros((len(rows) // LANES, width, LANES))
    blocks[:] = rows.reshape(-1, LANES, width).transpose(0, 2, 1)
    return blocks


def from_blocks(blocks: Floats, count: int) -> Floats:
    return blocks.transpose(0, 2, 1).reshape(-1, blocks.shape[1])[:count].copy()


@inner
def fill_distances(blocks: Floats, rows: Floats, row: int, distances: Floats) -> None:
    """Squared distances from one row to all points."""
    count, width = blocks.shape[0], blocks.shape[1]
    # Two blocks at a time, because each addition has to wait for the one before it.
    for pair in range(count // 2):
        start = 2 * pair * width
        first = second = splat(0.0)
        for column in range(width):
            value = broadcast(rows, row * width + column)
            gap = value - load(blocks, (start + column) * LANES)
            first += gap * gap
            gap = value - load(blocks, (start + width + column) * LANES)
            second += gap * gap
        store(distances, 2 * pair * LANES, first)
        store(distances, (2 * pair + 1) * LANES, second)
    if count % 2:
        last = splat(0.0)
        for column in range(width):
            value = broadcast(rows, row * width + column)
            gap = value - load(blocks, ((count - 1) * width + column) * LANES)
            last += gap * gap
        store(distances, (count - 1) * LANES, last)


@inlined
def smallest_lane(vector: Vector) -> float:
    smallest = vector[0]
    for lane in range(1, LANES):
        smallest = smallest if smallest < vector[lane] else vector[lane]
    return smallest
