"""Dates, times and durations as the numbers that R holds."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from ._columns import _one_dimensional
from ._errors import DataError
from ._types import Floats

SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}
_TICKS_IN_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


class Times(np.ndarray):
    """Doubles that count a ``unit``: since 1970 in UTC, or else as a duration."""

    unit = "secs"
    is_duration = False

    def __array_finalize__(self, source: Any) -> None:
        vars(self).update(getattr(source, "__dict__", {}))

    @property
    def kind(self) -> str:
        """R's class."""
        return "difftime" if self.is_duration else "Date" if self.unit == "days" else "POSIXct"

    def in_unit(self, unit: str) -> Times:
        if unit == self.unit:
            return self
        seconds = np.asarray(self) * SECONDS_IN[self.unit]
        return counting(seconds / SECONDS_IN[unit], unit, self.is_duration)


def counting(values: Floats, unit: str, is_duration: bool = False) -> Times:
    times = np.asarray(values, dtype=np.float64).view(Times)
    times.unit, times.is_duration = unit, is_duration
    return times


def in_natural_unit(seconds: Floats) -> Times:
    """As ``difftime`` chooses: the largest unit, up to days, that the shortest duration fills."""
    shortest = np.fmin.reduce(np.abs(seconds), initial=np.inf)
    filled = [unit for unit in ("mins", "hours", "days") if SECONDS_IN[unit] <= shortest < np.inf]
    return counting(seconds, "secs", True).in_unit(filled[-1] if filled else "secs")


def as_times(values: Any, unit: str | None = None, name: str = "x") -> Times | None:
    """A vector of dates, times or durations as R's numbers; None for any other vector.

    pandas has one type for R's ``Date`` and ``POSIXct``, and durations without a unit. Unless
    ``unit`` decides, whole days without a time zone are taken for dates or their differences.
    """
    given = pd.Series(_one_dimensional(values, name))
    contents = pd.api.types.infer_dtype(given) if given.dtype == object else given.dtype.kind
    if contents == "time":
        given, unit = given.map(str, na_action="ignore"), unit or "secs"
    is_duration = contents in ("m", "timedelta", "timedelta64", "time")
    if not is_duration and contents not in ("M", "date", "datetime", "datetime64"):
        return None
    if unit not in (None, *(SECONDS_IN if is_duration else ("days", "secs"))):
        raise DataError(f"attrs['units'] gives '{name}' the unit {unit!r}, which it cannot have")
    known = given.dropna()
    is_zoned = len(known) > 0 and getattr(known.iloc[0], "tzinfo", None) is not None
    if not isinstance(given.dtype, np.dtype | pd.DatetimeTZDtype):
        given = given.astype(object)
    stamps = pd.TimedeltaIndex(given) if is_duration else pd.to_datetime(given.array, utc=True)
    whole, rest = np.divmod(stamps.asi8, _TICKS_IN_SECOND[stamps.unit])
    seconds = np.where(stamps.isna(), np.nan, whole + rest / _TICKS_IN_SECOND[stamps.unit])
    if unit is None and not is_zoned and not (seconds % SECONDS_IN["days"] > 0).any():
        unit = "days"
    if unit is None and is_duration:
        return in_natural_unit(seconds)
    return counting(seconds, "secs", is_duration).in_unit(unit or "secs")
