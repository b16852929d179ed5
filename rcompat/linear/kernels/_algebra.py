"""Kernels for weighted least squares. A model matrix is held as ``columns``: p x n, C order.

Sums run in eight lanes, so their bits are the same on every processor, though not R's: those
depend on R's BLAS.
"""

import math

import numpy as np

from ...base._types import Bools, Floats, Ints
from ...jit._compile import inlined, inner, kernel
from ...jit._interrupt import check_interrupt
from ...jit._simd import LANES, Vector, broadcast, load, splat, store

EPSILON = 2.0**-52
#: Rows that are handled together, so that they stay in the cache. Not a power of two, which would
#: put the same row of every column in the same cache set.
_TILE = 264
#: The normal equations are used up to this condition number. A column that R would call aliased
#: takes it above 1e14.
_WORST_CONDITION = 1e12
#: A solution is refined until its error is within this factor of a QR decomposition's.
_ERROR_ALLOWED = 30.0
#: Sums of squares outside this range have lost digits to underflow, or may overflow.
_SMALLEST_SQUARE, _LARGEST_SQUARE = 1e-250, 1e250


@inlined
def _lane_sum(lanes: Vector) -> float:
    return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + (
        (lanes[1] + lanes[5]) + (lanes[3] + lanes[7])
    )


@inner
def _dot(left: Floats, left_start: int, right: Floats, right_start: int, length: int) -> float:
    even = odd = splat(0.0)
    whole = length - length % (2 * LANES)
    for i in range(0, whole, 2 * LANES):
        even += load(left, left_start + i) * load(right, right_start + i)
        odd += load(left, left_start + i + LANES) * load(right, right_start + i + LANES)
    total = _lane_sum(even + odd)
    for i in range(whole, length):
        total += left[left_start + i] * right[right_start + i]
    return total


@inner
def _add_multiple(
    target: Floats, target_start: int, factor: float, source: Floats, source_start: int, length: int
) -> None:
    whole = length - length % LANES
    for i in range(0, whole, LANES):
        at = target_start + i
        store(target, at, load(target, at) + factor * load(source, source_start + i))
    for i in range(whole, length):
        target[target_start + i] += factor * source[source_start + i]


@kernel
def combine_columns(columns: Floats, coefficients: Floats, offset: Floats, out: Floats) -> None:
    """``out = X b + offset``. A column whose coefficient is NaN is left out, NAs and all."""
    p, n = columns.shape
    cells = columns.reshape(p * n)
    for first in range(0, n, 4 * _TILE):
        length = min(4 * _TILE, n - first)
        for row in range(first, first + length):
            out[row] = 0.0
        for j in range(p):
            if not math.isnan(coefficients[j]):
                _add_multiple(out, first, coefficients[j], cells, j * n + first, length)
        _add_multiple(out, first, 1.0, offset, first, length)


@inner
def _fill_tile(
    tile: Floats, slot: int, source: Floats, start: int, roots: Floats, length: int
) -> None:
    """Put a stretch of one column, weighted and padded with zeros, in the tile."""
    whole = length - length % LANES
    for i in range(0, whole, LANES):
        store(tile, slot * _TILE + i, load(source, start + i) * load(roots, i))
    if whole < length:
        store(tile, slot * _TILE + whole, splat(0.0))
    for i in range(whole, length):
        tile[slot * _TILE + i] = source[start + i] * roots[i]


@inner
def _add_cross_products(tile: Floats, count: int, length: int, gram: Floats, width: int) -> None:
    """Add to the upper triangle of ``gram``, four rows at a time: more would spill registers."""
    for i in range(0, count, 4):
        for j in range(i, count):
            first = second = third = fourth = splat(0.0)
            for row in range(0, length, LANES):
                shared, at = load(tile, j * _TILE + row), i * _TILE + row
                first += load(tile, at) * shared
                second += load(tile, at + _TILE) * shared
                third += load(tile, at + 2 * _TILE) * shared
                fourth += load(tile, at + 3 * _TILE) * shared
            gram[i * width + j] += _lane_sum(first)
            gram[(i + 1) * width + j] += _lane_sum(second)
            gram[(i + 2) * width + j] += _lane_sum(third)
            gram[(i + 3) * width + j] += _lane_sum(fourth)


@inner
def _cholesky(gram: Floats, width: int, p: int, norms: Floats) -> bool:
    """Replace the upper triangle by its Cholesky factor, if it safely has one."""
    for j in range(p):
        check_interrupt()
        diagonal = j * width + j
        if not _SMALLEST_SQUARE < gram[diagonal] < _LARGEST_SQUARE:
            return False
        norms[j] = math.sqrt(gram[diagonal])
        scale = 0.0
        for first in range(j, p, LANES):
            rest = load(gram, j * width + first)
            for k in range(j):
                rest -= broadcast(gram, k * width + j) * load(gram, k * width + first)
            if first == j:
                if not rest[0] * _WORST_CONDITION > gram[diagonal]:
                    return False
                scale = 1.0 / math.sqrt(rest[0])
            store(gram, j * width + first, rest * scale)
    return True


