"""How a table, matrix or vector that the port gave differs from R's."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rcompat import RCompatError
from rcompat.base import Column, Factor, as_column, as_table, as_times, is_na, is_table

from ._columns import (
    READ_AS_R,
    cells_of,
    column_mismatch,
    is_recoding,
    level_text,
    read_as_missing,
    type_mismatch,
    unequal_cells,
)
from ._mismatch import Mismatch, counted, listed

FROM_ONE = "row numbers count from 1 as in R, so take data.iloc[rows - 1]"
SAME_ROWS = "compare how the two scripts filter, join and split the data"
#: Where rows were exchanged, more than this share of their cells differ.
_EXCHANGED = 0.3


@dataclass(frozen=True)
class Cells:
    """Columns of one length, under the words that name them in a message."""

    columns: dict[str, Column]
    rows: int
    has_names: bool = True

    def complete(self) -> "Cells":
        kept = np.ones(self.rows, dtype=bool)
        for column in self.columns.values():
            kept &= ~is_na(column)
        columns = {name: column[kept] for name, column in self.columns.items()}
        return replace(self, columns=columns, rows=int(kept.sum()))


def quoted(name: object) -> str:
    return f"`{name}`"


def cells_in(value: Any, name: str, wanted: Collection[str] | None = None) -> Cells | None:
    """A table's ``wanted`` columns, a matrix's, or a vector; None for any other value."""
    try:
        if hasattr(value, "toarray"):
            value = value.toarray()
        if is_table(value):
            return _table_cells(value, name, wanted)
        if np.ndim(value) == 2:
            matrix = np.asarray(value)
            columns = (as_column(column, name) for column in matrix.T)
            named = {f"column {i} of {quoted(name)}": x for i, x in enumerate(columns, start=1)}
            return Cells(named, len(matrix), has_names=False)
        column = _column(value, name)
        return Cells({quoted(name): column}, len(column), has_names=False)
    except (RCompatError, ValueError, TypeError):
        return None


def _table_cells(value: Any, name: str, wanted: Collection[str] | None) -> Cells:
    table = as_table(value, name)
    columns: dict[str, Column] = {}
    for position, key in enumerate(table.names):
        if wanted is not None and key not in wanted:
            continue
        try:
            given = table.given(position)
            if np.ndim(given) == 2 or quoted(key) in columns:
                inner = cells_in(given, key)
                parts = enumerate(inner.columns.values() if inner else (), start=1)
                columns |= {f"column {i} of {quoted(key)}": part for i, part in parts}
            else:
                columns[quoted(key)] = _column(given, key)
        except RCompatError:  # only a formula can read it, and then the model frame has it
            continue
    return Cells(columns, len(table))


def _column(values: Any, name: str) -> Column:
    try:
        return as_column(values, name)
    except RCompatError:
        if (times := as_times(values)) is None:
            raise
        return np.array(times, dtype=float)


def table_mismatches(name: str, r: Cells, port: Cells) -> list[Mismatch]:
    """For an argument of which every column counts, in its order."""
    theirs, ours = list(r.columns), list(port.columns)
    found = []
    if theirs != ours:
        by_name = r.has_names and port.has_names
        mismatch = columns_mismatch(quoted(name), theirs, ours, by_name)
        if len(theirs) != len(ours) or (by_name and set(theirs) == set(ours)):
            return [mismatch]
        found = [replace(mismatch, certain=False)] * by_name
        port = replace(port, columns=dict(zip(theirs, port.columns.values())))
    return cell_mismatches(r, port) + found


def columns_mismatch(what: str, r: list[str], port: list[str], by_name: bool = True) -> Mismatch:
    lacking, surplus = [x for x in r if x not in port], [x for x in port if x not in r]
    if not by_name:
        detail = f"{what} has {counted(len(r), 'column')} in R, {len(port)} in the port"
    elif lacking or surplus:
        parts = [f"lacks {listed(lacking)}"] * bool(lacking)
        parts += [f"has {listed(surplus)}, which R's has not"] * bool(surplus)
        detail = f"the port's {what} {' and '.join(parts)}"
    else:
        detail = f"{what} has the columns {listed(r)} in R, but in the order {listed(port)}"
    remedy = "give it R's columns, under R's names and in R's order, as rcompat.read_csv does"
    return Mismatch("columns", detail, remedy)


def cell_mismatches(r: Cells, port: Cells, is_new: bool = False) -> list[Mismatch]:
    """Of the columns that both have; the certain ones come first."""
    pairs = {k: (x, port.columns[k]) for k, x in r.columns.items() if k in port.columns}
    if r.rows != port.rows:
        return [_count_mismatch(r.rows, port.rows, pairs)]
    each = (column_mismatch(name, *pair, is_new) for name, pair in pairs.items())
    found = sorted(filter(None, each), key=lambda it: (not it.certain, it.cause == "last bits"))
    if any(mismatch.cause in ("values", "levels") for mismatch in found):
        if exchanged := _exchange_mismatch(_alike(pairs), r.rows):
            return [exchanged]
    return found


def row_counts(r: int, port: int) -> str:
    return f"R saw {counted(r, 'row')}, the port {port:,}"


_Pairs = dict[str, tuple[Column, Column]]


def _alike(pairs: _Pairs) -> _Pairs:
    return {name: pair for name, pair in pairs.items() if not type_mismatch(name, *pair)}


def _count_mismatch(r: int, port: int, pairs: _Pairs) -> Mismatch:
    clues = [*_level_clues(pairs), *_missing_clues(pairs)]
    clue, remedy = clues[0] if clues else (_overlap(_alike(pairs)), SAME_ROWS)
    return Mismatch("rows", "; ".join(filter(None, [row_counts(r, port), clue])), remedy)


def _level_clues(pairs: _Pairs) -> Iterator[tuple[str, str]]:
    """Levels that pandas took for NA, and whose rows were then dropped."""
    for name, (r, port) in pairs.items():
        if isinstance(r, Factor):
            present = set(cells_of(port))
            counts = dict(zip(r.levels.labels, r.counts()))
            for text, count in counts.items():
                if count and text not in present and read_as_missing([text]):
                    has = f"{name} has the level {level_text(text)} in {count:,} of R's rows"
                    yield f"{has} and in none of the port's", READ_AS_R


def _missing_clues(pairs: _Pairs) -> Iterator[tuple[str, str]]:
    for name, (r, port) in pairs.items():
        theirs, ours = is_na(r).sum(), is_na(port).sum()
        if bool(theirs) != bool(ours) and bool(theirs) == (len(r) > len(port)):
            clue = f"{name} has {theirs:,} NA in R, {ours:,} in the port"
            yield clue, "drop incomplete rows where the R script does, and only there"


def _row_keys(pairs: _Pairs, side: int) -> Counter[int]:
    # Rounded, so that a column that also differs in its last bits does not hide the rows.
    cells = (cells_of(pair[side]) for pair in pairs.values())
    with np.errstate(over="ignore"):
        table = {i: x if x.dtype == object else x.astype(np.float32) for i, x in enumerate(cells)}
    return Counter(pd.util.hash_pandas_object(pd.DataFrame(table), index=False).tolist())


def _overlap(pairs: _Pairs) -> str:
    if not pairs:
        return ""
    theirs, ours = _row_keys(pairs, 0), _row_keys(pairs, 1)
    return f"{(theirs & ours).total():,} of the port's are among R's"


def _exchange_mismatch(pairs: _Pairs, rows: int) -> Mismatch | None:
    """Other rows, as opposed to other values in the same rows."""
    unequal = {name: unequal_cells(*pair) for name, pair in pairs.items()}
    if not any(cells.any() for cells in unequal.values()):
        return None
    if _row_keys(pairs, 0) == _row_keys(pairs, 1) and any(
        cells.any() and not is_recoding(*pairs[name]) for name, cells in unequal.items()
    ):
        remedy = "keep R's order, on which draws and sums depend; R's merge and split sort rows"
        return Mismatch("rows", f"the port has R's {rows:,} rows in another order", remedy)
    mixed = [x for name, x in unequal.items() if x.any() and not is_recoding(*pairs[name])]
    if len(mixed) < 2 or len(mixed) <= len(pairs) / 2:
        return None
    cells = np.column_stack(mixed)
    differing = cells.any(axis=1)
    if cells[differing].mean() <= max(_EXCHANGED, 1 / len(mixed)):
        return None
    detail = f"both saw {rows:,} rows, but other ones, from row {np.argmax(differing) + 1} on"
    clue, remedy = next(_level_clues(pairs), None) or (_overlap(pairs), SAME_ROWS)
    return Mismatch("rows", f"{detail}; {clue}", remedy)
