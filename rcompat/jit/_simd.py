"""Vectors of eight doubles, for use inside compiled kernels.

A kernel that must keep R's order of summation cannot let the compiler split one sum
over several lanes. It can give each lane a sum of its own: one row, or one weight, to a
lane. This module gives Numba a type for that::

    total = splat(0.0)
    for column in range(columns):
        total += load(block, column * LANES) * broadcast(weights, column)
    store(out, 0, total)

* ``+ - * /``, negation and ``abs`` work lane by lane, and ``vector[i]`` reads a lane. A
  number on either side of an operator stands for a vector full of it.
* Comparisons give a mask, which ``&``, ``|`` and ``~`` combine and which `select` and
  `any_lane` use. As with scalars, a NaN makes every comparison false except ``!=``.
* An offset counts elements from the start of a C-contiguous array of any shape, or from a
  bare pointer. All
  eight elements must exist, so pad arrays to `padded` lengths. ``NUMBA_BOUNDSCHECK=1``
  checks this.

Every lane gets the bits that scalar code would: nothing is fused or reordered. LLVM maps
a vector to what the processor has (one AVX-512 register, two of AVX2, four of SSE2 or
NEON), so AVX2's sixteen registers hold about six running totals. The exponential is in
`_simd_exp`.
"""

import ctypes
import operator
from collections.abc import Callable
from math import prod
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

LANES = 8
_CACHE_LINE_BYTES = 64

# For annotations in kernels: vectors exist only in compiled code.
Vector: TypeAlias = Any

LLVM_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_LLVM_MASK = ir.VectorType(ir.IntType(1), LANES)


class _Lanes(types.Type):
    """The Numba type of a vector or of a mask."""


VECTOR = _Lanes("float64x8")
MASK = _Lanes("boolx8")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: _Lanes) -> None:
        super().__init__(manager, numba_type, LLVM_VECTOR if numba_type == VECTOR else _LLVM_MASK)


