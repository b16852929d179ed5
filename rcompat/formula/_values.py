"""What expressions evaluate to, and R's rules for turning one type into another."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from ..base._columns import LOGICAL, Column, Factor, Levels, as_factor, is_na
from ..base._errors import FormulaError, warn
from ..base._labels import label, sorted_labels
from ..base._storage import record
from ..base._times import Times
from ..base._types import Bools, Floats


@record("block")
class Block:
    """A variable with several columns, such as ``poly(x, 2)`` or ``cbind(s, f)``.

    ``constants`` are the arguments that make the same call treat new rows as it treated these.
    """

    values: Floats
    names: tuple[str, ...] | None = None
    is_survival: bool = False
    constants: dict[str, Any] | None = None

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Any) -> Block:
        return Block(self.values[rows], self.names, self.is_survival, self.constants)

    @property
    def suffixes(self) -> tuple[str, ...]:
        """What R appends to the variable's name for each column."""
        return self.names or tuple(str(j + 1) for j in range(self.values.shape[1]))


Value: TypeAlias = Column | Block


class Integers(np.ndarray):
    """Marks doubles that R holds as integers: as a level, 100000 is then not written 1e+05."""


def missing_cells(value: Value) -> Bools:
    """R's ``is.na``, always as a matrix."""
    return np.isnan(value.values) if isinstance(value, Block) else is_na(value)[:, None]


def kind_of(value: Value | None) -> str:
    """The type's name in R, for messages."""
    if isinstance(value, Factor):
        return value.levels.kind
    return "NULL" if value is None else "matrix" if isinstance(value, Block) else "numeric"


def vector(value: Value | None) -> Column:
    if isinstance(value, Block) and value.values.shape[1] == 1:
        return value.values[:, 0]
    if value is None or isinstance(value, Block):
        raise FormulaError(f"a vector is needed, not {kind_of(value)}")
    return value


def numbers(value: Value | None) -> Floats:
    """For arithmetic: logicals count as 0 and 1; factors and text are refused."""
    column = vector(value)
    if not isinstance(column, Factor):
        return np.asarray(column)
    if column.levels.kind != "logical":
        raise FormulaError(f"numbers are needed, not a {column.levels.kind} variable")
    return column.numeric()


def scalar(value: Value | None, name: str) -> float:
    values = numbers(value)
    if len(values) != 1 or np.isnan(values[0]):
        raise FormulaError(f"'{name}' must be a single number")
    return float(values[0])


def switch(value: Value | bool, name: str) -> bool:
    """A TRUE or FALSE argument; its default is a Python bool."""
    return value if isinstance(value, bool) else scalar(value, name) != 0


def logical(truth: Bools, missing: Bools | bool = False) -> Factor:
    return Factor(np.where(missing, -1, truth).astype(np.int32), LOGICAL)


def is_integer(value: Value | None) -> bool:
    return isinstance(value, Integers) or kind_of(value) == "logical"


def integer_if(values: Floats, sources: Sequence[Value | None]) -> Floats:
    return values.view(Integers) if all(map(is_integer, sources)) else values


def text_vector(strings: Sequence[str | None]) -> Factor:
    labels = tuple(sorted_labels({text for text in strings if text is not None}))
    code_of: dict[str | None, int] = {text: code for code, text in enumerate(labels)}
    codes = np.array([code_of.get(text, -1) for text in strings], dtype=np.int32)
    return Factor(codes, Levels(labels, kind="character"))


def to_factor(value: Value | None) -> Factor:
    """R's ``as.factor``."""
    column = vector(value)
    if isinstance(column, Factor) and column.levels.from_text:
        return Factor(column.codes, Levels(column.levels.labels))
    if isinstance(column, Times) and not column.is_duration:
        return _factor_of_dates(column)
    if not isinstance(column, Integers):
        return as_factor(column if isinstance(column, Factor) else np.asarray(column), "x")
    coded = as_factor(np.asarray(column), "x")
    whole = tuple(map(int, coded.levels.values or ()))
    return Factor(coded.codes, Levels(tuple(map(label, whole)), values=whole))


def _factor_of_dates(dates: Times) -> Factor:
    if dates.kind != "Date":
        raise FormulaError("times cannot be levels or text; use as.Date() or as.numeric()")
    coded = as_factor(np.floor(np.asarray(dates)), "x")
    days = np.array(coded.levels.values or (), dtype=np.int64).astype("datetime64[D]")
    return Factor(coded.codes, Levels(tuple(map(str, days))))


def strings(value: Value | None) -> list[str | None]:
    """R's ``as.character``, with None for NA."""
    coded = to_factor(value)
    return np.array([*coded.levels.labels, None], dtype=object)[coded.codes].tolist()


def recycled(*columns: Any) -> list[Any]:
    """Vectors repeated to the length of the longest; all empty if one is."""
    lengths = list(map(len, columns))
    n = max(lengths) if min(lengths) else 0
    if n and any(n % length for length in lengths):
        warn("longer object length is not a multiple of shorter object length")
    return [repeated_to(column, n) for column in columns]


def repeated_to(column: Any, n: int) -> Any:
    return column if len(column) == n else column[np.arange(n) % max(len(column), 1)]
