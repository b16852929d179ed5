"""The order of each predictor's entries. Sums run in that order, so it decides their rounding."""

import numpy as np

from ....base._types import Bools, Floats, Ints
from ....jit._compile import inlined, inner, kernel
from ....jit._interrupt import check_interrupt
from ._layout import MISSING, RANK_SHIFT, ROW

_LONGEST_STABLE_BLOCK = 11
_LONG_BLOCK = 1000


@kernel
def encode(x: Floats, level_counts: Ints, by_value: Ints) -> Bools:
    """Turn ``by_value``, each predictor's rows in sorted order, into each row's entry.

    Missing values rank as 0, which is where R sorts them. Returns which predictors have ties.
    """
    tied = np.empty(len(x), np.bool_)
    entries = np.empty(x.shape[1], np.int64)
    for variable in range(len(x)):
        rank, previous = -1, np.nan
        for row in by_value[variable]:
            missing = np.isnan(x[variable, row])
            value = 0.0 if missing else x[variable, row]
            rank += value != previous
            previous = value
            key = max(int(value) - 1, 0) if level_counts[variable] else rank
            entries[row] = (key << RANK_SHIFT) + missing * MISSING + row
        tied[variable] = rank + 1 < len(entries)
        for row in range(len(entries)):
            by_value[variable, row] = entries[row]
    return tied


@kernel
def arrange(entries: Ints, level_counts: Ints, ties_matter: Bools, rows: Ints) -> Ints:
    """Each predictor's entries for these rows: sorted, or as given for an unordered factor."""
    order = np.empty((len(entries), len(rows)), np.int64)
    work = np.empty((2, max(len(rows), entries.shape[1]) + 1), np.int64)
    pending = np.empty((64, 2), np.int64)
    for variable in range(len(entries)):
        check_interrupt()
        is_factor = level_counts[variable] > 0
        unsorted = order[variable] if is_factor or ties_matter[variable] else work[1]
        for place in range(len(rows)):
            unsorted[place] = entries[variable, rows[place] & ROW]
        if is_factor:
            continue
        if ties_matter[variable]:
            _quicksort(unsorted, work[0], work[1], pending)
        else:
            _counting_sort(unsorted[: len(rows)], work[0], order[variable])
    return order


@kernel
def hold_out(
    order: Ints, folds: Ints, fold: int, weight: Floats, restricted: Ints, rows: Ints
) -> tuple[int, float]:
    """Leave a fold's rows out of ``order``, and copy the rest to the front of ``restricted``.

    ``rows`` gets the rest and then the fold's. Returns the number and the weight of the rest.
    """
    count, total, kept = 0, 0.0, np.empty(len(rows), np.bool_)
    for row in range(len(rows)):
        kept[row] = folds[row] != fold
        if kept[row]:
            rows[count] = row
            count, total = count + 1, total + weight[row]
    held = count
    for row in range(len(rows)):
        if not kept[row]:
            rows[held] = row
            held += 1
    for variable in range(len(order)):
        source, destination = order[variable], restricted[variable]
        filled = np.uint64(0)
        for place in range(len(source)):
            destination[filled] = source[place]
            filled += np.uint64(kept[source[place] & ROW])
    return count, total


@inner
def select_usable(entries: Ints, weight: Floats, above: float, selected: Ints) -> int:
    """Copy the entries that are present and weigh more than ``above``; returns their number."""
    filled = np.uint64(0)
    for place in range(len(entries)):
        entry = entries[place]
        selected[filled] = entry
        filled += np.uint64((entry & MISSING == 0) & (weight[entry & ROW] > above))
    return np.int64(filled)  # type: ignore[return-value]


@inner
def move_to_front(entries: Ints, side: Ints, wanted: np.int64, spare: Ints) -> None:
    """A stable partition, without a branch that the processor would have to guess."""
    front, back = np.uint64(0), np.uint64(0)
    for place in range(len(entries)):
        entry = entries[place]
        moves = np.uint64(side[entry & ROW] == wanted)
        entries[front] = entry
        spare[back] = entry
        front += moves
        back += np.uint64(1) - moves
    for place in range(back):
        entries[front + np.uint64(place)] = spare[place]


@inlined
def rank_of(entry: int) -> int:
    return (entry >> RANK_SHIFT) & ROW  # the mask spares indexing its test for a negative