def padded(length: int, multiple: int = LANES) -> int:
    """Round a length up to whole vectors, or to another multiple. Not for kernels."""
    return -(-length // multiple) * multiple


def aligned_zeros(shape: int | tuple[int, ...], dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Zeros that start on a cache line, so that no vector straddles two. Not for kernels."""
    size = (prod(shape) if isinstance(shape, tuple) else shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE_BYTES, np.uint8)
    address = ctypes.addressof(ctypes.c_char.from_buffer(raw))  # `raw.ctypes` takes twice as long
    return np.ndarray(shape, dtype, raw, -address % _CACHE_LINE_BYTES)


def has_feature(context: Any, feature: str) -> bool:
    """Whether the processor that code is emitted for has what LLVM calls so."""
    return f"+{feature}" in context.codegen().magic_tuple()[2].split(",")


def emit_shuffle(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    """Pick lanes from two vectors; the second's are numbered after the first's."""
    order = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    return builder.shuffle_vector(first, second, order)


def _is_operand(numba_type: Any) -> bool:
    return numba_type == VECTOR or isinstance(numba_type, types.Float | types.Integer)


def _as_vector(context: Any, builder: Any, value: Any, numba_type: Any) -> Any:
    if numba_type == VECTOR:
        return value
    number = context.cast(builder, value, numba_type, types.float64)
    first = builder.insert_element(LLVM_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return emit_shuffle(builder, first, first, [0] * LANES)


def _as_vectors(context: Any, builder: Any, values: Any, numba_types: Any) -> list[Any]:
    return [_as_vector(context, builder, *pair) for pair in zip(values, numba_types, strict=True)]


def _is_location(array: Any, offset: Any) -> bool:
    return (
        isinstance(array, types.Array | types.CPointer)
        and getattr(array, "layout", "C") == "C"
        and array.dtype in (types.float64, types.float32)
        and isinstance(offset, types.Integer)
    )


def _address(context: Any, builder: Any, signature: Any, args: Any, count: int) -> Any:
    """Point to `count` elements of the array in the first argument, at the offset in the second."""
    offset = context.cast(builder, args[1], signature.args[1], types.intp)
    return emit_address(context, builder, signature.args[0], args[0], offset, count)


def emit_address(context: Any, builder: Any, kind: Any, value: Any, offset: Any, count: int) -> Any:
    """Point to `count` elements of an array, or of a bare pointer, of the Numba type `kind`."""
    if isinstance(kind, types.CPointer):
        return builder.gep(value, [offset])
    array = context.make_array(kind)(context, builder, value)
    if context.enable_boundscheck:
        # Numba's check allows indices that count from the end; an offset may not.
        negative = builder.icmp_signed("<", offset, offset.type(0))
        last = builder.select(negative, array.nitems, builder.add(offset, offset.type(count - 1)))
        cgutils.do_boundscheck(context, builder, last, array.nitems)
    return builder.gep(array.data, [offset], inbounds=True)


def _vector_address(context: Any, builder: Any, signature: Any, args: Any) -> tuple[Any, Any, int]:
    """Give the pointer, the LLVM type and the alignment of a vector within an array."""
    dtype = signature.args[0].dtype
    stored = ir.VectorType(context.get_data_type(dtype), LANES)
    pointer = _address(context, builder, signature, args, LANES)
    return builder.bitcast(pointer, stored.as_pointer()), stored, dtype.bitwidth // 8


@intrinsic
def splat(_typing: Any, number: Any) -> Any:
    """Put `number` in every lane."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _as_vector(context, builder, args[0], signature.args[0])

    return (VECTOR(number), generate) if _is_operand(number) else None


@intrinsic
def broadcast(_typing: Any, array: Any, offset: Any) -> Any:
    """Put the element at `offset` in every lane, without the cost of Python's indexing."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        element = builder.load(_address(context, builder, signature, args, 1))
        return _as_vector(context, builder, element, array.dtype)

    return (VECTOR(array, offset), generate) if _is_location(array, offset) else None


def _emit_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    pointer, stored, alignment = _vector_address(context, builder, signature, args)
    lanes = builder.load(pointer, align=alignment)
    return lanes if stored == LLVM_VECTOR else builder.fpext(lanes, LLVM_VECTOR)


@intrinsic
def load(_typing: Any, array: Any, offset: Any) -> Any:
    """Read eight elements from `offset` on; float32 is widened."""
    return (VECTOR(array, offset), _emit_load) if _is_location(array, offset) else None


@intrinsic
def store(_typing: Any, array: Any, offset: Any, vector: Any) -> Any:
    """Write eight elements from `offset` on; they are rounded if the array is float32."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer, stored, alignment = _vector_address(context, builder, signature, args)
        lanes = args[2] if stored == LLVM_VECTOR else builder.fptrunc(args[2], stored)
        builder.store(lanes, pointer, align=alignment)
        return context.get_dummy_value()

    fits = _is_location(array, offset) and getattr(array, "mutable", True) and vector == VECTOR
    return (types.none(array, offset, vector), generate) if fits else None


@intrinsic
def select(_typing: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """Take `chosen` in the lanes where `mask` holds and `otherwise` in the rest."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(args[0], *_as_vectors(context, builder, args[1:], signature.args[1:]))

    fits = mask == MASK and _is_operand(chosen) and _is_operand(otherwise)
    return (VECTOR(mask, chosen, otherwise), generate) if fits else None


def _extreme(comparison: str, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = _as_vectors(context, builder, args, signature.args)
        return builder.select(builder.fcmp_ordered(comparison, left, right), left, right)

    return (VECTOR(first, second), generate) if _is_operand(first) and _is_operand(second) else None


@intrinsic
def minimum(_typing: Any, first: Any, second: Any) -> Any:
    """Give ``first if first < second else second`` in each lane: `second` on a tie or a NaN."""
    return _extreme("<", first, second)


@intrinsic
def maximum(_typing: Any, first: Any, second: Any) -> Any:
    """Give ``first if first > second else second`` in each lane: `second` on a tie or a NaN."""
    return _extreme(">", first, second)


def emit_any(builder: Any, mask: Any) -> Any:
    """Emit the test of whether any lane of an LLVM mask is set."""
    bits = builder.bitcast(mask, ir.IntType(LANES))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


@intrinsic
def any_lane(_typing: Any, mask: Any) -> Any:
    """Tell whether `mask` holds in at least one lane."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return emit_any(builder, args[0])

    return (types.boolean(mask), generate) if mask == MASK else None


@intrinsic
def load_square(_typing: Any, array: Any, offset: Any, step: Any) -> Any:
    """Read a tuple of eight vectors, the first at `offset` and the others `step` apart."""
    square = types.UniTuple(VECTOR, LANES)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values, start, stride = args
        starts = (builder.add(start, builder.mul(stride, stride.type(row))) for row in range(LANES))
        rows = [_emit_load(context, builder, signature, (values, at)) for at in starts]
        return context.make_tuple(builder, square, rows)

    fits = _is_location(array, offset) and isinstance(step, types.Integer)
    return (square(array, types.intp, types.intp), generate) if fits else None


@intrinsic
def transpose(_typing: Any, rows: Any) -> Any:
    """Turn a tuple of eight vectors, the rows of a square, into the tuple of its columns."""
    square = types.UniTuple(VECTOR, LANES)

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        vectors = list(cgutils.unpack_tuple(builder, args[0]))
        # Swap the off-diagonal quarters of every 2 x 2, then 4 x 4, then the 8 x 8 block.
        for half in (1, 2, 4):
            upper = [lane + (LANES - half if lane & half else 0) for lane in range(LANES)]
            lower = [lane + half for lane in upper]
            for row in range(LANES):
                if not row & half:
                    pair = vectors[row], vectors[row + half]
                    vectors[row] = emit_shuffle(builder, *pair, upper)
                    vectors[row + half] = emit_shuffle(builder, *pair, lower)
        return context.make_tuple(builder, square, vectors)

    return (square(square), generate) if rows == square else None


# Operators are lowered directly: `numba.extending.overload` would compile a function for each.


def _define_binary(function: Any, result: _Lanes, emit: Callable[..., Any]) -> None:
    @type_callable(function)
    def infer(_context: Any) -> Any:
        def typer(left: Any, right: Any) -> Any:
            fits = VECTOR in (left, right) and _is_operand(left) and _is_operand(right)
            return result if fits else None

        return typer

    @lower_builtin(function, VECTOR, VECTOR)
    @lower_builtin(function, VECTOR, types.Number)
    @lower_builtin(function, types.Number, VECTOR)
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *_as_vectors(context, builder, args, signature.args))


def _define_unary(function: Any, operand: _Lanes, emit: Callable[..., Any]) -> None:
    type_callable(function)(lambda _: lambda value: operand if value == operand else None)
    lower_builtin(function, operand)(lambda _context, builder, _sig, args: emit(builder, *args))


def _define_logical(function: Any, emit: Callable[..., Any]) -> None:
    type_callable(function)(lambda _: lambda left, right: MASK if left == right == MASK else None)
    lower_builtin(function, MASK, MASK)(lambda _context, builder, _sig, args: emit(builder, *args))


def emit_llvm_call(builder: Any, name: str, *vectors: Any) -> Any:
    """Emit a call to one of LLVM's lane-wise functions, such as ``fabs``."""
    kind = ir.FunctionType(LLVM_VECTOR, [LLVM_VECTOR] * len(vectors))
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f64")
    return builder.call(function, vectors)


def _ordered(comparison: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.fcmp_ordered(comparison, left, right)


def _define_operators() -> None:
    arithmetic = {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}
    for name, instruction in arithmetic.items():
        for function in (getattr(operator, name), getattr(operator, f"i{name}")):
            _define_binary(function, VECTOR, getattr(ir.IRBuilder, instruction))
    for name, comparison in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items():
        _define_binary(getattr(operator, name), MASK, _ordered(comparison))
    _define_binary(operator.ne, MASK, lambda builder, *pair: builder.fcmp_unordered("!=", *pair))
    _define_unary(operator.neg, VECTOR, ir.IRBuilder.fneg)
    _define_unary(abs, VECTOR, lambda builder, vector: emit_llvm_call(builder, "fabs", vector))
    _define_unary(operator.invert, MASK, ir.IRBuilder.not_)
    _define_logical(operator.and_, ir.IRBuilder.and_)
    _define_logical(operator.or_, ir.IRBuilder.or_)


_define_operators()


@type_callable(operator.getitem)
def _infer_lane(_context: Any) -> Any:
    def typer(vector: Any, lane: Any) -> Any:
        return types.float64 if vector == VECTOR and isinstance(lane, types.Integer) else None

    return typer


@lower_builtin(operator.getitem, VECTOR, types.Integer)
def _read_lane(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    vector, lane = args
    return builder.extract_element(vector, builder.and_(lane, lane.type(LANES - 1)))


@intrinsic
def take_flags(_typing: Any, flags: Any, offset: Any) -> Any:
    """Clear the 64 bytes from `offset` on, and give their top bits as one word, lowest first.

    `flags` is an array of bytes or a pointer to one.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block = ir.VectorType(ir.IntType(8), 64)
        start = _address(context, builder, signature, args, 64)
        pointer = builder.bitcast(start, block.as_pointer())
        raised = builder.icmp_signed("<", builder.load(pointer, align=1), block(None))
        builder.store(block(None), pointer, align=1)
        return builder.bitcast(raised, ir.IntType(64))

    return types.int64(flags, types.intp), generate
