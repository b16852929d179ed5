"""One table from a file of any supported format."""

import csv
import io
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from rcompat import factor
from rcompat.base._labels import label

from .._bench._prepare import columns_in_use
from .._errors import InputError
from ._cells import decimal_mark, typed_column
from ._grid import Line, find_table, tidy

_SEPARATORS = (",", ";", "\t", "|")
_LINES_THAT_SHOW_THE_SEPARATOR = 200
_TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")


@dataclass(frozen=True)
class FileTable:
    frame: pd.DataFrame
    notes: list[str]


def read_table(
    path: Path,
    formula: str,
    *,
    factors: Sequence[str] = (),
    na: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> FileTable:
    """The columns that the formula uses are typed and checked; the others only keep their place."""
    content = _content(path, sheet, encoding)
    missing = {tidy(text) for text in na}
    notes: list[str] = []
    if isinstance(content, pd.DataFrame):
        names = list(map(str, content.columns))
        used, factors = _used(names, formula, factors)
        frame = content.set_axis(names, axis="columns").reset_index(drop=True)
        for name in used:
            if missing:
                frame[name] = frame[name].mask(
                    frame[name].map(_cell_text).isin(missing).astype(bool)
                )
            if name in factors:
                frame[name] = factor(frame[name])
        return FileTable(frame, notes)

    lines, separator = content
    names, body = find_table(lines, notes)
    used, factors = _used(names, formula, factors)
    numbers = [line.number for line in body]
    cells = {name: [line.cells[place] for line in body] for place, name in enumerate(names)}
    mark = decimal or decimal_mark(
        {name: cells[name] for name in used if name not in factors}, separator
    )
    columns: dict[str, Any] = dict(cells)
    for name in used:
        column = typed_column(name, cells[name], numbers, missing, mark, name in factors, notes)
        columns[name] = column
    return FileTable(pd.DataFrame(columns), notes)


def _used(names: list[str], formula: str, factors: Sequence[str]) -> tuple[list[str], list[str]]:
    """The columns that the formula uses, and those that --factor names."""
    factors = [
        n for given in factors for n in ([given] if given in names else map(tidy, given.split(",")))
    ]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"duplicate column name {repeated[0]!r}; give each column its own name")
    for name in factors:
        if name not in names:
            raise InputError(f"--factor names {name!r}, but the columns are: {', '.join(names)}")
    return columns_in_use(formula, names), factors


def _content(
    path: Path, sheet: str | None, encoding: str | None
) -> pd.DataFrame | tuple[list[Line], str | None]:
    """A typed frame, or lines of text cells with the separator that was between them."""
    suffix = path.suffix.lower()
    try:
        if path.stat().st_size == 0:
            raise InputError(f"{path} is empty")
        if suffix in _TEXT_SUFFIXES:
            return _delimited(path.read_text(encoding or "utf-8").removeprefix("\ufeff"))
        if suffix in (".xlsx", ".xlsm"):
            sheets = pd.read_excel(path, None, header=None, dtype=object, na_filter=False)
            rows = _choose({k: v for k, v in sheets.items() if v.size}, sheet, "sheet").to_numpy()
            return [Line(n, list(map(_cell_text, row))) for n, row in enumerate(rows, 1)], None
        if suffix in (".parquet", ".pq"):
            return pd.read_parquet(path)
        if suffix in (".rds", ".rdata", ".rda"):
            return _r_frame(path, sheet, encoding)
    except InputError:
        raise
    except UnicodeError:
        raise InputError(
            f"{path} is not {encoding or 'UTF-8'} text; name its encoding, as in --encoding cp1252 "
            "(Excel's CSV on Windows) or --encoding utf-16"
        ) from None
    except Exception as error:  # each format's library has its own ways to refuse a file
        raise InputError(
            f"cannot read {path}: {getattr(error, 'strerror', None) or error}"
        ) from None
    raise InputError(f"{path} must end in .csv, .tsv, .txt, .xlsx, .parquet, .rds or .RData")


def _delimited(text: str) -> tuple[list[Line], str]:
    if "\0" in text:
        raise InputError(
            "the file holds NUL characters; if it is UTF-16, pass --encoding utf-16-le"
        )
    start = text.splitlines()[:_LINES_THAT_SHOW_THE_SEPARATOR]

    def regularity(separator: str) -> tuple[int, int]:
        widths = Counter(map(len, csv.reader(start, delimiter=separator, skipinitialspace=True)))
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    separator = max(_SEPARATORS, key=regularity)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return [Line(reader.line_num, list(map(tidy, cells))) for cells in reader], separator


def _cell_text(value: Any) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(value)
    return tidy(label(value))


def _r_frame(path: Path, name: str | None, encoding: str | None) -> pd.DataFrame:
    import rdata

    with warnings.catch_warnings(action="ignore"):  # rdata remarks on classes such as tibble
        if path.suffix.lower() == ".rds":
            objects = {"": rdata.read_rds(path, default_encoding=encoding or "utf-8")}
        else:
            objects = rdata.read_rda(path, default_encoding=encoding or "utf-8")
    frames = {key: value for key, value in objects.items() if isinstance(value, pd.DataFrame)}
    return _choose(frames, name, "data frame")


def _choose(tables: dict[Any, pd.DataFrame], name: str | None, what: str) -> pd.DataFrame:
    if name in tables:
        return tables[name]
    if not tables:
        raise InputError(f"the file holds no {what} with data")
    if name is None and len(tables) == 1:
        return next(iter(tables.values()))
    raise InputError(f"choose a {what} with --sheet; the file has: {', '.join(tables)}")
