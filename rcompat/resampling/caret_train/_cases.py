"""Rows to fit to: as the user gave them, and after sampling and preprocessing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ...base._columns import Column, Factor, Levels, as_column, as_factor
from ...base._errors import DataError
from ...base._table import Matrix, Numbers, Table, as_table, is_table, numeric_matrix
from ...base._types import Floats, Ints
from ...declarations import public
from ..splits import down_sampled_rows, up_sampled_rows

OUTCOME = ".outcome"
_SAMPLERS = {"up": up_sampled_rows, "down": down_sampled_rows}

#: Predictors that are all numbers are a Matrix, whose rows cost far less to take.
Predictors: TypeAlias = Matrix | pd.DataFrame


@dataclass(frozen=True, eq=False)
class Cases:
    """The fits that share one of these share its conversions and model matrices.

    ``is_matrix`` says that R would hold ``x`` as one, which ``preProcess`` treats in its own way.
    """

    x: Predictors
    y: Column
    weights: Floats | None = None
    is_matrix: bool = False

    def __len__(self) -> int:
        return len(self.y)

    @property
    def levels(self) -> Levels | None:
        return self.y.levels if isinstance(self.y, Factor) else None

    @cached_property
    def table(self) -> Table:
        return table_of(self.x)

    @cached_property
    def with_outcome(self) -> Table:
        """The data of the formula ``.outcome ~ .``."""
        if isinstance(self.x, Matrix):
            return _NumberTable(self.x, self.y)
        table, y = self.table, self.y
        width = len(table.names)
        return Table(
            (*table.names, OUTCOME), table.index, lambda at: table.given(at) if at < width else y
        )

    @cached_property
    def skips_a_class(self) -> bool:
        """Whether a class without rows comes before one that has some."""
        is_met = (self.y.counts() > 0).tolist() if isinstance(self.y, Factor) else []
        return is_met != sorted(is_met, reverse=True)

    def take(self, rows: Ints) -> Cases:
        weights = None if self.weights is None else self.weights[rows]
        return Cases(rows_of(self.x, rows), self.y[rows], weights, self.is_matrix)

    def y_series(self) -> pd.Series:
        return series_of(self.y, self.table.index)


def series_of(column: Column, index: pd.Index | None) -> pd.Series:
    return column.series(index) if isinstance(column, Factor) else pd.Series(column, index)


def as_predictors(x: Any, name: str, keeps_integers: bool = False) -> Predictors:
    if isinstance(x, Matrix):
        return x
    if not is_table(x):
        raise DataError(f"'{name}' needs column names; give a data frame")
    frame = x if isinstance(x, pd.DataFrame) else as_table(x, name).to_frame()
    kinds = "f" if keeps_integers else "fiu"
    if all(isinstance(dtype, np.dtype) and dtype.kind in kinds for dtype in frame.dtypes):
        return numeric_matrix(frame, name)
    return frame.rename(columns=str)


def names_of(x: Predictors) -> tuple[str, ...]:
    return x.names or () if isinstance(x, Matrix) else tuple(x.columns)


def rows_of(x: Predictors, rows: Ints) -> Predictors:
    if isinstance(x, Matrix):
        return Matrix(
            x.values.take(rows, axis=0), x.names, None if x.index is None else x.index.take(rows)
        )
    return x.take(rows)


def unlabelled(x: Predictors) -> Predictors:
    """With the rows numbered from 0. A matrix then has no index, which is slow to take rows of."""
    return Matrix(x.values, x.names) if isinstance(x, Matrix) else x.reset_index(drop=True)


def is_finite(x: Table) -> bool:
    """Whether this is a matrix of finite numbers."""
    return isinstance(x, _NumberTable) and x.is_finite


def frame_of(x: Predictors) -> pd.DataFrame:
    """A copy for users."""
    if isinstance(x, Matrix):
        return pd.DataFrame(x.values, x.index, list(names_of(x)), copy=True)
    return x.copy()


def table_of(x: Predictors) -> Table:
    if not isinstance(x, Matrix):
        return as_table(x)
    table = _NumberTable(x)
    table.memo["matrix"] = x
    return table


class _Vectors:
    """Reads a `_NumberTable`. Its own method would be a cycle, which keeps the rows in memory."""

    def __init__(self, x: Matrix, y: Column | None) -> None:
        self.x, self.y = x, y

    @cached_property
    def of_x(self) -> Floats:
        return np.ascontiguousarray(self.x.values.T)

    def __call__(self, position: int) -> Any:
        return self.of_x[position] if position < len(self.of_x) else self.y


class _NumberTable(Table):
    """A matrix, and perhaps the response, as a table whose columns need no conversion."""

    def __init__(self, x: Matrix, y: Column | None = None) -> None:
        self._vectors = _Vectors(x, y)
        index = pd.RangeIndex(len(x.values)) if x.index is None else x.index
        super().__init__(names_of(x) + (OUTCOME,) * (y is not None), index, self._vectors)

    @cached_property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self._vectors.x.values).all())

    def column(self, name: str) -> Column:
        return self.given(name)

    def _gather(self, wanted: list[str]) -> Numbers:
        names = names_of(self._vectors.x)
        if [name for name in wanted if name != OUTCOME] != list(names):
            return super()._gather(wanted)
        return Numbers(names, self._vectors.of_x)


def as_response(y: Any, name: str) -> Column:
    column = as_column(y, name)
    if not isinstance(column, Factor):
        return column
    if column.levels.kind == "logical":
        raise DataError(f"'{name}' must be a factor or numeric, but is logical; use factor()")
    return as_factor(column, name)


@dataclass(frozen=True)
class Preparation:
    """What happens to training rows before a fit. Only ``sampling`` draws from the stream."""

    methods: Any
    options: Mapping[str, Any]
    sampling: Mapping[str, Any] | None = None

    def __call__(self, cases: Cases) -> tuple[Cases, Any]:
        """The rows to fit to, and the ``preProcess`` object, if any, for new rows."""
        transformation = None
        if self.sampling and self.sampling["first"]:
            cases = _sampled(cases, self.sampling["func"])
        if self.methods is not None:
            options = {name: value for name, value in self.options.items() if name != "ICAcomp"}
            transformation = public("preProcess")(
                cases.x if cases.is_matrix else cases.table, method=self.methods, **options
            )
            cases = Cases(transformed(transformation, cases.x), cases.y, cases.weights)
        if self.sampling and not self.sampling["first"]:
            cases = _sampled(cases, self.sampling["func"])
        return cases, transformation


def transformed(transformation: Any, x: Predictors) -> Predictors:
    if transformation is None:
        return x
    if isinstance(x, Matrix):
        return transformation.apply(x)
    return as_predictors(transformation.predict(x), "x")


def _sampled(cases: Cases, sampler: Any) -> Cases:
    """As in caret, the weights stay as they are, so a method that uses them fails."""
    if isinstance(sampler, str):
        assert isinstance(cases.y, Factor)
        rows = _SAMPLERS[sampler](cases.y)
        x, y = rows_of(cases.x, rows), cases.y[rows]
    else:
        drawn = sampler(frame_of(cases.x), cases.y_series())
        if not isinstance(drawn, Mapping) or not {"x", "y"} <= set(drawn):
            raise TypeError("a 'sampling' function must return a dict with 'x' and 'y'")
        assert cases.levels is not None
        x, y = (
            as_predictors(drawn["x"], "x", True),
            as_factor(drawn["y"], "y").recode(cases.levels, "y"),
        )
    return Cases(unlabelled(x), y, cases.weights)
