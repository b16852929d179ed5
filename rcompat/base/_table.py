"""Users' tables and matrices, read without the cost of pandas."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ._columns import Column, Factor, as_column, holds_integers, index_of, is_na
from ._errors import DataError
from ._types import Bools, Floats, Ints


class Table:
    """A data frame whose columns are converted when first used.

    Nothing modifies a Table or its columns. Whoever passes the same one to several fits thereby
    shares the conversions and whatever the learners leave in ``memo``, such as model matrices.
    """

    def __init__(self, names: Sequence[str], index: pd.Index, read: Callable[[int], Any]) -> None:
        self.names = tuple(names)
        self.index = index
        self.memo: dict[Any, Any] = {}
        self._read = read
        self._positions = {name: position for position, name in enumerate(self.names)}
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

    def column(self, name: str) -> Column:
        if name not in self._columns:
            if name not in self._positions:
                raise DataError(f"the data has no column '{name}'")
            if name in self._repeated:
                raise DataError(f"the data has more than one column named '{name}'")
            self._columns[name] = as_column(self._read(self._positions[name]), name)
        return self._columns[name]

    def missing(self, position: int) -> Bools:
        """Where a column is NA. It is not converted, so it may be of any type."""
        values = self._read(position)
        return is_na(values) if isinstance(values, Factor) else np.asarray(pd.isna(values))

    def is_integer(self, name: str) -> bool:
        return holds_integers(self._read(self._positions[name]))

    def take(self, rows: Ints) -> Table:
        """The rows at these positions, from 0."""

        def read(position: int) -> Any:
            name = self.names[position]
            return (self._read(position) if self.is_integer(name) else self.column(name))[rows]

        return Table(self.names, self.index.take(rows), read)

    def to_frame(self) -> pd.DataFrame:
        """The table for users: integers and logicals go back to their plain types."""
        columns = {name: self._plain_values(name) for name in self.names}
        return pd.DataFrame(columns, index=self.index)

    def _plain_values(self, name: str) -> Any:
        column = self.column(name)
        if not isinstance(column, Factor):
            return self._read(self._positions[name]) if self.is_integer(name) else column
        values = column.series().array
        return values if column.levels.kind == "factor" else np.asarray(values)


def as_table(data: Any, name: str = "data") -> Table:
    """A DataFrame, a Polars or Arrow table, a dict of columns, or a matrix (columns V1, ...)."""
    if isinstance(data, Table):
        return data
    if isinstance(data, pd.DataFrame):
        # Indexing by name would build a Series, which costs more than most small fits.
        return Table(list(map(str, data.columns.tolist())), data.index, data._get_column_array)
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
    columns = [[value] if np.isscalar(value) else value for value in data.values()]
    lengths = {
        str(key): len(column if hasattr(column, "__len__") else as_column(column, str(key)))
        for key, column in zip(data, columns)
    }
    n = max(lengths.values(), default=0)
    for position, (key, length) in enumerate(lengths.items()):
        if np.isscalar(list(data.values())[position]):
            columns[position] = columns[position] * n
        elif length != n:
            raise DataError(f"column '{key}' of '{name}' has {length} values, but others have {n}")
        if isinstance(columns[position], list | tuple | range):
            columns[position] = pd.Series(columns[position])
    indexes = (index for index in map(index_of, data.values()) if index is not None)
    arrays = [column.array if isinstance(column, pd.Series) else column for column in columns]
    return Table(list(lengths), next(indexes, pd.RangeIndex(n)), arrays.__getitem__)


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
    if isinstance(x, pd.DataFrame) and len(blocks := x._mgr.blocks) == 1:
        if blocks[0].dtype == np.float64:
            values = np.array(x.to_numpy(), order="C")
            return Matrix(values, tuple(map(str, x.columns.tolist())), x.index)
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
