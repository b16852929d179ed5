"""A few new rows of many numeric columns, taken at once: column by column costs far more."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..base._types import Floats, Ints
from ._frame import FrameSpec
from ._syntax import Name

_FEWEST_COLUMNS, _MOST_ROWS = 100, 1000
_PLAIN_TYPES = frozenset(map(np.dtype, (np.float64, np.float32, np.int64, np.int32)))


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
        types = newdata.dtypes.to_numpy()
        if _PLAIN_TYPES.issuperset(types.tolist()):
            numbers = newdata.to_numpy(np.float64)[:, places]
        elif _PLAIN_TYPES.issuperset(types[places].tolist()):
            numbers = newdata.take(places, axis=1).to_numpy(np.float64)
        else:
            return None
        return None if np.isnan(numbers).any() else numbers

    def _places_in(self, columns: pd.Index) -> Ints | None:
        if columns.inferred_type != "string" or not columns.is_unique:
            return None
        places = columns.get_indexer(self._names)
        return None if (places < 0).any() else places


def wide_columns(spec: FrameSpec) -> WideColumns | None:
    """None unless the terms are many, and each is a numeric column of the data as it stands."""
    terms = spec.terms
    first = int(terms.has_response)
    names = terms.names[first:]
    is_plain = (
        len(names) >= _FEWEST_COLUMNS
        and terms.members == tuple((first + place,) for place in range(len(names)))
        and all(type(node) is Name for node in terms.expressions[first:])
        and {*spec.levels, *spec.blocks, *spec.units, *spec.unlabelled}.isdisjoint(names)
        and spec.offset_code is None
    )
    return WideColumns(names) if is_plain else None
