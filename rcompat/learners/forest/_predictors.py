"""Predictors as R's ``data.matrix`` codes them, for training and for new rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from ...base._arguments import check_finite
from ...base._columns import Factor, Levels
from ...base._errors import DataError
from ...base._storage import record
from ...base._table import Table, as_table, is_table, numeric_matrix
from ...base._types import Floats, Ints
from ...formula import Block, Frame, FrameSpec, Rows, Value, all_rows
from .kernels._ranks import MOST_LEVELS, Cells, cells_of


@record("forest_predictors")
class Predictors:
    """A forest's variables.

    A matrix's columns are ``unnamed`` and go by their numbers. ``levels`` is None for numbers and
    logicals. ``spec`` is set if the variables come from a formula.
    """

    names: tuple[str, ...]
    levels: tuple[Levels | None, ...]
    unnamed: bool = False
    spec: FrameSpec | None = None

    @cached_property
    def level_counts(self) -> Ints:
        """R's ``ncat``: an ordered factor is split as a number, and counts 1."""
        counts = [len(levels) if levels and not levels.ordered else 1 for levels in self.levels]
        return np.array(counts, np.int64)

    def new_cells(self, newdata: Any) -> tuple[Cells, Rows]:
        """The rows to predict. Incomplete ones are left out after a formula, else refused."""
        if self.spec is not None:
            table = as_table(newdata, "newdata")
            frame = self._spec_for(table).frame_for(table, "na.exclude", check_removed=False)
            return self.encode([frame.columns[name] for name in self.names], "newdata"), frame.rows
        if isinstance(newdata, pd.Series | list | tuple | np.ndarray) and np.ndim(newdata) == 1:
            newdata = np.asarray(newdata)[None, :]
        table = table_of(newdata, "newdata")
        names = self.names if is_table(newdata) and not self.unnamed else table.names
        return self.encode([table.column(name) for name in names], "newdata"), all_rows(table.index)

    def test_cells(self, xtest: Any) -> tuple[Cells, pd.Index]:
        """R takes a test set's columns by position; the same names in another order are matched."""
        table = table_of(xtest, "xtest")
        names = self.names if sorted(table.names) == sorted(self.names) else table.names
        return self.encode([table.column(name) for name in names], "xtest"), table.index

    def encode(self, columns: Sequence[Value], what: str) -> Cells:
        if len(columns) != len(self.names):
            raise DataError(
                f"'{what}' has {len(columns)} columns, but the forest needs {len(self.names)}"
            )
        values = np.empty((len(columns), len(columns[0])))
        for row, column, name, levels in zip(values, columns, self.names, self.levels):
            row[:] = _numbers(column, name, levels)
        check_finite(values.T, what, self.names)
        return cells_of(values, self.level_counts)

    def _spec_for(self, table: Table) -> FrameSpec:
        """As in R, numbers may stand in for an ordered factor's codes."""
        assert self.spec is not None
        kept = {
            name: levels
            for name, levels in self.spec.levels.items()
            if not (levels.ordered and name in table and isinstance(table.column(name), np.ndarray))
        }
        return self.spec if len(kept) == len(self.spec.levels) else replace(self.spec, levels=kept)


def table_of(x: Any, what: str) -> Table:
    """A data frame, or a matrix whose columns go by their numbers as they do in R."""
    if is_table(x):
        table = as_table(x, what)
    else:
        matrix = numeric_matrix(x, what)
        rows, width = matrix.values.shape
        index = pd.RangeIndex(rows) if matrix.index is None else matrix.index
        table = Table([str(j + 1) for j in range(width)], index, matrix.values.T.__getitem__)
    if len(table) == 0:
        raise DataError(f"'{what}' has no rows")
    return table


def predictors_of_table(x: Any) -> tuple[Predictors, Cells, Rows]:
    table = table_of(x, "x")
    columns = [table.column(name) for name in table.names]
    predictors = Predictors(table.names, _levels_of(columns, table.names), unnamed=not is_table(x))
    return predictors, predictors.encode(columns, "x"), all_rows(table.index)


def predictors_of_frame(frame: Frame) -> tuple[Predictors, Cells, Rows]:
    """The variables that the terms name. An interaction only brings in its variables."""
    if len(frame) == 0:
        raise DataError("'data' has no rows to fit")
    names = frame.terms.used_names
    columns = [frame.columns[name] for name in names]
    predictors = Predictors(names, _levels_of(columns, names), spec=frame.spec)
    return predictors, predictors.encode(columns, "data"), frame.rows


def _levels_of(columns: Sequence[Value], names: Sequence[str]) -> tuple[Levels | None, ...]:
    if not columns:
        raise DataError("there are no predictors")
    found = tuple(column.levels if _has_labels(column) else None for column in columns)
    for name, levels in zip(names, found):
        if levels and not levels.ordered and len(levels) > MOST_LEVELS:
            raise DataError(
                f"factor '{name}' has {len(levels)} levels, but a forest can handle {MOST_LEVELS}"
            )
    return found


def _has_labels(column: Value) -> TypeGuard[Factor]:
    return isinstance(column, Factor) and column.levels.kind != "logical"


def _numbers(column: Value, name: str, levels: Levels | None) -> Floats:
    if isinstance(column, Block):
        raise DataError(f"'{name}' has several columns; a forest needs each as its own variable")
    if _has_labels(column):
        if levels is None:
            raise DataError(f"'{name}' was numeric in training, but is now a factor or text")
        return column.recode(levels, name).numeric()
    values = column.numeric() if isinstance(column, Factor) else column
    if levels and not levels.ordered:
        known = np.isin(values, np.arange(1, len(levels) + 1)) | np.isnan(values)
        if not known.all():
            raise DataError(
                f"'{name}' was a factor in training; give its labels or its codes from 1"
            )
    return values
