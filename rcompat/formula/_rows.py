"""Which of the input's rows a frame holds, and how results go back to those rows."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..base._columns import Levels
from ..base._storage import record
from ..base._types import Ints


@record("rows")
class Rows:
    """The input's rows after ``subset`` (the *selected* rows) and after the NA action (the *kept*).

    ``source`` is the input's index. ``selected`` holds positions in it, or None for all rows.
    ``omitted`` holds positions among the selected rows. All count from 0. ``pads`` is set by
    na.exclude. Where a method takes ``pad``, None means as ``pads`` says, like R's ``naresid``.
    """

    source: pd.Index
    selected: Ints | None
    omitted: Ints
    pads: bool = False

    def __len__(self) -> int:
        """The number of kept rows."""
        return self.n_selected - self.n_dropped

    @property
    def n_selected(self) -> int:
        return len(self.source if self.selected is None else self.selected)

    @property
    def n_dropped(self) -> int:
        """How many rows the NA action dropped."""
        return len(self.omitted)

    @cached_property
    def kept(self) -> Ints:
        """The kept rows' positions in the input."""
        return self._survivors if self.selected is None else self.selected[self._survivors]

    @cached_property
    def index(self) -> pd.Index:
        """The kept rows' labels."""
        return self.source.take(self.kept) if self.n_dropped else self.selected_index

    @cached_property
    def selected_index(self) -> pd.Index:
        return self.source if self.selected is None else self.source.take(self.selected)

    @cached_property
    def _survivors(self) -> Ints:
        return np.delete(np.arange(self.n_selected), self.omitted)

    @property
    def na_action(self) -> pd.Series | None:
        """R's ``na.action`` field: the dropped rows' positions from 1, under their labels."""
        if not self.n_dropped:
            return None
        return pd.Series(self.omitted + 1, index=self.selected_index.take(self.omitted))

    def naprint(self) -> str:
        """R's ``naprint``; empty if no row was dropped."""
        plural = "" if self.n_dropped == 1 else "s"
        text = f"{self.n_dropped} observation{plural} deleted due to missingness"
        return text if self.n_dropped else ""

    def pad(self, values: Any, fill: float = np.nan) -> Any:
        """An array over the kept rows, with ``fill`` put in for the dropped ones."""
        if not self.n_dropped:
            return values
        dtype = values.dtype if isinstance(fill, int) else np.result_type(values, np.float64)
        padded = np.full((self.n_selected, *values.shape[1:]), fill, dtype=dtype)
        padded[self._survivors] = values
        return padded

    def series(self, values: Any, pad: bool | None = None) -> pd.Series:
        """A number for each kept row, under the input's index."""
        return pd.Series(*self._with_index(values, pad, np.nan), copy=True)

    def factor(self, codes: Ints, levels: Levels, pad: bool | None = None) -> pd.Series:
        """A level's code, from 0, for each kept row, as a categorical Series."""
        return levels.series(*self._with_index(codes, pad, -1))

    def table(self, values: Any, columns: Sequence[Any], pad: bool | None = None) -> pd.DataFrame:
        """A matrix with a row for each kept row."""
        padded, index = self._with_index(values, pad, np.nan)
        return pd.DataFrame(padded, index=index, columns=list(columns), copy=True)

    def _with_index(self, values: Any, pad: bool | None, fill: float) -> tuple[Any, pd.Index]:
        if self.pads if pad is None else pad:
            return self.pad(values, fill), self.selected_index
        return values, self.index


def all_rows(index: pd.Index) -> Rows:
    """Every row is kept: for fits by ``x, y``."""
    return Rows(index, None, np.empty(0, dtype=np.int64))
