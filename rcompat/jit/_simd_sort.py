"""Sorting a few thousand 32-bit integers at most, without a branch that depends on them.

This is Batcher's (1968) bitonic network: a fixed list of comparisons, each of which leaves the
smaller of two keys in front. To merge two sorted runs, compare each key of the first with its
mirror image in the second; then compare keys half a run apart, a quarter, and so on down to
neighbours. Up to `_BLOCK` keys are one vector, and longer lists take the same steps block by block.
"""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from ._compile import inner
from ._simd import emit_address, emit_shuffle

_BLOCK = 64
#: `sort_small` may overwrite so many places after the last key.
SPARE_KEYS = _BLOCK
#: `join_keys` and `split_keys` take so many at a time.
SPLIT_KEYS = 16
_INT32 = ir.IntType(32)
LARGEST_KEY = 2**31 - 1


def emit_pointer(context: Any, builder: Any, keys: Any, array: Any, at: Any, count: int) -> Any:
    address = emit_address(context, builder, keys, array, at, count)
    return builder.bitcast(address, ir.VectorType(_INT32, count).as_pointer())


def emit_integers(builder: Any, number: Any, count: int) -> Any:
    """A vector of 32-bit integers that all hold one 64-bit number."""
    kind = ir.VectorType(_INT32, count)
    first = builder.insert_element(kind(None), builder.trunc(number, _INT32), _INT32(0))
    return emit_shuffle(builder, first, first, [0] * count)


def emit_ordered(builder: Any, first: Any, second: Any) -> tuple[Any, Any]:
    is_less = builder.icmp_signed("<", first, second)
    return builder.select(is_less, first, second), builder.select(is_less, second, first)


def _halvings(distance: int) -> list[int]:
    return [distance >> step for step in range(distance.bit_length())]


def _sorting_steps(count: int) -> list[int]:
    runs = reversed(_halvings(count // 2))
    return [step for run in runs for step in (2 * run - 1, *_halvings(run // 2))]


def _network(count: int, steps: list[int]) -> Any:
    """In each step, the key in ``lane`` meets the one in ``lane ^ step``.

    Lanes from ``length`` on count as the largest key.
    """
    lanes, kind = list(range(count)), ir.VectorType(_INT32, count)

    @intrinsic
    def run(_typing: Any, keys: Any, start: Any, length: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            pointer = emit_pointer(context, builder, keys, args[0], args[1], count)
            is_key = builder.icmp_signed("<", kind(lanes), emit_integers(builder, args[2], count))
            vector = builder.select(
                is_key, builder.load(pointer, align=4), kind([LARGEST_KEY] * count)
            )
            for step in steps:
                partners = emit_shuffle(builder, vector, vector, [lane ^ step for lane in lanes])
                picks = [lane if lane < lane ^ step else count + lane for lane in lanes]
                vector = emit_shuffle(builder, *emit_ordered(builder, vector, partners), picks)
            builder.store(vector, pointer, align=4)
            return context.get_dummy_value()

        return types.none(keys, types.intp, types.intp), generate

    return run


def _exchange(lanes: list[int]) -> Any:
    """The keys of one block meet those of a later one, which are taken in this order."""

    @intrinsic
    def run(_typing: Any, keys: Any, early: Any, late: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            pointers = [
                emit_pointer(context, builder, keys, args[0], at, _BLOCK) for at in args[1:]
            ]
            first, second = (builder.load(pointer, align=4) for pointer in pointers)
            low, high = emit_ordered(builder, first, emit_shuffle(builder, second, second, lanes))
            builder.store(low, pointers[0], align=4)
            builder.store(emit_shuffle(builder, high, high, lanes), pointers[1], align=4)
            return context.get_dummy_value()

        return types.none(keys, types.intp, types.intp), generate

    return run


_sort_16, _sort_32, _sort_block = (
    _network(count, _sorting_steps(count)) for count in (16, 32, _BLOCK)
)
_finish_merging = _network(_BLOCK, _halvings(_BLOCK // 2))
_exchange_straight = _exchange(list(range(_BLOCK)))
_exchange_mirrored = _exchange(list(reversed(range(_BLOCK))))


@inner
def sort_small(keys: Any, count: int) -> None:
    """Sort the first ``count`` keys, of an array or of a pointer."""
    if count <= 16:
        _sort_16(keys, 0, count)
    elif count <= 32:
        _sort_32(keys, 0, count)
    else:
        for start in range(0, count, _BLOCK):
            _sort_block(keys, start, count - start)
    run = _BLOCK
    while run < count:
        # A block beyond the end would hold only the largest keys, so it need meet no other.
        for late in range(run, count, _BLOCK):
            if late & run:
                _exchange_mirrored(keys, late ^ (2 * run - _BLOCK), late)
        distance = run >> 1
        while distance >= _BLOCK:
            for late in range(distance, count, _BLOCK):
                if late & distance:
                    _exchange_straight(keys, late - distance, late)
            distance >>= 1
        for start in range(0, count, _BLOCK):
            _finish_merging(keys, start, _BLOCK)
        run <<= 1


@intrinsic
def join_keys(_typing: Any, keys: Any, low_parts: Any, start: Any, low_bits: Any) -> Any:
    """Shift `SPLIT_KEYS` keys up, and fill their lowest bits from ``low_parts``."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        high = emit_pointer(context, builder, keys, args[0], args[2], SPLIT_KEYS)
        low = emit_pointer(context, builder, low_parts, args[1], args[2], SPLIT_KEYS)
        shifted = builder.shl(
            builder.load(high, align=4), emit_integers(builder, args[3], SPLIT_KEYS)
        )
        builder.store(builder.or_(shifted, builder.load(low, align=4)), high, align=4)
        return context.get_dummy_value()

    return types.none(keys, low_parts, types.intp, types.intp), generate


@intrinsic
def split_keys(_typing: Any, keys: Any, low_parts: Any, start: Any, low_bits: Any) -> Any:
    """Move the lowest bits of `SPLIT_KEYS` keys to ``low_parts``, and shift the rest down."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        high = emit_pointer(context, builder, keys, args[0], args[2], SPLIT_KEYS)
        low = emit_pointer(context, builder, low_parts, args[1], args[2], SPLIT_KEYS)
        whole, shift = builder.load(high, align=4), emit_integers(builder, args[3], SPLIT_KEYS)
        rest = builder.lshr(whole, shift)
        builder.store(rest, high, align=4)
        builder.store(builder.xor(whole, builder.shl(rest, shift)), low, align=4)
        return context.get_dummy_value()

    return types.none(keys, low_parts, types.intp, types.intp), generate
