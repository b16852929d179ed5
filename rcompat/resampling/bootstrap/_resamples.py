"""Which rows each resample holds, and the forms in which a statistic is told of them."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...base._arguments import check_size
from ...base._errors import ArgumentError
from ...base._sample import sample_positions
from ...base._types import Floats, Ints


def draw_rows(strata: Ints, count: int) -> Ints:
    """A row of positions, from 0, for each resample. R draws each case's column in turn."""
    check_size("the resamples (simple=True needs no table of them)", count, len(strata))
    sizes = np.bincount(strata)
    if len(sizes) == 1:
        return sample_positions(len(strata), count * len(strata), True).reshape(-1, count).T
    rows = np.empty((len(strata), count), np.int64)
    for members in np.split(np.argsort(strata, kind="stable"), np.cumsum(sizes)[:-1]):
        if len(members) == 1:
            rows[members] = members
        else:
            picks = sample_positions(len(members), count * len(members), True)
            rows[members] = members[picks].reshape(-1, count)
    return rows.T


def stratum_sizes(strata: Ints) -> Ints:
    """For each case, the size of its stratum."""
    return np.bincount(strata)[strata]


def original(strata: Ints, stype: str) -> Any:
    """The data as they are: as indices from 1, as frequencies or as weights."""
    if stype == "i":
        return np.arange(1, len(strata) + 1)
    return np.ones(len(strata), np.int64) if stype == "f" else 1 / stratum_sizes(strata)


def resamples(strata: Ints, rows: Ints, stype: str) -> Iterator[Any]:
    """The same for each resample."""
    count, n = rows.shape
    sizes = stratum_sizes(strata)
    for number, own in enumerate(rows):
        if stype == "i":
            yield own + 1
        elif stype == "f":
            yield np.bincount(own, minlength=n)
        else:  # R recycles the sizes down the columns of its table, and not along the rows
            yield np.bincount(own, minlength=n) / sizes[(number + count * np.arange(n)) % n]


def own_copy(data: Any) -> Any:
    """An R function that assigns to its argument changes nothing for its next call."""
    return data.copy() if isinstance(data, pd.DataFrame | pd.Series | np.ndarray | list) else data


def values_of(statistic: Callable[..., Any], data: Any, /, *resample: Any, **named: Any) -> Floats:
    """What the statistic gives, as R's vector."""
    value = statistic(own_copy(data), *resample, **named)
    try:
        if isinstance(value, dict):
            value = list(value.values())
        parts = value if isinstance(value, list | tuple) else [value]  # as R's c() joins them
        cells = np.concatenate([np.ravel(np.nan if x is pd.NA else x, "F") for x in parts])
        if value is not None and len(cells) and cells.dtype.kind in "fiubO":
            return cells.astype(np.float64)
    except (TypeError, ValueError):
        pass
    raise ArgumentError(f"'statistic' must give one or more numbers, not {type(value).__name__}")
