import numpy as np

from rcompat.jit._compile import kernel
from rcompat.jit._simd_single import SINGLE_LANES, add_products, single_zeros, store_singles


@kernel
def weighted_rows(table, factors, out):
    totals = single_zeros()
    for row in range(len(factors)):
        totals = add_products(totals, table, row * SINGLE_LANES, factors, row)
    store_singles(out, 1, totals)


def test_each_lane_sums_its_own_products():
    table = np.arange(3 * SINGLE_LANES, dtype=np.float32).reshape(3, -1)
    factors, out = np.float32([2, -1, 5]), np.zeros(SINGLE_LANES + 2, np.float32)
    weighted_rows(table, factors, out)
    assert out.tolist() == [0, *(factors @ table), 0]
