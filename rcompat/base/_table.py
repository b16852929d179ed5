"""Users' tables and matrices, read without the cost of pandas."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ._columns import Column, Factor, as_column, holds_integers, index_of, is_na
from ._errors import DataError
from ._pandas import column_names, column_reader, is_plain_numbers, numeric_rows
from ._times import Times, as_times
from ._types import Bools, Floats, Ints

_COLUMN_ATTRIBUTES = ("contrasts", "units", "matrices")


class Numbers(NamedTuple):
    """Numeric columns that were converted together. ``values`` has a row for each."""

    names: tuple[str, ...]
    values: Floats

    def are_complete(self) -> bool:
        lowest = np.minimum.reduce(self.values, axis=None, initial=0.0)  # NaN if any is
        return bool(lowest == lowest)


NO_NUMBERS = Numbers((), np.empty((0, 0)))


class Table:
    """A data frame whose columns are converted when first used.

    Nothing modifies a Table or its columns. Whoever passes the same one to several fits thereby
    shares the conversions and whatever the learners leave in ``memo``, such as model matrices.

    ``attrs`` is what R hangs on columns: their "contrasts", "units" and "matrices". ``scalars``
    holds a dict's single values, which are columns too, and its short vectors, which are not.
    """

    def __init__(
        self,
        names: Sequence[str],
        index: pd.Index,
        read: Callable[[int], Any],
        attrs: Mapping[Any, Any] | None = None,
        scalars: Mapping[str, Any] | None = None,
    ) -> None:
        self.names = tuple(names)
        self.index = index
        self.attrs = attrs or {}
        self.scalars = scalars or {}
        self._origin: tuple[Table, Ints] | None = None
        self.memo: dict[Any, Any] = {}
        self._read = read
        self._positions = dict(zip(self.names, range(len(self.names))))
        self._columns: dict[str, Column] = {}
        self._repeated = (
            {name for name, count in Counter(self.names).items() if count > 1}
            if len(self._positions) < len(self.names)
            else set()
        )

    def __len__(self) -> int:
        return len(self.index)

    def __contains__(self, name: str) -> bool:
        return name in self._positions

    def given(self, column: str | int) -> Any:
        """The unconverted values of a column, by its name or its position from 0."""
        if isinstance(column, int):
            return self._read(column)
        if column not in self._positions:
            raise DataError(f"the data has no column '{column}'")
        if column in self._repeated:
            raise DataError(f"the data has more than one column named '{column}'")
        return self._read(self._positions[column])

    def column(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = as_column(self.given(name), name)
        return self._columns[name]

    def numbers(self, wanted: tuple[str, ...]) -> Numbers:
        """Those of these columns that are plain numbers, which is far quicker than one by one."""
        key = ("numbers", wanted)
        if key not in self.memo:
            present = [name for name in wanted if name in self._positions]
            found = self._gather(present) if present and not self._repeated else NO_NUMBERS
            self._columns.update(zip(found.names, found.values))
            self.memo[key] = found
        return self.memo[key]

    def _gather(self, wanted: list[str]) -> Numbers:
        if self._origin is not None:
            table, rows = self._origin
            names, values = table.numbers(tuple(wanted))
            return Numbers(names, values.take(rows, axis=1)) if names else NO_NUMBERS
        given = {name: self._read(self._positions[name]) for name in wanted}
        plain = {name: v for name, v in given.items() if is_plain_numbers(v)}
        return Numbers(tuple(plain), np.array(list(plain.values()), np.float64))

    def times(self, name: str) -> Times | None:
        """A column of dates, times or durations as R's numbers; None for any other."""
        if self._origin is not None:  # all the rows decide on the unit
            table, rows = self._origin
            times = table.times(name)
            return None if times is None else times[rows].view(Times)
        if ("times", name) not in self.memo:
            values, unit = self.given(name), self.attrs.get("units", {}).get(name)
            is_vector = not isinstance(values, Factor) and len(getattr(values, "shape", ())) < 2
            self.memo["times", name] = as_times(values, unit, name) if is_vector else None
        return self.memo["times", name]

    def missing(self, position: int) -> Bools:
        """Where a column is NA. It is not converted, so it may be of any type."""
        values = self._read(position)
        cells = is_na(values) if isinstance(values, Factor) else np.asarray(pd.isna(values))
        return cells if cells.ndim == 1 else cells.any(axis=1)

    def is_integer(self, name: str) -> bool:
        return holds_integers(self._read(self._positions[name]))

    def take(self, rows: Ints) -> Table:
        """The rows at these positions, from 0."""

        def read(position: int) -> Any:
            name = self.names[position]
            column = self._converted(name)
            if column is not None:
                return column[rows]
            given = self.given(name)
            return given.take(rows) if is_table(given) else given[rows]

        taken = Table(self.names, self.index.take(rows), read, self.attrs, self.scalars)
        taken._origin = self, rows
        return taken

    def to_frame(self) -> pd.DataFrame:
        """The table for users: integers, logicals, text and dates go back to their plain types.

        A matrix is spread over columns, which ``attrs`` ties together for formulas.
        """
        columns: dict[str, Any] = {}
        attrs = {key: dict(self.attrs.get(key, {})) for key in _COLUMN_ATTRIBUTES}
        for name in self.names:
            values = self._plain_values(name)
            if np.ndim(values) == 2:
                matrix = numeric_matrix(values, name)
                ends = matrix.names or range(1, matrix.values.shape[1] + 1)
                attrs["matrices"][name] = tuple(f"{name}.{end}" for end in ends)
                columns |= dict(zip(attrs["matrices"][name], matrix.values.T))
                continue
            columns[name] = values
            if self._converted(name) is None and (times := self.times(name)) is not None:
                attrs["units"][name] = times.unit
        frame = pd.DataFrame(columns, index=self.index)
        frame.attrs = {key: value for key, value in attrs.items() if value}
        return frame

    def _converted(self, name: str) -> Column | None:
        """None where conversion would lose the type, or where only a formula can convert."""
        if self.is_integer(name) or isinstance(self.given(name), pd.DataFrame):
            return None
        try:
            return self.column(name)
        except DataError:
            return None

    def _plain_values(self, name: str) -> Any:
        column = self._converted(name)
        if not isinstance(column, Factor):
            return self.given(name) if column is None else column
        values = column.series().array
        is_declared = column.levels.kind == "factor" and not column.levels.from_text
        return values if is_declared else np.asarray(values)


