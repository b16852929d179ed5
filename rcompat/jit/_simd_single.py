"""Sums of sixteen products in single precision, for estimates.

Unlike `_simd`, this may fuse a product with its sum, so the last bits depend on the processor.
It serves only to rule out work: no result may depend on those bits.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

from ._simd import _address, _is_location, emit_shuffle

SINGLE_LANES = 16

_LLVM_SINGLES = ir.VectorType(ir.FloatType(), SINGLE_LANES)


class _Singles(types.Type):
    """The Numba type of sixteen running totals."""


_SINGLES = _Singles("float32x16")


@register_model(_Singles)
class _SinglesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: _Singles) -> None:
        super().__init__(manager, numba_type, _LLVM_SINGLES)


def _holds_singles(array: Any, offset: Any) -> bool:
    return _is_location(array, offset) and array.dtype == types.float32


def _pointer(context: Any, builder: Any, numba_types: Any, args: Any, count: int) -> Any:
    """Point to one element, or to a vector of them, given an array and an offset."""
    pointer = _address(context, builder, types.none(*numba_types), args, count)
    return pointer if count == 1 else builder.bitcast(pointer, _LLVM_SINGLES.as_pointer())


@intrinsic
def single_zeros(_typing: Any) -> Any:
    """Start sixteen totals."""
    return _SINGLES(), lambda *_: _LLVM_SINGLES(None)


@intrinsic
def add_products(
    _typing: Any, totals: Any, array: Any, offset: Any, factors: Any, factor_offset: Any
) -> Any:
    """Give `totals` plus sixteen elements of `array`, each times one element of `factors`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kinds = signature.args
        lanes = builder.load(
            _pointer(context, builder, kinds[1:3], args[1:3], SINGLE_LANES), align=4
        )
        factor = builder.load(_pointer(context, builder, kinds[3:], args[3:], 1))
        first = builder.insert_element(_LLVM_SINGLES(ir.Undefined), factor, ir.IntType(32)(0))
        multiply_add = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(_LLVM_SINGLES, [_LLVM_SINGLES] * 3),
            f"llvm.fmuladd.v{SINGLE_LANES}f32",
        )
        spread = emit_shuffle(builder, first, first, [0] * SINGLE_LANES)
        return builder.call(multiply_add, [lanes, spread, args[0]])

    fits = _holds_singles(array, offset) and _holds_singles(factors, factor_offset)
    signature = _SINGLES(totals, array, offset, factors, factor_offset)
    return (signature, generate) if fits and totals == _SINGLES else None


@intrinsic
def store_singles(_typing: Any, array: Any, offset: Any, totals: Any) -> Any:
    """Write sixteen totals from `offset` on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _pointer(context, builder, signature.args[:2], args[:2], SINGLE_LANES)
        builder.store(args[2], pointer, align=4)
        return context.get_dummy_value()

    fits = _holds_singles(array, offset) and array.mutable and totals == _SINGLES
    return (types.none(array, offset, totals), generate) if fits else None