@inner
def _solve_factored(factor: Floats, width: int, vector: Floats) -> None:
    """Multiply ``vector`` by the inverse of R'R."""
    p = len(vector)
    for j in range(p):
        vector[j] /= factor[j * width + j]
        _add_multiple(vector, j + 1, -vector[j], factor, j * width + j + 1, p - j - 1)
    for j in range(p - 1, -1, -1):
        known = _dot(factor, j * width + j + 1, vector, j + 1, p - j - 1)
        vector[j] = (vector[j] - known) / factor[j * width + j]


@inner
def _condition(factor: Floats, width: int, norms: Floats, probe: Floats) -> float:
    """Estimate the condition of the Gram matrix of unit columns, by two inverse iterations."""
    p = len(probe)
    for j in range(p):
        probe[j] = (j + 1) * 0.6180339887498949 % 1.0 - 0.45  # no pattern that columns could have
    growth = 1.0
    for _ in range(2):
        size = math.sqrt(_dot(probe, 0, probe, 0, p))
        for j in range(p):
            probe[j] *= norms[j] / size
        _solve_factored(factor, width, probe)
        for j in range(p):
            probe[j] *= norms[j]
        growth = math.sqrt(_dot(probe, 0, probe, 0, p))
    return growth


@kernel
def solve_normal_equations(
    columns: Floats, weights: Floats, target: Floats, solution: Floats
) -> bool:
    """Weighted least squares by Cholesky's method; False if only a QR decomposition can do it.

    Forming X'WX costs half of a QR decomposition and runs at the processor's peak, but squares the
    condition number. Corrections from the residuals win the lost digits back (Bjorck 1987).
    """
    p, n = columns.shape
    cells = columns.reshape(p * n)
    width = p + 1 + LANES  # the target is one more column; blocks and vectors overhang
    gram = np.zeros((p + 4) * width)
    room = np.empty((p + 4) * _TILE + LANES)
    tile = room[-np.int64(room.ctypes.data) // 8 % LANES :]  # so that no vector straddles two lines
    tile[(p + 1) * _TILE :] = 0.0
    rows = np.zeros(_TILE)
    for first in range(0, n, _TILE):
        check_interrupt()
        length = min(_TILE, n - first)
        for i in range(length):
            rows[i] = math.sqrt(weights[first + i])
        for j in range(p):
            _fill_tile(tile, j, cells, j * n + first, rows, length)
        _fill_tile(tile, p, target, first, rows, length)
        _add_cross_products(tile, p + 1, length, gram, width)

    for j in range(p):
        solution[j] = gram[j * width + p]
    norms, correction = np.zeros(p), np.zeros(p)
    if not _cholesky(gram, width, p, norms):
        return False
    condition = _condition(gram, width, norms, correction)
    if not condition < _WORST_CONDITION:
        return False
    _solve_factored(gram, width, solution)

    error = condition * EPSILON
    while error > _ERROR_ALLOWED * math.sqrt(condition) * EPSILON:
        for j in range(p):
            correction[j] = 0.0
        for first in range(0, n, _TILE):
            length = min(_TILE, n - first)
            for i in range(length):
                rows[i] = target[first + i]
            for j in range(p):
                _add_multiple(rows, 0, -solution[j], cells, j * n + first, length)
            for i in range(length):
                rows[i] *= weights[first + i]
            for j in range(p):
                correction[j] += _dot(rows, 0, cells, j * n + first, length)
        _solve_factored(gram, width, correction)
        _add_multiple(solution, 0, 1.0, correction, 0, p)
        error *= condition * EPSILON
    return math.isfinite(_dot(solution, 0, solution, 0, p))


@inner
def _norm(cells: Floats, start: int, length: int) -> float:
    square = _dot(cells, start, cells, start, length)
    if _SMALLEST_SQUARE < square < _LARGEST_SQUARE:
        return math.sqrt(square)
    norm = 0.0
    for i in range(start, start + length):
        norm = math.hypot(norm, cells[i])
    return norm


@inner
def _multiply(cells: Floats, start: int, length: int, factor: float) -> None:
    whole = length - length % LANES
    for i in range(start, start + whole, LANES):
        store(cells, i, load(cells, i) * factor)
    for i in range(start + whole, start + length):
        cells[i] *= factor


@inner
def _reflect(cells: Floats, reflector: int, first: int, length: int) -> None:
    share = _dot(cells, reflector, cells, first, length) / cells[reflector]
    _add_multiple(cells, first, -share, cells, reflector, length)


@kernel
def householder(
    columns: Floats, tolerance: float, pivot: Ints, candidates: int, leading: Floats
) -> int:
    """Decompose in place all columns but the last, which becomes Q'y. Returns the rank.

    Columns are taken in the order of ``pivot``, whose first ``candidates`` may count for the rank.
    One that has less than ``tolerance`` of its norm left when its turn comes moves to the end: of a
    dependent set, the last is aliased. The layout is LINPACK's, with each reflector's first entry
    in ``leading``.
    """
    p, n = len(pivot), columns.shape[1]
    cells = columns.reshape((p + 1) * n)
    return _triangulate(cells, n, tolerance, pivot, candidates, leading, np.zeros(p))


@inner
def _triangulate(
    cells: Floats,
    n: int,
    tolerance: float,
    pivot: Ints,
    candidates: int,
    leading: Floats,
    full_norms: Floats,
) -> int:
    p = len(pivot)
    for j in range(p):
        full_norms[j] = _norm(cells, j * n, n)
    step = 0
    while step < min(p, n):
        check_interrupt()
        column, length = pivot[step], n - step
        diagonal = column * n + step
        norm = _norm(cells, diagonal, length)
        if step < candidates and norm < tolerance * (full_norms[column] or 1.0):
            for position in range(step, p - 1):
                pivot[position] = pivot[position + 1]
            pivot[p - 1] = column
            candidates -= 1
            continue
        leading[step] = norm
        if length > 1 and norm != 0.0:
            norm = -norm if cells[diagonal] < 0.0 else norm
            scale = 1.0 / norm
            _multiply(cells, diagonal, length, scale)
            cells[diagonal] += 1.0
            for position in range(step + 1, p):
                _reflect(cells, diagonal, pivot[position] * n + step, length)
            if step < candidates:
                _reflect(cells, diagonal, p * n + step, length)
            leading[step], cells[diagonal] = cells[diagonal], -norm
        step += 1
    return min(candidates, n)


@kernel
def back_substitute(columns: Floats, pivot: Ints, rank: int, solution: Floats) -> None:
    """The coefficients from what `householder` left; aliased ones are not touched."""
    p, n = len(pivot), columns.shape[1]
    cells = columns.reshape((p + 1) * n)
    effects = np.zeros(rank)
    _add_multiple(effects, 0, 1.0, cells, p * n, rank)
    for step in range(rank - 1, -1, -1):
        column = pivot[step]
        solution[column] = effects[step] / cells[column * n + step]
        _add_multiple(effects, 0, -solution[column], cells, column * n, step)


@kernel
def condense_rows(columns: Floats, weights: Floats, target: Floats, triangle: Floats) -> None:
    """Fill in the triangular factor of the weighted columns and, after them, the target.

    Each tile of rows is decomposed beneath the factor so far, so the data is neither copied nor
    read twice (Demmel et al. 2012).
    """
    p, n = columns.shape
    width = p + 1
    tile = max(_TILE, 2 * width)
    height = width + tile
    cells = np.zeros((width + 1) * height)
    pivot, leading, norms = np.zeros(width, np.int64), np.zeros(width), np.zeros(width)
    roots = np.zeros(tile)
    for j in range(width):
        pivot[j] = j
    for first in range(0, n, tile):
        length = min(tile, n - first)
        for i in range(tile):
            roots[i] = math.sqrt(weights[first + i]) if i < length else 0.0
        for j in range(width):
            source = columns[j] if j < p else target
            for i in range(tile):  # a row without weight may hold anything
                cells[j * height + width + i] = source[first + i] * roots[i] if roots[i] else 0.0
        _triangulate(cells, height, 0.0, pivot, width, leading, norms)
    for j in range(width):
        for i in range(width):
            triangle[j, i] = cells[j * height + i] if i <= j else 0.0


@kernel
def fit_subsets(
    columns: Floats, chosen: Bools, tolerance: float, ranks: Floats, squares: Floats
) -> None:
    """Regress the last column on each row's choice of the others: its rank and residual squares."""
    p, n = columns.shape[0] - 1, columns.shape[1]
    source, cells = columns.reshape((p + 1) * n), np.zeros((p + 1) * n)
    pivot, leading, norms = np.zeros(p + 1, np.int64), np.zeros(p), np.zeros(p)
    for model in range(len(chosen)):
        count = 0
        for j in range(p + 1):
            if j == p or chosen[model, j]:
                for i in range(n):
                    cells[count * n + i] = source[j * n + i]
                pivot[count] = count
                count += 1
        count -= 1
        rank = _triangulate(cells, n, tolerance, pivot[:count], count, leading, norms)
        ranks[model] = rank
        squares[model] = _dot(cells, count * n + rank, cells, count * n + rank, n - rank)
