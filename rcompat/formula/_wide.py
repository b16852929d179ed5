"""A few new rows of numeric columns, taken at once: by way of a model frame costs far more."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..base._pandas import MANY_COLUMNS
from ..base._table import as_table
from ..base._types import Floats, Ints
from ._frame import FrameSpec

_MOST_ROWS = 1000
_PLAIN_TYPES = [np.float64, np.float32, np.int64, np.int32]


class WideColumns:
    """Remembers where a wide frame had the columns, as comparing names is faster than hashing."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = tuple(names)
        self._last: tuple[pd.Index, Ints | None] | None = None

    def suits(self, newdata: Any) -> bool:
        return isinstance(newdata, pd.DataFrame) and 0 < len(newdata.index) <= _MOST_ROWS

    def of(self, newdata: Any) -> Floats | None:
        """None unless all the columns are there, as complete numbers."""
        if not self.suits(newdata):
            return None
        if len(self._names) >= MANY_COLUMNS:
            return self._of_many(newdata)
        numbers = as_table(newdata).numbers(self._names)
        return numbers.values.T if numbers.names == self._names and numbers.are_complete() else None

    def _of_many(self, frame: pd.DataFrame) -> Floats | None:
        last = self._last
        if last is None or not last[0].equals(frame.columns):
            self._last = last = frame.columns.copy(deep=True), self._places_in(frame.columns)
        if (places := last[1]) is None:
            return None
        # This looks at pandas' few blocks of columns, whereas ``dtypes`` lists every column.
        width = len(frame.columns)
        plain = frame.set_axis(range(width), axis=1).select_dtypes(_PLAIN_TYPES)
        among_plain = np.full(width, -1)
        among_plain[plain.columns.to_numpy()] = np.arange(plain.shape[1])
        if (among_plain[places] < 0).any():
            return None
        numbers = plain.to_numpy(np.float64, na_value=np.nan)[:, among_plain[places]]
        return None if np.isnan(numbers).any() else numbers

    def _places_in(self, columns: pd.Index) -> Ints | None:
        if columns.inferred_type != "string" or not columns.is_unique:
            return None
        places = columns.get_indexer(pd.Index(self._names))
        return None if (places < 0).any() else places


def wide_table(names: Sequence[str]) -> WideColumns | None:
    return WideColumns(names) if names else None


def wide_columns(spec: FrameSpec, wanted: Sequence[str]) -> WideColumns | None:
    """None unless the variables are those ``wanted``: numeric columns, as they stand."""
    terms = spec.terms
    is_plain = (
        terms.names[terms.has_response :] == terms.bare_names == tuple(wanted)
        and {*spec.levels, *spec.blocks, *spec.units, *spec.unlabelled}.isdisjoint(wanted)
        and spec.offset_code is None
    )
    return wide_table(wanted) if is_plain else None