def as_table(data: Any, name: str = "data") -> Table:
    """A DataFrame, a Polars or Arrow table, a dict of columns, or a matrix (columns V1, ...)."""
    if isinstance(data, Table):
        return data
    if isinstance(data, pd.DataFrame):
        return Table(column_names(data), data.index, column_reader(data), data.attrs)
    if _is_foreign_table(data):
        if hasattr(data, "column_names"):
            return as_table(data.to_pandas(), name)
        data = data.to_dict()
    if isinstance(data, Mapping):
        return _table_of_columns(data, name)
    if isinstance(data, np.ndarray) and data.ndim == 2:
        names = [f"V{position + 1}" for position in range(data.shape[1])]
        return Table(names, pd.RangeIndex(len(data)), lambda position: data[:, position])
    raise DataError(f"'{name}' must be a data frame, not {type(data).__name__}")


def is_table(data: Any) -> bool:
    """Whether R would see a data frame rather than a matrix or a vector."""
    if isinstance(data, Mapping):
        return not hasattr(data, "toarray")  # SciPy's dok format is a dict too
    return isinstance(data, Table | pd.DataFrame) or _is_foreign_table(data)


def _is_foreign_table(data: Any) -> bool:
    library = type(data).__module__.partition(".")[0]
    return library in ("polars", "pyarrow") and len(getattr(data, "shape", ())) == 2


