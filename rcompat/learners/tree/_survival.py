"""The time scale of method "exp", on which the overall hazard is 1 (LeBlanc and Crowley 1992)."""

import numpy as np

from ...base._errors import DataError
from ...base._sums import grouped_sums, r_cumsum
from ...base._types import Floats

_MOST_INTERVALS = 1000


def cumulative_hazard(time: Floats, status: Floats) -> Floats:
    """Each row's value of a piecewise linear hazard, with an interval for each death time."""
    if not status.any():
        raise DataError("there are no deaths in the data")
    deaths = _distinct(time[status == 1])
    if len(deaths) > _MOST_INTERVALS:
        deaths = _quantiles(deaths, np.arange(_MOST_INTERVALS + 1) / _MOST_INTERVALS)
    knots = np.concatenate([[0.0], deaths[:-1], [time.max()]])
    widths = np.diff(knots)
    interval = np.searchsorted(knots, time) - 1
    elapsed = time - knots[interval]

    survivors = len(time) - np.bincount(interval, minlength=len(widths)).cumsum()
    exposure = widths * survivors + grouped_sums(elapsed, interval, len(widths))
    rates = np.bincount(interval, status, len(widths)) / exposure
    at_knots = r_cumsum(np.concatenate([[0.0], rates * widths]))
    before, after = at_knots[interval], at_knots[interval + 1]
    between = before + (after - before) * (elapsed / widths[interval])
    return np.where(time == knots[interval + 1], after, between)


def _distinct(times: Floats) -> Floats:
    """Sorted, and without those that only rounding separates from the one before."""
    ascending = np.unique(times)
    quartiles = ascending[[len(ascending) // 4, 3 * len(ascending) // 4]]
    tolerance = np.finfo(np.float64).eps * (quartiles[1] - quartiles[0])
    kept = [ascending[0]]
    for time in ascending[1:].tolist():
        if time - kept[-1] > tolerance:
            kept.append(time)
    return np.array(kept)


def _quantiles(ascending: Floats, probabilities: Floats) -> Floats:
    """R's default quantiles. NumPy's interpolate in another form, with other last bits."""
    position = 1 + (len(ascending) - 1) * probabilities
    fraction = position - np.floor(position)
    lower = ascending[np.floor(position).astype(np.int64) - 1]
    upper = ascending[np.ceil(position).astype(np.int64) - 1]
    return (1 - fraction) * lower + fraction * upper
