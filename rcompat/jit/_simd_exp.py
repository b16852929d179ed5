"""The C library's ``exp`` for vectors, to the last bit.

R calls the C library, and a fit can turn an error in the last bit into another model. On
x86-64 processors with fused multiply-add, glibc uses the table method of Szabolcs Nagy
(Arm Optimized Routines, MIT licence). The same operations on vectors are several times
faster. They are used only if the kernel is compiled for such a processor and if they
match the running C library in a trial; otherwise each lane calls the library::

    table = exp_table()             # in Python; pass it to the kernel
    result = exp(vector, table)     # in the kernel

The table is an argument because compiled code is cached on disk, and may later be run
with another C library.
"""

import math
from decimal import Context, Decimal
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from ._compile import kernel
from ._simd import LANES, LLVM_VECTOR, VECTOR, any_lane, emit_any, emit_llvm_call, load

# exp(x) = 2^(k / 128) * exp(r), where k is the integer nearest to 128 x / ln 2.
_STEP_BITS = 7
_STEPS = 1 << _STEP_BITS
_EXPONENT_SHIFT = 52 - _STEP_BITS
_STEPS_PER_UNIT = float.fromhex("0x1.71547652b82fep7")
_STEP_HIGH = float.fromhex("0x1.62e42fefa0000p-8")
_STEP_LOW = float.fromhex("0x1.cf79abc9e3b39p-47")
# Adding this leaves the nearest integer in the low bits of the sum.
_ROUNDER = float.fromhex("0x1.8p52")
# The coefficients of r^2 to r^5.
_POLYNOMIAL = tuple(
    map(
        float.fromhex,
        [
            "0x1.ffffffffffdbdp-2",
            "0x1.555555555543cp-3",
            "0x1.55555cf172b91p-5",
            "0x1.1111167a4d017p-7",
        ],
    )
)
# From here on glibc takes another route, to guard against overflow and underflow.
_LIMIT = 512.0
_TRIAL_SIZE = 1 << 14

_INTEGER = ir.IntType(64)
_LLVM_INTEGERS = ir.VectorType(_INTEGER, LANES)


def _constant(number: float) -> Any:
    return LLVM_VECTOR([number] * LANES)


def _emit_lookup(builder: Any, table: Any, steps: Any) -> tuple[Any, Any]:
    """Read both columns of the table lane by lane: gather instructions are often slower."""
    rows = builder.and_(steps, _LLVM_INTEGERS([_STEPS - 1] * LANES))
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

    rounded = fused(x, _STEPS_PER_UNIT, _ROUNDER)
    steps = builder.fsub(rounded, _constant(_ROUNDER))
    rest = fused(steps, -_STEP_LOW, fused(steps, -_STEP_HIGH, x))

    step_bits = builder.bitcast(rounded, _LLVM_INTEGERS)
    correction, power = _emit_lookup(builder, table, step_bits)
    exponent = builder.shl(step_bits, _LLVM_INTEGERS([_EXPONENT_SHIFT] * LANES))
    scale_bits = builder.add(builder.bitcast(power, _LLVM_INTEGERS), exponent)
    scale = builder.bitcast(scale_bits, LLVM_VECTOR)

    second, third, fourth, fifth = _POLYNOMIAL
    square = builder.fmul(rest, rest)
    low_terms = fused(fused(rest, third, second), square, builder.fadd(correction, rest))
    series = fused(builder.fmul(square, square), fused(rest, fifth, fourth), low_terms)
    return fused(scale, series, scale)


def _emit_library_calls(builder: Any, x: Any, result: Any) -> None:
    double = ir.DoubleType()
    scalar_exp = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(double, [double]), "exp"
    )
    lanes = cgutils.alloca_once_value(builder, x)
    elements = builder.bitcast(lanes, double.as_pointer())
    with cgutils.for_range(builder, _INTEGER(LANES)) as loop:
        element = builder.gep(elements, [loop.index])
        builder.store(builder.call(scalar_exp, [builder.load(element)]), element)
    builder.store(builder.load(lanes), result)


@intrinsic
def exp(_typing: Any, vector: Any, table: Any) -> Any:
    """Give the C library's ``exp`` of each lane. `table` comes from `exp_table`."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        x = args[0]
        result = cgutils.alloca_once(builder, LLVM_VECTOR)
        _triple, _processor, features = context.codegen().magic_tuple()
        if "+fma" not in features.split(","):
            _emit_library_calls(builder, x, result)
            return builder.load(result)

        entries = context.make_array(table)(context, builder, args[1])
        unusable = builder.icmp_signed("!=", entries.nitems, entries.nitems.type(2 * _STEPS))
        size = emit_llvm_call(builder, "fabs", x)
        extreme = emit_any(builder, builder.fcmp_unordered(">=", size, _constant(_LIMIT)))
        with builder.if_else(builder.or_(unusable, extreme), likely=False) as (library, own):
            with library:
                _emit_library_calls(builder, x, result)
            with own:
                builder.store(_emit_table_method(builder, x, entries.data), result)
        return builder.load(result)

    fits = vector == VECTOR and table == types.float64[::1]
    return (VECTOR(vector, table), generate) if fits else None


def _powers_of_two() -> NDArray[np.float64]:
    """For each step j: the relative error of the double 2^(j / 128), then that double.

    The double's bits are lowered by the part of the exponent that j itself will add.
    """
    precise = Context(prec=60)
    ratio = precise.power(2, precise.divide(1, _STEPS))
    table = np.empty((_STEPS, 2))
    power = Decimal(1)
    for row in table:
        nearest = float(power)
        error = precise.subtract(precise.divide(power, Decimal.from_float(nearest)), 1)
        row[:] = float(error), nearest
        power = precise.multiply(power, ratio)
    table.view(np.int64)[:, 1] -= np.arange(_STEPS) << _EXPONENT_SHIFT
    return table.ravel()


@kernel
def _matches_library(arguments: NDArray[np.float64], table: NDArray[np.float64]) -> bool:
    for start in range(0, arguments.size, LANES):
        x = load(arguments, start)
        if any_lane(exp(x, table) != exp(x, table[:0])):
            return False
    return True


@cache
def exp_table() -> NDArray[np.float64]:
    """Give the table for `exp`; it is empty if the C library's results are not the table's."""
    table = _powers_of_two()
    evenly = np.linspace(-20 * math.pi, 20.0, _TRIAL_SIZE)
    # Halfway between two steps, libraries that round k in another way part company.
    halfway = (np.arange(-_TRIAL_SIZE, _TRIAL_SIZE) + 0.5) / _STEPS_PER_UNIT
    return table if _matches_library(np.concatenate([evenly, halfway]), table) else table[:0]