def _table_of_columns(data: Mapping[Any, Any], name: str) -> Table:
    """A dict may also hold what a formula names beside columns: matrices, frames and options."""
    columns = {str(key): _entry(value, str(key)) for key, value in data.items()}
    scalars: dict[str, Any] = {key: value for key, value in columns.items() if np.isscalar(value)}
    n = max((1 if key in scalars else len(value) for key, value in columns.items()), default=0)
    columns |= {key: pd.Series([value] * n).array for key, value in scalars.items()}
    short = {key: value for key, value in columns.items() if len(value) != n}
    scalars |= {key: np.array(value) for key, value in short.items() if np.ndim(value) == 1}
    names = list(columns)

    def read(position: int) -> Any:
        if (key := names[position]) in short:
            found = f"has {len(short[key])} values, but others have {n}"
            raise DataError(f"column '{key}' of '{name}' {found}")
        return columns[key]

    attrs: dict[str, dict[str, Any]] = {key: {} for key in _COLUMN_ATTRIBUTES}
    for key, value in data.items():
        for attribute, declared in value.attrs.items() if isinstance(value, pd.Series) else ():
            if attribute in attrs and value.name in declared:
                attrs[attribute][str(key)] = declared[value.name]
    indexes = (index for index in map(index_of, data.values()) if index is not None)
    index = next((index for index in indexes if len(index) == n), pd.RangeIndex(n))
    return Table(names, index, read, attrs, scalars)


def _entry(value: Any, name: str) -> Any:
    if isinstance(value, list | tuple | range):
        is_nested = len(value) > 0 and np.ndim(value[0]) == 1
        return numeric_matrix(value, name).values if is_nested else pd.Series(value).array
    if _is_foreign_table(value):
        return as_table(value, name).to_frame()
    if not np.isscalar(value) and not hasattr(value, "__len__"):
        return as_column(value, name)
    return value.array if isinstance(value, pd.Series) else value


@dataclass(frozen=True, eq=False)
class Matrix:
    """Doubles in row-major order, with the labels that the input had."""

    values: Floats
    names: tuple[str, ...] | None = None
    index: pd.Index | None = None

    def labelled(self, values: Floats) -> Floats | pd.DataFrame:
        """Values of the same shape, as a DataFrame if the input had column names."""
        if self.names is None:
            return values
        return pd.DataFrame(values, index=self.index, columns=list(self.names))


def numeric_matrix(x: Any, name: str = "x") -> Matrix:
    """R's ``as.matrix`` of numbers: a vector is one column; logicals are 0 and 1.

    The values share no memory with the user's data. They may hold NA: see `check_finite`.
    """
    if isinstance(x, Matrix):
        return x
    if isinstance(x, pd.DataFrame) and (values := numeric_rows(x)) is not None:
        return Matrix(values, tuple(column_names(x)), x.index)
    if is_table(x):
        table = as_table(x, name)
        if "matrix" not in table.memo:
            values = np.empty((len(table), len(table.names)))
            for position, column in enumerate(table.names):
                values[:, position] = _numbers(
                    table.column(column), f"column '{column}' of '{name}'"
                )
            table.memo["matrix"] = Matrix(values, table.names, table.index)
        return table.memo["matrix"]
    if hasattr(x, "toarray"):
        raise DataError(f"'{name}' is sparse; this function needs a dense matrix")
    nested = isinstance(x, list | tuple) and len(x) > 0 and np.ndim(x[0]) > 0
    if not nested and len(getattr(x, "shape", ())) != 2:
        vector = _numbers(as_column(x, name), f"'{name}'")
        return Matrix(vector.reshape(-1, 1), None, index_of(x))
    array = np.array(x, dtype=object) if nested else np.asanyarray(x)
    if array.ndim != 2:
        raise DataError(f"the rows of '{name}' must be vectors of one length")
    cells = array.ravel() if np.ma.isMaskedArray(array) else np.asarray(array).ravel()
    return Matrix(_numbers(as_column(cells, name), f"'{name}'").reshape(array.shape))


def _numbers(column: Column, what: str) -> Floats:
    if not isinstance(column, Factor):
        return column
    if column.levels.kind != "logical":
        raise DataError(f"{what} must be numeric, but is a factor or text")
    return column.numeric()
