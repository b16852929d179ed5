"""A few new rows of many numeric columns, taken at once: column by column costs far more."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..base._types import Floats, Ints
from ._frame import FrameSpec
from ._syntax import Name

_FEWEST_COLUMNS, _MOST_ROWS = 100, 1000
_PLAIN_TYPES = [np.float64, np.float32, np.int64, np.int32]


class WideColumns:
    """Remembers where the last frame had the columns, as comparing names is faster than hashing."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = pd.Index(names)
        self._last: tuple[pd.Index, Ints | None] = (self._names, np.arange(len(names)))

    def of(self, newdata: Any) -> Floats | None:
        """None unless all the columns are there, as complete numbers."""
        if not isinstance(newdata, pd.DataFrame) or not 0 < len(newdata) <= _MOST_ROWS:
            return None
        columns, places = self._last
        if not columns.equals(newdata.columns):
            self._last = columns, places = newdata.columns, self._places_in(newdata.columns)
        if places is None:
            return None
        # This looks at pandas' few blocks of columns, whereas ``dtypes`` lists every column.
        plain = newdata.set_axis(range(len(columns)), axis=1).select_dtypes(_PLAIN_TYPES)
        among_plain = np.full(len(columns), -1)
        among_plain[plain.columns.to_numpy()] = np.arange(plain.shape[1])
        if (among_plain[places] < 0).any():
            return None
        numbers = plain.to_numpy(np.float64, na_value=np.nan)[:, among_plain[places]]
        return None if np.isnan(numbers).any() else numbers

    def _places_in(self, columns: pd.Index) -> Ints | None:
        if columns.inferred_type != "string" or not columns.is_unique:
            return None
        places = columns.get_indexer(self._names)
        return None if (places < 0).any() else places


def wide_table(names: Sequence[str]) -> WideColumns | None:
    """None unless the columns are many."""
    return WideColumns(names) if len(names) >= _FEWEST_COLUMNS else None


def wide_columns(spec: FrameSpec, wanted: Sequence[str]) -> WideColumns | None:
    """None unless the variables are those ``wanted``: many numeric columns, as they stand."""
    if len(wanted) < _FEWEST_COLUMNS:
        return None
    terms = spec.terms
    first = int(terms.has_response)
    is_plain = (
        tuple(terms.names[first:]) == tuple(wanted)
        and all(type(node) is Name for node in terms.expressions[first:])
        and {*spec.levels, *spec.blocks, *spec.units, *spec.unlabelled}.isdisjoint(wanted)
        and spec.offset_code is None
    )
    return wide_table(wanted) if is_plain else None
