"""R's ``sample``. Weighted draws from many items use Walker's (1977) alias method."""

# Without its stubs, pandas is Any to mypy, and would seem to match every call.
# mypy: disable-error-code="overload-cannot-match"

import numbers
from collections.abc import Mapping
from typing import Any, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ..jit._compile import inner, kernel
from ..jit._interrupt import check_interrupt
from ._arguments import flag, numeric_vector, whole_number
from ._call import r_function
from ._draws import index_bits, random_bits, unif_index, unif_rand, uses_rounding
from ._errors import ArgumentError
from ._labels import label
from ._named import label_order, labelled_values
from ._random import stream
from ._types import Floats, Ints, Labelled, State

_LARGEST_POPULATION = 2**31 - 1
_DISCARD_REPEATS_ABOVE = 10_000_000
_ALIAS_ABOVE = 200


@overload
def sample(
    x: pd.Series, size: int | None = None, replace: bool = False, prob: Labelled | None = None
) -> pd.Series: ...
@overload
def sample(
    x: pd.Categorical, size: int | None = None, replace: bool = False, prob: Labelled | None = None
) -> pd.Categorical: ...
@overload
def sample(
    x: ArrayLike, size: int | None = None, replace: bool = False, prob: Labelled | None = None
) -> NDArray[Any]: ...
@r_function("base::sample")
def sample(
    x: Any, size: int | None = None, replace: bool = False, prob: Labelled | None = None
) -> Any:
    """R's ``sample``.

    Parameters
    ----------
    x
        The items. A single number of at least 1 means 1 to ``x``.
    size
        How many to draw; by default, as many as there are.
    replace
        Whether an item can be drawn again.
    prob
        A weight for each item. A dict or Series is matched by label if its labels are the items,
        or those of a Series ``x``.

    Returns
    -------
    The drawn items. From a Series, a Series: if it is as long as ``x`` it has the index of ``x``,
    so that ``d["wt"] = sample(d["wt"])`` shuffles; otherwise each item keeps its own label.
    """
    if isinstance(x, pd.DataFrame):
        raise ArgumentError("'x' is a table; sample its rows with sample(len(x)), counted from 1")
    items = x if isinstance(x, pd.Series | pd.Categorical) else np.atleast_1d(x).ravel("F")
    first = next(iter(items)) if len(items) == 1 and items.dtype != "category" else None
    if isinstance(first, numbers.Real) and not isinstance(first, bool) and float(first) >= 1:
        n = whole_number(first, "x", maximum=_LARGEST_POPULATION, truncate=True)
        return sample_positions(n, size, replace, _weights_of(range(1, n + 1), prob)) + 1
    drawn = items.take(sample_positions(len(items), size, replace, _weights_of(items, prob)))
    if isinstance(x, pd.Series) and len(drawn) == len(x):
        return drawn.set_axis(x.index)
    return drawn


@r_function("base::sample.int")
def sample_int(
    n: int,
    size: int | None = None,
    replace: bool = False,
    prob: Labelled | None = None,
    useHash: bool | None = None,
) -> Ints:
    """R's ``sample.int``.

    Parameters
    ----------
    n
        The items are 1 to ``n``.
    size, replace, prob
        As for `sample`.
    useHash
        Whether to draw from all the items and discard repeats. By default that is done for up to
        half of more than ten million.

    Returns
    -------
    ndarray
        The drawn numbers.
    """
    n = whole_number(n, "n", maximum=_LARGEST_POPULATION, truncate=True)
    discard = None if useHash is None else flag(useHash, "useHash")
    return sample_positions(n, size, replace, _weights_of(range(1, n + 1), prob), discard) + 1


def _weights_of(items: Any, prob: Any) -> Any:
    """``prob`` in the order of the items. Other labels are a frame's, and say nothing of them."""
    if not isinstance(prob, Mapping | pd.Series) or len(prob) != len(items):
        return prob
    if isinstance(items, pd.Series) and isinstance(prob, pd.Series):
        if prob.index.equals(items.index):
            return prob
        if prob.index.is_unique and items.index.is_unique and items.index.isin(prob.index).all():
            return prob.reindex(items.index)
    if isinstance(prob, pd.Series) and isinstance(items, range) and prob.index.name is None:
        return prob  # a column that weights the rows of its frame, however those are numbered
    names = [label(item) for item in items]
    labels, values = labelled_values(prob, names) or ([], [])
    if set(labels) != set(names) or len(set(names)) < len(names):
        return prob
    return [values[position] for position in label_order(labels, names, "prob")]


def sample_positions(
    n: int,
    size: int | None = None,
    replace: bool = False,
    prob: ArrayLike | None = None,
    discard_repeats: bool | None = None,
) -> Ints:
    """``sample.int(n, size, replace, prob, useHash) - 1``."""
    size = n if size is None else whole_number(size, "size", minimum=0, truncate=True)
    replace = flag(replace, "replace")
    if size > n and not replace:
        raise ArgumentError(
            f"cannot take a sample of {size} from a population of {n} when 'replace' is False"
        )
    if n == 0 and size > 0:
        raise ArgumentError("cannot sample from an empty population")
    can_discard = prob is None and not replace and size <= n / 2
    if discard_repeats and not can_discard:
        raise ArgumentError("'useHash' is for up to half the items, without 'replace' or 'prob'")
    if prob is not None:
        return _weighted_positions(_probabilities(prob, n, 1 if replace else size), size, replace)
    if replace or size < 2:
        return _with_replacement(stream(), n, size)
    if discard_repeats or (discard_repeats is None and can_discard and n > _DISCARD_REPEATS_ABOVE):
        return _discarding_repeats(n, size)
    if size * size < n:
        return _from_large_pool(stream(), n, size)
    return _from_shrinking_pool(stream(), n, size)


