"""Predictors as R's ``data.matrix`` codes them, for training and for new rows.

That function numbers text by its sorted labels, and the forest then splits those numbers. It does
so afresh for each table, so R miscodes new rows that lack some of the labels.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from ...base._arguments import check_finite
from ...base._blocks import uncopied
from ...base._columns import Factor, Levels, is_text
from ...base._errors import DataError, RDefectWarning, warn
from ...base._storage import record
from ...base._table import Table, as_table, is_table, numeric_matrix
from ...base._types import Floats, Ints
from ...formula import (
    Block,
    Frame,
    FrameSpec,
    Rows,
    Value,
    WideColumns,
    all_rows,
    wide_columns,
    wide_table,
)
from .kernels._ranks import MOST_LEVELS, Cells, cells_of


@record("forest_predictors")
class Predictors:
    """A forest's variables.

    A matrix's columns are ``unnamed`` and go by their numbers. ``levels`` is None for numbers and
    logicals. ``spec`` is set if the variables come from a formula. ``text`` names the variables
    that were text, whose ``levels`` are ordered. R saves no trace of those, so in a forest that
    was ``saved_by_r`` any number may have been text.
    """

    names: tuple[str, ...]
    levels: tuple[Levels | None, ...]
    unnamed: bool = False
    spec: FrameSpec | None = None
    text: tuple[str, ...] = ()
    saved_by_r: bool = False

    @cached_property
    def level_counts(self) -> Ints:
        """R's ``ncat``: an ordered factor is split as a number, and counts 1."""
        counts = [len(levels) if levels and not levels.ordered else 1 for levels in self.levels]
        return np.array(counts, np.int64)

    def new_cells(self, newdata: Any) -> tuple[Cells, Rows]:
        """The rows to predict. Incomplete ones are left out after a formula, else refused."""
        if (numbers := self._plain_numbers(newdata)) is not None:
            check_finite(numbers, "newdata", self.names)
            index = newdata.index if is_table(newdata) else pd.RangeIndex(len(numbers))
            values = np.array(numbers.T, np.float64, order="C")
            return cells_of(values, self.level_counts), all_rows(index)
        columns, rows = self._new_columns(uncopied(newdata))
        for position, (name, levels, column) in enumerate(zip(self.names, self.levels, columns)):
            if not _has_labels(column):
                continue
            if levels is None and self.saved_by_r and is_text(column):
                columns[position] = column.drop_unused().numeric()
                warn(
                    f"R saved no labels for '{name}', so as in R its text is numbered by the "
                    "labels in 'newdata'; that is right only if they are those of training",
                    RDefectWarning,
                )
            elif levels and name in self.text and _numbered_otherwise(column, levels, name):
                _warn_that_r_miscodes(name, "newdata")
        return self.encode(columns, "newdata"), rows

    def test_cells(self, xtest: Any) -> tuple[Cells, pd.Index]:
        """R takes a test set's columns by position; the same names in another order are matched."""
        table = table_of(xtest, "xtest")
        names = self.names if sorted(table.names) == sorted(self.names) else table.names
        if names != table.names:
            warn(
                "'xtest' has the predictors in another order; they are matched by name, "
                "whereas R takes them by position"
            )
        columns: list[Value] = [table.column(name) for name in names]
        for position, (name, levels, column) in enumerate(zip(self.names, self.levels, columns)):
            if not (levels and _has_labels(column) and is_text(column)):
                continue
            if name in self.text:  # test votes use draws, so this coding shapes the trees
                columns[position] = _numbered_as_in_r(column, levels, name)
            elif _numbered_otherwise(column, levels, name):
                _warn_that_r_miscodes(name, "xtest")
        return self.encode(columns, "xtest"), table.index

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

    @cached_property
    def _all_numbers(self) -> bool:
        return all(levels is None for levels in self.levels)

    @cached_property
    def _wide(self) -> WideColumns | None:
        if self.unnamed or not self._all_numbers:
            return None
        return wide_table(self.names) if self.spec is None else wide_columns(self.spec, self.names)

    def _plain_numbers(self, newdata: Any) -> Floats | None:
        """New rows as a matrix, if they can be taken at once rather than column by column."""
        if type(newdata) is not np.ndarray:
            return self._wide.of(newdata) if self._wide else None
        is_plain = newdata.dtype.kind in "fiu" and newdata.size and newdata.ndim in (1, 2)
        fits = is_plain and newdata.shape[-1] == len(self.names)
        return np.atleast_2d(newdata) if fits and self.spec is None and self._all_numbers else None

    def _new_columns(self, newdata: Any) -> tuple[list[Value], Rows]:
        if self.spec is not None:
            table = as_table(newdata, "newdata")
            frame = self._spec_for(table).frame_for(table, "na.exclude", check_removed=False)
            return [frame.columns[name] for name in self.names], frame.rows
        if isinstance(newdata, pd.Series | list | tuple | np.ndarray) and np.ndim(newdata) == 1:
            newdata = np.asarray(newdata)[None, :]
        table = table_of(newdata, "newdata")
        names = self.names if is_table(newdata) and not self.unnamed else table.names
        return [table.column(name) for name in names], all_rows(table.index)

    def _spec_for(self, table: Table) -> FrameSpec:
        """As in R, numbers may stand in for the codes of an ordered factor or of text."""
        assert self.spec is not None
        kept = {
            name: levels
            for name, levels in self.spec.levels.items()
            if not (levels.ordered or name in self.text)
            or not (name in table and isinstance(table.column(name), np.ndarray))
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
    predictors = _learned(table.names, columns, unnamed=not is_table(x))
    return predictors, predictors.encode(columns, "x"), all_rows(table.index)


def predictors_of_frame(frame: Frame) -> tuple[Predictors, Cells, Rows]:
    """The variables that the terms name. An interaction only brings in its variables."""
    if len(frame) == 0:
        raise DataError("'data' has no rows to fit")
    names = frame.terms.used_names
    columns = [frame.columns[name] for name in names]
    predictors = _learned(names, columns, spec=frame.spec)
    return predictors, predictors.encode(columns, "data"), frame.rows


def _learned(names: tuple[str, ...], columns: Sequence[Value], **origin: Any) -> Predictors:
    if not columns:
        raise DataError("there are no predictors")
    text = tuple(name for name, column in zip(names, columns) if is_text(column))
    predictors = Predictors(names, tuple(map(_levels_of, columns, names)), text=text, **origin)
    if text:
        warn(
            f"as in R, text ({', '.join(text)}) is numbered in alphabetical order and split like "
            "numbers; to split by groups of labels, make it a factor first, as in "
            f"data[{text[0]!r}] = factor(data[{text[0]!r}])",
            RDefectWarning,
        )
    return predictors


def _levels_of(column: Value, name: str) -> Levels | None:
    if not _has_labels(column):
        return None
    if is_text(column):
        return Levels(column.drop_unused().levels.labels, ordered=True)
    if not column.levels.ordered and len(column.levels) > MOST_LEVELS:
        raise DataError(
            f"factor '{name}' has {len(column.levels)} levels, "
            f"but a forest can handle {MOST_LEVELS}"
        )
    return column.levels


def _numbered_otherwise(column: Factor, trained: Levels, name: str) -> bool:
    """Whether numbering the labels that occur gives other codes than training did."""
    own, by_label = column.drop_unused().codes, column.recode(trained, name).codes
    return not np.array_equal(own, by_label)


def _numbered_as_in_r(column: Factor, trained: Levels, name: str) -> Floats:
    own = column.drop_unused()
    if own.levels.labels != trained.labels[: len(own.levels)]:
        warn(
            f"as in R, the text '{name}' is numbered by the labels in 'xtest', which are not those "
            "of training, so the test results are miscoded; make it a factor before splitting",
            RDefectWarning,
        )
    return own.numeric()


def _warn_that_r_miscodes(name: str, what: str) -> None:
    warn(
        f"'{name}' is coded by the labels of training; R numbers text by the labels in '{what}' "
        "alone, and so gives other, wrong predictions for these rows"
    )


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
