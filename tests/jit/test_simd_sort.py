"""The sorting network, against NumPy's sort."""

import numpy as np

from rcompat.jit._compile import kernel
from rcompat.jit._simd_sort import SPARE_KEYS, sort_small


@kernel
def sort(keys, count):
    sort_small(keys, count)


def test_every_length_around_the_blocks():
    random = np.random.RandomState(1)
    for count in (*range(330), 511, 513, 1000, 2047, 2048, 5000):
        for top in (3, 2**31):
            keys = random.randint(top, size=count + SPARE_KEYS + 1, dtype=np.int32)
            expected, beyond = np.sort(keys[:count]), keys[-1]
            sort(keys, count)
            assert (keys[:count] == expected).all() and keys[-1] == beyond