def _probabilities(prob: ArrayLike, n: int, needed: int) -> Floats:
    weights = numeric_vector(prob, "prob", length=n, minimum=0)
    if np.count_nonzero(weights) < max(needed, 1):
        raise ArgumentError("too few positive probabilities in 'prob'")
    return weights / np.cumsum(weights)[-1]  # R adds these in plain doubles, left to right


def _weighted_positions(p: Floats, size: int, replace: bool) -> Ints:
    if replace and np.count_nonzero(len(p) * p > 0.1) > _ALIAS_ABOVE:
        return _by_alias_table(stream(), p, size)
    return _by_descending_search(stream(), p, size, replace)


def _discarding_repeats(n: int, size: int) -> Ints:
    picks: dict[int, None] = {}
    while len(picks) < size:
        picks.update(dict.fromkeys(_with_replacement(stream(), n, size - len(picks)).tolist()))
    return np.fromiter(picks, dtype=np.int64)


@kernel
def _with_replacement(state: State, n: int, size: int) -> Ints:
    picks = np.empty(size, np.int64)
    if uses_rounding(state):
        for i in range(size):
            picks[i] = unif_index(state, n)
        return picks
    bits, kept = index_bits(n), 0
    while kept < size:  # a rejected index is overwritten, which spares an unpredictable branch
        picks[kept] = random_bits(state, bits)
        kept += picks[kept] < n
    return picks


@kernel
def _from_shrinking_pool(state: State, n: int, size: int) -> Ints:
    pool, picks = np.empty(n, np.int64), np.empty(size, np.int64)
    for item in range(n):
        pool[item] = item
    for i in range(size):
        place = unif_index(state, n - i)
        picks[i] = pool[place]
        pool[place] = pool[n - i - 1]
    return picks


@kernel
def _from_large_pool(state: State, n: int, size: int) -> Ints:
    """The same picks without the pool: each is traced back through the places filled so far."""
    places, picks = np.empty(size, np.int64), np.empty(size, np.int64)
    for i in range(size):
        item = places[i] = unif_index(state, n - i)
        for earlier in range(i - 1, -1, -1):
            if places[earlier] == item:
                item = n - earlier - 1
        picks[i] = item
    return picks


@inner
def _sink(p: Floats, items: Ints, place: int, heap_size: int) -> None:
    value, item = p[place], items[place]
    while 2 * place + 1 < heap_size:
        child = 2 * place + 1
        if child + 1 < heap_size and p[child + 1] < p[child]:
            child += 1
        if not value > p[child]:
            break
        p[place], items[place] = p[child], items[child]
        place = child
    p[place], items[place] = value, item


@inner
def _heapsort_descending(p: Floats, items: Ints) -> None:
    """The order that this unstable sort gives to equal probabilities shows in R's result."""
    for place in range(len(p) // 2 - 1, -1, -1):
        _sink(p, items, place, len(p))
    for last in range(len(p) - 1, 0, -1):
        p[0], p[last] = p[last], p[0]
        items[0], items[last] = items[last], items[0]
        _sink(p, items, 0, last)


@kernel
def _by_descending_search(state: State, p: Floats, size: int, replace: bool) -> Ints:
    """Each pick is the first item, by descending p, whose running total reaches the draw."""
    items, picks = np.empty(len(p), np.int64), np.empty(size, np.int64)
    for item in range(len(p)):
        items[item] = item
    _heapsort_descending(p, items)
    remaining, mass = len(p), 1.0
    for i in range(size):
        check_interrupt()
        target = mass * unif_rand(state)
        place, total = 0, p[0]
        while place < remaining - 1 and target > total:
            place += 1
            total += p[place]
        picks[i] = items[place]
        if not replace:
            mass -= p[place]
            remaining -= 1
            for later in range(place, remaining):
                p[later], items[later] = p[later + 1], items[later + 1]
    return picks


@kernel
def _by_alias_table(state: State, p: Floats, size: int) -> Ints:
    n = len(p)
    share, alias, line_up = np.empty(n), np.empty(n, np.int64), np.empty(n, np.int64)
    needy, donor = 0, n  # needy items line up from the front, donors from the back
    for item in range(n):
        share[item], alias[item] = p[item] * n, item
        if share[item] < 1.0:
            line_up[needy] = item
            needy += 1
        else:
            donor -= 1
            line_up[donor] = item
    for served in range(n - 1 if needy else 0):
        if donor == n:
            break
        alias[line_up[served]] = line_up[donor]
        share[line_up[donor]] += share[line_up[served]] - 1.0
        if share[line_up[donor]] < 1.0:
            donor += 1

    picks = np.empty(size, np.int64)
    for i in range(size):
        if uses_rounding(state):
            spot = n * unif_rand(state)
            item = int(spot)
            kept = spot < share[item] + item
        else:
            item = unif_index(state, n)
            kept = unif_rand(state) < share[item]
        picks[i] = item if kept else alias[item]
    return picks
