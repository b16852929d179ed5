"""R's ``read.table`` and its variants."""

from collections.abc import Iterable, Mapping, Sequence
from types import EllipsisType
from typing import TypeAlias, TypedDict, Unpack

import pandas as pd

from ..base._arguments import LARGEST_COUNT, flag, match_option, whole_number
from ..base._call import strict_keywords
from ..base._errors import ArgumentError, RDefectWarning, warn
from ..base._labels import label
from ..conversion._values import row_index
from ._column_types import TextColumn, Typing
from ._fields import Fields
from ._quoting import Dialect
from ._table_layout import (
    Layout,
    column_classes,
    find_layout,
    kept_as_text,
    row_labels,
    row_name_column,
)
from ._text_source import File, table_text

RowNames: TypeAlias = int | str | Sequence[str] | EllipsisType | None
AsIs: TypeAlias = bool | int | str | Sequence[bool] | Sequence[int] | Sequence[str] | None
Classes: TypeAlias = str | Sequence[str | None] | Mapping[str, str | None] | None


class TableOptions(TypedDict, total=False):
    """The arguments that the variants pass on to `read_table`."""

    numerals: str
    row_names: RowNames
    col_names: Sequence[str] | None
    as_is: AsIs
    tryLogical: bool
    na_strings: str | Sequence[str] | None
    colClasses: Classes
    nrows: int
    skip: int
    check_names: bool
    strip_white: bool
    blank_lines_skip: bool
    allowEscapes: bool
    flush: bool
    stringsAsFactors: bool
    fileEncoding: str
    encoding: str
    text: str | Iterable[str] | None
    skipNul: bool


@strict_keywords
def read_table(
    file: File | None = None,
    header: bool | None = None,
    sep: str = "",
    quote: str | None = "\"'",
    dec: str = ".",
    numerals: str = "allow.loss",
    row_names: RowNames = ...,
    col_names: Sequence[str] | None = None,
    as_is: AsIs = None,
    tryLogical: bool = True,
    na_strings: str | Sequence[str] | None = "NA",
    colClasses: Classes = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool | None = None,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
    allowEscapes: bool = False,
    flush: bool = False,
    stringsAsFactors: bool = False,
    fileEncoding: str = "",
    encoding: str = "unknown",
    text: str | Iterable[str] | None = None,
    skipNul: bool = False,
) -> pd.DataFrame:
    """R's ``utils::read.table``: a text table with R's names, types, missing values and bits.

    A ragged line or an open quote raises a `ReadError` that names the line.

    Parameters
    ----------
    file : path, URL or open file
        One that ends in .gz, .bz2 or .xz is unpacked.
    header : bool, optional
        Whether the first line holds names. By default it does if it is one cell short.
    sep : str
        The separator. The empty string means any run of spaces and tabs.
    quote, dec, comment_char : str
        The characters that quote, the decimal mark, and the character that starts a comment.
    numerals : {"allow.loss", "warn.loss", "no.loss"}
        What becomes of a column whose numbers have more digits than a double keeps.
    row_names : int, str, sequence of str or None, optional
        The number (from 1) or name of the column that becomes the index, or the labels themselves.
        By default it is the first column if the header is one cell short; None numbers the rows.
    col_names : sequence of str, optional
        Names in place of the header's, or of V1, V2 and so on.
    as_is : bool, or the names or numbers of columns, optional
        The text columns that do not become factors; it overrides ``stringsAsFactors``.
    tryLogical : bool
        Whether a column of T, F, TRUE and FALSE is logical.
    na_strings : str or sequence of str
        The texts that are missing. A blank cell is missing too, except in a column of text.
    colClasses : str, sequence or dict, optional
        "logical", "integer", "numeric", "complex", "character", "factor", "Date", "POSIXct",
        "NULL" to leave a column out, or None to guess.
    nrows, skip : int
        The most rows to read, and the lines to pass over first.
    check_names : bool
        Whether names are made syntactic and unique, as by ``make.names``.
    fill, flush : bool
        Whether short lines are padded with blank cells, and whether long ones are cut.
    strip_white, blank_lines_skip, allowEscapes, skipNul : bool
        Whether to strip unquoted blanks, skip empty lines, read C's escapes and drop NULs.
    stringsAsFactors : bool
        Whether text becomes categorical, with R's order of levels.
    fileEncoding, encoding : str
        The file's encoding, by default UTF-8.
    text : str or iterable of lines, optional
        The table itself, in place of ``file``.

    Returns
    -------
    DataFrame
        Integers are int64 and logicals bool, or Int64 and boolean if some are missing.
    """
    if not fileEncoding:
        fileEncoding = "UTF-8" if encoding in ("unknown", "", "bytes") else encoding
    dialect = Dialect(
        _characters(sep, "sep"),
        bytes(dict.fromkeys(_characters(quote or "", "quote", most=None))),
        _characters(comment_char, "comment_char"),
        flag(allowEscapes, "allowEscapes"),
    )
    typing = Typing(
        [] if na_strings is None else _texts(na_strings),
        _characters(dec, "dec", fewest=1).decode(),
        match_option(numerals, ("allow.loss", "warn.loss", "no.loss"), "numerals"),
        flag(tryLogical, "tryLogical"),
    )
    nrows = whole_number(nrows, "nrows", minimum=-LARGEST_COUNT, truncate=True)
    skips_blanks = flag(blank_lines_skip, "blank_lines_skip")
    fields = Fields(
        table_text(file, text, fileEncoding, flag(skipNul, "skipNul")),
        dialect,
        skip=whole_number(skip, "skip", truncate=True),
        most_rows=nrows + (header is None or flag(header, "header")) if nrows > 0 else None,
        strip_white=flag(strip_white, "strip_white"),
        skip_blank_lines=skips_blanks,
    )
    layout = find_layout(
        fields,
        None if header is None else flag(header, "header"),
        None if col_names is None else _texts(col_names),
        nrows=nrows if nrows > 0 else None,  # R reads every row for 0 too
        check_names=flag(check_names, "check_names"),
        fill=not skips_blanks if fill is None else flag(fill, "fill"),
        flush=flag(flush, "flush"),
    )
    as_is = not flag(stringsAsFactors, "stringsAsFactors") if as_is is None else as_is
    return _frame(fields, layout, typing, colClasses, as_is, row_names)


