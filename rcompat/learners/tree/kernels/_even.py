"""`_screen`'s estimates for the usual node, in which all rows weigh alike.

Running sums are then whole numbers, which add up in one cycle each, and the rest is a second loop
that the compiler puts on vectors.
"""

import numpy as np

from ....base._types import Floats, Ints
from ....jit._compile import inlined, inner
from ....jit.libm._double import bits_of, from_bits
from ._layout import ROW, Even
from ._order import rank_of

#: What the sizes of a node's numbers add up to as whole numbers. Cutting off their fractions loses
#: far less than summing doubles would.
_WHOLE = 2.0**62


@inner
def prepare_cuts(even: Even, size: int, edge: int) -> None:
    for place in range(size - edge):
        low_rows = place + 1.0
        even.spreads[place] = (low_rows >= edge) / (low_rows * (size - low_rows))


@inner
def prepare_means(even: Even, entries: Ints, centred: Floats) -> float:
    """Turn ``centred`` into whole numbers. Returns what a 1 stands for, or 0 if that underflows."""
    magnitude = 0.0
    for place in range(len(entries)):
        magnitude += abs(centred[entries[place] & ROW])
    if not 1e-100 < magnitude < 1e100:
        return 0.0
    factor = _WHOLE / magnitude
    for place in range(len(entries)):
        row = entries[place] & ROW
        even.amounts[row] = int(centred[row] * factor)
    return magnitude / _WHOLE


@inlined
def even_by_means(
    even: Even, entries: Ints, total: float, scale: float, edge: int, gains: Floats
) -> float:
    """As `estimate_by_means`, with rows that weigh 1 and a ``total`` of `prepare_means`' units."""
    stop, low_sum = len(entries) - edge, 0
    for place in range(stop):
        low_sum += even.amounts[entries[place] & ROW]
        even.low_sums[place] = low_sum
    mean, scale, best = total / len(entries), scale * len(entries), 0
    for place in range(stop):
        excess = even.low_sums[place] - mean * (place + 1)
        gain = excess * excess * scale * even.spreads[place]
        best = max(best, _note(gain, entries, place, gains))
    return from_bits(best)


@inner
def prepare_classes(even: Even, entries: Ints, label: Ints, present: Ints) -> int:
    """Give each row the size of its class. Returns the sum of the sizes' squares."""
    for each in present:
        even.counts[each] = 0
    for place in range(len(entries)):
        even.counts[label[entries[place] & ROW] & ROW] += 1
    squares = 0
    for place in range(len(entries)):
        row = entries[place] & ROW
        even.amounts[row] = even.counts[label[row] & ROW]
        squares += even.amounts[row]
    return squares


@inlined
def even_by_classes(
    even: Even,
    entries: Ints,
    label: Ints,
    present: Ints,
    squares: float,
    scale: float,
    edge: int,
    gains: Floats,
) -> float:
    """As `estimate_by_classes`, with rows that weigh ``scale``."""
    for each in present:
        even.counts[each] = 1  # what a class's square grows by with its next row
    size, stop, low_squares, low_sum = len(entries), len(entries) - edge, 0, 0
    for place in range(stop):
        row = entries[place] & ROW
        own = label[row] & ROW
        growth = even.counts[own]
        even.counts[own] = growth + 2
        low_squares, low_sum = low_squares + growth, low_sum + even.amounts[row]
        even.low_squares[place], even.low_sums[place] = low_squares, low_sum
    best = 0
    for place in range(stop):
        low_rows = place + 1.0
        excess = size * float(even.low_squares[place])
        excess += low_rows * (low_rows * (squares / size) - 2.0 * even.low_sums[place])
        best = max(best, _note(excess * scale * even.spreads[place], entries, place, gains))
    return from_bits(best)


@inlined
def _note(gain: float, entries: Ints, place: int, gains: Floats) -> int:
    """Store the gain, or 0 within a tie. Its bits order it, and their maximum is vectorised."""
    # A signed index might count from the end, which would make the compiler gather the entries.
    gain = gain if rank_of(entries[place]) != rank_of(entries[np.uint64(place + 1)]) else 0.0
    gains[place] = gain
    return bits_of(gain)