@inlined
def is_constant(entries: Ints, is_sorted: bool) -> bool:
    if is_sorted and len(entries):
        return rank_of(entries[0]) == rank_of(entries[-1])
    for place in range(1, len(entries)):
        if rank_of(entries[place]) != rank_of(entries[0]):
            return False
    return True


@inlined
def midpoint(values: Floats, entries: Ints, last_low: int) -> float:
    return (values[entries[last_low] & ROW] + values[entries[last_low + 1] & ROW]) / 2


@inner
def rank_levels(keys: Floats, rows: Ints, ranked: Ints) -> int:
    """The levels that have rows, by ascending key and then in level order; returns their number."""
    count = 0
    for level in range(len(rows)):
        if rows[level]:
            place = count
            while place and keys[ranked[place - 1]] > keys[level]:
                ranked[place] = ranked[place - 1]
                place -= 1
            ranked[place] = level
            count += 1
    return count


@inner
def direct_ranked(ranked: Ints, low_count: int, low_side: int, directions: Ints) -> None:
    """Send the first ``low_count`` ranked levels one way and the other ranked levels the other."""
    for level in range(len(directions)):
        directions[level] = 0
    for place in range(len(ranked)):
        directions[ranked[place]] = low_side if place < low_count else -low_side


@inlined
def _counting_sort(entries: Ints, starts: Ints, result: Ints) -> None:
    for rank in range(len(starts)):
        starts[rank] = 0
    for place in range(len(entries)):
        starts[rank_of(entries[place])] += 1
    total = 0
    for rank in range(len(starts)):
        starts[rank], total = total, total + starts[rank]
    for place in range(len(entries)):
        rank = rank_of(entries[place])
        result[starts[rank] & ROW] = entries[place]
        starts[rank] += 1


@inlined
def _quicksort(entries: Ints, not_below: Ints, not_above: Ints, pending: Ints) -> None:
    """Sort by rank, leaving ties in the order that rpart's unstable quicksort gives them."""
    pending[0, 0], pending[0, 1], depth = 0, len(entries), 1
    while depth:
        depth -= 1
        start, stop = pending[depth, 0], pending[depth, 1]
        if stop - start <= _LONGEST_STABLE_BLOCK:
            _insertion_sort(entries[start:stop])
            continue
        if stop - start > _LONG_BLOCK:
            check_interrupt()
        below, above = _exchange_around_median(entries[start:stop], not_below, not_above)
        # The shorter block goes on top, which keeps the stack within log2(n).
        first = depth + (below < above)
        second = depth + (below >= above)
        pending[first, 0], pending[first, 1] = start, start + below
        pending[second, 0], pending[second, 1] = stop - above, stop
        depth += 2


@inlined
def _exchange_around_median(block: Ints, not_below: Ints, not_above: Ints) -> tuple[int, int]:
    """Hoare's exchanges, with the places listed first. Returns the two unsorted ends' lengths."""
    size = len(block)
    first, middle, last = rank_of(block[0]), rank_of(block[(size - 1) // 2]), rank_of(block[-1])
    pivot = max(min(first, middle), min(max(first, middle), last))
    highs, lows = np.uint64(0), np.uint64(0)
    for place in range(size):
        rank = rank_of(block[place])
        not_below[highs] = not_above[lows] = place
        highs += np.uint64(rank >= pivot)
        lows += np.uint64(rank <= pivot)
    for pair in range(np.int64(min(highs, lows))):
        early, late = not_below[pair] & ROW, not_above[np.int64(lows) - 1 - pair] & ROW
        if early >= late:
            break
        if rank_of(block[early]) != rank_of(block[late]):
            block[early], block[late] = block[late], block[early]
    below, settled = size, 0
    while below and rank_of(block[(below - 1) & ROW]) >= pivot:
        below -= 1
    while settled < size and rank_of(block[settled]) <= pivot:
        settled += 1
    return below, size - settled


@inlined
def _insertion_sort(block: Ints) -> None:
    for unsorted in range(1, len(block)):
        entry, place = block[unsorted], unsorted
        while place > 0 and rank_of(block[place - 1]) > rank_of(entry):
            block[place] = block[place - 1]
            place -= 1
        block[place] = entry
