"""Keeping some of a list's 32-bit integers, sixteen at a time and without a branch.

A plain loop stores each item at a place that depends on all the items before it, and a processor
may hold up every later load until it knows that place.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from ._compile import inlined
from ._simd import emit_address, emit_shuffle, has_feature
from ._simd_sort import LARGEST_KEY, emit_integers, emit_pointer

#: So many items after a list's end may be read, and so many after the kept ones overwritten.
SPARE_ITEMS = _LANES = 16
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_ITEMS = ir.VectorType(_INT32, _LANES)
_HALF = _LANES // 2
_KEPT_LANES = b"".join(
    bytes(lane for lane in range(_HALF) if bits >> lane & 1).ljust(_HALF, b"\0")
    for bits in range(2**_HALF)
)


def _emit_load(context: Any, builder: Any, kind: Any, array: Any, at: Any) -> Any:
    return builder.load(emit_pointer(context, builder, kind, array, at, _LANES), align=4)


def _emit_before(builder: Any, start: Any, count: Any) -> Any:
    remaining = emit_integers(builder, builder.sub(count, start), _LANES)
    return builder.icmp_signed("<", _ITEMS(list(range(_LANES))), remaining)


def _emit_packed(context: Any, builder: Any, items: Any, bits: Any) -> Any:
    """Eight items with those of the set bits first, by AVX2's permutation."""
    table = context.insert_const_bytes(builder.module, _KEPT_LANES, "kept_lanes")
    row = ir.VectorType(ir.IntType(8), _HALF)
    order = builder.load(builder.gep(builder.bitcast(table, row.as_pointer()), [bits]), align=1)
    signature = ir.FunctionType(items.type, [items.type, items.type])
    permute = cgutils.get_or_insert_function(builder.module, signature, "llvm.x86.avx2.permd")
    return builder.call(permute, [items, builder.zext(order, items.type)])


def _emit_kept(context: Any, builder: Any, kind: Any, target: Any, at: Any, *source: Any) -> None:
    items, mask = source
    if has_feature(context, "avx512f"):
        signature = ir.FunctionType(_ITEMS, [_ITEMS, _ITEMS, mask.type])
        name = f"llvm.x86.avx512.mask.compress.v{_LANES}i32"
        compress = cgutils.get_or_insert_function(builder.module, signature, name)
        packed = builder.call(compress, [items, items, mask])
        builder.store(packed, emit_pointer(context, builder, kind, target, at, _LANES), align=4)
    elif has_feature(context, "avx2"):
        for first in (0, _HALF):
            lanes = list(range(first, first + _HALF))
            bits = builder.bitcast(emit_shuffle(builder, mask, mask, lanes), ir.IntType(_HALF))
            bits = builder.zext(bits, _INT64)
            packed = _emit_packed(
                context, builder, emit_shuffle(builder, items, items, lanes), bits
            )
            builder.store(packed, emit_pointer(context, builder, kind, target, at, _HALF), align=4)
            at = builder.add(at, builder.ctpop(bits))
    else:  # LLVM's own substitute would branch on each lane
        for lane in map(_INT32, range(_LANES)):
            place = emit_address(context, builder, kind, target, at, 1)
            builder.store(builder.extract_element(items, lane), place)
            at = builder.add(at, builder.zext(builder.extract_element(mask, lane), _INT64))


def _keeper(comparison: str) -> Any:
    @intrinsic
    def step(
        _typing: Any, target: Any, at: Any, items: Any, keys: Any, start: Any, end: Any, limit: Any
    ) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            own_items = _emit_load(context, builder, items, args[2], args[4])
            own_keys = _emit_load(context, builder, keys, args[3], args[4])
            mask = builder.icmp_signed(
                comparison, own_keys, emit_integers(builder, args[6], _LANES)
            )
            mask = builder.and_(mask, _emit_before(builder, args[4], args[5]))
            _emit_kept(context, builder, target, args[0], args[1], own_items, mask)
            kept = builder.ctpop(builder.zext(builder.bitcast(mask, ir.IntType(_LANES)), _INT64))
            return builder.add(args[1], kept)

        return types.intp(target, types.intp, items, keys, *[types.intp] * 3), generate

    return step


_append_up_to, _append_above = _keeper("<="), _keeper(">")


@inlined
def keep_up_to(target: Any, items: Any, keys: Any, count: int, limit: int) -> int:
    """List the items whose keys are at most ``limit``, in their order, and return their number."""
    kept = 0
    for start in range(0, count, _LANES):
        kept = _append_up_to(target, kept, items, keys, start, count, limit)
    return kept


@inlined
def keep_above(target: Any, items: Any, keys: Any, count: int, limit: int) -> int:
    """Likewise, the others. The target of either may be the list of items itself."""
    kept = 0
    for start in range(0, count, _LANES):
        kept = _append_above(target, kept, items, keys, start, count, limit)
    return kept


@intrinsic
def _least_step(_typing: Any, keys: Any, start: Any, end: Any, limit: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        own = _emit_load(context, builder, keys, args[0], args[1])
        mask = builder.icmp_signed(">", own, emit_integers(builder, args[3], _LANES))
        mask = builder.and_(mask, _emit_before(builder, args[1], args[2]))
        signature, name = ir.FunctionType(_INT32, [_ITEMS]), f"llvm.vector.reduce.smin.v{_LANES}i32"
        least = cgutils.get_or_insert_function(builder.module, signature, name)
        return builder.call(least, [builder.select(mask, own, _ITEMS([LARGEST_KEY] * _LANES))])

    return types.int32(keys, *[types.intp] * 3), generate


@inlined
def least_above(keys: Any, count: int, limit: int) -> int:
    """The least of the keys that exceed ``limit``."""
    least = LARGEST_KEY
    for start in range(0, count, _LANES):
        least = min(least, _least_step(keys, start, count, limit))
    return least


@intrinsic
def _copy_step(_typing: Any, target: Any, items: Any, start: Any, end: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        own = _emit_load(context, builder, items, args[1], args[2])
        own = builder.select(_emit_before(builder, args[2], args[3]), own, _ITEMS(None))
        builder.store(
            own, emit_pointer(context, builder, target, args[0], args[2], _LANES), align=4
        )
        return context.get_dummy_value()

    return types.none(target, items, types.intp, types.intp), generate


@inlined
def copy_padded(target: Any, items: Any, count: int) -> None:
    """Copy a list, with zeros up to a multiple of sixteen."""
    for start in range(0, count, _LANES):
        _copy_step(target, items, start, count)
