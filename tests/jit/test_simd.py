"""Vector operations give each lane the bits that scalar code would."""

import operator
import os

import numba
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from rcompat.base import _maths
from rcompat.jit._simd import (
    LANES,
    aligned_zeros,
    any_lane,
    broadcast,
    load,
    load_square,
    maximum,
    minimum,
    padded,
    select,
    splat,
    store,
    transpose,
)
from rcompat.jit._simd_exp import exp

LEFT = np.array([0.1, -0.0, 3.0, np.nan, 1e-310, np.inf, -7.5, 2.0])
RIGHT = np.array([0.7, 0.0, 3.0, 1.0, 3.0, -np.inf, 1e300, np.nan])


def assert_same_bits(actual, expected):
    assert_array_equal(actual, expected)
    numbers = ~np.isnan(expected)
    assert_array_equal(np.signbit(actual[numbers]), np.signbit(expected[numbers]))


def test_arithmetic_is_lane_wise_and_never_fused():
    @numba.njit
    def compute(left, right, out):
        a, b = load(left, 0), load(right, 0)
        total = splat(0.3)
        total += a * b
        total /= 7
        results = (a + b, a - b, a * b, a / b, -a, abs(a), 1 - a, a * a - 0.01, total)
        for row, result in enumerate(results):
            store(out, row * LANES, result)

    out = np.empty((9, LANES))
    compute(LEFT, RIGHT, out)
    a, b = LEFT, RIGHT
    with np.errstate(all="ignore"):
        expected = [a + b, a - b, a * b, a / b, -a, abs(a), 1 - a, a * a - 0.01, (0.3 + a * b) / 7]
    assert_same_bits(out, np.array(expected))


def test_masks_treat_nan_as_scalars_do():
    @numba.njit
    def compute(left, right, out):
        a, b = load(left, 0), load(right, 0)
        masks = (a < b, a <= b, a > b, a >= b, a == b, a != b, (a > 0) & ~(b > 1) | (a < 0))
        for row, mask in enumerate(masks):
            store(out, row * LANES, select(mask, 1.0, 0.0))
        store(out, 7 * LANES, minimum(a, b))
        store(out, 8 * LANES, maximum(a, b))
        return any_lane(a == 2.0), any_lane(a == 5.0)

    out = np.empty((9, LANES))
    assert compute(LEFT, RIGHT, out) == (True, False)
    a, b = LEFT, RIGHT
    expected = [getattr(operator, name)(a, b) for name in ("lt", "le", "gt", "ge", "eq", "ne")]
    expected += [(a > 0) & ~(b > 1) | (a < 0), np.where(a < b, a, b), np.where(a > b, a, b)]
    assert_same_bits(out, np.array(expected))


def test_single_precision_offsets_and_lanes():
    @numba.njit
    def compute(doubles, singles, lane):
        store(singles, 1, load(doubles, 3) * broadcast(doubles, 2))
        return load(singles, 1)[lane], load(singles, 1)[7]

    doubles, singles = np.arange(11) / 7, np.zeros(10, np.float32)
    lanes = compute(doubles, singles, 2)
    expected = (doubles[3:] * doubles[2]).astype(np.float32)
    assert_array_equal(singles, [0, *expected, 0])
    assert lanes == (expected[2], expected[7])


def test_transpose():
    @numba.njit
    def flip(a):
        for row, column in enumerate(transpose(load_square(a, 0, LANES))):
            store(a, row * LANES, column)

    square = np.arange(64.0).reshape(8, 8)
    flip(square)
    assert_array_equal(square, np.arange(64.0).reshape(8, 8).T)


@pytest.mark.skipif(os.environ.get("NUMBA_BOUNDSCHECK") == "0", reason="checks are forced off")
def test_bounds_checking_covers_every_lane():
    @numba.njit(boundscheck=True)
    def move(array, source, target, single):
        store(array, target, load(array, source) + broadcast(array, single))

    array = np.zeros((2, 5))
    move(array, 2, 2, 9)
    for offsets in [(3, 0, 0), (0, 3, 0), (0, 0, 10), (-1, 0, 0), (0, -8, 0), (0, 0, -1)]:
        with pytest.raises(IndexError):
            move(array, *offsets)


def test_padding_and_alignment():
    assert [padded(length) for length in (0, 1, 8, 9)] == [0, 8, 8, 16]
    zeros = aligned_zeros((3, 5), np.float32)
    assert zeros.ctypes.data % 64 == 0
    assert_array_equal(zeros, np.zeros((3, 5), np.float32), strict=True)


@numba.njit
def vector_exp(arguments):
    out = np.empty_like(arguments)
    for start in range(0, arguments.size, LANES):
        store(out, start, exp(load(arguments, start)))
    return out


def test_exp_has_the_bits_of_the_scalar_one():
    generator = np.random.default_rng(1)
    edges = [0.0, -0.0, 1e-17, -1e-300, 511.999, -511.999, 15.0, -15.0]
    extremes = [512.0, -512.0, -730.0, -800.0, 709.0, -np.inf, np.inf, np.nan]
    spans = [generator.uniform(-span, span, 80_000) for span in (1e-3, 15, 512)]
    arguments = np.concatenate([edges, extremes, *spans])
    assert_array_equal(vector_exp(arguments), _maths.exp(arguments))
