"""Arithmetic on `_simd_single`'s vectors of sixteen, for estimates that only rule out work.

``+ - * /`` work lane by lane, and a number on either side stands for a vector full of it.
`_simd_scans` runs along these vectors too.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic, lower_builtin, type_callable

from ._simd import emit_address, emit_shuffle
from ._simd_single import _LLVM_SINGLES, _SINGLES, SINGLE_LANES
from ._simd_sort import emit_integers

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


def _is_operand(numba_type: Any) -> bool:
    return numba_type == _SINGLES or isinstance(numba_type, types.Float | types.Integer)


def _as_vectors(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    def as_vector(value: Any, numba_type: Any) -> Any:
        if numba_type == _SINGLES:
            return value
        number = context.cast(builder, value, numba_type, types.float32)
        first = builder.insert_element(_LLVM_SINGLES(None), number, _INT32(0))
        return emit_shuffle(builder, first, first, [0] * SINGLE_LANES)

    return [as_vector(*pair) for pair in zip(args, signature.args, strict=True)]


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, *call: emit(builder, *_as_vectors(context, builder, *call))


def _define(function: Any, emit: Callable[..., Any]) -> None:
    def typer(left: Any, right: Any) -> Any:
        fits = _SINGLES in (left, right) and _is_operand(left) and _is_operand(right)
        return _SINGLES if fits else None

    type_callable(function)(lambda _context: typer)
    for operands in ((_SINGLES, _SINGLES), (_SINGLES, types.Number), (types.Number, _SINGLES)):
        lower_builtin(function, *operands)(_lowering(emit))


for _name, _step in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), getattr(ir.IRBuilder, _step))
    _define(getattr(operator, f"i{_name}"), getattr(ir.IRBuilder, _step))


def _choice(comparison: str) -> Any:
    def emit(builder: Any, left: Any, right: Any, chosen: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(comparison, left, right), chosen, otherwise)

    @intrinsic
    def choose(_typing: Any, left: Any, right: Any, chosen: Any, otherwise: Any) -> Any:
        operands = (left, right, chosen, otherwise)
        return (_SINGLES(*operands), _lowering(emit)) if all(map(_is_operand, operands)) else None

    return choose


#: ``where_less(a, b, chosen, otherwise)`` is ``chosen if a < b else otherwise`` in each lane.
where_less = _choice("<")
where_equal = _choice("==")


@intrinsic
def singles(_typing: Any, number: Any) -> Any:
    """Put `number` in every lane."""
    return (_SINGLES(number), _lowering(lambda _, vector: vector)) if _is_operand(number) else None


@intrinsic
def lanes_reaching(_typing: Any, vector: Any, bar: Any) -> Any:
    """A bit for each lane that is at least ``bar``, with the first lane in the lowest."""

    def emit(builder: Any, left: Any, right: Any) -> Any:
        mask = builder.fcmp_ordered(">=", left, right)
        return builder.zext(builder.bitcast(mask, ir.IntType(SINGLE_LANES)), _INT64)

    return (types.int64(vector, bar), _lowering(emit)) if vector == bar == _SINGLES else None


def _emit_pointer(context: Any, builder: Any, array: Any, args: Any) -> Any:
    address = emit_address(context, builder, array, args[0], args[1], SINGLE_LANES)
    lanes = ir.VectorType(context.get_data_type(array.dtype), SINGLE_LANES)
    return builder.bitcast(address, lanes.as_pointer())


@intrinsic
def load_singles(_typing: Any, array: Any, offset: Any) -> Any:
    """Read sixteen elements of a float32 array."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.load(_emit_pointer(context, builder, array, args), align=4)

    return (_SINGLES(array, types.intp), generate) if array.dtype == types.float32 else None


@intrinsic
def load_field(_typing: Any, integers: Any, offset: Any, wanted: Any) -> Any:
    """Read sixteen 32-bit integers as numbers, keeping only the ``wanted`` bits of each."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        lanes = builder.load(_emit_pointer(context, builder, integers, args), align=4)
        kept = builder.and_(lanes, emit_integers(builder, args[2], SINGLE_LANES))
        return builder.sitofp(kept, _LLVM_SINGLES)

    fits = integers.dtype == types.int32
    return (_SINGLES(integers, types.intp, types.intp), generate) if fits else None


@intrinsic
def take_halves(_typing: Any, integers: Any, offset: Any) -> Any:
    """Clear sixteen 64-bit integers, and give their lower halves and their upper ones."""
    pair = types.UniTuple(_SINGLES, 2)

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        pointer = _emit_pointer(context, builder, integers, args)
        whole = builder.load(pointer, align=8)
        builder.store(whole.type(None), pointer, align=8)
        parts = builder.bitcast(whole, ir.VectorType(_INT32, 2 * SINGLE_LANES))
        lanes = (list(range(half, 2 * SINGLE_LANES, 2)) for half in (0, 1))
        halves = (emit_shuffle(builder, parts, parts, own) for own in lanes)
        numbers = [builder.sitofp(half, _LLVM_SINGLES) for half in halves]
        return context.make_tuple(builder, pair, numbers)

    return (pair(integers, types.intp), generate) if integers.dtype == types.int64 else None
