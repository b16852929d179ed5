"""`libm.exp` for vectors: the same operations, and so the same bits, several times faster.

The algorithm and its constants are Szabolcs Nagy's (see NOTICE).
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from . import libm
from ._compile import inner
from ._simd import LANES, LLVM_VECTOR, VECTOR, emit_any, emit_llvm_call
from .libm._exp import (
    EXPONENT_SHIFT,
    EXTREME,
    POWERS_OF_TWO,
    ROUNDER,
    SERIES,
    STEP_HIGH,
    STEP_LOW,
    STEPS,
    STEPS_PER_UNIT,
)

_SCALAR = types.float64(types.float64)
_TABLE = types.Array(types.float64, 2, "C", readonly=True)
_INTEGER = ir.IntType(64)
_LLVM_INTEGERS = ir.VectorType(_INTEGER, LANES)


def _constant(number: float) -> Any:
    return LLVM_VECTOR([number] * LANES)


def _emit_lookup(builder: Any, table: Any, steps: Any) -> tuple[Any, Any]:
    """Read both columns of the table lane by lane: gather instructions are often slower."""
    rows = builder.and_(steps, _LLVM_INTEGERS([STEPS - 1] * LANES))
    pair = ir.VectorType(ir.DoubleType(), 2)
    pairs = builder.bitcast(table, pair.as_pointer())
    columns = [LLVM_VECTOR(ir.Undefined), LLVM_VECTOR(ir.Undefined)]
    for lane in map(_INTEGER, range(LANES)):
        row = builder.load(builder.gep(pairs, [builder.extract_element(rows, lane)]), align=8)
        for column in (0, 1):
            entry = builder.extract_element(row, _INTEGER(column))
            columns[column] = builder.insert_element(columns[column], entry, lane)
    return columns[0], columns[1]


def _emit_table_method(builder: Any, x: Any, table: Any) -> Any:
    def fused(*terms: Any) -> Any:
        vectors = (_constant(term) if isinstance(term, float) else term for term in terms)
        return emit_llvm_call(builder, "fma", *vectors)

    rounded = fused(x, STEPS_PER_UNIT, ROUNDER)
    steps = builder.fsub(rounded, _constant(ROUNDER))
    rest = fused(steps, -STEP_LOW, fused(steps, -STEP_HIGH, x))

    step_bits = builder.bitcast(rounded, _LLVM_INTEGERS)
    correction, power = _emit_lookup(builder, table, step_bits)
    exponent = builder.shl(step_bits, _LLVM_INTEGERS([EXPONENT_SHIFT] * LANES))
    scale_bits = builder.add(builder.bitcast(power, _LLVM_INTEGERS), exponent)
    scale = builder.bitcast(scale_bits, LLVM_VECTOR)

    second, third, fourth, fifth = SERIES
    square = builder.fmul(rest, rest)
    low_terms = fused(fused(rest, third, second), square, builder.fadd(correction, rest))
    series = fused(builder.fmul(square, square), fused(rest, fifth, fourth), low_terms)
    return fused(scale, series, scale)


@inner
def _exp_of_one(x: float) -> float:
    return libm.exp(x)


def _emit_lane_by_lane(context: Any, builder: Any, x: Any, result: Any) -> None:
    scalar_exp = context.get_function(types.Dispatcher(_exp_of_one), _SCALAR)
    lanes = cgutils.alloca_once_value(builder, x)
    elements = builder.bitcast(lanes, ir.DoubleType().as_pointer())
    with cgutils.for_range(builder, _INTEGER(LANES)) as loop:
        element = builder.gep(elements, [loop.index])
        builder.store(scalar_exp(builder, [builder.load(element)]), element)
    builder.store(builder.load(lanes), result)


@intrinsic
def exp(typing_context: Any, vector: Any) -> Any:
    """The exponential of each lane."""
    typing_context.resolve_function_type(types.Dispatcher(_exp_of_one), _SCALAR.args, {})

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        x = args[0]
        result = cgutils.alloca_once(builder, LLVM_VECTOR)
        table = context.make_constant_array(builder, _TABLE, POWERS_OF_TWO)
        entries = context.make_array(_TABLE)(context, builder, table)
        size = emit_llvm_call(builder, "fabs", x)
        extreme = emit_any(builder, builder.fcmp_unordered(">=", size, _constant(EXTREME)))
        with builder.if_else(extreme, likely=False) as (singly, together):
            with singly:
                _emit_lane_by_lane(context, builder, x, result)
            with together:
                builder.store(_emit_table_method(builder, x, entries.data), result)
        return builder.load(result)

    return (VECTOR(vector), generate) if vector == VECTOR else None
