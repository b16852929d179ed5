"""BFGS's estimate B of the inverse Hessian.

B is symmetric, and only its lower triangle is kept, in square tiles of `LANES` rows, tile row
by tile row. A walk in that order uses each tile twice, as it is and transposed, and so adds the
terms of every element of a product B x in ascending order, as R does.
"""

from typing import NamedTuple

from ....base._arguments import check_size
from ....base._types import Floats
from ....jit._compile import inlined, inner
from ....jit._simd import (
    LANES,
    Vector,
    aligned_zeros,
    broadcast,
    load,
    load_square,
    splat,
    store,
    transpose,
)

_TILE = LANES * LANES


class Correction(NamedTuple):
    """The rank-two update ``B[i, j] += (scale s[i] s[j] - v[i] s[j] - s[i] v[j]) / divisor``."""

    s: Floats
    scaled_s: Floats
    v: Floats
    divisor: float


def allocate_tiles(padded_size: int) -> Floats:
    side = padded_size // LANES
    count = side * (side + 1) // 2
    check_size("the optimiser's matrix", count, _TILE)
    return aligned_zeros(count * _TILE)


@inner
def reset_to_identity(tiles: Floats, size: int) -> None:
    for place in range(len(tiles)):
        tiles[place] = 0.0
    for index in range(size):
        row = index // LANES
        tiles[(row * (row + 1) // 2 + row) * _TILE + index % LANES * (LANES + 1)] = 1.0


@inner
def multiply(tiles: Floats, x: Floats, product: Floats) -> None:
    """Set ``product`` to B x."""
    _walk(tiles, x, product, Correction(x, x, x, 1.0), False)


@inner
def correct_and_multiply(tiles: Floats, correction: Correction, x: Floats, product: Floats) -> None:
    """Update B and set ``product`` to the new B x, in one walk, since B may outgrow the cache."""
    _walk(tiles, x, product, correction, True)


@inlined
def _walk(tiles: Floats, x: Floats, product: Floats, correction: Correction, correct: bool) -> None:
    tile = 0
    for top in range(0, len(x), LANES):
        across = splat(0.0)
        for left in range(0, top, LANES):
            down = load(product, left)
            for row in range(LANES):
                if correct:
                    _correct(tiles, tile + row * LANES, correction, top + row, left)
                down += load(tiles, tile + row * LANES) * broadcast(x, top + row)
            store(product, left, down)
            across = _add_transposed(across, tiles, tile, x, left)
            tile += _TILE
        if correct:
            for row in range(LANES):
                _correct(tiles, tile + row * LANES, correction, top + row, top)
            _mirror(tiles, tile)
        store(product, top, _add_transposed(across, tiles, tile, x, top))
        tile += _TILE


@inlined
def _correct(tiles: Floats, at: int, correction: Correction, row: int, left: int) -> None:
    s, scaled_s, v, divisor = correction
    change = (
        broadcast(scaled_s, row) * load(s, left)
        - broadcast(v, row) * load(s, left)
        - broadcast(s, row) * load(v, left)
    )
    store(tiles, at, load(tiles, at) + change / divisor)


@inlined
def _add_transposed(total: Vector, tiles: Floats, tile: int, x: Floats, left: int) -> Vector:
    columns = transpose(load_square(tiles, tile, LANES))
    for column in range(LANES):
        total += columns[column] * broadcast(x, left + column)
    return total


@inlined
def _mirror(tiles: Floats, tile: int) -> None:
    # The update rounds differently with i and j swapped; R keeps the values below the diagonal.
    for row in range(LANES):
        for column in range(row):
            tiles[tile + column * LANES + row] = tiles[tile + row * LANES + column]
