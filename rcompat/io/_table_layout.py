"""What a table's rows and columns are: the header, their number, their names and classes."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..base._arguments import match_option, positions, whole_number
from ..base._errors import ArgumentError, ReadError, warn
from ..base._labels import label
from ..formula._names import make_names
from ._column_types import CLASSES
from ._fields import Fields

#: R looks at this many lines to count the columns.
_LINES_THAT_COUNT = 5


class Layout(NamedTuple):
    """If the header is one name short, the first column holds row names and is ``row.names``."""

    names: list[str]
    rows: slice
    has_row_names: bool


def find_layout(
    fields: Fields,
    header: bool | None,
    col_names: Sequence[str] | None,
    *,
    nrows: int | None,
    check_names: bool,
    fill: bool,
    flush: bool,
) -> Layout:
    """``header`` is None if it was not given."""
    first_lines = fields.widths[: _LINES_THAT_COUNT if nrows is None else bool(header) + nrows]
    first_lines = first_lines[:_LINES_THAT_COUNT]
    if not first_lines.any():
        if col_names is None:
            empty = "empty beginning of file" if len(first_lines) else "no lines available in input"
            raise ReadError(empty)
        first_lines = np.zeros(1, np.int64)
    named = int(first_lines[0]) if col_names is None else len(col_names)
    width = max(named, int(first_lines[1:].max(initial=0)))
    has_row_names = width == named + 1 and header is not False
    header = (bool(header) or has_row_names) and len(fields.widths) > 0
    rows = slice(int(header), None if nrows is None else header + nrows)

    if col_names is not None:
        names = list(col_names)
        if header and fields.widths[0] != named:
            warn("header and 'col.names' are of different lengths")
    else:
        names = fields.header() if header else [f"V{n}" for n in range(1, width + 1)]
    if not fill and not flush:
        _refuse_ragged_lines(fields, rows, named)
    if len(names) + has_row_names < width:
        _refuse_line(fields, int(np.argmax(first_lines[1:])) + 1, len(names))
    widths = fields.widths[rows]
    if len(unfit := np.flatnonzero((widths > width) & (not flush) | (widths < width) & (not fill))):
        _refuse_line(fields, rows.start + int(unfit[0]), width)
    names = make_names(names) if check_names else names
    return Layout(["row.names"] * has_row_names + names, rows, has_row_names)


def _refuse_ragged_lines(fields: Fields, rows: slice, named: int) -> None:
    """One long line near the top makes R expect more cells. The fault is that line's alone."""
    widths = fields.widths[rows]
    if len(widths) and widths.min() < widths.max():
        usual = named if named in widths else int(np.bincount(widths).argmax())
        usual = named + 1 if rows.start and 2 * (widths == named + 1).sum() > len(widths) else usual
        _refuse_line(fields, rows.start + int(np.argmax(widths != usual)), usual)


def _refuse_line(fields: Fields, row: int, expected: int) -> None:
    found = int(fields.widths[row])
    remedy = (
        "Check 'sep', 'quote' and 'comment_char', or pass fill=True if short lines are meant"
        if found < expected
        else "Check 'sep' and 'skip', and quote cells that hold the separator"
    )
    raise ReadError(
        f"line {fields.line_number(row)} has {found} cell{'s' * (found != 1)}, but the table has "
        f"{expected} column{'s' * (expected != 1)}. {remedy}"
    )


def column_classes(given: Any, names: list[str]) -> list[str | None]:
    """R's ``colClasses``: by name, or recycled. None leaves the type to be guessed."""
    if isinstance(given, Mapping | pd.Series):
        by_name = dict(given)
        if by_name.keys() - set(names):
            warn("not all columns named in 'colClasses' exist")
        listed = [by_name.pop(name, None) for name in names]
    else:
        listed = list(given) if np.ndim(given) else [given]
        listed = [listed[place % len(listed)] if listed else None for place in range(len(names))]
    return [None if pd.isna(name) else match_option(name, CLASSES, "colClasses") for name in listed]


def kept_as_text(as_is: Any, names: list[str]) -> list[bool]:
    """R's ``as.is``: booleans, which are recycled, or the names or numbers of columns."""
    listed = list(as_is) if np.ndim(as_is) else [as_is]
    if listed and all(isinstance(item, bool | np.bool_) for item in listed):
        return np.resize(listed, len(names)).tolist()
    if all(isinstance(item, str) for item in listed):
        if set(listed) - set(names):
            warn("not all columns named in 'as.is' exist")
        return [name in listed for name in names]
    return np.isin(range(len(names)), positions(listed, len(names), "as_is")).tolist()


def row_name_column(row_names: Any, names: list[str]) -> int | None:
    """The position of the column that R's ``row.names`` points to, unless it lists the names."""
    if np.ndim(row_names) and len(row_names) == 1:
        (row_names,) = row_names
    if isinstance(row_names, str):
        if row_names not in names:
            raise ArgumentError(f"'row_names' names {row_names!r}, but the columns are {names}")
        return names.index(row_names)
    if isinstance(row_names, numbers.Real):
        if row_names == 0:
            raise ArgumentError("'row_names' is 0, but columns count from 1, as in R")
        return whole_number(row_names, "row_names", minimum=1, maximum=len(names)) - 1
    if row_names is not None and not np.ndim(row_names):
        raise ArgumentError("invalid 'row.names' specification")
    return None


def row_labels(values: Any, fields: Fields, rows: slice) -> list[str]:
    """Row names as text, of which none is missing or repeated."""
    names = pd.Series(values)
    if len(names) != len(fields.widths[rows]):
        raise ArgumentError("invalid 'row.names' length")
    for problem, faulty in (("missing values in", names.isna()), ("duplicate", names.duplicated())):
        if faulty.any():
            line = fields.line_number(rows.start + int(np.argmax(faulty)))
            raise ReadError(
                f"{problem} 'row.names' are not allowed (line {line}). "
                "With row_names=None the rows are numbered, and no column is taken for their names"
            )
    return list(map(label, names.tolist()))
