"""R's `print` of matrices, tables and data frames."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ._numbers import as_values, format_numbers, is_text
from ._strings import LINE_WIDTH, display_width, format_strings, pad, shown, widest
from ._vectors import cells, print_vector

Labels = Iterable[Any] | None


def print_matrix(
    values: Any,
    rows: Labels = None,
    columns: Labels = None,
    *,
    titles: Sequence[str] | None = None,
    digits: int = 7,
    quote: bool = True,
    right: bool = False,
    print_gap: int = 1,
    na_print: str | None = None,
) -> str:
    """R's `print` of a numeric, logical or character matrix.

    `rows` and `columns` are the dimnames, by default a DataFrame's own or else `[1,]` and `[,1]`.
    `titles` are the two names of the dimnames; either may be "".
    """
    if isinstance(values, pd.DataFrame):
        rows = values.index if rows is None else rows
        columns = values.columns if columns is None else columns
    matrix = as_values(values)
    n_rows, n_columns = matrix.shape
    if not n_rows and not n_columns:
        return "<0 x 0 matrix>\n"
    margin = _margin(rows, n_rows, titles[0] if titles else None)
    texts = [cells(column, digits, quote, na_print) for column in matrix.T]
    if columns is None:
        headings = [f"[,{number}]" for number in range(1, n_columns + 1)]
        if is_text(matrix):  # these stay on the left, whatever `right` says
            headings = [pad(heading, widest(column)) for heading, column in zip(headings, texts)]
    else:
        headings = [shown(label) for label in columns]
    body = [
        format_strings(
            [heading, *column],
            justify="left" if is_text(matrix) and not right else "right",
        )
        for heading, column in zip(headings, texts)
    ]
    indent = display_width(margin[0])
    lines = []
    for block in _blocks(body, LINE_WIDTH - indent, print_gap):
        if titles:
            lines.append(" " * indent + titles[1])
        lines += [(" " * print_gap).join(row) for row in zip(margin, *block)]
    return "\n".join(lines) + "\n"


def _margin(rows: Labels, n_rows: int, title: str | None) -> list[str]:
    """The corner and the row labels, all of one width."""
    if rows is None:
        # R leaves room for the number after the last.
        width = len(f"[{n_rows + 1},]")
        labels = [f"[{number},]".rjust(width) for number in range(1, n_rows + 1)]
    else:
        labels = format_strings(shown(label) for label in rows)
        width = widest(labels)
    indent = 0 if title is None else max(display_width(title) - width, 2)
    return [pad(title or "", width + indent)] + [" " * indent + label for label in labels]


def _blocks(columns: list[list[str]], room: int, gap: int) -> Iterator[list[list[str]]]:
    """Runs of columns that leave the last place of the line free."""
    block: list[list[str]] = []
    used = 0
    for column in columns:
        width = display_width(column[0]) + gap
        if block and used + width >= room:
            yield block
            block, used = [], 0
        block.append(column)
        used += width
    yield block


def print_table(
    values: Any,
    rows: Labels = None,
    columns: Labels = None,
    *,
    titles: Sequence[str] | None = None,
    digits: int = 7,
) -> str:
    """R's `print` of a table of one or two dimensions, whose cells share one format.

    Labels are as in `print_matrix`, and a vector's names are `rows`. What `table()` makes has
    `titles`, if only empty ones, one for each dimension; what `as.table()` makes has none.
    """
    table = as_values(values)
    if not table.size:
        return f"< table of extent {' x '.join(map(str, table.shape))} >\n"
    if isinstance(values, pd.Series | pd.DataFrame) and rows is None:
        rows = values.index
    if isinstance(values, pd.DataFrame) and columns is None:
        columns = values.columns
    texts = table if is_text(table) else np.reshape(format_numbers(table, digits), table.shape)
    texts = np.where(pd.isna(table), "", texts)
    if table.ndim == 1:
        return (f"{titles[0]}\n" if titles else "") + print_vector(texts, rows, quote=False)
    return print_matrix(texts, rows, columns, titles=titles, quote=False, right=not is_text(table))


def print_data_frame(
    frame: pd.DataFrame, *, digits: int = 7, right: bool = True, row_names: bool = True
) -> str:
    """R's `print` of a data frame. The index gives the row names as it stands."""
    n_rows, n_columns = frame.shape
    if not n_columns:
        return f"data frame with 0 columns and {n_rows} row{'' if n_rows == 1 else 's'}\n"
    if not n_rows:
        return print_vector(frame.columns, quote=False) + "<0 rows> (or 0-length row.names)\n"
    texts = np.empty(frame.shape, dtype=object)
    for position, (_, column) in enumerate(frame.items()):
        values = as_values(column)
        texts[:, position] = values if is_text(values) else format_numbers(values, digits)
    rows = frame.index if row_names else [""] * n_rows
    return print_matrix(texts, rows, frame.columns, quote=False, right=right)
