"""Very many new rows: read without a copy, and predicted in blocks that stay in the cache."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ._columns import Column
from ._table import NO_NUMBERS, Numbers, Table, as_table
from ._threads import in_parts
from ._types import Floats

_FEWEST_ROWS_UNCOPIED = 2000
_BLOCK_ROWS = 4096


class _Uncopied(Table):
    def column(self, name: str) -> Column:
        given = self.given(name)
        is_ready = type(given) is np.ndarray and given.dtype == np.float64 and given.ndim == 1
        return given if is_ready else super().column(name)

    def numbers(self, wanted: tuple[str, ...]) -> Numbers:
        return NO_NUMBERS


def uncopied(newdata: Any) -> Any:
    """``newdata``, with its doubles left in the user's memory. No result may refer to them."""
    if not isinstance(newdata, pd.DataFrame) or len(newdata) < _FEWEST_ROWS_UNCOPIED:
        return newdata
    table = as_table(newdata, "newdata")
    return _Uncopied(table.names, table.index, table.given, table.attrs)


def in_blocks(task: Callable[[Floats, slice], object], columns: Floats, nanoseconds: float) -> None:
    """Call ``task`` with each block of rows, copied out of ``columns``, and with its place.

    ``columns`` has a row for each variable. All the calls take about ``nanoseconds``.
    """

    def run(part: slice) -> None:
        for first in range(part.start, part.stop, _BLOCK_ROWS):
            block = slice(first, min(first + _BLOCK_ROWS, part.stop))
            task(np.ascontiguousarray(columns[:, block]), block)

    in_parts(run, columns.shape[1], nanoseconds)
