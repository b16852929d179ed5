"""What the names in a formula stand for: columns, matrices, data frames and single values."""

from __future__ import annotations

import difflib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..base._arguments import LARGEST_COUNT
from ..base._columns import Factor, as_column, holds_integers, is_na
from ..base._errors import DataError, FormulaError
from ..base._table import Table, as_table, is_table, numeric_matrix
from ..base._times import Times
from ._values import Block, Integers, Value, kind_of


@dataclass(frozen=True)
class Scope:
    """A table, and what a fit notes about it so that new rows are read alike.

    ``units`` holds the unit of each date, time or duration, and ``scalars`` the single values of a
    dict, which new data need not repeat. In training both are filled in, and so is
    ``durations``, which tells R's ``difftime`` from its dates and times.
    """

    table: Table
    units: dict[str, str] = field(default_factory=dict)
    scalars: dict[str, Any] = field(default_factory=dict)
    is_training: bool = True
    text_is_factor: bool = False
    durations: set[str] = field(default_factory=set)

    def __contains__(self, name: str) -> bool:
        return name in self.table or name in self.scalars or name in matrices_in(self.table)

    def value(self, name: str, for_each_row: bool) -> Value:
        """A single value is repeated for each row, unless it serves as an option."""
        table = self.table
        if name not in self:
            raise self.not_found(name)
        if name in table.scalars and self.is_training:
            self.scalars[name] = table.scalars[name]
        if name in table.scalars or (name not in table and name in self.scalars):
            given = table.scalars[name] if name in table.scalars else self.scalars[name]
            given = (
                np.full(len(table) if for_each_row else 1, given) if np.isscalar(given) else given
            )
            value = as_column(given, name)
            return _whole(value) if holds_integers(given) else value
        return self.column(table, name, name)

    def column(self, table: Table, name: str, key: str) -> Value:
        """A column of the data or of a frame in it. Its unit is noted under ``key``."""
        value = self.in_training_unit(key, variable_in(table, name))
        return _whole(value) if type(value) is np.ndarray and table.is_integer(name) else value

    def operand(self, value: Value | None) -> Value | None:
        """To functions and operators, a text column is text: ``as.numeric`` reads its numbers."""
        if isinstance(value, Factor) and value.levels.from_text and not self.text_is_factor:
            return Factor(value.codes, replace(value.levels, kind="character"))
        return value

    def frame(self, name: str) -> Table | None:
        """The data frame that the data holds under this name, if it does."""
        if name not in self.table or name in self.table.scalars:
            return None
        key = ("inner frame", name)
        if key not in self.table.memo:
            given = self.table.given(name)
            self.table.memo[key] = as_table(given, name) if is_table(given) else None
        return self.table.memo[key]

    def in_training_unit(self, key: str, value: Value) -> Value:
        if isinstance(value, Times):
            if self.is_training:
                self.units.setdefault(key, value.unit)
                self.durations.update([key] * value.is_duration)
            return value.in_unit(self.units.get(key) or value.unit)
        if key in self.units and (isinstance(value, Block) or not is_na(value).all()):
            raise DataError(
                f"variable '{key}' was fitted with dates, times or durations, "
                f"but type {kind_of(value)} was supplied"
            )
        return value

    def not_found(self, name: str) -> FormulaError:
        nearest = difflib.get_close_matches(name, self.table.names, n=1)
        hint = f"; did you mean '{nearest[0]}'?" if nearest else ""
        return FormulaError(f"object '{name}' not found in the data{hint}")


def _whole(value: Value) -> Value:
    fits = isinstance(value, np.ndarray) and not (abs(value) > LARGEST_COUNT).any()
    return value.view(Integers) if fits and isinstance(value, np.ndarray) else value


def variable_in(table: Table, name: str) -> Value:
    """A column, a matrix, or dates as their numbers."""
    if name not in table and name in (matrices := matrices_in(table)):
        values = numeric_matrix({column: table.column(column) for column in matrices[name]}, name)
        names = tuple(column.removeprefix(f"{name}.") for column in matrices[name])
        return Block(values.values, names)
    try:
        return table.column(name)
    except DataError:
        if len(getattr(given := table.given(name), "shape", ())) == 2:
            matrix = numeric_matrix(given, name)
            is_numbered = matrix.names == tuple(map(str, range(matrix.values.shape[1])))
            return Block(matrix.values, None if is_numbered else matrix.names)
        if (times := table.times(name)) is None:
            raise
        return times


def matrices_in(table: Table) -> dict[str, tuple[str, ...]]:
    """The matrix columns of a saved frame, each with the columns that it is spread over."""
    declared = table.attrs.get("matrices", {})
    return {
        name: tuple(columns)
        for name, columns in declared.items()
        if name not in table and all(column in table for column in columns)
    }


def variable_names(table: Table) -> tuple[str, ...]:
    """What ``.`` stands for."""
    owners = {column: name for name, columns in matrices_in(table).items() for column in columns}
    return tuple({owners.get(name, name): None for name in table.names}) if owners else table.names
