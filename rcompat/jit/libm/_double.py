"""A double's bits, and the fused multiply-add."""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

FRACTION_BITS = 52
FRACTION_MASK = (1 << FRACTION_BITS) - 1
BITS_OF_ONE = 1023 << FRACTION_BITS
SMALLEST_NORMAL = 2.0**-1022


@intrinsic
def fma(_typing: Any, a: Any, b: Any, c: Any) -> Any:
    """``a * b + c``, rounded once."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.fma(*args)

    return types.float64(types.float64, types.float64, types.float64), generate


@intrinsic
def bits_of(_typing: Any, number: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], ir.IntType(64))

    return types.int64(types.float64), generate


@intrinsic
def from_bits(_typing: Any, bits: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], ir.DoubleType())

    return types.float64(types.int64), generate