def read_csv(
    file: File | None = None,
    header: bool = True,
    sep: str = ",",
    quote: str | None = '"',
    dec: str = ".",
    fill: bool | None = None,
    comment_char: str = "",
    **options: Unpack[TableOptions],
) -> pd.DataFrame:
    """R's ``utils::read.csv``: `read_table` for commas.

    Parameters
    ----------
    file, header, sep, quote, dec, comment_char, **options
        As in `read_table`.
    fill : bool, optional
        Short lines are padded, as in R, only if this is given as True.

    Returns
    -------
    DataFrame
    """
    return read_table(
        file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **options
    )


def read_csv2(
    file: File | None = None,
    header: bool = True,
    sep: str = ";",
    quote: str | None = '"',
    dec: str = ",",
    fill: bool | None = None,
    comment_char: str = "",
    **options: Unpack[TableOptions],
) -> pd.DataFrame:
    """R's ``utils::read.csv2``: `read_table` for semicolons and decimal commas.

    Parameters
    ----------
    file, header, sep, quote, dec, comment_char, **options
        As in `read_table`.
    fill : bool, optional
        Short lines are padded, as in R, only if this is given as True.

    Returns
    -------
    DataFrame
    """
    return read_table(
        file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **options
    )


def read_delim(
    file: File | None = None,
    header: bool = True,
    sep: str = "\t",
    quote: str | None = '"',
    dec: str = ".",
    fill: bool | None = None,
    comment_char: str = "",
    **options: Unpack[TableOptions],
) -> pd.DataFrame:
    """R's ``utils::read.delim``: `read_table` for tabs.

    Parameters
    ----------
    file, header, sep, quote, dec, comment_char, **options
        As in `read_table`.
    fill : bool, optional
        Short lines are padded, as in R, only if this is given as True.

    Returns
    -------
    DataFrame
    """
    return read_table(
        file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **options
    )


def read_delim2(
    file: File | None = None,
    header: bool = True,
    sep: str = "\t",
    quote: str | None = '"',
    dec: str = ",",
    fill: bool | None = None,
    comment_char: str = "",
    **options: Unpack[TableOptions],
) -> pd.DataFrame:
    """R's ``utils::read.delim2``: `read_table` for tabs and decimal commas.

    Parameters
    ----------
    file, header, sep, quote, dec, comment_char, **options
        As in `read_table`.
    fill : bool, optional
        Short lines are padded, as in R, only if this is given as True.

    Returns
    -------
    DataFrame
    """
    return read_table(
        file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **options
    )


def _frame(
    fields: Fields,
    layout: Layout,
    typing: Typing,
    given_classes: Classes,
    as_is: AsIs,
    row_names: RowNames,
) -> pd.DataFrame:
    names, rows = layout.names, layout.rows
    classes, stays_text = column_classes(given_classes, names), kept_as_text(as_is, names)
    if layout.has_row_names:
        _warn_of_shifted_names(fields, layout)
        classes[0] = "character" if classes[0] in (None, "factor") else classes[0]
    if row_names is ...:
        row_names = 1 if layout.has_row_names and classes[0] != "NULL" else None

    def line_of(row: int) -> int:
        return fields.line_number(rows.start + row)

    columns = {}
    for place, (name, wanted) in enumerate(zip(names, classes)):
        if wanted != "NULL":
            cells = TextColumn(name, fields.column(place, rows), typing, line_of)
            columns[place] = cells.of_class(wanted) if wanted else cells.guessed(stays_text[place])
    naming = row_name_column(row_names, names)
    if naming is not None and naming not in columns:
        raise ArgumentError("'row_names' points to a column that 'colClasses' leaves out")
    labels = row_names if naming is None else columns.pop(naming)
    count = len(fields.widths[rows])
    index = row_index(None if labels is None else row_labels(labels, fields, rows), count)
    frame = pd.DataFrame(columns, index=index)
    return frame.set_axis([names[place] for place in columns], axis="columns")


def _warn_of_shifted_names(fields: Fields, layout: Layout) -> None:
    if fields.column(len(layout.names) - 1, layout.rows).unique().to_pylist() == [""]:
        warn(
            "every row ends in a separator that the header lacks, so, as in R, the first column "
            "gives the row names and each name is over the next column. Add one to the header",
            RDefectWarning,
        )


def _characters(given: object, name: str, fewest: int = 0, most: int | None = 1) -> bytes:
    if not isinstance(given, str) or not given.isascii() or "\n" in given:
        raise ArgumentError(f"'{name}' must be ASCII text, not {given!r}")
    if len(given) < fewest or len(given) > (most or len(given)):
        raise ArgumentError(f"'{name}' must be one character, not {given!r}")
    return given.encode()


def _texts(given: object) -> list[str]:
    """Numbers count as their text, as in ``na.strings = c("NA", -99)``."""
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [label(item) for item in listed if not pd.isna(item)]
