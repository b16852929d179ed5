"""The rounding of OpenBLAS's norm, dot product and update on one thread, on any processor.

Only the order of the operations is OpenBLAS's: which terms share a running sum, which products are
fused with their addition, and how the running sums are joined.
"""

import math

import numpy as np

from ..base import _extended as extended
from ..base._types import Floats
from ..jit._compile import inner, kernel
from ..jit.libm._double import fma

_BLOCK = 16  # what is left over after whole blocks goes through a plain loop
_ROOT_BITS = 128


def norm(x: Floats) -> float:
    """Summed and rooted in 80 bits, with or without AVX-512."""
    sign, digits, exponent = _sum_of_squares(np.array(x))
    if sign != 1.0:
        return sign
    half, odd = divmod(exponent - 63, 2)
    square = int(digits) << (2 * _ROOT_BITS + odd)
    root = math.isqrt(square)
    rounded = float(extended.LongDouble(2 * root + (root * root != square)))
    with np.errstate(over="ignore"):
        return float(np.ldexp(rounded, half - _ROOT_BITS - 1))


def reflect(columns: Floats, reflector: Floats, avx512: bool) -> None:
    as_rows = np.array(columns.T, order="C")
    _reflect_rows(as_rows, np.array(reflector), avx512)
    columns[:] = as_rows.T


@inner
def _add_square(total: extended.Extended, value: float) -> extended.Extended:
    wide = extended.from_float(value)
    return extended.add(total, extended.multiply(wide, wide))


@kernel
def _sum_of_squares(x: Floats) -> extended.Extended:
    first = second = third = fourth = extended.from_float(0.0)
    in_blocks = len(x) & -8
    for at in range(0, in_blocks, 4):
        first, second = _add_square(first, x[at]), _add_square(second, x[at + 1])
        third, fourth = _add_square(third, x[at + 2]), _add_square(fourth, x[at + 3])
    for at in range(in_blocks, len(x)):
        first = _add_square(first, x[at])
    return extended.add(extended.add(extended.add(first, third), second), fourth)


@inner
def _accumulate(lanes: Floats, width: int, x: Floats, y: Floats, start: int, stop: int) -> None:
    for at in range(start, stop):
        lanes[at % width] = fma(x[at], y[at], lanes[at % width])


@inner
def _dot_avx2(x: Floats, y: Floats, lanes: Floats) -> float:
    in_blocks = len(x) & -_BLOCK
    _accumulate(lanes, _BLOCK, x, y, 0, in_blocks)
    for distance in (2, 4, 8, 1):
        for lane in range(_BLOCK - distance):
            if not lane & distance:
                lanes[lane] += lanes[lane + distance]
    total = lanes[0]
    for at in range(in_blocks, len(x)):
        total += x[at] * y[at]
    return total


@inner
def _dot_avx512(x: Floats, y: Floats, lanes: Floats) -> float:
    in_pairs, in_blocks, unfused = len(x) & -2 * _BLOCK, len(x) & -_BLOCK, len(x) & -4
    _accumulate(lanes, 2 * _BLOCK, x, y, 0, in_pairs)
    for lane in range(_BLOCK):
        wide = lane + (lane & -4)
        lanes[lane] = lanes[wide] + lanes[wide + 4]
    _accumulate(lanes, _BLOCK, x, y, in_pairs, in_blocks)
    for lane in range(4, _BLOCK):
        lanes[lane % 4] += lanes[lane]
    total = (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
    for at in range(in_blocks, unfused):
        total += x[at] * y[at]
    for at in range(unfused, len(x)):
        total = fma(x[at], y[at], total)
    return total


@kernel
def _reflect_rows(rows: Floats, reflector: Floats, avx512: bool) -> None:
    lanes = np.empty(2 * _BLOCK)
    fused = len(reflector) if avx512 else len(reflector) & -_BLOCK
    for row in rows:
        lanes[:] = 0.0
        dot = _dot_avx512(reflector, row, lanes) if avx512 else _dot_avx2(reflector, row, lanes)
        step = -dot / reflector[0]
        for at in range(fused):
            row[at] = fma(step, reflector[at], row[at])
        for at in range(fused, len(row)):
            row[at] += step * reflector[at]
