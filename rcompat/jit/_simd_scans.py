"""Operations along a vector's lanes, for kernels that meet several candidates at a time."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from ._simd import LANES, LLVM_VECTOR, MASK, VECTOR, emit_address, emit_shuffle
from ._simd_single import _SINGLES
from ._simd_sort import emit_integers

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


@intrinsic
def load_bits(_typing: Any, integers: Any, offset: Any, wanted: Any) -> Any:
    """Read eight 32-bit integers as numbers, keeping only the ``wanted`` bits of each."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        kind = ir.VectorType(_INT32, LANES)
        address = emit_address(context, builder, integers, args[0], args[1], LANES)
        lanes = builder.load(builder.bitcast(address, kind.as_pointer()), align=4)
        kept = builder.and_(lanes, emit_integers(builder, args[2], LANES))
        return builder.sitofp(kept, LLVM_VECTOR)

    fits = getattr(integers, "dtype", None) == types.int32
    return (VECTOR(integers, types.intp, types.intp), generate) if fits else None


def _running(combine: Callable[..., Any], neutral: float) -> Any:
    @intrinsic
    def run(_typing: Any, vector: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            result, lanes, reach = args[0], args[0].type.count, 1
            while reach < lanes:
                earlier = list(range(lanes - reach, 2 * lanes - reach))
                moved = emit_shuffle(builder, result.type([neutral] * lanes), result, earlier)
                result, reach = combine(builder, result, moved), 2 * reach
            return result

        return (vector(vector), generate) if vector in (VECTOR, _SINGLES) else None

    return run


def _emit_larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


#: Each lane's sum with those before it. It is not formed from left to right: for whole numbers.
running_total = _running(ir.IRBuilder.fadd, 0.0)
#: The largest of each lane and those before it. None may be NaN.
running_maximum = _running(_emit_larger, float("-inf"))


@intrinsic
def last_lane(_typing: Any, vector: Any) -> Any:
    """Put the last lane in every lane."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        lanes = args[0].type.count
        return emit_shuffle(builder, args[0], args[0], [lanes - 1] * lanes)

    return (vector(vector), generate) if vector in (VECTOR, _SINGLES) else None


def _emit_lane_bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), _INT64)


@intrinsic
def lane_bits(_typing: Any, mask: Any) -> Any:
    """A mask as a number, with the first lane in the lowest bit."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return _emit_lane_bits(builder, args[0])

    return (types.int64(mask), generate) if mask == MASK else None


@intrinsic
def count_lanes(_typing: Any, mask: Any) -> Any:
    """The number of lanes in which a mask holds."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.ctpop(_emit_lane_bits(builder, args[0]))

    return (types.int64(mask), generate) if mask == MASK else None
