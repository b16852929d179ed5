"""A table as the numeric columns that preprocessing changes, and the others that it passes on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...base._columns import Factor, is_na
from ...base._errors import DataError
from ...base._table import Matrix, Table, as_table, is_table
from ...base._types import Bools, Floats

#: Columns by name. A step replaces an array, and never changes one.
Numbers = dict[str, Floats]


@dataclass(frozen=True)
class Columns:
    """``table`` is None for a matrix, which holds nothing but numbers."""

    names: Sequence[str]
    numbers: Numbers
    rows: int
    table: Table | None

    def complete(self, numbers: Numbers, removed: Iterable[str]) -> Bools:
        """The rows that miss nothing, in these numbers or in the other columns that stay."""
        missing = np.zeros(self.rows, np.bool_)
        for values in numbers.values():
            missing |= np.isnan(values)
        skipped = {*self.numbers, *removed}
        for position, name in enumerate(self.names):
            if self.table is not None and name not in skipped:
                missing |= self.table.missing(position)
        return ~missing


def read_columns(x: Any, name: str, needed: Iterable[str] = ()) -> Columns:
    """``needed`` are the columns that must be there, and be numeric."""
    if isinstance(x, Matrix) and x.names is not None:
        numbers = dict(zip(x.names, np.array(x.values.T, order="C")))
        columns = Columns(x.names, numbers, len(x.values), None)
    elif is_table(x):
        table, needed = as_table(x, name), dict.fromkeys(needed)
        read = {column: _numbers(table, column, column in needed) for column in table.names}
        numbers = {column: values for column, values in read.items() if values is not None}
        columns = Columns(table.names, numbers, len(table), table)
    else:
        raise DataError(f"'{name}' must be a table with column names, not {type(x).__name__}")
    if len(set(columns.names)) < len(columns.names):
        raise DataError(f"'{name}' has two columns of one name")
    for column in needed:
        if column not in numbers:
            fault = "is not numeric" if column in columns.names else "is missing"
            raise DataError(f"column '{column}' of '{name}' {fault}")
    return columns


def _numbers(table: Table, name: str, is_needed: bool) -> Floats | None:
    given = table.given(name)
    try:
        column = table.column(name)
    except DataError:  # dates, for example
        if np.ndim(given) != 1:
            raise
        return None
    if not isinstance(column, Factor):
        return column
    # pandas cannot know the type of a column of nothing but NA.
    return np.full(len(column), np.nan) if is_needed and is_na(column).all() else None


def stacked(numbers: Numbers, names: Sequence[str]) -> Floats:
    return np.column_stack([numbers[name] for name in names])
