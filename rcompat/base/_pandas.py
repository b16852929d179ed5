"""The cheapest ways to read a DataFrame. The usual ones cost more than a small fit."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ._types import Floats

#: From so many columns on, it pays to let pandas answer for all of them at once.
MANY_COLUMNS = 100


def column_names(frame: pd.DataFrame) -> list[str]:
    labels = frame.columns.array
    if isinstance(labels, pd.arrays.ArrowStringArray):  # which pandas lists one by one
        return list(map(str, labels.__arrow_array__().to_pylist()))
    return list(map(str, frame.columns.tolist()))


def column_reader(frame: pd.DataFrame) -> Callable[[int], Any]:
    """What gives the unconverted values at a position. The public way builds a Series."""
    return getattr(frame, "_get_column_array", lambda position: frame.iloc[:, position].array)


def is_plain_numbers(values: Any) -> bool:
    return type(values) is np.ndarray and values.dtype.kind in "fiu" and values.ndim == 1


def numeric_rows(frame: pd.DataFrame) -> Floats | None:
    """A copy of the frame as doubles in row-major order; None unless it is all plain numbers."""
    width = len(frame.columns)
    if width < MANY_COLUMNS:
        is_plain = all(map(is_plain_numbers, map(column_reader(frame), range(width))))
    else:
        types = set(frame.dtypes.tolist())
        is_plain = all(isinstance(kind, np.dtype) and kind.kind in "fiu" for kind in types)
    return np.array(frame.to_numpy(np.float64), order="C") if is_plain and width else None
