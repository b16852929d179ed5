"""``$``, ``[[`` and ``[``: parts of data frames, matrices and vectors."""

from collections.abc import Sequence

import numpy as np

from ..base._arguments import positions
from ..base._columns import Factor, is_na
from ..base._errors import FormulaError
from ..base._types import Ints
from ._values import Block, Value, kind_of, repeated_to, strings, vector

Index = Value | None


def chosen_columns(names: Sequence[str], bracket: str, indices: Sequence[Index]) -> list[str]:
    """The columns of a data frame that the last index picks."""
    if len(indices) > 1 + (bracket == "["):
        raise FormulaError("incorrect number of subscripts")
    index = indices[-1]
    if bracket == "$" and (wanted := str(strings(index)[0])) not in names:
        started = [name for name in names if name.startswith(wanted)]
        if len(started) == 1:  # R completes the name
            return started
    chosen = [names[position] for position in _positions(index, len(names), names)]
    if not chosen or (bracket != "[" and len(chosen) > 1):
        raise FormulaError(f"the index selects {len(chosen)} columns")
    return chosen


def select_rows(value: Value, index: Index) -> Value:
    return value if index is None else value[_positions(index, len(value), ())]


def select_cells(value: Value | None, bracket: str, indices: Sequence[Index]) -> Value:
    """Of a matrix or a vector."""
    if value is None or bracket == "$":
        raise FormulaError("'$' takes a column of a data frame, which this is not")
    if not isinstance(value, Block) or len(indices) != 2:
        if len(indices) != 1:
            raise FormulaError("incorrect number of dimensions")
        return select_rows(vector(value), indices[0])
    chosen = _positions(indices[1], value.values.shape[1], value.names or ())
    if len(chosen) == 0:
        raise FormulaError("the index selects 0 columns")
    names = value.names and tuple(value.names[position] for position in chosen)
    block = select_rows(Block(value.values[:, chosen], names), indices[0])
    return vector(block) if len(chosen) == 1 else block


def _positions(index: Index, count: int, names: Sequence[str]) -> Ints:
    if index is None:
        return np.arange(count)
    column = vector(index)
    if is_na(column).any():
        raise FormulaError("an index cannot hold NA")
    if kind_of(column) == "logical" and 0 < len(column) < count:
        column = repeated_to(column, count)
    if kind_of(column) not in ("character", "factor"):
        return positions(column, count, "index")
    if (
        isinstance(column, Factor)
        and column.levels.kind == "factor"
        and not column.levels.from_text
    ):
        raise FormulaError(
            "R would index by this factor's codes; use as.character() or as.integer()"
        )
    if unknown := [name for name in strings(column) if name not in names]:
        raise FormulaError(f"there is no column '{unknown[0]}'")
    return np.array([list(names).index(str(name)) for name in strings(column)], dtype=np.int64)
