"""R's quicksort, for results that depend on the order in which it leaves equal values.

It is Singleton's (1969) CACM Algorithm 347 with a moving pivot place: in R,
``sort.int(x, method = "quick", index.return = TRUE)``. Only comparisons decide the order, so the
routine works on keys that hold a value's rank and an item number in one 64-bit integer.
"""

import numpy as np

from ..jit._compile import inlined, inner
from ._types import Ints, as_int

_ITEM_BITS = 0xFFFFFFFF
_LONGEST_INSERTION = 11
_STACK_SIZE = 64


def quicksort_scratch(count: int) -> Ints:
    """Work space for sorting up to ``count`` keys."""
    return np.empty(_STACK_SIZE + 2 * (count + 2), np.int32)


@inlined
def sort_key(rank: int, item: int) -> int:
    return (as_int(rank) << 32) | item


@inlined
def key_rank(key: int) -> int:
    return key >> 32


@inlined
def key_item(key: int) -> int:
    return key & _ITEM_BITS


@inlined
def _order_pair(keys: Ints, low: int, high: int) -> None:
    first, second = keys[low], keys[high]
    exchange = (first ^ second) * (first > (second | _ITEM_BITS))
    keys[low], keys[high] = first ^ exchange, second ^ exchange


@inlined
def _partition(keys: Ints, first: int, last: int, middle: int, scratch: Ints) -> tuple[int, int]:
    """Hoare's partition. Returns the end of the lower part and the start of the upper.

    The places where each scan would stop are listed first and exchanged in pairs afterwards, which
    gives the same arrangement without unpredictable branches.
    """
    _order_pair(keys, first, middle)
    _order_pair(keys, middle, last)
    _order_pair(keys, first, middle)
    pivot_floor, pivot_ceiling = keys[middle] & ~_ITEM_BITS, keys[middle] | _ITEM_BITS

    rising, falling = _STACK_SIZE + 1, _STACK_SIZE + 3 + last - first
    rising_end, falling_end = rising, falling
    for step in range(1, last - first):
        scratch[rising_end], scratch[falling_end] = first + step, last - step
        rising_end += keys[first + step] >= pivot_floor
        falling_end += keys[last - step] <= pivot_ceiling
    scratch[rising_end], scratch[falling_end] = last, first

    low, high = first, last
    while scratch[rising] < scratch[falling]:
        low, high = scratch[rising], scratch[falling]
        keys[low], keys[high] = keys[high], keys[low]
        rising += 1
        falling += 1
    met = scratch[rising] == scratch[falling]  # both scans step over an item that they meet on
    return max(low, scratch[falling + met]), min(high, scratch[rising + met])


@inlined
def _insertion_sort(keys: Ints, first: int, last: int) -> None:
    for place in range(first + 1, last + 1):
        key = keys[place]
        while place > first and keys[place - 1] > (key | _ITEM_BITS):
            keys[place] = keys[place - 1]
            place -= 1
        keys[place] = key


@inner
def quicksort(keys: Ints, count: int, needed: int, scratch: Ints) -> None:
    """Sort ``count`` keys by rank. Only the first ``needed`` are sure to reach their places."""
    fraction = 0.375 + 0.0390625
    first, last, waiting = 0, count - 1, 0
    whole = True
    while True:
        short = last - first < _LONGEST_INSERTION
        if first < min(last, needed) and (first == 0 or not short):
            if short and not whole:
                fraction += 0.0390625 if fraction < 0.5898437 else -0.21875
            whole = False
            middle = first + int((last - first) * fraction)
            lower_end, upper_start = _partition(keys, first, last, middle, scratch)
            # The shorter part goes first, which decides the fraction that the other one meets.
            if lower_end - first <= last - upper_start:
                scratch[waiting], scratch[waiting + 1], last = upper_start, last, lower_end
            else:
                scratch[waiting], scratch[waiting + 1], first = first, lower_end, upper_start
            waiting += 2
            continue
        if first < needed:
            _insertion_sort(keys, first, last)
        if waiting == 0:
            return
        waiting -= 2
        first, last = scratch[waiting], scratch[waiting + 1]
