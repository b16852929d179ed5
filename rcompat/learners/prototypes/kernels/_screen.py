"""Cheap lower bounds on squared distances, so that few exact ones are needed.

|a - b|² is |a|² + |b|² - 2a·b, and in single precision the products take a quarter of the time of
an exact distance. Both squared norms are shrunk by more than all rounding can add. A row's *score*,
|b|² - 2a·b, plus the query's |a|² is therefore never above the exact distance. Points are centred
and brought into [-1, 1] first, which keeps the bound tight and rules out overflow.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ....base._types import Floats
from ....jit._compile import inlined, inner
from ....jit._simd import LANES, load, minimum, select, splat
from ....jit._simd_single import SINGLE_LANES, add_products, single_zeros, store_singles
from ._blocks import smallest_lane

Singles = NDArray[np.float32]

#: Queries that share one pass over the training rows.
BATCH = 4
#: More than underflow in single precision can add to a score.
UNDERFLOW = 1e-30

_SMALLEST_EXTENT = 1e-30  # distances that underflow to a tie must not be told apart by scaling


@inlined
def rounding_allowance(width: int) -> float:
    """Twice the largest rounding error of a score, relative to the sum of the squared norms."""
    return (width + 8) * 2.0**-22


@inner
def fill_centre(train: Floats, centre: Floats) -> None:
    for column in range(len(centre)):
        centre[column] = 0.0
    share = 1 / len(train)
    for row in range(len(train)):
        for column in range(len(centre)):
            centre[column] += share * train[row, column]


@inner
def unit_scale(train: Floats, queries: Floats, centre: Floats, extents: Floats) -> float:
    """The factor that brings all centred coordinates into [-1, 1]. ``extents`` is work space."""
    for column in range(len(centre)):
        extents[column] = _SMALLEST_EXTENT
    for points in (train, queries):
        for row in range(len(points)):
            for column in range(len(centre)):
                reach, known = abs(points[row, column] - centre[column]), extents[column]
                extents[column] = reach if reach > known else known
    largest = 0.0
    for extent in extents:
        largest = extent if extent > largest else largest
    return 1 / largest


@inner
def fill_table(train: Floats, centre: Floats, scale: float, table: Singles) -> None:
    """``table[block, column, lane]``: the training rows, with the squared norm as a last column."""
    width = len(centre)
    shrink = 1 - rounding_allowance(width)
    for row in range(len(table) * SINGLE_LANES):
        block, lane = row // SINGLE_LANES, row % SINGLE_LANES
        norm = 0.0 if row < len(train) else math.inf
        for column in range(width):
            value = (train[row, column] - centre[column]) * scale if row < len(train) else 0.0
            table[block, column, lane] = value
            norm += value * value
        table[block, width, lane] = norm * shrink


@inner
def fill_batch(
    queries: Floats, first: int, centre: Floats, scale: float, factors: Singles, norms: Floats
) -> None:
    """What multiplies the table's columns for each query of a batch, and their squared norms."""
    width = len(centre)
    for member in range(BATCH):
        query = first + member if first + member < len(queries) else first
        norm = 0.0
        for column in range(width):
            value = (queries[query, column] - centre[column]) * scale
            factors[column, member] = -2 * value
            norm += value * value
        factors[width, member] = 1.0
        norms[member] = norm * (1 - rounding_allowance(width)) - UNDERFLOW


@inner
def fill_scores(table: Singles, factors: Singles, scores: Singles) -> None:
    """``scores[member, row]`` for a batch of queries and all training rows."""
    columns, stride = table.shape[1], scores.shape[1]
    for block in range(len(table)):
        first = second = third = fourth = single_zeros()
        for column in range(columns):
            offset, factor = (block * columns + column) * SINGLE_LANES, column * BATCH
            first = add_products(first, table, offset, factors, factor)
            second = add_products(second, table, offset, factors, factor + 1)
            third = add_products(third, table, offset, factors, factor + 2)
            fourth = add_products(fourth, table, offset, factors, factor + 3)
        start = block * SINGLE_LANES
        store_singles(scores, start, first)
        store_singles(scores, start + stride, second)
        store_singles(scores, start + 2 * stride, third)
        store_singles(scores, start + 3 * stride, fourth)


@inner
def score_reached_by(scores: Singles, k: int) -> float:
    """A low score that at least k rows reach: the k-th of the lanes' minima, if there is one."""
    minima = splat(math.inf)
    for block in range(len(scores) // LANES):
        minima = minimum(load(scores, block * LANES), minima)
    ranks = splat(0.0)
    for lane in range(LANES):
        ranks += select(minima >= minima[lane], 1.0, 0.0)
    return smallest_lane(select(ranks >= k, minima, math.inf))
