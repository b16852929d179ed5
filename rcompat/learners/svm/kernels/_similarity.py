"""The kernel functions, and the two layouts of data that they are evaluated on."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ....base._types import Floats, Ints
from ....jit import libm
from ....jit._compile import inlined, inner
from ....jit._simd import LANES, load, splat, store
from ....jit._simd_exp import exp

#: A row-major array of doubles, or a SciPy CSR matrix with sorted columns and no duplicates.
Points: TypeAlias = Any

LINEAR, POLYNOMIAL, RADIAL, SIGMOID = range(4)


class Similarity(NamedTuple):
    """A kernel function, by e1071's code for its kind, with its parameters."""

    kind: int
    gamma: float
    coef0: float
    degree: int


class SparseRows(NamedTuple):
    """The three arrays of a CSR matrix."""

    starts: Ints
    columns: Ints
    values: Floats


NO_SPARSE_ROWS = SparseRows(np.empty(0, np.int64), np.empty(0, np.int32), np.empty(0))


def is_sparse(x: Any) -> bool:
    return hasattr(x, "tocsr")


def sparse_rows(x: Points) -> SparseRows:
    return SparseRows(x.indptr.astype(np.int64), x.indices.astype(np.int32, copy=False), x.data)


@inner
def apply_similarity(similarity: Similarity, values: Floats, count: int) -> None:
    """Turn squared distances (radial) or inner products (all others) into kernel values."""
    kind, gamma, coef0, degree = similarity
    if kind == RADIAL:
        for at in range(0, count, LANES):
            store(values, at, exp(-gamma * load(values, at)))
    elif kind == POLYNOMIAL:
        for at in range(0, count, LANES):
            store(values, at, _by_squaring(gamma * load(values, at) + coef0, degree))
    elif kind == SIGMOID:
        for at in range(count):
            values[at] = libm.tanh(gamma * values[at] + coef0)


@inlined
def _by_squaring(base: Any, exponent: int) -> Any:
    power = splat(1.0)
    while exponent > 0:
        if exponent & 1:
            power *= base
        base *= base
        exponent >>= 1
    return power
